//! {T} or {Q} is a cost of something that is not a permanent.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "tap-without-permanent";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "{T} or {Q} is a cost of something that is not a permanent.",
        why: "The two symbols tap and untap the permanent that has the ability (107.5, 107.6). \
              An instant, a sorcery, a spell being cast or a card in another zone cannot pay \
              them.",
        advice: "remove it; to tap another permanent as a cost, write `tap(choose(untapped \
              creature yours))`",
        bad: r#"card "Ash Wisp" {
  cost {B}
  type Creature - Spirit
  pt 1/1
  activated {B}, {T} from graveyard { put(this, hand) }
}"#,
        good: r#"card "Ash Wisp" {
  cost {B}
  type Creature - Spirit
  pt 1/1
  activated {B} from graveyard { put(this, hand) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    let is_symbol = |node: &NodeId| matches!(program[*node], Node::TapSymbol | Node::UntapSymbol);
    if !subject.nodes.iter().any(is_symbol) {
        return;
    }
    let mut report = |costs: Vec<NodeId>, reason: &str| {
        for node in program.nodes_under(costs) {
            let span = program.span(node);
            if is_symbol(&node) && subject.holds(span) {
                let message = format!("`{}` can never be paid", subject.text(span));
                found.push(Diagnostic::warning(CODE, span, message).with_label(reason));
            }
        }
    };
    for ability in &subject.abilities {
        let is_printed_on_spell = subject.faces.iter().any(|side| {
            !side.is_permanent() && side.written.iter().any(|(it, _)| std::ptr::eq(*it, *ability))
        });
        match ability.kind {
            _ if is_printed_on_spell => {
                report(ability.roots(), "an instant or sorcery is never a permanent")
            }
            AbilityKind::CastOption { cost, .. } => {
                report(vec![cost], "a spell is not a permanent")
            }
            AbilityKind::Activated { cost, .. } if !ability.zones.contains(Zone::Battlefield) => {
                report(vec![cost], "this ability works only off the battlefield");
            }
            _ => {}
        }
    }
    for line in subject.faces.iter().flat_map(|side| &side.face.abilities) {
        let AbilityUse::Keyword(keyword, arguments) = line else { continue };
        let is_paid_elsewhere = |it: &&AbilityDef| match it.kind {
            AbilityKind::Activated { .. } => !it.zones.contains(Zone::Battlefield),
            _ => matches!(it.kind, AbilityKind::CastOption { .. }),
        };
        if !arguments.is_empty()
            && program.abilities_in(&program[*keyword].abilities).iter().all(is_paid_elsewhere)
        {
            report(arguments.to_vec(), "this cost is paid while the card is off the battlefield");
        }
    }
}
