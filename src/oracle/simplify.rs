//! Builds terms in one spelling where the language has several.

use super::term::{Origin, Sort, Term, Tree};
use crate::ir::Operator;

/// Filters that the rest of a filter nearly always implies.
const IMPLIED: [&str; 3] = ["card", "permanent", "spell"];

pub(super) fn leaf(sort: Sort, word: impl Into<String>, origin: Origin) -> Tree {
    Term::new(sort, word, Vec::new(), origin)
}

pub(super) fn form(word: &str, parts: Vec<Tree>, origin: Origin) -> Tree {
    Term::new(Sort::Form, word, parts, origin)
}

pub(super) fn marker(word: &str, origin: Origin) -> Tree {
    leaf(Sort::Marker, word, origin)
}

/// Whether the order of a form's parts, and how many there are, can vary.
pub(super) fn is_collection(term: &Term) -> bool {
    let words = ["face", "steps", "all of", "any of", "cost", "description", "targets"];
    matches!(term.sort, Sort::Event | Sort::Ability)
        || term.sort == Sort::Form && words.contains(&term.word.as_str())
}

/// A flat collection in a fixed order.
pub(super) fn set(word: &str, members: Vec<Tree>, origin: Origin) -> Tree {
    let mut flat = Vec::new();
    for member in members.into_iter().filter(|it| !it.is_form("nothing")) {
        match member.is_form(word) {
            true => flat.extend(member.parts.iter().cloned()),
            false => flat.push(member),
        }
    }
    let is_implied = |it: &Tree| it.sort == Sort::Word && IMPLIED.contains(&it.word.as_str());
    let says_more = |it: &Tree| {
        matches!(it.sort, Sort::Type | Sort::Quality) && !it.word.starts_with("non")
            || it.is_form("any of")
            || it.sort == Sort::Reference
    };
    if word == "all of" && flat.iter().any(says_more) {
        flat.retain(|it| !is_implied(it));
    }
    // "This or another creature" is this or any creature.
    if word == "any of" && flat.iter().any(|it| it.is(Sort::Reference, "this")) {
        for member in flat.iter_mut().filter(|it| it.is_form("all of")) {
            let rest = member.parts.iter().filter(|it| !it.is_marker("another")).cloned().collect();
            *member = set("all of", rest, member.origin);
        }
    }
    flat.sort_by_key(|it| it.digest);
    if word != "cost" {
        flat.dedup_by_key(|it| it.digest);
    }
    if flat.len() == 1 && word != "cost" { flat.remove(0) } else { form(word, flat, origin) }
}

pub(super) fn negation(of: Tree, origin: Origin) -> Tree {
    match (of.sort, of.word.as_str()) {
        (Sort::Reference, "this") => marker("another", origin),
        (Sort::Marker, "token") => marker("nontoken", origin),
        (Sort::Marker, "you control") => marker("you don't control", origin),
        (Sort::Type | Sort::Quality, word) => leaf(of.sort, format!("non{word}"), origin),
        (Sort::Reading, "not") => of.parts[0].clone(),
        (Sort::Form, "any of") => {
            set("all of", of.parts.iter().map(|it| negation(it.clone(), origin)).collect(), origin)
        }
        _ => Term::new(Sort::Reading, "not", vec![of], origin),
    }
}

fn is_opponent(term: &Term) -> bool {
    let is_not_you = |it: &Tree| it.negated().is_some_and(|it| it.is(Sort::Reference, "you"));
    term.is_form("all of") && term.parts.len() == 2 && term.parts.iter().any(is_not_you)
}

/// A primitive that only reads.
pub(super) fn reading(word: &str, mut parts: Vec<Tree>, origin: Origin) -> Tree {
    match (word, &parts[..]) {
        ("all" | "first", [_]) => parts.remove(0),
        ("controlled_by", [who]) if who.is(Sort::Reference, "you") => marker("you control", origin),
        ("controlled_by", [who]) if is_opponent(who) => marker("an opponent controls", origin),
        ("controller", [of]) if of.is(Sort::Reference, "this") => {
            leaf(Sort::Reference, "you", origin)
        }
        ("between", [low, high]) if low.number() == Some(0) => {
            Term::new(Sort::Marker, "up to", vec![high.clone()], origin)
        }
        ("owner" | "controller" | "token", _) => Term::new(Sort::Marker, word, parts, origin),
        // Any object is a source.
        ("damage_source", _) => form("all of", Vec::new(), origin),
        ("as_sorcery", _) => marker("as a sorcery", origin),
        ("times_used_this_turn", _) => marker("once each turn", origin),
        (_, []) => leaf(Sort::Word, word, origin),
        _ => Term::new(Sort::Reading, word, parts, origin),
    }
}

