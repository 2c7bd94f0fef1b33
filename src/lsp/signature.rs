//! The signatures of the call around the cursor, and which parameter comes next.

use super::context::{Context, Level};
use super::protocol::{Answer, markdown};
use super::repair::probe;
use super::tokens::{Kind, split_ranges};
use super::words::about_given;
use super::workspace::{Analysis, Workspace};
use crate::check::cursor::{HOLE, Insight};
use crate::check::index::Definition;
use serde_json::{Value, json};
use std::ops::Range;

/// A definition's head as it is written, and where each parameter is in it.
pub(super) fn signature(
    analysis: &Analysis,
    definition: &Definition,
) -> (String, Vec<Range<usize>>) {
    let mut text = format!("{} {}", definition.kind, definition.name.text);
    let mut ranges = Vec::new();
    for parameter in &definition.parameters {
        text += if ranges.is_empty() { "(" } else { ", " };
        let start = text.len();
        text += &format!("{}: {}", parameter.name, parameter.ty);
        if let Some(default) = parameter.default {
            let words: Vec<_> = analysis.text(default).split_whitespace().collect();
            text += &format!(" = {}", words.join(" "));
        }
        ranges.push(start..text.len());
    }
    text += if ranges.is_empty() { "" } else { ")" };
    if let Some(result) =
        definition.result.as_ref().filter(|it| !it.eq_ignore_ascii_case(definition.kind))
    {
        text += &format!(" -> {result}");
    }
    (text, ranges)
}

struct Form<'a> {
    label: String,
    parameters: Vec<Range<usize>>,
    doc: &'a str,
    active: Option<usize>,
}

impl<'a> Form<'a> {
    fn of(analysis: &'a Analysis, definition: usize, active: Option<usize>) -> Self {
        let definition = &analysis.index.definitions[definition];
        let (label, parameters) = signature(analysis, definition);
        Form { label, parameters, doc: &definition.doc, active }
    }

    /// A form of the language's own, such as `target(COUNT, FILTER)`.
    fn given(label: &str, doc: &'a str, arguments: &Level) -> Self {
        let start = label.find('(').map_or(0, |at| at + 1);
        let parameters = split_ranges(label[start..].trim_end_matches(')'), ", ", start);
        let at = if label.contains('…') { 0 } else { arguments.earlier.len() };
        Form {
            label: label.to_owned(),
            active: (at < parameters.len()).then_some(at),
            parameters,
            doc,
        }
    }
}

fn answer(forms: &[Form]) -> Value {
    let signatures = forms.iter().map(|form| {
        let units = |at: usize| form.label[..at].encode_utf16().count();
        let parameters = form.parameters.iter();
        let parameters = parameters.map(|it| json!({ "label": [units(it.start), units(it.end)] }));
        json!({
            "label": form.label,
            "documentation": markdown(form.doc),
            "parameters": parameters.collect::<Vec<_>>(),
            "activeParameter": form.active.unwrap_or(form.parameters.len()),
        })
    });
    let active = forms.iter().position(|form| form.active.is_some()).unwrap_or(0);
    forms.get(active).map_or(Value::Null, |form| {
        json!({
            "signatures": signatures.collect::<Vec<_>>(),
            "activeSignature": active,
            "activeParameter": form.active.unwrap_or(form.parameters.len()),
        })
    })
}

pub(super) fn help(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let context = Context::new(&document.text, offset);
    let is_code = !document.is_scenario && context.inside.is_none_or(|it| it.kind != Kind::Comment);
    let Some((name, arguments)) = context.call().filter(|_| is_code) else {
        return Ok(Value::Null);
    };
    if let Some((forms, doc)) = about_given(name.text) {
        let forms: Vec<_> = forms.iter().map(|form| Form::given(form, doc, arguments)).collect();
        return Ok(answer(&forms));
    }
    let find = |it: &Insight| it.calls.iter().rposition(|call| call.0.start as usize == name.start);
    // An argument that is written says which parameter it is for; a hole fits any.
    let is_written = context.inside.is_some() || context.follows_value();
    let mut fillers =
        is_written.then(|| &document.text[context.word.clone()]).into_iter().chain([HOLE]);
    let probed = fillers
        .find_map(|filler| probe(workspace, document, &context, filler, |it| find(it).is_some()));
    if let Some(analysis) = &probed
        && let Some(at) = find(&analysis.index.insight)
    {
        let overloads = analysis.index.insight.calls[at].1.iter();
        let forms = overloads.map(|it| Form::of(analysis, it.definition, it.next.first().copied()));
        return Ok(answer(&forms.collect::<Vec<_>>()));
    }
    let analysis = workspace.analysis(document);
    let named = analysis.index.definitions.iter().enumerate();
    let named = named.filter(|(_, it)| it.name.text == name.text && !it.parameters.is_empty());
    Ok(answer(&named.map(|(at, _)| Form::of(&analysis, at, None)).collect::<Vec<_>>()))
}
