//! A game that stops at each decision and waits for its host.

mod staging;

use super::Library;
use super::record::{Origin, Record};
use super::trail::{Move, Trail};
use crate::engine::{
    Asks, Choice, Decision, Driver, Engine, Flow, HostCall, ObjectId, PlayerId, Position, Progress,
    Reply, Run, State, Status, Stop,
};
use crate::ir::{Color, Set};
use crate::text::Location;
use std::fmt;
use std::sync::Arc;

/// A game in progress. A clone is an independent fork, and costs the same at any size.
#[derive(Clone)]
pub struct Game(Arc<Suspended>);

#[derive(Clone)]
struct Suspended {
    library: Library,
    names: Arc<[String]>,
    asks: Asks,
    progress: Progress,
    trail: Option<Trail>,
    record: Record,
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut game = f.debug_struct("Game");
        game.field("turn", &self.turn()).field("decision", &self.decision()).finish_non_exhaustive()
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This player won.
    Won(PlayerId),
    /// Nobody did (104.4).
    Draw,
}

/// Why a game did not move on. It is left as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayError {
    /// The game has ended.
    GameOver,
    /// The answer is not among the decision's options, or the request does not fit the moment.
    Illegal(String),
    /// A budget ran out, or one of the host's functions failed.
    #[non_exhaustive]
    Fault {
        /// What went wrong.
        message: String,
        /// The card whose script was running, and the place in that script.
        place: Option<(String, Location)>,
    },
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PlayError::GameOver => f.write_str("the game is over"),
            PlayError::Illegal(reason) => f.write_str(reason),
            PlayError::Fault { message, place: None } => f.write_str(message),
            PlayError::Fault { message, place: Some((card, at)) } => {
                write!(f, "{message}, in {card} ({at})")
            }
        }
    }
}

impl std::error::Error for PlayError {}

impl Game {
    /// Sets up a position and runs to its first decision.
    pub(crate) fn start(
        library: &Library,
        position: &Position,
        asks: Asks,
    ) -> Result<Game, PlayError> {
        Game::start_from(library, Origin::new(position.clone(), asks))
    }

    pub(super) fn start_from(library: &Library, origin: Origin) -> Result<Game, PlayError> {
        let (position, asks) = (&origin.position, origin.asks);
        let blank = State::new(position.seats.iter().map(|seat| seat.life), position.seed);
        let mut engine = Engine::new(library.catalog(), blank, asks, Vec::new());
        if let Err(stop) = engine.set_up(position) {
            return Err(error_of(stop, &engine.state, library));
        }
        let mut game = Game(Arc::new(Suspended {
            library: library.clone(),
            names: position.seats.iter().map(|seat| seat.name.clone()).collect(),
            asks,
            progress: Progress::at(engine.state.clone()),
            trail: None,
            record: Record::new(origin),
        }));
        game.run(&engine.state, Vec::new())?;
        Ok(game)
    }

    /// The open decision, unless the game is over.
    pub fn decision(&self) -> Option<&Decision> {
        self.0.progress.decision.as_ref()
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let state = self.state();
        let winner = state.seats_from(PlayerId(0)).find(|p| state.player(*p).status == Status::Won);
        (state.flow == Flow::Over).then_some(winner.map_or(Outcome::Draw, Outcome::Won))
    }

    /// Takes one of the open decision's options, by its index, and runs to the next decision.
    pub fn answer(&mut self, option: usize) -> Result<(), PlayError> {
        let decision = self.decision().ok_or(PlayError::GameOver)?;
        let reply = Reply::to(decision, option).ok_or_else(|| {
            let count = decision.options.len();
            PlayError::Illegal(format!("option {option} is not one of the {count} offered"))
        })?;
        self.noting(Move::Answer(option), |game| game.reply(reply))
    }

    /// A player concedes, and leaves the game at once (104.3a).
    pub fn concede(&mut self, player: PlayerId) -> Result<(), PlayError> {
        self.decision().ok_or(PlayError::GameOver)?;
        if player.seat() >= self.0.names.len() || !self.state().is_playing(player) {
            return Err(PlayError::Illegal("that player is not in the game".to_owned()));
        }
        self.noting(Move::Concede(player), |game| game.reply(Reply::Concede(player)))
    }

    /// The cards that the game is played with.
    pub fn library(&self) -> &Library {
        &self.0.library
    }

    /// The players' names, by seat.
    pub fn player_names(&self) -> &[String] {
        &self.0.names
    }

    pub(crate) fn state(&self) -> &State {
        &self.0.progress.now
    }

    /// What the open decision is replayed from.
    pub(crate) fn resumption(&self) -> (&State, &[Reply], Asks) {
        (self.0.progress.checkpoint(), &self.0.progress.replies, self.0.asks)
    }

