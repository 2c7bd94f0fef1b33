//! The tree of a script, as written.

use crate::ir::{FunctionKind, Layout};
use crate::text::Span;

/// A word or a string, and where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub doc: String,
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ItemKind {
    Card(Name, Vec<Line>),
    Definition(Definition),
    /// The name keeps its `#` if it is a counter's.
    Intrinsic(Name, Vec<Line>),
    Subtypes(Name, Vec<Name>),
    Counters(Vec<Name>),
    Causes(Vec<Name>),
    Level(Level),
    /// `use "../folder"`
    Use(Name),
    /// An item that could not be read, and the name that it defines.
    Broken(Option<Name>),
}

/// `allow CODE, CODE`, or the same with `warn` or `deny`.
#[derive(Debug)]
pub(crate) struct Level {
    pub word: Name,
    pub codes: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeName>,
    pub says: Vec<String>,
    pub body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    Function(FunctionKind, Expr),
    Builtin(FunctionKind),
    /// An action that the host supplies.
    Extern,
    Keyword(Vec<Line>),
    Event {
        builtin: bool,
    },
    Mark,
    Token(Vec<Line>),
    Designation {
        unique: bool,
        lines: Vec<Line>,
    },
}

impl Body {
    /// The word that says what kind of definition it is.
    pub fn word(&self) -> &'static str {
        match self {
            Body::Function(kind, _) | Body::Builtin(kind) => match kind {
                FunctionKind::Value => "value",
                FunctionKind::Filter => "filter",
                FunctionKind::Pattern => "pattern",
                FunctionKind::Action => "action",
                FunctionKind::Effect => "effect",
            },
            Body::Extern => "action",
            Body::Keyword(_) => "keyword",
            Body::Event { .. } => "event",
            Body::Mark => "mark",
            Body::Token(_) => "token",
            Body::Designation { .. } => "designation",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Name,
    pub ty: TypeName,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct TypeName {
    pub name: Name,
    pub argument: Option<Box<TypeName>>,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub kind: LineKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum LineKind {
    Cost(Name),
    /// The whole text after `type`.
    Type(Name),
    Color(Vec<Name>),
    /// A `*` counts as 0, and the flag says whether there is one.
    Size(i64, i64, bool),
    Loyalty(i64),
    Defense(i64),
    Name(Name),
    /// A paragraph of the wording that the author intends.
    Text(#[cfg_attr(not(feature = "cli"), expect(dead_code))] Name),
    Link(Name, TypeName),
    Face(Layout, Name, Vec<Line>),
    Traits(Vec<Name>),
    Level(Level),
    Keywords(Vec<Call>),
    Ability(Box<Ability>),
}

/// `WORD FLAG HEAD, HEAD per FIELD if CONDITION from ZONE only CONDITION { BODY }`
#[derive(Debug)]
pub(crate) struct Ability {
    pub word: Name,
    pub flags: Vec<Name>,
    pub head: Vec<Expr>,
    pub per: Option<Name>,
    pub condition: Option<Expr>,
    pub zones: Vec<Name>,
    pub only: Option<Expr>,
    pub body: Option<Expr>,
    pub span: Span,
}

impl Ability {
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|name| name.text == flag)
    }

    /// Whether it is a way to cast its card, or a cost of doing so.
    pub fn is_cast_option(&self) -> bool {
        matches!(&*self.word.text, "alternative" | "additional" | "optional" | "castable")
    }
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Statements are expressions too. A postfix `if` or `until` reads as its block form.
#[derive(Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Mana(String),
    Text(String),
    Counter(String),
    /// A name, with or without arguments.
    Call(Call),
    Member(Box<Expr>, Call),
    Group(Box<Expr>),
    /// `[condition]`
    Test(Box<Expr>),
    Prefix(Prefix, Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    /// `cost as name`
    Naming(Box<Expr>, Name),
    Abilities(Vec<Line>),
    Block(Vec<Expr>),
    Let {
        mutable: bool,
        name: Name,
        ty: Option<TypeName>,
        value: Box<Expr>,
    },
    Assign {
        place: Box<Expr>,
        operator: Option<Infix>,
        value: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    For {
        together: bool,
        item: Name,
        list: Box<Expr>,
        body: Box<Expr>,
    },
    Together(Box<Expr>),
    While {
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    May {
        who: Option<Box<Expr>>,
        body: Box<Expr>,
    },
    Reflexive {
        action: Box<Expr>,
        body: Box<Expr>,
    },
    Lasting(Duration, Box<Expr>),
    /// `when`, `at`, `replace` or `as`, among continuous effects.
    Listen(Box<Ability>),
    Next(Box<Ability>),
    Modes {
        count: Box<Expr>,
        flags: Vec<Name>,
        modes: Vec<Mode>,
    },
}

#[derive(Debug)]
pub(crate) struct Call {
    pub name: Name,
    /// `None` when there are no parentheses.
    pub arguments: Option<Vec<Argument>>,
    pub span: Span,
}

impl Call {
    pub fn arguments(&self) -> &[Argument] {
        self.arguments.as_deref().unwrap_or_default()
    }
}

#[derive(Debug)]
pub(crate) struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) enum Duration {
    Forever,
    Until(Box<Expr>),
    AsLongAs(Box<Expr>),
}

#[derive(Debug)]
pub(crate) struct Mode {
    pub cost: Vec<Expr>,
    pub body: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Not,
    Bang,
    Minus,
    Plus,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Or,
    And,
    Is,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Beside,
    Add,
    Subtract,
    Multiply,
    Over,
}

impl Expr {
    /// The name, if the expression is one bare name.
    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Call(Call { name, arguments: None, .. }) => Some(name),
            _ => None,
        }
    }
}
