//! A card that is never attached speaks of what it enchants or equips.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "attached-on-non-attachment";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A card that is never attached speaks of what it enchants or equips.",
        why: "Only an Aura, an Equipment or a Fortification can be attached (301.5, 301.6, \
              303.4). On any other card `enchanted`, `equipped` and `this.host` are always \
              absent, so the ability does nothing.",
        advice: "add `Aura` or `Equipment` to its type line, or name the object in another way",
        bad: r#"card "Bone Club" {
  cost {1}
  type Artifact
  static { pump(equipped, +2/+0) }
  equip({1})
}"#,
        good: r#"card "Bone Club" {
  cost {1}
  type Artifact - Equipment
  static { pump(equipped, +2/+0) }
  equip({1})
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let (program, readers) = (subject.program, &subject.linter.reads_own_host);
    for side in &subject.faces {
        let attachments = [Subtype::AURA, Subtype::EQUIPMENT, Subtype::FORTIFICATION];
        let mut nodes = side.written.iter().flat_map(|(_, nodes)| nodes);
        if !attachments.iter().any(|kind| side.face.subtypes.contains(kind))
            && let Some(read) = nodes.find(|node| reads_own_host(**node, readers, program))
            && subject.holds(program.span(*read))
            && !side.changes(Layer::Type, program)
        {
            let message = format!("\"{}\" is never attached to anything", side.name.text);
            found.push(
                Diagnostic::warning(CODE, program.span(*read), message)
                    .with_label("so this is always absent")
                    .with_related(side.type_line(), "it is no Aura or Equipment"),
            );
        }
    }
}

fn reads_own_host(node: NodeId, readers: &[bool], program: &Program) -> bool {
    match &program[node] {
        Node::Primitive(Primitive::Property(Property::Host), of) => program[of[0]] == Node::This,
        Node::Call(function, _) => readers.get(function.0 as usize) == Some(&true),
        _ => false,
    }
}

/// For each function, whether it reads `this.host`. A function comes after those that it calls.
pub(in crate::lint) fn host_readers(program: &Program) -> Vec<bool> {
    let mut readers = Vec::new();
    for function in &program.functions {
        let mut nodes = program.nodes_under(vec![function.body]).into_iter();
        readers.push(nodes.any(|node| reads_own_host(node, &readers, program)));
    }
    readers
}
