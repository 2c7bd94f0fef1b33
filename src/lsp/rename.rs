//! Renames something everywhere, or says why that would not be safe.

use super::built_in::is_built_in;
use super::protocol::{Answer, Code, Fault, Lines, string};
use super::scenario::{self, Part};
use super::symbol::{Found, Occurrences, Symbol};
use super::tokens::{Kind, escaped, tokens};
use super::workspace::{Analysis, Workspace};
use crate::check::index::Role;
use crate::syntax;
use crate::text::{Location, Severity, Span, fold_name};
use serde_json::{Map, Value, json};

fn refusal(reason: impl Into<String>) -> Fault {
    Code::RequestFailed.because(reason)
}

fn renameable<'w>(workspace: &'w Workspace, params: &Value) -> Answer<Found<'w>> {
    let found = Found::at(workspace, params)?.ok_or_else(|| refusal("there is no name here"))?;
    let name = found.written();
    match found.declared().map(|span| &found.analysis.file(span.file).name) {
        _ if matches!(found.symbol, Symbol::Label(_)) => Ok(found),
        None => Err(refusal(format!("`{name}` is part of the language"))),
        Some(file) if is_built_in(file) => Err(refusal(format!("`{name}` is built in"))),
        Some(_) => Ok(found),
    }
}

pub(super) fn prepare(workspace: &Workspace, params: &Value) -> Answer {
    let found = renameable(workspace, params)?;
    Ok(Lines::new(&found.document.text).range(found.range))
}

pub(super) fn rename(workspace: &Workspace, params: &Value) -> Answer {
    let wanted = string(params, "newName")?.trim();
    let found = renameable(workspace, params)?;
    if let Some(reason) = found.analysis.scripts.unread.first() {
        return Err(refusal(reason));
    }
    let new = spelling(&found, wanted)?;
    let all = found.occurrences(workspace)?;
    if all.iter().any(|it| is_built_in(&it.file.name)) {
        return Err(refusal(format!("a built-in script uses `{}`", found.written())));
    }
    if let Some(place) = unresolved_use(&found) {
        let old = found.written();
        return Err(refusal(format!(
            "mend the error around {place} first: it hides a use of `{old}`"
        )));
    }
    keeps_meaning(workspace, &found.analysis, &all, &new)?;
    let mut changes = Map::new();
    for Occurrences { file, ranges } in all {
        let lines = Lines::new(&file.text);
        let edits = ranges.into_iter().map(|range| lines.edit(range, &new));
        changes.insert(workspace.uri(&file.name)?, edits.collect());
    }
    Ok(json!({ "changes": changes }))
}

/// The new name as it is written, if it can be one.
fn spelling(found: &Found, wanted: &str) -> Answer<String> {
    let is_label = matches!(found.symbol, Symbol::Label(_));
    let taken = || Err(refusal(format!("the name `{wanted}` is taken")));
    if let Symbol::Card(own, _) = &found.symbol {
        let (cards, folded) = (&found.analysis.index.cards, fold_name(wanted));
        if wanted.is_empty() || wanted.contains(char::is_control) || wanted.contains("//") {
            return Err(refusal("the name of a card's face is one line of text, with no `//`"));
        }
        let clashes = cards.iter().any(|(other, _)| fold_name(&other.text) == folded)
            || found.analysis.library.catalog().find_face(wanted).is_some();
        let is_same = fold_name(&own.text) == folded;
        return if clashes && !is_same { taken() } else { Ok(escaped(wanted)) };
    }
    if !matches!(tokens(wanted, is_label)[..], [only] if only.kind == Kind::Word) {
        return Err(refusal(format!("`{wanted}` is not a name: use letters, digits and `_`")));
    }
    let is_taken = wanted != found.written()
        && is_label
        && (scenario::around(&found.document.text, found.range.start).iter()).any(
            |(token, part)| token.text == wanted && matches!(part, Part::Label | Part::Player),
        );
    if is_taken { taken() } else { Ok(wanted.to_owned()) }
}

/// A word that may be a use, in an item where an error kept the checker from saying.
fn unresolved_use(found: &Found) -> Option<Location> {
    let (Symbol::Name(mention), analysis) = (&found.symbol, &found.analysis) else { return None };
    let declared = mention.declared?;
    let holds =
        |item: Span, it: Span| it.file == item.file && (item.start..=item.end).contains(&it.start);
    let errors = analysis.problems.list.iter().filter(|it| it.severity == Severity::Error);
    let errors: Vec<_> = errors.map(|error| error.span).collect();
    for (id, file) in analysis.files().filter(|(id, _)| errors.iter().any(|it| it.file == *id)) {
        let (items, all) =
            (syntax::parse(id, &file.text, &mut Vec::new()), tokens(&file.text, false));
        for (at, token) in all.iter().enumerate() {
            if token.kind == Kind::Text
                || token.text.trim_start_matches('#') != analysis.text(declared)
                || analysis.mention(id, &token.inner()).is_some()
            {
                continue;
            }
            let span = Span::new(id, token.start, token.end());
            let Some(item) = items.iter().rfind(|item| holds(item.span, span)) else { continue };
            let is_label = all.get(at + 1).is_some_and(|next| next.text == ":");
            let is_in_reach = match mention.role {
                Role::Variable | Role::Link => holds(item.span, declared),
                Role::Parameter => holds(item.span, declared) || is_label,
                _ => true,
            };
            if is_in_reach && errors.iter().any(|error| holds(item.span, *error)) {
                return Some(Location::of(span, analysis.library.sources()));
            }
        }
    }
    None
}

/// Checks the renamed scripts: no error may be new, and every name must stand for what it did.
fn keeps_meaning(
    workspace: &Workspace,
    before: &Analysis,
    all: &[Occurrences],
    new: &str,
) -> Answer<()> {
    let mut scripts = before.scripts.clone();
    for Occurrences { file, ranges } in all {
        let mut text = file.text.clone();
        ranges.iter().rev().for_each(|range| text.replace_range(range.clone(), new));
        scripts.replace(&file.name, text);
    }
    let after = workspace.analyse(scripts, None);
    let errors = |analysis: &Analysis| -> Vec<String> {
        let errors = analysis.problems.list.iter().filter(|it| it.severity == Severity::Error);
        errors.map(|error| error.message.clone()).collect()
    };
    let (old_errors, new_errors) = (errors(before), errors(&after));
    if new_errors.len() > old_errors.len() {
        let first = new_errors.iter().find(|it| !old_errors.contains(it)).unwrap_or(&new_errors[0]);
        return Err(refusal(format!("that name would cause an error: {first}")));
    }
    if bindings(before) != bindings(&after) {
        return Err(refusal(format!(
            "`{new}` already means something, and the two would be mixed up"
        )));
    }
    Ok(())
}

/// For each name in order, the number of the name that declares it.
fn bindings(analysis: &Analysis) -> Vec<Option<usize>> {
    let mentions = &analysis.index.mentions;
    let spans: Vec<_> = mentions.keys().copied().collect();
    mentions.values().map(|mention| spans.binary_search(&mention.declared?).ok()).collect()
}
