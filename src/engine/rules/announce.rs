//! The choices made as something goes on the stack: modes and X (601.2b).

use crate::engine::ask::{Asking, MOST_NUMBERS, number_options};
use crate::engine::*;
use crate::ir::{AbilityDef, Does, Slot, Trait};

/// The greatest X on offer, where nothing else limits it.
const MOST_X: i64 = 1_000_000;
/// A search tries each X up to this, and beyond it the numbers that objects have.
const X_IN_TRIALS: i64 = 64;

impl<'a> Engine<'a> {
    pub(super) fn def_of(&self, entry: &StackEntry) -> Option<&'a AbilityDef> {
        entry.ability.map(|def| &self.program[def])
    }

    /// Whether an ability's source has this trait, and has the ability of its own.
    pub(super) fn is_left_to_chance(&self, entry: &StackEntry, chance: Trait) -> bool {
        let this = entry.frame.context.this;
        self.state.has_trait(this, chance)
            && self.state.copiable(this).abilities.iter().any(|it| it.def == entry.ability)
    }

    /// Chooses the modes, and gives their additional costs (700.2).
    pub(super) fn choose_modes(&mut self, id: ObjectId, entry: &mut StackEntry) -> Run<Vec<Bound>> {
        let (Some(ability), Some(modal)) =
            (entry.ability, self.def_of(entry).and_then(|def| def.modal.as_ref()))
        else {
            return Ok(Vec::new());
        };
        let Context { this, you, instance, .. } = entry.frame.context;
        let turn = self.state.turn.number;
        let used = self
            .state
            .object(this)
            .use_of(ability, instance)
            .filter(|record| {
                modal.unchosen
                    && (record.modes_turn == turn
                        || !self.state.has_trait(this, Trait::ForgetsModes))
            })
            .map_or(0, |record| record.modes);
        let mut open: Vec<u16> =
            (0..modal.modes.len() as u16).filter(|mode| used >> (mode % 64) & 1 == 0).collect();
        let (least, most) = self.eval(modal.count, &mut entry.frame)?.bounds();
        if self.state.has_trait(id, Trait::AllModes) {
            entry.modes.extend(open.drain(..));
        }
        if self.is_left_to_chance(entry, Trait::RandomModes) {
            self.state.random.shuffle(&mut open);
            entry.modes.extend(open.drain(..).take(most));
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
            let record = self.state.object_mut(this).use_of_mut(ability, instance);
            (record.modes, record.modes_turn) = (used, turn);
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
            return Ok(self.telling_values_of_x(X_IN_TRIALS, limits_targets || !is_rising));
        }
        if !is_rising {
            return self.possible_among(self.telling_values_of_x(X_IN_TRIALS, true));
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
        let singles = self.telling_values_of_x(affordable.min(MOST_NUMBERS - 1), limits_targets);
        let mut values = self.possible_among(singles)?;
        if affordable >= MOST_NUMBERS && self.try_next(&ends[1])?.is_ok() {
            values.retain(|x| (0..MOST_NUMBERS).any(|small| x.covers(small)));
            values.push(Choice::Numbers(MOST_NUMBERS, affordable));
        }
        Ok(values)
    }

    /// Each number up to `most` and, if X `must_match` something, the greater ones that it could.
    fn telling_values_of_x(&self, most: i64, must_match: bool) -> Vec<Choice> {
        let mut large = std::collections::BTreeSet::new();
        for id in self.state.battlefield.iter().chain(&self.state.stack).filter(|_| must_match) {
            let (now, counters) =
                (self.state.characteristics(*id), &self.state.object(*id).counters);
            let numbers = [now.power, now.toughness, self.state.mana_value(*id)].into_iter();
            large.extend(numbers.chain(counters.iter().map(|it| it.1)).filter(|it| *it > most));
        }
        (0..=most).chain(large).map(Choice::Number).collect()
    }

    fn possible_among(&mut self, numbers: Vec<Choice>) -> Run<Vec<Choice>> {
        let mut values = Vec::new();
        for x in numbers {
            values.extend(self.try_next(&x)?.is_ok().then_some(x));
        }
        Ok(values)
    }
}
