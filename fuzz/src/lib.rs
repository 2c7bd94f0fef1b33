//! What the fuzz targets share. `readers` says what each does with its bytes, `seeds` what it
//! starts from, and `mutate` how those are changed.

pub mod mutate;
pub mod readers;
pub mod seeds;

use cardscript::{Library, LibraryBuilder, Limits, find_files};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Makes a target of the functions with one name in `readers` and `seeds`.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::mutate::learn($crate::seeds::plant(stringify!($name), $crate::seeds::$name)),
            |bytes: &[u8]| $crate::readers::$name(bytes)
        );
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::mutate(bytes, size, most, seed)
        });
    };
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    find_files(&root().join(folder), extension).unwrap()
}

/// The limits are low enough that an endless loop ends at once.
fn builder() -> LibraryBuilder {
    let mut limits = Limits::default();
    (limits.work_per_decision, limits.objects) = (50_000, 2_000);
    Library::builder().limits(limits).allow_missing_functions()
}

/// The samples, and the cards of the tests.
static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    files("tests", "card")
        .iter()
        .try_fold(builder(), |all, it| all.path(it))
        .unwrap()
        .build_lenient()
        .0
});
