//! Which of the records of one name is the card.

use serde_json::Value;

/// How sure it is that a record is the real card of its name. The first is the surest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    #[default]
    Real,
    /// A printing with a card on each side, whose data can mix up the faces.
    Reversible,
    /// It is legal in no format, as is a card that has not come out yet.
    NeverLegal,
    /// A joke, a keepsake, or a piece of another game.
    Novelty,
    Playtest,
}

impl Standing {
    pub fn of_set_type(set_type: &str) -> Standing {
        match set_type {
            "funny" | "memorabilia" | "minigame" | "token" => Standing::Novelty,
            _ => Standing::Real,
        }
    }

    /// What one member of a record shows.
    pub fn of_member(key: &str, value: &Value) -> Standing {
        match (key, value) {
            ("set_type", Value::String(set_type)) => Standing::of_set_type(set_type),
            ("isFunny", Value::Bool(true)) => Standing::Novelty,
            ("layout", Value::String(layout)) => match layout.as_str() {
                "reversible_card" => Standing::Reversible,
                "planar" | "scheme" | "vanguard" => Standing::Novelty,
                _ => Standing::Real,
            },
            ("name", Value::String(name)) if repeats_its_front(name) => Standing::Reversible,
            ("promo_types" | "promoTypes", Value::Array(kinds))
                if kinds.iter().any(|kind| kind.as_str() == Some("playtest")) =>
            {
                Standing::Playtest
            }
            // MTGJSON leaves out the formats that Scryfall lists as `not_legal`.
            ("legalities", Value::Object(formats))
                if formats.values().all(|status| status.as_str() == Some("not_legal")) =>
            {
                Standing::NeverLegal
            }
            _ => Standing::Real,
        }
    }
}

fn repeats_its_front(name: &str) -> bool {
    name.split_once(" // ").is_some_and(|(front, rest)| rest.split(" // ").any(|it| it == front))
}
