//! What evaluating a node does, and how large it is. Unlike `Facts`, this leaves out what is only
//! quoted: to mention a cost is not to pay it. Scripts and bundles are held to the same rules by it.

use super::{AbilityId, AbilityUse, FunctionKind, Local, Node, NodeId, Place, Primitive, Program};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Behavior {
    /// Whether it changes the game.
    pub acts: bool,
    pub chooses: bool,
    /// Whether it sets a variable or holds a continuous effect.
    pub works: bool,
    /// Its number of nodes and their depth, with every call and inner ability written out.
    pub size: u32,
    pub depth: u32,
}

impl Behavior {
    /// `known` has the behavior of every earlier node.
    pub fn of(node: &Node, program: &Program, known: &[Behavior]) -> Behavior {
        let known = |node: NodeId| known[node.0 as usize];
        let mut sum = Behavior::own(node, program, known);
        let is_quoted = node.is_cost() || matches!(node, Node::Quote(_));
        node.for_each_child(|child| {
            let child = known(child);
            sum.hold(child);
            if !is_quoted {
                sum.acts |= child.acts;
                sum.chooses |= child.chooses;
                sum.works |= child.works;
            }
        });
        let hold_ability = |sum: &mut Behavior, id: AbilityId| {
            program[id].all_roots().into_iter().for_each(|root| sum.hold(known(root)));
        };
        match node {
            Node::Call(function, _) => sum.hold(known(program[*function].body)),
            Node::Listen(id) | Node::Reflexive { ability: id, .. } => hold_ability(&mut sum, *id),
            Node::Abilities(lines) => lines.iter().for_each(|line| match line {
                AbilityUse::Ability(id) => hold_ability(&mut sum, *id),
                AbilityUse::Keyword(_, nodes) => nodes.iter().for_each(|it| sum.hold(known(*it))),
                AbilityUse::Parameter(_) => {}
            }),
            _ => {}
        }
        sum
    }

    /// What a node does apart from its children.
    pub fn own(node: &Node, program: &Program, known: impl Fn(NodeId) -> Behavior) -> Behavior {
        let mut own = Behavior { size: 1, depth: 1, ..Behavior::default() };
        match node {
            Node::Set(Place::Local(_), _)
            | Node::Listen(_)
            | Node::Primitive(Primitive::Change(_) | Primitive::Rule(_), _) => own.works = true,
            Node::Set(..)
            | Node::EditEvent { .. }
            | Node::Announce(..)
            | Node::Extern(..)
            | Node::Modes
            | Node::Reflexive { .. }
            | Node::Lasting { .. }
            | Node::Primitive(Primitive::Act(_) | Primitive::Batch(_), _) => own.acts = true,
            Node::OneOf(_) | Node::May { .. } | Node::Primitive(Primitive::Choose(_), _) => {
                own.chooses = true;
            }
            Node::Call(function, _) => {
                let function = &program[*function];
                let body = known(function.body);
                (own.acts, own.chooses) = (body.acts, body.chooses);
                own.works = matches!(function.kind, FunctionKind::Action | FunctionKind::Effect);
            }
            _ => {}
        }
        own
    }

    fn hold(&mut self, inner: Behavior) {
        self.size = self.size.saturating_add(inner.size);
        self.depth = self.depth.max(inner.depth.saturating_add(1));
    }

    /// Whether it only reads the game.
    pub fn is_pure(self) -> bool {
        !self.acts && !self.chooses
    }
}

impl Node {
    pub fn is_cost(&self) -> bool {
        use Node::*;
        matches!(
            self,
            Costs(_) | ActionCost(_) | TapSymbol | UntapSymbol | CostTimes(..) | NamedCost(..)
        )
    }
}

/// The arguments of the keywords that are being written out, the innermost first.
struct Arguments<'a> {
    nodes: &'a [NodeId],
    outer: Option<&'a Arguments<'a>>,
}

impl Program {
    /// Whether a line is written out in `most` steps. A keyword that holds itself never is.
    pub fn expands_within(&self, line: &AbilityUse, mut most: usize) -> bool {
        self.expand(line, None, &mut most).is_some()
    }

    fn expand(&self, line: &AbilityUse, given: Option<&Arguments>, left: &mut usize) -> Option<()> {
        *left = left.checked_sub(1)?;
        match line {
            AbilityUse::Ability(_) => Some(()),
            AbilityUse::Keyword(keyword, nodes) => {
                let inner = Arguments { nodes, outer: given };
                let mut members = self[*keyword].abilities.iter();
                members.try_for_each(|member| self.expand(member, Some(&inner), left))
            }
            AbilityUse::Parameter(Local(at)) => {
                let passed = given.and_then(|it| Some((it.nodes.get(usize::from(*at))?, it.outer)));
                let Some((node, outer)) = passed else { return Some(()) };
                let node = if let Node::Quote(inner) = &self[*node] { inner } else { node };
                match &self[*node] {
                    Node::Abilities(lines) => {
                        lines.iter().try_for_each(|line| self.expand(line, outer, left))
                    }
                    Node::Force(local) => self.expand(&AbilityUse::Parameter(*local), outer, left),
                    _ => Some(()),
                }
            }
        }
    }
}
