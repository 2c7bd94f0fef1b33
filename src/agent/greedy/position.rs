//! Scores a position for one player.

use super::worth::{self, AGGRESSION, FRESH_CARD, SPELL, Score, WIN, lands_in_play};
use crate::engine::{Engine, Flow, ObjectId, PlayerId, State, Status, Thing};
use crate::host::Fork;
use crate::ir::{CardType, Cause, Color, Counter, CounterName, EventKind, Field, Program, Set};

const LAND_IN_PLAY: Score = 1.0;
/// Only enough to break a tie.
const SPENT_LAND: Score = 0.01;
/// An emblem, the monarchy and the like.
const TITLE: Score = 3.5;
/// How much the known top cards of the library count, from the top.
const NEXT_DRAWS: [Score; 3] = [0.45, 0.3, 0.2];
const USUAL_DRAW: Score = 2.3;

/// Scores the positions that one decision may lead to.
pub(super) struct Judge<'a> {
    pub me: PlayerId,
    /// Whether to look at which colours the lands make, which is slow.
    pub minds_colors: bool,
    program: &'a Program,
    start: State,
}

impl<'a> Judge<'a> {
    pub fn new(fork: &Fork<'a>, me: PlayerId) -> Judge<'a> {
        let (program, start) = (&fork.catalog().program, fork.state().clone());
        Judge { me, minds_colors: false, program, start }
    }

    /// Whether the card was only a guess when the decision was put.
    pub fn is_guess(&self, state: &State, card: ObjectId) -> bool {
        let identity = state.object(card).identity;
        self.start.has_object(identity)
            && self.start.object(self.start.latest(identity)).known_to & (1 << self.me.0) == 0
    }

    pub fn score(&self, fork: &Fork) -> Score {
        let state = fork.state();
        match state.player(self.me).status {
            // The win may yet be stopped, so what else is gained still counts.
            Status::Won => {
                return WIN
                    + self.own_cards(state)
                    + self.holdings(state, &mut fork.rules(), self.me);
            }
            _ if state.flow == Flow::Over
                && !state.players.iter().any(|it| it.status == Status::Won) =>
            {
                return -50.0;
            }
            Status::Lost => return -WIN,
            Status::Playing => {}
        }
        let mut rules = fork.rules();
        let mut score = self.own_cards(state) + self.colors(state, &mut rules);
        for player in state.in_turn_order() {
            let (life, rest) = (life(state, player), self.holdings(state, &mut rules, player));
            if player == self.me {
                score += life + rest;
            } else {
                let hand = SPELL * state.player(player).hand.len() as Score;
                score -= AGGRESSION * life + rest + hand + 100.0;
            }
        }
        score
    }

    /// All that everyone can see of a player's side, but for their life.
    fn holdings(&self, state: &State, rules: &mut Engine, player: PlayerId) -> Score {
        let (mut score, mut lands) = (0.0, 0);
        for id in state.battlefield.iter().copied().filter(|id| state.controller(*id) == player) {
            let now = state.characteristics(id);
            let is_creature = now.is(CardType::Creature);
            let can_attack = is_creature && rules.could_attack(id, state.after(player));
            score += worth::permanent(state, self.program, id, can_attack);
            if now.is(CardType::Land) {
                lands += 1;
                score += LAND_IN_PLAY + worth::land(lands);
                score -= if state.object(id).tapped { SPENT_LAND } else { 0.0 };
            }
            if state.object(id).tapped && player == state.turn.active {
                // It has stayed tapped through its untap step.
                score -= 0.3 + if is_creature { 0.5 * now.power.clamp(0, 9) as Score } else { 0.0 };
            }
        }
        let zones = state.player(player);
        for id in zones.graveyard.iter() {
            score += worth::in_graveyard(state.characteristics(*id));
        }
        for id in zones.exile.iter().chain(&zones.command).copied() {
            if rules.could_play(player, id) {
                let card = state.characteristics(id);
                score += match card.is(CardType::Land) {
                    _ if self.is_guess(state, id) => 0.7 * FRESH_CARD,
                    true => 1.0,
                    false => 0.7 * worth::spell(card, self.program, lands),
                };
            }
        }
        let titles = state.notes.watchers.iter().map(|id| state.object(*id));
        score += TITLE * titles.filter(|o| o.is_rules() && o.owner == player).count() as Score;
        let cards_short = 10 - zones.library.len().min(10);
        score - 0.45 * (cards_short * cards_short) as Score
    }

    /// The hand, and the cards known to be drawn next.
    fn own_cards(&self, state: &State) -> Score {
        let draws = state
            .since(self.start.history.len())
            .filter(|event| event.kind == EventKind::MOVES && event.is_by(Cause::DRAWING));
        let drawn: Vec<_> = draws.filter_map(|event| event.get(Field::NOW).object()).collect();
        let mut lands = lands_in_play(state, self.me).count();
        let (mut score, mut spells) = (0.0, Vec::new());
        for id in state.player(self.me).hand.iter().copied() {
            let card = state.characteristics(id);
            if drawn.contains(&id) && self.is_guess(state, id) {
                score += FRESH_CARD;
            } else if card.is(CardType::Land) {
                lands += 1;
                score += worth::land(lands);
            } else {
                spells.push(card);
            }
        }
        // Counted as they were, or each land gained would seem to improve the whole hand.
        let had = worth::lands_of(&self.start, self.me);
        let mut worths =
            Vec::from_iter(spells.iter().map(|it| worth::spell(it, self.program, had)));
        worths.sort_by(|one, other| other.total_cmp(one));
        worths.iter_mut().skip(worth::USEFUL_SPELLS).for_each(|it| *it *= worth::SURPLUS);
        score += worths.iter().sum::<Score>();
        for (id, weight) in state.player(self.me).library.iter().zip(NEXT_DRAWS) {
            if state.object(*id).known_to & (1 << self.me.0) != 0 && !self.is_guess(state, *id) {
                let card = state.characteristics(*id);
                score += weight * (worth::if_drawn(card, self.program, lands) - USUAL_DRAW);
            }
        }
        score
    }

    fn colors(&self, state: &State, rules: &mut Engine) -> Score {
        if !self.minds_colors {
            return 0.0;
        }
        let zones = state.player(self.me);
        let mut lands: Vec<_> = lands_in_play(state, self.me).collect();
        let ready = rules.mana_types_of(&lands);
        lands.extend(zones.hand.iter().filter(|id| state.characteristics(**id).is(CardType::Land)));
        let in_time = rules.mana_types_of(&lands);
        let needs = |id: &ObjectId| {
            state
                .characteristics(*id)
                .mana_cost
                .as_ref()
                .map(|cost| cost.colors())
                .unwrap_or_default()
        };
        let is_met = |id: &ObjectId, by: Set<Color>| needs(id) & by == needs(id);
        let met = |by| zones.hand.iter().filter(|id| is_met(id, by)).count() as Score;
        let in_deck = zones.library.iter().fold(Set::default(), |all, id| all | needs(id));
        0.1 * (met(ready) + met(in_time)) + 0.15 * (in_deck & in_time).iter().count() as Score
    }
}

/// A player's life, less what poison and the coming attack threaten to take.
fn life(state: &State, player: PlayerId) -> Score {
    let total = state.player(player).life.max(1);
    let poison = state.counters(Thing::Player(player)).count(Counter::Named(CounterName::POISON));
    let poisoned = worth::life(20) - worth::life(20 - 2 * poison.min(9));
    let (mut powers, mut blockers) = (Vec::new(), 0);
    for id in state.battlefield.iter().copied().filter(|_| player != state.turn.active) {
        let now = state.characteristics(id);
        if now.is(CardType::Creature) && !state.object(id).tapped {
            match state.controller(id) {
                controller if controller == player => blockers += 1,
                controller if controller == state.turn.active => {
                    powers.push(now.power.clamp(0, 1_000));
                }
                _ => {}
            }
        }
    }
    powers.sort_unstable();
    let unblocked: i64 = powers.iter().rev().skip(blockers).sum();
    let threatened = worth::life(total) - worth::life((total - unblocked).max(1));
    let doomed = if unblocked >= total { 8.0 } else { 0.0 };
    worth::life(total) - poisoned - 0.3 * threatened - doomed
}
