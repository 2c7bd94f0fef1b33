//! A card asks whether a cost was paid that it does not have.

use crate::ir::*;
use crate::lint::subject::{Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "never-paid";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A card asks whether a cost was paid that it does not have.",
        why: "`kicked` and `paid(…)` are linked to a cost on the same card (607.2i). Without \
              that cost they are always false.",
        advice: "give the card that cost, or remove the test",
        bad: r#"card "Spark" {
  cost {R}
  type Instant
  spell { draw(1) if kicked }
}"#,
        good: r#"card "Spark" {
  cost {R}
  type Instant
  kicker({2})
  spell { draw(1) if kicked }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    let has_keyword = |wanted: &str| {
        let keywords = subject.faces.iter().flat_map(|it| program.keywords_in(&it.face.abilities));
        keywords.into_iter().any(|keyword| program[keyword].about.name == wanted)
    };
    let has_own_cost =
        || subject.abilities.iter().any(|it| matches!(it.kind, AbilityKind::CastOption { .. }));
    for node in subject.faces.iter().flat_map(|it| &it.written).flat_map(|(_, nodes)| nodes) {
        let (keyword, of) = match (&program[*node], subject.call(*node)) {
            (_, Some(("kicked", [of]))) if !has_keyword("multikicker") => (Some("kicker"), of),
            (_, Some(("escaped", [of]))) => (Some("escape"), of),
            (Node::Call(_, with), Some(("paid", [_, of]))) => {
                let Some(keyword) = named(with[0], program) else { continue };
                (keyword, of)
            }
            (Node::Primitive(Primitive::Query(Query::TimesPaid), with), _) => {
                let Some(keyword) = named(with[0], program) else { continue };
                (keyword, &with[1])
            }
            _ => continue,
        };
        let (cost, line) = match keyword {
            _ if program[*of] != Node::This || !subject.holds(program.span(*node)) => continue,
            Some(keyword) if !has_keyword(keyword) => {
                (format!("`{keyword}`"), format!("`{keyword}(…)`"))
            }
            None if !has_own_cost() => (
                "`optional` or `alternative` cost".to_owned(),
                "`optional COST`; to ask about a keyword's cost, write `paid(KEYWORD)`".to_owned(),
            ),
            _ => continue,
        };
        found.push(
            Diagnostic::warning(CODE, program.span(*node), format!("this card has no {cost}"))
                .with_label("so this was never paid")
                .with_help(format!("add a line such as {line}")),
        );
    }
}

/// The keyword that an argument names, or none, if that can be told.
fn named(argument: NodeId, program: &Program) -> Option<Option<&str>> {
    match word(&program[argument]) {
        Some(Word::Keyword(keyword)) => Some(Some(&program[keyword].about.name)),
        _ => (program[argument] == Node::Nothing).then_some(None),
    }
}
