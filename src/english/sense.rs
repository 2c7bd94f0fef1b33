//! Readings that the grammar and the types allow, but that no card could mean.

use super::discourse::Discourse;
use super::term::Term;
use super::tokens::Token;
use crate::ir::{Sort, Subject};

/// `term` is `shape` with its slots filled.
pub(super) fn is_sound(discourse: &Discourse, shape: &Term, term: &Term) -> bool {
    match term.view() {
        ("&", filters) => !is_in_two_zones(discourse, filters),
        ("<" | "<=" | ">" | ">=" | "==", [left, right]) => left != right,
        // "When you do, if…" is an intervening "if" (603.4), which `when_you_do` cannot hold.
        ("reflexive", [_, body]) => !(body.is("if") && body.parts()[2].is("nil")),
        (";", steps) => !steps.windows(2).any(|it| changes_before_it_returns(discourse, it)),
        ("when", [pattern, .., zone]) if discourse.lexicon.name(zone) == "graveyard" => {
            !sends_this_away(discourse, pattern)
        }
        // That equips what is no creature (702.6e).
        _ if discourse.lexicon.name(term) == "equip" => {
            !term.any(&|it| discourse.lexicon.name(it) == "planeswalker")
        }
        _ if discourse.lexicon.name(term) == "sacrifice" && has_any_target(discourse, term) => {
            false
        }
        _ => term.word().is_none() || !has_one_in_two_roles(discourse, shape, term),
    }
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
    let is_battlefield = |it: &Term| discourse.lexicon.name(it) == "battlefield";
    steps[0].is("next")
        && steps[1].is("forever")
        && !steps[1].any(&Term::is_ability)
        && steps[0].any(&is_battlefield)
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
