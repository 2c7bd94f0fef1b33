//! Reads a script into an owned tree. An error in one item hides nothing in the next.

pub(crate) mod ast;
pub(crate) mod cache;
mod errors;
mod expression;
mod item;
pub(crate) mod layout;
pub(crate) mod skim;
pub(crate) mod tokens;
pub(crate) mod wording;

use crate::text::{Diagnostic, FileId, Span};
use ast::{Item, ItemKind, Name};
use pest::Parser;
use pest::iterators::Pair;
use std::rc::Rc;
use unicode_normalization::UnicodeNormalization;

/// The script that marks the root of a set.
pub(crate) const SET_FILE: &str = "set.card";

#[derive(pest_derive::Parser)]
#[grammar = "grammar/cards.pest"]
struct Grammar;

/// The items of a file. One that cannot be read is `Broken`, and has one diagnostic.
pub(crate) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
    split(file, text, layout::DEEPEST).map(|item| item.parse(diagnostics)).collect()
}

/// The sound items of some text that starts at this offset in a file.
pub(crate) fn parse_part(file: FileId, offset: usize, text: &str) -> Vec<Item> {
    let parse = |item: Unparsed| Unparsed { offset, ..item }.parse(&mut Vec::new());
    split(file, text, layout::DEEPEST).map(parse).collect()
}

/// The items of a file, to be parsed when each is wanted. `deepest` limits their nesting.
pub(crate) fn split(file: FileId, text: &str, deepest: usize) -> impl Iterator<Item = Unparsed> {
    let (cleaned, chunks) = layout::split(file, text, deepest);
    let cleaned = Rc::new(cleaned);
    chunks.into_iter().map(move |chunk| Unparsed {
        file,
        offset: 0,
        cleaned: cleaned.clone(),
        chunk,
    })
}

pub(crate) struct Unparsed {
    file: FileId,
    /// Where `cleaned` starts in the file.
    offset: usize,
    cleaned: Rc<String>,
    chunk: layout::Chunk,
}

impl Unparsed {
    fn source(&self) -> &str {
        &self.cleaned[self.chunk.range.clone()]
    }

    pub fn is_card(&self) -> bool {
        self.source().starts_with("card ")
    }

    pub fn parse(mut self, diagnostics: &mut Vec<Diagnostic>) -> Item {
        let (fault, source) = (self.chunk.fault.take(), self.source());
        let reader = Reader { file: self.file, offset: self.offset + self.chunk.range.start };
        let kind = fault.map_or_else(|| reader.read(source), Err).unwrap_or_else(|fault| {
            diagnostics.push(*fault);
            ItemKind::Broken(reader.defined_name(source))
        });
        let span = reader.range(0, source.len());
        Item { doc: self.chunk.doc, kind, span }
    }
}

/// A script with its cards cut out. What is left keeps its line numbers.
#[cfg(feature = "cli")]
pub(crate) fn without_cards(text: &str) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for card in split(FileId(0), text, layout::DEEPEST).filter(Unparsed::is_card) {
        let range = card.chunk.range;
        kept.push_str(&text[at..range.start]);
        at = range.end;
        kept.extend(text[range].matches('\n'));
    }
    kept + &text[at..]
}

type Read<T> = Result<T, Box<Diagnostic>>;

/// Turns the pairs of one item into its tree.
struct Reader {
    file: FileId,
    /// Where the item starts in its file.
    offset: usize,
}

impl Reader {
    fn read(&self, source: &str) -> Read<ItemKind> {
        let pairs = Grammar::parse(Rule::item, source)
            .map_err(|error| errors::explain(&error, source, self))?;
        let item = pairs.flat_map(Pair::into_inner).next();
        self.item(item.expect("the grammar gives one item"))
    }

    /// What an unreadable item defines, so that its uses get no message of their own.
    fn defined_name(&self, source: &str) -> Option<Name> {
        let mut words = source
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !matches!(*word, "" | "builtin" | "extern" | "unique"));
        let defines = words.next().is_some_and(|first| {
            layout::ITEM_WORDS.contains(&first)
                && !["card", "intrinsic", "subtypes", "counters", "causes"].contains(&first)
                && !["allow", "warn", "deny", "use"].contains(&first)
        });
        let text = words.next().filter(|_| defines)?.to_owned();
        Some(Name { text, span: self.range(0, 0) })
    }

    fn range(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, self.offset + start, self.offset + end)
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        let span = pair.as_span();
        self.range(span.start(), span.start() + span.as_str().trim_ascii_end().len())
    }

    fn name(&self, pair: Pair<Rule>) -> Name {
        let span = pair.as_span();
        let (start, written) = (span.start(), span.as_str().trim_ascii_end());
        let text =
            if written.is_ascii() { written.to_owned() } else { written.replace('’', "'") };
        Name { text, span: self.range(start, start + written.len()) }
    }

    fn string(&self, pair: Pair<Rule>) -> Name {
        let mut letters = pair.as_str().chars();
        letters.next();
        letters.next_back();
        if letters.as_str().is_ascii() && !letters.as_str().contains('\\') {
            return Name { text: letters.as_str().to_owned(), span: self.span(&pair) };
        }
        let mut text = String::with_capacity(letters.as_str().len());
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => text.extend(letters.next()),
                '’' => text.push('\''),
                '\u{a0}' => text.push(' '),
                _ => text.push(letter),
            }
        }
        Name { text: text.nfc().collect(), span: self.span(&pair) }
    }

    fn number(&self, pair: &Pair<Rule>) -> Read<i64> {
        pair.as_str().parse::<i32>().map(i64::from).map_err(|_| {
            Diagnostic::error("number-too-large", self.span(pair), "this number is too large")
                .with_help(format!("the largest that can be written is {}", i32::MAX))
                .into()
        })
    }
}

/// The children of a pair, by their rule.
trait Children<'i> {
    fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'i, Rule>>;

    fn child(&self, rule: Rule) -> Option<Pair<'i, Rule>> {
        self.all(rule).next()
    }

    fn has(&self, rule: Rule) -> bool {
        self.child(rule).is_some()
    }

    /// A child that the grammar requires.
    fn the(&self, rule: Rule) -> Pair<'i, Rule> {
        self.child(rule).expect("the grammar requires this child")
    }
}

impl<'i> Children<'i> for Pair<'i, Rule> {
    fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'i, Rule>> {
        self.clone().into_inner().filter(move |child| child.as_rule() == rule)
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    #[test]
    fn cutting_cards_out_leaves_definitions_on_their_lines() {
        let text = "value one = 1\ncard \"Ox\" {\n  type Land\n}\nvalue cards = 2\n";
        assert_eq!(super::without_cards(text), "value one = 1\n\n\n\nvalue cards = 2\n");
    }
}
