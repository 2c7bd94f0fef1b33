//! Puts one mistake at a time into sound scripts, and counts how many `check --oracle` finds.

use cardscript::{Levels, Library, Oracle, find_files};
use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

/// Each kind, with what to replace by what. `…` stands for the same text on both sides, up to the
/// rest of the pattern, with its brackets balanced. `#` is a number, which `#` makes one more.
#[rustfmt::skip]
const SEEDS: &[(&str, &[(&str, &str)])] = &[
    ("target-mismatch", &[("target(", "choose("), ("choose(", "target("), ("target(#,", "target(#,")]),
    ("missing-up-to", &[("up_to(…)", "…"), ("target(2,", "target(up_to(2),"), ("target(creature", "target(up_to(1), creature")]),
    ("may-mismatch", &[("may ", ""), ("{ draw(", "{ may draw("), ("{ destroy(", "{ may destroy("), ("{ create(", "{ may create(")]),
    ("missing-another", &[("other ", ""), ("dies(creature", "dies(other creature"), ("target(creature yours", "target(other creature yours"), ("pump(creature yours", "pump(other creature yours")]),
    ("missing-controller-filter", &[(" yours", ""), (" !yours", ""), (" opposing", ""), ("opposing ", ""), ("target(creature)", "target(creature yours)")]),
    ("owner-vs-controller", &[(".controller", ".owner"), (".owner", ".controller"), (", under: nothing", "")]),
    ("filter-kind-mismatch", &[("permanent", "creature"), ("(creature)", "(permanent)"), ("target(any)", "target(creature)"), ("artifact or ", ""), ("!land ", ""), ("!creature", "creature")]),
    ("token-filter-mismatch", &[("!token ", ""), ("!token", "token"), ("(token ", "(!token "), ("dies(creature", "dies(!token creature")]),
    ("damage-vs-life-loss", &[("opponents.lose_life(…)", "deal(this, …, opponents)"), ("target(player).lose_life(…)", "deal(this, …, target(player))"), (" lose_life(…)", " deal(this, …, you)"), ("deal(this, …, opponents)", "opponents.lose_life(…)"), ("deal(this, …, you)", "lose_life(…)")]),
    ("combat-damage-mismatch", &[("combat_damage", "damage"), (" damage(", " combat_damage("), (", combat: false", "")]),
    ("wrong-damage-source", &[("deal(biter,", "deal(this,"), ("deal(it,", "deal(this,"), ("deal(this, …, it)", "deal(it, …, it)"), ("deal(this, …, event.who)", "deal(event.what, …, event.who)")]),
    ("duration-mismatch", &[("until end_of_turn", "forever"), ("until end_of_turn", "until your_next_turn"), ("forever", "until end_of_turn"), ("your_next_turn", "end_of_turn")]),
    ("intervening-if-mismatch", &[(") if … { …\n", ") { if … { … }\n"), (") if … {\n…\n  }", ") { if … {\n…\n} }")]),
    ("reflexive-vs-if-you-do", &[("when_you_do ", "if "), ("if may ", "when_you_do may ")]),
    ("batch-trigger-mismatch", &[("one_or_more ", ""), ("when dies(c", "when one_or_more dies(c"), ("when enters(o", "when one_or_more enters(o"), ("when attacks(c", "when one_or_more attacks(c")]),
    ("as-enters-as-trigger", &[("as enters {", "when enters(this) {"), ("when enters(this) {", "as enters {")]),
    ("until-leaves-as-two-triggers", &[("when enters(this) { exile_until(…, leaves(this)) }", "link gone: Cards; when enters(this) { gone += exile(…) }; when leaves(this) { put(gone, battlefield, under: nothing) }")]),
    ("cost-mismatch", &[(", {T}", ""), ("{T}, ", ""), ("activated {T} {", "activated {0} {"), (", sacrifice(this)", ""), ("activated {#}", "activated {#}")]),
    ("missing-activation-limit", &[(" only as_sorcery", ""), (" only once_each_turn", ""), ("}, {T} {", "}, {T} only as_sorcery {")]),
    ("frame-mismatch", &[("cost {#}", "cost {#}"), ("pt #/", "pt #/"), ("type Legendary ", "type "), ("type Instant", "type Sorcery"), ("loyalty #\n", "loyalty #\n")]),
    ("number-mismatch", &[("draw(#)", "draw(#)"), ("this, #,", "this, #,"), ("_life(#)", "_life(#)"), (", +#/", ", +#/")]),
];

