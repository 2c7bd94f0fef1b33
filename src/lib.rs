//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.
//!
//! A [`Library`] loads scripts. A [`Game`] starts from a [`Setup`], and stops at each [`Decision`]
//! until its host or an [`Agent`] answers. [`Game::observe`] and [`Game::events`] give what one
//! player may know. A clone of a game is a fork, and [`Game::save`] keeps one for later.
//!
//! ```
//! use cardscript::{Decklist, Game, Library, Setup};
//!
//! let script = r#"card "Moss Ox" { cost {2}; type Creature - Ox; pt 2/3 }"#;
//! let library = Library::builder().samples(false).script("ox.card", script).build()?;
//! let deck = Decklist::parse("deck.txt", b"10 Wastes\n10 Moss Ox")?;
//! let mut game = Game::new(&library, &Setup::new().seat("Ann", deck.clone()).seat("Bo", deck))?;
//! while let Some(decision) = game.decision() {
//!     assert!(game.observe(decision.player).decision.is_some());
//!     game.answer(decision.default)?;
//! }
//! assert!(game.outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/hosts.md` is the guide. A host should turn off the default `cli` feature, which only the
//! command needs. Items that are hidden from this documentation are also the command's, and may
//! change in any version.

#![warn(missing_docs)]

mod agent;
mod built_in;
mod bundle;
mod check;
mod deck;
mod engine;
mod english;
mod fmt;
mod host;
#[cfg(feature = "cli")]
mod import;
mod ir;
mod limits;
mod lint;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod oracle;
mod scenario;
#[cfg(feature = "cli")]
mod serve;
mod sim;
mod syntax;
mod text;

pub use agent::{AGENT_NAMES, Agent, GreedyAgent, PlayoutAgent, RandomAgent, agent_by_name};
pub use bundle::ExportFormat;
pub use deck::{DeckEntry, Decklist};
pub use engine::{Choice, Decision, ObjectId, Pick, PlayerId, Question, Thing, Way};
pub use english::{RulesText, WordingError};
pub use fmt::format_script;
pub use host::{
    Event, Game, Library, LibraryBuilder, ObjectView, Observation, Outcome, PlayError, PlayerView,
    ReadError, SaveError, SeenDecision, SeenObject, SeenOption, SeenPlayer, Setup, SetupError,
    Value, Viewer,
};
pub use ir::{Color, Mana, Step, Zone};
pub use limits::Limits;
pub use lint::{Level, Levels, UnknownWord, explain};
pub use scenario::{Report, Scenario, ScenarioFile, Verdict};
pub use sim::{GameRecord, Simulation, Summary};
pub use text::{Diagnostic, Diagnostics, Fix, Location, Severity};

#[doc(hidden)]
pub use {
    bundle::is_export,
    host::{TextFile, create_file, find_files, group_by_set, read_file, set_files, write_file},
    lint::{describe_code, explain_among, lint_reference, stdlib_reference},
    scenario::{Offer, Playthrough},
    text::{has_extension, printable, printable_name},
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use {
    import::{Blocker, ImportError, ImportReport, Importer, LeftOut},
    lsp::serve_lsp,
    oracle::{Comparison, Oracle},
    serve::serve,
};
