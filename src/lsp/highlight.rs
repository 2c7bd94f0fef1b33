//! Semantic tokens: a class for each word, by what it resolved to.

use super::built_in::is_built_in;
use super::protocol::{Answer, Lines};
use super::scenario::{self, Part};
use super::symbol::guess;
use super::tokens::{Kind, Token, tokens};
use super::words::{about_given, is_syntax};
use super::workspace::{Analysis, Workspace};
use crate::check::index::{Mention, Role};
use crate::text::FileId;
use serde_json::{Value, json};

const CLASSES: [&str; 12] = [
    "keyword",
    "comment",
    "string",
    "number",
    "function",
    "macro",
    "event",
    "type",
    "enumMember",
    "variable",
    "parameter",
    "property",
];
const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];
const DECLARATION: usize = 1;
const BUILT_IN: usize = 2;

/// A class, and modifiers as bits.
type Style = (&'static str, usize);

pub(super) fn legend() -> Value {
    json!({ "tokenTypes": CLASSES, "tokenModifiers": MODIFIERS })
}

fn class_of_kind(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Comment => Some("comment"),
        Kind::Text => Some("string"),
        Kind::Number | Kind::Mana => Some("number"),
        Kind::Counter => Some("enumMember"),
        Kind::Word | Kind::Break | Kind::Sign => None,
    }
}

fn class_of_name(analysis: &Analysis, word: &str, mention: &Mention) -> &'static str {
    match mention.role {
        Role::Definition(at) => {
            let definition = &analysis.index.definitions[at];
            match definition.kind {
                "keyword" => "macro",
                "event" | "pattern" => "event",
                "token" | "designation" => "type",
                "mark" => "property",
                "action" | "effect" => "function",
                _ if definition.parameters.is_empty() => "enumMember",
                _ => "function",
            }
        }
        Role::Given if about_given(word).is_some_and(|(forms, _)| !forms.is_empty()) => "function",
        Role::Given | Role::Variable => "variable",
        Role::Parameter => "parameter",
        Role::Link | Role::Field => "property",
        Role::Subtype | Role::Type => "type",
        Role::Counter => "enumMember",
    }
}

fn in_script<'t>(analysis: &Analysis, file: FileId, text: &'t str) -> Vec<(Token<'t>, Style)> {
    let (mut styled, mut first_word) = (Vec::new(), None);
    for token in tokens(text, false) {
        let of_name = |mention: &Mention, is_declaration: bool| {
            let home = mention.declared.map(|span| &analysis.file(span.file).name);
            let is_built_in = home.is_none_or(|name| is_built_in(name));
            let modifiers =
                usize::from(is_declaration) * DECLARATION + usize::from(is_built_in) * BUILT_IN;
            (class_of_name(analysis, token.text, mention), modifiers)
        };
        let style = match (token.kind, first_word) {
            (Kind::Word, _)
                if let Some((span, mention)) = analysis.mention(file, &token.range()) =>
            {
                Some(of_name(mention, mention.declared == Some(span)))
            }
            (Kind::Word, Some("type")) => Some(("type", BUILT_IN)),
            (Kind::Word, Some("trait" | "allow" | "warn" | "deny")) => {
                Some(("enumMember", BUILT_IN))
            }
            (Kind::Word, _) if is_syntax(token.text) => Some(("keyword", 0)),
            (Kind::Word, _) => guess(analysis, token.text).map(|mention| of_name(&mention, false)),
            (kind, _) => class_of_kind(kind).map(|class| (class, 0)),
        };
        styled.extend(style.map(|style| (token, style)));
        let ends_line = token.kind == Kind::Break || matches!(token.text, "{" | "}");
        first_word = first_word.or(Some(token.text)).filter(|_| !ends_line);
    }
    styled
}

fn in_scenario(text: &str) -> Vec<(Token<'_>, Style)> {
    let class = |token: &Token, part| match (token.kind, part) {
        (Kind::Word, Part::Player) => Some("parameter"),
        (Kind::Word, Part::Label) => Some("variable"),
        (Kind::Word, Part::Keyword) => Some("macro"),
        (Kind::Word, Part::Quality) => Some("enumMember"),
        (Kind::Word, _) => Some("keyword"),
        (kind, _) => class_of_kind(kind),
    };
    let parts = scenario::parts(text).into_iter();
    parts.filter_map(|(token, part)| Some((token, (class(&token, part)?, 0)))).collect()
}

pub(super) fn semantic_tokens(workspace: &Workspace, params: &Value) -> Answer {
    let document = workspace.document(params)?;
    let text = &document.text;
    let styled = if document.is_scenario {
        in_scenario(text)
    } else {
        let analysis = workspace.analysis(document);
        analysis
            .file_id(&document.name)
            .map(|id| in_script(&analysis, id, text))
            .unwrap_or_default()
    };
    let (lines, mut data) = (Lines::new(text), Vec::new());
    let (mut last_line, mut last_start) = (0, 0);
    for (token, (class, modifiers)) in styled {
        let (line, line_start) = lines.line(token.start);
        data.extend([
            line - last_line,
            text[last_start.max(line_start)..token.start].encode_utf16().count(),
            token.text.encode_utf16().count(),
            CLASSES.iter().position(|known| *known == class).unwrap_or_default(),
            modifiers,
        ]);
        (last_line, last_start) = (line, token.start);
    }
    Ok(json!({ "data": data }))
}
