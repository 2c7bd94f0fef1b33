//! The ways in which a player may cast a card (601.3).

use crate::engine::*;
use crate::engine::{Context, Frame, Value};
use crate::ir::{
    AbilityKind, CardType, CostRole, EventKind, Field, Layout, Node, NodeId, Rule, Zone,
};

/// A face, and what is paid for it.
#[derive(Clone)]
pub(super) struct Offer {
    pub face: u8,
    pub keywords: Keywords,
    /// Paid instead of the mana cost.
    pub instead: Option<Box<Bound>>,
    /// The card's own option that is used, if one is.
    pub option: Option<Ability>,
    /// The `as_usual` of the permission that is used, if it has one.
    pub terms: Option<Box<Bound>>,
}

/// An effect's instruction to cast a card now (608.2g).
#[derive(Clone)]
pub(super) struct Instruction {
    pub paying: Option<Bound>,
    /// A filter that the spell must match.
    pub quality: Option<(Value, Context)>,
    pub keywords: Keywords,
    pub transformed: bool,
}

impl Engine<'_> {
    pub(super) fn playable_faces(&self, card: ObjectId) -> std::ops::Range<u8> {
        match self.state.object(card).card.map(|card| self.program[card].layout) {
            Some(Layout::Split)
                if self.state.object(card).zone == Zone::Hand
                    && self.state.has_trait(card, crate::ir::Trait::Fuses) =>
            {
                0..BOTH_HALVES + 1
            }
            Some(Layout::Split | Layout::Inset | Layout::Modal) => 0..2,
            _ => 0..1,
        }
    }

    #[inline]
    pub(super) fn has_several_faces(&self, card: ObjectId) -> bool {
        self.state.object(card).printed.has_other_face && self.playable_faces(card).len() > 1
    }

    /// Looks at a card as only one of its faces (601.3e).
    pub(super) fn as_face<T>(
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
            // A static ability that asks this would otherwise ask it again, without end.
            if !std::mem::replace(&mut engine.scratch.is_showing_face, true) {
                engine.state.stale = true;
                engine.refresh()?;
            }
            look(engine)
        })
    }

    /// Whether a card could be cast as a spell that matches a filter, by any of its faces.
    pub(in crate::engine) fn is_castable_as(
        &mut self,
        card: ObjectId,
        quality: NodeId,
        frame: &Frame,
    ) -> Run<bool> {
        for face in self.playable_faces(card) {
            let matches = |engine: &mut Self| {
                Ok(!engine.state.characteristics(card).is(CardType::Land)
                    && engine.test(quality, &mut frame.clone(), &card.into())?)
            };
            if self.as_face(card, face, |it| {
                it.with(|s| &mut s.proposal, Some((card, card)), matches)
            })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn is_as_told(&mut self, spell: ObjectId, told: Option<&Instruction>) -> Run<bool> {
        let Some((quality, context)) = told.and_then(|told| told.quality.as_ref()) else {
            return Ok(true);
        };
        self.value_matches(quality, &spell.into(), context)
    }

    pub(super) fn is_in_hand_of(&self, card: ObjectId, player: PlayerId) -> bool {
        let object = self.state.object(card);
        object.zone == Zone::Hand && object.owner == player
    }

    /// A player casting or playing a card from where it is.
    pub(super) fn play_event(&self, kind: EventKind, player: PlayerId, card: ObjectId) -> Event {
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
        let mut plain =
            Offer { face, keywords: Keywords::default(), instead: None, option: None, terms: None };
        if face == BOTH_HALVES {
            let fuses = |it: &&Ability| {
                it.def.is_some_and(|def| match self.program[def].kind {
                    AbilityKind::Traits(all) => all.contains(crate::ir::Trait::Fuses),
                    _ => false,
                })
            };
            plain.keywords = self
                .state
                .characteristics(card)
                .abilities
                .iter()
                .find(fuses)
                .map(|it| it.keywords)
                .unwrap_or_default();
        }
        if let Some(Instruction { paying: Some(cost), keywords, .. }) = told {
            // Only one alternative cost can apply (118.9a).
            offers.push(Offer {
                keywords: *keywords,
                instead: Some(Box::new(cost.clone())),
                ..plain
            });
            return Ok(());
        }
        let mut permitted = told.is_some()
            || self.is_in_hand_of(card, player)
            || self.prepare_spells(player).any(|(_, copy)| copy == card);
        let first = offers.len();
        if self.state.derived.rules.may_hold(EventKind::CASTS) {
            permitted = self.offers_of_rules(player, card, &plain, permitted, offers)?;
        } else if permitted {
            offers.push(plain.clone());
        }
        if self.state.characteristics(card).summary.casts_oddly {
            self.own_offers(player, card, &plain, permitted, offers)?;
        }
        // Any permission to pay the mana cost is one to pay an alternative to it (601.2b).
        for at in first..offers.len() {
            let is_permission = |it: &Offer| {
                it.terms.is_some()
                    || it.option.as_ref().and_then(|it| it.def).is_some_and(|def| {
                        matches!(
                            self.program[def].kind,
                            AbilityKind::CastOption { role: CostRole::Castable, .. }
                        )
                    })
            };
            if !permitted && is_permission(&offers[at]) {
                let base = offers[at].clone();
                if self.state.derived.has_rule(Rule::Offer, EventKind::CASTS) {
                    let rules = self
                        .rules_for(Rule::Offer, &self.play_event(EventKind::CASTS, player, card))?;
                    self.offers_at_a_price(rules, &base, offers)?;
                }
                if base.option.is_none() {
                    let mut own = Vec::new();
                    self.own_offers(player, card, &base, true, &mut own)?;
                    let needs_it = |it: &Offer| {
                        it.option
                            .as_ref()
                            .and_then(|it| it.def)
                            .is_some_and(|def| self.program[def].zones.is_empty())
                    };
                    offers.extend(own.into_iter().filter(needs_it));
                }
            }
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
        let event = self.play_event(EventKind::CASTS, player, card);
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
        self.offers_at_a_price(paid_otherwise, plain, offers).map(|()| permitted)
    }

    fn offers_at_a_price(
        &mut self,
        rules: Vec<crate::engine::events::InForce>,
        base: &Offer,
        offers: &mut Vec<Offer>,
    ) -> Run<()> {
        for rule in rules {
            let keywords = rule.frame.context.keywords;
            offers.push(match self.terms_of(&rule)? {
                Some(_) if base.terms.is_some() => continue,
                Some(terms) => Offer { keywords, terms: Some(Box::new(terms)), ..base.clone() },
                None => Offer {
                    keywords,
                    instead: Some(Box::new(Bound { node: rule.arguments[1], frame: rule.frame })),
                    ..base.clone()
                },
            });
        }
        Ok(())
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
            let reaches = if def.zones.is_empty() {
                permitted
            } else {
                owned && def.zones.contains(zone) && !self.state.object(card).concealed
            };
            let mut holds = |only| {
                let mut frame = self.frame_of(card, ability);
                frame.context.hand_to(player);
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
}
