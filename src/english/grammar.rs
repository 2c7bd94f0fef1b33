//! Rules that pair the shape of a term with a phrase. Each is used both to say and to read.

use super::lexicon::Lexicon;
use super::term::{Head, Term, atom};
use super::tokens;
use crate::syntax::wording::{Piece, phrases};
use std::collections::HashMap;

const STRUCTURE: &str = include_str!("../../grammar/english.rules");

pub(super) type Category = usize;

/// The categories of one token that stands for itself.
pub(super) const DIGITS: Category = 0;
pub(super) const SYMBOLS: Category = 1;

pub(super) fn is_literal(category: Category, token: &str) -> bool {
    match category {
        DIGITS => token.starts_with(|c: char| c.is_ascii_digit()) && token.parse::<i32>().is_ok(),
        SYMBOLS => crate::ir::Mana::parse(token).is_some() && token.starts_with('{'),
        _ => false,
    }
}

#[derive(Clone)]
pub(super) enum Item {
    Token(String),
    /// The nth slot of a rule fills its nth hole.
    Slot(Category),
}

pub(super) struct Rule {
    pub category: Category,
    pub shape: Term,
    /// Never empty.
    pub items: Vec<Item>,
}

#[derive(Default)]
pub(super) struct Grammar {
    pub rules: Vec<Rule>,
    /// Each category's rules, the preferred one first.
    pub by_category: Vec<Vec<usize>>,
    names: HashMap<String, Category>,
}

impl Grammar {
    pub fn new() -> Grammar {
        let mut grammar = Grammar::default();
        grammar.category("digits");
        grammar.category("symbols");
        grammar
    }

    pub fn category(&mut self, name: &str) -> Category {
        self.find(name).unwrap_or_else(|| {
            self.by_category.push(Vec::new());
            self.names.insert(name.to_owned(), self.names.len());
            self.names.len() - 1
        })
    }

    pub fn find(&self, name: &str) -> Option<Category> {
        self.names.get(name).copied()
    }

    pub fn add(&mut self, category: &str, shape: Term, items: Vec<Item>) {
        let category = self.category(category);
        if !items.is_empty() {
            self.by_category[category].push(self.rules.len());
            self.rules.push(Rule { category, shape, items });
        }
    }

    /// Adds the rules of sentence structure.
    pub fn add_structure(&mut self, lexicon: &Lexicon) {
        let mut features: Vec<(&str, Vec<&str>)> = Vec::new();
        for line in STRUCTURE.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            if let Some((name, values)) = line.split_once(" = ") {
                features.push((name, values.split(' ').collect()));
                continue;
            }
            let mut lines = vec![line.to_owned()];
            for (name, values) in features.iter().filter(|(name, _)| line.contains(name)) {
                let each = |line: &String| {
                    values.iter().map(|value| line.replace(name, value)).collect::<Vec<_>>()
                };
                lines = lines.iter().flat_map(each).collect();
            }
            lines.iter().for_each(|line| self.add_line(line, lexicon));
        }
    }

    fn add_line(&mut self, line: &str, lexicon: &Lexicon) {
        let (left, template) = line.split_once(" => ").expect("a rule has a phrase");
        let (category, shape) = left.split_once(' ').expect("a rule has a shape");
        let shape = shape.replace('(', " ( ").replace(')', " ) ");
        for phrase in phrases(template).expect("the grammar's phrases are well formed") {
            let (mut items, mut slots) = (Vec::new(), Vec::new());
            for piece in phrase {
                match piece {
                    Piece::Text { one, many } => {
                        items.extend(words(if category.ends_with(".many") { &many } else { &one }));
                    }
                    Piece::Slot { name, manners } => {
                        items.push(Item::Slot(self.category(&manners[0])));
                        slots.push(name);
                    }
                    Piece::Fixed { .. } | Piece::Noun => {}
                }
            }
            // A rule about a word that this stdlib lacks does not apply.
            if let Some(shape) = read_shape(&mut shape.split_whitespace(), &slots, lexicon) {
                self.add(category, shape, items);
            }
        }
    }
}

pub(super) fn words(text: &str) -> Vec<Item> {
    tokens::split(text).into_iter().map(Item::Token).collect()
}

fn read_shape(
    tokens: &mut std::str::SplitWhitespace,
    slots: &[String],
    lexicon: &Lexicon,
) -> Option<Term> {
    let token = tokens.next()?;
    if let Some(name) = token.strip_prefix('?') {
        let hole = slots.iter().position(|slot| slot == name);
        return Some(hole.map_or_else(|| atom("nil"), |at| Term::new(Head::Hole(at), [])));
    }
    if token != "(" {
        return token.strip_prefix('@').map_or(Some(atom(token)), |name| lexicon.constant(name));
    }
    let (name, mut parts) = (tokens.next()?, Vec::new());
    while tokens.clone().next()? != ")" {
        parts.push(read_shape(tokens, slots, lexicon)?);
    }
    tokens.next();
    let is_it = |it: &super::lexicon::Entry| {
        it.signature.name == name[1..] && it.signature.inputs.len() == parts.len()
    };
    let head = match name.starts_with('@') {
        true => Head::Word(lexicon.words.iter().position(is_it)?),
        false => Head::Form(name.into()),
    };
    Some(Term::new(head, parts))
}
