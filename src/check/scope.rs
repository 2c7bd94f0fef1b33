//! What is known at one place in one item.

use super::Checker;
use super::declare::DefId;
use super::index::Role;
use super::types::Ty;
use crate::ir::{LinkId, Local, Modal, Node, NodeId, Place, Slot};
use crate::syntax::ast::{Expr, Name};
use crate::text::Span;

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub tier: usize,
    /// Whether the item has an error of its own.
    pub failed: bool,
    pub uses: Vec<DefId>,
    /// The longest chain of definitions below the item.
    pub height: usize,
    /// The largest size and depth of its nodes.
    pub largest: (u32, u32),
    /// Whether some keyword in it stands for too many abilities.
    pub has_too_many_abilities: bool,
    /// Whether the item is a card, whose words a text change can reach (612.2).
    pub printed: bool,
    pub variables: Vec<Variable<'a>>,
    /// Names whose block has ended, to explain a use that comes too late.
    pub ended: Vec<(&'a str, Span)>,
    pub next_local: u16,
    pub links: Vec<Link<'a>>,
    /// The subjects of the enclosing `[ ]`s.
    pub candidates: Vec<(Local, Ty)>,
    /// Whether `as name` here names a cost of casting the card.
    pub in_casting_cost: bool,
    /// Whether a keyword in a description is only named, and not granted.
    pub names_keywords: bool,
    /// Whether this is an argument of an effect.
    pub in_effect: bool,
    pub code: Code<'a>,
}

/// The innermost ability, or the code of a definition.
#[derive(Default)]
pub(super) struct Code<'a> {
    /// Whether statements here are continuous effects.
    pub continuous: bool,
    pub targeting: Targeting,
    pub slots: Vec<Slot>,
    /// The enclosing conditions that are settled on casting.
    pub guards: Vec<NodeId>,
    /// Variables that get their value only after the targets are chosen.
    pub late: Vec<Local>,
    pub top_level: &'a [Expr],
    pub modal: Option<Modal>,
    pub mode: Option<u16>,
    /// The event, directly in a replacement.
    pub replaced: Option<Local>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Targeting {
    Allowed,
    #[default]
    InDefinition,
    /// Not in the place that this names.
    Refused(&'static str),
}

#[derive(Clone)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub span: Span,
    pub local: Local,
    pub ty: Ty,
    pub mutable: bool,
    /// A parameter that is passed unevaluated.
    pub forced: bool,
}

pub(super) struct Link<'a> {
    pub name: &'a Name,
    pub place: Place,
    pub ty: Ty,
    pub first_read: Option<Span>,
    pub assigned: bool,
}

impl<'a> Checker<'a> {
    /// Checks something in a scope of its own, and gives that scope back.
    pub(super) fn in_scope<T>(
        &mut self,
        tier: usize,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, Scope<'a>) {
        let outer = std::mem::replace(&mut self.scope, Scope { tier, ..Scope::default() });
        let result = check(self);
        (result, std::mem::replace(&mut self.scope, outer))
    }

    /// Forgets afterwards the variables that `check` declares.
    pub(super) fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.scope.variables.len();
        let result = check(self);
        let ended =
            self.scope.variables.drain(known..).map(|variable| (variable.name, variable.span));
        self.scope.ended.extend(ended);
        result
    }

    pub(super) fn without_targets<T>(
        &mut self,
        place: &'static str,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.code.targeting;
        if outer == Targeting::Allowed {
            self.scope.code.targeting = Targeting::Refused(place);
        }
        let result = check(self);
        self.scope.code.targeting = outer;
        result
    }

    pub(super) fn fresh_local(&mut self, span: Span) -> Local {
        let local = Local(self.scope.next_local);
        match local.0.checked_add(1) {
            Some(next) => self.scope.next_local = next,
            None if self.scope.failed => {}
            None => self.error("too-large", span, "this has too many variables"),
        }
        local
    }

    pub(super) fn bind(&mut self, name: &'a str, span: Span, ty: Ty) -> &mut Variable<'a> {
        let local = self.fresh_local(span);
        self.alias(name, span, ty, local)
    }

    pub(super) fn alias(
        &mut self,
        name: &'a str,
        span: Span,
        ty: Ty,
        local: Local,
    ) -> &mut Variable<'a> {
        let at = self.scope.variables.len();
        self.scope.variables.push(Variable {
            name,
            span,
            local,
            ty,
            mutable: false,
            forced: false,
        });
        &mut self.scope.variables[at]
    }

    /// Declares a variable that gets its value while the ability resolves.
    pub(super) fn bind_late(&mut self, name: &'a Name, ty: Ty, mutable: bool) -> Local {
        self.note_declared(name, Role::Variable, &ty);
        let variable = self.bind(&name.text, name.span, ty);
        variable.mutable = mutable;
        let local = variable.local;
        self.scope.code.late.push(local);
        local
    }

    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        self.scope.variables.iter().rposition(|variable| variable.name == name)
    }

    pub(super) fn link(&self, name: &str) -> Option<usize> {
        self.scope.links.iter().rposition(|link| link.name.text == name)
    }

    pub(super) fn new_link(&mut self, name: &str) -> LinkId {
        self.program.links.push(name.to_owned());
        LinkId(self.program.links.len() as u32 - 1)
    }
}

impl Variable<'_> {
    pub fn read(&self) -> Node {
        match self.local {
            local if self.ty.is_pattern() => Node::GetPattern(local),
            local if self.forced => Node::Force(local),
            local => Node::Get(Place::Local(local)),
        }
    }
}
