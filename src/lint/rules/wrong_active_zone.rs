//! An ability works in a zone where it can do nothing.

use crate::ir::*;
use crate::lint::subject::{Side, Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::LineKind;
use crate::text::Diagnostic;

const CODE: &str = "wrong-active-zone";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An ability works in a zone where it can do nothing.",
        why: "An ability works on the battlefield unless it says `from` (113.6). An instant or \
              sorcery is never there, a card cannot be put there from there, and only a \
              permanent can attack or be sacrificed.",
        advice: "say where it works, as in `from graveyard`, before its block",
        bad: r#"card "Ash Wisp" {
  cost {B}
  type Creature - Spirit
  pt 1/1
  activated {2}{B} { put(this, battlefield) }
}"#,
        good: r#"card "Ash Wisp" {
  cost {B}
  type Creature - Spirit
  pt 1/1
  activated {2}{B} from graveyard { put(this, battlefield) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for side in &subject.faces {
        for (ability, _) in &side.written {
            if let Some((message, help)) = fault(ability, side, subject) {
                found.push(
                    Diagnostic::warning(CODE, subject.head(ability), message).with_help(help),
                );
            }
        }
        if side.is_permanent() {
            continue;
        }
        let calls = side.lines.iter().flat_map(|line| match &line.kind {
            LineKind::Keywords(calls) => &calls[..],
            _ => &[],
        });
        let keywords =
            side.face.abilities.iter().filter(|it| matches!(it, AbilityUse::Keyword(..)));
        for (call, keyword) in calls.zip(keywords) {
            let abilities = program.abilities_in(std::slice::from_ref(keyword));
            if !abilities.is_empty() && abilities.into_iter().all(needs_battlefield) {
                let message = format!("`{}` works only on a permanent", call.name.text);
                found.push(
                    Diagnostic::warning(CODE, call.span, message)
                        .with_help("to give it to a permanent, write `grant(…)` in the `spell`"),
                );
            }
        }
    }
}

fn needs_battlefield(ability: &AbilityDef) -> bool {
    use AbilityKind::*;
    ability.zones == Set::of(Zone::Battlefield)
        && matches!(
            ability.kind,
            Activated { .. }
                | Triggered(_)
                | StateTriggered { .. }
                | Static
                | Replacement(_)
                | Chapter(_)
        )
}

fn fault(
    ability: &AbilityDef,
    side: &Side,
    subject: &Subject,
) -> Option<(&'static str, &'static str)> {
    const SAY_FROM: &str = "say where it works, as in `from graveyard`, before its block";
    let program = subject.program;
    let is_this = |node: &NodeId| program[*node] == Node::This;
    let (cost, pattern) = match &ability.kind {
        AbilityKind::Spell if side.is_permanent() => {
            return Some((
                "only an instant or sorcery has a `spell`",
                "for what a permanent does on arriving, write `when enters(this) { … }`",
            ));
        }
        // {T} on an instant has a lint of its own.
        _ if !side.is_permanent() && needs_battlefield(ability) && !ability.derived.taps => {
            return Some((
                "this works only on the battlefield, where an instant or sorcery never is",
                "say where it works, as in `from graveyard`; or start it in `spell { … }`, with a duration",
            ));
        }
        AbilityKind::Activated { cost, .. } => (Some(*cost), None),
        AbilityKind::Triggered(trigger) => (None, Some(trigger.pattern)),
        _ => return None,
    };
    let paid = program.nodes_under(cost.into_iter().collect());
    if !ability.zones.contains(Zone::Battlefield) {
        let sacrifices_itself = paid.iter().any(|node| {
            matches!(&program[*node], Node::Primitive(Primitive::Batch(Batch::Sacrifice), with) if is_this(&with[1]))
        });
        let of_permanents = [
            EventKind::ATTACKS,
            EventKind::BLOCKS,
            EventKind::BECOMES_BLOCKED,
            EventKind::TAPS,
            EventKind::UNTAPS,
        ];
        let watches_itself_in_play = pattern.is_some_and(|pattern| {
            matches!(&program[pattern], Node::Pattern(kind, fields)
                if of_permanents.contains(kind) && fields.iter().any(|(_, it)| is_this(it)))
        });
        return (sacrifices_itself || watches_itself_in_play).then_some((
            "this needs its card on the battlefield, but works only elsewhere",
            "remove its `from`",
        ));
    }
    // 113.6m. A cost or a first step that moves the card, or a trigger on its moving, explains it.
    let first = match &program[ability.body] {
        Node::Block(steps) => *steps.first()?,
        _ => return None,
    };
    let returns_itself = program.nodes_under(vec![first]).into_iter().any(|node| {
        matches!(&program[node], Node::Primitive(Primitive::Batch(Batch::Put), with)
            if is_this(&with[0]) && word(&program[with[1]]) == Some(Word::Zone(Zone::Battlefield)))
    });
    let mentions = |nodes: &[NodeId]| {
        nodes.iter().filter(|it| is_this(it) && subject.holds(program.span(**it))).count()
    };
    let may_have_left = mentions(&paid) > 0
        || mentions(&program.nodes_under(vec![first])) > 1
        || ability.derived.events.may_hold(EventKind::MOVES)
            && pattern.is_some_and(|it| may_match_this(it, subject));
    (returns_itself && needs_battlefield(ability) && !may_have_left)
        .then_some(("this puts its card onto the battlefield, but works only there", SAY_FROM))
}

fn may_match_this(pattern: NodeId, subject: &Subject) -> bool {
    let nodes = subject.program.nodes_under(vec![pattern]);
    !nodes.into_iter().any(|node| matches!(subject.call(node), Some(("other", _))))
}
