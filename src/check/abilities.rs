//! Lowers abilities.

use super::Checker;
use super::event_uses::Use;
use super::overloads::Given;
use super::scope::{Code, Targeting};
use super::statements::Want;
use super::types::Ty;
use crate::ir::*;
use crate::syntax::ast::{Ability, Expr, ExprKind, Name};
use crate::text::{Diagnostic, Span};
use std::ops::RangeInclusive;

/// What may be written after an ability's first word.
struct Shape {
    usage: &'static str,
    head: RangeInclusive<usize>,
    flags: &'static [&'static str],
    /// Of `if`, `from` and `only`.
    clauses: &'static [&'static str],
    needs_block: bool,
}

fn shape(ability: &Ability) -> Shape {
    let word = ability.word.text.as_str();
    const MANY: usize = usize::MAX;
    const PLAIN: &[&str] = &["from", "only"];
    const ALL: &[&str] = &["if", "from", "only"];
    let (usage, head, flags, clauses): (_, _, &[&str], &[&str]) = match word {
        "spell" => ("spell { … }", 0..=0, &[], &["only"]),
        "activated" => {
            ("activated COST, COST from ZONE only CONDITION { … }", 1..=MANY, &["anyone"], PLAIN)
        }
        "special" => {
            ("special COST from ZONE only CONDITION { … }", 1..=MANY, &["face_down"], PLAIN)
        }
        "loyalty" => ("loyalty +1 { … }", 1..=1, &[], PLAIN),
        "chapter" => ("chapter 1, 2 { … }", 1..=MANY, &[], &[]),
        "static" => ("static from ZONE { … }", 0..=0, &[], &["from"]),
        "alternative" => ("alternative COST from ZONE only CONDITION", 1..=MANY, &[], PLAIN),
        "additional" => ("additional COST", 1..=MANY, &[], PLAIN),
        "optional" => ("optional repeatable COST", 1..=MANY, &["repeatable"], PLAIN),
        "castable" => ("castable COST from ZONE only CONDITION", 0..=MANY, &[], PLAIN),
        "substitute" => ("substitute FILTER { … }", 1..=1, &["colored"], &["only"]),
        "attaches_to" => ("attaches_to FILTER", 1..=1, &[], &[]),
        "replace" => ("replace PATTERN if CONDITION { … }", 1..=1, &["may", "once"], ALL),
        "as" => ("as PATTERN if CONDITION { … }", 1..=1, &["may", "once"], ALL),
        _ if ability.has_flag("one_or_more") => (
            "when one_or_more PATTERN per FIELD if CONDITION { … }",
            1..=1,
            &["once", "immediately", "one_or_more"],
            &["per", "if", "from", "only"],
        ),
        _ => {
            ("when PATTERN if CONDITION { … }", 1..=1, &["once", "immediately", "one_or_more"], ALL)
        }
    };
    let needs_block = !ability.is_cast_option() && word != "attaches_to";
    Shape { usage, head, flags, clauses, needs_block }
}

pub(super) fn edit_outside_replacement(span: Span) -> Diagnostic {
    Diagnostic::error("edit-outside-replacement", span, "only a replacement can change its event")
        .with_help("a trigger comes after its event; write `replace` or `as` to come before it")
}

/// The first thing that is missing from an ability, or does not belong in it.
fn malformation(ability: &Ability) -> Option<Diagnostic> {
    let word = ability.word.text.as_str();
    let shape = shape(ability);
    let clauses = [
        ("per", ability.per.as_ref().map(|field| field.span)),
        ("if", ability.condition.as_ref().map(|condition| condition.span)),
        ("from", ability.zones.first().map(|zone| zone.span)),
        ("only", ability.only.as_ref().map(|condition| condition.span)),
    ];
    let odd_clause = clauses.into_iter().find_map(|(clause, span)| {
        Some((clause, span.filter(|_| !shape.clauses.contains(&clause))?))
    });
    let odd_flag = ability.flags.iter().find(|flag| !shape.flags.contains(&flag.text.as_str()));
    let (span, message) = if let Some((odd, span)) =
        odd_clause.or(odd_flag.map(|f| (f.text.as_str(), f.span)))
    {
        (span, format!("`{word}` takes no `{odd}`"))
    } else if let Some(extra) = ability.head.get(*shape.head.end()) {
        (extra.span, format!("`{word}` has no place for this"))
    } else if ability.head.len() < *shape.head.start() {
        (ability.word.span, format!("something is missing after `{word}`"))
    } else if word == "castable" && ability.zones.is_empty() {
        (ability.span, "`castable` needs a zone".to_owned())
    } else {
        match &ability.body {
            None if shape.needs_block => (ability.span, format!("`{word}` needs a block")),
            Some(body) if word == "attaches_to" => (body.span, format!("`{word}` takes no block")),
            _ => return None,
        }
    };
    Some(
        Diagnostic::error("malformed-ability", span, message)
            .with_help(format!("write `{}`", shape.usage)),
    )
}