    pub(super) fn progress_mut(&mut self) -> &mut Progress {
        &mut Arc::make_mut(&mut self.0).progress
    }

    pub(super) fn record(&self) -> &Record {
        &self.0.record
    }

    pub(super) fn record_mut(&mut self) -> &mut Record {
        &mut Arc::make_mut(&mut self.0).record
    }

    pub(super) fn trail(&self) -> Option<&Trail> {
        self.0.trail.as_ref()
    }

    pub(super) fn trail_mut(&mut self) -> &mut Option<Trail> {
        &mut Arc::make_mut(&mut self.0).trail
    }

    /// Puts a question to the rules, on a fork of the present state.
    pub(crate) fn consult<T>(
        &self,
        question: impl FnOnce(&mut Engine) -> Run<T>,
    ) -> Result<T, PlayError> {
        let library = self.library();
        let mut engine =
            Engine::new(library.catalog(), self.state().clone(), self.0.asks, Vec::new());
        question(&mut engine).map_err(|stop| error_of(stop, &engine.state, library))
    }

    /// The types of mana that a permanent could produce (106.7).
    pub(crate) fn could_produce(&self, permanent: ObjectId) -> Result<Set<Color>, PlayError> {
        self.consult(|engine| engine.could_produce(permanent))
    }

    /// Why a player with priority could not take this action, if they could not.
    pub(crate) fn why_not(&self, player: PlayerId, action: &Choice) -> Option<&'static str> {
        self.consult(|engine| engine.why_not(player, action)).ok().flatten()
    }

    fn reply(&mut self, reply: Reply) -> Result<(), PlayError> {
        let progress = &self.0.progress;
        let next = self.run_ahead(progress.checkpoint(), progress.replies_and(reply))?;
        self.move_on(next);
        Ok(())
    }

    /// Replays from a checkpoint, and goes on until the rules need an answer.
    pub(super) fn run(&mut self, checkpoint: &State, replies: Vec<Reply>) -> Result<(), PlayError> {
        let next = self.run_ahead(checkpoint, replies)?;
        self.move_on(next);
        Ok(())
    }

    /// Where that run would stop, and a new record if it called the host's functions.
    fn run_ahead(
        &self,
        checkpoint: &State,
        replies: Vec<Reply>,
    ) -> Result<(Progress, Option<Record>), PlayError> {
        let mut host = Host { game: &self.0, record: None };
        let progress = Engine::run_from(
            self.library().catalog(),
            self.0.asks,
            (checkpoint, replies),
            &mut host,
        )?;
        Ok((progress, host.record))
    }

    /// `Arc::make_mut` would copy the old progress of a fork, only to drop it.
    fn move_on(&mut self, (progress, record): (Progress, Option<Record>)) {
        if let Some(own) = Arc::get_mut(&mut self.0) {
            own.progress = progress;
        } else {
            let Suspended { library, names, asks, trail, record, .. } = &*self.0;
            let (library, names, trail) = (library.clone(), names.clone(), trail.clone());
            let (asks, record) = (*asks, record.clone());
            self.0 = Arc::new(Suspended { library, names, asks, progress, trail, record });
        }
        if let Some(record) = record {
            *self.record_mut() = record;
        }
    }
}

struct Host<'g> {
    game: &'g Suspended,
    record: Option<Record>,
}

impl Driver for Host<'_> {
    type Error = PlayError;

    fn call(&mut self, call: &HostCall, state: &State) -> Result<Reply, PlayError> {
        let Suspended { library, record, .. } = self.game;
        self.record.get_or_insert_with(|| record.clone()).call(call, state, library)
    }

    fn fail(&mut self, stop: Stop, state: &State) -> PlayError {
        error_of(stop, state, &self.game.library)
    }
}

pub(super) fn error_of(stop: Stop, state: &State, library: &Library) -> PlayError {
    match stop {
        Stop::Fault(fault) => PlayError::Fault {
            message: fault.message.to_owned(),
            place: fault.place.map(|(object, span)| {
                // A trial's objects are gone by the time that its fault is reported.
                let name = state
                    .has_object(object)
                    .then(|| state.object(object).printed.name.clone())
                    .flatten();
                (
                    name.as_deref().unwrap_or("a card").to_owned(),
                    Location::of(span, library.sources()),
                )
            }),
        },
        Stop::Illegal(illegal) => PlayError::Illegal(illegal.reason.to_owned()),
        Stop::GameOver => PlayError::GameOver,
        Stop::Ask(_) | Stop::Call(_) | Stop::Feasible | Stop::Unanswered => {
            PlayError::Illegal("that needs a player's answer".to_owned())
        }
    }
}
