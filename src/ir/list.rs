//! The lists of a program that a card adds to.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// A list that can go on growing while games read it, as built-in cards are compiled on first use.
#[derive(Clone, Debug)]
pub(crate) struct List<T> {
    early: Vec<T>,
    /// What was added after `share`. Every clone sees it.
    late: Option<Arc<boxcar::Vec<T>>>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List { early: Vec::new(), late: None }
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T> List<T> {
    /// From now on, what one clone adds is in all of them. Only one may add at a time.
    pub fn share(&mut self) {
        self.late.get_or_insert_default();
    }

    pub fn push(&mut self, item: T) {
        match &self.late {
            Some(late) => _ = late.push(item),
            None => self.early.push(item),
        }
    }

    pub fn len(&self) -> usize {
        self.early.len() + self.late.as_ref().map_or(0, |late| late.count())
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.early.iter().chain(self.late.iter().flat_map(|late| late.iter().map(|(_, item)| item)))
    }

    /// The items from before it was shared.
    pub fn early(&self) -> &[T] {
        &self.early
    }

    pub fn early_mut(&mut self) -> &mut Vec<T> {
        debug_assert!(self.late.is_none());
        &mut self.early
    }
}

impl<T> Index<usize> for List<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: usize) -> &T {
        let late = || self.late.as_ref()?.get(at - self.early.len());
        self.early.get(at).or_else(late).expect("an id is given out only once its item is there")
    }
}

impl<T> IndexMut<usize> for List<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.early[at]
    }
}
