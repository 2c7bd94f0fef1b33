//! The main loop: priority (117), and what happens before anyone gets it.

use crate::engine::ask::Asking;
use crate::engine::events::label_by_source;
use crate::engine::*;
use crate::ir::{AbilityKind, CardType, EventKind, Node, Symbol, Trait, Zone};
use std::rc::Rc;

impl Engine<'_> {
    /// Does the next thing. The state before each step is a checkpoint that a host can replay from.
    pub(crate) fn step(&mut self) -> Run<()> {
        if self.state.players.iter().any(|player| player.conceding) {
            return self.finish_conceding();
        }
        match self.state.flow {
            Flow::Deal => self.deal(),
            Flow::NextStep => self.next_step(),
            Flow::EndStep => self.end_step(),
            Flow::Settle(player) => {
                self.settle()?;
                self.give_priority(player);
                Ok(())
            }
            Flow::Priority { player, passes } => self.take_priority(player, passes),
            Flow::Resolve => {
                self.watch_for_loop()?;
                self.state.flow = Flow::Settle(self.state.turn.active); // 117.3b
                self.resolve_top()
            }
            Flow::Over => Err(Stop::GameOver),
        }
    }

    /// 800.4j
    pub(super) fn give_priority(&mut self, player: PlayerId) {
        let player = if self.state.is_playing(player) { player } else { self.state.after(player) };
        self.state.flow = Flow::Priority { player, passes: 0 };
    }

    /// 307.5
    pub(in crate::engine) fn has_sorcery_timing(&self, player: PlayerId) -> bool {
        self.state.turn.active == player
            && self.state.turn.step.is_main()
            && self.state.stack.is_empty()
    }

    fn take_priority(&mut self, player: PlayerId, passes: u8) -> Run<()> {
        let choice = self.ask_lazily(Asking::new(player, Question::Priority, None), |engine| {
            let actions = engine.legal_actions(player);
            engine.known_sources = None;
            actions
        })?;
        if self.state.players.iter().any(|player| player.conceding) {
            return Ok(());
        }
        if choice == Choice::Pass {
            // 117.4
            self.state.flow = match usize::from(passes) + 1 >= self.state.in_turn_order().len() {
                true if self.state.stack.is_empty() => Flow::EndStep,
                true => Flow::Resolve,
                false => Flow::Priority { player: self.state.after(player), passes: passes + 1 },
            };
        } else if self
            .attempt(Rc::new(move |engine: &mut Self| engine.take_action(player, &choice)))?
            .is_some()
        {
            self.state.flow = Flow::Settle(player); // 117.3c
        }
        Ok(())
    }

    fn take_action(&mut self, player: PlayerId, action: &Choice) -> Run<Value> {
        match *action {
            Choice::Cast(card) => self.cast(player, card, None, 0),
            Choice::Activate { source, index } => self.activate(player, source, index),
            Choice::Play { card, face } => {
                match self.objection_to_land(player, card, face, false)? {
                    Some(reason) => illegal(reason),
                    None => self.commit_attempt().and_then(|()| self.play_land(player, card, face)),
                }
            }
            _ => Ok(Value::Nothing),
        }
    }

    pub(crate) fn why_not(
        &mut self,
        player: PlayerId,
        action: &Choice,
    ) -> Run<Option<&'static str>> {
        let verdict = self.trial(&|engine| engine.take_action(player, action))?;
        Ok(verdict.err().map(|illegal| illegal.reason))
    }

    /// Everything that a player with priority can do in full.
    fn legal_actions(&mut self, player: PlayerId) -> Run<Vec<Choice>> {
        let mut actions = vec![Choice::Pass];
        for card in self.cards_within_reach(player) {
            for face in 0..=u8::from(self.has_several_faces(card)) {
                if self.objection_to_land(player, card, face, false)?.is_none() {
                    actions.push(Choice::Play { card, face });
                }
            }
            if self.might_cast(player, card)? && self.is_feasible(player, &Choice::Cast(card))? {
                actions.push(Choice::Cast(card));
            }
        }
        for source in self.objects_to_activate(player) {
            for (index, ability) in self.activatable(source).iter().enumerate() {
                let (index, Some(def)) = (index as u16, ability.def.map(|def| &self.program[def]))
                else {
                    continue;
                };
                let action = Choice::Activate { source, index };
                if !(self.asks.no_floating && def.derived.mana_ability)
                    && self.cheap_objection(player, source, def).is_none()
                    && (self.plain_outcomes(source, index, def).is_some()
                        || self.might_afford(player, def)? && self.is_feasible(player, &action)?)
                {
                    actions.push(action);
                }
            }
        }
        Ok(actions)
    }

    fn is_feasible(&mut self, player: PlayerId, action: &Choice) -> Run<bool> {
        if matches!(action, Choice::Cast(_)) {
            self.remember_sources(player)?;
        }
        self.can(&|engine| engine.take_action(player, action))
    }

    fn remember_sources(&mut self, player: PlayerId) -> Run<()> {
        if self.known_sources.is_none() {
            self.known_sources = Some(self.mana_sources(player)?);
        }
        Ok(())
    }

    /// A player's hand, and whatever else an ability or an effect may let them play.
    fn cards_within_reach(&self, player: PlayerId) -> Vec<ObjectId> {
        let mut cards: Vec<ObjectId> = self.state.player(player).hand.iter().copied().collect();
        let rules = self.state.derived.rules;
        let permissive = rules.may_hold(EventKind::CASTS) || rules.may_hold(EventKind::PLAYS);
        for owner in
            self.state.in_turn_order().into_iter().filter(|owner| permissive || *owner == player)
        {
            for zone in [Zone::Graveyard, Zone::Exile, Zone::Command] {
                let own_way = |card: &&ObjectId| {
                    self.state.characteristics(**card).summary.casts_from.contains(zone)
                };
                cards.extend(
                    self.state.zone(zone, owner).iter().filter(|card| permissive || own_way(card)),
                );
            }
            cards.extend(self.state.player(owner).library.front().filter(|_| permissive));
        }
        cards
    }

    /// Rules out, without a trial, a card whose timing or price is plainly wrong.
    fn might_cast(&mut self, player: PlayerId, card: ObjectId) -> Run<bool> {
        let now = self.state.characteristics(card).clone();
        let derived = &self.state.derived;
        let ruled = derived.rules.may_hold(EventKind::CASTS)
            || derived.rules.may_hold(EventKind::CASTS_AS_INSTANT);
        if self.state.object(card).zone != Zone::Hand && self.offers(player, card, None)?.is_empty()
        {
            return Ok(false);
        }
        if ruled || self.has_several_faces(card) || self.state.derived.reaches_spells {
            return Ok(true);
        }
        let is_quick =
            now.is(CardType::Instant) || self.state.has_trait(card, Trait::InstantTiming);
        if now.summary.casts_oddly {
            return Ok(true);
        }
        let Some(cost) =
            now.mana_cost.as_ref().filter(|_| is_quick || self.has_sorcery_timing(player))
        else {
            return Ok(false);
        };
        self.is_within_means(player, cost)
    }

    fn might_afford(&mut self, player: PlayerId, def: &crate::ir::AbilityDef) -> Run<bool> {
        let program = self.program;
        let AbilityKind::Activated { mut cost, .. } = def.kind else { return Ok(true) };
        while let Node::Costs(parts) = &program[cost]
            && let Some(first) = parts.first()
        {
            cost = *first;
        }
        match &program[cost] {
            Node::Mana(mana) if !self.state.derived.rules.may_hold(EventKind::ACTIVATES) => {
                self.is_within_means(player, mana)
            }
            _ => Ok(true),
        }
    }

    fn is_within_means(&mut self, player: PlayerId, cost: &crate::ir::Mana) -> Run<bool> {
        let in_mana = cost
            .symbols()
            .filter(|(symbol, _)| !matches!(symbol, Symbol::X | Symbol::Phyrexian(..)));
        self.remember_sources(player)?;
        Ok(in_mana.map(|(_, count)| i64::from(count)).sum::<i64>() <= self.mana_ceiling(player)?)
    }

    /// State-based actions and triggers, until there are none (117.5). Says whether there were any.
    pub(super) fn settle(&mut self) -> Run<bool> {
        const MOST_ROUNDS: u32 = 1000;
        self.announce_copies()?;
        for round in 0..MOST_ROUNDS {
            if !self.perform_state_based_actions()? {
                self.check_state_triggers()?;
                if self.state.notes.triggered.is_empty() {
                    self.note_lapsed_durations()?;
                    return Ok(round > 0);
                }
                self.stack_triggers()?;
            }
        }
        self.declare_draw() // 104.4b
    }

    /// 603.3b
    fn stack_triggers(&mut self) -> Run<()> {
        let waiting = std::mem::take(&mut self.state.notes_mut().triggered);
        for player in self.state.in_turn_order() {
            let own: Vec<&Triggered> =
                waiting.iter().filter(|triggered| triggered.frame.context.you == player).collect();
            let sources: Vec<ObjectId> =
                own.iter().map(|triggered| triggered.frame.context.this).collect();
            let mut left: Vec<_> = label_by_source(&sources).into_iter().zip(own).collect();
            let (count, mut ordered) = (left.len(), Vec::new());
            while !left.is_empty() {
                let mut asking = Asking::new(player, Question::OrderTriggers, None);
                asking.pick = Some(Pick { picked: ordered.len(), least: count, most: count });
                // The order of triggers that differ only in their stamps cannot matter.
                let are_alike = |a: &Triggered, b: &Triggered| {
                    (a.ability, a.frame.context.this, &a.frame.locals)
                        == (b.ability, b.frame.context.this, &b.frame.locals)
                };
                let matters = left.iter().any(|(_, other)| !are_alike(left[0].1, other));
                let options =
                    |_: &mut Self| Ok(left.iter().map(|(choice, _)| choice.clone()).collect());
                let choice = if self.asks.forced || count > 1 && matters {
                    Some(self.ask_lazily(asking, options)?)
                } else {
                    None
                };
                ordered.push(
                    left.remove(
                        left.iter()
                            .position(|(option, _)| Some(option) == choice.as_ref())
                            .unwrap_or(0),
                    )
                    .1,
                );
            }
            for triggered in ordered {
                self.stack_trigger(triggered.clone())?;
            }
        }
        Ok(())
    }

    /// One with no legal mode or target is simply removed (603.3c, 603.3d).
    fn stack_trigger(&mut self, Triggered { ability, frame }: Triggered) -> Run<()> {
        let def = &self.program[ability];
        let announce = move |engine: &mut Self| {
            let id = engine.put_ability_on_stack(&frame.context);
            let mut entry = StackEntry::new(Some(ability), frame.clone());
            engine.choose_modes(id, &mut entry)?;
            engine.choose_targets(id, entry)?;
            engine.commit_attempt()?;
            engine.notify(engine.targeting_events(id)).map(|()| Value::Nothing)
        };
        if def.slots.is_empty() && def.modal.is_none() {
            return announce(self).map(drop);
        }
        self.attempt_if_possible(Rc::new(announce)).map(drop)
    }
}
