//! What scripts compute with, and the frames that they run in.

use super::{Ability, Event, Form};
use crate::ir::{AbilityId, Counter, KeywordId, Local, Mana, NodeId, Word, Zone};
use std::sync::Arc;

/// One incarnation of an object. A card that changes zones gets a new id (400.7).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u32);

/// The cards of sideboards are numbered apart, so that no other id tells how many there are.
const FIRST_SIDEBOARD_ID: u32 = 1 << 29;
const SIDEBOARD_BITS: u32 = 24;

impl ObjectId {
    pub(crate) fn of_sideboard(owner: PlayerId, at: usize) -> ObjectId {
        ObjectId(FIRST_SIDEBOARD_ID + (u32::from(owner.0) << SIDEBOARD_BITS) + at as u32)
    }

    #[inline(always)]
    pub(super) fn in_sideboard(self) -> Option<(PlayerId, usize)> {
        let number = self.0.checked_sub(FIRST_SIDEBOARD_ID)?;
        Some((PlayerId((number >> SIDEBOARD_BITS) as u8), number as usize % (1 << SIDEBOARD_BITS)))
    }
}

/// A player, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub(crate) u8);

impl PlayerId {
    /// The player's place in turn order, from 0.
    pub fn seat(self) -> usize {
        usize::from(self.0)
    }
}

/// A player or an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Thing {
    /// A player.
    Player(PlayerId),
    /// An object.
    Object(ObjectId),
}

impl Thing {
    pub(in crate::engine) fn object(self) -> Option<ObjectId> {
        if let Thing::Object(id) = self { Some(id) } else { None }
    }
}

/// A number as a count of things, which is never negative (107.1b).
pub(crate) fn as_count(number: i64) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Size(i64, i64),
    Range(i64, i64),
    Player(PlayerId),
    Object(ObjectId),
    List(Arc<[Value]>),
    Mana(Arc<Mana>),
    Name(Arc<str>),
    Word(Word),
    OwnedZone(Zone, PlayerId),
    Event(Event),
    Abilities(Arc<[Ability]>),
    Form(Arc<Form>),
    /// A closure that captures nothing, and runs in its reader's context.
    Code(NodeId),
    Closure(Arc<Closure>),
}

macro_rules! values_from {
    ($($source:ty => $make:expr,)*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value { $make(source) }
        }
    )*};
}

values_from! {
    bool => Value::Bool,
    i64 => Value::Int,
    usize => |n: usize| Value::Int(n as i64),
    u32 => |n: u32| Value::Int(n.into()),
    PlayerId => Value::Player,
    ObjectId => Value::Object,
    Word => Value::Word,
    Mana => |mana| Value::Mana(Arc::new(mana)),
    Zone => |zone| Value::Word(Word::Zone(zone)),
    Counter => |counter| Value::Word(Word::Counter(counter)),
    crate::ir::Cause => |cause| Value::Word(Word::Cause(cause)),
    crate::ir::Step => |step| Value::Word(Word::Step(step)),
    crate::ir::Color => |color| Value::Word(Word::Color(color)),
    Thing => |thing| match thing {
        Thing::Player(player) => Value::Player(player),
        Thing::Object(object) => Value::Object(object),
    },
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Nothing, Into::into)
    }
}

/// Collects a flat list, without absent items.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        let mut items = items.into_iter().map(Into::into);
        let (first, second) = match items.next() {
            None => return Value::Nothing,
            Some(first) => (first, items.next()),
        };
        if second.is_none() && matches!(first, Value::Nothing | Value::Object(_) | Value::Player(_))
        {
            return first;
        }
        let mut flat = Vec::with_capacity(2 + items.size_hint().0);
        let rest = second.map(|second| [second].into_iter().chain(items));
        for item in [first].into_iter().chain(rest.into_iter().flatten()) {
            match item {
                Value::Nothing => {}
                Value::List(inner) => flat.extend(inner.iter().cloned()),
                single => flat.push(single),
            }
        }
        // A list of one word must stay a list: by itself, a word is a filter for objects.
        match flat[..] {
            [] | [Value::Object(_) | Value::Player(_)] => flat.pop().unwrap_or_default(),
            _ => Value::List(flat.into()),
        }
    }
}

