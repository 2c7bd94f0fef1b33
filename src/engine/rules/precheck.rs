//! Whether a spell or an ability of a usual shape can be completed, without trying it.
//!
//! `None` leaves the question to a trial. A yes also says that no later choice can make the action
//! illegal, so it is taken without a fork to fall back on.

use super::cast::move_to_stack;
use super::ways::Offer;
use crate::engine::mana::SimpleSources;
use crate::engine::script::Surroundings;
use crate::engine::*;
use crate::ir::{
    AbilityDef, AbilityKind, CardType, CostRole, Does, EventKind, Field, Mana, NodeId, Rule, Set,
    Trait, Zone,
};
use smallvec::SmallVec;
use std::cell::OnceCell;

/// Two bits for each offer: it can be cast without its optional cost, and with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ways(u32);

impl Ways {
    pub const NONE: Ways = Ways(0);
    pub const PLAINLY: Ways = Ways(1);
    const MOST_OFFERS: usize = 16;

    pub fn of_offer(self, index: usize) -> Ways {
        Ways(self.0 >> (2 * index) & 3)
    }

    pub fn allows(self, with_optional_cost: bool) -> bool {
        self.0 & (1 << u32::from(with_optional_cost)) != 0
    }
}

/// A player, and what they can pay with once someone asks.
pub(in crate::engine) struct Payer {
    pub(super) player: PlayerId,
    /// The version of the board that the simple sources is for.
    board: u32,
    simple_sources: OnceCell<SimpleSources>,
}

/// The parts of one total cost so far.
#[derive(Clone, Default)]
struct PriceSoFar<'t> {
    mana: Mana,
    life: i64,
    taps: bool,
    gives_up_this: bool,
    choices: SmallVec<[Choosing<'t>; 1]>,
    is_short: bool,
    /// The source is a card that will be on the stack.
    is_spell: bool,
}

/// Objects to be chosen for a cost. They are counted last, as that takes longest.
#[derive(Clone, Copy)]
struct Choosing<'t> {
    count: usize,
    among: &'t CompiledFilter,
    sacrificed: bool,
    context: Context,
    locals: &'t [Value],
}

