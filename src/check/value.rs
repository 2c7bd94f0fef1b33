//! An expression that has been typed, but whose lowering may depend on what is wanted of it:
//! `red creature` is a filter or a description, and `a + b` a sum or a cost. Keeping that open
//! lets each argument be checked once, however many overloads are tried.

use super::Checker;
use super::declare::DefId;
use super::types::Ty;
use crate::ir::{Node, NodeId, Word, Zone};
use crate::syntax::ast::Expr;
use crate::text::{Diagnostic, Span};

#[derive(Clone)]
pub(super) struct Value<'a> {
    /// Its type where nothing in particular is wanted.
    pub ty: Ty,
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Form<'a> {
    Node(NodeId),
    /// A keyword's bare name, and the word for it.
    Keyword(DefId, NodeId),
    /// A name that is both a subtype and a token.
    SubtypeOrToken(NodeId, DefId),
    Beside(Vec<Value<'a>>),
    Either(Vec<Value<'a>>),
    Except(Box<Value<'a>>),
    /// The condition of a `[ ]`, which waits for the type of its subject.
    Test(&'a Expr),
    /// A block as an argument, which waits to be actions or effects.
    Block(&'a Expr),
    Sum(Box<[Value<'a>; 2]>),
    /// The number is second.
    Product(Box<[Value<'a>; 2]>),
}

impl Value<'_> {
    pub fn is_poison(&self) -> bool {
        self.ty == Ty::Error
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Form::Node(node) = self.form { Some(node) } else { None }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, node: Node, ty: Ty, span: Span) -> Value<'a> {
        Value { ty, form: Form::Node(self.add(node, span)), span }
    }

    /// Stands for something whose error has been reported.
    pub(super) fn poison(&mut self, span: Span) -> Value<'a> {
        self.scope.failed = true;
        self.value(Node::Nothing, Ty::Error, span)
    }

    pub(super) fn refuse(&mut self, diagnostic: Diagnostic) -> Value<'a> {
        let span = diagnostic.span;
        self.report(diagnostic);
        self.poison(span)
    }

    /// Lowers an expression as the wanted type.
    pub(super) fn check(&mut self, expr: &'a Expr, wanted: &Ty) -> NodeId {
        self.statement(expr, super::statements::Want::Type(wanted)).0
    }

    /// Lowers a value as its own type.
    pub(super) fn settle(&mut self, value: Value<'a>) -> (NodeId, Ty) {
        let ty = match (&value.form, &value.ty) {
            (Form::Node(node), ty) if *ty != Ty::Cost => return (*node, value.ty),
            (_, Ty::Filter(_)) => Ty::filter(self.subject(&value)),
            (_, ty) => ty.clone(),
        };
        (self.coerce(value, &ty), ty)
    }

    /// What a value is about, as a filter.
    pub(super) fn subject(&self, value: &Value) -> Ty {
        match self.narrowing(value) {
            Ty::Nothing => self.hinted_subject(value).unwrap_or(Ty::Object),
            subject => subject,
        }
    }

    fn hinted_subject(&self, value: &Value) -> Option<Ty> {
        match &value.form {
            Form::Except(inner) => Some(self.subject(inner).widened()),
            Form::Beside(parts) | Form::Either(parts) => {
                parts.iter().find_map(|part| self.hinted_subject(part))
            }
            _ => None,
        }
    }

    /// What all that a filter matches must be. `Nothing` if it does not say, as `!` and `[ ]` don't.
    pub(super) fn narrowing(&self, value: &Value) -> Ty {
        match &value.ty {
            Ty::Filter(subject) => (**subject).clone(),
            Ty::Zone => self.zone_holds(value),
            ty if ty.item().is_quality() => Ty::Object,
            Ty::Mana if matches!(value.form, Form::Either(_)) => Ty::Mana,
            ty => ty.item().clone(),
        }
    }

    pub(super) fn zone_holds(&self, zone: &Value) -> Ty {
        match zone.node().map(|node| &self.program[node]) {
            Some(Node::Word(Word::Zone(Zone::Battlefield))) => Ty::Permanent,
            Some(Node::Word(Word::Zone(Zone::Stack))) => Ty::Spell,
            Some(Node::Word(_) | Node::Call(..) | Node::Primitive(..)) => Ty::Card,
            _ => Ty::Object,
        }
    }

    /// What a value holds, as a list. A filter or a lone word such as `creature` means objects.
    pub(super) fn members(&self, value: &Value) -> Ty {
        match &value.ty {
            Ty::Zone | Ty::Filter(_) => self.subject(value),
            Ty::CardType | Ty::Supertype | Ty::Subtype | Ty::Keyword if self.is_literal(value) => {
                Ty::Object
            }
            ty => ty.item().clone(),
        }
    }

    fn is_literal(&self, value: &Value) -> bool {
        value
            .node()
            .is_none_or(|node| matches!(self.program[node], Node::Word(_) | Node::Printed(_)))
    }
}
