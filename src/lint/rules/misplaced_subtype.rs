//! A subtype does not go with any of the card's types.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "misplaced-subtype";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A subtype does not go with any of the card's types.",
        why: "Each subtype belongs to a card type, and an object cannot have it without that \
              type (205.3d). Usually a card type is missing from the line.",
        advice: "add the card type, or remove the subtype",
        bad: r#"card "Tin Golem" {
  cost {3}
  type Artifact - Golem
}"#,
        good: r#"card "Tin Golem" {
  cost {3}
  type Artifact Creature - Golem
  pt 2/2
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for side in &subject.faces {
        let is_stray = |it: &&Subtype| (program.owners_of(**it) & side.face.types).is_empty();
        let Some(stray) = side.face.subtypes.iter().find(is_stray) else { continue };
        let mut owners = program.owners_of(*stray).iter().filter(|it| *it != CardType::Kindred);
        let (name, Some(owner)) = (program.subtypes.word(stray.0), owners.next()) else { continue };
        let message = format!("`{name}` goes with the card type `{owner}`, which this lacks");
        found.push(Diagnostic::warning(CODE, side.type_line(), message));
    }
}
