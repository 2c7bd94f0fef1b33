//! Merged permanents (730).

use crate::engine::*;
use crate::engine::{Form, Object, Question, Value};
use crate::ir::{EventKind, Field, Zone};
use std::sync::Arc;

impl Engine<'_> {
    /// Its controller says yes to put the spell on top, or no to put it under (702.140c).
    pub(super) fn merge(&mut self, spell: ObjectId, host: ObjectId) -> Run<()> {
        let on_top = self.ask_may(self.state.controller(spell), spell, true)?;
        let (added, permanent) = (self.state.object(spell), self.state.object(host));
        let form = |object: &Object| Form {
            characteristics: object.copied.as_ref().unwrap_or(&object.printed).clone(),
            card: object.card.filter(|_| object.copied.is_none()).map(|card| (card, object.face)),
        };
        let mut components = permanent
            .merged
            .as_ref()
            .map_or_else(|| vec![form(permanent)], |it| it.components.clone());
        components.insert(if on_top { 0 } else { components.len() }, form(added));
        let characteristics = self.stacked(&components);
        let mut others =
            permanent.merged.as_ref().map(|merged| merged.others.clone()).unwrap_or_default();
        others.push(spell);
        let own_kind = permanent.merged.as_ref().map_or(permanent.kind, |merged| merged.own_kind);
        let kind = if added.kind == Kind::Card { Kind::Card } else { Kind::Token };
        let event = Event::of(EventKind::MUTATES, host).with(Field::TOTAL, others.len());
        let permanent = self.state.object_mut(host);
        permanent.merged = Some(Arc::new(Merged { characteristics, components, others, own_kind }));
        if on_top {
            // 730.2e
            (permanent.kind, permanent.face_down) = (kind, None);
        }
        self.state.retire(spell, Some(host), 0, 0);
        self.state.stale = true;
        self.notify(vec![event])
    }

    /// The top component's characteristics, with the abilities of all (702.140e).
    fn stacked(&self, components: &[Form]) -> Arc<Characteristics> {
        let mut top = Characteristics::clone(&components[0].characteristics);
        top.edit_abilities(self.program, |all| {
            // What these define is not in the top card's characteristics.
            let unsettled = |ability: &Ability| match ability.origin {
                Origin::Settled => Ability { origin: Origin::Printed, ..ability.clone() },
                _ => ability.clone(),
            };
            let under = components[1..].iter().flat_map(|it| it.characteristics.abilities.iter());
            all.extend(under.map(unsettled));
        });
        Arc::new(top)
    }

    /// The face that a component would show if it were transformed.
    pub(in crate::engine) fn other_side(&self, component: &Form) -> Option<Form> {
        let (card, face) = component.card.filter(|(card, _)| self.has_two_sides(*card))?;
        let characteristics = self.catalog.face(card, 1 - face).clone();
        characteristics
            .is_permanent_type()
            .then_some(Form { characteristics, card: Some((card, 1 - face)) })
    }

    /// 730.2i
    pub(in crate::engine) fn transform_components(&mut self, id: ObjectId, stamp: u32) {
        let Some(mut merged) = self.state.object(id).merged.as_deref().cloned() else { return };
        for component in &mut merged.components {
            *component = self.other_side(component).unwrap_or_else(|| component.clone());
        }
        merged.characteristics = self.stacked(&merged.components);
        let object = self.state.object_mut(id);
        (object.merged, object.timestamp, object.transformed_at) =
            (Some(Arc::new(merged)), stamp, stamp);
        self.state.stale = true;
    }

    /// The owner arranges cards that have come to a library or a graveyard together (404.3, 730.3a).
    pub(in crate::engine) fn arrange_in_pile(&mut self, cards: &Value) -> Run<()> {
        let cards: Vec<ObjectId> = cards.objects().collect();
        let Object { zone, owner, .. } = *self.state.object(cards[0]);
        if !matches!(zone, Zone::Library | Zone::Graveyard) {
            return Ok(());
        }
        let pile = self.state.zone(zone, owner);
        let mut places: Vec<_> = (0..pile.len()).filter(|at| cards.contains(&pile[*at])).collect();
        if zone == Zone::Graveyard {
            places.reverse();
        }
        let (options, count) = (places.iter().map(|at| pile[*at].into()).collect(), places.len());
        let ordered = self.choose(owner, Question::OrderCards, None, options, (count, count))?;
        if zone == Zone::Library {
            self.state.lose_track_of(&cards, Some(owner));
        }
        // Their owner may have left the game meanwhile.
        if self.state.is_playing(owner) {
            for (at, card) in places.into_iter().zip(ordered.iter().filter_map(Value::object)) {
                self.state.zone_mut(zone, owner)[at] = card;
            }
        }
        Ok(())
    }
}
