//! Continuous effects (611), and the state that is derived from them.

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
    ManaCost(Option<Arc<crate::ir::Mana>>),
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
    pub supertypes: Set<Supertype>,
    pub types: Set<CardType>,
    pub subtypes: SmallVec<[Subtype; 4]>,
    pub every_creature_type: bool,
    pub keywords: Vec<KeywordId>,
    pub abilities: Vec<Ability>,
}

/// A cache of the layers' results and of who is listening. `Engine::refresh` rebuilds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Derived {
    /// The objects that effects or counters change, sorted by id.
    pub changed: Vec<Changed>,
    /// Abilities that watch the game, oldest object first.
    pub watchers: Vec<Watcher>,
    pub triggers: EventMask,
    pub replacements: EventMask,
    pub rules: EventMask,
    pub has_state_triggers: bool,
    /// A static ability changes characteristics, so any change to the game may change them.
    pub volatile: bool,
    /// A static ability may change what a card is once it is on the stack.
    pub reaches_spells: bool,
    /// Some effect lasts "for as long as".
    pub has_conditions: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Changed {
    pub id: ObjectId,
    pub now: Arc<Characteristics>,
    /// After layer 1 (613.2c).
    pub copiable: Arc<Characteristics>,
    pub controller: PlayerId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Watcher {
    pub object: ObjectId,
    pub ability: Ability,
    /// Tells apart equal abilities of one object.
    pub copy: u16,
    pub events: EventMask,
}

impl Derived {
    pub fn find(&self, id: ObjectId) -> Option<&Changed> {
        self.changed.binary_search_by_key(&id, |entry| entry.id).ok().map(|at| &self.changed[at])
    }
}
