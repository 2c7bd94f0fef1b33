//! What the name at the cursor stands for, where that is declared, and where else it is written.

use super::built_in::is_built_in;
use super::protocol::{Answer, Lines};
use super::scenario::{self, Part};
use super::tokens::escaped;
use super::tokens::{Kind, Token, name_at, split_ranges, tokens};
use super::words::{about_given, is_syntax};
use super::workspace::{Analysis, Document, File, Workspace};
use crate::check::index::{Mention, Role};
use crate::syntax::ast::Name;
use crate::text::{FileId, Span, fold_name};
use serde_json::{Value, json};
use std::ops::Range;
use std::rc::Rc;

pub(super) enum Symbol {
    Name(Mention),
    /// By its place in the index's cards.
    Card(Name, Span),
    /// A label of a scenario, wherever it is written. The declaration is first.
    Label(Vec<Range<usize>>),
    Syntax,
}

pub(super) struct Found<'w> {
    pub document: &'w Document,
    pub analysis: Rc<Analysis>,
    pub symbol: Symbol,
    /// Without quotes or `#`.
    pub range: Range<usize>,
}

pub(super) struct Occurrences {
    pub file: File,
    pub ranges: Vec<Range<usize>>,
}

fn declared_as(role: Role, declared: Span) -> Mention {
    Mention { role, declared: Some(declared), ty: None }
}

pub(super) fn definition_named(
    analysis: &Analysis,
    name: &str,
    kind: Option<&str>,
) -> Option<Mention> {
    let all = &analysis.index.definitions;
    let at = all.iter().position(|it| it.name.text == name && kind.is_none_or(|k| k == it.kind))?;
    Some(declared_as(Role::Definition(at), all[at].name.span))
}

pub(super) fn counter_named(analysis: &Analysis, name: &str) -> Option<Mention> {
    analysis.index.counters.get(name).map(|span| declared_as(Role::Counter, *span))
}

pub(super) fn subtype_named(analysis: &Analysis, name: &str) -> Option<Mention> {
    let declared = analysis.index.subtypes.get(&name.replace(' ', "_"));
    declared.map(|span| declared_as(Role::Subtype, *span))
}

/// A guess for a word that the checker did not resolve, as in an item that does not parse.
pub(super) fn guess(analysis: &Analysis, word: &str) -> Option<Mention> {
    (about_given(word).map(|_| Mention { role: Role::Given, declared: None, ty: None }))
        .or_else(|| subtype_named(analysis, word))
        .or_else(|| definition_named(analysis, word, None))
        .or_else(|| definition_named(analysis, &word.to_lowercase(), Some("value")))
}

/// Each face that a name in quotes names, with where it is written: `"Fire // Ice"` has two.
pub(super) fn faces(token: &Token) -> Vec<(String, Range<usize>)> {
    let ranges = split_ranges(token.inner_text(), " // ", token.inner().start);
    token.name().split(" // ").map(fold_name).zip(ranges).collect()
}

pub(super) fn card_at(
    analysis: &Analysis,
    token: &Token,
    offset: usize,
) -> Option<(Symbol, Range<usize>)> {
    let (name, range) = faces(token).into_iter().min_by_key(|face| offset > face.1.end)?;
    let own = analysis.index.cards.iter().find(|card| fold_name(&card.0.text) == name);
    let (name, whole) = own.cloned().or_else(|| built_in_face(analysis, &name))?;
    Some((Symbol::Card(name, whole), range))
}

fn built_in_face(analysis: &Analysis, name: &str) -> Option<(Name, Span)> {
    let catalog = analysis.library.catalog();
    let faces = &catalog.program[catalog.find_face(name)?].faces;
    let face = faces.iter().find(|face| fold_name(&face.name) == name)?;
    let (written, file) = (format!("\"{}\"", escaped(&face.name)), face.span.file);
    let start = face.span.start as usize + analysis.text(face.span).find(&written)?;
    let span = Span::new(file, start, start + written.len());
    Some((Name { text: face.name.to_string(), span }, faces[0].span))
}

