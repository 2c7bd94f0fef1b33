//! Replacement and prevention effects, and their order (614, 615, 616).

use super::listeners::{Class, Code, Listener};
use crate::engine::search::Visit;
use crate::engine::*;
use crate::ir::{AbilityDef, AbilityKind, Does, EventKind as Kind, Field, Replacement};

#[derive(Clone)]
struct Candidate<'a> {
    listener: Listener,
    def: &'a AbilityDef,
    replacement: &'a Replacement,
}

impl<'a> Engine<'a> {
    /// Gives the event as it will happen, or `None` if it will not.
    pub(in crate::engine) fn replace(&mut self, mut event: Event) -> Run<Option<Event>> {
        let answers_before = self.answers_in_trial();
        loop {
            if !self.is_possible(&event)? || self.is_forbidden(&event)? {
                return Ok(None);
            }
            let redirected = event.kind == Kind::ARRIVES
                && event.get(Field::TO).zone() != Some(crate::ir::Zone::Battlefield);
            let is_watched =
                self.may_be_replaced(event.kind, event.what()) || self.is_about_entering(&event);
            if self.scratch.quiet || !is_watched || redirected {
                return Ok(Some(event));
            }
            let listeners = self.listeners(event.kind, Class::Replacement, Some(&event))?;
            let mut candidates = self.applicable(listeners, &event)?;
            if candidates.is_empty() {
                return Ok(Some(event));
            }
            if event.kind == Kind::PRODUCES && candidates.len() > 1 {
                let mut applied = event.replaced_by.clone();
                applied.sort();
                self.visit_once(Visit {
                    answers_before,
                    applied,
                    mana: event.get(Field::MANA).clone(),
                })?;
            }
            let at = self.choose_replacement(&mut candidates, &event)?;
            match self.apply_replacement(candidates.swap_remove(at), event)? {
                Some(replaced) => event = replaced,
                None => return Ok(None),
            }
        }
    }

    pub(in crate::engine) fn may_be_replaced(&self, kind: Kind, what: Option<ObjectId>) -> bool {
        self.state.derived.replacements.may_hold(kind)
            || what.is_some_and(|id| self.may_watch_itself(id, kind, Class::Replacement))
    }

    /// Whether some replacement effect might apply to it.
    pub(in crate::engine) fn has_replacement(&mut self, event: &Event) -> Run<bool> {
        Ok(!self.listeners(event.kind, Class::Replacement, Some(event))?.is_empty())
    }

    /// Orders simultaneous events so that players choose in turn order (616.1), and so that each
    /// says which damage a shield that cannot stop it all meets first (615.7).
    pub(super) fn in_order_of_replacement(&mut self, mut events: Vec<Event>) -> Run<Vec<Event>> {
        let watched = self.state.derived.replacements;
        if events.len() < 2 || !events.iter().any(|event| watched.may_hold(event.kind)) {
            return Ok(events);
        }
        let order = self.state.in_turn_order();
        events.sort_by_cached_key(|event| {
            order.iter().position(|player| *player == self.affected_player(event))
        });
        let mut shielded = Vec::new();
        for (at, event) in events.iter().enumerate().filter(|(_, event)| event.kind == Kind::DAMAGE)
        {
            let listeners = self.listeners(Kind::DAMAGE, Class::Replacement, None)?;
            let candidates = self.applicable(listeners, event)?;
            let runs_out = |candidate: &&Candidate| {
                self.program.does(candidate.def.body, Does::ASSIGN)
                    && candidate.replacement.condition.is_some()
            };
            shielded
                .extend(candidates.iter().find(runs_out).map(|shield| (shield.listener.key, at)));
        }
        shielded.sort();
        for group in shielded.chunk_by(|a, b| a.0 == b.0) {
            for first in 0..group.len() - 1 {
                let waiting = &group[first..];
                let sources: Vec<_> = waiting
                    .iter()
                    .filter_map(|(_, at)| events[*at].get(Field::FROM).object())
                    .collect();
                let (options, player) =
                    (label_by_source(&sources), self.affected_player(&events[waiting[0].1]));
                let choice = self.ask(player, Question::Replacement, None, options.clone())?;
                let chosen = options.iter().position(|option| *option == choice).unwrap_or(0);
                events.swap(waiting[0].1, waiting[chosen].1);
            }
        }
        Ok(events)
    }

