//! What evaluating a node does. Unlike the IR's facts, this leaves out what is only quoted: to
//! mention a cost is not to pay it.

use super::Checker;
use crate::ir::{Does, FunctionKind, Node, NodeId, Place, Primitive};
use crate::text::{Diagnostic, Span};

#[derive(Clone, Copy, Default)]
pub(super) struct Conduct {
    /// Where it first changes the game.
    pub acts: Option<Span>,
    pub chooses: Option<Span>,
    /// Whether it sets a variable or holds a continuous effect.
    pub works: bool,
    /// Its number of nodes, with every call written out.
    pub size: u64,
}

impl Conduct {
    pub fn impurity(self) -> Option<Span> {
        self.acts.or(self.chooses)
    }
}

pub(super) fn is_cost(node: &Node) -> bool {
    use Node::*;
    matches!(
        node,
        Costs(_) | ActionCost(_) | TapSymbol | UntapSymbol | CostTimes(..) | NamedCost(..)
    )
}

impl Checker<'_> {
    pub(super) fn add(&mut self, node: Node, span: Span) -> NodeId {
        let mut sum = Conduct { size: 1, ..Conduct::default() };
        node.for_each_child(|child| {
            let child = self.conduct(child);
            sum.acts = sum.acts.or(child.acts);
            sum.chooses = sum.chooses.or(child.chooses);
            sum.works |= child.works;
            sum.size = sum.size.saturating_add(child.size);
        });
        match &node {
            _ if is_cost(&node) || matches!(node, Node::Quote(_)) => {
                sum = Conduct { size: sum.size, ..Conduct::default() };
            }
            Node::Set(Place::Local(_), _)
            | Node::Listen(_)
            | Node::Primitive(Primitive::Change(_) | Primitive::Rule(_), _) => sum.works = true,
            Node::Set(..)
            | Node::EditEvent { .. }
            | Node::Announce(..)
            | Node::Extern(..)
            | Node::Modes
            | Node::Reflexive { .. }
            | Node::Lasting { .. }
            | Node::Primitive(Primitive::Act(_) | Primitive::Batch(_), _) => sum.acts = Some(span),
            Node::OneOf(_) | Node::May { .. } | Node::Primitive(Primitive::Choose(_), _) => {
                sum.chooses = Some(span);
            }
            Node::Call(function, _) => {
                let function = &self.program[*function];
                let body = self.conduct(function.body);
                sum.size = sum.size.saturating_add(body.size);
                sum.acts = body.acts.map(|_| span).or(sum.acts);
                sum.chooses = body.chooses.map(|_| span).or(sum.chooses);
                sum.works |= matches!(function.kind, FunctionKind::Action | FunctionKind::Effect);
            }
            _ => {}
        }
        self.conduct.push(sum);
        self.program.add_node(node, span)
    }

    pub(super) fn conduct(&self, node: NodeId) -> Conduct {
        self.conduct[node.0 as usize]
    }

    /// Refuses code that acts or chooses in `place`, which only reads the game.
    pub(super) fn pure(&mut self, node: NodeId, place: &str) -> NodeId {
        let conduct = self.conduct(node);
        let Some(span) = conduct.impurity() else { return node };
        let (verb, label) = match conduct.acts {
            Some(_) => ("act", "this changes the game"),
            None => ("choose", "this makes a choice"),
        };
        self.report(
            Diagnostic::error("misplaced-action", span, format!("{place} cannot {verb}"))
                .with_label(label)
                .with_help("do it beforehand, and keep the result with `let` or in a `link`"),
        );
        self.add(Node::Nothing, span)
    }

    /// The innermost node that is the reason why `node` does `what`.
    pub(super) fn culprit(&self, node: NodeId, what: Does) -> NodeId {
        let mut guilty = None;
        self.program[node].for_each_child(|child| {
            guilty = guilty.or(self.program.does(child, what).then_some(child));
        });
        guilty.map_or(node, |child| self.culprit(child, what))
    }
}
