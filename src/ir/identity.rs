//! Colour identity (903.4).

use super::{
    AbilityKind, AbilityUse, CardId, Change, Color, Node, NodeId, Primitive, Program, Set, Word,
};

impl Program {
    /// The colours of a card's mana symbols, colour indicators and defining abilities.
    pub fn color_identity(&self, card: CardId) -> Set<Color> {
        let mut colors = Set::default();
        for face in &self[card].faces {
            colors |= face.color_indicator
                | face.mana_cost.as_ref().map(|cost| cost.colors()).unwrap_or_default();
            self.colors_of_lines(&face.abilities, &mut colors);
        }
        colors.remove(Color::Colorless);
        colors
    }

    fn colors_of_lines(&self, lines: &[AbilityUse], colors: &mut Set<Color>) {
        for line in lines {
            let def = match line {
                AbilityUse::Ability(def) => &self[*def],
                AbilityUse::Parameter(_) => continue,
                // What a keyword means is reminder text, which does not count (903.4c).
                AbilityUse::Keyword(_, arguments) => {
                    arguments
                        .iter()
                        .for_each(|argument| self.colors_of_code(*argument, false, colors));
                    continue;
                }
            };
            let cost = match def.kind {
                AbilityKind::Activated { cost, .. } | AbilityKind::CastOption { cost, .. } => {
                    Some(cost)
                }
                _ => None,
            };
            let modes = def
                .modal
                .iter()
                .flat_map(|modal| &modal.modes)
                .flat_map(|mode| mode.cost.into_iter().chain([mode.body]));
            for node in cost.into_iter().chain(modes).chain([def.body]) {
                self.colors_of_code(node, def.derived.defining, colors);
            }
        }
    }

    fn colors_of_code(&self, node: NodeId, defining: bool, colors: &mut Set<Color>) {
        match &self[node] {
            Node::Mana(mana) => *colors |= mana.colors(),
            Node::Abilities(lines) => self.colors_of_lines(lines, colors),
            Node::Listen(ability) | Node::Reflexive { ability, .. } => {
                self.colors_of_lines(&[AbilityUse::Ability(*ability)], colors)
            }
            Node::Primitive(
                Primitive::Change(Change::Becomes | Change::AlsoBecomes),
                arguments,
            ) if defining => {
                self[arguments[1]].for_each_child(|word| {
                    if let Node::Word(Word::Color(color)) | Node::Printed(Word::Color(color)) =
                        self[word]
                    {
                        colors.insert(color);
                    }
                });
            }
            _ => {}
        }
        self[node].for_each_child(|child| self.colors_of_code(child, defining, colors));
    }
}
