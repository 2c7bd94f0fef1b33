//! Parses the files of every tier.

use super::{Index, STACK_BYTES};
use crate::syntax::{self, Unparsed, ast::Item};
use crate::text::{Diagnostic, FileId, Sources};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The items of each tier of scripts, and last those of the stdlib. Unless there is an index to
/// keep their trees, the cards of the scripts are left unparsed, in lists of their own.
pub(super) fn tiers(
    sources: &Sources,
    stdlib: &[FileId],
    scripts: &[Vec<FileId>],
    index: Option<&mut Index>,
    deepest: usize,
    problems: &mut Vec<Diagnostic>,
) -> (Vec<Vec<Item>>, Vec<Vec<Unparsed>>) {
    let text = |file: &FileId| &sources.file(*file).text;
    if let Some(index) = index {
        let mut lend = |file: &FileId| index.parsed.lend(*file, text(file), problems);
        let tiers = scripts.iter().map(Vec::as_slice).chain([stdlib]);
        return (tiers.map(|files| files.iter().flat_map(&mut lend).collect()).collect(), vec![]);
    }
    let tier = |files: &Vec<FileId>| {
        let items = files.iter().flat_map(|file| syntax::split(*file, text(file), deepest));
        let (cards, others): (Vec<_>, Vec<_>) = items.partition(Unparsed::is_card);
        (others.into_iter().map(|item| item.parse(problems)).collect(), cards)
    };
    let (mut tiers, cards): (Vec<_>, Vec<_>) = scripts.iter().map(tier).unzip();
    tiers.push(on_two_threads(sources, stdlib, problems));
    (tiers, cards)
}

/// Parsing the stdlib is the larger part of starting up. The result is that of one thread.
fn on_two_threads(
    sources: &Sources,
    files: &[FileId],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Item> {
    let parsed: Vec<_> = files.iter().map(|file| (*file, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((file, slot)) = parsed.get(next.fetch_add(1, Ordering::Relaxed)) {
            slot.get_or_init(|| {
                let mut found = Vec::new();
                (syntax::parse(*file, &sources.file(*file).text, &mut found), found)
            });
        }
    };
    std::thread::scope(|threads| {
        // If no thread can be started, this one does it all.
        let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, work);
        work();
    });
    let mut all = Vec::new();
    for (items, found) in parsed.into_iter().filter_map(|(_, slot)| slot.into_inner()) {
        all.extend(items);
        problems.extend(found);
    }
    all
}
