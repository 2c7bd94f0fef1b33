//! What may be written at an editor's cursor: the names in scope, ranked by the type wanted.
//!
//! The editor writes [`HOLE`] at the cursor. It is checked as a mistake that has been reported,
//! and the first construct around it that wants something of it says what.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the language server reads it"))]

use super::Checker;
use super::declare::{DefId, Meaning};
use super::index::{Index, Role};
use super::overloads::Given;
use super::statements::Want;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::{FunctionKind, Node, NodeId};
use crate::syntax::ast::{Infix, Name};
use crate::text::Span;

/// The name that stands for whatever is about to be written.
pub(crate) const HOLE: &str = "_at_the_cursor_";

#[derive(Default)]
pub(crate) struct Insight {
    /// `None` if the checker never came to the hole.
    pub names: Option<Vec<Candidate>>,
    pub is_member: bool,
    pub is_statement: bool,
    /// The calls around the cursor, by the span of their name.
    pub calls: Vec<(Span, Vec<Overload>)>,
}

pub(crate) struct Candidate {
    pub name: String,
    pub role: Role,
    pub ty: Option<String>,
    pub rank: Rank,
    pub needs_arguments: bool,
}

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// Of the type wanted, and of this card or ability.
    Near,
    Fitting,
    Possible,
    /// Of another type, though it may start something that fits, as `this` starts `this.power`.
    Unfit,
}

impl Rank {
    /// The few names that are near stay in sight, since most values start from one of them.
    fn unfit(self) -> Rank {
        if self == Rank::Near { Rank::Possible } else { Rank::Unfit }
    }
}

pub(crate) struct Overload {
    pub definition: usize,
    /// The parameters that the argument at the cursor can be for, the likeliest first.
    pub next: Vec<usize>,
    /// The parameters that have no argument yet.
    pub free: Vec<usize>,
}

pub(super) struct Probe<'a> {
    at: Span,
    hole: Option<Hole<'a>>,
    calls: Vec<(Span, Vec<Overload>)>,
}

struct Hole<'a> {
    tier: usize,
    receiver: Option<Value<'a>>,
    /// The subjects of the enclosing `[ ]`s.
    subjects: Vec<Ty>,
    locals: Vec<(&'a str, Role, Ty)>,
    wanted: Option<Wanted>,
}

enum Wanted {
    Statement {
        continuous: bool,
    },
    /// With none, anything.
    OneOf(Vec<Ty>),
}

impl Probe<'_> {
    pub fn new(at: Span) -> Self {
        Probe { at, hole: None, calls: Vec::new() }
    }

    fn is_within(&self, span: Span) -> bool {
        span.file == self.at.file && (span.start..=span.end).contains(&self.at.start)
    }
}

