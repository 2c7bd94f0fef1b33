//! Words pest's failures in terms of cards.

use super::{Reader, Rule};
use crate::text::Diagnostic;
use pest::error::{Error, ErrorVariant, InputLocation};

/// What to say was wanted. The first that applies is the most telling.
const WANTED: &[(&[Rule], &str)] = &[
    (&[Rule::colon], "`:` and a type"),
    (&[Rule::k_action], "`action`"),
    (&[Rule::close_angle], "`>`"),
    (&[Rule::expr, Rule::phrase, Rule::argument, Rule::test], "a value"),
    (&[Rule::close_paren], "`,` or `)`"),
    (&[Rule::close_bracket], "`]`"),
    (&[Rule::cost_line, Rule::k_cost], "a line of the card, such as a keyword or an ability"),
    (&[Rule::mode, Rule::k_mode], "`mode { … }`"),
    (&[Rule::statement], "a statement"),
    (&[Rule::separator], "the end of the line"),
    (&[Rule::block, Rule::lines, Rule::open_brace, Rule::names], "a block in `{ }`"),
    (&[Rule::EOI], "the end of the line"),
    (&[Rule::lint_code], "the name of a lint, such as `unused-binding`"),
    (&[Rule::string], "a name in quotes"),
    (&[Rule::mana], "mana symbols, such as `{1}{G}`"),
    (&[Rule::stat, Rule::over, Rule::number], "a number; a size is written `2/2`"),
    (&[Rule::type_name], "a type, such as `Int`"),
    (&[Rule::type_text], "a type line, such as `Creature - Elf`"),
    (&[Rule::equals], "`=`"),
    (&[Rule::within], "`in`"),
    (&[Rule::name, Rule::word, Rule::signature, Rule::parameter], "a name"),
];

const LINE_WORDS: [&str; 16] = [
    "cost",
    "type",
    "color",
    "pt",
    "link",
    "loyalty",
    "defense",
    "spell",
    "activated",
    "static",
    "when",
    "replace",
    "chapter",
    "alternative",
    "additional",
    "optional",
];

pub(super) fn explain(error: &Error<Rule>, source: &str, reader: &Reader) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Diagnostic::error("too-deep", reader.range(at, at), "this is nested too deeply");
    };
    let rest = source[at..].trim_start_matches(' ');
    let at = source.len() - rest.len();
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let found = &rest[..word.max(rest.ceil_char_boundary(1.min(rest.len())))];
    let before = source[..at].trim_end_matches(' ');
    let (span, message) = match found {
        "" | "\n" => {
            let last = before.floor_char_boundary(before.len().saturating_sub(1));
            (reader.range(last, before.len()), "this line ends too soon".to_owned())
        }
        _ => (reader.range(at, at + found.len()), format!("`{found}` does not belong here")),
    };
    let mut diagnostic = Diagnostic::error("syntax", span, message);
    let wanted = WANTED.iter().find(|(rules, _)| rules.iter().any(|rule| positives.contains(rule)));
    if let Some((_, wanted)) = wanted {
        diagnostic = diagnostic.with_label(format!("expected {wanted}"));
    }
    let previous = before.rsplit(['\n', ';', '{']).next().unwrap_or_default().trim();
    let is_one_word =
        !previous.is_empty() && previous.chars().all(|c| c.is_alphabetic() || c == '_');
    let line = source[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
    if let Some(help) = line.and_then(|line| as_printed(line.trim())) {
        return diagnostic.with_help(help);
    }
    match found {
        "=" => diagnostic.with_help("`==` compares, and `name: value` names an argument"),
        "&" | "|" => {
            let word = if found == "&" { "and" } else { "or" };
            let after = rest.trim_start_matches(found);
            let signs = reader.range(at, source.len() - after.len());
            let is_spaced = before.len() < at && after.starts_with(' ');
            let text = if is_spaced { word.to_owned() } else { format!(" {word} ") };
            let help = format!("write `{word}`");
            diagnostic.with_help(help).with_fix(format!("Write `{word}`"), signs, &text).safely()
        }
        ":" if is_one_word => {
            let text = if rest.starts_with(": ") { "" } else { " " };
            let diagnostic = (diagnostic.with_help(format!("write `{previous}` with no colon")))
                .with_fix("Remove the colon", span, text);
            if LINE_WORDS.contains(&previous) { diagnostic.safely() } else { diagnostic }
        }
        _ if previous == "cost" => diagnostic.with_help("each symbol has braces: `cost {1}{G}`"),
        _ if is_one_word
            && !LINE_WORDS.contains(&previous)
            && positives.contains(&Rule::separator) =>
        {
            let mut help = format!(
                "keywords have commas between them, and arguments in parentheses: `{previous}(…)`"
            );
            if found.chars().all(char::is_lowercase) {
                help += &format!("; one keyword of two words is `{previous}_{found}`");
            }
            let near = match previous {
                "whenever" => Some("when"),
                _ => crate::text::suggest(previous, LINE_WORDS),
            };
            let word = reader.range(before.len() - previous.len(), before.len());
            diagnostic.with_help(help).with_suggestion_at(word, near)
        }
        _ => diagnostic,
    }
}

/// Help for a line that is written as a card prints it.
fn as_printed(line: &str) -> Option<&'static str> {
    if line.starts_with('{') && line.contains(':') && !line.contains('"') {
        return Some("write `activated COST { … }`, as in `activated {T} { add({G}) }`");
    }
    (line.starts_with(char::is_uppercase) && line.ends_with('.')).then_some(
        "this is a card's printed text; `cardscript import` writes a script from that, and \
         `text \"…\"` keeps it beside one",
    )
}
