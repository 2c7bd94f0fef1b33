//! Finds the triggers, replacements and rules that watch a kind of event.

use crate::engine::script::{Clause, Want};
use crate::engine::*;
use crate::ir::{AbilityId, AbilityKind, EventKind, EventMask, Node, NodeId, Primitive, Rule};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Trigger,
    Replacement,
    Rule,
}

#[derive(Clone)]
pub(super) struct Listener {
    pub code: Code,
    pub frame: Frame,
    pub key: ListenerKey,
    pub stamp: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Code {
    Ability(AbilityId),
    Rule(NodeId),
}

/// A rule in force: its arguments, of which the first is a pattern, and their frame.
#[derive(Clone)]
pub(in crate::engine) struct InForce<'a> {
    pub arguments: &'a [NodeId],
    pub frame: Frame,
}

impl<'a> Engine<'a> {
    /// The frame in which an object's ability starts to run.
    pub(in crate::engine) fn frame_of(&self, object: ObjectId, ability: &Ability) -> Frame {
        let captures = ability.captures.as_deref();
        let holder = self.state.object(object);
        // X is 0 for a permanent, and the chosen number for a spell (107.3g, 107.3a).
        let x = holder
            .cast
            .as_ref()
            .filter(|_| holder.zone == crate::ir::Zone::Stack)
            .map_or(0, |cast| cast.x);
        let home = captures.and_then(|captures| captures.home).unwrap_or(Home {
            object,
            scope: ability.scope,
            x,
        });
        let you = self.state.controller(object);
        let context = Context {
            this: object,
            you,
            actor: you,
            home,
            ability: ability.def,
            keywords: ability.keywords,
            stamp: 0,
            lineage: 0,
            batch: 0,
        };
        Frame {
            context,
            locals: captures.map(|captures| captures.locals.clone()).unwrap_or_default(),
        }
    }

    pub(in crate::engine) fn index_watchers(&mut self) {
        let mut index = Derived::default();
        for id in self.possible_watchers() {
            let (object, now) = (self.state.object(id), self.state.characteristics(id));
            if object.entering || !object.is_present() {
                continue;
            }
            if object.is_rules()
                || now.summary.watches_from.contains(object.zone)
                || !object.counters.is_empty()
            {
                self.index_abilities(id, &self.abilities_and_counter_rules(id), &mut index);
            }
        }
        for effect in &self.state.effects {
            index.has_conditions |= matches!(effect.end, End::Unless(_));
            for rule in effect.rules.iter().flatten() {
                let kind = if let Node::Listen(def) = self.program[rule.node] {
                    Some(&self.program[def].kind)
                } else {
                    None
                };
                note(kind, self.program.facts(rule.node).events, &mut index);
            }
        }
        let derived = Arc::make_mut(&mut self.state.derived);
        *derived = Derived {
            changed: std::mem::take(&mut derived.changed),
            volatile: derived.volatile,
            reaches_spells: derived.reaches_spells,
            ..index
        };
    }

    fn index_abilities(&self, object: ObjectId, abilities: &[Ability], index: &mut Derived) {
        for (at, ability) in abilities.iter().enumerate() {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let is_state = matches!(def.kind, AbilityKind::StateTriggered { .. });
            let events = if is_state { EventMask::ALL } else { def.derived.events };
            if !events.is_empty() && !def.derived.watches_itself && self.works(object, def) {
                note(Some(&def.kind), events, index);
                index.watchers.push(Watcher {
                    object,
                    ability: ability.clone(),
                    copy: copy_number(abilities, at),
                    events,
                });
            }
        }
    }

    /// Who watches this kind of event, oldest first. `own` is an object whose abilities about
    /// itself count too.
    pub(super) fn listeners(
        &mut self,
        kind: EventKind,
        class: Class,
        own: Option<ObjectId>,
    ) -> Run<Vec<Listener>> {
        let derived = &self.state.derived;
        let watched = match class {
            Class::Trigger => derived.triggers,
            Class::Replacement => derived.replacements,
            Class::Rule => derived.rules,
        };
        let mut found = Vec::new();
        if watched.may_hold(kind) {
            let derived = derived.clone();
            self.spend_fuel(derived.watchers.len() / 16)?;
            for watcher in derived.watchers.iter().filter(|watcher| watcher.events.may_hold(kind)) {
                self.listen(watcher, kind, class, &mut found)?;
            }
            for effect in self.state.effects.iter().filter(|effect| effect.events.may_hold(kind)) {
                for (at, rule) in effect.rules.iter().enumerate() {
                    let key = ListenerKey::Effect { stamp: effect.stamp, clause: at as u16 };
                    let wanted = rule
                        .as_ref()
                        .filter(|rule| self.program.facts(rule.node).events.may_hold(kind));
                    found.extend(
                        wanted.and_then(|rule| self.listener_for(rule, class, key, effect.stamp)),
                    );
                }
            }
        }
        if let Some(object) = own {
            self.own_listeners(object, kind, class, &mut found)?;
        }
        found.sort_by_key(|listener| listener.stamp);
        Ok(found)
    }

    pub(super) fn may_watch_itself(&self, id: ObjectId) -> bool {
        self.state.characteristics(id).summary.watches_itself
            || !self.state.object(id).counters.is_empty()
    }

    pub(super) fn own_listeners(
        &mut self,
        object: ObjectId,
        kind: EventKind,
        class: Class,
        found: &mut Vec<Listener>,
    ) -> Run<()> {
        if !self.may_watch_itself(object) {
            return Ok(());
        }
        let abilities = self.abilities_and_counter_rules(object);
        for (at, ability) in abilities.iter().enumerate() {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let events = def.derived.events;
            if def.derived.watches_itself && events.may_hold(kind) && self.works(object, def) {
                let watcher = Watcher {
                    object,
                    ability: ability.clone(),
                    copy: copy_number(&abilities, at),
                    events,
                };
                self.listen(&watcher, kind, class, found)?;
            }
        }
        Ok(())
    }

