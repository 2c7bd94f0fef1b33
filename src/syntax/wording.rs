//! Reads a phrase of the English grammar, and one form of a `says` clause:
//! `LABEL: PHRASE -> REFERENTS`.

/// Bounds the phrases that one form stands for.
const MOST_PHRASES: usize = 1024;
const MOST_NESTING: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Wording {
    /// The use that the form is for; empty for the usual one.
    pub label: String,
    pub pieces: Vec<Piece>,
    pub referents: Vec<Referent>,
}

/// `WHAT as TAG TAG of NOUN`: something that later words can refer to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Referent {
    pub what: String,
    pub tags: Vec<String>,
    pub noun: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    /// `[one|many]`
    Inflection(String, String),
    /// `(this|that)`. An optional part, `(this)`, has an empty first choice.
    Choice(Vec<Vec<Piece>>),
    /// `{name:category}`. The category is empty if it follows from a type.
    Slot {
        name: String,
        category: String,
    },
    /// `{name=value}`: the phrase means this argument, and has no words for it.
    Fixed {
        name: String,
        value: String,
    },
    /// `<many>`: a note to the grammar, with no words.
    Note(String),
    /// `_`: where the noun goes, in a filter.
    Noun,
}

impl Wording {
    pub fn parse(form: &str) -> Result<Wording, String> {
        let is_label = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let (label, rest) = form.split_once(": ").filter(|it| is_label(it.0)).unwrap_or(("", form));
        let (phrase, listed) = rest.split_once("->").unwrap_or((rest, ""));
        let (pieces, referents) = (phrase_of(phrase)?, referents_of(listed)?);
        if pieces.is_empty() && referents.is_empty() {
            return Err("it has no words".into());
        }
        Ok(Wording { label: label.to_owned(), pieces, referents })
    }
}

pub(crate) fn referents_of(list: &str) -> Result<Vec<Referent>, String> {
    list.split(',').filter(|it| !it.trim().is_empty()).map(Referent::parse).collect()
}

impl Referent {
    pub fn parse(text: &str) -> Result<Referent, String> {
        let (text, noun) = text.split_once(" of ").map_or((text, None), |it| (it.0, Some(it.1)));
        let (what, tags) = text.split_once(" as ").unwrap_or((text, "it"));
        let tags: Vec<_> = tags.split_whitespace().map(str::to_owned).collect();
        if tags.is_empty() || what.trim().is_empty() {
            return Err("a referent is `NAME`, `NAME as TAGS` or `NAME as TAGS of NOUN`".into());
        }
        Ok(Referent { what: what.trim().to_owned(), tags, noun: noun.map(|it| it.trim().into()) })
    }
}

pub(crate) fn phrase_of(text: &str) -> Result<Vec<Piece>, String> {
    let mut rest = text.trim();
    let pieces = sequence(&mut rest, 0)?;
    if let Some(stray) = rest.chars().next() {
        return Err(format!("this `{stray}` has no partner"));
    }
    if phrase_count(&pieces) > MOST_PHRASES {
        return Err(format!("its optional parts make more than {MOST_PHRASES} phrases"));
    }
    Ok(pieces)
}

fn phrase_count(pieces: &[Piece]) -> usize {
    let count = |piece: &Piece| match piece {
        Piece::Choice(choices) => choices.iter().map(|it| phrase_count(it)).sum(),
        Piece::Inflection(..) => 2,
        _ => 1,
    };
    pieces.iter().fold(1, |all, piece| (all * count(piece)).min(MOST_PHRASES + 1))
}

fn sequence(rest: &mut &str, depth: usize) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    loop {
        let (text, after) =
            rest.split_at(rest.find(|c| "()[]{}<>|_".contains(c)).unwrap_or(rest.len()));
        pieces.extend((!text.is_empty()).then(|| Piece::Text(text.to_owned())));
        *rest = after;
        let Some(open @ ('(' | '[' | '{' | '<' | '_')) = after.chars().next() else {
            return Ok(pieces);
        };
        *rest = &after[1..];
        pieces.push(match open {
            '_' => Piece::Noun,
            '(' => choice(rest, depth)?,
            '<' => Piece::Note(enclosed(rest, '<', '>')?.to_owned()),
            '{' => slot(enclosed(rest, '{', '}')?),
            _ => {
                let forms = enclosed(rest, '[', ']')?.split_once('|');
                let (one, many) = forms.ok_or("an inflection is `[ONE|MANY]`")?;
                Piece::Inflection(one.to_owned(), many.to_owned())
            }
        });
    }
}

fn choice(rest: &mut &str, depth: usize) -> Result<Piece, String> {
    if depth == MOST_NESTING {
        return Err("its parentheses are nested too deeply".into());
    }
    let mut choices = vec![sequence(rest, depth + 1)?];
    while let Some(after) = rest.strip_prefix('|') {
        *rest = after;
        choices.push(sequence(rest, depth + 1)?);
    }
    *rest = rest.strip_prefix(')').ok_or("a `(` is never closed")?;
    if choices.len() == 1 {
        choices.insert(0, Vec::new());
    }
    Ok(Piece::Choice(choices))
}

fn enclosed<'t>(rest: &mut &'t str, open: char, close: char) -> Result<&'t str, String> {
    let mut depth = 1;
    let end = rest.find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    });
    let (inner, after) = rest.split_at(end.ok_or_else(|| format!("a `{open}` is never closed"))?);
    *rest = &after[1..];
    Ok(inner)
}

fn slot(inner: &str) -> Piece {
    // Mana symbols have capitals or digits, and are only text.
    if inner.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()) {
        return Piece::Text(format!("{{{inner}}}"));
    }
    if let Some((name, value)) = inner.split_once('=') {
        return Piece::Fixed { name: name.trim().to_owned(), value: value.trim().to_owned() };
    }
    let (name, category) = inner.split_once(':').unwrap_or((inner, ""));
    Piece::Slot { name: name.trim().to_owned(), category: category.trim().to_owned() }
}
