//! An event, proposed or past.

use super::{Bound, CowBox, ObjectId, PlayerId, Value, make_mut};
use crate::ir::{Cause, EventKind, Field, Zone};
use smallvec::SmallVec;
use std::mem::ManuallyDrop;
use std::sync::Arc;

const COMMON_FIELDS: usize = 8;

/// Its clones share their details until one is changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event(CowBox<Details>);

impl std::ops::Deref for Event {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Event {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Details {
        make_mut(&mut self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    pub kind: EventKind,
    /// The first fields of the vocabulary, which most events have some of.
    common: Common,
    rest: SmallVec<[(Field, Value); 2]>,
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
    pub seen: SmallVec<[Snapshot; 1]>,
}

/// Few of these values hold anything to free, so it does not make a call to drop each.
#[derive(Clone, Debug, PartialEq)]
struct Common(ManuallyDrop<[Value; COMMON_FIELDS]>);

impl Drop for Common {
    #[inline]
    fn drop(&mut self) {
        use Value::{Int, Nothing, Object, Player, Word};
        for value in &mut *self.0 {
            if !matches!(value, Nothing | Int(_) | Player(_) | Object(_) | Word(_)) {
                *value = Nothing;
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    pub id: ObjectId,
    pub characteristics: Arc<super::Characteristics>,
    pub controller: PlayerId,
    /// If it was face down, who knew which card it was, one bit each.
    pub known_to: Option<u8>,
}

/// Names one trigger, replacement or rule for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ListenerKey {
    Ability { object: ObjectId, def: u32, scope: u32, copy: u16, clause: u16 },
    Effect { stamp: u32, clause: u16 },
}

impl Event {
    #[inline]
    pub fn new(kind: EventKind) -> Event {
        Event(CowBox::new(Details {
            kind,
            common: Common(ManuallyDrop::new([const { Value::Nothing }; COMMON_FIELDS])),
            rest: SmallVec::new(),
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

    #[inline(always)]
    pub fn with(mut self, field: Field, value: impl Into<Value>) -> Event {
        self.set(field, value);
        self
    }

    /// A flag that is false is left out.
    #[inline(always)]
    pub fn set(&mut self, field: Field, value: impl Into<Value>) {
        match (self.common.0.get_mut(usize::from(field.0)), value.into()) {
            (Some(Value::Nothing), Value::Bool(false)) => {}
            // There is nothing to drop, which spares a call.
            (Some(slot @ Value::Nothing), value) => {
                std::mem::forget(std::mem::replace(slot, value))
            }
            (Some(slot), value) => *slot = value,
            (None, value) => self.set_rare(field, value),
        }
    }

    #[inline]
    fn set_rare(&mut self, field: Field, value: Value) {
        let rest = &mut self.rest;
        match (rest.iter_mut().find(|(held, _)| *held == field), value) {
            (Some(entry), value) => entry.1 = value,
            (None, Value::Nothing | Value::Bool(false)) => {}
            (None, value) => rest.push((field, value)),
        }
    }

    /// A flag that is not set reads as absent, which is false.
    #[inline(always)]
    pub fn get(&self, field: Field) -> &Value {
        self.common.0.get(usize::from(field.0)).unwrap_or_else(|| {
            self.rest
                .iter()
                .find(|(held, _)| *held == field)
                .map_or(&Value::Nothing, |entry| &entry.1)
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = (Field, &Value)> {
        let common = (0..).map(Field).zip(&*self.common.0).filter(|(_, value)| !value.is_nothing());
        common.chain(self.rest.iter().map(|(field, value)| (*field, value)))
    }

    #[inline(always)]
    pub fn each_object(&self, mut visit: impl FnMut(ObjectId)) {
        let Details { common, rest, .. } = &**self;
        for value in &*common.0 {
            if let Some(id) = value.object() {
                visit(id);
            }
        }
        for (_, value) in rest {
            if let Some(id) = value.object() {
                visit(id);
            }
        }
    }

    #[inline]
    pub fn what(&self) -> Option<ObjectId> {
        self.get(Field::WHAT).object()
    }

    #[inline]
    pub fn who(&self) -> Option<PlayerId> {
        self.get(Field::WHO).player()
    }

    #[inline]
    pub fn amount(&self) -> i64 {
        self.get(Field::AMOUNT).int()
    }

    pub fn snapshot(&self, id: ObjectId) -> Option<&Snapshot> {
        self.seen.iter().find(|seen| seen.id == id)
    }

    pub fn flag(&self, field: Field) -> bool {
        self.get(field).is_true()
    }

    pub fn is_entering_as_blocker(&self) -> bool {
        self.kind == EventKind::BLOCKS && self.flag(Field::BY_EFFECT)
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
