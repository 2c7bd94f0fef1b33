//! Reads expressions and statements.

use super::ast::*;
use super::{Children, Read, Reader, Rule};
use crate::text::{Diagnostic, Span};
use pest::iterators::Pair;
use pest::pratt_parser::{Assoc, Op, PrattParser};
use std::sync::LazyLock;

/// Loosest first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not) | Op::prefix(Rule::may))
        .op(left(Rule::player_may))
        .op(left(Rule::comparison) | left(Rule::is))
        .op(left(Rule::beside))
        .op(left(Rule::plus) | left(Rule::minus))
        .op(left(Rule::times))
        .op(left(Rule::over))
        .op(Op::prefix(Rule::bang)
            | Op::prefix(Rule::negative)
            | Op::prefix(Rule::positive)
            | Op::prefix(Rule::within))
        .op(Op::postfix(Rule::member) | Op::postfix(Rule::naming))
});

fn infix(text: &str) -> Infix {
    match text {
        "or" => Infix::Or,
        "and" => Infix::And,
        "is" => Infix::Is,
        "==" => Infix::Equal,
        "!=" => Infix::NotEqual,
        "<" => Infix::Less,
        "<=" => Infix::LessOrEqual,
        ">" => Infix::Greater,
        ">=" => Infix::GreaterOrEqual,
        "+" | "+=" => Infix::Add,
        "-" | "-=" => Infix::Subtract,
        "*" | "*=" => Infix::Multiply,
        "/" => Infix::Over,
        _ => Infix::Beside,
    }
}

fn block_of(statement: Expr) -> Box<Expr> {
    Box::new(Expr { span: statement.span, kind: ExprKind::Block(vec![statement]) })
}

impl Reader {
    pub(super) fn expression(&self, pair: Pair<Rule>) -> Read<Expr> {
        let part = |rule| self.expression(pair.the(rule)).map(Box::new);
        let kind = match pair.as_rule() {
            Rule::expr => return self.operators(pair),
            Rule::statement | Rule::phrase => return self.statement(pair),
            Rule::conditional => return self.conditional(pair),
            Rule::number => ExprKind::Int(self.number(&pair)?),
            Rule::mana => ExprKind::Mana(pair.as_str().to_owned()),
            Rule::string => ExprKind::Text(self.string(pair.clone()).text),
            Rule::counter => ExprKind::Counter(pair.as_str()[1..].to_owned()),
            Rule::group => ExprKind::Group(part(Rule::phrase)?),
            Rule::test => ExprKind::Test(part(Rule::expr)?),
            Rule::quoted_ability => ExprKind::Abilities(self.lines(pair.the(Rule::lines))?),
            Rule::block => ExprKind::Block(self.each(&pair, Rule::statement)?),
            Rule::binding => ExprKind::Let {
                mutable: pair.has(Rule::k_var),
                name: self.name(pair.the(Rule::name)),
                ty: pair.child(Rule::type_name).map(|ty| self.type_name(ty)),
                value: part(Rule::phrase)?,
            },
            Rule::for_loop => ExprKind::For {
                together: pair.has(Rule::k_together),
                item: self.name(pair.the(Rule::name)),
                list: part(Rule::expr)?,
                body: part(Rule::block)?,
            },
            Rule::joint => ExprKind::Together(part(Rule::block)?),
            Rule::while_loop => {
                ExprKind::While { condition: part(Rule::expr)?, body: part(Rule::block)? }
            }
            Rule::reflexive => {
                ExprKind::Reflexive { action: part(Rule::expr)?, body: part(Rule::block)? }
            }
            Rule::lasting => {
                ExprKind::Lasting(self.duration(pair.the(Rule::duration))?, part(Rule::block)?)
            }
            Rule::listener => ExprKind::Listen(self.ability(pair.clone())?),
            Rule::delayed => ExprKind::Next(self.ability(pair.clone())?),
            Rule::modes => ExprKind::Modes {
                count: part(Rule::expr)?,
                flags: pair.all(Rule::modes_flag).map(|flag| self.name(flag)).collect(),
                modes: pair.all(Rule::mode).map(|mode| self.mode(mode)).collect::<Read<_>>()?,
            },
            _ => {
                let call = self.call(pair)?;
                return Ok(Expr { span: call.span, kind: ExprKind::Call(call) });
            }
        };
        Ok(Expr { kind, span: self.span(&pair) })
    }

    fn each(&self, pair: &Pair<Rule>, rule: Rule) -> Read<Vec<Expr>> {
        pair.all(rule).map(|child| self.expression(child)).collect()
    }

    fn mode(&self, pair: Pair<Rule>) -> Read<Mode> {
        Ok(Mode {
            cost: self.each(&pair, Rule::expr)?,
            body: self.expression(pair.the(Rule::block))?,
            span: self.span(&pair),
        })
    }

