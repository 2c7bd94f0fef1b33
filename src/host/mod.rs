//! What a program that embeds the interpreter uses: cards, games, and ways to show them.

mod describe;
mod files;
mod fork;
mod functions;
mod game;
mod library;
mod log;
mod record;
mod set;
mod setup;
mod text_file;
mod trail;
mod value;
mod view;

pub(crate) use describe::is_ability;
pub use files::{ReadError, find_files};
pub(crate) use fork::{AtPriority, Fork};
pub use game::{Game, Outcome, PlayError};
pub(crate) use library::{BUILT_IN, stdlib_scripts};
pub use library::{Library, LibraryBuilder};
pub(crate) use set::SET_FILE;
pub use set::{group_by_set, set_files};
pub use setup::{Setup, SetupError};
pub use text_file::TextFile;
pub(crate) use trail::Move;
pub use value::Value;
pub use view::{ObjectView, PlayerView};

#[cfg(test)]
mod reference_tests;
#[cfg(feature = "cli")]
pub(crate) use {
    library::{built_in_scripts, path_within_stdlib},
    set::set_root,
};
