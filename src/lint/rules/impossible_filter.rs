//! Nothing can match a filter.

use crate::ir::*;
use crate::lint::subject::{Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "impossible-filter";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "Nothing can match a filter.",
        why: "Filters side by side must all match, and some cannot hold together. A filter \
              that names no zone, and says neither `card` nor `spell`, means permanents \
              (109.2), so `target(instant)` finds nothing.",
        advice: "filters side by side must all match; for either of them, write `or`",
        bad: r#"card "Hush" {
  cost {U}
  type Instant
  spell { tap(target(creature tapped untapped)) }
}"#,
        good: r#"card "Hush" {
  cost {U}
  type Instant
  spell { tap(target(creature untapped)) }
}"#,
    },
    check: Check::Item(check),
};

/// One thing that a filter asks of whatever it matches.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Word(Word),
    Test(Test),
    This,
    Yours,
    Opposing,
    /// A property lies between two numbers.
    Range(Property, i64, i64),
    Unknown,
}

/// A demand, whether it must hold or must not, and the part of the filter that makes it.
type Part = (Demand, bool, NodeId);

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let (program, earlier) = (subject.program, found.len());
    let parts_of = |filter| {
        let mut parts = Vec::new();
        gather(filter, true, None, subject, &mut parts);
        parts
    };
    for node in subject.nodes.iter().filter(|it| matches!(program[**it], Node::AllOf(_))) {
        let parts = parts_of(*node);
        let mut pairs = (0..parts.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let Some((a, b)) = pairs.find(|(a, b)| {
            excludes(parts[*a], parts[*b], program) || excludes(parts[*b], parts[*a], program)
        }) else {
            continue;
        };
        let [a, b] = [a, b].map(|at| program.span(parts[at].2));
        let message = match a == b {
            true => format!("nothing can be `{}`", subject.text(a)),
            false => format!("nothing can be both `{}` and `{}`", subject.text(a), subject.text(b)),
        };
        let warning =
            Diagnostic::warning(CODE, b, message).with_label("so this filter matches nothing");
        if !found[earlier..].contains(&warning) {
            found.push(warning);
        }
    }
    let listed = subject.nodes.iter().filter_map(|node| match &program[*node] {
        Node::Primitive(Primitive::Query(Query::All | Query::Count), among) => {
            among.first().copied()
        }
        _ => None,
    });
    let targeted = subject.abilities.iter().flat_map(|it| &it.slots).map(|slot| slot.filter);
    for filter in listed.chain(targeted) {
        let options = match &program[filter] {
            Node::AnyOf(options) => options.to_vec(),
            _ => vec![filter],
        };
        if options.into_iter().all(|option| is_spell_with_no_zone(&parts_of(option))) {
            let (span, text) = (program.span(filter), subject.text(program.span(filter)));
            let text = if matches!(program[filter], Node::AnyOf(_)) {
                format!("({text})")
            } else {
                text.to_owned()
            };
            found.push(
                Diagnostic::warning(
                    CODE,
                    span,
                    "an instant or sorcery is never on the battlefield",
                )
                .with_label("with no zone, this looks among permanents (109.2)")
                .with_help(format!("write `{text} spell`, or a zone, as in `{text} in graveyard`")),
            );
        }
    }
}

fn is_spell_type(demand: Demand) -> bool {
    matches!(demand, Demand::Word(Word::CardType(CardType::Instant | CardType::Sorcery)))
}

fn is_spell_with_no_zone(parts: &[Part]) -> bool {
    let may_name_zone = |(demand, ..): &Part| {
        zone(*demand).is_some()
            || matches!(demand, Demand::Unknown | Demand::This | Demand::Test(_))
    };
    parts.iter().any(|(demand, holds, _)| *holds && is_spell_type(*demand))
        && !parts.iter().any(may_name_zone)
}

