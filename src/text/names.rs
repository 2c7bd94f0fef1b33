//! Matching names as people type them.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The key of a card name: blind to case, accents, the kind of quote or dash, and spacing.
pub(crate) fn fold_name(name: &str) -> String {
    // The runner folds every card's name for each line, and nearly all are plain.
    let has_odd_letter = name.bytes().any(|byte| !matches!(byte, b' '..=b'~') || byte == b'`');
    let has_gap = name.as_bytes().windows(2).any(|pair| pair == b"  ");
    if !has_odd_letter && !has_gap && !name.starts_with(' ') && !name.ends_with(' ') {
        return name.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(name.len());
    for letter in name.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase) {
        match letter {
            '‘' | '’' | '`' | 'ʼ' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            '‐'..='―' | '−' => folded.push('-'),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            'æ' => folded.push_str("ae"),
            _ => folded.push(letter),
        }
    }
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A suggestion reads every name, so only so many mistakes of one check get one.
pub(crate) const MOST_SUGGESTIONS: usize = 100;
/// Comparing two names takes the product of their lengths.
const LONGEST_MISSPELLING: usize = 200;

/// The candidate nearest to a misspelt name, if one is within a third of its length.
pub(crate) fn suggest<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if wrong.len() > LONGEST_MISSPELLING {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let length = wrong.chars().count();
    let reach = (length / 3).max(1);
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST_MISSPELLING * 2)
        .filter(|name| name.chars().count().abs_diff(length) <= reach)
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= reach)
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_how_a_name_was_typed() {
        assert_eq!(fold_name("  Æther\u{a0}Lo\u{301}rien’s  GATE\u{200b}"), "aether lorien's gate");
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(suggest("flyign", ["flash", "flying"]), Some("flying"));
        assert_eq!(suggest("banana", ["flash", "flying"]), None);
    }
}
