//! Matches the arguments of a call to the parameters of a definition.

use super::Checker;
use super::declare::DefId;
use super::types::Ty;
use super::value::Value;
use crate::syntax::ast::Name;
use crate::text::{Diagnostic, Span, suggest};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;

type Places = SmallVec<[usize; 8]>;

#[derive(Clone)]
pub(super) struct Given<'a> {
    pub label: Option<(Cow<'a, str>, Span)>,
    pub value: Value<'a>,
}

impl Given<'_> {
    pub fn label(&self) -> Option<(&str, Span)> {
        self.label.as_ref().map(|(name, span)| (&**name, *span))
    }
}

pub(super) struct Fit {
    pub def: DefId,
    /// For each argument, its parameter and the type wanted of it.
    pub places: Vec<(usize, Ty)>,
    /// What `T` stands for.
    pub var: Ty,
}

impl<'a> Checker<'a> {
    /// What an argument makes of the `T` in its parameter.
    fn binding(&self, value: &Value, parameter: &Ty) -> Ty {
        match parameter {
            Ty::Var if matches!(value.ty, Ty::Filter(_)) => Ty::filter(self.subject(value)),
            Ty::Var => value.ty.clone(),
            _ if !parameter.is_generic() => Ty::Nothing,
            Ty::Filter(_) if !value.ty.is_list() => self.subject(value),
            _ => self.members(value),
        }
    }

    fn instance(&self, value: &Value, parameter: &Ty) -> Ty {
        parameter.substitute(&self.binding(value, parameter))
    }

    pub(super) fn accepts(&self, value: &Value, parameter: &Ty) -> bool {
        match parameter.is_generic() {
            true => self.fits(value, &self.instance(value, parameter)),
            false => self.fits(value, parameter),
        }
    }

    pub(super) fn fit(&self, def: DefId, wanted: &[Ty], given: &[Given]) -> Option<Fit> {
        let parameters = &self.defs[def].parameters;
        if given.len() > parameters.len() {
            return None;
        }
        let mut places: Places = smallvec![0; given.len()];
        let mut free: Places = (0..parameters.len()).collect();
        let mut positional = Places::new();
        for (at, argument) in given.iter().enumerate() {
            match argument.label() {
                Some((label, _)) => {
                    places[at] =
                        free.remove(free.iter().position(|p| parameters[*p].name == label)?);
                }
                None => positional.push(at),
            }
        }
        let accepts =
            |at: usize, parameter: usize| self.accepts(&given[at].value, &wanted[parameter]);
        if !place(&positional, &free, &accepts, &|p| parameters[p].optional, &mut places) {
            return None;
        }
        if !wanted.iter().any(Ty::is_generic) {
            let places = places.into_iter().map(|p| (p, wanted[p].clone())).collect();
            return Some(Fit { def, places, var: Ty::Nothing });
        }
        let mut var = Ty::Nothing;
        for (argument, parameter) in given.iter().zip(&places) {
            var = var.join(&self.binding(&argument.value, &wanted[*parameter]))?;
        }
        let places: Vec<_> = places.into_iter().map(|p| (p, wanted[p].substitute(&var))).collect();
        let all_fit =
            given.iter().zip(&places).all(|(argument, (_, ty))| self.fits(&argument.value, ty));
        all_fit.then_some(Fit { def, places, var })
    }

    /// Explains a call that fits no definition, by the one that it comes nearest to.
    pub(super) fn misfit(
        &self,
        name: &Name,
        defs: &[DefId],
        given: &[Given],
        span: Span,
    ) -> Diagnostic {
        let tries =
            defs.iter().rev().map(|id| self.misfit_of(*id, &self.defs[*id].wanted, given, span));
        let Some((_, error)) = tries.max_by_key(|(progress, _)| *progress) else {
            return self.undefined(name);
        };
        if error.help.is_some() {
            return error;
        }
        let forms: Vec<_> = defs.iter().map(|id| self.signature(*id)).collect();
        error.with_help(format!("write {}", forms.join(" or ")))
    }

    /// The first fault, and how many arguments were placed before it.
    pub(super) fn misfit_of(
        &self,
        id: DefId,
        wanted: &[Ty],
        given: &[Given],
        span: Span,
    ) -> (usize, Diagnostic) {
        let (name, parameters) = (&self.defs[id].name.text, &self.defs[id].parameters);
        let mut free: Vec<usize> = (0..parameters.len()).collect();
        let mismatch =
            |value: &Value, p: usize| self.mismatch(value, &self.instance(value, &wanted[p]));
        let mut progress = 0;
        for (value, (label, at)) in given.iter().filter_map(|g| Some((&g.value, g.label()?))) {
            let Some(parameter) = parameters.iter().position(|p| p.name == label) else {
                let message = format!("`{name}` has no parameter `{label}`");
                let near = suggest(label, parameters.iter().map(|p| &*p.name));
                return (
                    progress,
                    Diagnostic::error("unknown-parameter", at, message).with_suggestion(near),
                );
            };
            if !self.accepts(value, &wanted[parameter]) {
                return (progress + 1, mismatch(value, parameter));
            }
            free.retain(|p| *p != parameter);
            progress += 2;
        }
        let mut free = &free[..];
        for Given { value, .. } in given.iter().filter(|argument| argument.label.is_none()) {
            let required = free.iter().position(|p| !parameters[*p].optional);
            let reach = &free[..required.map_or(free.len(), |at| at + 1)];
            if let Some(at) = reach.iter().position(|p| self.accepts(value, &wanted[*p])) {
                free = &free[at + 1..];
                progress += 2;
                continue;
            }
            let likely = required.map(|at| free[at]).or_else(|| {
                let is_near = |p: &usize| mismatch(value, *p).help.is_some();
                free.iter().copied().find(is_near).or(free.last().copied())
            });
            return match likely {
                Some(parameter) => (progress + 1, mismatch(value, parameter)),
                None => {
                    let message = format!("`{name}` has no place for this argument");
                    let error = Diagnostic::error("extra-argument", value.span, message);
                    let is_step = <crate::ir::Step as crate::ir::Closed>::from_word(name).is_some();
                    let help =
                        format!("`{name}` names a step; its beginning is `begins({name}, PLAYER)`");
                    (progress, if is_step { error.with_help(help) } else { error })
                }
            };
        }
        let error = match free.iter().map(|p| &parameters[*p]).find(|p| !p.optional) {
            Some(missing) => Diagnostic::error(
                "missing-argument",
                span,
                format!("`{name}` is missing its argument `{}`", missing.name),
            ),
            None => Diagnostic::error(
                "type-mismatch",
                span,
                format!("the arguments of `{name}` must be of one type"),
            ),
        };
        (progress, error)
    }
}

/// Gives arguments to parameters in order, skipping optional ones where that is needed.
fn place(
    arguments: &[usize],
    parameters: &[usize],
    accepts: &dyn Fn(usize, usize) -> bool,
    is_optional: &dyn Fn(usize) -> bool,
    places: &mut [usize],
) -> bool {
    let Some((argument, later)) = arguments.split_first() else {
        return parameters.iter().all(|parameter| is_optional(*parameter));
    };
    let Some((parameter, rest)) = parameters.split_first() else { return false };
    if accepts(*argument, *parameter) && place(later, rest, accepts, is_optional, places) {
        places[*argument] = *parameter;
        return true;
    }
    is_optional(*parameter) && place(arguments, rest, accepts, is_optional, places)
}
