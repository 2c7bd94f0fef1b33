//! The term for each kind of node.

use super::{Lifted, Lifter, int};
use crate::english::lexicon::subject;
use crate::english::term::{Head, Term, WordId, atom, form, text};
use crate::ir::*;
use crate::text::Span;

/// No ability has more code than this; it bounds the depth of every later pass.
const MOST_STEPS: usize = 400;

impl Lifter<'_> {
    fn nodes(&mut self, nodes: &[NodeId]) -> Lifted<Vec<Term>> {
        nodes.iter().map(|node| self.node(*node)).collect()
    }

    fn acting(&mut self, actor: Term, lift: impl FnOnce(&mut Self) -> Lifted) -> Lifted {
        let outer = std::mem::replace(&mut self.actor, actor);
        let lifted = lift(self);
        self.actor = outer;
        lifted
    }

    pub(super) fn node(&mut self, node: NodeId) -> Lifted {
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
                let paid = lexicon.mentioned_argument(&cost).unwrap_or(&cost);
                let name = self.name(paid.clone());
                match place {
                    Place::Local(local) => self.bind(*local, name.clone()),
                    Place::Link(link) | Place::Paid(link) => {
                        _ = self.links.insert(*link, name.clone())
                    }
                    _ => return Err(span),
                }
                cost.replace(paid, &name)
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
            Node::Together(body) => form("at_once", [self.block(*body)?]),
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
            Node::Listen(ability) => self.delayed(&self.program[*ability])?,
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

    pub(super) fn word(&self, word: Word) -> Option<Term> {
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

    pub(super) fn call(
        &mut self,
        word: Option<WordId>,
        arguments: &[NodeId],
        span: Span,
    ) -> Lifted {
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
