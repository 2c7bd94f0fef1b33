//! Mistakes that are common in other engines, and that the language leaves no way to make.

use super::Entry;

pub(super) const ALL: &[Entry] = &[
    Entry {
        code: "leaked-memory",
        summary: "What one resolution remembers spills into the next.",
        why: "A name ends with its block, and each resolution starts with none, so there is \
              nothing to clear.",
        advice: "",
        bad: "",
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  activated {0} {
    var seen = 0
    seen += 1
    gain_life(seen)
  }
}"#,
    },
    Entry {
        code: "untracked-history",
        summary: "A \"this turn\" question lacks its tracker.",
        why: "The game records every event, and `this_turn` takes any pattern, so there is \
              no tracker to declare.",
        advice: "",
        bad: "",
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { gain_life(count(this_turn(plays(you)))) }
}"#,
    },
    Entry {
        code: "wrong-damage-source",
        summary: "The spell deals damage that a creature should.",
        why: "`deal` has no default source, so the script always says who deals it, and \
              lifelink and deathtouch follow from that (120.2b).",
        advice: "",
        bad: "",
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    let biter = target(creature yours)
    deal(biter, biter.power, target(opponent))
  }
}"#,
    },
    Entry {
        code: "unlocked-amount",
        summary: "A resolved effect keeps working out its amount.",
        why: "An effect that a spell or ability starts has its amounts and objects fixed at \
              that moment (611.2c, 611.2d). Only a static ability reads them anew.",
        advice: "",
        bad: "",
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { pump(target(creature), +count(land yours)/+0) until end_of_turn }
}"#,
    },
    Entry {
        code: "until-leaves-as-two-triggers",
        summary: "\"Exile until\" is built from two triggers, and can exile for good.",
        why: "`exile_until` is one action. It does nothing if its event has already happened \
              (610.3b).",
        advice: "",
        bad: "",
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  when enters(this) { exile_until(target(creature opposing), leaves(this)) }
}"#,
    },
    Entry {
        code: "dies-trigger-no-lookback",
        summary: "A trigger on leaving the battlefield misses its own card's leaving.",
        why: "Which triggers look back in time follows from their event (603.10a), so there \
              is no flag to forget.",
        advice: "",
        bad: "",
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  when dies(creature) { gain_life(1) }
}"#,
    },
    Entry {
        code: "mana-ability-flag",
        summary: "A flag for mana abilities disagrees with the rules.",
        why: "There is no flag. An ability that could add mana is a mana ability unless it \
              targets, is a loyalty ability, or moves a card to or from a library (605.1a).",
        advice: "",
        bad: "",
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  activated {0} { add({G}) }
  activated {0} { target(player).add({G}) }
}"#,
    },
];
