//! Adds nodes, and holds code to what it may do and to the limits on its size.

use super::Checker;
use crate::ir::{AbilityUse, Behavior, Does, Node, NodeId};
use crate::syntax::ast::Name;
use crate::text::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn add(&mut self, node: Node, span: Span) -> NodeId {
        let behavior = Behavior::of(&node, &self.program, &self.behavior);
        let (size, depth) = self.scope.largest;
        self.scope.largest = (size.max(behavior.size), depth.max(behavior.depth));
        if let Node::Abilities(lines) = &node {
            self.measure(lines);
        }
        self.behavior.push(behavior);
        self.program.add_node(node, span)
    }

    pub(super) fn measure(&mut self, lines: &[AbilityUse]) {
        let most = self.limits().keyword_abilities();
        self.scope.has_too_many_abilities = self.scope.has_too_many_abilities
            || !lines.iter().all(|line| self.program.expands_within(line, most));
    }

    /// Refuses the item that has just been checked, if it could exhaust the interpreter.
    pub(super) fn limit_size(&mut self, name: &Name) {
        let (limits, (size, depth)) = (self.limits(), self.scope.largest);
        let fault =
            |what| format!("`{}` is too {what}, once all that it uses is written out", name.text);
        if size as usize > limits.expansion || self.scope.has_too_many_abilities {
            self.error("too-large", name.span, fault("large"));
        } else if depth as usize > limits.code_depth() {
            self.error("too-deep", name.span, fault("deep"));
        }
    }

    pub(super) fn behavior(&self, node: NodeId) -> Behavior {
        self.behavior[node.0 as usize]
    }

    /// Refuses code that acts or chooses in `place`, which only reads the game.
    pub(super) fn pure(&mut self, node: NodeId, place: &str) -> NodeId {
        let behavior = self.behavior(node);
        let (verb, label, span) = match behavior {
            Behavior { acts: true, .. } => {
                ("act", "this changes the game", self.first(node, |it| it.acts))
            }
            Behavior { chooses: true, .. } => {
                ("choose", "this makes a choice", self.first(node, |it| it.chooses))
            }
            _ => return node,
        };
        self.report(
            Diagnostic::error("misplaced-action", span, format!("{place} cannot {verb}"))
                .with_label(label)
                .with_help("do it beforehand, and keep the result with `let` or in a `link`"),
        );
        self.add(Node::Nothing, span)
    }

    /// Where some code first behaves so.
    fn first(&self, node: NodeId, does: fn(Behavior) -> bool) -> Span {
        let mut guilty = None;
        if !does(Behavior::own(&self.program[node], &self.program, |it| self.behavior(it))) {
            self.program[node].for_each_child(|child| {
                guilty = guilty.or(does(self.behavior(child)).then_some(child));
            });
        }
        guilty.map_or(self.program.span(node), |child| self.first(child, does))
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
