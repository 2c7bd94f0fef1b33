//! Says where a bracket is missing or left over, going by the indentation.

use super::{ITEM_WORDS, Level, Scanner, closer, first_line, is_blank, line_start};
use crate::text::{Diagnostic, Span};

impl Scanner<'_> {
    pub(super) fn stray(&self, word: &str) -> Diagnostic {
        let found =
            if word.is_empty() { &self.rest()[..self.rest().ceil_char_boundary(1)] } else { word };
        let at = self.at..self.at + found.len();
        if found == "}" {
            return self.error("unmatched-bracket", at, "this `}` closes nothing".into());
        }
        let help = if self.starts_line() {
            "a script holds cards, such as `card \"Name\" { … }`, and definitions"
        } else {
            "if this belongs to the card above, that card has a `}` too many"
        };
        self.error("syntax", at, format!("`{found}` does not start a card or a definition"))
            .with_help(help)
            .with_suggestion(crate::text::suggest(word, ITEM_WORDS.iter().copied()))
    }

    pub(super) fn unclosed(&self, bracket: char, at: usize) -> Box<Diagnostic> {
        let closer = closer(bracket);
        self.error("unclosed-bracket", at..at + 1, format!("this `{bracket}` is never closed"))
            .with_label(format!("its `{closer}` is missing"))
            .with_help(format!("add `{closer}` after what it should hold"))
            .into()
    }

    /// `end` is where the last statement of the block that opens at `open` ends.
    pub(super) fn unclosed_block(&self, open: usize, end: usize) -> Box<Diagnostic> {
        let opening = &self.text[line_start(self.text, open)..];
        let rest = &self.text[end + first_line(&self.text[end..]).len()..];
        let next =
            rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r'])).unwrap_or("");
        let is_inline = line_start(self.text, end) <= open && end > open + 1;
        let (line_end, next_start) = (self.text.len() - rest.len(), self.text.len() - next.len());
        let indent = &opening[..opening.len() - opening.trim_start_matches([' ', '\t']).len()];
        let (insert_at, text) =
            if is_inline { (end, " }".to_owned()) } else { (line_end, format!("\n{indent}}}")) };
        let place = match is_inline || next.is_empty() || !first_line(next).trim().is_empty() {
            true => self.text.floor_char_boundary(end - 1)..end,
            false => next_start..next_start,
        };
        let label = if place.is_empty() { "it belongs here" } else { "it belongs after this" };
        self.error("unclosed-bracket", place, "a `}` is missing".into())
            .with_label(label)
            .with_related(Span::new(self.file, open, open + 1), "this block is never closed")
            .with_help("add `}` to end the block")
            .with_fix("Add `}`", Span::new(self.file, insert_at, insert_at), &text)
            .into()
    }

    pub(super) fn unopened(&self, at: usize) -> Diagnostic {
        let line = first_line(&self.text[at..]);
        let code = line.split("//").next().unwrap_or(line).trim_end();
        let start = at + code.len() - code.trim_start().len();
        self.error("unmatched-bracket", start..at + code.len(), "a `{` is missing".into())
            .with_label("this line should open a block")
            .with_help("add `{` where the block starts; or remove the `}` that is left over")
    }

    /// The start of the line that should have opened the block that a `}` at `at` closes.
    pub(super) fn likely_opener(&self, level: &Level, at: usize, indent: usize) -> Option<usize> {
        let line = line_start(self.text, at);
        if indent <= level.indent || level.at >= line {
            return None;
        }
        if !self.text[line..at].trim().is_empty() {
            return Some(line);
        }
        let mut start = line;
        while start > level.at {
            start = line_start(self.text, start - 1);
            let text = first_line(&self.text[start..]);
            if text.chars().take_while(|c| is_blank(*c)).count() <= indent
                && !text.trim().is_empty()
            {
                break;
            }
        }
        Some(start)
    }
}
