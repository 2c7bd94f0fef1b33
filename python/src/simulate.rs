use crate::deck::Deck;
use crate::errors;
use crate::library::Library;
use cardscript::{AGENT_NAMES, Agent, SetupError, Simulation, Summary, agent_by_name};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

/// Scripts and trials nest deeply, and a stack overflow would end the interpreter.
const STACK_BYTES: usize = 64 << 20;
const MOST_THREADS: usize = 1024;

pub fn agent_named(name: &str, seed: u64) -> PyResult<Box<dyn Agent>> {
    let known = || format!("there is no agent {name:?}; there are {}", AGENT_NAMES.join(", "));
    agent_by_name(name, seed).ok_or_else(|| PyValueError::new_err(known()))
}

/// Plays the games that `cardscript sim` would, and sums them up. Other threads run meanwhile.
///
/// `agents` is one of `AGENTS` for all seats, or one for each; the default is the first of them.
/// Each game depends only on `seed` and its number, which counts from `first_game`, so separate
/// ranges can be played anywhere.
#[pyfunction]
#[pyo3(signature = (library, decks, games = 100, *, seed = 0, agents = None, first_game = 1, threads = 1))]
pub fn simulate<'py>(
    library: &Bound<'py, Library>,
    decks: Vec<Bound<'py, Deck>>,
    games: u64,
    seed: u64,
    agents: Option<&Bound<'py, PyAny>>,
    first_game: u64,
    threads: usize,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, cards, seats) = (library.py(), &library.get().cards, decks.len());
    if !(2..=8).contains(&seats) {
        return Err(errors::setup(SetupError::PlayerCount(seats)));
    }
    let names: Vec<String> = match agents {
        None => vec![AGENT_NAMES[0].to_owned(); seats],
        Some(agents) => {
            agents.extract().map(|one| vec![one; seats]).or_else(|_| agents.extract())?
        }
    };
    let refuse = |reason: String| Err(PyValueError::new_err(reason));
    let numbers = match first_game.checked_add(games) {
        _ if names.len() != seats => {
            return refuse(format!("{} agents for {seats} decks", names.len()));
        }
        _ if !(1..=MOST_THREADS).contains(&threads) => {
            return refuse(format!("`threads` goes from 1 to {MOST_THREADS}"));
        }
        Some(end) if first_game > 0 => first_game..end,
        _ => return refuse("games are numbered from 1, and below 2**64 - 1".to_owned()),
    };
    let mut simulation = Simulation::new(cards, seed);
    for ((seat, deck), name) in ('A'..).zip(decks).zip(names) {
        let deck = deck.get().for_game(py, cards)?;
        agent_named(&name, 0)?;
        let agent = move |seed| agent_by_name(&name, seed).expect("the name has been tried");
        simulation = simulation.seat(seat, deck, agent);
    }
    let summary = py.detach(|| play(&simulation, numbers, threads))?;
    let totals = PyDict::new(py);
    totals.set_item("games", games)?;
    totals.set_item("wins", Vec::from_iter((0..seats).map(|seat| summary.wins(seat))))?;
    totals.set_item("draws", summary.draws())?;
    totals.set_item("turns", summary.turns())?;
    totals.set_item("decisions", summary.decisions())?;
    totals.set_item("digest", summary.digest())?;
    totals.set_item("failures", summary.failures())?;
    Ok(totals)
}

/// The calling thread only waits, and looks for Ctrl-C.
fn play(simulation: &Simulation, numbers: Range<u64>, threads: usize) -> PyResult<Summary> {
    let numbers = Mutex::new(numbers);
    let left = || numbers.lock().unwrap_or_else(PoisonError::into_inner);
    let (done, results) = mpsc::channel::<Summary>();
    std::thread::scope(|scope| {
        let work = || -> PyResult<Summary> {
            for done in std::iter::repeat_n(done, threads) {
                let records = std::iter::from_fn(|| left().next()).map(|it| simulation.play(it));
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                thread.spawn_scoped(scope, move || done.send(records.collect()).ok())?;
            }
            let mut total = Summary::default();
            for _ in 0..threads {
                total = total.merge(loop {
                    match results.recv_timeout(Duration::from_millis(50)) {
                        Ok(summary) => break summary,
                        Err(mpsc::RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals())?
                        }
                        Err(_) => return Err(PyRuntimeError::new_err("a thread failed")),
                    }
                });
            }
            Ok(total)
        };
        work().inspect_err(|_| *left() = 0..0)
    })
}
