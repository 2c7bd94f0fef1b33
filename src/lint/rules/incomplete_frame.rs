//! A card lacks a line that its type needs, or has one that its type cannot use.

use crate::ir::*;
use crate::lint::subject::{Side, Subject};
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::LineKind;
use crate::text::Diagnostic;

const CODE: &str = "incomplete-frame";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A card lacks a line that its type needs, or has one that its type cannot use.",
        why: "A creature needs `pt`, a planeswalker `loyalty`, a battle `defense`, an Aura \
              `enchant(…)`, a Saga its chapters, and an instant or sorcery a `spell`. A card \
              other than a land needs a `cost`, unless it has a colour indicator or another \
              way to be cast. A card with no type at all is an error.",
        advice: "add the missing line",
        bad: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
}"#,
        good: r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    for side in &subject.faces {
        for (what, help) in missing(side, subject.program) {
            let message = format!("\"{}\" has no {what}", side.name.text);
            let warning = Diagnostic::warning(CODE, side.type_line(), message);
            found.push(warning.with_label("this type needs it").with_help(help));
        }
        let is_crewed =
            ["Vehicle", "Spacecraft"].iter().any(|it| side.has_subtype(it, subject.program));
        for line in side.lines {
            let message = match line.kind {
                LineKind::Size(..) if !side.is(CardType::Creature) && !is_crewed => {
                    "only a creature, a Vehicle or a Spacecraft has power and toughness"
                }
                LineKind::Loyalty(_) if !side.is(CardType::Planeswalker) => {
                    "only a planeswalker has loyalty"
                }
                LineKind::Defense(_) if !side.is(CardType::Battle) => "only a battle has defense",
                LineKind::Cost(_) if side.is(CardType::Land) => {
                    "a land is played, so its cost is never paid"
                }
                _ => continue,
            };
            found.push(
                Diagnostic::warning(CODE, line.span, message)
                    .with_label("this has no use")
                    .with_help("remove this line, or correct the type line"),
            );
        }
    }
}

fn missing(side: &Side, program: &Program) -> impl Iterator<Item = (&'static str, &'static str)> {
    let face = side.face;
    let has = |wanted: &dyn Fn(&AbilityDef) -> bool| side.abilities.iter().any(|it| wanted(it));
    // A back face is not cast (712.8a), and keeps the counters of the front.
    let is_back = side.is_second
        && matches!(side.card.layout, Layout::Transforming | Layout::Flip | Layout::Meld);
    let is_cast = side.card.role == CardRole::Card && !is_back && !side.is(CardType::Land);
    let has_other_way = has(&|it| match it.kind {
        AbilityKind::CastOption { role, .. } => role == CostRole::Alternative,
        AbilityKind::Activated { .. } => !it.zones.contains(Zone::Battlefield),
        _ => false,
    });
    let has_effect = has(&|it| match it.kind {
        AbilityKind::Spell => program[it.body] != Node::Nothing,
        AbilityKind::Triggered(_) => it.derived.watches_itself,
        _ => false,
    });
    let has_size = side.is(CardType::Creature) || side.has_subtype("Vehicle", program);
    let lacks_counters = face.starting_counters.is_none() && !is_back;
    let sets_counters =
        has(&|it| matches!(it.kind, AbilityKind::Replacement(_)) && it.derived.watches_itself);
    [
        (has_size && face.size.is_none(), "power and toughness", "add a line such as `pt 2/2`"),
        (
            side.is(CardType::Planeswalker) && lacks_counters && !sets_counters,
            "loyalty",
            "add a line such as `loyalty 3`",
        ),
        (side.is(CardType::Battle) && lacks_counters, "defense", "add a line such as `defense 5`"),
        (
            is_cast
                && face.mana_cost.is_none()
                && face.color_indicator.is_empty()
                && !has_other_way,
            "mana cost",
            "add a line such as `cost {1}{G}`; a free spell has `cost {0}`",
        ),
        (
            face.subtypes.contains(&Subtype::AURA)
                && !has(&|it| it.kind == AbilityKind::AttachesTo),
            "enchant ability",
            "add a line such as `enchant(creature)`",
        ),
        (
            side.has_subtype("Saga", program)
                && !has(&|it| matches!(it.kind, AbilityKind::Chapter(_))),
            "chapters",
            "add `chapter 1 { … }`",
        ),
        (!side.is_permanent() && !has_effect, "effect", "say what it does in `spell { … }`"),
    ]
    .into_iter()
    .filter_map(|(lacks, what, help)| lacks.then_some((what, help)))
}
