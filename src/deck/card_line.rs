//! Takes one line of a text decklist apart.

use super::Section;

const COMMANDER_NOTE: &str = "(commander)";

/// What a spreadsheet shows for a formula that failed.
const ERROR_VALUES: [&str; 9] =
    ["#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

pub(super) struct CardLine<'a> {
    pub count: Option<&'a str>,
    /// A slice of the line.
    pub name: &'a str,
    /// Where the line itself says that the card goes.
    pub section: Option<Section>,
    /// The first of Archidekt's categories, without its flags.
    pub category: Option<&'a str>,
    pub has_commander_tag: bool,
    /// Whether a set, a tag or `SB:` shows that this is a card and no title.
    pub decorated: bool,
}

pub(super) fn read(line: &str) -> CardLine<'_> {
    let side = strip_prefix_blind(line, "SB:");
    let (count, rest) = leading_count(side.unwrap_or(line).trim_start());
    let mut card = after_count(count, rest);
    if side.is_some() {
        card.section = card.section.or(Some(Section::Sideboard));
        card.decorated = true;
    }
    card
}

/// Reads a name with whatever is written around it.
pub(super) fn after_count<'a>(mut count: Option<&'a str>, rest: &'a str) -> CardLine<'a> {
    // XMage and Magic Workstation put the set first: `[M10:226] Name`.
    let set_first = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let rest = set_first.map_or(rest, |(_, name)| name.trim_start());
    let (name, tags) = rest.split_at(end_of_name(rest));
    let mut name = name.trim_end();
    if tags.starts_with('|') {
        // Forge's mark for a foil.
        name = name.trim_end_matches('+');
    }
    if count.is_none()
        && let Some((before, last)) = name.rsplit_once(char::is_whitespace)
        && let Some(digits) = last.strip_prefix(['x', '×']).filter(|digits| is_number(digits))
    {
        (count, name) = (Some(digits), before.trim_end());
    }
    let lower = tags.to_lowercase();
    let is_commander = lower.contains("*cmdr*") || lower.starts_with(COMMANDER_NOTE);
    let has_commander_tag = lower.split('#').skip(1).any(|tag| tag.trim() == "!commander");
    let filed = first_category(tags);
    let section =
        if is_commander { Some(Section::Commander) } else { filed.and_then(category_section) };
    let decorated =
        section.is_some() || has_commander_tag || set_first.is_some() || tags.starts_with('|');
    let category = filed.map(without_flags);
    CardLine { count, name, section, category, has_commander_tag, decorated }
}

pub(super) fn starts_with_error_value(text: &str) -> bool {
    ERROR_VALUES.into_iter().any(|value| text.starts_with(value))
}

pub(super) fn strip_prefix_blind<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Takes in `-1` and `1.5`, so that they are refused as counts and not read as names.
pub(super) fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// `4 Name`, `4x Name`, `4 x Name` or `4xName`, also after a bullet.
fn leading_count(text: &str) -> (Option<&str>, &str) {
    const TIMES: [char; 3] = ['x', 'X', '×'];
    let listed =
        text.strip_prefix(['-', '*', '•']).filter(|it| it.starts_with(char::is_whitespace));
    let text = listed.map_or(text, str::trim_start);
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = Some(&text[..text.len() - after.len()]).filter(|digits| !digits.is_empty());
    let joined = after.strip_prefix(['x', '×']).filter(|name| name.starts_with(char::is_uppercase));
    if let Some(name) = joined.filter(|_| count.is_some()) {
        return (count, name);
    }
    let (first, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    let digits = first.strip_suffix(TIMES).unwrap_or(first);
    if !is_number(digits) && !starts_with_error_value(first) {
        return (None, text);
    }
    let rest = rest.trim_start();
    let spaced = rest.strip_prefix(['x', '×']).filter(|name| name.starts_with(char::is_whitespace));
    (Some(digits), spaced.unwrap_or(rest).trim_start())
}

fn end_of_name(text: &str) -> usize {
    let mut after_space = false;
    let found = text.char_indices().find(|&(at, letter)| {
        let starts_word = std::mem::replace(&mut after_space, letter.is_whitespace());
        match letter {
            '|' | '[' => true,
            '*' | '^' | '#' | '<' => starts_word,
            '(' if starts_word => {
                starts_with_set_code(&text[at + 1..])
                    || strip_prefix_blind(&text[at..], COMMANDER_NOTE).is_some()
            }
            _ => false,
        }
    });
    found.map_or(text.len(), |(at, _)| at)
}

/// A set code is short and in one case, unlike the words that a few names hold in brackets.
fn starts_with_set_code(text: &str) -> bool {
    let Some(end) = text.bytes().take(9).position(|byte| byte == b')') else { return false };
    let code = &text[..end];
    code.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
        && (end <= 3 || code == code.to_uppercase() || code == code.to_lowercase())
}

/// Of Archidekt's `[Category{flag},Category]`, only the first says where the card is.
fn first_category(tags: &str) -> Option<&str> {
    let (before, rest) = tags.split_once('[')?;
    // A bracket within a hashtag or a label is the user's own text.
    if before.contains(['#', '^']) {
        return None;
    }
    rest.split_once(']')?.0.split(',').next()
}

fn without_flags(category: &str) -> &str {
    category.split_once('{').map_or(category, |(name, _)| name).trim()
}

/// Users name their own categories, so only the site's own mean a section.
pub(super) fn category_section(category: &str) -> Option<Section> {
    let category = category.to_lowercase();
    match without_flags(&category) {
        "commander" | "commanders" => Some(Section::Commander),
        "companion" => Some(Section::Companion),
        "sideboard" => Some(Section::Sideboard),
        "maybeboard" => Some(Section::LeftOut),
        _ => category.contains("{nodeck}").then_some(Section::LeftOut),
    }
}
