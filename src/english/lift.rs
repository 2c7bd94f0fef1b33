//! Turns the IR into terms: abilities and their statements here, and expressions in `nodes`.

mod nodes;

use super::lexicon::{Lexicon, Value};
use super::term::{Head, NIL, Term, atom, form, leaf, text};
use crate::ir::*;
use crate::text::Span;
use std::collections::BTreeMap;

/// The code that no term stands for.
type Lifted<T = Term> = Result<T, Span>;

pub(super) struct Lifter<'a> {
    program: &'a Program,
    lexicon: &'a Lexicon,
    pub values: Vec<Value>,
    /// Each with how many events were being watched where it was named.
    locals: BTreeMap<u16, (Term, usize)>,
    links: BTreeMap<LinkId, Term>,
    events: usize,
    /// A pattern can still speak of the event around it.
    is_in_pattern: bool,
    modes: Option<Term>,
    actor: Term,
    /// The statements of the block so far. An action that is an argument becomes one.
    statements: Option<Vec<Term>>,
    steps: usize,
}

impl<'a> Lifter<'a> {
    pub fn new(program: &'a Program, lexicon: &'a Lexicon) -> Self {
        Lifter {
            program,
            lexicon,
            values: Vec::new(),
            locals: BTreeMap::new(),
            links: BTreeMap::new(),
            events: 0,
            is_in_pattern: false,
            modes: None,
            actor: atom("you"),
            statements: None,
            steps: 0,
        }
    }

    /// A default, or a body that is one expression.
    pub fn definition(mut self, node: NodeId, parameters: usize) -> Option<Term> {
        self.actor = atom("actor");
        self.locals.extend((0..parameters).map(|at| (at as u16, (leaf(Head::Hole(at)), 0))));
        let term =
            if self.program[node] == Node::Nothing { Ok(atom("nothing")) } else { self.node(node) };
        term.ok().filter(|it| self.values.is_empty() && !it.is(";"))
    }

    /// One line of a face. The lines share their links.
    pub fn printed(&mut self, line: &AbilityUse, span: Span) -> Lifted {
        (self.locals, self.steps, self.events) = (BTreeMap::new(), 0, 0);
        (self.actor, self.statements) = (atom("you"), None);
        self.line(line, span)
    }

    fn line(&mut self, line: &AbilityUse, span: Span) -> Lifted {
        match line {
            AbilityUse::Ability(id) => self.ability(&self.program[*id]),
            AbilityUse::Keyword(keyword, arguments) => {
                self.call(self.lexicon.find(|it| it == Denotes::Keyword(*keyword)), arguments, span)
            }
            _ => Err(span),
        }
    }

    fn ability(&mut self, ability: &AbilityDef) -> Lifted {
        let actor = std::mem::replace(&mut self.actor, atom("you"));
        let outer = (self.events, self.modes.take(), actor, self.statements.take());
        let locals = self.locals.clone();
        let lifted = self.ability_here(ability);
        self.locals = locals;
        (self.events, self.modes, self.actor, self.statements) = outer;
        lifted
    }

    /// Its own targets are written in place, which tells them from those of the ability around it.
    fn delayed(&mut self, ability: &AbilityDef) -> Lifted {
        let first = self.values.len();
        let mut lifted = self.ability(ability)?;
        for (at, value) in self.values.iter().enumerate().skip(first) {
            let name = leaf(Head::Variable(at));
            let is_used_by = |term: &Term| term.count(&|it| *it == name);
            let in_values: usize = self.values.iter().map(|it| is_used_by(&it.term)).sum();
            if value.term.is("target") && is_used_by(&lifted) == 1 && in_values == 0 {
                lifted = lifted.replace(&name, &value.term);
            }
        }
        Ok(lifted)
    }

