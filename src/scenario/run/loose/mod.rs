//! Plays a loose scenario, whose author did not know exactly what the cards ask.
//!
//! It is first played as it is written. If that fails, other readings of its answers and other
//! lands to pay with are tried. One counts only if it fits better: more actions can be taken, or
//! fewer answers and questions are left over. The checks have no say in which one that is.

mod senses;
mod sparing;

pub(super) use senses::Sense;

use super::failure::{Failure, Kind, Tried};
use super::run_lines;
use super::session::Session;
use crate::host::{Game, Library};
use crate::scenario::ast::Scenario;
use crate::text::Span;
use senses::Rewording;
use sparing::Spared;
use std::collections::{BTreeSet, VecDeque};

const MOST_REPLAYS: usize = 400;
/// The events of all the replays together, which keeps a very long game from being played often.
const MOST_EVENTS: usize = 200_000;

/// How a play departs from the scenario as it is written.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reading {
    /// Each with the place of its answer, in the order in which they apply.
    rewordings: Vec<(usize, Rewording)>,
    spared: Vec<Spared>,
}

/// What a session notes on the way, for a reading to be judged by.
#[derive(Default)]
pub(super) struct Notes {
    /// A loose play goes on after a check has failed.
    pub failed_check: Option<Box<Failure>>,
    /// The game at each question that no answer fitted, and its line.
    pub unanswered: Vec<(Span, Game)>,
    /// How many of those needed one.
    pub guesses: usize,
}

struct Trial {
    reading: Reading,
    /// How many bytes of the scenario were not reached, and how much was left over. Less is better.
    misfit: (u32, usize),
    /// The ways to spare one more land.
    sparings: Vec<Spared>,
    events: usize,
    outcome: Tried<Game>,
}

pub(super) fn run(scenario: &Scenario, library: &Library) -> Tried<Game> {
    let written = Trial::play(scenario, library, Reading::default())?;
    if written.outcome.is_ok() {
        return written.outcome;
    }
    let mut search = Search { scenario, library, tried: BTreeSet::new(), events: written.events };
    let mut best = None;
    while let Some(better) = search.improve(best.as_ref().unwrap_or(&written))? {
        best = Some(better);
    }
    // A failure is easiest to follow in the play that is written, if that got to the end.
    let is_telling = |it: &Trial| it.outcome.is_ok() || it.misfit.0 < written.misfit.0;
    best.filter(is_telling).unwrap_or(written).outcome
}

struct Search<'a> {
    scenario: &'a Scenario,
    library: &'a Library,
    tried: BTreeSet<Reading>,
    events: usize,
}

impl Search<'_> {
    /// The best reading that is one rewording away, or else one that spares some more lands.
    fn improve(&mut self, from: &Trial) -> Tried<Option<Trial>> {
        if from.misfit == (0, 0) {
            return Ok(None);
        }
        let mut best: Option<Trial> = None;
        for rewording in senses::candidates(&from.reading.reword(super::answers_of(self.scenario)?))
        {
            let mut reading = from.reading.clone();
            reading.rewordings.push(rewording);
            let to_beat = best.as_ref().unwrap_or(from).misfit;
            best = self.play(reading)?.filter(|it| it.misfit < to_beat).or(best);
        }
        let mut open: VecDeque<_> = from.sparing_more().collect();
        while let Some(reading) = open.pop_front() {
            let Some(trial) = self.play(reading)? else { continue };
            if trial.misfit < from.misfit {
                return Ok(best.filter(|it| it.misfit < trial.misfit).or(Some(trial)));
            }
            if trial.misfit.0 == from.misfit.0 {
                // Depth first, as a cost may need many lands.
                trial.sparing_more().for_each(|it| open.push_front(it));
            }
        }
        Ok(best)
    }

    fn play(&mut self, reading: Reading) -> Tried<Option<Trial>> {
        let is_spent = self.tried.len() >= MOST_REPLAYS || self.events > MOST_EVENTS;
        if is_spent || !self.tried.insert(reading.clone()) {
            return Ok(None);
        }
        let trial = Trial::play(self.scenario, self.library, reading)?;
        self.events += trial.events;
        Ok(Some(trial))
    }
}

impl Trial {
    /// Fails only if the set-up does.
    fn play(scenario: &Scenario, library: &Library, reading: Reading) -> Tried<Trial> {
        let mut session = Session::start(scenario, library)?;
        session.reading = reading.clone();
        session.notes = Some(Notes::default());
        let stopped = run_lines(&mut session, &scenario.lines).err();
        let Notes { failed_check, unanswered, guesses } = session.notes.take().unwrap_or_default();
        let unreached = stopped.as_ref().map_or(0, |it| u32::MAX - it.diagnostic.span.start);
        let left_over: usize = session.waiting.iter().map(senses::weight).sum();
        let sparings = match stopped.as_deref() {
            Some(Failure { kind: Kind::Illegal, game: Some(game), diagnostic }) => {
                sparing::candidates(game, diagnostic.span)
            }
            Some(_) => Vec::new(),
            None => (unanswered.iter())
                .filter(|(_, game)| sparing::may_want_mana(game, &session.waiting))
                .flat_map(|(line, game)| sparing::candidates(game, *line))
                .collect(),
        };
        let events = stopped.as_ref().map_or(0, |it| it.progress());
        let events = events.max(session.game.state().history.len());
        let outcome = failed_check.or(stopped).map_or_else(|| session.finish(), Err);
        Ok(Trial { reading, misfit: (unreached, left_over + guesses), sparings, events, outcome })
    }

    fn sparing_more(&self) -> impl Iterator<Item = Reading> {
        self.sparings.iter().map(|one| {
            let mut reading = self.reading.clone();
            if let Err(at) = reading.spared.binary_search(one) {
                reading.spared.insert(at, *one);
            }
            reading
        })
    }
}
