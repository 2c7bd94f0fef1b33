//! Types literals and operators.

use super::Checker;
use super::coerce::describes;
use super::statements::Want;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::*;
use crate::syntax::ast::{Expr, ExprKind, Infix, Name, Prefix};
use crate::text::{Diagnostic, Span};

impl<'a> Checker<'a> {
    pub(super) fn infer(&mut self, expr: &'a Expr) -> Value<'a> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(number) => self.value(Node::Int(*number), Ty::Int, span),
            ExprKind::Text(text) => self.value(Node::Name(text.as_str().into()), Ty::Name, span),
            ExprKind::Mana(text) => match text.as_str() {
                "{T}" | "{t}" => self.value(Node::TapSymbol, Ty::Cost, span),
                "{Q}" | "{q}" => self.value(Node::UntapSymbol, Ty::Cost, span),
                _ => match self.mana(text, span) {
                    Some(mana) => self.value(Node::Mana(mana.into()), Ty::Mana, span),
                    None => self.poison(span),
                },
            },
            ExprKind::Counter(name) => match self.counter(name, span) {
                Some(word) => self.value(Node::Word(word), Ty::Counter, span),
                None => self.poison(span),
            },
            ExprKind::Call(call) => self.call(call),
            ExprKind::Member(receiver, call) => {
                let receiver = self.infer(receiver);
                self.member(receiver, call, span)
            }
            ExprKind::Group(inner) => Value { span, ..self.infer(inner) },
            ExprKind::Test(condition) => {
                Value { ty: Ty::filter(Ty::Nothing), form: Form::Test(condition), span }
            }
            ExprKind::Prefix(operator, operand) => self.prefix(*operator, operand, span),
            ExprKind::Infix(Infix::Is, value, filter) => self.is(value, filter, span),
            ExprKind::Infix(operator, left, right) => {
                let (left, right) = (self.infer(left), self.infer(right));
                self.infix(*operator, left, right, span)
            }
            ExprKind::Naming(cost, name) => self.naming(cost, name, span),
            ExprKind::Abilities(lines) => {
                let abilities = self.only_abilities(lines);
                self.value(Node::Abilities(abilities.into()), Ty::Ability, span)
            }
            _ => {
                let (node, ty) = self.statement(expr, Want::Value);
                Value { ty, form: Form::Node(node), span }
            }
        }
    }

    pub(super) fn mana(&mut self, text: &str, span: Span) -> Option<Mana> {
        let mana = Mana::parse(text);
        if mana.is_none() {
            let help = if text.contains(['T', 't', 'Q', 'q']) {
                "`{T}` is a cost of its own, as in `activated {1}, {T} { … }`"
            } else {
                "each symbol has its own braces, as in `{2}{G}{G}`, `{W/U}` or `{B/P}`"
            };
            let error = Diagnostic::error("invalid-mana", span, format!("`{text}` is not mana"));
            self.report(match separated(text) {
                Some(meant) => {
                    let error = (error
                        .with_help(format!("each symbol has its own braces: `{meant}`")))
                    .with_fix(format!("Write `{meant}`"), span, &meant);
                    // `{WU}` may be meant as hybrid mana.
                    let is_pair = |it: &str| {
                        it.len() == 2 && it.chars().all(char::is_alphabetic) && it[..1] != it[1..]
                    };
                    if text.split(['{', '}']).any(|it| it.is_ascii() && is_pair(it)) {
                        error
                    } else {
                        error.safely()
                    }
                }
                None => error.with_help(help),
            });
        }
        mana
    }

    pub(super) fn counter(&mut self, name: &str, span: Span) -> Option<Word> {
        self.note_counter(span, name);
        let counter = self.program.counters.find(name);
        if counter.is_none() {
            let near =
                self.suggest(name, self.program.counters.words()).map(|near| format!("#{near}"));
            self.report(
                Diagnostic::error(
                    "undefined-reference",
                    span,
                    format!("`#{name}` is not a kind of counter"),
                )
                .with_help(format!("declare it with `counters {{ {name} }}`"))
                .with_suggestion(near.as_deref()),
            );
        }
        Some(Word::Counter(Counter::Named(CounterName(counter?))))
    }

    fn naming(&mut self, cost: &'a Expr, name: &'a Name, span: Span) -> Value<'a> {
        let cost = self.check(cost, &Ty::Cost);
        let place = match self.link(&name.text).map(|at| self.scope.links[at].place) {
            Some(paid @ Place::Paid(_)) if self.scope.in_casting_cost => paid,
            _ => Place::Local(self.bind_late(name, Ty::Object, false)),
        };
        self.value(Node::NamedCost(cost, place), Ty::Cost, span)
    }

    fn prefix(&mut self, operator: Prefix, operand: &'a Expr, span: Span) -> Value<'a> {
        let operand = self.infer(operand);
        if operand.is_poison() {
            return operand;
        }
        match operator {
            Prefix::In => Value { span, ..operand },
            Prefix::Bang => {
                Value { ty: Ty::filter(Ty::Nothing), form: Form::Except(Box::new(operand)), span }
            }
            Prefix::Not if matches!(operand.ty, Ty::Filter(_)) || operand.ty.is_quality() => {
                let error = self.mismatch(&operand, &Ty::Bool);
                self.refuse(error.with_help("`not` negates a condition, and `!` a filter"))
            }
            Prefix::Not => {
                let operand = self.coerce(operand, &Ty::Bool);
                self.value(Node::Not(operand), Ty::Bool, span)
            }
            Prefix::Plus => {
                Value { ty: Ty::Int, form: Form::Node(self.coerce(operand, &Ty::Int)), span }
            }
            Prefix::Minus => {
                let (zero, operand) =
                    (self.add(Node::Int(0), span), self.coerce(operand, &Ty::Int));
                self.value(Node::Binary(Operator::Subtract, zero, operand), Ty::Int, span)
            }
        }
    }

    fn is(&mut self, value: &'a Expr, filter: &'a Expr, span: Span) -> Value<'a> {
        if let ExprKind::Prefix(Prefix::Not, filter) = &filter.kind {
            let matches = self.is(value, filter, span);
            let matches = self.coerce(matches, &Ty::Bool);
            return self.value(Node::Not(matches), Ty::Bool, span);
        }
        let (value, filter) = (self.infer(value), self.infer(filter));
        self.want_of_operands(Infix::Is, &value, &filter);
        if value.is_poison() || filter.is_poison() {
            return self.poison(span);
        }
        let subject = match &value.ty {
            Ty::Zone if !self.filters(&filter, &Ty::Zone) => self.zone_holds(&value),
            Ty::Filter(_) | Ty::Unit => {
                return self.refuse(self.mismatch(&value, &Ty::list(Ty::Thing)));
            }
            Ty::Nothing => self.subject(&filter),
            ty => ty.item().clone(),
        };
        if !self.filters(&filter, &subject) {
            return self.refuse(self.mismatch(&filter, &Ty::filter(subject)));
        }
        let value = self.coerce(value, &Ty::list(subject.clone()));
        let filter = self.lower_filter(filter, &subject);
        self.value(Node::Matches(value, filter), Ty::Bool, span)
    }

    pub(super) fn infix(
        &mut self,
        operator: Infix,
        left: Value<'a>,
        right: Value<'a>,
        span: Span,
    ) -> Value<'a> {
        self.want_of_operands(operator, &left, &right);
        if left.is_poison() || right.is_poison() {
            return self.poison(span);
        }
        let (operator, operands, result) = match operator {
            Infix::Beside => return self.beside(left, right, span),
            Infix::Or if left.ty != Ty::Bool && right.ty != Ty::Bool => {
                return self.either(left, right, span);
            }
            Infix::Add => return self.sum(left, right, span),
            Infix::Multiply => return self.product(left, right, span),
            Infix::Equal | Infix::Is => return self.equality(Operator::Equal, left, right, span),
            Infix::NotEqual => return self.equality(Operator::NotEqual, left, right, span),
            Infix::Or => (Operator::Or, Ty::Bool, Ty::Bool),
            Infix::And => (Operator::And, Ty::Bool, Ty::Bool),
            Infix::Less => (Operator::Less, Ty::Int, Ty::Bool),
            Infix::LessOrEqual => (Operator::LessOrEqual, Ty::Int, Ty::Bool),
            Infix::Greater => (Operator::Greater, Ty::Int, Ty::Bool),
            Infix::GreaterOrEqual => (Operator::GreaterOrEqual, Ty::Int, Ty::Bool),
            Infix::Subtract => (Operator::Subtract, Ty::Int, Ty::Int),
            Infix::Over => (Operator::Size, Ty::Int, Ty::Size),
        };
        if let Some(odd) = [&left, &right].into_iter().find(|side| !self.fits(side, &operands)) {
            let mut error = self.mismatch(odd, &operands);
            if operator == Operator::And && left.ty != Ty::Bool && right.ty != Ty::Bool {
                error = error.with_help("`and` joins conditions; filters go side by side");
            }
            return self.refuse(error);
        }
        let (left, right) = (self.coerce(left, &operands), self.coerce(right, &operands));
        self.value(Node::Binary(operator, left, right), result, span)
    }

    fn clash(&mut self, verb: &str, left: &Value, right: &Value) -> Value<'a> {
        let [a, b] = [left, right].map(|side| self.in_words(&side.ty));
        let are_things = self.subject(left).is_thing() && self.subject(right).is_thing();
        let error = if are_things && verb == "side by side" {
            let message = "nothing is both a player and an object";
            Diagnostic::error("filter-kind-mismatch", right.span, message)
                .with_help("for either, write `or`; for a player's objects, `controlled_by(…)`")
        } else {
            Diagnostic::error("type-mismatch", right.span, format!("{a} and {b} cannot be {verb}"))
        };
        self.refuse(
            error
                .with_label(format!("this is {b}"))
                .with_related(left.span, format!("this is {a}")),
        )
    }

    fn equality(
        &mut self,
        operator: Operator,
        left: Value<'a>,
        right: Value<'a>,
        span: Span,
    ) -> Value<'a> {
        let Some(common) = left.ty.join(&right.ty).filter(|ty| !ty.is_lazy() && *ty != Ty::Unit)
        else {
            let message = format!(
                "{} and {} cannot be compared",
                self.in_words(&left.ty),
                self.in_words(&right.ty)
            );
            let error = Diagnostic::error("type-mismatch", span, message);
            return self.refuse(error.with_help("to test a value against a filter, write `is`"));
        };
        let (left, right) = (self.coerce(left, &common), self.coerce(right, &common));
        self.value(Node::Binary(operator, left, right), Ty::Bool, span)
    }

    fn beside(&mut self, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let only_describes = |side: &Value| {
            matches!(side.ty.item(), Ty::Size | Ty::Ability | Ty::Token | Ty::Description)
        };
        let is_description = describes(&left) && describes(&right);
        let ty = match self.narrowing(&left).meet(&self.narrowing(&right)) {
            _ if is_description && (only_describes(&left) || only_describes(&right)) => {
                Ty::Description
            }
            Some(subject) => Ty::filter(subject),
            None => return self.clash("side by side", &left, &right),
        };
        let mut parts = if let Form::Beside(parts) = left.form { parts } else { vec![left] };
        parts.push(right);
        Value { ty, form: Form::Beside(parts), span }
    }

    fn either(&mut self, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let sides = [&left, &right];
        let is_mana = sides.iter().all(|side| self.fits(side, &Ty::Mana));
        let is_cost = sides.iter().all(|side| self.is_payable(side));
        let ty = match self.narrowing(&left).join(&self.narrowing(&right)) {
            _ if is_mana && sides.iter().any(|side| side.ty == Ty::Mana) => Ty::Mana,
            _ if is_cost && !is_mana => Ty::Cost,
            Some(subject) => Ty::filter(subject),
            None => return self.clash("joined by `or`", &left, &right),
        };
        let mut parts = if let Form::Either(parts) = left.form { parts } else { vec![left] };
        parts.push(right);
        Value { ty, form: Form::Either(parts), span }
    }

    fn sum(&mut self, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let both = |ty: &Ty| self.fits(&left, ty) && self.fits(&right, ty);
        let members = self.members(&left).join(&self.members(&right));
        let is_listed = |item: &Ty| item.is_thing() || left.ty.is_list() || right.ty.is_list();
        let list = members.filter(is_listed).map(Ty::list);
        let mut types = [Ty::Int, Ty::Size, Ty::Mana].into_iter().chain(list).chain([Ty::Cost]);
        match types.find(both) {
            Some(ty) => Value { ty, form: Form::Sum(Box::new([left, right])), span },
            None => self.clash("added", &left, &right),
        }
    }

    fn product(&mut self, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let (value, times) = if right.ty.fits(&Ty::Int) { (left, right) } else { (right, left) };
        let ty =
            [Ty::Int, Ty::Size, Ty::Mana, Ty::Cost].into_iter().find(|ty| self.fits(&value, ty));
        match ty.filter(|_| times.ty.fits(&Ty::Int)) {
            Some(ty) => Value { ty, form: Form::Product(Box::new([value, times])), span },
            None => self.clash("multiplied", &times, &value),
        }
    }
}

/// The mana that `{2GG}` stands for. With a `P` or a `/`, there is no telling.
fn separated(text: &str) -> Option<String> {
    let mut meant = String::new();
    for inside in text.split(['{', '}']) {
        let (number, letters) =
            inside.split_at(inside.find(|c: char| !c.is_ascii_digit()).unwrap_or(inside.len()));
        if !number.is_empty() {
            meant += &format!("{{{number}}}");
        }
        meant.extend(letters.chars().flat_map(|letter| ['{', letter, '}']));
    }
    Mana::parse(&meant).map(|_| meant)
}
