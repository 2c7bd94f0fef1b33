//! How the cost of a turn and of a payment grows with the board.

use crate::{Fallible, seconds_each};
use cardscript::{Agent, Choice, Game, Library, Question, Setup};
use std::time::Duration;

const TIME: Duration = Duration::from_millis(500);

pub const CARDS: &str = r#"
card "Bench Ox" { cost {G}; type Creature - Ox; pt 1/1 }
card "Bench Lord" { cost {G}; type Creature - Ox; pt 1/1; static { pump(other Ox yours, +1/+1) } }
card "Bench Drummer" { cost {G}; type Creature - Ox; pt 1/1; when attacks(this) { gain_life(1) } }
card "Bench Warden" { cost {G}; type Creature - Elf; pt 1/1; when enters(other creature) { gain_life(1) } }
card "Bench Mother" { cost {G}; type Creature - Ox; pt 1/1; at upkeep(you) { create(1/1 green Ox) } }
card "Bench End" { cost {1}; type Enchantment; at end_step(you) { win_game(you) } }
card "Bench Dual" { type Land; activated {T} { add({W} or {U}) } }
card "Bench Prism" { cost {1}; type Artifact; activated {1}, {T} { add({B}{R}) } }
card "Bench Ring" { cost {1}; type Artifact; activated {T} { add({C}{C}) } }
card "Bench Thorn" { type Land; activated {T}, pay_life(1) { add({R} or {G}) } }
"#;

/// A tenth of the permanents trigger on attacking. Two lords, two wardens and two token makers
/// stay at every size, so that the events of a turn grow as the board does.
pub fn board(library: &Library, permanents: usize) -> Fallible<Game> {
    let drummers = permanents / 10;
    let oxen = permanents - drummers - 7;
    let position = format!(
        "start upkeep\nB life 1000000\nA battlefield 2 \"Bench Lord\", 2 \"Bench Warden\", \
         2 \"Bench Mother\", \"Bench End\", {drummers} \"Bench Drummer\", {oxen} \"Bench Ox\"\n\
         A hand \"Forest\""
    );
    Ok(Game::new(library, &Setup::new().position(position).offer_mana_abilities(false))?)
}

/// Attacks with everything, and otherwise takes the default.
struct Charger;

impl Agent for Charger {
    fn choose(&mut self, game: &Game) -> usize {
        game.decision().map_or(0, |decision| match decision.question {
            Question::Attack(_) => decision.options.len() - 1,
            _ => decision.default,
        })
    }

    fn looks_ahead(&self) -> bool {
        false
    }
}

pub fn boards(library: &Library) -> Fallible<()> {
    for permanents in [20, 200, 2000] {
        let start = board(library, permanents)?;
        let turn = seconds_each(TIME, |_| {
            start.clone().play(&mut [Box::new(Charger), Box::new(Charger)])?;
            Ok(())
        })?;
        let (millis, each) = (turn * 1e3, turn * 1e6 / permanents as f64);
        println!("  a turn with {permanents} permanents: {millis:.2} ms, {each:.1} µs for each");
    }
    Ok(())
}

/// Lists the actions, casts the one spell in hand, and pays for it.
fn cast(library: &Library, position: &str) -> Fallible<f64> {
    let setup = Setup::new().position(position).offer_mana_abilities(false);
    seconds_each(TIME, |_| {
        let mut game = Game::new(library, &setup)?;
        let mut options = game.decision().into_iter().flat_map(|decision| &decision.options);
        let cast = options.position(|option| matches!(option, Choice::Cast(_)));
        Ok(game.answer(cast.ok_or("the spell cannot be cast")?)?)
    })
}

pub fn mana(_: &Library) -> Fallible<()> {
    let mut script = CARDS.to_owned();
    for sources in [10, 20, 40] {
        let colors = "{W}{U}{B}{R}{G}".repeat(sources / 10);
        let cost = format!("{{{}}}{colors}", sources / 2);
        script += &format!("card \"Bench {sources}\" {{ cost {cost}; type Artifact }}\n");
    }
    script += "card \"Bench Pebble\" { cost {3}; type Artifact }";
    let library = Library::builder().script("bench.card", script).build()?;
    for sources in [10, 20, 40] {
        let n = sources / 5;
        let position = format!(
            "A battlefield {n} \"Forest\", {n} \"Bench Dual\", {n} \"Bench Prism\", {n} \"Bench Ring\", \
             {n} \"Bench Thorn\"\nA hand \"Bench {sources}\""
        );
        let millis = cast(&library, &position)? * 1e3;
        println!("  paying {sources} mana from {sources} mixed sources: {millis:.2} ms");
    }
    for lands in [10, 20, 40] {
        let n = lands / 2 - 1;
        let position = format!(
            "A battlefield \"Forest\", {n} \"Reflecting Pool\", \"Mana Reflection\", \
             \"Nyxbloom Ancient\", \"Contamination\", \"Ritual of Subdual\", \"Damping Sphere\"\n\
             B battlefield \"Island\", {n} \"Exotic Orchard\"\nA hand \"Bench Pebble\""
        );
        let millis = cast(&library, &position)? * 1e3;
        println!("  paying among {lands} lands that ask each other: {millis:.2} ms");
    }
    Ok(())
}
