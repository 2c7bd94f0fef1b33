//! Adds a document to a program, and refuses whatever no script could have compiled to.

mod abilities;
mod definitions;
mod nodes;

use super::document::{self as doc, Document, set};
use super::export::intrinsic_fingerprint;
use super::shape::Shape;
use super::{Refusal, Stored};
use crate::ir::*;
use crate::text::{FileId, Sources, Span};
use definitions::Bound;
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

type Checked<T> = Result<T, Refusal>;

fn ill_formed<T>(cause: impl Into<String>) -> Checked<T> {
    Err(Refusal::IllFormed(cause.into()))
}

/// Says where in the document a fault is.
fn within<T>(result: Checked<T>, place: impl FnOnce() -> String) -> Checked<T> {
    result.map_err(|refusal| match refusal {
        Refusal::IllFormed(cause) => Refusal::IllFormed(format!("in {}, {cause}", place())),
        other => other,
    })
}

fn entry<'a, T>(list: &'a [T], at: u32, what: &str) -> Checked<&'a T> {
    list.get(at as usize).map_or_else(|| ill_formed(format!("there is no {what} {at}")), Ok)
}

/// Adds documents to one program.
#[derive(Default)]
pub(crate) struct Linker {
    /// By `NodeId`.
    behavior: Vec<Behavior>,
    shapes: Vec<Shape>,
}

impl Linker {
    /// Gives the document's cards, for the caller to put in their order of precedence. After a
    /// refusal the program holds some unused code, and is otherwise as it was.
    pub fn link(
        &mut self,
        Stored(document): Stored,
        program: &mut Program,
        sources: &mut Sources,
    ) -> Checked<Vec<CardDef>> {
        for node in (self.behavior.len()..program.node_count()).map(|at| NodeId(at as u32)) {
            self.behavior.push(Behavior::of(&program[node], program, &self.behavior));
            self.shapes.push(Shape::ANY);
        }
        let before = (program.keywords.len(), program.cards.len(), program.externs.len());
        let vocabulary = (program.subtypes.clone(), program.subtype_owners.clone());
        let linked = Importer::new(self, program, sources).import(document);
        if linked.is_err() {
            program.keywords.truncate(before.0);
            program.cards.early_mut().truncate(before.1);
            program.externs.truncate(before.2);
            (program.subtypes, program.subtype_owners) = vocabulary;
        }
        linked
    }
}

struct Importer<'a> {
    known: &'a mut Linker,
    program: &'a mut Program,
    sources: &'a mut Sources,
    limits: crate::Limits,
    written_by: doc::Text,
    /// What each entry of the document has become, for those that have been read.
    files: Vec<FileId>,
    links: Vec<LinkId>,
    externs: Vec<ExternId>,
    definitions: Vec<Bound>,
    nodes: Vec<NodeId>,
    abilities: Vec<AbilityId>,
    unread_abilities: std::vec::IntoIter<doc::Ability>,
    /// The defaults of standard words, each with what the program has in its place.
    defaults: BTreeMap<u32, NodeId>,
    mana: HashMap<doc::Text, Arc<Mana>>,
    /// The nodes that hold abilities, which can be measured only once every keyword is read.
    grants: Vec<NodeId>,
}

impl<'a> Importer<'a> {
    fn new(known: &'a mut Linker, program: &'a mut Program, sources: &'a mut Sources) -> Self {
        Importer {
            known,
            limits: program.limits.for_stdlib(),
            program,
            sources,
            written_by: "".into(),
            files: Vec::new(),
            links: Vec::new(),
            externs: Vec::new(),
            definitions: Vec::new(),
            nodes: Vec::new(),
            abilities: Vec::new(),
            unread_abilities: Default::default(),
            defaults: Default::default(),
            mana: HashMap::default(),
            grants: Vec::new(),
        }
    }

