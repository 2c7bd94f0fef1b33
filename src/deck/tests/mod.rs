mod files;
mod settling;
mod tables;

use super::{DeckEntry, Decklist, total};
use crate::Library;
use std::sync::LazyLock;

/// Stand-ins with only what a reading depends on, so that no test needs the real cards.
static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let script = include_str!("stand-ins.card");
    Library::builder().samples(false).script("stand-ins.card", script).build().unwrap()
});

fn sizes(deck: &Decklist) -> [u64; 3] {
    [deck.main(), deck.sideboard(), deck.commanders()].map(total)
}

/// Compares the settled sizes of the main deck, the sideboard and the commanders, and the lines
/// that have a warning.
#[track_caller]
fn check_settled(text: &str, expected: [u64; 3], warned: &[usize]) {
    let deck = LIBRARY.settle_deck(&parse(text)).unwrap();
    let warnings = deck.warnings();
    let lines: Vec<usize> = warnings.iter().map(|(_, at)| at.line).collect();
    assert_eq!((sizes(&deck), lines.as_slice()), (expected, warned), "{text}\n{warnings}");
}

fn parse(text: &str) -> Decklist {
    Decklist::parse("deck", text.as_bytes()).unwrap()
}

/// Compares with `main | sideboard | commanders`.
#[track_caller]
fn check(text: &str, expected: &str) {
    let deck = parse(text);
    let show = |entries: &[DeckEntry]| {
        entries.iter().map(|e| format!("{} {}", e.count, e.name)).collect::<Vec<_>>().join("; ")
    };
    let found = [deck.main(), deck.sideboard(), deck.commanders()].map(show).join(" | ");
    assert_eq!(found.trim_end_matches([' ', '|']), expected);
}

#[test]
fn counts_sets_and_tags_are_not_part_of_the_name() {
    for line in [
        "4 Opt",
        "4x Opt",
        "  4 x\tOpt  # cantrip",
        "Opt x4",
        "4xOpt",
        "- 4 Opt",
        "4,\"Opt\",,",
        "4; Opt",
        "4\u{a0}Opt (XLN) 65",
        "4 Opt (plst) XLN-65★ *F*",
        "4x Opt (xln) 65 *F* [Draw,Tokens] ^Have,#37d67a^",
        "4 Opt+|XLN|1",
        "4 [XLN:65] Opt",
        "4 Opt <promo> [XLN]",
    ] {
        check(line, "4 Opt");
    }
    check("1 Hazmat Suit (Used)\n1 +2 Mace (AFR) 1\n0 Opt", "1 Hazmat Suit (Used); 1 +2 Mace");
}

#[test]
fn arena_counts_a_companion_once() {
    let list =
        "About\nName Cats\n\nCommander\n1 Arahbo\n\nCompanion\n1 Kaheera\n\nDeck\n9 Plains\n";
    check(list, "9 Plains | 1 Kaheera | 1 Arahbo");
    check(&format!("{list}\nSideboard\n1 Kaheera"), "9 Plains | 1 Kaheera | 1 Arahbo");
}

#[test]
fn sections_are_read_in_each_text_format() {
    for list in [
        "1x Ezuri [Commander{top}]\n9x Forest [Land]\n2x Fog [Sideboard]\n\
         1x Opt [Maybeboard{noDeck}{noPrice},Draw]\n1x Opt [Cuts{noDeck}]",
        "[metadata]\nName=Elves\n[Commander]\n1 Ezuri|SOM\n[Main]\n9 Forest|M10|2\n\
         [Sideboard]\n2 Fog|M10\n[Planes]\n1 Naya",
        "// COMMANDER\n1 Ezuri\n\n9 Forest\n\nSIDEBOARD:\n// against aggro\n2 Fog\nMaybeboard\n1 Opt",
        "Commander (1)\n1 Ezuri\nLands (9)\n9 Forest\nSideboard\nInstants\n2 Fog\nTokens\n1 Elf",
        "NAME:Elves\r1 Ezuri *CMDR*\r9 [M10:1] Forest\rSB: 2 [M10:2] Fog\rLAYOUT MAIN:(1,1)|([M10:1])",
    ] {
        check(list, "9 Forest | 2 Fog | 1 Ezuri");
    }
}

#[test]
fn xml_formats_are_read() {
    let mtgo = r#"<Deck><Cards Quantity="9" Sideboard="false" Name="Urza&apos;s Mine"/>
        <Cards Quantity="2" Sideboard="true" Name="Fog"/></Deck>"#;
    let cockatrice = r#" <?xml version="1.0"?><cockatrice_deck>
        <zone name="main"><card number="9" name="Urza's Mine"/></zone>
        <zone name="side"><card number="2" name="Fog"/></zone>
        <zone name="tokens"><card number="1" name="Elf"/></zone></cockatrice_deck>"#;
    check(mtgo, "9 Urza's Mine | 2 Fog");
    check(cockatrice, "9 Urza's Mine | 2 Fog");
    assert_eq!(parse(cockatrice).sideboard()[0].line, 3);
}

