//! Lists the code of abilities, for the passes that look at all of it.

use super::{AbilityDef, AbilityKind, AbilityUse, KeywordId, Node, NodeId, Program};

impl AbilityDef {
    /// The tops of all its trees of code.
    pub fn roots(&self) -> Vec<NodeId> {
        let mut roots = Vec::with_capacity(32);
        match &self.kind {
            AbilityKind::Activated { cost, .. } | AbilityKind::CastOption { cost, .. } => {
                roots.push(*cost);
            }
            AbilityKind::Triggered(it) => {
                roots.extend([it.pattern].into_iter().chain(it.condition))
            }
            AbilityKind::Replacement(it) => {
                roots.extend([it.pattern].into_iter().chain(it.condition));
            }
            AbilityKind::StateTriggered { condition, .. } => roots.push(*condition),
            AbilityKind::Substitute { filter, .. } => roots.push(*filter),
            _ => {}
        }
        roots.extend(self.only);
        for slot in &self.slots {
            roots.extend([slot.count, Some(slot.filter), slot.divide].into_iter().flatten());
        }
        if let Some(modal) = &self.modal {
            roots.push(modal.count);
            roots.extend(modal.modes.iter().flat_map(|m| m.cost.into_iter().chain([m.body])));
        }
        roots.push(self.body);
        roots
    }

    /// The same, and the code that says whether it has each target, and who picks that.
    pub fn all_roots(&self) -> Vec<NodeId> {
        let mut roots = self.roots();
        roots.extend(self.slots.iter().flat_map(|slot| [slot.guard, slot.chooser]).flatten());
        roots
    }
}

impl Program {
    /// These nodes and all below them, with their delayed and reflexive abilities. It leaves out
    /// the definitions that they call and the abilities that they grant.
    pub fn nodes_under(&self, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
        let mut at = 0;
        while let Some(node) = nodes.get(at).map(|id| &self[*id]) {
            node.for_each_child(|child| nodes.push(child));
            if let Node::Listen(ability) | Node::Reflexive { ability, .. } = node {
                nodes.extend(self[*ability].roots());
            }
            at += 1;
        }
        nodes
    }

    /// The abilities that some lines stand for, with their keywords written out.
    pub fn abilities_in(&self, lines: &[AbilityUse]) -> Vec<&AbilityDef> {
        let mut abilities = Vec::new();
        for line in lines {
            match line {
                AbilityUse::Ability(id) => abilities.push(&self[*id]),
                AbilityUse::Keyword(id, _) => {
                    abilities.extend(self.abilities_in(&self[*id].abilities))
                }
                AbilityUse::Parameter(_) => {}
            }
        }
        abilities
    }

    /// The keywords of some lines, and those that they are made of.
    pub fn keywords_in(&self, lines: &[AbilityUse]) -> Vec<KeywordId> {
        let mut keywords = Vec::new();
        for line in lines {
            if let AbilityUse::Keyword(id, _) = line {
                keywords.push(*id);
                keywords.extend(self.keywords_in(&self[*id].abilities));
            }
        }
        keywords
    }
}