    fn import(mut self, document: Document) -> Checked<Vec<CardDef>> {
        self.written_by = document.written_by;
        self.files =
            document.files.iter().map(|name| self.sources.add_without_text(name)).collect();
        self.links = document.links.into_iter().map(|name| self.new_link(name.into())).collect();
        for subtype in &document.subtypes {
            let number = Subtype(intern(&mut self.program.subtypes, &subtype.name)?);
            *self.program.subtype_owners.entry(number).or_default() |= set(&subtype.types);
        }
        for counter in &document.counters {
            intern(&mut self.program.counters, counter)?;
        }
        for external in document.externs {
            self.external(external)?;
        }
        let first_keyword = self.program.keywords.len();
        self.declare(&document.definitions)?;
        self.unread_abilities = document.abilities.into_iter();
        self.read_nodes(document.nodes, &document.places)?;
        self.read_abilities(usize::MAX)?;
        let signatures = self.define(document.definitions)?;
        for keyword in (first_keyword..self.program.keywords.len()).map(|at| KeywordId(at as u32)) {
            let measured = self.measure(&[AbilityUse::Keyword(keyword, Box::default())]);
            within(measured, || format!("`{}`", self.program[keyword].about.name))?;
        }
        let mut granted = self.grants.iter().map(|node| &self.program[*node]);
        granted.try_for_each(|node| match node {
            Node::Abilities(lines) => self.measure(lines),
            _ => Ok(()),
        })?;
        for signature in &signatures {
            if let Denotes::Word(Word::Definition(card)) = signature.denotes {
                self.measure_card(&self.program[card])?;
            }
        }
        let mut cards = Vec::with_capacity(document.cards.len());
        for (at, card) in document.cards.into_iter().enumerate() {
            let card = within(self.card(card, CardRole::Card), || format!("card {at}"))?;
            self.measure_card(&card)?;
            cards.push(card);
        }
        let mut intrinsics = Vec::new();
        for (at, intrinsic) in document.intrinsics.into_iter().enumerate() {
            intrinsics.extend(within(self.intrinsic(intrinsic), || format!("intrinsic {at}"))?);
        }
        let (standard, own): (Vec<_>, Vec<_>) =
            signatures.into_iter().partition(|it| self.sources.is_stdlib(it.span));
        self.program.signatures.splice(..0, own);
        self.program.signatures.extend(standard);
        let first_new = self.program.intrinsics.len();
        self.program.intrinsics.extend(intrinsics);
        drop_repeated_intrinsics(self.program, self.sources, first_new);
        Ok(cards)
    }

    fn span(&self, doc::Place(file, line, column): doc::Place) -> Checked<Span> {
        Ok(Span::at_line(*entry(&self.files, file, "file")?, line, column))
    }

    fn new_link(&mut self, name: String) -> LinkId {
        self.program.links.push(name);
        LinkId(self.program.links.len() as u32 - 1)
    }

    fn external(&mut self, external: doc::Extern) -> Checked<()> {
        let ty = |text: &str| {
            use ExternItem::*;
            let items = [Int, Bool, Name, Player].into_iter();
            let mut all =
                items.flat_map(|item| [false, true].map(|list| ExternType { item, list }));
            let unknown = || ill_formed(format!("`{text}` cannot pass to or from a host"));
            all.find(|ty| ty.to_string() == text).map_or_else(unknown, Ok)
        };
        let external = ExternDef {
            parameters: external.parameters.iter().map(|it| ty(it)).collect::<Checked<_>>()?,
            result: external.result.as_deref().map(ty).transpose()?,
            span: self.span(external.place)?,
            name: external.name.into(),
        };
        self.externs.push(ExternId(self.program.externs.len() as u32));
        self.program.externs.push(external);
        Ok(())
    }

    fn mana(&mut self, text: doc::Text) -> Checked<Arc<Mana>> {
        if let Some(mana) = self.mana.get(&text) {
            return Ok(mana.clone());
        }
        let Some(mana) = Mana::parse(&text) else {
            return ill_formed(format!("`{text}` is not mana"));
        };
        Ok(self.mana.entry(text).or_insert(Arc::new(mana)).clone())
    }

    fn subtype(&self, name: &str) -> Checked<Subtype> {
        let unknown = || ill_formed(format!("`{name}` is not among the `subtypes`"));
        self.program.subtypes.find(name).map(Subtype).map_or_else(unknown, Ok)
    }

