//! An ability adds mana whose type nothing can define.

use crate::ir::*;
use crate::lint::subject::{Side, Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::text::Diagnostic;

const CODE: &str = "undefined-mana";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An ability adds mana whose type nothing can define.",
        why: "Mana of an undefined type is no mana (106.5). A permanent that asks only what it \
              could itself produce has no answer (106.7), and neither has a choice among no \
              colours.",
        advice: "name a type of mana, or take it from something that has one",
        bad: r#"card "Still Pool" {
  type Land
  activated {T} { add(any_of(could_produce(this))) }
}"#,
        good: r#"card "Still Pool" {
  type Land
  activated {T} { add(any_of(could_produce(land yours))) }
}"#,
    },
    check: Check::Item(check),
};

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let program = subject.program;
    for side in &subject.faces {
        for (ability, nodes) in side.written.iter().filter(|(it, _)| it.derived.adds_mana) {
            for node in nodes {
                if let Node::Primitive(Primitive::Act(Act::Add), with) = &program[*node]
                    && let Some(reason) =
                        (Search { subject, side, ability, nodes }).why_empty(with[1])
                {
                    let message = "this never adds any mana";
                    found.push(
                        Diagnostic::warning(CODE, program.span(with[1]), message)
                            .with_label(reason),
                    );
                }
            }
        }
    }
}

struct Search<'a> {
    subject: &'a Subject<'a>,
    side: &'a Side<'a>,
    ability: &'a AbilityDef,
    nodes: &'a [NodeId],
}

impl Search<'_> {
    /// Why some mana, or a list of its types, is always empty.
    fn why_empty(&self, mut node: NodeId) -> Option<&'static str> {
        let (program, face) = (self.subject.program, self.side.face);
        let is_this = |of: &[NodeId]| program[of[0]] == Node::This;
        loop {
            node = match (&program[node], self.subject.call(node)) {
                (_, Some(("any_color_of", [_, kinds])))
                    if word(&program[*kinds]) == Some(Word::Color(Color::Colorless)) =>
                {
                    return Some("colourless is not a colour (105.4)");
                }
                (_, Some(("any_of" | "any_color_of" | "one_mana", [.., inner]))) => *inner,
                (Node::Binary(Operator::Multiply, mana, _), _) => *mana,
                (
                    Node::Primitive(Primitive::Compute(Compute::First | Compute::ManaTypes), of),
                    _,
                ) => of[0],
                // Each value is older than its use, so the search ends.
                (Node::Get(place @ Place::Local(_)), _) => {
                    self.only_value(*place).filter(|it| *it < node)?
                }
                (Node::Nothing, _) => return Some("this is always absent"),
                (Node::List(items), _) => {
                    return items.is_empty().then_some("there is nothing to choose from");
                }
                (Node::Primitive(Primitive::Query(Query::CouldProduce), of), _) if is_this(of) => {
                    let mut all = self.side.possible_abilities(self.subject).into_iter();
                    let has_other =
                        all.any(|it| it.derived.adds_mana && !std::ptr::eq(it, self.ability));
                    let adds = |it: &&NodeId| {
                        matches!(program[**it], Node::Primitive(Primitive::Act(Act::Add), _))
                    };
                    return (!has_other && self.nodes.iter().filter(adds).count() == 1)
                        .then_some("it has no other mana ability to take a type from (106.7)");
                }
                (Node::Primitive(Primitive::Property(Property::Colors), of), _) if is_this(of) => {
                    let is_colorless = face.color_indicator.is_empty()
                        && face.mana_cost.as_ref().is_none_or(|cost| cost.colors().is_empty());
                    return (is_colorless && !self.side.changes(Layer::Color, program))
                        .then_some("this card has no colour");
                }
                (
                    Node::Primitive(
                        Primitive::Property(Property::ManaCost | Property::ManaSpent),
                        of,
                    ),
                    _,
                ) if is_this(of) => {
                    return self
                        .side
                        .is(CardType::Land)
                        .then_some("a land has no mana cost, and is not cast");
                }
                _ => return None,
            };
        }
    }

    fn only_value(&self, place: Place) -> Option<NodeId> {
        let mut values = self.nodes.iter().filter_map(|node| match self.subject.program[*node] {
            Node::Set(set, value) if set == place => Some(value),
            _ => None,
        });
        values.next().filter(|_| values.next().is_none())
    }
}
