//! A game as one player can imagine it: a fork that holds nothing which they do not know.
//!
//! Their own unseen cards are dealt afresh from those that they know to be left in their deck.
//! Other players' unseen cards become blanks, and the random generator starts anew.

use super::Game;
use crate::engine::{
    Asks, Catalog, Characteristics, Choice, Decision, Engine, Flow, ObjectId, PlayerId, Question,
    Random, Reply, State, Stop,
};
use crate::ir::{CardType, EventKind, Set, Zone};
use std::sync::Arc;

/// A fork for looking ahead. It is quicker than a [`Game`], as it can pass unasked.
#[derive(Clone)]
pub(crate) struct Fork<'a> {
    catalog: &'a Catalog,
    asks: Asks,
    /// `None` if the open decision cannot be reached again without the true random generator.
    checkpoint: Option<State>,
    replies: Vec<Reply>,
    now: State,
    decision: Option<Decision>,
}

/// What a fork does when a player gets priority.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AtPriority {
    Pass,
    Ask,
    /// Stop for good.
    Halt,
}

/// Blanks come in about the mix of a real deck, so that "until you reveal a land" ends.
const BLANKS: [CardType; 5] =
    [CardType::Creature, CardType::Land, CardType::Sorcery, CardType::Creature, CardType::Land];

impl Game {
    /// The game at its open decision, with whatever `viewer` does not know made up from `seed`.
    pub(crate) fn imagined_by(&self, viewer: PlayerId, seed: u64) -> Option<Fork<'_>> {
        let (catalog, truth, decision) = (self.library().catalog(), self.state(), self.decision()?);
        let (checkpoint, replies, asks) = self.resumption();
        let disguised = |state: &State| disguise(catalog, state.clone(), truth, viewer, seed);
        let mut fork = Fork {
            catalog,
            asks,
            checkpoint: None,
            replies: Vec::new(),
            now: State::clone(truth),
            decision: Some(decision.clone()),
        };
        if decision.question == Question::Priority && replies.is_empty() {
            fork.now = disguised(checkpoint)?;
            fork.checkpoint = Some(fork.now.clone());
            return Some(fork);
        }
        if checkpoint.random == truth.random {
            let mut replayed = fork.clone();
            let halt = |_: &State, _| AtPriority::Halt;
            replayed.run(disguised(checkpoint)?, replies.to_vec(), &halt);
            if replayed.decision == fork.decision {
                return Some(replayed);
            }
        }
        fork.now = disguised(truth)?;
        Some(fork)
    }
}

impl<'a> Fork<'a> {
    pub fn state(&self) -> &State {
        &self.now
    }

    pub fn catalog(&self) -> &'a Catalog {
        self.catalog
    }

    /// The open decision, unless the fork has halted or its game is over.
    pub fn decision(&self) -> Option<&Decision> {
        self.decision.as_ref()
    }

    /// The rules, to put questions to about the present state.
    pub fn rules(&self) -> Engine<'a> {
        Engine::new(self.catalog, self.now.clone(), Asks::default(), Vec::new())
    }

    /// The fork after one of the open decision's options, unless it cannot get there.
    pub fn after(
        &self,
        choice: &Choice,
        at_priority: &dyn Fn(&State, PlayerId) -> AtPriority,
    ) -> Option<Fork<'a>> {
        let mut replies = self.replies.clone();
        replies.push(Reply::Choice(choice.clone()));
        let mut next = Fork {
            checkpoint: None,
            replies: Vec::new(),
            now: self.now.clone(),
            decision: None,
            ..*self
        };
        next.run(self.checkpoint.clone()?, replies, at_priority).then_some(next)
    }

    /// Says whether it ran without a fault.
    fn run(
        &mut self,
        mut checkpoint: State,
        replies: Vec<Reply>,
        at_priority: &dyn Fn(&State, PlayerId) -> AtPriority,
    ) -> bool {
        let mut engine = Engine::new(self.catalog, checkpoint.clone(), self.asks, replies);
        self.decision = None;
        loop {
            match engine.step() {
                Ok(()) => engine.begin_step(),
                Err(Stop::GameOver) => break,
                Err(Stop::Ask(decision)) => {
                    (self.decision, self.checkpoint) = (Some(*decision), Some(checkpoint));
                    break;
                }
                Err(_) => return false,
            }
            if let Flow::Priority { player, .. } = engine.state.flow {
                match at_priority(&engine.state, player) {
                    AtPriority::Halt => break,
                    AtPriority::Ask => {}
                    AtPriority::Pass => {
                        // A recorded reply spares listing the legal actions.
                        engine.replies.push(Reply::Forced(Choice::Pass));
                        continue;
                    }
                }
            }
            checkpoint = engine.state.clone();
        }
        (self.now, self.replies) = (engine.state.clone(), std::mem::take(&mut engine.replies));
        true
    }
}

/// Replaces each card of `state` that the viewer has not come to know by the time of `truth`.
fn disguise(
    catalog: &Catalog,
    mut state: State,
    truth: &State,
    viewer: PlayerId,
    seed: u64,
) -> Option<State> {
    let is_unknown = |id: &ObjectId| {
        let successor = |id: &ObjectId| truth.object(*id).departure.as_ref()?.successor;
        std::iter::successors(Some(*id), successor)
            .all(|id| truth.object(id).known_to & (1 << viewer.0) == 0)
    };
    // A search shows cards, but not where in the library they are.
    if truth.since(state.history.len()).any(|event| event.kind == EventKind::SEARCHES) {
        for player in state.seats_from(viewer) {
            let mut cards: Vec<_> = state.player(player).library.iter().copied().collect();
            cards.sort_by_key(|id| (!is_unknown(id)).then(|| (state.object(*id).card, *id)));
            state.player_mut(player).library = cards.into_iter().collect();
        }
    }
    let mut unknown: Vec<ObjectId> = state.notes.phased_out.clone();
    unknown.extend(state.battlefield.iter().chain(&state.stack));
    for player in state.seats_from(viewer) {
        for zone in [Zone::Hand, Zone::Library, Zone::Exile, Zone::Command, Zone::Outside] {
            unknown.extend(state.zone(zone, player));
        }
    }
    unknown.retain(is_unknown);
    let own = unknown.iter().map(|id| state.object(*id)).filter(|card| card.owner == viewer);
    let mut unseen: Vec<_> = own.filter_map(|object| object.card).collect();
    unseen.sort_unstable();
    state.random = Random::new(seed);
    state.random.shuffle(&mut unseen);
    let blanks = BLANKS.map(|kind| {
        let types = Set::of(kind);
        Arc::new(Characteristics { types, power: 1, toughness: 1, ..Characteristics::default() })
    });
    state.notes_mut().watchers.retain(|id| !unknown.contains(id));
    for (id, blank) in unknown.into_iter().zip(blanks.iter().cycle()) {
        let object = state.object_mut(id);
        object.card = object.card.filter(|_| object.owner == viewer).and_then(|_| unseen.pop());
        object.face = 0;
        object.printed =
            object.card.map_or(blank, |card| catalog.printed(card, 0, object.zone)).clone();
        let zone = object.zone;
        if zone != Zone::Battlefield && object.base().summary.watches_from.contains(zone) {
            state.notes_mut().watchers.push(id);
        }
    }
    let mut engine = Engine::new(catalog, state, Asks::default(), Vec::new());
    engine.catch_up().ok()?;
    Some(engine.state.clone())
}
