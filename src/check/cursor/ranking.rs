//! Ranks every name in scope by how well it fits the hole.

use super::{Candidate, Hole, Rank, Wanted};
use crate::check::Checker;
use crate::check::declare::{DefId, Meaning};
use crate::check::index::{Index, Role};
use crate::check::overloads::Given;
use crate::check::types::Ty;
use crate::check::value::{Form, Value};
use crate::ir::{FunctionKind, NodeId};
use crate::text::Span;

pub(super) struct Ranking<'r, 'a> {
    pub checker: &'r Checker<'a>,
    pub hole: &'r Hole<'a>,
    /// Stands for the code of any value.
    pub node: NodeId,
}

impl<'a> Ranking<'_, 'a> {
    pub fn candidates(&self, index: &Index) -> Vec<Candidate> {
        let plain = |name: &str, role, ty: &Ty, best| Candidate {
            name: name.to_owned(),
            role,
            ty: (!matches!(ty, Ty::Error | Ty::Nothing)).then(|| self.checker.show(ty)),
            rank: self.rank(role, ty, best),
            needs_arguments: false,
        };
        let locals = self.hole.locals.iter();
        let mut all: Vec<_> =
            locals.map(|(name, role, ty)| plain(name, *role, ty, Rank::Near)).collect();
        all.extend((0..self.checker.defs.len()).filter_map(|id| self.definition(id)));
        if self.hole.receiver.is_some() {
            return all;
        }
        for (name, ty, best) in [
            ("this", Ty::Object, Rank::Near),
            ("you", Ty::Player, Rank::Near),
            ("actor", Ty::Player, Rank::Fitting),
            ("X", Ty::Int, Rank::Fitting),
            ("true", Ty::Bool, Rank::Fitting),
            ("false", Ty::Bool, Rank::Fitting),
            ("anything", Ty::filter(Ty::Nothing), Rank::Fitting),
            ("nothing", Ty::Nothing, Rank::Possible),
        ] {
            all.push(plain(name, Role::Given, &ty, best));
        }
        for (name, fits, best) in [
            ("target", self.suits(&Ty::Var), Rank::Near),
            ("list", self.suits(&Ty::list(Ty::Var)), Rank::Possible),
            ("announce", matches!(self.hole.wanted, Some(Wanted::Statement { .. })), Rank::Fitting),
        ] {
            let rank = if fits { best } else { best.unfit() };
            let name = name.to_owned();
            all.push(Candidate { name, role: Role::Given, ty: None, rank, needs_arguments: true });
        }
        let subtypes = index.subtypes.keys();
        all.extend(subtypes.map(|name| plain(name, Role::Subtype, &Ty::Subtype, Rank::Possible)));
        all
    }

    fn rank(&self, role: Role, ty: &Ty, best: Rank) -> Rank {
        let is_assigned =
            role == Role::Field && matches!(self.hole.wanted, Some(Wanted::Statement { .. }));
        if is_assigned || self.suits(ty) { best } else { best.unfit() }
    }

    fn value(&self, ty: &Ty) -> Value<'a> {
        Value { ty: ty.clone(), form: Form::Node(self.node), span: Span::default() }
    }

    fn wants(&self, test: impl Fn(&Ty) -> bool) -> bool {
        match &self.hole.wanted {
            Some(Wanted::Statement { .. }) => false,
            Some(Wanted::OneOf(types)) => types.is_empty() || types.iter().any(test),
            None => true,
        }
    }

    fn suits(&self, ty: &Ty) -> bool {
        let fits = |wanted: &Ty| self.checker.fits(&self.value(ty), wanted);
        self.wants(|wanted| match wanted {
            _ if matches!(ty, Ty::Error | Ty::Unit) => false,
            Ty::Var => true,
            // Anything is a filter for its like, but a filter on things is nearly always meant.
            Ty::Filter(_) if wanted.is_generic() => ty.is_list() || fits(&Ty::filter(Ty::Thing)),
            _ if wanted.is_generic() => ty.is_list() || *ty == Ty::Zone,
            Ty::Filter(subject) if ty.is_generic() => subject.is_thing(),
            _ if ty.is_generic() => wanted.item().is_thing() && (wanted.is_list() || !ty.is_list()),
            // An event is a filter for itself, but a value is not what `when` is waiting for.
            _ if wanted.is_pattern() => ty.is_pattern() && fits(wanted),
            _ => fits(wanted),
        })
    }

    /// The parameter that takes `receiver` in `receiver.name(…)`.
    fn place_of(&self, id: DefId, receiver: &Value, is_property: bool) -> Option<usize> {
        let place = |value: Value| {
            let given = [Given { label: None, value }];
            self.checker.overload(id, &given, 0).next.first().copied()
        };
        let spreads = is_property && (receiver.ty.is_list() || receiver.ty == Ty::Zone);
        place(receiver.clone())
            .or_else(|| spreads.then(|| place(self.value(&self.checker.members(receiver))))?)
    }

    fn definition(&self, id: DefId) -> Option<Candidate> {
        let def = Some(&self.checker.defs[id]).filter(|def| def.tier >= self.hole.tier)?;
        let kind = def.kind();
        let is_property =
            kind == Some(FunctionKind::Value) || matches!(def.meaning, Meaning::Mark(_));
        let filled = match &self.hole.receiver {
            Some(receiver) => Some(self.place_of(id, receiver, is_property)?),
            None => (self.hole.subjects.iter().filter(|_| is_property))
                .find_map(|subject| self.place_of(id, &self.value(subject), is_property))
                .filter(|place| !matches!(def.parameters[*place].ty, Ty::List(_) | Ty::Filter(_))),
        };
        let ty = match def.meaning {
            Meaning::Keyword(_) if self.wants(|wanted| *wanted == Ty::Ability) => Ty::Ability,
            Meaning::Keyword(_) => Ty::Keyword,
            Meaning::Event(kind) => Ty::filter(Ty::Event(vec![kind])),
            _ => def.result.clone().unwrap_or(Ty::Unit),
        };
        let rank = match (&self.hole.wanted, kind) {
            (Some(Wanted::Statement { continuous: true }), Some(FunctionKind::Action)) => {
                Rank::Unfit
            }
            (Some(Wanted::Statement { .. }), Some(FunctionKind::Action)) => Rank::Fitting,
            // It needs only a duration after it.
            (Some(Wanted::Statement { continuous: false }), Some(FunctionKind::Effect)) => {
                Rank::Possible
            }
            (Some(Wanted::Statement { .. }), Some(FunctionKind::Effect)) => Rank::Fitting,
            (_, Some(FunctionKind::Action)) if self.wants(|it| *it == Ty::Cost) => Rank::Fitting,
            _ if !self.suits(&ty) => Rank::Unfit,
            (_, Some(FunctionKind::Action)) if !ty.is_generic() => Rank::Possible,
            _ if filled.is_some_and(|place| def.parameters[place].ty.is_generic()) => {
                Rank::Possible
            }
            _ if filled.is_some() && is_property => Rank::Near,
            _ => Rank::Fitting,
        };
        let mut parameters = def.parameters.iter().enumerate();
        let needs_arguments =
            ty != Ty::Keyword && parameters.any(|(at, p)| !p.optional && Some(at) != filled);
        let (name, role) = (def.name.text.clone(), Role::Definition(id));
        Some(Candidate { name, role, ty: None, rank, needs_arguments })
    }
}
