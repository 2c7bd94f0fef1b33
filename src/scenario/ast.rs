//! Scenarios as written. Names stay text, for the runner to resolve against a game.

use crate::text::{Diagnostic, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct ScenarioFile {
    pub scenarios: Vec<Scenario>,
    /// Faults that belong to no scenario.
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub name: Name,
    /// The `scenario` line.
    pub span: Span,
    /// The lines that were understood, in the order written.
    pub lines: Vec<Line>,
    /// A scenario with any of these fails without being run.
    pub errors: Vec<Diagnostic>,
}

/// A player, label, card name, keyword, kind of counter or word, without quotes or escapes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub statement: Statement,
    /// Leaves out the indentation and any comment.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Setup(Setup),
    Play(Play),
    Answer { player: Name, answer: Answer },
    Meanwhile(Check),
    Expect(Check),
}

impl Statement {
    /// Whether it is an `attacks` or a `blocks` line.
    pub fn is_declaration(&self) -> bool {
        matches!(self.action(), Some(Action::Attack { .. } | Action::Block { .. }))
    }

    /// Whether it and the next line make one declaration.
    pub fn declares_with(&self, next: &Statement) -> bool {
        matches!(
            (self.action(), next.action()),
            (Some(Action::Attack { .. }), Some(Action::Attack { .. }))
                | (Some(Action::Block { .. }), Some(Action::Block { .. }))
        )
    }

    fn action(&self) -> Option<&Action> {
        match self {
            Statement::Play(Play::Act { action, .. }) => Some(action),
            _ => None,
        }
    }
}

/// An OBJECT or a THING.
#[derive(Clone, Debug)]
pub(crate) enum Thing {
    /// A player or a label.
    Bare(Name),
    /// `"Name"` or `B's "Name"`. In an answer it may also be a type or a card name.
    /// `nth` is the number after an `@`, from 1.
    Named { player: Option<Name>, name: Name, nth: Option<u32> },
}

impl Thing {
    pub fn span(&self) -> Span {
        match self {
            Thing::Bare(name) | Thing::Named { player: None, name, .. } => name.span,
            Thing::Named { player: Some(player), name, .. } => player.span.to(name.span),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Setup {
    /// Two to eight different names.
    Players(Vec<Name>),
    Start(Step),
    Life {
        player: Name,
        life: i32,
    },
    /// `P library none` has no items. The zone is never the stack.
    Zone {
        player: Name,
        zone: Zone,
        items: Vec<Item>,
    },
    Seed(u64),
    Loose,
    /// Shuffle, draw opening hands and play from the very start of the game.
    Deal,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    pub count: u32,
    pub card: Name,
    pub label: Option<Name>,
    pub tapped: bool,
    pub new: bool,
    pub on: Option<Thing>,
    pub counters: Vec<(u32, Name)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Play {
    Act {
        player: Name,
        action: Action,
    },
    Mana {
        player: Name,
        mana: Vec<Mana>,
    },
    Concede(Name),
    Mulligan(Name),
    Keep(Name),
    /// Pass priority once.
    Pass(Name),
    /// Take one option of the open decision, counted from 1, and do nothing else.
    Pick {
        player: Name,
        option: u32,
    },
    /// Whether players are asked which mana abilities pay their costs.
    Payment {
        manual: bool,
    },
    Resolve(Option<u32>),
    GoTo {
        turn: Option<u32>,
        step: Step,
    },
}

/// What a player does in a play line, or is asked about in a `can` check.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    PlayLand(Thing),
    Cast(Thing, Announcement),
    /// Has an ability's number or one keyword, not both.
    Activate(Thing, Announcement),
    TurnUp(Thing),
    Attack {
        defender: Thing,
        attackers: Vec<Thing>,
    },
    Block {
        attacker: Thing,
        blockers: Vec<Thing>,
    },
}

impl Action {
    /// The players and objects that it names, in the order written.
    pub fn things(&self) -> impl Iterator<Item = &Thing> {
        let (first, others) = match self {
            Action::PlayLand(object) | Action::TurnUp(object) => (object, &[][..]),
            Action::Cast(object, how) | Action::Activate(object, how) => (object, &how.targets[..]),
            Action::Attack { defender, attackers } => (defender, &attackers[..]),
            Action::Block { attacker, blockers } => (attacker, &blockers[..]),
        };
        [first].into_iter().chain(others)
    }

    /// The names after `using`, but for the two that stand for a cost with no keyword.
    pub fn keywords(&self) -> impl Iterator<Item = &Name> {
        let using = match self {
            Action::Cast(_, how) | Action::Activate(_, how) => &how.using[..],
            _ => &[],
        };
        using.iter().filter(|name| !matches!(&*name.text, "alternative" | "additional"))
    }
}

/// The clauses of a cast or an activation. An empty list is a clause left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Announcement {
    /// From 1, and never in a cast.
    pub ability: Option<u32>,
    pub using: Vec<Name>,
    /// From 1.
    pub modes: Vec<u32>,
    pub x: Option<u32>,
    pub targets: Vec<Thing>,
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Choose(Vec<Choice>),
    /// Each source, with the number after its `#`, from 1.
    Order(Vec<(Thing, Option<u32>)>),
    Assign(Vec<(u32, Thing)>),
    Flip {
        heads: bool,
    },
    Roll(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Yes,
    No,
    Nothing,
    Mana(Vec<Mana>),
    Number(i32),
    Thing(Thing),
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    Life {
        player: Name,
        life: i32,
    },
    /// No player means `all`.
    Count {
        player: Option<Name>,
        zone: Zone,
        count: u32,
        card: Option<Name>,
    },
    /// No mana means `empty`.
    Pool {
        player: Name,
        mana: Vec<Mana>,
    },
    /// On a player or an object.
    Counters {
        holder: Thing,
        count: u32,
        kind: Name,
    },
    Standing {
        player: Name,
        standing: Standing,
    },
    Stack(u32),
    Size {
        object: Thing,
        power: i32,
        toughness: i32,
    },
    Is {
        object: Thing,
        word: Name,
        expected: bool,
    },
    Has {
        object: Thing,
        keyword: Name,
        expected: bool,
    },
    Damage {
        object: Thing,
        damage: u32,
    },
    In {
        label: Name,
        zone: Zone,
    },
    On {
        object: Thing,
        host: Thing,
    },
    /// No mana means `nothing`.
    CouldProduce {
        object: Thing,
        mana: Vec<Mana>,
    },
    Can {
        player: Name,
        action: Action,
        expected: bool,
    },
    /// Only after `meanwhile`.
    CanChoose {
        player: Name,
        choice: Choice,
        expected: bool,
    },
}

/// Declares an enum whose variants are each written as one word.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum $name {
            $($variant),+
        }

        impl $name {
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $word),+
                })
            }
        }
    };
}

words!(Step {
    Upkeep = "upkeep",
    Draw = "draw",
    Main = "main",
    Combat = "combat",
    Attackers = "attackers",
    Blockers = "blockers",
    Damage = "damage",
    EndCombat = "end_combat",
    Main2 = "main2",
    End = "end"
});

words!(Zone {
    Battlefield = "battlefield",
    Hand = "hand",
    Graveyard = "graveyard",
    Exile = "exile",
    Library = "library",
    Command = "command",
    Sideboard = "sideboard",
    Stack = "stack"
});

words!(Mana {
    White = "{W}",
    Blue = "{U}",
    Black = "{B}",
    Red = "{R}",
    Green = "{G}",
    Colorless = "{C}"
});

words!(Standing { Won = "won", Lost = "lost", Playing = "playing" });
