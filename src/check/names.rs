//! Resolves bare names and fields.

use super::Checker;
use super::declare::{Def, DefId, Meaning, SPECIAL_FORMS};
use super::index::Role;
use super::overloads::Given;
use super::types::Ty;
use super::value::{Form, Value};
use crate::ir::*;
use crate::syntax::ast::{ExprKind, Name};
use crate::text::{Diagnostic, MOST_SUGGESTIONS, Span, suggest};

impl<'a> Checker<'a> {
    pub(super) fn name(&mut self, name: &'a Name) -> Value<'a> {
        let (text, span) = (name.text.as_str(), name.span);
        self.note_local(name);
        if let Some(at) = self.variable(text) {
            let variable = &self.scope.variables[at];
            return self.value(variable.read(), variable.ty.clone(), span);
        }
        if let Some(at) = self.link(text) {
            let link = &mut self.scope.links[at];
            link.first_read.get_or_insert(span);
            let (place, ty) = (link.place, link.ty.clone());
            return self.value(Node::Get(place), ty, span);
        }
        let special = match text {
            "anything" => Some((Node::AllOf(Box::default()), Ty::filter(Ty::Nothing))),
            "nothing" => Some((Node::Nothing, Ty::Nothing)),
            "true" | "false" => Some((Node::Bool(text == "true"), Ty::Bool)),
            "this" => Some((Node::This, Ty::Object)),
            "you" => Some((Node::You, Ty::Player)),
            "actor" => Some((Node::Actor, Ty::Player)),
            "X" => Some((Node::X, Ty::Int)),
            _ => None,
        };
        if let Some((node, ty)) = special {
            self.note(span, Role::Given, None, Some(&ty));
            return self.value(node, ty, span);
        }
        for (local, subject) in self.scope.candidates.clone().into_iter().rev() {
            if let Some((field, ty)) = self.field(&subject, text) {
                let event = self.add(Node::Get(Place::Local(local)), span);
                return self.value(Node::Field(event, field), ty, span);
            }
        }
        let defs = self.lookup(text);
        let hides = |subtype: &Subtype| {
            let mut own = defs.iter().map(|id| &self.defs[*id]);
            let tier = self.tier_of(Word::Subtype(*subtype));
            own.any(|def| def.tier < tier && def.result != Some(Ty::Token))
        };
        if let Some(subtype) = self.subtype(text).filter(|it| !hides(it)) {
            let node = self.word(Word::Subtype(subtype), span);
            let token = defs.into_iter().find(|id| self.defs[*id].result == Some(Ty::Token));
            match token {
                Some(token) => self.note_definition(span, token),
                None => self.note_subtype(span, text),
            }
            let form = token.map_or(Form::Node(node), |token| Form::SubtypeOrToken(node, token));
            return Value { ty: Ty::Subtype, form, span };
        }
        self.bare_definition(name, &defs)
    }

    fn bare_definition(&mut self, name: &'a Name, defs: &[DefId]) -> Value<'a> {
        let (span, mut later, mut found) = (name.span, defs, None);
        while let (near @ [_, ..], rest) = self.nearest(later) {
            found = self.bare_among(near);
            let is_settled = found.is_some()
                || rest.is_empty()
                || self.with_candidate(name, near, &[]).is_some();
            later = if is_settled { &[] } else { rest };
        }
        match found {
            Some(id) if let Meaning::Keyword(keyword) = self.defs[id].meaning => {
                self.note_definition(span, id);
                self.scope.uses.push(id);
                let word = self.add(Node::Word(Word::Keyword(keyword)), span);
                Value { ty: Ty::Keyword, form: Form::Keyword(id, word), span }
            }
            Some(id) => {
                let anything =
                    self.value(Node::AllOf(Box::default()), Ty::filter(Ty::Nothing), span);
                let required = self.defs[id].parameters.iter().filter(|p| !p.optional);
                let given = required.map(|p| Given {
                    label: Some((p.name.clone(), span)),
                    value: anything.clone(),
                });
                self.resolve(name, &[id], given.collect(), span)
            }
            None => self.resolve_here(name, defs, Vec::new(), span),
        }
    }

    /// The definition that a name with no arguments stands for.
    fn bare_among(&self, defs: &[DefId]) -> Option<DefId> {
        let find = |test: fn(&Def) -> bool| defs.iter().copied().find(|id| test(&self.defs[*id]));
        let is_open_pattern = |def: &Def| {
            def.kind() == Some(FunctionKind::Pattern)
                && def.parameters.iter().all(|p| p.optional || matches!(p.ty, Ty::Filter(_)))
        };
        find(|def| def.parameters.is_empty())
            .or_else(|| find(|def| def.parameters.iter().all(|p| p.optional)))
            .or_else(|| find(|def| matches!(def.meaning, Meaning::Keyword(_))))
            .or_else(|| find(is_open_pattern))
    }

    pub(super) fn subtype(&self, name: &str) -> Option<Subtype> {
        if !name.starts_with(char::is_uppercase) {
            return None;
        }
        let find = |word: &str| self.program.subtypes.find(word).map(Subtype);
        match name.contains(['_', '’']) {
            true => find(&name.replace('_', " ").replace('’', "'")),
            false => find(name),
        }
    }

    pub(super) fn word(&mut self, word: Word, span: Span) -> NodeId {
        let is_printed = self.scope.printed && matches!(word, Word::Color(_) | Word::Subtype(_));
        self.add(if is_printed { Node::Printed(word) } else { Node::Word(word) }, span)
    }

    /// A word needs only its number, so a token or designation may name itself.
    pub(super) fn word_of(&mut self, id: DefId, span: Span) -> NodeId {
        self.scope.uses.push(id);
        match self.defs[id].meaning {
            Meaning::Word(word) => self.word(word, span),
            _ => self.add(Node::Nothing, span),
        }
    }

    /// A field that every kind of this event has.
    pub(super) fn field(&self, event: &Ty, name: &str) -> Option<(Field, Ty)> {
        let Ty::Event(kinds) = event else { return None };
        let mut common = None::<Ty>;
        for kind in kinds {
            let fields = &self.defs[*self.events.get(kind)?].parameters;
            let ty = &fields.iter().find(|field| field.name == name)?.ty;
            common = Some(common.as_ref().unwrap_or(ty).join(ty)?);
        }
        Some((Field(self.program.fields.find(name)?), common?))
    }

    pub(super) fn field_names(&self, event: &Ty) -> Vec<&'a str> {
        let Ty::Event(kinds) = event else { return Vec::new() };
        let def = kinds.first().and_then(|kind| self.events.get(kind));
        let names =
            def.and_then(|id| self.defs[*id].syntax).into_iter().flat_map(|it| &it.parameters);
        let names = names.map(|field| field.name.text.as_str());
        names.filter(|name| self.field(event, name).is_some()).collect()
    }

    pub(super) fn unknown_field(&self, event: &Ty, name: &Name) -> Diagnostic {
        let fields = self.field_names(event);
        let help = if fields.is_empty() {
            "only an event of a known kind has fields; a parameter can say `Pattern<damage>`"
                .to_owned()
        } else {
            format!("its fields are `{}`", fields.join("`, `"))
        };
        let message = format!("this event has no field `{}`", name.text);
        Diagnostic::error("unknown-field", name.span, message)
            .with_help(help)
            .with_suggestion(suggest(&name.text, fields))
    }

    pub(super) fn undefined(&self, name: &Name) -> Diagnostic {
        let (text, span) = (name.text.as_str(), name.span);
        let error = |code, message: &str| Diagnostic::error(code, span, message);
        let undefined = error("undefined-reference", &format!("`{text}` is not defined"));
        match text {
            "event" if self.variable("events").is_some() => {
                return undefined.with_help("a `one_or_more` trigger has a list, `events`");
            }
            "events" if self.variable("event").is_some() => {
                return undefined
                    .with_help("only a `one_or_more` trigger has `events`; write `event`");
            }
            "event" | "events" => {
                return error("event-value-outside-trigger", "there is no event here")
                    .with_help("only a trigger or a replacement has an event, after its pattern");
            }
            "it" => {
                return undefined
                    .with_help("`it` is the candidate in `[ ]`; elsewhere, name it with `let`");
            }
            "target" | "list" | "announce" => {
                return error("missing-argument", &format!("`{text}` needs arguments"))
                    .with_help(format!("write `{text}(…)`, with no space before the `(`"));
            }
            _ => {}
        }
        if self.variable(text).is_some() || self.link(text).is_some() {
            return error("type-mismatch", &format!("`{text}` is a value, and takes no arguments"));
        }
        if let Some((_, bound)) = self.scope.ended.iter().rev().find(|ended| ended.0 == text) {
            return error("read-before-bind", &format!("`{text}` has no value here"))
                .with_related(*bound, "it is named here, until the end of its block")
                .with_help("abilities share a value through a `link`, and blocks through a `var`");
        }
        let later = self.scope.code.top_level.iter().find_map(|statement| match &statement.kind {
            ExprKind::Let { name, .. } if name.text == text => Some(name.span),
            _ => None,
        });
        if let Some(bound) = later {
            return error("read-before-bind", &format!("`{text}` has no value yet"))
                .with_related(bound, "it is named only here")
                .with_help("move its `let` above this line");
        }
        if self.diagnostics.len() >= MOST_SUGGESTIONS {
            return undefined;
        }
        let subtypes: Vec<_> =
            self.program.subtypes.words().map(|word| word.replace(' ', "_")).collect();
        let known = (self.tiers[self.scope.tier..]
            .iter()
            .flat_map(|tier| tier.keys().map(|name| &**name)))
        .chain(self.scope.variables.iter().map(|variable| variable.name))
        .chain(self.scope.links.iter().map(|link| link.name.text.as_str()))
        .chain(self.scope.candidates.iter().flat_map(|(_, subject)| self.field_names(subject)))
        .chain(self.unread(None))
        .chain(SPECIAL_FORMS.iter().copied())
        .chain(subtypes.iter().map(String::as_str));
        undefined.with_suggestion(suggest(text, known.filter(|known| *known != text)))
    }
}
