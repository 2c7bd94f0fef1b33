//! Turns a face's IR into a term. Definitions are written out and names are replaced by their
//! values, so that it does not matter which words of the stdlib an author chose.

mod abilities;

use super::simplify::{self, form, leaf, marker, set};
use super::term::{Origin, Sort, Term, Tree};
use crate::ir::*;
use crate::text::Span;
use std::collections::HashMap;

/// A definition of this many nodes is as good as written by its caller, as `yours` is.
const MOST_NODES_OF_A_PLAIN_WORD: usize = 6;
/// A name that is used twice doubles its value, so a term can outgrow its script.
const MOST_TERMS: usize = 20_000;
const MOST_DEPTH: usize = 200;

pub(super) fn outline(face: &Face, program: &Program) -> Tree {
    let origin = Origin { span: face.span, is_written: true, mention: 0 };
    let scope = Scope { values: HashMap::new(), actor: None, call: None };
    let mut outliner =
        Outliner { program, card: face.span, scope, steps: Vec::new(), mentions: 0, depth: 0 };
    form("face", outliner.lines(&face.abilities, origin), origin)
}

struct Outliner<'a> {
    program: &'a Program,
    card: Span,
    scope: Scope,
    /// The actions and effects of the block that is being read, with nested ones taken out first.
    steps: Vec<Tree>,
    mentions: u32,
    depth: usize,
}

struct Scope {
    values: HashMap<u16, Tree>,
    actor: Option<Tree>,
    /// Set inside a definition.
    call: Option<Origin>,
}

