//! The functions that a host supplies for the `extern` actions of its scripts.

use super::{Library, PlayError, Value};
use crate::engine::{self, HostCall, State};
use crate::ir::{ExternDef, ExternItem, Program};
use crate::text::{Diagnostic, Location};
use std::fmt;
use std::sync::Arc;

pub(super) type Function = Arc<dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync>;

/// What a host has supplied, each with its signature.
#[derive(Clone, Default)]
pub(super) struct Functions {
    pub supplied: Vec<(String, Function)>,
    /// One that is missing is no error until it is called.
    pub optional: bool,
}

impl fmt::Debug for Functions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.supplied.iter().map(|(signature, _)| signature)).finish()
    }
}

/// Spaces do not count, and `Players` is `List<Player>` as in scripts.
fn normal(signature: &str) -> String {
    let signature: String = signature.split_whitespace().collect();
    let (name, rest) = signature.split_at(signature.find(['(', '-']).unwrap_or(signature.len()));
    let brackets = if rest.starts_with('(') { "" } else { "()" };
    format!("{name}{brackets}{}", rest.replace("Players", "List<Player>"))
}

impl Functions {
    /// The function for each of a program's `extern` actions, and an error for each that has none.
    pub fn bind(&self, program: &Program) -> (Vec<Option<Function>>, Vec<Diagnostic>) {
        let find = |declared: &ExternDef| {
            let wanted = normal(&declared.signature());
            let found = self.supplied.iter().rfind(|(signature, _)| normal(signature) == wanted);
            found.map(|(_, function)| function.clone())
        };
        let bound: Vec<_> = program.externs.iter().map(find).collect();
        let missing = program.externs.iter().zip(&bound).filter(|(_, it)| it.is_none());
        let errors = missing.filter_map(|(declared, _)| self.complaint(declared)).collect();
        (bound, errors)
    }

    fn complaint(&self, declared: &ExternDef) -> Option<Diagnostic> {
        let mut signatures = self.supplied.iter().map(|(signature, _)| signature);
        let message =
            match signatures.find(|it| normal(it).split('(').next() == Some(&declared.name)) {
                Some(other) => format!("the host supplies `{other}`, whose types differ"),
                None if self.optional => return None,
                None => format!("the host supplies no function `{}`", declared.name),
            };
        let help = format!("have the host supply `{}`", declared.signature());
        Some(Diagnostic::error("missing-host-function", declared.span, message).with_help(help))
    }
}

impl Library {
    pub(super) fn call(&self, call: &HostCall) -> Result<Value, String> {
        let function = self.function(call.function).ok_or("this host does not supply it")?;
        let types = &self.catalog().program[call.function].parameters;
        let arguments = call.arguments.iter().zip(types).map(|(argument, ty)| match ty.list {
            true => Value::List(argument.items().iter().map(|it| export(it, ty.item)).collect()),
            false => export(argument, ty.item),
        });
        function(&arguments.collect::<Vec<_>>())
    }

    /// A result as the script will see it, if it has the declared type.
    pub(super) fn accept(
        &self,
        call: &HostCall,
        result: &Value,
        state: &State,
    ) -> Result<engine::Value, String> {
        let declared = self.catalog().program[call.function].result;
        let accepted = match (declared, result) {
            (None, Value::Nothing) => Some(engine::Value::Nothing),
            (Some(ty), Value::List(items)) if ty.list => {
                items.iter().map(|item| import(item, ty.item, state)).collect()
            }
            (Some(ty), _) if !ty.list => import(result, ty.item, state),
            _ => None,
        };
        accepted.ok_or_else(|| {
            let wanted = declared.map_or("nothing".to_owned(), |ty| format!("`{ty}`"));
            let given = serde_json::to_string(result).unwrap_or_default();
            format!("it gave {given}, and the script expects {wanted}")
        })
    }

    pub(super) fn failure_of(&self, call: &HostCall, cause: &str, state: &State) -> PlayError {
        let declared = &self.catalog().program[call.function];
        let card = state.object(call.caller).printed.name.as_deref().unwrap_or("a card");
        PlayError::Fault {
            message: format!("the host's function `{}` failed: {cause}", declared.name),
            place: Some((card.to_owned(), Location::of(declared.span, self.sources()))),
        }
    }
}

fn export(value: &engine::Value, ty: ExternItem) -> Value {
    match (ty, value) {
        (ExternItem::Int, _) => Value::Int(value.int()),
        (ExternItem::Bool, _) => Value::Bool(value.is_true()),
        (_, engine::Value::Name(name)) => Value::Text(name.to_string()),
        _ => value.player().map_or(Value::Nothing, Value::Player),
    }
}

fn import(value: &Value, ty: ExternItem, state: &State) -> Option<engine::Value> {
    Some(match (ty, value) {
        (ExternItem::Int, Value::Int(number)) => engine::Value::Int(*number),
        (ExternItem::Bool, Value::Bool(flag)) => engine::Value::Bool(*flag),
        (ExternItem::Name, Value::Text(name)) => engine::Value::Name(name.as_str().into()),
        (ExternItem::Player, Value::Player(player)) if player.seat() < state.players.len() => {
            engine::Value::Player(*player)
        }
        (ExternItem::Name | ExternItem::Player, Value::Nothing) => engine::Value::Nothing,
        _ => return None,
    })
}
