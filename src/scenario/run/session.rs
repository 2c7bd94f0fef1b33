//! A scenario in progress, fed one line at a time.

use super::checks::Checker;
use super::driver::{Driver, Manner};
use super::failure::{Failure, Kind, Tried};
use super::loose::{Notes, Reading, Sense};
use super::names::Names;
use super::setup::{Table, lay_out};
use crate::engine::{Asks, Question};
use crate::host::{Game, Library};
use crate::scenario::ast::{Answer, Check, Choice, Line, Name, Scenario};
use crate::text::Span;

/// How many ways of sharing out one line's answers are tried.
const MOST_READINGS: usize = 256;

pub(super) struct Session {
    pub game: Game,
    pub names: Names,
    manner: Manner,
    pub waiting: Vec<Waiting>,
    pub reading: Reading,
    /// Kept only while the readings of a loose scenario are compared.
    pub notes: Option<Notes>,
    pub reached: Reached,
}

/// How far a scenario's lines have been played. Moves are counted only by a game with a trail.
#[derive(Default)]
pub(super) struct Reached {
    /// Where in the file the lines start that have not been played.
    pub offset: u32,
    /// The number of moves that the others made.
    pub moves: usize,
    /// The checks that held, each with the number of moves before it.
    pub checks: Vec<(usize, Check)>,
}

/// An answer that no question has taken yet.
#[derive(Clone, Debug)]
pub(super) struct Waiting {
    pub player: Name,
    pub answer: Answer,
    pub span: Span,
    pub meanwhile: Vec<(Check, Span)>,
    pub sense: Sense,
}

impl Session {
    /// Sets up the position of a scenario, and ignores its other lines.
    pub fn start(scenario: &Scenario, library: &Library) -> Tried<Session> {
        let Table { position, names, loose } = lay_out(scenario, library.catalog())?;
        let asks = Asks { forced: true, chance: true, ..Asks::default() };
        let game = Game::start(library, &position, asks)
            .map_err(|error| Failure::new(Kind::Fault, scenario.span, error.to_string()))?;
        let manner = if loose { Manner::Loose } else { Manner::Strict };
        Ok(Session { manner, ..Session::at(&game, &names) })
    }

    /// Goes on strictly from a game that was reached in some other way.
    pub fn at(game: &Game, names: &Names) -> Session {
        let (game, names, reading) = (game.clone(), names.clone(), Reading::default());
        let (waiting, reached) = (Vec::new(), Reached::default());
        Session { game, names, manner: Manner::Strict, waiting, reading, notes: None, reached }
    }

    /// Notes that the lines before an offset have been played.
    pub fn reach(&mut self, offset: u32) {
        (self.reached.offset, self.reached.moves) = (offset, self.game.moves_made());
    }

    pub fn is_loose(&self) -> bool {
        self.manner == Manner::Loose
    }

    /// Adds answers for the next play line or, in a loose scenario, for any.
    pub fn supply(&mut self, answers: Vec<Waiting>) -> Tried {
        for waiting in &answers {
            self.names.player(&waiting.player)?;
            let things: Vec<_> = match &waiting.answer {
                Answer::Choose(choices) => choices
                    .iter()
                    .filter_map(|c| if let Choice::Thing(thing) = c { Some(thing) } else { None })
                    .collect(),
                Answer::Order(sources) => sources.iter().map(|(source, _)| source).collect(),
                Answer::Assign(shares) => shares.iter().map(|(_, to)| to).collect(),
                Answer::Flip { .. } | Answer::Roll(_) => Vec::new(),
            };
            things.into_iter().try_for_each(|thing| self.names.vet(thing))?;
        }
        self.waiting.extend(answers);
        Ok(())
    }

    /// Does a play line, or the several that make one declaration.
    pub fn play(&mut self, lines: &[&Line]) -> Tried {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Ok(()) };
        self.drive(first.span.to(last.span), |driver| driver.play(lines))
    }

    /// Answers what the first step asks before anyone can act.
    pub fn settle(&mut self, span: Span) -> Tried {
        self.drive(span, |driver| {
            driver.run_until(|game| {
                game.decision().is_none_or(|open| {
                    matches!(
                        open.question,
                        Question::Priority | Question::Attack(_) | Question::Mulligan
                    )
                })
            })
        })
    }

    pub fn expect(&mut self, check: &Check, span: Span) -> Tried {
        self.settle(span)?;
        let checker = Checker { game: &self.game, names: &self.names, span };
        match (checker.verify(check), &mut self.notes) {
            (Err(failure), Some(notes)) => _ = notes.failed_check.get_or_insert(failure),
            (verdict, _) => verdict?,
        }
        Ok(())
    }

    pub fn finish(self) -> Tried<Game> {
        // A loose answer may stay unused, but a check may not go unmade.
        match self.waiting.iter().flat_map(|waiting| &waiting.meanwhile).next() {
            Some((_, span)) => {
                let message = "this check was never made, since no question took the next answer";
                Err(Failure::new(Kind::Unused, *span, message).during(&self.game))
            }
            None => Ok(self.game),
        }
    }

    /// A question that needs no answer takes one that fits. If that leaves a later question with
    /// none, the line is tried again with the answer held back, the latest such answer first.
    fn drive(&mut self, span: Span, work: impl Fn(&mut Driver) -> Tried) -> Tried {
        let (mut held_back, mut readings) = (Vec::new(), 1);
        let mut furthest: Option<Box<Failure>> = None;
        let spared = self.reading.spared_at(span);
        loop {
            let mut driver = Driver::new(&self.game, &self.names, self.manner, &self.waiting, span);
            (driver.held_back, driver.spared) = (held_back, &spared);
            let failure = match work(&mut driver).and_then(|()| driver.require_all_used()) {
                Ok(()) => {
                    if let Some(notes) = &mut self.notes {
                        driver.note_unanswered(notes)?;
                    }
                    let (game, used) = driver.conclude()?;
                    let mut used = used.into_iter();
                    self.waiting.retain(|_| used.next() == Some(false));
                    self.game = game;
                    return Ok(());
                }
                Err(failure) => failure.during(&driver.game),
            };
            let is_about_answers = matches!(failure.kind, Kind::Unanswered | Kind::Unused);
            let best =
                furthest.filter(|best| best.progress() >= failure.progress()).unwrap_or(failure);
            match next_reading(driver.held_back) {
                Some(next) if is_about_answers && readings < MOST_READINGS => held_back = next,
                _ => return Err(best),
            }
            furthest = Some(best);
            readings += 1;
        }
    }
}

fn next_reading(mut held_back: Vec<bool>) -> Option<Vec<bool>> {
    let last_taken = held_back.iter().rposition(|held| !held)?;
    held_back.truncate(last_taken);
    held_back.push(true);
    Some(held_back)
}
