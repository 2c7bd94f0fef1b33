//! Whether to keep an opening hand.

use super::worth::definitions;
use crate::engine::{Characteristics, PlayerId, State};
use crate::ir::{AbilityKind, Act, CardType, CostRole, EventKind};
use crate::ir::{Node, NodeId, Primitive, Program, Zone};

const MOST_MULLIGANS: usize = 2;
const DEEPEST_CALL: u32 = 4;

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
    // No other hand would be better.
    let is_uniform = [0, zones.hand.len() + zones.library.len()].contains(&(lands + lands_left));
    if taken.count() >= MOST_MULLIGANS || is_uniform {
        return false;
    }
    let first = lands + count(Zone::Hand, &|card| !is_land(card) && is_free_start(card, program));
    let second = count(Zone::Hand, &|card| !is_land(card) && leads_to_mana(card, program));
    first == 0 || first == 1 && second == 0 || lands + 1 >= zones.hand.len()
}

/// A sorcery that digs, and has a way round its mana cost.
fn is_free_start(card: &Characteristics, program: &Program) -> bool {
    let is_free = definitions(card, program).any(|def| {
        matches!(def.kind, AbilityKind::CastOption { role: CostRole::Alternative, .. })
            && !def.zones.contains(Zone::Graveyard)
    });
    card.is(CardType::Sorcery)
        && is_free
        && definitions(card, program).any(|def| digs(program, def.body, DEEPEST_CALL))
}

/// It makes mana or digs, cheaply or straight from the hand.
fn leads_to_mana(card: &Characteristics, program: &Program) -> bool {
    let is_cheap = card.mana_value <= 1;
    definitions(card, program).any(|def| {
        let comes_early = match def.kind {
            AbilityKind::Activated { .. } => def.zones.contains(Zone::Hand),
            AbilityKind::Spell => is_cheap,
            _ => false,
        };
        is_cheap && def.derived.mana_ability || comes_early && digs(program, def.body, DEEPEST_CALL)
    })
}

/// Whether some code draws or searches.
fn digs(program: &Program, node: NodeId, calls_left: u32) -> bool {
    let mut found = match &program[node] {
        Node::Primitive(Primitive::Act(Act::Draw | Act::Search), _) => true,
        Node::Call(function, _) if calls_left > 0 => {
            digs(program, program[*function].body, calls_left - 1)
        }
        _ => false,
    };
    program[node].for_each_child(|child| found = found || digs(program, child, calls_left));
    found
}
