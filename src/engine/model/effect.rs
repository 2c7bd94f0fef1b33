//! Continuous effects (611).

use super::{Ability, Bound, Characteristics, Form, ObjectId, PlayerId};
use crate::ir::{CardType, Color, EventMask, KeywordId, Set, Subtype, Supertype, Word};
use smallvec::SmallVec;
use std::sync::Arc;

/// What a resolved spell or ability left behind.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Effect {
    /// Its timestamp, which also names it.
    pub stamp: u32,
    pub changes: Vec<Change>,
    /// Rules, triggers and replacements. One that is used up leaves `None`.
    pub rules: Vec<Option<Bound>>,
    pub events: EventMask,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum End {
    Never,
    Until(Bound),
    Unless(Bound),
}

/// A change whose objects and amounts are fixed (611.2c).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub subjects: Vec<ObjectId>,
    pub modification: Modification,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Modification {
    Copy(Arc<Characteristics>),
    Control(PlayerId),
    Text(Word, Word),
    Set(Box<Description>),
    Add(Box<Description>),
    Remove(Box<Description>),
    RemoveAllAbilities,
    KeepManaAbilities,
    StartingCounters(i64),
    ManaCost(Option<Arc<crate::ir::Mana>>),
    /// Whether the left and the right half are kept (709.5).
    Halves(bool, bool),
    Flip,
    BasePower(i64),
    BaseToughness(i64),
    Pump(i64, i64),
    Switch,
}

/// The words of a description, sorted by what they describe.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    pub form: Option<Arc<Form>>,
    pub name: Option<Arc<str>>,
    pub size: Option<(i64, i64)>,
    pub colors: Option<Set<Color>>,
    /// Where the rest is added, the colours still replace the old ones (105.3).
    pub recolors: bool,
    pub supertypes: Set<Supertype>,
    pub types: Set<CardType>,
    pub subtypes: SmallVec<[Subtype; 4]>,
    pub every_creature_type: bool,
    pub keywords: Vec<KeywordId>,
    /// What is removed cannot be gained either (113.11).
    pub is_barred: bool,
    pub abilities: Vec<Ability>,
}