    fn listen(
        &mut self,
        watcher: &Watcher,
        kind: EventKind,
        class: Class,
        found: &mut Vec<Listener>,
    ) -> Run<()> {
        let Watcher { object, ability, copy, .. } = watcher;
        let Some(id) = ability.def else { return Ok(()) };
        let def = &self.program[id];
        let key = |clause: usize| ListenerKey::Ability {
            object: *object,
            def: id.0,
            scope: ability.scope,
            copy: *copy,
            clause: clause as u16,
        };
        let stamp = self.state.object(*object).timestamp.max(ability.scope);
        if matches!(def.kind, AbilityKind::Static) {
            let mut clauses = Vec::new();
            self.unfold(
                def.body,
                &mut self.frame_of(*object, ability),
                Want::Rules(kind),
                &mut clauses,
            )?;
            for (at, clause) in clauses.iter().enumerate() {
                if let Clause::Rule(rule) = clause {
                    found.extend(self.listener_for(rule, class, key(at), stamp));
                }
            }
        } else if class_of(&def.kind) == class {
            found.push(Listener {
                code: Code::Ability(id),
                frame: self.frame_of(*object, ability),
                key: key(0),
                stamp,
            });
        }
        Ok(())
    }

    fn listener_for(
        &self,
        rule: &Bound,
        class: Class,
        key: ListenerKey,
        stamp: u32,
    ) -> Option<Listener> {
        let code = match self.program[rule.node] {
            Node::Listen(def) if class_of(&self.program[def].kind) == class => Code::Ability(def),
            Node::Primitive(..) if class == Class::Rule => Code::Rule(rule.node),
            _ => return None,
        };
        Some(Listener { code, frame: rule.frame.clone(), key, stamp })
    }

    /// The rules of one sort that are in force for a kind of event.
    pub(in crate::engine) fn rules(
        &mut self,
        sort: Rule,
        kind: EventKind,
    ) -> Run<Vec<InForce<'a>>> {
        let program = self.program;
        let in_force = |listener: Listener| match listener.code {
            Code::Rule(node) => match &program[node] {
                Node::Primitive(Primitive::Rule(rule), arguments) if *rule == sort => {
                    Some(InForce { arguments, frame: listener.frame })
                }
                _ => None,
            },
            Code::Ability(_) => None,
        };
        Ok(self.listeners(kind, Class::Rule, None)?.into_iter().filter_map(in_force).collect())
    }

    /// Those of them that match this event.
    pub(in crate::engine) fn rules_for(
        &mut self,
        sort: Rule,
        event: &Event,
    ) -> Run<Vec<InForce<'a>>> {
        let mut rules = self.rules(sort, event.kind)?;
        if !rules.is_empty() {
            let event = Arc::new(event.clone());
            let mut matching = Vec::new();
            for mut rule in rules {
                if self.test_event(rule.arguments[0], &mut rule.frame, &event)? {
                    matching.push(rule);
                }
            }
            rules = matching;
        }
        Ok(rules)
    }

    pub(in crate::engine) fn any_rule_matches(
        &mut self,
        rules: &mut [InForce],
        event: Event,
    ) -> Run<bool> {
        if rules.is_empty() {
            return Ok(false);
        }
        let event = Arc::new(event);
        for rule in rules {
            if self.test_event(rule.arguments[0], &mut rule.frame, &event)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(in crate::engine) fn is_forbidden(&mut self, event: &Event) -> Run<bool> {
        if !self.state.derived.rules.may_hold(event.kind) {
            return Ok(false);
        }
        let mut event = event.clone();
        self.complete(&mut event);
        Ok(!self.rules_for(Rule::Forbid, &event)?.is_empty())
    }

    pub(in crate::engine) fn is_allowed(&mut self, event: &Event) -> Run<bool> {
        Ok(!self.rules_for(Rule::Allow, event)?.is_empty())
    }

    /// Ends one clause of an effect, or keeps what it has done to its variables.
    pub(super) fn update_clause(&mut self, key: ListenerKey, locals: Option<Locals>) {
        let ListenerKey::Effect { stamp, clause } = key else { return };
        let Some(at) = self.state.effects.iter().position(|effect| effect.stamp == stamp) else {
            return;
        };
        let rule = &mut edit(&mut self.state.effects, at).rules[usize::from(clause)];
        match (rule.as_mut(), locals) {
            (Some(rule), Some(locals)) => rule.frame.locals = locals,
            _ => {
                *rule = None;
                self.state.stale = true;
            }
        }
    }
}

fn class_of(kind: &AbilityKind) -> Class {
    if matches!(kind, AbilityKind::Replacement(_)) { Class::Replacement } else { Class::Trigger }
}

fn copy_number(abilities: &[Ability], at: usize) -> u16 {
    abilities[..at].iter().filter(|earlier| earlier.def == abilities[at].def).count() as u16
}

/// Records that an ability, or with `None` a rule, watches these events.
fn note(kind: Option<&AbilityKind>, events: EventMask, index: &mut Derived) {
    match kind {
        None => index.rules |= events,
        Some(AbilityKind::Replacement(_)) => index.replacements |= events,
        Some(AbilityKind::StateTriggered { .. }) => index.has_state_triggers = true,
        Some(AbilityKind::Static) => {
            index.rules |= events;
            index.replacements |= events;
            index.triggers |= events;
        }
        Some(_) => index.triggers |= events,
    }
}
