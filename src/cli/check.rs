//! `cardscript check`

use super::cards::{Cards, own_and_others, refuse_bad_bundles};
use super::import::DataFiles;
use super::output::{STDIN, Stream, counted, printable_name, read_stdin, shown};
use super::paths::{drop_repeats, is_scenario};
use super::{Finished, findings, watch};
use cardscript::{
    Diagnostics, Level, Levels, Library, Oracle, ScenarioFile, Severity, TextFile, find_files,
    group_by_set,
};
use clap::{Args, ValueEnum};
use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};

/// One fix can uncover the next, as a line that cannot be read hides the rest of its card.
const MOST_PASSES: usize = 25;

/// Find the mistakes in scripts and scenario files
///
/// Exits with 0 if there is no error, 1 if there is one, and 2 for a wrong call or when no file is
/// found.
#[derive(Args)]
pub struct Check {
    /// Scripts and scenario files, or folders of them; `-` is standard input. In a set, the default is `.`
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cards: Cards,
    /// Compare each script with the card of its name in this file, of any kind that `import` reads
    #[arg(long, value_name = "FILE")]
    oracle: Vec<PathBuf>,
    /// Apply the safe fixes; standard input is written to standard output
    #[arg(long)]
    fix: bool,
    /// With --fix, also apply the fixes that are a guess, such as "did you mean"
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// Silence these lints
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Make these lints warnings, whatever their set says
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    warn: Vec<String>,
    /// Make these lints errors
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Write for people, one line of JSON for each diagnostic, or a SARIF log
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Check standard input as if it were this file, in its set
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Human,
    Json,
    Sarif,
}

/// Standard input, and what the fixes have made of it.
struct Piped {
    name: PathBuf,
    original: TextFile,
    text: String,
    is_scenario: bool,
}

#[derive(Default)]
struct Checked {
    reports: Vec<Diagnostics>,
    /// The files with errors that were loaded but not asked about.
    faulty_others: BTreeSet<String>,
    /// The cards that `--oracle` lacks.
    unknown: Vec<String>,
    by_meaning: usize,
    by_words: usize,
}

impl Checked {
    fn about_comparison(&self) -> String {
        const MOST_NAMED: usize = 5;
        let Checked { unknown, by_meaning, by_words, .. } = self;
        let mut text = String::new();
        if !unknown.is_empty() {
            let named = unknown[..unknown.len().min(MOST_NAMED)].join("; ");
            let more = if unknown.len() > MOST_NAMED { "; ..." } else { "" };
            let cards = counted(unknown.len(), "card");
            text += &format!("not among the printed cards: {cards} ({named}{more})\n");
        }
        if by_meaning + by_words > 0 {
            let texts = counted(by_meaning + by_words, "paragraph");
            text += &format!("{texts} compared: {by_meaning} by meaning, {by_words} by words\n");
        }
        super::output::printable(&text)
    }
}

impl Check {
    pub fn run(mut self) -> Finished {
        super::paths::or_this_set(&mut self.files)?;
        let mut levels = Levels::default();
        for (codes, level) in
            [(&self.allow, Level::Allow), (&self.warn, Level::Warn), (&self.deny, Level::Deny)]
        {
            codes.iter().try_for_each(|code| levels.set(code, level))?;
        }
        let mut oracle = Oracle::default();
        DataFiles::open(&self.oracle)?.read(|name, file| Ok(oracle.read(name, file)?))?;
        let once = || self.once(&levels, &oracle);
        match (self.watch, self.reads_stdin()) {
            (true, true) => Err("standard input cannot be watched".into()),
            (true, false) => watch::watch(&[&self.files, self.cards.paths()].concat(), once),
            (false, _) => once(),
        }
    }

    fn reads_stdin(&self) -> bool {
        self.files.iter().any(|path| path == "-")
    }