impl<'a> Checker<'a> {
    pub(super) fn ability(&mut self, ability: &'a Ability) -> AbilityId {
        self.with_own_code(ability.body.as_ref(), |this| match malformation(ability) {
            None => {
                AbilityDef { for_anyone: ability.has_flag("anyone"), ..this.ability_parts(ability) }
            }
            Some(error) => {
                this.report(error);
                AbilityDef::new(
                    AbilityKind::Static,
                    this.add(Node::Nothing, ability.span),
                    ability.span,
                )
            }
        })
    }

    pub(super) fn reflexive(&mut self, body: &'a Expr, span: Span) -> AbilityId {
        self.with_own_code(Some(body), |this| {
            this.scope.code.targeting = Targeting::Allowed;
            AbilityDef::new(AbilityKind::Reflexive, this.statement(body, Want::Effect).0, span)
        })
    }

    /// Gives an ability the targets and modes that are written in it.
    fn with_own_code(
        &mut self,
        body: Option<&'a Expr>,
        check: impl FnOnce(&mut Self) -> AbilityDef,
    ) -> AbilityId {
        let top_level = match body.map(|body| &body.kind) {
            Some(ExprKind::Block(statements)) => &statements[..],
            _ => &[],
        };
        let targeting = Targeting::Refused("a cost, a pattern or a condition");
        let outer = std::mem::replace(
            &mut self.scope.code,
            Code { top_level, targeting, ..Code::default() },
        );
        let candidates = std::mem::take(&mut self.scope.candidates);
        let in_casting_cost = std::mem::take(&mut self.scope.in_casting_cost);
        let mut ability = self.nested(check);
        let code = std::mem::replace(&mut self.scope.code, outer);
        (self.scope.candidates, self.scope.in_casting_cost) = (candidates, in_casting_cost);
        (ability.slots, ability.modal) = (code.slots, code.modal);
        let modes = ability.modal.iter().flat_map(|modal| &modal.modes).map(|mode| mode.body);
        let edits = Does::EDIT_EVENT | Does::COPY_ON_ENTRY;
        if !matches!(ability.kind, AbilityKind::Replacement(_))
            && let Some(code) =
                modes.chain([ability.body]).find(|code| self.program.does(*code, edits))
        {
            self.report(edit_outside_replacement(self.program.span(self.culprit(code, edits))));
        }
        self.program.add_ability(ability)
    }

    fn ability_parts(&mut self, ability: &'a Ability) -> AbilityDef {
        let span = ability.span;
        let mut kind = self.ability_kind(ability);
        let only = ability.only.as_ref().map(|only| self.condition(only));
        let code = &mut self.scope.code;
        code.continuous = kind == AbilityKind::Static;
        code.targeting = match &kind {
            AbilityKind::Static => Targeting::Refused("a static ability"),
            AbilityKind::Replacement(replacement) => {
                code.replaced = Some(replacement.event);
                Targeting::Refused("a replacement")
            }
            AbilityKind::Activated { manner: Manner::Special | Manner::FaceDown, .. } => {
                Targeting::Refused("a special action")
            }
            AbilityKind::CastOption { .. } | AbilityKind::Substitute { .. } => {
                Targeting::Refused("a cost")
            }
            _ if ability.has_flag("immediately") => {
                Targeting::Refused("an ability that skips the stack")
            }
            _ => Targeting::Allowed,
        };
        let mut body = match &ability.body {
            Some(body) => self.statement(body, Want::Effect).0,
            None => self.add(Node::Nothing, span),
        };
        match &mut kind {
            AbilityKind::Static => body = self.pure(body, "a static ability"),
            AbilityKind::Replacement(replacement) => {
                replacement.keeps_event |= self.program.does(body, Does::EDIT_EVENT);
            }
            _ => {}
        }
        let mut zones = Set::default();
        for name in &ability.zones {
            match Zone::from_word(&name.text) {
                Some(zone) => zones.insert(zone),
                None if name.text == "anywhere" => zones = Set::all(),
                None => self.unknown_word::<Zone>(name, "a zone"),
            }
        }
        AbilityDef { only, zones, ..AbilityDef::new(kind, body, span) }
    }

