//! Cards, and the definitions that they use.

use super::{AbilityUse, CardType, Color, Mana, NodeId, Set, Subtype, Supertype, Word};
use crate::text::Span;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CardDef {
    pub role: CardRole,
    pub layout: Layout,
    /// One face, or two.
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CardRole {
    Card,
    /// Its faces are named as in 111.4.
    Token,
    /// Rules that a player holds, such as the monarch's. Only one player holds a `unique` one.
    Designation {
        unique: bool,
    },
}

/// How the faces of a card go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    /// One face.
    Normal,
    /// Two halves (709).
    Split,
    /// The second face is an Adventure or an Omen (715, 720).
    Inset,
    /// A double-faced card that is cast by its front (712).
    Transforming,
    /// A double-faced card that is played by either face (712.3).
    Modal,
    /// The second face is a prepare spell (722).
    Prepare,
    /// The second face is what it is once it has flipped (710).
    Flip,
    /// The second face is what it becomes by melding with another card (712.4).
    Meld,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Face {
    pub name: Arc<str>,
    pub mana_cost: Option<Arc<Mana>>,
    pub color_indicator: Set<Color>,
    pub supertypes: Set<Supertype>,
    pub types: Set<CardType>,
    pub subtypes: Vec<Subtype>,
    /// A `*` counts as 0 (208.2a).
    pub size: Option<(i64, i64)>,
    /// Loyalty or defense.
    pub starting_counters: Option<i64>,
    pub abilities: Vec<AbilityUse>,
    pub span: Span,
}

impl Layout {
    /// The words that begin a second face in a script.
    pub const WORDS: [(&str, Layout); 8] = [
        ("transforms", Layout::Transforming),
        ("modal", Layout::Modal),
        ("split", Layout::Split),
        ("adventure", Layout::Inset),
        ("omen", Layout::Inset),
        ("prepares", Layout::Prepare),
        ("flipped", Layout::Flip),
        ("melds", Layout::Meld),
    ];

    pub fn from_word(word: &str) -> Option<Layout> {
        Layout::WORDS.iter().find(|it| it.0 == word).map(|it| it.1)
    }
}

impl CardDef {
    /// Both names, for a card with two faces.
    pub fn full_name(&self) -> String {
        let own = if self.layout == Layout::Meld { &self.faces[..1] } else { &self.faces[..] };
        own.iter().map(|face| &*face.name).collect::<Vec<_>>().join(" // ")
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeywordDef {
    pub about: About,
    pub abilities: Vec<AbilityUse>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FunctionDef {
    pub about: About,
    pub kind: FunctionKind,
    pub body: NodeId,
}

/// What a function or a primitive is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum FunctionKind {
    /// It only reads the game.
    Value,
    /// Its body is a filter, and a call is one too.
    Filter,
    /// Its body is a filter on events, and a call is one too.
    Pattern,
    /// It may choose, and change the game.
    Action,
    /// Its body is continuous effects.
    Effect,
}

/// What a definition tells people.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct About {
    pub name: String,
    pub parameters: Vec<String>,
    pub doc: String,
    /// Its English forms, the preferred one first.
    pub says: Vec<String>,
    pub span: Span,
}

/// Abilities that come with a card type, a subtype or a kind of counter (305.6, 122.1b).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Intrinsic {
    pub of: Word,
    pub abilities: Vec<AbilityUse>,
    pub span: Span,
}
