//! Players that are programs.

mod greedy;
mod playout;
mod random;
mod restraint;

pub use greedy::GreedyAgent;
pub use playout::PlayoutAgent;
pub use random::RandomAgent;

use crate::host::{Game, Outcome, PlayError};

/// A player that answers a game's decisions.
///
/// ```
/// use cardscript::{Agent, Decklist, Game, Library, RandomAgent, Setup};
///
/// let library = Library::builder().samples(false).build()?;
/// let deck = Decklist::parse("deck.txt", b"10 Wastes")?;
/// let mut game = Game::new(&library, &Setup::new().seat("Ann", deck.clone()).seat("Bo", deck))?;
/// let mut agent = RandomAgent::new(7);
/// while game.decision().is_some() {
///     game.answer(agent.choose(&game))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Agent: Send {
    /// The index of one of the open decision's options, or 0 if the game is over.
    fn choose(&mut self, game: &Game) -> usize;

    /// Whether it ever makes mana with nothing to pay for. If no player does, a simulation does
    /// not [offer that](crate::Setup::offer_mana_abilities).
    fn floats_mana(&self) -> bool {
        true
    }

    /// Whether it plays on in forks of the game that it is shown. Any agent may, but saying that
    /// it does not spares the snapshots that make such forks quick.
    fn looks_ahead(&self) -> bool {
        true
    }
}

impl Game {
    /// Plays to the end, with one agent for each seat. It gives the same game as
    /// [`answer`](Game::answer) would with their choices, and sooner if none
    /// [looks ahead](Agent::looks_ahead).
    ///
    /// # Errors
    ///
    /// If a seat has no agent, an answer fails, or the game has not ended after 200,000 decisions.
    /// The game is then left at that decision.
    pub fn play(&mut self, agents: &mut [Box<dyn Agent>]) -> Result<Outcome, PlayError> {
        let (seats, given) = (self.player_names().len(), agents.len());
        if seats != given {
            return Err(PlayError::Illegal(format!(
                "{seats} seats need as many agents, not {given}"
            )));
        }
        self.play_counting(agents, &mut 0)?;
        self.outcome().ok_or_else(|| PlayError::Illegal("the game did not end".to_owned()))
    }

    /// Adds each decision to `made`.
    pub(crate) fn play_counting(
        &mut self,
        agents: &mut [Box<dyn Agent>],
        made: &mut u64,
    ) -> Result<(), PlayError> {
        let looks_ahead = agents.iter().any(|agent| agent.looks_ahead());
        let choose = &mut |game: &Game| {
            let seat = game.decision()?.player.seat();
            *made += 1;
            Some(agents[seat].choose(game))
        };
        if looks_ahead { self.play_by_answers(choose) } else { self.play_through(choose) }
    }
}

/// The names that [`agent_by_name`] knows. The first is the default.
pub const AGENT_NAMES: &[&str] = &["greedy", "random", "playout"];

/// A built-in agent, by one of [`AGENT_NAMES`]. One seed gives one way of playing.
pub fn agent_by_name(name: &str, seed: u64) -> Option<Box<dyn Agent>> {
    match name {
        "greedy" => Some(Box::new(GreedyAgent::new(seed))),
        "random" => Some(Box::new(RandomAgent::new(seed))),
        "playout" => Some(Box::new(PlayoutAgent::new(seed))),
        _ => None,
    }
}
