//! Copying what is on the stack (707.10), and changing its targets (115.7).

use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{EventKind, Field, Zone};
use std::sync::Arc;

impl Engine<'_> {
    pub(in crate::engine) fn copy_spell(
        &mut self,
        player: PlayerId,
        original: ObjectId,
        count: i64,
        form: &Value,
    ) -> Run<Value> {
        let source = self.state.object(original).clone();
        let Some(entry) = source.stack.as_deref() else { return Ok(Value::Nothing) };
        let printed = self
            .description(form)
            .form
            .map_or(self.state.copiable(original).clone(), |f| f.characteristics.clone());
        let (mut copies, mut events) = (Vec::new(), Vec::new());
        for _ in 0..count {
            self.spend_fuel(200)?;
            let kind = if source.kind == Kind::Ability { Kind::Ability } else { Kind::SpellCopy };
            let cast = source.cast.as_deref().map(|cast| {
                Arc::new(Cast { from: None, spent: Default::default(), ..cast.clone() })
            });
            let copy = self.state.add_object(Object {
                cast,
                links: source.links.clone(),
                traits: source.traits,
                ..Object::new(kind, printed.clone(), player, Zone::Stack)
            });
            let mut entry = entry.clone();
            let context = &mut entry.frame.context;
            (context.you, context.actor) = (player, player);
            if kind == Kind::SpellCopy {
                (context.this, context.home.object) = (copy, copy);
            }
            self.state.object_mut(copy).stack = Some(Arc::new(entry));
            self.state.place(copy, None);
            self.state.notes_mut().unannounced.push(copy);
            events.push(Event::by(EventKind::COPIES, player).with(Field::WHAT, copy));
            copies.push(copy);
        }
        self.notify(events)?;
        Ok(copies.into_iter().collect())
    }

    /// 707.12
    pub(in crate::engine) fn copy_card(
        &mut self,
        player: PlayerId,
        original: ObjectId,
    ) -> Option<ObjectId> {
        let Object { card, zone, .. } = *self.state.object(original);
        if matches!(zone, Zone::Battlefield | Zone::Stack) {
            return None;
        }
        let printed = self.state.copiable(original).clone();
        let copy = self.state.add_object(Object {
            card,
            known_to: u8::MAX,
            ..Object::new(Kind::SpellCopy, printed, player, zone)
        });
        self.state.place(copy, None);
        self.state.notes_mut().strays.push(copy); // 704.5e
        Some(copy)
    }

    /// A copy's targets become targets only once they can no longer be chosen anew (707.10c).
    pub(super) fn announce_copies(&mut self) -> Run<()> {
        if self.state.notes.unannounced.is_empty() {
            return Ok(());
        }
        let copies = std::mem::take(&mut self.state.notes_mut().unannounced);
        let present = copies.into_iter().filter(|copy| self.state.object(*copy).is_present());
        self.notify(present.flat_map(|copy| self.targeting_events(copy)).collect())
    }

    /// What could take the place of one target, with the others as they are.
    fn replacements_for(&mut self, id: ObjectId, entry: &StackEntry, at: usize) -> Run<Vec<Value>> {
        let target = entry.targets[at];
        let mut frame = entry.frame.clone();
        frame.context.you = self.state.controller(id);
        let mut candidates = Vec::new();
        for (instance, index, slot) in self.slots_of(entry) {
            let own: Value = entry
                .targets
                .iter()
                .filter(|t| (t.instance, t.slot) == (instance, index))
                .map(|t| t.thing)
                .collect();
            if (instance, index) == (target.instance, target.slot) {
                candidates = self.legal_targets(id, slot, &mut frame)?;
                candidates.retain(|candidate| !own.items().contains(candidate)); // 115.3
            }
            frame.set(slot.local, own);
        }
        Ok(candidates)
    }

    pub(in crate::engine) fn retarget(
        &mut self,
        player: PlayerId,
        id: ObjectId,
        must_change: bool,
    ) -> Run<()> {
        let Some(mut entry) = self.state.object(id).stack.as_deref().cloned() else {
            return Ok(());
        };
        let were_legal = self.targets_still_legal(id, &entry)?;
        for at in 0..entry.targets.len() {
            let mut candidates = self.replacements_for(id, &entry, at)?;
            // A target cannot be kept once a change to an earlier one has made it illegal (115.7e).
            let old = entry.targets[at];
            let is_spoilt =
                were_legal.contains(&old) && !self.targets_still_legal(id, &entry)?.contains(&old);
            if !must_change && !is_spoilt || candidates.is_empty() {
                candidates.insert(0, entry.targets[at].thing.into()); // 115.7a, 115.7d
            }
            let chosen = self.pick_several(
                Asking::new(player, Question::Targets, Some(id)),
                candidates,
                (1, 1),
            )?;
            entry.targets[at].thing =
                chosen.first().and_then(Value::thing).unwrap_or(entry.targets[at].thing);
        }
        self.set_targets(id, entry)
    }

    /// 115.7b
    pub(in crate::engine) fn redirect(
        &mut self,
        player: PlayerId,
        id: ObjectId,
        to: Thing,
    ) -> Run<()> {
        let present =
            self.state.object(id).stack.as_deref().filter(|_| self.state.object(id).is_present());
        let Some(mut entry) = present.cloned() else { return Ok(()) };
        let mut changeable = Vec::new();
        let were_legal = self.targets_still_legal(id, &entry)?;
        for at in 0..entry.targets.len() {
            let mut changed = entry.clone();
            changed.targets[at].thing = to;
            let are_legal = self.targets_still_legal(id, &changed)?;
            let spoils_another =
                were_legal.iter().any(|old| *old != entry.targets[at] && !are_legal.contains(old));
            if !spoils_another && self.replacements_for(id, &entry, at)?.contains(&to.into()) {
                changeable.push(at);
            }
        }
        let mut things: Vec<Value> =
            changeable.iter().map(|at| entry.targets[*at].thing.into()).collect();
        things.dedup();
        let old = self.choose_one(player, Some(id), things)?.thing();
        if let Some(at) = changeable.into_iter().find(|at| Some(entry.targets[*at].thing) == old) {
            entry.targets[at].thing = to;
        }
        self.set_targets(id, entry)
    }

    fn set_targets(&mut self, id: ObjectId, entry: StackEntry) -> Run<()> {
        let before = self.targeting_events(id);
        self.state.object_mut(id).stack = Some(Arc::new(entry));
        let mut events = self.targeting_events(id);
        events
            .retain(|event| !before.contains(event) && !self.state.notes.unannounced.contains(&id));
        self.notify(events)
    }
}
