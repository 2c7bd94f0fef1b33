//! The cache of the layers' results and of who is listening. `Engine::refresh` rebuilds it.

use super::{Ability, Characteristics, ObjectId, PlayerId};
use crate::ir::{EventKind, EventMask, Rule};
use std::sync::Arc;

/// More than there are sorts of rule.
pub(crate) const RULE_SORTS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Derived {
    /// The objects that effects or counters change, sorted by id.
    pub changed: Vec<Changed>,
    /// Some static ability changes characteristics.
    pub has_statics: bool,
    /// One of those reads so much that any change to the game may change what it does.
    pub volatile: bool,
    /// One of them may change what a card is once it is on the stack.
    pub reaches_spells: bool,
    /// One of them may change the types or abilities of another permanent as it enters.
    pub reaches_entering: bool,

    /// Abilities that watch the game, oldest object first.
    pub watchers: Vec<Watcher>,
    /// The places in that list of all but the permanents' triggers on what happens to themselves.
    pub onlookers: Vec<u32>,
    /// The permanents that have something to activate besides mana abilities, oldest first.
    pub actors: Vec<ObjectId>,
    /// Those of `changed` that are not permanents.
    pub changed_elsewhere: Vec<ObjectId>,
    pub triggers: EventMask,
    pub replacements: EventMask,
    pub rules: EventMask,
    /// The same for each sort of rule.
    pub sorts: [EventMask; RULE_SORTS],
    /// The events that may end an effect.
    pub endings: EventMask,
    pub has_state_triggers: bool,
    /// Some effect lasts "for as long as".
    pub has_conditions: bool,
    /// Nothing can alter what tapping a permanent for mana does.
    pub leaves_mana_alone: bool,
    /// Nothing restricts casting, activating or paying, or changes a cost.
    pub leaves_costs_alone: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Changed {
    pub id: ObjectId,
    pub now: Arc<Characteristics>,
    /// After layer 1 (613.2c).
    pub copiable: Arc<Characteristics>,
    pub controller: PlayerId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Watcher {
    pub object: ObjectId,
    pub ability: Ability,
    /// Tells apart equal abilities of one object.
    pub copy: u16,
    pub events: EventMask,
}

impl Derived {
    #[inline]
    pub fn find(&self, id: ObjectId) -> Option<&Changed> {
        if self.changed.is_empty() {
            return None;
        }
        self.changed.binary_search_by_key(&id, |entry| entry.id).ok().map(|at| &self.changed[at])
    }

    #[inline]
    pub fn has_rule(&self, sort: Rule, kind: EventKind) -> bool {
        self.sorts[sort as usize].may_hold(kind)
    }

    /// The places, in order, of the watchers that could match an event about this object.
    pub fn watchers_of(&self, what: Option<ObjectId>) -> Vec<u32> {
        let first = self.watchers.partition_point(|watcher| Some(watcher.object) < what);
        let own = self.watchers[first..].iter().take_while(|watcher| Some(watcher.object) == what);
        let mut places = self.onlookers.clone();
        places.extend((first as u32..).take(own.count()));
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Whether some mana may be spent as though it were other mana, or may not be spent.
    #[inline]
    pub fn bends_mana(&self) -> bool {
        [EventKind::SPENDS_AS_ANY_COLOR, EventKind::SPENDS_AS_ANY_TYPE]
            .into_iter()
            .any(|kind| self.has_rule(Rule::Allow, kind))
            || self.has_rule(Rule::Forbid, EventKind::SPENDS_MANA)
    }

    /// Draws the conclusions from who is listening.
    pub fn sum_up(&mut self) {
        use EventKind as Kind;
        let is_altered = |kind| self.rules.may_hold(kind) || self.replacements.may_hold(kind);
        self.leaves_mana_alone = !self.triggers.may_hold(Kind::PRODUCES)
            && ![Kind::PRODUCES, Kind::TAPS, Kind::ACTIVATES].into_iter().any(is_altered);
        let others =
            self.sorts.iter().enumerate().filter(|(sort, _)| *sort != Rule::Allow as usize);
        let paying = [Kind::MOVES, Kind::TAPS, Kind::LOSES_LIFE];
        self.leaves_costs_alone = self.rules.is_empty()
            || !self.bends_mana()
                && !others.into_iter().any(|(_, events)| events.may_hold(Kind::CASTS))
                && !paying
                    .into_iter()
                    .chain([Kind::ACTIVATES, Kind::TAKES_ACTION])
                    .any(|it| self.rules.may_hold(it));
    }
}
