//! Reads cards that are typed as text: name and cost, type line, rules, and size.
//!
//! A card is found by its type line, so blank lines may stand between its paragraphs or be left
//! out between cards.

use crate::import::printed::{PrintedCard, PrintedFace};
use crate::import::script::{is_mana_cost, is_stat};
use crate::import::tidy;
use crate::ir::{CardType, Closed, Color, Layout, Supertype};

/// What stands before a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Blank,
    /// A row of dashes, which parts cards, or faces in Scryfall's text.
    Rule,
    /// `//`, which parts the faces of a card.
    Slashes,
}

struct Line<'a> {
    text: &'a str,
    gap: Gap,
}

/// Nothing, unless there is a type line.
pub(super) fn read(text: &str) -> Vec<PrintedCard> {
    let text = tidy::letters(text);
    let lines = lines(&text);
    if !lines.iter().any(|line| is_type_line(line.text)) {
        return Vec::new();
    }
    let mut starts: Vec<usize> = Vec::new();
    let mut body = 0;
    for at in 0..lines.len() {
        if at >= body && starts_a_face(&lines, at) {
            starts.push(at);
            body = type_line_after(&lines, at) + usize::from(has_type_line(&lines, at));
        }
    }
    let mut cards: Vec<PrintedCard> = Vec::new();
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    for (start, end) in starts.iter().copied().zip(ends) {
        let is_title = start == 0 && !has_type_line(&lines, 0) && !lines[0].text.ends_with('}');
        if is_title && end <= 2 {
            continue;
        }
        let face = face(&lines[start..end]);
        match cards.last_mut().filter(|card| is_next_face(card, &face, lines[start].gap)) {
            Some(card) => {
                card.faces.push(face);
                card.layout = layout(&card.faces);
            }
            None => cards.push(PrintedCard { faces: vec![face], layout: Ok(Layout::Normal) }),
        }
    }
    cards
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut gap) = (Vec::new(), Gap::Blank);
    for text in text.lines().map(str::trim) {
        match text {
            "" => gap = gap.max(Gap::Blank),
            "//" => gap = Gap::Slashes,
            _ if text.chars().all(|it| "-—=_*".contains(it)) => gap = gap.max(Gap::Rule),
            _ if text.starts_with('#') || text.starts_with("//") => {}
            _ => lines.push(Line { text, gap: std::mem::replace(&mut gap, Gap::None) }),
        }
    }
    lines
}

fn starts_a_face(lines: &[Line], at: usize) -> bool {
    let Line { text, gap } = lines[at];
    if at == 0 || gap >= Gap::Rule || has_type_line(lines, at) {
        return true;
    }
    // A card whose type line is misspelt or missing must not pass for more of the one before.
    let next = lines.get(type_line_after(lines, at)).filter(|it| it.gap == Gap::None);
    let is_like_a_type_line = |line: &Line| {
        let line = tidy::type_line(line.text);
        !line.ends_with('—') && line.contains('—') && !line.contains(['.', ',', ':', '{', '('])
    };
    let follows_a_size = size(lines[at - 1].text).is_some()
        && !is_type_line(lines[at.saturating_sub(2)].text)
        && !lines[at.saturating_sub(2)].text.starts_with("LEVEL");
    gap == Gap::Blank
        && (follows_a_size || !text.ends_with('.') && next.is_some_and(is_like_a_type_line))
}

/// Where the type line is due, if the name is at `at`.
fn type_line_after(lines: &[Line], at: usize) -> usize {
    let is_frame = |line: &&Line| mana_cost(line.text).is_some() || indicator(line.text).is_some();
    at + 1 + lines[at + 1..].iter().take(2).take_while(is_frame).count()
}

fn has_type_line(lines: &[Line], at: usize) -> bool {
    lines.get(type_line_after(lines, at)).is_some_and(|line| is_type_line(line.text))
}

fn is_type_line(line: &str) -> bool {
    if line.ends_with(['.', '}']) || line.contains(':') {
        return false;
    }
    let line = tidy::type_line(without_size(line).0);
    let types = || line.split('—').next().unwrap_or_default().split_whitespace();
    types().any(|word| CardType::from_word(word).is_some())
        && types().all(|it| CardType::from_word(it).is_some() || Supertype::from_word(it).is_some())
}

fn face(lines: &[Line]) -> PrintedFace {
    let (name, mana_cost) = name_and_cost(lines[0].text);
    let mut face = PrintedFace { name: name.to_owned(), mana_cost, ..PrintedFace::default() };
    let mut rules = Vec::new();
    for (at, line) in lines.iter().map(|line| line.text).enumerate().skip(1) {
        if let Some(colors) = indicator(line) {
            face.color_indicator = colors.into_iter().collect();
        } else if !face.type_line.is_empty() {
            rules.push(line);
        } else if let Some(cost) = self::mana_cost(line).filter(|_| at == 1) {
            face.mana_cost = cost;
        } else {
            let (type_line, size) = without_size(line);
            (face.type_line, face.size) = (tidy::type_line(type_line), size);
        }
    }
    // The numbers come last, or straight after the type line.
    for at in [rules.len().saturating_sub(1), 0] {
        if rules.get(at).is_some_and(|line| take_numbers(line, &mut face)) {
            rules.remove(at);
        }
    }
    tidy::face(PrintedFace { text: rules.join("\n"), ..face })
}

