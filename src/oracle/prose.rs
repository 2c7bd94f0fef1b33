//! Rules text as words to look for, when it cannot be read as a whole.

use crate::import::PrintedFace;

/// Lower-case words and marks with a space around each, and `~` for the card itself.
pub(super) struct Prose {
    /// Without reminder text.
    pub paragraphs: Vec<String>,
    pub rules: String,
    /// With reminder text and the type line.
    pub all: String,
    /// The same for the whole face, of which these paragraphs may be only some.
    pub whole: String,
}

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

impl Prose {
    pub fn new(face: &PrintedFace, whole: &str) -> Prose {
        let mut text = face.text.replace(&face.name, "~").replace("CARDNAME", "~");
        if face.is("Legendary") {
            let short = [",", " the ", " of "].iter().filter_map(|it| face.name.split_once(it));
            text = short.fold(text, |text, (short, _)| text.replace(short, "~"));
        }
        let paragraphs: Vec<_> = (text.lines().map(without_reminders))
            .map(|line| spaced(&line))
            .filter(|line| !line.trim().is_empty())
            .collect();
        let all = spaced(&format!("{text} {}", face.type_line));
        Prose { rules: paragraphs.concat(), paragraphs, all, whole: spaced(whole) }
    }

    /// The numbers that it surely gives.
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        numbers(&self.rules)
    }

    /// Whether it could be giving this number.
    pub fn allows_number(&self, number: i64) -> bool {
        let others = match number {
            2 => "twice|double*|half|second|both|even|odd|either",
            3 => "triple*|third",
            4 => "fourth",
            _ => "",
        };
        let inside_symbols = self.all.replace(['{', '}'], " ").replace(" d", " ");
        numbers(&inside_symbols).any(|it| it == number)
            || count(&self.all, others) > 0
            || count(&self.all, "{e}") > 0
    }
}

/// In digits, and as a word.
pub(super) fn spellings(number: i64) -> [String; 2] {
    let word = usize::try_from(number).ok().and_then(|at| NUMBER_WORDS.get(at));
    [number.to_string(), word.map_or_else(|| number.to_string(), ToString::to_string)]
}

fn numbers(text: &str) -> impl Iterator<Item = i64> {
    text.split([' ', '/', '+', '-', '−']).filter_map(|word| {
        let spelt = NUMBER_WORDS.iter().position(|it| *it == word).map(|it| it as i64);
        spelt.or_else(|| word.parse().ok())
    })
}

/// Reminder text alone makes no paragraph.
pub(super) fn count_paragraphs(text: &str) -> usize {
    text.lines().filter(|line| !without_reminders(line).is_empty()).count()
}

pub(super) fn without_reminders(line: &str) -> String {
    let mut depth = 0_usize;
    let is_kept = |letter: &char| {
        depth += usize::from(*letter == '(');
        let is_kept = depth == 0;
        depth = depth.saturating_sub(usize::from(*letter == ')'));
        is_kept
    };
    line.chars().filter(is_kept).collect::<String>().trim().to_owned()
}

pub(super) fn spaced(text: &str) -> String {
    let mut words = String::from(" ");
    for letter in text.to_lowercase().chars() {
        match letter {
            '.' | ',' | ':' | ';' | '"' | '—' | '•' | '(' | ')' => {
                words.extend([' ', letter, ' '])
            }
            '{' => words.push_str(" {"),
            '}' => words.push_str("} "),
            _ => words.push(letter),
        }
    }
    format!(" {} ", words.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// At how many places one of some phrases starts. `|` parts the phrases, and one that starts with
/// `!` takes its places away. In a phrase, `_` is any word, `word*` any ending, `..` the rest of a
/// clause, `...` the rest of a sentence, and `^` the start of a sentence.
pub(super) fn count(text: &str, phrases: &str) -> usize {
    let words: Vec<_> = text.split(' ').collect();
    let places = |is_negative: bool| {
        let phrases =
            phrases.split('|').filter(|it| !it.is_empty() && it.starts_with('!') == is_negative);
        let phrases: Vec<Vec<_>> =
            phrases.map(|it| it.trim_start_matches('!').split(' ').collect()).collect();
        (0..words.len())
            .filter(|at| phrases.iter().any(|it| starts_with(&words[*at..], it)))
            .count()
    };
    places(false).saturating_sub(places(true))
}

fn starts_with(words: &[&str], phrase: &[&str]) -> bool {
    let Some((wanted, rest)) = phrase.split_first() else { return true };
    if wanted.starts_with("..") {
        let ends = |word: &&str| ["", ".", "\""].contains(word) || *wanted == ".." && *word == ",";
        let length = words.iter().position(ends).unwrap_or(words.len());
        return (0..=length).any(|skipped| starts_with(&words[skipped..], rest));
    }
    let fits = |word: &&str| match (*wanted, wanted.strip_suffix('*')) {
        ("_", _) => true,
        ("^", _) => ["", ".", "\"", "—", "•", ":"].contains(word),
        (_, Some(stem)) => word.starts_with(stem),
        _ => word == wanted,
    };
    words.first().is_some_and(fits) && starts_with(&words[1..], rest)
}
