//! The actions that propose one batch of events.

use crate::engine::*;
use crate::ir::{Batch, Cause, Counter, CounterName, EventKind as Kind, Field, Zone};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Engine<'_> {
    pub(super) fn batch(
        &mut self,
        batch: Batch,
        values: &[Value],
        context: &Context,
    ) -> Run<Value> {
        let mut events = self.events_of(batch, values, context)?;
        self.scratch.host_was_named |= batch == Batch::Attach;
        for event in &mut events {
            (event.lineage, event.part) = (context.lineage, Some(0));
        }
        self.submit(events)
    }

    /// Performs an action's events, or sets them aside to happen with others.
    pub(in crate::engine) fn submit(&mut self, events: Vec<Event>) -> Run<Value> {
        if self.scratch.strict {
            // An effect may destroy those of several permanents that can be destroyed (609.3).
            let mut needs_all = true;
            for event in events.iter().filter(|it| it.kind == Kind::DESTROYED) {
                needs_all &= self.scratch.paying || self.is_forbidden(event)?;
            }
            for event in events.iter().filter(|_| needs_all) {
                if let (Kind::ATTACHES, Some(id), Some(host)) =
                    (event.kind, event.what(), event.get(Field::TO).thing())
                    && !self.can_be_on(id, host)?
                {
                    return unaffordable("it cannot be attached there");
                }
                if self.is_forbidden(event)? {
                    return unaffordable("an effect forbids it");
                }
                let turns_over = [Kind::TRANSFORMS, Kind::TURNS_FACE_UP].contains(&event.kind);
                if turns_over && self.scratch.paying && !self.is_possible(event)? {
                    return unaffordable("it cannot be turned over"); // 118.3
                }
            }
        }
        if let Some(deferred) = &mut self.scratch.deferred {
            deferred.extend(events);
            return Ok(Value::Nothing);
        }
        let happened = self.perform(events)?;
        Ok(self
            .state
            .history
            .range(happened)
            .filter(|event| event.part.is_some())
            .map(|event| event.result().clone())
            .collect())
    }

    fn events_of(&mut self, batch: Batch, values: &[Value], context: &Context) -> Run<Vec<Event>> {
        let actor = context.actor;
        let players =
            |at: usize| values[at].players().filter(|player| self.state.is_playing(*player));
        let permanents = |at: usize| self.present_in(Zone::Battlefield, &values[at], context);
        let each =
            |kind, objects: Vec<ObjectId>| objects.into_iter().map(move |id| Event::of(kind, id));
        Ok(match batch {
            Batch::Put => return self.moves(values, context),
            Batch::Sacrifice => {
                let mut own = permanents(1);
                own.retain(|id| Some(self.state.controller(*id)) == values[0].player());
                self.require_enough(own.len(), values[1].items().len())?;
                let sacrifice = |id| {
                    Event::moving(id, Zone::Graveyard, Cause::SACRIFICING)
                        .with(Field::WHO, values[0].clone())
                };
                own.into_iter().map(sacrifice).collect()
            }
            Batch::Destroy => each(Kind::DESTROYED, permanents(0))
                .map(|event| {
                    event
                        .with(Field::NO_REGENERATION, values[1].clone())
                        .with(Field::BY_EFFECT, true)
                })
                .collect(),
            Batch::Counter => {
                each(Kind::COUNTERED, self.present_in(Zone::Stack, &values[0], context))
                    .map(|event| event.with(Field::WHO, actor).with(Field::TO, values[1].clone()))
                    .collect()
            }
            Batch::Deal => {
                let recipients = self.present(&values[2], context);
                // Charged before the events are built, as there may be too many to hold.
                self.spend_fuel(values[0].items().len().saturating_mul(4 * recipients.len()))?;
                let damage = |source: ObjectId, to: &Thing| {
                    let event =
                        Event::new(Kind::DAMAGE).with(Field::FROM, source).with(Field::TO, *to);
                    event
                        .with(Field::AMOUNT, values[1].int())
                        .with(Field::UNPREVENTABLE, values[3].clone())
                };
                values[0]
                    .objects()
                    .map(|source| self.as_it_entered(source, context))
                    .flat_map(|source| recipients.iter().map(move |to| damage(source, to)))
                    .collect()
            }
            Batch::GainLife | Batch::LoseLife | Batch::PayLife => {
                let amount = values[1].int();
                if batch == Batch::PayLife
                    && amount > 0
                    && players(0).all(|p| self.state.player(p).life < amount)
                {
                    return self.impossible("there is not enough life").map(|()| Vec::new()); // 119.4
                }
                let kind =
                    if batch == Batch::GainLife { Kind::GAINS_LIFE } else { Kind::LOSES_LIFE };
                players(0)
                    .filter(|_| amount > 0)
                    .map(|p| Event::by(kind, p).with(Field::AMOUNT, amount))
                    .collect()
            }
            Batch::Tap | Batch::Untap => {
                let mut ready = permanents(0);
                ready.retain(|id| self.state.object(*id).tapped == (batch == Batch::Untap));
                // "You may tap target creature" is possible if any is; a cost needs them all.
                let needed = if self.scratch.paying { values[0].items().len() } else { 0 };
                self.require_enough(ready.len(), needed)?;
                let kind = if batch == Batch::Tap { Kind::TAPS } else { Kind::UNTAPS };
                each(kind, ready).map(|event| event.with(Field::WHO, actor)).collect()
            }
            Batch::PutCounters => {
                let things: Vec<Thing> =
                    self.present_to_change(&values[0], context).things().collect();
                self.require_enough(things.len(), values[0].items().len())?;
                let kinds = || values[2].items().iter().filter_map(Value::counter);
                let put =
                    |thing, kind| self.counters_event(thing, kind, values[1].int().max(0), actor);
                things
                    .into_iter()
                    .flat_map(|thing| kinds().map(move |kind| put(thing, kind)))
                    .collect()
            }
            Batch::RemoveCounters => {
                let Some(kind) = values[2].counter() else { return Ok(Vec::new()) };
                let things = self.present(&values[0], context);
                self.require_enough(things.len(), values[0].items().len())?;
                return self.counter_removals(things, kind, values[1].int(), actor);
            }
            Batch::Loyalty => {
                let (this, kind) =
                    (Thing::Object(context.this), Counter::Named(CounterName::LOYALTY));
                match values[0].int() {
                    0 => Vec::new(),
                    amount @ 1.. => vec![self.counters_event(this, kind, amount, actor)],
                    amount => {
                        return self.counter_removals(
                            vec![this],
                            kind,
                            amount.saturating_neg(),
                            actor,
                        );
                    }
                }
            }
            Batch::Create => {
                // A filter can test the token only once its words have been put together.
                let derived = &self.state.derived;
                let is_watched = [derived.replacements, derived.triggers, derived.rules]
                    .iter()
                    .any(|it| it.may_hold(Kind::CREATES));
                let token = if is_watched {
                    Value::Form(Arc::new(self.form_of(&values[2], true)))
                } else {
                    values[2].clone()
                };
                let creation = |player| {
                    let mut event =
                        Event::by(Kind::CREATES, player).with(Field::AMOUNT, values[1].int());
                    event.on_entry = values[4].open(context).map(Arc::new);
                    event.with(Field::TOKEN, token.clone()).with(Field::TAPPED, values[3].clone())
                };
                players(0).filter(|_| !values[2].is_nothing()).map(creation).collect()
            }
            Batch::Attach => {
                let host = self.present(&values[1], context).first().copied();
                each(Kind::ATTACHES, permanents(0))
                    .filter(|_| host.is_some())
                    .map(|e| e.with(Field::TO, host))
                    .collect()
            }
            Batch::Detach => {
                let events: Vec<_> =
                    permanents(0).into_iter().filter_map(|id| self.detachment(id)).collect();
                let needed = if self.scratch.paying { values[0].items().len() } else { 0 };
                self.require_enough(events.len(), needed)?;
                events
            }
            Batch::Transform => {
                let mut objects = self.present_objects(&values[0], context);
                // 701.27f
                objects.retain(|id| {
                    *id != context.this
                        || self.state.object(*id).transformed_at < context.stamp.max(1)
                });
                each(Kind::TRANSFORMS, objects).collect()
            }
            Batch::TurnFaceUp => each(Kind::TURNS_FACE_UP, permanents(0)).collect(),
            Batch::PhaseOut => self.phasing_out(permanents(0))?,
            Batch::Shuffle => players(0).map(|player| Event::by(Kind::SHUFFLES, player)).collect(),
            Batch::Reveal => each(Kind::REVEALS, self.present_objects(&values[0], context))
                .map(|event| event.with(Field::WHO, actor))
                .collect(),
            Batch::Win => players(0).map(|player| Event::by(Kind::WINS, player)).collect(),
            Batch::Lose => players(0).map(|player| Event::by(Kind::LOSES, player)).collect(),
        })
    }

    /// Counters put on, or with a negative amount taken off.
    pub(in crate::engine) fn counters_event(
        &self,
        thing: Thing,
        kind: Counter,
        amount: i64,
        who: PlayerId,
    ) -> Event {
        let event_kind = if amount < 0 { Kind::LOSES_COUNTERS } else { Kind::GETS_COUNTERS };
        Event::of(event_kind, thing)
            .with(Field::KIND, kind)
            .with(Field::AMOUNT, amount.saturating_abs())
            .with(Field::WHO, who)
            .with(Field::BY_EFFECT, !self.scratch.paying)
    }

    fn counter_removals(
        &self,
        things: Vec<Thing>,
        kind: Counter,
        amount: i64,
        who: PlayerId,
    ) -> Run<Vec<Event>> {
        if things.iter().any(|thing| self.state.counters(*thing).count(kind) < amount) {
            self.impossible("there are not enough counters")?;
        }
        let removal = |thing| self.counters_event(thing, kind, -amount.max(0), who);
        Ok(things.into_iter().map(removal).collect())
    }

    pub(in crate::engine) fn detachment(&self, id: ObjectId) -> Option<Event> {
        let host = Some(self.state.object(id)).filter(|it| it.is_permanent())?.host?;
        Some(Event::of(Kind::DETACHES, id).with(Field::FROM, host))
    }

    /// Whatever is attached to them phases out with them, and so comes back with them, even if it
    /// is among them itself (702.26g, 702.26h).
    pub(in crate::engine) fn phasing_out(&self, mut permanents: Vec<ObjectId>) -> Run<Vec<Event>> {
        if permanents.is_empty() {
            return Ok(Vec::new());
        }
        self.spend_fuel(self.state.battlefield.len() / 16)?;
        let host_of = |id: ObjectId| self.state.object(id).host.and_then(Thing::object);
        let mut attached: Vec<_> =
            self.state.battlefield.scan().filter_map(|id| Some((host_of(*id)?, *id))).collect();
        attached.sort_by_key(|(host, _)| *host);
        let mut leaving: BTreeSet<_> = permanents.iter().copied().collect();
        let mut next = 0;
        while let Some(id) = permanents.get(next).copied() {
            next += 1;
            let from = attached.partition_point(|(host, _)| *host < id);
            let own = attached[from..].iter().take_while(|(host, _)| *host == id);
            permanents.extend(own.map(|(_, other)| *other).filter(|other| leaving.insert(*other)));
        }
        let leaves_with = |id: &ObjectId| host_of(*id).filter(|host| leaving.contains(host));
        let phasing = |id: &ObjectId| {
            // Auras can enchant each other in a ring.
            let chain = std::iter::successors(Some(*id), leaves_with).take(permanents.len());
            let (steps, last) = chain.enumerate().last().unwrap_or((0, *id));
            self.spend_fuel(steps)?;
            Ok(Event::of(Kind::PHASES_OUT, *id).with(Field::UNDER, self.state.controller(last)))
        };
        permanents.iter().map(phasing).collect()
    }

    /// Cards that leave a hand together go by name, unless its owner has picked out some of them.
    /// Their own order is that in which they were drawn.
    fn hide_order_of_hands(&self, cards: &mut [ObjectId]) {
        let hand = |id: &ObjectId| {
            Some(self.state.object(*id)).filter(|it| it.zone == Zone::Hand).map(|it| it.owner)
        };
        for run in cards.chunk_by_mut(|one, next| hand(one) == hand(next)) {
            let Some(owner) = hand(&run[0]) else { continue };
            let was_picked = |id: &ObjectId| self.scratch.chosen.contains(&(*id).into());
            if run.len() == self.state.player(owner).hand.len() || !run.iter().all(was_picked) {
                run.sort_by_key(|id| &self.state.characteristics(*id).name);
            }
        }
    }

    fn moves(&mut self, values: &[Value], context: &Context) -> Run<Vec<Event>> {
        let [what, to, tapped, under, position, face_down, cause, on_entry] = values else {
            return Ok(Vec::new());
        };
        let Some(zone) = to.zone() else { return Ok(Vec::new()) };
        let mut objects = self.present_objects(what, context);
        self.require_enough(objects.len(), what.items().len())?;
        if objects.len() > 1 && !zone.is_hidden() && !face_down.is_true() {
            self.hide_order_of_hands(&mut objects);
        }
        let on_entry = on_entry.open(context).map(Arc::new);
        let mut placed = [0_i64; MOST_PLAYERS];
        let mut events = Vec::new();
        for id in objects {
            let owner = self.state.object(id).owner;
            let mut event = Event::of(Kind::MOVES, id)
                .with(Field::TO, zone)
                .with(Field::BY, cause.clone())
                .with(Field::WHO, context.actor)
                .with(Field::FACE_DOWN, face_down.clone());
            if zone == Zone::Battlefield {
                event = event
                    .with(Field::TAPPED, tapped.clone())
                    .with(Field::UNDER, under.player().unwrap_or(owner));
                event.on_entry = on_entry.clone();
            } else if zone == Zone::Library {
                let depth = if position.int() < 0 {
                    -1
                } else {
                    position.int().saturating_add(placed[owner.seat()])
                };
                placed[owner.seat()] += 1;
                event.set(Field::POSITION, depth);
            }
            events.push(event);
        }
        Ok(events)
    }
}
