//! `cardscript build`

use super::Finished;
use super::output::{Stream, counted, show, shown};
use super::paths::{NO_SCRIPT, scripts};
use cardscript::{ExportFormat, Library, ReadError, has_extension, is_export, write_file};
use clap::{Args, ValueEnum};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Enough of a file to tell what kind it is.
const START_BYTES: u64 = 4096;

/// Compile scripts to one file that `--cards` and hosts can load
///
/// The file holds the cards of the paths and of their sets, with every definition that they use.
/// The same scripts always give the same bytes. Exits with 0 if it is written, 1 if a script has an
/// error, and 2 for a wrong call or when a file cannot be read or written.
#[derive(Args)]
pub struct Build {
    /// Scripts or folders of them, bundles or IR files; the first definition of a name wins
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write, which may replace only a bundle or an IR file; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// [default: json if FILE ends in `.json`, and otherwise bundle]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Binary, and the quickest to load
    Bundle,
    /// The IR as JSON, for other programs to read
    Json,
}

impl Build {
    pub fn run(self) -> Finished {
        let name = shown(&self.output);
        if has_extension(&self.output, "card") || has_extension(&self.output, "scenario") {
            return Err(
                format!("{name} is named like a source file, so nothing was written").into()
            );
        }
        let unreadable = |cause| ReadError::new(&self.output, cause);
        if name != "-" && holds_something_else(&self.output).map_err(unreadable)? {
            let cause = "is neither a bundle nor an IR file, so nothing was written";
            return Err(format!("{name} {cause}: delete it, or choose another name").into());
        }
        let files = scripts(&self.paths)?;
        if files.is_empty() {
            return Err(NO_SCRIPT.into());
        }
        let builder = Library::builder().allow_missing_functions().files_and_sets(&files)?;
        let (library, problems) = builder.build_lenient();
        show(&problems)?;
        if problems.has_errors() {
            Stream::Err.write(&format!("{name} was not written\n"))?;
            return Ok(false);
        }
        let bytes = library.export(match self.format {
            Some(Format::Json) => ExportFormat::Json,
            None if has_extension(&self.output, "json") => ExportFormat::Json,
            Some(Format::Bundle) | None => ExportFormat::Bundle,
        });
        if name == "-" {
            return Ok(Stream::Out.write_bytes(&bytes).map(|()| true)?);
        }
        write_file(&self.output, &bytes)
            .map_err(|cause| format!("cannot write {name}: {cause}"))?;
        let (files, bytes) = (counted(files.len(), "file"), counted(bytes.len(), "byte"));
        Stream::Out.write(&format!("{files} built into {name}: {bytes}\n"))?;
        Ok(true)
    }
}

/// A device, a pipe and an empty file have nothing to lose.
fn holds_something_else(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    }
    Ok(!start.is_empty() && !is_export(&start))
}
