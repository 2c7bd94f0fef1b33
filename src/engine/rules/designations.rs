//! The rules that a player holds: designations, emblems, and those that come with counters.

use crate::engine::*;
use crate::ir::{CardId, CardRole, EventKind, Field, Word, Zone};
use std::sync::Arc;

impl Engine<'_> {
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
}
