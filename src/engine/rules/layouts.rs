//! What preparation, flip and meld cards do with their second face (722, 710, 712.4).

use std::sync::Arc;

use crate::engine::*;
use crate::ir::{CardId, Layout, Trait, Zone};

impl Catalog {
    /// Gives a flip card its alternative characteristics (710.1b, 710.1c).
    pub(in crate::engine) fn flip(&self, now: &mut Characteristics) {
        let Some(card) = now.frame_of.filter(|it| self.program[*it].layout == Layout::Flip) else {
            return;
        };
        let other = self.face(card, 1);
        (now.name, now.subtypes) = (other.name.clone(), other.subtypes.clone());
        (now.supertypes, now.types) = (other.supertypes, other.types);
        (now.power, now.toughness) = (other.power, other.toughness);
        now.edit_abilities(&self.program, |all| {
            all.retain(|it| it.half == 0);
            all.extend(other.abilities.iter().filter(|it| it.half > 0).cloned());
        });
        now.renew_intrinsics(&self.program);
    }
}

impl Engine<'_> {
    /// The card that gives an object a second face of this layout.
    pub(in crate::engine) fn frame_with(&self, layout: Layout, id: ObjectId) -> Option<CardId> {
        self.state.characteristics(id).frame_of.filter(|card| self.program[*card].layout == layout)
    }

    /// 722.3a, 722.3b
    pub(in crate::engine) fn set_prepared(&mut self, id: ObjectId, is_prepared: bool) -> Run<()> {
        let was_prepared = self.state.object(id).traits.contains(Trait::Prepared);
        if !is_prepared {
            self.state.object_mut(id).traits.remove(Trait::Prepared);
        } else if was_prepared || self.frame_with(Layout::Prepare, id).is_none() {
            return Ok(());
        } else {
            self.state.object_mut(id).traits.insert(Trait::Prepared);
            self.state.notes_mut().prepared.push((id, None));
        }
        self.keep_prepare_spells();
        self.refresh()
    }

    /// Keeps a copy in exile for each prepared permanent on the battlefield, and no other (722.3c).
    pub(super) fn keep_prepare_spells(&mut self) {
        if self.state.notes.prepared.is_empty() {
            return;
        }
        let mut kept = Vec::new();
        for (id, mut copy) in self.state.notes.prepared.clone() {
            let object = self.state.object(id);
            let is_prepared = object.departure.is_none() && object.traits.contains(Trait::Prepared);
            if !is_prepared || object.phased_out.is_some() {
                if let Some(copy) = copy.take().filter(|it| self.state.object(*it).is_present()) {
                    self.state.retire(copy, None, 0, 0);
                }
            } else if copy.is_none()
                && !object.entering
                && let Some(card) = self.frame_with(Layout::Prepare, id)
            {
                let spell = Characteristics {
                    frame_of: None,
                    ..Characteristics::clone(self.catalog.face(card, 1))
                };
                let made = self.state.add_object(Object::new(
                    Kind::SpellCopy,
                    Arc::new(spell),
                    self.state.controller(id),
                    Zone::Exile,
                ));
                self.state.place(made, None);
                copy = Some(made);
            }
            kept.extend(is_prepared.then_some((id, copy)));
        }
        self.state.notes_mut().prepared = kept;
    }

    /// The copies that a player may cast, each after its permanent.
    pub(super) fn prepare_spells(
        &self,
        player: PlayerId,
    ) -> impl Iterator<Item = (ObjectId, ObjectId)> {
        let all = self.state.notes.prepared.iter().filter_map(|(id, copy)| Some((*id, (*copy)?)));
        all.filter(move |(id, _)| self.state.controller(*id) == player)
    }

    /// Makes an entering meld card and another card one permanent (701.42a, 712.8g).
    pub(in crate::engine) fn meld(&mut self, id: ObjectId, partner: ObjectId) {
        let (object, other) = (self.state.object(id), self.state.object(partner));
        let card = object.card.filter(|it| {
            object.entering && other.kind == Kind::Card && self.program[*it].layout == Layout::Meld
        });
        let Some(card) = card else { return };
        let mut whole = Characteristics::clone(self.catalog.face(card, 1));
        whole.mana_value += other.printed.mana_value;
        let characteristics = Arc::new(whole);
        let components = vec![Form { characteristics: characteristics.clone(), card: None }];
        let merged =
            Merged { characteristics, components, others: vec![partner], own_kind: object.kind };
        self.state.object_mut(id).merged = Some(Arc::new(merged));
        self.state.retire(partner, Some(id), 0, 0);
        self.state.stale = true;
    }
}
