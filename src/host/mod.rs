//! What a program that embeds the interpreter uses: cards, games, and ways to show them.

mod ability_text;
mod describe;
mod draft;
mod events;
mod files;
mod fork;
mod functions;
mod game;
mod json;
mod library;
mod log;
mod observation;
mod observer;
mod playing;
mod position_text;
mod record;
mod resample;
mod save;
mod set;
mod setup;
mod text_file;
mod trail;
mod value;
mod view;
mod write;

pub(crate) use describe::is_ability;
pub use events::Event;
pub use files::{ReadError, find_files, read_file};
pub(crate) use fork::{AtPriority, Fork};
pub use game::{Game, Outcome, PlayError};
pub use library::{Library, LibraryBuilder};
pub use observation::{Observation, SeenDecision, SeenObject, SeenOption, SeenPlayer, Viewer};
pub use save::SaveError;
#[cfg(feature = "cli")]
pub(crate) use set::set_root;
pub use set::{group_by_set, set_files};
pub use setup::{Setup, SetupError};
pub use text_file::TextFile;
pub(crate) use trail::Move;
pub use value::Value;
pub use view::{ObjectView, PlayerView};
#[cfg(feature = "cli")]
pub(crate) use write::create_file_unsynced;
pub use write::{create_file, write_file};

#[cfg(test)]
mod reference_tests;
#[cfg(test)]
mod tests;
