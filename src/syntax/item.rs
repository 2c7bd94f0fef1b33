//! Reads items, and the lines of cards.

use super::ast::*;
use super::{Children, Read, Reader, Rule};
use crate::ir::{FunctionKind, Layout};
use crate::text::Diagnostic;
use pest::iterators::Pair;

impl Reader {
    pub(super) fn item(&self, pair: Pair<Rule>) -> Read<ItemKind> {
        let lines = || self.lines(pair.the(Rule::lines));
        let names = || self.names(&pair.the(Rule::names));
        let name = || self.name(pair.child(Rule::counter).unwrap_or_else(|| pair.the(Rule::name)));
        let body = match pair.as_rule() {
            Rule::card => return Ok(ItemKind::Card(self.string(pair.the(Rule::string)), lines()?)),
            Rule::intrinsic => return Ok(ItemKind::Intrinsic(name(), lines()?)),
            Rule::subtypes => return Ok(ItemKind::Subtypes(name(), names())),
            Rule::counters => return Ok(ItemKind::Counters(names())),
            Rule::causes => return Ok(ItemKind::Causes(names())),
            Rule::level => return Ok(ItemKind::Level(self.level(&pair))),
            Rule::use_set => return Ok(ItemKind::Use(self.string(pair.the(Rule::string)))),
            Rule::token => Body::Token(lines()?),
            Rule::designation => {
                Body::Designation { unique: pair.has(Rule::k_unique), lines: lines()? }
            }
            Rule::mark => Body::Mark,
            _ if pair.has(Rule::k_extern) => Body::Extern,
            _ if pair.has(Rule::k_keyword) => Body::Keyword(lines()?),
            _ if pair.has(Rule::k_event) => Body::Event { builtin: pair.has(Rule::k_builtin) },
            _ => self.function(&pair)?,
        };
        let head = pair.child(Rule::signature).unwrap_or(pair);
        let says = head.all(Rule::says).flat_map(|says| says.all(Rule::string).collect::<Vec<_>>());
        Ok(ItemKind::Definition(Definition {
            name: self.name(head.child(Rule::word).unwrap_or_else(|| head.the(Rule::name))),
            parameters: head
                .all(Rule::parameter)
                .map(|p| self.parameter(p))
                .collect::<Read<_>>()?,
            result: head.child(Rule::type_name).map(|ty| self.type_name(ty)),
            says: says.map(|text| self.string(text).text).collect(),
            body,
        }))
    }

    fn function(&self, pair: &Pair<Rule>) -> Read<Body> {
        let kind = match pair.the(Rule::function_kind).as_str() {
            "value" => FunctionKind::Value,
            "filter" => FunctionKind::Filter,
            "pattern" => FunctionKind::Pattern,
            "action" => FunctionKind::Action,
            _ => FunctionKind::Effect,
        };
        Ok(match pair.child(Rule::phrase).or_else(|| pair.child(Rule::block)) {
            Some(body) => Body::Function(kind, self.expression(body)?),
            None => Body::Builtin(kind),
        })
    }

    fn parameter(&self, pair: Pair<Rule>) -> Read<Parameter> {
        let default = pair.child(Rule::expr).or_else(|| pair.child(Rule::block));
        Ok(Parameter {
            name: self.name(pair.the(Rule::name)),
            ty: self.type_name(pair.the(Rule::type_name)),
            default: default.map(|value| self.expression(value)).transpose()?,
        })
    }

    pub(super) fn type_name(&self, pair: Pair<Rule>) -> TypeName {
        TypeName {
            name: self.name(pair.the(Rule::name)),
            argument: pair.child(Rule::type_name).map(|inner| Box::new(self.type_name(inner))),
        }
    }

    fn level(&self, pair: &Pair<Rule>) -> Level {
        let codes = pair.all(Rule::lint_code).map(|code| self.name(code)).collect();
        Level { word: self.name(pair.the(Rule::level_word)), codes }
    }

    fn names(&self, pair: &Pair<Rule>) -> Vec<Name> {
        pair.all(Rule::name).map(|name| self.name(name)).collect()
    }