    /// What each replacement effect could make of an event next, on forks; `None` if none applies.
    pub(in crate::engine) fn every_replacement_of(
        &mut self,
        event: &Event,
    ) -> Run<Option<Vec<Event>>> {
        if !self.is_possible(event)? || self.is_forbidden(event)? {
            return Ok(Some(Vec::new()));
        }
        let listeners = self.listeners(event.kind, Class::Replacement, Some(event))?;
        let candidates = self.applicable(listeners, event)?;
        let results = std::cell::RefCell::new(Vec::new());
        for candidate in &candidates {
            let apply = |engine: &mut Self| {
                let replaced = engine.apply_replacement(candidate.clone(), event.clone())?;
                results.borrow_mut().extend(replaced);
                Ok(Value::Nothing)
            };
            // An effect that cannot be applied leads nowhere.
            let _ = self.explore(Vec::new(), false, &apply, |_, _| false)?;
        }
        Ok((!candidates.is_empty()).then(|| results.into_inner()))
    }

    /// A number that the rules ask for, after every effect on it in timestamp order (613.11).
    pub(in crate::engine) fn rule_value(&mut self, question: Event) -> Run<i64> {
        self.rule_value_since(0, question)
    }

    /// The same for a limit, which forbidding lifts until a later effect sets one.
    pub(in crate::engine) fn limit_or_none(&mut self, question: Event) -> Run<i64> {
        for mut rule in self
            .listeners(question.kind, Class::Rule(crate::ir::Rule::Forbid), None)?
            .into_iter()
            .rev()
        {
            if let Code::Rule(node) = rule.code
                && let crate::ir::Node::Primitive(_, arguments) = &self.program[node]
                && self.test_event(arguments[0], &mut rule.frame, &question)?
            {
                return self
                    .rule_value_since(rule.stamp, question.with(Field::AMOUNT, i64::MAX / 2));
            }
        }
        self.rule_value(question)
    }

    fn rule_value_since(&mut self, stamp: u32, mut question: Event) -> Run<i64> {
        let listeners = self.listeners(question.kind, Class::Replacement, None)?;
        for listener in listeners.into_iter().filter(|it| it.stamp >= stamp) {
            if let Some(candidate) = self.applicable(vec![listener], &question)?.pop() {
                match self.apply_replacement(candidate, question)? {
                    Some(edited) => question = edited,
                    None => return Ok(0),
                }
            }
        }
        Ok(question.amount())
    }

    /// The same, for a question that says only what or whom it is about.
    #[inline]
    pub(in crate::engine) fn number_for(
        &mut self,
        usual: i64,
        kind: Kind,
        about: Thing,
    ) -> Run<i64> {
        if !self.may_be_replaced(kind, None) {
            return Ok(usual);
        }
        let question = match about {
            Thing::Player(player) => Event::by(kind, player),
            Thing::Object(object) => Event::of(kind, object),
        };
        self.rule_value(question.with(Field::AMOUNT, usual))
    }

    /// Applies an object's own mandatory replacements, and no others.
    pub(in crate::engine) fn apply_own_replacements(&mut self, event: Event) -> Run<()> {
        let mut own = Vec::new();
        self.own_listeners(&event, Class::Replacement, &mut own)?;
        for candidate in self.applicable(own, &event)? {
            if !candidate.replacement.optional
                && !self.program.does(candidate.def.body, Does::COPY_ON_ENTRY)
            {
                self.apply_replacement(candidate, event.clone())?;
            }
        }
        Ok(())
    }

    /// Applies the "as this is turned face up" abilities that it lacked until now (708.11).
    pub(super) fn apply_as_turned_up(&mut self, event: Event) -> Run<()> {
        let mut own = self.listeners(event.kind, Class::Replacement, Some(&event))?;
        own.retain(|listener| Some(listener.frame.context.this) == event.what());
        for candidate in self.applicable(own, &event)? {
            self.apply_replacement(candidate, event.clone())?;
        }
        Ok(())
    }

