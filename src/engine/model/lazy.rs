//! What is worked out about a program only once a game needs it.

use std::sync::OnceLock;

const PAGE: usize = 128;

type Page<T> = Box<[OnceLock<T>; PAGE]>;

/// One value for each index. An unused part costs next to nothing, however large the library.
#[derive(Debug)]
pub(crate) struct Lazily<T> {
    pages: Box<[OnceLock<Page<T>>]>,
    /// For what the program has gained since.
    later: boxcar::Vec<OnceLock<Page<T>>>,
}

impl<T> Lazily<T> {
    pub fn new(len: usize) -> Lazily<T> {
        let pages = (0..len.div_ceil(PAGE)).map(|_| OnceLock::new()).collect();
        Lazily { pages, later: boxcar::Vec::new() }
    }

    #[inline]
    pub fn get(&self, index: u32, make: impl FnOnce() -> T) -> &T {
        let index = index as usize;
        let blank = || Box::new(std::array::from_fn(|_| OnceLock::new()));
        let page = self.pages.get(index / PAGE).unwrap_or_else(|| self.later_page(index / PAGE));
        page.get_or_init(blank)[index % PAGE].get_or_init(make)
    }

    fn later_page(&self, number: usize) -> &OnceLock<Page<T>> {
        loop {
            match self.later.get(number - self.pages.len()) {
                Some(page) => return page,
                None => _ = self.later.push(OnceLock::new()),
            }
        }
    }
}
