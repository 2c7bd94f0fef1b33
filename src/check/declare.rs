//! The first pass: every name, word and signature, before any code is checked.

use super::Checker;
use super::types::Ty;
use crate::ir::*;
use crate::syntax::ast::{self, Body, ItemKind, Name};
use crate::text::{Diagnostic, Span, suggest};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

/// More would make matching arguments to parameters slow.
pub(crate) const MOST_PARAMETERS: usize = 16;

/// Names that the checker gives a meaning itself.
pub(super) const SPECIAL_FORMS: &[&str] = &[
    "anything", "nothing", "true", "false", "this", "you", "actor", "X", "list", "target",
    "announce",
];

pub(super) type DefId = usize;

#[derive(Clone)]
pub(super) struct Def<'a> {
    pub name: Cow<'a, Name>,
    pub tier: usize,
    pub doc: &'a str,
    pub syntax: Option<&'a ast::Definition>,
    pub meaning: Meaning,
    pub parameters: Vec<Parameter<'a>>,
    /// The types that a call takes. An event, called, is a pattern of filters on its fields.
    pub wanted: Vec<Ty>,
    pub result: Option<Ty>,
    pub defaults: Progress,
    pub body: Progress,
    /// It has an error; after `define_all`, or uses a definition that has one.
    pub failed: bool,
    pub uses: Vec<DefId>,
    pub height: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The id is known once the body has been checked.
    Function(FunctionKind, Option<FunctionId>),
    Primitive(FunctionKind, Primitive),
    Word(Word),
    Keyword(KeywordId),
    Event(EventKind),
    Mark(LinkId),
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Open,
    Done,
}

#[derive(Clone)]
pub(super) struct Parameter<'a> {
    pub name: Cow<'a, str>,
    pub ty: Ty,
    pub optional: bool,
    pub default: Option<NodeId>,
}

