//! Compares a script with the script that its printed text imports as.
//!
//! Parts are paired from the top down. Where two parts have different shapes, they may still mean
//! the same, so only a word that one face has more of than the other counts as a difference.

use super::Mismatch;
use super::prose::{count, spaced};
use super::simplify::{form, is_collection};
use super::term::{Sort, Term, Tree};
use crate::ir::{Closed, Color, Zone};
use std::collections::BTreeSet;

pub(super) fn compare(script: &Tree, printed: &Tree, text: &str) -> Vec<Mismatch> {
    let says_may = count(&spaced(text), "may|unless|choice|choose*|can") > 0;
    let (path, found) = (Vec::new(), Vec::new());
    let mut comparison = Comparison { script, printed, says_may, path, found };
    comparison.terms(script, printed);
    comparison.found
}

/// Parts a script's face in two: the abilities that stand for those of `printed`, and the rest.
pub(super) fn share(script: &Tree, printed: &Tree) -> [Tree; 2] {
    let (mut rest, mut wanted, mut paired) =
        (script.parts.clone(), printed.parts.clone(), Vec::new());
    fn terms(trees: &[Tree]) -> Vec<&Term> {
        trees.iter().map(|it| &**it).collect()
    }
    while let Some((ours, theirs)) = most_alike(&terms(&rest), &terms(&wanted)) {
        paired.push(rest.remove(ours));
        wanted.remove(theirs);
    }
    [paired, rest].map(|parts| form("face", parts, script.origin))
}

struct Comparison<'a> {
    script: &'a Term,
    printed: &'a Term,
    /// Otherwise a "may" in `printed` is the importer's, as for a payment that can be left unmade.
    says_may: bool,
    /// The pairs of terms above the present one: the script's, and the card's.
    path: Vec<(&'a Term, &'a Term)>,
    found: Vec<Mismatch>,
}

impl<'a> Comparison<'a> {
    fn terms(&mut self, ours: &'a Term, theirs: &'a Term) {
        if ours.digest == theirs.digest || is_same_color(ours, theirs) {
            return;
        }
        let is_same_head = theirs.is(ours.sort, &ours.word);
        let is_same_shape = ours.parts.len() == theirs.parts.len();
        if is_same_head && (is_collection(ours) || is_same_shape) {
            self.path.push((ours, theirs));
            match is_collection(ours) {
                true => self.collections(ours, theirs),
                false => ours.parts.iter().zip(&theirs.parts).for_each(|(a, b)| self.terms(a, b)),
            }
            self.path.pop();
        } else if is_same_shape && is_substitute(ours, theirs) {
            self.report(&[ours], &[theirs], &[ours], &[theirs]);
        } else {
            self.unpaired(&[ours], &[theirs]);
        }
    }

    fn collections(&mut self, script: &'a Term, printed: &'a Term) {
        let parts = |term: &'a Term| term.parts.iter().map(|it| &**it).collect::<Vec<_>>();
        let (mut ours, mut theirs) = (parts(script), parts(printed));
        ours.retain(|it| {
            let same = theirs.iter().position(|other| other.digest == it.digest);
            same.map(|at| theirs.remove(at)).is_none()
        });
        if ours.is_empty() && theirs.is_empty() && script.is_form("steps") {
            return self.order(script, printed);
        }
        while let Some((a, b)) = most_alike(&ours, &theirs) {
            self.terms(ours.remove(a), theirs.remove(b));
        }
        match (&ours[..], &theirs[..]) {
            ([], []) => {}
            ([ours], [theirs]) => self.terms(ours, theirs),
            _ => self.unpaired(&ours, &theirs),
        }
    }

