//! Finds the ways in which a term has the shape of a rule.

use super::discourse::Discourse;
use super::term::{CHAINS, Head, Term, form, leaf};
use crate::ir::Sort;

/// Filters side by side are tried in every order, up to this many.
const MOST_UNORDERED: usize = 8;

#[derive(Clone)]
pub(super) struct Match {
    pub holes: Vec<Option<Term>>,
    /// Each pronoun of the shape, with what it must point to once the slots are said.
    pub pronouns: Vec<(Term, Term)>,
    /// The value that the rule calls X.
    pub x: Option<Term>,
    /// Whether the shape has the actor, and whether it has the subject.
    pub uses: [bool; 2],
}

pub(super) struct Matcher<'m, 'a> {
    pub discourse: &'m Discourse<'a>,
    pub actor: &'m Term,
    pub subject: &'m Term,
}

impl Matcher<'_, '_> {
    pub fn matches(&self, shape: &Term, term: &Term, mut so_far: Match) -> Vec<Match> {
        let fits = match shape.view() {
            _ if let Head::Hole(at) = shape.head => {
                so_far.holes[at].get_or_insert_with(|| term.clone()) == term
            }
            ("actor", _) => {
                so_far.uses[0] = true;
                term == self.actor
            }
            ("subject", _) => {
                so_far.uses[1] = true;
                let (own, given) = (self.subject.operands("&"), term.operands("&"));
                own.len() == given.len() && given.iter().all(|it| own.contains(it))
            }
            ("X", _) => term == self.discourse.x.as_ref().unwrap_or(shape),
            ("ref" | "earlier", [_, noun]) => {
                so_far.pronouns.push((shape.clone(), term.clone()));
                if matches!(noun.head, Head::Hole(at) if so_far.holes[at].is_none()) {
                    let nouns = self.nouns_for(term).into_iter();
                    return nouns.flat_map(|it| self.matches(noun, &it, so_far.clone())).collect();
                }
                true
            }
            ("define", [value, body]) => return self.definitions(value, body, term, so_far),
            ("*", _) if !term.is("*") && self.is_computed(term) => {
                return self.each(shape.parts(), &[leaf(Head::Int(1)), term.clone()], so_far);
            }
            ("&", shapes) if !term.is("anything") && !term.is_ability() => {
                let (terms, is_hole) =
                    (term.operands("&"), |it: &Term| matches!(it.head, Head::Hole(_)));
                if shapes.len() > 3
                    && shapes.iter().all(is_hole)
                    && terms.iter().any(|it| it.is("/"))
                {
                    let mut words = terms.to_vec();
                    words.sort_by_key(|it| self.place_in_description(it));
                    return self.runs(shapes, &words, so_far);
                }
                return self.unordered(shapes, terms, so_far);
            }
            _ if shape.head != term.head => {
                let mut contractions = self.discourse.lexicon.contractions.iter();
                let long = contractions.find(|it| it.1 == *term && it.0.head == shape.head);
                return long.map(|it| self.matches(shape, &it.0, so_far)).unwrap_or_default();
            }
            (chain, shapes) if CHAINS.contains(&chain) => {
                return self.ordered(chain, shapes, term.parts(), so_far);
            }
            (_, shapes) => return self.each(shapes, term.parts(), so_far),
        };
        if fits { vec![so_far] } else { Vec::new() }
    }

    /// The types by which "that" could point to something.
    fn nouns_for(&self, term: &Term) -> Vec<Term> {
        let (discourse, mut nouns) = (self.discourse, Vec::new());
        if let Some(phrase) = discourse.phrase_for(term) {
            self.collect(phrase, &mut nouns, &|it| {
                let is_type = matches!(discourse.sort(it), Sort::CardType | Sort::Subtype);
                is_type && it.variable().is_none() && discourse.is_called(phrase, it)
            });
        }
        nouns
    }

    fn each(&self, shapes: &[Term], terms: &[Term], so_far: Match) -> Vec<Match> {
        let start = if shapes.len() == terms.len() { vec![so_far] } else { Vec::new() };
        shapes.iter().zip(terms).fold(start, |found, (shape, term)| {
            // A verb can have a target of its own, as "support 2" does.
            let term = if shape.is("target") { self.discourse.value(term) } else { term };
            found.into_iter().flat_map(|it| self.matches(shape, term, it)).collect()
        })
    }

