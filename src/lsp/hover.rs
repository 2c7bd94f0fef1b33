//! Says what a name is.

use super::protocol::{Answer, Lines, markdown};
use super::signature::signature;
use super::symbol::{Found, Symbol};
use super::words::{about_given, about_syntax};
use super::workspace::{Analysis, Workspace};
use crate::check::index::{Mention, Role};
use crate::text::Span;
use serde_json::{Value, json};

/// The fence is longer than any run of backticks in the code.
fn code(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn about_name(analysis: &Analysis, name: &str, mention: &Mention) -> Option<(String, String)> {
    let typed = mention.ty.as_ref().map_or(name.to_owned(), |ty| format!("{name}: {ty}"));
    let (head, about) = match mention.role {
        Role::Definition(at) => {
            let definition = &analysis.index.definitions[at];
            (signature(analysis, definition).0, definition.doc.as_str())
        }
        Role::Given => match about_given(name).unwrap_or_default() {
            ([], about) => (typed, about),
            (forms, about) => (forms.join("\n"), about),
        },
        Role::Parameter => (typed, "A parameter."),
        Role::Variable => (typed, ""),
        Role::Link => (typed, "Shared by the card's abilities (607)."),
        Role::Field => (typed, "A field of the event."),
        Role::Subtype => (format!("{name}: Subtype"), ""),
        Role::Counter => (format!("#{name}: Counter"), ""),
        Role::Type => return None,
    };
    Some((code("card", &head), about.to_owned()))
}

fn about_card(analysis: &Analysis, name: &str, whole: Span) -> (String, String) {
    let catalog = analysis.library.catalog();
    let front = catalog.find_face(name).map_or(name, |card| &catalog.program[card].faces[0].name);
    // Text with a gap would mislead, and the script is there to read.
    let rules = analysis.library.rules_text(front).filter(|it| it.gaps().next().is_none());
    let rules = rules.map(|it| it.to_string()).filter(|it| !it.is_empty());
    let script = code("card", analysis.text(whole).trim_end());
    match rules {
        Some(rules) => (code("text", &rules), script),
        None => (script, String::new()),
    }
}

pub(super) fn hover(workspace: &Workspace, params: &Value) -> Answer {
    let Some(found) = Found::at(workspace, params)? else { return Ok(Value::Null) };
    let (name, text) = (found.written(), &found.document.text);
    let lines = Lines::new(text);
    let about = match &found.symbol {
        Symbol::Name(mention) => about_name(&found.analysis, name, mention),
        Symbol::Card(name, whole) => Some(about_card(&found.analysis, &name.text, *whole)),
        Symbol::Label(ranges) => {
            let line = text[lines.line(ranges[0].start).1..].split(['\n', '\r']).next();
            line.map(|line| (code("", line.trim()), String::new()))
        }
        Symbol::Syntax => about_syntax(name).map(|about| (code("card", name), about.to_owned())),
    };
    Ok(about.map_or(Value::Null, |(head, body)| {
        let contents = markdown(format!("{head}\n\n{body}").trim_end());
        json!({ "contents": contents, "range": lines.range(found.range.clone()) })
    }))
}
