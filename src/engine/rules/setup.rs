//! Setting up a position, and the start of a whole game (103).

use crate::engine::*;
use crate::ir::{CardId, Cause, Counter, EventKind, Field, Step, Zone};
use std::sync::Arc;

/// A position that has been checked: two to eight seats, and indices that are in range.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    pub seats: Vec<Seat>,
    /// In timestamp order. Libraries are top first, and graveyards bottom first.
    pub placements: Vec<Placement>,
    /// The step of the first seat's first turn to begin in. `None` shuffles and deals.
    pub start: Option<Step>,
    /// When dealing: who plays first. With `None`, a random player chooses (103.1).
    pub first: Option<PlayerId>,
    pub seed: u64,
}

impl Position {
    /// The object that each placement becomes.
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        let (mut in_game, mut outside) = (0.., [0; MOST_PLAYERS]);
        self.placements.iter().map(move |Placement { owner, zone, .. }| {
            if *zone != Zone::Outside {
                return ObjectId(in_game.next().unwrap_or_default());
            }
            outside[owner.seat()] += 1;
            ObjectId::of_sideboard(*owner, outside[owner.seat()] - 1)
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub name: String,
    pub life: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub card: CardId,
    pub owner: PlayerId,
    /// A card in the command zone is its owner's commander.
    pub zone: Zone,
    pub tapped: bool,
    /// It came under its controller's control this turn.
    pub new: bool,
    /// An object is named by the id that [`Position::ids`] gives it.
    pub host: Option<Thing>,
    pub counters: Vec<(Counter, i64)>,
}

impl Placement {
    pub fn new(card: CardId, owner: PlayerId, zone: Zone) -> Placement {
        Placement { card, owner, zone, tapped: false, new: false, host: None, counters: Vec::new() }
    }
}

const OPENING_HAND: usize = 7;

impl Engine<'_> {
    pub(crate) fn set_up(&mut self, position: &Position) -> Run<()> {
        // A game counts references to its own copy of a card, so that threads share no counter.
        let mut copied: Option<(&Arc<Characteristics>, Arc<Characteristics>)> = None;
        let mut hosts = Vec::new();
        for placement in &position.placements {
            let Placement { card, owner, zone, .. } = *placement;
            let original = self.catalog.printed(card, 0, zone);
            copied.take_if(|(last, _)| !Arc::ptr_eq(last, original));
            let copy = || (original, Arc::new(Characteristics::clone(original)));
            let printed = copied.get_or_insert_with(copy).1.clone();
            let object = Object {
                card: Some(card),
                tapped: placement.tapped,
                ..Object::new(Kind::Card, printed, owner, zone)
            };
            let id = if zone == Zone::Outside {
                self.state.add_to_sideboard(object)
            } else {
                let questions = original.summary.hidden_questions;
                if !questions.is_empty() {
                    self.state.player_mut(owner).hidden_questions |= questions;
                }
                self.state.add_object(object)
            };
            if original.summary.reads_mana_sources
                || original.has_other_face && self.catalog.face(card, 1).summary.reads_mana_sources
            {
                self.state.notes_mut().tracks_mana_sources = true;
            }
            if original.summary.traits.contains(crate::ir::Trait::MindsGraveyardOrder) {
                self.state.notes_mut().minds_graveyard_order = true;
            }
            self.state.place(id, None);
            hosts.extend(placement.host.map(|host| (id, host)));
            if zone == Zone::Command {
                self.state.player_mut(owner).commanders.push((id, 0));
            }
        }
        hosts.into_iter().for_each(|(id, host)| self.state.attach(id, Some(host)));
        self.with(|s| &mut s.quiet, true, |engine| engine.finish_set_up(position))
    }

    fn finish_set_up(&mut self, position: &Position) -> Run<()> {
        let has_commanders = self.state.players.iter().any(|it| !it.commanders.is_empty());
        for player in self.state.in_turn_order() {
            if position.start.is_some() {
                // A game that is under way began with the usual life (103.4).
                self.state.player_mut(player).starting_life = if has_commanders { 40 } else { 20 };
            }
            if !self.state.player(player).commanders.is_empty()
                && let Some(rules) = self.catalog.find_designation("commander_rules")
            {
                self.designate(player, rules)?;
            }
        }
        self.refresh()?;
        for (id, placement) in position.ids().zip(&position.placements) {
            if placement.zone == Zone::Battlefield {
                self.give_entering_counters(id)?;
            }
            if placement.new || !placement.counters.is_empty() {
                let object = self.state.object_mut(id);
                object.controlled_since = placement.new.into();
                for (kind, count) in &placement.counters {
                    object.counters.change(*kind, *count, object.timestamp);
                }
            }
        }
        self.state.stale = true;
        self.refresh()?;
        self.state.history = Table::default();
        match (position.start, position.first) {
            (Some(step), _) => self.begin_first_turn(PlayerId(0), step),
            (None, Some(first)) => self.state.turn_mut().extra_turns.push(first),
            (None, None) => {}
        }
        Ok(())
    }

    /// Tries a permanent's own ways of entering on a fork, and keeps only the counters.
    fn give_entering_counters(&mut self, id: ObjectId) -> Run<()> {
        let event = Event::of(EventKind::ARRIVES, id).with(Field::TO, Zone::Battlefield);
        let counters = self.on_a_fork(|engine| {
            engine.apply_own_replacements(event.clone())?;
            Ok(engine.state.object(id).counters.clone())
        })?;
        if !counters.is_empty() {
            self.state.object_mut(id).counters = counters;
        }
        Ok(())
    }

    pub(super) fn deal(&mut self) -> Run<()> {
        // A first player who was fixed beforehand waits in the list of turns.
        let first = match self.state.turn_mut().extra_turns.pop() {
            Some(first) => first,
            None => {
                let chooser = PlayerId(self.state.random.below(self.state.players.len()) as u8);
                let seats = self.state.seats_from(chooser).map(Value::Player).collect();
                self.choose_one(chooser, None, seats)?.player().unwrap_or(chooser)
            }
        };
        self.state.turn_mut().active = first;
        for player in self.state.in_turn_order() {
            // 103.2b
            for card in self.state.player(player).outside.clone() {
                if self
                    .state
                    .characteristics(card)
                    .summary
                    .own_replacements
                    .may_hold(EventKind::BEFORE_GAME)
                {
                    self.replace(Event::of(EventKind::BEFORE_GAME, card).with(Field::WHO, player))?;
                }
            }
        }
        for player in self.state.in_turn_order() {
            self.deal_hand(player)?;
        }
        self.take_mulligans()?;
        for player in self.state.in_turn_order() {
            for card in self.state.player(player).hand.clone() {
                let own = self.state.characteristics(card).summary.own_replacements;
                let asked = self.replayed;
                if own.may_hold(EventKind::OPENING_HAND) {
                    self.replace(
                        Event::of(EventKind::OPENING_HAND, card).with(Field::WHO, player),
                    )?;
                }
                if self.replayed == asked {
                    self.feign_question(player, EventKind::OPENING_HAND, Some(card))?;
                }
            }
        }
        self.begin_first_turn(first, Step::Untap);
        Ok(())
    }

    fn deal_hand(&mut self, player: PlayerId) -> Run<()> {
        let back = |card| Event::moving(card, Zone::Library, Cause::RULE);
        let hand = self.state.player(player).hand.iter().copied().map(back).collect();
        self.with(
            |s| &mut s.quiet,
            true,
            |engine| {
                engine.perform(hand)?;
                engine.shuffle_library(player);
                let top = engine.state.player(player).library.iter().take(OPENING_HAND);
                let cards = top.map(|card| Event::moving(*card, Zone::Hand, Cause::RULE)).collect();
                engine.perform(cards).map(drop)
            },
        )
    }

    /// The London mulligan (103.5).
    fn take_mulligans(&mut self) -> Run<()> {
        let free = usize::from(self.state.players.len() > 2); // 103.5c
        let mut undecided = self.state.in_turn_order();
        for round in 1..=OPENING_HAND + free {
            let mut again = arrayvec::ArrayVec::new();
            for player in undecided {
                let options = vec![Choice::No, Choice::Yes];
                if self.ask(player, Question::Mulligan, None, options)? == Choice::Yes {
                    again.push(player);
                }
            }
            for player in again.iter().copied() {
                self.notify(vec![Event::by(EventKind::MULLIGANS, player)])?;
                self.deal_hand(player)?;
                let hand =
                    self.state.player(player).hand.iter().map(|c| Value::Object(*c)).collect();
                let count = round - free.min(round);
                let buried = self.choose(player, Question::Choose, None, hand, (count, count))?;
                let bury = |card: &Value| {
                    let moving = Event::moving(card.object()?, Zone::Library, Cause::RULE);
                    Some(moving.with(Field::POSITION, -1_i64))
                };
                let moves = buried.iter().filter_map(bury).collect();
                self.with(|s| &mut s.quiet, true, |engine| engine.perform(moves))?;
            }
            undecided = again;
        }
        Ok(())
    }
}
