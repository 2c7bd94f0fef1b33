//! Runs the scenarios of a file, and says how each went.

use super::run::{Kind, run, vet};
use super::{ast, parse_file};
use crate::host::{Game, Library};
use crate::text::{Diagnostic, Diagnostics, Sources, decode};

/// The scenarios of one file.
///
/// ```
/// use cardscript::{Library, ScenarioFile, Verdict};
///
/// let library = Library::builder().samples(false).build()?;
/// let text = r#"scenario "a land makes mana" {
///   A battlefield "Wastes"
///   A activates "Wastes"
///   expect A pool {C}
/// }"#;
/// for scenario in ScenarioFile::parse("land.scenario", text.as_bytes()).scenarios() {
///     assert_eq!(scenario.run(&library).verdict(), Verdict::Passed);
/// }
/// # Ok::<(), cardscript::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    sources: Sources,
    parsed: ast::ScenarioFile,
}

/// One scenario of a file.
#[derive(Clone, Copy, Debug)]
pub struct Scenario<'a> {
    pub(super) sources: &'a Sources,
    pub(super) parsed: &'a ast::Scenario,
}

/// How a scenario went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every line ran, and every check held.
    Passed,
    /// A line could not be read or done, or a check did not hold.
    Failed,
    /// It names a card that the library lacks.
    UnknownCard,
}

/// What came of running a scenario.
#[derive(Clone)]
pub struct Report {
    verdict: Verdict,
    problems: Diagnostics,
    game: Option<Game>,
}

impl ScenarioFile {
    /// Reads a file. A scenario with a faulty line fails when it is run. `file_name` is only for
    /// messages.
    pub fn parse(file_name: &str, bytes: &[u8]) -> ScenarioFile {
        // Lines are counted by line feeds, so a lone carriage return becomes one.
        let lines: Vec<_> = decode(bytes).split("\r\n").map(|it| it.replace('\r', "\n")).collect();
        let text = lines.join("\r\n");
        let mut sources = Sources::default();
        let parsed = parse_file(sources.add(file_name, text.as_str()), &text);
        ScenarioFile { sources, parsed }
    }

    /// The faults that belong to no scenario.
    pub fn errors(&self) -> Diagnostics {
        Diagnostics::new(self.sources.clone(), self.parsed.errors.clone())
    }

    /// Every mistake that shows without playing: lines that cannot be read, and cards, players,
    /// labels, keywords and counters that do not exist.
    pub fn check(&self, library: &Library) -> Diagnostics {
        let found = self.parsed.errors.iter().cloned().chain(vet(&self.parsed.scenarios, library));
        Diagnostics::new(self.sources.clone(), found.map(crate::lint::with_advice).collect())
    }

    /// The scenarios, in the order written.
    pub fn scenarios(&self) -> impl Iterator<Item = Scenario<'_>> {
        self.parsed.scenarios.iter().map(|parsed| Scenario { sources: &self.sources, parsed })
    }
}

impl<'a> Scenario<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        &self.parsed.name.text
    }

    /// Plays it, as far as its first failure.
    pub fn run(self, library: &Library) -> Report {
        let report = |verdict, problems: Vec<Diagnostic>, game| Report {
            verdict,
            problems: Diagnostics::new(self.sources.clone(), problems),
            game,
        };
        if !self.parsed.errors.is_empty() {
            return report(Verdict::Failed, self.parsed.errors.clone(), None);
        }
        match run(self.parsed, library) {
            Ok(game) => report(Verdict::Passed, Vec::new(), Some(game)),
            Err(failure) => {
                let is_unknown = failure.kind == Kind::UnknownCard;
                let verdict = if is_unknown { Verdict::UnknownCard } else { Verdict::Failed };
                report(verdict, vec![failure.diagnostic], failure.game)
            }
        }
    }
}

impl Report {
    /// Whether it passed.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Why it did not pass, pointing at its lines.
    pub fn problems(&self) -> &Diagnostics {
        &self.problems
    }

    /// The game at the scenario's end or at its failure, if it got as far as a game.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }
}
