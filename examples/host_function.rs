//! A mechanic that only this host has: a card that counts its player's wins in a campaign.

use cardscript::{Game, Library, Setup, Value};
use std::sync::{Arc, Mutex};

const SCRIPT: &str = r#"
/// How many games of the campaign a player has won.
extern action victories(who: Player) -> Int

card "Veteran's Boast" {
  cost {0}
  type Sorcery

  spell { lose_life(target(opponent), victories(you)) }
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let campaign = Arc::new(Mutex::new([3, 0]));
    let wins = campaign.clone();
    let library = Library::builder()
        .script("campaign.card", SCRIPT)
        .function("victories(Player) -> Int", move |arguments| match arguments {
            [Value::Player(who)] => Ok(Value::Int(wins.lock().unwrap()[who.seat()])),
            _ => Err("there is no such player".to_owned()),
        })
        .build()?;

    let setup = Setup::new().position(r#"A hand 2 "Veteran's Boast""#).ask_forced(false);
    let mut game = Game::new(&library, &setup)?;
    game.answer(1)?;

    // A save holds what the function gave, so it replays alike after the campaign has moved on.
    let save = game.save()?;
    campaign.lock().unwrap()[0] += 1;
    let lives: Vec<_> = Game::restore(&library, save)?.players().map(|it| it.life()).collect();
    println!("Life totals after restoring: {lives:?}");
    assert_eq!(lives, [20, 17]);
    Ok(())
}
