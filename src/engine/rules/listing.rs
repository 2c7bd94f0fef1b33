//! Everything that a player with priority can do in full.

use super::precheck::{Payer, Ways};
use crate::engine::*;
use crate::ir::{
    AbilityDef, AbilityKind, CardType, EventKind, Field, Mana, Node, Rule, Symbol, Trait, Zone,
};
use smallvec::SmallVec;

pub(in crate::engine) type Objects = SmallVec<[ObjectId; 16]>;

/// The actions other than passing. Each that needed no trial comes with the ways to take it.
pub(super) type Actions = SmallVec<[(Choice, Option<Ways>); 4]>;

/// What a player could do in one version of the game.
#[derive(Default)]
pub(in crate::engine) struct Listed {
    version: Option<u32>,
    actions: Vec<(Choice, Option<Ways>)>,
}

impl Engine<'_> {
    /// The same as `legal_actions`, which it spares while only steps and priority have passed.
    #[inline]
    pub(super) fn recall_actions(&mut self, player: PlayerId, actions: &mut Actions) -> Run<()> {
        let version = self.state.version.now;
        let slot = 2 * player.seat() + usize::from(self.has_sorcery_timing(player));
        if self.listed.is_empty() {
            self.listed.resize_with(2 * self.state.players.len(), Listed::default);
        }
        if self.listed[slot].version == Some(version) {
            self.listed[slot].actions.iter().for_each(|action| actions.push(action.clone()));
            return Ok(());
        }
        self.has_read_time = !self.takes_shortcuts();
        self.legal_actions(player, actions)?;
        let listed = &mut self.listed[slot];
        listed.version = (!self.has_read_time).then_some(version);
        listed.actions.clear();
        listed.actions.extend_from_slice(actions);
        Ok(())
    }

    pub(super) fn legal_actions(&mut self, player: PlayerId, actions: &mut Actions) -> Run<()> {
        let payer = self.take_payer(player);
        let listed = self.list_actions(&payer, actions);
        self.payers[player.seat()] = Some(payer);
        self.known_sources = None;
        listed
    }

    fn list_actions(&mut self, payer: &Payer, actions: &mut Actions) -> Run<()> {
        let (player, mut objects) = (payer.player, Objects::new());
        let has_land_play = self.state.player(player).lands_played == 0
            || self.may_be_replaced(EventKind::LAND_PLAYS, None);
        let has_timing = self.has_sorcery_timing(player);
        let may_play_lands = has_land_play && has_timing;
        let derived = &self.state.derived;
        let keeps_timing = !derived.reaches_spells
            && !derived.rules.may_hold(EventKind::CASTS_AS_INSTANT)
            && self.takes_shortcuts();
        let mut granted = Objects::new();
        let is_limited = self.find_granted(player, may_play_lands, &mut granted)?;
        let granted = is_limited.then_some(&granted[..]);
        self.cards_within_reach(player, granted, &mut objects);
        let mut acts_from_hand = !self.asks.no_floating;
        for card in objects.iter().copied() {
            let CurrentObject { object, now, .. } = self.state.look_at(card);
            let has_faces = object.printed.has_other_face && self.has_several_faces(card);
            acts_from_hand |=
                now.summary.acts_from.contains(Zone::Hand) || object.face_down.is_some();
            let is_land = now.is(CardType::Land);
            // Most cards, most of the time.
            let is_slow = !now.is(CardType::Instant)
                && !now.summary.traits.contains(Trait::InstantTiming)
                && std::ptr::eq(now, &object.printed);
            let is_untimely = is_slow
                && (is_land || !has_timing)
                && !has_faces
                && !now.summary.casts_intricately
                && object.traits.is_empty();
            if may_play_lands && (is_land || has_faces) {
                for face in 0..=u8::from(has_faces) {
                    if self.objection_to_land(player, card, face, false)?.is_none() {
                        actions.push((Choice::Play { card, face }, Some(Ways::PLAINLY)));
                    }
                }
            }
            if is_untimely && keeps_timing {
                continue;
            }
            let is_granted = granted.is_none_or(|all| all.contains(&card));
            let ways = self.precheck_cast(payer, card, is_granted)?;
            let can_cast = match ways {
                Some(ways) => ways != Ways::NONE,
                None => {
                    self.might_cast(player, card)?
                        && self.is_feasible(player, &Choice::Cast(card))?
                }
            };
            if can_cast {
                actions.push((Choice::Cast(card), ways));
            }
        }
        objects.clear();
        self.add_objects_to_activate(
            player,
            (!self.asks.no_floating, acts_from_hand),
            &mut objects,
        );
        for source in objects.iter().copied() {
            self.list_abilities(payer, source, actions)?;
        }
        Ok(())
    }

    fn list_abilities(
        &mut self,
        payer: &Payer,
        source: ObjectId,
        actions: &mut Actions,
    ) -> Run<()> {
        let (program, player) = (self.program, payer.player);
        let is_open = |ability, def: &AbilityDef| {
            !(self.asks.no_floating && def.derived.mana_ability)
                && self.cheap_objection(player, source, (ability, def)).is_none()
        };
        let mut open = SmallVec::<[_; 2]>::new();
        for (index, ability) in (0..).zip(self.state.activatable(source, program)) {
            if let Some(def) =
                ability.def.map(|def| &program[def]).filter(|def| is_open(ability, def))
            {
                open.push((index, def, ability.clone()));
            }
        }
        for (index, def, ability) in &open {
            let action = Choice::Activate { source, index: *index };
            match self.precheck_activation(payer, source, ability)? {
                Some(true) => actions.push((action, Some(Ways::PLAINLY))),
                None if self.plain_outcomes(source, *index, def).is_some()
                    || self.might_afford(player, def)? && self.is_feasible(player, &action)? =>
                {
                    actions.push((action, None))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The same as `legal_actions` says of this one.
    pub(super) fn precheck(&mut self, player: PlayerId, action: &Choice) -> Run<Option<Ways>> {
        let payer = self.take_payer(player);
        Ok(match *action {
            Choice::Play { .. } => Some(Ways::PLAINLY),
            Choice::Cast(card) => {
                let is_granted = self.state.derived.rules.may_hold(EventKind::CASTS);
                self.precheck_cast(&payer, card, is_granted)?.filter(|ways| *ways != Ways::NONE)
            }
            Choice::Activate { source, index } => {
                let ability = self.state.activatable(source, self.program).nth(index.into());
                let Some(ability) = ability.cloned() else { return Ok(None) };
                let is_sure = self.precheck_activation(&payer, source, &ability)? == Some(true);
                is_sure.then_some(Ways::PLAINLY)
            }
            _ => None,
        })
    }

    fn is_feasible(&mut self, player: PlayerId, action: &Choice) -> Run<bool> {
        self.can(&|engine| engine.take_action(player, action, None))
    }

    /// Finds the only cards that rules may let a player cast or play, unless they could be any.
    fn find_granted(&mut self, player: PlayerId, lands: bool, cards: &mut Objects) -> Run<bool> {
        for kind in [EventKind::CASTS, EventKind::PLAYS] {
            if !self.state.derived.has_rule(Rule::Allow, kind) || kind == EventKind::PLAYS && !lands
            {
                continue;
            }
            let is_known = self.takes_shortcuts()
                && self.every_rule(Rule::Allow, kind, |engine, arguments, around| {
                    let compiled_filter = engine.catalog.compiled_filter(arguments[0]);
                    !engine.may_concern(compiled_filter, (Field::WHO, &player.into()), around)
                        || engine.named_in(compiled_filter, Field::WHAT, around, cards)
                })?;
            if !is_known {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A player's hand, and whatever else an ability or an effect may let them play.
    fn cards_within_reach(
        &self,
        player: PlayerId,
        granted: Option<&[ObjectId]>,
        cards: &mut Objects,
    ) {
        let state = &self.state;
        for card in state.player(player).hand.scan() {
            cards.push(*card);
        }
        if !state.notes.prepared.is_empty() && granted.is_some() {
            cards.extend(self.prepare_spells(player).map(|(_, copy)| copy));
        }
        let Some(granted) = granted else {
            for owner in state.in_turn_order() {
                AFAR.into_iter()
                    .for_each(|zone| cards.extend(state.zone(zone, owner).scan().copied()));
                cards.extend(state.player(owner).library.front().copied());
            }
            cards.extend(state.player(player).outside.scan().copied());
            return;
        };
        let in_hand = cards.len();
        self.add_afar(player, cards, |zone, summary| summary.casts_from.contains(zone));
        if state.derived.volatile {
            // An effect may give a way of casting to one face alone (601.3e).
            for id in AFAR.into_iter().flat_map(|zone| state.zone(zone, player).scan()) {
                if self.has_several_faces(*id) && !cards.contains(id) {
                    cards.push(*id);
                }
            }
        }
        if granted.is_empty() {
            return;
        }
        for id in granted {
            let object = state.object(*id);
            let is_on_top = || state.player(object.owner).library.front() == Some(id);
            if object.is_present()
                && !cards.contains(id)
                && (AFAR.contains(&object.zone) || object.zone == Zone::Outside || is_on_top())
            {
                cards.push(*id);
            }
        }
        let order = state.in_turn_order();
        cards[in_hand..].sort_unstable_by_key(|id| {
            let object = state.object(*id);
            let zone = AFAR.iter().position(|zone| *zone == object.zone).unwrap_or(AFAR.len());
            (order.iter().position(|owner| *owner == object.owner), zone, *id)
        });
    }

    /// Adds a player's own cards in those zones that are `wanted`, zone by zone and oldest first.
    #[inline]
    fn add_afar(
        &self,
        player: PlayerId,
        out: &mut Objects,
        wanted: impl Fn(Zone, &Summary) -> bool,
    ) {
        let (state, from) = (&self.state, out.len());
        if state.notes.afar.is_empty()
            && state.derived.changed_elsewhere.is_empty()
            && self.takes_shortcuts()
        {
            return;
        }
        let is_wanted = |id: &ObjectId| {
            let CurrentObject { object, now, .. } = state.look_at(*id);
            object.owner == player
                && AFAR.contains(&object.zone)
                && !object.is_rules()
                && (wanted(object.zone, &now.summary) || object.face_down.is_some())
        };
        if !self.takes_shortcuts() {
            let cards = AFAR.into_iter().flat_map(|zone| state.zone(zone, player));
            return out.extend(cards.copied().filter(is_wanted));
        }

        for id in state.notes.afar.iter().chain(&state.derived.changed_elsewhere) {
            if is_wanted(id) && !out[from..].contains(id) {
                out.push(*id);
            }
        }
        if out.len() > from + 1 {
            let zone = |id| AFAR.iter().position(|zone| *zone == state.object(id).zone);
            out[from..].sort_unstable_by_key(|id| (zone(*id), *id));
        }
    }

    /// The objects that may have something for a player to activate where they are.
    pub(in crate::engine) fn objects_to_activate(&self, player: PlayerId) -> Objects {
        let mut objects = Objects::new();
        self.add_objects_to_activate(player, (true, true), &mut objects);
        objects
    }

    fn add_objects_to_activate(
        &self,
        player: PlayerId,
        (for_mana, in_hand): (bool, bool),
        objects: &mut Objects,
    ) {
        let state = &self.state;
        let has_any = |zone, summary: &Summary| {
            if for_mana { summary.activates_from } else { summary.acts_from }.contains(zone)
        };
        let add = |id: ObjectId, objects: &mut Objects| {
            let CurrentObject { object, now, controller } = state.look_at(id);
            if (has_any(object.zone, &now.summary) || object.face_down.is_some())
                && (controller == player || now.summary.open_to_anyone)
            {
                objects.push(id);
            }
        };
        if for_mana || !self.takes_shortcuts() {
            state.battlefield.scan().for_each(|id| add(*id, objects));
            if !for_mana {
                objects.sort_unstable();
            }
        } else {
            state.derived.actors.iter().for_each(|id| add(*id, objects));
        }
        if in_hand {
            state.player(player).hand.scan().for_each(|id| add(*id, objects));
        }
        self.add_afar(player, objects, has_any);
        for id in &state.notes.watchers {
            if state.object(*id).is_rules() && state.object(*id).owner == player {
                objects.push(*id);
            }
        }
    }

    /// Rules out, without a trial, a card whose timing or price is plainly wrong.
    fn might_cast(&mut self, player: PlayerId, card: ObjectId) -> Run<bool> {
        let now = self.state.characteristics(card).clone();
        let derived = &self.state.derived;
        let ruled = derived.rules.may_hold(EventKind::CASTS)
            || derived.rules.may_hold(EventKind::CASTS_AS_INSTANT);
        if self.state.object(card).zone != Zone::Hand && self.offers(player, card, None)?.is_empty()
        {
            return Ok(false);
        }
        let is_odd = now.summary.casts_oddly || self.state.derived.reaches_spells;
        if ruled || is_odd || self.has_several_faces(card) {
            return self.remember_sources(player).map(|()| true);
        }
        let is_quick =
            now.is(CardType::Instant) || self.state.has_trait(card, Trait::InstantTiming);
        let Some(cost) =
            now.mana_cost.as_ref().filter(|_| is_quick || self.has_sorcery_timing(player))
        else {
            return Ok(false);
        };
        self.is_within_means(player, cost)
    }

    fn might_afford(&mut self, player: PlayerId, def: &AbilityDef) -> Run<bool> {
        let program = self.program;
        let AbilityKind::Activated { mut cost, .. } = def.kind else { return Ok(true) };
        while let Node::Costs(parts) = &program[cost]
            && let Some(first) = parts.first()
        {
            cost = *first;
        }
        match &program[cost] {
            Node::Mana(mana)
                if ![EventKind::ACTIVATES, EventKind::TAKES_ACTION]
                    .into_iter()
                    .any(|it| self.state.derived.rules.may_hold(it)) =>
            {
                self.is_within_means(player, mana)
            }
            _ => Ok(true),
        }
    }

    fn remember_sources(&mut self, player: PlayerId) -> Run<()> {
        if self.known_sources.is_none() {
            self.known_sources = Some(self.mana_sources(player)?);
        }
        Ok(())
    }

    fn is_within_means(&mut self, player: PlayerId, cost: &Mana) -> Run<bool> {
        let in_mana = cost
            .symbols()
            .filter(|(symbol, _)| !matches!(symbol, Symbol::X | Symbol::Phyrexian(..)));
        self.remember_sources(player)?;
        Ok(in_mana.map(|(_, count)| i64::from(count)).sum::<i64>() <= self.mana_ceiling(player)?)
    }
}
