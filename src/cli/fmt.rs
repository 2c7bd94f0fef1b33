//! `cardscript fmt`

use super::Finished;
use super::output::{STDIN, Stream, counted, read_stdin, report, show, shown};
use super::paths::{NO_SCRIPT, drop_repeats, is_scenario, scripts};
use cardscript::{TextFile, format_script};
use clap::Args;
use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

/// Lay scripts out in the standard style
///
/// A script with a syntax error is left as it is. Exits with 0 if all is well, 1 if a script has a
/// syntax error or `--check` finds one to format, and 2 for a wrong call, when no script is found,
/// or when one cannot be read or written.
#[derive(Args)]
pub struct Fmt {
    /// Scripts, or folders of them; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    scripts: Vec<PathBuf>,
    /// Change nothing, and name the scripts that are not formatted
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Unchanged,
    Changed,
    Unparsed,
    Failed,
}

impl Fmt {
    pub fn run(self) -> Finished {
        if self.scripts.iter().any(|path| path.as_os_str() == "-") {
            return self.filter();
        }
        let mut outcomes = Vec::new();
        for script in self.files()? {
            outcomes.push(match self.file(&script) {
                Ok(outcome) => outcome,
                Err(error) => {
                    report(&*error)?;
                    Outcome::Failed
                }
            });
        }
        let count = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
        let (changed, unparsed) = (count(Outcome::Changed), count(Outcome::Unparsed));
        Stream::Out.write(&format!(
            "{}: {changed} {}, {} unchanged{}\n",
            counted(outcomes.len(), "script"),
            if self.check { "to format" } else { "formatted" },
            count(Outcome::Unchanged),
            if unparsed > 0 { format!(", {unparsed} with syntax errors") } else { String::new() },
        ))?;
        match count(Outcome::Failed) {
            0 => Ok(unparsed == 0 && !(self.check && changed > 0)),
            failed => Err(format!("{} could not be formatted", counted(failed, "script")).into()),
        }
    }

    fn files(&self) -> Result<Vec<PathBuf>, Box<dyn Error>> {
        let mut files = scripts(&self.scripts)?;
        // A shell's `*` takes in scenarios too, and they are written in another language.
        files.retain(|file| !is_scenario(file));
        drop_repeats(&mut files);
        if files.is_empty() {
            return Err(NO_SCRIPT.into());
        }
        Ok(files)
    }

    fn file(&self, path: &Path) -> Result<Outcome, Box<dyn Error>> {
        let (file, name) = (TextFile::read(path)?, shown(path));
        let Some(text) = formatted(&name, &file)? else { return Ok(Outcome::Unparsed) };
        if text == file.text() {
            return Ok(Outcome::Unchanged);
        }
        if self.check {
            report_difference(&name, file.text(), &text)?;
        } else {
            file.replace(path, &text).map_err(|cause| format!("cannot write {name}: {cause}"))?;
            Stream::Out.write(&format!("{name}: formatted\n"))?;
        }
        Ok(Outcome::Changed)
    }

    fn filter(&self) -> Finished {
        if self.scripts.len() > 1 {
            return Err("`-` must be the only path, as its script goes to standard output".into());
        }
        let file = read_stdin()?;
        let Some(text) = formatted(STDIN, &file)? else { return Ok(false) };
        if self.check {
            if text != file.text() {
                report_difference(STDIN, file.text(), &text)?;
            }
            return Ok(text == file.text());
        }
        let bytes =
            file.encode(&text).map_err(|cause| format!("cannot format {STDIN}: {cause}"))?;
        Stream::Out.write_bytes(&bytes)?;
        Ok(true)
    }
}

/// Reports the syntax errors, if there are any.
fn formatted(name: &str, file: &TextFile) -> io::Result<Option<String>> {
    match format_script(name, file.text()) {
        Ok(text) => Ok(Some(text)),
        Err(problems) => show(&problems).map(|()| None),
    }
}

fn report_difference(name: &str, old: &str, new: &str) -> io::Result<()> {
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let line = 1 + pairs.take_while(|(old, new)| old == new).count();
    Stream::Out.write(&format!("{name}:{line}: not formatted\n"))
}
