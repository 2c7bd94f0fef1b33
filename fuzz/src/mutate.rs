//! Changes text so that it often stays well formed, and so gets past the parser. Half of the
//! changes put in a piece that stands after the same word in a seed.

use fastrand::Rng;
use std::sync::OnceLock;

static SEEDS: OnceLock<Vec<String>> = OnceLock::new();

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "-1", "9", "17", "64", "255", "256", "1000", "65536", "2147483647",
    "4294967295", "9223372036854775807", "-9223372036854775808", "18446744073709551615",
];
const ODD: &[&str] =
    &["é", "\u{301}", "\u{a0}", "\u{feff}", "’", "“", "−", "—", "竜", "🂡", "İ", "\r", "\t"];

pub fn learn(seeds: Vec<Vec<u8>>) {
    SEEDS.get_or_init(|| seeds.into_iter().filter_map(|it| String::from_utf8(it).ok()).collect());
}

pub fn mutate(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    let changed = match std::str::from_utf8(&bytes[..size]) {
        _ if size == 0 || random.u8(..6) == 0 => None,
        Ok(text) => (0..8).find_map(|_| change(text, random).filter(|new| new != text)),
        // In a bundle, a change of length would spoil all that follows.
        Err(_) => {
            let byte = &mut bytes[random.usize(..size)];
            *byte =
                [byte.wrapping_add(1), byte.wrapping_sub(1), random.u8(..32)][random.usize(..3)];
            return size;
        }
    };
    match changed.filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
}

fn change(text: &str, random: &mut Rng) -> Option<String> {
    let seeds = SEEDS.get()?;
    let donor = if random.u8(..4) == 0 { text } else { random.choice(seeds)? };
    let (at, from) = (anywhere(text, random), anywhere(donor, random));
    let splice = |start: usize, end: usize, new: &str| [&text[..start], new, &text[end..]].concat();
    let (line, other) = (line_at(text, at), &donor[line_at(donor, from)]);
    Some(match random.u8(..16) {
        0 => splice(line.start, line.end, ""),
        1 => splice(line.start, line.end, other),
        2 => splice(line.start, line.start, other),
        3 => splice(at, at, random.choice(ODD)?),
        4..8 => {
            let start = at + text[at..].find(|it: char| it.is_ascii_digit())?;
            let end = start + piece(&text[start..], false).len();
            let near = text[start..end].parse::<i64>().ok()?.saturating_add(random.i64(-3..4));
            let near = near.to_string();
            splice(start, end, if random.bool() { &near } else { random.choice(NUMBERS)? })
        }
        _ => {
            let start = text[..at].trim_end_matches(is_word).len();
            let gap = text[..start].trim_end_matches(|it| !is_word(it));
            let before = &text[gap.trim_end_matches(is_word).len()..start];
            let found = donor[from..].find(before).map(|it| from + it).or(donor.find(before))?;
            let is_whole = random.u8(..4) != 0;
            let new = piece(&donor[found + before.len()..], is_whole);
            splice(start, start + piece(&text[start..], is_whole).len(), new)
        }
    })
}

fn anywhere(text: &str, random: &mut Rng) -> usize {
    text.floor_char_boundary(random.usize(..=text.len()))
}

fn line_at(text: &str, at: usize) -> std::ops::Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The first word or, if it is to be whole, all up to the end of its item in a list.
fn piece(text: &str, is_whole: bool) -> &str {
    let mut depth = 0;
    let end = text.find(|letter| match letter {
        _ if !is_whole => !is_word(letter),
        '(' | '[' | '{' => {
            depth += 1;
            false
        }
        ')' | ']' | '}' => {
            depth -= 1;
            depth < 0
        }
        _ => depth == 0 && ",.;\n\"".contains(letter),
    });
    &text[..end.unwrap_or(text.len())]
}
