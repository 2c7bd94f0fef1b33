//! What each name stands for, recorded while checking when an editor asks for it.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the language server reads it"))]

use super::Checker;
use super::cursor::{Insight, Probe};
use super::declare::{Def, DefId, Meaning};
use super::overloads::Given;
use super::types::{PLURALS, SIMPLE, Ty};
use crate::syntax::ast::{Item, ItemKind, LineKind, Name};
use crate::syntax::cache::ParseCache;
use crate::text::{FileId, Sources, Span};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Index {
    pub definitions: Vec<Definition>,
    /// Declarations and uses, by where they are written.
    pub mentions: BTreeMap<Span, Mention>,
    /// Where each is first declared. Subtypes are spelt as in code, with `_` for a space.
    pub subtypes: BTreeMap<String, Span>,
    pub counters: BTreeMap<String, Span>,
    /// Every face, sound or not, with the whole of its card. The first of a name wins.
    pub cards: Vec<(Name, Span)>,
    /// A file's name and an offset in it. With one, only the card there is checked.
    pub cursor: Option<(String, usize)>,
    pub insight: Insight,
    pub parsed: ParseCache,
}

#[derive(Clone)]
pub(crate) struct Mention {
    pub role: Role,
    /// Two mentions are of the same thing if this is equal.
    pub declared: Option<Span>,
    pub ty: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// By its place in `Index::definitions`.
    Definition(usize),
    Parameter,
    Variable,
    Link,
    Field,
    /// A name that the language gives, such as `this` or `event`.
    Given,
    Subtype,
    Counter,
    Type,
}

pub(crate) struct Definition {
    pub name: Name,
    /// The word that starts it, such as `action`.
    pub kind: &'static str,
    pub parameters: Vec<Parameter>,
    pub result: Option<String>,
    pub doc: String,
}

pub(crate) struct Parameter {
    pub name: String,
    pub ty: String,
    pub default: Option<Span>,
    pub optional: bool,
}

pub(super) struct Recorder<'a> {
    pub index: Index,
    pub probe: Option<Probe<'a>>,
}

impl Recorder<'_> {
    pub fn new(index: Index, sources: &Sources, mut files: impl Iterator<Item = FileId>) -> Self {
        let probe = index.cursor.as_ref().and_then(|(name, offset)| {
            let file = files.find(|file| sources.file(*file).name == *name)?;
            Some(Probe::new(Span::new(file, *offset, *offset)))
        });
        Recorder { index, probe }
    }
}

pub(crate) fn type_names() -> impl Iterator<Item = &'static str> {
    let plain = SIMPLE.iter().chain(PLURALS).map(|row| row.0);
    plain.chain(["List", "Filter", "Event", "Pattern"])
}

fn kind_of(def: &Def) -> &'static str {
    match def.syntax {
        Some(syntax) => syntax.body.word(),
        None if def.meaning == Meaning::Broken => "definition",
        None => "cause",
    }
}

impl<'a> Checker<'a> {
    pub(super) fn note(&mut self, at: Span, role: Role, declared: Option<Span>, ty: Option<&Ty>) {
        let ty = ty.filter(|ty| self.recorder.is_some() && **ty != Ty::Error);
        let ty = ty.map(|ty| self.show(ty));
        if let Some(recorder) = &mut self.recorder {
            recorder.index.mentions.insert(at, Mention { role, declared, ty });
        }
    }

    pub(super) fn note_declared(&mut self, name: &Name, role: Role, ty: &Ty) {
        self.note(name.span, role, Some(name.span), Some(ty));
    }

    pub(super) fn note_definition(&mut self, at: Span, id: DefId) {
        self.note(at, Role::Definition(id), Some(self.defs[id].name.span), None);
    }

    /// The role of a variable. One that nothing declares by name, such as `it`, is given.
    pub(super) fn role_declared_at(&self, span: Span) -> Role {
        let mention = self.recorder.as_ref().and_then(|it| it.index.mentions.get(&span));
        mention.filter(|mention| mention.declared == Some(span)).map_or(Role::Given, |it| it.role)
    }

    /// Notes a bare name, if it is a variable, a link or a field of a candidate.
    pub(super) fn note_local(&mut self, name: &Name) {
        if self.recorder.is_none() {
            return;
        }
        if let Some(at) = self.variable(&name.text) {
            let variable = self.scope.variables[at].clone();
            let role = self.role_declared_at(variable.span);
            let declared = (role != Role::Given).then_some(variable.span);
            self.note(name.span, role, declared, Some(&variable.ty));
        } else if let Some(at) = self.link(&name.text) {
            let (declared, ty) = (self.scope.links[at].name.span, self.scope.links[at].ty.clone());
            self.note(name.span, Role::Link, Some(declared), Some(&ty));
        } else {
            for (_, subject) in self.scope.candidates.clone() {
                self.note_field(&subject, name);
            }
        }
    }

