//! Finds a loop of mandatory actions, which is a draw (104.4b).

use crate::engine::*;
use crate::engine::{Flow, Gauge, Headway};
use crate::ir::{Closed, NodeId, Zone};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A shorter chain of resolutions with no choice is not looked into.
const LONG_CHAIN: u32 = 16;
/// A loop that never repeats exactly is endless once so many stretches, of so many resolutions
/// each, have made no headway.
const ENDLESS_STRETCHES: u32 = 4;
const STRETCH: u32 = 400;
const ENDLESS_TURNS: u32 = 1000;
/// How far a fingerprint looks into values that hold values.
const DEEPEST_VALUE: u8 = 4;

impl Engine<'_> {
    /// A player had a real choice. Unless it was `idle`, what is going on is not a mandatory loop.
    pub(in crate::engine) fn note_choice(&mut self, idle: bool) {
        let watch = self.state.notes.loop_watch;
        let fresh = if idle { LoopWatch { idle_turns: 0, ..watch } } else { LoopWatch::default() };
        if watch != fresh {
            self.state.notes_mut().loop_watch = fresh;
        }
    }

    /// A game is drawn when resolutions bring it back to a position that it was in (104.4b).
    pub(super) fn watch_for_loop(&mut self) -> Run<()> {
        let (mut watch, height) = (self.state.notes.loop_watch, self.state.stack.len());
        if watch.resolutions == 0 || height < watch.lowest_stack {
            watch = LoopWatch {
                lowest_stack: height,
                idle_turns: watch.idle_turns,
                ..LoopWatch::default()
            };
        }
        watch.resolutions += 1;
        if watch.resolutions == LONG_CHAIN {
            self.state.notes_mut().headway = Headway::default();
        }
        if watch.resolutions >= LONG_CHAIN {
            self.read_gauges();
            if watch.resolutions.is_multiple_of(STRETCH) {
                self.state.notes_mut().headway.end_stretch();
                self.fuel.set(self.program.limits.work_per_decision);
            }
            let fingerprint = self.fingerprint()?;
            if fingerprint == watch.fingerprint
                || self.state.notes.headway.stalled >= ENDLESS_STRETCHES
            {
                return self.declare_draw();
            }
            if watch.resolutions.is_power_of_two() {
                watch.fingerprint = fingerprint;
            }
        }
        self.state.notes_mut().loop_watch = watch;
        Ok(())
    }

    fn read_gauges(&mut self) {
        let (state, mut readings) = (&self.state, BTreeMap::<Gauge, u64>::new());
        let mut add = |gauge, value: i64| {
            let total = readings.entry(gauge).or_default();
            *total = total.saturating_add(value.max(0).unsigned_abs());
        };
        for id in state.playing() {
            let player = state.player(id);
            Zone::ALL
                .iter()
                .for_each(|zone| add(Gauge::Zone(*zone, id), state.zone(*zone, id).len() as i64));
            add(Gauge::Life(id), player.life);
            add(Gauge::Mana(id), player.pooled_mana().value());
            player.counters.iter().for_each(|(kind, count, _)| add(Gauge::Counters(kind), count));
        }
        for CurrentObject { object, now, .. } in
            state.battlefield.scan().map(|id| state.look_at(*id))
        {
            add(Gauge::Toughness, now.toughness.saturating_sub(object.damage));
            object.counters.iter().for_each(|(kind, count, _)| add(Gauge::Counters(kind), count));
        }
        let headway = &mut self.state.notes_mut().headway;
        readings.into_iter().for_each(|(gauge, value)| headway.read(gauge, value));
    }

    /// Whether the comparisons that scripts make now are part of a long chain.
    #[inline]
    pub(in crate::engine) fn measures_headway(&self) -> bool {
        self.state.notes.loop_watch.resolutions >= LONG_CHAIN
            && !matches!(self.state.flow, Flow::Priority { .. })
    }

    pub(in crate::engine) fn note_gap(&mut self, comparison: NodeId, gap: u64) {
        if self.measures_headway() {
            self.state.notes_mut().headway.read(Gauge::Gap(comparison), gap);
        }
    }

    /// Turns in which nobody has a choice are a loop too, unless the libraries are running down.
    pub(super) fn watch_for_idle_turns(&mut self) -> Run<()> {
        let cards = self.state.players.iter().map(|player| player.library.len()).sum();
        let notes = self.state.notes_mut();
        notes.loop_watch.idle_turns += 1;
        if notes.loop_watch.idle_turns == 1 || cards < notes.fewest_library_cards {
            (notes.loop_watch.idle_turns, notes.fewest_library_cards) = (1, cards);
        }
        if notes.loop_watch.idle_turns > ENDLESS_TURNS { self.declare_draw() } else { Ok(()) }
    }

    /// A digest of the position that does not depend on which incarnations are in it. It leaves out
    /// the history, which every round adds to, but has what scripts have counted in that.
    fn fingerprint(&self) -> Run<u64> {
        let state = &self.state;
        let mut digest = Digest { engine: self, hasher: DefaultHasher::new() };
        for player in &state.players {
            digest.add((player.life, player.pooled_mana()));
            digest.counts(&player.counters, &player.marks)?;
            for zone in [&player.library, &player.hand, &player.graveyard, &player.exile] {
                self.spend_fuel(zone.len() / 16)?;
                digest.add(zone.len());
                zone.scan().for_each(|id| digest.card(*id));
            }
        }
        for id in state.battlefield.iter().chain(&state.stack).chain(&state.notes.watchers) {
            digest.object(*id)?;
        }
        // An effect's changes show in its objects, where more of the same is no headway.
        for rule in state.effects.scan().flat_map(|effect| effect.rules.iter().flatten()) {
            digest.add(rule.node);
            digest.values(&rule.frame.locals, DEEPEST_VALUE)?;
        }
        digest.add(&state.notes.headway.latest);
        digest.add(state.random.clone().below(usize::MAX));
        Ok(digest.hasher.finish())
    }
}

