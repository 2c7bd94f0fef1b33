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
pub use explain::{
    UnknownWord, describe_code, explain, explain_among, lint_reference, stdlib_reference,
};
pub use levels::{Level, Levels};
#[cfg(all(test, feature = "cli"))]
pub(crate) use printed::printed_examples;
#[cfg(feature = "cli")]
pub(crate) use printed::with_levels;
pub(crate) use subject::Compiled;

use crate::ir::Program;
use crate::syntax::SET_FILE;
use crate::syntax::ast::{Item, ItemKind, LineKind};
use crate::text::{Diagnostic, FileId, Sources, Span};
use catalog::Entry;
use foldhash::HashMap;
use rules::{attached_on_non_attachment, spelt_out_keyword};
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

/// What is worked out once, for every item that is linted.
pub(crate) struct Linter<'a> {
    sources: &'a Sources,
    stdlib_keywords: spelt_out_keyword::Templates<'a>,
    /// By `FunctionId`.
    reads_own_host: Vec<bool>,
}

impl<'a> Linter<'a> {
    /// `sound` holds the items with no error, by their span.
    pub fn new(
        program: &Program,
        sources: &'a Sources,
        stdlib: &'a [Item],
        sound: &HashMap<Span, Compiled>,
    ) -> Linter<'a> {
        let keywords =
            stdlib.iter().filter_map(|item| match (&item.kind, sound.get(&item.span)?) {
                (ItemKind::Definition(syntax), Compiled::Keyword(id)) => Some((syntax, *id)),
                _ => None,
            });
        Linter {
            sources,
            stdlib_keywords: spelt_out_keyword::Templates::new(keywords, program),
            reads_own_host: attached_on_non_attachment::host_readers(program),
        }
    }

    /// Lints each of these items that is sound, and is not built in.
    pub fn review(
        &self,
        items: &[Item],
        program: &Program,
        sound: &HashMap<Span, Compiled>,
        review: &mut Review,
    ) {
        for item in items.iter().filter(|item| !self.sources.is_built_in(item.span)) {
            let Some(compiled) = sound.get(&item.span) else { continue };
            let subject = Subject::new(self, program, item, *compiled);
            for lint in rules::ALL {
                if let Check::Item(check) = lint.check {
                    check(&subject, &mut review.found);
                }
            }
        }
    }
}

/// The linting of one tier, so far.
#[derive(Default)]
pub(crate) struct Review {
    found: Vec<Diagnostic>,
    outlines: Vec<Item>,
}

impl Review {
    /// Keeps what the lints of a whole tier read of a card: its names and its levels.
    pub fn outline(&mut self, mut card: Item) {
        if let ItemKind::Card(_, lines) = &mut card.kind {
            lines.retain(|line| matches!(line.kind, LineKind::Level(_) | LineKind::Face(..)));
            lines.shrink_to_fit();
        }
        self.outlines.push(card);
    }

    /// Adds the outlined cards to the tier's items, lints it as a whole, and applies the levels.
    pub fn conclude(
        mut self,
        items: &mut Vec<Item>,
        sources: &Sources,
        sound: &HashMap<Span, Compiled>,
        levels: &Levels,
    ) -> Vec<Diagnostic> {
        items.append(&mut self.outlines);
        if items.iter().all(|item| sources.is_built_in(item.span)) {
            return Vec::new();
        }
        let tier = Tier { items, sources };
        for lint in rules::ALL {
            if let Check::Tier(check) = lint.check {
                check(&tier, &mut self.found);
            }
        }
        levels.apply(&tier, sound, self.found)
    }
}