/// Whether quotes hold a card's name, and not a wording, a folder or a token's name.
fn names_card(tokens: &[Token], at: usize) -> bool {
    let is_passed =
        |token: &&Token| matches!(token.kind, Kind::Text | Kind::Break) || token.text == ",";
    let lead = || tokens[..at].iter().rev().find(|token| !is_passed(token));
    tokens[at].kind == Kind::Text
        && lead().is_none_or(|lead| !matches!(lead.text, "says" | "use" | "name" | "text"))
}

fn in_script(analysis: &Analysis, file: FileId, offset: usize) -> Option<(Symbol, Range<usize>)> {
    let all = tokens(&analysis.file(file).text, false);
    let at = name_at(&all, offset)?;
    let token = &all[at];
    if let Some((span, mention)) = analysis.mention(file, &token.inner()) {
        return Some((Symbol::Name(mention.clone()), analysis.file(file).range(span)));
    }
    let symbol = match token.kind {
        Kind::Text => return card_at(analysis, token, offset).filter(|_| names_card(&all, at)),
        Kind::Counter => Symbol::Name(counter_named(analysis, &token.name())?),
        _ if is_syntax(token.text) => Symbol::Syntax,
        _ => Symbol::Name(guess(analysis, token.text)?),
    };
    Some((symbol, token.inner()))
}

impl<'w> Found<'w> {
    pub fn at(workspace: &'w Workspace, params: &Value) -> Answer<Option<Self>> {
        let (document, offset) = workspace.cursor(params)?;
        let analysis = workspace.analysis(document);
        let found = match analysis.file_id(&document.name) {
            _ if document.is_scenario => scenario::symbol_at(&analysis, &document.text, offset),
            file => file.and_then(|file| in_script(&analysis, file, offset)),
        };
        Ok(found.map(|(symbol, range)| Found { document, analysis, symbol, range }))
    }

    pub fn written(&self) -> &str {
        &self.document.text[self.range.clone()]
    }

    pub fn declared(&self) -> Option<Span> {
        match &self.symbol {
            Symbol::Name(mention) => mention.declared,
            Symbol::Card(name, _) => Some(name.span),
            Symbol::Label(_) | Symbol::Syntax => None,
        }
    }

    fn card_name(&self) -> Option<String> {
        let Symbol::Card(name, _) = &self.symbol else { return None };
        Some(fold_name(&name.text))
    }

    fn in_script(&self, id: FileId) -> Vec<Range<usize>> {
        let (file, mentions) = (self.analysis.file(id), &self.analysis.index.mentions);
        if let Some(name) = self.card_name() {
            let all = tokens(&file.text, false);
            let named = (0..all.len()).filter(|at| names_card(&all, *at));
            let faces = named.flat_map(|at| faces(&all[at]));
            return faces.filter(|face| face.0 == name).map(|face| face.1).collect();
        }
        let Some(declared) = self.declared() else { return Vec::new() };
        let own = mentions.range(Span::new(id, 0, 0)..Span::new(FileId(id.0 + 1), 0, 0));
        let same = own.filter(|(_, mention)| mention.declared == Some(declared));
        let mut ranges: Vec<_> = same.map(|(span, _)| file.range(*span)).collect();
        if declared.file == id
            && matches!(&self.symbol, Symbol::Name(it) if matches!(it.role, Role::Parameter | Role::Field))
        {
            ranges.extend(gaps_in_wordings(&file.text, file.range(declared)));
            ranges.sort_by_key(|range| range.start);
        }
        ranges
    }

    fn in_scenario(&self, text: &str) -> Vec<Range<usize>> {
        let (card, mut ranges) = (self.card_name(), Vec::new());
        for (token, part) in scenario::parts(text) {
            match (&self.symbol, part) {
                (Symbol::Card(..), Part::Card) => {
                    let faces = faces(&token).into_iter();
                    ranges.extend(faces.filter(|it| Some(&it.0) == card.as_ref()).map(|it| it.1));
                }
                (Symbol::Name(Mention { declared: Some(declared), .. }), _) => {
                    let meant = scenario::mention(&self.analysis, &token, part);
                    ranges.extend(
                        meant.filter(|it| it.declared == Some(*declared)).map(|_| token.inner()),
                    );
                }
                _ => {}
            }
        }
        ranges
    }

