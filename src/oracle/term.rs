//! What a face means, as a tree in which two spellings of one meaning are mostly the same.

use crate::text::Span;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

pub(super) type Tree = Rc<Term>;

#[derive(Debug)]
pub(super) struct Term {
    pub sort: Sort,
    /// It may be a name that a script gave, so it says nothing about the parts without the sort.
    pub word: String,
    pub parts: Vec<Tree>,
    pub origin: Origin,
    /// Equal for terms that are the same all the way down.
    pub digest: u64,
    /// With each shared part counted every time.
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Sort {
    /// A word that authors are known to drop or add, such as "target" or "may".
    Marker,
    /// A kind of ability.
    Ability,
    /// A primitive that acts, or a continuous effect.
    Action,
    Event,
    Keyword,
    /// A card type, or its negation.
    Type,
    /// A colour, a subtype or a supertype, or its negation.
    Quality,
    /// A zone, a counter, a step, a name or a state such as "tapped".
    Word,
    Mana,
    Number,
    /// A primitive that reads, or an operator.
    Reading,
    /// `this`, `you`, a target or a field of the event.
    Reference,
    /// What only holds its parts together.
    Form,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    /// The card's own code that it came from.
    pub span: Span,
    /// The author wrote it, or a word that means little else. Otherwise it is from the insides of
    /// a definition.
    pub is_written: bool,
    /// Terms that came from one mention have one number.
    pub mention: u32,
}

impl Term {
    pub fn new(sort: Sort, word: impl Into<String>, parts: Vec<Tree>, origin: Origin) -> Tree {
        let (word, mut hasher) = (word.into(), DefaultHasher::new());
        (sort, &word).hash(&mut hasher);
        parts.iter().for_each(|part| part.digest.hash(&mut hasher));
        let size = parts.iter().fold(1_usize, |size, part| size.saturating_add(part.size));
        Rc::new(Term { sort, word, parts, origin, digest: hasher.finish(), size })
    }

    pub fn is(&self, sort: Sort, word: &str) -> bool {
        self.sort == sort && self.word == word
    }

    pub fn is_form(&self, word: &str) -> bool {
        self.is(Sort::Form, word)
    }

    pub fn is_marker(&self, word: &str) -> bool {
        self.is(Sort::Marker, word)
    }

    /// What it is the `not` of.
    pub fn negated(&self) -> Option<&Tree> {
        self.parts.first().filter(|_| self.is(Sort::Reading, "not"))
    }

    /// The number of an "or more" or an "or less".
    pub fn bound(&self) -> Option<&Tree> {
        let is_bounded = self.is(Sort::Reading, "or more") || self.is(Sort::Reading, "or less");
        self.parts.get(1).filter(|_| is_bounded)
    }

    pub fn number(&self) -> Option<i64> {
        self.word.parse().ok().filter(|_| self.sort == Sort::Number)
    }

    /// The part that has this word.
    pub fn part(&self, word: &str) -> Option<&Tree> {
        self.parts.iter().find(|part| part.word == word)
    }

    /// Itself and everything below it.
    pub fn all(&self) -> impl Iterator<Item = &Term> {
        let mut open = vec![self];
        std::iter::from_fn(move || {
            let term = open.pop()?;
            open.extend(term.parts.iter().rev().map(|part| &**part));
            Some(term)
        })
    }

    pub fn holds(&self, test: impl Fn(&Term) -> bool) -> bool {
        self.all().any(test)
    }

    /// How many different mentions pass a test.
    pub fn count(&self, test: impl Fn(&Term) -> bool) -> usize {
        let mut mentions: Vec<_> =
            self.all().filter(|it| test(it)).map(|it| it.origin.mention).collect();
        mentions.sort_unstable();
        mentions.dedup();
        mentions.len()
    }
}
