//! Keeps the trees of unchanged files from one check to the next, as parsing takes the most time.

use super::ast::Item;
use crate::text::{Diagnostic, FileId};
use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct ParseCache(HashMap<FileId, Entry>);

struct Entry {
    text: String,
    problems: Vec<Diagnostic>,
    /// Empty while they are lent.
    items: Vec<Item>,
}

impl ParseCache {
    /// Like [`super::parse`]. The items are only lent, until `take_back`.
    pub fn lend(&mut self, file: FileId, text: &str, problems: &mut Vec<Diagnostic>) -> Vec<Item> {
        let known = self.0.remove(&file).filter(|it| it.text == text && !it.items.is_empty());
        let mut entry = known.unwrap_or_else(|| {
            let mut problems = Vec::new();
            let items = super::parse(file, text, &mut problems);
            Entry { text: text.to_owned(), problems, items }
        });
        problems.extend(entry.problems.iter().cloned());
        let items = std::mem::take(&mut entry.items);
        self.0.insert(file, entry);
        items
    }

    pub fn take_back(&mut self, items: impl Iterator<Item = Item>) {
        for item in items {
            if let Some(entry) = self.0.get_mut(&item.span.file) {
                entry.items.push(item);
            }
        }
    }
}
