//! Evaluates a node.

use crate::engine::Bound;
use crate::engine::*;
use crate::ir::{
    Batch, Does, EventKind, Field, FunctionKind, Node, NodeId, Operator, Place, Primitive, Rule,
    Word,
};
use std::sync::Arc;

/// How many closures one closure may hold, directly or not.
const MOST_CAPTURED: u32 = 1000;

impl Engine<'_> {
    pub(in crate::engine) fn eval(&mut self, node: NodeId, frame: &mut Frame) -> Run<Value> {
        let program = self.program;
        let context = &frame.context;
        Ok(match &program[node] {
            Node::Nothing => Value::Nothing,
            Node::Bool(flag) => Value::Bool(*flag),
            Node::Int(number) => Value::Int(*number),
            Node::Mana(mana) => Value::Mana(mana.clone()),
            Node::Name(name) => Value::Name(name.clone()),
            Node::Word(word) => Value::Word(*word),
            Node::Printed(word) => Value::Word(self.as_it_now_reads(*word, context.home.object)),
            Node::This => context.this.into(),
            Node::You => context.you.into(),
            Node::Actor => context.actor.into(),
            Node::X => context.home.x.into(),
            Node::List(items) | Node::Describe { words: items, .. } => {
                let parts = self.eval_all(items, frame)?;
                self.spend_fuel(parts.iter().map(|part| part.items().len()).sum())?;
                parts.into_iter().collect()
            }
            Node::Get(place) => self.read_place(*place, frame)?,
            Node::GetPattern(local) => frame.get(*local).clone(),
            Node::Force(local) => match frame.get(*local).open(context) {
                Some(mut code) => self.calling(|it| it.eval(code.node, &mut code.frame))?,
                None => frame.get(*local).clone(),
            },
            Node::Set(place, value) => {
                let value = self.eval(*value, frame)?;
                self.write_place(*place, value, frame)?;
                Value::Nothing
            }
            Node::Quote(code) => self.quote(*code, frame)?,
            Node::AllOf(_)
            | Node::AnyOf(_)
            | Node::NoneOf(_)
            | Node::Where { .. }
            | Node::Pattern(..)
            | Node::Costs(_)
            | Node::ActionCost(_)
            | Node::TapSymbol
            | Node::UntapSymbol
            | Node::CostTimes(..)
            | Node::NamedCost(..) => self.quote(node, frame)?,
            Node::Primitive(primitive, arguments) => {
                self.primitive(*primitive, node, arguments, frame)?
            }
            Node::Call(function, arguments) => match program[*function].kind {
                FunctionKind::Filter | FunctionKind::Pattern => self.quote(node, frame)?,
                _ => {
                    let locals = self.arguments_of_action(node, arguments, frame)?;
                    let mut inner = Frame { locals, context: frame.context };
                    self.note_running(node, &frame.context);
                    self.calling(|it| it.eval(program[*function].body, &mut inner))?
                }
            },
            Node::Extern(function, arguments) => {
                let arguments = self.eval_all(arguments, frame)?;
                let caller = frame.context.home.object;
                self.call_host(HostCall { function: *function, arguments, caller })?
            }
            Node::Binary(operator, left, right) => self.binary(*operator, *left, *right, frame)?,
            Node::Not(condition) => Value::Bool(!self.holds(*condition, frame)?),
            Node::OneOf(options) => self.choose_mana(options, frame)?,
            Node::Map { list, item, body } => self.for_each(*list, *item, *body, frame)?,
            Node::Matches(value, filter) => self.any_matches(*value, *filter, frame)?.into(),
            Node::Abilities(uses) => self.abilities(uses, frame)?,
            Node::Field(event, field) => match self.eval(*event, frame)? {
                Value::Event(event) => event.get(*field).clone(),
                _ => Value::Nothing,
            },
            Node::EditEvent { event, field, value } => {
                let value = self.eval(*value, frame)?;
                if let Some(edited) = &mut self.scratch.replacing {
                    edited.set(*field, value);
                    frame.set(*event, Value::Event(edited.clone()));
                }
                Value::Nothing
            }
            Node::Announce(kind, fields) => self.announce(*kind, fields, frame)?,
            Node::Block(statements) => {
                self.spend_fuel(statements.len() / 4)?;
                let mut last = Value::Nothing;
                for statement in statements {
                    last = self.eval(*statement, frame)?;
                }
                last
            }
            Node::If { condition, then, otherwise } => {
                let branch = if self.holds(*condition, frame)? { then } else { otherwise };
                self.eval(*branch, frame)?
            }
            Node::For { item, list, body, together: false } => {
                self.for_each(*list, *item, *body, frame)?
            }
            Node::For { item, list, body, together: true } => {
                self.together(*list, *item, *body, frame)?
            }
            Node::Together(body) => self.at_once(body, program.is_one_batch(node), frame)?,
            Node::While { condition, body } => self.repeat(*condition, *body, frame)?,
            Node::May { who, body } => self.may(*who, *body, frame)?.into(),
            Node::Reflexive { action, ability } => {
                let (result, is_done) = self.do_in_full(*action, frame)?;
                self.reflect(&is_done.into(), *ability, frame);
                result
            }
            Node::Lasting { duration, body } => {
                self.start_effect(*duration, *body, frame)?;
                Value::Nothing
            }
            // The checker allows these only where other code reads them.
            Node::Listen(_) | Node::Modes => Value::Nothing,
        })
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        node: NodeId,
        arguments: &[NodeId],
        frame: &mut Frame,
    ) -> Run<Value> {
        match primitive {
            Primitive::Test(_)
            | Primitive::Query(crate::ir::Query::OrTapping | crate::ir::Query::AsUsual) => {
                self.quote(node, frame)
            }
            Primitive::Query(query) => self.query(query, arguments, frame),
            Primitive::Inspect(inspect) => {
                let values = self.eval_all(arguments, frame)?;
                self.inspect(inspect, &values, &frame.context)
            }
            Primitive::Change(_) | Primitive::Rule(_) => Ok(Value::Nothing),
            Primitive::Compute(compute) => {
                let values = self.eval_all(arguments, frame)?;
                self.compute(compute, &values)
            }
            Primitive::Property(property) => {
                let values = self.eval_all(arguments, frame)?;
                Ok(self.property(property, &values, &frame.context))
            }
            Primitive::Choose(choose) => {
                let values = self.eval_all(arguments, frame)?;
                self.make_choice(choose, &values, &frame.context)
            }
            Primitive::Batch(batch) => {
                let values = self.arguments_of_action(node, arguments, frame)?;
                self.note_running(node, &frame.context);
                self.batch(batch, &values, &frame.context)
            }
            Primitive::Act(act) => {
                let values = self.eval_all(arguments, frame)?;
                self.note_running(node, &frame.context);
                self.act(act, &values, &frame.context)
            }
        }
    }

    pub(in crate::engine) fn holds(&mut self, condition: NodeId, frame: &mut Frame) -> Run<bool> {
        let known = self.catalog.condition(condition);
        if self.takes_shortcuts() && !matches!(known, Condition::Unknown) {
            self.spend_fuel(self.state.battlefield.len() / 16)?;
            if let Some(verdict) =
                self.quick_match_condition(known, &Value::Nothing, frame.surroundings())
            {
                return Ok(verdict);
            }
        }
        Ok(self.eval(condition, frame)?.is_true())
    }

    pub(in crate::engine) fn holds_if_any(
        &mut self,
        condition: Option<NodeId>,
        frame: &mut Frame,
    ) -> Run<bool> {
        condition.map_or(Ok(true), |condition| self.holds(condition, frame))
    }

    pub(in crate::engine) fn eval_all(
        &mut self,
        nodes: &[NodeId],
        frame: &mut Frame,
    ) -> Run<Locals> {
        let mut values = Locals::with_capacity(nodes.len());
        for node in nodes {
            // Most arguments are constants or variables, which need no call.
            values.push(match &self.program[*node] {
                Node::Nothing => Value::Nothing,
                Node::Bool(flag) => Value::Bool(*flag),
                Node::Int(number) => Value::Int(*number),
                Node::Word(word) => Value::Word(*word),
                Node::Get(Place::Local(local)) => frame.get(*local).clone(),
                _ => self.eval(*node, frame)?,
            });
        }
        Ok(values)
    }

    /// The same for an action. If it could be impossible, a choice among them is told of it.
    fn arguments_of_action(
        &mut self,
        action: NodeId,
        arguments: &[NodeId],
        frame: &mut Frame,
    ) -> Run<Locals> {
        let program = self.program;
        let chooses = |node: &NodeId| {
            program.does(*node, Does::CHOOSE) && !matches!(program[*node], Node::Quote(_))
        };
        let could_fail = || {
            let kinds = [EventKind::MOVES, EventKind::DESTROYED, EventKind::GETS_COUNTERS];
            kinds.into_iter().any(|kind| self.state.derived.has_rule(Rule::Forbid, kind))
                || matches!(
                    program[action],
                    Node::Primitive(
                        Primitive::Batch(
                            Batch::Tap | Batch::Untap | Batch::RemoveCounters | Batch::Attach
                        ),
                        _
                    )
                )
        };
        let is_held = program.facts(action).does.contains(Does::ACT | Does::CHOOSE)
            && !self.scratch.strict
            && arguments.iter().any(chooses)
            && could_fail()
            && program.is_one_batch(action);
        if !is_held {
            return self.eval_all(arguments, frame);
        }
        let acting = Some(Bound { node: action, frame: frame.clone() });
        self.with(|s| &mut s.acting, acting, |engine| engine.eval_all(arguments, frame))
    }

    pub(in crate::engine) fn call_frame(
        &mut self,
        arguments: &[NodeId],
        frame: &mut Frame,
    ) -> Run<Frame> {
        Ok(Frame { locals: self.eval_all(arguments, frame)?, context: frame.context })
    }

    fn quote(&self, node: NodeId, frame: &Frame) -> Run<Value> {
        if !self.program.does(node, Does::USE_LOCALS) {
            return Ok(Value::Code(node));
        }
        let (locals, binding) = (self.capture(frame)?, Binding::Fixed(frame.context));
        Ok(Value::Closure(Arc::new(Closure { node, locals, binding })))
    }

    /// A loop could wrap a value in closures until merely dropping it overflowed the stack.
    fn capture(&self, frame: &Frame) -> Run<Locals> {
        let mut left = MOST_CAPTURED;
        if frame.locals.iter().all(|value| value.has_closures_within(&mut left)) {
            Ok(frame.locals.clone())
        } else {
            self.fault("a script holds more blocks inside each other than the budget allows")
        }
    }

    pub(super) fn as_it_now_reads(&self, word: Word, on: ObjectId) -> Word {
        let changes = self.state.characteristics(on).text_changes.iter();
        changes.fold(word, |word, (from, to)| if word == *from { *to } else { word })
    }

    fn abilities(&self, uses: &[crate::ir::AbilityUse], frame: &Frame) -> Run<Value> {
        let captures = Captures { locals: self.capture(frame)?, home: Some(frame.context.home) };
        let mut abilities = Vec::new();
        expand(uses, Some(&Arc::new(captures)), Keywords::default(), self.program, &mut abilities);
        Ok(Value::Abilities(abilities.into()))
    }

    fn announce(
        &mut self,
        kind: EventKind,
        fields: &[(Field, NodeId)],
        frame: &mut Frame,
    ) -> Run<Value> {
        let mut event = Event::new(kind);
        for (field, value) in fields {
            event.set(*field, self.eval(*value, frame)?);
        }
        let happened = self.perform(vec![event])?;
        Ok(self.state.history.range(happened).next().cloned().map_or(Value::Nothing, Value::Event))
    }

    fn read_place(&mut self, place: Place, frame: &mut Frame) -> Run<Value> {
        let Home { object, scope, .. } = frame.context.home;
        Ok(match place {
            Place::Local(local) => frame.get(local).clone(),
            Place::Paid(link) => self.state.object(object).links.get(scope, link),
            Place::Link(link) => {
                self.without_the_departed(self.state.object(object).links.get(scope, link))
            }
            Place::Mark(holder, link) => match self.eval(holder, frame)?.thing() {
                Some(Thing::Player(player)) => self.state.player(player).marks.get(0, link),
                Some(Thing::Object(object)) => {
                    // A mark that this ability has just set is on the object that it moved.
                    let moved = self.locate(object, &frame.context).unwrap_or(object);
                    let marks = [object, moved].map(|id| self.state.object(id).links.get(0, link));
                    marks.into_iter().find(|mark| !mark.is_nothing()).unwrap_or_default()
                }
                None => Value::Nothing,
            },
        })
    }

    /// A link forgets a player who has left the game and an object that has left its zone (607.2a).
    fn without_the_departed(&self, value: Value) -> Value {
        let is_here = |item: &Value| match item {
            Value::Player(player) => self.state.is_playing(*player),
            Value::Object(object) => self.state.object(*object).departure.is_none(),
            _ => true,
        };
        if value.items().iter().all(is_here) {
            return value;
        }
        value.items().iter().filter(|item| is_here(item)).cloned().collect()
    }

    pub(in crate::engine) fn write_place(
        &mut self,
        place: Place,
        value: Value,
        frame: &mut Frame,
    ) -> Run<()> {
        let Home { object, scope, .. } = frame.context.home;
        match place {
            Place::Local(local) => {
                frame.set(local, value);
                return Ok(());
            }
            Place::Link(link) | Place::Paid(link) => {
                self.state.object_mut(object).links.set(scope, link, value)
            }
            Place::Mark(holders, link) => {
                let holders = self.eval(holders, frame)?;
                for thing in self.present(&holders, &frame.context) {
                    let marks = match thing {
                        Thing::Player(player) => &mut self.state.player_mut(player).marks,
                        Thing::Object(object) => &mut self.state.object_mut(object).links,
                    };
                    marks.set(0, link, value.clone());
                }
            }
        }
        self.refresh()
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: NodeId,
        right: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
        let a = self.eval(left, frame)?;
        match operator {
            Operator::And if !a.is_true() => return Ok(false.into()),
            Operator::Or if a.is_true() => return Ok(true.into()),
            _ => {}
        }
        let b = self.eval(right, frame)?;
        let (m, n) = (a.int(), b.int());
        Ok(match operator {
            Operator::And | Operator::Or => b.is_true().into(),
            Operator::Add => {
                self.spend_fuel(a.items().len() + b.items().len())?;
                add(a, b)
            }
            Operator::Subtract => match (&a, b.size()) {
                (Value::Size(p, t), (q, u)) => {
                    Value::Size(p.saturating_sub(q), t.saturating_sub(u))
                }
                _ => m.saturating_sub(n).into(),
            },
            Operator::Multiply => match (&a, a.mana()) {
                (Value::Size(p, t), _) => Value::Size(p.saturating_mul(n), t.saturating_mul(n)),
                (_, Some(mana)) => mana.times(u32::try_from(n.max(0)).unwrap_or(u32::MAX)).into(),
                (Value::Nothing, _) => Value::Nothing,
                _ => m.saturating_mul(n).into(),
            },
            Operator::Size => Value::Size(m, n),
            comparison => {
                if let (Value::Int(_), _) | (_, Value::Int(_)) = (&a, &b) {
                    self.note_gap(left, m.abs_diff(n));
                }
                compare(comparison, &a, &b).into()
            }
        })
    }

    fn choose_mana(&mut self, options: &[NodeId], frame: &mut Frame) -> Run<Value> {
        let mut defined: Vec<Value> = Vec::new();
        for mana in self.eval_all(options, frame)?.iter().filter_map(Value::mana) {
            if !defined.contains(&mana.clone().into()) {
                defined.push(mana.into());
            }
        }
        self.choose_one(frame.context.actor, Some(frame.context.this), defined)
    }
}

