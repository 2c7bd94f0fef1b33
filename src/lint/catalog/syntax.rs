//! The errors of a script that cannot be read.

use super::Entry;

pub(super) const ALL: &[Entry] = &[
    Entry {
        code: "syntax",
        summary: "A line is not written in the form that its first word needs.",
        why: "The rest of the card or definition is not checked until the line can be read.",
        advice: "look for a slip here or just before; `cardscript explain WORD` shows how a \
              word is used",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1 +) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1 + 1) }
}"#,
    },
    Entry {
        code: "unclosed-bracket",
        summary: "A `{`, `(` or `[` has no partner.",
        why: "The place of a missing `}` is worked out from the indentation.",
        advice: "add the closing bracket",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    draw(1)
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell {
    draw(1)
  }
}"#,
    },
    Entry {
        code: "unmatched-bracket",
        summary: "A `}`, `)` or `]` closes nothing.",
        why: "Either it is one too many, or its opening bracket is missing.",
        advice: "remove it, or add its opening bracket",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1) }
}"#,
    },
    Entry {
        code: "unclosed-quote",
        summary: "A name has no closing quote.",
        why: "A name in quotes ends on the line where it starts. A quote within a name is \
              written with a backslash before it.",
        advice: "add `\"` after the name",
        bad: r#"card "Dune Road {
  type Land
}"#,
        good: r#"card "Dune Road" {
  type Land
}"#,
    },
    Entry {
        code: "ambiguous-or",
        summary: "`or` stands among filters side by side, with no parentheses.",
        why: "\"Artifact or creature you control\" can be read in two ways, so a script must \
              say which it means.",
        advice: "add parentheses",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { tap(target(artifact or creature yours)) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { tap(target((artifact or creature) yours)) }
}"#,
    },
    Entry {
        code: "invalid-mana",
        summary: "Something in braces is not a mana symbol.",
        why: "Each symbol has its own braces (107.4). {T} and {Q} are costs, not mana.",
        advice: "write symbols such as `{2}{G}`",
        bad: r#"card "Spark" {
  cost {2R}
  type Instant
  spell { draw(1) }
}"#,
        good: r#"card "Spark" {
  cost {2}{R}
  type Instant
  spell { draw(1) }
}"#,
    },
    Entry {
        code: "invalid-name",
        summary: "A name cannot be used for this.",
        why: "A card needs a name, a subtype starts with a capital, and words such as `this` \
              and `target` belong to the language.",
        advice: "choose another name",
        bad: "value this = 2",
        good: "value two = 2",
    },
    Entry {
        code: "number-too-large",
        summary: "A number is beyond what a script can hold.",
        why: "A written number is at most 2147483647.",
        advice: "write a smaller number",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { gain_life(99999999999) }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  spell { gain_life(99) }
}"#,
    },
    Entry {
        code: "too-deep",
        summary: "Code is nested or chained too deeply.",
        why: "A statement nests at most 100 deep, and definitions use one another at most 64 \
              deep, so that no script can exhaust the interpreter.",
        advice: "name some of its parts with `let`, or in definitions",
        bad: "value odd = !!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!red",
        good: "value odd = !red",
    },
    Entry {
        code: "too-large",
        summary: "A definition is too large.",
        why: "A definition has at most 16 parameters, and a bounded size once all that it \
              uses is written out, so that every script ends soon.",
        advice: "split it up, or use a list or a loop",
        bad: r"action wide(
  a: Int, b: Int, c: Int, d: Int, e: Int, f: Int,
  g: Int, h: Int, i: Int, j: Int, k: Int, l: Int,
  m: Int, n: Int, o: Int, p: Int, q: Int
) { draw(a) }",
        good: "action wide(amounts: List<Int>) { draw(sum(amounts)) }",
    },
];
