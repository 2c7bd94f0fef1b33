//! The combat damage step (510).

use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{EventKind, Field, Step, Trait};

/// Help with any further blockers that several tramplers share is not counted on.
const MOST_SHARED_BLOCKERS: usize = 12;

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
        let shares_blockers = |id: &ObjectId| {
            self.state.object(*id).blocking.as_ref().is_some_and(|blocked| blocked.len() > 1)
        };
        let has_shared_blocker = self.state.turn.blockers.iter().any(shares_blockers);
        if has_shared_blocker {
            // Tramplers come last, so that only other tramplers can still help them.
            let has = |id: &ObjectId, wanted| self.state.has_trait(*id, wanted);
            fighters.sort_by_key(|id| {
                let tramples = has(id, Trait::AssignsExcessDamage);
                (
                    self.state.object(*id).attack.is_none(),
                    tramples,
                    tramples && !has(id, Trait::DamageIsLethal),
                )
            });
        }
        let mut amounts = Vec::with_capacity(fighters.len());
        for source in fighters {
            let power = self.state.characteristics(source).power;
            let amount =
                self.number_for(power, EventKind::ASSIGNS_DAMAGE, Thing::Object(source))?;
            amounts.extend((amount > 0).then_some((source, amount)));
        }
        let (mut events, mut promised) = (Vec::new(), Vec::new());
        for (at, (source, amount)) in amounts.iter().enumerate() {
            let later = if has_shared_blocker { &amounts[at + 1..] } else { &[] };
            self.assign_damage((*source, *amount), later, &mut promised, &mut events)?;
        }
        // A player may have left the game meanwhile.
        let is_there = |id| self.state.object(id).is_present();
        events.retain(|event| event.get(Field::FROM).object().is_some_and(is_there));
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

    /// `promised` has the blockers that must be assigned lethal damage, as some has gone past them.
    /// The `later` creatures can make that up (702.19b).
    fn assign_damage(
        &mut self,
        (source, mut left): (ObjectId, i64),
        later: &[(ObjectId, i64)],
        promised: &mut Vec<ObjectId>,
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
        let attacked = object.attack.and_then(|attack| self.still_attacked(attack));
        let may_go_past = object.attack.is_some_and(|it| it.blocked == Some(true))
            && self.state.has_trait(source, Trait::MayAssignAsUnblocked);
        let goes_past = may_go_past && self.ask_may(self.state.controller(source), source, true)?;
        let (opponents, beyond) =
            if goes_past { (Vec::new(), attacked) } else { (opponents, beyond) };
        let lethal: Vec<i64> =
            opponents.iter().map(|id| self.lethal_damage(source, *id, events)).collect();
        let owed = lethal.iter().copied().fold(0, i64::saturating_add);
        let player = self.state.controller(source);
        let assign = |engine: &mut Self, events: &mut Vec<Event>, to: Thing, (low, high), usual| {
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
        promised.retain(|id| opponents.contains(id) || !later.is_empty());
        if let Some(beyond) = beyond {
            let others = promised.iter().filter(|id| !opponents.contains(id));
            let all: Vec<_> = others.chain(&opponents).copied().collect();
            let most = left
                - self.shortfall(source, later, events, &all, &|some| {
                    some.iter().any(|it| opponents.contains(it))
                });
            let least = if opponents.is_empty() { left } else { 0 };
            let through = assign(self, events, beyond, (least, most.max(0)), (left - owed).max(0))?;
            if through > 0 && !opponents.is_empty() {
                promised.retain(|id| !opponents.contains(id));
                promised.extend(&opponents);
            }
            left -= through;
        }
        for (at, opponent) in opponents.iter().enumerate() {
            let (earlier, rest) = (&opponents[..at], &opponents[at + 1..]);
            let has_later = |some: &[ObjectId]| some.iter().any(|it| rest.contains(it));
            let open: Vec<_> = promised
                .iter()
                .copied()
                .filter(|id| !earlier.contains(id) || !later.is_empty())
                .collect();
            let least = self.shortfall(source, later, events, &open, &|some| {
                some.contains(opponent) && !has_later(some)
            });
            let kept = self.shortfall(source, later, events, &open, &|some| {
                !some.contains(opponent) && has_later(some)
            });
            let range = if rest.is_empty() {
                (left, left)
            } else {
                (least.min(left), (left - kept).max(least.min(left)))
            };
            left -= assign(
                self,
                events,
                Thing::Object(*opponent),
                range,
                lethal[at].clamp(range.0, range.1),
            )?;
        }
        Ok(())
    }

    /// The most that any `wanted` group of these blockers needs from `source` for lethal damage, with
    /// all the help that the `later` attackers can give it.
    fn shortfall(
        &self,
        source: ObjectId,
        later: &[(ObjectId, i64)],
        assigned: &[Event],
        blockers: &[ObjectId],
        wanted: &dyn Fn(&[ObjectId]) -> bool,
    ) -> i64 {
        let is_deadly = |id: ObjectId| self.state.has_trait(id, Trait::DamageIsLethal);
        let helps = |helper: ObjectId, blocker: &ObjectId| {
            let mut blocked = self.state.object(*blocker).blocking.iter().flatten();
            blocked.any(|id| *id == helper) && is_deadly(helper) == is_deadly(source)
        };
        let need = |group: &[ObjectId]| {
            let lethal = group.iter().map(|id| self.lethal_damage(source, *id, assigned));
            lethal.fold(0, i64::saturating_add)
        };
        let is_shared = |id: &ObjectId| later.iter().any(|(helper, _)| helps(*helper, id));
        let (mut shared, mut own): (Vec<_>, Vec<_>) = blockers.iter().copied().partition(is_shared);
        own.extend(shared.drain(shared.len().min(MOST_SHARED_BLOCKERS)..));
        // Hall's condition. A blocker that nobody else can reach only adds to what a group needs.
        let groups = (0..1_u32 << shared.len()).map(|bits| {
            let members = shared.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
            let mut group: Vec<_> = members.map(|(_, id)| *id).collect();
            let helpers =
                later.iter().filter(|(helper, _)| group.iter().any(|id| helps(*helper, id)));
            let help = helpers.map(|(_, amount)| *amount).fold(0, i64::saturating_add);
            // Those that make it wanted are added first, and then those that leave it so.
            for id in own
                .iter()
                .filter(|id| wanted(&[**id]))
                .chain(own.iter().filter(|id| !wanted(&[**id])))
            {
                group.push(*id);
                if !wanted(&group) {
                    group.pop();
                }
            }
            if wanted(&group) { need(&group) - help } else { 0 }
        });
        groups.fold(0, i64::max)
    }
}
