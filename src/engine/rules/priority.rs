//! The main loop: priority (117), and what happens before anyone gets it.

use super::listing::Actions;
use super::precheck::Ways;
use crate::engine::ask::Asking;
use crate::engine::events::label_by_source;
use crate::engine::*;
use crate::ir::Step;
use std::rc::Rc;

impl Engine<'_> {
    /// Does the next thing. The state before each step is a checkpoint that a host can replay from.
    pub(crate) fn step(&mut self) -> Run<()> {
        self.conceded.clear();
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

    /// Whether the next step is likely to ask something after it has begun to change the game.
    pub(crate) fn next_step_may_ask(&self) -> bool {
        let turn = &self.state.turn;
        match (self.state.flow, turn.remaining.last()) {
            (Flow::NextStep, Some(Step::Attackers)) | (Flow::Deal | Flow::Resolve, _) => true,
            (Flow::NextStep, Some(Step::Blockers | Step::Damage)) => !turn.attackers.is_empty(),
            (Flow::Settle(_), _) => !self.state.notes.triggered.is_empty(),
            _ => false,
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
        let (is_listed, mut actions) = (self.is_live(), Actions::new());
        if is_listed {
            self.recall_actions(player, &mut actions)?;
            if actions.is_empty() && !self.asks.forced {
                self.force(Choice::Pass);
                self.pass_priority(player, passes);
                return Ok(());
            }
        }
        let choice = self.ask_lazily(Asking::new(player, Question::Priority, None), |engine| {
            if !is_listed {
                engine.legal_actions(player, &mut actions)?;
            }
            Ok([Choice::Pass].into_iter().chain(actions.iter().map(|(it, _)| it.clone())).collect())
        })?;
        if !self.conceded.is_empty() {
            return Ok(());
        }
        if choice == Choice::Pass {
            self.pass_priority(player, passes);
            return Ok(());
        }
        let ways = match actions.iter().find(|(action, _)| *action == choice) {
            // A player who pays by hand is offered only what keeps the cost payable.
            _ if self.asks.payment || !self.takes_shortcuts() => None,
            // A game goes on after a concession, which can make the action impossible halfway.
            _ if self.state.players_left() > 2 && !matches!(choice, Choice::Play { .. }) => None,
            Some((_, ways)) => *ways,
            None => self.precheck(player, &choice)?,
        };
        let taken = match ways {
            Some(_) => Some(self.take_action(player, &choice, ways)?),
            None => self.attempt(Rc::new(move |engine: &mut Self| {
                engine.take_action(player, &choice, None)
            }))?,
        };
        if taken.is_some() {
            self.state.flow = Flow::Settle(player); // 117.3c
        }
        Ok(())
    }

    /// 117.4
    fn pass_priority(&mut self, player: PlayerId, passes: u8) {
        let state = &mut self.state;
        state.flow = match usize::from(passes) + 1 >= state.players_left() {
            true if state.stack.is_empty() => Flow::EndStep,
            true => Flow::Resolve,
            false => Flow::Priority { player: state.after(player), passes: passes + 1 },
        };
    }

    pub(super) fn take_action(
        &mut self,
        player: PlayerId,
        action: &Choice,
        ways: Option<Ways>,
    ) -> Run<Value> {
        match *action {
            Choice::Cast(card) => self.cast(player, card, None, 0, ways),
            Choice::Activate { source, index } => self.activate(player, source, index),
            Choice::Play { card, face } => {
                match self.objection_to_land(player, card, face, false)? {
                    Some(reason) => illegal(reason),
                    None => self
                        .commit_attempt()
                        .and_then(|()| self.play_land(player, card, face, false)),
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
        let verdict = self.trial(&|engine| engine.take_action(player, action, None))?;
        Ok(verdict.err().map(|illegal| illegal.reason))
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
                    self.show_what_may_be_seen()?;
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
            let own = waiting.iter().filter(|triggered| triggered.frame.context.you == player);
            for triggered in self.order_triggers(player, own.collect())? {
                self.stack_trigger(triggered.clone())?;
            }
        }
        Ok(())
    }

    fn order_triggers<'t>(
        &mut self,
        player: PlayerId,
        own: Vec<&'t Triggered>,
    ) -> Run<Vec<&'t Triggered>> {
        // The order of triggers that differ only in their stamps cannot matter.
        let are_alike = |a: &Triggered, b: &Triggered| {
            (a.ability, a.frame.context.this, &a.frame.locals)
                == (b.ability, b.frame.context.this, &b.frame.locals)
        };
        let sources: Vec<_> = own.iter().map(|triggered| triggered.frame.context.this).collect();
        let mut left: Vec<_> = label_by_source(&sources).into_iter().zip(own).collect();
        let (count, mut ordered) = (left.len(), Vec::new());
        let mut asking = Asking::new(player, Question::OrderTriggers, None);
        while left.iter().any(|(_, other)| self.asks.forced || !are_alike(left[0].1, other)) {
            asking.pick = Some(Pick { picked: ordered.len(), least: count, most: count });
            let options =
                |_: &mut Self| Ok(left.iter().map(|(choice, _)| choice.clone()).collect());
            let choice = self.ask_lazily(asking, options)?;
            let at = left.iter().position(|(option, _)| *option == choice).unwrap_or(0);
            ordered.push(left.remove(at).1);
        }
        ordered.extend(left.into_iter().map(|(_, triggered)| triggered));
        Ok(ordered)
    }

    /// One with no legal mode or target is simply removed (603.3c, 603.3d).
    fn stack_trigger(&mut self, Triggered { ability, frame }: Triggered) -> Run<()> {
        let def = &self.program[ability];
        let announce = move |engine: &mut Self| {
            let id = engine.put_ability_on_stack(&frame.context);
            let mut entry = StackEntry::new(Some(ability), frame.clone());
            engine.choose_modes(id, &mut entry)?;
            engine.choose_targets(id, entry, None)?;
            engine.commit_attempt()?;
            engine.notify(engine.targeting_events(id)).map(|()| Value::Nothing)
        };
        if def.slots.is_empty() && def.modal.is_none() {
            return announce(self).map(drop);
        }
        self.attempt_if_possible(Rc::new(announce)).map(drop)
    }
}
