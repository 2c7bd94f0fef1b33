//! Finds every way in which the rules cover some tokens, as one shared forest.

use super::grammar::{Category, Grammar, LITERALS};
use super::tokens::Token;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;
use std::collections::hash_map::Entry;
use std::ops::Range;

/// Bounds the work on a paragraph, whatever the wordings.
const MOST_TOKENS: usize = 300;
const MOST_STEPS: usize = 200_000;
const MOST_DEPTH: usize = 200;

/// A category, over some tokens.
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
    pub cost: i32,
    /// The cheapest first. A literal has none.
    pub derivations: SmallVec<[Derivation; 2]>,
}

pub(super) struct Derivation {
    pub rule: u32,
    pub cost: i32,
    /// Where the spans of its slots start in `Forest::children`.
    pub children: u32,
}

pub(super) struct Forest<'a> {
    grammar: &'a Grammar,
    pub tokens: &'a [Token<'a>],
    pub spans: Vec<Span>,
    pub children: Vec<u32>,
    /// For each position in turn, the categories that can start there, as bits.
    starts: Vec<u64>,
    /// The spans of each position and category that has been tried.
    known: HashMap<(u32, u32), Range<u32>>,
    /// The spans of the slots that are being passed.
    path: Vec<u32>,
    /// The first token that no rule could take.
    pub furthest: usize,
    steps: usize,
    depth: usize,
}

impl<'a> Forest<'a> {
    pub fn new(grammar: &'a Grammar, tokens: &'a [Token<'a>]) -> Self {
        let positions = tokens.len().min(MOST_TOKENS);
        let starts = tokens[..positions].iter().flat_map(|token| {
            (0..grammar.start_width()).map(|word| {
                grammar.started_by(token.symbol, word) | grammar.started_by(token.literal, word)
            })
        });
        Forest {
            grammar,
            tokens,
            spans: Vec::with_capacity(positions * 8),
            children: Vec::with_capacity(positions * 8),
            starts: starts.collect(),
            known: HashMap::with_capacity(positions * 12),
            path: Vec::new(),
            furthest: 0,
            steps: 0,
            depth: 0,
        }
    }

    /// The span of a category over all the tokens.
    pub fn whole(&mut self, category: Category) -> Option<usize> {
        let spans = self.can_start(category, 0).then(|| self.spans_at(category, 0))?;
        // Half a forest could lack the reading that should win.
        (spans.map(|it| it as usize))
            .find(|it| self.spans[*it].end == self.tokens.len() && self.steps < MOST_STEPS)
    }

    fn can_start(&self, category: Category, at: usize) -> bool {
        let bits = self.starts.get(at * self.grammar.start_width() + category / 64);
        bits.is_some_and(|bits| bits >> (category % 64) & 1 == 1)
    }

    fn spans_at(&mut self, category: Category, start: usize) -> Range<u32> {
        let key = (start as u32, category as u32);
        match self.known.entry(key) {
            Entry::Occupied(known) => return known.get().clone(),
            // A category that starts with itself finds nothing there.
            Entry::Vacant(unknown) => unknown.insert(0..0),
        };
        let mut found = SmallVec::<[Span; 4]>::new();
        self.depth += 1;
        if category < LITERALS.len() {
            self.furthest = self.furthest.max(start + 1);
            found.push(Span { start, end: start + 1, cost: 0, derivations: SmallVec::new() });
        } else if self.depth < MOST_DEPTH {
            let (root, base) = (self.grammar.categories[category].root, self.path.len());
            self.follow(root, start, start, base, &mut found);
        } else {
            self.steps = MOST_STEPS;
        }
        self.depth -= 1;
        let spans = self.spans.len() as u32..(self.spans.len() + found.len()) as u32;
        if !spans.is_empty() {
            self.spans.extend(found);
            self.known.insert(key, spans.clone());
        }
        spans
    }

    fn follow(
        &mut self,
        branch: usize,
        start: usize,
        at: usize,
        base: usize,
        found: &mut SmallVec<[Span; 4]>,
    ) {
        let grammar = self.grammar;
        let branch = &grammar.branches[branch];
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return;
        }
        self.furthest = self.furthest.max(at);
        if !branch.rules.is_empty() {
            let children = self.children.len() as u32;
            self.children.extend_from_slice(&self.path[base..]);
            let inner: i32 = self.path[base..].iter().map(|it| self.spans[*it as usize].cost).sum();
            let known = found.iter().position(|it| it.end == at).unwrap_or_else(|| {
                found.push(Span { start, end: at, cost: 0, derivations: SmallVec::new() });
                found.len() - 1
            });
            let span = &mut found[known];
            for &rule in &branch.rules {
                let cost = inner + grammar.rules[rule as usize].cost;
                let place =
                    span.derivations.partition_point(|it| (it.cost, it.rule) <= (cost, rule));
                span.derivations.insert(place, Derivation { rule, cost, children });
            }
            span.cost = span.derivations[0].cost;
        }
        let Some(token) = self.tokens.get(at) else { return };
        if let Ok(edge) = branch.words.binary_search_by_key(&token.symbol, |it| it.0) {
            self.follow(branch.words[edge].1 as usize, start, at + 1, base, found);
        }
        for &(category, next) in &branch.slots {
            if !self.can_start(category, at) {
                continue;
            }
            for span in self.spans_at(category, at) {
                self.path.push(span);
                self.follow(next as usize, start, self.spans[span as usize].end, base, found);
                self.path.pop();
            }
        }
    }
}
