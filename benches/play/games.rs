//! Whole games between playout agents.

use crate::{Fallible, agents, best_of, deck, seconds_each};
use cardscript::{Game, Library, PlayoutAgent, Setup, Simulation, Summary};
use std::fmt::Write;
use std::time::Duration;

const MIRRORS: [&str; 2] = ["burn", "rally"];
const ROUND: Duration = Duration::from_millis(400);
const ROUNDS: u32 = 5;

fn mirror(library: &Library, name: &str) -> Fallible<Simulation> {
    let agent = |seed| Box::new(PlayoutAgent::new(seed)) as _;
    Ok(Simulation::new(library, 71501).seat("A", deck(name)?, agent).seat("B", deck(name)?, agent))
}

fn seconds_a_game(simulation: &Simulation) -> Fallible<f64> {
    seconds_each(ROUND, |number| Ok(simulation.play(number).result.map(drop)?))
}

/// As the peer measures itself: half a second to warm up, and the mean of five.
pub fn mirrors(library: &Library) -> Fallible<()> {
    for name in MIRRORS {
        let (simulation, mut summary) = (mirror(library, name)?, Summary::default());
        seconds_a_game(&simulation)?;
        let each = seconds_each(Duration::from_secs(5), |number| {
            summary.add(&simulation.play(number));
            Ok(())
        })?;
        let turns = summary.turns() as f64 / summary.finished() as f64;
        let failed = summary.failures().len();
        println!("  {name}: {:.0} games a second, {turns:.1} turns, {failed} failed", 1.0 / each);
    }
    Ok(())
}

pub fn pull(library: &Library) -> Fallible<()> {
    for name in MIRRORS {
        let setup = Setup::new().seat("A", deck(name)?).seat("B", deck(name)?);
        let setup = setup.offer_mana_abilities(false);
        let starts = (0..64).map(|seed| Game::new(library, &setup.clone().seed(seed)));
        let starts = starts.collect::<Result<Vec<_>, _>>()?;
        let [in_process, pulled] = best_of(ROUNDS, |job| {
            seconds_each(ROUND, |seed| {
                let (mut game, mut agents) = (starts[seed as usize % 64].clone(), agents(seed));
                if job == 0 {
                    game.play(&mut agents)?;
                }
                while let Some(decision) = game.decision() {
                    game.answer(agents[decision.player.seat()].choose(&game))?;
                }
                Ok(())
            })
        })?;
        println!("  {name}: answers give {:.2} of the speed in process", in_process / pulled);
    }
    Ok(())
}

pub fn threads(library: &Library) -> Fallible<()> {
    for name in MIRRORS {
        let simulation = mirror(library, name)?;
        let [one, two] = best_of(ROUNDS, |job| {
            let play = || 1.0 / seconds_a_game(&simulation).unwrap_or(f64::INFINITY);
            let rate = std::thread::scope(|scope| {
                let other = (job == 1).then(|| scope.spawn(play));
                play() + other.map_or(0.0, |thread| thread.join().unwrap_or(0.0))
            });
            Ok(1.0 / rate)
        })?;
        println!("  {name}: two threads play {:.2} times as many games as one", one / two);
    }
    Ok(())
}

pub fn large_library(samples: &Library) -> Fallible<()> {
    let mut script = String::new();
    for n in 0..20_000 {
        let ability = format!("when enters(this) {{ gain_life({}) }}", n % 9 + 1);
        writeln!(
            script,
            "card \"Ox {n}\" {{ cost {{G}}; type Creature - Ox; pt 1/1; {ability} }}"
        )?;
    }
    let large = Library::builder().script("oxen.card", script).build()?;
    let simulations = [mirror(samples, "burn")?, mirror(&large, "burn")?];
    let [small, large] = best_of(ROUNDS, |job| seconds_a_game(&simulations[job]))?;
    println!("  with 20,000 more cards, games run at {:.2} of the speed", small / large);
    Ok(())
}
