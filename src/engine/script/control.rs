//! Loops and "may".

use crate::engine::*;
use crate::ir::{AbilityId, Does, Local, Node, NodeId};

/// Each decision renews the budget of work, so a loop that asks needs a bound of its own.
const MOST_DECISIONS_IN_A_LOOP: usize = 1_000;

impl Engine<'_> {
    pub(super) fn for_each(
        &mut self,
        list: NodeId,
        item: Local,
        body: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
        let list = self.eval(list, frame)?;
        let (mut results, decided) = (Vec::new(), self.decided);
        for value in list.items() {
            self.begin_round(body, frame, decided)?;
            frame.set(item, value.clone());
            let result = self.eval(body, frame)?;
            self.spend_fuel(1 + result.items().len())?;
            results.push(result);
        }
        Ok(results.into_iter().collect())
    }

    pub(super) fn repeat(
        &mut self,
        condition: NodeId,
        body: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
        let decided = self.decided;
        while self.holds(condition, frame)? {
            self.begin_round(body, frame, decided)?;
            self.spend_fuel(50)?;
            self.eval(body, frame)?;
        }
        Ok(Value::Nothing)
    }

    /// `decided` is from before the loop's first round.
    fn begin_round(&mut self, body: NodeId, frame: &Frame, decided: usize) -> Run<()> {
        self.note_running(body, &frame.context);
        match self.decided - decided > MOST_DECISIONS_IN_A_LOOP {
            true => self.fault("a loop asked more questions than the budget allows"),
            false => Ok(()),
        }
    }

    /// Gives an action's result, and whether it counts as done (603.12): all of it was possible,
    /// and it did something or had nothing to do.
    pub(super) fn do_in_full(&mut self, action: NodeId, frame: &mut Frame) -> Run<(Value, bool)> {
        let program = self.program;
        let is_simple =
            program.is_one_batch(action) || matches!(program[action], Node::Primitive(..));
        let was_possible = !is_simple || self.can_begin(action, frame)?;
        // What a variable or a choice leaves absent is an object that the action lacks.
        let needs_no_object = is_simple && !program.does(action, Does::USE_LOCALS | Does::CHOOSE);
        let result = self.eval(action, frame)?;
        let has_prevented_none = matches!(
            program[action],
            Node::Primitive(crate::ir::Primitive::Act(crate::ir::Act::PreventDamage), _)
        ) && result.int() == 0;
        let is_done = was_possible
            && !has_prevented_none
            && (result.is_true() || result.is_nothing() && needs_no_object);
        Ok((result, is_done))
    }

    pub(super) fn reflect(&mut self, result: &Value, ability: AbilityId, frame: &Frame) {
        if result.is_true() {
            let mut frame = frame.clone();
            frame.context.actor = frame.context.you;
            frame.context.ability = Some(ability);
            frame.context.stamp = self.state.tick();
            self.state.notes_mut().triggered.push(Triggered { ability, frame });
        }
    }

    pub(super) fn may(&mut self, who: NodeId, body: NodeId, frame: &mut Frame) -> Run<bool> {
        let before = frame.context.actor;
        let agreed = self.offer(who, body, frame)?;
        if agreed {
            self.eval(body, frame)?;
        }
        frame.context.actor = before;
        Ok(agreed)
    }

    /// Asks whether a player will do something, and leaves them as the frame's actor.
    pub(super) fn offer(&mut self, who: NodeId, body: NodeId, frame: &mut Frame) -> Run<bool> {
        let Some(player) = self.eval(who, frame)?.player().filter(|p| self.state.is_playing(*p))
        else {
            return Ok(false);
        };
        frame.context.actor = player;
        let possible = self.can_begin(body, frame)?;
        self.ask_may(player, frame.context.this, possible)
    }

    /// Whether the first step of an optional action can be done in full (608.2d).
    pub(in crate::engine) fn can_begin(&mut self, body: NodeId, frame: &Frame) -> Run<bool> {
        self.can(&|engine| {
            engine.scratch.strict = true;
            engine.first_step(body, &mut frame.clone())
        })
    }

    fn first_step(&mut self, node: NodeId, frame: &mut Frame) -> Run<Value> {
        let program = self.program;
        match &program[node] {
            Node::Block(statements) => {
                for statement in statements {
                    self.first_step(*statement, frame)?;
                }
                Ok(Value::Nothing)
            }
            _ if !program.does(node, Does::ACT) => self.eval(node, frame),
            Node::Call(function, arguments) => {
                let mut inner = self.call_frame(arguments, frame)?;
                self.first_step(program[*function].body, &mut inner)?;
                Err(Stop::Feasible)
            }
            _ if program.is_one_batch(node) => {
                self.defer(|engine| engine.eval(node, frame))?;
                Err(Stop::Feasible)
            }
            _ => self.eval(node, frame).and(Err(Stop::Feasible)),
        }
    }
}
