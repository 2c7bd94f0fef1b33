//! Games that the first release saved open in the same position.

use cardscript::{Game, Library, SeenObject};
use serde_json::{Value, json};

/// The turn, the step, the permanents, and each player's life, hand and graveyard.
fn position(game: &Game) -> Value {
    let seen = game.observe(cardscript::Viewer::All);
    let names = |objects: &[SeenObject]| {
        let mut names: Vec<_> = objects.iter().map(|it| it.name.clone()).collect();
        names.sort();
        names
    };
    let permanents = names(&seen.battlefield);
    let players =
        seen.players.iter().map(|it| json!([it.life, names(&it.hand), names(&it.graveyard)]));
    let step = serde_json::to_value(&seen).unwrap()["step"].clone();
    json!([game.turn(), step, permanents, players.collect::<Vec<_>>()])
}

#[test]
fn each_opens_where_it_was_saved() {
    let library = Library::builder().build().unwrap();
    let text = std::fs::read_to_string("tests/compatibility/saves-1.jsonl").unwrap();
    for (number, line) in (1..).zip(text.lines()) {
        let case: Value = serde_json::from_str(line).unwrap();
        let save = case["save"].as_str().unwrap();
        let game = Game::restore(&library, save).unwrap_or_else(|it| panic!("save {number}: {it}"));
        match game.restore_notice() {
            // The first release did not venture on taking the initiative (726.2).
            Some(notice) => {
                let question = game.seen_decision().map(|it| it.text).unwrap_or_default();
                assert!(question.contains("Undercity"), "save {number}: {notice}");
            }
            None => assert_eq!(position(&game), case["position"], "save {number}"),
        }
    }
}
