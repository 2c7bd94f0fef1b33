//! Makes cards of the JSON objects of Scryfall, which nests a card's faces, and of MTGJSON, which
//! has an object for each face.

use super::standing::Standing;
use crate::import::printed::{MISSING_FACE, PrintedCard, PrintedFace};
use crate::import::tidy;
use crate::ir::{Color, Layout, Set};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub(super) struct Record {
    pub standing: Standing,
    /// For one face of several, its `name` is that of the whole card.
    face: PrintedFace,
    face_name: Option<String>,
    faces: Vec<Record>,
    /// The names of all the faces, in MTGJSON's files from before 2020.
    names: Vec<String>,
    object: String,
    layout: String,
    details: String,
    colors: Set<Color>,
    power: Option<String>,
    toughness: Option<String>,
    /// It has a member that no set, deck or product has.
    is_like_a_card: bool,
    /// A member whose value is of the wrong kind.
    faulty: Option<String>,
}

impl Record {
    #[rustfmt::skip]
    pub const KEYS: [&str; 26] = [
        "card_faces", "colorIndicator", "color_indicator", "colors", "defense", "details",
        "faceName", "isFunny", "layout", "legalities", "loyalty", "manaCost", "mana_cost", "name",
        "names", "object", "oracle_text", "power", "promoTypes", "promo_types", "set_type", "text",
        "toughness", "type", "type_line", "types",
    ];

    pub fn set(&mut self, key: &str, value: Value) {
        self.standing = self.standing.max(Standing::of_member(key, &value));
        if ["legalities", "promoTypes", "promo_types", "set_type"].contains(&key) {
            return;
        }
        let is_shared = ["name", "type", "object", "details", "text", "colors"];
        self.is_like_a_card |= !is_shared.contains(&key);
        match (key, value) {
            (_, Value::Null) | ("isFunny" | "types", _) => {}
            ("card_faces", Value::Array(faces)) => {
                self.faces = faces.into_iter().map(face).collect()
            }
            ("names", Value::Array(names)) => {
                self.names = names.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            }
            ("colors", Value::Array(words)) => self.colors = colors(&words),
            ("colorIndicator" | "color_indicator", Value::Array(words)) => {
                self.face.color_indicator = colors(&words);
            }
            (_, Value::String(text)) => self.set_text(key, text),
            (_, Value::Number(number)) => self.set_text(key, number.to_string()),
            _ => self.faulty = Some(key.to_owned()),
        }
    }

    fn set_text(&mut self, key: &str, text: String) {
        let given = |text: String| Some(text).filter(|it| !it.is_empty());
        match key {
            "name" => self.face.name = text,
            "faceName" => self.face_name = given(text),
            "mana_cost" | "manaCost" => self.face.mana_cost = text,
            "type_line" | "type" => self.face.type_line = text,
            "oracle_text" | "text" => self.face.text = text,
            "power" => self.power = given(text),
            "toughness" => self.toughness = given(text),
            "loyalty" => self.face.loyalty = given(text),
            "defense" => self.face.defense = given(text),
            "object" => self.object = text.trim().to_lowercase(),
            "layout" => self.layout = text,
            "details" => self.details = text,
            _ => self.faulty = Some(key.to_owned()),
        }
    }

    /// In MTGJSON, only the set around a card says what kind of set it is.
    pub fn place_in(&mut self, set: &Record) {
        self.standing = self.standing.max(Standing::of_set_type(&set.face.type_line));
    }

    pub fn error(&self) -> Option<&str> {
        (self.object == "error").then_some(&self.details)
    }

    pub fn is_card(&self) -> bool {
        let is_typed = !self.face.type_line.is_empty() || !self.faces.is_empty();
        let has_rules = self.is_like_a_card || !self.face.text.is_empty();
        let is_whole = match self.object.as_str() {
            "" => has_rules,
            "card_face" => false,
            // What only mentions a card, such as a `related_card`, leaves out its text.
            _ => !self.face.text.is_empty(),
        };
        self.object == "card" || !self.face.name.is_empty() && is_typed && is_whole
    }

    pub fn card_name(&self) -> &str {
        &self.face.name
    }

    /// Nothing, for what is no card (a token, an emblem) and for a face that awaits the other.
    pub fn into_card(mut self, halves: &mut Halves) -> Option<PrintedCard> {
        let layout = std::mem::take(&mut self.layout);
        let no_cards = ["token", "double_faced_token", "emblem", "art_series", "front_card"];
        if no_cards.contains(&layout.as_str())
            || ["Card", "Card // Card"].contains(&self.face.type_line.as_str())
            || self.face.type_line.starts_with("Token")
        {
            return None;
        }
        if self.face_name.is_none() && self.names.len() > 1 {
            let whole = self.names.join(" // ");
            self.face_name = Some(std::mem::replace(&mut self.face.name, whole));
        }
        let faces = match self.face_name.take() {
            _ if !self.faces.is_empty() => self.faces,
            // Each part of a meld pair is a card of its own (712.4).
            Some(name) if layout == "meld" => {
                self.face.name = name;
                vec![self]
            }
            Some(name) => halves.join(name, self)?,
            None => vec![self],
        };
        assemble(&layout, faces)
    }

