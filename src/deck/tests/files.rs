//! The decklists under `tests/`.

use super::{LIBRARY, sizes};
use crate::{Decklist, Diagnostics, find_files};
use std::path::{Path, PathBuf};

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn read(path: &Path) -> Result<Decklist, Diagnostics> {
    Decklist::parse(&path.display().to_string(), &std::fs::read(path).unwrap())
}

#[test]
fn each_list_that_was_once_misread_has_its_right_sizes() {
    for (file, expected, warnings) in [
        ("archidekt-second-category.txt", [99, 0, 1], 0),
        ("archidekt-tokens-category.txt", [99, 0, 1], 0),
        ("cockatrice-commander.cod", [99, 0, 1], 0),
        ("cockatrice-commander-clipboard.txt", [99, 0, 1], 0),
        ("commander-inline-heading.txt", [99, 0, 1], 0),
        ("csv-all-quoted.csv", [60, 0, 0], 0),
        ("first-line-without-count.txt", [60, 0, 0], 0),
        ("mox-tag-commander-damage.txt", [60, 0, 0], 0),
        ("moxfield-commander-first.txt", [99, 0, 1], 1),
        ("mtgo-65-plus-15.txt", [65, 15, 0], 1),
        ("mtgo-companion-commander.txt", [99, 1, 1], 0),
        ("mtgo-csv.csv", [60, 4, 0], 0),
        ("mtgo-limited-20.txt", [40, 20, 0], 1),
        ("mtgo-limited-41-plus-22.txt", [41, 22, 0], 1),
        ("reversible-name.txt", [60, 0, 0], 0),
        ("unknown-heading-sideboard.txt", [60, 15, 0], 0),
    ] {
        let deck = read(&in_tests("faults/decklists").join(file)).unwrap();
        let deck = LIBRARY.settle_deck(&deck).unwrap();
        assert_eq!((sizes(&deck), deck.warnings().len()), (expected, warnings), "{file}");
    }
}

#[test]
fn an_error_value_is_no_count() {
    let errors = read(&in_tests("faults/decklists/csv-error-cell.csv")).unwrap_err();
    let found: Vec<_> = errors.iter().map(|(error, at)| (error.code(), at.line)).collect();
    assert_eq!(found, [("deck-count", 2)]);
}

#[test]
fn every_real_deck_is_read_whole_and_without_doubt() {
    let files = find_files(&in_tests("real-decks"), "txt").unwrap();
    assert_eq!(files.len(), 72);
    for path in files {
        let mut expected = [0_u64; 3];
        let mut pile = 0;
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            match (line, line.split_once(' ')) {
                ("Deck", _) => pile = 0,
                ("Sideboard", _) => pile = 1,
                ("Commander", _) => pile = 2,
                (_, Some((count, _))) => expected[pile] += count.parse::<u64>().unwrap(),
                _ => assert_eq!(line, ""),
            }
        }
        let deck = read(&path).unwrap();
        assert_eq!((sizes(&deck), deck.warnings().len()), (expected, 0), "{}", path.display());
    }
}
