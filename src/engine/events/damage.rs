//! What damage can be dealt to, and its results (120).

use crate::engine::*;
use crate::ir::{CardType, Counter, CounterName, EventKind as Kind, Field, Trait};

impl Engine<'_> {
    /// 120.1a
    pub(in crate::engine) fn can_be_damaged(&self, thing: Thing) -> bool {
        match thing {
            Thing::Player(player) => self.state.is_playing(player),
            Thing::Object(id) => {
                let now = self.state.characteristics(id);
                let kinds = [CardType::Creature, CardType::Planeswalker, CardType::Battle];
                self.state.object(id).is_permanent() && kinds.into_iter().any(|kind| now.is(kind))
            }
        }
    }

    /// 120.4a, 120.10
    pub(super) fn note_excess_damage(&self, ready: &mut [Event]) {
        let mut taken = smallvec::SmallVec::<[(ObjectId, i64); 8]>::new();
        for damage in ready.iter_mut().filter(|event| event.kind == Kind::DAMAGE) {
            let Some((source, id)) =
                damage.get(Field::FROM).object().zip(damage.get(Field::TO).object())
            else {
                continue;
            };
            let CurrentObject { object, now, .. } = self.state.look_at(id);
            let counted = |name| object.counters.count(Counter::Named(name));
            let most =
                if self.state.has_trait(source, Trait::DamageIsLethal) { 1 } else { i64::MAX };
            let bearable = [
                (CardType::Creature, now.toughness.saturating_sub(object.damage).min(most)),
                (CardType::Planeswalker, counted(CounterName::LOYALTY)),
                (CardType::Battle, counted(CounterName::DEFENSE)),
            ];
            let bearable =
                bearable.into_iter().filter(|it| now.is(it.0)).map(|it| it.1).min().unwrap_or(0);
            let at = taken.iter().position(|it| it.0 == id).unwrap_or_else(|| {
                taken.push((id, 0));
                taken.len() - 1
            });
            let excess = damage.amount() - bearable.saturating_sub(taken[at].1).max(0);
            taken[at].1 = taken[at].1.saturating_add(damage.amount());
            if excess > 0 {
                damage.set(Field::EXCESS_DAMAGE, excess);
            }
        }
    }

    /// A replacement of the life lost sees the life that the same damage gains (120.4c).
    pub(super) fn prepare_results_of_damage(&mut self, ready: &mut Vec<Event>) -> Run<()> {
        let (gains, rest): (Vec<_>, Vec<_>) = self
            .results_of_damage(ready)?
            .into_iter()
            .partition(|result| result.kind == Kind::GAINS_LIFE);
        let from = ready.len();
        gains.into_iter().try_for_each(|gain| self.prepare(gain, ready))?;
        let mut gained: Vec<_> =
            ready[from..].iter().filter_map(|gain| Some((gain.who()?, gain.amount()))).collect();
        for (player, amount) in &mut gained {
            let life = &mut self.state.player_mut(*player).life;
            *amount = life.saturating_add(*amount) - *life;
            *life += *amount;
        }
        let prepared = rest.into_iter().try_for_each(|result| self.prepare(result, ready));
        for (player, amount) in gained {
            let life = &mut self.state.player_mut(player).life;
            *life = life.saturating_sub(amount);
        }
        prepared
    }

    /// The life and counters that damage leads to (120.3, 120.4c).
    fn results_of_damage(&self, ready: &[Event]) -> Run<Vec<Event>> {
        let mut results: Vec<Event> = Vec::new();
        for damage in ready.iter().filter(|event| event.kind == Kind::DAMAGE) {
            let (Some(source), Some(to)) =
                (damage.get(Field::FROM).object(), damage.get(Field::TO).thing())
            else {
                continue;
            };
            let (amount, dealer) = (damage.amount(), self.state.controller(source));
            let has = |wanted| self.state.has_trait(source, wanted);
            let counters = |kind, amount| {
                self.counters_event(to, kind, amount, dealer).with(Field::BY_EFFECT, false)
            };
            let mut own = Vec::new();
            match to {
                Thing::Player(_) if has(Trait::DamageAsPoison) => {
                    own.push(counters(Counter::Named(CounterName::POISON), amount))
                }
                Thing::Player(player) => {
                    own.push(Event::by(Kind::LOSES_LIFE, player).with(Field::BY_DAMAGE, true))
                }
                Thing::Object(id) => {
                    let now = self.state.characteristics(id);
                    if now.is(CardType::Creature) && has(Trait::DamageAsCounters) {
                        own.push(counters(Counter::Size(-1, -1), amount));
                    }
                    for (kind, name) in [
                        (CardType::Planeswalker, CounterName::LOYALTY),
                        (CardType::Battle, CounterName::DEFENSE),
                    ] {
                        own.extend(now.is(kind).then(|| counters(Counter::Named(name), -amount)));
                    }
                }
            }
            if has(Trait::DamageGainsLife) {
                own.push(Event::by(Kind::GAINS_LIFE, dealer).with(Field::SOURCE, source));
            }
            for result in own {
                let merges = |earlier: &Event| {
                    let alike = [Field::WHO, Field::WHAT, Field::KIND, Field::SOURCE];
                    earlier.kind == result.kind
                        && alike.into_iter().all(|field| earlier.get(field) == result.get(field))
                };
                let at = results.iter().position(merges).unwrap_or(results.len());
                self.spend_fuel(at / 16)?;
                match results.get_mut(at) {
                    Some(earlier) => {
                        earlier.set(Field::AMOUNT, earlier.amount().saturating_add(amount))
                    }
                    None => results.push(result.with(Field::AMOUNT, amount)),
                }
            }
        }
        Ok(results)
    }

    pub(super) fn apply_damage(&mut self, event: &Event) {
        let Some(source) = event.get(Field::FROM).object() else { return };
        match event.get(Field::TO).thing() {
            Some(Thing::Object(id)) if self.state.characteristics(id).is(CardType::Creature) => {
                let marked = if self.state.has_trait(source, Trait::DamageAsCounters) {
                    0
                } else {
                    event.amount()
                };
                let lethal = self.state.has_trait(source, Trait::DamageIsLethal);
                let object = self.state.object_mut(id);
                object.damage = object.damage.saturating_add(marked);
                object.lethally_touched |= lethal;
                self.state.version.is_calm = false;
            }
            Some(Thing::Player(player))
                if event.flag(Field::COMBAT) && self.state.is_commander(source) =>
            {
                let commander = self.state.object(source).identity;
                let taken = &mut self.state.player_mut(player).commander_damage;
                match taken.iter_mut().find(|(card, _)| *card == commander) {
                    Some((_, total)) => *total = total.saturating_add(event.amount()),
                    None => taken.push((commander, event.amount())),
                }
            }
            _ => {}
        }
    }
}
