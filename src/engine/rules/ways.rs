//! The ways in which a player may cast or play a card (601.3, 305.1).

use crate::engine::*;
use crate::ir::{AbilityKind, CardType, CostRole, EventKind, Field, Layout, Node, Rule, Zone};

/// A face, and what is paid for it.
#[derive(Clone)]
pub(super) struct Offer {
    pub face: u8,
    pub keywords: Keywords,
    /// Paid instead of the mana cost.
    pub instead: Option<Box<Bound>>,
    /// The card's own option that is used, if one is.
    pub option: Option<Ability>,
}

/// An effect's instruction to cast a card now (608.2g).
#[derive(Clone)]
pub(super) struct Instruction {
    pub paying: Option<Bound>,
    pub keywords: Keywords,
    pub transformed: bool,
}

impl Engine<'_> {
    fn playable_faces(&self, card: ObjectId) -> std::ops::Range<u8> {
        match self.state.object(card).card.map(|card| self.program[card].layout) {
            Some(Layout::Split | Layout::Inset | Layout::Modal) => 0..2,
            _ => 0..1,
        }
    }

    #[inline]
    pub(super) fn has_several_faces(&self, card: ObjectId) -> bool {
        self.state.object(card).printed.has_other_face && self.playable_faces(card).len() > 1
    }

    /// Looks at a card as only one of its faces (601.3e).
    fn as_face<T>(
        &mut self,
        card: ObjectId,
        face: u8,
        look: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        let Some(def) =
            self.state.object(card).card.filter(|_| face > 0 || self.has_several_faces(card))
        else {
            return look(self);
        };
        self.on_a_fork(|engine| {
            engine.state.object_mut(card).printed = engine.catalog.face(def, face).clone();
            engine.state.stale = true;
            engine.refresh()?;
            look(engine)
        })
    }

    fn is_in_hand_of(&self, card: ObjectId, player: PlayerId) -> bool {
        let object = self.state.object(card);
        object.zone == Zone::Hand && object.owner == player
    }

    pub(super) fn playing(&self, kind: EventKind, player: PlayerId, card: ObjectId) -> Event {
        Event::by(kind, player)
            .with(Field::WHAT, card)
            .with(Field::FROM, self.state.object(card).zone)
    }

    pub(super) fn offers(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        told: Option<&Instruction>,
    ) -> Run<Vec<Offer>> {
        let transformed = told.is_some_and(|told| told.transformed);
        if transformed && !self.is_double_faced(card)
            || !matches!(self.state.object(card).kind, Kind::Card | Kind::SpellCopy)
        {
            return Ok(Vec::new());
        }
        let mut offers = Vec::with_capacity(2);
        let has_faces = self.state.object(card).printed.has_other_face;
        if !has_faces
            && !self.state.derived.rules.may_hold(EventKind::CASTS)
            && !self.state.characteristics(card).summary.casts_oddly
        {
            return self.offers_of_face(player, card, 0, told, &mut offers).map(|()| offers);
        }
        for face in if transformed { 1..2 } else { self.playable_faces(card) } {
            self.as_face(card, face, |engine| {
                engine.with(
                    |s| &mut s.proposal,
                    Some((card, card)),
                    |e| e.offers_of_face(player, card, face, told, &mut offers),
                )
            })?;
        }
        Ok(offers)
    }

    fn offers_of_face(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        face: u8,
        told: Option<&Instruction>,
        offers: &mut Vec<Offer>,
    ) -> Run<()> {
        let plain = Offer { face, keywords: Keywords::default(), instead: None, option: None };
        if let Some(Instruction { paying: Some(cost), keywords, .. }) = told {
            // Only one alternative cost can apply (118.9a).
            offers.push(Offer {
                keywords: *keywords,
                instead: Some(Box::new(cost.clone())),
                ..plain
            });
            return Ok(());
        }
        let mut permitted = told.is_some() || self.is_in_hand_of(card, player);
        if self.state.derived.rules.may_hold(EventKind::CASTS) {
            permitted = self.offers_of_rules(player, card, &plain, permitted, offers)?;
        } else if permitted {
            offers.push(plain.clone());
        }
        if self.state.characteristics(card).summary.casts_oddly {
            self.own_offers(player, card, &plain, permitted, offers)?;
        }
        Ok(())
    }

    /// Says whether the card is `permitted` for its own cost, or is so now.
    fn offers_of_rules(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        plain: &Offer,
        mut permitted: bool,
        offers: &mut Vec<Offer>,
    ) -> Run<bool> {
        let event = self.playing(EventKind::CASTS, player, card);
        let mut paid_otherwise = Vec::new();
        for rule in self.rules_for(Rule::Allow, &event)? {
            let is_unpriced = self.program[rule.arguments[1]] == Node::Nothing
                || self.eval(rule.arguments[1], &mut rule.frame.clone())?.is_nothing();
            if is_unpriced { permitted = true } else { paid_otherwise.push(rule) }
        }
        if permitted {
            offers.push(plain.clone());
            paid_otherwise.extend(self.rules_for(Rule::Offer, &event)?);
        }
        for rule in paid_otherwise {
            let keywords = rule.frame.context.keywords;
            offers.push(Offer {
                keywords,
                instead: Some(Box::new(Bound { node: rule.arguments[1], frame: rule.frame })),
                ..plain.clone()
            });
        }
        Ok(permitted)
    }

    fn own_offers(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        plain: &Offer,
        permitted: bool,
        offers: &mut Vec<Offer>,
    ) -> Run<()> {
        let (zone, owned) = (self.state.object(card).zone, self.state.object(card).owner == player);
        let now = self.state.characteristics(card).clone();
        for ability in now.abilities.iter() {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let AbilityKind::CastOption {
                role: CostRole::Alternative | CostRole::Castable, ..
            } = def.kind
            else {
                continue;
            };
            let reaches =
                if def.zones.is_empty() { permitted } else { owned && def.zones.contains(zone) };
            let mut holds = |only| {
                let mut frame = self.frame_of(card, ability);
                (frame.context.you, frame.context.actor) = (player, player);
                self.holds(only, &mut frame)
            };
            if reaches && def.only.map_or(Ok(true), &mut holds)? {
                offers.push(Offer {
                    keywords: ability.keywords,
                    option: Some(ability.clone()),
                    ..plain.clone()
                });
            }
        }
        Ok(())
    }

    /// Why a player cannot play this face as a land, if they cannot. An effect that says to play
    /// it needs no permission and no main phase (305.2, 305.3).
    pub(super) fn objection_to_land(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        face: u8,
        told: bool,
    ) -> Run<Option<&'static str>> {
        let is_land = |engine: &Self| match engine
            .state
            .object(card)
            .card
            .filter(|_| engine.has_several_faces(card))
        {
            Some(def) => engine.catalog.face(def, face).is(CardType::Land),
            None => engine.state.characteristics(card).is(CardType::Land),
        };
        if face > 0 && !self.playable_faces(card).contains(&face)
            || !is_land(self)
            || self.state.object(card).zone == Zone::Battlefield
        {
            return Ok(Some("it is not a land card"));
        }
        if self.state.turn.active != player || !told && !self.has_sorcery_timing(player) {
            return Ok(Some("a land is played in its player's main phase, with the stack empty"));
        }
        let allowance = self.number_for(1, EventKind::LAND_PLAYS, Thing::Player(player))?;
        if self.state.player(player).lands_played >= allowance {
            return Ok(Some("no land play is left this turn"));
        }
        let is_ruled = [EventKind::PLAYS, EventKind::MOVES]
            .map(|kind| self.state.derived.has_rule(Rule::Forbid, kind));
        if is_ruled == [false; 2]
            && self.is_in_hand_of(card, player)
            && !self.has_several_faces(card)
        {
            return Ok(None);
        }
        self.as_face(card, face, |engine| {
            let event = engine.playing(EventKind::PLAYS, player, card);
            Ok(if !told && !engine.is_in_hand_of(card, player) && !engine.is_allowed(&event)? {
                Some("nothing allows it to be played from there")
            } else {
                let entry = Event::moving(card, Zone::Battlefield, crate::ir::Cause::PLAYING);
                (engine.is_forbidden(&event)? || engine.is_forbidden(&entry)?)
                    .then_some("an effect forbids playing it")
            })
        })
    }

    pub(super) fn play_land(&mut self, player: PlayerId, card: ObjectId, face: u8) -> Run<Value> {
        let played = self.playing(EventKind::PLAYS, player, card);
        self.state.player_mut(player).lands_played += 1;
        let mut entry = Event::moving(card, Zone::Battlefield, crate::ir::Cause::PLAYING)
            .with(Field::UNDER, player)
            .with(Field::WHO, player);
        (entry.face, entry.part) = (face, Some(0));
        let land = self.submit(vec![entry])?;
        self.notify_one(played.with(Field::WHAT, land.object().unwrap_or(card)))?;
        Ok(land)
    }

    pub(in crate::engine) fn play_for_effect(
        &mut self,
        player: PlayerId,
        card: ObjectId,
    ) -> Run<Value> {
        let mut faces = Vec::new();
        for face in self.playable_faces(card) {
            if self.objection_to_land(player, card, face, true)?.is_none() {
                faces.push(Choice::Play { card, face });
            }
        }
        if faces.is_empty() {
            return self.impossible("the land cannot be played now").map(|()| Value::Nothing);
        }
        match self.ask(player, Question::Way, Some(card), faces)? {
            Choice::Play { face, .. } => self.play_land(player, card, face),
            _ => Ok(Value::Nothing),
        }
    }
}
