//! Turns what a builder has gathered into one program.

use super::builder::{Content, LibraryBuilder, Script};
use super::needed;
use super::pool::Pool;
use crate::Limits;
use crate::built_in;
use crate::bundle::{self, Linker, Stored};
use crate::check::{self, Options, index::Index};
use crate::ir::{CardRole, Program};
use crate::lint::with_advice;
use crate::text::{Diagnostic, FileId, Sources, Span, too_large};
use std::collections::BTreeMap;

pub(super) enum Purpose<'a> {
    /// An editor gives an index to fill in.
    Play(Option<&'a mut Index>),
    /// The same, but the program is of no use if anything is refused.
    PlayIfSound,
    /// Only the problems of the scripts that were added are wanted.
    Check,
}

#[derive(Default)]
pub(super) struct Compilation {
    pub program: Program,
    pub sources: Sources,
    pub problems: Vec<Diagnostic>,
    pub pool: Option<Pool>,
    bundles: Vec<(FileId, Stored)>,
}

impl LibraryBuilder {
    pub(super) fn compile(self, purpose: Purpose) -> Compilation {
        let mut tiers = self.closed_tiers;
        tiers.push(self.tier);
        let mut stdlib = built_in::stdlib();
        stdlib.retain(|script| !self.stdlib.contains_key(script.path));

        let texts: Vec<_> = stdlib.iter().map(|script| script.text).collect();
        let own = || tiers.iter().flatten().chain(self.stdlib.values()).filter_map(Script::text);
        let has_scripts = own().next().is_some() || !self.without_samples;
        let is_check = matches!(purpose, Purpose::Check);
        let (texts, unread) = match is_check {
            true => needed::trim(&texts, own()),
            false => (texts.into_iter().map(str::to_owned).collect(), Vec::new()),
        };
        let mut texts = texts.into_iter().map(Content::Script);
        let mut next = |name| texts.next().map(|content| Script { name, content });
        let stdlib = stdlib.into_iter().filter_map(|it| Some((it.path.into(), next(it.name)?)));
        let stdlib: BTreeMap<_, _> = stdlib.chain(self.stdlib).collect();

        let mut all = Compilation::default();
        let stdlib = all.add(stdlib.into_values(), &self.limits);
        let tiers = tiers.into_iter().map(|tier| all.add(tier, &self.limits));
        let tiers: Vec<_> = tiers.filter(|tier| !tier.is_empty()).collect();
        all.program.limits = self.limits;
        // Compiling the standard library would take longer than loading most bundles does.
        let stands_alone = !has_scripts && all.bundles.first().is_some_and(|it| it.1.is_whole());
        if stands_alone {
            all.link(1);
        }
        let is_all_refused = !has_scripts && all.bundles.is_empty() && !all.problems.is_empty();
        if is_all_refused && matches!(purpose, Purpose::PlayIfSound) {
            return all;
        }
        let mut compiler = None;
        if all.program.signatures.is_empty() {
            let index = if let Purpose::Play(index) = purpose { index } else { None };
            let unread = is_check.then_some(&unread[..]);
            let later = (!is_check && !self.without_samples).then_some(&mut compiler);
            let options =
                Options { index, lints: Some(&self.levels), limits: self.limits, unread, later };
            let (program, problems) = check::compile(&all.sources, &stdlib, &tiers, options);
            all.program = program;
            all.problems.extend(problems);
        }
        all.link(all.bundles.len());
        all.pool = compiler.and_then(|mut compiler| {
            compiler.add_to(&mut all.program);
            let files =
                built_in::pool().iter().map(|it| all.sources.add_built_in(&it.name, it.text));
            Some(Pool::new(compiler, files.min()?))
        });
        for (name, span) in self.missing_sets {
            let found = all.sources.files().find(|(_, it)| it.name == name);
            all.problems.extend(found.map(|(file, _)| {
                let message = "there is no such folder";
                with_advice(Diagnostic::error("unknown-set", Span { file, ..span }, message))
            }));
        }
        all
    }
}

impl Compilation {
    /// Gives the files that are scripts.
    fn add(&mut self, scripts: impl IntoIterator<Item = Script>, limits: &Limits) -> Vec<FileId> {
        let mut files = Vec::new();
        for Script { name, content } in scripts {
            let is_built_in = name.starts_with(crate::text::BUILT_IN);
            let too_large = |file, most| {
                let message = format!("this file {}", too_large(most));
                let error = Diagnostic::error("too-large", Span::new(file, 0, 0), message);
                error.with_help("split it up, or have the host raise its limits")
            };
            match content {
                Content::Script(text) if text.len() > limits.file_bytes && !is_built_in => {
                    self.problems.push(too_large(self.sources.add(name, ""), limits.file_bytes));
                }
                Content::Script(text) => files.push(self.sources.add(name, text)),
                Content::Compiled(bytes) if bytes.len() > limits.bundle_bytes => {
                    self.problems.push(too_large(self.sources.add(name, ""), limits.bundle_bytes));
                }
                Content::Compiled(bytes) => {
                    let file = self.sources.add(name, "");
                    match bundle::decode(&bytes) {
                        Ok(stored) => self.bundles.push((file, stored)),
                        Err(refusal) => self.problems.push(with_advice(refusal.at(file))),
                    }
                }
            }
        }
        files
    }

    /// Adds the first bundles to the program. Files are numbered in order of precedence, but for
    /// those of the standard library, whose cards come last.
    fn link(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let Compilation { program, sources, problems, bundles, .. } = self;
        let has_stdlib = !program.signatures.is_empty();
        let first_card = program.cards.iter().position(|card| card.role == CardRole::Card);
        let first_card = first_card.unwrap_or(program.cards.len());
        let present = program.cards.early_mut().split_off(first_card);
        let mut cards: Vec<_> = present.into_iter().map(|card| (None, card)).collect();
        let mut linker = Linker::default();
        for (file, stored) in bundles.drain(..count) {
            match linker.link(stored, program, sources) {
                Ok(new) => cards.extend(new.into_iter().map(|card| (Some(file), card))),
                Err(refusal) => problems.push(with_advice(refusal.at(file))),
            }
        }
        if has_stdlib {
            cards.retain(|(from, card)| from.is_none() || !sources.is_stdlib(card.faces[0].span));
            cards.sort_by_cached_key(|(from, card)| {
                let span = card.faces[0].span;
                // Cards that are already here from a bundle are from the first of all.
                let is_first = from.is_none() && !sources.file(span.file).has_text();
                (sources.is_stdlib(span), !is_first, from.unwrap_or(span.file))
            });
        }
        program.cards.early_mut().extend(cards.into_iter().map(|(_, card)| card));
    }
}
