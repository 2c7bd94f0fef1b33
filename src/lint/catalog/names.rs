//! The errors of names, types and arguments.

use super::Entry;

pub(super) const ALL: &[Entry] = &[
    Entry {
        code: "undefined-reference",
        summary: "A name is misspelt, or nothing defines it.",
        why: "Every keyword, action, value, counter and variable is resolved before a game \
              starts, so a slip cannot pass in silence.",
        advice: "check its spelling, or define it; docs/stdlib.md lists the stdlib's words",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  trampel
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  trample
}"#,
    },
    Entry {
        code: "unknown-subtype",
        summary: "A type line holds a word that is no type or subtype.",
        why: "A misspelt subtype would match no filter. A set declares the subtypes that it \
              invents.",
        advice: "declare it, as in `subtypes creature { Mossling }`",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Mossling
  pt 2/3
}"#,
        good: r#"subtypes creature { Mossling }

card "Moss Ox" {
  cost {1}{G}
  type Creature - Mossling
  pt 2/3
}"#,
    },
    Entry {
        code: "unknown-parameter",
        summary: "An argument has a name that the definition lacks.",
        why: "Such an argument would otherwise be ignored.",
        advice: "`cardscript explain WORD` shows a word's parameters",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(amout: 2) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(amount: 2) }
}"#,
    },
    Entry {
        code: "duplicate-parameter",
        summary: "One parameter is given twice, or two have one name.",
        why: "Neither would be more right than the other.",
        advice: "keep one of the two",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(amount: 1, amount: 2) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(amount: 2) }
}"#,
    },
    Entry {
        code: "missing-argument",
        summary: "A call lacks an argument.",
        why: "A parameter with no default must be given.",
        advice: "`cardscript explain WORD` shows a word's parameters",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { deal(this, 3) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { deal(this, 3, target(any)) }
}"#,
    },
    Entry {
        code: "extra-argument",
        summary: "A call has an argument too many.",
        why: "Arguments go in the order of the parameters, or by name.",
        advice: "remove it",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1, 2) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(2) }
}"#,
    },
    Entry {
        code: "unknown-field",
        summary: "An event has no such field.",
        why: "Each kind of event has its own fields. With `or`, only those that the kinds \
              share can be read.",
        advice: "`cardscript explain EVENT` lists an event's fields",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  when damage(from: this) { gain_life(event.amout) }
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
  when damage(from: this) { gain_life(event.amount) }
}"#,
    },
    Entry {
        code: "unknown-type",
        summary: "A type is misspelt.",
        why: "A parameter, a link and a mark each have one of the language's types.",
        advice: "write a type such as `Int`, `Player`, `Permanent`, `Filter` or `Cost`",
        bad: "action gift(who: Playr) { who.draw(1) }",
        good: "action gift(who: Player) { who.draw(1) }",
    },
    Entry {
        code: "type-mismatch",
        summary: "A value is not of the kind that its place needs.",
        why: "The commonest case is a filter where objects are needed: a filter does not say \
              whether they are targeted, chosen or all taken.",
        advice: "`cardscript explain WORD` shows what a word takes and gives",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { destroy(creature) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { destroy(target(creature)) }
}"#,
    },
    Entry {
        code: "filter-kind-mismatch",
        summary: "A filter finds cards where permanents are needed, or the like.",
        why: "A permanent is on the battlefield, a spell on the stack, and a card anywhere \
              else (109.2). Most actions work on only one of these.",
        advice: "use a filter for that kind of thing",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { destroy(target(creature in graveyard)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { exile(target(creature in graveyard)) }
}"#,
    },
    Entry {
        code: "owner-vs-controller",
        summary: "A script asks for the controller of a card.",
        why: "A card in a hand, a library, a graveyard or exile has an owner, and no \
              controller (108.4).",
        advice: "write `owner`",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { target(card in graveyard).controller.draw(1) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { target(card in graveyard).owner.draw(1) }
}"#,
    },
    Entry {
        code: "read-before-bind",
        summary: "A name is read where it has no value.",
        why: "A name lasts from its `let` to the end of its block. Targets are chosen before \
              any step runs (601.2c), so their filters cannot read what a step names.",
        advice: "name it earlier; abilities share a value through a `link`",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    foe.draw(1)
    let foe = target(opponent)
    foe.lose_life(1)
  }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    let foe = target(opponent)
    foe.draw(1)
    foe.lose_life(1)
  }
}"#,
    },
    Entry {
        code: "unlinked-choice",
        summary: "A link is read, but nothing on the card sets it.",
        why: "\"The chosen player\" means the one that another ability of the same card \
              chose (607.2d).",
        advice: "set it in an ability",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  link foe: Player
  activated {T} { foe.lose_life(1) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  link foe: Player
  as enters { foe = choose(opponent) }
  activated {T} { foe.lose_life(1) }
}"#,
    },
    Entry {
        code: "event-value-outside-trigger",
        summary: "`event` is read in an ability that has none.",
        why: "Only a trigger or a replacement has an event.",
        advice: "write a trigger, or name the object in another way",
        bad: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  activated {T} { gain_life(event.amount) }
}"#,
        good: r#"card "Jade Idol" {
  cost {2}
  type Artifact
  when damage(to: you) { gain_life(event.amount) }
}"#,
    },
    Entry {
        code: "duplicate-definition",
        summary: "A name is defined twice.",
        why: "Definitions of one set can share a name only if their parameters differ.",
        advice: "rename one of them",
        bad: r"value bonus = 2
value bonus = 3",
        good: r"value bonus = 2
value big_bonus = 3",
    },
    Entry {
        code: "recursion",
        summary: "A definition uses itself.",
        why: "Nothing may use itself, directly or not, so that every script ends.",
        advice: "repeat with `for` or `while`",
        bad: "action gamble { if flip_coin { draw(1); gamble } }",
        good: "action gamble { while flip_coin { draw(1) } }",
    },
    Entry {
        code: "invalid-wording",
        summary: "A `says` form does not fit its definition.",
        why: "Each slot in braces names a parameter, so that rules text can be written from it.",
        advice: "docs/wording.md gives the forms of a wording",
        bad: r#"action hum(n: Int) says "hum {m}" = draw(n)"#,
        good: r#"action hum(n: Int) says "hum {n}" = draw(n)"#,
    },
];
