//! A Monte Carlo bot. It tries each option on forks in which the cards that it cannot see are dealt
//! afresh, plays those out at random, and takes the option that wins most.

use cardscript::{
    Agent, Decklist, Game, Library, Outcome, PlayError, PlayerId, PlayoutAgent, Setup,
};

const WORLDS: u64 = 8;
const GAMES: u64 = 3;

struct MonteCarlo {
    seed: u64,
}

fn wins(game: &Game, me: PlayerId, option: usize, seed: u64) -> Result<bool, PlayError> {
    let mut fork = game.clone();
    fork.resample(me, seed)?;
    fork.answer(option)?;
    let playout = |seed| -> Box<dyn Agent> { Box::new(PlayoutAgent::new(seed)) };
    Ok(fork.play(&mut [playout(seed), playout(!seed)])? == Outcome::Won(me))
}

impl Agent for MonteCarlo {
    fn choose(&mut self, game: &Game) -> usize {
        let Some(decision) = game.decision() else { return 0 };
        // Every option meets the same worlds, so that luck cancels out.
        self.seed += WORLDS;
        let score = |option: &usize| {
            let worlds = self.seed..self.seed + WORLDS;
            worlds.filter(|seed| wins(game, decision.player, *option, *seed) == Ok(true)).count()
        };
        (0..decision.options.len()).max_by_key(score).unwrap_or(decision.default)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Library::builder().build()?;
    let deck = Decklist::parse("deck.txt", b"14 Mountain\n16 Lightning Bolt")?;
    let setup = Setup::new().seat("Monte Carlo", deck.clone()).seat("Playout", deck);
    let mut won = 0;
    for seed in 0..GAMES {
        let mut game = Game::new(&library, &setup.clone().seed(seed).offer_mana_abilities(false))?;
        let mut agents: [Box<dyn Agent>; 2] =
            [Box::new(MonteCarlo { seed }), Box::new(PlayoutAgent::new(seed))];
        won += u64::from(matches!(game.play(&mut agents)?, Outcome::Won(who) if who.seat() == 0));
    }
    println!("Monte Carlo won {won} of {GAMES} games");
    assert!(2 * won > GAMES, "it should beat random play");
    Ok(())
}
