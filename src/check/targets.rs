//! Hoists targets and modes out of an ability's code (601.2b, 601.2c).

use super::Checker;
use super::declare::Meaning;
use super::overloads::Given;
use super::scope::Targeting;
use super::statements::Want;
use super::types::Ty;
use super::value::Value;
use crate::ir::*;
use crate::syntax::ast::{self, Call, Expr, ExprKind, Name};
use crate::text::{Diagnostic, Span, suggest};

const USAGE: &str =
    "write `target(FILTER)` or `target(COUNT, FILTER)`, and perhaps `divide: AMOUNT`";

impl<'a> Checker<'a> {
    pub(super) fn target(&mut self, call: &'a Call) -> Value<'a> {
        let span = call.span;
        let misplaced = |message: String| Diagnostic::error("misplaced-target", span, message);
        match self.scope.code.targeting {
            Targeting::Allowed => {}
            Targeting::InDefinition => {
                let error = misplaced("only an ability can have a target".into());
                return self.refuse(error.with_help("a definition takes its targets as arguments"));
            }
            Targeting::Refused(place) => {
                let error = misplaced(format!("{place} cannot have a target"));
                return self.refuse(error.with_help(
                    "targets are chosen once, as a spell or ability goes on the stack; `choose` does not target",
                ));
            }
        }
        let (mut positional, mut divide, mut chooser) = (Vec::new(), None, None);
        for Given { label, value } in self.arguments(call) {
            self.want_of_target(value.span);
            match label.as_ref().map(|(name, at)| (&**name, *at)) {
                _ if value.is_poison() => return value,
                None => positional.push(value),
                Some(("divide", _)) => divide = Some(value),
                Some(("chosen_by", _)) => chooser = Some(value),
                Some((label, at)) => {
                    let message = format!("`target` has no parameter `{label}`");
                    let error =
                        Diagnostic::error("unknown-parameter", at, message).with_help(USAGE);
                    return self
                        .refuse(error.with_suggestion(suggest(label, ["divide", "chosen_by"])));
                }
            }
        }
        let (Some(filter), count) = (positional.pop(), positional.pop()) else {
            return self.refuse(
                Diagnostic::error("missing-argument", span, "a target of what?").with_help(USAGE),
            );
        };
        if let Some(extra) = positional.first() {
            let message = "`target` has no place for this argument";
            return self
                .refuse(Diagnostic::error("extra-argument", extra.span, message).with_help(USAGE));
        }
        let is_single = count.is_none() || is_up_to_one(&call.arguments()[0].value);
        let count = count.map(|count| self.announced(count, &Ty::Count));
        let (filter, subject) = self.target_filter(filter);
        let divide = divide.map(|amount| self.announced(amount, &Ty::Int));
        let chooser = chooser.map(|who| self.announced(who, &Ty::filter(Ty::Player)));
        let guard = (self.scope.code.guards.clone().into_iter())
            .reduce(|all, guard| self.add(Node::Binary(Operator::And, all, guard), span));
        let (local, mode) = (self.fresh_local(span), self.scope.code.mode);
        self.scope.code.slots.push(Slot { local, count, filter, divide, guard, chooser, mode });
        let ty = if is_single { subject } else { Ty::list(subject) };
        self.value(Node::Get(Place::Local(local)), ty, span)
    }

    pub(super) fn target_filter(&mut self, filter: Value<'a>) -> (NodeId, Ty) {
        let subject = Some(self.subject(&filter)).filter(Ty::is_thing);
        let wanted = Ty::filter(subject.clone().unwrap_or(Ty::Thing));
        (self.announced(filter, &wanted), subject.unwrap_or(Ty::Error))
    }

    /// Lowers something that is read as the ability goes on the stack.
    fn announced(&mut self, value: Value<'a>, wanted: &Ty) -> NodeId {
        let node = self.coerce(value, wanted);
        if let Some(span) = self.late_read(node) {
            self.report(
                Diagnostic::error(
                    "read-before-bind",
                    span,
                    "this has no value yet when targets and modes are chosen",
                )
                .with_help(
                    "write its value out here, or choose the target later, under `when_you_do`",
                ),
            );
        }
        self.pure(node, "what describes a target or a mode")
    }

    fn late_read(&self, node: NodeId) -> Option<Span> {
        if let Node::Get(Place::Local(local)) | Node::GetPattern(local) = &self.program[node] {
            return self.scope.code.late.contains(local).then(|| self.program.span(node));
        }
        let mut found = None;
        self.program[node].for_each_child(|child| found = found.or_else(|| self.late_read(child)));
        found
    }

    /// Whether a condition asks only which costs were paid.
    pub(super) fn is_settled_on_casting(&self, condition: NodeId) -> bool {
        let settled = |node: &NodeId| self.is_settled_on_casting(*node);
        let is_number = |node: &NodeId| matches!(self.program[*node], Node::Int(_));
        match &self.program[condition] {
            Node::Not(inner) => settled(inner),
            Node::Binary(_, a, b) => {
                settled(a) && (settled(b) || is_number(b)) || is_number(a) && settled(b)
            }
            Node::Primitive(Primitive::Query(Query::TimesPaid), _) => {
                self.late_read(condition).is_none()
            }
            Node::Call(function, _) => {
                let stdlib = self.tiers.last().into_iter();
                let words = stdlib.flat_map(|it| ["paid", "kicked"].map(|name| it.get(name)));
                let called = Meaning::Function(FunctionKind::Value, Some(*function));
                words.flatten().flatten().any(|id| self.defs[*id].meaning == called)
                    && self.late_read(condition).is_none()
            }
            _ => false,
        }
    }

    pub(super) fn modes(
        &mut self,
        whole: &Expr,
        count: &'a Expr,
        flags: &[Name],
        written: &'a [ast::Mode],
    ) -> Value<'a> {
        let (span, code) = (whole.span, &self.scope.code);
        let fault = if code.targeting != Targeting::Allowed {
            Some("only a spell or ability that uses the stack can have modes")
        } else if !code.top_level.iter().any(|statement| std::ptr::eq(statement, whole)) {
            Some("modes are chosen on casting, so `modes` cannot be inside another statement")
        } else if code.modal.is_some() {
            Some("an ability can have only one `modes`")
        } else if written.is_empty() || u16::try_from(written.len()).is_err() {
            Some("`modes` needs some `mode { … }` to choose from")
        } else {
            None
        };
        if let Some(fault) = fault {
            return self.refuse(Diagnostic::error("misplaced-modes", span.to(count.span), fault));
        }
        let count = self.without_targets("the number of modes", |this| this.infer(count));
        let count = self.announced(count, &Ty::Count);
        let mut modes = Vec::new();
        for (number, mode) in (0..).zip(written) {
            self.scope.code.mode = Some(number);
            modes.push(self.nested(|this| {
                let cost = (!mode.cost.is_empty()).then(|| this.costs(&mode.cost, mode.span));
                Mode { body: this.statement(&mode.body, Want::Effect).0, cost, span: mode.span }
            }));
        }
        self.scope.code.mode = None;
        let has = |flag: &str| flags.iter().any(|name| name.text == flag);
        self.scope.code.modal =
            Some(Modal { count, modes, repeatable: has("repeatable"), unchosen: has("unchosen") });
        self.value(Node::Modes, Ty::Unit, span)
    }
}

fn is_up_to_one(count: &Expr) -> bool {
    matches!(&count.kind, ExprKind::Call(call) if call.name.text == "up_to"
        && matches!(call.arguments(), [only] if matches!(only.value.kind, ExprKind::Int(1))))
}
