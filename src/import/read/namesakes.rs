//! Picks the cards from among their printings, and from the other things that have their names.

use super::standing::Standing;
use crate::import::printed::{PrintedCard, PrintedFace};
use crate::ir::Layout;
use crate::text::fold_name;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;

#[derive(Default)]
pub(super) struct Namesakes {
    /// The whole names of the real cards that have been met, as they were spelt.
    spellings: HashSet<Box<str>>,
    /// A hash of each of those cards, which tells another spelling from another card.
    contents: HashSet<u64>,
    /// The folded names of their faces.
    real_faces: HashSet<String>,
    /// These wait for the end, since a real card of the same name may yet come.
    doubtful: BTreeMap<(Standing, String), PrintedCard>,
}

impl Namesakes {
    pub fn has_met(&self, name: &str) -> bool {
        self.spellings.contains(name)
    }

    /// Gives a card back if it is real and new.
    pub fn admit(&mut self, card: PrintedCard, standing: Standing) -> Option<PrintedCard> {
        if standing != Standing::Real {
            self.doubtful.entry((standing, card.name())).or_insert(card);
            return None;
        }
        let content: Vec<_> = card.faces.iter().map(however_spelt).collect();
        let content = self.contents.hasher().hash_one(content);
        let is_new = self.spellings.insert(card.name().into()) && self.contents.insert(content);
        self.real_faces.extend(card.faces.iter().map(|face| fold_name(&face.name)));
        is_new.then_some(card)
    }

    /// The doubtful cards and the `incomplete` ones, but for those whose name a surer card has.
    pub fn unopposed(
        &self,
        incomplete: impl Iterator<Item = (Standing, PrintedCard)>,
    ) -> Vec<PrintedCard> {
        let doubtful = self.doubtful.iter().map(|((standing, _), card)| (*standing, card.clone()));
        let mut cards: Vec<_> = doubtful.chain(incomplete).collect();
        cards.sort_by_key(|(standing, _)| *standing);
        let (mut surest, mut names) = (HashMap::<String, Standing>::new(), HashSet::new());
        cards.retain(|(standing, card)| {
            let faces: Vec<_> = card.faces.iter().map(|face| fold_name(&face.name)).collect();
            // Either half of a split card names it, and only the front of any other.
            let naming = if card.layout == Ok(Layout::Split) { faces.len() } else { 1 };
            let is_opposed = faces.iter().take(naming).any(|name| {
                self.real_faces.contains(name) || surest.get(name).is_some_and(|it| it < standing)
            });
            let is_kept = !is_opposed && names.insert(fold_name(&card.name()));
            if is_kept {
                for name in faces {
                    surest.entry(name).or_insert(*standing);
                }
            }
            is_kept
        });
        cards.into_iter().map(|(_, card)| card).collect()
    }
}

fn however_spelt(face: &PrintedFace) -> [String; 5] {
    let numbers = format!("{:?}", (&face.size, &face.loyalty, &face.defense));
    let text = face.text.replace(face.name.as_str(), "~");
    [fold_name(&face.name), face.mana_cost.clone(), face.type_line.clone(), text, numbers]
}
