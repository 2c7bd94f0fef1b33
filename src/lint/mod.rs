//! Warnings about scripts that are well typed but suspect, and what every code means.
//!
//! A lint is one file in `rules`, with its check, its explanation and its examples.

mod catalog;
mod explain;
mod levels;
#[cfg(feature = "cli")]
mod printed;
mod rules;
mod subject;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use catalog::with_advice;
pub use explain::{UnknownWord, explain, lint_reference, stdlib_reference};
pub use levels::{Level, Levels};
#[cfg(all(test, feature = "cli"))]
pub(crate) use printed::printed_examples;
#[cfg(feature = "cli")]
pub(crate) use printed::with_levels;
pub(crate) use subject::Compiled;

use crate::ir::Program;
use crate::syntax::SET_FILE;
use crate::syntax::ast::Item;
use crate::text::{Diagnostic, FileId, Sources, Span};
use catalog::Entry;
use foldhash::HashMap;
use subject::Subject;

struct Lint {
    entry: Entry,
    check: Check,
}

enum Check {
    /// Looks at each card or definition that has no error.
    Item(fn(&Subject, &mut Vec<Diagnostic>)),
    /// Looks at all the scripts of one tier.
    Tier(fn(&Tier, &mut Vec<Diagnostic>)),
    /// Applying the levels finds it.
    Levels,
}

/// Scripts that share their definitions.
struct Tier<'a> {
    items: &'a [Item],
    sources: &'a Sources,
}

impl Tier<'_> {
    fn is_set_file(&self, file: FileId) -> bool {
        std::path::Path::new(&self.sources.file(file).name).ends_with(SET_FILE)
    }
}

/// Lints every script that is not built in. `sound` holds the items with no error, by their span.
pub(crate) fn run(
    program: &Program,
    sources: &Sources,
    tiers: &[Vec<Item>],
    sound: &HashMap<Span, Compiled>,
    levels: &Levels,
) -> Vec<Diagnostic> {
    let is_built_in = |item: &Item| sources.is_built_in(item.span);
    let stdlib = tiers.last().map_or(&[][..], Vec::as_slice);
    let shared = subject::Shared::new(program, sources, stdlib, sound);
    let mut all = Vec::new();
    for items in tiers.iter().filter(|items| !items.iter().all(is_built_in)) {
        let (tier, mut found) = (Tier { items, sources }, Vec::new());
        for item in items.iter().filter(|item| !is_built_in(item)) {
            let Some(compiled) = sound.get(&item.span) else { continue };
            let subject = Subject::new(&shared, item, *compiled);
            for lint in rules::ALL {
                if let Check::Item(check) = lint.check {
                    check(&subject, &mut found);
                }
            }
        }
        for lint in rules::ALL {
            if let Check::Tier(check) = lint.check {
                check(&tier, &mut found);
            }
        }
        all.extend(levels.apply(&tier, sound, found));
    }
    all
}
