//! Winning, losing, drawing and leaving the game (104, 800.4).

use crate::engine::*;
use crate::engine::{Scratch, State};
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
        self.end_game()
    }

    fn end_game<T>(&mut self) -> Run<T> {
        self.reveal_face_down(None);
        self.state.flow = Flow::Over;
        Err(Stop::GameOver)
    }

    /// 104.4b
    pub(in crate::engine) fn declare_draw<T>(&mut self) -> Run<T> {
        for player in self.state.in_turn_order() {
            self.state.player_mut(player).status = Status::Lost;
        }
        self.end_game()
    }

    /// The player leaves at once, whatever is going on (104.3a).
    pub(in crate::engine) fn concede(&mut self, player: PlayerId) -> Run<()> {
        self.conceded.push(player);
        self.keep_concessions()
    }

    /// Going back to an earlier moment of the step undoes no concession. Nothing can forbid or
    /// replace one (101.1).
    pub(in crate::engine) fn keep_concessions(&mut self) -> Run<()> {
        let leaving = self.conceded.iter().filter(|player| self.state.is_playing(**player));
        let events: Vec<_> = leaving.map(|player| Event::by(EventKind::LOSES, *player)).collect();
        if events.is_empty() {
            return Ok(());
        }
        if let Flow::Priority { player, .. } = self.state.flow {
            self.state.flow = Flow::Settle(player);
        }
        let fresh = Scratch { supposing: self.scratch.supposing, ..Scratch::default() };
        let outer = (std::mem::replace(&mut self.scratch, fresh), self.attempt.take());
        let left = self.notify(events);
        (self.scratch, self.attempt) = outer;
        left
    }

    /// Shows the face-down permanents and spells of a player who leaves, or at the end all (708.9).
    fn reveal_face_down(&mut self, owner: Option<PlayerId>) {
        let State { battlefield, stack, notes, .. } = &self.state;
        let objects = battlefield.iter().chain(stack).chain(&notes.phased_out).copied();
        let is_theirs = |id: &ObjectId| owner.is_none_or(|it| self.state.object(*id).owner == it);
        let events: Vec<_> =
            objects.filter(is_theirs).filter_map(|id| self.unmasking(id)).collect();
        for mut event in events {
            event.batch = self.state.tick();
            event.what().into_iter().for_each(|id| self.state.object_mut(id).known_to = u8::MAX);
            self.state.history.push(event);
        }
    }

    /// Its owner reveals it, if it is face down.
    pub(in crate::engine) fn unmasking(&self, id: ObjectId) -> Option<Event> {
        let object = Some(self.state.object(id)).filter(|it| it.face_down.is_some())?;
        let is_in_play = matches!(object.zone, Zone::Battlefield | Zone::Stack);
        is_in_play.then(|| Event::of(EventKind::REVEALS, id).with(Field::WHO, object.owner))
    }

    /// 800.4a
    fn leave_game(&mut self, player: PlayerId) -> Run<()> {
        self.reveal_face_down(Some(player));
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
