use super::*;
use crate::{Agent, Observation, Viewer};
use std::sync::{Arc, Mutex};

type Notes = Arc<Mutex<Vec<(Observation, usize, Option<String>)>>>;

/// Notes all that it is shown, and now and then saves the game.
struct Diarist {
    random: Random,
    notes: Notes,
    looks_ahead: bool,
}

impl Agent for Diarist {
    fn choose(&mut self, game: &Game) -> usize {
        let save = (self.random.below(200) == 0).then(|| game.save().unwrap());
        let seen = game.observe(game.decision().unwrap().player);
        self.notes.lock().unwrap().push((seen, game.event_count(), save));
        pick(game, &mut self.random)
    }

    fn looks_ahead(&self) -> bool {
        self.looks_ahead
    }
}

#[test]
fn agents_in_process_play_the_game_that_their_answers_would() {
    for (seed, setup) in setups() {
        let start = Game::new(&LIBRARY, &setup.offer_mana_abilities(seed % 2 == 0)).unwrap();
        let diarists = |notes: &Notes| -> Vec<Box<dyn Agent>> {
            let diarist = |seat: usize| -> Box<dyn Agent> {
                let random = Random::new(seed * 8 + seat as u64);
                Box::new(Diarist { random, notes: notes.clone(), looks_ahead: seed % 9 == 7 })
            };
            (0..start.players().count()).map(diarist).collect()
        };
        let (mut pushed, mut pulled, notes) =
            (start.clone(), start.clone(), <[Notes; 2]>::default());
        let outcome = pushed.play(&mut diarists(&notes[0])).unwrap();
        let mut agents = diarists(&notes[1]);
        while let Some(decision) = pulled.decision() {
            pulled.answer(agents[decision.player.seat()].choose(&pulled)).unwrap();
        }
        let [one, other] = notes.each_ref().map(|notes| notes.lock().unwrap());
        one.iter().zip(&*other).for_each(|(one, other)| assert_eq!(one, other, "game {seed}"));
        assert_eq!((one.len(), Some(outcome)), (other.len(), pulled.outcome()), "game {seed}");
        assert_eq!(pushed.events(Viewer::All, 0), pulled.events(Viewer::All, 0), "game {seed}");
        assert_eq!(pushed.save().unwrap(), pulled.save().unwrap(), "game {seed}");
    }
}

/// Always takes the last option, which at priority is never to pass.
struct Fidget;

impl Agent for Fidget {
    fn choose(&mut self, game: &Game) -> usize {
        game.decision().unwrap().options.len() - 1
    }

    fn looks_ahead(&self) -> bool {
        false
    }
}

#[test]
fn agents_that_would_play_for_ever_are_stopped() {
    let script = r#"card "Top" { type Artifact; special {0} { untap(this) } }"#;
    let library = Library::builder().samples(false).script("top.card", script).build().unwrap();
    let mut game = at_position(&library, r#"A battlefield "Top""#);
    let fault = game.play(&mut [Box::new(Fidget), Box::new(Fidget)]).unwrap_err();
    assert_eq!(fault.to_string(), "the game had not ended after 200000 decisions");
    take(&mut game, &["pass"]);
}