impl<'a> Checker<'a> {
    fn probe(&self) -> Option<&Probe<'a>> {
        self.recorder.as_ref()?.probe.as_ref()
    }

    fn probe_mut(&mut self) -> Option<&mut Probe<'a>> {
        self.recorder.as_mut()?.probe.as_mut()
    }

    /// Whether an item has no bearing on what the editor asked.
    pub(super) fn is_away_from_cursor(&self, item: Span) -> bool {
        self.probe().is_some_and(|probe| !probe.is_within(item))
    }

    pub(super) fn is_hole(&self, name: &Name) -> bool {
        self.probe().is_some() && name.text == HOLE
    }

    pub(super) fn hole(&mut self, receiver: Option<Value<'a>>, span: Span) -> Value<'a> {
        let subjects: Vec<_> = self.scope.candidates.iter().map(|it| it.1.clone()).collect();
        let events = receiver.as_ref().map_or(subjects.clone(), |it| vec![it.ty.item().clone()]);
        let mut locals = Vec::new();
        if receiver.is_none() {
            let variables = self.scope.variables.iter().rev();
            locals.extend(variables.map(|v| (v.name, self.role_declared_at(v.span), v.ty.clone())));
            let links = self.scope.links.iter();
            locals.extend(links.map(|link| (&*link.name.text, Role::Link, link.ty.clone())));
        }
        for event in &events {
            for name in self.field_names(event) {
                locals.extend(self.field(event, name).map(|(_, ty)| (name, Role::Field, ty)));
            }
        }
        let hole = Hole { tier: self.scope.tier, receiver, subjects, locals, wanted: None };
        if let Some(probe) = self.probe_mut() {
            probe.hole = Some(hole);
        }
        self.poison(span)
    }

    fn want(&mut self, span: Span, wanted: impl FnOnce(&Self) -> Wanted) {
        let probe = self.probe().filter(|probe| probe.is_within(span));
        if probe.and_then(|probe| probe.hole.as_ref()).is_some_and(|hole| hole.wanted.is_none()) {
            let wanted = wanted(self);
            if let Some(hole) = self.probe_mut().and_then(|probe| probe.hole.as_mut()) {
                hole.wanted = Some(wanted);
            }
        }
    }

    /// `Ty::Error` wants nothing in particular.
    pub(super) fn want_type(&mut self, span: Span, ty: &Ty) {
        self.want(span, |_| Wanted::OneOf(Vec::from_iter((*ty != Ty::Error).then(|| ty.clone()))));
    }

    pub(super) fn want_of_statement(&mut self, span: Span, want: Want) {
        match want {
            Want::Type(ty) => self.want_type(span, ty),
            Want::Value => self.want_type(span, &Ty::Error),
            Want::Effect => {
                self.want(span, |this| Wanted::Statement { continuous: this.scope.code.continuous })
            }
        }
    }

    pub(super) fn want_of_target(&mut self, span: Span) {
        self.want(span, |_| Wanted::OneOf(vec![Ty::filter(Ty::Thing), Ty::Count]));
    }

    pub(super) fn want_of_operands(&mut self, operator: Infix, left: &Value, right: &Value) {
        for (side, other) in [(left, right), (right, left)] {
            let ty = match operator {
                Infix::And => Ty::Bool,
                Infix::Or if other.ty == Ty::Bool => Ty::Bool,
                // What is wanted of the whole is wanted of each part.
                Infix::Beside | Infix::Or | Infix::Add if other.ty != Ty::Int => continue,
                Infix::Equal | Infix::NotEqual => other.ty.clone(),
                Infix::Is if std::ptr::eq(side, right) => Ty::filter(other.ty.item().widened()),
                Infix::Is => Ty::Thing,
                _ => Ty::Int,
            };
            self.want_type(side.span, &ty);
        }
    }

    /// Notes what each overload makes of the argument at the cursor.
    pub(super) fn probe_call(&mut self, name: &Name, defs: &[DefId], given: &[Given<'a>]) {
        let Some(probe) = self.probe() else { return };
        let is_current = |argument: &Given| {
            let span = argument.value.span;
            let whole = argument.label.map_or(span, |label| label.1.to(span));
            span.start > name.span.end && probe.is_within(whole)
        };
        let Some(at) = given.iter().position(is_current) else { return };
        if probe.hole.is_none() {
            self.check_waiting_parts(&given[at].value);
        }
        let overloads: Vec<_> = defs.iter().map(|id| self.overload(*id, given, at)).collect();
        self.want(given[at].value.span, |this| {
            let types = overloads.iter().flat_map(|overload| {
                let wanted = this.wanted_by(overload.definition);
                overload.next.iter().map(move |parameter| wanted[*parameter].clone())
            });
            Wanted::OneOf(types.collect())
        });
        if let Some(probe) = self.probe_mut() {
            probe.calls.push((name.span, overloads));
        }
    }

    /// A `[ ]` or a block waits for its call to fit, which an unfinished call may never do.
    fn check_waiting_parts(&mut self, value: &Value<'a>) {
        match value.form {
            Form::Block(_) => _ = self.coerce(value.clone(), &Ty::Block),
            Form::Beside(_) | Form::Either(_) | Form::Except(_) | Form::Test(_) => {
                self.lower_filter(value.clone(), &self.subject(value));
            }
            _ => {}
        }
    }

    fn overload(&self, id: DefId, given: &[Given], current: usize) -> Overload {
        let (parameters, wanted) = (&self.defs[id].parameters, self.wanted_by(id));
        let named = |argument: &Given| {
            parameters.iter().position(|p| Some(p.name) == argument.label.map(|label| label.0))
        };
        let taken: Vec<_> = given.iter().filter_map(named).collect();
        let mut free: Vec<_> = (0..parameters.len()).filter(|p| !taken.contains(p)).collect();
        let reach = |free: &[usize], value: &Value| -> Vec<usize> {
            let required = free.iter().position(|p| !parameters[*p].optional);
            let near = free[..required.map_or(free.len(), |at| at + 1)].iter().copied();
            near.filter(|p| value.is_poison() || self.accepts(value, &wanted[*p])).collect()
        };
        let mut ahead = free.clone();
        for argument in given[..current].iter().filter(|argument| argument.label.is_none()) {
            let Some(place) = reach(&ahead, &argument.value).first().copied() else {
                return Overload { definition: id, next: Vec::new(), free: Vec::new() };
            };
            ahead.retain(|p| *p > place);
            free.retain(|p| *p != place);
        }
        let argument = &given[current];
        let mut next = match argument.label {
            Some(_) => named(argument).into_iter().collect(),
            None => reach(&ahead, &argument.value),
        };
        if argument.value.is_poison() {
            next.sort_by_key(|p| parameters[*p].optional);
        }
        Overload { definition: id, next, free }
    }

    pub(super) fn insight(&mut self, probe: Probe<'a>, index: &Index) -> Insight {
        let Probe { at, hole, calls } = probe;
        let Some(hole) = hole else { return Insight { calls, ..Insight::default() } };
        let node = self.add(Node::Nothing, at);
        Insight {
            names: Some(Ranking { checker: self, hole: &hole, node }.candidates(index)),
            is_member: hole.receiver.is_some(),
            is_statement: matches!(hole.wanted, Some(Wanted::Statement { .. })),
            calls,
        }
    }
}

struct Ranking<'r, 'a> {
    checker: &'r Checker<'a>,
    hole: &'r Hole<'a>,
    /// Stands for the code of any value.
    node: NodeId,
}

impl<'a> Ranking<'_, 'a> {
    fn candidates(&self, index: &Index) -> Vec<Candidate> {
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
            (Some(Wanted::Statement { continuous }), Some(FunctionKind::Action)) => {
                if *continuous {
                    Rank::Unfit
                } else {
                    Rank::Fitting
                }
            }
            // It needs only a duration after it.
            (Some(Wanted::Statement { continuous }), Some(FunctionKind::Effect)) => {
                if *continuous {
                    Rank::Fitting
                } else {
                    Rank::Possible
                }
            }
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
