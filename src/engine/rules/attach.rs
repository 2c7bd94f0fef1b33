//! What can be attached to what (301.5, 303.4).

use crate::engine::*;
use crate::ir::{AbilityKind, CardType, EventKind, Field, Subtype, Trait};

impl Engine<'_> {
    fn enchant_filters(&self, aura: ObjectId) -> Vec<Bound> {
        let filter = |ability: &Ability| {
            let def = &self.program[ability.def?];
            let slot = def.slots.first().filter(|_| matches!(def.kind, AbilityKind::AttachesTo))?;
            Some(Bound { node: slot.filter, frame: self.frame_of(aura, ability) })
        };
        self.state.characteristics(aura).abilities.iter().filter_map(filter).collect()
    }

    /// Whether its types and its enchant abilities let it be attached there.
    pub(in crate::engine) fn fits_on(&mut self, id: ObjectId, host: Thing) -> Run<bool> {
        let now = self.state.characteristics(id).clone();
        let is_there = match host {
            Thing::Player(player) => self.state.is_playing(player),
            Thing::Object(host) => host != id && self.state.object(host).is_present(),
        };
        let is_being = now.is(CardType::Battle)
            || now.is(CardType::Creature) && !self.state.has_trait(id, Trait::AttachesAsCreature);
        let permanent = host.object().filter(|host| self.state.object(*host).is_permanent());
        let is_on = |kind| permanent.is_some_and(|host| self.state.characteristics(host).is(kind));
        if !is_there || is_being {
            return Ok(false);
        }
        if !now.subtypes.contains(&Subtype::AURA) {
            return Ok(now.subtypes.contains(&Subtype::EQUIPMENT) && is_on(CardType::Creature)
                || now.subtypes.contains(&Subtype::FORTIFICATION) && is_on(CardType::Land));
        }
        for mut filter in self.enchant_filters(id) {
            if !self.test(filter.node, &mut filter.frame, &host.into())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(in crate::engine) fn can_be_on(&mut self, id: ObjectId, host: Thing) -> Run<bool> {
        Ok(self.fits_on(id, host)?
            && !self.is_forbidden(&Event::of(EventKind::ATTACHES, id).with(Field::TO, host))?)
    }

    pub(in crate::engine) fn possible_hosts(&mut self, aura: ObjectId) -> Run<Vec<Value>> {
        let Some(mut filter) = self.enchant_filters(aura).into_iter().next() else {
            return Ok(Vec::new());
        };
        let mut hosts = Vec::new();
        for host in self.select(filter.node, &mut filter.frame)?.iter().filter_map(Value::thing) {
            if self.can_be_on(aura, host)? {
                hosts.push(host.into());
            }
        }
        Ok(hosts)
    }
}
