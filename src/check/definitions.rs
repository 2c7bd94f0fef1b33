//! Checks the bodies of definitions, each before the first code that uses it.

use super::Checker;
use super::declare::{DefId, Meaning, Progress};
use super::scope::Scope;
use super::statements::Want;
use super::types::Ty;
use crate::ir::*;
use crate::lint::Compiled;
use crate::syntax::ast::{self, Body};
use crate::text::{Diagnostic, Span};

impl<'a> Checker<'a> {
    pub(super) fn define_all(&mut self) {
        for id in 0..self.defs.len() {
            self.check_defaults(id);
            self.check_body(id);
        }
        let mut users = vec![Vec::new(); self.defs.len()];
        for (id, def) in self.defs.iter().enumerate() {
            def.uses.iter().for_each(|used| users[*used].push(id));
        }
        let mut failed: Vec<DefId> = (0..users.len()).filter(|id| self.defs[*id].failed).collect();
        while let Some(id) = failed.pop() {
            for user in std::mem::take(&mut users[id]) {
                self.defs[user].failed = true;
                failed.push(user);
            }
        }
    }

    pub(super) fn list_sound_definitions(&mut self, tiers: &[Vec<ast::Item>]) {
        let sound = self.defs.iter().filter(|def| !def.failed && def.syntax.is_some());
        let meanings: foldhash::HashMap<_, _> =
            sound.map(|def| (def.name.span, def.meaning)).collect();
        for item in tiers.iter().flatten() {
            let ast::ItemKind::Definition(definition) = &item.kind else { continue };
            let compiled = match meanings.get(&definition.name.span) {
                Some(Meaning::Function(_, Some(id))) => Compiled::Function(*id),
                Some(Meaning::Keyword(id)) => Compiled::Keyword(*id),
                Some(Meaning::Word(Word::Definition(id))) => Compiled::Card(*id),
                _ => continue,
            };
            self.sound.insert(item.span, compiled);
        }
    }

    /// Makes a definition ready for a call at `span`, and says whether it can be used.
    pub(super) fn require(&mut self, id: DefId, span: Span) -> bool {
        self.scope.uses.push(id);
        let def = &self.defs[id];
        if def.defaults == Progress::Open || def.body == Progress::Open {
            let cycle = self.open.iter().skip_while(|open| **open != id).chain([&id]);
            let names: Vec<_> = cycle.map(|id| self.defs[*id].name.text.as_str()).collect();
            let error =
                Diagnostic::error("recursion", span, format!("`{}` uses itself", def.name.text))
                    .with_label(names.join(" → "))
                    .with_help("repeat with `for` or `while`");
            self.report(error);
            return false;
        }
        let deepest = self.limits().definition_depth;
        if self.open.len() <= self.program.limits.for_stdlib().definition_depth {
            self.check_defaults(id);
            self.check_body(id);
        }
        let def = &self.defs[id];
        if def.failed {
            return false;
        }
        if def.body != Progress::Done || def.height >= deepest {
            let message = format!("definitions use one another more than {deepest} deep");
            self.error("too-deep", span, message);
            return false;
        }
        self.scope.height = self.scope.height.max(def.height + 1);
        true
    }

    fn inside(&mut self, id: DefId, check: impl FnOnce(&mut Self)) {
        self.open.push(id);
        let ((), Scope { failed, uses, height, .. }) = self.in_scope(self.defs[id].tier, |this| {
            check(this);
            this.limit_size(&this.defs[id].name.clone());
        });
        self.open.pop();
        let def = &mut self.defs[id];
        def.failed |= failed;
        def.uses.extend(uses);
        def.height = def.height.max(height);
    }

    fn check_defaults(&mut self, id: DefId) {
        if self.defs[id].defaults != Progress::Waiting {
            return;
        }
        self.defs[id].defaults = Progress::Open;
        let written = self.defs[id].syntax.map_or(&[][..], |syntax| &syntax.parameters);
        self.inside(id, |this| {
            for (at, parameter) in written.iter().enumerate().take(this.defs[id].parameters.len()) {
                let Some(default) = &parameter.default else { continue };
                let ty = this.defs[id].parameters[at].ty.clone();
                let mut node = this.check(default, &ty);
                if this.program.does(node, Does::USE_LOCALS) {
                    // The node is shared by every call, so its variables need a frame of their own.
                    let name = parameter.name.text.clone();
                    let about = About { name, span: default.span, ..About::default() };
                    let function = this.add_function(about, FunctionKind::Value, node);
                    node = this.add(Node::Call(function, Box::default()), default.span);
                }
                this.defs[id].parameters[at].default = Some(node);
            }
        });
        self.defs[id].defaults = Progress::Done;
    }

