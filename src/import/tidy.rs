//! Spells a face as current Oracle text does, however it was typed.

use super::printed::PrintedFace;
use unicode_normalization::UnicodeNormalization;

pub(super) fn face(face: PrintedFace) -> PrintedFace {
    let number = |text: String| letters(&text).replace(['—', ' '], "").replace('★', "*");
    PrintedFace {
        name: name(&face.name),
        mana_cost: letters(&face.mana_cost).replace(' ', "").to_uppercase(),
        type_line: type_line(&face.type_line),
        text: rules(&face.text),
        size: face.size.map(|(power, toughness)| (number(power), number(toughness))),
        loyalty: face.loyalty.map(number),
        defense: face.defense.map(number),
        ..face
    }
}

pub(super) fn name(name: &str) -> String {
    spaced(&letters(name))
}

/// Straight quotes, plain spaces, composed accents, and only two dashes: `-` and `—`.
pub(super) fn letters(text: &str) -> String {
    if text.chars().all(|letter| matches!(letter, ' '..='~' | '\n' | '—' | '•')) {
        return text.to_owned();
    }
    let text = text.replace("\r\n", "\n");
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.nfc().peekable();
    while let Some(letter) = letters.next() {
        plain.push(match letter {
            '\u{feff}' | '\u{200b}' | '\u{ad}' => continue,
            '‘' | '’' | 'ʼ' => '\'',
            '“' | '”' | '„' => '"',
            '‐' | '‑' | '−' => '-',
            '–' | '‒' if letters.peek().is_some_and(|it| it.is_ascii_digit() || *it == 'X') => {
                '-'
            }
            '–' | '‒' | '―' => '—',
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => '\n',
            _ if letter.is_whitespace() => ' ',
            _ => letter,
        });
    }
    plain
}

fn spaced(text: &str) -> String {
    let is_odd = |pair: &[u8]| pair[0] < b' ' || pair == b"  ";
    if text.is_ascii() && text.trim() == text && !text.as_bytes().windows(2).any(is_odd) {
        return text.to_owned();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn type_line(line: &str) -> String {
    let mut line = letters(line);
    if line.contains('-') {
        line = line.replace("--", "—").replace(" -", " —").replace("- ", "— ");
    }
    let line = match line.split_once('-') {
        // "Creature-Elf", and not "Assembly-Worker".
        Some((types, subtypes)) if !line.contains('—') => format!("{types}—{subtypes}"),
        _ => line,
    };
    let line = line.replace('—', " — ");
    let words = line.split_whitespace().map(|word| match word {
        "Tribal" => "Kindred".to_owned(),
        "Interrupt" => "Instant".to_owned(),
        "Summon" if line.contains('—') => "Creature".to_owned(),
        "Summon" => "Creature —".to_owned(),
        _ => {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

fn rules(text: &str) -> String {
    let text = letters(text);
    let paragraphs = text.lines().map(spaced).filter(|line| !line.is_empty());
    paragraphs.map(|line| paragraph(&line)).collect::<Vec<_>>().join("\n")
}

fn paragraph(line: &str) -> String {
    let mut line = match line.strip_prefix("* ").or_else(|| line.strip_prefix("- ")) {
        Some(mode) => format!("• {mode}"),
        None => line.to_owned(),
    };
    if line.contains('-') {
        line = line.replace("--", "—").replace(" - ", " — ");
    }
    if let Some(start) = line.strip_suffix(" -") {
        line = format!("{start} —");
    }
    if let Some((cost, effect)) = line.split_once(':')
        && let Some(cost) = loyalty_cost(cost)
    {
        line = format!("{cost}:{effect}");
    }
    let mut done = 0;
    while let Some(open) = line[done..].find('{').map(|at| done + at) {
        done = line[open..].find('}').map_or(line.len(), |at| open + at);
        line[open..done].make_ascii_uppercase();
    }
    line
}

/// MTGJSON puts a loyalty cost in brackets, and people type its minus as a hyphen.
fn loyalty_cost(cost: &str) -> Option<String> {
    let cost = cost.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(cost);
    let amount = cost.strip_prefix(['+', '-', '—']).unwrap_or(cost);
    let is_amount = amount == "X" || amount.parse::<u32>().is_ok();
    is_amount.then(|| cost.replace(['-', '—'], "−"))
}
