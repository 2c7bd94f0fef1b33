//! Explains why a value is not what was wanted.

use super::Checker;
use super::declare::DefId;
use super::types::{PLURALS, SIMPLE, Ty};
use super::value::{Form, Value};
use crate::text::Diagnostic;

impl Checker<'_> {
    /// A type as scripts spell it.
    pub(super) fn show(&self, ty: &Ty) -> String {
        let name_in = |table: &[(&str, Ty)], ty: &Ty| {
            table.iter().find(|row| row.1 == *ty).map(|row| row.0.to_owned())
        };
        match ty {
            Ty::List(item) => {
                name_in(PLURALS, item).unwrap_or_else(|| format!("List<{}>", self.show(item)))
            }
            Ty::Filter(subject) => match **subject {
                Ty::Object | Ty::Nothing => "Filter".to_owned(),
                Ty::Event(_) => self.show(subject).replacen("Event", "Pattern", 1),
                _ => format!("Filter<{}>", self.show(subject)),
            },
            Ty::Event(kinds) if kinds.is_empty() => "Event".to_owned(),
            Ty::Event(kinds) => {
                let names: Vec<_> =
                    kinds.iter().map(|kind| self.program.events.word(kind.0)).collect();
                format!("Event<{}>", names.join(" or "))
            }
            _ => name_in(SIMPLE, ty).unwrap_or_else(|| "nothing".to_owned()),
        }
    }

    /// A type as a player would say it.
    pub(super) fn in_words(&self, ty: &Ty) -> String {
        match ty {
            Ty::Int => "a number",
            Ty::Bool => "a condition",
            Ty::Thing => "an object or a player",
            Ty::Mana => "mana",
            Ty::Size => "a power and toughness",
            Ty::Counter => "a kind of counter",
            Ty::Color => "a colour",
            Ty::CardType => "a card type",
            Ty::Block => "a block of actions",
            Ty::Effects => "a block of continuous effects",
            Ty::Nothing | Ty::Unit | Ty::Error => "nothing",
            Ty::Var => "a value",
            Ty::Event(_) => "an event",
            Ty::Filter(_) if ty.is_pattern() => "a pattern of events",
            Ty::Filter(subject) if matches!(**subject, Ty::Object | Ty::Nothing) => "a filter",
            Ty::Filter(subject) => return format!("a filter for {}", self.in_words(subject)),
            Ty::List(item) if **item == Ty::Thing => "objects or players",
            Ty::List(item) if item.is_thing() => return self.show(ty).to_lowercase(),
            Ty::List(item) => return format!("a list, each {}", self.in_words(item)),
            Ty::Object | Ty::Ability => return format!("an {}", self.show(ty).to_lowercase()),
            _ => return format!("a {}", self.show(ty).to_lowercase()),
        }
        .to_owned()
    }

    pub(super) fn signature(&self, id: DefId) -> String {
        let def = &self.defs[id];
        let parameters = def.parameters.iter().map(|parameter| {
            let optional = if parameter.optional { "?" } else { "" };
            format!("{}{optional}: {}", parameter.name, self.show(&parameter.ty))
        });
        match parameters.collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => format!("`{}`", def.name.text),
            list => format!("`{}({list})`", def.name.text),
        }
    }

    pub(super) fn mismatch(&self, value: &Value, wanted: &Ty) -> Diagnostic {
        if let (Form::Beside(parts) | Form::Either(parts), Ty::Filter(subject)) =
            (&value.form, wanted)
            && let Some(odd) = parts.iter().find(|part| !self.filters(part, subject))
        {
            return self.mismatch(odd, wanted);
        }
        let is_filter = matches!(value.ty, Ty::Filter(_)) || value.ty.is_quality();
        let has = if is_filter { self.subject(value) } else { value.ty.item().clone() };
        let needs = if let Ty::Filter(subject) = wanted { subject } else { wanted.item() };
        let same_shape =
            matches!(wanted, Ty::Filter(_)) || value.ty.widened().fits(&wanted.widened());
        if has.is_thing()
            && needs.is_thing()
            && !has.fits(needs)
            && (same_shape || value.ty == Ty::Zone)
        {
            let [has, needs] = [&has, needs].map(|kind| self.show(kind).to_lowercase());
            let message = format!("this is about {has}s, but {needs}s are needed here");
            let error = Diagnostic::error("filter-kind-mismatch", value.span, message);
            return match (has.as_str(), needs.as_str()) {
                ("player", _) | (_, "player") => error,
                _ => error.with_help(
                    "a permanent is on the battlefield, a spell on the stack, and a card anywhere else",
                ),
            };
        }
        let error = match value.ty {
            Ty::Unit => format!("expected {}, but this gives no value", self.in_words(wanted)),
            _ => format!(
                "expected {}, but this is {}",
                self.in_words(wanted),
                self.in_words(&value.ty)
            ),
        };
        let error = Diagnostic::error("type-mismatch", value.span, error);
        let help = match (&value.form, wanted) {
            (Form::Keyword(def, _), Ty::Ability) => {
                return error.with_help(format!("give it its arguments: {}", self.signature(*def)));
            }
            _ if is_filter && needs.is_thing() && (has.fits(needs) || needs.fits(&has)) => {
                "a filter does not say which: write `target(…)`, `choose(…)` or `all(…)`"
            }
            (Form::Except(_), Ty::Bool) => "`!` negates a filter, and `not` a condition",
            (form, Ty::Bool) if is_filter || matches!(form, Form::Beside(_)) => {
                "write `VALUE is FILTER` to test one thing, or `exists(FILTER)` to look for any"
            }
            (_, Ty::Bool) if value.ty.item().is_thing() => "to test for a value, write `exists(…)`",
            (_, Ty::Cost) => "a cost is mana, `{T}`, `{Q}` or an action; join costs with `+`",
            (_, Ty::Block | Ty::Effects) => "put it in `{ }`",
            (_, Ty::Mana) if value.ty == Ty::Int => "generic mana is written `{2}`, or `{1} * n`",
            (_, Ty::Filter(_)) if value.ty == Ty::Bool => "a condition in a filter goes in `[ ]`",
            _ if value.ty.is_list() && value.ty.item().fits(wanted) => {
                "this is a list: take one with `first(…)`, or go through it with `for`"
            }
            _ => return error,
        };
        error.with_help(help)
    }
}
