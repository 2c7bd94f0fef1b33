//! Rules that pair a phrase with the shape of a term. Each is used both to say and to read.

use super::term::{Head, Term, leaf};
use foldhash::HashMap;
use std::sync::Arc;

pub(super) type Category = usize;
pub(super) type Symbol = u32;

/// The categories of one token that stands for itself. Each is also the symbol of such tokens.
pub(super) const LITERALS: [&str; 4] = ["digits", "symbols", "x_symbols", "card_name"];
pub(super) const DIGITS: Category = 0;
pub(super) const SYMBOLS: Category = 1;
pub(super) const X_SYMBOLS: Category = 2;
pub(super) const CARD_NAME: Category = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Number {
    One,
    Many,
    /// A verb after "would", "may" or "can't".
    Bare,
}

/// What a rule can fix for the words inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Register {
    Actor,
    Subject,
}

#[derive(Clone)]
pub(super) struct Mention {
    /// `None` for the rule's own term.
    pub what: Option<Term>,
    pub tags: Arc<[String]>,
    /// The filter that gives its nouns, if it does not itself.
    pub noun: Option<Term>,
}

#[derive(Clone)]
pub(super) enum Item {
    Word(Symbol, Arc<str>),
    Slot {
        category: Category,
        hole: usize,
        binds: Option<Register>,
    },
    Bind(Register, Term),
    SetNumber(Number),
    /// The next inflection fits these numbers.
    Agree(&'static [Number]),
    SetFlag(u64, bool),
    /// A soft test is a matter of style, which reading ignores.
    TestFlag {
        flag: u64,
        wanted: bool,
        is_soft: bool,
    },
    Mention(Mention),
    /// Nothing said before can be referred to, as in a quoted ability.
    Apart,
    /// The words are about a later event, which hides the one that the ability watches.
    Later,
    /// What the rule mentions is there only if its condition held.
    Provisional,
    /// What follows can refer to what is provisional.
    Afresh,
    /// Is said only where something is provisional, and is always read.
    Unsettled,
    /// The actor must be "you", or must not.
    Yours(bool),
    /// Is said only where this register is "you", and is always read.
    Addressed(Register),
}

pub(super) struct Rule {
    pub category: Category,
    pub shape: Term,
    pub items: Vec<Item>,
    pub holes: usize,
    /// Of several readings, the one whose rules cost least is taken.
    pub cost: i32,
    /// What it costs on top of that, to say.
    pub reluctance: i32,
    pub is_read_only: bool,
    /// The line or form that it comes from. Its optional parts give several rules.
    pub origin: usize,
    /// Its term has a block, whose names end with it.
    pub has_block: bool,
}

#[derive(Default)]
pub(super) struct CategoryInfo {
    pub name: String,
    /// It passes its number on to the words after it.
    pub is_numbered: bool,
    /// Its inflections must agree when it is read.
    pub is_strict: bool,
    pub root: usize,
    /// The rules to say it with, best first: those for one head, and those for any.
    by_head: HashMap<Head, Vec<usize>>,
    general: Vec<usize>,
}

/// The rules of a category share their beginnings, as a tree.
#[derive(Default)]
pub(super) struct Branch {
    /// Sorted.
    pub words: Vec<(Symbol, u32)>,
    pub slots: Vec<(Category, u32)>,
    pub rules: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Grammar {
    pub rules: Vec<Rule>,
    pub categories: Vec<CategoryInfo>,
    pub branches: Vec<Branch>,
    /// Older wordings, and what each is read as.
    pub synonyms: Vec<(Vec<Symbol>, Vec<String>)>,
    /// Words before a dash that are neither ability words nor flavour words.
    pub headings: Vec<String>,
    pub origins: usize,
    names: HashMap<String, Category>,
    symbols: HashMap<String, Symbol>,
    flags: Vec<String>,
    /// For each symbol in turn, the categories that it can start, as bits.
    starts: Vec<u64>,
}

impl Grammar {
    pub fn new() -> Grammar {
        let mut grammar = Grammar::default();
        for name in LITERALS {
            grammar.category(name);
            grammar.symbol(&format!("<{name}>"));
        }
        grammar
    }

    pub fn category(&mut self, name: &str) -> Category {
        self.find(name).unwrap_or_else(|| {
            let root = self.branches.len();
            self.branches.push(Branch::default());
            self.categories.push(CategoryInfo {
                name: name.to_owned(),
                root,
                ..Default::default()
            });
            self.names.insert(name.to_owned(), self.names.len());
            self.names.len() - 1
        })
    }

    pub fn find(&self, name: &str) -> Option<Category> {
        self.names.get(name).copied()
    }

    pub fn symbol(&mut self, word: &str) -> Symbol {
        self.find_symbol(word).unwrap_or_else(|| {
            let next = self.symbols.len() as Symbol;
            *self.symbols.entry(word.to_lowercase()).or_insert(next)
        })
    }

    pub fn find_symbol(&self, word: &str) -> Option<Symbol> {
        match word.chars().any(char::is_uppercase) {
            true => self.symbols.get(&word.to_lowercase()).copied(),
            false => self.symbols.get(word).copied(),
        }
    }

    pub fn flag(&mut self, name: &str) -> Result<u64, String> {
        if self.find_flag(name) == 0 && self.flags.len() < 64 {
            self.flags.push(name.to_owned());
        }
        Some(self.find_flag(name)).filter(|it| *it != 0).ok_or("there are over 64 flags".into())
    }

