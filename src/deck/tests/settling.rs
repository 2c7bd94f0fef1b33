//! What a library adds to the reading of a list.

use super::{LIBRARY, check_settled, parse};

#[track_caller]
fn check_commanders(text: &str, expected: &[&str]) {
    let deck = LIBRARY.settle_deck(&parse(text)).unwrap();
    let names: Vec<&str> = deck.commanders().iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, expected, "{text}");
}

#[test]
fn only_a_card_that_can_be_a_commander_leaves_the_sideboard() {
    for name in ["Old King", "Royal Barge", "Crown"] {
        check_settled(&format!("99 Plains\nSideboard\n1 {name}"), [99, 0, 1], &[]);
    }
    for name in ["Moss Ox", "Far Beacon"] {
        check_settled(&format!("99 Plains\nSideboard\n1 {name}"), [99, 1, 0], &[]);
        check_settled(&format!("99 Plains\n\n1 {name}"), [99, 1, 0], &[3]);
    }
    check_settled("60 Plains\n\n1 Old King", [60, 1, 0], &[]);
    check_settled("50 Plains\n\n49 Moss Ox\n\n1 Old King", [99, 0, 1], &[]);
}

#[test]
fn commanders_are_told_from_the_rest_of_a_sideboard() {
    check_commanders("99 Plains\n\n1 Kaheera, the Orphanguard\n1 Old King", &["Old King"]);
    check_commanders("99 Plains\nSB: 1 Shock\nSB: 1 Old King", &["Old King"]);
    check_commanders("99 Plains\nSideboard\n1 Crown\n\n1 Old King", &["Old King"]);
    check_commanders(
        "98 Plains\n\n1 Humble Birth\n1 Old King\n1 Orphan",
        &["Humble Birth", "Orphan"],
    );
    check_settled("99 Plains\n\n1 Crown\n1 Old King", [99, 1, 1], &[3]);
    check_settled("98 Plains\n\n1 Old King", [98, 0, 1], &[3]);
}

#[test]
fn commanders_can_come_first() {
    check_settled("1 Old King\n\n99 Plains", [99, 0, 1], &[]);
    check_settled("Old King\n\n99 Plains", [99, 0, 1], &[]);
    check_settled("1 Left Twin\n1 Right Twin\n98 Plains", [98, 0, 2], &[1, 2]);
    check_settled("1 Old King\n1 Crown\n98 Plains\n\nSIDEBOARD:\n2 Shock", [99, 2, 1], &[1]);
    check_settled("1 Shock\n1 Old King\n98 Plains", [100, 0, 0], &[2]);
    check_settled("1 Old King\n59 Plains", [60, 0, 0], &[]);
    check_settled("Commander\n1 Old King\n1 Crown\n98 Plains", [99, 0, 1], &[3]);
}

#[test]
fn a_line_without_a_count_is_a_card_if_the_library_knows_it() {
    check_settled("Shock\n20 Mountain", [21, 0, 0], &[1]);
    check_settled("56 Mountain\n\nShock\n3 Moss Ox", [60, 0, 0], &[3]);
    check_settled("60 Mountain\n\nShock\n14 Moss Ox", [60, 15, 0], &[]);
    check_settled("Shock\n\n60 Mountain", [60, 0, 0], &[1]);
    check_settled("Burn\n\n60 Mountain", [60, 0, 0], &[]);
    check_settled("Shokc\n59 Mountain", [59, 0, 0], &[1]);
    check_settled("56 Mountain\n4 Other Spells\nSideboard\n4 Side Card", [60, 4, 0], &[]);
}

#[test]
fn several_lines_at_the_top_are_titles_if_none_is_a_card() {
    check_settled("Burn\nby Ann\n\n60 Mountain", [60, 0, 0], &[]);
    check_settled("Shock\nMoss Ox\n\n58 Mountain", [60, 0, 0], &[]);
}

#[test]
fn an_unknown_heading_after_a_whole_deck_is_in_doubt() {
    for heading in ["\nExtras", "Extras:", "Extras", "[Extras]"] {
        let line = heading.lines().count() + 1;
        check_settled(&format!("60 Plains\n{heading}\n15 Island"), [60, 15, 0], &[line]);
    }
    check_settled("60 Plains\nSideboard\n5 Shock\n\nAgainst aggro\n5 Moss Ox", [60, 10, 0], &[5]);
    check_settled("Mana\n30 Plains\n\nThreats\n20 Moss Ox\n\nBurn\n10 Shock", [60, 0, 0], &[]);
}

#[test]
fn lands_tell_a_last_group_from_a_sideboard() {
    check_settled("40 Moss Ox\n\n20 Salt Flat", [60, 0, 0], &[]);
    check_settled("17 Salt Flat\n23 Moss Ox\n\n20 Shock", [40, 20, 0], &[4]);
    check_settled("24 Plains\n22 Moss Ox\n\n14 Shock", [60, 0, 0], &[4]);
    check_settled("70 Plains\n\n10 Shock", [70, 10, 0], &[3]);
}

#[test]
fn cards_under_tokens_are_kept_where_the_deck_needs_them() {
    check_settled("56 Plains\nTokens\n4 Raise the Alarm", [60, 0, 0], &[]);
    check_settled("60 Plains\nTokens\n1 Soldier\n1 Llanowar Elves", [60, 0, 0], &[4]);
    check_settled("50 Plains\nTokens\n1 Soldier\n4 Raise the Alarm", [54, 0, 0], &[3, 4]);
}

#[test]
fn a_card_is_found_by_its_faces() {
    let list = "1 Hot/Cold\n1 hot /// cold\n1 Island // the best\n1 Island // Island";
    check_settled(list, [4, 0, 0], &[]);
}

#[test]
fn an_unknown_card_is_an_error_unless_it_is_in_the_sideboard() {
    let deck = LIBRARY.settle_deck(&parse("9 Plains\nSB: 2 Islnad\nSB: 1 Shock")).unwrap();
    let warnings = deck.warnings();
    let found: Vec<_> = warnings.iter().map(|(it, at)| (at.line, it.help())).collect();
    assert_eq!(found, [(2, Some("did you mean `Island`?"))]);
    assert_eq!(deck.sideboard().len(), 1);

    let deck = parse("1 Islnad\n1 Shock // Liberate\nSB: 1 Islnad\nSB: 1 Zzz");
    let errors = LIBRARY.check_deck(&deck).unwrap_err();
    let found: Vec<_> = errors.iter().map(|(error, at)| (at.line, error.help())).collect();
    let expected =
        [(1, Some("did you mean `Island`?")), (2, Some("did you mean `Shock`?")), (4, None)];
    assert_eq!(found, expected);
    assert!(LIBRARY.check_deck(&parse("99 Plains\n\n1 Zzz")).is_err());
}
