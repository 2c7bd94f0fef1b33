//! From text to the tokens that the grammar sees.

use super::grammar::{CARD_NAME, DIGITS, Grammar, SYMBOLS, Symbol, X_SYMBOLS};
use super::term::{Head, Term, leaf, text};
use std::borrow::Cow;

/// The token for a card's own name, or "this creature".
pub(super) const SELF: &str = "~";
/// The token between the paragraphs of a level.
pub(super) const BREAK: &str = "¶";
const SELF_NOUNS: &str = "creature artifact enchantment land permanent spell card token Aura Equipment \
    Vehicle Saga Class Case Siege battle planeswalker Spacecraft Mount Planet Fortification";
const UNKNOWN: Symbol = Symbol::MAX;

pub(super) struct Token<'t> {
    pub text: Cow<'t, str>,
    pub symbol: Symbol,
    /// The symbol of its kind, if it is a number, mana or a name.
    pub literal: Symbol,
}

impl Token<'_> {
    pub fn term(&self) -> Term {
        match self.literal as usize {
            DIGITS => leaf(Head::Int(self.text.parse().unwrap_or_default())),
            CARD_NAME => {
                text(&format!("\"{}\"", self.text.replace('\\', "\\\\").replace('"', "\\\"")))
            }
            _ => text(&self.text),
        }
    }
}

pub(super) fn split(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::with_capacity(text.len() / 3), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '{' => {
                rest.split_inclusive('}').take_while(|it| it.starts_with('{')).map(str::len).sum()
            }
            _ if rest.starts_with("and/or") => 6,
            '\'' if rest.starts_with("'s") => 2,
            '\'' if rest.starts_with("'ve") || rest.starts_with("'re") => 3,
            _ if first.is_alphanumeric() => word_length(rest, first.is_alphabetic()),
            _ => first.len_utf8(),
        };
        let word = &rest[..length];
        rest = rest[length..].trim_start();
        match word {
            "an" | "An" => tokens.push("a"),
            "another" | "Another" => tokens.extend(["a", "other"]),
            "|" => tokens.push("¦"),
            _ if word.len() > 5 && (word.starts_with("non") || word.starts_with("Non")) => {
                tokens.extend(["non", word[3..].trim_start_matches('-')]);
            }
            _ => tokens.push(word),
        }
    }
    tokens
}

fn word_length(text: &str, is_word: bool) -> usize {
    let ends = |(at, letter): &(usize, char)| match letter {
        '-' | '\'' => {
            let after = &text[at + 1..];
            let is_whole = |it: &str| !it.starts_with(char::is_alphabetic);
            let is_ending = |it| after.strip_prefix(it).is_some_and(is_whole);
            let is_possessive = *letter == '\'' && ["s", "ve", "re"].into_iter().any(is_ending);
            !is_word || is_possessive || !after.starts_with(char::is_alphabetic)
        }
        _ => !letter.is_alphanumeric(),
    };
    text.char_indices().find(ends).map_or(text.len(), |it| it.0)
}

/// Plain quotes and hyphens, and no reminder text (207.2a).
pub(super) fn cleaned(text: &str) -> String {
    let (mut clean, mut rest) = (String::with_capacity(text.len()), text);
    loop {
        let plain =
            rest.bytes().take_while(|it| it.is_ascii() && !matches!(it, b'(' | b'\r')).count();
        clean.push_str(&rest[..plain]);
        rest = &rest[plain..];
        let Some(letter) = rest.chars().next() else { break };
        let reminder = if letter == '(' { reminder_length(rest) } else { None };
        rest = &rest[reminder.unwrap_or(letter.len_utf8())..];
        match letter {
            _ if reminder.is_some() => {}
            '\u{feff}' => {}
            '\r' => clean.push('\n'),
            '’' | '‘' => clean.push('\''),
            '“' | '”' => clean.push('"'),
            '−' => clean.push('-'),
            '–' => clean.push('—'),
            _ => clean.push(letter),
        }
    }
    if clean.contains(" -") {
        clean.replace(" -- ", " — ").replace(" - ", " — ").replace(" -\n", " —\n")
    } else {
        clean
    }
}

fn reminder_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0 || letter == '\n'
    });
    end.filter(|it| text[*it..].starts_with(')')).map(|it| it + 1)
}

/// The names that a card goes by in its own text (201.5), the longest first.
pub(super) fn own_names<'n>(
    name: &'n str,
    is_legendary: bool,
    grammar: &Grammar,
) -> Vec<Vec<&'n str>> {
    let whole = split(name);
    let mut names = vec![whole.clone(), vec!["CARDNAME"]];
    for length in (1..whole.len()).rev() {
        let is_word = length == 1 && grammar.find_symbol(whole[0]).is_some();
        let is_whole = whole[length - 1].starts_with(char::is_uppercase) && whole[length] != "'s";
        if whole[length] == "," || is_legendary && is_whole && !is_word {
            names.push(whole[..length].to_vec());
        }
    }
    names.retain(|it| !it.is_empty());
    names
}

