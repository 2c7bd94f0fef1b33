//! Plays seeded games between agents, and sums them up.

mod summary;

pub use summary::Summary;

use crate::agent::Agent;
use crate::deck::Decklist;
use crate::engine::{PlayerId, Position};
use crate::host::{Game, Library, Outcome, Setup};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

type MakeAgent = Box<dyn Fn(u64) -> Box<dyn Agent> + Send + Sync>;

/// A series of games. Each depends only on the seed and its number, so threads can share them out.
///
/// ```
/// use cardscript::{Decklist, GreedyAgent, Library, RandomAgent, Simulation, Summary};
///
/// let library = Library::builder().samples(false).build()?;
/// let deck = Decklist::parse("deck.txt", b"10 Wastes")?;
/// let simulation = Simulation::new(&library, 7)
///     .seat("Ann", deck.clone(), |seed| Box::new(GreedyAgent::new(seed)))
///     .seat("Bo", deck, |seed| Box::new(RandomAgent::new(seed)));
/// let summary: Summary = (1..=4).map(|number| simulation.play(number)).collect();
/// assert_eq!(summary.wins(0) + summary.wins(1), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Simulation {
    library: Library,
    setup: Setup,
    /// The decks with their cards looked up, which every game starts from.
    position: OnceLock<Result<Position, String>>,
    agents: Vec<MakeAgent>,
    seed: u64,
}

/// One game of a simulation.
#[derive(Clone)]
#[non_exhaustive]
pub struct GameRecord {
    /// Which game it is.
    pub number: u64,
    /// How it ended, or why it failed.
    pub result: Result<Outcome, String>,
    /// How many decisions the agents made.
    pub decisions: u64,
    /// The game as it ended or failed, if it began.
    pub game: Option<Game>,
}

impl Simulation {
    /// No players yet.
    pub fn new(library: &Library, seed: u64) -> Simulation {
        Simulation {
            library: library.clone(),
            setup: Setup::new(),
            position: OnceLock::new(),
            agents: Vec::new(),
            seed,
        }
    }

    /// Adds the next player in turn order. Each game makes them a new agent, from a seed.
    pub fn seat(
        mut self,
        name: impl Into<String>,
        deck: Decklist,
        agent: impl Fn(u64) -> Box<dyn Agent> + Send + Sync + 'static,
    ) -> Simulation {
        self.setup = self.setup.seat(name, deck);
        self.position = OnceLock::new();
        self.agents.push(Box::new(agent));
        self
    }

    /// Plays one game. The first seat plays first in game 1, the second in game 2, and so on round.
    /// An error, a panic or a game that does not end is recorded as a failure.
    pub fn play(&self, number: u64) -> GameRecord {
        let (mut game, mut decisions) = (None, 0);
        let played = catch_unwind(AssertUnwindSafe(|| self.run(number, &mut game, &mut decisions)));
        let result = played.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            Err(format!("a panic: {}", text.unwrap_or("no message")))
        });
        GameRecord { number, result, decisions, game }
    }

    fn run(&self, number: u64, game: &mut Option<Game>, made: &mut u64) -> Result<Outcome, String> {
        let seed = hash([self.seed, number]);
        let first = number.wrapping_sub(1) % self.agents.len().max(1) as u64;
        let mut agents: Vec<_> =
            (0..).zip(&self.agents).map(|(seat, make)| make(hash([seed, seat]))).collect();
        let position = self.position.get_or_init(|| {
            self.setup.first_position(&self.library).map_err(|error| error.to_string())
        });
        let position = Position { first: Some(PlayerId(first as u8)), ..position.clone()? };
        let floats_mana = agents.iter().any(|agent| agent.floats_mana());
        let setup = Setup::new().seed(seed).ask_forced(false).offer_mana_abilities(floats_mana);
        let started = Game::from_position(&self.library, &setup, position);
        let game = game.insert(started.map_err(|error| error.to_string())?);
        let played = game.play_counting(&mut agents, made);
        if let Err(error) = played {
            return Err(format!("{error} (at `{}`)", game.prompt().unwrap_or_default()));
        }
        game.outcome().ok_or_else(|| "the game stopped without an outcome".to_owned())
    }
}

/// SplitMix64 over each word in turn. It is our own, so that no update can change a digest.
fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |state: u64, word| {
        let mut mixed = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    })
}

#[cfg(test)]
mod game_tests;
