//! `cardscript explain`

use super::Finished;
use super::output::Stream;
use clap::{Args, ValueEnum};

/// Explain a diagnostic's code, or a word of the stdlib or the language
///
/// With no word, lists the codes. Exits with 2 if the word is unknown.
#[derive(Args)]
pub struct Explain {
    /// A code such as `unused-binding`, or a word such as `flying`
    word: Vec<String>,
    /// Print a whole reference, as Markdown
    #[arg(long, value_enum, conflicts_with = "word")]
    reference: Option<Reference>,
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
            None => cardscript::explain(&self.word.join(" "))?,
        })?;
        Ok(true)
    }
}
