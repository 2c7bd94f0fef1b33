//! Every definition as its wording sees it: what it is, what it takes and what it gives.

use super::{EventKind, FunctionId, FunctionKind, KeywordId, LinkId, NodeId, Primitive, Word};
use crate::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub name: String,
    pub denotes: Denotes,
    pub inputs: Vec<Input>,
    pub result: Sort,
    /// Its valid English forms, the preferred one first.
    pub says: Vec<String>,
    /// The type of its value, as scripts write it.
    pub gives: Option<String>,
    pub doc: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Denotes {
    Function(FunctionKind, FunctionId),
    Primitive(FunctionKind, Primitive),
    Word(Word),
    Keyword(KeywordId),
    Event(EventKind),
    Mark(LinkId),
}

/// A parameter, or a filter on the field of an event.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    pub name: String,
    pub sort: Sort,
    pub optional: bool,
    pub default: Option<NodeId>,
    /// The type of the parameter or the field, as scripts write it.
    pub ty: String,
}

/// A type, with only the distinctions that English makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    One(Subject),
    Many(Subject),
    Filter(Subject),
    Pattern,
    Int,
    Count,
    Bool,
    Mana,
    Size,
    Counter,
    Cost,
    Description,
    Token,
    Ability,
    Keyword,
    Color,
    CardType,
    Supertype,
    Subtype,
    Zone,
    Wordless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Object,
    Player,
    Thing,
    /// The `T` of a signature.
    Any,
}

impl Signature {
    pub fn kind(&self) -> Option<FunctionKind> {
        match self.denotes {
            Denotes::Function(kind, _) | Denotes::Primitive(kind, _) => Some(kind),
            Denotes::Event(_) => Some(FunctionKind::Pattern),
            Denotes::Word(_) | Denotes::Mark(_) => Some(FunctionKind::Value),
            Denotes::Keyword(_) => None,
        }
    }

    pub fn position(&self, input: &str) -> Option<usize> {
        self.inputs.iter().position(|it| it.name == input)
    }
}
