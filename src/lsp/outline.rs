//! Lists the cards, definitions and scenarios of a file or of the open sets.

use super::built_in::is_built_in;
use super::protocol::{Answer, Lines, bytes, string};
use super::tokens::{Kind, tokens};
use super::workspace::Workspace;
use crate::scenario::parse_file;
use crate::syntax::{self, ast::*};
use crate::text::{FileId, Span, fold_name};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::ops::Range;

/// The protocol's kinds of symbol.
#[derive(Clone, Copy)]
enum Icon {
    Class = 5,
    Method = 6,
    Property = 7,
    Interface = 11,
    Function = 12,
    EnumMember = 22,
    Event = 24,
}

struct Entry {
    name: String,
    icon: Icon,
    selection: Range<usize>,
    whole: Range<usize>,
    children: Vec<Entry>,
}

impl Entry {
    fn new(name: &str, icon: Icon, selection: Span, whole: Span) -> Entry {
        // Editors refuse a symbol with no name.
        let name = if name.trim().is_empty() { "\"\"" } else { name }.to_owned();
        Entry { name, icon, selection: bytes(selection), whole: bytes(whole), children: Vec::new() }
    }

    fn to_json(&self, lines: &Lines) -> Value {
        json!({
            "name": self.name,
            "kind": self.icon as u8,
            "range": lines.range(self.whole.clone()),
            "selectionRange": lines.range(self.selection.clone()),
            "children": self.children.iter().map(|child| child.to_json(lines)).collect::<Vec<_>>(),
        })
    }
}

fn of_lines(text: &str, lines: &[Line]) -> Vec<Entry> {
    let entry = |line: &Line| match &line.kind {
        LineKind::Link(name, _) => {
            Some(Entry::new(&name.text, Icon::Property, name.span, line.span))
        }
        LineKind::Face(_, name, lines) => Some(Entry {
            children: of_lines(text, lines),
            ..Entry::new(&name.text, Icon::Class, name.span, line.span)
        }),
        LineKind::Ability(ability) => {
            let end = ability.body.as_ref().map_or(line.span.end, |body| body.span.start);
            let head: Vec<_> =
                text.get(bytes(Span { end, ..line.span }))?.split_whitespace().collect();
            Some(Entry::new(&head.join(" "), Icon::Method, ability.word.span, line.span))
        }
        _ => None,
    };
    lines.iter().filter_map(entry).collect()
}

fn of_script(text: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for item in syntax::parse(FileId(0), text, &mut Vec::new()) {
        let (name, icon, lines) = match &item.kind {
            ItemKind::Card(name, lines) => (name, Icon::Class, &lines[..]),
            ItemKind::Intrinsic(name, lines) => (name, Icon::Interface, &lines[..]),
            ItemKind::Definition(Definition { name, body, .. }) => match body {
                Body::Keyword(lines) => (name, Icon::Interface, &lines[..]),
                Body::Token(lines) | Body::Designation { lines, .. } => {
                    (name, Icon::Class, &lines[..])
                }
                Body::Event { .. } => (name, Icon::Event, &[][..]),
                Body::Mark => (name, Icon::Property, &[][..]),
                _ => (name, Icon::Function, &[][..]),
            },
            ItemKind::Subtypes(_, names) | ItemKind::Counters(names) | ItemKind::Causes(names) => {
                entries.extend(
                    names.iter().map(|it| Entry::new(&it.text, Icon::EnumMember, it.span, it.span)),
                );
                continue;
            }
            ItemKind::Broken(_) => {
                entries.extend(of_broken(text, item.span));
                continue;
            }
            _ => continue,
        };
        let children = of_lines(text, lines);
        entries.push(Entry { children, ..Entry::new(&name.text, icon, name.span, item.span) });
    }
    entries
}

/// An item keeps its place in the outline while it is being written.
fn of_broken(text: &str, span: Span) -> Option<Entry> {
    let all = tokens(text.get(bytes(span))?, false);
    let (icon, name) = match all[..] {
        [word, name, ..] if word.text == "card" && name.kind == Kind::Text => (Icon::Class, name),
        [word, name, ..]
            if name.kind == Kind::Word && syntax::layout::ITEM_WORDS.contains(&word.text) =>
        {
            (Icon::Function, name)
        }
        _ => return None,
    };
    let start = span.start as usize;
    Some(Entry::new(
        &name.name(),
        icon,
        Span::new(span.file, start + name.start, start + name.end()),
        span,
    ))
}

fn of_scenarios(text: &str) -> Vec<Entry> {
    let entries = parse_file(FileId(0), text).scenarios.into_iter().map(|scenario| {
        let whole = scenario.span.to(scenario.lines.last().map_or(scenario.span, |line| line.span));
        Entry::new(&scenario.name.text, Icon::Method, scenario.name.span, whole)
    });
    entries.collect()
}

pub(super) fn of_document(workspace: &Workspace, params: &Value) -> Answer {
    let document = workspace.document(params)?;
    let entries = if document.is_scenario { of_scenarios } else { of_script }(&document.text);
    let lines = Lines::new(&document.text);
    Ok(entries.iter().map(|entry| entry.to_json(&lines)).collect())
}

pub(super) fn of_workspace(workspace: &Workspace, params: &Value) -> Answer {
    let query = fold_name(string(params, "query")?);
    let (mut seen, mut symbols) = (HashSet::new(), Vec::new());
    let mut add = |name: &str, text: &str| -> Answer<()> {
        let mut entries = if seen.insert(name.to_owned()) { of_script(text) } else { Vec::new() };
        entries.retain(|entry| fold_name(&entry.name).contains(&query));
        if !entries.is_empty() {
            let (uri, lines) = (workspace.uri(name)?, Lines::new(text));
            symbols.extend(entries.into_iter().map(|entry| {
                let location = json!({ "uri": uri, "range": lines.range(entry.selection) });
                json!({ "name": entry.name, "kind": entry.icon as u8, "location": location })
            }));
        }
        Ok(())
    };
    for document in workspace.documents() {
        let analysis = workspace.analysis(document);
        // With no query, the built-in names would bury the set's own.
        let mut files = analysis.files().filter(|it| !query.is_empty() || !is_built_in(&it.1.name));
        files.try_for_each(|(_, file)| add(&file.name, &file.text))?;
    }
    workspace.scripts_in_roots().iter().try_for_each(|file| add(&file.name, &file.text))?;
    Ok(symbols.into())
}
