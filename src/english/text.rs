//! What a host sees of rules text.

use std::fmt;

/// A card's rules text. It displays as paragraphs, with a line in brackets for each ability that
/// has no wording, and each face under its name if there are two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesText {
    pub(super) faces: Vec<(String, Vec<Result<String, WordingError>>)>,
}

impl RulesText {
    /// The card's name, with both halves if it has two.
    pub fn name(&self) -> String {
        self.faces.iter().map(|face| face.0.as_str()).collect::<Vec<_>>().join(" // ")
    }

    /// The text of each face: a paragraph for each ability that has a wording.
    pub fn face_texts(&self) -> Vec<String> {
        let text = |lines: &[Result<String, WordingError>]| {
            lines.iter().flatten().map(String::as_str).collect::<Vec<_>>().join("\n")
        };
        self.faces.iter().map(|face| text(&face.1)).collect()
    }

    /// Why abilities were left unsaid. The text is whole if there is no gap.
    pub fn gaps(&self) -> impl Iterator<Item = &WordingError> {
        self.faces.iter().flat_map(|face| &face.1).filter_map(|line| line.as_ref().err())
    }
}

impl fmt::Display for RulesText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (name, paragraphs) in &self.faces {
            lines.extend((self.faces.len() > 1).then(|| format!("// {name}")));
            lines.extend(
                paragraphs.iter().map(|it| it.clone().unwrap_or_else(|gap| format!("[{gap}]"))),
            );
        }
        f.write_str(&lines.join("\n"))
    }
}

/// The phrase that stopped a script from becoming English, or English a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordingError {
    /// Code that no wording covers.
    Unsayable(String),
    /// Words that no wording covers, from the first that does not fit.
    Unreadable(String),
    /// Words with several meanings, or with a pronoun that does not point to exactly one thing.
    Ambiguous(String),
    /// A kind of counter that no script declares.
    UnknownCounter(String),
    /// Reminder text that speaks of something other than what the words before it mean.
    OtherMeaning(String),
}

impl fmt::Display for WordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WordingError::Unsayable(code) => {
                let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
                write!(f, "no wording yet for `{code}`")
            }
            WordingError::Unreadable(words) => write!(f, "cannot read \"{words}\""),
            WordingError::UnknownCounter(kind) => write!(
                f,
                "there is no \"{kind}\" counter: declare it with `counters {{ {kind} }}` in a script of the set"
            ),
            WordingError::OtherMeaning(reminder) => write!(
                f,
                "the reminder \"{reminder}\" gives its words another meaning: define them in a script of the set, with `says`"
            ),
            WordingError::Ambiguous(words) => write!(f, "no single meaning for \"{words}\""),
        }
    }
}

impl std::error::Error for WordingError {}