    fn ability_kind(&mut self, ability: &'a Ability) -> AbilityKind {
        let (head, span) = (&ability.head[..], ability.word.span);
        let (manner, role) = match ability.word.text.as_str() {
            "spell" => return AbilityKind::Spell,
            "static" => return AbilityKind::Static,
            "chapter" => {
                return AbilityKind::Chapter(head.iter().map(|n| self.chapter(n)).collect());
            }
            "loyalty" => {
                let (amount, span) = (self.check(&head[0], &Ty::Int), head[0].span);
                let change = self
                    .add(Node::Primitive(Primitive::Batch(Batch::Loyalty), [amount].into()), span);
                let cost = self.add(Node::ActionCost(change), span);
                return AbilityKind::Activated { cost, manner: Manner::Loyalty };
            }
            "substitute" => {
                let filter = self.check(&head[0], &Ty::filter(Ty::Object));
                let filter = self.pure(filter, "a filter");
                let item = self.bind("it", span, Ty::Object).local;
                return AbilityKind::Substitute {
                    filter,
                    item,
                    pays_color: ability.has_flag("colored"),
                };
            }
            "attaches_to" => {
                let filter = self.infer(&head[0]);
                let (filter, local) = (self.target_filter(filter).0, self.fresh_local(span));
                let slot = Slot {
                    local,
                    count: None,
                    filter,
                    divide: None,
                    guard: None,
                    chooser: None,
                    mode: None,
                };
                self.scope.code.slots.push(slot);
                return AbilityKind::AttachesTo;
            }
            "activated" => (Manner::Ordinary, None),
            "special" if ability.has_flag("face_down") => (Manner::FaceDown, None),
            "special" => (Manner::Special, None),
            "alternative" => (Manner::Ordinary, Some(CostRole::Alternative)),
            "additional" => (Manner::Ordinary, Some(CostRole::Additional)),
            "castable" => (Manner::Ordinary, Some(CostRole::Castable)),
            "optional" if ability.has_flag("repeatable") => {
                (Manner::Ordinary, Some(CostRole::Repeatable))
            }
            "optional" => (Manner::Ordinary, Some(CostRole::Optional)),
            _ => return self.listener(ability),
        };
        self.scope.in_casting_cost = role.is_some();
        let cost = self.costs(head, span);
        self.scope.in_casting_cost = false;
        role.map_or(AbilityKind::Activated { cost, manner }, |role| AbilityKind::CastOption {
            role,
            cost,
        })
    }

    pub(super) fn costs(&mut self, parts: &'a [Expr], span: Span) -> NodeId {
        let span =
            parts.first().zip(parts.last()).map_or(span, |(first, last)| first.span.to(last.span));
        let parts = self.without_targets("a cost", |this| {
            parts.iter().map(|part| this.check(part, &Ty::Cost)).collect()
        });
        self.add(Node::Costs(parts), span)
    }

    fn chapter(&mut self, number: &Expr) -> u32 {
        match number.kind {
            ExprKind::Int(chapter @ 1..) => chapter as u32,
            _ => {
                self.error("malformed-ability", number.span, "a chapter is a number, from 1");
                1
            }
        }
    }

    fn listener(&mut self, ability: &'a Ability) -> AbilityKind {
        let (word, head) = (ability.word.text.as_str(), &ability.head[0]);
        let watched = match head.as_name() {
            Some(name) if word == "as" && name.text == "enters" => {
                let this =
                    Given { label: None, value: self.value(Node::This, Ty::Object, head.span) };
                self.resolve(name, &self.lookup("enters"), vec![this], head.span)
            }
            _ => self.infer(head),
        };
        let (immediate, batch) = (ability.has_flag("immediately"), ability.has_flag("one_or_more"));
        let once = ability.has_flag("once") || word == "next";
        if watched.ty == Ty::Bool && matches!(word, "when" | "at") {
            if once || batch || ability.condition.is_some() {
                let message = "a trigger on a condition takes no `once`, `one_or_more` or `if`";
                self.error("malformed-ability", head.span, message);
            }
            let condition = self.coerce(watched, &Ty::Bool);
            return AbilityKind::StateTriggered {
                condition: self.pure(condition, "a condition"),
                immediate,
            };
        }
        let ty = Some(self.subject(&watched))
            .filter(|ty| matches!(ty, Ty::Event(_)))
            .unwrap_or(Ty::Error);
        let pattern = self.coerce(watched, &Ty::pattern());
        let pattern = self.pure(pattern, "a pattern");
        let wanted = match word {
            "replace" => Use::Replace,
            "as" => Use::Precede,
            _ => Use::Trigger,
        };
        let is_replacement = !matches!(wanted, Use::Trigger);
        let hidden =
            self.hidden_while_face_down(pattern).filter(|_| matches!(wanted, Use::Replace));
        if let Some(error) = self.invalid_event_use(wanted, &ty, head.span).or(hidden) {
            self.report(error);
        }
        let ty = if ty == Ty::Error && !self.scope.failed { Ty::Event(Vec::new()) } else { ty };
        let per = ability.per.as_ref().and_then(|name| self.grouping_field(&ty, name));
        let (name, ty) = if batch { ("events", Ty::list(ty)) } else { ("event", ty) };
        let event = self.bind(name, head.span, ty).local;
        let condition = ability.condition.as_ref().map(|condition| self.condition(condition));
        if is_replacement {
            let (optional, keeps_event) = (ability.has_flag("may"), word == "as");
            AbilityKind::Replacement(Replacement {
                pattern,
                event,
                condition,
                optional,
                once,
                keeps_event,
            })
        } else {
            AbilityKind::Triggered(Trigger {
                pattern,
                event,
                condition,
                batch,
                per,
                once,
                immediate,
            })
        }
    }

    fn grouping_field(&mut self, event: &Ty, name: &Name) -> Option<Field> {
        let found = self.field(event, &name.text);
        if found.is_none() && *event != Ty::Error {
            self.refuse(self.unknown_field(event, name));
        }
        found.map(|it| it.0)
    }
}