impl Outliner<'_> {
    fn origin(&mut self, span: Span) -> Origin {
        self.mentions += 1;
        let is_written = self.card.contains(span);
        let span = if is_written { span } else { self.card };
        self.scope.call.unwrap_or(Origin { span, is_written, mention: self.mentions })
    }

    /// Always a list of steps.
    fn steps_of(&mut self, node: NodeId, origin: Origin) -> Tree {
        let outer = std::mem::take(&mut self.steps);
        self.value(node);
        form("steps", std::mem::replace(&mut self.steps, outer), origin)
    }

    /// What a node does or, if it does nothing, its value.
    fn block(&mut self, node: NodeId) -> Tree {
        let outer = std::mem::take(&mut self.steps);
        let value = self.value(node);
        let steps = std::mem::replace(&mut self.steps, outer);
        if steps.is_empty() { value } else { form("steps", steps, value.origin) }
    }

    fn step(&mut self, step: Tree) -> Tree {
        let result = form("result", Vec::new(), step.origin);
        self.steps.push(step);
        result
    }

    fn values(&mut self, nodes: &[NodeId]) -> Vec<Tree> {
        nodes.iter().map(|node| self.value(*node)).collect()
    }

    fn value(&mut self, id: NodeId) -> Tree {
        let origin = self.origin(self.program.span(id));
        self.depth += 1;
        let is_within_limits = self.depth < MOST_DEPTH && (self.mentions as usize) < MOST_TERMS;
        let term = is_within_limits.then(|| self.node(&self.program[id], origin));
        self.depth -= 1;
        term.filter(|it| it.size < MOST_TERMS).unwrap_or_else(|| form("more", Vec::new(), origin))
    }

    fn node(&mut self, node: &Node, origin: Origin) -> Tree {
        let program = self.program;
        let nothing = || form("nothing", Vec::new(), origin);
        let reference = |word: &str| leaf(Sort::Reference, word, origin);
        match node {
            Node::Nothing | Node::Modes => nothing(),
            Node::Bool(it) => leaf(Sort::Reading, it.to_string(), origin),
            Node::Int(it) => leaf(Sort::Number, it.to_string(), origin),
            Node::X => leaf(Sort::Number, "X", origin),
            Node::Mana(it) => leaf(Sort::Mana, it.to_string(), origin),
            Node::TapSymbol => leaf(Sort::Mana, "{T}", origin),
            Node::UntapSymbol => leaf(Sort::Mana, "{Q}", origin),
            Node::Name(it) => leaf(Sort::Word, &**it, origin),
            Node::Word(word) | Node::Printed(word) => self.word(*word, origin),
            Node::This => reference("this"),
            Node::You => reference("you"),
            Node::Actor => self.scope.actor.clone().unwrap_or_else(|| reference("you")),
            Node::Get(Place::Local(local)) | Node::GetPattern(local) | Node::Force(local) => {
                self.scope.values.get(&local.0).cloned().unwrap_or_else(nothing)
            }
            Node::Get(Place::Link(_) | Place::Paid(_)) => form("linked", Vec::new(), origin),
            Node::Set(Place::Local(local), value) => {
                let value = self.value(*value);
                self.scope.values.insert(local.0, value);
                nothing()
            }
            Node::Set(Place::Link(_) | Place::Paid(_), value) => self.value(*value),
            Node::Quote(inner) => self.block(*inner),
            Node::ActionCost(inner) => {
                let steps = self.steps_of(*inner, origin);
                form("paying", vec![steps], origin)
            }
            Node::NamedCost(inner, _) => self.value(*inner),
            Node::Call(function, arguments) => self.call(&program[*function], arguments, origin),
            Node::Primitive(primitive, arguments) => self.primitive(*primitive, arguments, origin),
            Node::Binary(operator, left, right) => {
                simplify::binary(*operator, self.value(*left), self.value(*right), origin)
            }
            Node::Not(inner) | Node::NoneOf(inner) => {
                simplify::negation(self.value(*inner), origin)
            }
            Node::AllOf(members) => set("all of", self.values(members), origin),
            Node::AnyOf(members) | Node::OneOf(members) | Node::List(members) => {
                set("any of", self.values(members), origin)
            }
            Node::Costs(members) => set("cost", self.values(members), origin),
            Node::Describe { words, .. } => set("description", self.values(words), origin),
            Node::Abilities(lines) => set("description", self.lines(lines, origin), origin),
            Node::Where { subject, condition } => {
                self.scope.values.insert(subject.0, form("it", Vec::new(), origin));
                self.value(*condition)
            }
            Node::Matches(value, filter) => match (self.value(*value), self.value(*filter)) {
                (value, filter) if value.is_form("it") => filter,
                (value, filter) => Term::new(Sort::Reading, "is", vec![value, filter], origin),
            },
            Node::Pattern(kind, fields) => {
                let fields = fields.iter().filter_map(|(field, filter)| {
                    simplify::field(program.fields.word(field.0), self.value(*filter), origin)
                });
                Term::new(Sort::Event, program.events.word(kind.0), fields.collect(), origin)
            }
            Node::Field(event, field) => {
                let name = program.fields.word(field.0);
                let name = if name == "now" { "what" } else { name };
                match self.value(*event) {
                    event if !event.is_form("event") => {
                        Term::new(Sort::Reading, name, vec![event], origin)
                    }
                    event => event.part(name).map_or_else(
                        || reference(&format!("event.{name}")),
                        |it| reference(&it.parts[0].word),
                    ),
                }
            }
            _ => self.statement(node, origin),
        }
    }

    fn statement(&mut self, node: &Node, origin: Origin) -> Tree {
        let step = match node {
            Node::Block(statements) => {
                return self.values(statements).pop().unwrap_or(form(
                    "nothing",
                    Vec::new(),
                    origin,
                ));
            }
            Node::For { item, list, body, .. }
                if self.scope.call.is_none()
                    && let Node::List(members) = &self.program[*list] =>
            {
                for member in self.values(members) {
                    self.scope.values.insert(item.0, member);
                    self.value(*body);
                }
                return form("result", Vec::new(), origin);
            }
            Node::For { item, list, body, .. } | Node::Map { item, list, body } => {
                // Doing something to each is doing it to all.
                let (list, before) = (self.value(*list), self.steps.len());
                self.scope.values.insert(item.0, list.clone());
                let value = self.value(*body);
                let uses_item = |term: &Tree| term.holds(|it| it.digest == list.digest);
                if uses_item(&value) || self.steps[before..].iter().any(uses_item) {
                    return value;
                }
                let body = form("steps", self.steps.split_off(before), origin);
                Term::new(Sort::Reading, "for each", vec![list, body], origin)
            }
            Node::Together(body) => return self.value(*body),
            Node::If { condition, then, otherwise } => {
                return self.conditional(*condition, [*then, *otherwise], origin);
            }
            Node::May { who, body } => {
                let who = self.value(*who);
                let outer = self.scope.actor.replace(who.clone());
                let body = self.steps_of(*body, origin);
                self.scope.actor = outer;
                Term::new(Sort::Marker, "may", vec![who, body], origin)
            }
            Node::Reflexive { action, ability } => {
                self.value(*action);
                let is_optional = matches!(self.program[*action], Node::May { .. });
                match self.steps.pop_if(|it| is_optional && it.is_marker("may")) {
                    // The trigger is a part of what is optional, however the two are nested.
                    Some(may) => with_more_steps(&may, &[self.ability(*ability)]),
                    None => self.ability(*ability),
                }
            }
            Node::Listen(ability) => self.ability(*ability),
            Node::Lasting { duration, body } => {
                let duration = match *duration {
                    Duration::Forever => marker("forever", origin),
                    Duration::Until(pattern) => simplify::until(self.value(pattern), origin),
                    Duration::AsLongAs(it) => {
                        Term::new(Sort::Marker, "for as long as", vec![self.value(it)], origin)
                    }
                };
                for effect in &self.steps_of(*body, origin).parts {
                    self.steps.push(form(
                        "lasting",
                        vec![duration.clone(), effect.clone()],
                        origin,
                    ));
                }
                return form("result", Vec::new(), origin);
            }
            Node::EditEvent { field, value, .. } => {
                let word = format!("change of {}", self.program.fields.word(field.0));
                Term::new(Sort::Action, word, vec![self.value(*value)], origin)
            }
            _ => {
                let mut children = Vec::new();
                node.for_each_child(|child| children.push(child));
                let term =
                    form("code", children.iter().map(|it| self.block(*it)).collect(), origin);
                if matches!(node, Node::Get(_) | Node::CostTimes(..)) {
                    return term;
                }
                term
            }
        };
        self.step(step)
    }

    fn conditional(&mut self, condition: NodeId, branches: [NodeId; 2], origin: Origin) -> Tree {
        let mut condition = self.value(condition);
        if let Some(at) = ["true", "false"].iter().position(|it| condition.is(Sort::Reading, it)) {
            return self.value(branches[at]);
        }
        let mut branches = branches.map(|it| self.block(it));
        if let Some(opposite) = condition.negated().cloned() {
            condition = opposite;
            branches.reverse();
        }
        if !branches.iter().any(|it| it.is_form("steps")) {
            return form("condition", [condition].into_iter().chain(branches).collect(), origin);
        }
        // "You may A. If you do, B" is "you may A and B".
        if condition.is_form("result")
            && branches[0].is_form("steps")
            && let Some(may) = self.steps.pop_if(|it| it.is_marker("may"))
        {
            self.steps.push(with_more_steps(&may, &branches[0].parts));
            branches[0] = form("nothing", Vec::new(), origin);
        }
        for (word, branch) in ["provided", "unless"].into_iter().zip(branches) {
            for step in branch.parts.iter().filter(|_| branch.is_form("steps")) {
                let parts = vec![condition.clone(), step.clone()];
                let narrowed = simplify::narrowed(step, &condition).filter(|_| word == "provided");
                self.steps.push(narrowed.unwrap_or(Term::new(Sort::Reading, word, parts, origin)));
            }
        }
        form("result", Vec::new(), origin)
    }

    fn call(&mut self, function: &FunctionDef, arguments: &[NodeId], origin: Origin) -> Tree {
        let values = (0..).zip(self.values(arguments)).collect();
        let size = self.program.nodes_under(vec![function.body]).len();
        let acts = matches!(function.kind, FunctionKind::Action | FunctionKind::Effect);
        let is_written = origin.is_written && !acts && size <= MOST_NODES_OF_A_PLAIN_WORD;
        let (actor, call) = (self.scope.actor.clone(), Some(Origin { is_written, ..origin }));
        let outer = std::mem::replace(&mut self.scope, Scope { values, actor, call });
        let value = self.value(function.body);
        self.scope = outer;
        value
    }

    fn primitive(&mut self, primitive: Primitive, arguments: &[NodeId], origin: Origin) -> Tree {
        let word = primitive.word();
        let mut parts = self.values(arguments);
        let result = form("result", Vec::new(), origin);
        match primitive {
            // An amount that depends on a condition is one action or another.
            Primitive::Batch(_) | Primitive::Act(_)
                if let Some(at) = parts.iter().position(|it| it.is_form("condition")) =>
            {
                let choice = parts[at].clone();
                for (guard, value) in ["provided", "unless"].into_iter().zip(&choice.parts[1..]) {
                    parts[at] = value.clone();
                    let action = Term::new(Sort::Action, word, parts.clone(), origin);
                    self.steps.push(Term::new(
                        Sort::Reading,
                        guard,
                        vec![choice.parts[0].clone(), action],
                        origin,
                    ));
                }
                result
            }
            // These leave the cards where they are.
            Primitive::Batch(Batch::Reveal) | Primitive::Act(Act::LookAt) => {
                let cards = parts.last().cloned();
                self.step(Term::new(Sort::Action, word, parts, origin));
                cards.unwrap_or(result)
            }
            // Only a permanent comes under someone's control.
            Primitive::Batch(Batch::Put) if parts[1].word != "battlefield" => {
                parts[3] = form("nothing", Vec::new(), origin);
                self.step(Term::new(Sort::Action, word, parts, origin))
            }
            Primitive::Act(Act::Pay) if let Some(steps) = simplify::actions_of_cost(&parts[1]) => {
                self.steps.extend(steps);
                result
            }
            Primitive::Compute(_)
            | Primitive::Property(_)
            | Primitive::Query(_)
            | Primitive::Test(_) => simplify::reading(word, parts, origin),
            // Gaining two abilities is gaining each.
            Primitive::Change(Change::AlsoBecomes | Change::Becomes | Change::Loses) => {
                let is_list = parts[1].is_form("description");
                for each in if is_list { &parts[1].parts[..] } else { &parts[1..2] } {
                    let is_either_way = !matches!(each.sort, Sort::Type | Sort::Quality);
                    let word =
                        if is_either_way && word == "becomes" { "also_becomes" } else { word };
                    self.steps.push(Term::new(
                        Sort::Action,
                        word,
                        vec![parts[0].clone(), each.clone()],
                        origin,
                    ));
                }
                result
            }
            // Forbidding either is forbidding each.
            Primitive::Rule(Rule::Forbid) if parts[0].is_form("any of") => {
                let each = parts[0]
                    .parts
                    .iter()
                    .map(|it| Term::new(Sort::Action, word, vec![it.clone()], origin));
                self.steps.extend(each);
                result
            }
            _ => self.step(Term::new(Sort::Action, word, parts, origin)),
        }
    }

    fn word(&self, word: Word, origin: Origin) -> Tree {
        let program = self.program;
        let (sort, word) = match word {
            Word::CardType(it) => (Sort::Type, it.word().to_owned()),
            Word::Color(it) => (Sort::Quality, it.word().to_owned()),
            Word::Supertype(it) => (Sort::Quality, it.word().to_owned()),
            Word::Subtype(it) => (Sort::Quality, program.subtypes.word(it.0).to_owned()),
            Word::Keyword(it) => (Sort::Keyword, program[it].about.name.clone()),
            Word::Zone(it) => (Sort::Word, it.word().to_owned()),
            Word::Step(it) => (Sort::Word, it.word().to_owned()),
            Word::Trait(it) => (Sort::Word, it.word().to_owned()),
            Word::Counter(it) => (Sort::Word, format!("{} counter", program.counter_name(it))),
            Word::Cause(it) => (Sort::Word, program.causes.word(it.0).to_owned()),
            Word::Definition(it) => (Sort::Word, program[it].faces[0].name.to_string()),
            Word::EveryCreatureType => (Sort::Word, "every creature type".to_owned()),
        };
        leaf(sort, word, origin)
    }
}

/// A "may" that also covers the steps that depend on it.
fn with_more_steps(may: &Term, more: &[Tree]) -> Tree {
    let steps = may.parts[1].parts.iter().chain(more).cloned().collect();
    let parts = vec![may.parts[0].clone(), form("steps", steps, may.origin)];
    Term::new(Sort::Marker, "may", parts, may.origin)
}
