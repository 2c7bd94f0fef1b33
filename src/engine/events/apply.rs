//! What each event does to the state.

use crate::engine::*;
use crate::ir::{EventKind as Kind, Field, Step, Zone};

impl Engine<'_> {
    /// Carries out an event, and says whether it counts as having happened. `moved` is what the
    /// event before it put in a new zone.
    pub(super) fn apply(
        &mut self,
        event: &mut Event,
        moved: Option<ObjectId>,
        follow_ups: &mut Vec<Event>,
    ) -> bool {
        match (event.kind, event.what(), event.who()) {
            (Kind::MOVES, ..) => return self.apply_move(event, follow_ups),
            (Kind::DAMAGE, ..) => self.apply_damage(event),
            (Kind::GETS_COUNTERS | Kind::LOSES_COUNTERS, ..) => return self.apply_counters(event),
            (Kind::PRODUCES, _, Some(player)) => self.apply_mana(player, event),
            (_, Some(id), _) => return self.apply_to_object(event, id),
            (_, None, Some(player)) => self.apply_to_player(event, player, moved),
            _ => {}
        }
        true
    }

    fn apply_to_player(&mut self, event: &mut Event, id: PlayerId, moved: Option<ObjectId>) {
        match event.kind {
            Kind::GAINS_LIFE | Kind::LOSES_LIFE => {
                let change =
                    if event.kind == Kind::GAINS_LIFE { event.amount() } else { -event.amount() };
                let player = self.state.player_mut(id);
                player.life = player.life.saturating_add(change);
                event.set(Field::TOTAL, player.life);
            }
            Kind::DRAWS => {
                let in_draw_step = self.state.turn.step == Step::Draw;
                let player = self.state.player_mut(id);
                player.cards_drawn += 1;
                player.drew_for_turn |= in_draw_step;
                event.set(Field::NOW, moved);
            }
            Kind::SHUFFLES => self.shuffle_library(id),
            Kind::LOSES | Kind::WINS => {
                let status = if event.kind == Kind::WINS { Status::Won } else { Status::Lost };
                self.state.player_mut(id).status = status;
                self.state.stale = true; // 800.4b
            }
            _ => {}
        }
    }

    fn apply_to_object(&mut self, event: &Event, id: ObjectId) -> bool {
        match event.kind {
            Kind::TAPS | Kind::UNTAPS => {
                let tapped = event.kind == Kind::TAPS;
                self.state.note_board_change();
                return std::mem::replace(&mut self.state.object_mut(id).tapped, tapped) != tapped;
            }
            Kind::REVEALS => {
                self.state.object_mut(id).known_to = u8::MAX;
                return true;
            }
            Kind::ATTACHES => {
                let stamp = self.state.tick(); // 613.7e
                self.state.object_mut(id).timestamp = stamp;
                self.state.attach(id, event.get(Field::TO).thing());
            }
            // One that has left keeps its last known host.
            Kind::DETACHES if self.state.object(id).departure.is_none() => {
                self.state.object_mut(id).host = None
            }
            Kind::TRANSFORMS => {
                let stamp = self.state.tick(); // 613.7g
                if self.state.object(id).merged.is_some() {
                    self.transform_components(id, stamp);
                    return true;
                }
                let catalog = self.catalog;
                let object = self.state.object_mut(id);
                object.face = 1 - object.face.min(1);
                (object.timestamp, object.transformed_at) = (stamp, stamp);
                if let Some(card) = object.card {
                    let face = catalog.face(card, object.face);
                    object.printed = if object.kind == crate::engine::Kind::Card {
                        face.clone()
                    } else {
                        face.as_copied()
                    };
                }
                if object.zone == Zone::Stack {
                    self.rewatch(id);
                    return false;
                }
            }
            Kind::TURNS_FACE_UP => {
                let stamp = self.state.tick(); // 613.7f
                let object = self.state.object_mut(id);
                (object.face_down, object.timestamp, object.known_to) = (None, stamp, u8::MAX);
            }
            Kind::PHASES_OUT => {
                self.state.remove_from_combat(id);
                self.state.object_mut(id).phased_out = event.get(Field::UNDER).player();
                remove_item(&mut self.state.battlefield, &id);
                self.state.notes_mut().phased_out.push(id);
            }
            Kind::PHASES_IN => {
                self.state.object_mut(id).phased_out = None;
                self.state.notes_mut().phased_out.retain(|other| *other != id);
                let at = self.state.battlefield.iter().position(|other| *other > id);
                self.state.place(id, at);
            }
            _ => return true,
        }
        self.state.stale = true;
        true
    }

    /// Has the abilities of a spell looked at again, after its face has changed.
    fn rewatch(&mut self, id: ObjectId) {
        if !self.state.notes.watchers.contains(&id) {
            self.state.notes_mut().watchers.push(id);
        }
        self.state.stale = true;
    }

    fn apply_counters(&mut self, event: &mut Event) -> bool {
        let (Some(thing), Some(kind)) =
            (event.get(Field::WHAT).thing(), event.get(Field::KIND).counter())
        else {
            return false;
        };
        let change = match event.kind {
            Kind::GETS_COUNTERS => event.amount(),
            _ => -event.amount().min(self.state.counters(thing).count(kind)),
        };
        let now = self.state.tick();
        let counters = match thing {
            Thing::Player(player) => &mut self.state.player_mut(player).counters,
            Thing::Object(object) if self.state.object(object).departure.is_some() => return false,
            Thing::Object(object) => &mut self.state.object_mut(object).counters,
        };
        event.set(Field::TOTAL, counters.change(kind, change, now));
        event.set(Field::AMOUNT, change.abs());
        self.state.stale = true;
        if let Thing::Player(player) = thing {
            self.give_rules_of_counter(player, kind);
        }
        change != 0
    }
}