fn add(a: Value, b: Value) -> Value {
    match (&a, &b, a.mana(), b.mana()) {
        (Value::Nothing, ..) => b,
        (_, Value::Nothing, ..) => a,
        (Value::Int(m), Value::Int(n), ..) => m.saturating_add(*n).into(),
        (Value::Size(p, t), Value::Size(q, u), ..) => {
            Value::Size(p.saturating_add(*q), t.saturating_add(*u))
        }
        (.., Some(mut sum), Some(more)) => {
            sum.add_all(&more);
            sum.into()
        }
        _ => [a, b].into_iter().collect(),
    }
}

pub(super) fn compare(operator: Operator, a: &Value, b: &Value) -> bool {
    match operator {
        Operator::Equal => are_equal(a, b),
        Operator::NotEqual => !are_equal(a, b),
        Operator::Less => a.int() < b.int(),
        Operator::LessOrEqual => a.int() <= b.int(),
        Operator::Greater => a.int() > b.int(),
        Operator::GreaterOrEqual => a.int() >= b.int(),
        _ => false,
    }
}

fn are_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(_), _) | (_, Value::Int(_)) => a.int() == b.int(),
        (Value::Bool(_), _) | (_, Value::Bool(_)) => a.is_true() == b.is_true(),
        (Value::Size(..), Value::Word(_)) | (Value::Word(_), Value::Size(..)) => {
            a.counter() == b.counter()
        }
        (Value::Name(one), Value::Name(other)) => share_a_name(one, other),
        _ => a.items() == b.items(),
    }
}
