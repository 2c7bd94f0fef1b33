//! A game that a person plays by picking options and typing the format's lines.
//!
//! The game keeps a trail of its moves, whoever made them, and `transcript` writes that trail as a
//! scenario.

mod advance;
mod decks;
mod offers;
mod permit;
mod shorthand;
mod source;
mod spell;
mod transcript;
mod typed;

pub use offers::Offer;

use super::failure::{Failure, Kind};
use super::goal::Goal;
use super::names::Names;
use super::run_lines;
use super::session::Session;
use crate::agent::Agent;
use crate::engine::PlayerId;
use crate::host::{Game, Library, PlayError};
use crate::ir::Step;
use crate::scenario::Scenario;
use crate::scenario::ast::{self, Check, Setup, Statement};
use crate::text::{Diagnostics, Sources};
use source::Source;
use std::sync::{Arc, Mutex};
use typed::Pending;

/// A game at a prompt. It takes options and scenario lines, passes where there is nothing to
/// decide, and can be written as a scenario. What fails changes nothing, and a clone is a point to
/// undo to.
///
/// ```
/// use cardscript::{Library, Playthrough, ScenarioFile, Verdict};
///
/// let library = Library::builder().samples(false).build()?;
/// let file = ScenarioFile::parse("a.scenario", b"scenario \"a\" {\nA hand \"Wastes\"\n}");
/// let mut play = Playthrough::at(file.scenarios().next().unwrap(), &library)?;
/// play.enter("plays \"Wastes\"")?;
/// let saved = ScenarioFile::parse("b.scenario", play.to_scenario("b")?.as_bytes());
/// assert_eq!(saved.scenarios().next().unwrap().run(&library).verdict(), Verdict::Passed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Playthrough {
    game: Game,
    names: Names,
    setup: Arc<[Setup]>,
    /// The scenario that it started from, unless it is a game of decks.
    source: Option<Arc<Source>>,
    /// With none, the person plays every seat.
    rivals: Option<Rivals>,
    /// The checks that held, each with the number of moves before it.
    checks: Vec<(usize, Check)>,
    /// A typed line that has stopped at a question.
    pending: Option<Pending>,
    /// The last input, if it was a declaration that the next line may add to.
    declared: Option<Pending>,
    /// How far the person has said to pass.
    goal: Option<Goal>,
    /// Whether to pass where there is nothing to do. A typed line ends where the format says.
    skips: bool,
    stops_everywhere: bool,
}

#[derive(Clone)]
struct Rivals {
    /// The person's.
    seat: PlayerId,
    /// Plays all the other seats.
    agent: Arc<Mutex<Box<dyn Agent>>>,
}

impl Playthrough {
    /// Starts on the position that a scenario sets up. The person plays every seat.
    ///
    /// # Errors
    ///
    /// The scenario has a line that cannot be read, or its set-up is wrong.
    pub fn at(scenario: Scenario, library: &Library) -> Result<Playthrough, Diagnostics> {
        Playthrough::open(scenario, library, false).map(|(play, _)| play)
    }

    /// Starts after a scenario's last line, or before the first that fails. That failure comes
    /// with the game.
    ///
    /// # Errors
    ///
    /// As for [`Playthrough::at`].
    pub fn after(
        scenario: Scenario,
        library: &Library,
    ) -> Result<(Playthrough, Diagnostics), Diagnostics> {
        Playthrough::open(scenario, library, true)
    }

    fn open(
        Scenario { sources, parsed }: Scenario,
        library: &Library,
        plays_lines: bool,
    ) -> Result<(Playthrough, Diagnostics), Diagnostics> {
        if !parsed.errors.is_empty() {
            return Err(Diagnostics::new(sources.clone(), parsed.errors.clone()));
        }
        let mut session = Session::start(parsed, library).map_err(|f| located(*f, sources))?;
        session.game.keep_trail();
        let played = if plays_lines { run_lines(&mut session, &parsed.lines) } else { Ok(()) };
        let stopped = played.err().map(|f| located(*f, sources));
        let source = Source {
            sources: sources.clone(),
            scenario: parsed.clone(),
            is_resumed: plays_lines,
            reached: std::mem::take(&mut session.reached),
        };
        let mut play = Playthrough::new(session, parsed, None);
        play.source = Some(Arc::new(source));
        play.advance().map_err(|refusal| refusal.into_diagnostics(sources, parsed.span))?;
        Ok((play, stopped.unwrap_or_default()))
    }

