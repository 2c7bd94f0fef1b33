//! Winning, losing, drawing and leaving the game (104, 800.4).

use crate::engine::*;
use crate::ir::{CardRole, Cause, EventKind, Field, Zone};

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
}
