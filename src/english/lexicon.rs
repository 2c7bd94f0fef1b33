//! The definitions that a program has, and what their calls mean.

use super::lift::Lifter;
use super::term::{Head, Term, WordId, atom, form, join};
use crate::ir::{Denotes, FunctionKind, Program, Signature, Sort};
use crate::syntax::wording::{Piece, Wording};

/// Shorthands are written out only while that keeps a term this small.
const LARGEST_EXPANSION: usize = 400;

pub(super) struct Lexicon {
    pub words: Vec<Entry>,
}

pub(super) struct Entry {
    pub signature: Signature,
    /// None if an earlier definition hides this one.
    pub wordings: Vec<Wording>,
    /// The earlier definition that hides this one with the same wording; or else itself.
    pub stands_for: WordId,
    /// With `actor` for the actor.
    pub defaults: Vec<Option<Term>>,
    /// The body, with a hole for each parameter, if it is one expression.
    pub shorthand: Option<Term>,
}

impl Entry {
    pub fn has_label(&self, label: &str) -> bool {
        self.wordings.iter().any(|wording| wording.label == label)
    }

    pub fn is_worded(&self) -> bool {
        self.wordings.iter().any(|wording| !wording.phrases.is_empty())
    }

    pub fn is_action(&self) -> bool {
        self.signature.kind() == Some(FunctionKind::Action)
    }

    pub fn phrases(&self) -> impl Iterator<Item = &Vec<Piece>> {
        self.wordings.iter().flat_map(|wording| &wording.phrases)
    }

    pub fn referents(&self) -> impl Iterator<Item = &(String, Option<String>)> {
        self.wordings.iter().flat_map(|wording| &wording.referents)
    }

    /// Whether some form says this parameter in this manner.
    pub fn says_as(&self, input: usize, manner: &str) -> bool {
        self.phrases().flatten().any(|piece| {
            matches!(piece, Piece::Slot { name, manners }
                if *name == self.signature.inputs[input].name && manners.iter().any(|m| m == manner))
        })
    }

    /// The noun that the wording supplies for a filter, as "spell" in "casts a red spell".
    pub fn implied_noun(&self, input: usize) -> Option<&'static str> {
        ["card", "spell"].into_iter().find(|noun| self.says_as(input, noun))
    }

    pub fn default(&self, input: usize, actor: &Term) -> Option<Term> {
        let default = self.defaults[input].as_ref()?;
        Some(if default.is("actor") { actor } else { default }.clone())
    }
}

impl Lexicon {
    pub fn new(program: &Program) -> Lexicon {
        let mut lexicon = Lexicon { words: Vec::new() };
        for (id, signature) in program.signatures.iter().enumerate() {
            let sorts = |of: &Signature| of.inputs.iter().map(|it| it.sort).collect::<Vec<_>>();
            let hider = program.signatures[..id].iter().position(|other| {
                other.name == signature.name
                    && other.kind() == signature.kind()
                    && sorts(other) == sorts(signature)
            });
            let forms = signature.says.iter().filter(|_| hider.is_none());
            let is_worded_alike = |other: &usize| {
                !signature.says.is_empty() && program.signatures[*other].says == signature.says
            };
            lexicon.words.push(Entry {
                signature: signature.clone(),
                wordings: forms.filter_map(|form| Wording::parse(form).ok()).collect(),
                stands_for: hider.filter(is_worded_alike).unwrap_or(id),
                defaults: Vec::new(),
                shorthand: None,
            });
        }
        for id in 0..lexicon.words.len() {
            let signature = &program.signatures[id];
            let is_event = matches!(signature.denotes, Denotes::Event(_));
            let defaults = signature.inputs.iter().map(|input| match input.default {
                Some(node) => Lifter::new(program, &lexicon).definition(node, 0),
                None => is_event.then(|| atom("anything")),
            });
            lexicon.words[id].defaults = defaults.collect();
        }
        // A function is numbered after those that it calls, so theirs are ready.
        let mut functions: Vec<_> = (program.signatures.iter().enumerate())
            .filter_map(|(id, it)| match it.denotes {
                Denotes::Function(_, function) => Some((function, id)),
                _ => None,
            })
            .collect();
        functions.sort();
        for (function, id) in functions {
            let inputs = program.signatures[id].inputs.len();
            let body = Lifter::new(program, &lexicon).definition(program[function].body, inputs);
            let uses = |body: &Term, at| body.count(&|part| part.head == Head::Hole(at));
            // An argument that was used twice would be chosen or done twice.
            let is_linear = |body: &Term| (0..inputs).all(|at| uses(body, at) <= 1);
            lexicon.words[id].shorthand =
                body.filter(|body| body.size() <= LARGEST_EXPANSION && is_linear(body));
        }
        lexicon
    }

