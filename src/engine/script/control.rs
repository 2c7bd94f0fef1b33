//! Loops, "may", and doing things at the same time.

use crate::engine::*;
use crate::ir::{AbilityId, Does, Local, Node, NodeId, Place, Program};

/// A block's statements, or else the node alone.
pub(in crate::engine) fn statements_of<'p>(body: &'p NodeId, program: &'p Program) -> &'p [NodeId] {
    match &program[*body] {
        Node::Block(statements) => statements,
        _ => std::slice::from_ref(body),
    }
}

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

    /// Runs the body statement by statement: each item's choices, and then one batch (608.2e).
    pub(super) fn together(
        &mut self,
        list: NodeId,
        item: Local,
        body: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
        let program = self.program;
        let mut items = self.eval(list, frame)?.items().to_vec();
        let order = self.state.in_turn_order();
        items.sort_by_key(|item| {
            item.player().and_then(|p| order.iter().position(|seat| *seat == p))
        });
        self.spend_fuel(items.len())?;
        let with_item = |value| {
            let mut own = frame.clone();
            own.set(item, value);
            own
        };
        let mut frames: Vec<Frame> = items.into_iter().map(with_item).collect();

        let mut results = Vec::new();
        for statement in statements_of(&body, program) {
            let action = match program[*statement] {
                Node::Set(Place::Local(local), action) if local.0 > item.0 => action,
                Node::Reflexive { action, .. } => action,
                _ => *statement,
            };
            let merge = program.does(action, Does::ACT) && program.is_one_batch(action);
            let count = frames.len();
            let run = |engine: &mut Self, at: usize| {
                // Variables from outside the loop are shared by all of its items.
                let (own, shared) = (&mut frames[at], frame.locals.len().min(usize::from(item.0)));
                own.locals[..shared].clone_from_slice(&frame.locals[..shared]);
                let result = engine.eval(action, own);
                frame.locals[..shared].clone_from_slice(&own.locals[..shared]);
                result
            };
            results =
                self.with(|s| &mut s.chosen, Vec::new(), |e| e.run_each(count, merge, run))?;
            for (own, result) in frames.iter_mut().zip(&results) {
                match program[*statement] {
                    Node::Set(Place::Local(local), _) if local.0 > item.0 => {
                        own.set(local, result.clone())
                    }
                    Node::Reflexive { ability, .. } => self.reflect(result, ability, own),
                    _ => {}
                }
            }
        }
        Ok(results.into_iter().collect())
    }

    /// Runs `count` actions and gives their results. With `merge`, their events are one batch.
    pub(in crate::engine) fn run_each(
        &mut self,
        count: usize,
        merge: bool,
        mut action: impl FnMut(&mut Self, usize) -> Run<Value>,
    ) -> Run<Vec<Value>> {
        if !merge || self.scratch.deferred.is_some() {
            return (0..count).map(|at| action(self, at)).collect();
        }
        let mut events = Vec::new();
        for at in 0..count {
            let own = self.defer(|engine| action(engine, at))?;
            events.extend(own.into_iter().map(|mut event| {
                event.part = Some(at as u32);
                event
            }));
        }
        let mut results = vec![Vec::new(); count];
        let happened = self.perform(events)?;
        for event in self.state.history.range(happened) {
            if let Some(part) = event.part {
                results[part as usize].push(event.result().clone());
            }
        }
        Ok(results.into_iter().map(Value::from_iter).collect())
    }

    /// Runs code that proposes one batch, and gives its events without performing them.
    pub(in crate::engine) fn defer(
        &mut self,
        action: impl FnOnce(&mut Self) -> Run<Value>,
    ) -> Run<Vec<Event>> {
        self.with(
            |s| &mut s.deferred,
            Some(Vec::new()),
            |engine| {
                action(engine)?;
                Ok(engine.scratch.deferred.take().unwrap_or_default())
            },
        )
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
        let Some(player) = self.eval(who, frame)?.player().filter(|p| self.state.is_playing(*p))
        else {
            return Ok(false);
        };
        let before = std::mem::replace(&mut frame.context.actor, player);
        let possible = self.can_begin(body, frame)?;
        let agreed = self.ask_may(player, frame.context.this, possible)?;
        if agreed {
            self.eval(body, frame)?;
        }
        frame.context.actor = before;
        Ok(agreed)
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
