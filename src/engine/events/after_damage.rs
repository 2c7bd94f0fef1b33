//! What a replacement of damage does besides changing it. That waits until all the damage of the
//! batch has been dealt, and happens once however many sources there were (510.2, 615.5).

use crate::engine::{Bound, Engine, Event, Frame, ListenerKey, Run, Value};
use crate::ir::{Does, Field, Node, NodeId, Place, Primitive, Replacement, Test};

#[derive(Clone)]
pub(in crate::engine) struct AfterDamage {
    code: Bound,
    key: ListenerKey,
    recipient: Value,
    replaced_by: Vec<ListenerKey>,
}

impl Engine<'_> {
    /// Runs the body of a replacement of this damage, but for the part that waits.
    pub(super) fn replace_damage(
        &mut self,
        (body, replacement, key): (NodeId, &Replacement, ListenerKey),
        damage: &Event,
        frame: &mut Frame,
    ) -> Run<()> {
        let program = self.program;
        // The body of an `as` comes first.
        let comes_after = program.does(body, Does::EDIT_EVENT) || !replacement.keeps_event;
        for statement in program.statements(&body).iter().copied() {
            let does = program.facts(statement).does;
            if !comes_after
                || !does.contains(Does::ACT)
                || does.intersects(Does::EDIT_EVENT | Does::ASSIGN)
            {
                self.eval(statement, frame)?;
                continue;
            }
            let recipient = damage.get(Field::TO).clone();
            let is_same = |it: &AfterDamage| {
                (it.key, it.code.node, &it.recipient) == (key, statement, &recipient)
            };
            if !self.scratch.after_damage.iter().any(is_same)
                || self.is_for_each_source(statement, replacement)
            {
                let code = Bound { node: statement, frame: frame.clone() };
                let replaced_by = self.scratch.replaced_by.clone();
                self.scratch.after_damage.push(AfterDamage { code, key, recipient, replaced_by });
            }
        }
        Ok(())
    }

    /// Whether the replacement speaks of a source, or the statement of more than the recipient.
    fn is_for_each_source(&self, statement: NodeId, replacement: &Replacement) -> bool {
        let program = self.program;
        let names_source = |node: NodeId| match &program[node] {
            Node::Pattern(_, fields) => fields.iter().any(|(field, _)| *field == Field::FROM),
            Node::Primitive(Primitive::Test(Test::DamageSource), _) => true,
            _ => false,
        };
        let reads_its_part = |node: NodeId| match program[node] {
            Node::Field(_, field) => field != Field::TO,
            Node::Get(Place::Local(local)) => local.0 > replacement.event.0,
            _ => false,
        };
        program.nodes_under(vec![replacement.pattern]).into_iter().any(names_source)
            || program.nodes_under(vec![statement]).into_iter().any(reads_its_part)
    }

    pub(super) fn finish_replacing_damage(&mut self, waiting: Vec<AfterDamage>) -> Run<()> {
        for AfterDamage { mut code, replaced_by, .. } in waiting {
            self.with(
                |s| &mut s.replaced_by,
                replaced_by,
                |it| it.eval(code.node, &mut code.frame),
            )?;
        }
        Ok(())
    }
}
