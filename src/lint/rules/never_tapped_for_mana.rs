//! An ability waits for something to be tapped for mana that never can be.

use crate::ir::*;
use crate::lint::subject::{Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "never-tapped-for-mana";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An ability waits for something to be tapped for mana that never can be.",
        why: "A permanent is tapped for mana only by a mana ability with {T} in its cost \
              (106.12). An ability that targets, or that moves a card to or from a library, is \
              no mana ability (605.1a).",
        advice: "give it a mana ability such as `activated {T} { add({G}) }`, or watch `taps(…)`",
        bad: r#"card "Deep Well" {
  type Land
  activated pay_life(1) { add({U}) }
  when tapped_for_mana(this) { gain_life(1) }
}"#,
        good: r#"card "Deep Well" {
  type Land
  activated {T} { add({U}) }
  when tapped_for_mana(this) { gain_life(1) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for side in &subject.faces {
        for node in side.written.iter().flat_map(|(_, nodes)| nodes) {
            let Some(what) = tapped_thing(*node, subject) else { continue };
            let parts =
                if let Node::AllOf(parts) = &program[what] { parts.to_vec() } else { vec![what] };
            let taps_for_mana = |it: &&AbilityDef| it.derived.mana_ability && it.derived.taps;
            let message = if parts.iter().any(|part| is_no_permanent(&program[*part])) {
                "only a permanent can be tapped for mana".to_owned()
            } else if parts.iter().any(|part| program[*part] == Node::This)
                && !side.possible_abilities(subject).iter().any(taps_for_mana)
                && !side.changes(Layer::Type, program)
            {
                format!("\"{}\" has no mana ability with {{T}} in its cost", side.name.text)
            } else {
                continue;
            };
            let warning = Diagnostic::warning(CODE, program.span(*node), message);
            found.push(warning.with_label("so this never happens"));
        }
    }
}

/// The filter of a pattern for being tapped for mana.
fn tapped_thing(node: NodeId, subject: &Subject) -> Option<NodeId> {
    match (&subject.program[node], subject.call(node)) {
        (_, Some(("tapped_for_mana", [what, ..]))) => Some(*what),
        (Node::Pattern(EventKind::PRODUCES, fields), _) => {
            let field = |wanted| fields.iter().find(|(it, _)| *it == wanted).map(|(_, it)| *it);
            field(Field::WHAT).filter(|_| {
                field(Field::FOR_MANA).is_some_and(|it| subject.program[it] == Node::Bool(true))
            })
        }
        _ => None,
    }
}

fn is_no_permanent(filter: &Node) -> bool {
    match word(filter) {
        Some(Word::Zone(zone)) => zone != Zone::Battlefield,
        Some(Word::CardType(kind)) => matches!(kind, CardType::Instant | CardType::Sorcery),
        _ => matches!(filter, Node::Primitive(Primitive::Test(Test::Spell), _)),
    }
}
