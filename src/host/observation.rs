//! What one viewer may know of a game, as plain data that is safe to send to them.

use crate::engine::{Choice, ObjectId, Pick, PlayerId, Question, Thing};
use crate::host::Outcome;
use crate::ir::{Color, Step};
use serde::Serialize;
use std::collections::BTreeMap;

/// Whose eyes a game is seen through. A [`PlayerId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    /// A player, who sees what the rules let them.
    Player(PlayerId),
    /// A spectator, who sees only what is public.
    Public,
    /// A referee, from whom nothing is hidden.
    All,
}

impl From<PlayerId> for Viewer {
    fn from(player: PlayerId) -> Viewer {
        Viewer::Player(player)
    }
}

impl Viewer {
    /// A spectator is a player without a seat, and `None` sees everything.
    pub(super) fn eyes(self) -> Option<PlayerId> {
        match self {
            Viewer::Player(player) => Some(player),
            Viewer::Public => Some(PlayerId(u8::MAX)),
            Viewer::All => None,
        }
    }
}

/// A game as one viewer may know it. See [`Game::observe`](crate::Game::observe).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Observation {
    /// The turn's number, from 1 across all players. It is 0 until the first turn begins.
    pub turn: u32,
    /// The current step or main phase.
    pub step: Step,
    /// Whose turn it is.
    pub active_player: PlayerId,
    /// Every player, by seat.
    pub players: Vec<SeenPlayer>,
    /// The permanents, oldest first, and then those that are phased out.
    pub battlefield: Vec<SeenObject>,
    /// The spells and abilities on the stack, bottom first.
    pub stack: Vec<SeenObject>,
    /// The open decision, if it is the viewer's.
    pub decision: Option<SeenDecision>,
    /// How the game ended, if it has.
    pub outcome: Option<Outcome>,
    /// The game's seed, for a referee alone.
    pub seed: Option<u64>,
}

/// A player in an [`Observation`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenPlayer {
    /// Their seat.
    pub id: PlayerId,
    /// Their name.
    pub name: String,
    /// Their life total.
    pub life: i64,
    /// Whether they have lost or left the game.
    pub has_lost: bool,
    /// Their unspent mana, such as `{G}{G}`.
    pub pool: String,
    /// How many counters of each kind they have.
    pub counters: BTreeMap<String, i64>,
    /// The designations that they hold, such as `monarch`.
    pub designations: Vec<String>,
    /// How many cards are in their hand.
    pub hand_size: usize,
    /// The cards of their hand that the viewer knows.
    pub hand: Vec<SeenObject>,
    /// How many cards are in their library.
    pub library_size: usize,
    /// The cards of their library that the viewer knows, each with its `position`.
    pub library: Vec<SeenObject>,
    /// Their graveyard, bottom first.
    pub graveyard: Vec<SeenObject>,
    /// Their cards in exile, face-down ones included.
    pub exile: Vec<SeenObject>,
    /// Their commanders and emblems in the command zone.
    pub command: Vec<SeenObject>,
    /// The cards of their sideboard that the viewer knows.
    pub outside: Vec<SeenObject>,
}

/// An object in an [`Observation`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenObject {
    /// It lasts until the object changes zones. In a library or another player's hand, where an
    /// id would tell more than the viewer knows, it lasts only for this observation.
    pub id: ObjectId,
    /// Its name now, if it has one that the viewer may know. An ability bears its source's.
    pub name: Option<String>,
    /// The name printed on it, if it is a card that the viewer knows. That of a face-down card or
    /// a copy differs from `name`.
    pub card: Option<String>,
    /// Its owner.
    pub owner: PlayerId,
    /// Its controller or, where it has none, its owner (108.4a).
    pub controller: PlayerId,
    /// Its place in a library, from 0 at the top. A search shows cards without their places.
    pub position: Option<usize>,
    /// Its mana cost, such as `{1}{G}`.
    pub mana_cost: Option<String>,
    /// Its colours.
    pub colors: Vec<Color>,
    /// Its types, such as `Legendary Creature - Elf Druid`.
    pub type_line: String,
    /// Its power, if it is a creature.
    pub power: Option<i64>,
    /// Its toughness, if it is a creature.
    pub toughness: Option<i64>,
    /// The names of its keywords, each once.
    pub keywords: Vec<String>,
    /// Whether it is a token.
    pub token: bool,
    /// Whether it is an ability on the stack.
    pub ability: bool,
    /// Whether it is tapped.
    pub tapped: bool,
    /// Whether it is face down.
    pub face_down: bool,
    /// Whether it is phased out.
    pub phased_out: bool,
    /// Whether it is a creature that is too new to attack or to pay {T} (302.6).
    pub summoning_sick: bool,
    /// The damage marked on it.
    pub damage: i64,
    /// How many counters of each kind are on it.
    pub counters: BTreeMap<String, i64>,
    /// What it is attached to.
    pub attached_to: Option<Thing>,
    /// What it attacks.
    pub attacking: Option<Thing>,
    /// What it blocks, if it is a blocking creature.
    pub blocking: Option<Vec<ObjectId>>,
    /// The targets of a spell or ability.
    pub targets: Vec<Thing>,
}

/// A [`Decision`](crate::Decision) in an [`Observation`], with that observation's ids.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenDecision {
    /// Who answers: the player concerned, or whoever controls them (723.5).
    pub player: PlayerId,
    /// The player concerned.
    pub on_behalf_of: PlayerId,
    /// What is asked.
    #[serde(flatten)]
    pub question: Question,
    /// The question in words, which may change between versions.
    pub text: String,
    /// The object that asks, if one does.
    pub source: Option<ObjectId>,
    /// The legal answers, in the order that [`Game::answer`](crate::Game::answer) counts them.
    pub options: Vec<SeenOption>,
    /// The index of an unsurprising answer.
    pub default: usize,
    /// Set if this is one of a run of picks that make up one choice.
    pub pick: Option<Pick>,
}

/// One legal answer to a [`SeenDecision`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenOption {
    /// The answer.
    #[serde(flatten)]
    pub choice: Choice,
    /// The answer in words, which may change between versions.
    pub text: String,
}