    fn applicable(&mut self, listeners: Vec<Listener>, event: &Event) -> Run<Vec<Candidate<'a>>> {
        let mut candidates = Vec::new();
        if listeners.is_empty() {
            return Ok(candidates);
        }
        let shared = Value::Event(event.clone());
        for mut listener in listeners {
            let Code::Ability(id) = listener.code else { continue };
            let def = &self.program[id];
            let AbilityKind::Replacement(replacement) = &def.kind else { continue };
            let frame = &mut listener.frame;
            if event.replaced_by.contains(&listener.key)
                || !self.test(replacement.pattern, frame, &shared)?
            {
                continue;
            }
            frame.set(replacement.event, shared.clone());
            self.lend_spells_x(event, &mut frame.context);
            if self.holds_if_any(replacement.condition, frame)?
                && self.holds_if_any(def.only, frame)?
            {
                candidates.push(Candidate { listener, def, replacement });
            }
        }
        Ok(candidates)
    }

    /// An ability about its own permanent entering uses the spell's X (107.3m), and one about
    /// its being turned up the X that was paid for that (702.37f).
    pub(super) fn lend_spells_x(&self, event: &Event, context: &mut Context) {
        if matches!(event.kind, Kind::ARRIVES | Kind::TURNS_FACE_UP)
            && event.what() == Some(context.this)
            && context.home.object == context.this
            && let Some(cast) = &self.state.object(context.this).cast
        {
            context.home.x = cast.x;
        }
    }

    /// 616.1
    fn affected_player(&self, event: &Event) -> PlayerId {
        let field = match event.kind {
            Kind::DAMAGE => Field::TO,
            _ if event.get(Field::WHAT).is_nothing() => Field::WHO,
            _ => Field::WHAT,
        };
        match event.get(field).thing() {
            Some(Thing::Player(player)) => player,
            Some(Thing::Object(object)) => self.state.controller(object),
            None => self.state.turn.active,
        }
    }

    fn choose_replacement(&mut self, candidates: &mut Vec<Candidate>, event: &Event) -> Run<usize> {
        // 616.1b, 616.1c
        for first in [Does::EDIT_CONTROLLER, Does::COPY_ON_ENTRY] {
            let goes_first = |candidate: &Candidate| self.program.does(candidate.def.body, first);
            if candidates.iter().any(goes_first) {
                candidates.retain(goes_first);
            }
        }
        let sources: Vec<_> =
            candidates.iter().map(|candidate| candidate.listener.frame.context.this).collect();
        // A stop for this would show that a player holds such a card.
        if event.kind == Kind::OPENING_HAND {
            return Ok(0);
        }
        let options = label_by_source(&sources);
        let choice = self.ask(
            self.affected_player(event),
            Question::Replacement,
            event.what(),
            options.clone(),
        )?;
        Ok(options.iter().position(|option| *option == choice).unwrap_or(0))
    }

    fn apply_replacement(&mut self, candidate: Candidate, mut event: Event) -> Run<Option<Event>> {
        let Candidate { listener: Listener { mut frame, key, code, .. }, def, replacement } =
            candidate;
        event.replaced_by.push(key);
        let recipient = (event.kind == Kind::DAMAGE).then(|| event.get(Field::TO).clone());
        frame.context.actor = frame.context.you;
        if frame.context.lineage == 0 {
            frame.context.lineage = self.state.tick();
        }
        let outer = (
            std::mem::replace(&mut self.scratch.replaced_by, event.replaced_by.clone()),
            self.scratch.replacing.replace(event),
            std::mem::take(&mut self.scratch.paying),
        );
        let mut run = |engine: &mut Self| {
            if replacement.optional {
                let possible = engine.can_begin(def.body, &frame)?;
                if !engine.ask_may(frame.context.you, frame.context.this, possible)? {
                    return Ok(false);
                }
            }
            if let (Code::Ability(id), Some(_)) = (code, def.only) {
                engine.count_use(frame.context.this, id, frame.context.instance);
            }
            if replacement.once && recipient.is_some() {
                engine.scratch.spent.push(key);
            } else if replacement.once {
                engine.update_clause(key, None);
            }
            match engine.scratch.replacing.clone().filter(|_| recipient.is_some()) {
                Some(damage) => {
                    engine.replace_damage((def.body, replacement, key), &damage, &mut frame)?
                }
                None => _ = engine.eval(def.body, &mut frame)?,
            }
            Ok(true)
        };
        let applied = run(self);
        let mut event = std::mem::replace(&mut self.scratch.replacing, outer.1);
        // Damage is not redirected to what cannot take it (614.9).
        if let (Some(damage), Some(recipient)) = (&mut event, recipient)
            && !damage.get(Field::TO).thing().is_some_and(|to| self.can_be_damaged(to))
        {
            damage.set(Field::TO, recipient);
        }
        (self.scratch.replaced_by, self.scratch.paying) = (outer.0, outer.2);
        if !applied? {
            return Ok(event);
        }
        if !replacement.once {
            frame.set(replacement.event, Value::Nothing);
            self.update_clause(key, Some(frame.locals));
        }
        if let Some(arrival) = event.as_ref().filter(|event| event.kind == Kind::ARRIVES) {
            self.set_entering_controller(arrival);
        }
        self.refresh()?;
        Ok(event.filter(|_| replacement.keeps_event))
    }
}

/// Names each of several abilities by its source and its place among that source's.
pub(in crate::engine) fn label_by_source(sources: &[ObjectId]) -> Vec<Choice> {
    let mut seen = std::collections::BTreeMap::<ObjectId, u16>::new();
    let label = |source: &ObjectId| {
        let count = seen.entry(*source).or_default();
        *count = count.saturating_add(1);
        Choice::Ability { source: *source, nth: *count - 1 }
    };
    sources.iter().map(label).collect()
}
