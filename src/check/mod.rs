//! Resolves names, checks types, and lowers scripts to the IR.

mod abilities;
mod assign;
mod batches;
mod behavior;
mod calls;
mod cards;
mod coerce;
pub(crate) mod cursor;
mod declare;
mod definitions;
mod event_uses;
mod external;
pub(crate) mod index;
mod late;
mod links;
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
mod written_types;

pub(crate) use declare::MOST_PARAMETERS;
pub(crate) use late::CardCompiler;
pub(crate) use types::Ty;
pub(crate) use wordings::sort;

use crate::Limits;
use crate::ir::{Behavior, EventKind, Program};
use crate::lint::{self, Compiled, Levels, Linter, Review};
use crate::text::{Diagnostic, FileId, MOST_SUGGESTIONS, Sources, Span, suggest};
use batches::Shared;
use declare::{Def, DefId};
use foldhash::HashMap;
use index::{Index, Recorder};
use scope::Scope;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Room for the deepest expression at every level of the longest chain of definitions.
const STACK_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Options<'a> {
    /// To fill in for an editor.
    pub index: Option<&'a mut Index>,
    /// With levels, whatever has no error is linted.
    pub lints: Option<&'a Levels>,
    pub limits: Limits,
    /// What has been cut out of the built-in scripts. With it, the program is only good for lints.
    pub unread: Option<&'a [Unread]>,
    /// To fill in, for cards that come later.
    pub later: Option<&'a mut Option<CardCompiler>>,
}

/// A built-in definition that no script uses, but that a misspelt name may be meant as.
pub(crate) struct Unread {
    pub kind: &'static str,
    pub name: &'static str,
}

/// Compiles tiers of scripts, given in order of precedence, over the stdlib.
///
/// A name is looked up in its own tier, then in the later ones, then in the stdlib. A card that
/// has an error, or uses a definition that has one, is left out of the program.
pub(crate) fn compile(
    sources: &Sources,
    stdlib: &[FileId],
    scripts: &[Vec<FileId>],
    options: Options,
) -> (Program, Vec<Diagnostic>) {
    // The work is offered to a new thread, and done here if there is none.
    let options = std::sync::Mutex::new(options);
    let options = || options.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
    let run = || compile_here(sources, stdlib, scripts, options());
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
    Options { mut index, lints, limits, unread, later }: Options,
) -> (Program, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let cache = index.as_deref_mut();
    let (mut tiers, unparsed) =
        read::tiers(sources, stdlib, scripts, cache, limits.nesting, &mut diagnostics);
    let mut checker = Checker { diagnostics, unread, ..Checker::default() };
    checker.program.limits = limits;
    let files = scripts.iter().flatten().chain(stdlib).copied();
    checker.recorder =
        index.as_deref_mut().map(|it| Recorder::new(std::mem::take(it), sources, files));
    checker.declare(&tiers);
    checker.note_declarations(&tiers);
    checker.define_all();
    checker.check_wordings(|span| unread.is_none() || !sources.is_built_in(span));
    checker.list_sound_definitions(&tiers);
    checker.intrinsics(&tiers);

    let stdlib = tiers.last().map_or(&[][..], Vec::as_slice);
    let linter = lints.map(|_| Linter::new(&checker.program, sources, stdlib, &checker.sound));
    let (mut unparsed, mut reviews) = (unparsed.into_iter(), Vec::new());
    for (tier, items) in tiers.iter().enumerate() {
        let mut review = Review::default();
        checker.cards(tier, items, linter.as_ref(), &mut review);
        let cards = unparsed.next().unwrap_or_default();
        checker = checker.in_batches(tier, cards, linter.as_ref(), &mut review);
        reviews.push(review);
    }
    let recorded = checker.finish_index();
    if let Some(later) = later {
        *later = Some(CardCompiler::of(&mut checker));
    }
    let (program, mut diagnostics, sound) = checker.into_results();
    drop(linter);

    if let Some(levels) = lints {
        for (items, review) in tiers.iter_mut().zip(reviews) {
            diagnostics.extend(review.conclude(items, sources, &sound, levels));
        }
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
    defs: Shared<Vec<Def<'a>>>,
    /// Each tier's definitions by name. The stdlib is the last.
    tiers: Shared<Vec<HashMap<Cow<'a, str>, Vec<DefId>>>>,
    events: BTreeMap<EventKind, DefId>,
    word_tiers: HashMap<crate::ir::Word, usize>,
    /// By `NodeId`.
    behavior: Vec<Behavior>,
    /// The definitions being checked, outermost first.
    open: Vec<DefId>,
    scope: Scope<'a>,
    /// What became of each item that has no error, by its span.
    sound: HashMap<Span, Compiled>,
    recorder: Option<Recorder<'a>>,
    /// As in [`Options`].
    unread: Option<&'a [Unread]>,
}

impl Checker<'_> {
    fn into_results(self) -> (Program, Vec<Diagnostic>, HashMap<Span, Compiled>) {
        (self.program, self.diagnostics, self.sound)
    }

    fn is_stdlib(&self, tier: usize) -> bool {
        tier + 1 == self.tiers.len()
    }

    /// Those for the item being checked.
    fn limits(&self) -> Limits {
        let limits = self.program.limits;
        if self.is_stdlib(self.scope.tier) { limits.for_stdlib() } else { limits }
    }

    /// The names of the definitions that were not read, of one kind or of all.
    fn unread(&self, kind: Option<&str>) -> impl Iterator<Item = &str> {
        (self.unread.into_iter().flatten())
            .filter(move |it| kind.is_none_or(|kind| it.kind == kind))
            .map(|it| it.name)
    }

    fn suggest<'n>(&self, wrong: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        (self.diagnostics.len() < MOST_SUGGESTIONS).then(|| suggest(wrong, known))?
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.scope.failed = true;
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }
}
