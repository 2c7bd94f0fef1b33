//! Puts a difference into words, with the card's phrase beside the script's.

use super::prose::{spaced, without_reminders};
use super::{Claim, Mismatch};
use crate::host::Library;
use crate::ir::{AbilityId, AbilityUse, Face};
use crate::text::{Diagnostic, Span};
use std::collections::BTreeSet;

pub(super) struct Quoter<'a> {
    pub library: &'a Library,
    pub face: &'a Face,
    pub imported: Option<&'a Face>,
    pub claim: &'a Claim,
}

impl Quoter<'_> {
    /// One for each code and ability, as one slip tends to show in several words.
    pub fn diagnostics(&self, mismatches: Vec<Mismatch>) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let mut found = Vec::new();
        for mismatch in mismatches {
            let blamed = mismatch.span.and_then(|span| self.ability_at(self.face, span));
            let paragraph = self.paragraph(&mismatch, blamed);
            let ability = blamed.or_else(|| self.ability_like(paragraph.as_deref()?));
            if !seen.insert((mismatch.code, ability)) {
                continue;
            }
            let speaker = self.claim.speaker;
            let written = ability.map(|id| self.quoted(id, self.face)).or_else(|| {
                self.keywords().filter(|_| paragraph.as_ref().is_none_or(|it| !it.contains('.')))
            });
            let message = match (paragraph, written) {
                (Some(printed), Some(written)) => {
                    format!("{speaker} says \"{printed}\", but the script says {written}")
                }
                (Some(printed), None) => {
                    format!("{speaker} says \"{printed}\", but the script has nothing like it")
                }
                (None, Some(written)) => {
                    format!("the script says {written}, but {speaker} does not say all of that")
                }
                (None, None) => mismatch.difference.clone(),
            };
            let span = (mismatch.span.filter(|it| *it != self.face.span))
                .or(ability.map(|id| self.library.catalog().program[id].span))
                .unwrap_or_else(|| self.first_line());
            let error = Diagnostic::error(mismatch.code, span, message);
            found.push(error.with_label(mismatch.difference));
        }
        found
    }

    fn keywords(&self) -> Option<String> {
        let is_keyword = |line: &&AbilityUse| matches!(line, AbilityUse::Keyword(..));
        let lines = self.face.abilities.iter().filter(is_keyword).cloned().collect();
        Some(format!("\"{}\"", self.library.lines_text(lines, self.face)?.replace('\n', ", ")))
    }

    fn first_line(&self) -> Span {
        let text = self.library.sources().text(self.face.span);
        let length = text.find(" {").unwrap_or(text.len());
        Span { end: self.face.span.start + length as u32, ..self.face.span }
    }

    fn abilities<'f>(&self, face: &'f Face) -> impl Iterator<Item = AbilityId> + 'f {
        let id =
            |line: &AbilityUse| if let AbilityUse::Ability(id) = line { Some(*id) } else { None };
        face.abilities.iter().filter_map(id)
    }

    fn ability_at(&self, face: &Face, span: Span) -> Option<AbilityId> {
        self.abilities(face).find(|id| self.library.catalog().program[*id].span.contains(span))
    }

    fn ability_like(&self, paragraph: &str) -> Option<AbilityId> {
        // A line of keywords has no full stop.
        let scored = self.abilities(self.face).filter(|_| paragraph.contains('.'));
        let scored = scored.map(|id| (likeness(&self.quoted(id, self.face), paragraph), id));
        scored.filter(|it| it.0 > 0).max().map(|it| it.1)
    }

    fn quoted(&self, ability: AbilityId, face: &Face) -> String {
        match self.library.lines_text(vec![AbilityUse::Ability(ability)], face) {
            Some(text) => format!("\"{}\"", text.replace('\n', " ")),
            None => {
                let code =
                    self.library.sources().text(self.library.catalog().program[ability].span);
                format!("`{}`", code.split_whitespace().collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The paragraph of the card that the difference is in.
    fn paragraph(&self, mismatch: &Mismatch, blamed: Option<AbilityId>) -> Option<String> {
        let imported = self
            .imported
            .zip(mismatch.imported)
            .and_then(|(face, span)| Some(self.quoted(self.ability_at(face, span)?, face)));
        let model = imported
            .or_else(|| Some(mismatch.cue.clone()).filter(|it| !it.is_empty()))
            .or_else(|| blamed.map(|id| self.quoted(id, self.face)))?;
        let paragraphs = self.claim.printed.text.lines().map(without_reminders);
        let scored = paragraphs.filter(|it| !it.is_empty()).map(|it| (likeness(&it, &model), it));
        scored.rev().max_by_key(|it| it.0).map(|it| it.1)
    }
}

/// The share of their words that two texts have in common, in thousandths.
fn likeness(one: &str, other: &str) -> usize {
    let stems = |text: &str| -> BTreeSet<String> {
        let words = spaced(&text.replace(['_', '`'], " "));
        let words = words.split(' ').filter(|it| it.contains(char::is_alphanumeric));
        words.map(|word| word.chars().take(4).collect()).collect()
    };
    let (one, other) = (stems(one), stems(other));
    1000 * one.intersection(&other).count() / one.union(&other).count().max(1)
}
