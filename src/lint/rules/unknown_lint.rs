//! An `allow`, `warn` or `deny` names no lint.

use crate::lint::{Check, Entry, Lint};
use crate::lint::{Tier, catalog, levels};
use crate::text::{Diagnostic, suggest};

const CODE: &str = "unknown-lint";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An `allow`, `warn` or `deny` names no lint.",
        why: "A misspelt name would leave the lint as it was. An error is no lint, and cannot \
              be allowed.",
        advice: "`cardscript explain` lists the lints",
        bad: "deny unused-bindng",
        good: "deny unused-binding",
    },
    check: Check::Tier(check),
};

fn check(tier: &Tier, found: &mut Vec<Diagnostic>) {
    for setting in levels::settings(tier.items) {
        let (code, span) = (setting.code.text.as_str(), setting.code.span);
        if super::codes().any(|known| known == code) {
            continue;
        }
        found.push(match catalog::find(code) {
            Some(_) => Diagnostic::warning(
                CODE,
                span,
                format!("`{code}` is always refused, and has no level"),
            ),
            None => Diagnostic::warning(CODE, span, format!("`{code}` is not a lint"))
                .with_suggestion(suggest(code, super::codes())),
        });
    }
}
