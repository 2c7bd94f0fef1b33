//! Whether to keep an opening hand.

use super::worth::definitions;
use crate::engine::{Characteristics, PlayerId, State};
use crate::ir::{AbilityKind, CardType, CostRole, Does, EventKind, Program, Zone};

const MOST_MULLIGANS: usize = 2;

/// A hand needs a first mana, a way to a second, and something to spend them on.
pub(super) fn is_wanted(state: &State, program: &Program, player: PlayerId) -> bool {
    let taken = state
        .history
        .iter()
        .filter(|event| event.kind == EventKind::MULLIGANS && event.who() == Some(player));
    let zones = state.player(player);
    let count = |zone, test: &dyn Fn(&Characteristics) -> bool| {
        state.zone(zone, player).iter().filter(|id| test(state.characteristics(**id))).count()
    };
    let is_land = |card: &Characteristics| card.is(CardType::Land);
    let (lands, lands_left) = (count(Zone::Hand, &is_land), count(Zone::Library, &is_land));
    let is_uniform = lands + lands_left == 0 || lands_left == zones.library.len();
    if taken.count() >= MOST_MULLIGANS || is_uniform {
        return false;
    }
    let first = lands + count(Zone::Hand, &|card| !is_land(card) && is_free_start(card, program));
    let second = count(Zone::Hand, &|card| !is_land(card) && leads_to_mana(card, program));
    first == 0 || first == 1 && second == 0 || lands + 1 >= zones.hand.len()
}

/// A sorcery that digs, and can be cast for no mana.
fn is_free_start(card: &Characteristics, program: &Program) -> bool {
    let is_free = definitions(card, program).any(|def| {
        matches!(def.kind, AbilityKind::CastOption { role: CostRole::Alternative, .. })
            && def.zones.contains(Zone::Hand)
    });
    let digs = definitions(card, program).any(|def| program.does(def.body, Does::MOVE_LIBRARY));
    card.is(CardType::Sorcery) && is_free && digs
}

/// It makes mana or digs, cheaply or straight from the hand.
fn leads_to_mana(card: &Characteristics, program: &Program) -> bool {
    definitions(card, program).any(|def| {
        let cycles =
            matches!(def.kind, AbilityKind::Activated { .. }) && def.zones.contains(Zone::Hand);
        let digs = program.does(def.body, Does::MOVE_LIBRARY);
        let is_cheap = card.mana_value <= 1;
        cycles && digs
            || is_cheap && (def.derived.mana_ability || digs && def.kind == AbilityKind::Spell)
    })
}
