//! Finds the triggers, replacements and rules that watch a kind of event.

use crate::engine::script::{Clause, Surroundings, Want};
use crate::engine::*;
use crate::ir::{AbilityId, AbilityKind, Counter, EventKind, Node, NodeId, Primitive, Rule};

/// Up to this many are quicker to go through than to look up.
const FEW_WATCHERS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Trigger,
    Replacement,
    Rule(Rule),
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

impl Engine<'_> {
    /// The frame in which an object's ability starts to run.
    pub(in crate::engine) fn frame_of(&self, object: ObjectId, ability: &Ability) -> Frame {
        Frame { context: self.context_of(object, ability), locals: ability.locals().to_vec() }
    }

    pub(in crate::engine) fn context_of(&self, object: ObjectId, ability: &Ability) -> Context {
        let captures = ability.captures.as_deref();
        let CurrentObject { object: holder, controller: you, .. } = self.state.look_at(object);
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
        Context {
            this: object,
            you,
            actor: you,
            home,
            ability: ability.def,
            keywords: ability.keywords,
            stamp: 0,
            lineage: 0,
            batch: 0,
            has_lost_this: false,
        }
    }

    /// Who watches this kind of event, oldest first. Given the event, it adds the abilities of its
    /// object about itself, and leaves out those that plainly do not match.
    pub(super) fn listeners(
        &mut self,
        kind: EventKind,
        class: Class,
        event: Option<&Event>,
    ) -> Run<Vec<Listener>> {
        let derived = &self.state.derived;
        let watched = match class {
            Class::Trigger => derived.triggers,
            Class::Replacement => derived.replacements,
            Class::Rule(sort) => derived.sorts[sort as usize],
        };
        let mut found = Vec::new();
        if watched.may_hold(kind) {
            let has_many = derived.watchers.len() > FEW_WATCHERS && self.takes_shortcuts();
            let places = event.filter(|_| has_many).map(|event| derived.watchers_of(event.what()));
            let count = places.as_ref().map_or(derived.watchers.len(), Vec::len);
            self.spend_fuel(count / 16)?;
            for at in 0..count {
                let at = places.as_ref().map_or(at, |places| places[at] as usize);
                let Some(watcher) = self.state.derived.watchers.get(at) else { break };
                if watcher.events.may_hold(kind)
                    && self.may_respond(watcher.object, &watcher.ability, class, event)
                {
                    self.add_listeners(&watcher.clone(), kind, class, &mut found)?;
                }
            }
            for effect in self.state.effects.scan().filter(|effect| effect.events.may_hold(kind)) {
                for (at, rule) in effect.rules.iter().enumerate() {
                    let key = ListenerKey::Effect { stamp: effect.stamp, clause: at as u16 };
                    let wanted = rule.as_ref().filter(|rule| {
                        self.program.facts(rule.node).events.may_hold(kind)
                            && self.rule_may_match(rule, event)
                    });
                    if let Some(listener) =
                        wanted.and_then(|rule| self.listener_for(rule, class, key, effect.stamp))
                    {
                        found.push(listener);
                    }
                }
            }
        }
        if let Some(event) = event {
            self.own_listeners(event, class, &mut found)?;
            if class != Class::Trigger && self.is_about_entering(event) {
                self.entering_listeners(event, class, &mut found)?;
            }
        }
        if found.len() > 1 {
            found.sort_by_key(|listener| listener.stamp);
        }
        Ok(found)
    }

    pub(super) fn may_respond(
        &self,
        object: ObjectId,
        ability: &Ability,
        class: Class,
        event: Option<&Event>,
    ) -> bool {
        let Some(def) = ability.def.map(|def| &self.program[def]) else { return false };
        match (&def.kind, class) {
            (AbilityKind::Static, _) if !self.takes_shortcuts() => true,
            (AbilityKind::Static, Class::Rule(sort)) => {
                self.catalog.reach_of(ability).contains(Reach::of_rule(sort))
            }
            (AbilityKind::Static, _) => self.catalog.reach_of(ability).contains(Reach::LISTENS),
            (kind, _) if class_of(kind) != class => false,
            // Who "you" are is not known yet (603.10d).
            _ if event.is_some_and(|it| it.kind == EventKind::CHANGES_CONTROL) => true,
            (kind, _) => {
                let context = &self.context_of(object, ability);
                self.may_match(
                    pattern_of(kind),
                    event,
                    Surroundings { context, locals: ability.locals() },
                )
            }
        }
    }

    fn rule_may_match(&self, rule: &Bound, event: Option<&Event>) -> bool {
        let pattern = match &self.program[rule.node] {
            Node::Listen(def) => pattern_of(&self.program[*def].kind),
            Node::Primitive(_, arguments) => arguments.first().copied(),
            _ => None,
        };
        self.may_match(pattern, event, rule.frame.surroundings())
    }

    fn may_match(
        &self,
        pattern: Option<NodeId>,
        event: Option<&Event>,
        around: Surroundings,
    ) -> bool {
        let quick_match = |(pattern, event)| {
            self.quick_match_event(self.catalog.compiled_filter(pattern), event, around)
        };
        pattern.zip(event).filter(|_| self.takes_shortcuts()).and_then(quick_match) != Some(false)
    }

    pub(super) fn may_watch_itself(&self, id: ObjectId, kind: EventKind, class: Class) -> bool {
        // Only these are ever watched by an object itself (113.6k).
        let is_own = matches!(
            kind,
            EventKind::MOVES
                | EventKind::ARRIVES
                | EventKind::CASTS
                | EventKind::OPENING_HAND
                | EventKind::BEFORE_GAME
        );
        let watches = || {
            let CurrentObject { object, now, .. } = self.state.look_at(id);
            let watched = match class {
                Class::Trigger => now.summary.own_triggers,
                Class::Replacement => now.summary.own_replacements,
                Class::Rule(_) => return false,
            };
            watched.may_hold(kind)
                || object.counters.iter().any(|(it, ..)| matches!(it, Counter::Named(_)))
        };
        is_own && watches() || !self.takes_shortcuts()
    }

    pub(super) fn own_listeners(
        &mut self,
        event: &Event,
        class: Class,
        found: &mut Vec<Listener>,
    ) -> Run<()> {
        let kind = event.kind;
        let Some(object) = event.what().filter(|id| self.may_watch_itself(*id, kind, class)) else {
            return Ok(());
        };
        let abilities = self.abilities_and_counter_rules(object);
        let mut watchers = smallvec::SmallVec::<[Watcher; 1]>::new();
        for (at, ability) in abilities.iter().enumerate() {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let events = def.derived.events;
            if def.derived.watches_itself
                && events.may_hold(kind)
                && self.state.object(object).can_use(ability, def)
                && self.may_respond(object, ability, class, Some(event))
            {
                watchers.push(Watcher {
                    object,
                    ability: ability.clone(),
                    copy: copy_number(&abilities, at),
                    events,
                });
            }
        }
        watchers.iter().try_for_each(|watcher| self.add_listeners(watcher, kind, class, found))
    }

    /// Those of an entering permanent's abilities that are about itself alone (614.12, 614.17d).
    fn entering_listeners(
        &mut self,
        event: &Event,
        class: Class,
        found: &mut Vec<Listener>,
    ) -> Run<()> {
        let Some(object) = event.what() else { return Ok(()) };
        let (abilities, mut own) =
            (self.state.characteristics(object).abilities.clone(), Vec::new());
        for (at, ability) in abilities.iter().enumerate() {
            let events =
                ability.def.map(|def| self.program[def].derived.events).unwrap_or_default();
            if events.may_hold(event.kind) {
                let watcher = Watcher {
                    object,
                    ability: ability.clone(),
                    copy: copy_number(&abilities, at),
                    events,
                };
                self.add_listeners(&watcher, event.kind, class, &mut own)?;
            }
        }
        let is_about_itself = |listener: &Listener| {
            let pattern = match listener.code {
                Code::Ability(def) => pattern_of(&self.program[def].kind),
                Code::Rule(node) => match &self.program[node] {
                    Node::Primitive(_, arguments) => arguments.first().copied(),
                    _ => None,
                },
            };
            pattern.is_some_and(|pattern| self.catalog.compiled_filter(pattern).is_about_this())
        };
        found.extend(own.into_iter().filter(is_about_itself));
        Ok(())
    }

    fn add_listeners(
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
            Node::Primitive(Primitive::Rule(sort), _) if class == Class::Rule(sort) => {
                Code::Rule(rule.node)
            }
            _ => return None,
        };
        Some(Listener { code, frame: rule.frame.clone(), key, stamp })
    }

    /// Ends one clause of an effect, or keeps what it has done to its variables.
    pub(super) fn update_clause(&mut self, key: ListenerKey, locals: Option<Locals>) {
        let ListenerKey::Effect { stamp, clause } = key else { return };
        let Some(at) = self.state.effects.scan().position(|effect| effect.stamp == stamp) else {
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

pub(super) fn copy_number(abilities: &[Ability], at: usize) -> u16 {
    abilities[..at].iter().filter(|earlier| earlier.def == abilities[at].def).count() as u16
}

pub(super) fn pattern_of(kind: &AbilityKind) -> Option<NodeId> {
    match kind {
        AbilityKind::Triggered(trigger) => Some(trigger.pattern),
        AbilityKind::Replacement(replacement) => Some(replacement.pattern),
        _ => None,
    }
}