/// Adds the tokens of one line of text.
pub(super) fn tokenize_line<'t>(
    line: &'t str,
    names: &[Vec<&str>],
    grammar: &'t Grammar,
    tokens: &mut Vec<Token<'t>>,
) {
    let words = split(without_heading(line, grammar, tokens));
    let (mut rest, mut is_quoted) = (&words[..], false);
    while let [word, after @ ..] = rest {
        let mut before = tokens.iter().rev().map(|it| &*it.text);
        let is_named = before.next() == Some("named") && before.next() != Some("differently");
        // In quotes, the name is of the card that grants the ability, not of its holder.
        let own =
            names.iter().find(|it| (is_named || !is_quoted) && rest.starts_with(it)).map(Vec::len);
        let is_this = word.eq_ignore_ascii_case("this")
            && after.first().is_some_and(|noun| SELF_NOUNS.split(' ').any(|it| it == *noun));
        let is_partner = matches!(&tokens[..], [a, b] if a.text == "Partner" && b.text == "with");
        let length = if is_partner || is_named && word.starts_with(char::is_uppercase) {
            let length = if is_partner {
                rest.len()
            } else {
                name_length(rest).max(own.unwrap_or_default())
            };
            let text = super::spelling::join(&rest[..length]).into();
            tokens.push(Token { text, symbol: UNKNOWN, literal: CARD_NAME as Symbol });
            length
        } else if let Some(length) = own.or(is_this.then_some(2)) {
            push(SELF, grammar, tokens);
            length
        } else {
            push(word, grammar, tokens);
            is_quoted ^= *word == "\"";
            let last = tokens.len().checked_sub(2).map_or("", |at| &tokens[at].text);
            // A sentence that ends in a quoted one shares its full stop, and a list its comma.
            if *word == "\"" && !is_quoted && last == "," {
                let at = tokens.len() - 2;
                tokens[at] = token(".", grammar);
                push(",", grammar, tokens);
            } else if *word == "\""
                && !is_quoted
                && last == "."
                && after.first().is_none_or(|it| it.starts_with(char::is_uppercase))
            {
                push(".", grammar, tokens);
            }
            1
        };
        rest = &rest[length..];
    }
}

fn token<'t>(word: &'t str, grammar: &Grammar) -> Token<'t> {
    let literal = match word.as_bytes()[0] {
        b'0'..=b'9' if word.parse::<i32>().is_ok() => DIGITS as Symbol,
        b'{' if crate::ir::Mana::parse(word).is_some() => {
            (if word.contains('X') { X_SYMBOLS } else { SYMBOLS }) as Symbol
        }
        _ => UNKNOWN,
    };
    Token { text: word.into(), symbol: grammar.find_symbol(word).unwrap_or(UNKNOWN), literal }
}

pub(super) fn push<'t>(word: &'t str, grammar: &'t Grammar, tokens: &mut Vec<Token<'t>>) {
    let new = token(word, grammar);
    let symbol = new.symbol;
    tokens.push(new);
    for (old, new) in grammar.synonyms.iter().filter(|it| it.0.last() == Some(&symbol)) {
        let Some(start) = tokens.len().checked_sub(old.len()) else { continue };
        if tokens[start..].iter().map(|it| it.symbol).eq(old.iter().copied()) {
            tokens.truncate(start);
            return tokens.extend(new.iter().map(|it| token(it, grammar)));
        }
    }
}

/// A name is words with capitals, and the small words between them.
fn name_length(words: &[&str]) -> usize {
    let is_capital = |it: &&str| it.starts_with(char::is_uppercase);
    let joins = |it: &&str| ["of", "the", "to", "'s"].contains(it);
    let run = words.iter().take_while(|it| is_capital(it) || joins(it)).count();
    words[..run].iter().rposition(is_capital).map_or(1, |it| it + 1)
}

/// Drops an ability word or a flavour word (207.2c, 207.2d), which may follow a bullet, a mode's
/// cost or a chapter's numbers.
fn without_heading<'t>(
    mut line: &'t str,
    grammar: &'t Grammar,
    tokens: &mut Vec<Token<'t>>,
) -> &'t str {
    if let Some(rest) = line.strip_prefix('•') {
        push("•", grammar, tokens);
        line = rest.trim_start();
    }
    while let Some((heading, rest)) = line.split_once(" — ") {
        let lower = heading.to_lowercase();
        let is_numeral = heading.chars().all(|it| "IV, ".contains(it));
        let has_rules =
            heading.contains(['{', ':', '"', '|']) || heading.contains(". ") && heading.len() > 24;
        let is_sentence = heading.split(' ').count() > 6
            || lower.contains("choose")
            || heading.starts_with(|it: char| it.is_ascii_digit());
        if is_numeral {
            split(heading).into_iter().chain(["—"]).for_each(|it| push(it, grammar, tokens));
        } else if has_rules || is_sentence || grammar.headings.contains(&lower) {
            break;
        }
        line = rest;
    }
    line
}

/// The plural of a subtype.
pub(super) fn plural(noun: &str) -> String {
    const ENDINGS: &str = "folk>folk fish>fish Fish>Fish Plains>Plains Equipment>Equipment \
        Eldrazi>Eldrazi Kithkin>Kithkin Kor>Kor Myr>Myr Samurai>Samurai Sheep>Sheep Mouse>Mice \
        Kavu>Kavu Elk>Elk Djinn>Djinn Efreet>Efreet Aurochs>Aurochs craft>craft Zubera>Zubera \
        Pegasus>Pegasi Cyclops>Cyclopes Homunculus>Homunculi Phoenix>Phoenixes Thopter>Thopters \
        Ox>Oxen Fungus>Fungi Hero>Heroes lf>lves rf>rves ey>eys ay>ays oy>oys y>ies s>ses x>xes \
        ch>ches sh>shes >s";
    let mut endings = ENDINGS.split(' ').filter_map(|it| it.split_once('>'));
    let inflected = endings.find_map(|(one, many)| Some(noun.strip_suffix(one)?.to_owned() + many));
    inflected.unwrap_or_default()
}
