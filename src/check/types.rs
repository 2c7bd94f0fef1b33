//! The types of values, and which may stand for which with no conversion.

use crate::ir::EventKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ty {
    /// Something already reported. It fits everywhere, so one mistake gives one message.
    Error,
    /// The type of `nothing`; also the subject of a filter that says nothing about its subject.
    Nothing,
    /// What a statement with no value gives.
    Unit,
    /// The `T` of a signature.
    Var,
    Int,
    Bool,
    Player,
    Object,
    Permanent,
    Card,
    Spell,
    Thing,
    Mana,
    Size,
    Counter,
    Count,
    Color,
    CardType,
    Supertype,
    Subtype,
    Zone,
    Step,
    Cause,
    Trait,
    Keyword,
    Name,
    Token,
    Designation,
    Cost,
    Description,
    Ability,
    Block,
    Effects,
    /// An event of one of these kinds; with none, of any kind.
    Event(Vec<EventKind>),
    List(Box<Ty>),
    Filter(Box<Ty>),
}

/// The types whose name takes no argument.
pub(super) const SIMPLE: &[(&str, Ty)] = &[
    ("T", Ty::Var),
    ("Int", Ty::Int),
    ("Bool", Ty::Bool),
    ("Player", Ty::Player),
    ("Object", Ty::Object),
    ("Permanent", Ty::Permanent),
    ("Card", Ty::Card),
    ("Spell", Ty::Spell),
    ("Thing", Ty::Thing),
    ("Mana", Ty::Mana),
    ("Size", Ty::Size),
    ("Counter", Ty::Counter),
    ("Count", Ty::Count),
    ("Color", Ty::Color),
    ("CardType", Ty::CardType),
    ("Supertype", Ty::Supertype),
    ("Subtype", Ty::Subtype),
    ("Zone", Ty::Zone),
    ("Step", Ty::Step),
    ("Cause", Ty::Cause),
    ("Trait", Ty::Trait),
    ("Keyword", Ty::Keyword),
    ("Name", Ty::Name),
    ("Token", Ty::Token),
    ("Designation", Ty::Designation),
    ("Cost", Ty::Cost),
    ("Description", Ty::Description),
    ("Ability", Ty::Ability),
    ("Block", Ty::Block),
    ("Effects", Ty::Effects),
];

/// The short names of lists, and what they hold.
pub(super) const PLURALS: &[(&str, Ty)] = &[
    ("Players", Ty::Player),
    ("Objects", Ty::Object),
    ("Things", Ty::Thing),
    ("Permanents", Ty::Permanent),
    ("Cards", Ty::Card),
    ("Spells", Ty::Spell),
];

impl Ty {
    /// Reads a type as messages and bundles write it, without the kinds of its events.
    pub fn parse(text: &str) -> Option<Ty> {
        const MOST_BRACKETS: usize = 128;
        if text.matches('<').count() > MOST_BRACKETS {
            return None;
        }
        match text.strip_suffix('>').and_then(|open| open.split_once('<')).unwrap_or((text, "")) {
            ("nothing", "") => Some(Ty::Nothing),
            ("Filter", "") => Some(Ty::filter(Ty::Object)),
            ("Filter", subject) => Ty::parse(subject).map(Ty::filter),
            ("List", item) => Ty::parse(item).map(Ty::list),
            ("Event", _) => Some(Ty::Event(Vec::new())),
            ("Pattern", _) => Some(Ty::pattern()),
            _ => Ty::named(text),
        }
    }

    /// The type of a name that takes no argument.
    pub fn named(name: &str) -> Option<Ty> {
        let find =
            |table: &[(&str, Ty)]| table.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        find(SIMPLE).or_else(|| find(PLURALS).map(Ty::list))
    }

    /// Lists are flat, so a list of lists is the same list.
    pub fn list(item: Ty) -> Ty {
        match item {
            Ty::List(_) | Ty::Error | Ty::Unit => item,
            _ => Ty::List(Box::new(item)),
        }
    }

    pub fn filter(subject: Ty) -> Ty {
        if subject == Ty::Error { subject } else { Ty::Filter(Box::new(subject)) }
    }

    pub fn pattern() -> Ty {
        Ty::filter(Ty::Event(Vec::new()))
    }

