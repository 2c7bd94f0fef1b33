//! The terms of abilities: their kinds, costs, events, targets and modes.

use super::Outliner;
use crate::ir::*;
use crate::oracle::simplify::{form, leaf, marker, set, unwrapped};
use crate::oracle::term::{Origin, Sort, Term, Tree};

impl Outliner<'_> {
    pub(super) fn lines(&mut self, lines: &[AbilityUse], origin: Origin) -> Vec<Tree> {
        let mut terms = Vec::new();
        for line in lines {
            match line {
                AbilityUse::Ability(id) => {
                    terms.extend(self.split_ability(*id).into_iter().map(unwrapped))
                }
                AbilityUse::Keyword(id, arguments) => {
                    let arguments = arguments.iter().map(|it| self.block(*it)).collect();
                    let origin = self.origin(origin.span);
                    let name = &self.program[*id].about.name;
                    terms.push(Term::new(Sort::Keyword, name, arguments, origin));
                }
                AbilityUse::Parameter(local) => {
                    terms.extend(self.scope.values.get(&local.0).cloned())
                }
            }
        }
        terms
    }

    /// One ability for each effect of a static ability, and for each event of a trigger.
    fn split_ability(&mut self, id: AbilityId) -> Vec<Tree> {
        let whole = self.ability(id);
        let (word, inner) = match whole.word.as_str() {
            "static" => ("steps", "steps"),
            "when" => ("on", "any of"),
            _ => return vec![whole],
        };
        let Some(part) = whole.part(word) else { return vec![whole] };
        let list = if word == inner { part } else { &part.parts[0] };
        if !list.is_form(inner) || whole.part("targets").is_some() && word == inner {
            return vec![whole];
        }
        let one = |member: &Tree| {
            let swap = |it: &Tree| match it.word == word {
                true => form(word, vec![member.clone()], it.origin),
                false => it.clone(),
            };
            Term::new(
                Sort::Ability,
                &whole.word,
                whole.parts.iter().map(swap).collect(),
                whole.origin,
            )
        };
        list.parts.iter().map(one).collect()
    }

    pub(super) fn ability(&mut self, id: AbilityId) -> Tree {
        let ability = &self.program[id];
        let origin = self.origin(ability.span);
        let actor = self.scope.actor.take();
        let (word, mut parts) = self.header(ability, origin);
        if let Some(only) = ability.only {
            parts.push(Term::new(Sort::Marker, "only", vec![self.block(only)], origin));
        }
        parts.extend(ability.for_anyone.then(|| leaf(Sort::Word, "any player", origin)));
        if !self.program.has_derived_zones(ability) {
            parts.extend(ability.zones.iter().map(|zone| leaf(Sort::Word, zone.word(), origin)));
        }
        let targets: Vec<_> = ability.slots.iter().map(|slot| self.target(slot, origin)).collect();
        parts.extend((!targets.is_empty()).then(|| form("targets", targets, origin)));
        if let Some(modal) = &ability.modal {
            let mut modes = vec![self.block(modal.count)];
            modes.extend(modal.repeatable.then(|| leaf(Sort::Word, "more than once", origin)));
            modes.extend(modal.unchosen.then(|| leaf(Sort::Word, "hasn't been chosen", origin)));
            for mode in &modal.modes {
                let cost = mode.cost.map(|cost| self.cost(cost, origin));
                let body = self.steps_of(mode.body, origin);
                modes.push(Term::new(
                    Sort::Ability,
                    "mode",
                    cost.into_iter().chain([body]).collect(),
                    origin,
                ));
            }
            parts.push(form("modes", modes, origin));
        }
        parts.push(self.steps_of(ability.body, origin));
        self.scope.actor = actor;
        Term::new(Sort::Ability, word, parts, origin)
    }

    fn header(&mut self, ability: &AbilityDef, origin: Origin) -> (&'static str, Vec<Tree>) {
        let flag = |is_set: bool, word| is_set.then(|| marker(word, origin));
        match &ability.kind {
            AbilityKind::Spell => ("spell", Vec::new()),
            AbilityKind::Static => ("static", Vec::new()),
            AbilityKind::Reflexive => ("reflexive", vec![marker("when you do", origin)]),
            AbilityKind::Activated { cost, manner } => {
                let is_ability = matches!(manner, Manner::Ordinary | Manner::Loyalty);
                (if is_ability { "activated" } else { "special" }, vec![self.cost(*cost, origin)])
            }
            AbilityKind::Triggered(it) => {
                let mut parts = self.listener(it.pattern, it.event, it.condition, "if", origin);
                parts.extend(flag(it.batch, "one or more"));
                parts.extend(flag(it.immediate, "immediately"));
                ("when", parts)
            }
            AbilityKind::Replacement(it) => {
                let mut parts = self.listener(it.pattern, it.event, it.condition, "while", origin);
                parts.extend(flag(it.optional, "may"));
                parts.extend(it.once.then(|| leaf(Sort::Word, "the next time", origin)));
                (if it.keeps_event { "as" } else { "instead" }, parts)
            }
            AbilityKind::StateTriggered { condition, .. } => {
                ("when", vec![form("state", vec![self.block(*condition)], origin)])
            }
            AbilityKind::Chapter(numbers) => {
                let numbers =
                    numbers.iter().map(|n| leaf(Sort::Word, format!("chapter {n}"), origin));
                ("chapter", numbers.collect())
            }
            AbilityKind::CastOption { role, cost } => {
                let word = match role {
                    CostRole::Additional => "additional",
                    CostRole::Alternative | CostRole::Castable => "alternative",
                    CostRole::Optional | CostRole::Repeatable => "optional",
                };
                (word, vec![self.cost(*cost, origin)])
            }
            AbilityKind::Substitute { filter, .. } => ("substitute", vec![self.block(*filter)]),
            AbilityKind::AttachesTo => ("enchant", Vec::new()),
            AbilityKind::Traits(traits) => {
                ("trait", traits.iter().map(|it| leaf(Sort::Word, it.word(), origin)).collect())
            }
        }
    }

    fn listener(
        &mut self,
        pattern: NodeId,
        event: Local,
        condition: Option<NodeId>,
        word: &str,
        origin: Origin,
    ) -> Vec<Tree> {
        let pattern = self.block(pattern);
        // Its fields stand for the object or player that the pattern names, if it names one.
        let known = pattern.parts.iter().filter(|field| {
            pattern.sort == Sort::Event
                && field.parts.first().is_some_and(|it| it.sort == Sort::Reference)
        });
        let known = known.cloned().collect();
        self.scope.values.insert(event.0, form("event", known, origin));
        let mut parts = vec![form("on", vec![pattern], origin)];
        let sort = if word == "if" { Sort::Marker } else { Sort::Form };
        parts.extend(condition.map(|it| Term::new(sort, word, vec![self.block(it)], origin)));
        parts
    }

    fn target(&mut self, slot: &Slot, ability: Origin) -> Tree {
        let origin = self.origin(self.program.span(slot.filter));
        let origin =
            if origin.is_written { origin } else { Origin { span: ability.span, ..origin } };
        let count = slot.count.map_or_else(
            || leaf(Sort::Number, "1", Origin { is_written: false, ..origin }),
            |it| self.block(it),
        );
        let mut parts = vec![count, self.block(slot.filter)];
        parts.extend([slot.divide, slot.chooser].into_iter().flatten().map(|it| self.block(it)));
        let earlier = self.scope.values.values().filter(|it| it.word.starts_with("target "));
        let earlier = earlier.filter(|it| ability.span.contains(it.origin.span)).count();
        let name = leaf(Sort::Reference, format!("target {}", earlier + 1), origin);
        self.scope.values.insert(slot.local.0, name);
        Term::new(Sort::Marker, "target", parts, origin)
    }

    fn cost(&mut self, cost: NodeId, origin: Origin) -> Tree {
        set("cost", vec![self.block(cost)], origin)
    }
}
