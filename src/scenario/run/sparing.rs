//! Which lands pay is the player's choice (601.2g), and a loose scenario does not say. So where
//! one line has tapped a land that a later one needs, the scenario is played again without that.

use super::driver::{Driver, has_priority};
use super::failure::{Failure, Kind, Tried};
use crate::engine::{ObjectId, PlayerId};
use crate::host::Game;
use crate::ir::{EventKind, Zone};
use crate::scenario::ast::Action;
use crate::text::Span;
use std::collections::BTreeSet;

const MOST_REPLAYS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spared {
    pub land: ObjectId,
    pub for_line: Span,
}

/// Gives the first failure back, unless some way of paying gets every action done.
pub(super) fn pay_otherwise(
    first: Box<Failure>,
    play: impl Fn(Vec<Spared>) -> Tried<Game>,
) -> Tried<Game> {
    let (mut open, mut tried) = (further(&[], &first), BTreeSet::new());
    while let Some(spared) = open.pop().filter(|_| tried.len() < MOST_REPLAYS) {
        if !tried.insert(spared.clone()) {
            continue;
        }
        let stuck_at = spared.iter().map(|it| it.for_line.start).max();
        match play(spared.clone()) {
            Err(failure) if Some(failure.diagnostic.span.start) < stuck_at => {}
            Err(failure) if failure.kind == Kind::Illegal => {
                open.extend(further(&spared, &failure))
            }
            outcome => return outcome,
        }
    }
    Err(first)
}

/// The ways to spare one more of the lands that have paid this turn. Those of one name are alike.
fn further(spared: &[Spared], failure: &Failure) -> Vec<Vec<Spared>> {
    let Some(game) = failure.game.as_ref().filter(|_| failure.kind == Kind::Illegal) else {
        return Vec::new();
    };
    let made = game.state().this_turn().filter(|event| event.kind == EventKind::PRODUCES);
    let (mut kinds, mut ways) = (BTreeSet::new(), Vec::new());
    for source in made.filter_map(|event| game.object(event.what()?)) {
        let one = Spared { land: source.id(), for_line: failure.diagnostic.span };
        if !spared.contains(&one) && kinds.insert((source.controller(), source.name())) {
            let mut way = [spared, &[one]].concat();
            way.sort();
            ways.push(way);
        }
    }
    ways
}

impl Driver<'_> {
    /// The spared lands count as tapped while the action is taken.
    pub fn act_sparing(&mut self, player: PlayerId, action: &Action) -> Tried {
        let is_ready = |id: &&ObjectId| {
            self.game
                .object(**id)
                .is_some_and(|it| it.zone() == Zone::Battlefield && !it.is_tapped())
        };
        let spared: Vec<_> = self.spared.iter().filter(is_ready).copied().collect();
        self.set_tapped(&spared, true)?;
        self.act_now(player, action)?;
        self.set_tapped(&spared, false)
    }

    fn set_tapped(&mut self, lands: &[ObjectId], tapped: bool) -> Tried {
        if lands.is_empty() || !has_priority(&self.game) {
            return Ok(());
        }
        let edited = self
            .game
            .edit(|state| lands.iter().for_each(|id| state.object_mut(*id).tapped = tapped));
        edited.map_err(|error| self.refused(&error))
    }
}