    /// What a list holds; of anything else, the type itself.
    pub fn item(&self) -> &Ty {
        if let Ty::List(item) = self { item } else { self }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Ty::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Ty::Object | Ty::Permanent | Ty::Card | Ty::Spell)
    }

    pub fn is_thing(&self) -> bool {
        self.is_object() || matches!(self, Ty::Player | Ty::Thing)
    }

    pub fn is_mana(&self) -> bool {
        matches!(self, Ty::Mana | Ty::Color)
    }

    /// Whether its values also serve as filters on objects.
    pub fn is_quality(&self) -> bool {
        use Ty::*;
        matches!(self, Color | CardType | Supertype | Subtype | Keyword | Name | Zone)
    }

    pub fn is_pattern(&self) -> bool {
        matches!(self, Ty::Filter(subject) if matches!(**subject, Ty::Event(_)))
    }

    /// Whether evaluating one gives a closure.
    pub fn is_lazy(&self) -> bool {
        matches!(self, Ty::Filter(_) | Ty::Cost | Ty::Block | Ty::Effects)
    }

    pub fn is_generic(&self) -> bool {
        match self {
            Ty::List(inner) | Ty::Filter(inner) => inner.is_generic(),
            _ => *self == Ty::Var,
        }
    }

    pub fn substitute(&self, var: &Ty) -> Ty {
        match self {
            Ty::Var => var.clone(),
            Ty::List(item) => Ty::list(item.substitute(var)),
            Ty::Filter(subject) => Ty::filter(subject.substitute(var)),
            _ => self.clone(),
        }
    }

    /// The same type, with no claim about the zone of its objects or the kind of its events.
    pub fn widened(&self) -> Ty {
        match self {
            Ty::List(item) => Ty::list(item.widened()),
            Ty::Filter(subject) => Ty::filter(subject.widened()),
            Ty::Event(_) => Ty::Event(Vec::new()),
            _ if self.is_object() => Ty::Object,
            _ => self.clone(),
        }
    }

    /// Whether a value of this type is one of `wanted`, as it is.
    pub fn fits(&self, wanted: &Ty) -> bool {
        use Ty::*;
        match (self, wanted) {
            (Error | Nothing, _) | (_, Error) => true,
            (Unit, _) => false,
            (Filter(subject), Filter(wanted)) => subject.fits(wanted),
            (Filter(_), _) => false,
            (_, Filter(subject)) => {
                self.item().fits(subject)
                    || self.item().is_quality() && subject.is_thing() && **subject != Player
            }
            (_, List(item)) => self.item().fits(item),
            (Event(kinds), Event(wanted)) => {
                wanted.is_empty() || !kinds.is_empty() && kinds.iter().all(|k| wanted.contains(k))
            }
            (Thing, other) | (other, Thing) => other.is_thing(),
            (Object, other) | (other, Object) => other.is_object(),
            (Color, Mana) | (Int, Count) | (Size, Counter) => true,
            _ => self == wanted,
        }
    }

    /// The type that holds the values of both.
    pub fn join(&self, other: &Ty) -> Option<Ty> {
        use Ty::*;
        Some(match (self, other) {
            (Error, _) | (_, Error) => Error,
            (Nothing, only) | (only, Nothing) => only.clone(),
            _ if self == other => self.clone(),
            (Filter(a), Filter(b)) => Ty::filter(a.join(b)?),
            (Filter(subject), value) | (value, Filter(subject)) => {
                let is_word = value.item().is_quality() && subject.is_thing();
                Ty::filter(subject.join(if is_word { &Object } else { value.item() })?)
            }
            (List(_), _) | (_, List(_)) => Ty::list(self.item().join(other.item())?),
            (Event(a), Event(b)) if a.is_empty() || b.is_empty() => Event(Vec::new()),
            (Event(a), Event(b)) => {
                Event(a.iter().chain(b.iter().filter(|kind| !a.contains(kind))).copied().collect())
            }
            _ if self.is_object() && other.is_object() => Object,
            _ if self.is_thing() && other.is_thing() => Thing,
            _ if self.fits(other) => other.clone(),
            _ if other.fits(self) => self.clone(),
            _ => return None,
        })
    }

    /// What matches filters on both subjects.
    pub fn meet(&self, other: &Ty) -> Option<Ty> {
        use Ty::*;
        Some(match (self, other) {
            (Error, _) | (_, Error) => Error,
            (Nothing, only) | (only, Nothing) => only.clone(),
            (Thing, narrow) | (narrow, Thing) if narrow.is_thing() => narrow.clone(),
            // A "permanent card" is a card, and a "permanent spell" a spell (110.4a, 110.4b).
            _ if self.is_object() && other.is_object() => [Spell, Card, Permanent]
                .into_iter()
                .find(|k| k == self || k == other)
                .unwrap_or(Object),
            _ if self.fits(other) => self.clone(),
            _ if other.fits(self) => other.clone(),
            (Event(a), Event(b)) if a.iter().any(|kind| b.contains(kind)) => {
                Event(a.iter().copied().filter(|kind| b.contains(kind)).collect())
            }
            _ => return None,
        })
    }
}
