//! Loading scripts.

use super::{Library, built_in, needed};
use crate::syntax::ast::{Body, ItemKind, LineKind};
use crate::syntax::{self, skim};
use crate::text::FileId;

#[test]
fn skimming_finds_every_built_in_definition() {
    for script in built_in::stdlib().into_iter().chain(built_in::samples()) {
        let parsed = syntax::parse(FileId(0), script.text, &mut Vec::new());
        let skimmed: Vec<_> = skim::items(script.text).collect();
        assert_eq!(skimmed.len(), parsed.len(), "{}", script.name);
        for (skimmed, parsed) in skimmed.iter().zip(&parsed) {
            if let ItemKind::Definition(definition) = &parsed.kind {
                assert_eq!(skim::words(&definition.name.text).next(), Some(skimmed.name));
            }
        }
    }
}

#[test]
fn a_plain_card_needs_little_of_the_standard_library() {
    let texts: Vec<_> = built_in::stdlib().iter().map(|script| script.text).collect();
    let card =
        r#"card "Spark" { cost {R}; type Instant; spell { deal(this, 2, target(creature)) } }"#;
    let (kept, unread) = needed::trim(&texts, [card].into_iter());
    let kept = kept.iter().map(|text| skim::items(text).count()).sum::<usize>();
    assert!(kept * 3 < unread.len(), "{kept} are read, and {} are not", unread.len());
}

/// For each keyword of one ability and no parameters, a card that spells it out.
fn spelt_out_keywords() -> Vec<String> {
    let mut cards = Vec::new();
    for script in built_in::stdlib() {
        for item in syntax::parse(FileId(0), script.text, &mut Vec::new()) {
            if let ItemKind::Definition(definition) = item.kind
                && let Body::Keyword(lines) = &definition.body
                && let ([line], []) = (&lines[..], &definition.parameters[..])
                && !matches!(line.kind, LineKind::Keywords(_))
            {
                let ability = &script.text[line.span.start as usize..line.span.end as usize];
                let number = cards.len();
                cards.push(format!("card \"{number}\" {{\n  type Artifact\n  {ability}\n}}\n"));
            }
        }
    }
    cards
}

#[test]
fn checking_finds_what_building_does() {
    let mut scripts = spelt_out_keywords();
    let mistakes = ["flyign", "spell { scyr(2) }", "link seen: Event<explroes>", "equip({1})"];
    scripts.extend(mistakes.map(|line| format!("card \"{line}\" {{ type Instant; {line} }}")));
    let start = || Library::builder().samples(false);
    let numbered = || scripts.iter().enumerate().map(|(at, text)| (format!("{at}.card"), text));
    let all = numbered().fold(start(), |all, (name, text)| all.script(name, text));
    let (_, built) = all.build_lenient();
    assert!(built.iter().filter(|it| it.0.code() == "spelt-out-keyword").count() > 20);
    for (name, text) in numbered() {
        let checked = start().script(&name, text).check();
        assert_eq!(checked.to_string(), built.of_files(|file| file == name).to_string());
    }
}
