//! A `use` stands outside `set.card`.

use crate::lint::Tier;
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::ItemKind;
use crate::text::Diagnostic;

const CODE: &str = "misplaced-use";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A `use` stands outside `set.card`.",
        why: "A whole set uses another, so the line is read only in the `set.card` at the \
              set's root. The scripts of one set share their definitions without it.",
        advice: "move it to the `set.card` at the root of this set",
        bad: r#"use "../core-set"

card "Dune Road" { type Land }"#,
        good: r#"card "Dune Road" { type Land }"#,
    },
    check: Check::Tier(check),
};

fn check(tier: &Tier, found: &mut Vec<Diagnostic>) {
    for item in tier.items {
        if matches!(item.kind, ItemKind::Use(_)) && !tier.is_set_file(item.span.file) {
            found.push(Diagnostic::warning(CODE, item.span, "`use` works only in `set.card`"));
        }
    }
}
