//! An `allow` silences nothing.

use crate::lint::levels::Setting;
use crate::lint::{Check, Entry, Lint};
use crate::text::{Diagnostic, Sources, Span};

const CODE: &str = "unused-allow";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An `allow` silences nothing.",
        why: "An `allow` that has outlived its reason would hide the next real mistake.",
        advice: "remove it",
        bad: r#"card "Dune Road" {
  allow incomplete-frame
  type Land
}"#,
        good: r#"card "Dune Road" {
  type Land
}"#,
    },
    check: Check::Levels,
};

/// The warning for an `allow` that no finding needed.
pub(in crate::lint) fn finding(setting: &Setting, sources: &Sources) -> Option<Diagnostic> {
    let Setting { line, code, .. } = setting;
    // A difference from the printed card shows only when that card is at hand.
    let is_printed = crate::lint::catalog::printed::ALL.iter().any(|it| it.code == code.text);
    if code.text == CODE || is_printed || !super::codes().any(|known| known == code.text) {
        return None;
    }
    let at = line.codes.iter().position(|it| it.span == code.span)?;
    let removed = match (at.checked_sub(1), line.codes.get(1)) {
        (Some(before), _) => Span { start: line.codes[before].span.end, ..code.span },
        (None, Some(next)) => Span { end: next.span.start, ..code.span },
        (None, None) => sources.with_its_line(line.word.span.to(code.span)),
    };
    let message = format!("there is no `{}` here to allow", code.text);
    Some(Diagnostic::warning(CODE, code.span, message).with_fix("Remove it", removed, "").safely())
}
