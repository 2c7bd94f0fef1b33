//! Lowers blocks and control flow.

use super::Checker;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::*;
use crate::syntax::ast::{self, Expr, ExprKind, Infix, Name};
use crate::text::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want<'t> {
    /// Only what it does: its value is dropped.
    Effect,
    /// Its value, of whatever type.
    Value,
    Type(&'t Ty),
}

impl<'a> Checker<'a> {
    pub(super) fn statement(&mut self, expr: &'a Expr, want: Want) -> (NodeId, Ty) {
        let span = expr.span;
        let value = match &expr.kind {
            ExprKind::Block(statements) => {
                return self.nested(|this| this.block(statements, want, span));
            }
            ExprKind::If { condition, then, otherwise } => {
                return self.conditional(condition, then, otherwise.as_deref(), want, span);
            }
            ExprKind::For { together, item, list, body } => {
                self.for_loop(*together, item, list, body, want, span)
            }
            ExprKind::Together(_) if self.scope.code.continuous => self.refuse(
                Diagnostic::error("duration-mismatch", span, "`together` is for actions")
                    .with_help("continuous effects already apply at once; remove it"),
            ),
            ExprKind::Together(body) => {
                let (body, _) = self.statement(body, Want::Effect);
                self.value(Node::Together(body), Ty::Unit, span)
            }
            ExprKind::While { condition, body } => self.without_targets("a loop", |this| {
                let condition = this.check(condition, &Ty::Bool);
                let (body, _) = this.statement(body, Want::Effect);
                this.value(Node::While { condition, body }, Ty::Unit, span)
            }),
            ExprKind::Let { mutable, name, ty, value } => {
                self.binding_statement(*mutable, name, ty.as_ref(), value, span)
            }
            ExprKind::Assign { place, operator, value } => {
                self.assign(place, *operator, value, span)
            }
            ExprKind::May { who, body } => {
                let who = match who {
                    Some(who) => self.check(who, &Ty::Player),
                    None => self.add(Node::Actor, span),
                };
                let (body, _) = self.statement(body, Want::Effect);
                self.value(Node::May { who, body }, Ty::Bool, span)
            }
            ExprKind::Reflexive { action, body } => {
                let (action, _) = self.statement(action, Want::Effect);
                let ability = self.reflexive(body, span);
                self.value(Node::Reflexive { action, ability }, Ty::Unit, span)
            }
            ExprKind::Lasting(..) | ExprKind::Next(_) if self.scope.code.continuous => self.refuse(
                Diagnostic::error("duration-mismatch", span, "this effect already has a duration")
                    .with_label("the ability or block around it says how long it lasts")
                    .with_help("to make it depend on a condition, write `if`"),
            ),
            ExprKind::Lasting(duration, body) => self.lasting(duration, body, span),
            ExprKind::Next(ability) => {
                let listen = Node::Listen(self.ability(ability));
                let body = self.add(listen, span);
                self.value(Node::Lasting { duration: Duration::Forever, body }, Ty::Unit, span)
            }
            ExprKind::Listen(ability) if self.scope.code.continuous => {
                let listen = Node::Listen(self.ability(ability));
                self.value(listen, Ty::Unit, span)
            }
            ExprKind::Listen(ability) => self.refuse(
                Diagnostic::error(
                    "duration-mismatch",
                    ability.word.span,
                    "this ability needs a duration",
                )
                .with_help(
                    "put it in `until end_of_turn { … }`; for a delayed trigger, write `next`",
                ),
            ),
            ExprKind::Modes { count, flags, modes } => self.modes(expr, count, flags, modes),
            ExprKind::Infix(Infix::Beside, ..)
                if want == Want::Effect
                    && let Some(verb) = self.leading_verb(expr) =>
            {
                let message = format!("`{verb}` takes its arguments in parentheses");
                self.refuse(Diagnostic::error("missing-argument", span, message).with_help(format!(
                    "write `{verb}(…)`, as in `destroy(target(creature))`; see `cardscript explain {verb}`"
                )))
            }
            _ => self.infer(expr),
        };
        self.want_of_statement(span, want);
        match want {
            Want::Type(wanted) => {
                let ty = if value.is_poison() { Ty::Error } else { wanted.clone() };
                (self.coerce(value, wanted), ty)
            }
            Want::Value => self.settle(value),
            Want::Effect => self.done_for_effect(expr, value),
        }
    }

