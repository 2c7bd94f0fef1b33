//! The trees that stand between scripts and English.

use std::sync::Arc;

/// The position of a definition in `Program::signatures`.
pub(super) type WordId = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Head {
    /// A construction of the language.
    Form(&'static str),
    /// A definition, with all its arguments in the order declared.
    Word(WordId),
    Int(i64),
    /// Mana, a subtype, a counter or a name, as a script spells it.
    Text(Arc<str>),
    /// In a rule, the part that a slot stands for. In a definition's body, a parameter.
    Hole(usize),
    /// Something that can be mentioned more than once.
    Variable(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    pub head: Head,
    parts: Option<Arc<[Term]>>,
}

/// Each kind of ability, and the words that start it in a script. Its parts are its cost or
/// pattern, its body, and its `if`, `only` and `from`.
pub(super) const ABILITIES: [(&str, &str); 22] = [
    ("spell", "spell"),
    ("static", "static"),
    ("activated", "activated"),
    ("anyone", "activated anyone"),
    ("special", "special"),
    ("loyalty", "loyalty"),
    ("chapter", "chapter"),
    ("when", "when"),
    ("batch", "when one_or_more"),
    ("once", "when once"),
    ("immediately", "when immediately"),
    ("next", "next"),
    ("replace", "replace"),
    ("replace_may", "replace may"),
    ("replace_once", "replace once"),
    ("as", "as"),
    ("as_may", "as may"),
    ("as_once", "as once"),
    ("additional", "additional"),
    ("alternative", "alternative"),
    ("optional", "optional"),
    ("castable", "castable"),
];

/// Statements, filters side by side, alternatives and costs: each is one flat list.
pub(super) const CHAINS: [&str; 4] = [";", "&", "|", ","];

pub(super) const NIL: Term = atom("nil");

pub(super) const fn atom(name: &'static str) -> Term {
    leaf(Head::Form(name))
}

pub(super) const fn leaf(head: Head) -> Term {
    Term { head, parts: None }
}

pub(super) fn text(spelling: &str) -> Term {
    leaf(Head::Text(spelling.into()))
}

pub(super) fn form(name: &'static str, parts: impl Into<Vec<Term>>) -> Term {
    Term::new(Head::Form(name), parts.into())
}

impl Term {
    /// Of the ways to write one thing, it makes the one that the rest of the module expects.
    pub fn new(head: Head, mut parts: Vec<Term>) -> Term {
        if let Head::Form(name) = head {
            match (name, &parts[..]) {
                (";" | "&" | "|" | ",", _) => {
                    let is_void = |it: &Term| it.is("nil") || name == "&" && it.is("anything");
                    if parts.iter().any(|it| it.is(name) || is_void(it)) {
                        let flat = parts.iter().flat_map(|it| it.operands(name));
                        parts = flat.filter(|it| !is_void(it)).cloned().collect();
                    }
                    if parts.len() < 2 {
                        return parts.pop().unwrap_or(if name == "&" {
                            atom("anything")
                        } else {
                            NIL
                        });
                    }
                }
                ("and" | "*" | "+", [only, absent] | [absent, only]) if absent.is("nil") => {
                    return only.clone();
                }
                ("*", [one, other] | [other, one]) if one.head == Head::Int(1) => {
                    return other.clone();
                }
                ("neg", [zero]) if zero.head == Head::Int(0) => return zero.clone(),
                ("not" | "!", [inner]) if inner.is(name) => return inner.parts()[0].clone(),
                ("ability", [lines]) if lines.is(";") => {
                    let each = lines.parts().iter().map(|it| form("ability", [it.clone()]));
                    return form("&", each.collect::<Vec<_>>());
                }
                ("ability", [keyword]) if keyword.word().is_some() => return keyword.clone(),
                _ => {}
            }
        }
        Term { head, parts: (!parts.is_empty()).then(|| parts.into()) }
    }

    pub fn parts(&self) -> &[Term] {
        self.parts.as_deref().unwrap_or_default()
    }

    /// The construction and its parts. Other heads have an empty name.
    pub fn view(&self) -> (&'static str, &[Term]) {
        (if let Head::Form(name) = self.head { name } else { "" }, self.parts())
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self.head, Head::Form(own) if own == name)
    }

    pub fn is_ability(&self) -> bool {
        self.parts().len() == 5 && ABILITIES.iter().any(|it| self.is(it.0))
    }

    pub fn word(&self) -> Option<WordId> {
        if let Head::Word(word) = self.head { Some(word) } else { None }
    }

    pub fn variable(&self) -> Option<usize> {
        if let Head::Variable(variable) = self.head { Some(variable) } else { None }
    }

    pub fn spelling(&self) -> &str {
        if let Head::Text(spelling) = &self.head { spelling } else { "" }
    }

    /// The members of a chain, or else the term itself.
    pub fn operands(&self, chain: &str) -> &[Term] {
        match self.view() {
            ("nil", _) => &[],
            (name, parts) if name == chain => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Term {
        match &self.parts {
            None => self.clone(),
            Some(parts) => Term::new(self.head.clone(), parts.iter().map(change).collect()),
        }
    }

    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    pub fn count(&self, test: &impl Fn(&Term) -> bool) -> usize {
        usize::from(test(self)) + self.parts().iter().map(|part| part.count(test)).sum::<usize>()
    }

    pub fn size(&self) -> usize {
        self.count(&|_| true)
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Term {
        if self == old { new.clone() } else { self.map(|part| part.replace(old, new)) }
    }

    pub fn fill(&self, holes: &[Term]) -> Term {
        match self.head {
            Head::Hole(at) => holes[at].clone(),
            _ => self.map(|part| part.fill(holes)),
        }
    }
}
