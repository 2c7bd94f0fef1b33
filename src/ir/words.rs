//! The closed vocabularies of the rules, and the open ones that scripts extend.

use super::{CardId, KeywordId};

/// A closed vocabulary, small enough for a [`Set`](super::Set).
pub(crate) trait Closed: Copy + 'static {
    const ALL: &'static [Self];
    fn index(self) -> usize;
    /// How scripts spell it.
    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|member| member.word().eq_ignore_ascii_case(word))
    }
}

macro_rules! closed {
    ($(#[$doc:meta])* $vis:vis $name:ident {
        $($(#[$member_doc:meta])* $member:ident $word:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $vis enum $name { $(#[doc = concat!("`", $word, "`.")] $(#[$member_doc])* $member,)* }

        impl Closed for $name {
            const ALL: &'static [Self] = &[$($name::$member,)*];
            fn index(self) -> usize { self as usize }
            fn word(self) -> &'static str { match self { $($name::$member => $word,)* } }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.word())
            }
        }
    };
}

closed! {
    /// A colour, or a type of mana (106.1b).
    pub Color {
        White "white", Blue "blue", Black "black", Red "red", Green "green",
        Colorless "colorless",
    }
}

closed! {
    /// A place where objects are (400.1).
    pub Zone {
        Battlefield "battlefield", Hand "hand", Library "library", Graveyard "graveyard",
        Exile "exile", Stack "stack", Command "command",
        /// Outside the game: the sideboard, and whatever has ceased to exist.
        Outside "outside",
    }
}

closed! {
    /// A step, or a main phase (500.1).
    pub Step {
        Untap "untap_step", Upkeep "upkeep_step", Draw "draw_step", FirstMain "first_main_phase",
        BeginCombat "beginning_of_combat", Attackers "attackers_step", Blockers "blockers_step",
        Damage "damage_step", EndCombat "end_of_combat_step", LaterMain "later_main_phase",
        End "ending_step", Cleanup "cleanup_step",
    }
}

closed! {
    pub(crate) CardType {
        Kindred "kindred", Enchantment "enchantment", Artifact "artifact", Land "land",
        Creature "creature", Planeswalker "planeswalker", Battle "battle", Instant "instant",
        Sorcery "sorcery",
    }
}

closed! {
    pub(crate) Supertype { Basic "basic", Legendary "legendary", Snow "snow", World "world", }
}

closed! {
    /// A switch in the rules that an ability turns on for its object.
    pub(crate) Trait {
        InstantTiming "instant_timing",
        NoSummoningSickness "no_summoning_sickness",
        AttacksUntapped "attacks_untapped",
        StrikesEarly "strikes_early",
        StrikesTwice "strikes_twice",
        AssignsExcessDamage "assigns_excess_damage",
        DamageIsLethal "damage_is_lethal",
        DamageGainsLife "damage_gains_life",
        DamageAsCounters "damage_as_counters",
        DamageAsPoison "damage_as_poison",
        AllModes "all_modes",
        Dormant "dormant",
        Awake "awake",
        EachInsteadOfTarget "each_instead_of_target",
        ResolvesWithoutTarget "resolves_without_target",
        AttachesAsCreature "attaches_as_creature",
        PhasesEachUntap "phases_each_untap",
        MergesWithTarget "merges_with_target",
        Prepared "prepared",
        Fuses "fuses",
        MindsGraveyardOrder "minds_graveyard_order",
        RandomModes "random_modes",
        RandomTargets "random_targets",
        ForgetsModes "forgets_modes",
        ActivatesAtOnce "activates_at_once",
        AttacksAtOnce "attacks_at_once",
        MayAssignAsUnblocked "may_assign_as_unblocked",
    }
}

closed! {
    /// The layers and sublayers of 613, in order.
    pub(crate) Layer {
        Copy "1", Control "2", Text "3", Type "4", Color "5", Ability "6",
        DefineSize "7a", SetSize "7b", ModifySize "7c", SwitchSize "7d",
    }
}

impl Color {
    /// The letter of its mana symbol.
    pub fn letter(self) -> char {
        ['W', 'U', 'B', 'R', 'G', 'C'][self.index()]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Color> {
        Color::ALL.iter().copied().find(|color| color.letter() == letter.to_ascii_uppercase())
    }
}

impl Zone {
    pub(crate) fn is_hidden(self) -> bool {
        matches!(self, Zone::Hand | Zone::Library | Zone::Outside)
    }
}

impl Step {
    pub(crate) fn is_main(self) -> bool {
        matches!(self, Step::FirstMain | Step::LaterMain)
    }
}

/// An open vocabulary. Its first members are those that the interpreter must know.
macro_rules! open {
    ($(#[$doc:meta])* $name:ident { $($member:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u16);

        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Order { $($member,)* }
            impl $name {
                pub const KNOWN: &'static [&'static str] = &[$($word,)*];
                $(pub const $member: $name = $name(Order::$member as u16);)*
            }
        };
    };
}
pub(super) use open;

open! {
    Subtype {
        AURA "Aura", EQUIPMENT "Equipment", FORTIFICATION "Fortification", ROLE "Role",
        SIEGE "Siege",
    }
}

open! {
    CounterName { LOYALTY "loyalty", DEFENSE "defense", POISON "poison", LORE "lore", }
}

open! {
    /// Why an object changes zones.
    Cause {
        EFFECT "an_effect", RULE "a_rule", CASTING "casting", PLAYING "playing",
        RESOLVING "resolving", DRAWING "drawing", DISCARDING "discarding",
        SACRIFICING "sacrificing", DESTROYING "destroying", COUNTERING "countering",
        DECLINING "declining",
    }
}

/// A kind of counter (122.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Counter {
    Size(i16, i16),
    Named(CounterName),
}

/// A word that is a value by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Word {
    Color(Color),
    CardType(CardType),
    Supertype(Supertype),
    Subtype(Subtype),
    EveryCreatureType,
    Zone(Zone),
    Step(Step),
    Trait(Trait),
    Counter(Counter),
    Cause(Cause),
    Keyword(KeywordId),
    /// A `token` or `designation` definition.
    Definition(CardId),
}

impl Word {
    /// The word that a `builtin value` of this name stands for, if it is not a primitive.
    pub fn builtin(name: &str) -> Option<Word> {
        (name == "every_creature_type")
            .then_some(Word::EveryCreatureType)
            .or_else(|| Color::from_word(name).map(Word::Color))
            .or_else(|| CardType::from_word(name).map(Word::CardType))
            .or_else(|| Supertype::from_word(name).map(Word::Supertype))
            .or_else(|| Zone::from_word(name).map(Word::Zone))
            .or_else(|| Step::from_word(name).map(Word::Step))
            .or_else(|| Trait::from_word(name).map(Word::Trait))
    }
}
