//! The formatter. It moves only blanks, separators and commas, and checks that it changed no more.

mod pieces;
mod print;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use print::{INDENT, WIDTH};

use crate::syntax::{self, tokens::tokenize};
use crate::text::{Diagnostic, Diagnostics, Sources, Span};
use pieces::Script;

/// Lays a script out in the standard style. `name` is only for messages.
///
/// Every comment is kept, and so are a byte order mark and the kind of the first line ending.
///
/// ```
/// let tidy = cardscript::format_script("small.card", "filter small=creature[power<=2]")?;
/// assert_eq!(tidy, "filter small = creature [power <= 2]\n");
/// # Ok::<(), cardscript::Diagnostics>(())
/// ```
///
/// # Errors
///
/// The script's syntax errors, if it has any. Names and types are not checked.
pub fn format_script(name: &str, text: &str) -> Result<String, Diagnostics> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let mut problems = Vec::new();
    syntax::parse(file, text, &mut problems);
    if problems.is_empty() {
        match settled(text) {
            Ok(formatted) => return Ok(formatted),
            Err(at) => {
                let message = "formatting would change the meaning of this";
                let error = Diagnostic::error("syntax", Span::new(file, at, at), message);
                problems.push(error.with_help("put each statement on a line of its own"));
            }
        }
    }
    Err(Diagnostics::new(sources, problems))
}

/// The formatted text, or the offset of the first item that would read differently in it.
pub(crate) fn settled(text: &str) -> Result<String, usize> {
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let ending = crate::text::line_ending(text);
    let items = tokenize(text).ok_or(0_usize)?;
    let mut script = Script::read(text, &items);
    let comments = std::mem::take(&mut script.comments);
    let mut previous = text.to_owned();
    // A block that has been opened stays open, which can move what stands around it. Blocks only
    // ever open, so this ends.
    loop {
        let formatted = format!("{mark}{}", print::script(&script, ending));
        if formatted == previous {
            return Ok(formatted);
        }
        let reread = tokenize(&formatted).ok_or(0_usize)?;
        let changed = items.iter().zip(&reread).find(|(old, new)| !old.reads_like(new));
        if let Some((old, _)) = changed {
            return Err(old.range.start);
        }
        script = Script::read(&formatted, &reread);
        if reread.len() != items.len() || script.comments != comments {
            return Err(0);
        }
        previous = formatted;
    }
}
