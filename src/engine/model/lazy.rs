//! What is worked out about a program only once a game needs it.

use std::sync::OnceLock;

const PAGE: usize = 128;

type Page<T> = Box<[OnceLock<T>; PAGE]>;

/// One value for each index. An unused part costs next to nothing, however large the library.
#[derive(Debug)]
pub(crate) struct Lazily<T>(Box<[OnceLock<Page<T>>]>);

impl<T> Lazily<T> {
    pub fn new(len: usize) -> Lazily<T> {
        Lazily((0..len.div_ceil(PAGE)).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub fn get(&self, index: u32, make: impl FnOnce() -> T) -> &T {
        let index = index as usize;
        let blank = || Box::new(std::array::from_fn(|_| OnceLock::new()));
        self.0[index / PAGE].get_or_init(blank)[index % PAGE].get_or_init(make)
    }
}