    pub fn entry(&self, term: &Term) -> Option<&Entry> {
        term.word().map(|word| &self.words[word])
    }

    pub fn find(&self, denotes: impl Fn(Denotes) -> bool) -> Option<WordId> {
        self.words.iter().find(|it| denotes(it.signature.denotes)).map(|it| it.stands_for)
    }

    /// A word that takes no arguments.
    pub fn constant(&self, name: &str) -> Option<Term> {
        let is_it = |it: &Entry| it.signature.name == name && it.signature.inputs.is_empty();
        Some(Term::new(Head::Word(self.words.iter().position(is_it)?), []))
    }

    pub fn is_called(&self, term: &Term, name: &str) -> bool {
        self.entry(term).is_some_and(|entry| entry.signature.name == name)
    }

    /// Whether a filter is a noun: its wording has no `_` for another.
    pub fn is_noun(&self, filter: &Term) -> bool {
        (5..=7).contains(&self.rank(filter))
    }

    /// Where a filter goes in a noun phrase.
    pub fn rank(&self, filter: &Term) -> u8 {
        let Some(entry) = self.entry(filter) else {
            return match filter.view() {
                ("!", [inner]) if self.rank(inner) >= 8 => self.rank(inner),
                ("!", _) => 3,
                ("|", [first, _]) => self.rank(first),
                ("subtype", _) => 5,
                ("in" | "from", _) => 10,
                _ => 9,
            };
        };
        let phrase = entry.phrases().next().map_or(&[][..], Vec::as_slice);
        match entry.signature.result {
            Sort::Supertype => 2,
            Sort::Color => 4,
            Sort::CardType => 6,
            _ if phrase.last() == Some(&Piece::Noun) => u8::from(entry.signature.name != "other"),
            _ if phrase.first() == Some(&Piece::Noun) => 8 + u8::from(!filter.parts.is_empty()),
            _ if entry.signature.kind() == Some(FunctionKind::Filter) => 7,
            _ => 9,
        }
    }

    /// A term with its shorthands written out, as far as a call that is not one.
    pub fn expanded(&self, term: &Term) -> Term {
        match self.entry(term).and_then(|entry| entry.shorthand.as_ref()) {
            Some(body) if term.size() <= LARGEST_EXPANSION => {
                self.expanded(&body.fill(&term.parts))
            }
            _ => term.clone(),
        }
    }

    /// Two readings with equal meanings differ only in shorthands and the order of filters.
    pub fn meaning(&self, term: &Term) -> Term {
        let term = self.expanded(term).map(|part| self.meaning(part));
        match term.view() {
            ("actor", _) => atom("you"),
            ("in" | "from", [place]) => place.clone(),
            ("&", _) => {
                let mut filters = term.operands("&");
                filters.retain(|filter| !self.is_called(filter, "player"));
                filters.sort();
                join("&", filters)
            }
            _ if self.is_called(&term, "first") && self.is_called(&term.parts[0], "choose") => {
                term.parts[0].clone()
            }
            _ => self.without_vacuous_filters(&term),
        }
    }

    /// That a player is a player says nothing.
    fn without_vacuous_filters(&self, term: &Term) -> Term {
        let Some(entry) = self.entry(term) else { return term.clone() };
        let players = Sort::Filter(crate::ir::Subject::Player);
        let parts = term.parts.iter().zip(&entry.signature.inputs).map(|(part, input)| {
            let is_vacuous = input.sort == players && self.is_called(part, "player");
            if is_vacuous { form("anything", []) } else { part.clone() }
        });
        Term::new(term.head.clone(), parts)
    }
}