    pub fn find_flag(&self, name: &str) -> u64 {
        self.flags.iter().position(|it| it == name).map_or(0, |at| 1 << at)
    }

    pub fn add(&mut self, rule: Rule) {
        let root = self.categories[rule.category].root;
        let mut at = root;
        for item in &rule.items {
            let fresh = self.branches.len() as u32;
            let branch = &mut self.branches[at];
            at = match item {
                Item::Word(symbol, _) => edge(&mut branch.words, *symbol, fresh),
                Item::Slot { category, .. } => edge(&mut branch.slots, *category, fresh),
                _ => continue,
            };
            self.branches.extend((at == fresh as usize).then(Branch::default));
        }
        if at != root {
            self.branches[at].rules.push(self.rules.len() as u32);
            self.rules.push(rule);
        }
    }

    /// Builds the indexes, once every rule is in.
    pub fn finish(&mut self) {
        self.find_first_symbols();
        let mut order: Vec<_> =
            (0..self.rules.len()).filter(|it| !self.rules[*it].is_read_only).collect();
        order.sort_by_cached_key(|it| {
            let rule = &self.rules[*it];
            (rule.cost + rule.reluctance, std::cmp::Reverse(specificity(&rule.shape)))
        });
        for at in order {
            let Rule { category, shape, .. } = &self.rules[at];
            let category = &mut self.categories[*category];
            let is_general = matches!(shape.head, Head::Hole(_))
                || ["ref", "earlier", "actor", "subject", "X", "define", "*", "&"]
                    .iter()
                    .any(|it| shape.is(it));
            if is_general {
                category.by_head.values_mut().for_each(|rules| rules.push(at));
                category.general.push(at);
            } else {
                let general = &category.general;
                category
                    .by_head
                    .entry(shape.head.clone())
                    .or_insert_with(|| general.clone())
                    .push(at);
            }
        }
    }

    fn find_first_symbols(&mut self) {
        // The categories that have a rule which starts with each.
        let mut users = vec![Vec::new(); self.categories.len()];
        let mut waiting: Vec<_> = (0..LITERALS.len()).map(|it| (it, it as Symbol)).collect();
        for (at, category) in self.categories.iter().enumerate() {
            let root = &self.branches[category.root];
            waiting.extend(root.words.iter().map(|it| (at, it.0)));
            root.slots.iter().for_each(|(inner, _)| users[*inner].push(at));
        }
        let width = self.start_width();
        self.starts = vec![0; self.symbols.len() * width];
        while let Some((category, symbol)) = waiting.pop() {
            let bits = &mut self.starts[symbol as usize * width + category / 64];
            if *bits >> (category % 64) & 1 == 0 {
                *bits |= 1 << (category % 64);
                waiting.extend(users[category].iter().map(|user| (*user, symbol)));
            }
        }
    }

    /// How many words hold a bit for every category.
    pub fn start_width(&self) -> usize {
        self.categories.len().div_ceil(64)
    }

    /// One word of the bits of the categories that a symbol can start.
    pub fn started_by(&self, symbol: Symbol, word: usize) -> u64 {
        let at = (symbol as usize).saturating_mul(self.start_width()).saturating_add(word);
        self.starts.get(at).copied().unwrap_or_default()
    }

    pub fn rules_to_say(&self, category: Category, term: &Term) -> &[usize] {
        let category = &self.categories[category];
        category.by_head.get(&term.head).unwrap_or(&category.general)
    }

    /// Whether a category, or one that it passes a term on to, has a rule for the term's head.
    pub fn reaches(&self, category: Category, term: &Term) -> bool {
        let (mut seen, mut next) = (vec![category], 0);
        while let Some(&category) = seen.get(next) {
            next += 1;
            if category < LITERALS.len() {
                return true;
            }
            for rule in self.rules_to_say(category, term).iter().map(|it| &self.rules[*it]) {
                let whole = match rule.shape.view() {
                    ("define", [_, body]) => body,
                    _ => &rule.shape,
                };
                let passed_to = rule.items.iter().find_map(|item| match item {
                    Item::Slot { category, hole, .. } if whole.head == Head::Hole(*hole) => {
                        Some(*category)
                    }
                    _ => None,
                });
                let Some(inner) = passed_to else { return true };
                seen.extend((!seen.contains(&inner)).then_some(inner));
            }
        }
        false
    }

    /// The categories that a rule uses and no rule supplies.
    pub fn empty_categories(&self) -> impl Iterator<Item = &str> {
        let is_empty = |it: &&CategoryInfo| {
            self.branches[it.root].words.is_empty() && self.branches[it.root].slots.is_empty()
        };
        self.categories[LITERALS.len()..].iter().filter(is_empty).map(|it| it.name.as_str())
    }
}

fn edge<K: Ord + Copy>(edges: &mut Vec<(K, u32)>, key: K, fresh: u32) -> usize {
    let at = edges.binary_search_by_key(&key, |it| it.0).unwrap_or_else(|at| {
        edges.insert(at, (key, fresh));
        at
    });
    edges[at].1 as usize
}

/// How much of a term a shape accounts for. A pronoun accounts for all of it.
fn specificity(shape: &Term) -> usize {
    match shape.view() {
        ("ref" | "earlier", _) => 50,
        _ if matches!(shape.head, Head::Hole(_)) => 0,
        (name, parts) => usize::from(name != "&") + parts.iter().map(specificity).sum::<usize>(),
    }
}

pub(super) fn hole(at: usize) -> Term {
    leaf(Head::Hole(at))
}