#[test]
fn a_blank_row_starts_a_sideboard_only_where_the_sizes_say_so() {
    for (list, expected) in [
        ("60 Island\n\n15 Opt\n\n", [60, 15, 0]),
        ("40 Island\n\n31 Opt", [40, 31, 0]),
        ("20 Opt\n\n20 Fog\n\n20 Island\n\n15 Duress", [60, 15, 0]),
        ("20 Opt\n\n28 Fog\n\n12 Island", [60, 0, 0]),
        ("46 Opt\n\n14 Ash Barrens", [60, 0, 0]),
        ("40 Opt\n\n21 Island", [61, 0, 0]),
        ("50 Island\n\n40 Opt\n\n10 Fog", [100, 0, 0]),
        ("Lands\n60 Island\n\nInstants\n4 Opt", [64, 0, 0]),
        ("30 Island\n\nInstants\n30 Opt\n\n15 Fog", [60, 15, 0]),
        ("99 Forest\n\n1 Ezuri", [99, 0, 1]),
        ("99 Forest\n\nSIDEBOARD:\n3 Fog\n\n1 Ezuri", [99, 3, 1]),
        ("99 Forest\nSideboard\n1 Fog", [99, 1, 0]),
    ] {
        assert_eq!(sizes(&parse(list)), expected, "{list}");
    }
}

#[test]
fn a_title_is_dropped_but_a_card_without_a_count_is_not() {
    check("Living End\n\n4 Opt\n4 Fog", "4 Opt; 4 Fog");
    check("8-Rack\n4 Opt\n\nRamp\n4 Fog", "4 Opt; 4 Fog");
    check("Sol Ring\n4 Opt\nFog", "1 Sol Ring; 4 Opt; 1 Fog");
    check("Sol Ring\nFog", "1 Sol Ring; 1 Fog");
}

#[test]
fn a_bad_list_names_each_fault_and_its_line() {
    let huge = "1000 Island\n".repeat(11);
    for (list, expected) in [
        ("4 Opt\n99999999999999999999 Fog\n-1 Fog", &[("deck-count", 2), ("deck-count", 3)][..]),
        ("4 Opt\n4", &[("deck-syntax", 2)]),
        ("4 Opt\n#N/A Fog", &[("deck-count", 2)]),
        ("#REF!,Opt\n4,Fog\nfour,Duress", &[("deck-count", 1), ("deck-count", 3)]),
        ("Name;Qty\nOpt;#WERT!\nFog;1,5", &[("deck-count", 2), ("deck-count", 3)]),
        ("Count,Name,Note\n4,Opt,\"good\n4,Fog,bad", &[("deck-syntax", 2)]),
        ("Qty,Name,,Qty,Name\n4,Opt,,2,Fog", &[("deck-syntax", 2)]),
        (&huge, &[("deck-count", 11)]),
        ("", &[("deck-empty", 1)]),
        ("<html></html>", &[("deck-syntax", 1)]),
        ("<Deck>\n<Cards Name=\"Opt\"/></Deck>", &[("deck-syntax", 2)]),
        ("<Deck>\n\n</Dock>", &[("deck-syntax", 3)]),
    ] {
        let errors = Decklist::parse("deck", list.as_bytes()).unwrap_err();
        let found: Vec<_> = errors.iter().map(|(error, at)| (error.code(), at.line)).collect();
        assert_eq!(found, expected, "{list}");
        assert!(errors.to_string().contains(expected[0].0));
    }
}

#[test]
fn a_count_before_words_of_a_heading_can_be_a_card() {
    check("4 Side Card\n4 Opt\n// 4 Side Card\n1 Main Card", "4 Side Card; 4 Opt; 1 Main Card");
    check(
        "9 LANDS\n9 Island\n4 Instant\n4 Opt\n13 cards\n2 Sideboard\n2 Fog",
        "9 Island; 4 Opt | 2 Fog",
    );
}

#[test]
fn a_heading_can_share_its_line_with_a_card() {
    check("Commander: Ezuri\nCompanion: 1 Kaheera\n9 Forest", "9 Forest | 1 Kaheera | 1 Ezuri");
    check(
        "Deck: 9 Forest\n1 Summon: Elf\nSideboard: 2 Fog\n1 Opt",
        "9 Forest; 1 Summon: Elf | 2 Fog; 1 Opt",
    );
}

#[test]
fn only_a_whole_tag_or_a_first_category_moves_a_card() {
    check(
        "1 Ezuri #!Commander #Elf\n1 Opt #!Commander Damage\n4 Fog #!Commander",
        "1 Opt; 4 Fog |  | 1 Ezuri",
    );
    check(
        "1x Opt [Draw,Sideboard]\n1x Fog [Fogs,Commander{top}]\n1x Ezuri (Commander)",
        "1 Opt; 1 Fog |  | 1 Ezuri",
    );
}
