//! `--watch`: runs a command again whenever one of its files changes.

use super::Finished;
use super::output::{Stream, report};
use cardscript::{ReadError, find_files, group_by_set, set_files};
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

const PAUSE: Duration = Duration::from_millis(150);

/// Runs until it is interrupted. It polls, which also works on network drives, and when an editor
/// saves by replacing the file.
pub fn watch(paths: &[PathBuf], run: impl Fn() -> Finished) -> Finished {
    let mut seen = Some(stamps(paths)?);
    loop {
        if std::io::stdout().is_terminal() {
            Stream::Out.write("\x1b[2J\x1b[H")?;
        }
        if let Err(error) = run() {
            report(&*error)?;
        }
        Stream::Err.write("Watching for changes. Press Ctrl-C to stop.\n")?;
        let (ran_on, mut pause) = (seen.clone(), PAUSE);
        // A change counts once it has settled, so that a file is not read half written.
        loop {
            std::thread::sleep(pause);
            let started = Instant::now();
            let before = std::mem::replace(&mut seen, stamps(paths).ok());
            pause = PAUSE.max(started.elapsed() * 4);
            if seen == before && seen != ran_on {
                break;
            }
        }
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamps(paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Stamp>, ReadError> {
    let mut files = Vec::new();
    for path in paths {
        files.extend([find_files(path, "card")?, find_files(path, "scenario")?].concat());
    }
    for group in group_by_set(&files) {
        files.extend(set_files(&group[0])?.concat());
    }
    let stamp = |file: PathBuf| {
        let stamp = file.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
        (file, stamp)
    };
    Ok(files.into_iter().map(stamp).collect())
}
