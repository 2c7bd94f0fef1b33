//! The combat damage step (510).

use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{EventKind, Field, Step, Trait};

impl Engine<'_> {
    pub(super) fn deal_combat_damage(&mut self) -> Run<()> {
        let blocks = |id: &&ObjectId| {
            self.state.object(**id).is_present() && self.state.object(**id).blocking.is_some()
        };
        let mut fighters = self.state.attackers();
        fighters.extend(self.state.turn.blockers.iter().filter(blocks));
        let twice = |id: &ObjectId| self.state.has_trait(*id, Trait::StrikesTwice);
        let early = |id: &ObjectId| twice(id) || self.state.has_trait(*id, Trait::StrikesEarly);
        // 510.4
        if let Some(struck) = &self.state.turn.struck_early {
            fighters.retain(|id| twice(id) || !struck.contains(id));
        } else if fighters.iter().any(early) {
            fighters.retain(early);
            let turn = self.state.turn_mut();
            turn.struck_early = Some(fighters.clone());
            turn.remaining.push(Step::Damage);
        }
        let mut events = Vec::new();
        for source in fighters {
            let power = self.state.characteristics(source).power;
            let amount =
                self.number_for(power, EventKind::ASSIGNS_DAMAGE, Thing::Object(source))?;
            if amount > 0 {
                self.assign_damage(source, amount, &mut events)?;
            }
        }
        self.perform(events).map(drop)
    }

    /// What would still be lethal, counting damage assigned already in this step (702.19b, 702.2c).
    fn lethal_damage(&self, source: ObjectId, creature: ObjectId, assigned: &[Event]) -> i64 {
        let is_deadly = |source: ObjectId| self.state.has_trait(source, Trait::DamageIsLethal);
        let mut lethal = self
            .state
            .characteristics(creature)
            .toughness
            .saturating_sub(self.state.object(creature).damage);
        for event in assigned.iter().filter(|event| event.get(Field::TO).object() == Some(creature))
        {
            lethal = if event.get(Field::FROM).object().is_some_and(is_deadly) {
                0
            } else {
                lethal.saturating_sub(event.amount())
            };
        }
        lethal.clamp(0, if is_deadly(source) { 1 } else { i64::MAX })
    }

    fn assign_damage(
        &mut self,
        source: ObjectId,
        mut left: i64,
        events: &mut Vec<Event>,
    ) -> Run<()> {
        let object = self.state.object(source);
        let is_attacking = |id: &ObjectId| {
            self.state.object(*id).is_present() && self.state.object(*id).attack.is_some()
        };
        let (opponents, beyond) = match (object.attack, &object.blocking) {
            (Some(attack), _) => {
                let gets_through = attack.blocked != Some(true)
                    || self.state.has_trait(source, Trait::AssignsExcessDamage);
                (
                    self.state.blockers_of(source),
                    self.still_attacked(attack).filter(|_| gets_through),
                )
            }
            (None, blocking) => {
                (blocking.iter().flatten().copied().filter(is_attacking).collect(), None)
            }
        };
        let lethal: Vec<i64> =
            opponents.iter().map(|id| self.lethal_damage(source, *id, events)).collect();
        let mut owed = lethal.iter().copied().fold(0, i64::saturating_add);
        let player = self.state.controller(source);
        let mut assign = |engine: &mut Self, to: Thing, (low, high): (i64, i64), usual: i64| {
            let asking = Asking {
                usual: Some(usual),
                ..Asking::new(player, Question::AssignDamage(to), Some(source))
            };
            let amount = engine.ask_number(asking, low, high)?;
            let damage =
                Event::new(EventKind::DAMAGE).with(Field::FROM, source).with(Field::TO, to);
            events.push(damage.with(Field::AMOUNT, amount).with(Field::COMBAT, true));
            Ok(amount)
        };
        let mut must_be_lethal = false;
        if let Some(beyond) = beyond {
            let excess = (left - owed).max(0);
            let through = assign(
                self,
                beyond,
                (if opponents.is_empty() { left } else { 0 }, excess),
                excess,
            )?;
            must_be_lethal = through > 0;
            left -= through;
        }
        for (at, opponent) in opponents.iter().enumerate() {
            owed = owed.saturating_sub(lethal[at]);
            let range = match (at + 1 == opponents.len(), must_be_lethal) {
                (true, _) => (left, left),
                (_, true) => (lethal[at], left - owed),
                (_, false) => (0, left),
            };
            left -=
                assign(self, Thing::Object(*opponent), range, lethal[at].clamp(range.0, range.1))?;
        }
        Ok(())
    }
}
