//! The only module that names `im`. It is no longer maintained, so only its `Vector` is used, and
//! never its `append`, `truncate` or ordered collections, which have known faults.

use arrayvec::ArrayVec;
use im::vector::Focus;

/// A list whose clones share their contents.
pub(crate) type Shared<T> = im::Vector<T>;

/// A value that forks share until one changes it. It has no weak count, so finding that nobody
/// else holds it takes no atomic operation.
pub(crate) type CowBox<T> = triomphe::Arc<T>;

/// How many items `im` keeps in one piece.
const CHUNK: usize = 64;
/// The first change after a fork copies one page, and the list of pages.
const PAGE: usize = 16;

/// The value to change, copied first if a fork still holds it.
#[inline(always)]
pub(crate) fn make_mut<T: Clone>(held: &mut CowBox<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copy<T: Clone>(held: &mut CowBox<T>) -> &mut T {
        CowBox::make_mut(held)
    }
    if !held.is_unique() {
        return copy(held);
    }
    CowBox::get_mut(held).expect("only a holder can make another")
}

/// Changes one item, copying it first if a fork still holds it.
pub(crate) fn edit<T: Clone>(list: &mut Shared<CowBox<T>>, index: usize) -> &mut T {
    make_mut(&mut list[index])
}

pub(crate) fn remove_item<T: Clone + PartialEq>(list: &mut Shared<T>, item: &T) {
    if list.back() == Some(item) {
        list.pop_back();
    } else if let Some(at) = list.scan().position(|held| held == item) {
        remove_at(list, at);
    }
}

/// `im`'s own `remove` joins the two halves of a long list with `append`.
#[expect(clippy::disallowed_methods)]
pub(crate) fn remove_at<T: Clone>(list: &mut Shared<T>, at: usize) -> T {
    if list.in_one_piece().is_some() {
        return list.remove(at);
    }
    let is_early = at < list.len() / 2;
    let pop = if is_early { Shared::pop_front } else { Shared::pop_back };
    let passed = if is_early { at } else { list.len() - 1 - at };
    let mut aside: Vec<T> = std::iter::from_fn(|| pop(list)).take(passed + 1).collect();
    let item = aside.pop().expect("the place is in the list");
    let push = if is_early { Shared::push_front } else { Shared::push_back };
    aside.into_iter().rev().for_each(|other| push(list, other));
    item
}

/// `im`'s own `insert` uses `append` too.
pub(crate) fn insert_at<T: Clone>(list: &mut Shared<T>, at: usize, item: T) {
    let is_early = at < list.len() / 2;
    let pop = if is_early { Shared::pop_front } else { Shared::pop_back };
    let passed = if is_early { at } else { list.len() - at };
    let aside: Vec<T> = std::iter::from_fn(|| pop(list)).take(passed).collect();
    let push = if is_early { Shared::push_front } else { Shared::push_back };
    std::iter::once(item).chain(aside.into_iter().rev()).for_each(|other| push(list, other));
}

/// Reads a short list as the slice that it is, which is several times quicker than `im`'s own way.
pub(crate) trait Scan<T: Clone> {
    fn in_one_piece(&self) -> Option<&[T]>;

    fn scan(&self) -> Items<'_, T>;
}

impl<T: Clone> Scan<T> for Shared<T> {
    #[inline(always)]
    fn in_one_piece(&self) -> Option<&[T]> {
        if self.len() > CHUNK {
            return None;
        }
        if let Focus::Single(items) = self.focus() { Some(items) } else { None }
    }

    #[inline(always)]
    fn scan(&self) -> Items<'_, T> {
        match self.in_one_piece() {
            Some(items) => Items { piece: items.iter(), list: self, rest: 0..0 },
            None => Items { piece: [].iter(), list: self, rest: 0..self.len() },
        }
    }
}

#[derive(Clone)]
pub(crate) struct Items<'a, T: Clone> {
    piece: std::slice::Iter<'a, T>,
    list: &'a Shared<T>,
    rest: std::ops::Range<usize>,
}

impl<'a, T: Clone> Iterator for Items<'a, T> {
    type Item = &'a T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        match self.piece.next() {
            None => self.list.get(self.rest.next()?),
            item => item,
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.piece.len() + self.rest.len();
        (left, Some(left))
    }
}

type Page<T> = CowBox<ArrayVec<T, PAGE>>;

/// A list that only grows, in small pages, so that a fork which changes little copies little.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table<T: Clone> {
    full: Shared<Page<T>>,
    last: Page<T>,
    /// How many items the full pages hold.
    filled: usize,
}

impl<T: Clone> Default for Table<T> {
    fn default() -> Self {
        Table { full: Shared::new(), last: Page::default(), filled: 0 }
    }
}

impl<T: Clone> Table<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.filled + self.last.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.range(0..self.len())
    }

    pub fn range(
        &self,
        range: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        range.map(|at| &self[at])
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.last.is_full() {
            self.turn_page();
        }
        make_mut(&mut self.last).push(item);
    }

    #[inline(always)]
    fn page(&self, number: usize) -> &Page<T> {
        #[inline(never)]
        fn in_tree<T: Clone>(list: &Shared<T>, index: usize) -> &T {
            &list[index]
        }
        if self.filled <= CHUNK * PAGE
            && let Focus::Single(pages) = self.full.focus()
        {
            return &pages[number];
        }
        in_tree(&self.full, number)
    }

    #[cold]
    fn turn_page(&mut self) {
        self.full.push_back(std::mem::take(&mut self.last));
        self.filled += PAGE;
    }
}

impl<T: Clone> std::ops::Index<usize> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        let page = if index < self.filled { self.page(index / PAGE) } else { &self.last };
        debug_assert!(index < self.len());
        &page[index % PAGE]
    }
}

impl<T: Clone> std::ops::IndexMut<usize> for Table<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let page = if index < self.filled { &mut self.full[index / PAGE] } else { &mut self.last };
        &mut make_mut(page)[index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_reads_like_a_list_and_leaves_its_forks_alone() {
        let mut table = Table::default();
        (0..5000).for_each(|n| table.push(n));
        let fork = table.clone();
        [0, 17, 4999].into_iter().for_each(|at| table[at] = 0);
        table.push(1);
        assert!(fork.iter().copied().eq(0..5000));
        assert_eq!((table[17], table[18], table[4999], table[5000]), (0, 18, 0, 1));
        assert_eq!((fork.len(), table.len()), (5000, 5001));
    }

    #[test]
    fn a_list_of_any_size_can_change_in_the_middle() {
        for size in [1, 14, 24, 64, 65, 3000] {
            for at in [0, size / 3, size - 1] {
                let mut list: Shared<usize> = (0..size).collect();
                assert_eq!(remove_at(&mut list, at), at);
                assert!(list.iter().copied().eq((0..size).filter(|it| *it != at)));
                insert_at(&mut list, at, at);
                assert!(list.iter().copied().eq(0..size));
            }
        }
    }

    #[test]
    fn a_scan_gives_every_item_at_any_size() {
        for size in [0, 3, 20, 64, 65, 3000] {
            let list: Shared<u32> = (0..size).collect();
            assert!(list.scan().copied().eq(0..size));
        }
    }
}
