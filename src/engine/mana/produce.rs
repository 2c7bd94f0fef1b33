//! What a permanent "could produce" (106.7).

use crate::engine::*;
use crate::ir::{AbilityKind, Color, EventKind, Field, Mana, Set};
use std::collections::{BTreeMap, BTreeSet};

/// What each permanent that has been asked about is known to produce so far.
pub(in crate::engine) type Producible = BTreeMap<ObjectId, Set<Color>>;

/// A production part of the way through its replacement effects: the source, whether it is tapped
/// for mana, the mana, and the effects applied. Many orders lead to each.
type Stage = (ObjectId, bool, Mana, Vec<ListenerKey>);

impl Engine<'_> {
    pub(crate) fn could_produce(&mut self, permanent: ObjectId) -> Run<Set<Color>> {
        self.could_produce_among(&[permanent])
    }

    /// Permanents may ask each other, so every answer starts empty and grows until none does.
    pub(in crate::engine) fn could_produce_among(
        &mut self,
        permanents: &[ObjectId],
    ) -> Run<Set<Color>> {
        let settled = self
            .settled_producible
            .iter()
            .flat_map(|known| permanents.iter().map(|id| known.get(id).copied()));
        if let Some(Some(types)) = settled.reduce(|a, b| Some(a? | b?)) {
            return Ok(types);
        }
        let outermost = self.producible.is_none();
        let known = self.producible.get_or_insert_default();
        permanents.iter().for_each(|id| _ = known.entry(*id).or_default());
        let result = if outermost { self.grow_to_fixed_point() } else { Ok(()) };
        let known = self
            .producible
            .iter()
            .flat_map(|known| permanents.iter().filter_map(|id| known.get(id)));
        let types = known.fold(Set::default(), |all, types| all | *types);
        if outermost
            && let (Some(found), Some(settled)) =
                (self.producible.take(), &mut self.settled_producible)
        {
            settled.extend(found);
        }
        result.map(|()| types)
    }

    fn grow_to_fixed_point(&mut self) -> Run<()> {
        let mut seen = BTreeSet::new();
        loop {
            let before = self.producible.clone().unwrap_or_default();
            // An object that exists only in a trial has no abilities to ask.
            let existing = self.state.objects.len();
            for permanent in before.keys().filter(|id| (id.0 as usize) < existing) {
                let productions = self.productions(*permanent)?;
                let types = self.types_in_every_order(productions, &mut seen)?;
                *self.producible.get_or_insert_default().entry(*permanent).or_default() |= types;
            }
            if self.producible.as_ref() == Some(&before) {
                return Ok(());
            }
        }
    }

    /// What its abilities would add, resolved on a fork with every choice and nothing replaced.
    fn productions(&mut self, permanent: ObjectId) -> Run<Vec<Event>> {
        let since = self.state.history.len();
        let mut productions = Vec::new();
        for ability in self.state.characteristics(permanent).abilities.clone().iter() {
            let Some(id) = ability.def.filter(|def| self.program[*def].derived.adds_mana) else {
                continue;
            };
            let def = &self.program[id];
            if matches!(def.kind, AbilityKind::Spell | AbilityKind::CastOption { .. }) {
                continue;
            }
            let resolve = |engine: &mut Self| {
                let mut frame = engine.frame_of(permanent, ability);
                engine.begin_ability(&mut frame.context, id);
                engine.scratch = Scratch {
                    quiet: true,
                    supposing: true,
                    depth: engine.scratch.depth + 1,
                    ..Scratch::default()
                };
                let modes = def.modal.iter().flat_map(|modal| &modal.modes).map(|mode| mode.body);
                let mut bodies = [def.body].into_iter().chain(modes);
                engine.resolve_for_mana(permanent, def, |engine| {
                    bodies.try_for_each(|body| engine.eval(body, &mut frame).map(drop))
                })?;
                Ok(Value::Nothing)
            };
            let collect = |engine: &mut Self, _: &[Choice]| {
                let events = engine.state.since(since).cloned();
                productions.extend(events.filter(|event| {
                    event.kind == EventKind::PRODUCES && event.what() == Some(permanent)
                }));
                false
            };
            // An ability that cannot resolve produces nothing.
            let _ = self.explore_plainly(&resolve, collect)?;
        }
        Ok(productions)
    }

    /// The types that come of these productions, apart from those of stages already `seen`.
    fn types_in_every_order(
        &mut self,
        mut waiting: Vec<Event>,
        seen: &mut BTreeSet<Stage>,
    ) -> Run<Set<Color>> {
        let mut types = Set::default();
        while let Some(mut event) = waiting.pop() {
            event.replaced_by.sort();
            let (Some(source), Some(mana)) = (event.what(), event.get(Field::MANA).mana()) else {
                continue;
            };
            let produced = mana.types();
            if seen.insert((source, event.flag(Field::FOR_MANA), mana, event.replaced_by.clone())) {
                match self.with(
                    |s| &mut s.quiet,
                    false,
                    |engine| engine.every_replacement_of(&event),
                )? {
                    Some(replaced) => waiting.extend(replaced),
                    None => types |= produced,
                }
            }
        }
        Ok(types)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Library, ScenarioFile, Value, Verdict};

    #[test]
    fn what_could_be_produced_is_found_without_calling_the_host() {
        let script = "extern action luck() -> Int
            card \"Well\" { type Land; activated {T} { add({G} * (1 + luck())) } }";
        let luck = |_: &[Value]| Ok(Value::Int(-1));
        let builder = Library::builder().script("a.card", script).function("luck() -> Int", luck);
        let text = "scenario \"well\" {
            A battlefield \"Well\" as well
            expect well could produce {G}
        }";
        let file = ScenarioFile::parse("a.scenario", text.as_bytes());
        let report = file.scenarios().next().unwrap().run(&builder.build().unwrap());
        assert!(report.verdict() == Verdict::Passed, "{}", report.problems());
    }
}