    pub(super) fn add_function(
        &mut self,
        about: About,
        kind: FunctionKind,
        body: NodeId,
    ) -> FunctionId {
        self.program.functions.push(FunctionDef { about, kind, body });
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    fn check_body(&mut self, id: DefId) {
        if self.defs[id].body != Progress::Waiting {
            return;
        }
        let def = &mut self.defs[id];
        def.body = Progress::Open;
        if let (Some(syntax), meaning) = (def.syntax, def.meaning) {
            self.inside(id, |this| match (&syntax.body, meaning) {
                (_, Meaning::Broken) => {}
                (Body::Function(kind, body), _) => this.function(id, syntax, *kind, body),
                (Body::Extern, _) => this.external(id, syntax),
                (Body::Keyword(lines), Meaning::Keyword(keyword)) => {
                    this.keyword(id, syntax, keyword, lines);
                }
                (
                    Body::Token(lines) | Body::Designation { lines, .. },
                    Meaning::Word(Word::Definition(card)),
                ) => {
                    let (role, span) = (this.program[card].role, this.program[card].faces[0].span);
                    let checked = this.card(role, &syntax.name, lines, span);
                    if !this.scope.failed {
                        this.program.cards[card.0 as usize] = checked;
                    }
                }
                _ => {}
            });
        }
        self.defs[id].body = Progress::Done;
    }

    fn bind_parameters(
        &mut self,
        id: DefId,
        syntax: &'a ast::Definition,
        forced: impl Fn(&Ty) -> bool,
    ) {
        for (parameter, written) in
            self.defs[id].parameters.clone().into_iter().zip(&syntax.parameters)
        {
            let forced = forced(&parameter.ty);
            self.bind(&written.name.text, written.name.span, parameter.ty).forced = forced;
        }
    }

    fn function(
        &mut self,
        id: DefId,
        syntax: &'a ast::Definition,
        kind: FunctionKind,
        body: &'a ast::Expr,
    ) {
        self.bind_parameters(id, syntax, |ty| is_passed_unevaluated(kind, ty));
        self.scope.code.continuous = kind == FunctionKind::Effect;
        let declared = self.defs[id].result.clone();
        let (mut node, result) = match (kind, declared) {
            (FunctionKind::Effect, _) => (self.statement(body, Want::Effect).0, Ty::Unit),
            (_, Some(declared)) => (self.check(body, &declared), declared),
            (FunctionKind::Filter | FunctionKind::Pattern, None) => {
                let value = self.infer(body);
                let (is_pattern, subject) = (kind == FunctionKind::Pattern, self.subject(&value));
                let ty = match subject {
                    Ty::Event(_) | Ty::Error => Ty::filter(subject),
                    _ if is_pattern => Ty::pattern(),
                    _ => Ty::filter(subject),
                };
                (self.coerce(value, &ty), ty)
            }
            (_, None) => self.statement(body, Want::Value),
        };
        match kind {
            FunctionKind::Value => node = self.pure(node, "a `value`"),
            FunctionKind::Filter => node = self.pure(node, "a filter"),
            FunctionKind::Pattern => node = self.pure(node, "a pattern"),
            FunctionKind::Action | FunctionKind::Effect => {}
        }
        let function = self.add_function(self.defs[id].about(), kind, node);
        self.defs[id].meaning = Meaning::Function(kind, Some(function));
        self.defs[id].result = Some(result);
    }

    fn keyword(
        &mut self,
        id: DefId,
        syntax: &'a ast::Definition,
        keyword: KeywordId,
        lines: &'a [ast::Line],
    ) {
        self.bind_parameters(id, syntax, |ty| !ty.is_lazy());
        let abilities = self.only_abilities(lines);
        self.program.keywords[keyword.0 as usize] =
            KeywordDef { about: self.defs[id].about(), abilities };
        self.measure(&[AbilityUse::Keyword(keyword, Box::default())]);
    }
}

/// An effect reads its amounts anew, so that those of a static ability stay current (611.3a).
pub(super) fn is_passed_unevaluated(kind: FunctionKind, parameter: &Ty) -> bool {
    kind == FunctionKind::Effect && matches!(parameter, Ty::Int | Ty::Size)
}
