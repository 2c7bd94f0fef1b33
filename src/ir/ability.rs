//! Abilities (113), with their targets and modes hoisted out of their code.

use super::{AbilityId, EventMask, Field, KeywordId, Local, NodeId, Set, Trait, Zone};
use crate::text::Span;

/// One line of a card, token, keyword or `ability { ... }`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AbilityUse {
    Ability(AbilityId),
    /// The arguments are complete, and are evaluated each time that the keyword reads them.
    Keyword(KeywordId, Box<[NodeId]>),
    /// In a keyword, the abilities that were written as this argument.
    Parameter(Local),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AbilityDef {
    pub kind: AbilityKind,
    /// `Node::Nothing` where the kind has no code.
    pub body: NodeId,
    /// In the order written, those of the modes included.
    pub slots: Vec<Slot>,
    pub modal: Option<Modal>,
    /// `only CONDITION`: tested on activating, triggering or casting, and never again.
    pub only: Option<NodeId>,
    /// `from ZONE`. When empty, `Program::add_ability` derives them (113.6).
    pub zones: Set<Zone>,
    /// Any player may activate it (602.2).
    pub for_anyone: bool,
    pub span: Span,
    /// Filled in by `Program::add_ability`.
    pub derived: Derived,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AbilityKind {
    Spell,
    Activated {
        cost: NodeId,
        manner: Manner,
    },
    Triggered(Trigger),
    /// Triggers on a condition (603.8).
    StateTriggered {
        condition: NodeId,
        immediate: bool,
    },
    /// A chapter of a Saga (714.2b).
    Chapter(Box<[u32]>),
    /// The second half of `when_you_do` (603.12).
    Reflexive,
    Static,
    Replacement(Replacement),
    /// A way to cast the card, or a cost of casting it. The body runs once the card is on the
    /// stack, if this option was taken.
    CastOption {
        role: CostRole,
        cost: NodeId,
    },
    /// Each object that matches may pay for one mana, by the body being done to `item`.
    Substitute {
        filter: NodeId,
        item: Local,
        pays_color: bool,
    },
    /// What an Aura can be attached to (303.4): its one slot.
    AttachesTo,
    Traits(Set<Trait>),
}

/// How an ability is activated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Manner {
    /// With priority (602).
    Ordinary,
    /// As a loyalty ability (606).
    Loyalty,
    /// A special action, which does not use the stack (116).
    Special,
    /// A special action that is available only while the permanent is face down (116.2b).
    FaceDown,
}

/// The part that a cost has in casting a spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum CostRole {
    /// Paid instead of the mana cost (118.9).
    Alternative,
    /// A way to cast it from `zones`, for its mana cost plus this cost.
    Castable,
    /// Paid as well as the mana cost (118.8).
    Additional,
    /// Additional, if its caster wishes.
    Optional,
    /// Optional, and payable any number of times.
    Repeatable,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trigger {
    pub pattern: NodeId,
    /// Holds the event or, with `batch`, the list of events.
    pub event: Local,
    /// An intervening "if" (603.4).
    pub condition: Option<NodeId>,
    /// "One or more".
    pub batch: bool,
    /// A batch triggers once for each value of this field (603.2c).
    pub per: Option<Field>,
    /// Ends the effect that holds it, once it has triggered.
    pub once: bool,
    /// Happens at once, without the stack.
    pub immediate: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Replacement {
    pub pattern: NodeId,
    pub event: Local,
    pub condition: Option<NodeId>,
    pub optional: bool,
    pub once: bool,
    /// The event still happens after the body: `as`, or a body that edits the event.
    pub keeps_event: bool,
}

/// One instance of the word "target" (115.1).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slot {
    /// Holds the targets that are still legal.
    pub local: Local,
    /// A number or a range. `None` is exactly one.
    pub count: Option<NodeId>,
    pub filter: NodeId,
    /// An amount to divide among the targets (601.2d).
    pub divide: Option<NodeId>,
    /// The slot exists only if this holds on casting (601.2c).
    pub guard: Option<NodeId>,
    /// Who picks the targets, if not the controller; of several players, the one that the controller picks (601.7).
    pub chooser: Option<NodeId>,
    pub mode: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Modal {
    /// A number or a range.
    pub count: NodeId,
    pub modes: Vec<Mode>,
    /// The same mode may be chosen more than once (700.2d).
    pub repeatable: bool,
    /// "That hasn't been chosen".
    pub unchosen: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mode {
    pub body: NodeId,
    /// An additional cost of choosing it (700.2h).
    pub cost: Option<NodeId>,
    pub span: Span,
}

/// What the compiler works out, so that an author cannot get it wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Derived {
    /// 605.1
    pub mana_ability: bool,
    /// It could add mana, whether or not it is a mana ability (106.7).
    pub adds_mana: bool,
    /// Its cost has {T} (106.12).
    pub taps: bool,
    /// It watches only its own object moving or being cast, so works wherever that is.
    pub watches_itself: bool,
    /// It could be a characteristic-defining ability, if it is printed (604.3a).
    pub defining: bool,
    pub reads_mana_sources: bool,
    pub events: EventMask,
}

impl AbilityDef {
    pub fn new(kind: AbilityKind, body: NodeId, span: Span) -> AbilityDef {
        AbilityDef {
            kind,
            body,
            slots: Vec::new(),
            modal: None,
            only: None,
            zones: Set::default(),
            for_anyone: false,
            span,
            derived: Derived::default(),
        }
    }
}
