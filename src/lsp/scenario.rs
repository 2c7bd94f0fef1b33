//! What the words of a scenario file are, and what can come next.

use super::completion::{Icon, Offer, card_names, plain, type_words};
use super::symbol::{Symbol, card_at, counter_named, definition_named, subtype_named};
use super::tokens::{Kind, Token, name_at, tokens};
use super::workspace::Analysis;
use crate::check::cursor::Rank;
use crate::check::index::Mention;
use crate::ir::{Closed, Color};
use crate::scenario::{Next, what_can_follow};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The word `scenario`.
    Header,
    Player,
    Label,
    Card,
    Keyword,
    Counter,
    /// What follows `is`.
    Quality,
    /// A fixed word, a number, a sign or the scenario's name.
    Other,
}

/// What a name is, by what comes before it on its line.
fn part_after(line: &[(Token, Part)]) -> Option<Part> {
    let mut before = line.iter().rev().map(|(token, part)| (token.text, *part));
    Some(match (before.next()?, before.next().unwrap_or(("", Part::Other))) {
        ((_, Part::Header), _) => Part::Other,
        (("using" | "has" | "lacks", Part::Other), _) | ((",", _), (_, Part::Keyword)) => {
            Part::Keyword
        }
        (("is", Part::Other), _) | (("not", _), ("is", _)) => Part::Quality,
        ((count, _), ("with" | "counters", _)) if count.parse::<i64>().is_ok() => Part::Counter,
        (("as", Part::Other), _) => Part::Label,
        _ if line[0].0.text == "players" => Part::Player,
        _ => return None,
    })
}

pub(super) fn parts(text: &str) -> Vec<(Token<'_>, Part)> {
    let mut all: Vec<(Token, Part)> = Vec::new();
    let (mut line, mut players, mut labels) = (0, vec!["A", "B"], Vec::new());
    for token in tokens(text, true) {
        let part = match (token.kind, part_after(&all[line..])) {
            (Kind::Word, _) if token.text == "scenario" && line == all.len() => {
                (players, labels) = (vec!["A", "B"], Vec::new());
                Part::Header
            }
            (Kind::Word, _) if token.text == "players" && line == all.len() => {
                players.clear();
                Part::Other
            }
            (Kind::Word, Some(Part::Quality)) if token.text == "not" => Part::Other,
            (Kind::Word, Some(Part::Label)) => {
                labels.push(token.text);
                Part::Label
            }
            (Kind::Word, Some(Part::Player)) => {
                players.push(token.text);
                Part::Player
            }
            (Kind::Word | Kind::Text, Some(part)) => part,
            (Kind::Text, None) => Part::Card,
            (Kind::Word, _) if players.contains(&token.text) => Part::Player,
            (Kind::Word, _) if labels.contains(&token.text) => {
                // A label may be spelt like a fixed word, so the grammar says which this is.
                let start = all.get(line).map_or(token.start, |first| first.0.start);
                let next = what_can_follow(&text[start..token.start]);
                if next.contains(&Next::Object) { Part::Label } else { Part::Other }
            }
            _ => Part::Other,
        };
        all.push((token, part));
        if token.kind == Kind::Break {
            line = all.len();
        }
    }
    all
}

/// The tokens of the scenario that holds an offset.
pub(super) fn around(text: &str, offset: usize) -> Vec<(Token<'_>, Part)> {
    let mut all = parts(text);
    let is_header = |it: &(Token, Part)| it.1 == Part::Header;
    let start = all.iter().rposition(|it| is_header(it) && it.0.start <= offset).unwrap_or(0);
    let end = all.iter().position(|it| is_header(it) && it.0.start > offset).unwrap_or(all.len());
    all.truncate(end);
    all.split_off(start)
}

/// What a word names in the scripts.
pub(super) fn mention(analysis: &Analysis, token: &Token, part: Part) -> Option<Mention> {
    match part {
        Part::Keyword => {
            let name = token.name().replace([' ', '-'], "_");
            definition_named(analysis, &name, Some("keyword"))
                .or_else(|| definition_named(analysis, &name.to_lowercase(), Some("keyword")))
        }
        Part::Counter => counter_named(analysis, &token.name().replace(' ', "_")),
        Part::Quality => subtype_named(analysis, &token.name()),
        _ => None,
    }
}

