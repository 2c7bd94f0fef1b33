//! Takes one line of a text decklist apart.

use super::Section;

pub(super) struct CardLine<'a> {
    pub count: Option<&'a str>,
    /// A slice of the line.
    pub name: &'a str,
    /// Where the line itself says that the card goes.
    pub section: Option<Section>,
    /// Whether a set, a tag or `SB:` shows that this is a card and no title.
    pub decorated: bool,
}

pub(super) fn read(line: &str) -> CardLine<'_> {
    let side = strip_prefix_blind(line, "SB:");
    let (mut count, rest) = leading_count(side.unwrap_or(line).trim_start());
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
    let section = tagged_section(tags).or(side.map(|_| Section::Sideboard));
    let decorated = section.is_some() || set_first.is_some() || tags.starts_with('|');
    CardLine { count, name, section, decorated }
}

pub(super) fn strip_prefix_blind<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Takes in `-1` and `1.5`, so that they are refused as counts and not read as names.
fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// `4 Name`, `4x Name`, `4 x Name` or `4xName`, also after a bullet, or a spreadsheet's `4,Name`.
fn leading_count(text: &str) -> (Option<&str>, &str) {
    const TIMES: [char; 3] = ['x', 'X', '×'];
    let listed =
        text.strip_prefix(['-', '*', '•']).filter(|it| it.starts_with(char::is_whitespace));
    let text = listed.map_or(text, str::trim_start);
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = Some(&text[..text.len() - after.len()]).filter(|digits| !digits.is_empty());
    let joined = after.strip_prefix(['x', '×']).filter(|name| name.starts_with(char::is_uppercase));
    let cell = after.strip_prefix([',', ';']).filter(|it| !it.starts_with(char::is_numeric));
    let cell = cell.map(|it| it.trim().trim_end_matches([',', ';']).trim_matches('"'));
    if let Some(name) = joined.or(cell).filter(|_| count.is_some()) {
        return (count, name);
    }
    let (first, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    let digits = first.strip_suffix(TIMES).unwrap_or(first);
    if !is_number(digits) {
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
            '(' => starts_word && starts_with_set_code(&text[at + 1..]),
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

/// Reads Archidekt's `[Category{flag},Category]`, and the commander marks of other sites.
fn tagged_section(tags: &str) -> Option<Section> {
    let tags = tags.to_lowercase();
    if tags.contains("*cmdr*") || tags.contains("!commander") {
        return Some(Section::Commander);
    }
    let (categories, _) = tags.split_once('[')?.1.split_once(']')?;
    categories.split(',').enumerate().find_map(|(index, category)| {
        match category.split('{').next().unwrap_or(category).trim() {
            "commander" | "commanders" => Some(Section::Commander),
            "companion" => Some(Section::Companion),
            "sideboard" => Some(Section::Sideboard),
            "maybeboard" => Some(Section::LeftOut),
            // The first category is the one that the card is filed under.
            _ => (index == 0 && category.contains("{nodeck}")).then_some(Section::LeftOut),
        }
    })
}
