//! Declaring attackers and blockers (506-509).

use super::declaration::pay_all;
use super::declaration::{Candidate, Declaration};
use crate::engine::Bound;
use crate::engine::*;
use crate::ir::{CardType, EventKind, Field, Trait};
use std::rc::Rc;

impl Engine<'_> {
    /// The player who defends a thing, if it can be attacked at all (506.2, 310.9b).
    fn defender_of(&self, target: Thing) -> Option<PlayerId> {
        let defender = match target {
            Thing::Player(player) => Some(player),
            Thing::Object(id) if !self.state.object(id).is_permanent() => None,
            Thing::Object(id) if self.state.characteristics(id).is(CardType::Battle) => {
                self.state.object(id).protector
            }
            Thing::Object(id) => self
                .state
                .characteristics(id)
                .is(CardType::Planeswalker)
                .then(|| self.state.controller(id)),
        };
        defender
            .filter(|player| *player != self.state.turn.active && self.state.is_playing(*player))
    }

    fn attackable(&self) -> Vec<Thing> {
        let players = self.state.in_turn_order().into_iter().map(Thing::Player);
        let mut things: Vec<_> = players.collect();
        for id in self.state.battlefield.scan() {
            let now = self.state.characteristics(*id);
            if now.is(CardType::Battle) || now.is(CardType::Planeswalker) {
                things.push(Thing::Object(*id));
            }
        }
        things.retain(|thing| self.defender_of(*thing).is_some());
        things
    }

    /// What it attacks, unless that has been removed from combat (506.4c).
    pub(in crate::engine) fn still_attacked(&self, attack: Attack) -> Option<Thing> {
        (self.defender_of(attack.target) == Some(attack.defender)).then_some(attack.target)
    }

    /// 508.5
    pub(in crate::engine) fn defending_player(&self, id: ObjectId) -> Option<PlayerId> {
        let declared = || {
            let attacks = self
                .state
                .this_turn()
                .filter(|event| event.kind == EventKind::ATTACKS && event.what() == Some(id));
            attacks.last().and_then(|event| event.get(Field::DEFENDER).player())
        };
        self.state.object(id).attack.map(|attack| attack.defender).or_else(declared)
    }

    pub(super) fn combat_event(
        &self,
        kind: EventKind,
        creature: ObjectId,
        target: Thing,
        together: usize,
        total: usize,
    ) -> Event {
        let event = Event::of(kind, creature)
            .with(Field::WHO, self.state.controller(creature))
            .with(Field::TOTAL, total);
        if kind == EventKind::ATTACKS {
            event.with(Field::TO, target).with(Field::DEFENDER, self.defender_of(target))
        } else {
            event.with(Field::ATTACKER, target).with(Field::BLOCKERS, together)
        }
    }

    /// 508.1a, 509.1a
    fn ready_creatures(&self, player: PlayerId) -> Vec<ObjectId> {
        self.state.permanents_that(player, |CurrentObject { object, now, .. }| {
            !object.tapped && now.is(CardType::Creature) && !now.is(CardType::Battle)
        })
    }

    pub(super) fn declare_attackers(&mut self) -> Run<()> {
        let active = self.state.turn.active;
        let mut creatures = self.ready_creatures(active);
        creatures.retain(|id| {
            !self.state.is_summoning_sick(*id)
                || self.state.has_trait(*id, crate::ir::Trait::AttacksAtOnce)
        });
        if creatures.is_empty() {
            return Ok(());
        }
        let targets = self.attackable();
        let candidates = creatures
            .into_iter()
            .map(|creature| Candidate { creature, targets: targets.clone() })
            .collect();
        let mut declaration = Declaration::new(self, EventKind::ATTACKS, active, candidates)?;
        let attacks = declaration.ask(self)?;
        // 508.1f
        let tapping =
            attacks.iter().filter(|(id, _)| !self.state.has_trait(*id, Trait::AttacksUntapped));
        self.perform(
            tapping
                .map(|(id, _)| Event::of(EventKind::TAPS, *id).with(Field::WHO, active))
                .collect(),
        )?;
        let (events, costs) = declaration.events_and_costs(self, &attacks);
        self.pay_to_declare(active, &events, costs)?;
        for (id, target) in attacks {
            if self.set_attacking(id, target, None) {
                self.state.turn_mut().attackers.push(id); // 508.1k
            }
        }
        let events = events
            .into_iter()
            .filter(|event| event.what().is_some_and(|id| self.state.object(id).attack.is_some()))
            .collect();
        self.announce_declared(events)
    }

    /// Lets "as it attacks" abilities apply (508.1g), and pays the costs (508.1h-j, 509.1d-f).
    fn pay_to_declare(
        &mut self,
        player: PlayerId,
        declared: &[Event],
        costs: Vec<Bound>,
    ) -> Run<()> {
        if costs.is_empty() {
            return self.choose_optional_costs_to_attack(declared);
        }
        let declared = declared.to_vec();
        let pay = move |engine: &mut Self| {
            engine.with(
                |s| &mut s.within_attempt,
                true,
                |it| it.choose_optional_costs_to_attack(&declared),
            )?;
            pay_all(engine, player, &costs)
        };
        self.attempt(Rc::new(pay)).map(drop)
    }

    fn choose_optional_costs_to_attack(&mut self, declared: &[Event]) -> Run<()> {
        if !self.state.derived.replacements.may_hold(EventKind::ATTACKS) {
            return Ok(());
        }
        let attacks = || declared.iter().filter(|event| event.kind == EventKind::ATTACKS);
        // Those that were chosen to attack count as attacking meanwhile (702.154a).
        for (id, to) in attacks().filter_map(|it| it.what().zip(it.get(Field::TO).thing())) {
            self.set_attacking(id, to, None);
        }
        attacks().try_for_each(|event| self.replace(event.clone()).map(drop))?;
        attacks().filter_map(Event::what).for_each(|id| self.state.remove_from_combat(id));
        Ok(())
    }

    /// Lets "as it blocks" abilities apply, and then the declaration trigger (508.1m, 509.1i).
    fn announce_declared(&mut self, events: Vec<Event>) -> Run<()> {
        self.refresh()?;
        for event in events.iter().filter(|event| event.kind != EventKind::ATTACKS) {
            if self.state.derived.replacements.may_hold(event.kind) {
                self.replace(event.clone())?;
            }
        }
        self.notify(events)
    }

    /// Makes a creature attack, and says whether it could.
    fn set_attacking(&mut self, id: ObjectId, target: Thing, blocked: Option<bool>) -> bool {
        let CurrentObject { object, controller, .. } = self.state.look_at(id);
        let able = object.is_permanent() && controller == self.state.turn.active;
        let Some(defender) = self.defender_of(target).filter(|_| able) else { return false };
        self.state.object_mut(id).attack = Some(Attack { target, defender, blocked });
        true
    }

    /// 508.4
    pub(in crate::engine) fn join_attack(
        &mut self,
        id: ObjectId,
        target: Option<Thing>,
    ) -> Run<()> {
        use crate::ir::Step;
        let step = self.state.turn.step;
        let in_combat = (Step::Attackers..=Step::EndCombat).contains(&step);
        if !in_combat
            // What it is as it enters is not settled yet.
|| !self.state.characteristics(id).is(CardType::Creature) && !self.state.object(id).entering
|| self.state.controller(id) != self.state.turn.active
        {
            return Ok(()); // 506.3a, 506.3b
        }
        let options = target
            .map_or_else(|| self.attackable(), |target| vec![target])
            .into_iter()
            .map(Value::from)
            .collect();
        if let Some(target) = self.choose_one(self.state.turn.active, Some(id), options)?.thing()
            && self.set_attacking(id, target, (step != Step::Attackers).then_some(false)) // 508.4d
            && !self.state.turn.attackers.contains(&id)
        {
            self.state.turn_mut().attackers.push(id);
        }
        Ok(())
    }

    /// 509.4
    pub(in crate::engine) fn join_block(&mut self, id: ObjectId, attacker: ObjectId) -> Run<()> {
        let defends = |attack: &Attack| attack.defender == self.state.controller(id);
        let Some(attack) = self.state.object(attacker).attack.filter(defends) else {
            return Ok(());
        };
        if !self.state.characteristics(id).is(CardType::Creature) {
            return Ok(());
        }
        self.set_blocking(id, attacker);
        self.state.object_mut(attacker).attack = Some(Attack { blocked: Some(true), ..attack });
        // 509.3c
        let blocked = Event::of(EventKind::BECOMES_BLOCKED, attacker).with(Field::BLOCKERS, 1_i64);
        let mut events = Vec::from_iter((attack.blocked != Some(true)).then_some(blocked));
        let blockers = self.state.blockers_of(attacker).len().max(1);
        let joining = self.combat_event(
            EventKind::BLOCKS,
            id,
            Thing::Object(attacker),
            blockers,
            self.state.turn.blockers.len(),
        );
        if self.state.object(id).entering {
            self.scratch.held.push(joining.with(Field::BY_EFFECT, true));
        } else {
            events.push(joining);
        }
        self.notify(events)
    }

    fn set_blocking(&mut self, id: ObjectId, attacker: ObjectId) {
        self.state.object_mut(id).blocking.get_or_insert_default().push(attacker);
        let blockers = &mut self.state.turn_mut().blockers;
        blockers.extend((!blockers.contains(&id)).then_some(id));
    }

    pub(super) fn declare_blockers(&mut self) -> Run<()> {
        let mut events = Vec::new();
        for player in self.state.in_turn_order() {
            let faces = |id: &ObjectId| {
                self.state.object(*id).attack.is_some_and(|attack| attack.defender == player)
            };
            let targets: Vec<Thing> =
                self.state.attackers().into_iter().filter(faces).map(Thing::Object).collect();
            if targets.is_empty() {
                continue;
            }
            let mut candidates = Vec::new();
            for creature in self.ready_creatures(player) {
                let limit = self.number_for(1, EventKind::BLOCK_LIMIT, Thing::Object(creature))?;
                let times = as_count(limit).min(targets.len());
                candidates
                    .extend((0..times).map(|_| Candidate { creature, targets: targets.clone() }));
            }
            let mut declaration = Declaration::new(self, EventKind::BLOCKS, player, candidates)?;
            let blocks = declaration.ask(self)?;
            let (declared, costs) = declaration.events_and_costs(self, &blocks);
            self.pay_to_declare(player, &declared, costs)?;
            events.extend(declared);
            for (id, target) in blocks {
                if let Thing::Object(attacker) = target
                    && self.state.object(id).is_permanent()
                {
                    self.set_blocking(id, attacker);
                }
            }
        }
        for attacker in self.state.attackers() {
            // 509.1h
            let blockers = self.state.blockers_of(attacker).len();
            self.state
                .object_mut(attacker)
                .attack
                .iter_mut()
                .for_each(|attack| attack.blocked = Some(blockers > 0));
            let kind =
                if blockers > 0 { EventKind::BECOMES_BLOCKED } else { EventKind::GOES_UNBLOCKED };
            events.push(Event::of(kind, attacker).with(Field::BLOCKERS, blockers));
        }
        self.announce_declared(events)
    }

    /// 511.3
    pub(super) fn end_combat(&mut self) -> Run<()> {
        if self.state.turn.attackers.is_empty() {
            return Ok(());
        }
        let turn = self.state.turn_mut();
        turn.struck_early = None;
        for id in std::mem::take(&mut turn.attackers)
            .into_iter()
            .chain(std::mem::take(&mut turn.blockers))
        {
            if self.state.object(id).departure.is_none() {
                self.state.remove_from_combat(id);
            }
        }
        self.refresh()
    }
}