    fn new(session: Session, scenario: &ast::Scenario, rivals: Option<Rivals>) -> Playthrough {
        let setup = scenario.lines.iter().filter_map(|line| match &line.statement {
            // A transcript gives every answer in its place.
            Statement::Setup(Setup::Loose) => None,
            Statement::Setup(setup) => Some(setup.clone()),
            _ => None,
        });
        Playthrough {
            game: session.game,
            names: session.names,
            setup: setup.collect(),
            source: None,
            checks: Vec::new(),
            pending: None,
            declared: None,
            goal: None,
            skips: rivals.is_some(),
            stops_everywhere: rivals.is_none(),
            rivals,
        }
    }

    /// The game, at the person's next decision or at its end.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many moves have been made, by anyone, passes included.
    pub fn moves(&self) -> usize {
        self.game.moves_made()
    }

    /// The person's seat, unless they play them all.
    pub fn seat(&self) -> Option<PlayerId> {
        self.rivals.as_ref().map(|rivals| rivals.seat)
    }

    /// The labels that the set-up gave to cards.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.names.labels.keys().map(String::as_str)
    }

    /// Whether to stop wherever the person could act, or only at the moments that usually matter.
    pub fn stop_everywhere(&mut self, everywhere: bool) {
        self.stops_everywhere = everywhere;
    }

    /// Takes an option of the open decision, by its index, and goes on to the person's next one.
    ///
    /// # Errors
    ///
    /// There is no such option, or the game fails on the way.
    pub fn pick(&mut self, option: usize) -> Result<(), PlayError> {
        self.moving(|play| {
            play.skips |= play.pending.is_none() && super::driver::has_priority(&play.game);
            play.game.answer(option)
        })
    }

    /// Passes, and attacks with nothing, until the next turn has begun.
    ///
    /// # Errors
    ///
    /// The game is over, or fails on the way.
    pub fn pass_turn(&mut self) -> Result<(), PlayError> {
        self.moving(|play| {
            play.game.decision().ok_or(PlayError::GameOver)?;
            play.goal = Some(Goal::step(&play.game, Some(play.game.turn() + 1), Step::Upkeep));
            play.skips = true;
            Ok(())
        })
    }

    fn moving(
        &mut self,
        make: impl FnOnce(&mut Playthrough) -> Result<(), PlayError>,
    ) -> Result<(), PlayError> {
        let mut next = Playthrough { declared: None, ..self.clone() };
        make(&mut next)?;
        next.advance()?;
        *self = next;
        Ok(())
    }
}

/// Why the game did not move on.
enum Refusal {
    Game(PlayError),
    Line(Diagnostics),
}

impl Refusal {
    fn into_diagnostics(self, sources: &Sources, span: crate::text::Span) -> Diagnostics {
        match self {
            Refusal::Game(error) => {
                located(*Failure::new(Kind::Fault, span, error.to_string()), sources)
            }
            Refusal::Line(problems) => problems,
        }
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Refusal {
        Refusal::Game(error)
    }
}

impl From<Refusal> for PlayError {
    fn from(refusal: Refusal) -> PlayError {
        match refusal {
            Refusal::Game(error) => error,
            Refusal::Line(problems) => {
                PlayError::Illegal(problems.iter().map(|(found, _)| found.message()).collect())
            }
        }
    }
}

fn located(failure: Failure, sources: &Sources) -> Diagnostics {
    Diagnostics::new(sources.clone(), vec![failure.diagnostic])
}
