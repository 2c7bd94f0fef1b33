//! Which lints are silenced, and which are errors.

use super::explain::UnknownWord;
use super::rules::{self, unused_allow};
use super::{Compiled, Tier};
use crate::syntax::ast::{self, Body, Item, ItemKind, Line, LineKind};
use crate::text::{Diagnostic, FileId, Severity, Span, suggest};
use foldhash::HashMap;
use std::collections::{BTreeMap, HashSet};

/// What becomes of a lint's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// They are dropped.
    Allow,
    /// They are warnings.
    Warn,
    /// They are errors.
    Deny,
}

/// The levels of lints for one run. Those of a card or a file win over them, and they win over
/// those of a set.
#[derive(Clone, Debug, Default)]
pub struct Levels(BTreeMap<&'static str, Level>);

/// One code of an `allow`, `warn` or `deny` line.
pub(super) struct Setting<'a> {
    pub line: &'a ast::Level,
    pub code: &'a ast::Name,
    /// The card, face or definition that it is for. `None` is the whole file.
    pub within: Option<Span>,
    pub item: &'a Item,
}

impl Setting<'_> {
    fn level(&self) -> Level {
        match self.line.word.text.as_str() {
            "allow" => Level::Allow,
            "deny" => Level::Deny,
            _ => Level::Warn,
        }
    }
}

pub(super) fn settings(items: &[Item]) -> Vec<Setting<'_>> {
    fn add<'a>(
        line: &'a ast::Level,
        within: Option<Span>,
        item: &'a Item,
        to: &mut Vec<Setting<'a>>,
    ) {
        to.extend(line.codes.iter().map(|code| Setting { line, code, within, item }));
    }
    fn in_lines<'a>(lines: &'a [Line], within: Span, item: &'a Item, to: &mut Vec<Setting<'a>>) {
        for line in lines {
            match &line.kind {
                LineKind::Level(level) => add(level, Some(within), item, to),
                LineKind::Face(_, _, lines) => in_lines(lines, line.span, item, to),
                _ => {}
            }
        }
    }
    let mut all = Vec::new();
    for item in items {
        match &item.kind {
            ItemKind::Level(level) => add(level, None, item, &mut all),
            ItemKind::Card(_, lines)
            | ItemKind::Intrinsic(_, lines)
            | ItemKind::Definition(ast::Definition {
                body: Body::Keyword(lines) | Body::Token(lines) | Body::Designation { lines, .. },
                ..
            }) => in_lines(lines, item.span, item, &mut all),
            _ => {}
        }
    }
    all
}

impl Levels {
    /// Sets the level of one lint.
    ///
    /// # Errors
    ///
    /// No lint has this code.
    pub fn set(&mut self, code: &str, level: Level) -> Result<(), UnknownWord> {
        let Some(known) = rules::codes().find(|known| *known == code) else {
            return Err(UnknownWord::new(code, "a lint", suggest(code, rules::codes())));
        };
        self.0.insert(known, level);
        Ok(())
    }

    pub(super) fn apply(
        &self,
        tier: &Tier,
        sound: &HashMap<Span, Compiled>,
        found: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let settings = settings(tier.items);
        let is_for_set = |it: &Setting| it.within.is_none() && tier.is_set_file(it.code.span.file);
        // By the item or file that they are for; with neither, the set.
        let mut by_place = HashMap::<(Option<FileId>, Option<Span>), Vec<&Setting>>::default();
        for it in &settings {
            let file = Some(it.code.span.file).filter(|_| !is_for_set(it));
            by_place.entry((file, it.within.map(|_| it.item.span))).or_default().push(it);
        }
        let mut item_spans: Vec<_> = tier.items.iter().map(|item| item.span).collect();
        item_spans.sort();
        let judge = |mut finding: Diagnostic, used: &mut HashSet<Span>| {
            let (span, file) = (finding.span, Some(finding.span.file));
            let later =
                item_spans.partition_point(|it| (it.file, it.start) <= (span.file, span.start));
            let item = later.checked_sub(1).map(|at| item_spans[at]);
            let find = |place| {
                let applies = |it: &&&Setting| {
                    it.code.text == finding.code && it.within.is_none_or(|it| it.contains(span))
                };
                let candidates = by_place.get(&place)?.iter().filter(applies);
                candidates.max_by_key(|it| it.within.map(|within| within.start)).copied()
            };
            let for_run = self.0.get(finding.code).copied();
            let setting = (find((file, item)).or_else(|| find((file, None))))
                .or_else(|| find((None, None)).filter(|_| for_run.is_none()));
            used.extend(setting.map(|it| it.code.span));
            match setting.map(Setting::level).or(for_run) {
                Some(Level::Allow) => return None,
                Some(Level::Deny) => finding.severity = Severity::Error,
                Some(Level::Warn) => finding.severity = Severity::Warning,
                None => {}
            }
            Some(finding)
        };
        let mut used = HashSet::new();
        let mut kept: Vec<_> = found.into_iter().filter_map(|it| judge(it, &mut used)).collect();
        // Code that has an error was not linted, so what it allows may yet be needed.
        let is_unlinted = |item: &&Item| match &item.kind {
            ItemKind::Definition(it)
                if matches!(it.body, Body::Builtin(_) | Body::Event { .. } | Body::Mark) =>
            {
                false
            }
            ItemKind::Card(..)
            | ItemKind::Intrinsic(..)
            | ItemKind::Definition(_)
            | ItemKind::Broken(_) => !sound.contains_key(&item.span),
            _ => false,
        };
        let unlinted: HashSet<_> =
            tier.items.iter().filter(is_unlinted).map(|it| it.span.file).collect();
        let idle: Vec<_> = (settings.iter())
            .filter(|it| it.level() == Level::Allow && !is_for_set(it))
            .filter(|it| !used.contains(&it.code.span) && !unlinted.contains(&it.code.span.file))
            .filter_map(|it| unused_allow::finding(it, tier.sources))
            .collect();
        kept.extend(idle.into_iter().filter_map(|it| judge(it, &mut used)));
        kept
    }
}
