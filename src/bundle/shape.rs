//! The types of stored code, as far as the IR still shows them.
//!
//! The IR has no node for a conversion, and no type for a variable. So a node has the set of the
//! kinds of value that it might give, and is ill-typed where none of them is of any use.

use crate::check::Ty;
use crate::ir::Word;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Shape: u32 {
        const INT = 1 << 0;
        const RANGE = 1 << 1;
        const BOOL = 1 << 2;
        const PLAYER = 1 << 3;
        const OBJECT = 1 << 4;
        const MANA = 1 << 5;
        const SIZE = 1 << 6;
        const COUNTER = 1 << 7;
        const COLOR = 1 << 8;
        const CARD_TYPE = 1 << 9;
        const SUPERTYPE = 1 << 10;
        const SUBTYPE = 1 << 11;
        const KEYWORD = 1 << 12;
        const NAME = 1 << 13;
        const ZONE = 1 << 14;
        const STEP = 1 << 15;
        const CAUSE = 1 << 16;
        const TRAIT = 1 << 17;
        const TOKEN = 1 << 18;
        const DESIGNATION = 1 << 19;
        const ABILITY = 1 << 20;
        const DESCRIPTION = 1 << 21;
        const COST = 1 << 22;
        const BLOCK = 1 << 23;
        const EVENT = 1 << 24;
        const FILTER = 1 << 25;
        const PATTERN = 1 << 26;
        const STATEMENT = 1 << 27;
    }
}

impl Shape {
    pub const ANY: Shape = Shape::all();
    pub const PAYABLE: Shape = Shape::COST.union(Shape::MANA).union(Shape::COLOR);

    fn qualities() -> Shape {
        use Shape as S;
        S::COLOR | S::CARD_TYPE | S::SUPERTYPE | S::SUBTYPE | S::KEYWORD | S::NAME
    }

    /// What code of this type may give.
    pub fn of(ty: &Ty) -> Shape {
        match ty {
            Ty::Error | Ty::Nothing | Ty::Var => Shape::ANY,
            Ty::Unit => Shape::STATEMENT,
            Ty::Int => Shape::INT,
            Ty::Count => Shape::RANGE,
            Ty::Bool => Shape::BOOL,
            Ty::Player => Shape::PLAYER,
            Ty::Object | Ty::Permanent | Ty::Card | Ty::Spell => Shape::OBJECT,
            Ty::Thing => Shape::PLAYER | Shape::OBJECT,
            Ty::Mana => Shape::MANA,
            Ty::Size => Shape::SIZE,
            Ty::Counter => Shape::COUNTER,
            Ty::Color => Shape::COLOR,
            Ty::CardType => Shape::CARD_TYPE,
            Ty::Supertype => Shape::SUPERTYPE,
            Ty::Subtype => Shape::SUBTYPE,
            Ty::Zone => Shape::ZONE,
            Ty::Step => Shape::STEP,
            Ty::Cause => Shape::CAUSE,
            Ty::Trait => Shape::TRAIT,
            Ty::Keyword => Shape::KEYWORD,
            Ty::Name => Shape::NAME,
            Ty::Token => Shape::TOKEN,
            Ty::Designation => Shape::DESIGNATION,
            Ty::Cost => Shape::COST,
            Ty::Description => Shape::DESCRIPTION,
            Ty::Ability => Shape::ABILITY,
            Ty::Block | Ty::Effects => Shape::BLOCK,
            Ty::Event(_) => Shape::EVENT,
            Ty::List(item) => Shape::of(item),
            Ty::Filter(_) if ty.is_pattern() => Shape::PATTERN,
            Ty::Filter(subject) if subject.is_generic() => Shape::FILTER | Shape::PATTERN,
            Ty::Filter(_) => Shape::FILTER,
        }
    }

    /// What serves where this type is wanted.
    pub fn fitting(ty: &Ty) -> Shape {
        let others = match ty {
            Ty::Count => Shape::INT,
            Ty::Mana => Shape::COLOR,
            Ty::Counter => Shape::SIZE,
            Ty::Cost => Shape::PAYABLE,
            Ty::Description => Shape::qualities() | Shape::ABILITY | Shape::SIZE | Shape::TOKEN,
            Ty::List(item) => Shape::fitting(item),
            Ty::Filter(subject) if subject.is_thing() && **subject != Ty::Player => {
                Shape::fitting(subject) | Shape::qualities() | Shape::ZONE
            }
            Ty::Filter(subject) => Shape::fitting(subject),
            _ => Shape::empty(),
        };
        Shape::of(ty) | others
    }

    pub fn of_word(word: Word) -> Shape {
        match word {
            Word::Color(_) => Shape::COLOR,
            Word::CardType(_) => Shape::CARD_TYPE,
            Word::Supertype(_) => Shape::SUPERTYPE,
            Word::Subtype(_) | Word::EveryCreatureType => Shape::SUBTYPE,
            Word::Zone(_) => Shape::ZONE,
            Word::Step(_) => Shape::STEP,
            Word::Trait(_) => Shape::TRAIT,
            Word::Counter(_) => Shape::COUNTER,
            Word::Cause(_) => Shape::CAUSE,
            Word::Keyword(_) => Shape::KEYWORD,
            Word::Definition(_) => Shape::TOKEN | Shape::DESIGNATION,
        }
    }

    pub fn in_words(self) -> String {
        let names = self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
        names.collect::<Vec<_>>().join(" or ")
    }
}
