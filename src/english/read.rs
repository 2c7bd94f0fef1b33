//! Runs the grammar from tokens to every term that they can mean (Earley's algorithm).

use super::grammar::{Category, DIGITS, Grammar, Item, SYMBOLS, is_literal};
use super::term::{Term, atom};
use std::collections::{HashMap, HashSet};

/// Bounds the work on a paragraph, whatever the wordings.
const MOST_READINGS: usize = 64;
const MOST_TOKENS: usize = 250;

pub(super) enum Stuck {
    /// No rule goes on with the token at this position.
    At(usize),
    Ambiguous,
}

/// A rule that has been read in part.
#[derive(Clone)]
struct Partial {
    rule: usize,
    done: usize,
    start: usize,
    holes: Vec<Term>,
}

impl Partial {
    fn advanced(&self, hole: Option<Term>) -> Partial {
        let holes = self.holes.iter().cloned().chain(hole).collect();
        Partial { done: self.done + 1, holes, ..*self }
    }
}

fn is_spelt(wanted: &str, token: &str) -> bool {
    wanted.eq_ignore_ascii_case(token)
}

pub(super) fn read(
    grammar: &Grammar,
    goal: Category,
    tokens: &[String],
) -> Result<Vec<Term>, Stuck> {
    let mut waiting: Vec<HashMap<Category, Vec<Partial>>> = Vec::new();
    let mut agenda = Vec::new();
    for at in 0..=tokens.len().min(MOST_TOKENS) {
        let token = tokens.get(at).map_or("", String::as_str);
        let predict = |category: Category| {
            let rules = grammar.by_category[category].iter().copied();
            let could_start = |rule: &usize| match &grammar.rules[*rule].items[0] {
                Item::Token(first) => is_spelt(first, token),
                Item::Slot(_) => true,
            };
            rules.filter(could_start).map(|rule| Partial {
                rule,
                done: 0,
                start: at,
                holes: vec![],
            })
        };
        waiting.push(HashMap::new());
        if at == 0 {
            agenda.extend(predict(goal));
        }
        let mut found: HashMap<(Category, usize), HashSet<Term>> = HashMap::new();
        let mut next = Vec::new();
        while let Some(partial) = agenda.pop() {
            let rule = &grammar.rules[partial.rule];
            match rule.items.get(partial.done) {
                Some(Item::Token(wanted)) => {
                    next.extend(is_spelt(wanted, token).then(|| partial.advanced(None)));
                }
                Some(Item::Slot(literal @ (DIGITS | SYMBOLS))) => {
                    let fits = is_literal(*literal, token);
                    next.extend(fits.then(|| partial.advanced(Some(atom(token)))));
                }
                Some(Item::Slot(category)) => {
                    let others = waiting[at].entry(*category).or_default();
                    if others.is_empty() {
                        agenda.extend(predict(*category));
                    }
                    others.push(partial);
                }
                None => {
                    let term = rule.shape.fill(&partial.holes);
                    let readings = found.entry((rule.category, partial.start)).or_default();
                    if readings.len() == MOST_READINGS {
                        return Err(Stuck::Ambiguous);
                    }
                    if readings.insert(term.clone()) {
                        let wanting = waiting[partial.start].get(&rule.category).into_iter();
                        agenda.extend(wanting.flatten().map(|it| it.advanced(Some(term.clone()))));
                    }
                }
            }
        }
        if at == tokens.len()
            && let Some(readings) = found.remove(&(goal, 0))
        {
            return Ok(readings.into_iter().collect());
        }
        if next.is_empty() {
            return Err(Stuck::At(at));
        }
        agenda = next;
    }
    Err(Stuck::At(MOST_TOKENS))
}
