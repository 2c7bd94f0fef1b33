//! Indexes the abilities and effects in play by the events that they watch.

use super::listeners::{copy_number, pattern_of};
use crate::engine::*;
use crate::ir::{AbilityKind, EventMask, Node, Primitive, Zone};

impl Engine<'_> {
    pub(in crate::engine) fn index_watchers(&mut self, objects: &[ObjectId]) {
        let old = make_mut(&mut self.state.derived);
        let mut index = Derived::default();
        (index.watchers, index.actors) =
            (std::mem::take(&mut old.watchers), std::mem::take(&mut old.actors));
        index.watchers.clear();
        index.actors.clear();
        for id in objects.iter().copied() {
            let CurrentObject { object, now, .. } = self.state.look_at(id);
            if object.entering || !object.is_present() {
                continue;
            }
            if object.zone != Zone::Battlefield && self.state.derived.find(id).is_some() {
                index.changed_elsewhere.push(id);
            }
            if object.zone == Zone::Battlefield
                && (now.summary.acts_from.contains(object.zone) || object.face_down.is_some())
            {
                index.actors.push(id);
            }
            if object.is_rules()
                || now.summary.watches_from.contains(object.zone)
                || !object.counters.is_empty()
            {
                self.index_abilities(id, &self.abilities_and_counter_rules(id), &mut index);
            }
        }
        for effect in self.state.effects.scan() {
            match &effect.end {
                End::Never => {}
                End::Until(pattern) => index.endings |= self.program.facts(pattern.node).events,
                End::Unless(_) => index.has_conditions = true,
            }
            for rule in effect.rules.iter().flatten() {
                let events = self.program.facts(rule.node).events;
                match self.program[rule.node] {
                    Node::Listen(def) => note(&self.program[def].kind, events, &mut index),
                    Node::Primitive(Primitive::Rule(sort), _) => {
                        note_rules(Reach::of_rule(sort), events, &mut index)
                    }
                    _ => {}
                }
            }
        }
        index.sum_up();
        let old = make_mut(&mut self.state.derived);
        *old = Derived {
            changed: std::mem::take(&mut old.changed),
            has_statics: old.has_statics,
            volatile: old.volatile,
            reaches_spells: old.reaches_spells,
            reaches_entering: old.reaches_entering,
            ..index
        };
    }

    fn index_abilities(&self, object: ObjectId, abilities: &[Ability], index: &mut Derived) {
        for (at, ability) in abilities.iter().enumerate() {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let is_state = matches!(def.kind, AbilityKind::StateTriggered { .. });
            let events = if is_state { EventMask::ALL } else { def.derived.events };
            if !events.is_empty()
                && !def.derived.watches_itself
                && self.state.object(object).can_use(ability, def)
            {
                match def.kind {
                    AbilityKind::Static if !self.takes_shortcuts() => {
                        note_rules(self.catalog.reach_of(ability) | !Reach::LISTENS, events, index)
                    }
                    AbilityKind::Static => {
                        note_rules(self.catalog.reach_of(ability), events, index)
                    }
                    _ => note(&def.kind, events, index),
                }
                let is_own = |pattern| self.catalog.compiled_filter(pattern).is_about_this();
                if !self.state.object(object).is_permanent()
                    || !pattern_of(&def.kind).is_some_and(is_own)
                {
                    index.onlookers.push(index.watchers.len() as u32);
                }
                index.watchers.push(Watcher {
                    object,
                    ability: ability.clone(),
                    copy: copy_number(abilities, at),
                    events,
                });
            }
        }
    }
}

/// Records that a trigger or a replacement watches these events.
fn note(kind: &AbilityKind, events: EventMask, index: &mut Derived) {
    match kind {
        AbilityKind::Replacement(_) => index.replacements |= events,
        AbilityKind::StateTriggered { .. } => index.has_state_triggers = true,
        _ => index.triggers |= events,
    }
}

/// The same for a rule, or for all that a static ability holds.
fn note_rules(reach: Reach, events: EventMask, index: &mut Derived) {
    if reach.contains(Reach::LISTENS) {
        index.has_state_triggers |=
            events == EventMask::ALL && reach.contains(Reach::WATCHES_STATE);
        index.replacements |= events;
        index.triggers |= events;
    }
    for sort in reach.sorts() {
        index.rules |= events;
        index.sorts[sort] |= events;
    }
}
