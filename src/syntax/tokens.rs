//! An item as the words that it is written in, for the formatter. The tree drops too many of them.

use super::{Grammar, Rule, layout};
use crate::text::FileId;
use pest::Parser;
use pest::iterators::Pair;
use std::ops::Range;

pub(crate) struct ItemTokens {
    pub range: Range<usize>,
    pub doc: String,
    /// Without separators, and without the commas between a bracket's entries.
    pub tokens: Vec<Token>,
    /// The nesting of the grammar's rules, and the words in them. Equal shapes read as equal trees.
    shape: Vec<Mark>,
}

#[derive(PartialEq)]
enum Mark {
    Enter(Rule),
    Leave,
    Text(String),
}

pub(crate) struct Token {
    pub text: String,
    pub range: Range<usize>,
    pub role: Role,
    /// Whether it stands against the token before it.
    pub touches: bool,
    /// Whether it is the first of a statement, an argument or the like.
    pub starts_entry: bool,
    /// How the line may be broken before it, without ending the statement.
    pub joint: Option<Joint>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Word,
    Open(Holds),
    Close,
}

/// What lies between two brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    /// The lines of a card or of a face.
    Face,
    Statements,
    Names,
    Arguments,
    Expression,
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Joint {
    Value,
    Clause,
    Comma,
    Or,
    And,
    Sum,
}

impl ItemTokens {
    pub fn reads_like(&self, other: &ItemTokens) -> bool {
        self.doc == other.doc && self.shape == other.shape
    }
}

/// The tokens of each item, or `None` if the grammar refuses one.
pub(crate) fn tokenize(text: &str) -> Option<Vec<ItemTokens>> {
    let (cleaned, chunks) = layout::split(FileId(0), text, layout::DEEPEST);
    let item = |chunk: layout::Chunk| {
        let source = chunk.fault.is_none().then(|| &cleaned[chunk.range.clone()])?;
        let item = Grammar::parse(Rule::item, source).ok()?.next()?.into_inner().next()?;
        let mut walk = Walk { source, offset: chunk.range.start, ..Walk::default() };
        walk.pair(item, Rule::item);
        let Walk { tokens, shape, .. } = walk;
        Some(ItemTokens { range: chunk.range, doc: chunk.doc, tokens, shape })
    };
    chunks.into_iter().map(item).collect()
}

/// Whether a line break between these two would not end the statement.
pub(crate) fn runs_on(last_token: &str, next_line: &str) -> bool {
    layout::dangles(last_token) || layout::continues(next_line)
}

#[derive(Default)]
struct Walk<'t> {
    source: &'t str,
    offset: usize,
    tokens: Vec<Token>,
    shape: Vec<Mark>,
    has_says: bool,
    /// What is known of the next token before it is seen.
    touches: bool,
    starts_entry: bool,
    joint: Option<Joint>,
}

