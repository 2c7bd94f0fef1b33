//! The names that the abilities of one card share: links (607) and named costs of casting.

use super::Checker;
use super::index::Role;
use super::scope::Link;
use super::types::Ty;
use crate::ir::Place;
use crate::syntax::ast::{Call, Expr, ExprKind, Line, LineKind, Name};
use crate::text::Diagnostic;

/// The names that `as` gives within a cost.
fn cost_names<'a>(cost: &'a Expr, names: &mut Vec<&'a Name>) {
    match &cost.kind {
        ExprKind::Naming(_, name) => names.push(name),
        ExprKind::Group(inner) => cost_names(inner, names),
        ExprKind::Infix(_, left, right) => {
            [left, right].into_iter().for_each(|side| cost_names(side, names))
        }
        _ => {}
    }
}

impl<'a> Checker<'a> {
    /// Links and the names of casting costs are known to every line, whatever the order.
    pub(super) fn declare_links(&mut self, lines: &'a [Line]) {
        let (first, mut paid) = (self.scope.links.len(), Vec::new());
        for line in lines {
            match &line.kind {
                LineKind::Link(name, ty) => {
                    if let Some(at) = self.link(&name.text).filter(|at| *at >= first) {
                        let message = format!("there are two links named `{}`", name.text);
                        let error = Diagnostic::error("duplicate-definition", name.span, message);
                        self.report(
                            error.with_related(self.scope.links[at].name.span, "the first is here"),
                        );
                    }
                    let (ty, place) =
                        (self.resolve_type(ty), Place::Link(self.new_link(&name.text)));
                    self.scope.links.push(Link {
                        name,
                        place,
                        ty,
                        first_read: None,
                        assigned: false,
                    });
                }
                LineKind::Ability(ability) if ability.is_cast_option() => {
                    ability.head.iter().for_each(|cost| cost_names(cost, &mut paid));
                }
                LineKind::Keywords(calls) => {
                    calls
                        .iter()
                        .flat_map(Call::arguments)
                        .for_each(|a| cost_names(&a.value, &mut paid));
                }
                _ => {}
            }
        }
        for name in paid {
            let place = Place::Paid(self.new_link(&name.text));
            self.scope.links.push(Link {
                name,
                place,
                ty: Ty::Object,
                first_read: None,
                assigned: true,
            });
        }
    }

    pub(super) fn close_links(&mut self, first: usize) {
        for link in self.scope.links.split_off(first) {
            self.note_declared(link.name, Role::Link, &link.ty);
            // Code with an error may be the very code that would have set it.
            if let Some(read) = link.first_read.filter(|_| !link.assigned && !self.scope.failed) {
                let name = &link.name.text;
                self.report(
                    Diagnostic::error(
                        "unlinked-choice",
                        read,
                        format!("`{name}` is read, but nothing sets it"),
                    )
                    .with_related(link.name.span, "declared here")
                    .with_help(format!("set it in an ability, as in `as enters {{ {name} = … }}`")),
                );
            }
        }
    }
}
