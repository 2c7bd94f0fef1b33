//! A link is never read.

use crate::ir::*;
use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::{Body, Definition, ItemKind, Line, LineKind};
use crate::text::Diagnostic;

const CODE: &str = "unused-link";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A link is never read.",
        why: "A link carries a choice from one ability to another (607). If no ability reads \
              it, the one that should is acting on something else. A link that is read but \
              never set is the error `unlinked-choice`.",
        advice: "read it in an ability, or remove it",
        bad: r#"card "Grudge Stone" {
  cost {2}
  type Artifact
  link foe: Player
  as enters { foe = choose(opponent) }
  activated {T} { lose_life(1) }
}"#,
        good: r#"card "Grudge Stone" {
  cost {2}
  type Artifact
  link foe: Player
  as enters { foe = choose(opponent) }
  activated {T} { foe.lose_life(1) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    if let ItemKind::Card(_, lines)
    | ItemKind::Intrinsic(_, lines)
    | ItemKind::Definition(Definition {
        body: Body::Keyword(lines) | Body::Token(lines) | Body::Designation { lines, .. },
        ..
    }) = &subject.item.kind
    {
        check_lines(lines, subject, found);
    }
}

fn check_lines(lines: &[Line], subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for line in lines {
        let name = match &line.kind {
            LineKind::Link(name, _) if !name.text.starts_with('_') => name,
            LineKind::Face(_, _, lines) => {
                check_lines(lines, subject, found);
                continue;
            }
            _ => continue,
        };
        let is_it = |place: Place| matches!(place, Place::Link(id) if program.links[id.0 as usize] == name.text);
        let nodes = || subject.nodes.iter().map(|node| (&program[*node], program.span(*node)));
        let sets: Vec<_> = nodes()
            .filter(|(it, _)| matches!(it, Node::Set(place, _) if is_it(*place)))
            .map(|it| it.1)
            .collect();
        // `total += 1` reads only to set.
        let is_read = nodes().any(|(it, span)| {
            matches!(it, Node::Get(place) if is_it(*place))
                && sets.iter().all(|set| set.start != span.start)
        });
        let warning = |what| {
            Diagnostic::warning(CODE, name.span, format!("the link `{}` is {what}", name.text))
        };
        match sets.first() {
            _ if is_read => {}
            Some(set) => {
                found.push(warning("set, but never read").with_related(*set, "it is set here"))
            }
            None => {
                let whole = subject.linter.sources.with_its_line(line.span);
                found.push(warning("never used").with_fix("Remove the link", whole, "").safely());
            }
        }
    }
}
