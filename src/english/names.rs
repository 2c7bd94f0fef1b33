//! Decides which values a script must name. The first mention of each becomes
//! `named(variable, value)`, and the others take the place of their variables.

use super::lexicon::{Lexicon, Value};
use super::term::{Head, Term, form, leaf};
use crate::ir::Sort;
use crate::syntax::wording::Piece;

pub(super) struct Names<'a> {
    lexicon: &'a Lexicon,
    values: &'a [Value],
    mentions: Vec<usize>,
    /// The variables that have a name, in the order of their first mention.
    pub named: Vec<usize>,
    /// Numbers that a target's filter reads, before any statement could name them.
    inlined: Vec<usize>,
    is_in_effect: bool,
    /// Each target, with the statement that first mentions it.
    targets: Vec<(usize, usize)>,
    statement: usize,
    depth: usize,
}

impl<'a> Names<'a> {
    pub fn new(lexicon: &'a Lexicon, values: &'a [Value], lines: &[Term]) -> Self {
        let mut names = Names {
            lexicon,
            values,
            mentions: vec![0; values.len()],
            named: Vec::new(),
            inlined: Vec::new(),
            is_in_effect: false,
            targets: Vec::new(),
            statement: 0,
            depth: 0,
        };
        lines.iter().for_each(|line| names.count(line, false));
        names
    }

    fn is_bare_target(&self, statement: &Term) -> bool {
        statement.variable().is_some_and(|it| self.values[it].term.is("target"))
    }

    fn count(&mut self, term: &Term, is_in_target: bool) {
        let Some(variable) = term.variable() else {
            // "Choose target creature" is no step of its own.
            for part in term.parts() {
                if !(term.is(";") && self.is_bare_target(part)) {
                    let outer = self.depth;
                    let is_top = term.is_ability() || term.is("mode") || term.is("modes");
                    self.statement += usize::from(is_top || term.is(";") && outer == 0);
                    self.depth =
                        if is_top || term.is(";") && part.is("mode") { 0 } else { outer + 1 };
                    self.count(part, is_in_target || term.is("target"));
                    self.depth = outer;
                }
            }
            return;
        };
        let value = &self.values[variable].term;
        self.mentions[variable] += 1;
        if is_in_target && !value.is("target") && !self.lexicon.acts(value) {
            self.inlined.push(variable);
        }
        if self.mentions[variable] == 1 {
            self.count(value, is_in_target);
            self.targets.extend(value.is("target").then_some((variable, self.statement)));
        }
    }

    /// Targets are chosen in the order written (601.2c), which must stay that of the words.
    fn needs_order(&self, target: usize) -> bool {
        let Some(own) = self.targets.iter().find(|it| it.0 == target) else { return false };
        let beside = self.targets.iter().filter(|it| it.1 == own.1).map(|it| it.0);
        !beside.clone().is_sorted()
            || beside.into_iter().any(|it| it > target && self.mentions[it] > 1)
    }

    /// Whether a target that the words have is missing from the script.
    pub fn loses_target(&self) -> bool {
        self.values
            .iter()
            .zip(&self.mentions)
            .any(|(value, mentions)| value.term.is("target") && *mentions == 0)
    }

    /// `is_shut` where no target can be written: in a loop, a test or a delayed trigger.
    pub fn place(&mut self, term: &Term, is_shut: bool) -> Term {
        let Some(variable) = term.variable() else {
            if term.is(";") {
                let steps: Vec<_> =
                    term.parts().iter().filter(|it| !self.is_bare_target(it)).collect();
                return form(
                    ";",
                    steps.into_iter().map(|it| self.place(it, is_shut)).collect::<Vec<_>>(),
                );
            }
            let is_shut = match term.view().0 {
                "ability" | "reflexive" | "mode" => false,
                "for" | "together" | "where" | "next" => true,
                "until" | "while" | "forever" => {
                    is_shut
                        || term.any(&|it| it.is_ability() && !it.is("static"))
                            && !term.any(&|it| it.is("ability"))
                }
                _ => is_shut || matches!(self.lexicon.name(term), "pays" | "pay"),
            };
            // A continuous effect cannot choose, so its choices are made before it.
            let is_lasting = matches!(term.view().0, "until" | "while" | "forever");
            let is_effect = is_lasting && !term.any(&Term::is_ability) || self.is_in_effect;
            let outer = std::mem::replace(&mut self.is_in_effect, is_effect);
            let placed = self.ordered(term).map(|part| self.place(part, is_shut));
            self.is_in_effect = outer;
            return placed;
        };
        let value = &self.values[variable].term;
        let is_early = (is_shut || self.needs_order(variable)) && value.is("target")
            || self.is_in_effect && self.lexicon.acts(value);
        if self.inlined.contains(&variable) || self.mentions[variable] == 1 && !is_early {
            return self.place(value, is_shut);
        }
        if let Some(known) = self.named.iter().position(|it| *it == variable) {
            return leaf(Head::Variable(known));
        }
        self.named.push(variable);
        let name = leaf(Head::Variable(self.named.len() - 1));
        // The value is worked out where it is named, which is before the effect.
        let outer = std::mem::take(&mut self.is_in_effect);
        let value = self.place(value, false);
        self.is_in_effect = outer;
        form("named", [name, value])
    }

    /// Filters side by side go in the order that English says them, whichever words were read.
    fn ordered(&self, term: &Term) -> Term {
        let ("&", parts) = term.view() else { return term.clone() };
        let mut parts = parts.to_vec();
        parts.sort_by_cached_key(|it| {
            let rank = self.rank(it);
            // The order of subtypes and abilities shows in a token's name and text.
            (rank, (rank != 5 && rank != 13 && it.variable().is_none()).then(|| it.clone()))
        });
        parts.dedup_by(|a, b| a == b && self.rank(a) != 13);
        form("&", parts)
    }

    fn rank(&self, filter: &Term) -> u8 {
        let entry = self.lexicon.entry(filter);
        let phrase = entry.and_then(|it| it.wordings.first()).map_or(&[][..], |it| &it.pieces);
        match (filter.view(), self.lexicon.sort(filter, self.values)) {
            (_, Sort::Pattern) => 0,
            (("where", _), _) => 12,
            (("!", [inner]), _) if self.rank(inner) <= 7 => 3,
            (("!" | "|", [first, ..]), _) => self.rank(first),
            _ if self.lexicon.is_place(filter) => 11,
            _ if filter.spelling().starts_with('"') => 14,
            _ if self.lexicon.name(filter) == "other" => 0,
            _ if phrase.last() == Some(&Piece::Noun) => 1,
            _ if matches!(
                self.lexicon.name(filter),
                "card"
                    | "spell"
                    | "permanent"
                    | "token"
                    | "permanent_card"
                    | "stack_ability"
                    | "player"
                    | "opponent"
            ) =>
            {
                7
            }
            (_, Sort::Supertype) => 1,
            (_, Sort::Size) => 2,
            (_, Sort::Color) => 4,
            (_, Sort::Subtype) => 5,
            (_, Sort::CardType) => 6,
            (("ability", _), _) | (_, Sort::Ability) => 13,
            (_, Sort::Filter(_)) if entry.is_some() => 8 + u8::from(!filter.parts().is_empty()),
            _ => 10,
        }
    }
}

/// What one ability means, whatever its names and shorthands.
pub(super) fn meaning(lexicon: &Lexicon, values: &[Value], line: &Term) -> Term {
    let line = Names::new(lexicon, values, std::slice::from_ref(line)).place(line, false);
    lexicon.meaning(&line)
}
