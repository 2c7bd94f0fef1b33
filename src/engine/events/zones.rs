//! Zone changes (400.7), and entering the battlefield (614.12).

use crate::engine::Kind as ObjectKind;
use crate::engine::insert_at;
use crate::engine::*;
use crate::ir::{Cause, EventKind as Kind, Field, Layout, Subtype, Zone};

impl Engine<'_> {
    pub(in crate::engine) fn is_double_faced(&self, id: ObjectId) -> bool {
        let object = self.state.object(id);
        object.merged.is_none() && object.card.is_some_and(|card| self.has_two_sides(card)) // 730.2i
    }

    pub(in crate::engine) fn has_two_sides(&self, card: crate::ir::CardId) -> bool {
        matches!(self.program[card].layout, Layout::Transforming | Layout::Modal)
    }

    pub(super) fn can_move(&self, id: ObjectId, event: &Event) -> bool {
        let object = self.state.object(id);
        let Some(to) = event.get(Field::TO).zone() else { return false };
        let stays = to == object.zone && !matches!(to, Zone::Library | Zone::Exile);
        // 111.8
        let spent_token = object.kind == ObjectKind::Token
            && !matches!(object.zone, Zone::Battlefield | Zone::Outside);
        object.is_present() && !object.entering && !object.is_rules() && !stays && !spent_token
    }

    pub(super) fn prepare_tokens(
        &mut self,
        mut event: Event,
        player: PlayerId,
        ready: &mut Vec<Event>,
    ) -> Run<()> {
        let count = event.get(Field::AMOUNT).bounds().0;
        if count.saturating_add(self.state.battlefield.len())
            > self.program.limits.objects / OBJECTS_FOR_A_PERMANENT
        {
            return self.fault("there would be more permanents than the budget allows");
        }
        let form = self.form_of(event.get(Field::TOKEN), true);
        let part = event.part.take();
        ready.push(event.clone());
        for _ in 0..count {
            let mut token =
                Object::new(ObjectKind::Token, form.characteristics.clone(), player, Zone::Outside);
            (token.card, token.face, token.known_to) =
                (form.card.map(|(card, _)| card), form.card.map_or(0, |(_, face)| face), u8::MAX);
            let face = token.face;
            let id = self.state.add_object(token);
            let mut entry = Event::moving(id, Zone::Battlefield, Cause::EFFECT)
                .with(Field::UNDER, player)
                .with(Field::WHO, player)
                .with(Field::TAPPED, event.flag(Field::TAPPED));
            (entry.part, entry.lineage, entry.face, entry.on_entry) =
                (part, event.lineage, face, event.on_entry.clone());
            self.prepare(entry, ready)?;
        }
        Ok(())
    }

    pub(super) fn prepare_move(&mut self, mut event: Event, ready: &mut Vec<Event>) -> Run<()> {
        let Some(old) =
            event.what().filter(|_| event.get(Field::TO).zone() == Some(Zone::Battlefield))
        else {
            ready.extend(event.what().and_then(|id| self.unmasking(id)));
            ready.push(event);
            return Ok(());
        };
        let under = event.get(Field::UNDER).player().unwrap_or(self.state.object(old).owner);
        if !self.state.is_playing(under) {
            return Ok(()); // 800.4b
        }
        let mut permanent = self.reincarnate(old, Zone::Battlefield, &event).under(under);
        (permanent.entering, permanent.tapped) = (true, event.flag(Field::TAPPED));
        let new = self.state.add_object(permanent);
        if event.is_by(Cause::RESOLVING) {
            self.carry_over_from_spell(old, new);
        }
        self.state.notes_mut().entering.push(new);
        let arrival = self.judge_entry(new, &event).and_then(|arrival| {
            let to = arrival.as_ref().and_then(|arrival| arrival.get(Field::TO).zone());
            self.put_promised_counters(new, to == Some(Zone::Battlefield)).map(|()| arrival)
        });
        self.state.notes_mut().entering.retain(|id| *id != new);
        self.state.stale |= self.state.derived.find(new).is_some();
        match arrival? {
            Some(arrival) if arrival.get(Field::TO).zone() == Some(Zone::Battlefield) => {
                ready.push(event.with(Field::NOW, new));
                return Ok(());
            }
            Some(elsewhere) => event.set(Field::TO, elsewhere.get(Field::TO).clone()),
            None if event.is_by(Cause::RESOLVING) => event.set(Field::TO, Zone::Graveyard), // 608.3e
            None => event.set(Field::TO, Value::Nothing),
        }
        self.state.retire(new, None, 0, 0);
        self.prepare(event, ready)
    }

    /// Lets replacement effects see a permanent as it would be, and gives its arrival unless it
    /// cannot enter.
    fn judge_entry(&mut self, new: ObjectId, event: &Event) -> Run<Option<Event>> {
        self.state.stale |= self.may_enter_changed(new, event);
        self.refresh()?;
        self.scratch.host_was_named = false;
        if let Some(code) = &event.on_entry {
            self.with(
                |s| &mut s.subject,
                Some(new),
                |engine| engine.eval(code.node, &mut code.frame.clone()),
            )?;
        }
        let host_was_named = self.scratch.host_was_named;
        if !self.state.copiable(new).is_permanent_type() {
            return Ok(None); // 304.4, 307.4
        }
        let mut proposal = self.arrival(new, event);
        proposal.replaced_by = event.replaced_by.clone();
        let Some(arrival) = self.replace(proposal)? else { return Ok(None) };
        let is_aura = self.state.characteristics(new).subtypes.contains(&Subtype::AURA);
        let enters = arrival.get(Field::TO).zone() == Some(Zone::Battlefield);
        let resolves_alone = self.state.has_trait(new, crate::ir::Trait::ResolvesWithoutTarget);
        if enters && is_aura && self.state.object(new).host.is_none() && !resolves_alone {
            // 303.4f, 303.4g, 303.4i
            let hosts = if host_was_named { Vec::new() } else { self.possible_hosts(new)? };
            let Some(host) = self.choose_one(self.state.controller(new), Some(new), hosts)?.thing()
            else {
                return Ok(None);
            };
            self.state.attach(new, Some(host));
        }
        Ok(Some(arrival))
    }

    /// Whether the layers could change what an entering permanent is, in a way that anything sees.
    fn may_enter_changed(&self, new: ObjectId, event: &Event) -> bool {
        let (derived, own) = (&self.state.derived, self.state.object(new).base());
        let is_looked_at = || {
            event.on_entry.is_some()
                || own.subtypes.contains(&Subtype::AURA)
                || derived.rules.may_hold(Kind::ARRIVES)
                || self.may_be_replaced(Kind::ARRIVES, Some(new))
        };
        let mut changes = self.state.effects.scan().flat_map(|effect| &effect.changes);
        own.summary.changes_from.contains(Zone::Battlefield)
            || derived.reaches_entering
            || derived.has_statics && is_looked_at()
            || changes.any(|change| change.subjects.contains(&new))
    }

    pub(super) fn arrival(&self, new: ObjectId, moving: &Event) -> Event {
        Event::of(Kind::ARRIVES, new)
            .with(Field::TO, self.state.object(new).zone)
            .with(Field::FROM, moving.get(Field::FROM).zone())
            .with(Field::BY, moving.get(Field::BY).word())
            .with(Field::UNDER, self.state.object(new).default_controller)
    }

    pub(super) fn set_entering_controller(&mut self, arrival: &Event) {
        if let (Some(id), Some(player)) = (arrival.what(), arrival.get(Field::UNDER).player())
            && self.state.object(id).entering
            && self.state.object(id).default_controller != player
        {
            let object = self.state.object_mut(id);
            (object.default_controller, object.controller) = (player, player);
            self.state.stale = true;
        }
    }

    /// The new object that one becomes, with no memory of the old (400.7).
    fn reincarnate(&self, old: ObjectId, to: Zone, event: &Event) -> Object {
        let before = self.state.object(old);
        let keeps_face = to == Zone::Battlefield && event.is_by(Cause::RESOLVING);
        let face = match to {
            _ if keeps_face => before.face,
            Zone::Battlefield | Zone::Stack => event.face,
            _ => 0,
        };
        let own_kind = before.merged.as_ref().map_or(before.kind, |merged| merged.own_kind);
        let halves = before
            .printed
            .frame_of
            .filter(|card| keeps_face && self.program[*card].layout == Layout::Split);
        let printed = match (own_kind, before.card) {
            _ if let Some(card) = halves => self.catalog.face(card, BOTH_HALVES), // 709.5b
            (ObjectKind::Card, Some(_)) if !before.printed.has_other_face => &before.printed,
            (ObjectKind::Card, Some(card)) => self.catalog.printed(card, face, to),
            (ObjectKind::SpellCopy, Some(card)) => {
                &self.catalog.printed(card, face, to).as_copied()
            }
            _ => &before.printed,
        };
        // 707.10f
        let kind = if keeps_face && before.kind == ObjectKind::SpellCopy {
            ObjectKind::Token
        } else {
            own_kind
        };
        let mut object = Object {
            identity: before.identity,
            card: before.card,
            face,
            ..Object::new(kind, printed.clone(), before.owner, to)
        };
        if event.flag(Field::FACE_DOWN) {
            object.known_to = before.known_to;
            object.concealed = to == Zone::Exile;
        } else if to.is_hidden() {
            object.known_to |= before.known_to;
        }
        object
    }

    /// Carries out a move, and says whether anything changed zones.
    pub(super) fn apply_move(&mut self, event: &mut Event, follow_ups: &mut Vec<Event>) -> bool {
        let (Some(old), Some(to)) = (event.what(), event.get(Field::TO).zone()) else {
            return false;
        };
        let (object, prepared) = (self.state.object(old), event.get(Field::NOW).object());
        let (from, owner, kind) = (object.zone, object.owner, object.kind);
        let position = (to == Zone::Library)
            .then(|| usize::try_from(event.get(Field::POSITION).int()).unwrap_or(usize::MAX));
        if object.departure.is_some() {
            prepared.into_iter().for_each(|unused| self.state.retire(unused, None, 0, 0));
            return false;
        }
        if kind == ObjectKind::Ability {
            self.state.retire(old, None, event.batch, 0);
            return false;
        }
        if from == Zone::Library && to == Zone::Library {
            let library = self.state.zone_mut(to, owner);
            remove_item(library, &old);
            insert_at(library, position.unwrap_or(0).min(library.len()), old);
            return false;
        }
        if from == Zone::Hand && (to.is_hidden() || event.flag(Field::FACE_DOWN)) {
            self.state.lose_track_of_hand(owner, old);
        }
        let new = prepared.unwrap_or_else(|| {
            let controller =
                event.get(Field::UNDER).player().filter(|_| to == Zone::Stack).unwrap_or(owner);
            let object = self.reincarnate(old, to, event).under(controller);
            self.state.add_object(object)
        });
        self.state.retire(old, Some(new), event.batch, event.lineage);
        if event.is_by(Cause::DECLINING)
            && !to.is_hidden()
            && let Some(departure) = &mut self.state.object_mut(old).departure
        {
            std::sync::Arc::make_mut(departure).is_followed = true;
        }
        if prepared.is_some() {
            let stamp = self.state.tick();
            let object = self.state.object_mut(new);
            (object.entering, object.timestamp) = (false, stamp);
            self.state.stale |= self.state.object(new).attack.is_some(); // 506.3a
        }
        self.settle_into_zone(new, position);
        let parts = match self.state.object(old).merged.clone() {
            Some(merged) => self.move_components(&merged.others, event, position, follow_ups),
            None => Vec::new(),
        };
        event.set(Field::NOW, Value::from_iter([new].into_iter().chain(parts)));
        follow_ups.push(self.arrival(new, event));
        if let Some(host) = self.state.object(new).host {
            follow_ups.push(Event::of(Kind::ATTACHES, new).with(Field::TO, host));
        }
        true
    }

    /// Each component of a merged permanent goes along (730.3).
    fn move_components(
        &mut self,
        parts: &[ObjectId],
        event: &Event,
        position: Option<usize>,
        follow_ups: &mut Vec<Event>,
    ) -> Vec<ObjectId> {
        let to = event.get(Field::TO).zone().unwrap_or(Zone::Graveyard);
        let mut cards = Vec::new();
        for part in parts.iter().copied() {
            let card = self.state.add_object(self.reincarnate(part, to, event));
            if let Some(departure) = &mut self.state.object_mut(part).departure {
                std::sync::Arc::make_mut(departure).successor = Some(card);
            }
            self.settle_into_zone(card, position);
            follow_ups.push(self.arrival(card, event));
            cards.push(card);
        }
        cards
    }

    fn settle_into_zone(&mut self, id: ObjectId, position: Option<usize>) {
        let Object { kind, zone, .. } = *self.state.object(id);
        // A token is no card to draw or to discard, in the moment before it ceases to exist (111.6).
        if kind == ObjectKind::Card || !matches!(zone, Zone::Library | Zone::Hand) {
            self.state.place(id, position);
        }
        let stays =
            zone == Zone::Battlefield || zone == Zone::Stack && kind == ObjectKind::SpellCopy;
        let may_go_home =
            matches!(zone, Zone::Graveyard | Zone::Exile) && self.state.is_commander(id);
        if kind != ObjectKind::Card && !stays || may_go_home {
            self.state.notes_mut().strays.push(id);
        }
    }

    pub(in crate::engine) fn shuffle_library(&mut self, player: PlayerId) {
        let mut cards: Vec<ObjectId> = self.state.player(player).library.scan().copied().collect();
        self.state.random.shuffle(&mut cards);
        for card in &cards {
            if self.state.object(*card).known_to != 0 {
                self.state.object_mut(*card).known_to = 0;
            }
        }
        self.state.player_mut(player).library = cards.into_iter().collect();
    }
}
