//! The cost of an activated ability, as far as text that does not import can tell it.

use super::term::{Sort, Term};
use crate::ir::Mana;

#[derive(Default, PartialEq)]
pub(super) struct Price {
    mana: Mana,
    taps: bool,
    untaps: bool,
    has_action: bool,
    /// It has mana amid other words, which a script may write in many ways.
    pub is_unclear: bool,
}

impl Price {
    pub fn printed(cost: &str) -> Price {
        let mut price = Price::default();
        for part in cost.split(',').map(|it| it.replace(' ', "").to_uppercase()) {
            price.is_unclear |=
                !part.starts_with('{') && part.contains('{') && !part.contains("{E}");
            price.add(&part);
        }
        price
    }

    pub fn written(cost: &Term) -> Price {
        let mut price = Price::default();
        cost.parts
            .iter()
            .for_each(|it| price.add(if it.sort == Sort::Mana { &it.word } else { "it" }));
        price
    }

    fn add(&mut self, part: &str) {
        match (part, Mana::parse(part)) {
            ("{T}", _) => self.taps = true,
            ("{Q}", _) => self.untaps = true,
            (_, Some(mana)) => self.mana.add_all(&mana),
            _ => {
                self.has_action = true;
                self.is_unclear |= part.starts_with('{');
            }
        }
    }
}
