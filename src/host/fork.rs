//! A game as one player can imagine it: a fork that holds nothing which they do not know.
//!
//! Their own unseen cards are dealt afresh from those that they know to be left in their deck.
//! Other players' unseen cards become blanks, and the random generator starts anew.

use super::Game;
use crate::engine::{
    Asks, Catalog, Characteristics, Choice, Decision, Driver, Engine, Flow, HostCall, ObjectId,
    PlayerId, Progress, Question, Random, Reply, State, Stop,
};
use crate::ir::{CardType, EventKind, Set, Zone};
use std::sync::Arc;

/// A fork for looking ahead. It is quicker than a [`Game`], as it can pass unasked.
#[derive(Clone)]
pub(crate) struct Fork<'a> {
    catalog: &'a Catalog,
    asks: Asks,
    progress: Progress,
    /// False if the open decision cannot be reached again without the true random generator.
    can_go_on: bool,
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
        let at = |state, can_go_on| {
            let progress = Progress { decision: Some(decision.clone()), ..Progress::at(state) };
            Fork { catalog, asks, progress, can_go_on }
        };
        if decision.question == Question::Priority && replies.is_empty() {
            return Some(at(disguised(checkpoint)?, true));
        }
        if checkpoint.random == truth.random {
            let start = (&disguised(checkpoint)?, replies.to_vec());
            let replayed =
                Engine::run_from(catalog, asks, start, &mut Passing(&|_, _| AtPriority::Halt));
            if let Some(progress) =
                replayed.ok().filter(|it| it.decision.as_ref() == Some(decision))
            {
                return Some(Fork { catalog, asks, progress, can_go_on: true });
            }
        }
        Some(at(disguised(truth)?, false))
    }
}

impl<'a> Fork<'a> {
    pub fn state(&self) -> &State {
        &self.progress.now
    }

    /// How many replies an answer would have to replay.
    pub fn replay_length(&self) -> usize {
        self.progress.replies.len()
    }

    pub fn catalog(&self) -> &'a Catalog {
        self.catalog
    }

    /// The open decision, unless the fork has halted or its game is over.
    pub fn decision(&self) -> Option<&Decision> {
        self.progress.decision.as_ref()
    }

    /// The rules, to put questions to about the present state.
    pub fn rules(&self) -> Engine<'a> {
        Engine::new(self.catalog, self.progress.now.clone(), Asks::default(), Vec::new())
    }

    /// The fork after one of the open decision's options, unless it cannot get there.
    pub fn after(
        &self,
        choice: &Choice,
        at_priority: &dyn Fn(&State, PlayerId) -> AtPriority,
    ) -> Option<Fork<'a>> {
        self.decision().filter(|_| self.can_go_on)?;
        let replies = self.progress.replies_and(Reply::Choice(choice.clone()));
        let start = (self.progress.checkpoint(), replies);
        let progress = Engine::run_from(self.catalog, self.asks, start, &mut Passing(at_priority));
        Some(Fork { progress: progress.ok()?, ..*self })
    }
}

struct Passing<'p>(&'p dyn Fn(&State, PlayerId) -> AtPriority);

impl Driver for Passing<'_> {
    type Error = ();

    fn goes_on(&mut self, engine: &mut Engine) -> bool {
        let Flow::Priority { player, .. } = engine.state.flow else { return true };
        let then = (self.0)(&engine.state, player);
        if then == AtPriority::Pass {
            engine.pass_unasked();
        }
        then != AtPriority::Halt
    }

    fn call(&mut self, _: &HostCall, _: &State) -> Result<Reply, ()> {
        Err(())
    }

    fn fail(&mut self, _: Stop, _: &State) {}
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
