//! The errors of things that stand in the wrong place.

use super::Entry;

pub(super) const ALL: &[Entry] = &[
    Entry {
        code: "duplicate-line",
        summary: "A card has two of a line that it can have only once.",
        why: "A face has one cost, one type line, one size and one `spell`.",
        advice: "keep one of the two",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  pt 3/3
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
}"#,
    },
    Entry {
        code: "misplaced-line",
        summary: "A line does not belong in this card or definition.",
        why: "The lines of a card are its frame and its abilities. An action goes in an \
              ability, and a continuous effect in `static`.",
        advice: "move it, or remove it",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  draw(1)
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1) }
}"#,
    },
    Entry {
        code: "malformed-ability",
        summary: "An ability lacks a part, or has one that its kind does not take.",
        why: "Each kind of ability has one form, which the help shows.",
        advice: "`cardscript explain WORD` shows the form of an ability that starts with that \
              word",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  activated { draw(1) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  activated {T} { draw(1) }
}"#,
    },
    Entry {
        code: "undefined-size",
        summary: "A `*` in `pt` has no ability to define it.",
        why: "A `*` stands for what an ability of the card sets (208.2). Without one the \
              creature would have 0 there.",
        advice: "add an ability such as `static { becomes(this, count(land yours)/3) }`",
        bad: r#"card "Grove Spirit" {
  cost {3}{G}
  type Creature - Spirit
  pt */*
}"#,
        good: r#"card "Grove Spirit" {
  cost {3}{G}
  type Creature - Spirit
  pt */*
  static { becomes(this, count(land yours)/count(land yours)) }
}"#,
    },
    Entry {
        code: "unsupported-card",
        summary: "A card's type or layout needs rules that the interpreter lacks.",
        why: "Attractions and Contraptions have rules of their own, and a Room needs two doors. Otherwise the \
              card would play as an ordinary permanent.",
        advice: "the page on rules coverage lists what is refused",
        bad: r#"card "Dusty Attic" {
  cost {1}{B}
  type Enchantment - Room
}"#,
        good: r#"card "Dusty Attic" {
  cost {1}{B}
  type Enchantment
}"#,
    },
    Entry {
        code: "duration-mismatch",
        summary: "A continuous effect has no duration, or something else has one.",
        why: "An effect that a spell or ability starts says how long it lasts (611.2a). A \
              static ability lasts while its card is there (611.3), and an action happens \
              once.",
        advice: "add `until end_of_turn`, `as_long_as …` or `forever`",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { pump(target(creature), +2/+0) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { pump(target(creature), +2/+0) until end_of_turn }
}"#,
    },
    Entry {
        code: "misplaced-action",
        summary: "Code that only reads the game acts or chooses.",
        why: "A filter, a condition, a `value` and a static ability are read again and \
              again, at no fixed time.",
        advice: "do it beforehand, and keep the result with `let` or in a `link`",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  static { pump(creature choose_color, +1/+1) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  link shade: Color
  as enters { shade = choose_color }
  static { pump(creature shade, +1/+1) }
}"#,
    },
    Entry {
        code: "misplaced-target",
        summary: "A target stands where none can be chosen.",
        why: "Targets are chosen once, as a spell or ability goes on the stack (115.1). A \
              static ability, a replacement, a cost, a loop and a definition have none of \
              their own.",
        advice: "write `choose(…)`, or take the target as an argument",
        bad: "action zap { deal(this, 1, target(any)) }",
        good: "action zap(victim: Thing) { deal(this, 1, victim) }",
    },
    Entry {
        code: "misplaced-modes",
        summary: "`modes` stands where none can be chosen.",
        why: "Modes are chosen as a spell or ability goes on the stack (700.2), before any \
              condition or loop runs.",
        advice: "put one `modes` directly in the block of a spell or ability",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { if your_turn { modes 1 { mode { draw(1) }; mode { gain_life(3) } } } }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { modes 1 { mode { draw(1) }; mode { gain_life(3) } } }
}"#,
    },
    Entry {
        code: "misplaced-builtin",
        summary: "A script declares a `builtin`.",
        why: "Those are the interpreter's own primitives, and only the stdlib declares them.",
        advice: "remove `builtin`, and give the definition a body",
        bad: "builtin value lucky -> Int",
        good: "value lucky -> Int = 7",
    },
    Entry {
        code: "missing-host-function",
        summary: "The host does not supply an `extern` action, or supplies it with other types.",
        why: "A game could not go on once a card called it. Only a host that loads the script \
              reports this; `check` does not.",
        advice: "have the host supply a function with this signature, or give the action a body",
        bad: "extern action weather -> Int",
        good: "action weather -> Int = roll(6)",
    },
    Entry {
        code: "unused-value",
        summary: "A statement does nothing.",
        why: "It only works out a value, which is then dropped.",
        advice: "use its value, or name it with `let`",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { count(creature) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(count(creature)) }
}"#,
    },
    Entry {
        code: "invalid-assignment",
        summary: "Something is assigned that cannot change.",
        why: "Only a `var`, a link, a mark and some fields of a replaced event can be \
              assigned.",
        advice: "declare it with `var`",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    let n = 1
    n += 1 if your_turn
    draw(n)
  }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    var n = 1
    n += 1 if your_turn
    draw(n)
  }
}"#,
    },
    Entry {
        code: "edit-outside-replacement",
        summary: "A trigger changes its event.",
        why: "A trigger comes after its event has happened. Only a replacement comes before \
              it (614.1).",
        advice: "write `replace`",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  when gains_life(you) { event.amount += 1 }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  replace gains_life(you) { event.amount += 1 }
}"#,
    },
    Entry {
        code: "fixed-field",
        summary: "A replacement assigns a field that cannot change.",
        why: "Some fields only describe an event, and the rules would ignore a new value. To \
              make something else happen, do it in the body, which then takes the event's \
              place.",
        advice: "do the other thing in the body, and edit nothing",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  replace damage(to: you, combat: true) { event.from = this }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  replace damage(to: you, combat: true) { deal(this, event.amount, you) }
}"#,
    },
    Entry {
        code: "unheeded-event",
        summary: "An event is named where the rules never look for it.",
        why: "Casting a spell can be forbidden, but not replaced. A coin flip is only reported \
              afterwards, and a question such as `hand_size` never happens, so it triggers \
              nothing. The ability would do nothing.",
        advice: "use one of the words that the message lists",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  replace casts(opponent, instant) { }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  static { forbid(casts(opponent, instant)) }
}"#,
    },
    Entry {
        code: "invalid-announce",
        summary: "`announce` is given something other than a script's own event.",
        why: "The game's own events happen through their actions.",
        advice: "declare an `event`, and announce that",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { announce(draws(you)) }
}"#,
        good: r#"event ponders(who: Player)

card "Spark" {
  cost {R}
  type Instant
  spell { announce(ponders(you)) }
}"#,
    },
];
