//! `cardscript test`

use super::Finished;
use super::cards::Cards;
use super::output::{Format, Stream, printable, printable_name, show, show_errors};
use super::paths::{drop_repeats, is_scenario};
use cardscript::{ReadError, Report, ScenarioFile, Verdict, find_files};
use clap::Args;
use std::path::{Path, PathBuf};

/// Run scenarios
///
/// Exits with 0 if all pass, 1 if any does not or a file has an error, and 2 for a wrong call or
/// when no scenario is found.
#[derive(Args)]
pub struct Test {
    /// Scenario files and scripts, or folders of them. In a set, the default is `.`
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cards: Cards,
    /// Run only the scenarios whose name holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Show each game's log, also when it passes
    #[arg(long)]
    trace: bool,
    /// Write for people, or one line of JSON for each scenario
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Run again whenever a script or a scenario changes
    #[arg(long)]
    watch: bool,
}

impl Test {
    pub fn run(mut self) -> Finished {
        super::paths::or_this_set(&mut self.files)?;
        if self.watch {
            return super::watch::watch(&[&self.files, self.cards.paths()].concat(), || {
                self.once()
            });
        }
        self.once()
    }

    fn once(&self) -> Finished {
        let (mut scripts, scenarios) = self.find()?;
        let files = scenarios.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
        scripts.extend(scenarios.into_iter().filter(|path| is_scenario(path)));
        let loaded = self.cards.load(&scripts)?;
        show(&loaded.own)?;
        show_errors(&loaded.others)?;
        let mut files_are_sound = !loaded.own.has_errors();
        let (mut passed, mut failed) = (0, 0);
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        for (name, file) in &files {
            files_are_sound &= file.errors().is_empty();
            show(&file.errors())?;
            for scenario in file.scenarios().filter(|s| s.name().to_lowercase().contains(&filter)) {
                let report = scenario.run(&loaded.library);
                *(if report.verdict() == Verdict::Passed { &mut passed } else { &mut failed }) += 1;
                Stream::Out.write(&match self.format {
                    Format::Human => self.for_people(name, scenario.name(), &report),
                    Format::Json => self.as_json(name, scenario.name(), &report),
                })?;
            }
        }
        if passed + failed == 0 {
            return Err(match &self.filter {
                Some(filter) => format!("no scenario was found with `{filter}` in its name").into(),
                None => "no scenario was found: a scenario file's name ends in `.scenario`".into(),
            });
        }
        if self.format == Format::Human {
            Stream::Out.write(&format!("{passed} passed, {failed} failed\n"))?;
        }
        Ok(failed == 0 && files_are_sound)
    }

    /// The scripts among the paths, and the scenario files.
    fn find(&self) -> Result<(Vec<PathBuf>, Vec<PathBuf>), ReadError> {
        let (mut scripts, mut scenarios) = (Vec::new(), Vec::new());
        for path in &self.files {
            let is_script = cardscript::has_extension(path, "card");
            if path.is_dir() || is_script {
                scripts.extend(find_files(path, "card")?);
            }
            if path.is_dir() || !is_script {
                scenarios.extend(find_files(path, "scenario")?);
            }
        }
        drop_repeats(&mut scenarios);
        Ok((scripts, scenarios))
    }

    fn for_people(&self, file: &str, name: &str, report: &Report) -> String {
        let has_passed = report.verdict() == Verdict::Passed;
        if has_passed && !self.trace {
            return String::new();
        }
        let verdict = if has_passed { "passed" } else { "FAILED" };
        let mut text = printable_name(&format!("{verdict} {file}: {name}")) + "\n";
        text += &report.problems().render(Stream::Out.has_color());
        if let Some(game) = report.game() {
            let position = if has_passed { String::new() } else { game.position(None) };
            for (title, lines) in [("Position", position), ("Log", game.log(None))] {
                if !lines.is_empty() {
                    text += &format!("{title}:\n");
                    text.extend(printable(&lines).lines().map(|line| format!("  {line}\n")));
                }
            }
        }
        text + "\n"
    }

    fn as_json(&self, file: &str, name: &str, report: &Report) -> String {
        let status = match report.verdict() {
            Verdict::Passed => "passed",
            Verdict::UnknownCard => "unknown_card",
            _ => "failed",
        };
        let problems = report.problems().iter().map(|(problem, at)| {
            let help = problem.help().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("{at}: {}{help}", problem.message())
        });
        let message = problems.collect::<Vec<_>>().join("\n");
        let mut line =
            serde_json::json!({ "file": file, "name": name, "status": status, "message": message });
        if self.trace {
            line["log"] = report.game().map(|game| game.log(None)).unwrap_or_default().into();
        }
        format!("{line}\n")
    }
}

/// A scenario file, with its name.
fn read(path: &Path) -> Result<(String, ScenarioFile), ReadError> {
    let name = path.display().to_string();
    let file = ScenarioFile::parse(&name, &cardscript::read_file(path)?);
    Ok((name, file))
}