impl Walk<'_> {
    fn pair(&mut self, pair: Pair<Rule>, parent: Rule) {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        let is_list = matches!(parent, Rule::arguments | Rule::signature | Rule::names);
        if rule == Rule::separator || rule == Rule::comma && is_list {
            return;
        }
        self.starts_entry |= matches!(rule, Rule::mode | Rule::argument | Rule::parameter)
            || matches!(parent, Rule::lines | Rule::block | Rule::names)
                && !matches!(rule, Rule::open_brace | Rule::close_brace);
        // `{1} {R}` and `{1}{R}` are one cost.
        if rule == Rule::mana && parent == Rule::cost_line {
            let earlier = self.shape.pop_if(|mark| matches!(mark, Mark::Text(_)));
            self.touches = earlier.is_some();
            self.token(span.start()..span.end(), rule, parent);
            if let (Some(Mark::Text(earlier)), Some(Mark::Text(symbols))) =
                (earlier, self.shape.last_mut())
            {
                symbols.insert_str(0, &earlier);
            }
            return;
        }
        self.shape.push(Mark::Enter(rule));
        let first = self.tokens.len();
        let mut at = span.start();
        for child in pair.into_inner() {
            let inner = child.as_span();
            self.token(at..inner.start(), rule, rule);
            self.touches |= rule == Rule::stat && self.tokens.len() > first;
            self.pair(child, rule);
            at = inner.end();
        }
        match rule {
            Rule::type_text => self.type_words(at..span.end()),
            _ => self.token(at..span.end(), rule, parent),
        }
        if rule == Rule::lines && matches!(parent, Rule::card | Rule::face_line) {
            self.tokens[first].role = Role::Open(Holds::Face);
        }
        self.shape.push(Mark::Leave);
    }

    fn type_words(&mut self, range: Range<usize>) {
        let mut at = range.start;
        for word in self.source[range].split(' ') {
            let end = at + word.len();
            let cut = match (word.starts_with('-'), word.ends_with('-')) {
                (true, _) => at + 1,
                (_, true) => end - 1,
                _ => end,
            };
            self.token(at..cut, Rule::type_text, Rule::type_line);
            self.token(cut..end, Rule::type_text, Rule::type_line);
            at = end + 1;
        }
    }

    /// Adds the text in the range, if any. Punctuation with no rule of its own has its parent's.
    fn token(&mut self, range: Range<usize>, rule: Rule, parent: Rule) {
        let start = range.end - self.source[range.clone()].trim_start_matches(' ').len();
        let written = self.source[start..range.end].trim_end_matches(' ');
        if written.is_empty() {
            return;
        }
        let role = match rule {
            Rule::open_brace if parent == Rule::names => Role::Open(Holds::Names),
            Rule::open_brace => Role::Open(Holds::Statements),
            Rule::open_paren if parent == Rule::group => Role::Open(Holds::Expression),
            Rule::open_paren | Rule::arguments => Role::Open(Holds::Arguments),
            Rule::test => Role::Open(Holds::Expression),
            Rule::close_brace | Rule::close_paren | Rule::close_bracket => Role::Close,
            _ => Role::Word,
        };
        let is_tight = matches!(rule, Rule::member | Rule::type_name | Rule::over);
        let touches = self.touches
            || is_tight
            || role == Role::Open(Holds::Arguments)
            || matches!(rule, Rule::comma | Rule::colon | Rule::label | Rule::close_angle);
        self.touches = is_tight || matches!(rule, Rule::bang | Rule::negative | Rule::positive);

        let ends_says = self.has_says && rule == Rule::equals && parent == Rule::definition;
        self.has_says |= rule == Rule::k_says;
        let joint = match rule {
            Rule::k_says | Rule::k_from | Rule::k_only if self.starts_clause(start) => {
                Some(Joint::Clause)
            }
            Rule::equals if ends_says => Some(Joint::Clause),
            Rule::or if parent == Rule::expr => Some(Joint::Or),
            Rule::and => Some(Joint::And),
            _ => self.joint,
        };
        self.joint = match rule {
            Rule::equals | Rule::assign if !ends_says => Some(Joint::Value),
            Rule::comma => Some(Joint::Comma),
            Rule::plus | Rule::minus if parent == Rule::expr => Some(Joint::Sum),
            _ => None,
        };

        let text = if rule == Rule::string { straightened(written) } else { written.to_owned() };
        let range = self.offset + start..self.offset + start + written.len();
        let starts_entry = std::mem::take(&mut self.starts_entry);
        self.shape.push(Mark::Text(text.clone()));
        self.tokens.push(Token { text, range, role, touches, starts_entry, joint });
    }

    /// `only (a or b)` at the start of a line would be a statement of its own.
    fn starts_clause(&self, at: usize) -> bool {
        layout::continues(&self.source[at..])
    }
}

fn straightened(string: &str) -> String {
    let mut inside = string.chars();
    inside.next();
    inside.next_back();
    format!("\"{}\"", inside.as_str())
}