    /// Instructions are followed in the order written (608.2c).
    fn order(&mut self, script: &'a Term, printed: &'a Term) {
        let actions = |steps: &'a Term| {
            let is_ordered = |it: &&Tree| ORDERED.contains(&it.word.as_str());
            steps.parts.iter().filter(is_ordered).map(|it| &**it)
        };
        if let Some((ours, theirs)) =
            actions(script).zip(actions(printed)).find(|(a, b)| a.digest != b.digest)
        {
            let difference = "the card does these things in another order".to_owned();
            self.push("text-mismatch", difference, &[ours], &[theirs]);
        }
    }

    fn unpaired(&mut self, ours: &[&'a Term], theirs: &[&'a Term]) {
        // Inside a "may" and outside it are not the same place.
        let is_optional = self.path.iter().rev().nth(1).is_some_and(|it| it.0.is_marker("may"));
        let surplus = |these: &[&'a Term], those: &[&'a Term], more: &Term, fewer: &Term| {
            let is_surplus = |term: &&Term| {
                let is_like = |it: &Term| it.is(term.sort, &term.word) || is_same_color(it, term);
                is_telling(term)
                    && !those.iter().any(|it| it.holds(is_like))
                    && match term.sort {
                        Sort::Action if is_optional && those.is_empty() => true,
                        Sort::Number if these.iter().any(|it| is_plurality(it, term)) => false,
                        // A count of events may be asked for in several ways.
                        Sort::Event if !these.iter().any(|it| it.sort == Sort::Event) => {
                            !fewer.holds(is_like)
                        }
                        Sort::Number => !fewer.holds(is_like),
                        // A script may name a zone again, or a name may stand for it.
                        Sort::Word if Zone::from_word(&term.word).is_some() => {
                            !fewer.holds(is_like)
                        }
                        _ => {
                            more.all().filter(|it| is_like(it)).count()
                                > fewer.all().filter(|it| is_like(it)).count()
                        }
                    }
            };
            these.iter().flat_map(|it| it.all()).filter(is_surplus).collect::<Vec<_>>()
        };
        let extra = surplus(ours, theirs, self.script, self.printed);
        let mut lacking = surplus(theirs, ours, self.printed, self.script);
        lacking.retain(|it| self.says_may || !it.is_marker("may"));
        if !extra.is_empty() || !lacking.is_empty() {
            self.report(&extra, &lacking, ours, theirs);
        }
    }

    fn report(&mut self, extra: &[&Term], lacking: &[&Term], ours: &[&Term], theirs: &[&Term]) {
        let code = self.code(extra, lacking, ours, theirs);
        let best = |terms: &[&'_ Term]| {
            let rank = |it: &&&Term| (marker_code(it) != Some(code), it.sort);
            terms.iter().min_by_key(rank).map(|it| spoken(it))
        };
        let difference = match (best(extra), best(lacking)) {
            (Some(extra), Some(lacking)) => {
                format!("the script has {extra} where the card has {lacking}")
            }
            (Some(extra), None) => format!("the script has {extra}, and the card does not"),
            (None, lacking) => {
                format!("the card has {}, and the script does not", lacking.unwrap_or_default())
            }
        };
        self.push(code, difference, if ours.len() == 1 { ours } else { extra }, theirs);
    }

    fn push(&mut self, code: &'static str, difference: String, ours: &[&Term], theirs: &[&Term]) {
        let above = self.path.iter().rev();
        let places = ours.iter().copied().chain(above.clone().map(|it| it.0));
        let span = places.map(|it| it.origin.span).find(|it| *it != self.script.origin.span);
        let places = theirs.iter().copied().chain(above.map(|it| it.1));
        let code_of_card =
            places.map(|it| it.origin.span).find(|it| *it != self.printed.origin.span);
        let words = theirs.iter().flat_map(|it| it.all()).map(|it| it.word.replace('_', " "));
        let mut mismatch = Mismatch::new(code, difference, span);
        (mismatch.imported, mismatch.cue) = (code_of_card, words.collect::<Vec<_>>().join(" "));
        self.found.push(mismatch);
    }

    fn code(
        &self,
        extra: &[&Term],
        lacking: &[&Term],
        ours: &[&Term],
        theirs: &[&Term],
    ) -> &'static str {
        let has = |terms: &[&Term], word: &str| terms.iter().any(|it| it.word == word);
        let either = |word| has(extra, word) || has(lacking, word);
        let swapped = |a, b| has(extra, a) && has(lacking, b) || has(extra, b) && has(lacking, a);
        let within = |word| self.path.iter().any(|it| it.0.word == word);
        let parent = self.path.last().map(|it| it.0);
        let is_first_part =
            |of: &Term| ours.first().is_some_and(|it| std::ptr::eq(*it, &*of.parts[0]));
        let is_whole = |terms: &[&Term]| terms.iter().any(|it| it.sort == Sort::Ability);
        let waits = |face: &Term| face.holds(|it| it.word == "already");
        let differing = || extra.iter().chain(lacking);
        if swapped("as", "when") {
            "as-enters-as-trigger"
        } else if (either("forever") || either("already"))
            && waits(self.script) != waits(self.printed)
        {
            "until-leaves-as-two-triggers"
        } else if either("when you do") {
            "reflexive-vs-if-you-do"
        } else if is_whole(ours) != is_whole(theirs) {
            "text-mismatch"
        } else if swapped("deal", "lose_life") {
            "damage-vs-life-loss"
        } else if parent.is_some_and(|it| it.word == "deal" && is_first_part(it)) {
            "wrong-damage-source"
        } else if parent.is_some_and(|it| it.word == "put") && swapped("you", "nothing") {
            "owner-vs-controller"
        } else if let Some(code) = differing().find_map(|it| marker_code(it)) {
            code
        } else if within("only") {
            "missing-activation-limit"
        } else if within("cost") || has(ours, "cost") {
            "cost-mismatch"
        } else if within("until") || within("for as long as") {
            "duration-mismatch"
        } else if differing().any(|it| it.sort == Sort::Type || it.word == "permanent") {
            "filter-kind-mismatch"
        } else if differing().all(|it| it.sort == Sort::Number) {
            "number-mismatch"
        } else {
            "text-mismatch"
        }
    }
}

