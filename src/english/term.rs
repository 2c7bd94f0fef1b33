//! The trees that stand between the IR and English.

use std::sync::Arc;

/// The position of a definition in `Program::signatures`.
pub(super) type WordId = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Head {
    /// A construction of the grammar or, with no parts, a literal.
    Form(Arc<str>),
    /// A definition, with all its arguments in the order declared.
    Word(WordId),
    /// In a rule, the part that a slot stands for. In a definition's body, a parameter.
    Hole(usize),
    /// Something named, which can be mentioned more than once.
    Variable(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    pub head: Head,
    pub parts: Arc<[Term]>,
}

pub(super) fn form(name: &str, parts: impl IntoIterator<Item = Term>) -> Term {
    Term::new(Head::Form(name.into()), parts)
}

pub(super) fn atom(name: &str) -> Term {
    form(name, [])
}

/// `(: first rest)`, ending in `nil`.
pub(super) fn list(items: Vec<Term>) -> Term {
    items.into_iter().rfold(atom("nil"), |rest, item| form(":", [item, rest]))
}

/// `(operator first rest)`, ending in the last item. A join of nothing is `anything`.
pub(super) fn join(operator: &str, items: Vec<Term>) -> Term {
    let joined = items.into_iter().rev().reduce(|rest, item| form(operator, [item, rest]));
    joined.unwrap_or_else(|| atom("anything"))
}

impl Term {
    pub fn new(head: Head, parts: impl IntoIterator<Item = Term>) -> Term {
        Term { head, parts: parts.into_iter().collect() }
    }

    /// The construction and its parts. Other heads have an empty name.
    pub fn view(&self) -> (&str, &[Term]) {
        (if let Head::Form(name) = &self.head { name } else { "" }, &self.parts)
    }

    pub fn is(&self, name: &str) -> bool {
        self.view().0 == name
    }

    pub fn word(&self) -> Option<WordId> {
        if let Head::Word(word) = self.head { Some(word) } else { None }
    }

    pub fn items(&self) -> Vec<Term> {
        let (mut items, mut rest) = (Vec::new(), self);
        while let (":", [first, later]) = rest.view() {
            items.push(first.clone());
            rest = later;
        }
        items
    }

    /// The operands of a chain of one operator.
    pub fn operands(&self, operator: &str) -> Vec<Term> {
        match self.view() {
            (name, parts) if name == operator => {
                parts.iter().flat_map(|part| part.operands(operator)).collect()
            }
            ("anything", _) if operator == "&" => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Term {
        Term::new(self.head.clone(), self.parts.iter().map(change))
    }

    pub fn with_part(&self, at: usize, part: Term) -> Term {
        let mut parts = self.parts.to_vec();
        parts[at] = part;
        Term::new(self.head.clone(), parts)
    }

    pub fn count(&self, test: &impl Fn(&Term) -> bool) -> usize {
        usize::from(test(self)) + self.parts.iter().map(|part| part.count(test)).sum::<usize>()
    }

    pub fn size(&self) -> usize {
        self.count(&|_| true)
    }

    pub fn fill(&self, holes: &[Term]) -> Term {
        match self.head {
            Head::Hole(at) => holes[at].clone(),
            _ if self.parts.is_empty() => self.clone(),
            _ => self.map(|part| part.fill(holes)),
        }
    }

    /// Whether `term` has this shape. What stands in each hole is put in `holes`.
    pub fn matches<'t>(&self, term: &'t Term, holes: &mut [Option<&'t Term>]) -> bool {
        if let Head::Hole(at) = self.head {
            return *holes[at].get_or_insert(term) == term;
        }
        self.head == term.head
            && self.parts.len() == term.parts.len()
            && self.parts.iter().zip(&*term.parts).all(|(own, other)| own.matches(other, holes))
    }
}
