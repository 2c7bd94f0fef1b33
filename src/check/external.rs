//! Lowers `extern action`: an ordinary action whose body hands its parameters to the host.

use super::Checker;
use super::declare::{DefId, Meaning};
use super::types::Ty;
use crate::ir::*;
use crate::syntax::ast::{Definition, TypeName};
use crate::text::Diagnostic;

impl<'a> Checker<'a> {
    pub(super) fn external(&mut self, id: DefId, syntax: &'a Definition) {
        let (span, def) = (syntax.name.span, &self.defs[id]);
        let types: Vec<_> = def.parameters.iter().map(|it| it.ty.clone()).collect();
        let declared = def.result.clone();
        let parameters: Vec<_> = (types.iter().zip(&syntax.parameters))
            .filter_map(|(ty, written)| self.external_type(ty, &written.ty))
            .collect();
        let result = (declared.as_ref().zip(syntax.result.as_ref()))
            .and_then(|(ty, written)| self.external_type(ty, written));
        if self.scope.failed {
            return;
        }
        let arguments = (0..parameters.len() as u16)
            .map(|at| self.add(Node::Get(Place::Local(Local(at))), span))
            .collect();
        let name = syntax.name.text.clone();
        self.program.externs.push(ExternDef { name, parameters, result, span });
        let external = ExternId(self.program.externs.len() as u32 - 1);
        let body = self.add(Node::Extern(external, arguments), span);
        let function = self.add_function(self.defs[id].about(), FunctionKind::Action, body);
        self.defs[id].meaning = Meaning::Function(FunctionKind::Action, Some(function));
        self.defs[id].result = Some(declared.unwrap_or(Ty::Unit));
    }

    fn external_type(&mut self, ty: &Ty, written: &TypeName) -> Option<ExternType> {
        let item = match ty.item() {
            Ty::Int => ExternItem::Int,
            Ty::Bool => ExternItem::Bool,
            Ty::Name => ExternItem::Name,
            Ty::Player => ExternItem::Player,
            Ty::Error => {
                self.scope.failed = true;
                return None;
            }
            _ => {
                let message = format!("`{}` cannot pass to or from a host", self.show(ty));
                let help = "use `Int`, `Bool`, `Name`, `Player` or a list of one of them; for an \
                            object, pass what the host needs of it, such as its `name` or `power`";
                let error = Diagnostic::error("type-mismatch", written.name.span, message);
                self.report(error.with_help(help));
                return None;
            }
        };
        Some(ExternType { item, list: ty.is_list() })
    }
}
