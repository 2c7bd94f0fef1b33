//! Winning, losing, drawing and leaving the game (104, 800.4), and what players hold.

use crate::engine::*;
use crate::ir::{CardId, CardRole, Cause, EventKind, Field, Word, Zone};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Resolutions with no choice and no headway, after which a loop that never repeats exactly is
/// taken to be endless.
const ENDLESS_RESOLUTIONS: u32 = 2000;
const ENDLESS_TURNS: u32 = 1000;

impl Engine<'_> {
    /// Ends the game if it is decided, and otherwise removes those who have lost.
    pub(in crate::engine) fn remove_losers(&mut self, events: &[Event]) -> Run<()> {
        self.end_if_decided()?;
        for player in events
            .iter()
            .filter(|event| event.kind == EventKind::LOSES)
            .filter_map(|event| event.who())
        {
            self.leave_game(player)?;
        }
        Ok(())
    }

    fn end_if_decided(&mut self) -> Run<()> {
        let playing = self.state.in_turn_order();
        let has_winner = self.state.players.iter().any(|player| player.status == Status::Won);
        if playing.len() > 1 && !has_winner {
            return Ok(());
        }
        for player in playing {
            self.state.player_mut(player).status =
                if has_winner { Status::Lost } else { Status::Won };
        }
        self.state.flow = Flow::Over;
        Err(Stop::GameOver)
    }

    /// 104.4b
    pub(super) fn declare_draw<T>(&mut self) -> Run<T> {
        for player in self.state.in_turn_order() {
            self.state.player_mut(player).status = Status::Lost;
        }
        self.state.flow = Flow::Over;
        Err(Stop::GameOver)
    }

    pub(in crate::engine) fn begin_conceding(&mut self, player: PlayerId) -> Run<()> {
        self.state.player_mut(player).conceding = true;
        self.state.notes_mut().someone_concedes = true;
        let staying = self
            .state
            .players
            .iter()
            .filter(|p| p.status == Status::Playing && !p.conceding)
            .count();
        if staying < 2 { self.finish_conceding() } else { Ok(()) }
    }

    /// Nothing can forbid or replace a concession (101.1).
    pub(super) fn finish_conceding(&mut self) -> Run<()> {
        self.state.notes_mut().someone_concedes = false;
        let mut events = Vec::new();
        for player in self.state.seats_from(PlayerId(0)) {
            if std::mem::take(&mut self.state.player_mut(player).conceding)
                && self.state.is_playing(player)
            {
                events.push(Event::by(EventKind::LOSES, player));
            }
        }
        if let Flow::Priority { player, .. } = self.state.flow {
            self.state.flow = Flow::Settle(player);
        }
        self.notify(events)
    }

    /// 800.4a
    fn leave_game(&mut self, player: PlayerId) -> Run<()> {
        let zones = [
            Zone::Battlefield,
            Zone::Stack,
            Zone::Hand,
            Zone::Library,
            Zone::Graveyard,
            Zone::Exile,
            Zone::Command,
        ];
        let listed = zones
            .into_iter()
            .flat_map(|zone| self.state.zone(zone, player))
            .chain(&self.state.notes.phased_out);
        let leave = |id: &ObjectId| {
            Event::moving(*id, Zone::Outside, Cause::RULE)
                .with(Field::FROM, self.state.object(*id).zone)
        };
        let leaving =
            listed.filter(|id| self.state.object(**id).owner == player).map(leave).collect();
        self.state.stale = true;
        self.notify(leaving)?;
        for id in self.state.notes.watchers.clone() {
            let object = self.state.object(id);
            if object.is_rules() && object.owner == player {
                let unique = object.card.filter(|title| {
                    self.program[*title].role == CardRole::Designation { unique: true }
                });
                self.state.retire(id, None, 0, 0);
                // 725.4, 726.4
                if let (Some(title), Some(heir)) = (unique, self.state.in_turn_order().first()) {
                    self.designate(*heir, title)?;
                }
            }
        }
        self.refresh()?;
        self.exile_orphans()
    }

    /// Exiles what a departed player would control (800.4a, 800.4c).
    pub(super) fn exile_orphans(&mut self) -> Run<()> {
        let objects = self.state.battlefield.iter().chain(&self.state.stack);
        let orphans = objects.filter(|id| !self.state.is_playing(self.state.controller(**id)));
        self.perform(orphans.map(|id| Event::moving(*id, Zone::Exile, Cause::RULE)).collect())
            .map(drop)
    }

    pub(in crate::engine) fn designations(&self, title: CardId) -> Vec<ObjectId> {
        let is_it = |id: &&ObjectId| {
            self.state.object(**id).kind == Kind::Designation
                && self.state.object(**id).card == Some(title)
        };
        self.state.notes.watchers.iter().filter(is_it).copied().collect()
    }

    pub(in crate::engine) fn designate(&mut self, player: PlayerId, title: CardId) -> Run<()> {
        let proposal =
            Event::by(EventKind::DESIGNATED, player).with(Field::TITLE, Word::Definition(title));
        let Some(event) = self.replace(proposal)? else { return Ok(()) };
        let held = self.designations(title);
        if !held.iter().any(|id| self.state.object(*id).owner == player) {
            if self.program[title].role == (CardRole::Designation { unique: true }) {
                held.into_iter().for_each(|id| self.state.retire(id, None, 0, 0));
            }
            let rules = Object::new(
                Kind::Designation,
                self.catalog.face(title, 0).clone(),
                player,
                Zone::Command,
            );
            let id = self.state.add_object(Object { card: Some(title), ..rules });
            self.state.place(id, None);
        }
        self.notify(vec![event])
    }

    /// A player has the rules that come with a kind of counter while they have any (122.1).
    pub(in crate::engine) fn give_rules_of_counter(
        &mut self,
        player: PlayerId,
        kind: crate::ir::Counter,
    ) {
        let abilities = self.counter_abilities(kind, false);
        if abilities.is_empty() {
            return;
        }
        let mut printed = Characteristics {
            name: Some(self.program.counter_name(kind).into()),
            ..Characteristics::default()
        };
        printed.edit_abilities(self.program, |all| *all = abilities);
        let is_it = |id: &&ObjectId| {
            let object = self.state.object(**id);
            object.kind == Kind::Designation && object.owner == player && *object.printed == printed
        };
        match (
            self.state.notes.watchers.iter().find(is_it).copied(),
            self.state.player(player).counters.count(kind),
        ) {
            (Some(rules), 0) => self.state.retire(rules, None, 0, 0),
            (None, 1..) => {
                let id = self.state.add_object(Object::new(
                    Kind::Designation,
                    Arc::new(printed),
                    player,
                    Zone::Command,
                ));
                self.state.place(id, None);
            }
            _ => {}
        }
    }

    pub(in crate::engine) fn give_emblem(&mut self, player: PlayerId, abilities: &Value) {
        let mut printed = (*self.form_of(abilities, false).characteristics).clone();
        printed.name = Some("Emblem".into());
        let id = self.state.add_object(Object::new(
            Kind::Emblem,
            Arc::new(printed),
            player,
            Zone::Command,
        ));
        self.state.place(id, None);
    }

    /// A player had a real choice. Unless it was `idle`, what is going on is not a mandatory loop.
    pub(in crate::engine) fn note_choice(&mut self, idle: bool) {
        let watch = self.state.notes.loop_watch;
        let fresh = if idle { LoopWatch { idle_turns: 0, ..watch } } else { LoopWatch::default() };
        if watch != fresh {
            self.state.notes_mut().loop_watch = fresh;
        }
    }

    /// A game is drawn when resolutions bring it back to a position that it was in (104.4b).
    pub(super) fn watch_for_loop(&mut self) -> Run<()> {
        let (mut watch, height) = (self.state.notes.loop_watch, self.state.stack.len());
        if watch.resolutions == 0 || height < watch.lowest_stack {
            watch = LoopWatch {
                lowest_stack: height,
                idle_turns: watch.idle_turns,
                ..LoopWatch::default()
            };
        }
        watch.resolutions += 1;
        if watch.resolutions >= 16 {
            let fingerprint = self.fingerprint();
            if fingerprint == watch.fingerprint || watch.resolutions > ENDLESS_RESOLUTIONS {
                return self.declare_draw();
            }
            if watch.resolutions.is_power_of_two() {
                watch.fingerprint = fingerprint;
            }
        }
        self.state.notes_mut().loop_watch = watch;
        Ok(())
    }

    pub(super) fn watch_for_idle_turns(&mut self) -> Run<()> {
        self.state.notes_mut().loop_watch.idle_turns += 1;
        if self.state.notes.loop_watch.idle_turns > ENDLESS_TURNS {
            self.declare_draw()
        } else {
            Ok(())
        }
    }

    /// A digest of the position that does not depend on which incarnations are in it.
    fn fingerprint(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        let counters = |thing| {
            self.state
                .counters(thing)
                .iter()
                .map(|(kind, count, _)| (kind, count))
                .collect::<Vec<_>>()
        };
        for (seat, player) in self.state.seats_from(PlayerId(0)).zip(&self.state.players) {
            let sizes =
                [&player.library, &player.hand, &player.graveyard, &player.exile].map(Shared::len);
            (player.life, sizes, counters(Thing::Player(seat)), player.pooled_mana())
                .hash(&mut hasher);
        }
        for id in self.state.battlefield.iter().chain(&self.state.stack) {
            let (object, now) = (self.state.object(*id), self.state.characteristics(*id));
            let ability = object.stack.as_ref().map(|entry| entry.ability);
            (
                &now.name,
                now.power,
                now.toughness,
                object.controller,
                object.tapped,
                object.damage,
                ability,
            )
                .hash(&mut hasher);
            counters(Thing::Object(*id)).hash(&mut hasher);
        }
        self.state.random.clone().below(usize::MAX).hash(&mut hasher);
        hasher.finish()
    }
}