    pub(super) fn lines(&self, pair: Pair<Rule>) -> Read<Vec<Line>> {
        let lines = pair.into_inner().filter(|line| {
            !matches!(line.as_rule(), Rule::open_brace | Rule::close_brace | Rule::separator)
        });
        lines.map(|line| Ok(Line { span: self.span(&line), kind: self.line(line)? })).collect()
    }

    fn line(&self, pair: Pair<Rule>) -> Read<LineKind> {
        Ok(match pair.as_rule() {
            Rule::cost_line => LineKind::Cost(Name {
                text: pair.all(Rule::mana).map(|symbols| symbols.as_str()).collect(),
                span: self.span(&pair.the(Rule::mana)).to(self.span(&pair)),
            }),
            Rule::type_line => {
                let text = pair.the(Rule::type_text);
                LineKind::Type(Name { text: text.as_str().to_owned(), span: self.span(&text) })
            }
            Rule::color_line => LineKind::Color(self.names(&pair)),
            Rule::size_line => {
                let stats = pair.all(Rule::stat).map(|s| self.stat(s)).collect::<Read<Vec<_>>>()?;
                LineKind::Size(stats[0], stats[1], pair.as_str().contains('*'))
            }
            Rule::number_line => {
                let number = self.number(&pair.the(Rule::number))?;
                if pair.has(Rule::k_loyalty) {
                    LineKind::Loyalty(number)
                } else {
                    LineKind::Defense(number)
                }
            }
            Rule::name_line => LineKind::Name(self.string(pair.the(Rule::string))),
            Rule::text_line => LineKind::Text(self.string(pair.the(Rule::string))),
            Rule::link_line => LineKind::Link(
                self.name(pair.the(Rule::name)),
                self.type_name(pair.the(Rule::type_name)),
            ),
            Rule::face_line => {
                let layout =
                    Layout::from_word(pair.the(Rule::layout).as_str()).unwrap_or(Layout::Inset);
                let name = self.string(pair.the(Rule::string));
                LineKind::Face(layout, name, self.lines(pair.the(Rule::lines))?)
            }
            Rule::trait_line => LineKind::Traits(self.names(&pair)),
            Rule::level => LineKind::Level(self.level(&pair)),
            Rule::keyword_line => {
                let uses = pair.into_inner().filter(|part| part.as_rule() != Rule::comma);
                LineKind::Keywords(uses.map(|keyword| self.call(keyword)).collect::<Read<_>>()?)
            }
            _ => LineKind::Ability(self.ability(pair)?),
        })
    }

    fn stat(&self, pair: Pair<Rule>) -> Read<i64> {
        let (mut total, mut sign) = (0, 1);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::plus => sign = 1,
                Rule::minus => sign = -1,
                Rule::number => total += sign * self.number(&part)?,
                _ => {}
            }
        }
        Ok(total)
    }

    pub(super) fn ability(&self, pair: Pair<Rule>) -> Read<Box<Ability>> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let mut ability = Box::new(Ability {
            word: self.name(parts.next().expect("an ability starts with its word")),
            flags: Vec::new(),
            head: Vec::new(),
            per: None,
            condition: None,
            zones: Vec::new(),
            only: None,
            body: None,
            span,
        });
        for part in parts {
            let clause = match part.as_rule() {
                Rule::if_clause => &mut ability.condition,
                Rule::only_clause => &mut ability.only,
                rule => {
                    match rule {
                        Rule::ability_flag | Rule::listener_flag => {
                            ability.flags.push(self.name(part))
                        }
                        Rule::expr => ability.head.push(self.expression(part)?),
                        Rule::per_clause => ability.per = Some(self.name(part.the(Rule::name))),
                        Rule::from_clause => ability.zones.extend(self.names(&part)),
                        Rule::block => ability.body = Some(self.expression(part)?),
                        _ => {}
                    }
                    continue;
                }
            };
            if clause.replace(self.expression(part.the(Rule::expr))?).is_some() {
                let message = "this ability already has such a condition";
                let error = Diagnostic::error("syntax", self.span(&part), message);
                return Err(error.with_help("join the two with `and`").into());
            }
        }
        Ok(ability)
    }
}
