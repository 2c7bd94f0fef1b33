//! A host: it loads a script, shows one player their game, and saves it at each turn.

use cardscript::{Agent, Decklist, Game, GreedyAgent, Library, Outcome, Setup};

const SCRIPT: &str = r#"
card "Cinder Imp" {
  cost {R}
  type Creature - Imp
  pt 1/1

  haste
  when dies(this) { deal(this, 2, target(any)) }
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Library::builder().script("imp.card", SCRIPT).build()?;
    let deck = Decklist::parse("imps.txt", b"20 Mountain\n20 Cinder Imp")?;
    let setup = Setup::new().seat("Ann", deck.clone()).seat("Bo", deck).seed(7);
    let mut game = Game::new(&library, &setup)?;
    let ann = game.players().next().ok_or("nobody plays")?.id();

    let (mut agent, mut told, mut turn) = (GreedyAgent::new(1), 0, 0);
    while game.decision().is_some() {
        // A client would be sent `game.observe(ann)`, and send back the index of an option.
        game.answer(agent.choose(&game))?;
        for line in game.events(ann, told).into_iter().filter_map(|event| event.text) {
            println!("{line}");
        }
        told = game.event_count();
        if game.turn() > turn {
            turn = game.turn();
            game = Game::restore(&library, game.save()?)?;
        }
    }
    match game.outcome() {
        Some(Outcome::Won(winner)) => println!("Winner: {}", game.player_names()[winner.seat()]),
        _ => println!("A draw"),
    }
    Ok(())
}
