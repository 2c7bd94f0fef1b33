//! When to act, and with what.

use super::instinct::are_alike;
use super::lookahead::{Lookahead, first_best};
use super::worth::{Score, lands_in_play};
use crate::engine::{Choice, Decision, PlayerId, State};
use crate::host::{AtPriority, Fork, Game};
use crate::ir::{CardType, Step, Trait};

/// An action must gain this much over passing.
const LEAST_GAIN: Score = 0.05;
/// An instant that gains less is kept for an opponent's turn, and its mana with it.
const WORTH_OWN_TURN: Score = 2.5;
const MOST_ACTIONS_TRIED: usize = 24;

/// The actions to think about now. Mana abilities are left to the payment of costs.
pub(super) fn worth_trying(game: &Game, decision: &Decision) -> Vec<Choice> {
    let (state, program) = (game.state(), &game.library().catalog().program);
    let mut actions: Vec<Choice> = Vec::new();
    if !is_moment_to_act(state, decision.player) {
        return actions;
    }
    for option in decision.options.iter().filter(|option| **option != Choice::Pass) {
        if actions.iter().any(|other| are_alike(state, option, other)) {
            continue;
        }
        if let Choice::Activate { source, index } = *option
            && game.activated(source, index).is_none_or(|def| program[def].derived.mana_ability)
        {
            continue;
        }
        actions.push(option.clone());
    }
    actions.truncate(MOST_ACTIONS_TRIED);
    actions
}

fn is_moment_to_act(state: &State, me: PlayerId) -> bool {
    if let Some(top) = state.stack.last() {
        return state.controller(*top) != me;
    }
    let (is_my_turn, in_combat) = (state.turn.active == me, !state.turn.attackers.is_empty());
    match state.turn.step {
        Step::FirstMain | Step::LaterMain => is_my_turn,
        Step::BeginCombat | Step::End => !is_my_turn,
        Step::Attackers => !is_my_turn && in_combat,
        Step::Blockers => in_combat,
        _ => false,
    }
}

/// The action to take, if any is better than passing.
pub(super) fn best_action(fork: &Fork, me: PlayerId, actions: &[Choice]) -> Option<Choice> {
    let mut lookahead = Lookahead::new(fork, me);
    if let Some(land) = best_land(&mut lookahead, fork, actions) {
        return Some(land.clone());
    }
    let passing = lookahead.value(fork, &Choice::Pass)?;
    let gain_of = |action| Some((action, lookahead.value(fork, action)? - passing));
    let mut gains: Vec<_> = actions.iter().filter_map(gain_of).collect();
    gains.retain(|(_, gain)| *gain > LEAST_GAIN);
    let (state, mut later) = (fork.state(), None);
    let urgency = |(action, gain): &(&Choice, Score)| gain + development(state, action);
    gains.sort_by(|a, b| urgency(b).total_cmp(&urgency(a)));
    let is_due = |(action, gain): &&(&Choice, Score)| {
        if let Choice::Cast(card) = action {
            let is_quick = state.characteristics(*card).is(CardType::Instant)
                || state.has_trait(*card, Trait::InstantTiming);
            if !is_quick {
                return true;
            }
            if is_idle_main_phase(state, me) && *gain < WORTH_OWN_TURN {
                return false;
            }
        }
        // What will be as good later in the turn waits, for then more is known.
        let later = later.get_or_insert_with(|| next_moment(&lookahead, state, me)).as_ref();
        let postponed = later
            .filter(|later| later.decision().is_some_and(|open| open.options.contains(action)))
            .and_then(|later| lookahead.value(later, action));
        postponed.is_none_or(|value| value < passing + gain - LEAST_GAIN)
    };
    gains.iter().find(is_due).map(|(action, _)| (*action).clone())
}

/// A permanent pays again in each turn after this one, so it has first call on the mana.
fn development(state: &State, action: &Choice) -> Score {
    let Choice::Cast(card) = action else { return 0.0 };
    match state.characteristics(*card) {
        now if now.is(CardType::Creature) => 1.0 + 0.4 * now.mana_value.min(8) as Score,
        now if now.is_permanent_type() => 0.5,
        _ => 0.0,
    }
}

fn is_idle_main_phase(state: &State, me: PlayerId) -> bool {
    // Mana in the pool is lost if it is kept.
    state.turn.active == me
        && state.turn.step.is_main()
        && state.stack.is_empty()
        && state.player(me).pool.is_empty()
}

/// The next moment to act in this turn, if everyone passes.
fn next_moment<'a>(lookahead: &Lookahead<'a>, now: &State, me: PlayerId) -> Option<Fork<'a>> {
    lookahead.next_priority(&Choice::Pass, &|state, player| match player == me {
        _ if state.turn.number != now.turn.number => AtPriority::Halt,
        true if state.stack.is_empty() && is_moment_to_act(state, me) => AtPriority::Ask,
        _ => AtPriority::Pass,
    })
}

/// The land that allows the most this turn, and then one that enters tapped or adds a colour.
fn best_land<'c>(
    lookahead: &mut Lookahead,
    fork: &Fork,
    actions: &'c [Choice],
) -> Option<&'c Choice> {
    let (now, me) = (fork.state(), lookahead.judge.me);
    // A spell with a land on its back has to earn its place like any other action.
    let is_land = |action: &&Choice| match action {
        Choice::Play { card, .. } => now.characteristics(*card).is(CardType::Land),
        _ => false,
    };
    let lands: Vec<_> = actions.iter().filter(is_land).collect();
    if lands.len() < 2 {
        return lands.first().copied();
    }
    let until_settled = |state: &State, _| match state.stack.is_empty() {
        _ if (state.turn.number, state.turn.step) != (now.turn.number, now.turn.step) => {
            AtPriority::Halt
        }
        true => AtPriority::Ask,
        false => AtPriority::Pass,
    };
    lookahead.judge.minds_colors = true;
    let score = |land: &&'c Choice| {
        let after = lookahead.next_priority(land, &until_settled);
        let after = after.filter(|after| after.decision().is_some_and(|open| open.player == me));
        let tempo = after.map_or(0.1, |after| {
            let (state, options) = (after.state(), after.decision().map(|open| &open.options));
            let cost = |option: &Choice| match option {
                Choice::Cast(card) => state.mana_value(*card),
                _ => 0,
            };
            let untapped = lands_in_play(state, me).filter(|id| !state.object(*id).tapped).count();
            let wanted: i64 = options.into_iter().flatten().map(cost).sum();
            wanted.min(untapped as i64) as Score - 0.2 * untapped as Score
        });
        let (Choice::Play { card, .. }, value) = (land, lookahead.value(fork, land)?) else {
            return None;
        };
        // One that is elsewhere may not stay playable.
        let is_in_hand = now.player(me).hand.contains(card);
        Some((*land, value + tempo + if is_in_hand { 0.0 } else { 0.5 }))
    };
    let best = first_best(lands.iter().filter_map(score));
    lookahead.judge.minds_colors = false;
    best.map(|(land, _)| land)
}