impl Engine<'_> {
    /// It keeps the simple sources that it was put back with, if the board has not changed since.
    pub(super) fn take_payer(&mut self, player: PlayerId) -> Box<Payer> {
        let board = self.state.version.board;
        let blank = || Payer { player, board, simple_sources: OnceCell::new() };
        let mut payer = self.payers[player.seat()].take().unwrap_or_else(|| Box::new(blank()));
        if payer.board != board {
            (payer.board, payer.simple_sources) = (board, OnceCell::new());
        }
        payer
    }

    /// The simple sources that were last worked out for a player, if the board has not changed since.
    pub(in crate::engine) fn known_simple_sources(
        &self,
        player: PlayerId,
    ) -> Option<&SimpleSources> {
        let payer = self.payers[player.seat()].as_ref().filter(|_| !self.scratch.supposing)?;
        payer.simple_sources.get().filter(|_| payer.board == self.state.version.board)
    }

    fn can_precheck(&self) -> bool {
        let derived = &self.state.derived;
        derived.leaves_costs_alone && !derived.volatile && !derived.has_conditions
    }

    /// `is_granted` says that a rule may offer a way to cast it.
    #[inline(always)]
    pub(super) fn precheck_cast(
        &mut self,
        payer: &Payer,
        card: ObjectId,
        is_granted: bool,
    ) -> Run<Option<Ways>> {
        let (CurrentObject { object, now, .. }, derived) =
            (self.state.look_at(card), &self.state.derived);
        let is_odd =
            now.summary.casts_intricately || now.needs_a_legend() || derived.reaches_spells;
        if is_odd
            || object.printed.has_other_face && self.has_several_faces(card)
            || !self.takes_shortcuts()
        {
            return Ok(None);
        }
        let is_quick =
            now.is(CardType::Instant) || now.summary.traits.contains(Trait::InstantTiming);
        // What changes a card in one zone does not follow it to the stack.
        let is_itself = derived.find(card).is_none() && object.traits.is_empty();
        if !is_itself || object.kind != Kind::Card || object.face_down.is_some() {
            return Ok(None);
        }
        if now.is(CardType::Land) {
            return Ok(Some(Ways::NONE));
        }
        if !is_quick && !self.has_sorcery_timing(payer.player) {
            return Ok((!derived.rules.may_hold(EventKind::CASTS_AS_INSTANT)).then_some(Ways::NONE));
        }
        if self.can_precheck() {
            self.precheck_timely_cast(payer, card, is_granted)
        } else {
            Ok(None)
        }
    }

    fn precheck_timely_cast(
        &mut self,
        payer: &Payer,
        card: ObjectId,
        is_granted: bool,
    ) -> Run<Option<Ways>> {
        let CurrentObject { object, now, .. } = self.state.look_at(card);
        let is_in_hand = object.zone == Zone::Hand && object.owner == payer.player;
        let ways = if is_in_hand && !is_granted && !now.summary.casts_oddly {
            let plain =
                |cost: &Mana| cost.is_ordinary().then(|| self.has_mana(payer, cost, None))?;
            let is_payable = now.mana_cost.as_deref().map_or(Some(false), plain);
            is_payable.map(|is_payable| Ways(is_payable.into()))
        } else {
            let offers = self.offers(payer.player, card, None)?;
            self.payable_ways(payer, card, &offers)
        };
        if ways.is_none_or(|ways| ways == Ways::NONE) {
            return Ok(ways);
        }
        let moving =
            || move_to_stack(payer.player, card).with(Field::FROM, self.state.object(card).zone);
        if self.may_be_replaced(EventKind::MOVES, Some(card)) && self.has_replacement(&moving())? {
            return Ok(None);
        }
        let has_targets = self.spell_has_targets(payer.player, card);
        Ok(has_targets.and_then(|has| if has { ways } else { Some(Ways::NONE) }))
    }

    fn payable_ways(&self, payer: &Payer, card: ObjectId, offers: &[Offer]) -> Option<Ways> {
        let now = self.state.characteristics(card);
        let (mut shared, mut optional) =
            (PriceSoFar { is_spell: true, ..PriceSoFar::default() }, None);
        for ability in now.abilities.iter().filter(|_| !offers.is_empty()) {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            match def.kind {
                AbilityKind::CastOption {
                    role: CostRole::Alternative | CostRole::Castable,
                    ..
                } => {}
                AbilityKind::CastOption { .. } if def.only.is_some() => return None,
                AbilityKind::CastOption { role: CostRole::Additional, cost } => {
                    self.add_own_price(&mut shared, payer, (card, ability), cost)?
                }
                AbilityKind::CastOption { role: CostRole::Optional, cost }
                    if optional.is_none() =>
                {
                    optional = Some((ability, cost))
                }
                AbilityKind::CastOption { .. } => return None,
                _ => {}
            }
        }
        let mut ways = 0;
        for (index, offer) in offers.iter().enumerate() {
            let (mut total, mut pays_mana_cost) = (shared.clone(), offer.instead.is_none());
            if let Some(option) = &offer.option {
                let AbilityKind::CastOption { role, cost } = self.program[option.def?].kind else {
                    return None;
                };
                self.add_own_price(&mut total, payer, (card, option), cost)?;
                pays_mana_cost &= role != CostRole::Alternative;
            }
            if let Some(Bound { node, frame }) = offer.instead.as_deref() {
                let context = &Context { actor: payer.player, ..frame.context };

                // Its `this` is the granter, so only mana is safe to read off.
                let mut own = PriceSoFar::default();
                self.add_price(&mut own, *node, context, &frame.locals)
                    .filter(|()| own.is_only_mana())?;
                total.mana.add_all(&own.mana);
            }
            match now.mana_cost.as_deref().filter(|_| pays_mana_cost) {
                Some(cost) => total.add(cost)?,
                None => total.is_short |= pays_mana_cost,
            }
            if index >= Ways::MOST_OFFERS || offer.terms.is_some() {
                return None;
            }
            if self.is_payable(payer, card, &total)? {
                ways |= 1 << (2 * index);
                if let Some((ability, cost)) = optional {
                    self.add_own_price(&mut total, payer, (card, ability), cost)?;
                    ways |= u32::from(self.is_payable(payer, card, &total)?) << (2 * index + 1);
                }
            }
        }
        Some(Ways(ways))
    }

    /// It takes for granted that `cheap_objection` has none.
    pub(super) fn precheck_activation(
        &mut self,
        payer: &Payer,
        source: ObjectId,
        ability: &Ability,
    ) -> Run<Option<bool>> {
        let Some(def) = ability.def.map(|def| &self.program[def]) else { return Ok(None) };
        let AbilityKind::Activated { cost, manner } = def.kind else { return Ok(None) };
        if manner == crate::ir::Manner::FaceDown
            || manner == crate::ir::Manner::Loyalty && self.may_bend_loyalty()
            || !self.takes_shortcuts()
            || !self.can_precheck()
        {
            return Ok(None);
        }
        let tapped = def.derived.taps.then_some(source);
        let lacks_mana = |price: &Price| self.has_mana(payer, &price.mana, tapped) == Some(false);
        if self.catalog.price(cost).is_some_and(lacks_mana) {
            return Ok(Some(false));
        }
        let mut frame = self.frame_of(source, ability);
        frame.context.hand_to(payer.player);
        if !self.holds_if_any(def.only, &mut frame)? {
            return Ok(Some(false));
        }
        let mut total = PriceSoFar::default();
        let priced = self.add_price(&mut total, cost, &frame.context, &frame.locals);
        Ok(match priced.and_then(|()| self.is_payable(payer, source, &total)) {
            Some(true) => self.has_targets(def, &frame, None),
            other => other,
        })
    }

    fn add_own_price<'t>(
        &'t self,
        total: &mut PriceSoFar<'t>,
        payer: &Payer,
        (card, ability): (ObjectId, &'t Ability),
        cost: NodeId,
    ) -> Option<()> {
        let context =
            Context { you: payer.player, actor: payer.player, ..self.context_of(card, ability) };
        self.add_price(total, cost, &context, ability.locals())
    }

    fn add_price<'t>(
        &'t self,
        total: &mut PriceSoFar<'t>,
        cost: NodeId,
        context: &Context,
        locals: &'t [Value],
    ) -> Option<()> {
        let price = self.catalog.price(cost)?;
        let this = context.this;
        total.mana.add_all(&price.mana);
        for part in &price.parts {
            match part {
                PricePart::Life(amount) => total.life = total.life.saturating_add(*amount),
                PricePart::Tap | PricePart::This { .. } if total.is_spell => return None,
                PricePart::Tap if total.taps => return None,
                PricePart::Tap => {
                    total.taps = true;
                    total.is_short |= self.objection_to_symbol(this, true).is_some();
                }
                PricePart::This { .. } if total.gives_up_this => return None,
                PricePart::This { sacrificed } => {
                    total.gives_up_this = true;
                    total.is_short |= *sacrificed && !self.can_sacrifice(context.actor, this);
                }
                PricePart::Chosen { count, among, sacrificed } => total.choices.push(Choosing {
                    count: *count,
                    among,
                    sacrificed: *sacrificed,
                    context: *context,
                    locals,
                }),
                PricePart::Passed(local) => match locals.get(usize::from(local.0))? {
                    Value::Code(node) => self.add_price(total, *node, context, &[])?,
                    Value::Mana(mana) => total.add(mana)?,
                    _ => return None,
                },
            }
        }
        Some(())
    }

    fn is_payable(&self, payer: &Payer, source: ObjectId, total: &PriceSoFar) -> Option<bool> {
        if total.is_short || total.life > 0 && total.life > self.state.player(payer.player).life {
            return Some(false);
        }
        if !self.has_mana(payer, &total.mana, total.taps.then_some(source))? {
            return Some(false);
        }
        // Choices that could take the same object, or a spell, limit each other.
        let mut barred = Set::of(Zone::Stack) | Set::of(Zone::Library);
        for choice in &total.choices {
            let around = Surroundings { context: &choice.context, locals: choice.locals };
            let (zones, false) = self.range(choice.among, around)?.zones() else { return None };
            let could_be_source = || {
                zones.contains(self.state.object(source).zone)
                    && self.quick_match(choice.among, &source.into(), around) != Some(false)
            };
            let is_own = !choice.sacrificed
                || zones == Set::of(Zone::Battlefield) && choice.among.is_the_actors();
            if !(zones & barred).is_empty() || !is_own || total.gives_up_this && could_be_source() {
                return None;
            }
            barred |= zones;
            if !self.has_matches(
                choice.count,
                choice.among,
                around,
                total.is_spell.then_some(source),
            )? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn can_sacrifice(&self, player: PlayerId, id: ObjectId) -> bool {
        self.state.object(id).is_permanent() && self.state.controller(id) == player
    }

    fn has_mana(&self, payer: &Payer, cost: &Mana, except: Option<ObjectId>) -> Option<bool> {
        if cost.is_empty() {
            return Some(true);
        }
        let simple_sources = payer.simple_sources.get_or_init(|| self.simple_sources(payer.player));
        let covers = self.covers(simple_sources, payer.player, cost, except);
        (covers || simple_sources.is_whole && self.has_plain_pool(payer.player)).then_some(covers)
    }

    fn spell_has_targets(&self, player: PlayerId, card: ObjectId) -> Option<bool> {
        let Some(ability) = self.text_of_spell(card) else { return Some(true) };
        let def = &self.program[ability.def?];
        if def.slots.is_empty() && def.modal.is_none() {
            return Some(true);
        }
        let mut frame = self.frame_of(card, ability);
        frame.context.hand_to(player);
        self.has_targets(def, &frame, Some(card))
    }

    fn has_targets(&self, def: &AbilityDef, frame: &Frame, card: Option<ObjectId>) -> Option<bool> {
        let is_guarded = self.state.derived.has_rule(Rule::Forbid, EventKind::TARGETED);
        if def.modal.is_some() || is_guarded && !def.slots.is_empty() {
            return None;
        }
        for slot in &def.slots {
            let extras = [slot.count, slot.divide, slot.guard, slot.chooser];
            let depends = def.slots.len() > 1 && self.program.does(slot.filter, Does::USE_LOCALS);
            if depends || extras.iter().any(Option::is_some) {
                return None;
            }
            if !self.has_matches(
                1,
                self.catalog.compiled_filter(slot.filter),
                frame.surroundings(),
                card,
            )? {
                return Some(false);
            }
        }
        Some(true)
    }
}

impl PriceSoFar<'_> {
    fn add(&mut self, mana: &Mana) -> Option<()> {
        mana.is_ordinary().then(|| self.mana.add_all(mana))
    }

    fn is_only_mana(&self) -> bool {
        self.life == 0 && !self.taps && !self.gives_up_this && self.choices.is_empty()
    }
}
