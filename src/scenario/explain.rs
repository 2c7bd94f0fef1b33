//! Says why a line was not understood, in the words of the format.

use super::parse::{Grammar, Origin, QUOTES, Rule};
use crate::text::{Diagnostic, Span, suggest};
use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

const FIRST_WORDS: [&str; 11] = [
    "players",
    "start",
    "seed",
    "loose",
    "deal",
    "resolve",
    "go",
    "payment",
    "expect",
    "meanwhile",
    "scenario",
];

pub(super) fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("scenario-syntax", span, message)
}

pub(super) fn explain(error: &Error<Rule>, origin: Origin, text: &str) -> Diagnostic {
    // After a fixed first word, what could follow a player of that name is beside the point.
    let first_word = text.split_whitespace().next().unwrap_or("");
    let narrower = (first_word != "scenario" && FIRST_WORDS.contains(&first_word))
        .then(|| Grammar::parse(Rule::playerless_line, text).err())
        .flatten();
    let error = narrower.as_ref().unwrap_or(error);
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let (before, rest) = text.split_at(at);
    let found = if rest.starts_with("//") { "" } else { first_token(rest) };
    let span = origin.span(at, at + found.len());
    if found.starts_with(QUOTES) && Grammar::parse(Rule::quoted, rest).is_err() {
        return syntax_error(origin.span(at, text.len()), "this name has no closing quote");
    }

    let words: Vec<String> = expected.iter().filter_map(|rule| fixed_word(*rule)).collect();
    let nearest = suggest(found, words.iter().map(String::as_str)).filter(|_| found.len() > 1);
    // Any first word reads as a player, so a misspelt one only fails at the second.
    let first = before.trim();
    if nearest.is_none()
        && first.len() > 1
        && let Some(meant) = suggest(first, FIRST_WORDS)
        && !FIRST_WORDS.contains(&first)
        && expected.contains(&Rule::kw_casts)
    {
        let start = before.len() - before.trim_start().len();
        let message = format!("no line starts with `{first}`");
        return syntax_error(origin.span(start, start + first.len()), message)
            .with_suggestion(Some(meant));
    }

    let shown = match found {
        "" => "the end of the line".to_owned(),
        _ => format!("`{}`", found.chars().take(40).collect::<String>()),
    };
    let error = syntax_error(span, format!("expected {}, found {shown}", alternatives(expected)));
    if Grammar::parse(Rule::line, &format!("expect {text}")).is_ok() {
        return error.with_help("a check starts with `expect`");
    }
    error.with_suggestion(nearest)
}

fn first_token(text: &str) -> &str {
    if let Ok(quoted) = Grammar::parse(Rule::quoted, text) {
        return quoted.as_str();
    }
    let mut later = text.char_indices().skip(1);
    let end = later.find(|(_, letter)| letter.is_whitespace() || *letter == ',');
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

pub(super) fn fixed_word(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

fn describe(rule: Rule) -> String {
    if let Some(word) = fixed_word(rule) {
        return format!("`{word}`");
    }
    match rule {
        Rule::EOI => "the end of the line",
        Rule::player | Rule::owner => "a player",
        Rule::label => "a label",
        Rule::object | Rule::ordered => "an object (a \"Card name\" or a label)",
        Rule::thing => "a player or an object (a \"Card name\" or a label)",
        Rule::item => "a \"Card name\" in quotes",
        Rule::quoted => "a name in quotes",
        Rule::number | Rule::share => "a number",
        Rule::mana | Rule::mana_symbol => "mana (`{W}`, `{U}`, `{B}`, `{R}`, `{G}` or `{C}`)",
        Rule::keyword => "a keyword",
        Rule::word | Rule::bare_word => "a word such as `tapped`, `red` or `Creature`",
        Rule::comma => "`,`",
        Rule::slash => "`/`",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        _ => "a set-up line, a play, an answer or a check",
    }
    .to_owned()
}

fn alternatives(expected: &[Rule]) -> String {
    let mut all: Vec<String> = expected.iter().map(|rule| describe(*rule)).collect();
    all.sort_by_key(|text| (text.starts_with("the end"), text.clone()));
    all.dedup();
    match all.split_last() {
        None => describe(Rule::line),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}
