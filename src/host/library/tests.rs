//! Loading scripts.

use super::{Library, needed};
use crate::built_in;
use crate::syntax::ast::{Body, ItemKind, LineKind};
use crate::syntax::{self, skim};
use crate::text::FileId;
use crate::{Decklist, Game, Limits, Setup};

#[test]
fn skimming_finds_every_built_in_definition() {
    for script in built_in::stdlib() {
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

#[test]
fn a_host_can_change_each_limit_on_scripts() {
    let chain = "value a = 1\nvalue b = a + a\nvalue c = b + b\nvalue d = ((c + c))";
    let codes = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        let found = Library::builder().limits(limits).script("chain.card", chain).check();
        let mut codes: Vec<_> = found.iter().map(|(it, _)| it.code().to_owned()).collect();
        codes.dedup();
        codes
    };
    assert!(codes(|_| {}).is_empty());
    assert_eq!(codes(|limits| limits.file_bytes = 20), ["too-large"]);
    assert_eq!(codes(|limits| limits.nesting = 4), ["too-deep"]);
    assert_eq!(codes(|limits| limits.definition_depth = 2), ["too-deep"]);
    assert_eq!(codes(|limits| limits.expansion = 10), ["too-large"]);

    let deep = format!("value v = {}1{}", "(".repeat(70), ")".repeat(70));
    let check = |limits| Library::builder().limits(limits).script("deep.card", &deep).check();
    assert!(check(Limits::DEFAULT).has_errors());
    assert!(check(Limits { nesting: 200, ..Limits::DEFAULT }).is_empty());
}

#[test]
fn a_host_can_change_the_limits_on_decks_and_players() {
    let limits = Limits { deck_cards: 40, players: 2, ..Limits::DEFAULT };
    let library = Library::builder().samples(false).limits(limits).build().unwrap();
    let start = |players: usize, list: &str| {
        let deck = Decklist::parse("deck", list.as_bytes()).unwrap();
        let setup = (0..players).fold(Setup::new(), |all, n| all.seat(n.to_string(), deck.clone()));
        Game::new(&library, &setup).err().map(|error| error.to_string())
    };
    assert_eq!(start(2, "40 Wastes"), None);
    assert!(start(2, "41 Wastes").unwrap().contains("at most 40 cards"));
    assert!(start(3, "40 Wastes").unwrap().contains("the limit of 2"));
    let roomy = Limits { deck_cards: 200_000, ..Limits::DEFAULT };
    assert!(Decklist::parse_within("deck", b"15000 Wastes", roomy).is_ok());
}

#[test]
fn a_file_is_read_up_to_the_limit_and_no_further() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blank.card");
    for file_bytes in [10, 4096, 9000] {
        for extra in [0, 1] {
            crate::write_file(&path, &vec![b' '; file_bytes + extra]).unwrap();
            let read =
                Library::builder().limits(Limits { file_bytes, ..Limits::DEFAULT }).path(&path);
            assert_eq!(read.is_err(), extra == 1);
        }
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn every_line_ending_gives_the_same_places_and_is_kept_by_a_fix() {
    let script = "card \"Ox\" {\n  type Instant\n  spell {\n    draw(1)\n}\n";
    let fixed = |ending: &str| {
        let text = script.replace('\n', ending);
        let found = Library::builder().script("ox.card", &text).check();
        let (fixed, _) = found.apply_fixes("ox.card", &text, true);
        (found.iter().map(|(_, at)| at.line).collect::<Vec<_>>(), fixed)
    };
    let (lines, clean) = fixed("\n");
    assert_eq!((&lines[..], clean.matches('}').count()), (&[4][..], 2));
    for ending in ["\r\n", "\r"] {
        assert_eq!(fixed(ending), (lines.clone(), clean.replace('\n', ending)));
    }
}
