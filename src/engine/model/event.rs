//! An event, proposed or past.

use super::{Bound, Held, ObjectId, PlayerId, Value};
use crate::ir::{Cause, EventKind, Field, Zone};
use smallvec::SmallVec;
use std::sync::Arc;

/// Its clones share their details until one is changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event(Held<Details>);

impl std::ops::Deref for Event {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Event {
    #[inline]
    fn deref_mut(&mut self) -> &mut Details {
        Held::make_mut(&mut self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    pub kind: EventKind,
    fields: SmallVec<[(Field, Value); 7]>,
    /// The clock when it happened. Simultaneous events share it.
    pub batch: u32,
    /// The action, of several merged into one batch, whose result this is.
    pub part: Option<u32>,
    /// The face that is up once a card has moved.
    pub face: u8,
    /// The lineage of the ability that caused it.
    pub lineage: u32,
    /// Code that runs as a permanent enters.
    pub on_entry: Option<Arc<Bound>>,
    /// The replacement effects that have had their one chance at it (614.5).
    pub replaced_by: Vec<ListenerKey>,
    /// Its objects as they were just after it, for those who look back on it (608.2i).
    pub seen: SmallVec<[Sighting; 1]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub id: ObjectId,
    pub characteristics: Arc<super::Characteristics>,
    pub controller: PlayerId,
}

/// Names one trigger, replacement or rule for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ListenerKey {
    Ability { object: ObjectId, def: u32, scope: u32, copy: u16, clause: u16 },
    Effect { stamp: u32, clause: u16 },
}

impl Event {
    pub fn new(kind: EventKind) -> Event {
        Event(Held::new(Details {
            kind,
            fields: SmallVec::new(),
            batch: 0,
            part: None,
            face: 0,
            lineage: 0,
            on_entry: None,
            replaced_by: Vec::new(),
            seen: SmallVec::new(),
        }))
    }

    #[inline]
    pub fn of(kind: EventKind, what: impl Into<Value>) -> Event {
        Event::new(kind).with(Field::WHAT, what)
    }

    #[inline]
    pub fn by(kind: EventKind, who: PlayerId) -> Event {
        Event::new(kind).with(Field::WHO, who)
    }

    /// A move. Where it is from is filled in when it is proposed.
    pub fn moving(what: ObjectId, to: Zone, cause: Cause) -> Event {
        Event::of(EventKind::MOVES, what).with(Field::TO, to).with(Field::BY, cause)
    }

    #[inline]
    pub fn with(mut self, field: Field, value: impl Into<Value>) -> Event {
        self.set(field, value);
        self
    }

    #[inline]
    pub fn set(&mut self, field: Field, value: impl Into<Value>) {
        let fields = &mut self.fields;
        match (fields.iter_mut().find(|(held, _)| *held == field), value.into()) {
            (Some(entry), value) => entry.1 = value,
            (None, Value::Nothing | Value::Bool(false)) => {}
            (None, value) => fields.push((field, value)),
        }
    }

    /// A flag that is not set reads as absent, which is false.
    pub fn get(&self, field: Field) -> &Value {
        self.fields
            .iter()
            .find(|(held, _)| *held == field)
            .map_or(&Value::Nothing, |entry| &entry.1)
    }

    pub fn fields(&self) -> impl Iterator<Item = (Field, &Value)> {
        self.fields.iter().map(|(field, value)| (*field, value))
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.fields.iter().filter_map(|(_, value)| value.object())
    }

    pub fn what(&self) -> Option<ObjectId> {
        self.get(Field::WHAT).object()
    }

    pub fn who(&self) -> Option<PlayerId> {
        self.get(Field::WHO).player()
    }

    pub fn amount(&self) -> i64 {
        self.get(Field::AMOUNT).int()
    }

    pub fn flag(&self, field: Field) -> bool {
        self.get(field).is_true()
    }

    pub fn is_by(&self, cause: Cause) -> bool {
        *self.get(Field::BY) == cause.into()
    }

    /// What an action gives for this event.
    pub fn result(&self) -> &Value {
        match self.kind {
            EventKind::MOVES => self.get(Field::NOW),
            EventKind::DAMAGE => self.get(Field::TO),
            _ if self.get(Field::WHAT).is_nothing() => self.get(Field::WHO),
            _ => self.get(Field::WHAT),
        }
    }
}
