//! Lowers `let`, `var` and assignments.

use super::Checker;
use super::index::Role;
use super::statements::Want;
use super::types::Ty;
use super::value::Value;
use crate::ir::{EventKind, Field, Local, Node, Place};
use crate::syntax::ast::{Expr, ExprKind, Infix, Name, TypeName};
use crate::text::{Diagnostic, Span};

impl<'a> Checker<'a> {
    pub(super) fn binding_statement(
        &mut self,
        mutable: bool,
        name: &'a Name,
        declared: Option<&TypeName>,
        value: &'a Expr,
        span: Span,
    ) -> Value<'a> {
        let declared = declared.map(|ty| self.resolve_type(ty));
        let (node, mut ty) =
            self.statement(value, declared.as_ref().map_or(Want::Value, Want::Type));
        if ty == Ty::Unit {
            self.error("type-mismatch", value.span, "this gives no value to name");
            ty = Ty::Error;
        }
        if let Node::Get(Place::Local(local)) = self.program[node]
            && !mutable
            && self.scope.code.slots.iter().any(|slot| slot.local == local)
        {
            self.note_declared(name, Role::Variable, &ty);
            self.alias(&name.text, name.span, ty, local);
            return self.value(Node::Nothing, Ty::Unit, span);
        }
        if mutable && declared.is_none() && ty.item().is_object() {
            ty = ty.widened();
        }
        let local = self.bind_late(name, ty, mutable);
        self.value(Node::Set(Place::Local(local), node), Ty::Unit, span)
    }

    pub(super) fn assign(
        &mut self,
        place: &'a Expr,
        operator: Option<Infix>,
        value: &'a Expr,
        span: Span,
    ) -> Value<'a> {
        let name = place.as_name().map(|name| name.text.as_str());
        let variable = name.and_then(|name| self.variable(name));
        let current = self.infer(place);
        if let Some(at) = name.filter(|_| variable.is_none()).and_then(|name| self.link(name)) {
            self.scope.links[at].assigned = true;
        }
        let (read, mut ty) = self.settle(current.clone());
        let value = match operator {
            None if !matches!(ty.item(), Ty::Nothing | Ty::Error) => self.check(value, &ty),
            _ => {
                let mut value = self.infer(value);
                if let Some(operator) = operator {
                    value = self.infix(operator, current, value, span);
                }
                // A `var` that starts empty takes the type of what is first put in it.
                if let (Ty::Nothing, Some(at)) = (ty.item(), variable) {
                    ty = ty.join(&value.ty).unwrap_or(Ty::Error);
                    self.scope.variables[at].ty = ty.clone();
                }
                self.coerce(value, &ty)
            }
        };
        let error = |message: &str| Diagnostic::error("invalid-assignment", place.span, message);
        let node = match (variable.map(|at| &self.scope.variables[at]), &self.program[read]) {
            _ if ty == Ty::Error => return self.poison(span),
            (Some(variable), _) if variable.mutable => {
                Node::Set(Place::Local(variable.local), value)
            }
            (Some(variable), _) => {
                let error = error(&format!("`{}` cannot change", variable.name))
                    .with_related(variable.span, "it is named here")
                    .with_help("to let it change, declare it with `var`");
                return self.refuse(error);
            }
            (_, Node::Get(place @ (Place::Link(_) | Place::Mark(..)))) => Node::Set(*place, value),
            (_, Node::Field(event, field)) if matches!(place.kind, ExprKind::Member(..)) => {
                match (&self.program[*event], self.scope.code.replaced) {
                    (Node::Get(Place::Local(event)), Some(replaced)) if *event == replaced => {
                        if let Some(error) = self.fixed_field(replaced, *field, place.span) {
                            return self.refuse(error);
                        }
                        Node::EditEvent { event: replaced, field: *field, value }
                    }
                    _ => {
                        return self.refuse(super::abilities::edit_outside_replacement(place.span));
                    }
                }
            }
            _ => {
                let help =
                    "a `var`, a link, a mark and a field of a replaced `event` can; `==` compares";
                return self.refuse(error("this cannot be assigned").with_help(help));
            }
        };
        self.value(node, Ty::Unit, span)
    }

    /// Refuses an edit that the rules would ignore.
    fn fixed_field(&self, event: Local, field: Field, span: Span) -> Option<Diagnostic> {
        let ty = &self.scope.variables.iter().rfind(|variable| variable.local == event)?.ty;
        let Ty::Event(kinds) = ty else { return None };
        let can_edit = |field| kinds.iter().all(|kind| is_editable(*kind, field));
        if can_edit(field) {
            return None;
        }
        let mut others = self.field_names(ty);
        others.retain(|name| self.field(ty, name).is_some_and(|(field, _)| can_edit(field)));
        let message =
            format!("a replacement cannot change `{}`", self.program.fields.word(field.0));
        let label = match &others[..] {
            [] => "no field of this event can change".to_owned(),
            _ => format!("only `{}` can change", others.join("`, `")),
        };
        Some(Diagnostic::error("fixed-field", span, message).with_label(label))
    }
}

/// Whether the interpreter reads a field after the replacements have had their turn.
fn is_editable(kind: EventKind, field: Field) -> bool {
    use EventKind as Kind;
    let only: &[Kind] = match field {
        _ if !kind.is_builtin() => return true,
        Field::AMOUNT
        | Field::UNDER
        | Field::POSITION
        | Field::FACE_DOWN
        | Field::TOKEN
        | Field::UNPREVENTABLE => return true,
        Field::MANA => &[Kind::PRODUCES],
        Field::TO => &[Kind::MOVES, Kind::ARRIVES, Kind::DAMAGE, Kind::COUNTERED, Kind::ATTACHES],
        Field::KIND => &[Kind::GETS_COUNTERS, Kind::LOSES_COUNTERS],
        Field::WHO => &[
            Kind::CREATES,
            Kind::DRAWS,
            Kind::GAINS_LIFE,
            Kind::LOSES_LIFE,
            Kind::PRODUCES,
            Kind::GETS_COUNTERS,
            Kind::SHUFFLES,
            Kind::WINS,
            Kind::LOSES,
        ],
        _ => &[],
    };
    only.contains(&kind)
}