/// Gives whether at least nine in ten were found.
pub fn run(data: &Path, scripts: &Path, every: usize) -> Result<bool, Box<dyn Error>> {
    let mut oracle = Oracle::default();
    oracle.read(&data.display().to_string(), File::open(data)?)?;
    let (mut cards, mut definitions) = (Vec::new(), String::new());
    for file in find_files(scripts, "card")? {
        for item in fs::read_to_string(file)?.split_inclusive("\n}\n") {
            match item.starts_with("card ").then_some(0).or(item.find("\ncard ")) {
                Some(at) => {
                    definitions += &item[..at];
                    cards.push(item[at..].trim_start().to_owned());
                }
                None => definitions += item,
            }
        }
    }
    let cards: Vec<_> = cards.into_iter().step_by(every).collect();
    let judge = |scripts: &[&str]| {
        let mut builder = Library::builder().samples(false).script("definitions", &definitions);
        for (at, script) in scripts.iter().enumerate() {
            builder = builder.script(at.to_string(), *script);
        }
        let problems = builder.clone().check();
        let errors = problems.iter().filter(|it| it.0.severity() == cardscript::Severity::Error);
        let invalid: HashSet<_> = errors.map(|it| it.1.file).collect();
        (invalid, oracle.compare(builder, &Levels::default(), |_| true))
    };
    let (_, sound) = judge(&cards.iter().map(String::as_str).collect::<Vec<_>>());
    let faulty: HashSet<_> = sound.problems.iter().map(|it| it.1.file).collect();
    println!("{} of {} scripts differ from their cards as they are", faulty.len(), cards.len());
    let is_known = |card: &str| {
        !sound
            .unknown
            .iter()
            .any(|name| Some(name.split(" // ").next()) == Some(card.split('"').nth(1)))
    };
    let mut seeded = Vec::new();
    for (_, card) in cards
        .iter()
        .enumerate()
        .filter(|(at, it)| !faulty.contains(&at.to_string()) && is_known(it))
    {
        for (kind, edits) in SEEDS {
            let variants = edits.iter().flat_map(|(old, new)| variants(card, old, new));
            seeded.extend(variants.map(|(script, line)| (*kind, script, line)));
        }
    }
    let (invalid, compared) = judge(&seeded.iter().map(|it| it.1.as_str()).collect::<Vec<_>>());
    let found: HashSet<_> = compared.problems.iter().map(|(it, at)| (at.file, it.code())).collect();
    let caught: HashSet<_> = found.iter().map(|it| it.0.clone()).collect();
    let mut totals = BTreeMap::<_, [usize; 3]>::new();
    // A mistake that the type checker refuses is none of these kinds.
    for (at, (kind, script, line)) in
        seeded.iter().enumerate().filter(|it| !invalid.contains(&it.0.to_string()))
    {
        let is_caught = caught.contains(&at.to_string());
        if !is_caught {
            println!("missed {kind} in {}: {line}", script.split('"').nth(1).unwrap_or_default());
        }
        for row in [*kind, "~ all"] {
            let counts = [true, is_caught, found.contains(&(at.to_string(), *kind))];
            let total = totals.entry(row).or_default();
            total.iter_mut().zip(counts).for_each(|(sum, count)| *sum += usize::from(count));
        }
    }
    println!("\n| Kind | Seeded | Found | By that code |\n|---|--:|--:|--:|");
    for (kind, [seeded, caught, named]) in &totals {
        println!("| {} | {seeded} | {caught} | {named} |", kind.trim_start_matches("~ "));
    }
    Ok(totals.get("~ all").is_some_and(|[seeded, caught, _]| caught * 10 >= seeded * 9))
}

/// The script with each one place of a pattern replaced, and the line that this changed.
fn variants<'a>(
    script: &'a str,
    old: &'a str,
    new: &'a str,
) -> impl Iterator<Item = (String, String)> + 'a {
    let body = script.find('\n').unwrap_or_default();
    script.char_indices().map(|it| it.0).filter(move |at| *at > body).filter_map(move |at| {
        let (before, mut holes) = (&script[..at], Vec::new());
        let line_start = before.rfind('\n').map_or(0, |it| it + 1);
        let is_in_word = old.starts_with(char::is_alphabetic)
            && before.ends_with(|it: char| it.is_alphabetic() || it == '_' || it == '!');
        let after = take(&script[at..], old, &mut holes)
            .filter(|_| !is_in_word && !before[line_start..].contains("//"))?;
        let mut holes = holes.into_iter();
        let fill = |letter| {
            if "…#".contains(letter) {
                holes.next().unwrap_or_default()
            } else {
                String::from(letter)
            }
        };
        let changed = format!("{before}{}{after}", new.chars().map(fill).collect::<String>());
        let line = changed[line_start..].lines().next().unwrap_or_default().trim().to_owned();
        Some((changed, line))
    })
}

/// What is left after a pattern.
fn take<'a>(text: &'a str, pattern: &str, holes: &mut Vec<String>) -> Option<&'a str> {
    let mut letters = pattern.chars();
    match letters.next() {
        None => Some(text),
        Some('#') => {
            let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
            holes.push((text[..text.len() - rest.len()].parse::<u64>().ok()? + 1).to_string());
            take(rest, letters.as_str(), holes)
        }
        Some('…') => {
            let (known, mut depth) = (holes.len(), 0);
            for (at, letter) in text.char_indices() {
                holes.truncate(known);
                holes.push(text[..at].to_owned());
                let ends_line = letters.as_str() == "\n";
                if let Some(rest) = take(&text[at..], letters.as_str(), holes)
                    .filter(|_| at > 0 && (depth == 0 || ends_line))
                {
                    return Some(rest);
                }
                depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
                if depth < 0 && !ends_line || letter == '\n' && !letters.as_str().starts_with('\n')
                {
                    break;
                }
            }
            None
        }
        Some(letter) => take(text.strip_prefix(letter)?, letters.as_str(), holes),
    }
}