/// Actions after which it can matter that they came first.
const ORDERED: [&str; 9] =
    ["draw", "put", "choose", "deal", "destroy", "sacrifice", "create", "shuffle", "put_counters"];

fn marker_code(term: &Term) -> Option<&'static str> {
    Some(match term.word.as_str() {
        _ if term.sort != Sort::Marker => return None,
        "target" => "target-mismatch",
        "up to" => "missing-up-to",
        "may" => "may-mismatch",
        "another" => "missing-another",
        "you control" | "you don't control" | "an opponent controls" => "missing-controller-filter",
        "owner" | "controller" => "owner-vs-controller",
        "token" | "nontoken" => "token-filter-mismatch",
        "combat" | "noncombat" => "combat-damage-mismatch",
        "if" => "intervening-if-mismatch",
        "when you do" => "reflexive-vs-if-you-do",
        "one or more" => "batch-trigger-mismatch",
        "only" | "as a sorcery" | "once each turn" => "missing-activation-limit",
        "immediately" => return None,
        _ => "duration-mismatch",
    })
}

/// Whether one term in the very place of the other is a change of meaning.
fn is_substitute(ours: &Term, theirs: &Term) -> bool {
    let same_parts = ours.parts.iter().zip(&theirs.parts).all(|(a, b)| a.digest == b.digest);
    let is_field = |it: &Term| it.word.starts_with("event.");
    match (ours.sort, theirs.sort) {
        (Sort::Reference, Sort::Reference) => !(is_field(ours) && is_field(theirs)),
        (Sort::Reference, Sort::Form) | (Sort::Form, Sort::Reference) => {
            ours.is_form("nothing") || theirs.is_form("nothing")
        }
        (Sort::Form, _) | (_, Sort::Form) => false,
        _ => same_parts,
    }
}

/// A colour is also one mana.
fn is_same_color(one: &Term, other: &Term) -> bool {
    let is_mana_of = |mana: &Term, color: &Term| {
        (mana.sort, color.sort) == (Sort::Mana, Sort::Quality)
            && Color::from_word(&color.word)
                .is_some_and(|it| mana.word == format!("{{{}}}", it.letter()))
    };
    is_mana_of(one, other) || is_mana_of(other, one)
}

/// Whether a number is the bound of a term's "the event is not the first".
fn is_plurality(term: &Term, number: &Term) -> bool {
    number.number() == Some(2)
        && term.holds(|it| {
            it.is(Sort::Reading, "or more")
                && it.parts[0].word.ends_with("nth")
                && std::ptr::eq(&*it.parts[1], number)
        })
}

/// Whether a word says something by being there, and is no accident of spelling.
fn is_telling(term: &Term) -> bool {
    match term.sort {
        Sort::Form | Sort::Reference => false,
        Sort::Reading => ["not", "provided", "unless"].contains(&term.word.as_str()),
        Sort::Number => term.number().is_none_or(|it| it.abs() > 1),
        Sort::Word => !["card", "permanent", "spell", "player", "an_effect", "entering"]
            .contains(&&*term.word),
        Sort::Action => !["choose", "needs", "run"].contains(&term.word.as_str()),
        _ => true,
    }
}

fn atoms(term: &Term) -> BTreeSet<(Sort, &str)> {
    term.all().map(|it| (it.sort, it.word.as_str())).collect()
}

/// The pair with the same head that has the most in common.
fn most_alike(ours: &[&Term], theirs: &[&Term]) -> Option<(usize, usize)> {
    const MOST_PAIRS: usize = 400;
    let pairs = (0..ours.len()).flat_map(|a| (0..theirs.len()).map(move |b| (a, b)));
    let pairs = pairs.filter(|(a, b)| ours[*a].is(theirs[*b].sort, &theirs[*b].word));
    pairs.take(MOST_PAIRS).min_by_key(|(a, b)| {
        let (a, b) = (atoms(ours[*a]), atoms(theirs[*b]));
        1000 - 1000 * a.intersection(&b).count() / a.union(&b).count()
    })
}

fn spoken(term: &Term) -> String {
    match (term.sort, term.word.as_str()) {
        (Sort::Ability, "when") => "a triggered ability".to_owned(),
        (Sort::Ability, "as" | "instead") => "a replacement effect".to_owned(),
        (Sort::Ability, "activated") => "an activated ability".to_owned(),
        (Sort::Ability, "static") => "a static ability".to_owned(),
        (Sort::Marker, "if") => "an intervening \"if\"".to_owned(),
        (Sort::Marker, "forever") => "an effect with no set end".to_owned(),
        (Sort::Reading, "provided" | "unless") => "a condition".to_owned(),
        (Sort::Action | Sort::Event | Sort::Reading | Sort::Reference | Sort::Form, word) => {
            format!("`{word}`")
        }
        (_, word) => format!("\"{}\"", word.replace('_', " ")),
    }
}
