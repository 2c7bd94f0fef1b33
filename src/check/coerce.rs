//! Whether a value fits a wanted type, and how it is lowered as that type.

use super::Checker;
use super::statements::Want;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::*;
use crate::syntax::ast::Expr;

/// The layers that a word of a description touches, if it can be one.
fn layers_of(word: &Ty) -> Option<Set<Layer>> {
    Some(match word {
        Ty::CardType | Ty::Supertype | Ty::Subtype => Set::of(Layer::Type),
        Ty::Color => Set::of(Layer::Color),
        Ty::Name => Set::of(Layer::Text),
        Ty::Keyword | Ty::Ability => Set::of(Layer::Ability),
        Ty::Size => Set::of(Layer::SetSize),
        Ty::Token | Ty::Description | Ty::Nothing | Ty::Error => Set::default(),
        _ => return None,
    })
}

pub(super) fn describes(value: &Value) -> bool {
    match &value.form {
        Form::Beside(parts) => parts.iter().all(describes),
        _ => layers_of(value.ty.item()).is_some(),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn fits(&self, value: &Value, wanted: &Ty) -> bool {
        if matches!(value.ty, Ty::Error | Ty::Nothing) || *wanted == Ty::Error {
            return true;
        }
        match (&value.form, wanted) {
            (Form::Block(_), _) => matches!(wanted, Ty::Block | Ty::Effects),
            (_, Ty::Filter(subject)) => {
                let narrowing = self.narrowing(value);
                let is_kind = subject.is_thing() || matches!(**subject, Ty::Event(_));
                self.filters(value, subject) && (!is_kind || narrowing.fits(subject))
            }
            (_, Ty::Cost) => self.is_payable(value),
            (_, Ty::Description) => describes(value),
            (Form::SubtypeOrToken(..), Ty::Token) => true,
            (Form::Keyword(def, _), Ty::Ability) => {
                self.defs[*def].parameters.iter().all(|parameter| parameter.optional)
            }
            (Form::Beside(parts), Ty::Ability) => parts.iter().all(|part| {
                let is_written = |node| matches!(self.program[node], Node::Abilities(_));
                self.fits(part, wanted) && part.node().is_none_or(is_written)
            }),
            (Form::Either(parts), Ty::Mana) => parts.iter().all(|part| self.fits(part, wanted)),
            (_, Ty::List(item)) if value.ty == Ty::Zone && item.is_thing() => {
                self.zone_holds(value).fits(item)
            }
            _ => value.ty.fits(wanted),
        }
    }

    /// Whether every part of a filter makes sense of such a subject, whatever its zone or kind.
    pub(super) fn filters(&self, value: &Value, subject: &Ty) -> bool {
        match &value.form {
            _ if *subject == Ty::Description && describes(value) => true,
            Form::Beside(parts) | Form::Either(parts) => {
                parts.iter().all(|part| self.filters(part, subject))
            }
            Form::Except(inner) => self.filters(inner, subject),
            Form::Test(_) => true,
            Form::SubtypeOrToken(..) if *subject == Ty::Token => true,
            _ => value.ty.widened().fits(&Ty::filter(subject.widened())),
        }
    }

    pub(super) fn is_payable(&self, value: &Value) -> bool {
        match &value.form {
            _ if matches!(value.ty, Ty::Mana | Ty::Color | Ty::Cost | Ty::Nothing | Ty::Error) => {
                true
            }
            Form::Either(parts) => parts.iter().all(|part| self.is_payable(part)),
            Form::Sum(parts) => parts.iter().all(|part| self.is_payable(part)),
            Form::Product(parts) => self.is_payable(&parts[0]),
            Form::Node(node) => !self.behavior(*node).is_pure(),
            _ => false,
        }
    }

    /// Lowers a value as the wanted type, or reports why it is not one.
    pub(super) fn coerce(&mut self, value: Value<'a>, wanted: &Ty) -> NodeId {
        let span = value.span;
        self.want_type(span, wanted);
        if !self.fits(&value, wanted) {
            self.report(self.mismatch(&value, wanted));
        } else if !value.is_poison() && *wanted != Ty::Error {
            return self.lower(value, wanted);
        }
        self.scope.failed = true;
        self.add(Node::Nothing, span)
    }

    fn lower_all(
        &mut self,
        parts: impl IntoIterator<Item = Value<'a>>,
        wanted: &Ty,
    ) -> Box<[NodeId]> {
        parts.into_iter().map(|part| self.coerce(part, wanted)).collect()
    }

    fn lower(&mut self, value: Value<'a>, wanted: &Ty) -> NodeId {
        let span = value.span;
        match wanted {
            _ if value.ty == Ty::Nothing
                && let Some(node) = value.node() =>
            {
                return node;
            }
            Ty::Filter(subject) => return self.lower_filter(value, subject),
            Ty::Cost => return self.lower_cost(value),
            Ty::Description => return self.lower_description(value),
            _ => {}
        }
        let node = match value.form {
            Form::Node(zone) if value.ty == Ty::Zone && wanted.item().is_thing() => {
                Node::Primitive(Primitive::Query(Query::All), [zone].into())
            }
            Form::SubtypeOrToken(_, token) if *wanted == Ty::Token => {
                return self.word_of(token, span);
            }
            Form::Keyword(def, _) if *wanted == Ty::Ability => return self.bare_ability(def, span),
            // By itself a word would later be read as a filter for objects, and not as a list.
            Form::Node(node) | Form::Keyword(_, node) | Form::SubtypeOrToken(node, _)
                if wanted.is_list()
                    && !value.ty.is_list()
                    && !matches!(wanted.item(), Ty::Counter)
                    && !wanted.item().is_thing()
                    && !value.ty.is_thing() =>
            {
                Node::List([node].into())
            }
            Form::Node(node) | Form::Keyword(_, node) | Form::SubtypeOrToken(node, _) => {
                return node;
            }
            Form::Block(block) => return self.quote(block, *wanted == Ty::Effects),
            Form::Beside(parts) if *wanted == Ty::Ability => {
                let parts = self.lower_all(parts, wanted);
                let uses = parts.iter().flat_map(|part| match &self.program[*part] {
                    Node::Abilities(uses) => uses.to_vec(),
                    _ => Vec::new(),
                });
                Node::Abilities(uses.collect())
            }
            Form::Either(parts) if *wanted.item() == Ty::Mana => {
                Node::OneOf(self.lower_all(parts, &Ty::Mana))
            }
            Form::Sum(parts) if value.ty != Ty::Cost => {
                let [a, b] = parts.map(|part| self.lower_term(part, &value.ty));
                Node::Binary(Operator::Add, a, b)
            }
            Form::Product(parts) if value.ty != Ty::Cost => {
                let [a, b] = parts.map(|part| self.settle(part).0);
                Node::Binary(Operator::Multiply, a, b)
            }
            _ => return self.settle(value).0,
        };
        self.add(node, span)
    }

    /// One side of a `+`. A single value is made a list, so that lists join and never add up.
    fn lower_term(&mut self, term: Value<'a>, sum: &Ty) -> NodeId {
        let (span, is_single) = (term.span, !term.ty.is_list() && term.ty != Ty::Zone);
        let node = self.coerce(term, sum);
        if sum.is_list() && is_single { self.add(Node::List([node].into()), span) } else { node }
    }

    fn quote(&mut self, block: &'a Expr, continuous: bool) -> NodeId {
        let outer = std::mem::replace(&mut self.scope.code.continuous, continuous);
        let replaced = self.scope.code.replaced.take();
        let (node, _) = self.statement(block, Want::Effect);
        (self.scope.code.continuous, self.scope.code.replaced) = (outer, replaced);
        if self.program[node] == Node::Nothing {
            node
        } else {
            self.add(Node::Quote(node), block.span)
        }
    }

    pub(super) fn lower_filter(&mut self, value: Value<'a>, subject: &Ty) -> NodeId {
        let span = value.span;
        if *subject == Ty::Description && describes(&value) {
            return self.lower_description(value);
        }
        let narrowed = self.narrowing(&value).meet(subject).unwrap_or_else(|| subject.clone());
        let node = match value.form {
            Form::Beside(parts) => {
                Node::AllOf(parts.into_iter().map(|p| self.lower_filter(p, &narrowed)).collect())
            }
            Form::Either(parts) => {
                Node::AnyOf(parts.into_iter().map(|p| self.lower_filter(p, subject)).collect())
            }
            Form::Except(inner) => Node::NoneOf(self.lower_filter(*inner, subject)),
            Form::Test(condition) => self.nested(|this| {
                let local = this.bind("it", span, subject.clone()).local;
                this.scope.candidates.push((local, subject.clone()));
                let condition = this.check(condition, &Ty::Bool);
                this.scope.candidates.pop();
                Node::Where { subject: local, condition }
            }),
            Form::SubtypeOrToken(_, token) if *subject == Ty::Token => {
                return self.word_of(token, span);
            }
            _ => return self.settle(value).0,
        };
        let node = self.add(node, span);
        self.pure(node, "a filter")
    }

    fn lower_cost(&mut self, value: Value<'a>) -> NodeId {
        let span = value.span;
        let node = match value.form {
            Form::Either(parts) => {
                let options = self.lower_all(parts, &Ty::Cost);
                Node::Costs([self.add(Node::OneOf(options), span)].into())
            }
            _ if value.ty.is_mana() => Node::Costs([self.settle(value).0].into()),
            Form::Sum(parts) => Node::Costs(self.lower_all(*parts, &Ty::Cost)),
            Form::Product(parts) => {
                let [cost, times] = *parts;
                Node::CostTimes(self.coerce(cost, &Ty::Cost), self.coerce(times, &Ty::Int))
            }
            Form::Node(node) if value.ty == Ty::Cost => match &self.program[node] {
                written if written.is_cost() || matches!(written, Node::Get(_)) => return node,
                _ => Node::Costs([node].into()),
            },
            _ => Node::ActionCost(self.settle(value).0),
        };
        self.add(node, span)
    }

    fn lower_description(&mut self, value: Value<'a>) -> NodeId {
        let span = value.span;
        let (mut layers, mut words) = (Set::default(), Vec::new());
        match value.form {
            // A script's own subtype stays one, even if the stdlib gains a token of that name.
            Form::SubtypeOrToken(subtype, token)
                if let Node::Word(word) | Node::Printed(word) = self.program[subtype]
                    && self.scope.in_effect
                    && self.tier_of(word) < self.defs[token].tier =>
            {
                self.describe(value, &mut layers, &mut words);
            }
            Form::SubtypeOrToken(_, token) => words.push(self.word_of(token, span)),
            Form::Node(node) if value.ty == Ty::Description && !self.hides_layers(node) => {
                return node;
            }
            _ => self.describe(value, &mut layers, &mut words),
        }
        self.add(Node::Describe { layers, words: words.into() }, span)
    }

    fn describe(&mut self, value: Value<'a>, layers: &mut Set<Layer>, words: &mut Vec<NodeId>) {
        if let Form::Beside(parts) = value.form {
            return parts.into_iter().for_each(|part| self.describe(part, layers, words));
        }
        *layers |= layers_of(value.ty.item()).unwrap_or_default();
        let word = match value.form {
            Form::Keyword(def, _)
                if !self.scope.names_keywords && !self.defs[def].parameters.is_empty() =>
            {
                self.coerce(value, &Ty::Ability)
            }
            Form::Node(node) if value.ty == Ty::Description && self.hides_layers(node) => {
                *layers |= [Layer::Type, Layer::Color, Layer::Ability, Layer::SetSize]
                    .into_iter()
                    .collect();
                node
            }
            _ => self.settle(value).0,
        };
        words.push(word);
    }

    /// Whether a description was written where the code that uses it cannot see its words.
    fn hides_layers(&self, node: NodeId) -> bool {
        matches!(self.program[node], Node::Force(_) | Node::Get(Place::Link(_) | Place::Mark(..)))
    }
}
