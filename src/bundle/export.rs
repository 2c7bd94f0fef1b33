//! Writes down some cards of a program, and what they use, in the order that they use it. So the
//! result depends on nothing else in the program.

mod code;
mod fingerprint;

pub(crate) use fingerprint::fingerprint;
pub(super) use fingerprint::intrinsic_fingerprint;

use super::Stored;
use super::document::{self as doc, Document, names};
use crate::ir::*;
use crate::text::{FileId, Sources, Span};
use foldhash::HashMap;
use std::collections::{BTreeSet, VecDeque};

/// What goes with the cards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Every definition.
    Whole,
    /// The definitions that they use.
    Used,
    /// Only what decides how they play, with the standard library's words as mere names.
    Meaning,
}

pub(crate) fn export(
    program: &Program,
    sources: &Sources,
    cards: impl Iterator<Item = CardId>,
    extent: Extent,
) -> Stored {
    let mut exporter = Exporter::new(program, sources, extent);
    if extent == Extent::Whole {
        (0..program.signatures.len()).for_each(|signature| _ = exporter.reserve(signature));
    }
    for card in cards {
        let card = exporter.card(&program[card]);
        exporter.document.cards.push(card);
    }
    exporter.finish()
}

struct Exporter<'a> {
    program: &'a Program,
    sources: &'a Sources,
    extent: Extent,
    document: Document,
    signatures: HashMap<Denotes, usize>,
    /// What has been given an index so far. Definitions go by their signature's index.
    nodes: HashMap<NodeId, u32>,
    abilities: HashMap<AbilityId, u32>,
    definitions: HashMap<usize, u32>,
    defaults: HashMap<FunctionId, u32>,
    links: HashMap<LinkId, u32>,
    externs: HashMap<ExternId, u32>,
    files: HashMap<FileId, u32>,
    /// The signatures that have an index, but whose definition is yet to be filled in.
    waiting: VecDeque<usize>,
    mentioned: BTreeSet<Word>,
    intrinsics_left: Vec<&'a Intrinsic>,
}

impl<'a> Exporter<'a> {
    fn new(program: &'a Program, sources: &'a Sources, extent: Extent) -> Self {
        let signatures = program.signatures.iter().enumerate();
        Exporter {
            program,
            sources,
            extent,
            document: Document::default(),
            signatures: signatures.map(|(at, signature)| (signature.denotes, at)).collect(),
            nodes: HashMap::default(),
            abilities: HashMap::default(),
            definitions: HashMap::default(),
            defaults: HashMap::default(),
            links: HashMap::default(),
            externs: HashMap::default(),
            files: HashMap::default(),
            waiting: VecDeque::new(),
            mentioned: BTreeSet::new(),
            intrinsics_left: program.intrinsics.iter().collect(),
        }
    }

    fn finish(mut self) -> Stored {
        loop {
            if let Some(signature) = self.waiting.pop_front() {
                self.define(signature);
            } else if let Some(at) = self.intrinsics_left.iter().position(|it| self.needs(it)) {
                let intrinsic = self.intrinsics_left.remove(at);
                self.intrinsic(intrinsic);
            } else {
                break;
            }
        }
        let Exporter { program, extent, mut document, .. } = self;
        if extent != Extent::Meaning {
            let subtype = |(number, name): (u16, &str)| doc::Subtype {
                name: name.into(),
                types: names(program.owners_of(Subtype(number))),
            };
            document.subtypes = (0..=u16::MAX).zip(program.subtypes.words()).map(subtype).collect();
            document.counters = program.counters.words().map(Into::into).collect();
            (document.format, document.version) = (doc::FORMAT.into(), doc::VERSION);
            document.written_by = env!("CARGO_PKG_VERSION").into();
            document.whole_stdlib = extent == Extent::Whole;
            drop_common_folder(&mut document.files);
        }
        Stored(document)
    }

    fn needs(&self, intrinsic: &Intrinsic) -> bool {
        self.extent != Extent::Meaning
            || !self.sources.is_stdlib(intrinsic.span) && self.mentioned.contains(&intrinsic.of)
    }

    fn intrinsic(&mut self, intrinsic: &Intrinsic) {
        let stored = doc::Intrinsic {
            of: self.word(intrinsic.of),
            standard: self.sources.is_stdlib(intrinsic.span),
            abilities: self.lines(&intrinsic.abilities),
            place: self.place(intrinsic.span),
        };
        self.document.intrinsics.push(stored);
    }

    fn place(&mut self, span: Span) -> doc::Place {
        if self.extent == Extent::Meaning {
            return doc::Place::default();
        }
        let (source, files) = (self.sources.file(span.file), &mut self.document.files);
        let file = *self.files.entry(span.file).or_insert_with(|| {
            files.push(source.name.replace(std::path::MAIN_SEPARATOR, "/").into());
            files.len() as u32 - 1
        });
        let (line, column) = source.line_and_column(span);
        doc::Place(file, line as u32, column as u32)
    }

    /// A name that means nothing to a game.
    fn label(&self, name: &str) -> doc::Text {
        if self.extent == Extent::Meaning { "" } else { name }.into()
    }

