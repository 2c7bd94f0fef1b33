//! Two cards have one name.

use crate::ir::Layout;
use crate::lint::Tier;
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::{ItemKind, LineKind};
use crate::text::{Diagnostic, fold_name};
use foldhash::HashMap;

const CODE: &str = "duplicate-card";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "Two cards have one name.",
        why: "The first card of a name is the one that is played, so the second is never used. \
              Case, accents and the kind of quote do not tell names apart.",
        advice: "rename one of them, or delete it",
        bad: r#"card "Dust Bowl Road" { type Land }
card "Dust bowl road" { type Land - Desert }"#,
        good: r#"card "Dust Bowl Road" { type Land }
card "Dune Road" { type Land - Desert }"#,
    },
    check: Check::Tier(check),
};

fn check(tier: &Tier, found: &mut Vec<Diagnostic>) {
    let mut seen = HashMap::default();
    for item in tier.items {
        let ItemKind::Card(name, lines) = &item.kind else { continue };
        // Two split cards may share a half.
        let half = lines.iter().find_map(|line| match &line.kind {
            LineKind::Face(Layout::Split, half, _) => Some(fold_name(&half.text)),
            _ => None,
        });
        let first = *seen.entry((fold_name(&name.text), half)).or_insert(name.span);
        if first != name.span {
            let message = format!("there are two cards named \"{}\"", name.text);
            found.push(
                Diagnostic::warning(CODE, name.span, message)
                    .with_label("this one is never used")
                    .with_related(first, "the first is here"),
            );
        }
    }
}
