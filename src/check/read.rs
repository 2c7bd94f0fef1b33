//! Parses the files of every tier.

use super::{Index, STACK_BYTES};
use crate::syntax::{self, ast::Item};
use crate::text::{Diagnostic, FileId, Sources};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The items of each tier of scripts, and last those of the stdlib.
pub(super) fn tiers(
    sources: &Sources,
    stdlib: &[FileId],
    scripts: &[Vec<FileId>],
    mut index: Option<&mut Index>,
    deepest: usize,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Vec<Item>> {
    let has_cache = index.is_some();
    let mut parse = |file: &FileId| match &mut index {
        Some(index) => index.parsed.lend(*file, &sources.file(*file).text, problems),
        None => syntax::parse_within(*file, &sources.file(*file).text, deepest, problems),
    };
    let tier = |files: &Vec<FileId>| match &files[..] {
        [only] => parse(only),
        _ => {
            let bytes: usize = files.iter().map(|file| sources.file(*file).text.len()).sum();
            let mut items = Vec::with_capacity(bytes / 128);
            items.extend(files.iter().flat_map(&mut parse));
            items
        }
    };
    let mut tiers: Vec<Vec<Item>> = scripts.iter().map(tier).collect();
    tiers.push(match has_cache {
        true => stdlib.iter().flat_map(&mut parse).collect(),
        false => on_two_threads(sources, stdlib, problems),
    });
    tiers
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
