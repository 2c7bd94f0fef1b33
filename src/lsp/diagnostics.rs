//! Problems as an editor shows them, and their quick fixes.

use super::built_in::is_built_in;
use super::protocol::{Answer, Lines, bytes};
use super::workspace::{Analysis, Document, Workspace};
use crate::scenario::ScenarioFile;
use crate::text::{Diagnostic, Diagnostics, Severity, Sources, Span};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What the editor was last told about each file, by URI.
#[derive(Default)]
pub(super) struct Published(BTreeMap<String, Value>);

fn of_script(analysis: &Analysis, name: &str) -> Diagnostics {
    let Diagnostics { sources, list } = &analysis.problems;
    let own = list.iter().filter(|problem| sources.file(problem.span.file).name == name);
    Diagnostics { sources: sources.clone(), list: own.cloned().collect() }
}

fn problems_of(analysis: &Analysis, document: &Document) -> Diagnostics {
    if document.is_scenario {
        ScenarioFile::parse(&document.name, document.text.as_bytes()).check(&analysis.library)
    } else {
        of_script(analysis, &document.name)
    }
}

fn to_json(workspace: &Workspace, sources: &Sources, lines: &Lines, problem: &Diagnostic) -> Value {
    let mut message = problem.message.clone();
    message.extend(problem.label.iter().map(|label| format!("\n{label}")));
    message.extend(problem.help.iter().map(|help| format!("\nhelp: {help}")));
    let related = problem.related.iter().filter_map(|(span, label)| {
        let file = sources.file(span.file);
        let (uri, range) = (workspace.uri(&file.name).ok()?, Lines::of(file).range(bytes(*span)));
        Some(json!({ "location": { "uri": uri, "range": range }, "message": label }))
    });
    json!({
        "range": lines.range(bytes(problem.span)),
        "severity": if problem.severity == Severity::Error { 1 } else { 2 },
        "code": problem.code,
        "source": "cardscript",
        "message": message,
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

fn list(workspace: &Workspace, problems: &Diagnostics, text: &str) -> Vec<Value> {
    let lines = Lines::new(text);
    problems.list.iter().map(|it| to_json(workspace, &problems.sources, &lines, it)).collect()
}

impl Published {
    /// Checks the sets of the open documents, and gives a notification for each file with news.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<Value> {
        let mut now = BTreeMap::new();
        for document in workspace.documents().filter(|it| !is_built_in(&it.name)) {
            let analysis = workspace.analysis(document);
            let mut found = list(workspace, &problems_of(&analysis, document), &document.text);
            found.extend(analysis.scripts.unread.iter().map(|reason| {
                let range = Lines::new("").range(0..0);
                json!({ "range": range, "severity": 1, "source": "cardscript", "message": reason })
            }));
            let Document { uri, version, .. } = document;
            now.insert(
                uri.clone(),
                json!({ "uri": uri, "version": version, "diagnostics": found }),
            );
            // A change to a definition can break a card in a file that is not open.
            for file in
                analysis.scripts.tiers[0].iter().filter(|it| workspace.opened(&it.name).is_none())
            {
                let problems = of_script(&analysis, &file.name);
                if let (false, Ok(uri)) = (problems.is_empty(), workspace.uri(&file.name)) {
                    now.entry(uri).or_insert_with_key(|uri| {
                        json!({ "uri": uri, "diagnostics": list(workspace, &problems, &file.text) })
                    });
                }
            }
        }
        let before = std::mem::replace(&mut self.0, now);
        let gone = before.keys().filter(|uri| !self.0.contains_key(*uri));
        let news = self.0.iter().filter(|(uri, params)| before.get(*uri) != Some(params));
        let cleared = gone.map(|uri| json!({ "uri": uri, "diagnostics": [] }));
        cleared.chain(news.map(|(_, params)| params.clone())).collect()
    }
}

pub(super) fn code_actions(workspace: &Workspace, params: &Value) -> Answer {
    let document = workspace.document(params)?;
    let lines = Lines::new(&document.text);
    let asked = lines.offsets(params)?;
    let problems = problems_of(&workspace.analysis(document), document);
    let edit = |edits: &[(Span, String)]| {
        let edits: Vec<_> =
            edits.iter().map(|(span, text)| lines.edit(bytes(*span), text)).collect();
        json!({ "changes": { &document.uri: edits } })
    };
    let (mut actions, mut safe) = (Vec::new(), Vec::<(Span, String)>::new());
    for problem in &problems.list {
        let is_here = |edit: &(Span, String)| edit.0.file == problem.span.file;
        let Some(fix) = problem.fix.as_ref().filter(|fix| fix.edits.iter().all(is_here)) else {
            continue;
        };
        // Anywhere on its lines is near enough.
        let line = |offset| lines.line(offset).0;
        let at = bytes(problem.span);
        if line(at.start) <= line(asked.end) && line(asked.start) <= line(at.end) {
            actions.push(json!({
                "title": fix.title,
                "kind": "quickfix",
                "isPreferred": fix.safe,
                "diagnostics": [to_json(workspace, &problems.sources, &lines, problem)],
                "edit": edit(&fix.edits),
            }));
        }
        let touches = |a: Span, b: Span| a.start <= b.end && b.start <= a.end;
        if fix.safe && !fix.edits.iter().any(|new| safe.iter().any(|old| touches(old.0, new.0))) {
            safe.extend(fix.edits.iter().cloned());
        }
    }
    if !safe.is_empty() {
        let title = "Apply every safe fix";
        actions.push(json!({ "title": title, "kind": "source.fixAll", "edit": edit(&safe) }));
    }
    if let Some(only) = params["context"]["only"].as_array() {
        actions.retain(|action| {
            let kind = format!("{}.", action["kind"].as_str().unwrap_or_default());
            only.iter().filter_map(Value::as_str).any(|it| kind.starts_with(&format!("{it}.")))
        });
    }
    Ok(actions.into())
}
