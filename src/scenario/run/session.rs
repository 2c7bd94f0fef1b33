//! A scenario in progress, fed one line at a time.

use super::checks::Checker;
use super::driver::{Driver, Manner};
use super::failure::{Failure, Kind, Tried};
use super::names::Names;
use super::setup::{Table, lay_out};
use super::sparing::Spared;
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
    waiting: Vec<Waiting>,
    /// Lands that are kept for later lines.
    pub spared: Vec<Spared>,
}

/// An answer that no question has taken yet.
#[derive(Clone, Debug)]
pub(super) struct Waiting {
    pub player: Name,
    pub answer: Answer,
    pub span: Span,
    pub meanwhile: Vec<(Check, Span)>,
}

impl Session {
    /// Sets up the position of a scenario, and ignores its other lines.
    pub fn start(scenario: &Scenario, library: &Library) -> Tried<Session> {
        let Table { position, names, loose } = lay_out(scenario, library.catalog())?;
        let asks = Asks { forced: true, chance: true, ..Asks::default() };
        let game = Game::start(library, &position, asks)
            .map_err(|error| Failure::new(Kind::Fault, scenario.span, error.to_string()))?;
        let manner = if loose { Manner::Loose } else { Manner::Strict };
        Ok(Session { game, names, manner, waiting: Vec::new(), spared: Vec::new() })
    }

    /// Goes on strictly from a game that was reached in some other way.
    pub fn at(game: &Game, names: &Names) -> Session {
        let (game, names) = (game.clone(), names.clone());
        Session { game, names, manner: Manner::Strict, waiting: Vec::new(), spared: Vec::new() }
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
        Checker { game: &self.game, names: &self.names, span }.verify(check)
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
        let spared = self.spared.iter().filter(|it| span.start < it.for_line.start);
        let spared: Vec<_> = spared.map(|it| it.land).collect();
        loop {
            let mut driver = Driver::new(&self.game, &self.names, self.manner, &self.waiting, span);
            (driver.held_back, driver.spared) = (held_back, &spared);
            let failure = match work(&mut driver).and_then(|()| driver.require_all_used()) {
                Ok(()) => {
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
