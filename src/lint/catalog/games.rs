//! The errors of sets, scenarios, decklists and bundles.

use super::Entry;

pub(super) const SETS: &[Entry] = &[Entry {
    code: "unknown-set",
    summary: "A `use` names a folder that is not there.",
    why: "The path starts from the folder of the `set.card`.",
    advice: "give the path from this file's folder to the other set's",
    bad: r#"use "../no-such-set""#,
    good: r#"use "../other-set""#,
}];

pub(super) const SCENARIOS: &[Entry] = &[
    Entry {
        code: "scenario-syntax",
        summary: "A line of a scenario cannot be read.",
        why: "The scenario fails without being run. The others in its file still run.",
        advice: "a line sets up, plays, answers, or checks after `expect`",
        bad: r#"scenario "example" {
  expect A lfie 20
}"#,
        good: r#"scenario "example" {
  expect A life 20
}"#,
    },
    Entry {
        code: "unknown-card",
        summary: "A scenario or a decklist names a card that is not loaded.",
        why: "Cards come from the scripts that are given, their sets, `--cards` and the \
              samples. In a decklist's sideboard this is a warning, and the card is left out.",
        advice: "check its spelling, or load its script with `--cards PATH`",
        bad: r#"scenario "example" {
  A battlefield "Wasets"
}"#,
        good: r#"scenario "example" {
  A battlefield "Wastes"
}"#,
    },
    Entry {
        code: "scenario-invalid",
        summary: "A line makes no sense, whatever the rules say.",
        why: "It names a player, a label, a keyword or a counter that does not exist, or it \
              contradicts the set-up.",
        advice: "check the name against the set-up",
        bad: r#"scenario "example" {
  A battlefield "Wastes" as barren
  expect baren is untapped
}"#,
        good: r#"scenario "example" {
  A battlefield "Wastes" as barren
  expect barren is untapped
}"#,
    },
    Entry {
        code: "illegal-action",
        summary: "The rules do not allow a play.",
        why: "`test` finds this by playing. To assert that a play is illegal, write `expect \
              P cannot …`.",
        advice: "change the set-up, or write `expect P cannot …`",
        bad: r#"scenario "example" {
  A hand 2 "Wastes"
  A plays "Wastes"
  A plays "Wastes"
}"#,
        good: r#"scenario "example" {
  A hand 2 "Wastes"
  A plays "Wastes"
  expect A cannot play "Wastes"
}"#,
    },
    Entry {
        code: "unanswered-question",
        summary: "The game asks something that the scenario does not answer.",
        why: "A question with several answers needs a `chooses` line after the play that \
              leads to it, unless the scenario is `loose`.",
        advice: "answer it with `P chooses …`",
        bad: r#"scenario "example" {
  A hand 4 "Wastes", 4 "Forest"
  go to turn 2 main
}"#,
        good: r#"scenario "example" {
  A hand 4 "Wastes", 4 "Forest"
  go to turn 2 main
  A chooses "Forest"
}"#,
    },
    Entry {
        code: "unused-answer",
        summary: "A scenario gives an answer that nothing asks for.",
        why: "The card does not ask what its test expects, or the answer stands after the \
              wrong play.",
        advice: "remove it, or move it after the play that asks",
        bad: r#"scenario "example" {
  A hand "Wastes"
  A plays "Wastes"
  A chooses yes
}"#,
        good: r#"scenario "example" {
  A hand "Wastes"
  A plays "Wastes"
}"#,
    },
    Entry {
        code: "check-failed",
        summary: "An `expect` does not hold.",
        why: "`test` shows what it found, the position and the game's log.",
        advice: "correct the card, or the check",
        bad: r#"scenario "example" {
  expect A life 19
}"#,
        good: r#"scenario "example" {
  expect A life 20
}"#,
    },
    Entry {
        code: "game-fault",
        summary: "A game ran out of one of its budgets.",
        why: "Steps, permanents and chains of events are bounded, so that no card can hang \
              its host.",
        advice: "make the card or the scenario do less",
        bad: r#"card "Swarm" {
  cost {0}
  type Sorcery
  spell { create(1000000, 1/1 Insect) }
}

scenario "example" {
  A hand "Swarm"
  A casts "Swarm"
  resolve
}"#,
        good: r#"card "Swarm" {
  cost {0}
  type Sorcery
  spell { create(10, 1/1 Insect) }
}

scenario "example" {
  A hand "Swarm"
  A casts "Swarm"
  resolve
}"#,
    },
];

pub(super) const DECKS: &[Entry] = &[
    Entry {
        code: "deck-syntax",
        summary: "A decklist cannot be read.",
        why: "docs/decklists.md gives the formats.",
        advice: "write one card a line, such as `20 Forest`",
        bad: r#"<Deck><Cards Quantity="20" Name="Forest"</Deck>"#,
        good: "20 Forest",
    },
    Entry {
        code: "deck-count",
        summary: "A count of cards is not a whole number, or is too large.",
        why: "A count comes before its card's name.",
        advice: "write a count such as `4`",
        bad: "99999999999 Forest",
        good: "20 Forest",
    },
    Entry {
        code: "deck-doubt",
        summary: "A decklist can be read in two ways.",
        why: "This is a warning. The message says which reading is played.",
        advice: "write the headings `Commander`, `Deck` and `Sideboard`, and a count for each card",
        bad: "65 Forest\n\n15 Forest",
        good: "65 Forest\n\nSideboard\n15 Forest",
    },
    Entry {
        code: "deck-empty",
        summary: "A decklist has no cards.",
        why: "A deck needs a main deck or a commander.",
        advice: "write one card a line, such as `20 Forest`",
        bad: "// Nothing yet.",
        good: "20 Forest",
    },
];

pub(super) const BUNDLES: &[Entry] = &[
    Entry {
        code: "invalid-bundle",
        summary: "A bundle or an IR file is damaged, or holds code that no script compiles to.",
        why: "None of its cards is loaded. A bundle has a checksum, and the code of both forms \
              is checked again as it loads.",
        advice: "build it again from its scripts, with `cardscript build`",
        bad: r#"{"format": "cardscript-ir", "version": 1, "nodes": [{"int": 1}, {"not": 0}]}"#,
        good: r#"{"format": "cardscript-ir", "version": 1, "nodes": [{"bool": true}, {"not": 0}]}"#,
    },
    Entry {
        code: "newer-bundle",
        summary: "A bundle or an IR file needs a later release.",
        why: "Each release reads what earlier ones wrote, but a later one may write something new.",
        advice: "upgrade cardscript, or build the file again with this release",
        bad: r#"{"format": "cardscript-ir", "version": 999}"#,
        good: r#"{"format": "cardscript-ir", "version": 1}"#,
    },
];