    fn in_document(&self) -> Vec<Range<usize>> {
        match (&self.symbol, self.analysis.file_id(&self.document.name)) {
            (Symbol::Label(ranges), _) => ranges.clone(),
            (_, Some(id)) => self.in_script(id),
            (_, None) => self.in_scenario(&self.document.text),
        }
    }

    /// In the set's scripts and scenarios, and in the built-in scripts if it is one of theirs.
    pub fn occurrences(&self, workspace: &Workspace) -> Answer<Vec<Occurrences>> {
        let occurrences = |name: &str, text: &str, ranges: Vec<Range<usize>>| {
            let file = || File { name: name.to_owned(), text: text.to_owned() };
            (!ranges.is_empty()).then(|| Occurrences { file: file(), ranges })
        };
        let Some(declared) = self.declared() else {
            let Document { name, text, .. } = self.document;
            return Ok(Vec::from_iter(occurrences(name, text, self.in_document())));
        };
        let is_own = !is_built_in(&self.analysis.file(declared.file).name);
        let mut all = Vec::new();
        for (id, file) in self.analysis.files() {
            if !(is_own && self.card_name().is_some() && is_built_in(&file.name)) {
                all.extend(occurrences(&file.name, &file.text, self.in_script(id)));
            }
        }
        for File { name, text } in workspace.scenarios(self.document)? {
            all.extend(occurrences(&name, &text, self.in_scenario(&text)));
        }
        Ok(all)
    }
}

/// Where the `says` clause after a parameter has it in `{ }`.
fn gaps_in_wordings(text: &str, parameter: Range<usize>) -> Vec<Range<usize>> {
    let name = &text[parameter.clone()];
    let mut after = tokens(text, false).into_iter().filter(|it| it.start >= parameter.end);
    let mut depth = 1;
    after.by_ref().find(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    });
    let head = after.take_while(|token| {
        !matches!(token.text, "{" | "=" | "(")
            && !crate::syntax::layout::ITEM_WORDS.contains(&token.text)
    });
    let mut gaps = Vec::new();
    for wording in head.filter(|token| token.kind == Kind::Text) {
        for (at, _) in wording.text.match_indices('{') {
            let rest = wording.text[at + 1..].strip_prefix(name);
            if rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
            {
                gaps.push(wording.start + at + 1..wording.start + at + 1 + name.len());
            }
        }
    }
    gaps
}

pub(super) fn definition(workspace: &Workspace, params: &Value) -> Answer {
    let Some(found) = Found::at(workspace, params)? else { return Ok(Value::Null) };
    match (&found.symbol, found.declared()) {
        (Symbol::Label(ranges), _) => {
            let range = Lines::new(&found.document.text).range(ranges[0].clone());
            Ok(json!({ "uri": found.document.uri, "range": range }))
        }
        (_, Some(span)) => workspace.location(&found.analysis, span),
        (_, None) => Ok(Value::Null),
    }
}

pub(super) fn references(workspace: &Workspace, params: &Value) -> Answer {
    let Some(found) = Found::at(workspace, params)? else { return Ok(Value::Null) };
    let declaration = match &found.symbol {
        _ if params["context"]["includeDeclaration"] != false => None,
        Symbol::Label(ranges) => Some((&found.document.name, ranges[0].clone())),
        _ => found.declared().map(|span| {
            let file = found.analysis.file(span.file);
            (&file.name, file.range(span))
        }),
    };
    let mut all = found.occurrences(workspace)?;
    all.sort_by_key(|it| is_built_in(&it.file.name));
    let mut locations = Vec::new();
    for Occurrences { file, mut ranges } in all {
        if let Some((_, declared)) = declaration.as_ref().filter(|it| *it.0 == file.name) {
            ranges.retain(|range| !declared.contains(&range.start));
        }
        let (uri, lines) = (workspace.uri(&file.name)?, Lines::new(&file.text));
        locations
            .extend(ranges.into_iter().map(|it| json!({ "uri": uri, "range": lines.range(it) })));
    }
    Ok(locations.into())
}

pub(super) fn highlights(workspace: &Workspace, params: &Value) -> Answer {
    let Some(found) = Found::at(workspace, params)? else { return Ok(Value::Null) };
    let lines = Lines::new(&found.document.text);
    Ok(found.in_document().into_iter().map(|it| json!({ "range": lines.range(it) })).collect())
}
