//! An ability does just what a keyword of the stdlib does.

use crate::ir::*;
use crate::lint::subject::{Subject, word};
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::Definition;
use crate::text::Diagnostic;
use foldhash::HashMap;
use std::mem::{Discriminant, discriminant};

const CODE: &str = "spelt-out-keyword";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "An ability does just what a keyword of the stdlib does.",
        why: "Other cards ask whether an object has a keyword, or take it away, and they do \
              not see an ability that only acts like it. If the card really spells the ability \
              out, allow this lint.",
        advice: "write the keyword",
        bad: r#"card "Cliff Monk" {
  cost {1}{R}
  type Creature - Human Monk
  pt 2/1
  when casts(you, !creature) { pump(this, +1/+1) until end_of_turn }
}"#,
        good: r#"card "Cliff Monk" {
  cost {1}{R}
  type Creature - Human Monk
  pt 2/1
  prowess
}"#,
    },
    check: Check::Item(check),
};

/// A keyword that stands for one ability.
struct Template<'a> {
    syntax: &'a Definition,
    ability: AbilityId,
    roots: Vec<NodeId>,
}

/// What an ability must have in common with a keyword: its kind, and how many trees of code it has.
type Outline = (Discriminant<AbilityKind>, usize);

pub(in crate::lint) struct Templates<'a>(HashMap<Outline, Vec<Template<'a>>>);

impl<'a> Templates<'a> {
    pub fn new(
        keywords: impl Iterator<Item = (&'a Definition, KeywordId)>,
        program: &Program,
    ) -> Self {
        let mut templates = HashMap::<_, Vec<_>>::default();
        for (syntax, keyword) in keywords {
            let [AbilityUse::Ability(ability)] = program[keyword].abilities[..] else { continue };
            let AbilityDef { kind, body, .. } = &program[ability];
            // A keyword such as kicker only gives a name to a cost that any card may have.
            if !matches!(kind, AbilityKind::CastOption { .. }) || program[*body] != Node::Nothing {
                let roots = program[ability].roots();
                let alike = templates.entry((discriminant(kind), roots.len())).or_default();
                alike.push(Template { syntax, ability, roots });
            }
        }
        Templates(templates)
    }
}

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    for (ability, _) in subject.faces.iter().flat_map(|side| &side.written) {
        let roots = ability.roots();
        let alike =
            subject.linter.stdlib_keywords.0.get(&(discriminant(&ability.kind), roots.len()));
        let Some((name, call)) = (alike.into_iter().flatten())
            .find_map(|it| Some((&it.syntax.name.text, as_keyword(ability, &roots, it, subject)?)))
        else {
            continue;
        };
        found.push(
            Diagnostic::warning(
                CODE,
                ability.span,
                format!("this spells out the keyword `{name}`"),
            )
            .with_label(format!("cards that look for `{name}` will not see it"))
            .with_help(format!("write `{call}`"))
            .with_fix(format!("Write `{call}`"), ability.span, &call),
        );
    }
}

/// The use of the keyword that means the same as the ability.
fn as_keyword(
    ability: &AbilityDef,
    roots: &[NodeId],
    template: &Template,
    subject: &Subject,
) -> Option<String> {
    let program = subject.program;
    let differ =
        |(wanted, written): (&NodeId, &NodeId)| match (&program[*wanted], &program[*written]) {
            (Node::Call(a, _), Node::Call(b, _)) => a != b,
            (Node::Pattern(a, _), Node::Pattern(b, _)) => a != b,
            (Node::Call(..), Node::Pattern(..)) | (Node::Pattern(..), Node::Call(..)) => true,
            _ => false,
        };
    if template.roots.iter().zip(roots).any(differ)
        || !have_one_shape(&program[template.ability], ability)
    {
        return None;
    }
    let parameters = &template.syntax.parameters;
    let mut matcher = Matcher { subject, template, arguments: vec![None; parameters.len()] };
    if !matcher.all(&template.roots, roots) {
        return None;
    }
    let mut arguments = Vec::new();
    for (at, (parameter, argument)) in parameters.iter().zip(matcher.arguments).enumerate() {
        match argument {
            Some(text) if arguments.len() == at => arguments.push(text),
            Some(text) => arguments.push(format!("{}: {text}", parameter.name.text)),
            None if parameter.default.is_some() => {}
            None => return None,
        }
    }
    let name = &template.syntax.name.text;
    Some(if arguments.is_empty() {
        name.clone()
    } else {
        format!("{name}({})", arguments.join(", "))
    })
}

/// Whether two abilities are the same in all but their code.
fn have_one_shape(a: &AbilityDef, b: &AbilityDef) -> bool {
    use AbilityKind::*;
    let kinds_agree = match (&a.kind, &b.kind) {
        (Activated { manner: a, .. }, Activated { manner: b, .. }) => a == b,
        (CastOption { role: a, .. }, CastOption { role: b, .. }) => a == b,
        (Triggered(a), Triggered(b)) => {
            let flags =
                |it: &Trigger| (it.batch, it.per, it.once, it.immediate, it.condition.is_some());
            flags(a) == flags(b)
        }
        (Replacement(a), Replacement(b)) => {
            (a.optional, a.keeps_event, a.condition.is_some())
                == (b.optional, b.keeps_event, b.condition.is_some())
        }
        (Substitute { pays_color: a, .. }, Substitute { pays_color: b, .. }) => a == b,
        (a, b) => a == b,
    };
    kinds_agree
        && a.zones == b.zones
        && a.slots.len() == b.slots.len()
        && a.modal.is_none()
        && b.modal.is_none()
}

