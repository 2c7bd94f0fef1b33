//! What every code means. `explain`, the reference and the snapshots all come from here.

mod design;
mod games;
mod names;
pub(super) mod printed;
mod structure;
mod syntax;

use super::rules;
use crate::text::Diagnostic;

pub(super) struct Entry {
    pub code: &'static str,
    /// One sentence.
    pub summary: &'static str,
    pub why: &'static str,
    /// The help of a diagnostic that has none of its own.
    pub advice: &'static str,
    /// An example that has this mistake and no other, unless the mistake cannot be written.
    pub bad: &'static str,
    pub good: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Lint,
    Error,
    /// A difference from the printed card, or from the script's own `text`.
    Printed,
    /// An error in a `set.card`.
    Set,
    Scenario,
    Deck,
    Bundle,
    /// A mistake that the language leaves no way to make.
    Design,
}

impl Group {
    pub const ALL: [Group; 8] = [
        Group::Lint,
        Group::Error,
        Group::Printed,
        Group::Set,
        Group::Scenario,
        Group::Deck,
        Group::Bundle,
        Group::Design,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Group::Lint => "Lints",
            Group::Error => "Errors in scripts",
            Group::Printed => "Differences from the printed card",
            Group::Set => "Errors in sets",
            Group::Scenario => "Errors in scenarios",
            Group::Deck => "Errors in decklists",
            Group::Bundle => "Errors in bundles and IR files",
            Group::Design => "Mistakes that cannot be written",
        }
    }

    /// Sorted by code.
    pub fn entries(self) -> Vec<&'static Entry> {
        let mut entries: Vec<_> = match self {
            Group::Lint => rules::ALL.iter().map(|lint| &lint.entry).collect(),
            Group::Error => {
                [syntax::ALL, names::ALL, structure::ALL].into_iter().flatten().collect()
            }
            Group::Printed => printed::ALL.iter().collect(),
            Group::Set => games::SETS.iter().collect(),
            Group::Scenario => games::SCENARIOS.iter().collect(),
            Group::Deck => games::DECKS.iter().collect(),
            Group::Bundle => games::BUNDLES.iter().collect(),
            Group::Design => design::ALL.iter().collect(),
        };
        entries.sort_by_key(|entry| entry.code);
        entries
    }
}

pub(super) fn all() -> &'static [(Group, &'static Entry)] {
    static ALL: std::sync::LazyLock<Vec<(Group, &Entry)>> = std::sync::LazyLock::new(|| {
        let of = |group: Group| group.entries().into_iter().map(move |entry| (group, entry));
        Group::ALL.into_iter().flat_map(of).collect()
    });
    &ALL
}

pub(super) fn find(code: &str) -> Option<(Group, &'static Entry)> {
    all().iter().copied().find(|(_, entry)| entry.code == code)
}

/// Gives a diagnostic with no help the general advice for its code.
pub(crate) fn with_advice(mut diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.help.is_none() {
        diagnostic.help = find(diagnostic.code).map(|(_, entry)| entry.advice.to_owned());
    }
    diagnostic
}