struct Digest<'e, 'a> {
    engine: &'e Engine<'a>,
    hasher: DefaultHasher,
}

impl Digest<'_, '_> {
    fn add(&mut self, part: impl Hash) {
        part.hash(&mut self.hasher);
    }

    /// Tokens are left unnamed, as each round may make its own.
    fn card(&mut self, id: ObjectId) {
        let object = self.engine.state.object(id);
        self.add((object.kind == Kind::Card).then_some(object.identity));
    }

    fn object(&mut self, id: ObjectId) -> Run<()> {
        let CurrentObject { object, now, controller } = self.engine.state.look_at(id);
        let abilities: BTreeSet<_> = now.abilities.iter().map(|ability| ability.def).collect();
        self.add((&now.name, now.power, now.toughness, now.colors, now.types, &now.subtypes));
        self.add((abilities, controller, object.tapped, object.damage, object.traits));
        object.uses.iter().for_each(|used| self.add((used.ability, used.ever, used.modes)));
        if let Some(entry) = &object.stack {
            self.add((entry.ability, entry.frame.context.home.x));
            self.values(&entry.frame.locals, DEEPEST_VALUE)?;
        }
        self.counts(&object.counters, &object.links)
    }

    fn counts(&mut self, counters: &Counters, links: &Links) -> Run<()> {
        counters.iter().for_each(|(kind, count, _)| self.add((kind, count)));
        links.iter().try_for_each(|(link, value)| {
            self.add(link);
            self.value(value, DEEPEST_VALUE)
        })
    }

    fn values(&mut self, values: &[Value], depth: u8) -> Run<()> {
        self.engine.spend_fuel(values.len() / 4)?;
        values.iter().try_for_each(|value| self.value(value, depth))
    }

    fn value(&mut self, value: &Value, depth: u8) -> Run<()> {
        let Some(depth) = depth.checked_sub(1) else { return Ok(()) };
        self.add(std::mem::discriminant(value));
        match value {
            Value::Nothing | Value::Form(_) => {}
            Value::Bool(flag) => self.add(flag),
            Value::Int(number) => self.add(number),
            Value::Size(a, b) | Value::Range(a, b) => self.add((a, b)),
            Value::Player(player) => self.add(player),
            Value::Object(id) => self.card(*id),
            Value::List(items) => self.values(items, depth)?,
            Value::Mana(mana) => self.add(mana),
            Value::Name(name) => self.add(name),
            Value::Word(word) => self.add(word),
            Value::OwnedZone(zone, owner) => self.add((zone, owner)),
            Value::Event(event) => event.fields().try_for_each(|(_, it)| self.value(it, depth))?,
            Value::Abilities(abilities) => self.add(abilities.len()),
            Value::Code(node) => self.add(node),
            Value::Closure(closure) => {
                self.add(closure.node);
                self.values(&closure.locals, depth)?;
            }
        }
        Ok(())
    }
}
