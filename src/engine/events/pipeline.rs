//! Takes a batch of proposed events through to its triggers.

use crate::engine::*;
use crate::ir::{CardType, Cause, Counter, CounterName, EventKind as Kind, Field, Trait, Zone};
use std::sync::Arc;

impl Engine<'_> {
    /// Proposes simultaneous events, and gives those that happened in the end.
    pub(in crate::engine) fn perform(&mut self, events: Vec<Event>) -> Run<Vec<Arc<Event>>> {
        if events.is_empty() {
            return Ok(Vec::new());
        }
        self.nested(events.len(), |engine| {
            let held_from = engine.scratch.held.len();
            let mut ready = Vec::new();
            let outer = engine.scratch.arriving.len();
            let enters = |event: &&Event| {
                event.kind == Kind::MOVES && event.get(Field::TO).zone() == Some(Zone::Battlefield)
            };
            engine.scratch.arriving.extend(events.iter().filter(enters).filter_map(Event::what));
            for mut event in engine.in_order_of_replacement(events)? {
                event.replaced_by.extend_from_slice(&engine.scratch.replaced_by);
                engine.prepare(event, &mut ready)?;
            }
            engine.scratch.arriving.truncate(outer);
            engine.prepare_results_of_damage(&mut ready)?;
            engine.commit(ready, held_from)
        })
    }

    /// Records events that the rules have already carried out, and matches them against triggers.
    pub(in crate::engine) fn notify(&mut self, events: Vec<Event>) -> Run<()> {
        if events.is_empty() {
            return Ok(());
        }
        self.nested(events.len(), |engine| {
            engine.commit(events, engine.scratch.held.len()).map(drop)
        })
    }

    /// What events cause is no part of the cost or the `together` that proposed them.
    fn nested<T>(&mut self, size: usize, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.spend_fuel(size * 4)?;
        if self.scratch.depth >= MAX_DEPTH {
            return self.fault("events caused events more deeply than the budget allows");
        }
        let outer = (std::mem::take(&mut self.scratch.strict), self.scratch.deferred.take());
        self.scratch.depth += 1;
        let result = work(self);
        self.scratch.depth -= 1;
        (self.scratch.strict, self.scratch.deferred) = outer;
        result
    }

    /// Fills in what follows from the rest of an event.
    pub(super) fn complete(&self, event: &mut Event) {
        if let (Kind::MOVES, Some(what)) = (event.kind, event.what()) {
            event.set(Field::FROM, self.state.object(what).zone);
        }
    }

    /// Takes an event through "can't" and replacement, and adds it and those inside it to `ready`.
    pub(super) fn prepare(&mut self, mut event: Event, ready: &mut Vec<Event>) -> Run<()> {
        self.complete(&mut event);
        let Some(mut event) = self.replace(event)? else { return Ok(()) };
        let inner = |event: &mut Event, what, to, cause| {
            let mut inner = Event::moving(what, to, cause).with(Field::WHO, event.who());
            (inner.lineage, inner.part, inner.replaced_by) =
                (event.lineage, event.part.take(), event.replaced_by.clone());
            inner
        };
        match (event.kind, event.what(), event.who()) {
            (Kind::MOVES, ..) => return self.prepare_move(event, ready),
            (Kind::CREATES, _, Some(player)) => return self.prepare_tokens(event, player, ready),
            (Kind::DESTROYED, Some(what), _) => {
                let dying = inner(&mut event, what, Zone::Graveyard, Cause::DESTROYING);
                ready.push(event);
                return self.prepare(dying, ready);
            }
            (Kind::COUNTERED, Some(what), _) => {
                let to = event.get(Field::TO).zone().unwrap_or(Zone::Graveyard);
                let leaving = inner(&mut event, what, to, Cause::COUNTERING);
                ready.push(event);
                return self.prepare(leaving, ready);
            }
            (Kind::DRAWS, _, Some(player)) => {
                let Some(card) = self.state.player(player).library.front().copied() else {
                    self.state.player_mut(player).drew_from_nothing = true; // 121.4
                    return Ok(());
                };
                let taking = inner(&mut event, card, Zone::Hand, Cause::DRAWING);
                self.prepare(taking, ready)?;
            }
            _ => {}
        }
        ready.push(event);
        Ok(())
    }

    /// Whether an event has anything left to do.
    pub(super) fn is_possible(&mut self, event: &Event) -> Run<bool> {
        let object = event.what().map(|id| (id, self.state.object(id)));
        Ok(match (event.kind, object) {
            (Kind::DAMAGE, _) => {
                event.amount() > 0
                    && event.get(Field::TO).thing().is_some_and(|to| self.can_be_damaged(to))
            }
            (
                Kind::GAINS_LIFE
                | Kind::LOSES_LIFE
                | Kind::CREATES
                | Kind::GETS_COUNTERS
                | Kind::LOSES_COUNTERS,
                _,
            ) => event.amount() > 0,
            (Kind::PRODUCES, _) => {
                event.get(Field::MANA).mana().is_some_and(|mana| !mana.is_empty())
            }
            (Kind::MOVES, Some((id, _))) => self.can_move(id, event),
            (Kind::TAPS, Some((_, object))) => object.is_permanent() && !object.tapped,
            (Kind::UNTAPS, Some((_, object))) => object.is_permanent() && object.tapped,
            (
                Kind::DESTROYED | Kind::COUNTERED | Kind::PHASES_OUT | Kind::DETACHES,
                Some((_, object)),
            ) => object.is_present(),
            (Kind::TRANSFORMS, Some((id, object))) => {
                let other = object.card.map(|card| self.catalog.face(card, 1 - object.face.min(1)));
                let shows_permanent = object.zone == Zone::Stack
                    || other.is_some_and(|face| face.is_permanent_type());
                self.is_double_faced(id) && object.face_down.is_none() && shows_permanent // 701.27c, 701.27d
            }
            // 701.40g
            (Kind::TURNS_FACE_UP, Some((_, object))) => {
                object.face_down.is_some() && object.printed.is_permanent_type()
            }
            (Kind::ATTACHES, Some((id, object))) => {
                let host = event.get(Field::TO).thing().filter(|host| object.host != Some(*host));
                match host {
                    Some(host) => self.fits_on(id, host)?,
                    None => false,
                }
            }
            _ => true,
        })
    }

    /// 120.1a
    fn can_be_damaged(&self, thing: Thing) -> bool {
        match thing {
            Thing::Player(player) => self.state.is_playing(player),
            Thing::Object(id) => {
                let now = self.state.characteristics(id);
                let kinds = [CardType::Creature, CardType::Planeswalker, CardType::Battle];
                self.state.object(id).is_permanent() && kinds.into_iter().any(|kind| now.is(kind))
            }
        }
    }

    /// A replacement of the life lost sees the life that the same damage gains (120.4c).
    fn prepare_results_of_damage(&mut self, ready: &mut Vec<Event>) -> Run<()> {
        let (gains, rest): (Vec<_>, Vec<_>) = self
            .results_of_damage(ready)
            .into_iter()
            .partition(|result| result.kind == Kind::GAINS_LIFE);
        let from = ready.len();
        gains.into_iter().try_for_each(|gain| self.prepare(gain, ready))?;
        let gained: Vec<_> =
            ready[from..].iter().filter_map(|gain| Some((gain.who()?, gain.amount()))).collect();
        let lend = |engine: &mut Self, sign: i64| {
            for (player, amount) in &gained {
                let life = &mut engine.state.player_mut(*player).life;
                *life = life.wrapping_add(sign * amount);
            }
        };
        lend(self, 1);
        let prepared = rest.into_iter().try_for_each(|result| self.prepare(result, ready));
        lend(self, -1);
        prepared
    }

    /// The life and counters that damage leads to (120.3, 120.4c).
    fn results_of_damage(&self, ready: &[Event]) -> Vec<Event> {
        let mut results: Vec<Event> = Vec::new();
        for damage in ready.iter().filter(|event| event.kind == Kind::DAMAGE) {
            let (Some(source), Some(to)) =
                (damage.get(Field::FROM).object(), damage.get(Field::TO).thing())
            else {
                continue;
            };
            let (amount, dealer) = (damage.amount(), self.state.controller(source));
            let has = |wanted| self.state.has_trait(source, wanted);
            let counters = |kind, amount| {
                self.counters_event(to, kind, amount, dealer).with(Field::BY_EFFECT, false)
            };
            let mut own = Vec::new();
            match to {
                Thing::Player(_) if has(Trait::DamageAsPoison) => {
                    own.push(counters(Counter::Named(CounterName::POISON), amount))
                }
                Thing::Player(player) => {
                    own.push(Event::by(Kind::LOSES_LIFE, player).with(Field::BY_DAMAGE, true))
                }
                Thing::Object(id) => {
                    let now = self.state.characteristics(id);
                    if now.is(CardType::Creature) && has(Trait::DamageAsCounters) {
                        own.push(counters(Counter::Size(-1, -1), amount));
                    }
                    for (kind, name) in [
                        (CardType::Planeswalker, CounterName::LOYALTY),
                        (CardType::Battle, CounterName::DEFENSE),
                    ] {
                        own.extend(now.is(kind).then(|| counters(Counter::Named(name), -amount)));
                    }
                }
            }
            if has(Trait::DamageGainsLife) {
                own.push(Event::by(Kind::GAINS_LIFE, dealer).with(Field::SOURCE, source));
            }
            for result in own {
                let merges = |earlier: &&mut Event| {
                    let alike = [Field::WHO, Field::WHAT, Field::KIND, Field::SOURCE];
                    earlier.kind == result.kind
                        && alike.into_iter().all(|field| earlier.get(field) == result.get(field))
                };
                match results.iter_mut().find(merges) {
                    Some(earlier) => {
                        earlier.set(Field::AMOUNT, earlier.amount().saturating_add(amount))
                    }
                    None => results.push(result.with(Field::AMOUNT, amount)),
                }
            }
        }
        results
    }

    /// Applies a batch. The events held from `held_from` on count as part of it once their
    /// permanents have entered.
    fn commit(&mut self, mut ready: Vec<Event>, held_from: usize) -> Run<Vec<Arc<Event>>> {
        let batch = self.state.tick();
        let mut matches = self.match_looking_back(&ready)?;
        let mut happened: Vec<Option<Event>> = Vec::with_capacity(ready.len());
        let mut follow_ups = Vec::new();
        for mut event in ready.drain(..) {
            event.batch = batch;
            let entering = event.kind != Kind::MOVES
                && event.what().is_some_and(|id| self.state.object(id).entering);
            let counts =
                self.apply(&mut event, happened.last().and_then(Option::as_ref), &mut follow_ups);
            if counts && entering && event.kind == Kind::GETS_COUNTERS {
                event.part = None;
                self.scratch.held.push(event.clone());
            }
            happened.push((counts && !entering).then_some(event));
        }
        let held = self.scratch.held.split_off(held_from);
        for event in held {
            match event.what().map(|id| self.state.object(id)) {
                Some(object) if object.departure.is_some() => {}
                Some(object) if object.entering => self.scratch.held.push(event),
                _ => follow_ups.push(event),
            }
        }
        follow_ups.iter_mut().for_each(|event| event.batch = batch);
        let all = happened.into_iter().chain(follow_ups.into_iter().map(Some));
        let happened: Vec<Option<Arc<Event>>> = all.map(|event| event.map(Arc::new)).collect();
        self.state.history.extend(happened.iter().flatten().cloned());
        self.refresh()?;
        happened.iter().flatten().for_each(|event| self.note_sightings(event));
        self.match_after(&happened, &mut matches)?;
        let immediate = self.fire(matches, &happened)?;
        let happened: Vec<_> = happened.into_iter().flatten().collect();
        self.end_effects_until(&happened)?;
        if happened.iter().any(|event| matches!(event.kind, Kind::LOSES | Kind::WINS)) {
            self.remove_losers(&happened)?;
        }
        self.run_immediately(immediate)?;
        self.check_state_triggers()?;
        Ok(happened)
    }

    fn note_sightings(&self, event: &Event) {
        let permanents = event.objects().filter(|id| self.state.object(*id).is_permanent());
        let sighting = |id| Sighting {
            id,
            characteristics: self.state.characteristics(id).clone(),
            controller: self.state.controller(id),
        };
        event.seen.get_or_init(|| permanents.map(sighting).collect());
    }

    pub(in crate::engine) fn end_effects_until(&mut self, events: &[Arc<Event>]) -> Run<()> {
        for effect in self.state.effects.clone() {
            let End::Until(pattern) = &effect.end else { continue };
            let watched = self.program.facts(pattern.node).events;
            for event in events
                .iter()
                .filter(|event| watched.may_hold(event.kind) && event.batch > effect.stamp)
            {
                if self.test_event(pattern.node, &mut pattern.frame.clone(), event)? {
                    self.end_effect(effect.stamp);
                    break;
                }
            }
        }
        if self.state.stale { self.refresh() } else { Ok(()) }
    }
}
