//! Turns the IR into terms.

use super::lexicon::{Lexicon, Value, subject};
use super::term::{Head, NIL, Term, WordId, atom, form, leaf, text};
use crate::ir::*;
use crate::text::Span;
use std::collections::BTreeMap;

/// The code that no term stands for.
type Lifted<T = Term> = Result<T, Span>;

/// No ability has more code than this; it bounds the depth of every later pass.
const MOST_STEPS: usize = 400;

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
        let nodes = match &self.program[node] {
            Node::Block(nodes) => &nodes[..],
            Node::Nothing => &[],
            _ => &[node],
        };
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

    fn nodes(&mut self, nodes: &[NodeId]) -> Lifted<Vec<Term>> {
        nodes.iter().map(|node| self.node(*node)).collect()
    }

    fn acting(&mut self, actor: Term, lift: impl FnOnce(&mut Self) -> Lifted) -> Lifted {
        let outer = std::mem::replace(&mut self.actor, actor);
        let lifted = lift(self);
        self.actor = outer;
        lifted
    }

    fn node(&mut self, node: NodeId) -> Lifted {
        let (span, lexicon) = (self.program.span(node), self.lexicon);
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(span);
        }
        let field = |owner, name: &str| form("field", [owner, text(name)]);
        Ok(match &self.program[node] {
            Node::Nothing => atom("nothing"),
            Node::Bool(value) => atom(if *value { "true" } else { "false" }),
            Node::Int(value) => int(*value),
            Node::Mana(mana) => text(&mana.to_string()),
            Node::Name(name) => text(&format!("\"{name}\"")),
            Node::Word(word) | Node::Printed(word) => self.word(*word).ok_or(span)?,
            Node::List(only) | Node::Block(only) if only.len() == 1 => self.node(only[0])?,
            Node::List(items) => form("list", self.nodes(items)?),
            Node::Block(_) => self.block(node)?,
            Node::This => atom("this"),
            Node::You => atom("you"),
            Node::Actor => self.actor.clone(),
            Node::X => atom("X"),
            Node::TapSymbol => text("{T}"),
            Node::UntapSymbol => text("{Q}"),
            Node::Get(Place::Local(local)) | Node::GetPattern(local) | Node::Force(local) => {
                let (term, events) = self.locals.get(&local.0).ok_or(span)?.clone();
                let is_own = self.is_in_pattern && term.is("event");
                let is_outer = !is_own
                    && events < self.events
                    && term.any(&|it| it.is("event") || it.is("events"));
                if is_outer { form("outer", [term]) } else { term }
            }
            Node::Get(Place::Link(link) | Place::Paid(link)) => {
                self.links.get(link).ok_or(span)?.clone()
            }
            Node::Get(Place::Mark(owner, mark)) => {
                field(self.node(*owner)?, &self.program.links[mark.0 as usize])
            }
            Node::Set(Place::Mark(owner, mark), value) => form(
                "set",
                [
                    field(self.node(*owner)?, &self.program.links[mark.0 as usize]),
                    self.node(*value)?,
                ],
            ),
            Node::Set(..) if self.statements.is_some() => self.block(node)?,
            Node::Quote(inner) if matches!(self.program[*inner], Node::Block(_)) => {
                self.block(*inner)?
            }
            Node::Quote(inner) => self.node(*inner)?,
            Node::Primitive(primitive, arguments) => {
                let is_it = |it| matches!(it, Denotes::Primitive(_, own) if own == *primitive);
                self.call(lexicon.find(is_it), arguments, span)?
            }
            Node::Call(function, arguments) => {
                let is_it = |it| matches!(it, Denotes::Function(_, own) if own == *function);
                self.call(lexicon.find(is_it), arguments, span)?
            }
            Node::Pattern(kind, fields) => self.pattern(*kind, fields, span)?,
            Node::Binary(operator, left, right) => {
                match (operator, [self.node(*left)?, self.node(*right)?]) {
                    (Operator::Subtract, [zero, other]) if zero == int(0) => form("neg", [other]),
                    (_, sides) => form(symbol(*operator), sides),
                }
            }
            Node::Not(inner) => form("not", [self.node(*inner)?]),
            Node::Matches(value, filter) => form("is", [self.node(*value)?, self.node(*filter)?]),
            Node::OneOf(options) | Node::AnyOf(options) => form("|", self.nodes(options)?),
            Node::AllOf(parts) | Node::Describe { words: parts, .. } => {
                let parts = self.nodes(parts)?;
                self.with_noun(form("&", parts))
            }
            Node::NoneOf(inner) => form("!", [self.node(*inner)?]),
            Node::Where { subject, condition } => {
                self.bind(*subject, atom("it"));
                form("where", [self.node(*condition)?])
            }
            Node::Map { list, item, body } => {
                let is_all =
                    matches!(self.program[*list], Node::Primitive(Primitive::Query(Query::All), _));
                let list = self.node(*list)?;
                let list = if is_all { lexicon.call("all", vec![list]).ok_or(span)? } else { list };
                self.bind(*item, list);
                self.node(*body)?
            }
            Node::Abilities(lines) => {
                let lines = lines.iter().map(|line| self.line(line, span));
                form("ability", [form(";", lines.collect::<Lifted<Vec<_>>>()?)])
            }
            Node::Field(event, name) => field(self.node(*event)?, self.program.fields.word(name.0)),
            Node::EditEvent { field: name, value, .. } => form(
                "set",
                [field(atom("event"), self.program.fields.word(name.0)), self.node(*value)?],
            ),
            Node::Costs(parts) => form(",", self.nodes(parts)?),
            Node::CostTimes(cost, times) => form("*", [self.node(*cost)?, self.node(*times)?]),
            Node::ActionCost(action) => {
                let outer = self.statements.take();
                let action = self.node(*action);
                self.statements = outer;
                action?
            }
            Node::NamedCost(cost, place) => {
                let cost = self.node(*cost)?;
                let name = self.name(cost);
                match place {
                    Place::Local(local) => self.bind(*local, name.clone()),
                    Place::Link(link) | Place::Paid(link) => {
                        _ = self.links.insert(*link, name.clone())
                    }
                    _ => return Err(span),
                }
                name
            }
            Node::If { condition, then, otherwise } => {
                let parts = [self.node(*condition)?, self.block(*then)?, self.block(*otherwise)?];
                match parts[0].view() {
                    // "You may A. If you do, B" is read as "you may A and B".
                    ("may", [who, deed]) if parts[2].is("nil") => {
                        form("may", [who.clone(), form(";", [deed.clone(), parts[1].clone()])])
                    }
                    _ => form("if", parts),
                }
            }
            Node::For { item, list, body, together } => {
                let list = self.node(*list)?;
                let is_player = subject(lexicon.sort(&list, &self.values)) == Subject::Player;
                let each = atom(if is_player { "each_player" } else { "each" });
                self.bind(*item, each.clone());
                form(if *together { "together" } else { "for" }, [each, list, self.block(*body)?])
            }
            Node::May { who, body } => {
                let who = self.node(*who)?;
                form("may", [who.clone(), self.acting(who, |this| this.block(*body))?])
            }
            Node::Reflexive { action, ability } => {
                let (action, reflex) =
                    (self.node(*action)?, self.ability(&self.program[*ability])?);
                match action.view() {
                    ("may", [who, deed]) => {
                        form("may", [who.clone(), form("reflexive", [deed.clone(), reflex])])
                    }
                    _ => form("reflexive", [action, reflex]),
                }
            }
            Node::Lasting { duration, body } => {
                let effects = self.block(*body)?;
                match duration {
                    Duration::Forever if effects.is("once") => form("next", effects.parts()),
                    Duration::Forever => form("forever", [effects]),
                    Duration::Until(end) => form("until", [self.node(*end)?, effects]),
                    Duration::AsLongAs(test) => form("while", [self.node(*test)?, effects]),
                }
            }
            Node::Listen(ability) => self.ability(&self.program[*ability])?,
            Node::Modes => self.modes.clone().ok_or(span)?,
            _ => return Err(span),
        })
    }

    /// English calls what is in a hand, a library or a graveyard a card, where a script need not.
    fn with_noun(&self, filter: Term) -> Term {
        let lexicon = self.lexicon;
        let is_pile = |it: &Term| matches!(lexicon.name(it), "hand" | "library" | "graveyard");
        let is_noun = |it: &Term| lexicon.name(it).ends_with("card") || it.is("field");
        match lexicon.call("card", Vec::new()) {
            Some(card) if filter.operands("&").iter().any(is_pile) && !filter.any(&is_noun) => {
                form("&", [filter, card])
            }
            _ => filter,
        }
    }

    fn word(&self, word: Word) -> Option<Term> {
        let found = match word {
            Word::Subtype(it) => {
                return Some(text(&self.program.subtypes.word(it.0).replace(' ', "_")));
            }
            Word::Counter(Counter::Size(power, toughness)) => {
                return Some(form("/", [int(power.into()), int(toughness.into())]));
            }
            Word::Counter(it) => return Some(text(&format!("#{}", self.program.counter_name(it)))),
            Word::Keyword(it) => self.lexicon.find(|own| own == Denotes::Keyword(it))?,
            _ => self.lexicon.find(|own| own == Denotes::Word(word))?,
        };
        let entry = &self.lexicon.words[found];
        let (name, defaults) = (&entry.signature.name, entry.defaults.iter().cloned());
        let parts =
            defaults.collect::<Option<Vec<_>>>().filter(|_| !name.starts_with(char::is_uppercase));
        Some(parts.map_or_else(|| text(name), |parts| Term::new(Head::Word(found), parts)))
    }

    fn pattern(&mut self, kind: EventKind, fields: &[(Field, NodeId)], span: Span) -> Lifted {
        let word = self.lexicon.find(|it| it == Denotes::Event(kind)).ok_or(span)?;
        let signature = &self.lexicon.words[word].signature;
        let mut parts = vec![atom("anything"); signature.inputs.len()];
        for (field, node) in fields {
            parts[signature.position(self.program.fields.word(field.0)).ok_or(span)?] =
                self.node(*node)?;
        }
        Ok(Term::new(Head::Word(word), parts))
    }

    fn call(&mut self, word: Option<WordId>, arguments: &[NodeId], span: Span) -> Lifted {
        let (lexicon, word) = (self.lexicon, word.ok_or(span)?);
        let signature = &lexicon.words[word].signature;
        let mut parts: Vec<Term> = Vec::new();
        for (node, input) in arguments.iter().zip(&signature.inputs) {
            let payer = parts.first().filter(|_| matches!(&*signature.name, "pays" | "pay"));
            let mut part =
                self.acting(payer.unwrap_or(&self.actor).clone(), |this| this.node(*node))?;
            let is_choice = |name: &str| name.starts_with("choose") || name == "shuffled";
            let is_step = lexicon
                .entry(&part)
                .is_some_and(|it| it.is_action() && !is_choice(&it.signature.name));
            if is_step
                && matches!(input.sort, Sort::One(_) | Sort::Many(_))
                && self.statements.is_some()
            {
                part = self.name(part);
                self.statements.get_or_insert_default().push(part.clone());
            }
            parts.push(part);
        }
        // A script adds these to suit its types, and English has no word for them.
        match (signature.name.as_str(), &parts[..]) {
            ("all" | "as_permanent", [inner]) => Ok(inner.clone()),
            ("first", [inner]) if inner.variable().is_some() => Ok(inner.clone()),
            _ => Ok(Term::new(Head::Word(word), parts)),
        }
    }
}

fn int(value: i64) -> Term {
    let size = leaf(Head::Int(value.saturating_abs()));
    if value < 0 { form("neg", [size]) } else { size }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Size => "/",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
        Operator::And => "and",
        Operator::Or => "|",
    }
}
