//! Resolves names, checks types, and lowers scripts to the IR.

mod abilities;
mod assign;
mod calls;
mod cards;
mod coerce;
mod conduct;
pub(crate) mod cursor;
mod declare;
mod definitions;
mod external;
mod fingerprint;
pub(crate) mod index;
mod mismatch;
mod names;
mod operators;
mod overloads;
mod read;
mod scope;
mod statements;
mod targets;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod wordings;

use crate::ir::{EventKind, Program};
use crate::lint::{self, Compiled, Levels};
use crate::text::{Diagnostic, FileId, Sources, Span};
use conduct::Conduct;
use declare::{Def, DefId};
use index::{Index, Recorder};
use scope::Scope;
use std::collections::{BTreeMap, HashMap};

/// Room for the deepest expression at every level of the longest chain of definitions.
const STACK_BYTES: usize = 256 << 20;

/// Compiles tiers of scripts, given in order of precedence, over the stdlib.
///
/// A name is looked up in its own tier, then in the later ones, then in the stdlib. A card that
/// has an error, or uses a definition that has one, is left out of the program. With `lints`,
/// the rest are linted.
pub(crate) fn compile(
    sources: &Sources,
    stdlib: &[FileId],
    scripts: &[Vec<FileId>],
    index: Option<&mut Index>,
    lints: Option<&Levels>,
) -> (Program, Vec<Diagnostic>) {
    // The work is offered to a new thread, and done here if there is none.
    let index = std::sync::Mutex::new(index);
    let index = || index.lock().ok().and_then(|mut index| index.take());
    let run = || compile_here(sources, stdlib, scripts, index(), lints);
    std::thread::scope(|threads| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, run) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => run(),
        }
    })
}

fn compile_here(
    sources: &Sources,
    stdlib: &[FileId],
    scripts: &[Vec<FileId>],
    mut index: Option<&mut Index>,
    lints: Option<&Levels>,
) -> (Program, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let tiers = read::tiers(sources, stdlib, scripts, index.as_deref_mut(), &mut diagnostics);
    let mut checker = Checker { diagnostics, ..Checker::default() };
    let files = scripts.iter().flatten().chain(stdlib).copied();
    checker.recorder =
        index.as_deref_mut().map(|it| Recorder::new(std::mem::take(it), sources, files));
    checker.declare(&tiers);
    checker.note_declarations(&tiers);
    checker.define_all();
    checker.check_wordings();
    checker.cards(&tiers, sources);
    let recorded = checker.finish_index();
    checker.list_sound_definitions(&tiers);
    let Checker { program, mut diagnostics, sound, .. } = checker;
    if let Some(levels) = lints {
        diagnostics.extend(lint::run(&program, sources, &tiers, &sound, levels));
    }
    if let Some((index, recorded)) = index.zip(recorded) {
        *index = recorded;
        index.parsed.take_back(tiers.into_iter().flatten());
    }
    (program, diagnostics.into_iter().map(lint::with_advice).collect())
}

#[derive(Default)]
struct Checker<'a> {
    program: Program,
    diagnostics: Vec<Diagnostic>,
    defs: Vec<Def<'a>>,
    /// Each tier's definitions by name. The stdlib is the last.
    tiers: Vec<HashMap<&'a str, Vec<DefId>>>,
    events: BTreeMap<EventKind, DefId>,
    /// By `NodeId`.
    conduct: Vec<Conduct>,
    /// The definitions being checked, outermost first.
    open: Vec<DefId>,
    scope: Scope<'a>,
    /// What became of each item that has no error, by its span.
    sound: HashMap<Span, Compiled>,
    recorder: Option<Recorder<'a>>,
}

impl Checker<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.scope.failed = true;
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }
}