impl Value {
    /// The value as a list: a single value is a list of one, and an absent one is empty.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::Nothing => &[],
            Value::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// Counts the closures that it holds against `left`, and says whether that was enough.
    pub fn has_closures_within(&self, left: &mut u32) -> bool {
        let mut holds = |locals: &[Value]| {
            left.checked_sub(1).is_some_and(|fewer| {
                *left = fewer;
                locals.iter().all(|value| value.has_closures_within(left))
            })
        };
        match self {
            Value::Closure(closure) => holds(&closure.locals),
            Value::Abilities(abilities) => {
                abilities.first().is_none_or(|first| holds(first.locals()))
            }
            _ => true,
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Nothing)
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Value::Nothing | Value::Bool(false))
    }

    pub fn int(&self) -> i64 {
        if let Value::Int(n) = self { *n } else { 0 }
    }

    pub fn size(&self) -> (i64, i64) {
        if let Value::Size(power, toughness) = self { (*power, *toughness) } else { (0, 0) }
    }

    /// The least and the most that a count allows.
    pub fn bounds(&self) -> (usize, usize) {
        let (low, high) = match self {
            Value::Range(low, high) => (*low, *high),
            exact => (exact.int(), exact.int()),
        };
        (as_count(low), as_count(high))
    }

    pub fn things(&self) -> impl Iterator<Item = Thing> + '_ {
        self.items().iter().filter_map(|item| match item {
            Value::Player(player) => Some(Thing::Player(*player)),
            Value::Object(object) => Some(Thing::Object(*object)),
            _ => None,
        })
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.items().iter().filter_map(|v| if let Value::Object(id) = v { Some(*id) } else { None })
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + '_ {
        self.items().iter().filter_map(|v| if let Value::Player(id) = v { Some(*id) } else { None })
    }

    pub fn thing(&self) -> Option<Thing> {
        self.things().next()
    }

    #[inline(always)]
    pub fn object(&self) -> Option<ObjectId> {
        match self {
            Value::Object(id) => Some(*id),
            Value::List(_) => self.objects().next(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn player(&self) -> Option<PlayerId> {
        match self {
            Value::Player(id) => Some(*id),
            Value::List(_) => self.players().next(),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<Word> {
        if let Value::Word(word) = self { Some(*word) } else { None }
    }

    pub fn zone(&self) -> Option<Zone> {
        match self {
            Value::Word(Word::Zone(zone)) | Value::OwnedZone(zone, _) => Some(*zone),
            _ => None,
        }
    }

    pub fn counter(&self) -> Option<Counter> {
        match self {
            Value::Word(Word::Counter(counter)) => Some(*counter),
            Value::Size(p, t) => Some(Counter::Size((*p).try_into().ok()?, (*t).try_into().ok()?)),
            _ => None,
        }
    }

    /// The value as mana, of which a colour is one.
    pub fn mana(&self) -> Option<Mana> {
        match self {
            Value::Mana(mana) => Some(Mana::clone(mana)),
            Value::Word(Word::Color(color)) => Some([*color].into_iter().collect()),
            _ => None,
        }
    }
}

/// Where an ability's links and its X live: on the object that printed it (607).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Home {
    pub object: ObjectId,
    /// Tells apart the abilities that an object got from different copy effects (607.5).
    pub scope: u32,
    pub x: i64,
}

/// What every function called by one ability shares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Context {
    pub this: ObjectId,
    pub you: PlayerId,
    pub actor: PlayerId,
    pub home: Home,
    pub ability: Option<AbilityId>,
    /// See [`Ability::instance`].
    pub instance: u32,
    pub keywords: Keywords,
    /// When the ability triggered or went on the stack.
    pub stamp: u32,
    /// The stamp of the ability that set this one up, or its own. It can find what that moved.
    pub lineage: u32,
    /// The batch that triggered it. It can find what that moved (400.7e).
    pub batch: u32,
    /// That batch moved `this` too, but the ability did not trigger on that.
    pub has_lost_this: bool,
}

impl Context {
    /// Makes a player the ability's controller, and the one who acts.
    pub fn hand_to(&mut self, player: PlayerId) {
        (self.you, self.actor) = (player, player);
    }
}

/// The keyword that an ability is written in, and the one that the card names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keywords {
    pub inner: Option<KeywordId>,
    pub outer: Option<KeywordId>,
    /// Tells apart an object's instances of one keyword (113.2c): the number of the line in the
    /// low byte, and above it the timestamp of the effect that first granted it.
    pub instance: u32,
}

impl Keywords {
    pub fn granted_at(self, stamp: u32) -> Keywords {
        let is_new = self.outer.is_some() && self.instance <= u8::MAX.into();
        Keywords {
            instance: if is_new { self.instance | stamp << 8 } else { self.instance },
            ..self
        }
    }

    pub fn contains(self, keyword: KeywordId) -> bool {
        self.inner == Some(keyword) || self.outer == Some(keyword)
    }
}

pub(crate) type Locals = Vec<Value>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    pub context: Context,
    pub locals: Locals,
}

impl Frame {
    pub fn get(&self, local: Local) -> &Value {
        self.locals.get(usize::from(local.0)).unwrap_or(&Value::Nothing)
    }

    pub fn set(&mut self, local: Local, value: Value) {
        let at = usize::from(local.0);
        if at >= self.locals.len() {
            self.locals.resize(at + 1, Value::Nothing);
        }
        self.locals[at] = value;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Closure {
    pub node: NodeId,
    pub locals: Locals,
    pub binding: Binding,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Binding {
    Fixed(Context),
    /// A keyword's argument: `this` and `you` are those of the object that has the keyword. Links
    /// and X are the granter's, if it was granted.
    Holder(Option<Home>),
}

impl Binding {
    /// The context that a closure runs in, for this reader.
    pub fn context(&self, reader: &Context) -> Context {
        match *self {
            Binding::Fixed(context) => Context { actor: reader.actor, ..context },
            Binding::Holder(home) => Context { home: home.unwrap_or(reader.home), ..*reader },
        }
    }
}

/// Code, with the frame to run it in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bound {
    pub node: NodeId,
    pub frame: Frame,
}

impl Value {
    /// The code of a closure, as the given context would run it.
    pub fn open(&self, reader: &Context) -> Option<Bound> {
        let (node, locals, context) = match self {
            Value::Code(node) => (*node, Locals::new(), *reader),
            Value::Closure(closure) => {
                let context = closure.binding.context(reader);
                (closure.node, closure.locals.clone(), context)
            }
            _ => return None,
        };
        Some(Bound { node, frame: Frame { context, locals } })
    }
}