impl Def<'_> {
    pub fn kind(&self) -> Option<FunctionKind> {
        match self.meaning {
            Meaning::Function(kind, _) | Meaning::Primitive(kind, _) => Some(kind),
            _ => None,
        }
    }

    pub fn about(&self) -> About {
        About {
            name: self.name.text.clone(),
            parameters: self.parameters.iter().map(|p| p.name.to_string()).collect(),
            doc: self.doc.to_owned(),
            says: self.syntax.map(|syntax| syntax.says.clone()).unwrap_or_default(),
            span: self.name.span,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, tiers: &'a [Vec<ast::Item>]) {
        *self.tiers = vec![HashMap::default(); tiers.len()];
        // The stdlib comes first, so that its words have the same numbers whatever else is loaded.
        for (tier, items) in tiers.iter().enumerate().rev() {
            items.iter().for_each(|item| self.declare_words(tier, item));
        }
        for (tier, items) in tiers.iter().enumerate() {
            // A primitive is tried before the definitions that share its name.
            let (builtin, others): (Vec<_>, Vec<_>) = items.iter().partition(|item| {
                matches!(&item.kind, ItemKind::Definition(d) if matches!(d.body, Body::Builtin(_)))
            });
            for item in builtin.into_iter().chain(others) {
                self.declare_item(tier, item);
            }
        }
        for id in 0..self.defs.len() {
            let ((), scope) = self.in_scope(self.defs[id].tier, |this| this.declare_signature(id));
            self.defs[id].failed |= scope.failed;
        }
    }

    fn intern(&mut self, pick: fn(&mut Program) -> &mut Vocabulary, word: &str, span: Span) -> u16 {
        pick(&mut self.program).intern(word).unwrap_or_else(|| {
            self.error("too-large", span, "there are too many words of this kind");
            0
        })
    }

    fn declare_words(&mut self, tier: usize, item: &ast::Item) {
        match &item.kind {
            ItemKind::Subtypes(owner, names) => {
                let owners: Set<CardType> = match CardType::from_word(&owner.text) {
                    // 205.3k, 205.3m
                    Some(CardType::Creature | CardType::Kindred) => {
                        Set::of(CardType::Creature) | Set::of(CardType::Kindred)
                    }
                    Some(CardType::Instant | CardType::Sorcery) => {
                        Set::of(CardType::Instant) | Set::of(CardType::Sorcery)
                    }
                    Some(kind) => Set::of(kind),
                    None => {
                        self.unknown_word::<CardType>(owner, "a card type");
                        Set::default()
                    }
                };
                for name in names {
                    if !name.text.starts_with(char::is_uppercase) {
                        self.error("invalid-name", name.span, "a subtype starts with a capital");
                    }
                    let word = name.text.replace('_', " ");
                    let subtype = Subtype(self.intern(|p| &mut p.subtypes, &word, name.span));
                    *self.program.subtype_owners.entry(subtype).or_default() |= owners;
                    self.word_tiers.insert(Word::Subtype(subtype), tier);
                }
            }
            ItemKind::Counters(names) => {
                for name in names {
                    let kind = CounterName(self.intern(|p| &mut p.counters, &name.text, name.span));
                    self.word_tiers.insert(Word::Counter(Counter::Named(kind)), tier);
                }
            }
            _ => {}
        }
    }

    pub(super) fn unknown_word<W: Closed>(&mut self, name: &Name, what: &str) {
        let near = suggest(&name.text, W::ALL.iter().map(|word| word.word()));
        let message = format!("`{}` is not {what}", name.text);
        self.report(
            Diagnostic::error("undefined-reference", name.span, message).with_suggestion(near),
        );
    }

    fn declare_item(&mut self, tier: usize, item: &'a ast::Item) {
        match &item.kind {
            ItemKind::Definition(definition) => {
                let meaning = self.meaning(tier, definition, item.span);
                self.push_def(tier, &definition.name, &item.doc, meaning).syntax = Some(definition);
            }
            ItemKind::Causes(names) => {
                for name in names {
                    let cause = Cause(self.intern(|p| &mut p.causes, &name.text, name.span));
                    let meaning = Meaning::Word(Word::Cause(cause));
                    self.push_def(tier, name, &item.doc, meaning).result = Some(Ty::Cause);
                }
            }
            ItemKind::Broken(Some(name)) => {
                self.push_def(tier, name, &item.doc, Meaning::Broken);
            }
            _ => {}
        }
    }

    fn push_def(
        &mut self,
        tier: usize,
        name: &'a Name,
        doc: &'a str,
        meaning: Meaning,
    ) -> &mut Def<'a> {
        let id = self.defs.len();
        self.tiers[tier].entry(name.text.as_str().into()).or_default().push(id);
        if let Meaning::Event(kind) = meaning {
            self.events.insert(kind, id);
        }
        self.defs.push(Def {
            name: Cow::Borrowed(name),
            tier,
            doc,
            syntax: None,
            meaning,
            parameters: Vec::new(),
            wanted: Vec::new(),
            result: None,
            defaults: Progress::Waiting,
            body: Progress::Waiting,
            failed: meaning == Meaning::Broken,
            uses: Vec::new(),
            height: 0,
        });
        &mut self.defs[id]
    }

    fn meaning(&mut self, tier: usize, definition: &ast::Definition, whole: Span) -> Meaning {
        let Name { text: name, span } = &definition.name;
        if SPECIAL_FORMS.contains(&name.as_str()) {
            self.error("invalid-name", *span, format!("`{name}` is part of the language"));
            return Meaning::Broken;
        }
        let builtin = match &definition.body {
            Body::Function(kind, _) => return Meaning::Function(*kind, None),
            Body::Extern => return Meaning::Function(FunctionKind::Action, None),
            Body::Mark => return Meaning::Mark(self.new_link(name)),
            Body::Keyword(_) => {
                self.program.keywords.push(KeywordDef::default());
                return Meaning::Keyword(KeywordId(self.program.keywords.len() as u32 - 1));
            }
            Body::Token(_) => return self.reserve_card(CardRole::Token, name, whole),
            Body::Designation { unique, .. } => {
                return self.reserve_card(CardRole::Designation { unique: *unique }, name, whole);
            }
            Body::Event { builtin: false } => {
                let kind = self.program.new_event(name);
                if kind.is_none() {
                    self.error("too-large", *span, "there are too many kinds of event");
                }
                return kind.map_or(Meaning::Broken, Meaning::Event);
            }
            Body::Event { builtin: true } => {
                self.program.events.find(name).map(|kind| Meaning::Event(EventKind(kind)))
            }
            Body::Builtin(kind) => Primitive::named(name, definition.parameters.len())
                .map(|primitive| Meaning::Primitive(*kind, primitive))
                .or_else(|| Word::builtin(name).map(Meaning::Word)),
        };
        match builtin {
            _ if !self.is_stdlib(tier) => {
                self.error("misplaced-builtin", *span, "only the stdlib can declare a `builtin`");
            }
            Some(meaning) => return meaning,
            None => self.error(
                "undefined-reference",
                *span,
                format!("no `{name}` with these parameters is built in"),
            ),
        }
        Meaning::Broken
    }

    /// Tokens and designations get their number first, because their abilities may name them.
    fn reserve_card(&mut self, role: CardRole, name: &str, span: Span) -> Meaning {
        let faces = vec![Face { name: name.into(), span, ..Face::default() }];
        self.program.cards.push(CardDef { role, layout: Layout::Normal, faces });
        Meaning::Word(Word::Definition(CardId(self.program.cards.len() as u32 - 1)))
    }

    fn declare_signature(&mut self, id: DefId) {
        let Some(syntax) = self.defs[id].syntax else { return };
        let is_event = matches!(syntax.body, Body::Event { .. });
        let mut parameters: Vec<Parameter> = Vec::new();
        for ast::Parameter { name, ty, default } in &syntax.parameters {
            if parameters.len() == MOST_PARAMETERS {
                let message = format!("a definition can have at most {MOST_PARAMETERS} parameters");
                self.error("too-large", name.span, message);
                self.defs[id].meaning = Meaning::Broken;
                break;
            }
            if parameters.iter().any(|earlier| earlier.name == name.text) {
                let message = format!("there are two parameters named `{}`", name.text);
                self.error("duplicate-parameter", name.span, message);
            }
            if is_event {
                self.intern(|p| &mut p.fields, &name.text, name.span);
                if let Some(default) = default {
                    self.error("syntax", default.span, "the field of an event has no default");
                }
            }
            let (ty, optional) = (self.resolve_type(ty), is_event || default.is_some());
            parameters.push(Parameter {
                name: name.text.as_str().into(),
                ty,
                optional,
                default: None,
            });
        }
        self.defs[id].result = match syntax.body {
            Body::Token(_) => Some(Ty::Token),
            Body::Designation { .. } => Some(Ty::Designation),
            _ => syntax.result.as_ref().map(|ty| self.resolve_type(ty)),
        };
        if let Body::Mark = syntax.body {
            parameters.push(Parameter {
                name: "of".into(),
                ty: Ty::Thing,
                optional: false,
                default: None,
            });
        }
        let wanted =
            |it: &Parameter| if is_event { Ty::filter(it.ty.clone()) } else { it.ty.clone() };
        self.defs[id].wanted = parameters.iter().map(wanted).collect();
        self.defs[id].parameters = parameters;
        self.refuse_duplicate(id);
    }

    fn refuse_duplicate(&mut self, id: DefId) {
        let def = &self.defs[id];
        let is_event = |def: &Def| matches!(def.meaning, Meaning::Event(_));
        let clashes = |other: &&Def| {
            let types = |def: &Def| def.parameters.iter().map(|p| p.ty.clone()).collect::<Vec<_>>();
            other.meaning != Meaning::Broken
                && is_event(other) == is_event(def)
                && (is_event(def) || types(other) == types(def))
        };
        let namesakes = self.tiers[def.tier][def.name.text.as_str()].iter();
        let mut earlier =
            namesakes.take_while(|other| **other < id).map(|other| &self.defs[*other]);
        if let Some(first) = earlier.find(clashes).filter(|_| def.meaning != Meaning::Broken) {
            let message = format!("`{}` is defined twice", def.name.text);
            let error = Diagnostic::error("duplicate-definition", def.name.span, message)
                .with_related(first.name.span, "first defined here")
                .with_help("definitions can share a name only if their parameters differ");
            self.report(error);
        }
    }

    /// The definitions of a name that the current item can see, in the order to try them.
    pub(super) fn lookup(&self, name: &str) -> SmallVec<[DefId; 4]> {
        let mut found = SmallVec::new();
        for namesakes in self.tiers[self.scope.tier..].iter().filter_map(|tier| tier.get(name)) {
            found.extend_from_slice(namesakes);
        }
        found
    }

    /// The definitions from the tier of the first, and the rest. Every way to read a name is
    /// tried in one tier before the next, so that no new word of the stdlib changes a script.
    pub(super) fn nearest<'d>(&self, defs: &'d [DefId]) -> (&'d [DefId], &'d [DefId]) {
        let tier = |id: &DefId| self.defs[*id].tier;
        defs.split_at(defs.chunk_by(|a, b| tier(a) == tier(b)).next().map_or(0, <[_]>::len))
    }

    /// The first tier that declares a subtype or a counter.
    pub(super) fn tier_of(&self, word: Word) -> usize {
        self.word_tiers.get(&word).copied().unwrap_or(self.tiers.len() - 1)
    }
}
