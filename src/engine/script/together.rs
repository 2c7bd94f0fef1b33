//! Doing things at the same time: all the choices, and then one batch (101.4, 608.2e–f).

use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{Act, Does, EventKind, Field, Local, Node, NodeId, Place, Primitive};

/// The items of a `together for` that run some of its code, each in its own frame.
struct Group<'g> {
    frames: Vec<&'g mut Frame>,
    /// The variables from outside the loop, which all the items share.
    shared: &'g mut [Value],
    item: Local,
}

impl Group<'_> {
    fn only(&mut self, answers: &[Value], wanted: bool) -> Group<'_> {
        let frames = self.frames.iter_mut().zip(answers).filter(|it| it.1.is_true() == wanted);
        let frames = frames.map(|it| &mut **it.0).collect();
        Group { frames, shared: self.shared, item: self.item }
    }
}

impl Engine<'_> {
    pub(super) fn at_once(&mut self, body: &NodeId, merge: bool, frame: &mut Frame) -> Run<Value> {
        let parts = self.program.statements(body);
        self.run_each(parts.len(), merge, |engine, at| engine.eval(parts[at], frame))?;
        Ok(Value::Nothing)
    }

    pub(super) fn together(
        &mut self,
        list: NodeId,
        item: Local,
        body: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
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
        let outer = frame.locals.len().min(usize::from(item.0));
        let mut group =
            Group { frames: frames.iter_mut().collect(), shared: &mut frame.locals[..outer], item };
        Ok(self.run_in_step(body, &mut group)?.into_iter().collect())
    }

    /// Every item finishes a statement before any starts the next. Gives each one's last value.
    fn run_in_step(&mut self, body: NodeId, group: &mut Group) -> Run<Vec<Value>> {
        let (program, mut results) = (self.program, Vec::new());
        for statement in program.statements(&body) {
            results = match program[*statement] {
                Node::Set(Place::Local(local), action) if local.0 > group.item.0 => {
                    let results = self.act_together(action, group)?;
                    let frames = group.frames.iter_mut().zip(&results);
                    frames.for_each(|(own, result)| own.set(local, result.clone()));
                    results
                }
                Node::Reflexive { action, ability } => {
                    let results = self.act_together(action, group)?;
                    let frames = group.frames.iter().zip(&results);
                    frames.for_each(|(own, result)| self.reflect(result, ability, own));
                    results
                }
                _ => self.act_together(*statement, group)?,
            };
        }
        Ok(results)
    }

    fn act_together(&mut self, action: NodeId, group: &mut Group) -> Run<Vec<Value>> {
        let program = self.program;
        match program[action] {
            Node::May { who, body } => {
                let actors: Vec<_> = group.frames.iter().map(|own| own.context.actor).collect();
                let answers = self.run_group(group, false, |engine, own| {
                    Ok(engine.offer(who, body, own)?.into())
                })?;
                self.run_in_step(body, &mut group.only(&answers, true))?;
                let frames = group.frames.iter_mut().zip(actors);
                frames.for_each(|(own, actor)| own.context.actor = actor);
                Ok(answers)
            }
            // Everyone pays or refuses before anyone suffers for it.
            Node::If { condition, then, otherwise } if program.does(condition, Does::ACT) => {
                let answers = self.act_together(condition, group)?;
                let mut yes = self.run_in_step(then, &mut group.only(&answers, true))?.into_iter();
                let mut no =
                    self.run_in_step(otherwise, &mut group.only(&answers, false))?.into_iter();
                let result = |answer: &Value| if answer.is_true() { yes.next() } else { no.next() };
                Ok(answers.iter().filter_map(result).collect())
            }
            Node::Not(inner) if program.does(inner, Does::ACT) => {
                let answers = self.act_together(inner, group)?;
                Ok(answers.iter().map(|it| (!it.is_true()).into()).collect())
            }
            Node::Call(function, ref arguments) if self.is_an_offer(program[function].body) => {
                let mut frames = Vec::new();
                for own in &mut group.frames {
                    own.locals[..group.shared.len()].clone_from_slice(group.shared);
                    frames.push(self.call_frame(arguments, own)?);
                }
                let frames = frames.iter_mut().collect();
                let mut inner = Group { frames, shared: &mut [], item: Local(0) };
                self.calling(|it| it.run_in_step(program[function].body, &mut inner))
            }
            Node::Primitive(Primitive::Act(Act::Pay), ref arguments)
                if let Some(mut prices) = self.simple_prices(arguments, group)? =>
            {
                self.run_each(prices.len(), true, |engine, at| engine.pay_one_of(&mut prices[at]))
            }
            _ => {
                let merge = program.does(action, Does::ACT) && program.is_one_batch(action);
                self.run_group(group, merge, |engine, own| engine.eval(action, own))
            }
        }
    }

    fn is_an_offer(&self, body: NodeId) -> bool {
        matches!(self.program.statements(&body), [only] if matches!(self.program[*only], Node::May { .. }))
    }

    /// For each item, the actions that its payer can choose from, if each of them is one batch.
    fn simple_prices(
        &mut self,
        arguments: &[NodeId],
        group: &mut Group,
    ) -> Run<Option<Vec<Vec<Bound>>>> {
        let (program, mut prices) = (self.program, Vec::new());
        for own in &mut group.frames {
            let payer = self.eval(arguments[0], own)?.player();
            let price = self.eval(arguments[1], own)?.open(&own.context);
            let Some((payer, Bound { node, mut frame })) = payer.zip(price) else {
                return Ok(None);
            };
            frame.context.actor = payer;
            let options = match &program[node] {
                Node::OneOf(options) if options.len() == 2 => options,
                _ => std::slice::from_ref(&node),
            };
            let mut possible = Vec::new();
            for option in options {
                let Node::ActionCost(action) = program[*option] else { return Ok(None) };
                if !program.is_one_batch(action) {
                    return Ok(None);
                }
                if self.can_begin(action, &frame)? {
                    possible.push(Bound { node: action, frame: frame.clone() });
                }
            }
            prices.push(possible);
        }
        Ok(prices.iter().all(|it| !it.is_empty()).then_some(prices))
    }

    fn pay_one_of(&mut self, options: &mut [Bound]) -> Run<Value> {
        let Context { actor, this, .. } = options[0].frame.context;
        let number = match options.len() {
            1 => 1,
            count => {
                self.ask_number(Asking::new(actor, Question::Cost, Some(this)), 1, count as i64)?
            }
        };
        let Bound { node, frame } = &mut options[number as usize - 1];
        self.eval(*node, frame)
    }

    fn run_group(
        &mut self,
        group: &mut Group,
        merge: bool,
        action: impl Fn(&mut Self, &mut Frame) -> Run<Value>,
    ) -> Run<Vec<Value>> {
        let (count, outer) = (group.frames.len(), group.shared.len());
        let run = |engine: &mut Self, at: usize| {
            let own = &mut *group.frames[at];
            own.locals[..outer].clone_from_slice(group.shared);
            let result = action(engine, own);
            group.shared.clone_from_slice(&own.locals[..outer]);
            result
        };
        self.with(|s| &mut s.chosen, Vec::new(), |engine| engine.run_each(count, merge, run))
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
        // What one source deals to one recipient at one time is one event (120.4).
        let mut places = std::collections::BTreeMap::new();
        let mut merged: Vec<Event> = Vec::with_capacity(events.len());
        for event in events {
            let pair = (event.kind == EventKind::DAMAGE).then(|| {
                (
                    event.get(Field::FROM).thing(),
                    event.get(Field::TO).thing(),
                    event.flag(Field::UNPREVENTABLE),
                )
            });
            let at = pair.map_or(merged.len(), |pair| *places.entry(pair).or_insert(merged.len()));
            match merged.get_mut(at) {
                Some(earlier) => earlier.set(
                    Field::AMOUNT,
                    earlier.amount().max(0).saturating_add(event.amount().max(0)),
                ),
                None => merged.push(event),
            }
        }
        let mut results = vec![Vec::new(); count];
        let happened = self.perform(merged)?;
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
}
