//! A card as it is printed, whatever file it came from.

use crate::ir::{Color, Layout, Set};

pub(super) const MISSING_FACE: &str = "one of its faces is not in the file";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PrintedCard {
    /// Never empty.
    pub faces: Vec<PrintedFace>,
    /// The layout, or why no script could stand for this card.
    pub layout: Result<Layout, String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PrintedFace {
    pub name: String,
    /// Empty if there is none.
    pub mana_cost: String,
    pub color_indicator: Set<Color>,
    pub type_line: String,
    pub text: String,
    /// Power and toughness, such as `2` and `1+*`.
    pub size: Option<(String, String)>,
    pub loyalty: Option<String>,
    pub defense: Option<String>,
}

impl PrintedCard {
    pub fn name(&self) -> String {
        self.faces.iter().map(|face| face.name.as_str()).collect::<Vec<_>>().join(" // ")
    }

    pub(super) fn lacks_a_face(&self) -> bool {
        self.layout.as_ref().is_err_and(|reason| reason == MISSING_FACE)
    }

    /// The name that tells it from other cards: its front face's, unless it is a split card, as
    /// two of those may share a half.
    pub fn distinct_name(&self) -> String {
        if self.layout == Ok(Layout::Split) { self.name() } else { self.faces[0].name.clone() }
    }
}

impl PrintedFace {
    /// A face of which only these are known, as a person typed them.
    pub fn typed(name: &str, type_line: &str, text: &str) -> PrintedFace {
        let (name, type_line, text) = (name.to_owned(), type_line.to_owned(), text.to_owned());
        super::tidy::face(PrintedFace { name, type_line, text, ..PrintedFace::default() })
    }

    /// Whether its type line has this type or subtype.
    pub fn is(&self, word: &str) -> bool {
        self.type_line.split(' ').any(|it| it == word)
    }

    /// Whether it is the smaller frame of an Adventure or an Omen (715, 720).
    pub fn is_inset(&self) -> bool {
        self.is("Adventure") || self.is("Omen")
    }
}