fn take_numbers(line: &str, face: &mut PrintedFace) -> bool {
    if let Some(size) = size(line).filter(|_| face.size.is_none()) {
        face.size = Some(size);
        return true;
    }
    let lower = line.to_lowercase();
    let labels = ["starting loyalty", "loyalty", "defense", "defence"];
    let number = labels.iter().find_map(|label| lower.strip_prefix(label)).unwrap_or(&lower);
    let number = number.trim_matches([':', ' ', '[', ']', '(', ')', '<', '>']);
    let field = match () {
        () if face.is("Planeswalker") => &mut face.loyalty,
        () if face.is("Battle") => &mut face.defense,
        () => return false,
    };
    let is_taken = field.is_none() && (number == "x" || is_stat(number));
    if is_taken {
        *field = Some(number.to_uppercase());
    }
    is_taken
}

fn size(line: &str) -> Option<(String, String)> {
    let line = line.strip_prefix("P/T:").unwrap_or(line).trim_matches([' ', '[', ']', '(', ')']);
    let (power, toughness) = line.split_once('/')?;
    let (power, toughness) = (power.trim(), toughness.trim());
    (is_stat(power) && is_stat(toughness)).then(|| (power.to_owned(), toughness.to_owned()))
}

/// `Creature — Elf 2/2`
fn without_size(line: &str) -> (&str, Option<(String, String)>) {
    let split = line.rsplit_once(' ').and_then(|(types, last)| Some((types, size(last)?)));
    split.map_or((line, None), |(types, size)| (types.trim_end_matches([' ', ',']), Some(size)))
}

fn name_and_cost(line: &str) -> (&str, String) {
    let bare = line.rsplit_once(' ').filter(|(_, last)| {
        // A number or a lone letter may be the end of the name, as in "Unit 7" and "Mister X".
        last.starts_with('(')
            || last.contains(['W', 'U', 'B', 'R', 'G']) && mana_cost(last).is_some()
    });
    let split = line.find('{').map(|at| line.split_at(at)).or(bare);
    match split.and_then(|(name, cost)| Some((name, mana_cost(cost)?))) {
        Some((name, cost)) => (name.trim_end_matches([' ', ',', '-', '—', '|', '(']), cost),
        // The script's writer refuses it, rather than taking it for a part of the name.
        None => line.find('{').map_or((line, String::new()), |at| (&line[..at], line[at..].into())),
    }
}

/// `{2}{G}`, or `2G` as players write it.
fn mana_cost(text: &str) -> Option<String> {
    let text = text.trim_matches([' ', '(', ')']).replace("} {", "}{");
    if is_mana_cost(&text) {
        return Some(text);
    }
    let colored = text.trim_start_matches('X').trim_start_matches(|it: char| it.is_ascii_digit());
    let (xs, generic) = text[..text.len() - colored.len()]
        .split_at(text.len() - text.trim_start_matches('X').len());
    let symbols = (xs.chars().map(String::from))
        .chain(Some(generic.to_owned()).filter(|it| !it.is_empty()))
        .chain(colored.chars().map(String::from));
    let is_cost = !text.is_empty() && colored.chars().all(|it| "WUBRGC".contains(it));
    is_cost.then(|| symbols.map(|symbol| format!("{{{symbol}}}")).collect())
}

/// `Color Indicator: Blue and Red`
fn indicator(line: &str) -> Option<Vec<Color>> {
    let (label, colors) = line.split_once(':')?;
    let labels = ["color indicator", "colour indicator", "color", "colour"];
    labels.iter().find(|it| it.eq_ignore_ascii_case(label))?;
    let words = colors.split([' ', ',']).filter(|it| !it.is_empty() && *it != "and");
    words.map(|word| Color::from_word(&word.to_lowercase())).collect()
}

fn is_next_face(card: &PrintedCard, face: &PrintedFace, gap: Gap) -> bool {
    let is_back = || face.mana_cost.is_empty() && turns_over(&card.faces[0]);
    gap == Gap::Slashes
        || card.faces.len() == 1 && (face.is_inset() || gap == Gap::Rule && is_back())
}

fn turns_over(face: &PrintedFace) -> bool {
    let text = face.text.to_lowercase();
    let words = ["transform", "convert", "daybound", "disturb", "craft with"];
    face.is("Battle") || words.iter().any(|word| text.contains(word))
}

fn layout(faces: &[PrintedFace]) -> Result<Layout, String> {
    let is_spell = |face: &PrintedFace| face.is("Instant") || face.is("Sorcery");
    match faces {
        [_, second] if second.is_inset() => Ok(Layout::Inset),
        [first, _] if first.is("Room") => Ok(Layout::Split),
        [first, second] if is_spell(second) && first.text.contains("prepared") => {
            Ok(Layout::Prepare)
        }
        [first, _] if first.text.contains("flip it") || first.text.contains("flip this") => {
            Ok(Layout::Flip)
        }
        [first, second] if is_spell(first) && is_spell(second) => Ok(Layout::Split),
        [first, second] if second.mana_cost.is_empty() && turns_over(first) => {
            Ok(Layout::Transforming)
        }
        [_, second] if second.mana_cost.is_empty() && !second.is("Land") => {
            Err("its second face has no cost, and nothing transforms it".to_owned())
        }
        [_, _] => Ok(Layout::Modal),
        _ => Err("the language has no cards with more than two faces".to_owned()),
    }
}
