//! What a permanent enters with: its counters, and what it keeps from its spell.

use crate::engine::*;
use crate::ir::{AbilityKind, EventKind as Kind, EventMask, Field, Zone};

impl Engine<'_> {
    pub(super) fn is_about_entering(&self, event: &Event) -> bool {
        event.kind == Kind::GETS_COUNTERS
            && event.what().is_some_and(|id| self.state.object(id).entering)
    }

    /// Later replacements see these counters already (614.12), but they are not yet put.
    pub(super) fn promise_counters(&mut self, event: Event) {
        self.change_promised(&event, event.amount());
        let is_alike = |earlier: &&mut Event| {
            [Field::WHAT, Field::KIND, Field::WHO]
                .into_iter()
                .all(|it| earlier.get(it) == event.get(it))
        };
        match self.scratch.entering_counters.iter_mut().find(is_alike) {
            Some(earlier) => {
                earlier.set(Field::AMOUNT, earlier.amount().saturating_add(event.amount()))
            }
            None => self.scratch.entering_counters.push(event),
        }
    }

    fn change_promised(&mut self, event: &Event, by: i64) {
        if let (Some(id), Some(kind)) = (event.what(), event.get(Field::KIND).counter()) {
            let now = self.state.tick();
            self.state.object_mut(id).counters.change(kind, by, now);
            self.state.stale = true;
        }
    }

    /// All of one kind are one event, which is replaced once (122.6, 614.5).
    pub(super) fn put_promised_counters(&mut self, id: ObjectId, enters: bool) -> Run<()> {
        if self.scratch.entering_counters.is_empty() {
            return Ok(());
        }
        let own = self.scratch.entering_counters.extract_if(.., |event| event.what() == Some(id));
        let mut events: Vec<_> = own.collect();
        for event in &mut events {
            self.change_promised(event, -event.amount());
            event.set(Field::NOW, id);
        }
        self.refresh()?;
        self.perform(if enters { events } else { Vec::new() }).map(drop)
    }

    /// What a permanent keeps from the spell that it was (400.7a, 400.7d, 608.3).
    pub(super) fn carry_over_from_spell(&mut self, spell: ObjectId, permanent: ObjectId) {
        let Object { cast, links, traits, face_down, known_to, host, .. } =
            self.state.object(spell);
        let kept = (cast.clone(), links.clone(), *traits, face_down.clone(), *known_to, *host);
        let it = self.state.object_mut(permanent);
        (it.cast, it.links, it.traits, it.face_down, it.known_to, it.host) = kept;
        for at in 0..self.state.effects.len() {
            if self.state.effects[at].changes.iter().any(|change| change.subjects.contains(&spell))
            {
                let changes = edit(&mut self.state.effects, at).changes.iter_mut();
                changes
                    .filter(|change| change.subjects.contains(&spell))
                    .for_each(|change| change.subjects.push(permanent));
            }
        }

        let abilities = self.granted_for_the_battlefield(spell);
        if !abilities.is_empty() {
            let modification =
                Modification::Add(Box::new(Description { abilities, ..Description::default() }));
            let changes = vec![Change { subjects: vec![permanent], modification }];
            let (stamp, events) = (self.state.tick(), EventMask::default());
            let effect = Effect { stamp, changes, rules: Vec::new(), events, end: End::Never };
            self.state.effects.push_back(CowBox::new(effect));
        }
    }

    /// The keywords that static abilities give a spell, and that work on the battlefield (400.7b).
    fn granted_for_the_battlefield(&self, spell: ObjectId) -> Vec<Ability> {
        let Some(changed) = self.state.derived.find(spell) else { return Vec::new() };
        let is_from_static = |ability: &&Ability| {
            ability.origin == Origin::Granted
                && !self.state.effects.iter().any(|effect| effect.stamp == ability.scope)
        };
        let works_there = |ability: &&Ability| {
            ability.def.map(|def| &self.program[def]).is_some_and(|def| match def.kind {
                _ if def.derived.watches_itself => def.derived.events.may_hold(Kind::ARRIVES),
                AbilityKind::Triggered(_) | AbilityKind::Static | AbilityKind::Replacement(_) => {
                    def.zones.contains(Zone::Battlefield)
                }
                _ => false,
            })
        };
        let granted = || changed.now.abilities.iter().filter(is_from_static);
        let is_kept = |ability: &&Ability| {
            let same = |other: &&Ability| {
                (other.keywords.outer, other.scope) == (ability.keywords.outer, ability.scope)
            };
            granted().filter(same).any(|other| works_there(&other))
        };
        granted().filter(is_kept).cloned().collect()
    }
}