    /// Each hole takes a run of the chain, the shortest first.
    fn ordered(
        &self,
        chain: &'static str,
        shapes: &[Term],
        terms: &[Term],
        so_far: Match,
    ) -> Vec<Match> {
        let [shape, later @ ..] = shapes else { return self.each(&[], terms, so_far) };
        let most = terms.len().saturating_sub(later.len());
        let lengths = if later.is_empty() { most.max(1)..=most } else { 1..=most };
        let mut found = Vec::new();
        for length in lengths.filter(|it| *it == 1 || matches!(shape.head, Head::Hole(_))) {
            for it in self.matches(shape, &form(chain, &terms[..length]), so_far.clone()) {
                found.extend(self.ordered(chain, later, &terms[length..], it));
            }
        }
        found
    }

    /// The words of a description have one order in English, which saves trying the others.
    fn place_in_description(&self, word: &Term) -> u8 {
        match self.discourse.sort(word) {
            _ if word.spelling().starts_with('"') => 6,
            Sort::Supertype if self.discourse.lexicon.name(word) == "legendary" => 0,
            Sort::Size => 1,
            Sort::Color => 2,
            Sort::Subtype => 3,
            Sort::Supertype | Sort::CardType => 4,
            _ => 5,
        }
    }

    /// Each hole takes a run of the words, which may be empty.
    fn runs(&self, holes: &[Term], words: &[Term], so_far: Match) -> Vec<Match> {
        let [hole, later @ ..] = holes else { return self.each(&[], words, so_far) };
        let lengths = (1..=words.len()).chain([0]);
        let taken = lengths.flat_map(|length| {
            let found = self.matches(hole, &form("&", &words[..length]), so_far.clone());
            found.into_iter().map(move |it| (length, it))
        });
        taken.flat_map(|(length, it)| self.runs(later, &words[length..], it)).collect()
    }

    /// Like `ordered`, in any order, the written one first. At last a hole may take nothing, which is
    /// `anything`.
    fn unordered(&self, shapes: &[Term], terms: &[Term], so_far: Match) -> Vec<Match> {
        let [shape, later @ ..] = shapes else { return Vec::new() };
        if later.is_empty() {
            return self.matches(shape, &form("&", terms), so_far);
        }
        if terms.len() > MOST_UNORDERED {
            return self.ordered("&", shapes, terms, so_far);
        }
        let is_hole = matches!(shape.head, Head::Hole(_)) || shape.is("subject");
        let mut masks: Vec<u32> = (0..1 << terms.len()).collect();
        masks.retain(|it| it.count_ones() == 1 || is_hole);
        masks.sort_by_key(|it| {
            let is_extreme = *it == 0 || it.count_ones() as usize == terms.len();
            (is_extreme, !(it + 1).is_power_of_two(), it.count_ones())
        });
        let mut found = Vec::new();
        for mask in masks {
            let pick = |wanted| {
                let picked = terms.iter().enumerate().filter(|it| mask >> it.0 & 1 == wanted);
                picked.map(|it| it.1.clone()).collect::<Vec<_>>()
            };
            for it in self.matches(shape, &form("&", pick(1)), so_far.clone()) {
                found.extend(self.unordered(later, &pick(0), it));
            }
        }
        found
    }

    fn is_computed(&self, term: &Term) -> bool {
        !matches!(term.head, Head::Int(_))
            && !term.is("X")
            && !term.is("neg")
            && self.discourse.sort(term) == Sort::Int
    }

    /// Any number that is worked out can be called X.
    fn definitions(&self, value: &Term, body: &Term, term: &Term, so_far: Match) -> Vec<Match> {
        let mut amounts = Vec::new();
        self.collect(term, &mut amounts, &|it| self.is_computed(it));
        let mut found = Vec::new();
        for amount in amounts.into_iter().filter(|_| self.discourse.x.is_none()) {
            let terms = [self.discourse.value(&amount).clone(), term.clone()];
            let named = Match { x: Some(amount), ..so_far.clone() };
            found.extend(self.each(&[value.clone(), body.clone()], &terms, named));
        }
        found
    }

    /// The different parts that pass a test, outermost first.
    pub fn collect(&self, term: &Term, found: &mut Vec<Term>, test: &impl Fn(&Term) -> bool) {
        if test(term) && !found.contains(term) {
            found.push(term.clone());
        }
        if !term.is("ability") {
            self.discourse
                .value(term)
                .parts()
                .iter()
                .for_each(|part| self.collect(part, found, test));
        }
    }
}
