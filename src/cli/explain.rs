//! `cardscript explain`

use super::Finished;
use super::output::Stream;
use std::path::Path;

use super::cards::Cards;
use super::output::printable;
use cardscript::TextFile;
use clap::{Args, ValueEnum};

/// Explain a diagnostic's code, a word of the stdlib, the language or your set, or a card
///
/// With no word, lists the codes. Exits with 2 if the word is unknown.
#[derive(Args)]
pub struct Explain {
    /// A code such as `unused-binding`, a word such as `flying`, or a card's name
    word: Vec<String>,
    /// Print a whole reference, as Markdown
    #[arg(long, value_enum, conflicts_with = "word")]
    reference: Option<Reference>,
    #[command(flatten)]
    cards: Cards,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reference {
    Lints,
    Stdlib,
}

impl Explain {
    pub fn run(self) -> Finished {
        Stream::Out.write(&match self.reference {
            Some(Reference::Lints) => cardscript::lint_reference(),
            Some(Reference::Stdlib) => cardscript::stdlib_reference(),
            None => self.explanation()?,
        })?;
        Ok(true)
    }

    fn explanation(&self) -> Result<String, Box<dyn std::error::Error>> {
        let word = self.word.join(" ");
        let set = cardscript::set_files(Path::new("."))?.concat();
        let mut texts = Vec::new();
        for script in [&set[..], &super::paths::scripts(self.cards.paths())?].concat() {
            texts.push(TextFile::read(&script)?.text().to_owned());
        }
        let is_a_name = word.starts_with(|it: char| !it.is_lowercase()) && !word.starts_with('#');
        let explained = cardscript::explain_among(&word, &texts);
        if explained.is_ok() && !is_a_name {
            return Ok(explained?);
        }
        let library = self.cards.load(&set)?.library;
        let Some((file, script)) = library.script_of(&word) else { return Ok(explained?) };
        let origin = match file.strip_prefix("<built in>/") {
            Some(file) if file.starts_with("cards/imported/") => {
                format!("Built in, and imported from its printed text: {file}")
            }
            Some(file) => format!("Built in, and written for this card: {file}"),
            None => format!("From {file}"),
        };
        let text = library.rules_text(&word).map(|it| format!("{it}\n\n")).unwrap_or_default();
        let card = format!("{}\n\n{text}{origin}\n", script.trim_end());
        Ok(printable(&explained.map_or(card.clone(), |word| format!("{card}\n{word}"))))
    }
}
