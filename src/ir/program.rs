//! Everything that a set of scripts compiles to.

use super::list::List;
use super::{
    AbilityDef, CardDef, CardType, Cause, Counter, CounterName, EventKind, ExternDef, Facts, Field,
    FunctionDef, Intrinsic, KeywordDef, Node, Set, Subtype,
};
use crate::text::Span;
use std::collections::BTreeMap;
use std::ops::Index;

macro_rules! ids {
    ($($id:ident $($list:ident $item:ty)?,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(pub u32);

        $(impl Index<$id> for Program {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        })?
    )*};
}

ids! {
    NodeId nodes Node,
    AbilityId abilities AbilityDef,
    FunctionId functions FunctionDef,
    KeywordId keywords KeywordDef,
    CardId cards CardDef,
    ExternId externs ExternDef,
    LinkId,
}

/// The spellings of an open vocabulary, numbered in the order declared.
#[derive(Clone, PartialEq)]
pub(crate) struct Vocabulary {
    words: Vec<String>,
    numbers: foldhash::HashMap<String, u16>,
}

impl std::fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.words.fmt(f)
    }
}

impl Vocabulary {
    fn new(known: &[&str]) -> Vocabulary {
        let mut vocabulary = Vocabulary { words: Vec::new(), numbers: Default::default() };
        for word in known {
            vocabulary.intern(word);
        }
        vocabulary
    }

    /// The word's number, or `None` if the vocabulary is full.
    pub fn intern(&mut self, word: &str) -> Option<u16> {
        self.find(word).or_else(|| {
            let number = u16::try_from(self.words.len()).ok()?;
            self.words.push(word.to_owned());
            self.numbers.insert(word.to_owned(), number);
            Some(number)
        })
    }

    pub fn find(&self, word: &str) -> Option<u16> {
        self.numbers.get(word).copied()
    }