    fn card(&mut self, card: &CardDef) -> doc::Card {
        let faces = card.faces.iter().map(|face| self.face(face)).collect();
        doc::Card { layout: card.layout, faces }
    }

    fn face(&mut self, face: &Face) -> doc::Face {
        let subtypes = face.subtypes.iter().map(|it| Word::Subtype(*it));
        self.mentioned.extend(face.types.iter().map(Word::CardType).chain(subtypes));
        let subtypes = face.subtypes.iter().map(|it| self.program.subtypes.word(it.0).into());
        doc::Face {
            name: (*face.name).into(),
            mana_cost: face.mana_cost.as_ref().map(|cost| cost.spelt_out().into()),
            color_indicator: names(face.color_indicator),
            supertypes: names(face.supertypes),
            types: names(face.types),
            subtypes: subtypes.collect(),
            size: face.size,
            starting_counters: face.starting_counters.map(narrow),
            abilities: self.lines(&face.abilities),
            place: self.place(face.span),
        }
    }

    fn signature_of(&self, denotes: Denotes) -> usize {
        *self.signatures.get(&denotes).expect("sound code uses only sound definitions")
    }

    fn is_mere_name(&self, signature: usize) -> bool {
        let signature = &self.program.signatures[signature];
        self.extent == Extent::Meaning
            && (self.sources.is_stdlib(signature.span)
                || matches!(signature.denotes, Denotes::Primitive(..)))
    }

    fn definition(&mut self, denotes: Denotes) -> u32 {
        self.reserve(self.signature_of(denotes))
    }

    /// Definitions can name one another in a ring, so each has its index before its meaning.
    fn reserve(&mut self, signature: usize) -> u32 {
        if let Some(index) = self.definitions.get(&signature) {
            return *index;
        }
        let index = self.push_definition(&self.program.signatures[signature].name, None);
        self.definitions.insert(signature, index);
        if !self.is_mere_name(signature) {
            self.waiting.push_back(signature);
        }
        index
    }

    /// A parameter's `default`, or else a stand-in for `define` to replace. A mere name stays a
    /// stand-in, so fingerprints rest on how one is written.
    fn push_definition(&mut self, name: &str, default: Option<(u32, doc::Place)>) -> u32 {
        self.document.definitions.push(doc::Definition {
            name: name.into(),
            standard: default.is_none(),
            meaning: default.map_or(doc::Meaning::Mark, |(body, _)| doc::Meaning::Default(body)),
            parameters: Vec::new(),
            result: None,
            doc: "".into(),
            says: Vec::new(),
            place: default.map(|(_, place)| place).unwrap_or_default(),
        });
        self.document.definitions.len() as u32 - 1
    }

    fn define(&mut self, at: usize) {
        let (program, is_brief) = (self.program, self.extent == Extent::Meaning);
        let signature = &program.signatures[at];
        let meaning = match signature.denotes {
            Denotes::Function(kind, function) => {
                doc::Meaning::Function { kind, body: self.node(program[function].body) }
            }
            Denotes::Primitive(kind, _) => doc::Meaning::Primitive(kind),
            Denotes::Keyword(id) => doc::Meaning::Keyword(self.lines(&program[id].abilities)),
            Denotes::Event(kind) => doc::Meaning::Event { builtin: kind.is_builtin() },
            Denotes::Mark(_) => doc::Meaning::Mark,
            Denotes::Word(Word::Definition(id)) => match program[id].role {
                CardRole::Designation { unique } => {
                    doc::Meaning::Designation { unique, card: self.card(&program[id]) }
                }
                _ => doc::Meaning::Token(self.card(&program[id])),
            },
            Denotes::Word(word) => doc::Meaning::Word(self.word(word)),
        };
        let parameters = signature.inputs.iter().filter(|_| !is_brief).map(|it| doc::Parameter {
            name: it.name.as_str().into(),
            ty: it.ty.as_str().into(),
            default: it.default.map(|node| self.node(node)),
        });
        let parameters = parameters.collect();
        let is_function = matches!(signature.denotes, Denotes::Function(..));
        let says = signature.says.iter().filter(|_| !is_brief);
        let definition = doc::Definition {
            name: if is_function { self.label(&signature.name) } else { (*signature.name).into() },
            standard: self.sources.is_stdlib(signature.span),
            meaning,
            parameters,
            result: signature.gives.as_deref().filter(|_| !is_brief).map(Into::into),
            doc: self.label(&signature.doc),
            says: says.map(|form| form.as_str().into()).collect(),
            place: self.place(signature.span),
        };
        self.document.definitions[self.definitions[&at] as usize] = definition;
    }
}

/// No number that a script can write is changed by this.
fn narrow(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// The same scripts give the same bytes, wherever they are and however their path was typed.
fn drop_common_folder(files: &mut [doc::Text]) {
    let is_own = |name: &str| !name.starts_with(crate::text::BUILT_IN);
    let Some(first) = files.iter().find(|name| is_own(name)) else { return };
    let is_common =
        |at: &usize| files.iter().all(|it| !is_own(it) || it.starts_with(&first[..*at]));
    let Some(common) = first.rmatch_indices('/').map(|(at, _)| at + 1).find(is_common) else {
        return;
    };
    files.iter_mut().filter(|name| is_own(name)).for_each(|name| *name = name[common..].into());
}
