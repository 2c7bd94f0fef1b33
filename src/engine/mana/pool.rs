//! Adding mana (106.4).

use crate::engine::*;
use crate::ir::{Color, EventKind, Field, Mana, Supertype, Symbol};
use std::sync::Arc;

/// A permanent that is being tapped for mana, and what its ability has added so far.
#[derive(Clone)]
pub(in crate::engine) struct Tapping {
    source: ObjectId,
    productions: Vec<Event>,
}

/// Generic and snow symbols add colourless mana (106.10, 106.11).
fn type_added_by(symbol: Symbol) -> Color {
    symbol.types().iter().next().unwrap_or(Color::Colorless)
}

impl Engine<'_> {
    /// Resolves an ability. If it taps its source for mana, all that it adds is one production,
    /// which is replaced once and triggers once (106.12a, 106.12b).
    pub(in crate::engine) fn resolve_for_mana(
        &mut self,
        source: ObjectId,
        def: &crate::ir::AbilityDef,
        resolve: impl FnOnce(&mut Self) -> Run<()>,
    ) -> Run<()> {
        let tapping = (def.derived.mana_ability && def.derived.taps)
            .then_some(Tapping { source, productions: Vec::new() });
        let tapping = self.with(
            |s| &mut s.tapped_for_mana,
            tapping,
            |engine| resolve(engine).map(|()| engine.scratch.tapped_for_mana.take()),
        )?;
        self.perform(tapping.map(|tapping| tapping.productions).unwrap_or_default()).map(drop)
    }

    /// `values` are the mana, what it may be spent on, what spending it does, and how long it stays.
    pub(in crate::engine) fn add_mana(
        &mut self,
        player: PlayerId,
        values: &[Value],
        context: &Context,
    ) -> Run<()> {
        // Mana of an undefined type is no mana (106.5).
        let Some(symbols) = values[0].mana() else { return Ok(()) };
        let mut mana = Mana::default();
        let x = u32::try_from(context.home.x.max(0)).unwrap_or(u32::MAX);
        for (symbol, count) in symbols.with_x(x).symbols() {
            // 106.8 to 106.11
            let types: Vec<Value> = symbol.types().iter().map(Value::from).collect();
            if types.len() < 2 {
                mana.add(Symbol::Plain(type_added_by(symbol)), count);
                continue;
            }
            for _ in 0..count {
                mana.add_all(
                    &self
                        .choose_one(player, Some(context.this), types.clone())?
                        .mana()
                        .unwrap_or_default(),
                );
            }
        }
        let mut event = Event::of(EventKind::PRODUCES, context.this)
            .with(Field::WHO, player)
            .with(Field::MANA, mana.clone());
        let bind = |code: &Value| {
            let Bound { node, frame } = code.open(context)?;
            Some(Value::Closure(Arc::new(Closure {
                node,
                locals: frame.locals,
                binding: Binding::Fixed(frame.context),
            })))
        };
        event.set(Field::ONLY, bind(&values[1]));
        event.set(Field::WITH, bind(&values[2]));
        event.set(Field::STEP, bind(&values[3]));
        let Some(tapping) =
            self.scratch.tapped_for_mana.as_mut().filter(|tapping| tapping.source == context.this)
        else {
            return self.perform(vec![event]).map(drop);
        };
        let is_alike = |earlier: &&mut Event| {
            [Field::WHO, Field::ONLY, Field::WITH, Field::STEP]
                .into_iter()
                .all(|field| earlier.get(field) == event.get(field))
        };
        match tapping.productions.iter_mut().find(is_alike) {
            Some(earlier) => {
                mana.add_all(&earlier.get(Field::MANA).mana().unwrap_or_default());
                earlier.set(Field::MANA, mana);
            }
            None => tapping.productions.push(event.with(Field::FOR_MANA, true)),
        }
        Ok(())
    }

    pub(in crate::engine) fn apply_mana(&mut self, player: PlayerId, event: &Event) {
        let bound = |field| match event.get(field) {
            Value::Closure(closure) => match closure.binding {
                Binding::Fixed(context) => event.get(field).open(&context),
                Binding::Holder(_) => None,
            },
            _ => None,
        };
        let (only, then, kept_until) = (bound(Field::ONLY), bound(Field::WITH), bound(Field::STEP));
        let source = event.what().filter(|_| self.state.notes.tracks_mana_sources);
        let has_rider =
            source.is_some() || only.is_some() || then.is_some() || kept_until.is_some();
        let rider = has_rider.then(|| Arc::new(Rider { only, then, kept_until, source }));
        let snow = event.what().is_some_and(|source| self.is_snow(source));
        for (symbol, count) in event.get(Field::MANA).mana().unwrap_or_default().symbols() {
            let color = type_added_by(symbol);
            self.state.player_mut(player).add_mana(PooledMana {
                color,
                snow,
                rider: rider.clone(),
                count,
            });
        }
    }

    /// Empties the pools as a step ends, but for the mana that an effect keeps (500.5).
    pub(in crate::engine) fn empty_pools(&mut self, ending: &Event) -> Run<()> {
        for player in self.state.in_turn_order() {
            if self.state.player(player).pool.is_empty() {
                continue;
            }
            let mut kept = Vec::new();
            for lump in self.state.player(player).pool.clone() {
                let is_due = match lump.rider.as_ref().and_then(|rider| rider.kept_until.clone()) {
                    Some(mut until) if self.state.turn.step != crate::ir::Step::Cleanup => {
                        self.test_event(until.node, &mut until.frame, ending)?
                    }
                    _ => true,
                };
                let loss = Event::by(EventKind::LOSES_MANA, player)
                    .with(Field::MANA, Mana::from_iter([lump.color]));
                kept.extend((!is_due || self.is_forbidden(&loss)?).then_some(lump));
            }
            self.state.player_mut(player).pool = kept;
        }
        Ok(())
    }

    pub(super) fn is_snow(&self, source: ObjectId) -> bool {
        self.state.characteristics(source).supertypes.contains(Supertype::Snow)
    }
}