    fn ability_here(&mut self, ability: &AbilityDef) -> Lifted {
        let span = ability.span;
        let (kind, head, event) = match &ability.kind {
            AbilityKind::Spell => ("spell", None, None),
            AbilityKind::Static => ("static", None, None),
            AbilityKind::Reflexive => ("reflexive", None, None),
            AbilityKind::Chapter(_) => ("chapter", None, None),
            AbilityKind::StateTriggered { condition, immediate: false } => {
                ("when", Some(*condition), None)
            }
            AbilityKind::Activated { cost, manner } => match manner {
                Manner::Ordinary => {
                    (if ability.for_anyone { "anyone" } else { "activated" }, Some(*cost), None)
                }
                Manner::Loyalty => ("loyalty", Some(*cost), None),
                Manner::Special => ("special", Some(*cost), None),
                _ => return Err(span),
            },
            AbilityKind::CastOption { role, cost } => match role {
                CostRole::Additional => ("additional", Some(*cost), None),
                CostRole::Alternative => ("alternative", Some(*cost), None),
                CostRole::Optional => ("optional", Some(*cost), None),
                CostRole::Castable => ("castable", Some(*cost), None),
                _ => return Err(span),
            },
            AbilityKind::Triggered(it) => {
                let kind = match (it.immediate, it.batch, it.once) {
                    (false, false, false) => "when",
                    (false, true, false) => "batch",
                    (false, false, true) => "once",
                    (true, false, false) => "immediately",
                    _ => return Err(span),
                };
                (kind, Some(it.pattern), Some((it.event, it.condition)))
            }
            AbilityKind::Replacement(it) => {
                let nodes = self.program.nodes_under(vec![ability.body]);
                let edits = nodes.iter().any(|it| {
                    matches!(
                        self.program[*it],
                        Node::EditEvent { .. }
                            | Node::Primitive(Primitive::Act(Act::PreventDamage), _)
                    )
                });
                let kinds = if it.keeps_event && !edits {
                    ["as", "as_may", "as_once"]
                } else {
                    ["replace", "replace_may", "replace_once"]
                };
                let kind =
                    kinds.get(usize::from(it.optional) + 2 * usize::from(it.once)).ok_or(span)?;
                (*kind, Some(it.pattern), Some((it.event, it.condition)))
            }
            _ => return Err(span),
        };
        if let Some((event, _)) = event {
            self.events += 1;
            self.bind(event, atom(if kind == "batch" { "events" } else { "event" }));
        }
        self.is_in_pattern = true;
        let head = self.optional(head);
        self.is_in_pattern = false;
        let mut head = head?;
        match &ability.kind {
            AbilityKind::Chapter(numbers) => {
                head = form(",", numbers.iter().map(|it| int(i64::from(*it))).collect::<Vec<_>>())
            }
            AbilityKind::Triggered(Trigger { per: Some(field), .. }) => {
                head = form("per", [head, text(self.program.fields.word(field.0))])
            }
            _ if kind == "loyalty" => head = head.parts().first().ok_or(span)?.clone(),
            _ => {}
        }
        let (test, only) =
            (self.optional(event.and_then(|it| it.1))?, self.optional(ability.only)?);
        let targets = self.targets(ability)?;
        let body = self.block(ability.body)?;
        let is_mentioned = |it: &Term| {
            self.values
                .iter()
                .map(|it| &it.term)
                .chain([&body])
                .any(|term| term.any(&|part| part == it))
        };
        if !targets.iter().all(is_mentioned) {
            return Err(span);
        }
        Ok(if kind == "reflexive" {
            body
        } else {
            form(kind, [head, body, test, only, self.zones(ability)?])
        })
    }

    fn zones(&self, ability: &AbilityDef) -> Lifted {
        if self.program.has_derived_zones(ability) {
            return Ok(NIL);
        }
        if ability.zones == Set::all() {
            return Ok(text("anywhere"));
        }
        let zones = ability.zones.iter().map(|it| self.word(Word::Zone(it)).ok_or(ability.span));
        Ok(form("|", zones.collect::<Lifted<Vec<_>>>()?))
    }

