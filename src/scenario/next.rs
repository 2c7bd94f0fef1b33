//! What the grammar allows after the start of a line, for an editor to offer.

use super::parse::{Grammar, Rule};
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Word(String),
    Player,
    /// A label.
    Object,
    Quoted,
}

pub(crate) fn what_can_follow(start: &str) -> Vec<Next> {
    // No line holds this character, so the parser says what it wanted instead.
    let line = format!("{start}\u{1}");
    // After a fixed first word, what could follow a player of that name is beside the point.
    let rules = [Rule::playerless_line, Rule::line];
    let skipped = usize::from(start.trim().is_empty());
    let expected = rules[skipped..].iter().find_map(|rule| {
        let error = Grammar::parse(*rule, &line).err()?;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. }
                if error.location == InputLocation::Pos(start.len()) =>
            {
                Some(positives)
            }
            _ => None,
        }
    });
    let meaning = |rule| match rule {
        Rule::player | Rule::owner => vec![Next::Player],
        Rule::label => vec![Next::Object],
        Rule::object | Rule::ordered => vec![Next::Object, Next::Quoted],
        Rule::thing => vec![Next::Player, Next::Object, Next::Quoted],
        Rule::item | Rule::quoted => vec![Next::Quoted],
        _ => Vec::from_iter(super::explain::fixed_word(rule).map(Next::Word)),
    };
    expected.into_iter().flatten().flat_map(meaning).collect()
}
