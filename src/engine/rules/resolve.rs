//! Resolving spells and abilities (608).

use crate::engine::*;
use crate::ir::{AbilityKind, Cause, EventKind, Field, Node, Trait, Zone};

impl Engine<'_> {
    pub(super) fn resolve_top(&mut self) -> Run<()> {
        let Some(id) = self.state.stack.last().copied() else { return Ok(()) };
        let Some(mut entry) = self.state.object(id).stack.as_deref().cloned() else {
            self.state.retire(id, None, 0, 0);
            return Ok(());
        };
        let controller = self.state.controller(id);
        entry.frame.context.hand_to(controller);
        let condition = match self.def_of(&entry).map(|def| &def.kind) {
            Some(AbilityKind::Triggered(trigger)) => trigger.condition,
            _ => None,
        };
        let had_targets = !entry.targets.is_empty();
        entry.targets = self.targets_still_legal(id, &entry)?;
        let lost_targets = had_targets && entry.targets.is_empty();
        // 603.4, 608.2b
        let failed = !self.holds_if_any(condition, &mut entry.frame)?
            || lost_targets && !self.state.has_trait(id, Trait::ResolvesWithoutTarget);
        self.notify_one(
            Event::of(EventKind::RESOLVES, id)
                .with(Field::FAILED, failed)
                .with(Field::LOST_TARGETS, lost_targets),
        )?;
        let is_permanent = self.state.object(id).kind != Kind::Ability
            && self.state.characteristics(id).is_permanent_type();
        let mut leaving =
            Event::moving(id, Zone::Graveyard, if failed { Cause::RULE } else { Cause::RESOLVING });
        let host = entry.targets.first().and_then(|target| target.thing.object());
        if let Some(host) =
            host.filter(|_| is_permanent && self.state.has_trait(id, Trait::MergesWithTarget))
        {
            return self.merge(id, host);
        }
        if !failed && is_permanent {
            // 608.3c
            self.state.attach(id, entry.targets.first().map(|target| target.thing));
            leaving = leaving
                .with(Field::TO, Zone::Battlefield)
                .with(Field::UNDER, self.state.object(id).default_controller);
        } else if !failed {
            // One that is false now may yet begin again as this resolves.
            let mut lapsed = Vec::new();
            for condition in std::mem::take(&mut entry.lapsed) {
                lapsed.extend(self.holds(condition, &mut entry.frame)?.then_some(condition));
            }
            self.with(|s| &mut s.lapsed, lapsed, |engine| engine.follow_instructions(id, entry))?;
        }
        if self.state.object(id).kind != Kind::Ability {
            self.perform(vec![leaving.with(Field::WHO, controller)])?;
        }
        if self.state.object(id).departure.is_none() && self.state.object(id).kind != Kind::Ability
        {
            self.perform(vec![Event::moving(id, Zone::Graveyard, Cause::RULE)])?; // 608.3e
        }
        if self.state.object(id).departure.is_none() {
            self.state.retire(id, None, 0, 0);
        }
        self.refresh()
    }

    /// 608.2b
    pub(super) fn targets_still_legal(
        &mut self,
        id: ObjectId,
        entry: &StackEntry,
    ) -> Run<Vec<Target>> {
        let mut frame = entry.frame.clone();
        let mut legal = Vec::new();
        for (instance, index, slot) in self.slots_of(entry) {
            let chosen = || entry.targets_in(instance, index);
            for target in chosen() {
                let thing = Value::from(target.thing);
                let others =
                    chosen().filter(|it| it.thing != target.thing).map(|it| it.thing.into());
                if !self.targetable(id, vec![thing])?.is_empty()
                    && self.fits_slot(slot, &mut frame, target, others.collect())?
                {
                    legal.push(*target);
                }
            }
            frame.set(slot.local, chosen().map(|target| target.thing).collect());
        }
        Ok(legal)
    }

    pub(super) fn follow_instructions(&mut self, id: ObjectId, entry: StackEntry) -> Run<()> {
        self.with(|s| &mut s.shares, entry.targets.clone(), |engine| engine.run_entry(id, entry))
    }

    /// Runs an ability's code with its targets, and its chosen modes in order (608.2c).
    fn run_entry(&mut self, id: ObjectId, mut entry: StackEntry) -> Run<()> {
        let Some(def) = self.def_of(&entry) else { return Ok(()) };
        let program = self.program;
        self.fill_slots(id, &mut entry, None)?;
        for statement in program.statements(&def.body) {
            let Some(modal) = def.modal.as_ref().filter(|_| program[*statement] == Node::Modes)
            else {
                self.eval(*statement, &mut entry.frame)?;
                continue;
            };
            for (instance, mode) in entry.modes.clone().into_iter().enumerate() {
                self.fill_slots(id, &mut entry, Some(instance as u16))?;
                self.eval(modal.modes[usize::from(mode)].body, &mut entry.frame)?;
            }
        }
        for (instance, added) in (entry.modes.len() as u16..).zip(entry.added.clone()) {
            self.fill_slots(id, &mut entry, Some(instance))?;
            self.eval(program[added].body, &mut entry.frame)?;
        }
        Ok(())
    }

    fn fill_slots(&mut self, id: ObjectId, entry: &mut StackEntry, wanted: Option<u16>) -> Run<()> {
        for (instance, index, slot) in
            self.slots_of(entry).into_iter().filter(|(instance, ..)| *instance == wanted)
        {
            let things = if self.state.has_trait(id, Trait::EachInsteadOfTarget) {
                self.select(slot.filter, &mut entry.frame)?.into_iter().collect()
            } else {
                entry.targets_in(instance, index).map(|t| t.thing).collect()
            };
            entry.frame.set(slot.local, things);
        }
        Ok(())
    }
}