    fn targets(&mut self, ability: &AbilityDef) -> Lifted<Vec<Term>> {
        let mut targets = Vec::new();
        for slot in &ability.slots {
            let parts = [Some(slot.filter), slot.count, slot.divide, slot.chooser]
                .map(|it| self.optional(it));
            let target = self.name(form("target", parts.into_iter().collect::<Lifted<Vec<_>>>()?));
            self.bind(slot.local, target.clone());
            targets.push(target);
        }
        if let Some(modal) = &ability.modal {
            let flag = match (modal.repeatable, modal.unchosen) {
                (false, false) => NIL,
                (true, false) => text("repeatable"),
                (false, true) => text("unchosen"),
                _ => return Err(ability.span),
            };
            let modes = modal
                .modes
                .iter()
                .map(|it| Ok(form("mode", [self.block(it.body)?, self.optional(it.cost)?])));
            let modes = form(";", modes.collect::<Lifted<Vec<_>>>()?);
            self.modes = Some(form("modes", [self.node(modal.count)?, modes, flag]));
        }
        Ok(targets)
    }

    fn name(&mut self, term: Term) -> Term {
        self.values.push(Value { term, is_one: false });
        leaf(Head::Variable(self.values.len() - 1))
    }

    fn bind(&mut self, local: Local, term: Term) {
        self.locals.insert(local.0, (term, self.events));
    }

    fn optional(&mut self, node: Option<NodeId>) -> Lifted {
        node.map_or(Ok(NIL), |node| self.node(node))
    }

    fn block(&mut self, node: NodeId) -> Lifted {
        let nodes = self.program.statements(&node);
        let outer = self.statements.replace(Vec::new());
        // Values that the next statement must be the first to mention, as they could change.
        let mut awaited: Vec<(Term, Span)> = Vec::new();
        for node in nodes.iter().filter(|it| self.program[**it] != Node::Nothing) {
            let statement = match &self.program[*node] {
                Node::Set(place @ (Place::Local(_) | Place::Link(_)), value) => {
                    let name = self.assignment(*place, *value, self.program.span(*node))?;
                    let value = name.variable().map(|it| &self.values[it].term);
                    if !value.is_some_and(|it| self.lexicon.acts(it)) {
                        awaited.extend(
                            value
                                .filter(|it| !it.is("target"))
                                .map(|_| (name.clone(), self.program.span(*node))),
                        );
                        continue;
                    }
                    name
                }
                _ => self.node(*node)?,
            };
            for (name, span) in awaited.drain(..) {
                let mut terms = self.values.iter().map(|it| &it.term).chain([&statement]);
                terms.any(|term| term.any(&|it| *it == name)).then_some(()).ok_or(span)?;
            }
            self.statements.get_or_insert_default().push(statement);
        }
        Ok(form(";", std::mem::replace(&mut self.statements, outer).unwrap_or_default()))
    }

    fn assignment(&mut self, place: Place, mut node: NodeId, span: Span) -> Lifted {
        if let Node::Binary(Operator::Add, old, new) = self.program[node]
            && self.program[old] == Node::Get(place)
        {
            node = new;
        }
        let value = self.node(node)?;
        let is_alias = value.variable().is_some()
            || value.any(&|it| it.is("event") || it.is("events"))
                && !self.lexicon.acts(&value)
                && match self.lexicon.sort(&value, &self.values) {
                    Sort::Int => false,
                    Sort::Many(_) | Sort::Filter(_) => value.is("field"),
                    _ => true,
                };
        // An action that was an argument is already a statement.
        self.statements.get_or_insert_default().pop_if(|it| *it == value);
        let name = if is_alias { value } else { self.name(value) };
        match place {
            Place::Local(local) if !self.locals.contains_key(&local.0) => {
                self.bind(local, name.clone())
            }
            Place::Link(link) if !self.links.contains_key(&link) => {
                _ = self.links.insert(link, name.clone())
            }
            _ => return Err(span),
        }
        Ok(name)
    }
}

fn int(value: i64) -> Term {
    let size = leaf(Head::Int(value.saturating_abs()));
    if value < 0 { form("neg", [size]) } else { size }
}
