//! Scripts that are valid, but say something other than their card does.

use super::Entry;

pub(in crate::lint) const ALL: &[Entry] = &[
    Entry {
        code: "target-mismatch",
        summary: "The card targets and the script only chooses, or the reverse.",
        why: "A target is announced, can be answered, and is kept off by hexproof (115.1). A \
              choice is made on resolving, and is none of these.",
        advice: "write `target(…)` once for each \"target\"",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap target Ox."
  spell { tap(choose(Ox)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap target Ox."
  spell { tap(target(Ox)) }
}"#,
    },
    Entry {
        code: "missing-up-to",
        summary: "\"Up to\" is dropped or invented.",
        why: "Without it, a spell cannot be cast unless it has every one of its targets \
              (601.2c).",
        advice: "write `up_to(n)` just where the card says \"up to\"",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap up to two target Oxen."
  spell { tap(target(2, Ox)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap up to two target Oxen."
  spell { tap(target(up_to(2), Ox)) }
}"#,
    },
    Entry {
        code: "may-mismatch",
        summary: "\"May\" is dropped or invented.",
        why: "An instruction without it must be followed (608.2c), even where it harms its \
              controller.",
        advice: "write `may` just where the card does",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "You may draw five cards."
  spell { draw(5) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "You may draw five cards."
  spell { may draw(5) }
}"#,
    },
    Entry {
        code: "missing-another",
        summary: "\"Another\" or \"other\" is dropped or invented.",
        why: "A filter admits the card itself unless it says `other`.",
        advice: "write `other` just where the card says \"another\" or \"other\"",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever another Ox enters, you gain 4 life."
  when enters(Ox) { gain_life(4) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever another Ox enters, you gain 4 life."
  when enters(other Ox) { gain_life(4) }
}"#,
    },
    Entry {
        code: "missing-controller-filter",
        summary: "\"You control\", or its like, is dropped or invented.",
        why: "A filter admits the permanents of every player unless it says `yours` or \
              `opposing`.",
        advice: "write `yours`, `!yours` or `opposing` as the card does",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Oxen you control get +1/+4."
  static { pump(Ox, +1/+4) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Oxen you control get +1/+4."
  static { pump(Ox yours, +1/+4) }
}"#,
    },
    Entry {
        code: "owner-vs-controller",
        summary: "The script has the owner for the controller, or the reverse.",
        why: "They differ once a permanent has been stolen (108.3, 110.2).",
        advice: "use the one that the card names",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap target Ox. Its controller gains 4 life."
  spell { let it = target(Ox); tap(it); it.owner.gain_life(4) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Tap target Ox. Its controller gains 4 life."
  spell { let it = target(Ox); tap(it); it.controller.gain_life(4) }
}"#,
    },
    Entry {
        code: "filter-kind-mismatch",
        summary: "A filter admits other card types than the card names.",
        why: "Such a script works in most games, since most of what it meets is of the usual \
              type.",
        advice: "name the types that the card names",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Untap target permanent. You gain 4 life."
  spell { untap(target(creature)); gain_life(4) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Untap target permanent. You gain 4 life."
  spell { untap(target(permanent)); gain_life(4) }
}"#,
    },
    Entry {
        code: "token-filter-mismatch",
        summary: "\"Token\" or \"nontoken\" is dropped, invented or inverted.",
        why: "A missing \"nontoken\" lets a card that makes tokens feed itself for ever.",
        advice: "write `token` or `!token` as the card does",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever a nontoken Ox dies, you gain 4 life."
  when dies(Ox) { gain_life(4) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever a nontoken Ox dies, you gain 4 life."
  when dies(!token Ox) { gain_life(4) }
}"#,
    },
    Entry {
        code: "damage-vs-life-loss",
        summary: "Loss of life is written as damage, or the reverse.",
        why: "Damage can be prevented, redirected and doubled, and has a source. Loss of life \
              has none of these (119.3, 120.3a).",
        advice: "write `deal` for damage, and `lose_life` for loss of life",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target opponent loses 7 life."
  spell { deal(this, 7, target(opponent)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target opponent loses 7 life."
  spell { target(opponent).lose_life(7) }
}"#,
    },
    Entry {
        code: "combat-damage-mismatch",
        summary: "\"Combat\" is dropped from damage, or added to it.",
        why: "Combat damage is only what attackers and blockers deal in the combat damage step \
              (120.2a).",
        advice: "write `combat_damage` just where the card says \"combat damage\"",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever Moss Ox deals combat damage to a player, you gain 4 life."
  when damage(this, player) { gain_life(4) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever Moss Ox deals combat damage to a player, you gain 4 life."
  when combat_damage(this, player) { gain_life(4) }
}"#,
    },
    Entry {
        code: "wrong-damage-source",
        summary: "Another object deals the damage than the card says.",
        why: "Lifelink, deathtouch and protection all look at the source (120.2b).",
        advice: "give `deal` the source that the card names",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target Ox you control deals damage equal to its power to target opponent."
  spell { let ox = target(Ox yours); deal(this, ox.power, target(opponent)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target Ox you control deals damage equal to its power to target opponent."
  spell { let ox = target(Ox yours); deal(ox, ox.power, target(opponent)) }
}"#,
    },
    Entry {
        code: "duration-mismatch",
        summary: "An effect lasts longer or shorter than the card says.",
        why: "An effect with no stated duration lasts for the rest of the game (611.2a).",
        advice: "give it the duration that the card does",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target Ox gets +1/+4 until end of turn."
  spell { pump(target(Ox), +1/+4) forever }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "Target Ox gets +1/+4 until end of turn."
  spell { pump(target(Ox), +1/+4) until end_of_turn }
}"#,
    },
    Entry {
        code: "intervening-if-mismatch",
        summary: "A trigger's condition is checked once where it should be twice, or the reverse.",
        why: "An \"if\" straight after the event is checked on triggering, and again on \
              resolving (603.4). Any other is checked only on resolving.",
        advice: "put an intervening \"if\" before the block, and any other inside it",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox dies, if you control an Ox, you gain 4 life."
  when dies(this) { gain_life(4) if controls(Ox) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox dies, if you control an Ox, you gain 4 life."
  when dies(this) if controls(Ox) { gain_life(4) }
}"#,
    },
    Entry {
        code: "reflexive-vs-if-you-do",
        summary: "\"When you do\" is written as \"if you do\", or the reverse.",
        why: "\"When you do\" is a second trigger, whose targets are chosen later, and which \
              can be answered (603.12).",
        advice: "write `when_you_do` just where the card says so",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox dies, you may discard a card. When you do, tap target Ox."
  when dies(this) { tap(target(Ox)) if may discard(1) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox dies, you may discard a card. When you do, tap target Ox."
  when dies(this) { when_you_do may discard(1) { tap(target(Ox)) } }
}"#,
    },
    Entry {
        code: "batch-trigger-mismatch",
        summary: "\"One or more\" is dropped or invented.",
        why: "With it, things that happen together trigger once. Without it, each of them \
              triggers (603.2c).",
        advice: "write `one_or_more` just where the card does",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever one or more Oxen die, you gain 4 life."
  when dies(Ox) { gain_life(4) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Whenever one or more Oxen die, you gain 4 life."
  when one_or_more dies(Ox) { gain_life(4) }
}"#,
    },
    Entry {
        code: "as-enters-as-trigger",
        summary: "A change to how a card enters is written as a trigger, or the reverse.",
        why: "\"As it enters\", \"enters tapped\" and \"enters with\" are replacement effects \
              (614.1c), so nothing ever sees the permanent without them.",
        advice: "write `as enters` for those, and `when enters(this)` for \"when\"",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Moss Ox enters tapped."
  when enters(this) { tap(this) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Moss Ox enters tapped."
  as enters { tap(this) }
}"#,
    },
    Entry {
        code: "until-leaves-as-two-triggers",
        summary: "\"Exile until\" is built from two triggers, or the reverse.",
        why: "With two triggers, a card that leaves early exiles for good (610.3b).",
        advice: "write `exile_until` just where the card says \"until\"",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox enters, exile target Goat until Moss Ox leaves the battlefield."
  link gone: Cards
  when enters(this) { gone += exile(target(Goat)) }
  when leaves(this) { put(gone, battlefield, under: nothing) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "When Moss Ox enters, exile target Goat until Moss Ox leaves the battlefield."
  when enters(this) { exile_until(target(Goat), leaves(this)) }
}"#,
    },
    Entry {
        code: "cost-mismatch",
        summary: "A cost has other parts than on the card.",
        why: "An ability that has lost its {T} can be used any number of times.",
        advice: "give it the cost that the card does",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  text "{7}, {T}: You gain 4 life."
  activated {7} { gain_life(4) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  text "{7}, {T}: You gain 4 life."
  activated {7}, {T} { gain_life(4) }
}"#,
    },
    Entry {
        code: "missing-activation-limit",
        summary: "\"Only as a sorcery\", \"only once each turn\" or their like is dropped or \
                  invented.",
        why: "An ability with no limit can be activated whenever its controller has priority \
              (117.1b).",
        advice: "write `only …` just where the card does",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  text "{7}: You gain 4 life. Activate only as a sorcery."
  activated {7} { gain_life(4) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  text "{7}: You gain 4 life. Activate only as a sorcery."
  activated {7} only as_sorcery { gain_life(4) }
}"#,
    },
    Entry {
        code: "number-mismatch",
        summary: "A number differs from the card's.",
        why: "It is usually left over from the script that this one was copied from.",
        advice: "write the number that the card does",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  text "You gain 14 life."
  spell { gain_life(41) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  text "You gain 14 life."
  spell { gain_life(14) }
}"#,
    },
    Entry {
        code: "text-mismatch",
        summary: "The script differs from the card in some other way.",
        why: "It lacks an ability, an action or a word that the card has, or has one that the \
              card lacks.",
        advice: "make the script say what the card does",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Reach, trample"
  reach
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  text "Reach, trample"
  reach, trample
}"#,
    },
    Entry {
        code: "frame-mismatch",
        summary: "The cost, colours, types, size or faces differ from the card's.",
        why: "`check --oracle` compares each of them exactly with the card of that name.",
        advice: "copy it from the card",
        bad: "",
        good: "",
    },
];
