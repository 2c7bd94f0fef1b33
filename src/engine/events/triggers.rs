//! Matching events and states against triggered abilities (603).

use super::listeners::{Class, Code, Listener};
use crate::engine::Characteristics;
use crate::engine::*;
use crate::ir::{
    AbilityId, AbilityKind, Counter, CounterName, Does, EventKind as Kind, Field, Node, NodeId,
    Trigger, Zone,
};

/// A trigger, and the places of the events that it matched: in their batch until they happen, and
/// then in the history.
pub(super) struct Match {
    listener: Listener,
    events: smallvec::SmallVec<[usize; 2]>,
    /// What its events have in common, if it triggers once for each such thing.
    group: Value,
    /// How often it triggers, if that was asked before its event happened (603.10).
    times: Option<i64>,
}

impl Match {
    /// `places` has the place in the history of each event of the batch that happened.
    pub fn follow(&mut self, places: &[Option<usize>]) {
        self.events = self.events.iter().filter_map(|at| places[*at]).collect();
    }
}

/// 603.10
fn looks_back(kind: Kind) -> bool {
    matches!(kind, Kind::MOVES | Kind::DESTROYED | Kind::COUNTERED | Kind::PHASES_OUT)
        || matches!(kind, Kind::DETACHES | Kind::LOSES)
}

