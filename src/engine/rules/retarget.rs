//! Changing the targets of what is on the stack (115.7).

use crate::engine::ask::Asking;
use crate::engine::*;
use std::sync::Arc;

impl Engine<'_> {
    /// What could take the place of one target, with the others as they are.
    fn replacements_for(&mut self, id: ObjectId, entry: &StackEntry, at: usize) -> Run<Vec<Value>> {
        let target = entry.targets[at];
        let mut frame = entry.frame.clone();
        frame.context.you = self.state.controller(id);
        let mut candidates = Vec::new();
        for (instance, index, slot) in self.slots_of(entry) {
            let own: Value = entry.targets_in(instance, index).map(|t| t.thing).collect();
            if (instance, index) == (target.instance, target.slot) {
                let others: Vec<_> =
                    own.things().filter(|it| *it != target.thing).map(Value::from).collect();
                for thing in
                    self.legal_targets(id, slot, &mut frame)?.iter().filter_map(Value::thing)
                {
                    let is_new = !own.items().contains(&thing.into()); // 115.3
                    if is_new
                        && self.fits_slot(
                            slot,
                            &mut frame,
                            &Target { thing, ..target },
                            others.clone(),
                        )?
                    {
                        candidates.push(thing.into());
                    }
                }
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
        let (were_legal, old_targets) =
            (self.targets_still_legal(id, &entry)?, entry.targets.clone());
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
        if must_change && entry.targets.iter().zip(&old_targets).any(|(new, old)| new == old) {
            return Ok(()); // 115.7a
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

    /// Its stack entry with this thing as every target, if that is legal (707.10d).
    pub(in crate::engine) fn aimed_at(
        &mut self,
        id: ObjectId,
        thing: Thing,
    ) -> Run<Option<StackEntry>> {
        let Some(mut entry) = self.state.object(id).stack.as_deref().cloned() else {
            return Ok(None);
        };
        entry.targets.iter_mut().for_each(|target| target.thing = thing);
        let is_repeated = entry
            .targets
            .windows(2)
            .any(|it| (it[0].instance, it[0].slot) == (it[1].instance, it[1].slot));
        let are_legal = self.targets_still_legal(id, &entry)?.len() == entry.targets.len();
        Ok((are_legal && !is_repeated && !entry.targets.is_empty()).then_some(entry))
    }

    pub(in crate::engine) fn set_targets(&mut self, id: ObjectId, entry: StackEntry) -> Run<()> {
        let before = self.targeting_events(id);
        self.state.object_mut(id).stack = Some(Arc::new(entry));
        let mut events = self.targeting_events(id);
        events
            .retain(|event| !before.contains(event) && !self.state.notes.unannounced.contains(&id));
        self.notify(events)
    }
}