pub(super) fn symbol_at(
    analysis: &Analysis,
    text: &str,
    offset: usize,
) -> Option<(Symbol, Range<usize>)> {
    let (all, parts): (Vec<_>, Vec<_>) = around(text, offset).into_iter().unzip();
    let at = name_at(&all, offset)?;
    let token = &all[at];
    let symbol = match parts[at] {
        Part::Card => return card_at(analysis, token, offset),
        Part::Label => {
            let same =
                all.iter().zip(parts).filter(|it| it.1 == Part::Label && it.0.text == token.text);
            Symbol::Label(same.map(|it| it.0.range()).collect())
        }
        part => Symbol::Name(mention(analysis, token, part)?),
    };
    Some((symbol, token.inner()))
}

/// What can be written at an offset, and the text that it would replace.
pub(super) fn offers(analysis: &Analysis, text: &str, offset: usize) -> (Range<usize>, Vec<Offer>) {
    let all = around(text, offset);
    let inside = all.iter().map(|it| it.0).find(|token| token.holds(offset));
    let start = inside.map_or(offset, |token| token.start);
    let before = &all[..all.partition_point(|it| it.0.start < start)];
    let line = before.rsplit(|it| it.0.kind == Kind::Break).next().unwrap_or_default();
    let part = part_after(line);
    let keywords = || {
        let keywords = analysis.index.definitions.iter().filter(|it| it.kind == "keyword");
        plain(keywords.map(|it| &it.name.text), Icon::Class)
    };
    let counters = || {
        let named = analysis.index.counters.keys().map(String::as_str);
        plain(named.chain(["+1/+1", "-1/-1"]), Icon::EnumMember)
    };
    if let Some(token) = inside.filter(|token| token.kind == Kind::Text) {
        let mut offers = match part {
            None => card_names(analysis, ""),
            Some(Part::Counter) => counters(),
            Some(Part::Keyword) => keywords(),
            Some(_) => Vec::new(),
        };
        // The cards that the scenario has named already are the likeliest.
        let named = all.iter().filter(|it| it.1 == Part::Card && it.0.start != start);
        let named: Vec<_> = named.map(|it| it.0.name()).collect();
        let is_closed = token.inner().end < token.end();
        for offer in &mut offers {
            offer.rank = if named.contains(&offer.label) { Rank::Near } else { offer.rank };
            if !is_closed {
                offer.text.get_or_insert_with(|| offer.label.clone()).push('"');
            }
        }
        return (token.inner().start..if is_closed { token.inner().end } else { offset }, offers);
    }
    let mut offers = Vec::new();
    if inside.is_some_and(|token| token.kind != Kind::Word)
        || matches!(part, Some(Part::Label | Part::Player | Part::Other))
    {
        return (start..offset, offers);
    }
    let written = |wanted| {
        all.iter().filter(move |it| it.1 == wanted && it.0.start != start).map(|it| it.0.text)
    };
    let near = |name| Offer::new(name, Icon::Variable, Rank::Near);
    for next in what_can_follow(&text[line.first().map_or(start, |first| first.0.start)..start]) {
        match next {
            Next::Word(word) => offers.push(Offer::new(word, Icon::Keyword, Rank::Fitting)),
            Next::Player if before.iter().any(|it| it.0.text == "players") => {
                offers.extend(written(Part::Player).map(near));
            }
            Next::Player => offers.extend(["A", "B"].map(near)),
            Next::Object => offers.extend(written(Part::Label).map(near)),
            Next::Quoted if part == Some(Part::Counter) => {
                let quoted = |it: Offer| Offer { text: Some(format!("\"{}\"", it.label)), ..it };
                offers.extend(counters().into_iter().map(quoted));
            }
            Next::Quoted if part.is_none() => offers.extend(card_names(analysis, "\"")),
            Next::Quoted => {}
        }
    }
    match part {
        Some(Part::Keyword) => offers.extend(keywords()),
        Some(Part::Quality) => {
            let (types, subtypes) = type_words(analysis);
            let colors = Color::ALL.iter().map(|color| color.word());
            offers.extend(plain(
                colors.chain(["tapped", "attacking", "blocking", "token"]),
                Icon::EnumMember,
            ));
            offers.extend(plain(types, Icon::Class));
            offers
                .extend(subtypes.into_iter().map(|it| Offer::new(it, Icon::Class, Rank::Possible)));
        }
        _ => {}
    }
    (start..offset, offers)
}