impl Engine<'_> {
    pub(super) fn match_looking_back(&mut self, ready: &[Event]) -> Run<Vec<Match>> {
        let mut matches = Vec::new();
        for (at, event) in ready.iter().enumerate().filter(|(_, event)| looks_back(event.kind)) {
            if self.may_trigger(event) {
                self.match_event(event, at, &mut matches)?;
            }
        }
        for matched in &mut matches {
            matched.times = Some(
                self.times_triggered(&matched.listener.frame.context, &ready[matched.events[0]])?,
            );
        }
        Ok(matches)
    }

    pub(super) fn match_after(
        &mut self,
        happened: std::ops::Range<usize>,
        matches: &mut Vec<Match>,
    ) -> Run<()> {
        for at in happened {
            let event = &self.state.history[at];
            if !looks_back(event.kind) && self.may_trigger(event) {
                self.match_event(&event.clone(), at, matches)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn may_trigger(&self, event: &Event) -> bool {
        let own =
            || event.what().is_some_and(|id| self.may_watch_itself(id, event.kind, Class::Trigger));
        !self.scratch.quiet && (self.state.derived.triggers.may_hold(event.kind) || own())
    }

    fn match_event(&mut self, event: &Event, at: usize, matches: &mut Vec<Match>) -> Run<()> {
        for mut listener in self.listeners(event.kind, Class::Trigger, Some(event))? {
            let Code::Ability(def) = listener.code else { continue };
            self.spend_fuel(1)?;
            if event.kind == Kind::CHANGES_CONTROL {
                self.look_back_on_control(def, event, &mut listener.frame.context);
            }
            let (times, group) = match &self.program[def].kind {
                // What enters blocking never blocked, but the attacker becomes blocked by it (509.3d).
                AbilityKind::Triggered(trigger)
                    if event.is_entering_as_blocker()
                        && !self.is_about_the_attacker(
                            trigger.pattern,
                            listener.frame.context.this,
                            event,
                        ) =>
                {
                    (0, None)
                }
                AbilityKind::Triggered(trigger) => (
                    self.test_event(trigger.pattern, &mut listener.frame, event)?.into(),
                    self.group_of(event, trigger, self.program[def].body),
                ),
                AbilityKind::Chapter(numbers) => {
                    (chapters_reached(numbers, listener.frame.context.this, event), None)
                }
                _ => (0, None),
            };
            for _ in 0..times {
                let mut earlier = matches.iter_mut().rev().take_while(|_| group.is_some());
                match earlier.find(|it| it.listener.key == listener.key && Some(&it.group) == group)
                {
                    Some(earlier) => earlier.events.push(at),
                    None => matches.push(Match {
                        listener: listener.clone(),
                        events: smallvec::smallvec![at],
                        group: group.cloned().unwrap_or(Value::Nothing),
                        times: None,
                    }),
                }
            }
        }
        Ok(())
    }

    /// An ability about losing control of its permanent belongs to the one who lost it (603.10d).
    fn look_back_on_control(&self, def: AbilityId, event: &Event, context: &mut Context) {
        let AbilityKind::Triggered(Trigger { pattern, immediate: false, .. }) =
            self.program[def].kind
        else {
            return;
        };
        let names_loser = |node: NodeId| match &self.program[node] {
            Node::Pattern(Kind::CHANGES_CONTROL, fields) => fields
                .iter()
                .any(|(field, filter)| *field == Field::FROM && self.program[*filter] == Node::You),
            _ => false,
        };
        if let Some(loser) = event.get(Field::FROM).player()
            && event.what() == Some(context.this)
            && self.program.nodes_under(vec![pattern]).into_iter().any(names_loser)
        {
            context.hand_to(loser);
        }
    }

    fn is_about_the_attacker(&self, pattern: NodeId, this: ObjectId, block: &Event) -> bool {
        let is_the_blockers = block.what().is_some_and(|blocker| {
            blocker == this || self.state.object(this).host == Some(Thing::Object(blocker))
        });
        self.program.does(pattern, Does::NAME_ATTACKER) && !is_the_blockers
    }

    /// Events of one batch with the same group make one trigger. `None` is a trigger for each.
    fn group_of<'e>(&self, event: &'e Event, trigger: &Trigger, body: NodeId) -> Option<&'e Value> {
        let minds_attacker = || {
            let mut code = trigger.condition.into_iter().chain([body]);
            self.program.does(trigger.pattern, Does::NAME_ATTACKER)
                || code.any(|it| self.program.does(it, Does::READ_ATTACKER))
        };
        match trigger.per {
            Some(field) if !trigger.once => Some(event.get(field)),
            _ if trigger.batch || trigger.once => Some(&Value::Nothing),
            // "Whenever this blocks" is once, however many it blocks (509.3a).
            _ if event.kind == Kind::BLOCKS && !minds_attacker() => Some(event.get(Field::WHAT)),
            _ => None,
        }
    }

    /// Sets the matched abilities waiting for the stack, and gives those that do not use it.
    pub(super) fn fire(&mut self, mut matches: Vec<Match>) -> Run<Vec<Triggered>> {
        let mut immediate = Vec::new();
        matches.sort_by_key(|matched| matched.listener.stamp);
        for Match { listener: Listener { code, mut frame, key, .. }, events, times, .. } in matches
        {
            let events: Vec<Event> =
                events.into_iter().map(|at| self.state.history[at].clone()).collect();
            let (Code::Ability(ability), Some(cause)) = (code, events.first()) else { continue };
            if self.is_lost_on_arrival(ability, frame.context.this, cause) {
                continue;
            }
            let def = &self.program[ability];
            self.begin_ability(&mut frame.context, ability);
            frame.context.batch = cause.batch;
            frame.context.has_lost_this = self.is_bystander(frame.context.this, &events);
            self.lend_spells_x(cause, &mut frame.context);
            let mut at_once = def.derived.mana_ability && self.is_mana_ability_running(); // 605.4a, 605.5a
            if let AbilityKind::Triggered(trigger) = &def.kind {
                let seen = match trigger.batch {
                    true => events.iter().cloned().map(Value::Event).collect(),
                    false => Value::Event(cause.clone()),
                };
                frame.set(trigger.event, seen);
                if !self.holds_if_any(trigger.condition, &mut frame)? {
                    continue;
                }
                if trigger.once {
                    self.update_clause(key, None);
                }
                at_once |= trigger.immediate;
            }
            if !self.holds_if_any(def.only, &mut frame)? {
                continue;
            }
            if def.only.is_some() {
                self.count_use(frame.context.this, ability, frame.context.instance);
            }
            if at_once {
                immediate.push(Triggered { ability, frame });
                continue;
            }
            let times = times.map_or_else(|| self.times_triggered(&frame.context, cause), Ok)?;
            // A delayed trigger is no ability of its source (603.2d).
            let is_delayed = matches!(key, crate::engine::ListenerKey::Effect { .. });
            for time in 0..if is_delayed { times.min(1) } else { times } {
                // A limit on how often it triggers wins over an effect that adds to that (101.2).
                if time > 0 && def.only.is_some() {
                    if !self.holds_if_any(def.only, &mut frame)? {
                        break;
                    }
                    self.count_use(frame.context.this, ability, frame.context.instance);
                }
                self.spend_fuel(10)?;
                self.state.notes_mut().triggered.push(Triggered { ability, frame: frame.clone() });
            }
        }
        Ok(immediate)
    }

    /// Whether an object left along with the objects of these events, and enchanted none of them
    /// (400.7e, 400.7f).
    fn is_bystander(&self, id: ObjectId, events: &[Event]) -> bool {
        let object = self.state.object(id);
        let is_its = |event: &Event| {
            event.what().is_some_and(|what| {
                what == id
                    || object.host == Some(Thing::Object(what))
                    || Some(what) == object.departure.as_ref().and_then(|it| it.successor)
            })
        };
        object.departure.as_ref().is_some_and(|it| it.batch == events[0].batch)
            && !events.iter().any(is_its)
    }

    /// Whether a card's trigger on its own move does not look back, and the card lacks it where it
    /// has arrived (603.10a).
    fn is_lost_on_arrival(&self, ability: AbilityId, this: ObjectId, event: &Event) -> bool {
        let is_own_move = event.kind == Kind::MOVES && event.what() == Some(this);
        let Some(now) = event.get(Field::NOW).object().filter(|_| is_own_move) else {
            return false;
        };
        let looks_back =
            matches!(self.state.object(this).zone, Zone::Battlefield | Zone::Graveyard)
                || self.state.object(now).zone.is_hidden();
        let has_it =
            |card: &Characteristics| card.abilities.iter().any(|it| it.def == Some(ability));
        !looks_back
            && has_it(&self.state.object(now).printed)
            && !has_it(self.state.characteristics(now))
    }

    fn is_mana_ability_running(&self) -> bool {
        !self.scratch.activating.is_empty()
    }

    /// Gives a context its own stamp, as its ability triggers or is activated.
    pub(in crate::engine) fn begin_ability(&mut self, context: &mut Context, ability: AbilityId) {
        context.stamp = self.state.tick();
        context.ability = Some(ability);
        context.actor = context.you;
        if context.lineage == 0 {
            context.lineage = context.stamp;
        }
    }

    pub(in crate::engine) fn count_use(
        &mut self,
        object: ObjectId,
        ability: AbilityId,
        instance: u32,
    ) -> Use {
        let turn = self.state.turn.number;
        let record = self.state.object_mut(object).use_of_mut(ability, instance);
        record.in_turn = if record.turn == turn { record.in_turn + 1 } else { 1 };
        (record.turn, record.ever) = (turn, record.ever + 1);
        *record
    }

    /// 603.2d
    fn times_triggered(&mut self, context: &Context, cause: &Event) -> Run<i64> {
        let derived = &self.state.derived;
        if !derived.rules.may_hold(Kind::TRIGGERS) && !derived.replacements.may_hold(Kind::TRIGGERS)
        {
            return Ok(1);
        }
        let question = Event::of(Kind::TRIGGERS, context.this)
            .with(Field::KIND, context.keywords.inner.map(crate::ir::Word::Keyword))
            .with(Field::CAUSE, Value::Event(cause.clone()))
            .with(Field::AMOUNT, 1_i64);
        if self.is_forbidden(&question)? { Ok(0) } else { self.rule_value(question) }
    }

    /// Runs abilities that do not use the stack; as one batch, where they can be (610.3d).
    pub(super) fn run_immediately(&mut self, mut abilities: Vec<Triggered>) -> Run<()> {
        let program = self.program;
        let merge =
            abilities.iter().all(|waiting| program.is_one_batch(program[waiting.ability].body));
        let count = abilities.len();
        let run = |engine: &mut Self, at: usize| {
            let Triggered { ability, frame } = &mut abilities[at];
            engine.eval(program[*ability].body, frame)
        };
        let outer =
            (self.scratch.tapped_for_mana.take(), std::mem::take(&mut self.scratch.replaced_by));
        let result =
            self.with(|s| &mut s.paying, false, |engine| engine.run_each(count, merge, run));
        (self.scratch.tapped_for_mana, self.scratch.replaced_by) = outer;
        result.map(drop)
    }

    /// The state triggers whose conditions hold, of those that are or are not `immediate`.
    pub(in crate::engine) fn state_triggers(&mut self, immediate: bool) -> Run<Vec<Triggered>> {
        let mut found = Vec::new();
        if !self.state.derived.has_state_triggers || self.scratch.quiet {
            return Ok(found);
        }
        let in_statics = self.state_triggers_in_statics()?;
        let watchers = self.state.derived.watchers.iter();
        let printed = watchers.filter_map(|watcher| {
            Some((watcher.ability.def?, self.frame_of(watcher.object, &watcher.ability)))
        });
        let lasting = self.state.effects.iter().flat_map(|effect| effect.rules.iter().flatten());
        let lasting = lasting.filter_map(|rule| match self.program[rule.node] {
            crate::ir::Node::Listen(def) => Some((def, rule.frame.clone())),
            _ => None,
        });
        for (ability, mut frame) in printed.chain(lasting).chain(in_statics).collect::<Vec<_>>() {
            if let AbilityKind::StateTriggered { condition, immediate: is_immediate } =
                self.program[ability].kind
                && is_immediate == immediate
                && self.holds(condition, &mut frame)?
                && !self.is_waiting(frame.context.this, |waiting| waiting == ability)
            {
                self.begin_ability(&mut frame.context, ability);
                found.push(Triggered { ability, frame });
            }
        }
        Ok(found)
    }

    fn state_triggers_in_statics(&mut self) -> Run<Vec<(AbilityId, Frame)>> {
        let (program, mut clauses) = (self.program, Vec::new());
        let may_hold = |it: &&Watcher| {
            it.events == crate::ir::EventMask::ALL
                && it.ability.def.is_some_and(|def| program[def].kind == AbilityKind::Static)
        };
        for watcher in
            self.state.derived.watchers.iter().filter(may_hold).cloned().collect::<Vec<_>>()
        {
            let Some(def) = watcher.ability.def else { continue };
            self.unfold(
                program[def].body,
                &mut self.frame_of(watcher.object, &watcher.ability),
                crate::engine::script::Want::Rules(Kind::MOVES),
                &mut clauses,
            )?;
        }
        let listening = |clause| match clause {
            crate::engine::script::Clause::Rule(rule)
                if let crate::ir::Node::Listen(def) = program[rule.node] =>
            {
                Some((def, rule.frame))
            }
            _ => None,
        };
        Ok(clauses.into_iter().filter_map(listening).collect())
    }

    /// 603.8
    #[inline]
    pub(in crate::engine) fn check_state_triggers(&mut self) -> Run<()> {
        if !self.state.derived.has_state_triggers {
            return Ok(());
        }
        let found = self.state_triggers(false)?;
        if !found.is_empty() {
            self.state.notes_mut().triggered.extend(found);
        }
        Ok(())
    }

    /// Whether a `wanted` ability of an object is on the stack, or waits to be put there.
    pub(in crate::engine) fn is_waiting(
        &self,
        source: ObjectId,
        wanted: impl Fn(AbilityId) -> bool,
    ) -> bool {
        let pending = self
            .state
            .notes
            .triggered
            .iter()
            .map(|waiting| (Some(waiting.ability), &waiting.frame));
        let stacked =
            self.state.stack.iter().filter_map(|id| self.state.object(*id).stack.as_deref());
        pending
            .chain(stacked.map(|entry| (entry.ability, &entry.frame)))
            .any(|(ability, frame)| frame.context.this == source && ability.is_some_and(&wanted))
    }
}

/// 714.2b
fn chapters_reached(numbers: &[u32], saga: ObjectId, event: &Event) -> usize {
    let lore = event.get(Field::KIND).counter() == Some(Counter::Named(CounterName::LORE));
    if event.kind != Kind::GETS_COUNTERS || event.what() != Some(saga) || !lore {
        return 0;
    }
    let total = event.get(Field::TOTAL).int();
    numbers
        .iter()
        .filter(|number| (total - event.amount() + 1..=total).contains(&i64::from(**number)))
        .count()
}
