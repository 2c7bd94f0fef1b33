//! Resolves the types that a script writes.

use super::Checker;
use super::declare::Meaning;
use super::index::{Role, type_names};
use super::types::Ty;
use crate::syntax::ast::TypeName;
use crate::text::{Diagnostic, suggest};

impl Checker<'_> {
    pub(super) fn resolve_type(&mut self, ty: &TypeName) -> Ty {
        self.note(ty.name.span, Role::Type, None, None);
        let name = ty.name.text.as_str();
        let error = |message| Diagnostic::error("unknown-type", ty.name.span, message);
        let error = match (name, ty.argument.as_deref(), Ty::named(name)) {
            (_, None, Some(plain)) => return plain,
            ("List", Some(item), _) => return Ty::list(self.resolve_type(item)),
            ("Filter", Some(subject), _) => return Ty::filter(self.resolve_type(subject)),
            ("Filter", None, _) => return Ty::filter(Ty::Object),
            ("Event", kind, _) => return self.event_type(kind),
            ("Pattern", kind, _) => return Ty::filter(self.event_type(kind)),
            ("List", None, _) => {
                error("a list of what?".into()).with_help("write `List<Int>`, say")
            }
            (_, Some(_), Some(_)) => error(format!("`{name}` takes nothing in `< >`")),
            _ => {
                let near = suggest(name, type_names());
                error(format!("`{name}` is not a type")).with_suggestion(near)
            }
        };
        self.report(error);
        Ty::Error
    }

    fn event_type(&mut self, kind: Option<&TypeName>) -> Ty {
        let Some(TypeName { name, .. }) = kind else { return Ty::Event(Vec::new()) };
        for id in self.lookup(&name.text) {
            self.note_definition(name.span, id);
            match self.defs[id].meaning {
                Meaning::Event(kind) => return Ty::Event(vec![kind]),
                Meaning::Broken => return self.poison(name.span).ty,
                _ => {}
            }
        }
        let near =
            self.suggest(&name.text, self.program.events.words().chain(self.unread(Some("event"))));
        let error = Diagnostic::error(
            "unknown-type",
            name.span,
            format!("`{}` is not an event", name.text),
        );
        self.report(error.with_suggestion(near));
        Ty::Error
    }
}
