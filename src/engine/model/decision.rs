//! Decisions as data. Each is a pick of one option, so a large choice is a run of small ones.

use super::{Keywords, ObjectId, PlayerId, Thing};
use crate::ir::{Color, Mana};
use std::sync::Arc;

/// A question that the game has stopped at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// Who answers: the player concerned, or whoever controls them (723.5).
    pub player: PlayerId,
    /// The player concerned.
    pub on_behalf_of: PlayerId,
    /// What is asked.
    pub question: Question,
    /// The object that asks, if one does.
    pub source: Option<ObjectId>,
    /// The legal answers. There is at least one, and none leads to an illegal action.
    pub options: Vec<Choice>,
    /// The index of an unsurprising answer: the given order, no attack, the seed's coin.
    pub default: usize,
    /// Set if this is one of a run of picks that make up one choice.
    pub pick: Option<Pick>,
}

/// How far a choice of several things has got. [`Choice::Done`] ends it early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// How many have been picked.
    pub picked: usize,
    /// How many must be picked in all.
    pub least: usize,
    /// How many may be.
    pub most: usize,
}

/// What a decision is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Pass, play, cast or activate.
    Priority,
    /// Which face to cast, and for which cost.
    Way,
    /// Whether to pay an optional cost: [`Choice::Way`] names it, or [`Choice::No`].
    OptionalCost,
    /// The modes.
    Modes,
    /// The value of X.
    X,
    /// The targets of one instance of the word "target".
    Targets,
    /// How much of an amount goes to this target.
    Divide(Thing),
    /// Which of a cost's alternatives to pay, as a number from 1.
    Cost,
    /// The objects that pay for mana, as with convoke. The way names the keyword.
    Substitute(Way),
    /// A mana ability to activate, or [`Choice::Done`] to have the rest paid automatically.
    Payment,
    /// Yes or no.
    May,
    /// Objects, players, colours, mana, words or numbers, for an effect or a rule.
    Choose,
    /// The order of triggers, first onto the stack first.
    OrderTriggers,
    /// The order of cards, top first.
    OrderCards,
    /// Which replacement effect applies first.
    Replacement,
    /// What this creature attacks, or [`Choice::No`].
    Attack(ObjectId),
    /// What this creature blocks, or [`Choice::No`].
    Block(ObjectId),
    /// How much of the source's combat damage goes to this recipient.
    AssignDamage(Thing),
    /// Whether to take a mulligan.
    Mulligan,
    /// Whether a coin flip is won. Asked only of a host that wants to decide chance.
    Coin,
    /// The result of a die. Asked only of a host that wants to decide chance.
    Die,
}

/// One answer to a decision.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Pass priority.
    Pass,
    /// Play a land.
    #[non_exhaustive]
    Play {
        /// The card.
        card: ObjectId,
        /// Which face, from 0.
        face: u8,
    },
    /// Begin to cast a card.
    Cast(ObjectId),
    /// Begin to activate an ability, or take a special action.
    #[non_exhaustive]
    Activate {
        /// The object that has it.
        source: ObjectId,
        /// Which of the object's activated abilities and special actions, from 0.
        index: u16,
    },
    /// Yes.
    Yes,
    /// No.
    No,
    /// Pick no more.
    Done,
    /// An object or a player.
    Thing(Thing),
    /// A number. Modes count from 1.
    Number(i64),
    /// Any number from the first to the second; a further question narrows it.
    Numbers(i64, i64),
    /// A colour, or a type of mana.
    Color(Color),
    /// Some mana.
    Mana(Mana),
    /// A type, a name or another word.
    Word(Arc<str>),
    /// A way to cast a spell, or a cost of it.
    Way(Way),
    /// A trigger or a replacement effect.
    #[non_exhaustive]
    Ability {
        /// Its source.
        source: ObjectId,
        /// Which of that source's, among those offered, from 0.
        nth: u16,
    },
}

/// A way to cast a spell, or one of its optional costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    pub(crate) index: u16,
    pub(crate) face: u8,
    pub(crate) keywords: Keywords,
    /// It is not simply the card for its mana cost.
    pub(crate) special: bool,
}

impl Choice {
    /// Whether it is this number, or leads to it.
    pub fn covers(&self, number: i64) -> bool {
        match self {
            Choice::Number(only) => *only == number,
            Choice::Numbers(low, high) => (*low..=*high).contains(&number),
            _ => false,
        }
    }
}
