//! The common way to pay: a pool without riders, and permanents that tap for one mana each.
//!
//! It gives the answers that the solver would, by counting, and leaves every other case to it.

use super::Charge;
use crate::engine::*;
use crate::ir::{CardType, Color, EventKind, Field, Mana, Set, Symbol, Word, Zone};
use smallvec::SmallVec;

#[derive(Default)]
pub(in crate::engine) struct SimpleSources {
    /// In the order of the battlefield.
    sources: SmallVec<[(ObjectId, Set<Color>); 16]>,
    /// The player has no other way to make mana.
    pub is_whole: bool,
}

impl Engine<'_> {
    pub(in crate::engine) fn simple_sources(&self, player: PlayerId) -> SimpleSources {
        let state = &self.state;

        let mut simple_sources = SimpleSources::default();
        if !state.derived.leaves_mana_alone {
            return simple_sources;
        }
        simple_sources.is_whole = true;
        for id in state.battlefield.scan().copied() {
            let seen = state.look_at(id);
            let summary = &seen.now.summary;
            if seen.controller != player && !summary.open_to_anyone {
                continue;
            }
            if !summary.odd_mana_from.is_empty() {
                simple_sources.is_whole &= seen.object.tapped && !summary.makes_mana_tapped;
            }
            let is_ready = !seen.object.tapped && seen.controller == player;
            if is_ready
                && !summary.plain_mana.is_empty()
                && !(seen.now.is(CardType::Creature) && state.is_too_new_to_tap(id))
            {
                simple_sources.sources.push((id, summary.plain_mana));
            }
        }
        let is_source = |id: &ObjectId| {
            let CurrentObject { object, now, .. } = state.look_at(*id);
            object.zone != Zone::Battlefield && !now.summary.odd_mana_from.is_empty()
        };

        let mut elsewhere = state
            .notes
            .afar
            .iter()
            .chain(&state.derived.changed_elsewhere)
            .chain(state.player(player).hand.scan());
        simple_sources.is_whole &= !elsewhere.any(is_source);
        simple_sources
    }

    pub(in crate::engine) fn has_plain_pool(&self, player: PlayerId) -> bool {
        self.state.player(player).pool.iter().all(|lump| lump.rider.is_none())
    }

    /// Whether the pool and the simple sources, but for one source, can pay ordinary symbols.
    pub(in crate::engine) fn covers(
        &self,
        simple_sources: &SimpleSources,
        player: PlayerId,
        cost: &Mana,
        except: Option<ObjectId>,
    ) -> bool {
        let pool = &self.state.player(player).pool;
        if pool.is_empty() && cost.value() > simple_sources.sources.len() as i64 {
            return false;
        }
        let supply = |types: Set<Color>| {
            let floats = |lump: &&PooledMana| lump.rider.is_none() && types.contains(lump.color);
            let makes = |(id, own): &&(ObjectId, Set<Color>)| {
                Some(*id) != except && !(*own & types).is_empty()
            };
            pool.iter().filter(floats).map(|lump| u64::from(lump.count)).sum::<u64>()
                + simple_sources.sources.iter().filter(makes).count() as u64
        };
        if cost.symbols().map(|(_, count)| u64::from(count)).sum::<u64>() > supply(Set::all()) {
            return false;
        }
        // Hall's condition: every set of types has as much mana as the symbols that need it.
        cost.types().subsets().all(|types| {
            let needs = |(symbol, _): &(Symbol, u32)| {
                *symbol != Symbol::Generic && symbol.types() & types == symbol.types()
            };
            cost.symbols().filter(needs).map(|(_, count)| u64::from(count)).sum::<u64>()
                <= supply(types)
        })
    }

    /// The sources that the solver's first try would tap, if that try succeeds.
    pub(super) fn first_fit(&self, charge: &Charge) -> Option<SmallVec<[(ObjectId, Color); 8]>> {
        let is_usual = charge.mana.is_ordinary()
            && charge.stand_ins.is_empty()
            && charge.possible_stand_ins.is_empty()
            && self.scratch.activating.is_empty()
            && !self.state.derived.bends_mana();
        if !is_usual || !self.takes_shortcuts() {
            return None;
        }
        let known = self.known_simple_sources(charge.player).map(|simple_sources| SimpleSources {
            sources: SmallVec::from_slice(&simple_sources.sources),
            ..*simple_sources
        });
        let SimpleSources { mut sources, is_whole } =
            known.unwrap_or_else(|| self.simple_sources(charge.player));
        if !is_whole || !self.has_plain_pool(charge.player) {
            return None;
        }
        if !charge.claims.is_empty() {
            sources.retain(|(id, _)| !charge.claims.contains(&super::Claim::Tap(*id)));
        }
        let rank = |(id, _): &(ObjectId, Set<Color>)| {
            let now = self.state.characteristics(*id);
            (now.is(CardType::Creature), now.summary.plain_ways, now.abilities.len())
        };
        if !sources.is_sorted_by_key(rank) {
            sources.sort_by_key(rank);
        }
        let pool = self.state.player(charge.player).pool.iter();
        let mut floating: SmallVec<[_; 4]> = pool.map(|it| (it.color, it.snow, it.count)).collect();
        floating.sort_by_key(|(color, snow, count)| (*color != Color::Colorless, *snow, !*count));
        let mut taps = SmallVec::new();
        for (symbol, count) in charge.mana.symbols().rev() {
            let types = if symbol == Symbol::Generic { Set::all() } else { symbol.types() };
            let mut left = count;
            for (_, _, held) in floating.iter_mut().filter(|(color, ..)| types.contains(*color)) {
                let taken = left.min(*held);
                (left, *held) = (left - taken, *held - taken);
            }
            for _ in 0..left {
                let at = sources.iter().position(|(_, own)| !(*own & types).is_empty())?;
                let (id, own) = sources.remove(at);
                taps.push((id, self.first_type(id, own & types)?));
            }
        }
        Some(taps)
    }

    /// Which of these types a permanent's abilities name first.
    fn first_type(&self, id: ObjectId, types: Set<Color>) -> Option<Color> {
        types.only().or_else(|| {
            let defs = self.state.characteristics(id).abilities.iter().filter_map(|it| it.def);
            let colors = defs.filter_map(|def| plain_mana(&self.program[def], self.program));
            colors.flatten().find(|color| types.contains(*color))
        })
    }

    /// Does all that activating the ability would.
    pub(super) fn tap_for(&mut self, player: PlayerId, source: ObjectId, color: Color) -> Run<()> {
        let now = self.state.characteristics(source);
        let is_only_way = now.summary.plain_ways == 1 && now.abilities.len() == 1;
        let adds_it = |ability: &&Ability| {
            let colors = |def| plain_mana(&self.program[def], self.program);
            is_only_way || ability.def.and_then(colors).is_some_and(|all| all.contains(&color))
        };
        let Some(&Ability { def: Some(def), keywords, instance, .. }) =
            now.abilities.iter().find(adds_it)
        else {
            return unaffordable("there is not enough mana");
        };
        self.state.tick();
        self.notify_one(Event::of(EventKind::TAPS, source).with(Field::WHO, player))?;
        let used = self.count_use(source, def, instance);
        self.notify_one(
            Event::by(EventKind::ACTIVATES, player)
                .with(Field::WHAT, source)
                .with(Field::FOR_MANA, true)
                .with(Field::NTH, used.ever)
                .with(Field::NTH_IN_TURN, used.in_turn)
                .with(Field::KIND, keywords.inner.map(Word::Keyword)),
        )?;
        self.notify_one(
            Event::of(EventKind::PRODUCES, source)
                .with(Field::WHO, player)
                .with(Field::MANA, Mana::from_iter([color]))
                .with(Field::FOR_MANA, true),
        )
    }

    /// Spends a whole pool that is known to pay a cost, if that takes all of it.
    pub(super) fn spend_all(&mut self, charge: &Charge) -> Option<Mana> {
        let pooled = self.state.player(charge.player).pooled_mana();
        let is_exact = pooled.value() == charge.mana.value() && self.has_plain_pool(charge.player);
        is_exact.then(|| {
            self.state.player_mut(charge.player).pool.clear();
            pooled
        })
    }
}
