//! Tells a long chain of mandatory actions from an endless one (104.4b).

use super::PlayerId;
use crate::ir::{Counter, NodeId, Zone};
use std::collections::BTreeMap;

/// A number that ends a chain, or may change its course, by running down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Gauge {
    Zone(Zone, PlayerId),
    Life(PlayerId),
    Mana(PlayerId),
    Counters(Counter),
    /// What the creatures could still take.
    Toughness,
    /// How far apart the sides of a script's comparison are.
    Gap(NodeId),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Headway {
    /// The last reading of each gauge.
    pub latest: BTreeMap<Gauge, u64>,
    /// The least and the most that each has read, in this stretch of resolutions and in the last.
    now: BTreeMap<Gauge, (u64, u64)>,
    before: BTreeMap<Gauge, (u64, u64)>,
    /// How many stretches in a row have shown none.
    pub stalled: u32,
}

/// Which comparisons are read depends on the caches, so it is no part of the position.
impl PartialEq for Headway {
    fn eq(&self, _: &Headway) -> bool {
        true
    }
}

impl Headway {
    pub fn read(&mut self, gauge: Gauge, value: u64) {
        self.latest.insert(gauge, value);
        let (least, most) = self.now.entry(gauge).or_insert((value, value));
        (*least, *most) = (value.min(*least), value.max(*most));
    }

    /// There is headway if some gauge has fallen. One that goes round in a cycle has not.
    pub fn end_stretch(&mut self) {
        let has_fallen = |(gauge, now): (&Gauge, &(u64, u64))| {
            self.before.get(gauge).is_some_and(|before| now.0 < before.0 || now.1 < before.1)
        };
        self.stalled = if self.now.iter().any(has_fallen) { 0 } else { self.stalled + 1 };
        self.before = std::mem::take(&mut self.now);
    }
}