    pub(super) fn call(&self, pair: Pair<Rule>) -> Read<Call> {
        if pair.as_rule() != Rule::call {
            let name = self.name(pair);
            return Ok(Call { span: name.span, name, arguments: None });
        }
        let argument = |argument: Pair<Rule>| {
            let mut parts = argument.into_inner();
            let value = parts.next_back().expect("an argument has a value");
            let label = parts.next().map(|label| self.name(label.the(Rule::word)));
            Ok(Argument { label, value: self.expression(value)? })
        };
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let mut part = || parts.next().expect("a call has a word and arguments");
        let (name, list) = (self.name(part()), part());
        let arguments = list.all(Rule::argument).map(argument).collect::<Read<_>>()?;
        Ok(Call { name, arguments: Some(arguments), span })
    }

    fn duration(&self, pair: Pair<Rule>) -> Read<Duration> {
        let Some(end) = pair.child(Rule::expr) else { return Ok(Duration::Forever) };
        let end = Box::new(self.expression(end)?);
        Ok(if pair.has(Rule::k_until) { Duration::Until(end) } else { Duration::AsLongAs(end) })
    }

    fn conditional(&self, pair: Pair<Rule>) -> Read<Expr> {
        let whole = self.span(&pair);
        let conditions = self.each(&pair, Rule::expr)?;
        let mut blocks = self.each(&pair, Rule::block)?;
        let mut rest = if blocks.len() > conditions.len() { blocks.pop() } else { None };
        for (condition, then) in conditions.into_iter().zip(blocks).rev() {
            let span = condition.span.to(whole);
            let (condition, then) = (Box::new(condition), Box::new(then));
            rest = Some(Expr {
                kind: ExprKind::If { condition, then, otherwise: rest.map(Box::new) },
                span,
            });
        }
        Ok(Expr { span: whole, ..rest.expect("an `if` has a branch") })
    }

    fn statement(&self, pair: Pair<Rule>) -> Read<Expr> {
        let mut parts = pair.into_inner();
        let mut whole = self.expression(parts.next().expect("a statement is not empty"))?;
        while let Some(part) = parts.next() {
            let mut span = whole.span.to(self.span(&part));
            let kind = if part.as_rule() == Rule::assign {
                let value = Box::new(self.expression(parts.next().expect("a value follows"))?);
                let operator = (part.as_str() != "=").then(|| infix(part.as_str()));
                span = span.to(value.span);
                ExprKind::Assign { place: Box::new(whole), operator, value }
            } else if let Some(duration) = part.child(Rule::duration) {
                ExprKind::Lasting(self.duration(duration)?, block_of(whole))
            } else {
                let mut condition = Box::new(self.expression(part.the(Rule::expr))?);
                if part.has(Rule::k_unless) {
                    let span = condition.span;
                    condition =
                        Box::new(Expr { kind: ExprKind::Prefix(Prefix::Not, condition), span });
                }
                ExprKind::If { condition, then: block_of(whole), otherwise: None }
            };
            whole = Expr { kind, span };
        }
        Ok(whole)
    }

    fn operators(&self, pair: Pair<Rule>) -> Read<Expr> {
        let mut parts = pair.into_inner();
        // Most expressions have no operator.
        if parts.len() == 1 {
            return self.expression(parts.next().expect("there is one part"));
        }
        PRECEDENCE
            .map_primary(|primary| self.expression(primary))
            .map_prefix(|operator, operand| {
                let operand = Box::new(operand?);
                let span = self.span(&operator).to(operand.span);
                let kind = match operator.as_rule() {
                    Rule::may => ExprKind::May { who: None, body: operand },
                    Rule::not => ExprKind::Prefix(Prefix::Not, operand),
                    Rule::bang => ExprKind::Prefix(Prefix::Bang, operand),
                    Rule::negative => ExprKind::Prefix(Prefix::Minus, operand),
                    Rule::positive => ExprKind::Prefix(Prefix::Plus, operand),
                    _ => ExprKind::Prefix(Prefix::In, operand),
                };
                Ok(Expr { kind, span })
            })
            .map_postfix(|operand, operator| {
                let operand = Box::new(operand?);
                let span = operand.span.to(self.span(&operator));
                let last = operator.child(Rule::call).unwrap_or_else(|| operator.the(Rule::name));
                let kind = match operator.as_rule() {
                    Rule::member => ExprKind::Member(operand, self.call(last)?),
                    _ => ExprKind::Naming(operand, self.name(last)),
                };
                Ok(Expr { kind, span })
            })
            .map_infix(|left, operator, right| {
                let (left, right) = (Box::new(left?), Box::new(right?));
                let span = left.span.to(right.span);
                if operator.as_rule() == Rule::player_may {
                    return Ok(Expr { kind: ExprKind::May { who: Some(left), body: right }, span });
                }
                let operator = infix(operator.as_str());
                let is_beside =
                    |side: &Expr| matches!(side.kind, ExprKind::Infix(Infix::Beside, ..));
                if operator == Infix::Or && (is_beside(&left) || is_beside(&right)) {
                    return Err(ambiguous_or(span).into());
                }
                Ok(Expr { kind: ExprKind::Infix(operator, left, right), span })
            })
            .parse(parts)
    }
}

fn ambiguous_or(span: Span) -> Diagnostic {
    Diagnostic::error("ambiguous-or", span, "`or` among filters side by side needs parentheses")
        .with_label("this can be read in two ways")
        .with_help("write `(artifact or creature) yours`, or `artifact or (creature yours)`")
}