    /// The action that starts words side by side, as in a sentence of rules text.
    fn leading_verb(&self, mut expr: &'a Expr) -> Option<&'a str> {
        while let ExprKind::Infix(Infix::Beside, left, _) = &expr.kind {
            expr = left;
        }
        let word = &expr.as_name()?.text;
        let is_verb = |id: &usize| {
            let kind = self.defs[*id].kind();
            matches!(kind, Some(FunctionKind::Action | FunctionKind::Effect))
        };
        (self.variable(word).is_none() && self.lookup(word).iter().any(is_verb)).then_some(word)
    }

    fn done_for_effect(&mut self, expr: &Expr, value: Value<'a>) -> (NodeId, Ty) {
        let (node, ty) = self.settle(value);
        if ty == Ty::Error
            || matches!(
                expr.kind,
                ExprKind::Let { .. }
                    | ExprKind::For { .. }
                    | ExprKind::Together(_)
                    | ExprKind::While { .. }
            )
        {
            return (node, ty);
        }
        let behavior = self.behavior(node);
        let is_effect = match &self.program[node] {
            Node::Call(function, _) => self.program[*function].kind == FunctionKind::Effect,
            Node::Primitive(primitive, _) => {
                matches!(primitive, Primitive::Change(_) | Primitive::Rule(_))
            }
            other => matches!(other, Node::Set(Place::Local(_), _)),
        };
        let error = match behavior.is_pure() {
            false if self.scope.code.continuous && !is_effect => Diagnostic::error(
                "duration-mismatch",
                expr.span,
                "an action cannot be a continuous effect",
            )
            .with_label("this happens once")
            .with_help("move it out of the duration, or into a trigger"),
            true if !behavior.works && !self.scope.failed => {
                let help = match ty {
                    Ty::Keyword | Ty::Ability => {
                        "a card's own keyword goes on a line of the card; an effect grants one"
                    }
                    _ => "use its value, or name it with `let`",
                };
                Diagnostic::error("unused-value", expr.span, "this does nothing").with_help(help)
            }
            _ => return (node, ty),
        };
        let poison = self.refuse(error);
        self.settle(poison)
    }

    fn block(&mut self, statements: &'a [Expr], want: Want, span: Span) -> (NodeId, Ty) {
        let (mut nodes, mut ty) = (Vec::new(), Ty::Nothing);
        for (at, statement) in statements.iter().enumerate() {
            let is_last = at + 1 == statements.len();
            let node;
            (node, ty) = self.statement(statement, if is_last { want } else { Want::Effect });
            // Naming a target leaves no code.
            if self.program[node] != Node::Nothing || is_last && want != Want::Effect {
                nodes.push(node);
            }
        }
        let node = if nodes.is_empty() { Node::Nothing } else { Node::Block(nodes.into()) };
        (self.add(node, span), ty)
    }

    fn conditional(
        &mut self,
        condition: &'a Expr,
        then: &'a Expr,
        otherwise: Option<&'a Expr>,
        want: Want,
        span: Span,
    ) -> (NodeId, Ty) {
        let condition = self.check(condition, &Ty::Bool);
        let is_guard = self.is_settled_on_casting(condition);
        let branch = |this: &mut Self, body: &'a Expr, guard: NodeId| {
            let depth = this.scope.code.guards.len();
            this.scope.code.guards.extend(is_guard.then_some(guard));
            let (node, ty) = this.statement(body, want);
            this.scope.code.guards.truncate(depth);
            Value { ty, form: Form::Node(node), span: body.span }
        };
        let then = branch(self, then, condition);
        let otherwise = match otherwise {
            Some(body) => {
                let negated = self.add(Node::Not(condition), span);
                branch(self, body, negated)
            }
            None => self.value(Node::Nothing, Ty::Nothing, span),
        };
        let sides = [then, otherwise];
        let joined = sides[0].ty.join(&sides[1].ty);
        // Branches that differ may still be two costs, two descriptions or two lists of cards.
        let converted = [Ty::Cost, Ty::Description, Ty::list(Ty::Object)].into_iter().find(|ty| {
            let is_action = |side: &Value| side.node().is_some_and(|n| self.behavior(n).acts);
            want == Want::Value
                && joined.is_none()
                && sides.iter().all(|side| self.fits(side, ty) && !is_action(side))
        });
        let [then, otherwise] = sides.map(|side| match (&converted, side.node()) {
            (None, Some(node)) => node,
            _ => self.coerce(side, converted.as_ref().unwrap_or(&Ty::Error)),
        });
        let ty = joined.or(converted).unwrap_or(Ty::Unit);
        let mut node = self.add(Node::If { condition, then, otherwise }, span);
        if ty == Ty::Cost {
            node = self.add(Node::Costs([node].into()), span);
        }
        (node, ty)
    }

    fn for_loop(
        &mut self,
        together: bool,
        item: &'a Name,
        list: &'a Expr,
        body: &'a Expr,
        want: Want,
        span: Span,
    ) -> Value<'a> {
        let list = self.infer(list);
        let member = self.members(&list);
        let list = self.coerce(list, &Ty::list(member.clone()));
        let want = if want == Want::Effect { want } else { Want::Value };
        self.nested(|this| {
            let item = this.bind_late(item, member, false);
            let (body, ty) = this.without_targets("a loop", |this| this.statement(body, want));
            this.value(Node::For { item, list, body, together }, Ty::list(ty), span)
        })
    }

    fn lasting(&mut self, duration: &'a ast::Duration, body: &'a Expr, span: Span) -> Value<'a> {
        // The targets are numbered in the order written, and the duration may come first or last.
        let effects = |this: &mut Self| {
            this.scope.code.continuous = true;
            let (body, _) = this.statement(body, Want::Effect);
            this.scope.code.continuous = false;
            body
        };
        let is_postfix = body.span.start == span.start;
        let early = is_postfix.then(|| effects(self));
        let duration = match duration {
            ast::Duration::Forever => Duration::Forever,
            ast::Duration::Until(end) => {
                let end = self.check(end, &Ty::pattern());
                Duration::Until(self.pure(end, "a duration"))
            }
            ast::Duration::AsLongAs(condition) => Duration::AsLongAs(self.condition(condition)),
        };
        let body = early.unwrap_or_else(|| effects(self));
        self.value(Node::Lasting { duration, body }, Ty::Unit, span)
    }

    pub(super) fn condition(&mut self, condition: &'a Expr) -> NodeId {
        let node = self.check(condition, &Ty::Bool);
        self.pure(node, "a condition")
    }
}
