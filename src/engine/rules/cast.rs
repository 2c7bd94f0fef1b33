//! Casting a spell (601.2).

use super::cost::TotalCost;
use super::precheck::Ways;
use super::targets::Pricing;
use super::ways::{Instruction, Offer};
use crate::engine::CurrentObject;
use crate::engine::*;
use crate::ir::{
    AbilityDef, AbilityKind, CardType, Cause, CostRole, EventKind, Field, NodeId, Place, Subtype,
    Supertype, Trait, Zone,
};
use std::rc::Rc;
use std::sync::Arc;

/// No real game pays one repeatable cost more often, and a free one must end somewhere.
const MOST_REPEATS: usize = 100;
const SORCERY_TIMING: &str = "it can be cast only in its caster's main phase, with the stack empty";

pub(super) fn move_to_stack(caster: PlayerId, card: ObjectId) -> Event {
    Event::moving(card, Zone::Stack, Cause::CASTING)
        .with(Field::UNDER, caster)
        .with(Field::WHO, caster)
}

impl Engine<'_> {
    pub(in crate::engine) fn cast_for_effect(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        (paying, quality): (&Value, Option<&Value>),
        transformed: bool,
        context: &Context,
    ) -> Run<Value> {
        let quality = quality.map(|filter| (filter.clone(), *context));
        let told = Instruction {
            paying: paying.open(context),
            quality,
            keywords: context.keywords,
            transformed,
        };
        let lineage = context.lineage;
        self.attempt_if_possible(Rc::new(move |engine: &mut Self| {
            engine.cast(player, card, Some(&told), lineage, None)
        }))
    }

    /// Casts a card and gives the spell. `lineage` is that of the ability that says to. `ways` are
    /// those that can be completed, if that is known without trials.
    pub(super) fn cast(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        told: Option<&Instruction>,
        lineage: u32,
        ways: Option<Ways>,
    ) -> Run<Value> {
        let from = self.state.object(card).zone;
        let had_timing = self.has_sorcery_timing(player);
        let (offer, ways) = self.choose_offer(player, card, told, ways)?;
        let is_by_effect =
            told.is_none() && offer.option.is_none() && !self.is_in_hand_of(card, player);
        let before = is_by_effect.then(|| self.state.clone());
        let spell = self.put_on_stack(player, card, &offer, lineage)?;
        let mut costs = Vec::new();
        if let Some(option) = &offer.option {
            self.take_option(spell, option, &mut costs)?;
        }
        if offer.instead.is_some() {
            self.edit_cast(spell, |cast| cast.paid.push(offer.keywords));
        }
        if let Some(terms) = &offer.terms {
            let [mut cost, _] = self.parts_of_terms(terms);
            if !self.eval(cost.node, &mut cost.frame)?.is_nothing() {
                costs.push(cost);
            }
            self.use_terms(terms, spell)?;
        }
        let event =
            Event::by(EventKind::CASTS, player).with(Field::WHAT, spell).with(Field::FROM, from);
        if self.state.characteristics(spell).is(CardType::Land) {
            return illegal("a land is played, not cast");
        }
        let (needs_flash, mut flash_is_in_doubt) = (told.is_none() && !had_timing, false);
        if needs_flash {
            self.has_read_choices.set(false);
            let has_flash = self.has_instant_timing(&event, card)?;
            flash_is_in_doubt = self.has_read_choices.get(); // 601.3b
            if !has_flash && !flash_is_in_doubt {
                return illegal(SORCERY_TIMING);
            }
        }
        if self.state.characteristics(spell).summary.casts_oddly {
            self.choose_optional_costs(player, spell, ways, &mut costs)?;
        }
        self.refuse_early(&event, spell, card)?;
        let mut entry = self.entry_of_spell(spell);
        if !self.holds_if_any(self.def_of(&entry).and_then(|def| def.only), &mut entry.frame)? {
            return illegal("its own restriction does not allow it now");
        }
        costs.extend(self.choose_modes(spell, &mut entry)?);
        if offer.face == BOTH_HALVES {
            // 702.102d
            let right =
                self.state.characteristics(spell).abilities.iter().filter(|it| it.half == 2);
            entry.added.extend(
                right
                    .filter_map(|it| it.def)
                    .filter(|def| self.program[*def].kind == AbilityKind::Spell),
            );
        }
        self.choose_added_text(&event, &mut entry, &mut costs)?;
        if !entry.modes.is_empty() {
            // A cost may count the modes.
            self.state.object_mut(spell).stack = Some(Arc::new(entry.clone()));
        }
        let is_alternative = |option: &Ability| {
            option.def.is_some_and(|def| {
                matches!(
                    self.program[def].kind,
                    AbilityKind::CastOption { role: CostRole::Alternative, .. }
                )
            })
        };
        let mut bill = TotalCost::new(player);
        if offer.instead.is_none() && !offer.option.as_ref().is_some_and(is_alternative) {
            let cost = self
                .state
                .characteristics(spell)
                .mana_cost
                .clone()
                .map_or(Value::Nothing, Value::Mana);
            self.add_cost(&mut bill, &cost, &entry.frame.context)?;
        }
        costs.extend(offer.instead.map(|cost| *cost));
        let x = self.announce_x(spell, &entry, costs, &mut bill)?;
        entry.frame.context.home.x = x;
        self.edit_cast(spell, |cast| cast.x = x);
        if let Some(before) = before.filter(|_| x > 0)
            && !self.is_still_permitted(before, (player, card), spell)?
        {
            return illegal("nothing allows it to be cast from there with that X");
        }
        let pricing = Pricing { bill: &bill, purpose: &event, card: Some(card) };
        self.choose_targets(spell, entry, Some(pricing))?;
        if flash_is_in_doubt && !self.has_instant_timing(&event, card)? {
            return illegal(SORCERY_TIMING);
        }
        self.with(
            |s| &mut s.proposal,
            Some((spell, card)),
            |engine| {
                // 601.2e
                if !engine.is_as_told(spell, told)? {
                    return illegal("it is not such a spell as may be cast");
                }
                if engine.is_forbidden(&event)? {
                    return illegal("an effect forbids casting it");
                }
                engine.modify_cost(&mut bill, &event)
            },
        )?;
        let mut receipt = self.pay_bill(bill, Some(event.clone()))?;
        self.edit_cast(spell, |cast| receipt.record_in(cast));
        let prepared = self.prepare_spells(player).find(|(_, copy)| *copy == card);
        if let Some((permanent, _)) = prepared {
            self.set_prepared(permanent, false)?; // 722.3c
        }
        for (place, value) in receipt.named {
            if let Place::Paid(link) = place {
                self.state.object_mut(spell).links.set(0, link, value);
            }
        }
        if from == Zone::Command {
            let identity = self.state.object(spell).identity;
            let commanders = &mut self.state.player_mut(player).commanders;
            commanders
                .iter_mut()
                .filter(|(card, _)| *card == identity)
                .for_each(|(_, casts)| *casts += 1);
        }
        let mut events = self.targeting_events(spell);
        events.insert(0, event);
        self.notify(events)?;
        Ok(spell.into())
    }

    /// Fails before any more is chosen if a prohibition holds whatever those choices are (601.3).
    fn refuse_early(&mut self, casting: &Event, spell: ObjectId, card: ObjectId) -> Run<()> {
        if self.lacks_a_legend(spell, self.state.controller(spell)) {
            return illegal("it takes a legendary creature or planeswalker to cast it");
        }
        self.has_read_choices.set(false);
        let is_forbidden =
            self.with(|s| &mut s.proposal, Some((spell, card)), |it| it.is_forbidden(casting))?;
        match is_forbidden && !self.has_read_choices.get() {
            true => illegal("an effect forbids casting it"),
            false => Ok(()),
        }
    }

    /// Whether a card could have been cast with the mana value that X has given its spell (601.2e).
    fn is_still_permitted(
        &mut self,
        before: State,
        (player, card): (PlayerId, ObjectId),
        spell: ObjectId,
    ) -> Run<bool> {
        let mana_value = self.state.mana_value(spell);
        self.on_a_fork(|engine| {
            engine.state = before;
            let printed = &mut engine.state.object_mut(card).printed;
            Arc::make_mut(printed).mana_value = mana_value;
            engine.state.stale = true;
            engine.refresh()?;
            Ok(!engine.offers(player, card, None)?.is_empty())
        })
    }

    /// 205.4e
    fn lacks_a_legend(&self, spell: ObjectId, caster: PlayerId) -> bool {
        let is_legend = |seen: CurrentObject| {
            seen.now.supertypes.contains(Supertype::Legendary)
                && (seen.now.is(CardType::Creature) || seen.now.is(CardType::Planeswalker))
        };
        self.state.characteristics(spell).needs_a_legend()
            && self.state.permanents_that(caster, is_legend).is_empty()
    }

    /// Whether the spell of a proposed cast is an instant, or can be cast as one (601.3b, 702.8a).
    fn has_instant_timing(&mut self, casting: &Event, card: ObjectId) -> Run<bool> {
        let spell = casting.what().unwrap_or(card);
        if self.state.characteristics(spell).is(CardType::Instant)
            || self.state.has_trait(spell, Trait::InstantTiming)
        {
            return Ok(true);
        }
        let mut question = casting.clone();
        question.kind = EventKind::CASTS_AS_INSTANT;
        self.with(|s| &mut s.proposal, Some((spell, card)), |engine| engine.is_allowed(&question))
    }

    pub(in crate::engine) fn could_begin_casting(
        &mut self,
        player: PlayerId,
        card: ObjectId,
    ) -> Run<bool> {
        let event = self.play_event(EventKind::CASTS, player, card);
        Ok((self.has_sorcery_timing(player) || self.has_instant_timing(&event, card)?)
            && !self.lacks_a_legend(card, player)
            && !self.with(
                |s| &mut s.proposal,
                Some((card, card)),
                |engine| engine.is_forbidden(&event),
            )?)
    }

    fn choose_offer(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        told: Option<&Instruction>,
        known: Option<Ways>,
    ) -> Run<(Offer, Option<Ways>)> {
        let mut offers = self.offers(player, card, told)?;
        if offers.is_empty() {
            return illegal("nothing allows it to be cast from there");
        }
        let way = |(index, offer): (usize, &Offer)| {
            // A mere permission, with no cost of its own, is an ordinary way to cast the card.
            let is_priced = |option: &Ability| match option.def.map(|def| &self.program[def].kind) {
                Some(AbilityKind::CastOption { role: CostRole::Castable, cost }) => {
                    self.program[*cost] != crate::ir::Node::Costs(Box::default())
                }
                _ => true,
            };
            let has_surcharge = |terms: &Bound| {
                self.program[self.parts_of_terms(terms)[0].node] != crate::ir::Node::Nothing
            };
            let special = offer.instead.is_some()
                || offer.terms.as_deref().is_some_and(has_surcharge)
                || offer.option.as_ref().is_some_and(is_priced);
            Choice::Way(Way {
                index: index as u16,
                face: offer.face,
                keywords: offer.keywords,
                special,
            })
        };
        let is_open =
            |(index, _): &(usize, _)| known.is_none_or(|it| it.of_offer(*index) != Ways::NONE);
        let ways = offers.iter().enumerate().filter(is_open).map(way).collect();
        match self.ask(player, Question::Way, Some(card), ways)? {
            Choice::Way(way) if usize::from(way.index) < offers.len() => {
                let index = way.index.into();
                Ok((offers.swap_remove(index), known.map(|known| known.of_offer(index))))
            }
            _ => illegal("that is no way to cast it"),
        }
    }

    /// 601.2a
    fn put_on_stack(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        offer: &Offer,
        lineage: u32,
    ) -> Run<ObjectId> {
        let from = Some(self.state.object(card).zone);
        let mut moving = move_to_stack(player, card);
        (moving.face, moving.lineage, moving.part) = (offer.face, lineage, Some(0));
        let spell = self
            .submit(vec![moving])?
            .object()
            .filter(|spell| self.state.object(*spell).zone == Zone::Stack);
        let Some(spell) = spell else { return illegal("it cannot be put on the stack") };
        self.edit_cast(spell, |cast| (cast.from, cast.face) = (from, offer.face));
        self.refresh()?;
        Ok(spell)
    }

    fn edit_cast(&mut self, spell: ObjectId, change: impl FnOnce(&mut Cast)) {
        change(Arc::make_mut(self.state.object_mut(spell).cast.get_or_insert_default()));
    }

    /// Records an option as taken, adds its cost and runs its block.
    fn take_option(
        &mut self,
        spell: ObjectId,
        option: &Ability,
        costs: &mut Vec<Bound>,
    ) -> Run<()> {
        let Some(id) = option.def else { return Ok(()) };
        let AbilityDef { kind: AbilityKind::CastOption { role, cost }, body, .. } =
            &self.program[id]
        else {
            return Ok(());
        };
        if *role != CostRole::Additional {
            self.edit_cast(spell, |cast| cast.paid.push(option.keywords));
        }
        let mut frame = self.frame_of(spell, option);
        frame.context.lineage = self.spell_lineage(spell);
        costs.push(Bound { node: *cost, frame: frame.clone() });
        self.eval(*body, &mut frame)?;
        self.refresh()
    }

    /// A spell's costs and its effect can find what each other moved (400.7j).
    fn spell_lineage(&self, spell: ObjectId) -> u32 {
        self.state.object(spell).timestamp
    }

    /// 601.2b
    fn choose_optional_costs(
        &mut self,
        player: PlayerId,
        spell: ObjectId,
        ways: Option<Ways>,
        costs: &mut Vec<Bound>,
    ) -> Run<()> {
        for (index, ability) in
            self.state.characteristics(spell).abilities.clone().iter().enumerate()
        {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let AbilityKind::CastOption { role, .. } = def.kind else { continue };
            let times = match role {
                CostRole::Alternative | CostRole::Castable => continue,
                CostRole::Repeatable => MOST_REPEATS,
                CostRole::Additional | CostRole::Optional => 1,
            };
            if !self.holds_if_any(def.only, &mut self.frame_of(spell, ability))? {
                continue;
            }
            let way = Choice::Way(Way {
                index: index as u16,
                face: 0,
                keywords: ability.keywords,
                special: true,
            });
            for _ in 0..times {
                // A search tries not paying first, and need not try paying twice.
                let is_too_dear = ways.is_some_and(|ways| !ways.allows(true));
                let options = if is_too_dear || self.is_searching() && self.is_last_answer(&way) {
                    vec![Choice::No]
                } else {
                    vec![Choice::No, way.clone()]
                };
                if role != CostRole::Additional
                    && self.ask(player, Question::OptionalCost, Some(spell), options)? == Choice::No
                {
                    break;
                }
                self.take_option(spell, ability, costs)?;
            }
        }
        Ok(())
    }

    /// 702.47a, 702.47b
    fn choose_added_text(
        &mut self,
        casting: &Event,
        entry: &mut StackEntry,
        costs: &mut Vec<Bound>,
    ) -> Run<()> {
        let mut lenders = Vec::new();
        for (index, rule) in (0..).zip(self.rules_for(crate::ir::Rule::Splice, casting)?) {
            let Context { this, keywords, .. } = rule.frame.context;
            let mut defs =
                self.state.characteristics(this).abilities.iter().filter_map(|ability| ability.def);
            let text = defs.find(|def| {
                self.program[*def].kind == AbilityKind::Spell && self.program[*def].modal.is_none()
            });
            lenders.extend(text.map(|text| {
                (Choice::Way(Way { index, face: 0, keywords, special: true }), text, rule)
            }));
        }
        let caster = entry.frame.context.you;
        while !lenders.is_empty() || self.hides_questions(caster, EventKind::CASTS) {
            let options = [Choice::No]
                .into_iter()
                .chain(lenders.iter().map(|(way, ..)| way.clone()))
                .collect();
            let choice = self.ask(caster, Question::OptionalCost, casting.what(), options)?;
            let Some(at) = lenders.iter().position(|(way, ..)| *way == choice) else { break };
            let (_, text, rule) = lenders.remove(at);
            let Context { this, you, .. } = rule.frame.context;
            self.perform(vec![Event::of(EventKind::REVEALS, this).with(Field::WHO, you)])?;
            entry.added.push(text);
            costs.push(Bound { node: rule.arguments[1], frame: rule.frame });
        }
        Ok(())
    }

    /// An instant's or a sorcery's instructions, or an Aura's target (303.4a).
    pub(super) fn text_of_spell(&self, spell: ObjectId) -> Option<&Ability> {
        let now = self.state.characteristics(spell);
        now.abilities.iter().find(|ability| match ability.def.map(|def| &self.program[def].kind) {
            Some(AbilityKind::Spell) => !now.is_permanent_type(),
            Some(AbilityKind::AttachesTo) => {
                now.subtypes.contains(&Subtype::AURA)
                    || self.state.has_trait(spell, Trait::MergesWithTarget)
            }
            _ => false,
        })
    }

    fn entry_of_spell(&self, spell: ObjectId) -> StackEntry {
        let none = Ability::bare(None, Keywords::default());
        let ability = self.text_of_spell(spell).unwrap_or(&none);
        let mut frame = self.frame_of(spell, ability);
        (frame.context.stamp, frame.context.lineage) =
            (self.state.clock, self.spell_lineage(spell));
        StackEntry::new(ability.def, frame)
    }

    /// Asks for X if any of the costs has one, and adds them all to the bill (107.3a).
    pub(super) fn announce_x(
        &mut self,
        source: ObjectId,
        entry: &StackEntry,
        costs: Vec<Bound>,
        bill: &mut TotalCost,
    ) -> Run<i64> {
        let in_code = |node: NodeId, frame: &Frame| self.mentions_x(node, &frame.locals);
        let is_rising =
            !costs.iter().any(|cost| self.program.does(cost.node, crate::ir::Does::FILTER_BY_X));
        let early = bill.has_x() || costs.iter().any(|cost| in_code(cost.node, &cost.frame));
        let mut x = if early { self.ask_x(source, entry, is_rising)? } else { 0 };
        for Bound { node, mut frame } in costs {
            if early {
                frame.context.home.x = x;
            }
            self.add_cost_node(bill, node, &mut frame)?;
        }
        // In an ability's cost, the X of a mana cost is 0 (107.3h).
        let is_spell = self.state.object(source).kind != Kind::Ability
            && self.state.object(source).zone == Zone::Stack;
        if !early && bill.has_x() && is_spell {
            x = self.ask_x(source, entry, is_rising)?;
        }
        bill.set_x(x);
        Ok(x)
    }
}
