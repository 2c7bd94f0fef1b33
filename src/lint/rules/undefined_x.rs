//! Nothing gives X a value.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "undefined-x";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "Nothing gives X a value.",
        why: "X is chosen for a cost that holds it (107.3a), and is otherwise 0. An activated \
              ability has an X of its own (107.3k). Of a permanent's other abilities, only \
              those about its entering or being cast see the X of its spell (107.3m).",
        advice: "put `{X}` in the cost; for \"where X is\", write the value itself, or name it \
              with `let`",
        bad: r#"card "Cinder Wave" {
  cost {2}{R}
  type Sorcery
  spell { deal(this, X, target(any)) }
}"#,
        good: r#"card "Cinder Wave" {
  cost {X}{R}
  type Sorcery
  spell { deal(this, X, target(any)) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    let has_x = |node: &NodeId| program.does(*node, Does::READ_X);
    let reads_x = |node: &NodeId| match &program[*node] {
        Node::X | Node::Mana(_) => has_x(node),
        Node::Call(function, _) => has_x(&program[*function].body),
        _ => false,
    };
    if !subject.nodes.iter().any(reads_x) {
        return;
    }
    let is_option = |it: &AbilityDef| matches!(it.kind, AbilityKind::CastOption { .. });
    let chooses_x = |line: &AbilityUse| match line {
        AbilityUse::Ability(id) => {
            (is_option(&program[*id]) || program[*id].kind == AbilityKind::Spell)
                && costs(&program[*id]).any(|it| has_x(&it))
        }
        AbilityUse::Keyword(id, arguments) => {
            arguments.iter().any(has_x)
                && program.abilities_in(&program[*id].abilities).into_iter().any(|it| {
                    !matches!(
                        it.kind,
                        AbilityKind::Activated { manner: crate::ir::Manner::Ordinary, .. }
                    ) && (is_option(it)
                        || it.zones.contains(Zone::Hand)
                            && !it.derived.events.may_hold(EventKind::ARRIVES))
                })
        }
        AbilityUse::Parameter(_) => false,
    };
    let spell_has_x = subject.faces.iter().any(|side| {
        side.face.mana_cost.as_ref().is_some_and(|cost| cost.count(Symbol::X) > 0)
            || side.face.abilities.iter().any(chooses_x)
    });
    for line in subject.faces.iter().flat_map(|side| &side.face.abilities) {
        let abilities = program.abilities_in(std::slice::from_ref(line));
        let is_defined = |ability: &&AbilityDef| match (&ability.kind, line) {
            (AbilityKind::Activated { .. }, AbilityUse::Ability(_)) => {
                costs(ability).any(|it| has_x(&it))
            }
            (AbilityKind::Activated { .. }, AbilityUse::Keyword(..)) => true,
            (_, AbilityUse::Keyword(..)) if chooses_x(line) => true,
            _ => spell_has_x && sees_spell(ability),
        };
        if abilities.iter().any(is_defined) {
            continue;
        }
        let roots = match line {
            AbilityUse::Ability(id) => program[*id].roots(),
            AbilityUse::Keyword(_, arguments) => arguments.to_vec(),
            AbilityUse::Parameter(_) => continue,
        };
        let reads = program.nodes_under(roots).into_iter().filter(reads_x);
        let Some(span) = reads.map(|it| program.span(it)).filter(|it| subject.holds(*it)).min()
        else {
            continue;
        };
        let warning = Diagnostic::warning(CODE, span, "X is always 0 here");
        found.push(match spell_has_x {
            true => warning
                .with_label("this ability does not see the X of the spell")
                .with_help("for the X that it was cast with, write `this.chosen_x`"),
            false => warning.with_label("no cost of this spell or ability has an X"),
        });
    }
}

fn costs(ability: &AbilityDef) -> impl Iterator<Item = NodeId> {
    let own = match ability.kind {
        AbilityKind::Activated { cost, .. } | AbilityKind::CastOption { cost, .. } => Some(cost),
        _ => None,
    };
    own.into_iter()
        .chain(ability.modal.iter().flat_map(|it| &it.modes).filter_map(|mode| mode.cost))
}

/// Whether an ability runs while its card is a spell, or as that spell enters.
fn sees_spell(ability: &AbilityDef) -> bool {
    match ability.kind {
        AbilityKind::Spell
        | AbilityKind::CastOption { .. }
        | AbilityKind::AttachesTo
        | AbilityKind::Substitute { .. } => true,
        _ if [EventKind::ARRIVES, EventKind::TURNS_FACE_UP]
            .into_iter()
            .any(|it| ability.derived.events.may_hold(it)) =>
        {
            true
        }
        _ if ability.derived.watches_itself => ability.derived.events.may_hold(EventKind::CASTS),
        _ => ability.zones.contains(Zone::Stack) && !ability.derived.defining,
    }
}
