//! The continuous effects on the rules (613.11): what is forbidden, allowed, required or priced.

use super::listeners::{Class, Code, Listener};
use crate::engine::script::Surroundings;
use crate::engine::*;
use crate::ir::{EventKind, Node, NodeId, Primitive, Rule};

/// A rule in force: its arguments, of which the first is a pattern, and their frame.
#[derive(Clone)]
pub(in crate::engine) struct InForce<'a> {
    pub arguments: &'a [NodeId],
    pub frame: Frame,
}

impl<'a> Engine<'a> {
    /// The rules of one sort that are in force for a kind of event.
    #[inline]
    pub(in crate::engine) fn rules(
        &mut self,
        sort: Rule,
        kind: EventKind,
    ) -> Run<Vec<InForce<'a>>> {
        if self.state.derived.has_rule(sort, kind) {
            self.find_rules(sort, kind, None)
        } else {
            Ok(Vec::new())
        }
    }

    fn find_rules(
        &mut self,
        sort: Rule,
        kind: EventKind,
        event: Option<&Event>,
    ) -> Run<Vec<InForce<'a>>> {
        let program = self.program;
        let in_force = |listener: Listener| match listener.code {
            Code::Rule(node) => match &program[node] {
                Node::Primitive(_, arguments) => Some(InForce { arguments, frame: listener.frame }),
                _ => None,
            },
            Code::Ability(_) => None,
        };
        Ok(self
            .listeners(kind, Class::Rule(sort), event)?
            .into_iter()
            .filter_map(in_force)
            .collect())
    }

    /// Whether `holds` for the arguments of every such rule, in any order.
    pub(in crate::engine) fn every_rule(
        &mut self,
        sort: Rule,
        kind: EventKind,
        mut holds: impl FnMut(&Self, &[NodeId], Surroundings) -> bool,
    ) -> Run<bool> {
        let may_give = |watcher: &Watcher| {
            watcher.events.may_hold(kind)
                && self.may_respond(watcher.object, &watcher.ability, Class::Rule(sort), None)
        };
        if self.state.derived.watchers.iter().any(may_give) {
            let rules = self.rules(sort, kind)?;
            return Ok(rules
                .iter()
                .all(|rule| holds(self, rule.arguments, rule.frame.surroundings())));
        }
        let effects = self.state.effects.scan().filter(|effect| effect.events.may_hold(kind));
        Ok(effects.flat_map(|effect| effect.rules.iter().flatten()).all(|rule| {
            match &self.program[rule.node] {
                Node::Primitive(Primitive::Rule(own), arguments)
                    if *own == sort && self.program.facts(rule.node).events.may_hold(kind) =>
                {
                    holds(self, arguments, rule.frame.surroundings())
                }
                _ => true,
            }
        }))
    }

    /// The rules of one sort that match this event.
    pub(in crate::engine) fn rules_for(
        &mut self,
        sort: Rule,
        event: &Event,
    ) -> Run<Vec<InForce<'a>>> {
        let mut matching = Vec::new();
        if self.state.derived.has_rule(sort, event.kind) || self.is_about_entering(event) {
            for mut rule in self.find_rules(sort, event.kind, Some(event))? {
                if self.test_event(rule.arguments[0], &mut rule.frame, event)? {
                    matching.push(rule);
                }
            }
        }
        Ok(matching)
    }

    pub(in crate::engine) fn any_rule_matches(
        &mut self,
        rules: &mut [InForce],
        event: Event,
    ) -> Run<bool> {
        for rule in rules {
            if self.test_event(rule.arguments[0], &mut rule.frame, &event)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub(in crate::engine) fn is_forbidden(&mut self, event: &Event) -> Run<bool> {
        if !self.state.derived.has_rule(Rule::Forbid, event.kind) && !self.is_about_entering(event)
        {
            return Ok(false);
        }
        let mut event = event.clone();
        self.complete(&mut event);
        Ok(!self.rules_for(Rule::Forbid, &event)?.is_empty())
    }

    pub(in crate::engine) fn is_allowed(&mut self, event: &Event) -> Run<bool> {
        Ok(!self.rules_for(Rule::Allow, event)?.is_empty())
    }
}
