//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.

mod agent;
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
    Event, Observation, SaveError, SeenDecision, SeenObject, SeenOption, SeenPlayer, Viewer,
};
pub use host::{
    Game, Library, LibraryBuilder, ObjectView, Outcome, PlayError, PlayerView, ReadError, Setup,
    SetupError, TextFile, Value, find_files, group_by_set, set_files,
};
pub use host::{read_file, write_file};
#[cfg(feature = "cli")]
pub use import::{Blocker, ImportError, ImportReport, Importer, LeftOut};
pub use ir::{Color, Mana, Step, Zone};
pub use limits::Limits;
pub use lint::{Level, Levels, UnknownWord, explain, lint_reference, stdlib_reference};
#[cfg(feature = "cli")]
pub use lsp::serve_lsp;
#[cfg(feature = "cli")]
pub use oracle::{Comparison, Oracle};
pub use scenario::{Offer, Playthrough, Report, Scenario, ScenarioFile, Verdict};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use serve::serve;
pub use sim::{GameRecord, Simulation, Summary};
pub use text::{Diagnostic, Diagnostics, Fix, Location, Severity};
