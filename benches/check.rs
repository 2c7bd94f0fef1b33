//! Times `cardscript check` on one file and on large sets, and the loading of a bundle:
//! `cargo bench --bench check`.
//!
//! It runs the real binary, so start-up, reading, lints and exit all count. Processor time and
//! memory come from `/proc`, and are left out where there is none.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Fallible<T> = Result<T, Box<dyn Error>>;

const START_UP_RUNS: u32 = 100;
const SET_SIZES: [usize; 3] = [30_000, 100_000, 300_000];
const BUNDLE_SIZE: usize = 20_000;
const BUNDLE_RUNS: u32 = 10;
/// What `/proc` counts processor time in.
const TICK: Duration = Duration::from_millis(10);

struct Cost {
    elapsed: Duration,
    processor: Option<Duration>,
    peak_kilobytes: Option<u64>,
}

fn main() -> Fallible<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let samples = sample_cards()?;
    println!("{} sample cards\n", samples.len());
    println!("| Cards | Files | Elapsed | Processor | Cards a second | Peak memory |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for cards in [1, 100] {
        let folder = write_set(&samples, cards, cards)?;
        let file = folder.path().join("0/0.card");
        let cost = measure(START_UP_RUNS, || succeeded(check(&file).status()?).map(|()| None))?;
        print_row(cards, 1, &cost);
    }
    for cards_in_a_file in [usize::MAX, 250, 1] {
        for cards in SET_SIZES {
            let folder = write_set(&samples, cards, cards_in_a_file)?;
            let cost = measure(1, || check_and_watch_memory(folder.path()))?;
            print_row(cards, cards.div_ceil(cards_in_a_file), &cost);
        }
    }
    bundles(&samples)
}

/// Loads a set in each form, and plays a scenario with one of its cards.
fn bundles(samples: &[String]) -> Fallible<()> {
    let folder = write_set(samples, BUNDLE_SIZE, 250)?;
    let (scripts, scenario) = (folder.path().join("0"), folder.path().join("one.scenario"));
    let name = samples[0].split('"').next().unwrap_or_default();
    fs::write(
        &scenario,
        format!("scenario \"one\" {{\n  A hand \"N0 {name}\"\n  expect A hand 1\n}}\n"),
    )?;
    let time = |command: &dyn Fn() -> Command| {
        measure(BUNDLE_RUNS, || succeeded(command().status()?).map(|()| None))
    };
    let seconds = |cost: &Cost| cost.processor.unwrap_or(cost.elapsed).as_secs_f64();
    let checking = seconds(&time(&|| check(&scripts))?);
    println!("\n| {BUNDLE_SIZE} cards | Size | Processor | Times faster than `check` |");
    println!("|---|--:|--:|--:|\n| `check` | | {:.0} ms | |", checking * 1000.0);
    for (file, flags) in [
        ("set.bundle", &["--no-samples"][..]),
        ("set.bundle", &[]),
        ("set.json", &["--no-samples"]),
    ] {
        let path = folder.path().join(file);
        succeeded(cardscript("build", &scripts).arg("-o").arg(&path).status()?)?;
        let loading = seconds(&time(&|| {
            let mut command = cardscript("test", &scenario);
            command.args(flags).arg("--cards").arg(&path);
            command
        })?);
        let (size, flags) = (path.metadata()?.len() as f64 / 1e6, flags.join(" "));
        let (time, ratio) = (loading * 1000.0, checking / loading);
        println!("| `test --cards {file} {flags}` | {size:.1} MB | {time:.0} ms | {ratio:.1} |");
    }
    Ok(())
}

/// The text of each sample card, from just after the quote that opens its name.
fn sample_cards() -> Fallible<Vec<String>> {
    let mut cards = Vec::<String>::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cards");
    for file in cardscript::find_files(&folder, "card")? {
        let mut is_in_card = false;
        for line in fs::read_to_string(file)?.split_inclusive('\n') {
            if let Some(rest) = line.strip_prefix("card \"") {
                cards.push(rest.to_owned());
                is_in_card = true;
            } else if line.starts_with(char::is_alphabetic) {
                is_in_card = false;
            } else if let Some(card) = cards.last_mut().filter(|_| is_in_card) {
                card.push_str(line);
            }
        }
    }
    Ok(cards)
}

/// Writes the samples over and over under new names, a thousand files to a folder.
fn write_set(samples: &[String], cards: usize, per_file: usize) -> Fallible<tempfile::TempDir> {
    let root = tempfile::tempdir()?;
    let numbers: Vec<_> = (0..cards).collect();
    let renamed = |at: &usize| format!("card \"N{at} {}", samples[at % samples.len()]);
    for (file, numbers) in numbers.chunks(per_file).enumerate() {
        let folder = root.path().join((file / 1000).to_string());
        fs::create_dir_all(&folder)?;
        let text: String = numbers.iter().map(renamed).collect();
        fs::write(folder.join(format!("{file}.card")), text)?;
    }
    Ok(root)
}

fn check(path: &Path) -> Command {
    cardscript("check", path)
}

fn cardscript(verb: &str, path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardscript"));
    command.arg(verb).arg(path).stdout(Stdio::null());
    command
}

fn succeeded(status: std::process::ExitStatus) -> Fallible<()> {
    if status.success() { Ok(()) } else { Err(format!("cardscript failed: {status}").into()) }
}

/// Gives the peak memory, in kilobytes.
fn check_and_watch_memory(path: &Path) -> Fallible<Option<u64>> {
    let mut child = check(path).spawn()?;
    let mut peak = None;
    loop {
        if let Some(status) = child.try_wait()? {
            return succeeded(status).map(|()| peak);
        }
        peak = peak.max(peak_kilobytes(child.id()));
        std::thread::sleep(TICK);
    }
}

fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

/// The user and system time of the child processes that have ended.
fn time_of_children() -> Option<Duration> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    // `cutime` and `cstime` in proc(5), counted from the end of the program's name.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    times.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
}

/// The mean of some runs.
fn measure(runs: u32, run: impl Fn() -> Fallible<Option<u64>>) -> Fallible<Cost> {
    let (start, before) = (Instant::now(), time_of_children());
    let mut peak_kilobytes = None;
    for _ in 0..runs {
        peak_kilobytes = peak_kilobytes.max(run()?);
    }
    let processor = time_of_children().zip(before).map(|(after, before)| (after - before) / runs);
    Ok(Cost { elapsed: start.elapsed() / runs, processor, peak_kilobytes })
}

fn print_row(cards: usize, files: usize, cost: &Cost) {
    let milliseconds = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
    let processor = cost.processor.map(milliseconds).unwrap_or_default();
    let rate = cards as f64 / cost.processor.unwrap_or(cost.elapsed).as_secs_f64();
    let memory = cost.peak_kilobytes.map(|it| format!("{} MiB", it / 1024)).unwrap_or_default();
    let elapsed = milliseconds(cost.elapsed);
    println!("| {cards} | {files} | {elapsed} | {processor} | {rate:.0} | {memory} |");
}
