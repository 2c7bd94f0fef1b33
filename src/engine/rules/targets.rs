//! Choosing targets, and dividing among them (115, 601.2c-d).

use super::cost::TotalCost;
use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{Does, EventKind, Field, Rule, Slot, Trait};
use std::sync::Arc;

/// What a spell or ability costs before any effect changes that.
#[derive(Clone, Copy)]
pub(super) struct Pricing<'p> {
    pub bill: &'p TotalCost,
    pub purpose: &'p Event,
    /// The card that a spell was.
    pub card: Option<ObjectId>,
}

/// What the rules in force can make of the targets of a spell or ability.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TargetsMatter {
    No,
    /// More of them never cost less.
    ToRaiseCost,
    Otherwise,
}

impl<'a> Engine<'a> {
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
    pub(super) fn choose_targets(
        &mut self,
        id: ObjectId,
        mut entry: StackEntry,
        pricing: Option<Pricing>,
    ) -> Run<()> {
        let slots = if self.state.has_trait(id, Trait::EachInsteadOfTarget) {
            Vec::new()
        } else {
            self.slots_of(&entry)
        };
        let matter = match pricing {
            Some(pricing) if !slots.is_empty() => self.how_targets_matter(pricing.purpose.kind),
            _ => TargetsMatter::No,
        };
        // A filter may ask what kind of ability this is.
        if !slots.is_empty() {
            self.state.object_mut(id).stack = Some(Arc::new(entry.clone()));
        }
        if let Some(pricing) =
            pricing.filter(|_| matter == TargetsMatter::ToRaiseCost && self.is_dry())
        {
            let proposal = pricing.card.map(|card| (id, card));
            let afford = |it: &mut Self| it.could_afford(pricing.bill.clone(), pricing.purpose);
            if !self.on_a_fork(|it| it.with(|s| &mut s.proposal, proposal, afford))? {
                return unaffordable("there is not enough mana");
            }
        }
        let mut frame = entry.frame.clone();
        for (at, (instance, index, slot)) in slots.iter().copied().enumerate() {
            if !self.holds_if_any(slot.guard, &mut frame)? {
                continue;
            }
            let mut candidates = self.legal_targets(id, slot, &mut frame)?;
            let (least, mut most) = slot
                .count
                .map_or(Ok((1, 1)), |count| self.eval(count, &mut frame).map(|c| c.bounds()))?;
            let total = slot
                .divide
                .map(|amount| self.eval(amount, &mut frame))
                .transpose()?
                .map(|amount| amount.bounds().0);
            most = most.min(total.unwrap_or(most));
            let is_per_player = self.program.does(slot.filter, Does::ONE_PER_PLAYER);
            if is_per_player {
                // A player who has nothing to target has no target.
                let players: std::collections::BTreeSet<_> =
                    candidates.iter().map(|it| self.player_of(it)).collect();
                most = most.min(players.len());
            }
            let least = least.min(most);
            if candidates.len() < least {
                return illegal("there are not enough legal targets");
            }
            if self.is_left_to_chance(&entry, Trait::RandomTargets) {
                self.state.random.shuffle(&mut candidates);
                candidates.truncate(most);
            }
            // A later slot's filter may depend on this choice.
            let is_a_set = self.program.does(slot.filter, Does::READ_PICKS);
            let later = is_a_set
                || slots[at + 1..]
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
                matters: matter != TargetsMatter::No || later,
                is_rising: matter == TargetsMatter::ToRaiseCost && !later,
                ..Asking::new(chooser.unwrap_or(you), Question::Targets, Some(id))
            };
            let fits =
                |engine: &mut Self, one: &Value| engine.test(slot.filter, &mut frame.clone(), one);
            let chosen: Value = self
                .pick_fitting(asking, candidates, (least, most), is_a_set.then_some(&fits))?
                .into_iter()
                .collect();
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
                player: is_per_player.then(|| self.player_of(&thing.into())).flatten(),
            }));
            frame.set(slot.local, chosen);
        }
        self.state.object_mut(id).stack = Some(Arc::new(entry));
        Ok(())
    }

    fn how_targets_matter(&self, kind: EventKind) -> TargetsMatter {
        if kind == EventKind::CASTS
            && self.state.derived.has_rule(Rule::Allow, EventKind::CASTS_AS_INSTANT)
            && self.rules_read_targets(Rule::Allow)
        {
            return TargetsMatter::Otherwise;
        }
        let mut matter = TargetsMatter::No;
        for sort in [
            Rule::CostMore,
            Rule::CostLess,
            Rule::CostLessColored,
            Rule::CostLessToOne,
            Rule::CostAtLeast,
            Rule::Forbid,
        ] {
            let effect = if sort == Rule::CostMore {
                TargetsMatter::ToRaiseCost
            } else {
                TargetsMatter::Otherwise
            };
            if self.state.derived.has_rule(sort, kind) && self.rules_read_targets(sort) {
                matter = matter.max(effect);
            }
        }
        matter
    }

    fn rules_read_targets(&self, sort: Rule) -> bool {
        let reads = |node| self.program.does(node, Does::READ_TARGETS);
        let mut statics = self.state.derived.watchers.iter().map(|watcher| &watcher.ability);
        let mut lasting =
            self.state.effects.iter().flat_map(|effect| effect.rules.iter().flatten());
        statics.any(|ability| {
            ability.def.is_some_and(|def| reads(self.program[def].body))
                && self.catalog.reach_of(ability).contains(crate::engine::Reach::of_rule(sort))
        }) || lasting.any(|rule| {
            reads(rule.node)
                && match self.program[rule.node] {
                    crate::ir::Node::Primitive(crate::ir::Primitive::Rule(own), _) => own == sort,
                    _ => false,
                }
        })
    }

    /// A player, or the one who controls an object or else owns it.
    pub(in crate::engine) fn player_of(&self, thing: &Value) -> Option<PlayerId> {
        thing.player().or(thing.object().map(|id| self.state.controller(id)))
    }

    /// Whether a target matches its filter, beside the other targets of the same word (608.2b).
    pub(super) fn fits_slot(
        &mut self,
        slot: &Slot,
        frame: &mut Frame,
        target: &Target,
        others: Vec<Value>,
    ) -> Run<bool> {
        let thing = Value::from(target.thing);
        let others = match target.player {
            Some(player) if self.player_of(&thing) != Some(player) => return Ok(false),
            Some(_) => Vec::new(),
            None => others,
        };
        self.with(|s| &mut s.picked, others, |it| it.test(slot.filter, frame, &thing))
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