struct Matcher<'a> {
    subject: &'a Subject<'a>,
    template: &'a Template<'a>,
    /// What the ability has in the place of each parameter.
    arguments: Vec<Option<String>>,
}

impl Matcher<'_> {
    fn all(&mut self, wanted: &[NodeId], written: &[NodeId]) -> bool {
        wanted.len() == written.len() && wanted.iter().zip(written).all(|(a, b)| self.same(*a, *b))
    }

    fn parameter(&self, node: NodeId) -> Option<usize> {
        match self.subject.program[node] {
            Node::Force(local) | Node::GetPattern(local) | Node::Get(Place::Local(local)) => {
                Some(usize::from(local.0)).filter(|at| *at < self.arguments.len())
            }
            _ => None,
        }
    }

    /// Looks through what groups a single part.
    fn bare(&self, node: NodeId) -> NodeId {
        match &self.subject.program[node] {
            Node::Block(parts) | Node::Costs(parts) if parts.len() == 1 => self.bare(parts[0]),
            _ => node,
        }
    }

    fn same(&mut self, wanted: NodeId, written: NodeId) -> bool {
        let (program, wanted) = (self.subject.program, self.bare(wanted));
        if let Some(at) = self.parameter(wanted) {
            return self.bind(at, written);
        }
        let written = self.bare(written);
        let default = |node| {
            Some(self.template.syntax.parameters[self.parameter(node)?].default.as_ref()?.span)
        };
        let is_default =
            |node, text: &str| default(node).is_some_and(|it| self.subject.text(it) == text);
        // A variable is numbered after the keyword's parameters.
        let shift = self.arguments.len();
        let same_local = |a: &Local, b: &Local| usize::from(a.0) == usize::from(b.0) + shift;
        let (a, b) = (&program[wanted], &program[written]);
        let heads_agree = match (a, b) {
            (Node::If { condition, otherwise, .. }, _) if is_default(*condition, "false") => {
                return self.same(*otherwise, written);
            }
            (Node::AllOf(all), Node::AllOf(parts)) if all.len() != parts.len() => {
                let kept: Vec<_> =
                    all.iter().copied().filter(|it| !is_default(*it, "anything")).collect();
                return self.all(&kept, parts);
            }
            _ if word(a).is_some() => word(a) == word(b),
            (Node::Get(Place::Local(a)), Node::Get(Place::Local(b)))
            | (Node::Set(Place::Local(a), _), Node::Set(Place::Local(b), _)) => same_local(a, b),
            (Node::Get(Place::Mark(_, a)), Node::Get(Place::Mark(_, b)))
            | (Node::Set(Place::Mark(_, a), _), Node::Set(Place::Mark(_, b), _)) => a == b,
            (Node::Primitive(a, _), Node::Primitive(b, _)) => a == b,
            (Node::Call(a, _), Node::Call(b, _)) => a == b,
            (Node::Binary(a, ..), Node::Binary(b, ..)) => a == b,
            (Node::Field(_, a), Node::Field(_, b))
            | (Node::EditEvent { field: a, .. }, Node::EditEvent { field: b, .. }) => a == b,
            (Node::Pattern(a, these), Node::Pattern(b, those)) => {
                a == b && these.iter().map(|it| it.0).eq(those.iter().map(|it| it.0))
            }
            (Node::Lasting { duration: a, .. }, Node::Lasting { duration: b, .. }) => {
                discriminant(a) == discriminant(b)
            }
            (
                Node::Block(_)
                | Node::Costs(_)
                | Node::ActionCost(_)
                | Node::AllOf(_)
                | Node::AnyOf(_)
                | Node::NoneOf(_)
                | Node::Not(_)
                | Node::Where { .. }
                | Node::Matches(..)
                | Node::Quote(_)
                | Node::If { .. }
                | Node::May { .. }
                | Node::Together(_)
                | Node::Describe { .. }
                | Node::List(_),
                _,
            ) => discriminant(a) == discriminant(b),
            _ => return a == b,
        };
        let children = |node: &Node| {
            let mut all = smallvec::SmallVec::<[_; 8]>::new();
            node.for_each_child(|child| all.push(child));
            all
        };
        heads_agree && self.all(&children(a), &children(b))
    }

    fn bind(&mut self, parameter: usize, written: NodeId) -> bool {
        let (subject, program) = (self.subject, self.subject.program);
        // A keyword's argument cannot see the ability's event or targets, and makes no choice.
        let is_cost = self.template.syntax.parameters[parameter].ty.name.text == "Cost";
        if !subject.holds(program.span(written))
            || program.does(written, Does::USE_LOCALS)
            || !is_cost && program.does(written, Does::ACT | Does::CHOOSE)
        {
            return false;
        }
        let text = |node: &NodeId| subject.text(program.span(*node));
        let text = match &program[written] {
            Node::Costs(parts) => parts.iter().map(text).collect::<Vec<_>>().join(" + "),
            _ => text(&written).to_owned(),
        };
        *self.arguments[parameter].get_or_insert_with(|| text.clone()) == text
    }
}
