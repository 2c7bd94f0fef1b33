//! Readings that the grammar and the types allow, but that no card could mean or no script can hold.

use super::discourse::Discourse;
use super::lexicon::describes;
use super::term::Term;
use super::tokens::Token;
use crate::ir::{FunctionKind, Sort, Subject};

/// `term` is `shape` with its slots filled.
pub(super) fn is_sound(discourse: &Discourse, shape: &Term, term: &Term) -> bool {
    match term.word() {
        Some(_) => is_sound_call(discourse, term) && !has_one_in_two_roles(discourse, shape, term),
        None => is_sound_form(discourse, term),
    }
}

fn is_sound_form(discourse: &Discourse, term: &Term) -> bool {
    let lexicon = discourse.lexicon;
    match term.view() {
        ("&", filters) => !is_in_two_zones(discourse, filters),
        ("<" | "<=" | ">" | ">=" | "==", [left, right]) => left != right,
        // A list `is` what any member is, and "are" asks that of them all.
        ("is", [tested, _]) => !describes(discourse.sort(discourse.value(tested))),
        // "For each card" means cards that were just named, and not all that there are.
        ("for" | "together", [_, list, _]) => lexicon.name(list) != "card",
        // "When you do, if…" is an intervening "if" (603.4), which `when_you_do` cannot hold.
        ("reflexive", [_, body]) => !(body.is("if") && body.parts()[2].is("nil")),
        // If nothing left the battlefield, "it" is not what did.
        ("if", [_, _, otherwise]) => !mentions(discourse, otherwise, &["as_it_left"]),
        (";", steps) => !steps.windows(2).any(|it| changes_before_it_returns(discourse, it)),
        ("when", [pattern, .., zone]) if lexicon.name(zone) == "graveyard" => {
            !sends_this_away(discourse, pattern)
        }
        _ => true,
    }
}

fn is_sound_call(discourse: &Discourse, call: &Term) -> bool {
    let lexicon = discourse.lexicon;
    let kind = lexicon.entry(call).and_then(|it| it.signature.kind());
    match (lexicon.name(call), call.parts()) {
        ("sacrifice", _) => !has_any_target(discourse, call),
        // Mana does not keep what kind of source it came from.
        ("spent", [mana, ..]) => !mana.spelling().contains("{S}"),
        // That equips what is no creature (702.6e).
        ("equip", _) => !mentions(discourse, call, &["planeswalker"]),
        // What has been sacrificed cannot be changed.
        (_, [changed, ..]) if kind == Some(FunctionKind::Effect) => {
            lexicon.name(changed) != "as_sacrificed"
        }
        _ => true,
    }
}

fn mentions(discourse: &Discourse, term: &Term, words: &[&str]) -> bool {
    term.any(&|it| words.contains(&discourse.lexicon.name(it)))
}

/// Where an "otherwise" follows two sentences that start "if it". It could answer the last or both.
pub(super) fn loose_otherwise(tokens: &[Token]) -> Option<usize> {
    let starts: Vec<_> = (1..tokens.len()).filter(|at| tokens[at - 1].text == ".").collect();
    let has =
        |at: usize, word: &str| tokens.get(at).is_some_and(|it| it.text.eq_ignore_ascii_case(word));
    let is_test = |at: usize| has(at, "if") && (has(at + 1, "it") || has(at + 1, "it's"));
    let found =
        starts.windows(3).find(|it| is_test(it[0]) && is_test(it[1]) && has(it[2], "otherwise"));
    found.map(|it| it[2])
}

/// A trigger on the card's own death, or on that of what it enchants, works from the battlefield,
/// whatever its effect says of the graveyard (113.6m).
fn sends_this_away(discourse: &Discourse, pattern: &Term) -> bool {
    let lexicon = discourse.lexicon;
    let is_own = |it: &Term| it.is("this") || lexicon.name(it) == "enchanted";
    matches!(lexicon.name(pattern), "dies" | "leaves" | "moves")
        && pattern.parts()[0].operands("&").iter().any(is_own)
}

/// Words about what a delayed trigger brings back would take effect while it is still away.
fn changes_before_it_returns(discourse: &Discourse, steps: &[Term]) -> bool {
    steps[0].is("next")
        && steps[1].is("forever")
        && !steps[1].any(&Term::is_ability)
        && mentions(discourse, &steps[0], &["battlefield"])
}

/// "Any target" may be a player or anyone's, so a pronoun for it is not what is sacrificed.
fn has_any_target(discourse: &Discourse, call: &Term) -> bool {
    let is_any = |it: &Term| discourse.lexicon.name(it) == "any";
    call.parts().iter().map(|it| discourse.value(it)).any(|it| it.is("target") && it.any(&is_any))
}

/// A permanent, a spell or a token is never in a graveyard, so the zone was another noun's.
fn is_in_two_zones(discourse: &Discourse, filters: &[Term]) -> bool {
    let lexicon = discourse.lexicon;
    let is_no_card = |it: &Term| matches!(lexicon.name(it), "permanent" | "spell" | "token");
    let nouns = filters.iter().flat_map(|it| it.operands("|")).flat_map(|it| it.operands("&"));
    filters.iter().any(|it| lexicon.is_place(it)) && nouns.clone().any(is_no_card)
}

/// Two phrases of one clause never name the same object: the second would be "itself".
fn has_one_in_two_roles(discourse: &Discourse, shape: &Term, term: &Term) -> bool {
    let roles = shape.parts().iter().zip(term.parts());
    roles.clone().enumerate().any(|(at, (role, part))| {
        roles.clone().take(at).any(|(other, same)| same == part && other != role)
            && (discourse.sort(part) == Sort::One(Subject::Object)
                || part.variable().is_some() && discourse.sort(part) == Sort::Many(Subject::Object))
    })
}
