//! Damages the sample cards at random, and asks whether the first diagnostic finds the damage.

use crate::syntax::{self, ast::ItemKind};
use crate::text::FileId;
use crate::{Library, Severity, find_files};
use std::collections::BTreeMap;
use std::ops::Range;

const TRIES_OF_EACH_KIND: usize = 500;

struct Dice(u64);

impl Dice {
    fn pick<'a, T>(&mut self, among: &'a [T]) -> Option<&'a T> {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        among.get((self.0 >> 33) as usize % among.len().max(1))
    }
}

/// The text of each card, without its comments.
fn samples() -> Vec<String> {
    let mut cards = Vec::new();
    for file in find_files(concat!(env!("CARGO_MANIFEST_DIR"), "/cards").as_ref(), "card").unwrap()
    {
        let text = std::fs::read_to_string(file).unwrap();
        for item in syntax::parse(FileId(0), &text, &mut Vec::new()) {
            let lines = text[item.span.start as usize..item.span.end as usize].lines();
            let code = lines.map(|line| format!("{}\n", line.split("//").next().unwrap()));
            cards.extend(matches!(item.kind, ItemKind::Card(..)).then(|| code.collect()));
        }
    }
    cards
}

/// Words, numbers, and single signs: each brace and each quote is a token.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut all: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
        match all.last_mut() {
            Some(last)
                if last.end == at && is_letter(letter) && text[..at].ends_with(is_letter) =>
            {
                last.end += letter.len_utf8();
            }
            _ => all.push(at..at + letter.len_utf8()),
        }
    }
    all
}

/// A span of a card, and what to put in its place.
type Damage = Option<(Range<usize>, String)>;

fn drop_a_token(card: &str, dice: &mut Dice) -> Damage {
    Some((dice.pick(&tokens(card))?.clone(), String::new()))
}

fn misspell_a_name(card: &str, dice: &mut Dice) -> Damage {
    let mut names = tokens(card);
    names.retain(|it| it.len() > 2 && card[it.clone()].starts_with(char::is_alphabetic));
    let name = dice.pick(&names)?.clone();
    let mut letters: Vec<_> = card[name.clone()].chars().collect();
    let at = *dice.pick(&(1..letters.len()).collect::<Vec<_>>())?;
    match dice.pick(&[0, 1, 2])? {
        0 => letters.swap(at - 1, at),
        1 => _ = letters.remove(at),
        _ => letters.insert(at, letters[at]),
    }
    Some((name, letters.into_iter().collect()))
}

/// Arguments of one type can be swapped with no error, so those cases do not count.
fn swap_two_arguments(card: &str, dice: &mut Dice) -> Damage {
    let (mut open, mut pairs) = (Vec::<(char, Vec<usize>)>::new(), Vec::new());
    for (at, letter) in card.char_indices() {
        match letter {
            '(' | '[' | '{' => open.push((letter, vec![at])),
            ',' => open.last_mut()?.1.push(at),
            ')' | ']' | '}' => {
                let (bracket, mut stops) = open.pop()?;
                stops.push(at);
                let neighbours = stops.windows(3).map(|it| [it[0], it[1], it[2]]);
                pairs.extend(
                    neighbours.filter(|it| bracket == '(' && !card[it[0]..it[2]].contains('\n')),
                );
            }
            _ => {}
        }
    }
    let [start, comma, end] = *dice.pick(&pairs)?;
    Some((
        start + 1..end,
        format!("{}, {}", card[comma + 1..end].trim(), card[start + 1..comma].trim()),
    ))
}

#[test]
fn the_first_diagnostic_is_on_the_damaged_line() {
    let (cards, mut dice) = (samples(), Dice(4));
    let kinds = [drop_a_token, misspell_a_name, swap_two_arguments];
    for (kind, damage) in ["dropped", "misspelt", "swapped"].into_iter().zip(kinds) {
        let (mut builder, mut lines) = (Library::builder(), BTreeMap::new());
        while lines.len() < TRIES_OF_EACH_KIND {
            let mut card = dice.pick(&cards).unwrap().clone();
            let Some((span, text)) = damage(&card, &mut dice) else { continue };
            let name = lines.len().to_string();
            lines.insert(name.clone(), card[..span.start].matches('\n').count() + 1);
            card.replace_range(span, &text);
            builder = builder.script(name, card);
        }
        let all = builder.build_lenient().1;
        assert!(!all.render(false).is_empty());
        let mut errors = BTreeMap::<_, Vec<_>>::new();
        for (found, at) in all.iter().filter(|(found, _)| found.severity() == Severity::Error) {
            assert!(found.help().is_some(), "`{}` has no help", found.code());
            errors.entry(at.file).or_default().push(at.line);
        }
        let is_missed = |file: &str| errors.get(file).is_some_and(|it| it[0] != lines[file]);
        let (refused, missed) = (errors.len(), errors.keys().filter(|it| is_missed(it)).count());
        let single = errors.values().filter(|lines| lines.len() == 1).count();
        println!(
            "{kind}: {refused} refused, {} on the line, {single} with one error",
            refused - missed
        );
        let shown = all.of_files(is_missed);
        assert!(refused > TRIES_OF_EACH_KIND / 2, "{kind}: only {refused} were refused");
        assert!(missed * 20 <= refused, "{kind}: {missed} of {refused} were missed\n{shown}");
        assert!(single * 10 >= refused * 9, "{kind}: {single} of {refused} had one error");
    }
}
