//! What may be written at an editor's cursor: the names in scope, ranked by the type wanted.
//!
//! The editor writes [`HOLE`] at the cursor. It is checked as a mistake that has been reported,
//! and the first construct around it that wants something of it says what.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the language server reads it"))]

mod ranking;

use super::Checker;
use super::declare::DefId;
use super::index::{Index, Role};
use super::overloads::Given;
use super::statements::Want;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::Node;
use crate::syntax::ast::{Infix, Name};
use crate::text::Span;
use ranking::Ranking;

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
            let whole = argument.label().map_or(span, |label| label.1.to(span));
            span.start > name.span.end && probe.is_within(whole)
        };
        let Some(at) = given.iter().position(is_current) else { return };
        if probe.hole.is_none() {
            self.check_waiting_parts(&given[at].value);
        }
        let overloads: Vec<_> = defs.iter().map(|id| self.overload(*id, given, at)).collect();
        self.want(given[at].value.span, |this| {
            let types = overloads.iter().flat_map(|overload| {
                let wanted = &this.defs[overload.definition].wanted;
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
        let (parameters, wanted) = (&self.defs[id].parameters, &self.defs[id].wanted);
        let named = |argument: &Given| {
            parameters.iter().position(|p| Some(&*p.name) == argument.label().map(|label| label.0))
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
        let mut next = match argument.label() {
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
