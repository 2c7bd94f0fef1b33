//! Takes a batch of proposed events through to its triggers.

use crate::engine::Value;
use crate::engine::*;
use crate::ir::{Cause, EventKind as Kind, Field, Zone};
use std::ops::Range;

impl Engine<'_> {
    /// Proposes simultaneous events, and gives the part of the history that came of them.
    pub(in crate::engine) fn perform(&mut self, events: Vec<Event>) -> Run<Range<usize>> {
        if events.is_empty() {
            return Ok(0..0);
        }
        self.nested(events.len(), |engine| {
            let held_from = engine.scratch.held.len();
            let mut ready = Vec::with_capacity(2 * events.len() + 2);
            let outer_waiting = std::mem::take(&mut engine.scratch.after_damage);
            let (outer, spent) = (engine.scratch.arriving.len(), engine.scratch.spent.len());
            let redirected = engine.scratch.redirected.len();
            let enters = |event: &&Event| {
                event.kind == Kind::MOVES && event.get(Field::TO).zone() == Some(Zone::Battlefield)
            };
            engine.scratch.arriving.extend(events.iter().filter(enters).filter_map(Event::what));
            for mut event in engine.in_order_of_replacement(events)? {
                if !engine.scratch.replaced_by.is_empty() {
                    event.replaced_by.extend_from_slice(&engine.scratch.replaced_by);
                }
                engine.prepare(event, &mut ready)?;
                while engine.scratch.redirected.len() > redirected
                    && let Some(part) = engine.scratch.redirected.pop()
                {
                    engine.prepare(part, &mut ready)?;
                }
            }
            engine.scratch.arriving.truncate(outer);
            for key in engine.scratch.spent.split_off(spent) {
                engine.update_clause(key, None);
            }
            if ready.iter().any(|event| event.kind == Kind::DAMAGE) {
                engine.note_excess_damage(&mut ready);
                engine.prepare_results_of_damage(&mut ready)?;
            }
            let waiting = std::mem::replace(&mut engine.scratch.after_damage, outer_waiting);
            let happened = engine.commit(ready, held_from)?;
            engine.finish_replacing_damage(waiting).map(|()| happened)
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

    /// The same for one that changes no zone and no characteristic. Most often nothing watches it.
    pub(in crate::engine) fn notify_one(&mut self, mut event: Event) -> Run<()> {
        let derived = &self.state.derived;
        let is_watched = derived.has_state_triggers || derived.endings.may_hold(event.kind);
        if is_watched || !self.is_fresh() || self.may_trigger(&event) {
            return self.notify(vec![event]);
        }
        event.batch = self.state.tick();
        if self.apply(&mut event, None, &mut Vec::new()) {
            self.note_snapshots(&mut event);
            self.state.history.push(event);
        }
        self.spend_fuel(4)
    }

    /// What events cause is no part of the cost or the `together` that proposed them.
    fn nested<T>(&mut self, size: usize, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.spend_fuel(size * 4)?;
        if self.state.objects.len() > self.program.limits.objects {
            return self.fault("the game has held more objects than the budget allows");
        }
        if self.scratch.depth >= MAX_DEPTH || self.is_short_of_stack() {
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
        // Counters that have a `now` are those that the permanent ends up entering with.
        if self.is_about_entering(&event) && event.get(Field::NOW).is_nothing() {
            self.promise_counters(event);
            return Ok(());
        }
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
                let mut leaving = inner(&mut event, what, to, Cause::COUNTERING);
                if self.state.object(what).kind == crate::engine::Kind::Ability {
                    // It becomes no new object, so it is the result itself.
                    event.part = leaving.part.take();
                }
                ready.push(event);
                return self.prepare(leaving, ready);
            }
            (Kind::ATTACHES, Some(what), _) => ready.extend(self.detachment(what)),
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
    pub(in crate::engine) fn is_possible(&mut self, event: &Event) -> Run<bool> {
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
            (Kind::TRANSFORMS, Some((_, object))) if let Some(merged) = &object.merged => {
                object.face_down.is_none()
                    && merged.components.iter().any(|it| self.other_side(it).is_some())
            }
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

    /// Applies a batch. The events held from `held_from` on count as part of it once their
    /// permanents have entered.
    fn commit(&mut self, mut events: Vec<Event>, held_from: usize) -> Run<Range<usize>> {
        let batch = self.state.tick();
        if self.state.derived.triggers.may_hold(Kind::DETACHES) {
            // An attachment that leaves the battlefield becomes unattached (701.3d).
            let leaving = events.iter().filter(|it| it.kind == Kind::MOVES);
            let loose: Vec<_> = leaving.filter_map(|it| self.detachment(it.what()?)).collect();
            events.extend(loose);
        }
        self.note_cards_shown(&events);
        let mut matches = self.match_looking_back(&events)?;
        let from = self.state.history.len();
        let (mut places, mut follow_ups, mut kept, mut moved) =
            (Vec::new(), Vec::new(), from, None);
        events.retain_mut(|event| {
            event.batch = batch;
            let entering = event.kind != Kind::MOVES
                && event.what().is_some_and(|id| self.state.object(id).entering);
            let counts = self.apply(event, moved, &mut follow_ups);
            if counts && entering && event.kind == Kind::GETS_COUNTERS {
                event.part = None;
                event.set(Field::NOW, Value::Nothing);
                self.scratch.held.push(event.clone());
            }
            let counts = counts && !entering;
            moved = (counts && event.kind == Kind::MOVES)
                .then(|| event.get(Field::NOW).object())
                .flatten();
            if !matches.is_empty() {
                places.push(counts.then_some(kept));
            }
            kept += usize::from(counts);
            counts
        });
        matches.iter_mut().for_each(|matched| matched.follow(&places));
        self.release_held(held_from, &mut follow_ups);
        for mut event in follow_ups {
            event.batch = batch;
            events.push(event);
        }
        let decides = events.iter().any(|event| matches!(event.kind, Kind::LOSES | Kind::WINS));
        let has_aftermath = events.iter().any(|event| {
            event.kind == Kind::TURNS_FACE_UP || matches!(event.get(Field::NOW), Value::List(_))
        });
        let happened = self.record(events)?;
        if has_aftermath {
            self.finish_events(happened.clone())?;
        }
        if self.state.notes.minds_graveyard_order && !self.scratch.quiet {
            self.arrange_graveyards(happened.clone())?;
        }
        self.match_after(happened.clone(), &mut matches)?;
        let immediate = if matches.is_empty() { Vec::new() } else { self.fire(matches)? };
        let (history, endings) = (&self.state.history, self.state.derived.endings);
        if !endings.is_empty() {
            let ending =
                history.range(happened.clone()).filter(|event| endings.may_hold(event.kind));
            self.end_effects_until(&ending.cloned().collect::<Vec<_>>())?;
        } else if self.state.stale {
            self.refresh()?;
        }
        if decides {
            self.remove_losers(
                &self.state.history.range(happened.clone()).cloned().collect::<Vec<_>>(),
            )?;
        }
        let asked = self.replayed;
        if !immediate.is_empty() {
            self.run_immediately(immediate)?;
        }
        if self.asks.forced && self.replayed == asked {
            self.feign_questions(happened.clone())?;
        }
        self.check_state_triggers()?;
        Ok(happened)
    }

    fn note_cards_shown(&mut self, events: &[Event]) {
        let shows = |event: &&Event| match event.kind {
            Kind::MOVES => {
                event.get(Field::FROM).zone() == Some(Zone::Hand)
                    && event.get(Field::TO).zone().is_some_and(|to| !to.is_hidden())
                    && !event.flag(Field::FACE_DOWN)
            }
            kind => kind == Kind::REVEALS,
        };
        let shown: smallvec::SmallVec<[_; 4]> =
            events.iter().filter(shows).filter_map(Event::what).collect();
        self.state.mistake_for_known(&shown, u8::MAX);
    }

    /// The parts of events that can come only once they have happened.
    fn finish_events(&mut self, happened: Range<usize>) -> Run<()> {
        for event in self.state.history.range(happened).cloned().collect::<Vec<_>>() {
            match (event.kind, event.get(Field::NOW)) {
                (Kind::TURNS_FACE_UP, _) => self.apply_as_turned_up(event)?,
                (Kind::MOVES, cards @ Value::List(_)) => self.arrange_in_pile(cards)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// 404.3
    fn arrange_graveyards(&mut self, happened: Range<usize>) -> Run<()> {
        for owner in self.state.in_turn_order() {
            let arrived = self
                .state
                .history
                .range(happened.clone())
                .filter(|it| it.kind == Kind::ARRIVES)
                .filter_map(Event::what);
            let is_theirs = |id: &ObjectId| {
                let card = self.state.object(*id);
                (card.zone, card.owner, card.kind)
                    == (Zone::Graveyard, owner, crate::engine::Kind::Card)
            };
            let cards: Value = arrived.filter(is_theirs).collect();
            if cards.items().len() > 1 {
                self.arrange_in_pile(&cards)?;
            }
        }
        Ok(())
    }

    fn feign_questions(&mut self, happened: Range<usize>) -> Run<()> {
        for at in happened {
            let event = &self.state.history[at];
            // A cast asks its own.
            if let Some(player) = event.who().filter(|_| event.kind != Kind::CASTS) {
                self.feign_question(player, event.kind, event.get(Field::NOW).object())?;
            }
        }
        Ok(())
    }

    fn release_held(&mut self, from: usize, follow_ups: &mut Vec<Event>) {
        if self.scratch.held.len() == from {
            return;
        }
        for event in self.scratch.held.split_off(from) {
            match event.what().map(|id| self.state.object(id)) {
                Some(object) if object.departure.is_some() => {}
                Some(object) if object.entering => self.scratch.held.push(event),
                _ => follow_ups.push(event),
            }
        }
    }

    /// Adds events to the history, each with how its permanents look once the layers have run.
    fn record(&mut self, events: Vec<Event>) -> Run<Range<usize>> {
        let (from, is_fresh) = (self.state.history.len(), self.is_fresh());
        let places = from..from + events.len();
        for mut event in events {
            if is_fresh {
                self.note_snapshots(&mut event);
            }
            self.state.history.push(event);
        }
        if !is_fresh {
            self.refresh()?;
            for at in places.clone() {
                let seen = self.snapshots(&self.state.history[at]);
                if !seen.is_empty() {
                    self.state.history[at].seen = seen;
                }
            }
        }
        Ok(places)
    }

    fn note_snapshots(&self, event: &mut Event) {
        let has_no_object =
            matches!(event.kind, Kind::BEGINS | Kind::TURN_BEGINS | Kind::TURN_ENDS);
        if !has_no_object {
            event.seen = self.snapshots(event);
        }
    }

    fn snapshots(&self, event: &Event) -> smallvec::SmallVec<[Snapshot; 1]> {
        let mut seen = smallvec::SmallVec::new();
        event.each_object(|id| {
            let object = self.state.object(id);
            if object.is_permanent() || object.concealed || event.kind == Kind::REVEALS {
                let CurrentObject { now, controller, .. } = self.state.look_at(id);
                let known_to = match object.face_down {
                    Some(_) if object.is_permanent() => Some(object.known_to | 1 << controller.0),
                    _ => object.concealed.then_some(object.known_to),
                };
                seen.push(Snapshot { id, characteristics: now.clone(), controller, known_to });
            }
        });
        seen
    }

    pub(in crate::engine) fn end_effects_until(&mut self, events: &[Event]) -> Run<()> {
        let (mut next, mut ended) = (0, Vec::new());
        while let Some(effect) = self.state.effects.get(next).filter(|_| !events.is_empty()) {
            next += 1;
            let End::Until(pattern) = &effect.end else { continue };
            let (watched, stamp) = (self.program.facts(pattern.node).events, effect.stamp);
            let is_due = |event: &&Event| watched.may_hold(event.kind) && event.batch > stamp;
            let Some(mut pattern) = events.iter().find(is_due).map(|_| pattern.clone()) else {
                continue;
            };
            for event in events.iter().filter(is_due) {
                if self.test_event(pattern.node, &mut pattern.frame, event)? {
                    ended.push(stamp);
                    break;
                }
            }
        }
        ended.into_iter().for_each(|stamp| self.end_effect(stamp));
        if self.state.stale || self.state.unindexed { self.refresh() } else { Ok(()) }
    }
}
