//! Where the game is in its turn, and what is waiting to be done.

use super::{Frame, ObjectId, PlayerId};
use crate::ir::{AbilityId, Step};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub number: u32,
    pub active: PlayerId,
    /// Whose turn it last was, extra turns aside.
    pub in_order: PlayerId,
    pub master: Option<PlayerId>,
    pub step: Step,
    /// The steps to come, the next one last.
    pub remaining: Vec<Step>,
    /// The next one last (500.7).
    pub extra_turns: Vec<PlayerId>,
    /// Where this turn and the last begin in the history.
    pub history_from: usize,
    pub last_history_from: usize,
    pub attackers: Vec<ObjectId>,
    pub blockers: Vec<ObjectId>,
    /// Who dealt damage in the first of two combat damage steps (510.4).
    pub struck_early: Option<Vec<ObjectId>>,
}

/// Small lists that seldom change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notes {
    /// Objects off the battlefield that have an ability which works there.
    pub watchers: Vec<ObjectId>,
    /// Cards in graveyards, exile and the command zone that can be cast or activated there.
    pub afar: Vec<ObjectId>,
    pub entering: Vec<ObjectId>,
    pub phased_out: Vec<ObjectId>,
    /// Objects that have changed zones and that state-based actions must look at.
    pub strays: Vec<ObjectId>,
    /// Abilities that have triggered and wait to be put on the stack.
    pub triggered: Vec<Triggered>,
    /// Copies on the stack whose targets may still be chosen anew.
    pub unannounced: Vec<ObjectId>,
    /// The prepared permanents, each with the copy of its prepare spell (722.3c).
    pub prepared: Vec<(ObjectId, Option<ObjectId>)>,
    /// Some card of this game asks where mana came from.
    pub tracks_mana_sources: bool,
    /// Some card of this game depends on the order of graveyards.
    pub minds_graveyard_order: bool,
    pub loop_watch: LoopWatch,
    pub headway: super::Headway,
    /// Since a player last had a choice.
    pub fewest_library_cards: usize,
    /// How many actions were begun, and then undone as illegal (733).
    pub undone: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Triggered {
    pub ability: AbilityId,
    pub frame: Frame,
}

/// Looks for a loop of mandatory actions (104.4b).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LoopWatch {
    /// Resolutions since a player last chose something or the stack reached a new low.
    pub resolutions: u32,
    pub lowest_stack: usize,
    pub fingerprint: u64,
    /// Turns since a player last had a choice.
    pub idle_turns: u32,
}

/// What the game does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Deal,
    NextStep,
    /// State-based actions and triggers, and then this player gets priority (117.5).
    Settle(PlayerId),
    Priority {
        player: PlayerId,
        passes: u8,
    },
    Resolve,
    EndStep,
    Over,
}