    pub fn word(&self, number: u16) -> &str {
        &self.words[usize::from(number)]
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Program {
    nodes: List<Node>,
    spans: List<Span>,
    facts: List<Facts>,
    abilities: List<AbilityDef>,
    /// A function is added before any call to it, which rules out recursion.
    pub functions: Vec<FunctionDef>,
    /// No keyword uses itself, directly or not.
    pub keywords: Vec<KeywordDef>,
    /// Cards, tokens and designations. Of two cards with one name, the earlier wins.
    pub cards: List<CardDef>,
    pub externs: Vec<ExternDef>,
    pub intrinsics: Vec<Intrinsic>,
    pub subtypes: Vocabulary,
    /// The card types that each subtype goes with (205.3d).
    pub subtype_owners: BTreeMap<Subtype, Set<CardType>>,
    pub counters: Vocabulary,
    pub causes: Vocabulary,
    pub events: Vocabulary,
    pub fields: Vocabulary,
    /// The names of links and marks, by `LinkId`.
    pub links: List<String>,
    /// Every sound definition. One comes before those that it hides.
    pub signatures: Vec<super::Signature>,
    pub limits: crate::Limits,
}

/// The lengths of the lists that a card adds to.
pub(crate) struct Extent {
    nodes: usize,
    abilities: usize,
    cards: usize,
    links: usize,
}

impl Default for Program {
    fn default() -> Program {
        Program {
            nodes: List::default(),
            spans: List::default(),
            facts: List::default(),
            abilities: List::default(),
            functions: Vec::new(),
            keywords: Vec::new(),
            cards: List::default(),
            externs: Vec::new(),
            intrinsics: Vec::new(),
            subtypes: Vocabulary::new(Subtype::KNOWN),
            subtype_owners: BTreeMap::new(),
            counters: Vocabulary::new(CounterName::KNOWN),
            causes: Vocabulary::new(Cause::KNOWN),
            events: Vocabulary::new(EventKind::KNOWN),
            fields: Vocabulary::new(Field::KNOWN),
            links: List::default(),
            signatures: Vec::new(),
            limits: crate::Limits::DEFAULT,
        }
    }
}

impl Program {
    /// Adds a node whose children have been added.
    pub fn add_node(&mut self, node: Node, span: Span) -> NodeId {
        self.facts.push(Facts::of(&node, self));
        self.nodes.push(node);
        self.spans.push(span);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Gives a program whose new cards are in this one too.
    pub fn share(&mut self) -> Program {
        self.nodes.share();
        self.spans.share();
        self.facts.share();
        self.abilities.share();
        self.cards.share();
        self.links.share();
        let signatures = std::mem::take(&mut self.signatures);
        let copy = self.clone();
        self.signatures = signatures;
        copy
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn reserve(&mut self, nodes: usize, abilities: usize) {
        self.nodes.early_mut().reserve(nodes);
        self.spans.early_mut().reserve(nodes);
        self.facts.early_mut().reserve(nodes);
        self.abilities.early_mut().reserve(abilities);
    }

    pub fn extent(&self) -> Extent {
        let Program { nodes, abilities, cards, links, .. } = self;
        Extent {
            nodes: nodes.len(),
            abilities: abilities.len(),
            cards: cards.len(),
            links: links.len(),
        }
    }

    /// Forgets the cards that were added since then. No definition may have been.
    pub fn truncate(&mut self, extent: Extent) {
        self.nodes.early_mut().truncate(extent.nodes);
        self.spans.early_mut().truncate(extent.nodes);
        self.facts.early_mut().truncate(extent.nodes);
        self.abilities.early_mut().truncate(extent.abilities);
        self.cards.early_mut().truncate(extent.cards);
        self.links.early_mut().truncate(extent.links);
    }

    /// A kind of event that differs from any other of its name, unless there are too many.
    pub fn new_event(&mut self, name: &str) -> Option<EventKind> {
        let number = self.events.words.len();
        let is_taken = self.events.find(name).is_some();
        let word = if is_taken { format!("{name} ({number})") } else { name.to_owned() };
        self.events.intern(&word).map(EventKind).filter(|kind| usize::from(kind.0) == number)
    }

    /// Adds an ability, and derives what the rules imply about it.
    pub fn add_ability(&mut self, mut ability: AbilityDef) -> AbilityId {
        super::derive::derive(&mut ability, self);
        self.abilities.push(ability);
        AbilityId(self.abilities.len() as u32 - 1)
    }

    /// Whether an ability works just where it would with no `from` (113.6).
    pub fn has_derived_zones(&self, ability: &AbilityDef) -> bool {
        let mut bare = AbilityDef { zones: Set::default(), ..ability.clone() };
        super::derive::derive(&mut bare, self);
        bare.zones == ability.zones
    }

    pub fn facts(&self, node: NodeId) -> Facts {
        self.facts[node.0 as usize]
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.spans[node.0 as usize]
    }

    /// A block's statements, or else the node alone.
    pub fn statements<'p>(&'p self, body: &'p NodeId) -> &'p [NodeId] {
        match &self[*body] {
            Node::Block(statements) => statements,
            _ => std::slice::from_ref(body),
        }
    }

    /// The name of every face of a card or token, and every name that some code mentions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let faces = self.cards.iter().flat_map(|card| &card.faces).map(|face| &*face.name);
        faces.chain(self.nodes.iter().filter_map(|node| match node {
            Node::Name(name) => Some(&**name),
            _ => None,
        }))
    }

    pub fn owners_of(&self, subtype: Subtype) -> Set<CardType> {
        self.subtype_owners.get(&subtype).copied().unwrap_or_default()
    }

    pub fn counter_name(&self, counter: Counter) -> String {
        match counter {
            Counter::Named(name) => self.counters.word(name.0).to_owned(),
            Counter::Size(power, toughness) => {
                // A zero takes the sign of its partner, as in "-0/-1".
                let sign = |own: i16| match own {
                    ..0 => '-',
                    0 if power < 0 || toughness < 0 => '-',
                    _ => '+',
                };
                let (p, t) = (power.unsigned_abs(), toughness.unsigned_abs());
                format!("{}{p}/{}{t}", sign(power), sign(toughness))
            }
        }
    }

    pub fn find_counter(&self, name: &str) -> Option<Counter> {
        match name.split_once('/') {
            Some((power, toughness)) => {
                Some(Counter::Size(power.parse().ok()?, toughness.parse().ok()?))
            }
            None => Some(Counter::Named(CounterName(self.counters.find(&name.replace(' ', "_"))?))),
        }
    }
}
