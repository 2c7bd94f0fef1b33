//! Which lands pay is the player's choice (601.2g), and a loose scenario does not say. So where
//! one line has tapped a land that a later one needs, the scenario is played again without that.

use super::super::driver::{Driver, has_priority};
use super::super::failure::Tried;
use super::super::session::Waiting;
use super::Reading;
use crate::engine::{self, ObjectId, PlayerId, Question};
use crate::host::Game;
use crate::ir::{EventKind, Zone};
use crate::scenario::ast::{Action, Answer, Choice};
use crate::text::Span;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spared {
    land: ObjectId,
    for_line: Span,
}

impl Reading {
    /// The lands that a line must leave for later ones.
    pub(in super::super) fn spared_at(&self, line: Span) -> Vec<ObjectId> {
        let later = self.spared.iter().filter(|it| line.start < it.for_line.start);
        later.map(|it| it.land).collect()
    }
}

/// The lands that have paid this turn. Those of one name are alike.
pub(super) fn candidates(game: &Game, for_line: Span) -> Vec<Spared> {
    let made = game.state().this_turn().filter(|event| event.kind == EventKind::PRODUCES);
    let mut kinds = BTreeSet::new();
    (made.filter_map(|event| game.object(event.what()?)))
        .filter(|source| kinds.insert((source.controller(), source.name())))
        .map(|source| Spared { land: source.id(), for_line })
        .collect()
}

/// Whether more mana might have let the open question take one of these answers.
pub(super) fn may_want_mana(game: &Game, unused: &[Waiting]) -> bool {
    let Some(open) = game.decision() else { return false };
    unused.iter().any(|waiting| match &waiting.answer {
        Answer::Choose(items) => match &items[..] {
            [Choice::Yes] => open.options == [engine::Choice::No],
            [Choice::Number(_)] => matches!(open.question, Question::X | Question::Choose),
            _ => false,
        },
        _ => false,
    })
}

impl Driver<'_> {
    /// The spared lands count as tapped while the action is taken.
    pub(in super::super) fn act_sparing(&mut self, player: PlayerId, action: &Action) -> Tried {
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
