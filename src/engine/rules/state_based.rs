//! State-based actions (704).

use crate::engine::*;
use crate::ir::{
    AbilityKind, CardType, Cause, Counter, CounterName, EventKind, Field, Subtype, Supertype,
    Trait, Zone,
};
use std::collections::BTreeMap;

const LETHAL_POISON: i64 = 10;
const LETHAL_COMMANDER_DAMAGE: i64 = 21;

fn to_graveyard(id: ObjectId) -> Event {
    Event::moving(id, Zone::Graveyard, Cause::RULE)
}

impl Engine<'_> {
    /// Performs all that apply, at once (704.3). Says whether any did.
    pub(super) fn perform_state_based_actions(&mut self) -> Run<bool> {
        self.refresh()?;
        let Version { now, settled, .. } = self.state.version;
        let acted = (settled != Some(now) || !self.takes_shortcuts()) && self.check_game()?;
        let followed = self.state.derived.has_state_triggers && self.follow_state_rules()?;
        Ok(acted || followed)
    }

    fn check_game(&mut self) -> Run<bool> {
        self.keep_prepare_spells();
        let version = self.state.version.now;
        if self.state.players_left() < self.state.players.len() {
            self.exile_orphans()?;
        }
        let mut events = self.losses();
        let mut acted = self.tidy_strays(&mut events)?;
        let mut permanents = Vec::new();
        if !self.state.version.is_calm || !self.takes_shortcuts() {
            let is_suspect = |id: &&ObjectId| {
                self.state.look_at(**id).needs_state_based_check() || !self.takes_shortcuts()
            };
            permanents.extend(self.state.battlefield.scan().filter(is_suspect));
            self.state.version.is_calm = permanents.is_empty();
        }
        if permanents.is_empty() && events.is_empty() {
            self.state.version.settled = Some(version);
            return Ok(acted);
        }
        // Whether something may stay attached can depend on anything.
        let has_attachments = permanents.iter().any(|id| self.state.object(*id).host.is_some());
        let doomed = self.superseded(&permanents)?;
        let mut cancelling = Vec::new();
        for id in permanents {
            if self.state.object(id).counters.opposed_pairs() > 0 {
                cancelling.push(id);
            }
            events.extend(if doomed.contains(&id) {
                Some(to_graveyard(id))
            } else {
                self.fate_of(id)?
            });
            if self.state.object(id).lethally_touched {
                self.state.object_mut(id).lethally_touched = false;
            }
        }
        if events.is_empty() && !has_attachments {
            self.state.version.settled = Some(version);
        }
        // What is forbidden, such as destroying the indestructible, is not performed.
        let before = (self.state.history.len(), self.state.effects.len());
        self.perform(events)?;
        acted |= before != (self.state.history.len(), self.state.effects.len())
            || !cancelling.is_empty();
        self.cancel_counters(cancelling)?;
        Ok(acted)
    }

    /// The state-based actions that scripts define.
    fn follow_state_rules(&mut self) -> Run<bool> {
        let mut acted = false;
        for mut rule in self.state_triggers(true)? {
            let before = self.state.history.len();
            if let AbilityKind::StateTriggered { condition, .. } = self.program[rule.ability].kind
                && self.holds(condition, &mut rule.frame)?
            {
                self.eval(self.program[rule.ability].body, &mut rule.frame)?;
                acted |= before != self.state.history.len()
                    || !self.holds(condition, &mut rule.frame)?;
            }
        }
        Ok(acted)
    }

    /// 704.5a-c, 704.6c
    fn losses(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for id in self.state.seats_from(self.state.turn.active) {
            let player = self.state.player(id);
            let lost = player.life <= 0
                || player.drew_from_nothing
                || player.counters.count(Counter::Named(CounterName::POISON)) >= LETHAL_POISON
                || player
                    .commander_damage
                    .iter()
                    .any(|(_, taken)| *taken >= LETHAL_COMMANDER_DAMAGE);
            if lost && player.status == Status::Playing {
                self.state.player_mut(id).drew_from_nothing = false;
                events.push(Event::by(EventKind::LOSES, id));
            }
        }
        events
    }

    /// Tokens and copies cease to exist (704.5d, 704.5e), and commanders may go home (704.6d).
    fn tidy_strays(&mut self, events: &mut Vec<Event>) -> Run<bool> {
        if self.state.notes.strays.is_empty() {
            return Ok(false);
        }
        let mut acted = false;
        for id in std::mem::take(&mut self.state.notes_mut().strays) {
            let Object { kind, owner, .. } = *self.state.object(id);
            if !self.state.object(id).is_present() {
                continue;
            }
            if kind != Kind::Card {
                self.state.retire(id, None, 0, 0);
                acted = true;
            } else if self.ask_may(owner, id, true)? {
                events.push(Event::moving(id, Zone::Command, Cause::RULE));
            }
        }
        Ok(acted)
    }

    /// The legends, world permanents and Roles that give way to others (704.5j, 704.5k, 704.5z).
    fn superseded(&mut self, permanents: &[ObjectId]) -> Run<Vec<ObjectId>> {
        let mut legends =
            BTreeMap::<(Option<usize>, PlayerId, std::sync::Arc<str>), Vec<Value>>::new();
        let mut rivals = BTreeMap::<_, Vec<(u32, ObjectId)>>::new();
        let order = self.state.in_turn_order();
        for id in permanents.iter().copied() {
            let (object, now) = (self.state.object(id), self.state.characteristics(id));
            if let Some(name) =
                now.name.as_ref().filter(|_| now.supertypes.contains(Supertype::Legendary))
            {
                let place = order.iter().position(|player| *player == object.controller);
                legends
                    .entry((place, object.controller, name.clone()))
                    .or_default()
                    .push(id.into());
            }
            let role = now
                .subtypes
                .contains(&Subtype::ROLE)
                .then_some(Some((object.host, object.controller)));
            for group in
                now.supertypes.contains(Supertype::World).then_some(None).into_iter().chain(role)
            {
                rivals.entry(group).or_default().push((object.timestamp, id));
            }
        }
        let mut doomed = Vec::new();
        for mut group in rivals.into_values() {
            group.sort_unstable();
            doomed.extend(group.into_iter().rev().skip(1).map(|(_, id)| id));
        }
        for ((_, player, _), all) in legends.into_iter().filter(|(_, group)| group.len() > 1) {
            let mut group = Vec::new();
            for legend in all {
                if !self.is_forbidden(&Event::of(EventKind::LEGEND_RULE, legend.clone()))? {
                    group.push(legend);
                }
            }
            if group.len() < 2 {
                continue;
            }
            let kept = self.choose_one(player, None, group.clone())?;
            doomed.extend(group.iter().filter(|legend| **legend != kept).filter_map(Value::object));
        }
        Ok(doomed)
    }

    fn fate_of(&mut self, id: ObjectId) -> Run<Option<Event>> {
        let (object, now) = (self.state.object(id), self.state.characteristics(id));
        let count = |name| object.counters.count(Counter::Named(name));
        let is_chapter =
            |def: crate::ir::AbilityId| matches!(self.program[def].kind, AbilityKind::Chapter(_));
        let (creature, battle, siege) = (
            now.is(CardType::Creature),
            now.is(CardType::Battle),
            now.subtypes.contains(&Subtype::SIEGE),
        );
        if creature && now.toughness <= 0 // 704.5f
            || now.is(CardType::Planeswalker) && count(CounterName::LOYALTY) == 0 // 704.5i
            || battle && count(CounterName::DEFENSE) == 0 && !(siege && self.is_waiting(id, |_| true))
        {
            return Ok(Some(to_graveyard(id)));
        }
        let last = i64::from(now.summary.final_chapter);
        if last > 0 && count(CounterName::LORE) >= last && !self.is_waiting(id, is_chapter) {
            return Ok(Some(
                Event::moving(id, Zone::Graveyard, Cause::SACRIFICING)
                    .with(Field::WHO, object.controller),
            )); // 704.5s
        }
        let is_aura = now.subtypes.contains(&Subtype::AURA)
            && !self.state.has_trait(id, Trait::ResolvesWithoutTarget);
        // 704.5g, 704.5h
        let destroyed = creature && (object.damage >= now.toughness || object.lethally_touched);
        let (host, controller, protector) = (object.host, object.controller, object.protector);
        let is_astray = match host {
            Some(host) => !self.can_be_on(id, host)?,
            None => is_aura,
        };
        if is_astray {
            return Ok(if is_aura { Some(to_graveyard(id)) } else { self.detachment(id) }); // 704.5m-p
        }
        let may_protect = |player: &PlayerId| siege != (*player == controller);
        if battle
            && !protector
                .is_some_and(|player| self.state.is_playing(player) && may_protect(&player))
        {
            // 704.5x, 704.5y
            let players = self
                .state
                .in_turn_order()
                .into_iter()
                .filter(may_protect)
                .map(Value::from)
                .collect();
            self.state.object_mut(id).protector =
                self.choose_one(controller, Some(id), players)?.player();
        }
        Ok(destroyed.then(|| Event::of(EventKind::DESTROYED, id)))
    }

    /// 704.5q. It waits for the deaths, whose last known information has both kinds (704.8).
    fn cancel_counters(&mut self, permanents: Vec<ObjectId>) -> Run<()> {
        let kinds = [Counter::Size(1, 1), Counter::Size(-1, -1)];
        let mut events = Vec::new();
        for id in permanents.into_iter().filter(|id| self.state.object(*id).is_present()) {
            let object = self.state.object(id);
            let pairs = object.counters.opposed_pairs();
            events.extend(kinds.map(|kind| {
                self.counters_event(Thing::Object(id), kind, -pairs, object.controller)
            }));
        }
        self.notify(events)
    }
}
