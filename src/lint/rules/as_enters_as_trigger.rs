//! A choice that a static ability needs is made by a trigger.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "as-enters-as-trigger";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A choice that a static ability needs is made by a trigger.",
        why: "A trigger uses the stack, so the permanent is on the battlefield for a while \
              with nothing chosen. \"As this enters\" is a replacement, and chooses first \
              (614.1c).",
        advice: "write `as enters { … }`, so that the choice is made before it arrives",
        bad: r#"card "Prism Idol" {
  cost {2}
  type Artifact
  link shade: Color
  when enters(this) { shade = choose_color }
  static { pump(creature shade, +1/+1) }
}"#,
        good: r#"card "Prism Idol" {
  cost {2}
  type Artifact
  link shade: Color
  as enters { shade = choose_color }
  static { pump(creature shade, +1/+1) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for side in &subject.faces {
        for (trigger, nodes) in side.written.iter().filter(|(it, _)| is_on_entering(it, subject)) {
            for node in nodes {
                let Node::Set(link @ Place::Link(id), value) = program[*node] else { continue };
                // What an action gives, such as an exiled card, is rightly set by a trigger.
                if !program.does(value, Does::CHOOSE) || program.does(value, Does::ACT) {
                    continue;
                }
                let continuous = side.written.iter().filter(|(it, _)| {
                    matches!(it.kind, AbilityKind::Static | AbilityKind::Replacement(_))
                });
                let mut reads = continuous.flat_map(|(_, nodes)| nodes);
                let Some(read) = reads.find(|it| program[**it] == Node::Get(link)) else {
                    continue;
                };
                let name = &program.links[id.0 as usize];
                let message = format!("`{name}` is chosen only after this has entered");
                found.push(
                    Diagnostic::warning(CODE, subject.head(trigger), message)
                        .with_label("this waits on the stack")
                        .with_related(program.span(*read), "but this needs the choice at once")
                        .with_fix("Choose as it enters", subject.head(trigger), "as"),
                );
            }
        }
    }
}

fn is_on_entering(ability: &AbilityDef, subject: &Subject) -> bool {
    let AbilityKind::Triggered(trigger) = &ability.kind else { return false };
    ability.slots.is_empty()
        && matches!(subject.call(trigger.pattern), Some(("enters", [what]))
            if subject.program[*what] == Node::This)
}
