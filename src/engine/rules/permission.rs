//! Permissions to cast or play that have a cost or an effect of their own: `as_usual`.

use crate::engine::events::InForce;
use crate::engine::*;
use crate::ir::{Node, NodeId, Primitive, Query, Rule};

impl Engine<'_> {
    /// The `as_usual` that a rule is paid for by, if it is.
    pub(super) fn terms_of(&mut self, rule: &InForce) -> Run<Option<Bound>> {
        self.terms_in(rule.arguments[1], &mut rule.frame.clone())
    }

    fn terms_in(&mut self, node: NodeId, frame: &mut Frame) -> Run<Option<Bound>> {
        let program = self.program;
        match &program[node] {
            Node::Primitive(Primitive::Query(Query::AsUsual), _) => {
                Ok(Some(Bound { node, frame: frame.clone() }))
            }
            Node::Quote(inner) => self.terms_in(*inner, frame),
            Node::Costs(parts) if parts.len() == 1 => self.terms_in(parts[0], frame),
            Node::Get(_) | Node::Force(_) | Node::Call(..) => {
                match self.eval(node, frame)?.open(&frame.context) {
                    Some(mut code) => self.calling(|it| it.terms_in(code.node, &mut code.frame)),
                    None => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }

    /// The cost that comes on top of the usual ones, and the block that runs.
    pub(super) fn parts_of_terms(&self, terms: &Bound) -> [Bound; 2] {
        let Node::Primitive(_, arguments) = &self.program[terms.node] else {
            unreachable!("terms are a primitive")
        };
        [0, 1].map(|at| Bound { node: arguments[at], frame: terms.frame.clone() })
    }

    /// Runs the block of a permission that has been used for a spell or a land.
    pub(super) fn use_terms(&mut self, terms: &Bound, used_for: ObjectId) -> Run<()> {
        let [_, mut block] = self.parts_of_terms(terms);
        if let Some(mut code) = self.eval(block.node, &mut block.frame)?.open(&block.frame.context)
        {
            self.with(
                |s| &mut s.subject,
                Some(used_for),
                |it| it.eval(code.node, &mut code.frame),
            )?;
        }
        self.refresh()
    }

    /// Has a player say by which permission they play a land, if that matters (305.1).
    pub(super) fn choose_terms(&mut self, player: PlayerId, playing: &Event) -> Run<Option<Bound>> {
        let mut options = Vec::new();
        for rule in self.rules_for(Rule::Allow, playing)? {
            options.push((rule.frame.context.this, self.terms_of(&rule)?));
        }
        if options.iter().all(|(_, terms)| terms.is_none()) {
            return Ok(None);
        }
        let sources: Vec<_> = options.iter().map(|(source, _)| *source).collect();
        let labels = crate::engine::events::label_by_source(&sources);
        let choice = self.ask(player, Question::Choose, playing.what(), labels.clone())?;
        Ok(options.swap_remove(labels.iter().position(|it| *it == choice).unwrap_or(0)).1)
    }
}