/// `blame` is the call that was written, once the search has gone into a definition.
fn gather(
    node: NodeId,
    holds: bool,
    blame: Option<NodeId>,
    subject: &Subject,
    parts: &mut Vec<Part>,
) {
    const MOST_PARTS: usize = 200;
    let (program, at) = (subject.program, blame.unwrap_or(node));
    let demand = match (&program[node], subject.call(node)) {
        _ if parts.len() > MOST_PARTS => Demand::Unknown,
        (Node::AllOf(all), _) if holds => {
            return all.iter().for_each(|it| gather(*it, holds, blame, subject, parts));
        }
        (Node::AnyOf(all), _) if !holds => {
            return all.iter().for_each(|it| gather(*it, holds, blame, subject, parts));
        }
        (Node::NoneOf(inner), _) => return gather(*inner, !holds, Some(at), subject, parts),
        (Node::Where { subject: it, condition }, _) if holds => {
            return bounds(*condition, *it, at, program, parts);
        }
        (_, Some(("yours", []))) => Demand::Yours,
        (_, Some(("opposing", []))) => Demand::Opposing,
        (Node::Call(function, _), Some((_, [])))
            if program[*function].kind == FunctionKind::Filter =>
        {
            return gather(program[*function].body, holds, Some(at), subject, parts);
        }
        (Node::Primitive(Primitive::Test(test), with), _) if with.is_empty() => Demand::Test(*test),
        (Node::This, _) => Demand::This,
        (other, _) => word(other).map_or(Demand::Unknown, Demand::Word),
    };
    parts.push((demand, holds, at));
}

/// The limits that a `[ ]` puts on the properties of its candidate.
fn bounds(condition: NodeId, it: Local, at: NodeId, program: &Program, parts: &mut Vec<Part>) {
    let Node::Binary(operator, left, right) = program[condition] else { return };
    if operator == Operator::And {
        return [left, right].into_iter().for_each(|side| bounds(side, it, at, program, parts));
    }
    if let (Node::Primitive(Primitive::Property(property), of), Node::Int(n)) =
        (&program[left], &program[right])
        && let [of] = of[..]
        && program[of] == Node::Get(Place::Local(it))
    {
        let (low, high) = match operator {
            Operator::Equal => (*n, *n),
            Operator::Less => (i64::MIN, n - 1),
            Operator::LessOrEqual => (i64::MIN, *n),
            Operator::Greater => (n + 1, i64::MAX),
            Operator::GreaterOrEqual => (*n, i64::MAX),
            _ => return,
        };
        parts.push((Demand::Range(*property, low, high), true, at));
    }
}

/// The one zone in which a demand can be met.
fn zone(demand: Demand) -> Option<Zone> {
    use Test::*;
    match demand {
        Demand::Word(Word::Zone(zone)) => Some(zone),
        Demand::Test(Permanent | Tapped | Attacking | Blocking | Blocked | Unblocked) => {
            Some(Zone::Battlefield)
        }
        Demand::Test(Spell | StackAbility | TriggeredAbility) => Some(Zone::Stack),
        _ => None,
    }
}

fn excludes((a, a_holds, _): Part, (b, b_holds, _): Part, program: &Program) -> bool {
    use Demand::{Opposing, Range, Yours};
    match (a, b) {
        (Demand::Unknown, _) | (_, Demand::Unknown) => false,
        _ if a == b => a_holds != b_holds,
        _ if !a_holds => false,
        // 205.3d
        (Demand::Word(Word::Subtype(subtype)), Demand::Word(Word::CardType(kind))) if !b_holds => {
            program.owners_of(subtype) == Set::of(kind)
        }
        _ if !b_holds => false,
        (Yours, Opposing) => true,
        (Range(a, low, _), Range(b, _, high)) => a == b && low > high,
        (Demand::Word(Word::Color(Color::Colorless)), Demand::Word(Word::Color(_))) => true,
        (Demand::Test(Test::Token), Demand::Test(Test::Card))
        | (Demand::Test(Test::Attacking), Demand::Test(Test::Blocking))
        | (Demand::Test(Test::Blocked), Demand::Test(Test::Unblocked))
        // 305.9
        | (Demand::Test(Test::Spell), Demand::Word(Word::CardType(CardType::Land))) => true,
        _ if is_spell_type(a) => zone(b) == Some(Zone::Battlefield),
        // A card that may be cast from a zone answers both as a spell and as a card there.
        (Demand::Test(Test::Spell), Demand::Word(Word::Zone(_)))
        | (Demand::Word(Word::Zone(_)), Demand::Test(Test::Spell)) => false,
        _ => zone(a).zip(zone(b)).is_some_and(|(a, b)| a != b),
    }
}