    fn card(&mut self, card: doc::Card, role: CardRole) -> Checked<CardDef> {
        let wanted = if card.layout == Layout::Normal { 1 } else { 2 };
        if card.faces.len() != wanted {
            return ill_formed(format!("the layout needs {wanted} of `faces`"));
        }
        let faces = card.faces.into_iter().map(|face| self.face(face)).collect::<Checked<_>>()?;
        Ok(CardDef { role, layout: card.layout, faces })
    }

    fn face(&mut self, face: doc::Face) -> Checked<Face> {
        /// More than the numbers on a `pt` line can add up to.
        const LARGEST: u64 = 1 << 48;
        if face.name.trim().is_empty() {
            return ill_formed("a face has no name");
        }
        if face.name.contains(['\n', '\r']) {
            return ill_formed("a face's name has a line break");
        }
        if face.size.is_some_and(|(p, t)| p.unsigned_abs().max(t.unsigned_abs()) > LARGEST) {
            return ill_formed("the size is too large");
        }
        Ok(Face {
            name: face.name.into(),
            mana_cost: face.mana_cost.map(|cost| self.mana(cost)).transpose()?,
            color_indicator: set(&face.color_indicator),
            supertypes: set(&face.supertypes),
            types: set(&face.types),
            subtypes: face.subtypes.iter().map(|it| self.subtype(it)).collect::<Checked<_>>()?,
            size: face.size,
            starting_counters: face.starting_counters.map(i64::from),
            abilities: self.lines(face.abilities)?,
            span: self.span(face.place)?,
        })
    }

    /// Gives nothing for one that the program has already.
    fn intrinsic(&mut self, stored: doc::Intrinsic) -> Checked<Option<Intrinsic>> {
        let new = Intrinsic {
            of: self.word(&stored.of)?,
            abilities: self.lines(stored.abilities)?,
            span: self.span(stored.place)?,
        };
        self.measure(&new.abilities)?;
        if !matches!(new.of, Word::CardType(_) | Word::Subtype(_) | Word::Counter(_)) {
            return ill_formed("`of` is not a card type, a subtype or a counter");
        }
        let is_standard = |it: &Intrinsic| self.sources.is_stdlib(it.span);
        let mut namesakes = self.program.intrinsics.iter().filter(|it| it.of == new.of);
        let is_known = stored.standard && namesakes.any(is_standard);
        Ok((!is_known).then_some(new))
    }

    fn measure_card(&self, card: &CardDef) -> Checked<()> {
        let measured = card.faces.iter().try_for_each(|face| self.measure(&face.abilities));
        within(measured, || format!("\"{}\"", card.full_name()))
    }

    fn measure(&self, lines: &[AbilityUse]) -> Checked<()> {
        let most = self.limits.keyword_abilities();
        match lines.iter().all(|line| self.program.expands_within(line, most)) {
            true => Ok(()),
            false => ill_formed(format!("a keyword stands for more than {most} abilities")),
        }
    }
}

fn intern(vocabulary: &mut Vocabulary, word: &str) -> Checked<u16> {
    vocabulary.intern(word).map_or_else(|| ill_formed("there are too many words of one kind"), Ok)
}

/// Two bundles of sets that use a third both hold its intrinsics, which must apply only once.
fn drop_repeated_intrinsics(program: &mut Program, sources: &Sources, first_new: usize) {
    let (old, new) = program.intrinsics.split_at(first_new);
    let words = |all: &[Intrinsic]| all.iter().map(|it| it.of).collect::<BTreeSet<_>>();
    let shared = &words(old) & &words(new);
    let print = |it: &Intrinsic| {
        shared.contains(&it.of).then(|| (it.of, intrinsic_fingerprint(program, sources, it)))
    };
    let known: BTreeSet<_> = old.iter().filter_map(print).collect();
    let is_repeated = |it: &Intrinsic| print(it).is_some_and(|print| known.contains(&print));
    let kept: Vec<_> = new.iter().filter(|it| !is_repeated(it)).cloned().collect();
    program.intrinsics.splice(first_new.., kept);
}