pub(super) fn binary(operator: Operator, left: Tree, right: Tree, origin: Origin) -> Tree {
    let number = |n: i64, origin| leaf(Sort::Number, n.to_string(), origin);
    let plain = |word, left, right| Term::new(Sort::Reading, word, vec![left, right], origin);
    match (operator, left.number(), right.number()) {
        (Operator::And, ..) => set("all of", vec![left, right], origin),
        (Operator::Or, ..) => set("any of", vec![left, right], origin),
        (Operator::Subtract, Some(a), Some(b)) => number(a.saturating_sub(b), origin),
        (Operator::Subtract, Some(0), None) => plain("times", number(-1, origin), right),
        (Operator::Multiply, Some(1), _) => right,
        (Operator::Multiply, _, Some(1)) | (Operator::Multiply, Some(0), _) => left,
        (Operator::Multiply, ..)
            if left.is(Sort::Reading, "size")
                && let [power, toughness] = &left.parts[..] =>
        {
            let times = |it: &Tree| binary(operator, it.clone(), right.clone(), origin);
            plain("size", times(power), times(toughness))
        }
        (Operator::Multiply, None, Some(_)) if left.sort != Sort::Mana => {
            plain("times", right, left)
        }
        (Operator::Multiply, ..) => plain("times", left, right),
        (Operator::Greater, _, Some(n)) => {
            plain("or more", left, number(n.saturating_add(1), right.origin))
        }
        (Operator::Less, _, Some(n)) => {
            plain("or less", left, number(n.saturating_sub(1), right.origin))
        }
        (Operator::GreaterOrEqual, _, Some(_)) => plain("or more", left, right),
        (Operator::LessOrEqual, _, Some(_)) => plain("or less", left, right),
        (Operator::GreaterOrEqual, ..) => plain("or less", right, left),
        (Operator::LessOrEqual, ..) => plain("or less", left, right),
        (Operator::Greater, ..) => plain("less than", right, left),
        (Operator::Less, ..) => plain("less than", left, right),
        (Operator::Equal, ..) if is_target(&left) && is_target(&right) => {
            leaf(Sort::Reading, (left.word == right.word).to_string(), origin)
        }
        (Operator::Equal, ..) => plain("equal to", left, right),
        (Operator::NotEqual, ..) => negation(plain("equal to", left, right), origin),
        (Operator::Size, ..) => plain("size", left, right),
        (Operator::Add, ..) => plain("plus", left, right),
        (Operator::Subtract, ..) => plain("minus", left, right),
    }
}

fn is_target(term: &Term) -> bool {
    term.sort == Sort::Reference && term.word.starts_with("target ")
}

/// "Do it to that if it is a land" is "do it to whichever of that is a land".
pub(super) fn narrowed(step: &Tree, condition: &Term) -> Option<Tree> {
    let [value, filter] = &condition.parts[..] else { return None };
    let at = step.parts.iter().position(|it| it.digest == value.digest)?;
    (condition.is(Sort::Reading, "is") && step.sort == Sort::Action).then(|| {
        let mut parts = step.parts.clone();
        parts[at] = set("all of", vec![value.clone(), filter.clone()], value.origin);
        Term::new(step.sort, &step.word, parts, step.origin)
    })
}

/// What paying a cost does, if it is nothing but one action.
pub(super) fn actions_of_cost(cost: &Term) -> Option<Vec<Tree>> {
    match &cost.parts[..] {
        [steps] if cost.is_form("paying") => Some(steps.parts.clone()),
        [only] if cost.is_form("cost") => actions_of_cost(only),
        _ => None,
    }
}

/// A static ability is as good as the keyword that it gives its own object, or the replacement
/// effect that it holds, if it does nothing else.
pub(super) fn unwrapped(ability: Tree) -> Tree {
    if ability.word == "static"
        && let [steps] = &ability.parts[..]
        && let [effect] = &steps.parts[..]
    {
        if effect.sort == Sort::Ability {
            return effect.clone();
        }
        if let [what, gained] = &effect.parts[..]
            && effect.word == "also_becomes"
            && what.is(Sort::Reference, "this")
            && gained.sort == Sort::Keyword
        {
            return gained.clone();
        }
    }
    ability
}

/// A field of a pattern.
pub(super) fn field(name: &str, filter: Tree, origin: Origin) -> Option<Tree> {
    Some(match (name, filter.word.as_str()) {
        (_, "all of") if filter.parts.is_empty() => return None,
        ("who" | "under" | "defender", "player") => return None,
        ("combat", "true") => marker("combat", filter.origin),
        ("combat", "false") => marker("noncombat", filter.origin),
        _ => form(name, vec![filter], origin),
    })
}

/// How long an effect lasts that ends with a pattern.
pub(super) fn until(pattern: Tree, origin: Origin) -> Tree {
    let who = pattern.part("who").map(|it| it.parts[0].word.as_str());
    match (pattern.word.as_str(), who) {
        ("turn_ends", None) => marker("until end of turn", origin),
        ("turn_begins", Some("you")) => marker("until your next turn", origin),
        _ => Term::new(Sort::Marker, "until", vec![pattern], origin),
    }
}