    fn into_face(self, is_only_face: bool) -> PrintedFace {
        let mut face = self.face;
        if self.power.is_some() || self.toughness.is_some() {
            face.size = Some((self.power.unwrap_or_default(), self.toughness.unwrap_or_default()));
        }
        // Some files give a card's colours without the indicator that they come from (202.2e).
        let is_in_cost = |(letter, color): &(char, Color)| {
            !self.colors.contains(*color) || face.mana_cost.to_uppercase().contains(*letter)
        };
        let is_unexplained = face.mana_cost.is_empty()
            || is_only_face && !COLORS.iter().all(is_in_cost) && !face.text.contains(" all colors");
        if face.color_indicator.is_empty() && is_unexplained {
            face.color_indicator = self.colors;
        }
        tidy::face(face)
    }
}

const COLORS: [(char, Color); 5] = [
    ('W', Color::White),
    ('U', Color::Blue),
    ('B', Color::Black),
    ('R', Color::Red),
    ('G', Color::Green),
];

fn colors(words: &[Value]) -> Set<Color> {
    let color = |word: &str| {
        let letter = if word.eq_ignore_ascii_case("blue") { 'U' } else { word.chars().next()? };
        COLORS.iter().find(|it| it.0 == letter.to_ascii_uppercase()).map(|it| it.1)
    };
    words.iter().filter_map(|word| color(word.as_str()?)).collect()
}

fn face(object: Value) -> Record {
    let mut record = Record::default();
    match object {
        Value::Object(members) => (members.into_iter())
            .filter(|(key, _)| Record::KEYS.contains(&key.as_str()))
            .for_each(|(key, value)| record.set(&key, value)),
        _ => record.faulty = Some("card_faces".to_owned()),
    }
    record
}

fn assemble(layout: &str, mut records: Vec<Record>) -> Option<PrintedCard> {
    if layout == "reversible_card" {
        records.dedup_by(|a, b| a.face.name == b.face.name);
    }
    let faulty = records.iter().find_map(|record| record.faulty.clone());
    let is_only_face = records.len() == 1;
    let faces: Vec<_> = records.into_iter().map(|it| it.into_face(is_only_face)).collect();
    let unsupported = |what: &str| Err(format!("the language has no {what}"));
    let layout = match (layout, &faces[..]) {
        _ if faulty.is_some() => {
            Err(format!("its `{}` is the wrong kind of value", faulty.unwrap_or_default()))
        }
        ("flip", [_, _]) => Ok(Layout::Flip),
        ("prepare", [_, _]) => Ok(Layout::Prepare),
        ("planar" | "scheme" | "vanguard" | "augment" | "host", _) => {
            unsupported(&format!("{layout} cards"))
        }
        ("meld", [face]) if face.mana_cost.is_empty() && !face.is("Land") => {
            Err("it is no card, but the `melds` face of one".to_owned())
        }
        (_, [face]) if face.is("Room") && face.is("Enchantment") => Err(MISSING_FACE.to_owned()),
        (
            "split" | "aftermath" | "transform" | "modal_dfc" | "adventure" | "omen" | "flip"
            | "prepare",
            [_],
        ) => Err(MISSING_FACE.to_owned()),
        (_, [_]) => Ok(Layout::Normal),
        (_, [_, second]) if second.is_inset() => Ok(Layout::Inset),
        ("split" | "aftermath", [_, _]) => Ok(Layout::Split),
        ("transform" | "battle" | "double-faced", [_, _]) => Ok(Layout::Transforming),
        ("modal_dfc", [_, _]) => Ok(Layout::Modal),
        // It does not say how its faces are related, and the card's ordinary printing does.
        ("reversible_card", _) => return None,
        (_, [_, _]) => unsupported(&format!("layout \"{layout}\"")),
        _ => unsupported("cards with more than two faces"),
    };
    Some(PrintedCard { faces, layout })
}

/// The faces that have been met without the rest of their card, by the card's name. Its standing
/// keeps a real card's faces apart from those of a namesake.
#[derive(Default)]
pub(super) struct Halves(BTreeMap<(String, Standing), Vec<Record>>);

impl Halves {
    /// All the faces in order, if this was the last.
    fn join(&mut self, face_name: String, mut record: Record) -> Option<Vec<Record>> {
        let whole = std::mem::replace(&mut record.face.name, tidy::name(&face_name));
        let card = (tidy::name(&whole), record.standing);
        let mut met = self.0.remove(&card).unwrap_or_default();
        if met.iter().all(|it| it.face.name != record.face.name) {
            met.push(record);
        }
        let find = |name: &str| met.iter().find(|it| it.face.name == name).cloned();
        let faces: Option<Vec<_>> = card.0.split(" // ").map(find).collect();
        if faces.is_none() {
            self.0.insert(card, met);
        }
        faces
    }

    pub fn unmatched(&self) -> impl Iterator<Item = (Standing, PrintedCard)> {
        self.0.keys().map(|(whole, standing)| {
            let face = |name: &str| PrintedFace { name: name.to_owned(), ..PrintedFace::default() };
            let faces = whole.split(" // ").map(face).collect();
            (*standing, PrintedCard { faces, layout: Err(MISSING_FACE.to_owned()) })
        })
    }
}
