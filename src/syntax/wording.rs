//! Reads one form of a `says` clause: `LABEL: TEMPLATE -> REFERENTS`.

/// Each optional part doubles the phrases that a form stands for.
const MOST_OPTIONS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Wording {
    /// The use that the form is for; empty for the usual one.
    pub label: String,
    /// One phrase for each choice of optional parts, the shortest first.
    pub phrases: Vec<Vec<Piece>>,
    /// What later text can refer to, each with the noun that it goes by, if one is given.
    pub referents: Vec<(String, Option<String>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    /// Words in the singular and in the plural.
    Text { one: String, many: String },
    /// `{name:manner manner}`
    Slot { name: String, manners: Vec<String> },
    /// `{name=value}`: the phrase means this argument, and has no words for it.
    Fixed { name: String, value: String },
    /// `_`: where the noun goes, in a filter.
    Noun,
}

impl Wording {
    pub fn parse(form: &str) -> Result<Wording, String> {
        let (label, rest) = match form.split_once(": ") {
            Some((label, rest)) if label.chars().all(|c| c.is_ascii_lowercase()) => (label, rest),
            _ => ("", form),
        };
        let (template, listed) = rest.split_once("->").map_or((rest, None), |(a, b)| (a, Some(b)));
        let referent = |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => Ok((name.to_owned(), None)),
            [name, "as", noun] => Ok((name.to_owned(), Some(noun.to_owned()))),
            _ => Err("a referent is `NAME` or `NAME as NOUN`".to_owned()),
        };
        let listed = listed.into_iter().flat_map(|list| list.split(','));
        let referents: Vec<_> = listed.map(referent).collect::<Result<_, _>>()?;
        let mut phrases = phrases(template)?;
        phrases.retain(|phrase| !phrase.is_empty());
        if phrases.is_empty() && referents.is_empty() {
            return Err("it has no words".into());
        }
        Ok(Wording { label: label.to_owned(), phrases, referents })
    }
}

pub(crate) fn phrases(template: &str) -> Result<Vec<Vec<Piece>>, String> {
    let mut texts = vec![String::new()];
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('(') {
        let (option, after) = after.split_once(')').ok_or("a `(` is never closed")?;
        if texts.len() == 1 << MOST_OPTIONS {
            return Err(format!("a form can have at most {MOST_OPTIONS} optional parts"));
        }
        texts = (texts.iter())
            .flat_map(|text| [format!("{text}{before}"), format!("{text}{before}{option}")])
            .collect();
        rest = after;
    }
    texts.iter().map(|text| pieces(&format!("{text}{rest}"))).collect()
}

fn pieces(mut rest: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let (mut one, mut many) = (String::new(), String::new());
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let (text, piece) = match letter {
            '[' | '{' => {
                let close = if letter == '[' { ']' } else { '}' };
                let (inner, after) =
                    rest.split_once(close).ok_or(format!("a `{letter}` is never closed"))?;
                rest = after;
                if letter == '[' {
                    let (a, b) = inner.split_once('|').ok_or("an inflection is `[ONE|MANY]`")?;
                    one.push_str(a);
                    many.push_str(b);
                    continue;
                }
                // Mana symbols have capitals or digits, and are only text.
                if inner.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()) {
                    (format!("{{{inner}}}"), None)
                } else {
                    (String::new(), Some(slot(inner)))
                }
            }
            '_' => (String::new(), Some(Piece::Noun)),
            ']' | '}' | '(' | ')' => return Err(format!("this `{letter}` has no partner")),
            _ => (letter.to_string(), None),
        };
        one.push_str(&text);
        many.push_str(&text);
        if let Some(piece) = piece {
            pieces.extend(take_text(&mut one, &mut many));
            pieces.push(piece);
        }
    }
    pieces.extend(take_text(&mut one, &mut many));
    Ok(pieces)
}

fn take_text(one: &mut String, many: &mut String) -> Option<Piece> {
    let [one, many] = [one, many].map(|text| std::mem::take(text).trim().to_owned());
    (!one.is_empty() || !many.is_empty()).then_some(Piece::Text { one, many })
}

fn slot(inner: &str) -> Piece {
    if let Some((name, value)) = inner.split_once('=') {
        return Piece::Fixed { name: name.trim().to_owned(), value: value.trim().to_owned() };
    }
    let (name, manners) = inner.split_once(':').unwrap_or((inner, ""));
    let manners = manners.split_whitespace().map(str::to_owned).collect();
    Piece::Slot { name: name.trim().to_owned(), manners }
}
