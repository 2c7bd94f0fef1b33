//! A player, with their zones and their mana pool.

use super::{Bound, Counters, Links, ObjectId, PlayerId, Shared};
use crate::ir::Color;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Player {
    pub life: i64,
    pub starting_life: i64,
    pub counters: Counters,
    pub marks: Links,
    pub pool: Vec<PooledMana>,
    /// Top first.
    pub library: Shared<ObjectId>,
    pub hand: Shared<ObjectId>,
    /// Bottom first.
    pub graveyard: Shared<ObjectId>,
    pub exile: Shared<ObjectId>,
    pub command: Shared<ObjectId>,
    pub outside: Shared<ObjectId>,
    /// The first incarnations of the cards that began outside the game.
    pub sideboard: Shared<super::CowBox<super::Object>>,
    /// The events at which a hidden card of their deck could put a question to them.
    pub hidden_questions: crate::ir::EventMask,
    pub status: Status,
    /// The number of their most recent turn (302.6).
    pub latest_turn: u32,
    pub lands_played: i64,
    pub cards_drawn: i64,
    pub drew_for_turn: bool,
    pub drew_from_nothing: bool,
    /// Who controls them in their next turn (723.1).
    pub next_master: Option<PlayerId>,
    /// Each commander's identity, and how often it was cast from the command zone.
    pub commanders: Vec<(ObjectId, i64)>,
    /// Combat damage taken, by commander (903.10a).
    pub commander_damage: Vec<(ObjectId, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Playing,
    Won,
    Lost,
}

/// Mana in a pool that is all alike.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PooledMana {
    pub color: Color,
    pub snow: bool,
    pub rider: Option<Arc<Rider>>,
    pub count: u32,
}

/// What comes with some mana (106.6).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rider {
    pub only: Option<Bound>,
    pub then: Option<Bound>,
    pub kept_until: Option<Bound>,
    /// What made it, in a game where that can matter.
    pub source: Option<ObjectId>,
}

impl Player {
    pub fn new(life: i64) -> Player {
        Player {
            life,
            starting_life: life,
            counters: Counters::default(),
            marks: Links::default(),
            pool: Vec::new(),
            library: Shared::new(),
            hand: Shared::new(),
            graveyard: Shared::new(),
            exile: Shared::new(),
            command: Shared::new(),
            outside: Shared::new(),
            sideboard: Shared::new(),
            hidden_questions: Default::default(),
            status: Status::Playing,
            latest_turn: 1,
            lands_played: 0,
            cards_drawn: 0,
            drew_for_turn: false,
            drew_from_nothing: false,

            next_master: None,
            commanders: Vec::new(),
            commander_damage: Vec::new(),
        }
    }

    pub fn add_mana(&mut self, lump: PooledMana) {
        let alike = |held: &&mut PooledMana| {
            PooledMana { count: lump.count, ..PooledMana::clone(held) } == lump
        };
        match self.pool.iter_mut().find(alike) {
            Some(held) => held.count = held.count.saturating_add(lump.count),
            None => self.pool.push(lump),
        }
    }

    pub fn pooled_mana(&self) -> crate::ir::Mana {
        let mut mana = crate::ir::Mana::default();
        self.pool
            .iter()
            .for_each(|lump| mana.add(crate::ir::Symbol::Plain(lump.color), lump.count));
        mana
    }
}
