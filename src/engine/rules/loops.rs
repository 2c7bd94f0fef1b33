//! Finds a loop of mandatory actions, which is a draw (104.4b).

use crate::engine::*;
use std::hash::{Hash, Hasher};

/// Resolutions with no choice and no headway, after which a loop that never repeats exactly is
/// taken to be endless.
const ENDLESS_RESOLUTIONS: u32 = 2000;
const ENDLESS_TURNS: u32 = 1000;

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
        if watch.resolutions >= 16 {
            let fingerprint = self.fingerprint();
            if fingerprint == watch.fingerprint || watch.resolutions > ENDLESS_RESOLUTIONS {
                return self.declare_draw();
            }
            if watch.resolutions.is_power_of_two() {
                watch.fingerprint = fingerprint;
            }
        }
        self.state.notes_mut().loop_watch = watch;
        Ok(())
    }

    pub(super) fn watch_for_idle_turns(&mut self) -> Run<()> {
        self.state.notes_mut().loop_watch.idle_turns += 1;
        if self.state.notes.loop_watch.idle_turns > ENDLESS_TURNS {
            self.declare_draw()
        } else {
            Ok(())
        }
    }

    /// A digest of the position that does not depend on which incarnations are in it.
    fn fingerprint(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        let counters = |thing| {
            self.state
                .counters(thing)
                .iter()
                .map(|(kind, count, _)| (kind, count))
                .collect::<Vec<_>>()
        };
        for (seat, player) in self.state.seats_from(PlayerId(0)).zip(&self.state.players) {
            let sizes =
                [&player.library, &player.hand, &player.graveyard, &player.exile].map(Shared::len);
            (player.life, sizes, counters(Thing::Player(seat)), player.pooled_mana())
                .hash(&mut hasher);
        }
        for id in self.state.battlefield.iter().chain(&self.state.stack) {
            let (object, now) = (self.state.object(*id), self.state.characteristics(*id));
            let ability = object.stack.as_ref().map(|entry| entry.ability);
            (
                &now.name,
                now.power,
                now.toughness,
                object.controller,
                object.tapped,
                object.damage,
                ability,
            )
                .hash(&mut hasher);
            counters(Thing::Object(*id)).hash(&mut hasher);
        }
        self.state.random.clone().below(usize::MAX).hash(&mut hasher);
        hasher.finish()
    }
}
