//! Keeps the derived state right, and redoes only the part that a change has outdated.

use super::rules::Objects;
use super::*;
use crate::ir::{CardType, EventKind, Field, Zone};

impl Engine<'_> {
    /// Brings the derived state up to date after any change to the game.
    #[inline]
    pub(super) fn refresh(&mut self) -> Run<()> {
        if self.is_fresh() { Ok(()) } else { self.rebuild() }
    }

    #[inline]
    pub(super) fn is_fresh(&self) -> bool {
        let State { stale, unindexed, derived, .. } = &self.state;
        !(stale | unindexed | derived.volatile | derived.has_conditions) && self.takes_shortcuts()
    }

    fn rebuild(&mut self) -> Run<()> {
        loop {
            let layered =
                self.state.stale || self.state.derived.volatile || !self.takes_shortcuts();
            if layered || self.state.unindexed {
                self.spend_fuel(self.state.battlefield.len() / 16 + self.state.effects.len() / 4)?;
                let mut watchers = self.possible_watchers();
                if layered {
                    self.apply_layers(&watchers)?;
                }
                (self.state.stale, self.state.unindexed) = (false, false);
                self.state.note_change();
                self.state.note_board_change();
                self.state.version.is_calm &= !layered;
                if layered && !self.state.derived.changed.is_empty() {
                    watchers.extend(self.state.derived.changed.iter().map(|changed| changed.id));
                    watchers.sort_unstable();
                    watchers.dedup();
                }
                self.index_watchers(&watchers);
                if layered {
                    self.notice_control_changes(&watchers)?;
                }
            }
            if !self.state.derived.has_conditions || !self.end_failed_conditions()? {
                return Ok(());
            }
        }
    }

    /// 611.2b
    fn end_failed_conditions(&mut self) -> Run<bool> {
        for effect in self.state.effects.clone() {
            if let End::Unless(condition) = &effect.end
                && !self.holds(condition.node, &mut condition.frame.clone())?
            {
                self.end_effect(effect.stamp);
            }
        }
        Ok(self.state.stale || self.state.unindexed)
    }

    pub(super) fn end_effect(&mut self, stamp: u32) {
        if let Some(at) = self.state.effects.scan().position(|effect| effect.stamp == stamp) {
            self.state.stale |= !remove_at(&mut self.state.effects, at).changes.is_empty();
            self.state.unindexed = true;
        }
    }

    /// The objects whose abilities or counters may be at work, oldest first.
    fn possible_watchers(&self) -> Objects {
        let state = &self.state;
        let mut objects = Objects::new();
        for id in state.battlefield.scan() {
            let object = state.object(*id);
            let summary = &object.base().summary;
            let has_abilities =
                (summary.watches_from | summary.acts_from).contains(Zone::Battlefield);
            if has_abilities || !object.counters.is_empty() || object.face_down.is_some() {
                objects.push(*id);
            }
        }
        objects.extend_from_slice(&state.notes.watchers);
        objects.extend_from_slice(&state.notes.entering);
        objects.extend(state.derived.changed.iter().map(|changed| changed.id));
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    /// Restarts summoning sickness and removes permanents from combat where due (302.6, 506.4).
    fn notice_control_changes(&mut self, changed: &[ObjectId]) -> Run<()> {
        let mut events = Vec::new();
        let is_due = |id: &ObjectId| {
            let CurrentObject { object, now, controller } = self.state.look_at(*id);
            let in_combat = object.attack.is_some() || object.blocking.is_some();
            let has_controller = matches!(object.zone, Zone::Battlefield | Zone::Stack)
                && object.is_present()
                && !object.entering;
            has_controller
                && (controller != object.controller || in_combat && !now.is(CardType::Creature))
        };
        let Turn { attackers, blockers, .. } = &*self.state.turn;
        let objects = changed.iter().chain(attackers).chain(blockers);
        for id in objects.copied().filter(is_due).collect::<Vec<_>>() {
            self.state.remove_from_combat(id);
            let (object, now) = (self.state.object(id), self.state.controller(id));
            let (before, on_battlefield) = (object.controller, object.zone == Zone::Battlefield);
            if now != before {
                let turn = self.state.turn.number;
                let object = self.state.object_mut(id);
                (object.controller, object.controlled_since) = (now, turn);
                if on_battlefield {
                    events.push(
                        Event::of(EventKind::CHANGES_CONTROL, id)
                            .with(Field::FROM, before)
                            .with(Field::TO, now),
                    );
                }
            }
        }
        self.notify(events)
    }
}

#[cfg(test)]
impl Engine<'_> {
    /// The derived state, worked out from nothing.
    pub(crate) fn rebuilt(&mut self) -> Run<CowBox<Derived>> {
        self.state.stale = true;
        self.refresh()?;
        Ok(self.state.derived.clone())
    }
}
