//! Turns a block of continuous effects into clauses, and starts the effects of what resolves.

use crate::engine::*;
use crate::ir::{self, Does, Duration, EventKind, EventMask, Node, NodeId, Operator, Primitive};
use std::sync::Arc;

/// Which clauses of a block are wanted. The code of the others is skipped.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Want {
    Changes,
    Rules(EventKind),
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum Clause {
    /// A `Primitive::Change`, with the objects that it applies to.
    Change { code: Bound, subjects: Vec<ObjectId> },
    /// A `Primitive::Rule` or a `Node::Listen`.
    Rule(Bound),
}

impl Engine<'_> {
    pub(in crate::engine) fn unfold(
        &mut self,
        node: NodeId,
        frame: &mut Frame,
        want: Want,
        out: &mut Vec<Clause>,
    ) -> Run<()> {
        let program = self.program;
        let facts = program.facts(node);
        let has_changes = facts.does.contains(Does::CHANGE);
        let has_rules = facts.does.contains(Does::SET_RULES);
        let wanted = match want {
            Want::Changes => has_changes,
            Want::Rules(kind) => has_rules && facts.events.may_hold(kind),
            Want::All => true,
        };
        if !wanted && (has_changes || has_rules) {
            return Ok(());
        }
        match &program[node] {
            Node::Block(statements) => {
                for statement in statements {
                    self.unfold(*statement, frame, want, out)?;
                }
            }
            Node::If { condition, then, otherwise } => {
                let branch = if self.holds(*condition, frame)? { then } else { otherwise };
                self.unfold(*branch, frame, want, out)?;
            }
            Node::For { item, list, body, .. } => {
                for value in self.loop_items(*list, frame, want)? {
                    self.spend_fuel(1)?;
                    frame.set(*item, value);
                    self.unfold(*body, frame, want, out)?;
                }
            }
            Node::Call(function, arguments)
                if program[*function].kind == ir::FunctionKind::Effect =>
            {
                let mut inner = self.call_frame(arguments, frame)?;
                self.unfold(program[*function].body, &mut inner, want, out)?;
            }
            Node::Primitive(Primitive::Change(change), arguments) => {
                let filter = arguments[usize::from(*change == ir::Change::Control)];
                let found: Value = match program[filter] {
                    Node::This => frame.context.this.into(),
                    Node::Get(ir::Place::Local(local))
                        if let Value::Object(id) = frame.get(local) =>
                    {
                        (*id).into()
                    }
                    _ => self
                        .select_among(filter, frame, want == Want::Changes)?
                        .into_iter()
                        .collect(),
                };
                // The exceptions of a copy apply even if the original has gone.
                let subjects = match self
                    .scratch
                    .subject
                    .filter(|copy| want == Want::Changes && found == (*copy).into())
                {
                    Some(copy) => vec![copy],
                    None => self.present_to_change(&found, &frame.context).objects().collect(),
                };
                out.push(Clause::Change { code: Bound { node, frame: frame.clone() }, subjects });
            }
            Node::Primitive(Primitive::Rule(_), _) | Node::Listen(_) => {
                out.push(Clause::Rule(Bound { node, frame: frame.clone() }));
            }
            _ => {
                if let Some(mut passed) = self.eval(node, frame)?.open(&frame.context) {
                    self.calling(|it| it.unfold(passed.node, &mut passed.frame, want, out))?;
                }
            }
        }
        Ok(())
    }

    /// A static ability's `for x in all(..)` also covers permanents that are entering (614.12).
    fn loop_items(&mut self, list: NodeId, frame: &mut Frame, want: Want) -> Run<Vec<Value>> {
        match &self.program[list] {
            Node::Primitive(Primitive::Query(ir::Query::All), arguments) => {
                self.select_among(arguments[0], frame, want == Want::Changes)
            }
            _ => Ok(self.eval(list, frame)?.items().to_vec()),
        }
    }

    /// What a change clause does now. It is `None` if something that it needs is absent.
    pub(in crate::engine) fn modification(
        &mut self,
        code: &mut Bound,
    ) -> Run<Option<Modification>> {
        let Node::Primitive(Primitive::Change(change), arguments) = &self.program[code.node] else {
            return Ok(None);
        };
        let details =
            if *change == ir::Change::Control { &arguments[..1] } else { &arguments[1..] };
        if *change == ir::Change::Pump {
            let (power, toughness) = self.bonus(details[0], &mut code.frame)?;
            return Ok(Some(Modification::Pump(power, toughness)));
        }
        let values = self.eval_all(details, &mut code.frame)?;
        let words = || Box::new(self.description(&values[0]));
        Ok(match change {
            ir::Change::Becomes => Some(Modification::Set(words())),
            ir::Change::AlsoBecomes => {
                let mut words = words();
                let has_types = !words.types.is_empty() || !words.subtypes.is_empty();
                words.recolors = has_types && !values[1].is_true();
                Some(Modification::Add(words))
            }
            ir::Change::Loses => Some(Modification::Remove(words())),
            ir::Change::CantHave => {
                Some(Modification::Remove(Box::new(Description { is_barred: true, ..*words() })))
            }
            ir::Change::SetPower => Some(Modification::BasePower(values[0].int())),
            ir::Change::SetToughness => Some(Modification::BaseToughness(values[0].int())),
            ir::Change::KeepHalves => {
                Some(Modification::Halves(values[0].is_true(), values[1].is_true()))
            }
            ir::Change::KeepManaAbilities => Some(Modification::KeepManaAbilities),
            ir::Change::SetStartingCounters => {
                Some(Modification::StartingCounters(values[0].int()))
            }
            ir::Change::ShowFlipped => Some(Modification::Flip),
            ir::Change::LoseAllAbilities => Some(Modification::RemoveAllAbilities),
            ir::Change::Pump => None,
            ir::Change::SetManaCost => Some(Modification::ManaCost(values[0].mana().map(Arc::new))),
            ir::Change::SwitchSize => Some(Modification::Switch),
            ir::Change::Control => values[0].player().map(Modification::Control),
            ir::Change::Text => {
                values[0].word().zip(values[1].word()).map(|(a, b)| Modification::Text(a, b))
            }
            ir::Change::BecomesCopy => {
                words().form.map(|form| Modification::Copy(form.characteristics.clone()))
            }
        })
    }

    /// The size in "gets +n/+n" or "gets -n/-n", where a negative n counts as 0 (107.1b).
    fn bonus(&mut self, size: NodeId, frame: &mut Frame) -> Run<(i64, i64)> {
        let program = self.program;
        let mut signed = |part: NodeId| match program[part] {
            Node::Int(written) => Ok(written),
            Node::Binary(Operator::Subtract, zero, n) if program[zero] == Node::Int(0) => {
                self.eval(n, frame).map(|n| -n.int().max(0))
            }
            _ => self.eval(part, frame).map(|n| n.int().max(0)),
        };
        match program[size] {
            Node::Binary(Operator::Size, power, toughness) => {
                Ok((signed(power)?, signed(toughness)?))
            }
            Node::Binary(Operator::Add, one, other) => {
                let (one, other) = (self.bonus(one, frame)?, self.bonus(other, frame)?);
                Ok((one.0.saturating_add(other.0), one.1.saturating_add(other.1)))
            }
            Node::Binary(Operator::Multiply, each, times) => {
                let (power, toughness) = self.bonus(each, frame)?;
                let times = self.eval(times, frame)?.int().max(0);
                Ok((power.saturating_mul(times), toughness.saturating_mul(times)))
            }
            _ => self.eval(size, frame).map(|size| size.size()),
        }
    }

    pub(super) fn start_effect(
        &mut self,
        duration: Duration,
        body: NodeId,
        frame: &mut Frame,
    ) -> Run<()> {
        let end = match duration {
            Duration::Forever => End::Never,
            Duration::Until(pattern) => {
                self.eval(pattern, frame)?.open(&frame.context).map_or(End::Never, End::Until)
            }
            // A duration that is over before it begins starts nothing (611.2b).
            Duration::AsLongAs(condition)
                if self.scratch.lapsed.contains(&condition) || !self.holds(condition, frame)? =>
            {
                return Ok(());
            }
            Duration::AsLongAs(condition) => {
                End::Unless(Bound { node: condition, frame: frame.clone() })
            }
        };
        let mut clauses = Vec::new();
        self.unfold(body, frame, Want::All, &mut clauses)?;
        let (mut changes, mut rules, mut events) = (Vec::new(), Vec::new(), EventMask::default());
        for clause in clauses {
            match clause {
                Clause::Change { subjects, .. } if subjects.is_empty() => {}
                Clause::Change { mut code, subjects } => {
                    let modification = self.modification(&mut code)?;
                    changes
                        .extend(modification.map(|modification| Change { subjects, modification }));
                }
                Clause::Rule(rule) => {
                    events |= self.program.facts(rule.node).events;
                    rules.push(Some(rule));
                }
            }
        }
        if changes.is_empty() && rules.is_empty() {
            return Ok(());
        }
        let stamp = self.state.tick();
        self.state.stale |= !changes.is_empty();
        self.state.unindexed = true;
        self.state.effects.push_back(CowBox::new(Effect { stamp, changes, rules, events, end }));
        self.refresh()
    }

    /// Notes which durations of the spells and abilities on the stack are over already (611.2b).
    pub(in crate::engine) fn note_lapsed_durations(&mut self) -> Run<()> {
        for at in 0..self.state.stack.len() {
            let id = self.state.stack[at];
            let may_lapse = |entry: &&Arc<StackEntry>| {
                entry
                    .ability
                    .is_some_and(|def| self.program.does(self.program[def].body, Does::LAST_WHILE))
            };
            let Some(entry) = self.state.object(id).stack.as_ref().filter(may_lapse).cloned()
            else {
                continue;
            };
            let mut waiting: Vec<NodeId> =
                entry.ability.map(|def| self.program[def].body).into_iter().collect();
            while let Some(node) = waiting.pop() {
                if !self.program.does(node, Does::LAST_WHILE) {
                    continue;
                }
                self.program[node].for_each_child(|child| waiting.push(child));
                // A condition on what only resolution knows cannot have begun yet.
                if let Node::Lasting { duration: Duration::AsLongAs(condition), .. } =
                    self.program[node]
                    && !self.program.does(condition, Does::USE_LOCALS)
                    && !entry.lapsed.contains(&condition)
                    && !self.holds(condition, &mut entry.frame.clone())?
                    && let Some(entry) = &mut self.state.object_mut(id).stack
                {
                    Arc::make_mut(entry).lapsed.push(condition);
                }
            }
        }
        Ok(())
    }
}