    fn once(&self, levels: &Levels, oracle: &Oracle) -> Finished {
        let mut piped = self.reads_stdin().then(|| self.read_stdin()).transpose()?;
        let files = self.find(piped.as_ref())?;
        let (mut checked, mut fixed) = (self.check(&files, piped.as_ref(), levels, oracle)?, 0);
        for _ in (0..MOST_PASSES).filter(|_| self.fix) {
            match self.apply_fixes(&checked, &files, piped.as_mut())? {
                0 => break,
                count => fixed += count,
            }
            checked = self.check(&files, piped.as_ref(), levels, oracle)?;
        }
        let mut stream = Stream::Out;
        if let Some(piped) = piped.as_ref().filter(|_| self.fix) {
            Stream::Out.write_bytes(&piped.original.encode(&piped.text)?)?;
            stream = Stream::Err;
        }
        let all = || checked.reports.iter().flat_map(Diagnostics::iter).map(|(found, _)| found);
        let errors = all().filter(|found| found.severity() == Severity::Error).count();
        let warnings = all().count() - errors;
        stream.write(&match self.format {
            Format::Json => findings::json_lines(&checked.reports),
            Format::Sarif => findings::sarif(&checked.reports),
            Format::Human => {
                let mut text: String =
                    checked.reports.iter().map(|it| it.render(stream.has_color())).collect();
                text += &checked.about_comparison();
                let fixable = all().filter(|it| it.fix().is_some_and(|fix| fix.is_safe())).count();
                if fixed > 0 {
                    text += &format!("fixed {}\n", counted(fixed, "problem"));
                } else if fixable > 0 && !self.fix {
                    text += &format!("`--fix` can mend {}\n", counted(fixable, "problem"));
                }
                let scenarios =
                    files.iter().filter(|it| is_scenario_file(it, piped.as_ref())).count();
                let kinds = [(files.len() - scenarios, "script"), (scenarios, "scenario file")];
                let kinds: Vec<_> =
                    kinds.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)).collect();
                let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
                format!("{text}{} checked: {errors}, {warnings}\n", kinds.join(" and "))
            }
        })?;
        for file in checked.faulty_others.iter().map(|file| printable_name(file)) {
            let note = format!(
                "note: {file} has an error, so the cards that depend on it were not fully checked\n"
            );
            Stream::Err.write(&note)?;
        }
        Ok(errors == 0 && (warnings == 0 || !self.deny_warnings))
    }

    fn read_stdin(&self) -> Result<Piped, cardscript::ReadError> {
        let original = read_stdin()?;
        let text = original.text().to_owned();
        let first = text.lines().map(str::trim).find(|it| !it.is_empty() && !it.starts_with("//"));
        let is_scenario = (self.stdin_name.as_deref())
            .map_or_else(|| first.is_some_and(|line| line.starts_with("scenario")), is_scenario);
        let name = self.stdin_name.clone().unwrap_or_else(|| STDIN.into());
        Ok(Piped { name, original, text, is_scenario })
    }

    fn find(&self, piped: Option<&Piped>) -> Result<Vec<PathBuf>, Box<dyn Error>> {
        let mut files: Vec<_> = piped.iter().map(|it| it.name.clone()).collect();
        for path in self.files.iter().filter(|path| *path != "-") {
            files.extend(find_files(path, "card")?);
            if path.is_dir() {
                files.extend(find_files(path, "scenario")?);
            }
        }
        // Resolving every path is slow, and one folder lists each of its files once.
        if self.files.len() > 1 {
            drop_repeats(&mut files);
        }
        if files.is_empty() {
            return Err("no file was found: a name ends in `.card` or `.scenario`".into());
        }
        Ok(files)
    }

    /// Each set is checked on its own.
    fn check(
        &self,
        files: &[PathBuf],
        piped: Option<&Piped>,
        levels: &Levels,
        oracle: &Oracle,
    ) -> Result<Checked, Box<dyn Error>> {
        let mut checked = Checked::default();
        // Input with no name is in no set, wherever the command is run.
        let nameless = piped.filter(|_| self.stdin_name.is_none());
        let mut groups = group_by_set(&files[usize::from(nameless.is_some())..]);
        groups.resize_with(groups.len().max(1), Vec::new);
        for (at, mut group) in groups.into_iter().enumerate() {
            let mut builder = Library::builder().levels(levels.clone());
            if let Some(piped) =
                piped.filter(|it| !it.is_scenario && (at == 0 || nameless.is_none()))
            {
                builder = builder.unsaved(&piped.name, &piped.text);
                builder = if nameless.is_some() { builder.path(&piped.name)? } else { builder };
            }
            let (start, given) = (builder.clone(), group.len());
            let builder = self.cards.gather(builder, &group)?;
            group.extend(nameless.filter(|_| at == 0).map(|it| it.name.clone()));
            // Only scenarios need the cards themselves.
            let (library, problems) = if group.iter().any(|file| is_scenario_file(file, piped)) {
                let (library, problems) = builder.build_lenient();
                (Some(library), problems)
            } else {
                (None, builder.check())
            };
            let (own, others) = own_and_others(&problems, &group);
            refuse_bad_bundles(&others)?;
            checked.reports.push(own);
            if oracle.has_work(&problems) {
                let names: BTreeSet<_> = group.iter().map(|it| it.display().to_string()).collect();
                let scripts = self.cards.gather(start, &group[..given])?;
                let found = oracle.compare(scripts, levels, |file| names.contains(file));
                checked.reports.push(found.problems);
                checked.unknown.extend(found.unknown);
                checked.by_meaning += found.by_meaning;
                checked.by_words += found.by_words;
            }
            let errors = others.iter().filter(|(it, _)| it.severity() == Severity::Error);
            checked.faulty_others.extend(errors.map(|(_, at)| at.file));
            let Some(library) = library else { continue };
            for file in group.iter().filter(|file| is_scenario_file(file, piped)) {
                let text = match piped.filter(|it| it.name == *file) {
                    Some(piped) => piped.text.clone(),
                    None => TextFile::read(file)?.text().to_owned(),
                };
                let scenarios = ScenarioFile::parse(&file.display().to_string(), text.as_bytes());
                checked.reports.push(scenarios.check(&library));
            }
        }
        let shown = checked.reports.iter().flat_map(Diagnostics::iter);
        shown.for_each(|(_, at)| _ = checked.faulty_others.remove(&at.file));
        Ok(checked)
    }

    /// Gives the number applied. Only the files that were asked about are changed.
    fn apply_fixes(
        &self,
        checked: &Checked,
        files: &[PathBuf],
        mut piped: Option<&mut Piped>,
    ) -> Result<usize, Box<dyn Error>> {
        let mut total = 0;
        for report in &checked.reports {
            let fixable: BTreeSet<_> =
                report.iter().filter(|it| it.0.fix().is_some()).map(|it| it.1.file).collect();
            if fixable.is_empty() {
                continue;
            }
            for (path, name) in files.iter().map(|path| (path, path.display().to_string())) {
                if !fixable.contains(&name) {
                    continue;
                }
                if let Some(piped) = piped.as_mut().filter(|it| it.name == *path) {
                    let count;
                    (piped.text, count) = report.apply_fixes(&name, &piped.text, self.unsafe_fixes);
                    total += count;
                    continue;
                }
                let file = TextFile::read(path)?;
                let (text, count) = report.apply_fixes(&name, file.text(), self.unsafe_fixes);
                if count > 0 {
                    file.replace(path, &text)
                        .map_err(|cause| format!("cannot fix {}: {cause}", shown(path)))?;
                }
                total += count;
            }
        }
        Ok(total)
    }
}

fn is_scenario_file(file: &Path, piped: Option<&Piped>) -> bool {
    piped.filter(|it| it.name == file).map_or_else(|| is_scenario(file), |it| it.is_scenario)
}
