//! A target, a choice, a value or a parameter is named and never read.

use crate::lint::subject::Subject;
use crate::lint::{Check, Entry, Lint};
use crate::syntax::ast::*;
use crate::text::{Diagnostic, Span};

const CODE: &str = "unused-binding";

pub(in crate::lint) const LINT: Lint = Lint {
    entry: Entry {
        code: CODE,
        summary: "A target, a choice, a value or a parameter is named and never read.",
        why: "Usually the step that should use it acts on something else. A name that starts \
              with `_` is not reported.",
        advice: "use it; if that is not needed, start its name with `_`",
        bad: r#"card "Mind Gift" {
  cost {U}
  type Sorcery
  spell {
    let friend = target(player)
    draw(2)
  }
}"#,
        good: r#"card "Mind Gift" {
  cost {U}
  type Sorcery
  spell {
    let friend = target(player)
    friend.draw(2)
  }
}"#,
    },
    check: Check::Item(check),
};

struct Binding<'a> {
    name: &'a Name,
    what: &'static str,
    is_read: bool,
    /// Text that can go with no change to what the script does.
    needless: Option<Span>,
}

#[derive(Default)]
struct Walk<'a> {
    open: Vec<Binding<'a>>,
    unread: Vec<Binding<'a>>,
}

fn check(subject: &Subject, found: &mut Vec<Diagnostic>) {
    let mut walk = Walk::default();
    match &subject.item.kind {
        ItemKind::Card(_, lines) | ItemKind::Intrinsic(_, lines) => walk.lines(lines),
        ItemKind::Definition(definition) => {
            // A keyword may have a parameter only for its wording.
            let is_said = |name: &Name| {
                definition.says.iter().any(|it| it.contains(&format!("{{{}", name.text)))
            };
            for Parameter { name, .. } in &definition.parameters {
                walk.bind(name, "parameter").is_read = is_said(name);
            }
            match &definition.body {
                // A keyword with no abilities is only a label, and so are its arguments.
                Body::Keyword(lines) if lines.is_empty() => return,
                Body::Function(_, body) => walk.expr(body),
                Body::Keyword(lines) | Body::Token(lines) | Body::Designation { lines, .. } => {
                    walk.lines(lines)
                }
                _ => return,
            }
        }
        _ => {}
    }
    walk.close(0);
    for Binding { name, what, needless, .. } in walk.unread {
        let message = format!("the {what} `{}` is never used", name.text);
        let warning =
            Diagnostic::warning(CODE, name.span, message).with_label("nothing reads this");
        found.push(match needless {
            Some(span) => warning.with_fix("Remove the name", span, "").safely(),
            None => warning,
        });
    }
}

impl<'a> Walk<'a> {
    fn bind(&mut self, name: &'a Name, what: &'static str) -> &mut Binding<'a> {
        let at = self.open.len();
        self.open.push(Binding { name, what, is_read: name.text.starts_with('_'), needless: None });
        &mut self.open[at]
    }

    fn close(&mut self, first: usize) {
        self.unread.extend(self.open.drain(first..).filter(|it| !it.is_read));
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let first = self.open.len();
        walk(self);
        self.close(first);
    }

    fn lines(&mut self, lines: &'a [Line]) {
        // The name of a casting cost is known to every line, so those come first.
        self.scoped(|walk| {
            for line in lines {
                match &line.kind {
                    LineKind::Keywords(calls) => calls.iter().for_each(|call| walk.arguments(call)),
                    LineKind::Ability(it) if it.is_cast_option() => {
                        it.head.iter().for_each(|it| walk.expr(it))
                    }
                    _ => {}
                }
            }
            for line in lines {
                match &line.kind {
                    LineKind::Ability(it) if it.is_cast_option() => walk.clauses(it),
                    LineKind::Ability(it) => walk.ability(it),
                    LineKind::Face(_, _, lines) => walk.lines(lines),
                    // A keyword's line may be one of its parameters.
                    LineKind::Keywords(calls) => calls.iter().for_each(|it| walk.read(&it.name)),
                    _ => {}
                }
            }
        });
    }

    fn ability(&mut self, ability: &'a Ability) {
        self.scoped(|walk| {
            ability.head.iter().for_each(|it| walk.expr(it));
            walk.clauses(ability);
        });
    }

    fn clauses(&mut self, ability: &'a Ability) {
        [&ability.condition, &ability.only, &ability.body]
            .into_iter()
            .flatten()
            .for_each(|it| self.expr(it));
    }

    fn arguments(&mut self, call: &'a Call) {
        call.arguments().iter().for_each(|argument| self.expr(&argument.value));
    }

    fn read(&mut self, name: &Name) {
        // Both sides of `a as paid or b as paid` are read at once.
        for binding in self.open.iter_mut().rev().filter(|it| it.name.text == name.text) {
            binding.is_read = true;
            if binding.needless.is_none() {
                break;
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Mana(_) | ExprKind::Text(_) | ExprKind::Counter(_) => {}
            ExprKind::Call(call) if call.arguments.is_none() => self.read(&call.name),
            ExprKind::Call(call) => self.arguments(call),
            ExprKind::Member(receiver, call) => {
                self.expr(receiver);
                self.arguments(call);
            }
            ExprKind::Group(inner)
            | ExprKind::Test(inner)
            | ExprKind::Together(inner)
            | ExprKind::Prefix(_, inner)
            | ExprKind::Lasting(Duration::Forever, inner) => self.expr(inner),
            ExprKind::Infix(_, a, b)
            | ExprKind::While { condition: a, body: b }
            | ExprKind::Reflexive { action: a, body: b }
            | ExprKind::Lasting(Duration::Until(a) | Duration::AsLongAs(a), b) => {
                self.expr(a);
                self.expr(b);
            }
            ExprKind::Naming(cost, name) => {
                self.expr(cost);
                self.bind(name, "cost name").needless =
                    Some(Span { start: cost.span.end, ..name.span });
            }
            ExprKind::Abilities(lines) => self.lines(lines),
            ExprKind::Block(statements) => {
                self.scoped(|walk| statements.iter().for_each(|it| walk.expr(it)))
            }
            ExprKind::Let { name, value, .. } => {
                self.expr(value);
                let what = match &value.kind {
                    ExprKind::Call(call) if call.name.text == "target" => "target",
                    ExprKind::Call(call) | ExprKind::Member(_, call)
                        if call.name.text.starts_with("choose") =>
                    {
                        "choice"
                    }
                    _ => "value",
                };
                self.bind(name, what);
            }
            ExprKind::Assign { place, value, .. } => {
                if place.as_name().is_none() {
                    self.expr(place);
                }
                self.expr(value);
            }
            ExprKind::If { condition, then, otherwise } => {
                [condition, then].into_iter().chain(otherwise).for_each(|it| self.expr(it));
            }
            ExprKind::For { item, list, body, .. } => {
                self.expr(list);
                self.scoped(|walk| {
                    // A loop may only count.
                    walk.bind(item, "item").is_read = true;
                    walk.expr(body);
                });
            }
            ExprKind::May { who, body } => who.iter().chain([body]).for_each(|it| self.expr(it)),
            ExprKind::Listen(ability) | ExprKind::Next(ability) => self.ability(ability),
            ExprKind::Modes { count, modes, .. } => {
                self.expr(count);
                for mode in modes {
                    self.scoped(|walk| {
                        mode.cost.iter().chain([&mode.body]).for_each(|it| walk.expr(it))
                    });
                }
            }
        }
    }
}
