//! A game's history as data, for one viewer.

use super::log::Teller;
use super::{Game, Value, Viewer};
use crate::engine::{self, ObjectId, PlayerId};
use crate::ir::{Closed, EventKind, Field, Word, Zone};
use serde::Serialize;
use std::collections::BTreeMap;

/// Something that happened in a game.
///
/// Its kind and fields are those that scripts watch for, such as `damage` with `from`, `to` and
/// `amount`; the standard library's reference lists them. A script can declare more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: String,
    /// The details. A field that is false or has no value is left out.
    pub fields: BTreeMap<String, Value>,
    /// Its line in the game's log, if it has one. The wording may change between versions.
    pub text: Option<String>,
}

impl Game {
    /// How many events there have been. Every viewer sees the same number.
    pub fn event_count(&self) -> usize {
        self.state().history.len()
    }

    /// The events after the first `since`, oldest first, with only what a viewer may know of each.
    /// To follow a game, pass the [`event_count`](Game::event_count) of the time before.
    pub fn events(&self, viewer: impl Into<Viewer>, since: usize) -> Vec<Event> {
        let (eyes, program) = (viewer.into().eyes(), &self.library().catalog().program);
        let events = self.history_from(since);
        let mut teller = Teller::new(self, eyes, &events);
        let export = |(at, event): (usize, &&engine::Event)| {
            let fields = event.fields().filter_map(|(field, value)| {
                let value = self.export(value, event, eyes, shows(event, field))?;
                Some((program.fields.word(field.0).to_owned(), value))
            });
            let kind = self.event_name(event.kind).to_owned();
            Event { kind, fields: fields.collect(), text: teller.tell(at) }
        };
        events.iter().enumerate().map(export).collect()
    }

    /// As scripts write it. The program tells namesakes apart by a number after the name.
    pub(super) fn event_name(&self, kind: EventKind) -> &str {
        let unique = self.library().catalog().program.events.word(kind.0);
        unique.split(' ').next().unwrap_or_default()
    }

    /// A hand is revealed by name, as its own order is that in which it was drawn.
    pub(super) fn history_from(&self, since: usize) -> Vec<&engine::Event> {
        let shown_from_hand = |event: &engine::Event| {
            let card = self.view(event.what().filter(|_| event.kind == EventKind::REVEALS)?);
            card.name().filter(|_| card.zone() == Zone::Hand)
        };
        let mut events: Vec<_> = self.state().since(since).collect();
        for run in events.chunk_by_mut(|one, next| {
            one.batch == next.batch && shown_from_hand(one).and(shown_from_hand(next)).is_some()
        }) {
            run.sort_by_key(|event| shown_from_hand(event));
        }
        events
    }

    /// Whether an event may name an object to a viewer. A card in a library or another's hand goes
    /// unnamed even if it is known now, which would tell when it was drawn.
    pub(super) fn was_in_sight(
        &self,
        id: ObjectId,
        event: &engine::Event,
        eyes: Option<PlayerId>,
    ) -> bool {
        let (state, object) = (self.state(), self.state().object(id));
        let knew = |viewer: PlayerId| match event.snapshot(id) {
            Some(seen) => seen.known_to.is_none_or(|bits| {
                bits == u8::MAX || bits.checked_shr(viewer.0.into()).is_some_and(|it| it & 1 != 0)
            }),
            // It may have been revealed since, as it left.
            None if object.zone == Zone::Stack && object.face_down.is_some() => {
                object.controller == viewer
            }
            None => state.knows(viewer, id),
        };
        self.can_follow(id, eyes) && eyes.is_none_or(knew)
    }

    /// An object's name at the time of an event, unless it was face down.
    pub(super) fn name_then<'a>(
        &'a self,
        id: ObjectId,
        event: &'a engine::Event,
    ) -> Option<&'a str> {
        let now = || self.state().characteristics(id);
        event.snapshot(id).map_or_else(now, |seen| &seen.characteristics).name.as_deref()
    }

    fn export(
        &self,
        value: &engine::Value,
        event: &engine::Event,
        eyes: Option<PlayerId>,
        shown: bool,
    ) -> Option<Value> {
        use engine::Value as Inner;
        Some(match value {
            Inner::Bool(true) => Value::Bool(true),
            Inner::Int(number) => Value::Int(*number),
            Inner::Player(player) => Value::Player(*player),
            Inner::Object(id) => {
                let object = self.state().object(*id);
                let is_named = self.was_in_sight(*id, event, eyes)
                    || shown && (object.zone.is_hidden() || event.kind == EventKind::REVEALS);
                let name = self.name_then(*id, event).or(object.printed.name.as_deref());
                Value::Object {
                    id: Some(*id).filter(|id| self.can_follow(*id, eyes)),
                    name: name.filter(|_| is_named).map(str::to_owned),
                }
            }
            Inner::List(items) => Value::List(
                items.iter().filter_map(|it| self.export(it, event, eyes, shown)).collect(),
            ),
            Inner::Mana(mana) => Value::Text(mana.to_string()),
            Inner::Name(name) => Value::Text(name.to_string()),
            Inner::Size(power, toughness) => Value::Text(format!("{power:+}/{toughness:+}")),
            Inner::OwnedZone(zone, _) => Value::Text(zone.to_string()),
            Inner::Word(word) => Value::Text(self.spelling(*word)?),
            _ => return None,
        })
    }

    fn spelling(&self, word: Word) -> Option<String> {
        let catalog = self.library().catalog();
        let program = &catalog.program;
        let spelling = match word {
            Word::Color(color) => color.word(),
            Word::CardType(kind) => kind.word(),
            Word::Supertype(kind) => kind.word(),
            Word::Zone(zone) => zone.word(),
            Word::Step(step) => step.word(),
            Word::Subtype(subtype) => program.subtypes.word(subtype.0),
            Word::Cause(cause) => program.causes.word(cause.0),
            Word::Keyword(keyword) => catalog.keyword_name(keyword),
            Word::Counter(counter) => return Some(program.counter_name(counter)),
            Word::Definition(card) => return Some(program[card].full_name()),
            _ => return None,
        };
        Some(spelling.to_owned())
    }
}

/// Whether an event shows everyone a card in a hidden zone (602.2a, 701.20a).
fn shows(event: &engine::Event, field: Field) -> bool {
    field == Field::WHAT
        && matches!(event.kind, EventKind::REVEALS | EventKind::PLAYS | EventKind::ACTIVATES)
}
