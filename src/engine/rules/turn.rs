//! Turns, steps and their turn-based actions (500-514).

use crate::engine::*;
use crate::ir::{Cause, Closed, Counter, CounterName, EventKind, Field, Step, Word, Zone};

/// 402.2
const HAND_SIZE: i64 = 7;

/// The steps of an ordinary turn from this one on, the next one last.
fn steps_from(first: Step) -> Vec<Step> {
    Step::ALL.iter().rev().copied().filter(|step| *step >= first).collect()
}

/// Steps of one phase give the same answer (500.1).
fn phase_of(step: Step) -> Step {
    match step {
        Step::Upkeep | Step::Draw => Step::Untap,
        Step::Attackers | Step::Blockers | Step::Damage | Step::EndCombat => Step::BeginCombat,
        Step::Cleanup => Step::End,
        other => other,
    }
}

impl Engine<'_> {
    pub(super) fn begin_first_turn(&mut self, player: PlayerId, step: Step) {
        self.state.turn_mut().in_order = player;
        self.enter_turn(player, step);
        let batch = self.state.tick();
        let mut event = Event::by(EventKind::TURN_BEGINS, player);
        event.batch = batch;
        self.state.history.push(event);
    }

    fn enter_turn(&mut self, player: PlayerId, first: Step) {
        let master = self.state.player_mut(player).next_master.take();
        self.state.note_board_change();
        let history_from = self.state.history.len();
        let turn = self.state.turn_mut();
        (turn.number, turn.active, turn.master, turn.step) =
            (turn.number + 1, player, master, first);
        (turn.last_history_from, turn.history_from) = (turn.history_from, history_from);
        turn.remaining = steps_from(first);
        self.state.player_mut(player).latest_turn = self.state.turn.number;
        for seat in self.state.seats_from(player) {
            let player = self.state.player_mut(seat);
            (player.lands_played, player.cards_drawn, player.drew_for_turn) = (0, 0, false);
        }
        self.state.flow = Flow::NextStep;
    }

    fn next_turn(&mut self) -> Run<()> {
        self.watch_for_idle_turns()?;
        let following = self.state.seats_from(self.state.turn.in_order).nth(1);
        let turn = self.state.turn_mut();
        let is_extra = !turn.extra_turns.is_empty();
        let player = turn.extra_turns.pop().unwrap_or_else(|| {
            turn.in_order = following.unwrap_or(turn.in_order);
            turn.in_order
        });
        let mut event = Event::by(EventKind::TURN_BEGINS, player).with(Field::IS_EXTRA, is_extra);
        if !self.state.is_playing(player) {
            // 800.4k, 800.4m
            event.batch = self.state.tick();
            let mut ending = event.clone();
            ending.kind = EventKind::TURN_ENDS;
            return self.end_effects_until(&[event, ending]);
        }
        let Some(event) = self.replace(event)? else { return Ok(()) };
        self.enter_turn(player, Step::Untap);
        self.notify_one(event)
    }

    pub(super) fn next_step(&mut self) -> Run<()> {
        let Some(step) = self.state.turn_mut().remaining.pop() else { return self.next_turn() };
        let turn = &self.state.turn;
        let active = turn.active;
        let skipped = match step {
            Step::Draw => turn.number == 1 && self.state.players.len() == 2, // 103.8a
            Step::Blockers | Step::Damage => turn.attackers.is_empty(),      // 508.8
            _ => false,
        };
        if skipped {
            return Ok(());
        }
        let event = Event::by(EventKind::BEGINS, active).with(Field::STEP, step);
        let Some(event) = self.replace(event)? else {
            return Ok(());
        };
        self.state.turn_mut().step = step;
        self.state.flow = Flow::Settle(active);
        let watch = self.state.notes.loop_watch;
        if watch.resolutions > 0 {
            self.state.notes_mut().loop_watch =
                LoopWatch { idle_turns: watch.idle_turns, ..LoopWatch::default() };
        }
        self.notify_one(event)?;
        match step {
            Step::Untap => self.untap_step(active),
            Step::Draw if self.state.is_playing(active) => {
                self.draw_each(&active.into(), 1, 0).map(drop)
            }
            Step::FirstMain => self.advance_sagas(active),
            Step::Attackers => self.declare_attackers(),
            Step::Blockers => self.declare_blockers(),
            Step::Damage => self.deal_combat_damage(),
            Step::Cleanup => self.cleanup_step(active),
            _ => Ok(()),
        }
    }

    /// 502. Nobody gets priority.
    fn untap_step(&mut self, active: PlayerId) -> Run<()> {
        self.state.flow = Flow::EndStep;
        let returns = |id: &&ObjectId| {
            self.state
                .object(**id)
                .phased_out
                .is_some_and(|p| p == active || !self.state.is_playing(p))
        };
        let phasing = self
            .state
            .notes
            .phased_out
            .iter()
            .filter(returns)
            .map(|id| Event::of(EventKind::PHASES_IN, *id));
        let leaving =
            self.state.permanents_that(active, |CurrentObject { object, now, .. }| {
                (object.traits | now.summary.traits).contains(crate::ir::Trait::PhasesEachUntap)
            });
        if !leaving.is_empty() || !self.state.notes.phased_out.is_empty() {
            self.perform(phasing.chain(self.phasing_out(leaving)?).collect())?;
        }
        let tapped = self.state.permanents_that(active, |seen| seen.object.tapped).into_iter();
        let untap = |id| {
            Event::of(EventKind::UNTAPS, id).with(Field::WHO, active).with(Field::IN_STEP, true)
        };
        self.perform(tapped.map(untap).collect()).map(drop)
    }

    /// 714.3c
    fn advance_sagas(&mut self, active: PlayerId) -> Run<()> {
        if !self.state.derived.triggers.may_hold(EventKind::GETS_COUNTERS) {
            return Ok(());
        }
        let sagas = self
            .state
            .permanents_that(active, |seen| seen.now.summary.final_chapter > 0)
            .into_iter();
        let lore = |id| {
            self.counters_event(Thing::Object(id), Counter::Named(CounterName::LORE), 1, active)
                .with(Field::BY_EFFECT, false)
        };
        self.perform(sagas.map(lore).collect()).map(drop)
    }

    /// 514
    fn cleanup_step(&mut self, active: PlayerId) -> Run<()> {
        let excess = self.state.player(active).hand.len().saturating_sub(self.hand_size(active)?);
        if excess > 0 {
            let hand = self.state.player(active).hand.scan().map(|card| (*card).into()).collect();
            let chosen = self.choose(active, Question::Choose, None, hand, (excess, excess))?;
            let discard = |card| {
                Event::moving(card, Zone::Graveyard, Cause::DISCARDING).with(Field::WHO, active)
            };
            self.perform(chosen.iter().filter_map(Value::object).map(discard).collect())?;
        }
        let permanents = self.state.battlefield.scan().chain(&self.state.notes.phased_out).copied();
        for id in permanents.filter(|id| self.state.object(*id).damage != 0).collect::<Vec<_>>() {
            self.state.object_mut(id).damage = 0;
        }
        self.notify_one(Event::by(EventKind::TURN_ENDS, active))?;
        if self.settle()? {
            self.state.turn_mut().remaining.push(Step::Cleanup); // 514.3a
            self.give_priority(active);
        } else {
            self.state.flow = Flow::EndStep;
        }
        Ok(())
    }

    fn hand_size(&mut self, player: PlayerId) -> Run<usize> {
        let derived = &self.state.derived;
        if !derived.rules.may_hold(EventKind::HAND_SIZE)
            && !derived.replacements.may_hold(EventKind::HAND_SIZE)
        {
            return Ok(as_count(HAND_SIZE));
        }
        self.limit_or_none(Event::by(EventKind::HAND_SIZE, player).with(Field::AMOUNT, HAND_SIZE))
            .map(as_count)
    }

    pub(super) fn end_step(&mut self) -> Run<()> {
        let Turn { active, step, .. } = *self.state.turn;
        self.state.flow = Flow::NextStep;
        let ending = || Event::by(EventKind::ENDS, active).with(Field::STEP, step);
        if self.state.players.iter().any(|player| !player.pool.is_empty()) {
            self.empty_pools(&ending())?;
        }
        let derived = &self.state.derived;
        if derived.endings.may_hold(EventKind::ENDS) || derived.triggers.may_hold(EventKind::ENDS) {
            self.notify(vec![ending()])?;
        }
        if step == Step::EndCombat {
            self.end_combat()?;
        }
        Ok(())
    }

    /// 500.8
    pub(in crate::engine) fn add_steps(&mut self, steps: &Value) {
        let turn = self.state.turn_mut();
        let mut last = turn.step;
        let rest_of_phase = turn.remaining.iter().rev().take_while(|step| {
            let continues = phase_of(**step) == phase_of(last) && **step > last
                || **step == Step::Damage && last == Step::Damage;
            last = **step;
            continues
        });
        let at = turn.remaining.len() - rest_of_phase.count();
        let steps = steps.items().iter().rev().filter_map(|step| {
            if let Some(Word::Step(step)) = step.word() { Some(step) } else { None }
        });
        turn.remaining.splice(at..at, steps);
    }

    /// 724.1
    pub(in crate::engine) fn end_turn(&mut self) -> Run<()> {
        self.state.notes_mut().triggered.clear();
        self.perform(
            self.state
                .stack
                .iter()
                .map(|id| Event::moving(*id, Zone::Exile, Cause::RULE))
                .collect(),
        )?;
        self.perform_state_based_actions()?;
        self.end_combat()?;
        self.state.turn_mut().remaining = vec![Step::Cleanup];
        self.state.flow = Flow::EndStep;
        Ok(())
    }
}
