//! What a permanent "could produce" (106.7).

use crate::engine::*;
use crate::ir::{AbilityKind, Color, EventKind, Field, Set};
use std::collections::BTreeMap;

/// What each permanent that has been asked about is known to produce so far.
pub(in crate::engine) type Producible = BTreeMap<ObjectId, Set<Color>>;

impl Engine<'_> {
    pub(crate) fn could_produce(&mut self, permanent: ObjectId) -> Run<Set<Color>> {
        self.could_produce_among(&[permanent])
    }

    /// Permanents may ask each other, so every answer starts empty and grows until none does.
    pub(in crate::engine) fn could_produce_among(
        &mut self,
        permanents: &[ObjectId],
    ) -> Run<Set<Color>> {
        let outermost = self.producible.is_none();
        let known = self.producible.get_or_insert_default();
        permanents.iter().for_each(|id| _ = known.entry(*id).or_default());
        let result = if outermost { self.grow_to_fixed_point() } else { Ok(()) };
        let known = self
            .producible
            .iter()
            .flat_map(|known| permanents.iter().filter_map(|id| known.get(id)));
        let types = known.fold(Set::default(), |all, types| all | *types);
        if outermost {
            self.producible = None;
        }
        result.map(|()| types)
    }

    fn grow_to_fixed_point(&mut self) -> Run<()> {
        loop {
            let before = self.producible.clone().unwrap_or_default();
            for permanent in before.keys() {
                let types = self.would_produce(*permanent)?;
                *self.producible.get_or_insert_default().entry(*permanent).or_default() |= types;
            }
            if self.producible.as_ref() == Some(&before) {
                return Ok(());
            }
        }
    }

    /// Resolves each of its abilities on a fork, with every choice and every order of replacement.
    fn would_produce(&mut self, permanent: ObjectId) -> Run<Set<Color>> {
        let mut types = Set::default();
        // An object that exists only in a trial has no abilities to ask.
        if permanent.0 as usize >= self.state.objects.len() {
            return Ok(types);
        }
        let since = self.state.history.len();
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
                let taps = def.derived.mana_ability && def.derived.taps;
                engine.scratch = Scratch {
                    tapped_for_mana: taps.then_some(permanent),
                    depth: engine.scratch.depth + 1,
                    ..Scratch::default()
                };
                let modes = def.modal.iter().flat_map(|modal| &modal.modes).map(|mode| mode.body);
                for body in [def.body].into_iter().chain(modes) {
                    engine.eval(body, &mut frame)?;
                }
                Ok(Value::Nothing)
            };
            let collect = |engine: &mut Self, _: &[Choice]| {
                for event in (since..engine.state.history.len()).map(|at| &engine.state.history[at])
                {
                    if event.kind == EventKind::PRODUCES && event.what() == Some(permanent) {
                        types |= event.get(Field::MANA).mana().unwrap_or_default().types();
                    }
                }
                types == Set::all()
            };
            // An ability that cannot resolve produces nothing.
            let _ = self.explore(Vec::new(), false, &resolve, collect)?;
        }
        Ok(types)
    }
}
