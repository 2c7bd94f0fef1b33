//! The stored form of the IR, which bundles and IR files share.
//!
//! Every release must read what earlier ones wrote. So no name here changes; variants are stored by
//! name, and may be added anywhere; a new field goes last, with a default; and either addition
//! raises `VERSION`. The comments become the JSON Schema and `docs/ir.md`.

use crate::ir::{self, Closed, CostRole, FunctionKind, Layout, Manner, Operator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(super) const FORMAT: &str = "cardscript-ir";
pub(super) const VERSION: u32 = 1;

/// Indices into the document's lists.
pub(super) type NodeAt = u32;
pub(super) type AbilityAt = u32;
pub(super) type DefinitionAt = u32;

pub(super) type Text = Box<str>;

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        $item
    )*};
}

stored! {
    /// Compiled cards, with every definition that they use.
    #[derive(Default)]
    #[serde(default)]
    pub(super) struct Document {
        /// Always `cardscript-ir`.
        pub format: Text,
        /// The version of this format.
        pub version: u32,
        /// The release of cardscript that wrote it.
        pub written_by: Text,
        /// Whether `definitions` holds the whole standard library, and not only the part in use.
        pub whole_stdlib: bool,
        /// Of two cards with one name, the earlier is played.
        pub cards: Vec<Card>,
        /// Of two definitions with one name, the earlier hides the later.
        pub definitions: Vec<Definition>,
        /// Abilities that come with a type or a kind of counter.
        pub intrinsics: Vec<Intrinsic>,
        /// An ability comes after any that its code holds.
        pub abilities: Vec<Ability>,
        /// All code. A node comes after its children, and after the code that it calls or holds.
        pub nodes: Vec<Node>,
        /// The names of links: values that the abilities of one object share (607).
        pub links: Vec<Text>,
        /// The functions that the host must supply.
        pub externs: Vec<Extern>,
        /// Every subtype, in the order in which a player is offered them.
        pub subtypes: Vec<Subtype>,
        /// The kinds of counter that have a name.
        pub counters: Vec<Text>,
        /// The names of the scripts.
        pub files: Vec<Text>,
        /// `[node, place]`, by rising node. A place holds from its node up to the next entry's.
        pub places: Vec<(NodeAt, Place)>,
    }

    /// `[file, line, column]`: an index into `files`, and then two numbers from 1.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(super) struct Place(pub u32, pub u32, pub u32);

    /// A card, a token or a designation.
    pub(super) struct Card {
        /// How its faces go together.
        pub layout: Layout,
        /// One if the layout is `normal`, and otherwise two.
        pub faces: Vec<Face>,
    }

    /// What is printed on one face.
    pub(super) struct Face {
        /// Its name.
        pub name: Text,
        /// Symbols, such as `{1}{G}`.
        pub mana_cost: Option<Text>,
        /// The colours of its colour indicator.
        pub color_indicator: Vec<Named<ir::Color>>,
        /// Such as `legendary`.
        pub supertypes: Vec<Named<ir::Supertype>>,
        /// Such as `creature`.
        pub types: Vec<Named<ir::CardType>>,
        /// Such as `Elf`.
        pub subtypes: Vec<Text>,
        /// Power and toughness. A `*` counts as 0 (208.2a).
        pub size: Option<(i64, i64)>,
        /// Loyalty or defense.
        pub starting_counters: Option<i32>,
        /// In the order written.
        pub abilities: Vec<Line>,
        /// Where it is written.
        pub place: Place,
    }

    /// One line of a card or a keyword.
    pub(super) enum Line {
        /// An index into `abilities`.
        Ability(AbilityAt),
        /// The lines of a keyword. An argument is evaluated each time that they read it.
        Keyword(Call),
        /// In a keyword, the abilities that were given as this parameter.
        Parameter(u16),
    }

    /// A use of a definition.
    pub(super) struct Call {
        /// An index into `definitions`.
        pub definition: DefinitionAt,
        /// One node for each parameter, in order, with the defaults filled in.
        pub arguments: Box<[NodeAt]>,
    }

    /// A word of the standard library or of a set.
    pub(super) struct Definition {
        /// Definitions can share a name if their parameters differ.
        pub name: Text,
        /// It is from the standard library. Loaded beside scripts, it stands for that release's word.
        pub standard: bool,
        /// What it is.
        pub meaning: Meaning,
        /// Its parameters, or an event's fields.
        pub parameters: Vec<Parameter>,
        /// The type of its value, as scripts write it.
        pub result: Option<Text>,
        /// Its documentation.
        pub doc: Text,
        /// Its English forms.
        pub says: Vec<Text>,
        /// Where it is written.
        pub place: Place,
    }

    /// A parameter. The first is variable 0 of the definition's code, and so on.
    pub(super) struct Parameter {
        /// Its name.
        pub name: Text,
        /// As scripts write it, such as `Filter<Player>`.
        #[serde(rename = "type")]
        pub ty: Text,
        /// The node that a call has here when the script gives no argument.
        pub default: Option<NodeAt>,
    }

    /// What a definition is.
    pub(super) enum Meaning {
        /// Code. A call runs `body` with new variables, the arguments first.
        Function { kind: FunctionKind, body: NodeAt },
        /// An operation that the interpreter supplies, known by its name. Its `doc` says what it does.
        Primitive(FunctionKind),
        /// The default of some parameter, run as a function since it has variables of its own.
        Default(NodeAt),
        /// A name for a word.
        Word(Word),
        /// A keyword, with the abilities that it stands for.
        Keyword(Vec<Line>),
        /// A kind of event. The rules raise a `builtin` one, and scripts announce the others.
        Event { builtin: bool },
        /// A value that any object or player can be given, such as "monstrous".
        Mark,
        /// A kind of token.
        Token(Card),
        /// Rules that a player can hold. Only one player at a time holds a `unique` one.
        Designation { unique: bool, card: Card },
    }

    /// Abilities that every object of a type, or with a kind of counter, has (305.6, 122.1b).
    pub(super) struct Intrinsic {
        /// A card type, a subtype or a counter.
        pub of: Word,
        /// Whether it is from the standard library.
        pub standard: bool,
        /// The abilities.
        pub abilities: Vec<Line>,
        /// Where it is written.
        pub place: Place,
    }

    /// A function of the host.
    pub(super) struct Extern {
        /// The name that the host supplies it under.
        pub name: Text,
        /// Each is `Int`, `Bool`, `Name`, `Player`, or a `List` of one of these.
        pub parameters: Vec<Text>,
        /// The type of its value.
        pub result: Option<Text>,
        /// Where it is declared.
        pub place: Place,
    }

    /// A subtype.
    pub(super) struct Subtype {
        /// As it is printed.
        pub name: Text,
        /// The card types that it goes with (205.3d).
        pub types: Vec<Named<ir::CardType>>,
    }

    /// An ability (113), with its targets and modes taken out of its code.
    pub(super) struct Ability {
        /// How it works.
        pub kind: AbilityKind,
        /// The node that it runs; for a static ability, its continuous effects.
        pub body: NodeAt,
        /// Each instance of the word "target", in the order written.
        pub targets: Vec<Target>,
        /// Its modes, which the `modes` node in its body runs.
        pub modal: Option<Box<Modal>>,
        /// A condition that is tested on activating, triggering or casting, and never again.
        pub only: Option<NodeAt>,
        /// Where it works (113.6). With none, an alternative cost lifts no restriction on zones.
        pub zones: Vec<Named<ir::Zone>>,
        /// Any player may activate it (602.2).
        pub for_anyone: bool,
        /// It is a mana ability (605.1). Loading works this out again.
        pub mana_ability: bool,
        /// Where it is printed, it defines a characteristic (604.3a).
        pub defining: bool,
        /// Where it is written.
        pub place: Place,
    }

    /// How an ability works.
    pub(super) enum AbilityKind {
        /// What an instant or a sorcery does on resolving.
        Spell,
        /// A player pays `cost` to use it.
        Activated { cost: NodeAt, manner: Manner },
        /// Triggers on an event that matches `pattern`, which variable `event` then holds. `condition` is an intervening "if" (603.4). A `batch` one triggers once for "one or more" events, and holds the list; with `per`, once for each value of that field. A `once` one ends the effect that holds it. An `immediate` one skips the stack.
        Triggered {
            pattern: NodeAt,
            event: u16,
            condition: Option<NodeAt>,
            batch: bool,
            per: Option<Text>,
            once: bool,
            immediate: bool,
        },
        /// Triggers when `condition` holds (603.8).
        StateTriggered { condition: NodeAt, immediate: bool },
        /// These chapters of a Saga (714.2b).
        Chapter(Box<[u32]>),
        /// The second half of "when you do" (603.12).
        Reflexive,
        /// Its body's continuous effects apply while it is in one of its zones.
        Static,
        /// Runs in the place of an event that matches `pattern`, which variable `event` holds, if `condition` does. With `keeps_event`, the event then happens as the body left it. An `optional` one asks first.
        Replacement {
            pattern: NodeAt,
            event: u16,
            condition: Option<NodeAt>,
            optional: bool,
            once: bool,
            keeps_event: bool,
        },
        /// A way to cast the card, or a cost of casting it. If it is taken, the body runs once the card is on the stack.
        CastOption { role: CostRole, cost: NodeAt },
        /// Each object that matches `filter` may pay for one mana, by the body being run with it in variable `item`. With `pays_color`, that may be mana of its colour.
        Substitute { filter: NodeAt, item: u16, pays_color: bool },
        /// Its one target says what an Aura can be attached to (303.4).
        AttachesTo,
        /// Switches in the rules that it turns on for its object.
        Traits(Vec<Named<ir::Trait>>),
    }

    /// One instance of the word "target" (115.1).
    pub(super) struct Target {
        /// The variable that holds the targets that are still legal.
        pub variable: u16,
        /// A number or a range. Without one, there is exactly one target.
        pub count: Option<NodeAt>,
        /// What can be chosen.
        pub filter: NodeAt,
        /// An amount to divide among the targets (601.2d).
        pub divide: Option<NodeAt>,
        /// It exists only if this holds on casting (601.2c).
        pub guard: Option<NodeAt>,
        /// A filter for who picks, if not the controller.
        pub chooser: Option<NodeAt>,
        /// It exists only if this mode, from 0, is chosen.
        pub mode: Option<u16>,
    }

    /// The modes of an ability (700.2).
    pub(super) struct Modal {
        /// A number or a range.
        pub count: NodeAt,
        /// In the order written.
        pub modes: Vec<Mode>,
        /// The same mode may be chosen more than once (700.2d).
        pub repeatable: bool,
        /// Only a mode "that hasn't been chosen" may be.
        pub unchosen: bool,
    }

    /// One mode.
    pub(super) struct Mode {
        /// What it does.
        pub body: NodeAt,
        /// An additional cost of choosing it (700.2h).
        pub cost: Option<NodeAt>,
    }

    /// A word that is a value by itself.
    pub(super) enum Word {
        /// A colour, or a type of mana.
        Color(Named<ir::Color>),
        /// A card type.
        CardType(Named<ir::CardType>),
        /// A supertype.
        Supertype(Named<ir::Supertype>),
        /// A name in `subtypes`.
        Subtype(Text),
        /// All the creature types at once.
        EveryCreatureType,
        /// A zone.
        Zone(Named<ir::Zone>),
        /// A step, or a main phase.
        Step(Named<ir::Step>),
        /// A switch in the rules.
        Trait(Named<ir::Trait>),
        /// A name in `counters`.
        Counter(Text),
        /// A counter such as +1/+1.
        SizeCounter(i16, i16),
        /// Why an object changes zones, such as `discarding`.
        Cause(Text),
        /// A keyword, a token or a designation, by its index in `definitions`.
        Definition(DefinitionAt),
    }

    /// Where a value is kept.
    pub(super) enum Store {
        /// A variable of the running definition or top-level ability. Abilities and blocks within it share its numbering, and capture its variables by value.
        Variable(u16),
        /// An index into `links`. It forgets an object that has left its zone (607.2a).
        Link(u32),
        /// An index into `links`: what paid a named cost of the spell, even if it has left.
        Paid(u32),
        /// A mark, by its index in `definitions`, on the object or player that node `of` gives.
        Mark { definition: DefinitionAt, of: NodeAt },
    }

    /// How long continuous effects last.
    pub(super) enum Duration {
        /// Until the game ends.
        Forever,
        /// Until an event matches this pattern.
        Until(NodeAt),
        /// For as long as this condition holds.
        AsLongAs(NodeAt),
    }

    /// One step of code.
    pub(super) enum Node {
        /// No value. It also serves as an empty list, as 0 and as false.
        Nothing,
        /// True or false.
        Bool(bool),
        /// A number.
        Int(i32),
        /// Mana symbols, such as `{1}{G}`.
        Mana(Text),
        /// The name of a card.
        Name(Text),
        /// A word.
        Word(Word),
        /// A colour or a subtype that is written on a card, so that a text change reaches it (612.2).
        Printed(Word),
        /// The values of these nodes, as one flat list.
        List(Box<[NodeAt]>),
        /// The object that has the ability.
        This,
        /// The ability's controller.
        You,
        /// The player who pays, or who "may"; otherwise the same as `you`.
        Actor,
        /// The value of X.
        X,
        /// The value that is kept there.
        Get(Store),
        /// The value of a variable that holds a pattern.
        GetPattern(u16),
        /// The value of a variable. If it was passed unevaluated, it is evaluated now.
        Force(u16),
        /// That node, unevaluated, with the variables that it needs.
        Quote(NodeAt),
        /// Keeps `value` in `store`.
        Set { store: Store, value: NodeAt },
        /// Calls a function or a primitive. A call of a filter or a pattern is evaluated only when something is matched against it.
        Call(Call),
        /// Calls a function of the host, by its index in `externs`.
        Extern { function: u32, arguments: Box<[NodeAt]> },
        /// An operator on two values. `and` and `or` evaluate `right` only if they must.
        Binary { operator: Operator, left: NodeAt, right: NodeAt },
        /// The opposite of a condition.
        Not(NodeAt),
        /// The actor chooses among these amounts of mana, or these costs.
        OneOf(Box<[NodeAt]>),
        /// The values of `body` with each member of `list` in variable `item`, as one flat list.
        Map { list: NodeAt, item: u16, body: NodeAt },
        /// Whether `value`, or any member of it, matches `filter`.
        Matches { value: NodeAt, filter: NodeAt },
        /// Words that describe an object, with the layers of 613 that they may touch.
        Describe { layers: Vec<Named<ir::Layer>>, words: Box<[NodeAt]> },
        /// Abilities as a value, to grant or to give to a keyword.
        Abilities(Vec<Line>),
        /// A filter for what matches all of these. With none, it matches anything.
        AllOf(Box<[NodeAt]>),
        /// A filter for what matches any of these.
        AnyOf(Box<[NodeAt]>),
        /// A filter for what does not match this.
        NoneOf(NodeAt),
        /// A filter for what makes `condition` true, when it is put in variable `subject`.
        Where { subject: u16, condition: NodeAt },
        /// A filter for events of the kind `event`, an index into `definitions`, with `[name, filter]` for some of their fields.
        Pattern { event: DefinitionAt, fields: Vec<(Text, NodeAt)> },
        /// A field of the event that node `of` gives.
        Field { of: NodeAt, name: Text },
        /// In a replacement, sets a field of the event in variable `event`.
        EditEvent { event: u16, field: Text, value: NodeAt },
        /// Makes an event of a script's own kind happen, with `[name, value]` for its fields. It gives the event, or nothing if that was stopped.
        Announce { event: DefinitionAt, fields: Vec<(Text, NodeAt)> },
        /// A cost: the sum of these, each of them mana or a cost.
        Costs(Box<[NodeAt]>),
        /// A cost: an action, which must be possible in full.
        ActionCost(NodeAt),
        /// A cost: {T}.
        TapSymbol,
        /// A cost: {Q}.
        UntapSymbol,
        /// A cost: `cost`, that many `times`.
        CostTimes { cost: NodeAt, times: NodeAt },
        /// A cost, which keeps the objects that paid it in `store`.
        NamedCost { cost: NodeAt, store: Store },
        /// Runs these in order, and gives the value of the last.
        Block(Box<[NodeAt]>),
        /// Runs one of two nodes, and gives its value.
        If { condition: NodeAt, then: NodeAt, otherwise: NodeAt },
        /// Runs `body` with each member of `list` in variable `item`, and gives the flat list of its values. `together`, the choices come first and the actions then happen at once (608.2e).
        For { item: u16, list: NodeAt, body: NodeAt, together: bool },
        /// Makes the choices of a block's statements, and then does their actions at once (608.2f).
        Together(NodeAt),
        /// Runs `body` while `condition` holds.
        While { condition: NodeAt, body: NodeAt },
        /// Player `who` may run `body`, as its actor. It gives whether they did.
        May { who: NodeAt, body: NodeAt },
        /// Runs `action` and, if that did something, triggers `ability`, an index into `abilities` (603.12).
        Reflexive { action: NodeAt, ability: AbilityAt },
        /// Starts the continuous effects in `body` (611.2).
        Lasting { duration: Duration, body: NodeAt },
        /// A continuous effect: this trigger or replacement, by its index in `abilities`.
        Listen(AbilityAt),
        /// Runs the chosen modes of the ability around it.
        Modes,
    }
}

/// A member of a closed vocabulary, as scripts spell it.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, description = "", bound = ""))]
pub(super) struct Named<T>(#[cfg_attr(test, schemars(with = "String"))] pub T);

impl<T: Closed> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.word())
    }
}

impl<'de, T: Closed> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Spelling<T>(std::marker::PhantomData<T>);

        impl<T: Closed> de::Visitor<'_> for Spelling<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(f, "a word that this release knows, such as `{}`", T::ALL[0].word())
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Named<T>, E> {
                let unknown = || E::invalid_value(de::Unexpected::Str(word), &self);
                T::from_word(word).map(Named).ok_or_else(unknown)
            }
        }

        deserializer.deserialize_str(Spelling(std::marker::PhantomData))
    }
}

pub(super) fn names<T: Closed>(set: ir::Set<T>) -> Vec<Named<T>> {
    set.iter().map(Named).collect()
}

pub(super) fn set<T: Closed>(names: &[Named<T>]) -> ir::Set<T> {
    names.iter().map(|name| name.0).collect()
}
