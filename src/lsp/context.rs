//! Where a cursor is in a script, as far as brackets and first words can tell.

use super::tokens::{Kind, Token, tokens};
use super::words::{FACES, is_syntax, leads_in};
use crate::syntax::layout::{DEEPEST, continues, dangles, starts_item};
use std::ops::Range;

pub(super) struct Context<'t> {
    pub text: &'t str,
    /// The token that the cursor is in.
    pub inside: Option<Token<'t>>,
    /// The range of that token, or else of nothing, at the cursor.
    pub word: Range<usize>,
    /// The item around the cursor.
    pub item: Range<usize>,
    /// The item itself, and then each open bracket.
    pub levels: Vec<Level<'t>>,
}

#[derive(Default)]
pub(super) struct Level<'t> {
    pub bracket: Option<Token<'t>>,
    /// The statement or argument so far. Of a closed bracket, it has only the two ends.
    pub current: Vec<Token<'t>>,
    /// The statements or arguments before it, each with its first word.
    pub earlier: Vec<(&'t str, Range<usize>)>,
}

impl<'t> Level<'t> {
    pub fn closer(&self) -> &'static str {
        match self.bracket.map(|bracket| bracket.text) {
            Some("(") => ")",
            Some("[") => "]",
            Some(_) => "}",
            None => "",
        }
    }

    pub fn holds_statements(&self) -> bool {
        matches!(self.closer(), "}" | "")
    }

    pub fn words(&self) -> Vec<&'t str> {
        self.current.iter().map(|token| token.text).collect()
    }

    fn finish(&mut self) {
        if let (Some(first), Some(last)) = (self.current.first(), self.current.last()) {
            self.earlier.push((first.text, first.start..last.end()));
        }
        self.current.clear();
    }
}

fn begins_item(text: &str, token: &Token) -> bool {
    (token.start == 0 || text[..token.start].ends_with(['\n', '\r', '\u{feff}']))
        && (starts_item(&text[token.start..]) || token.text.starts_with("///"))
}

impl<'t> Context<'t> {
    pub fn new(text: &'t str, offset: usize) -> Self {
        let all = tokens(text, false);
        let inside = all.iter().find(|token| token.holds(offset)).copied();
        let word = inside.map_or(offset..offset, |token| token.range());
        let (before, after) = all.split_at(all.partition_point(|token| token.start < word.start));
        let first = before.iter().rposition(|token| begins_item(text, token)).unwrap_or(0);
        let next = after.iter().find(|token| token.start >= word.end && begins_item(text, token));
        let mut levels = vec![Level::default()];
        let mut is_new_line = false;
        let cursor = Token { kind: Kind::Word, text: "", start: word.start };
        for token in before[first..].iter().chain([&cursor]) {
            let depth = levels.len();
            let level = &mut levels[depth - 1];
            if matches!(token.kind, Kind::Comment | Kind::Break) && token.text != ";" {
                is_new_line = true;
                continue;
            }
            let last = level.current.last().map_or("", |last| last.text);
            let is_joined =
                dangles(last) || !token.text.is_empty() && continues(&text[token.start..]);
            if std::mem::take(&mut is_new_line) && level.holds_statements() && !is_joined {
                level.finish();
            }
            match token.text {
                "" => {}
                ";" => level.finish(),
                "," if !level.holds_statements() => level.finish(),
                "(" | "[" | "{" => {
                    level.current.push(*token);
                    levels.push(Level { bracket: Some(*token), ..Level::default() });
                }
                ")" | "]" | "}" => {
                    // It closes any unclosed brackets within its own.
                    let mut near = (0..depth).rev().take(DEEPEST);
                    if let Some(own) = near.find(|at| levels[*at].closer() == token.text) {
                        levels.truncate(own);
                        levels[own - 1].current.push(*token);
                    }
                }
                _ => level.current.push(*token),
            }
        }
        let start = levels[0].current.first().map_or(word.start, |token| token.start);
        let item = start..next.map_or(text.len(), |token| token.start);
        Context { text, inside, word, item, levels }
    }

    pub fn innermost(&self) -> &Level<'t> {
        &self.levels[self.levels.len() - 1]
    }

    /// The words of the statement that opened the innermost bracket, up to that bracket.
    pub fn header(&self) -> Vec<&'t str> {
        let mut words = self.levels.iter().rev().nth(1).map(Level::words).unwrap_or_default();
        words.pop();
        words
    }

    /// Whether the innermost bracket holds the lines of a card, and not statements.
    pub fn is_among_lines(&self) -> bool {
        self.innermost().closer() == "}"
            && match self.header()[..] {
                [.., "ability"] => true,
                ["card" | "token" | "keyword" | "designation" | "intrinsic", ..] => {
                    self.levels.len() == 2
                }
                [first, _] => FACES.contains(&first),
                _ => false,
            }
    }

    /// Whether a whole value stands just before the cursor.
    pub fn follows_value(&self) -> bool {
        let level = self.innermost();
        let is_first = level.current.len() == 1 && level.holds_statements();
        level.current.last().is_some_and(|last| match last.kind {
            Kind::Word if is_first => !is_syntax(last.text),
            Kind::Word => !leads_in(last.text),
            Kind::Sign => matches!(last.text, ")" | "]" | "}"),
            _ => true,
        })
    }

    /// The name of the innermost call, and the level of its arguments.
    pub fn call(&self) -> Option<(Token<'t>, &Level<'t>)> {
        let mut pairs = self.levels.windows(2).rev().take_while(|pair| !pair[1].holds_statements());
        pairs.find_map(|pair| match pair[0].current[..] {
            [.., name, open] if name.kind == Kind::Word && name.end() == open.start => {
                (open.text == "(").then_some((name, &pair[1]))
            }
            _ => None,
        })
    }
}
