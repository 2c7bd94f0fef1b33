//! Gives the differences between scripts and their cards the levels that lints have.

use super::{Levels, Tier};
use crate::syntax::ast::Item;
use crate::text::{Diagnostic, Sources};

/// Each code, with its bad and its good example.
#[cfg(test)]
pub(crate) fn printed_examples() -> impl Iterator<Item = (&'static str, &'static str, &'static str)>
{
    super::catalog::printed::ALL.iter().map(|it| (it.code, it.bad, it.good))
}

pub(crate) fn with_levels(
    found: Vec<Diagnostic>,
    levels: &Levels,
    items: &[Item],
    sources: &Sources,
) -> Vec<Diagnostic> {
    let mut kept = levels.apply(&Tier { items, sources }, &Default::default(), found);
    // The ordinary check has reported those.
    kept.retain(|it| it.code != "unused-allow");
    for finding in &mut kept {
        let entry = super::catalog::printed::ALL.iter().find(|it| it.code == finding.code);
        finding.help = entry.map(|it| format!("{}, or write `allow {}`", it.advice, it.code));
    }
    kept
}
