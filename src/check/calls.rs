//! Lowers calls: of definitions, primitives, keywords, events, marks and the special forms.

use super::Checker;
use super::declare::{DefId, Meaning};
use super::definitions::is_passed_unevaluated;
use super::event_uses::Use;
use super::overloads::{Fit, Given};
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::*;
use crate::syntax::ast::{Call, ExprKind, Name};
use crate::text::{Diagnostic, Span};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &'a Call) -> Value<'a> {
        match call.name.text.as_str() {
            _ if self.is_hole(&call.name) => self.hole(None, call.span),
            _ if call.arguments.is_none() => self.name(&call.name),
            "target" => self.target(call),
            "list" => self.list(call),
            "announce" => self.announce(call),
            name => {
                let given = self.arguments(call);
                self.resolve_here(&call.name, &self.lookup(name), given, call.span)
            }
        }
    }

    pub(super) fn arguments(&mut self, call: &'a Call) -> Vec<Given<'a>> {
        let mut given: Vec<Given> = Vec::new();
        for argument in call.arguments() {
            let (expr, span) = (&argument.value, argument.value.span);
            let mut value = match expr.kind {
                ExprKind::Block(_) => Value { ty: Ty::Block, form: Form::Block(expr), span },
                _ => self.infer(expr),
            };
            let label = argument.label.as_ref().map(|label| (label.text.as_str(), label.span));
            if let Some((name, at)) = label
                && let Some(first) =
                    given.iter().filter_map(Given::label).find(|first| first.0 == name)
            {
                let error = Diagnostic::error(
                    "duplicate-parameter",
                    at,
                    format!("`{name}` is given twice"),
                );
                value = self.refuse(error.with_related(first.1, "first given here"));
            }
            given.push(Given { label: label.map(|(name, at)| (name.into(), at)), value });
        }
        given
    }

    pub(super) fn member(&mut self, receiver: Value<'a>, call: &'a Call, span: Span) -> Value<'a> {
        let name = &call.name;
        if self.is_hole(name) {
            return self.hole(Some(receiver), span);
        }
        self.want_type(receiver.span, &Ty::Error);
        if *receiver.ty.item() == Ty::Error {
            // With no receiver there is no telling a misspelt name from a field.
            self.arguments(call);
            return self.poison(span);
        }
        if call.arguments.is_none()
            && let Some((field, ty)) = self.field(receiver.ty.item(), &name.text)
        {
            self.note_field(receiver.ty.item(), name);
            return self.for_each(receiver, span, |this, event| {
                let (event, _) = this.settle(event);
                let replaced = this.scope.code.replaced.map(|it| Node::Get(Place::Local(it)));
                if field == Field::NOW && replaced.as_ref() == Some(&this.program[event]) {
                    let message = "a replacement comes before its event, so there is no `now` yet";
                    return this
                        .refuse(Diagnostic::error("read-before-bind", span, message).with_help(
                            "write `event.what`; to send it elsewhere, set `event.to`",
                        ));
                }
                this.value(Node::Field(event, field), ty, span)
            });
        }
        let defs = self.lookup(&name.text);
        let event = Some(receiver.ty.item().clone()).filter(|ty| matches!(ty, Ty::Event(_)));
        let mut given = vec![Given { label: None, value: receiver }];
        given.extend(self.arguments(call));
        if let Some(event) = event
            && call.arguments.is_none()
            && self.first_fit(&defs, &given).is_none()
            && !self.any_broken(&defs)
        {
            return self.refuse(self.unknown_field(&event, name));
        }
        self.resolve(name, &defs, given, span)
    }

    /// Reads something of a value or, if it is a list, of each of its members.
    fn for_each(
        &mut self,
        of: Value<'a>,
        span: Span,
        read: impl FnOnce(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        if !of.ty.is_list() && of.ty != Ty::Zone {
            return read(self, of);
        }
        let (member, item) = (self.members(&of), self.fresh_local(span));
        let one = self.value(Node::Get(Place::Local(item)), member.clone(), of.span);
        let list = self.coerce(of, &Ty::list(member));
        let result = read(self, one);
        let (body, ty) = self.settle(result);
        self.value(Node::Map { list, item, body }, Ty::list(ty), span)
    }

    fn first_fit(&self, defs: &[DefId], given: &[Given]) -> Option<Fit> {
        defs.iter().find_map(|id| self.fit(*id, &self.defs[*id].wanted, given))
    }

    fn any_broken(&self, defs: &[DefId]) -> bool {
        defs.iter().any(|id| self.defs[*id].meaning == Meaning::Broken)
    }

    fn properties(&self, defs: &[DefId]) -> Vec<DefId> {
        let is_property = |id: &DefId| {
            let def = &self.defs[*id];
            def.kind() == Some(FunctionKind::Value) || matches!(def.meaning, Meaning::Mark(_))
        };
        defs.iter().copied().filter(is_property).collect()
    }

    /// Resolves a call with no receiver. In `[ ]`, a property is the candidate's.
    pub(super) fn resolve_here(
        &mut self,
        name: &'a Name,
        defs: &[DefId],
        given: Vec<Given<'a>>,
        span: Span,
    ) -> Value<'a> {
        let mut later = if self.scope.candidates.is_empty() { &[] } else { defs };
        while let (near @ [_, ..], rest) = self.nearest(later)
            && self.first_fit(near, &given).is_none()
        {
            if let Some(with_it) = self.with_candidate(name, near, &given) {
                return self.resolve(name, &self.properties(near), with_it, span);
            }
            later = if self.fit_of_members(near, &given).is_some() { &[] } else { rest };
        }
        self.resolve(name, defs, given, span)
    }

    /// The arguments after the innermost candidate that makes them fit a property.
    pub(super) fn with_candidate(
        &mut self,
        name: &Name,
        defs: &[DefId],
        given: &[Given<'a>],
    ) -> Option<Vec<Given<'a>>> {
        let properties = self.properties(defs);
        self.scope.candidates.clone().into_iter().rev().find_map(|(local, subject)| {
            let value = self.value(Node::Get(Place::Local(local)), subject, name.span);
            let with_it = [&[Given { label: None, value }], given].concat();
            self.first_fit(&properties, &with_it).map(|_| with_it)
        })
    }

    /// A property that fits each member of the first argument.
    fn fit_of_members(&self, defs: &[DefId], given: &[Given]) -> Option<Fit> {
        let list =
            &given.first().filter(|it| it.value.ty.is_list() || it.value.ty == Ty::Zone)?.value;
        let mut one = given.to_vec();
        one[0].value.ty = self.members(list);
        self.first_fit(&self.properties(defs), &one)
    }

    pub(super) fn resolve(
        &mut self,
        name: &'a Name,
        defs: &[DefId],
        mut given: Vec<Given<'a>>,
        span: Span,
    ) -> Value<'a> {
        if defs.is_empty() {
            return self.refuse(self.undefined(name));
        }
        self.note_call(name, defs[0], &given);
        self.probe_call(name, defs, &given);
        if self.any_broken(defs) || given.iter().any(|argument| argument.value.is_poison()) {
            return self.poison(span);
        }
        let mut later = defs;
        while let (near @ [_, ..], rest) = self.nearest(later) {
            if let Some(fit) = self.first_fit(near, &given) {
                self.note_call(name, fit.def, &given);
                return self.apply(fit, given, span);
            }
            if let Some(fit) = self.fit_of_members(near, &given) {
                self.note_call(name, fit.def, &given);
                return self.for_each(given[0].value.clone(), span, |this, one| {
                    given[0].value = one;
                    this.apply(fit, given, span)
                });
            }
            later = rest;
        }
        self.refuse(self.misfit(name, defs, &given, span))
    }

    /// The node for each parameter that was given one, in the order declared.
    fn lower_arguments(&mut self, fit: &Fit, given: Vec<Given<'a>>) -> Vec<Option<NodeId>> {
        let def = &self.defs[fit.def];
        let mut nodes = vec![None; def.parameters.len()];
        let loses = matches!(def.meaning, Meaning::Primitive(_, Primitive::Change(Change::Loses)));
        let outer = (self.scope.names_keywords, self.scope.in_effect);
        (self.scope.names_keywords, self.scope.in_effect) =
            (loses, def.kind() == Some(FunctionKind::Effect));
        for (argument, (parameter, ty)) in given.into_iter().zip(&fit.places) {
            nodes[*parameter] = Some(self.coerce(argument.value, ty));
        }
        (self.scope.names_keywords, self.scope.in_effect) = outer;
        nodes
    }

    fn fields(&mut self, fit: &Fit, given: Vec<Given<'a>>) -> Box<[(Field, NodeId)]> {
        self.scope.uses.push(fit.def);
        let nodes = self.lower_arguments(fit, given);
        (self.defs[fit.def].parameters.iter().zip(nodes))
            .filter_map(|(field, node)| {
                Some((Field(self.program.fields.find(&field.name)?), node?))
            })
            .collect()
    }

    fn apply(&mut self, fit: Fit, given: Vec<Given<'a>>, span: Span) -> Value<'a> {
        let id = fit.def;
        let (node, ty) = match self.defs[id].meaning {
            Meaning::Word(_) => {
                (self.word_of(id, span), self.defs[id].result.clone().unwrap_or(Ty::Unit))
            }
            Meaning::Event(kind) => {
                let fields = self.fields(&fit, given);
                let node = self.add(Node::Pattern(kind, fields), span);
                (self.pure(node, "a pattern"), Ty::filter(Ty::Event(vec![kind])))
            }
            _ => match self.refusal(id, &given, span) {
                Some(error) => return self.refuse(error),
                None if self.require(id, span) => self.invoke(&fit, given, span),
                None => return self.poison(span),
            },
        };
        Value { ty, form: Form::Node(node), span }
    }

    /// The mistakes that the types of a call let through.
    fn refusal(&self, id: DefId, given: &[Given], span: Span) -> Option<Diagnostic> {
        let def = &self.defs[id];
        if def.kind() == Some(FunctionKind::Effect) && !self.scope.code.continuous {
            let message =
                format!("`{}` is a continuous effect, and needs a duration", def.name.text);
            let help =
                "add `until end_of_turn`, `as_long_as …` or `forever`, or put it in `static { }`";
            return Some(Diagnostic::error("duration-mismatch", span, message).with_help(help));
        }
        if let Meaning::Primitive(_, Primitive::Rule(rule)) = def.meaning {
            return given.iter().find_map(|Given { value, .. }| {
                self.invalid_event_use(Use::Rule(rule), &self.subject(value), value.span)
            });
        }
        let asks_controller =
            matches!(def.meaning, Meaning::Primitive(_, Primitive::Property(Property::Controller)));
        (asks_controller && given.iter().any(|of| of.value.ty == Ty::Card)).then(|| {
            let error =
                Diagnostic::error("owner-vs-controller", span, "this card has no controller")
                    .with_label("only permanents and spells have one (108.4)")
                    .with_help("write `owner`");
            // Only in `card.controller` is the word sure to be the whole of the rest.
            let (of, length) = (given[0].value.span, "controller".len() as u32);
            match of.start == span.start && of.end + 1 + length == span.end {
                true => error
                    .with_fix("Write `owner`", Span { start: of.end + 1, ..span }, "owner")
                    .safely(),
                false => error,
            }
        })
    }

    fn invoke(&mut self, fit: &Fit, given: Vec<Given<'a>>, span: Span) -> (NodeId, Ty) {
        let written = self.lower_arguments(fit, given);
        let meaning = self.defs[fit.def].meaning;
        let mut arguments = Vec::with_capacity(written.len());
        for (at, node) in written.into_iter().enumerate() {
            let default = self.defs[fit.def].parameters[at].default;
            let node = node.or(default).unwrap_or_else(|| self.add(Node::Nothing, span));
            let ty = &self.defs[fit.def].parameters[at].ty;
            let is_lazy =
                matches!(meaning, Meaning::Function(kind, _) if is_passed_unevaluated(kind, ty));
            let is_written_out =
                matches!(self.program[node], Node::Abilities(_) | Node::Force(_) | Node::Nothing);
            if matches!(meaning, Meaning::Keyword(_)) && *ty == Ty::Ability && !is_written_out {
                self.error(
                    "type-mismatch",
                    self.program.span(node),
                    "a keyword takes its abilities written out, as a keyword or `ability { … }`",
                );
            }
            arguments.push(match meaning {
                Meaning::Keyword(_) => self.pure(node, "the argument of a keyword"),
                Meaning::Primitive(_, Primitive::Rule(_)) => {
                    self.pure(node, "an effect on the rules")
                }
                Meaning::Function(FunctionKind::Filter, _)
                | Meaning::Primitive(FunctionKind::Filter, _) => self.pure(node, "a filter"),
                Meaning::Function(FunctionKind::Pattern, _) => self.pure(node, "a pattern"),
                _ if is_lazy && !self.program.does(node, Does::ACT | Does::CHOOSE) => {
                    self.add(Node::Quote(node), self.program.span(node))
                }
                _ => node,
            });
        }
        let mut ty =
            self.defs[fit.def].result.as_ref().map_or(Ty::Unit, |ty| ty.substitute(&fit.var));
        let node = match meaning {
            Meaning::Function(_, Some(function)) => Node::Call(function, arguments.into()),
            Meaning::Primitive(_, primitive) => Node::Primitive(primitive, arguments.into()),
            Meaning::Mark(mark) => Node::Get(Place::Mark(arguments[0], mark)),
            Meaning::Keyword(keyword) => {
                ty = Ty::Ability;
                Node::Abilities([AbilityUse::Keyword(keyword, arguments.into())].into())
            }
            _ => Node::Nothing,
        };
        (self.add(node, span), ty)
    }

    /// A keyword with its defaults.
    pub(super) fn bare_ability(&mut self, def: DefId, span: Span) -> NodeId {
        let ability =
            self.apply(Fit { def, places: Vec::new(), var: Ty::Nothing }, Vec::new(), span);
        self.settle(ability).0
    }

    fn list(&mut self, call: &'a Call) -> Value<'a> {
        let given = self.arguments(call);
        let mut item = Ty::Nothing;
        for Given { label, value } in &given {
            if let Some((label, at)) = label {
                let message = format!("`list` has no parameter `{label}`");
                return self.refuse(Diagnostic::error("unknown-parameter", *at, message));
            }
            match item.join(value.ty.item()) {
                Some(joined) if !joined.is_lazy() && joined != Ty::Unit => item = joined,
                _ => {
                    let message = format!("this list cannot hold `{}`", self.show(&value.ty));
                    let error = Diagnostic::error("type-mismatch", value.span, message);
                    return self.refuse(error.with_help("a list holds plain values of one type"));
                }
            }
        }
        let ty = Ty::list(item);
        let items = given.into_iter().map(|argument| self.coerce(argument.value, &ty)).collect();
        self.value(Node::List(items), ty, call.span)
    }

    fn announce(&mut self, call: &'a Call) -> Value<'a> {
        let misuse = Diagnostic::error(
            "invalid-announce",
            call.span,
            "`announce` takes one event that a script declares",
        )
        .with_help(
            "declare `event explores(what: Permanent)`, and write `announce(explores(this))`",
        );
        let [argument] = call.arguments() else { return self.refuse(misuse) };
        let ExprKind::Call(event) = &argument.value.kind else { return self.refuse(misuse) };
        let (defs, given) = (self.lookup(&event.name.text), self.arguments(event));
        if defs.is_empty() {
            return self.refuse(self.undefined(&event.name));
        }
        self.probe_call(&event.name, &defs, &given);
        if self.any_broken(&defs) || given.iter().any(|argument| argument.value.is_poison()) {
            return self.poison(call.span);
        }
        let declared = defs.iter().find_map(|id| match self.defs[*id].meaning {
            Meaning::Event(kind) if !kind.is_builtin() => Some((*id, kind)),
            _ => None,
        });
        let Some((id, kind)) = declared else { return self.refuse(misuse) };
        self.note_call(&event.name, id, &given);
        let wanted: Vec<_> =
            self.defs[id].parameters.iter().map(|field| field.ty.clone()).collect();
        let Some(fit) = self.fit(id, &wanted, &given) else {
            return self.refuse(self.misfit_of(id, &wanted, &given, event.span).1);
        };
        let fields = self.fields(&fit, given);
        self.value(Node::Announce(kind, fields), Ty::Event(vec![kind]), call.span)
    }
}
