//! Finds the paragraphs that no ability stands for, and the abilities that no paragraph does.

use super::Mismatch;
use super::prose::{Prose, count};
use super::term::{Sort, Term};
use crate::import::PrintedFace;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Triggered,
    Activated,
    /// A trigger follows something else.
    Mixed,
    Other,
}

fn kind_of_paragraph(paragraph: &str) -> Kind {
    let own_words = paragraph.split('"').next().unwrap_or_default();
    let after_heading =
        own_words.split_once(" — ").filter(|it| !it.0.contains(',')).map_or(own_words, |it| it.1);
    match after_heading.split_whitespace().next() {
        Some("when" | "whenever" | "at") => Kind::Triggered,
        _ if own_words.contains(" : ") => Kind::Activated,
        _ if count(own_words, ". when|. whenever|. at") > 0 => Kind::Mixed,
        _ => Kind::Other,
    }
}

/// Whether an ability could be the way to write such a paragraph.
fn could_serve(ability: &Term, kind: Kind) -> bool {
    match kind {
        Kind::Triggered => ability
            .holds(|it| it.sort == Sort::Ability && it.word != "activated" && it.word != "static"),
        Kind::Activated | Kind::Mixed => true,
        Kind::Other => {
            ability.sort != Sort::Ability
                || ability.word != "activated"
                    && (ability.word != "when" || ability.holds(|it| it.is_marker("immediately")))
        }
    }
}

/// Whether a word of the ability starts as one of the paragraph does.
fn shares_a_word(ability: &Term, paragraph: &str) -> bool {
    let is_telling = |it: &Term| {
        !matches!(it.sort, Sort::Form | Sort::Reference | Sort::Ability | Sort::Reading)
    };
    let is_there = |word: &str| {
        word.len() > 2 && paragraph.contains(&format!(" {}", word.get(..4).unwrap_or(word)))
    };
    ability.holds(|it| is_telling(it) && it.word.to_lowercase().split(['_', ' ']).any(is_there))
}

/// `script` has the abilities that are left for the paragraphs of `prose`.
pub(super) fn compare(script: &Term, prose: &Prose, face: &PrintedFace) -> Vec<Mismatch> {
    let is_part_of_another = |it: &str| {
        it.contains(" | ")
            || [" • ", " + ", " level "].iter().any(|start| it.starts_with(start))
            || !it.contains(" . ")
    };
    let paragraphs: Vec<_> = prose.paragraphs.iter().filter(|it| !is_part_of_another(it)).collect();
    let is_spell = face.is("Instant") || face.is("Sorcery");
    let mut found = Vec::new();
    for paragraph in &paragraphs {
        let kind = kind_of_paragraph(paragraph);
        let serving: Vec<_> =
            script.parts.iter().filter(|it| is_spell || could_serve(it, kind)).collect();
        let alike = paragraphs.iter().filter(|it| kind_of_paragraph(it) == kind).count();
        // One ability may stand for several paragraphs, if it has something of each.
        let is_served = serving.len() >= alike
            || script.parts.iter().any(|it| {
                shares_a_word(it, paragraph)
                    && (is_spell
                        || it.holds(|it| it.sort == Sort::Ability && could_serve(it, kind))
                        || could_serve(it, kind))
            });
        if !is_served {
            let difference = "no ability of the script stands for this paragraph".to_owned();
            found.push(Mismatch {
                cue: (*paragraph).clone(),
                ..Mismatch::new("text-mismatch", difference, None)
            });
        }
    }
    for ability in script.parts.iter().filter(|it| it.sort == Sort::Ability && it.origin.is_written)
    {
        let is_asked_for = match ability.word.as_str() {
            "activated" => {
                prose.all.contains(" : ") || count(&prose.all, "any time|equip|may pay") > 0
            }
            "when" => {
                ability.holds(|it| it.is_marker("immediately"))
                    || count(&prose.all, "when|whenever|at|—") > 0
            }
            _ => {
                is_spell
                    || prose.paragraphs.iter().any(|it| {
                        matches!(kind_of_paragraph(it), Kind::Other | Kind::Mixed)
                            || shares_a_word(ability, it)
                    })
            }
        };
        if !is_asked_for {
            found.push(Mismatch::new(
                "text-mismatch",
                "no paragraph of the card stands for this ability".to_owned(),
                Some(ability.origin.span),
            ));
        }
    }
    found
}
