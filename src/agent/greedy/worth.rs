//! What cards and life are worth. A spell in hand is about 3, and a 2/2 creature about 4.
//!
//! Only the four basic operations are used, which give the same result on every machine.

use crate::engine::{Characteristics, ObjectId, PlayerId, State};
use crate::ir::{AbilityDef, AbilityKind, CardType, Counter, CounterName, EventKind};
use crate::ir::{Program, Symbol, Trait, Zone};

pub(super) type Score = f64;

pub(super) const WIN: Score = 100_000.0;
pub(super) const SPELL: Score = 2.8;
/// A little more than a spell, so that one which only replaces itself is cast.
pub(super) const FRESH_CARD: Score = 2.95;
/// Spells in hand beyond so many will hardly all find their moment, and count for this part.
pub(super) const USEFUL_SPELLS: usize = 6;
pub(super) const SURPLUS: Score = 0.3;
/// How much more an opponent's life counts than one's own.
pub(super) const AGGRESSION: Score = 1.25;
/// Any life total below this is worth the same.
pub(super) const LOWEST_LIFE: i64 = -1_000;

/// The last points count most. Below 1 it falls in a straight line, so that each block helps.
pub(super) fn life(total: i64) -> Score {
    let total = total.clamp(LOWEST_LIFE, 10_000) as Score;
    if total > 0.0 { 0.12 * total + 22.0 * total / (total + 9.0) } else { 20.0 * total - 200.0 }
}

/// A player's `nth` land, counting those in their hand.
pub(super) fn land(nth: usize) -> Score {
    match nth {
        0..=3 => 3.8,
        4 => 3.1,
        5 => 2.2,
        6 => 1.5,
        _ => 0.8,
    }
}

pub(super) fn lands_in_play(state: &State, player: PlayerId) -> impl Iterator<Item = ObjectId> {
    state.battlefield.iter().copied().filter(move |id| {
        state.controller(*id) == player && state.characteristics(*id).is(CardType::Land)
    })
}

/// Those in play and in the hand.
pub(super) fn lands_of(state: &State, player: PlayerId) -> usize {
    let is_land = |id: &&ObjectId| state.characteristics(**id).is(CardType::Land);
    lands_in_play(state, player).count() + state.player(player).hand.iter().filter(is_land).count()
}

pub(super) fn loyalty(state: &State, id: ObjectId) -> i64 {
    state.object(id).counters.count(Counter::Named(CounterName::LOYALTY))
}

pub(super) fn definitions<'a>(
    card: &'a Characteristics,
    program: &'a Program,
) -> impl Iterator<Item = &'a AbilityDef> {
    card.abilities.iter().filter_map(|ability| Some(&program[ability.def?]))
}

/// What has these characteristics on the battlefield, apart from being a land.
pub(super) fn body(card: &Characteristics, program: &Program, can_attack: bool) -> Score {
    let (mut abilities, mut is_evasive): (Score, _) = (0.0, false);
    for ability in card.abilities.iter() {
        let Some(def) = ability.def.map(|def| &program[def]) else { continue };
        let is_keyword = ability.keywords.inner.is_some();
        match def.kind {
            AbilityKind::Static if is_keyword && def.derived.events.may_hold(EventKind::BLOCKS) => {
                is_evasive = true;
            }
            AbilityKind::Traits(_) => abilities += 0.5,
            _ if def.derived.watches_itself || !def.zones.contains(Zone::Battlefield) => {}
            AbilityKind::Static if is_keyword => {}
            _ => abilities += 1.0,
        }
    }
    let (abilities, cost) = (abilities.min(2.0), card.mana_value.min(8) as Score);
    if !card.is(CardType::Creature) {
        return if card.is(CardType::Land) { 0.0 } else { 0.7 + 0.45 * cost + 0.35 * abilities };
    }
    let (power, toughness) = (card.power.clamp(0, 30), card.toughness.clamp(0, 30));
    let mut force = if is_evasive { 1.3 } else { 0.9 };
    if card.summary.traits.contains(Trait::StrikesTwice) {
        force *= 1.7;
    }
    if !can_attack {
        force = 0.15;
    }
    let sturdiness = 0.45 * toughness.min(power + 3) as Score;
    1.0 + force * power as Score + sturdiness + 0.8 * abilities + 0.15 * cost
}

/// A permanent, apart from being a land.
pub(super) fn permanent(state: &State, program: &Program, id: ObjectId, can_attack: bool) -> Score {
    body(state.characteristics(id), program, can_attack) + 0.8 * loyalty(state, id).min(20) as Score
}

/// A card other than a land, in the hand of a player with so many lands.
pub(super) fn spell(card: &Characteristics, program: &Program, lands: usize) -> Score {
    let mut worth = SPELL;
    if card.is_permanent_type() {
        let body = body(card, program, true);
        worth = (0.7 * body).min(2.4 + 0.08 * body);
        // One that targets as it enters is worth keeping until it has a target.
        if definitions(card, program).any(|def| def.derived.watches_itself && !def.slots.is_empty())
        {
            worth += if card.is(CardType::Creature) { 0.2 * body.min(4.0) } else { 2.8 };
        }
    }
    if card.mana_cost.as_ref().is_some_and(|cost| cost.count(Symbol::X) > 0) {
        worth += 2.5;
    }
    let lands_short = (card.mana_value - lands as i64 - 1).clamp(0, 3);
    worth * (1.0 - 0.13 * lands_short as Score)
}

/// A card that is not in the hand, if it came there.
pub(super) fn if_drawn(card: &Characteristics, program: &Program, lands: usize) -> Score {
    if card.is(CardType::Land) { land(lands + 1) } else { spell(card, program, lands) }
}

pub(super) fn in_graveyard(card: &Characteristics) -> Score {
    let summary = &card.summary;
    let works = summary.casts_from | summary.activates_from;
    if works.contains(Zone::Graveyard) { 1.1 } else { 0.03 }
}
