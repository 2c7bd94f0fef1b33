//! Times games, forks and large boards: `cargo bench --bench play [-- WORD...]`.
//!
//! A word picks the parts whose names hold it. Memory comes from `/proc`, where there is one.

mod forks;
mod games;
mod scaling;

use cardscript::{Agent, Decklist, Library, PlayoutAgent};
use std::time::{Duration, Instant};

// The command line uses this allocator too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
type Part = fn(&Library) -> Fallible<()>;

const PARTS: [(&str, Part); 8] = [
    ("mirrors", games::mirrors),
    ("pull", games::pull),
    ("threads", games::threads),
    ("library", games::large_library),
    ("forks", forks::time),
    ("memory", forks::memory),
    ("boards", scaling::boards),
    ("mana", scaling::mana),
];

fn main() -> Fallible<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let library = Library::builder().script("bench.card", scaling::CARDS).build()?;
    for (name, part) in PARTS {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            println!("\n{name}");
            part(&library)?;
        }
    }
    Ok(())
}

fn deck(name: &str) -> Fallible<Decklist> {
    let path = format!("{}/tests/decks/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    Ok(Decklist::parse(&path, &std::fs::read(&path)?)?)
}

fn agents(seed: u64) -> [Box<dyn Agent>; 2] {
    [2 * seed, 2 * seed + 1].map(|seed| Box::new(PlayoutAgent::new(seed)) as _)
}

/// The seconds that one run takes, over as many as fit in `time`. Runs are numbered from 1.
fn seconds_each(time: Duration, mut run: impl FnMut(u64) -> Fallible<()>) -> Fallible<f64> {
    let (start, mut runs) = (Instant::now(), 0);
    while runs == 0 || start.elapsed() < time {
        runs += 1;
        run(runs)?;
    }
    Ok(start.elapsed().as_secs_f64() / runs as f64)
}

/// The least time of each job, over rounds that take them in turn, as the machine's speed drifts.
fn best_of<const N: usize>(
    rounds: u32,
    mut time: impl FnMut(usize) -> Fallible<f64>,
) -> Fallible<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (job, best) in best.iter_mut().enumerate() {
            *best = best.min(time(job)?);
        }
    }
    Ok(best)
}