    pub(super) fn note_field(&mut self, event: &Ty, name: &Name) {
        if self.recorder.is_some()
            && let (Ty::Event(kinds), Some((_, ty))) = (event, self.field(event, &name.text))
        {
            let id = kinds.first().and_then(|kind| self.events.get(kind));
            let declared = id.and_then(|id| self.parameter_span(*id, &name.text));
            self.note(name.span, Role::Field, declared, Some(&ty));
        }
    }

    fn parameter_span(&self, id: DefId, name: &str) -> Option<Span> {
        let mut names = self.defs[id].syntax?.parameters.iter().map(|written| &written.name);
        names.find(|written| written.text == name).map(|written| written.span)
    }

    /// Notes the name of a call, and the labels of its arguments.
    pub(super) fn note_call(&mut self, name: &Name, id: DefId, given: &[Given]) {
        if self.recorder.is_none() {
            return;
        }
        self.note_definition(name.span, id);
        // The checker's own arguments are labelled with the span of the name.
        for (label, at) in given.iter().filter_map(Given::label).filter(|g| g.1 != name.span) {
            if let Some(declared) = self.parameter_span(id, label) {
                let ty = self.defs[id].parameters.iter().find(|p| p.name == label);
                let ty = ty.map(|parameter| parameter.ty.clone());
                self.note(at, self.role_declared_at(declared), Some(declared), ty.as_ref());
            }
        }
    }

    pub(super) fn note_subtype(&mut self, at: Span, word: &str) {
        if let Some(recorder) = &self.recorder {
            let word = word.replace(' ', "_").replace('’', "'");
            self.note(at, Role::Subtype, recorder.index.subtypes.get(&word).copied(), None);
        }
    }

    /// `at` may include the `#`, which is no part of the name.
    pub(super) fn note_counter(&mut self, at: Span, word: &str) {
        if let Some(recorder) = &self.recorder {
            let at = Span { start: at.end.saturating_sub(word.len() as u32), ..at };
            self.note(at, Role::Counter, recorder.index.counters.get(word).copied(), None);
        }
    }

    pub(super) fn note_declarations(&mut self, tiers: &[Vec<Item>]) {
        let Some(Recorder { index, .. }) = &mut self.recorder else { return };
        for item in tiers.iter().rev().flatten() {
            let (names, role, first) = match &item.kind {
                ItemKind::Subtypes(_, names) => (names, Role::Subtype, &mut index.subtypes),
                ItemKind::Counters(names) => (names, Role::Counter, &mut index.counters),
                _ => continue,
            };
            for name in names {
                let declared = Some(*first.entry(name.text.clone()).or_insert(name.span));
                index.mentions.insert(name.span, Mention { role, declared, ty: None });
            }
        }
        for item in tiers.iter().flatten() {
            let ItemKind::Card(front, lines) = &item.kind else { continue };
            let backs = lines.iter().filter_map(|line| match &line.kind {
                LineKind::Face(_, name, _) => Some(name),
                _ => None,
            });
            let faces = [front].into_iter().chain(backs);
            index.cards.extend(faces.map(|name| (name.clone(), item.span)));
        }
        for id in 0..self.defs.len() {
            let def = &self.defs[id];
            let is_event = matches!(def.meaning, Meaning::Event(_));
            let role = if is_event { Role::Field } else { Role::Parameter };
            let written = def.syntax.map_or(&[][..], |syntax| &syntax.parameters);
            for (written, parameter) in written.iter().zip(def.parameters.clone()) {
                self.note_declared(&written.name, role, &parameter.ty);
            }
            self.note_definition(self.defs[id].name.span, id);
        }
    }

    pub(super) fn finish_index(&mut self) -> Option<Index> {
        let Recorder { mut index, probe } = self.recorder.take()?;
        index.definitions = self.defs.iter().map(|def| self.definition_for_index(def)).collect();
        if let Some(probe) = probe {
            index.insight = self.insight(probe, &index);
        }
        Some(index)
    }

    fn definition_for_index(&self, def: &Def) -> Definition {
        let written = def.syntax.map_or(&[][..], |syntax| &syntax.parameters);
        let parameters = def.parameters.iter().enumerate().map(|(at, parameter)| Parameter {
            name: parameter.name.to_string(),
            ty: self.show(&parameter.ty),
            default: written.get(at).and_then(|it| it.default.as_ref()).map(|value| value.span),
            optional: parameter.optional,
        });
        let result = def.result.as_ref().filter(|ty| !matches!(ty, Ty::Unit | Ty::Error));
        Definition {
            name: Name::clone(&def.name),
            kind: kind_of(def),
            parameters: parameters.collect(),
            result: result.map(|ty| self.show(ty)),
            doc: def.doc.to_owned(),
        }
    }
}
