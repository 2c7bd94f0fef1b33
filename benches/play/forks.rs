//! What a fork costs, in time and in memory.

use crate::{Fallible, agents, deck, scaling, seconds_each};
use cardscript::{Choice, Game, Library, Question, Setup};
use std::hint::black_box;
use std::time::Duration;

const KEPT_FORKS: usize = 100_000;

/// Every decision with an action on offer in turns 8 to 16 of some burn mirrors.
fn middle_games(library: &Library) -> Fallible<Vec<Game>> {
    let setup = Setup::new().seat("A", deck("burn")?).seat("B", deck("burn")?);
    let mut found = Vec::new();
    for seed in 0..20 {
        let mut game = Game::new(library, &setup.clone().offer_mana_abilities(false).seed(seed))?;
        let mut agents = agents(seed);
        while let Some(decision) = game.decision().filter(|_| game.turn() <= 16) {
            if game.turn() >= 8 && decision.question == Question::Priority {
                found.push(game.clone());
            }
            game.answer(agents[decision.player.seat()].choose(&game))?;
        }
    }
    Ok(found)
}

pub fn time(library: &Library) -> Fallible<()> {
    let games = [
        ("in mid-game", middle_games(library)?.swap_remove(0)),
        ("with 20 permanents", scaling::board(library, 20)?),
        ("with 200 permanents", scaling::board(library, 200)?),
    ];
    for (name, game) in games {
        let thousand = seconds_each(Duration::from_millis(300), |_| {
            (0..1000).for_each(|_| drop(black_box(black_box(&game).clone())));
            Ok(())
        })?;
        println!("  fork and drop {name}: {:.1} ns", thousand * 1e6);
    }
    Ok(())
}

/// Each fork takes its first action, and runs on to the next decision.
pub fn memory(library: &Library) -> Fallible<()> {
    let parents = middle_games(library)?;
    let Some(before) = resident_bytes() else { return Ok(()) };
    let mut kept = Vec::with_capacity(KEPT_FORKS);
    for parent in parents.iter().cycle().take(KEPT_FORKS) {
        let mut fork = parent.clone();
        let options = parent.decision().into_iter().flat_map(|decision| &decision.options);
        fork.answer(options.into_iter().position(|it| *it != Choice::Pass).unwrap_or(0))?;
        kept.push(fork);
    }
    let grown = resident_bytes().unwrap_or(before).saturating_sub(before);
    println!("  a kept fork, one answer on: {} bytes", grown / kept.len());
    Ok(())
}

fn resident_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}
