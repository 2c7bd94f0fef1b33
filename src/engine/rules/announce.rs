//! The choices made as something goes on the stack: modes, X and targets (601.2b-d).

use crate::engine::ask::{Asking, MOST_NUMBERS, number_options};
use crate::engine::*;
use crate::ir::{AbilityDef, Does, EventKind, Field, Rule, Slot, Trait};
use std::sync::Arc;

/// The greatest X on offer, where nothing else limits it.
const MOST_X: i64 = 1_000_000;
/// The greatest X that a search tries, to see if an action is possible at all.
const X_IN_TRIALS: i64 = 64;

impl<'a> Engine<'a> {
    pub(super) fn def_of(&self, entry: &StackEntry) -> Option<&'a AbilityDef> {
        entry.ability.map(|def| &self.program[def])
    }

    /// Chooses the modes, and gives their additional costs (700.2).
    pub(super) fn choose_modes(&mut self, id: ObjectId, entry: &mut StackEntry) -> Run<Vec<Bound>> {
        let (Some(ability), Some(modal)) =
            (entry.ability, self.def_of(entry).and_then(|def| def.modal.as_ref()))
        else {
            return Ok(Vec::new());
        };
        let Context { this, you, .. } = entry.frame.context;
        let used = self
            .state
            .object(this)
            .use_of(ability)
            .filter(|_| modal.unchosen)
            .map_or(0, |record| record.modes);
        let mut open: Vec<u16> =
            (0..modal.modes.len() as u16).filter(|mode| used >> (mode % 64) & 1 == 0).collect();
        let (least, most) = self.eval(modal.count, &mut entry.frame)?.bounds();
        if self.state.has_trait(id, Trait::AllModes) {
            entry.modes.extend(open.drain(..));
        }
        let mut asking = Asking::new(you, Question::Modes, Some(id));
        while entry.modes.len() < most && !open.is_empty() {
            self.spend_fuel(10)?;
            asking.pick = Some(Pick { picked: entry.modes.len(), least, most });
            let mut options: Vec<_> =
                open.iter().map(|mode| Choice::Number(i64::from(*mode) + 1)).collect();
            options.extend((entry.modes.len() >= least).then_some(Choice::Done));
            let searching = self.is_searching();
            let Choice::Number(number) = self.ask_pruned(asking, options)? else { break };
            let mode = number as u16 - 1;
            entry.modes.push(mode);
            open.retain(|other| {
                (*other != mode || modal.repeatable) && !(searching && *other < mode)
            });
        }
        if entry.modes.len() < least {
            return illegal("too few modes can be chosen");
        }
        entry.modes.sort_unstable(); // 608.2c
        if modal.unchosen {
            let record = self.state.object_mut(this).use_of_mut(ability);
            entry.modes.iter().for_each(|mode| record.modes |= 1 << (mode % 64));
        }
        let costs = entry.modes.iter().filter_map(|mode| modal.modes[usize::from(*mode)].cost);
        Ok(costs.map(|node| Bound { node, frame: entry.frame.clone() }).collect())
    }

    /// `is_rising` unless a cost takes something that must match X, as "with mana value X" does.
    pub(super) fn ask_x(
        &mut self,
        source: ObjectId,
        entry: &StackEntry,
        is_rising: bool,
    ) -> Run<i64> {
        let asking =
            Asking { is_rising, ..Asking::new(entry.frame.context.you, Question::X, Some(source)) };
        let reads_x = |slot: &Slot| {
            [Some(slot.filter), slot.count, slot.divide]
                .into_iter()
                .flatten()
                .any(|node| self.program.does(node, Does::READ_X))
        };
        let limits_targets = self.def_of(entry).is_some_and(|def| def.slots.iter().any(reads_x));
        match self.ask_lazily(asking, |engine| engine.values_of_x(is_rising, limits_targets))? {
            Choice::Numbers(low, high) => self.ask_number(asking, low, high),
            Choice::Number(x) => Ok(x),
            _ => illegal("that is not a number"),
        }
    }

    /// Where a greater X never costs less, the greatest affordable one is found by halving.
    fn values_of_x(&mut self, is_rising: bool, limits_targets: bool) -> Run<Vec<Choice>> {
        if !self.can_prune() {
            return Ok(number_options(0, X_IN_TRIALS));
        }
        if !is_rising {
            return self.possible_values_of_x(X_IN_TRIALS);
        }
        let (mut affordable, mut too_much) = (0, MOST_X + 1);
        while affordable + 1 < too_much {
            let x = (affordable * 2 + 1).min(affordable.midpoint(too_much));
            match self.try_next(&Choice::Number(x))? {
                Err(illegal) if illegal.unaffordable => too_much = x,
                Err(_) if x >= MOST_NUMBERS => too_much = x,
                _ => affordable = x,
            }
        }
        let ends = [Choice::Number(0), Choice::Number(affordable)];
        if !limits_targets && self.try_next(&ends[0])?.is_ok() && self.try_next(&ends[1])?.is_ok() {
            return Ok(number_options(0, affordable));
        }
        let mut values = self.possible_values_of_x(affordable.min(MOST_NUMBERS - 1))?;
        values.extend(
            (affordable >= MOST_NUMBERS).then_some(Choice::Numbers(MOST_NUMBERS, affordable)),
        );
        Ok(values)
    }

    fn possible_values_of_x(&mut self, most: i64) -> Run<Vec<Choice>> {
        let mut values = Vec::new();
        for x in (0..=most).map(Choice::Number) {
            values.extend(self.try_next(&x)?.is_ok().then_some(x));
        }
        Ok(values)
    }

    /// The slots in use, each with the chosen mode that it is for and its index.
    pub(super) fn slots_of(&self, entry: &StackEntry) -> Vec<(Option<u16>, u16, &'a Slot)> {
        let slots = || self.def_of(entry).into_iter().flat_map(|def| def.slots.iter().enumerate());
        let modes = entry.modes.iter().enumerate().map(|(at, mode)| (Some(at as u16), Some(*mode)));
        let of_mode = |(instance, mode)| {
            slots()
                .filter(move |(_, slot)| slot.mode == mode)
                .map(move |(at, slot)| (instance, at as u16, slot))
        };
        let program = self.program;
        let added = (entry.modes.len() as u16..).zip(&entry.added).flat_map(|(instance, def)| {
            (0..).zip(&program[*def].slots).map(move |(at, slot)| (Some(instance), at, slot))
        });
        [(None, None)].into_iter().chain(modes).flat_map(of_mode).chain(added).collect()
    }

    /// Chooses the targets, and finishes the object's stack entry.
    pub(super) fn choose_targets(&mut self, id: ObjectId, mut entry: StackEntry) -> Run<()> {
        let slots = if self.state.has_trait(id, Trait::EachInsteadOfTarget) {
            Vec::new()
        } else {
            self.slots_of(&entry)
        };
        let priced = !slots.is_empty() && self.costs_read_targets();
        // A filter may ask what kind of ability this is.
        if !slots.is_empty() {
            self.state.object_mut(id).stack = Some(Arc::new(entry.clone()));
        }
        let mut frame = entry.frame.clone();
        for (at, (instance, index, slot)) in slots.iter().copied().enumerate() {
            if !self.holds_if_any(slot.guard, &mut frame)? {
                continue;
            }
            let candidates = self.legal_targets(id, slot, &mut frame)?;
            let (least, mut most) = slot
                .count
                .map_or(Ok((1, 1)), |count| self.eval(count, &mut frame).map(|c| c.bounds()))?;
            let total = slot
                .divide
                .map(|amount| self.eval(amount, &mut frame))
                .transpose()?
                .map(|amount| amount.bounds().0);
            most = most.min(total.unwrap_or(most));
            let least = least.min(most);
            if candidates.len() < least {
                return illegal("there are not enough legal targets");
            }
            // A later slot's filter may depend on this choice.
            let later = slots[at + 1..]
                .iter()
                .any(|(.., later)| self.program.does(later.filter, Does::USE_LOCALS));
            let you = frame.context.you;
            let chooser = match slot.chooser {
                Some(players) => {
                    let players = self.select(players, &mut frame)?;
                    self.choose_one(you, Some(id), players)?.player()
                }
                None => None,
            };
            let asking = Asking {
                matters: priced || later,
                ..Asking::new(chooser.unwrap_or(you), Question::Targets, Some(id))
            };
            let chosen: Value =
                self.pick_several(asking, candidates, (least, most))?.into_iter().collect();
            let shares = self.divide(
                Asking { player: you, ..asking },
                total.map(|total| total as i64),
                &chosen,
            )?;
            entry.targets.extend(chosen.things().zip(shares).map(|(thing, share)| Target {
                instance,
                slot: index,
                thing,
                share,
            }));
            frame.set(slot.local, chosen);
        }
        self.state.object_mut(id).stack = Some(Arc::new(entry));
        Ok(())
    }

    fn costs_read_targets(&self) -> bool {
        let watchers = &self.state.derived.watchers;
        let mut bodies = watchers
            .iter()
            .filter_map(|watcher| watcher.ability.def)
            .map(|def| self.program[def].body);
        let mut rules = self.state.effects.iter().flat_map(|effect| effect.rules.iter().flatten());
        let reads =
            |node| self.program.facts(node).does.contains(Does::READ_TARGETS | Does::SET_RULES);
        bodies.any(reads) || rules.any(|rule| reads(rule.node))
    }

    /// Each target gets at least one (601.2d).
    fn divide(&mut self, asking: Asking, total: Option<i64>, targets: &Value) -> Run<Vec<i64>> {
        let count = targets.items().len();
        let Some(mut left) = total else { return Ok(vec![0; count]) };
        let mut shares = Vec::new();
        for thing in targets.things() {
            let others = (count - shares.len() - 1) as i64;
            let asking = Asking { question: Question::Divide(thing), matters: false, ..asking };
            let share =
                self.ask_number(asking, if others == 0 { left } else { 1 }, left - others)?;
            left -= share;
            shares.push(share);
        }
        Ok(shares)
    }

    fn targeting(&self, id: ObjectId, thing: impl Into<Value>) -> Event {
        let event =
            Event::of(EventKind::TARGETED, thing).with(Field::WHO, self.state.controller(id));
        event.with(Field::BY, id).with(Field::SOURCE, self.source_of(id))
    }

    pub(super) fn legal_targets(
        &mut self,
        id: ObjectId,
        slot: &Slot,
        frame: &mut Frame,
    ) -> Run<Vec<Value>> {
        let candidates = self.select(slot.filter, frame)?;
        self.targetable(id, candidates)
    }

    /// Those that are still there, are not the spell itself (115.5), and are not protected.
    pub(super) fn targetable(&mut self, id: ObjectId, candidates: Vec<Value>) -> Run<Vec<Value>> {
        let mut forbids = self.rules(Rule::Forbid, EventKind::TARGETED)?;
        let mut legal = Vec::with_capacity(candidates.len());
        for candidate in candidates {
            let is_there = match candidate.thing() {
                Some(Thing::Object(object)) => {
                    object != id && self.state.object(object).is_present()
                }
                Some(Thing::Player(player)) => self.state.is_playing(player),
                None => false,
            };
            if is_there
                && (forbids.is_empty()
                    || !self
                        .any_rule_matches(&mut forbids, self.targeting(id, candidate.clone()))?)
            {
                legal.push(candidate);
            }
        }
        Ok(legal)
    }

    /// One event for each thing, however often it is targeted.
    pub(super) fn targeting_events(&self, id: ObjectId) -> Vec<Event> {
        let mut things: Vec<Thing> = Vec::new();
        for target in self.state.object(id).stack.iter().flat_map(|entry| &entry.targets) {
            if !things.contains(&target.thing) {
                things.push(target.thing);
            }
        }
        things.into_iter().map(|thing| self.targeting(id, thing)).collect()
    }
}
