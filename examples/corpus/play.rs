//! Plays short games in which one player makes the most of a card, and is otherwise random.

use crate::{Card, Finding};
use cardscript::{Agent, Choice, Game, Library, Question, RandomAgent, Setup};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

const MOST_GAMES: u64 = 32;
const MOST_DECISIONS: usize = 300;
/// A game lasts at least until this turn, so that attacks and a turn's triggers have their chance.
const LAST_TURN: u32 = 3;

const PERMANENTS: &str = r#""Prop Imp", "Prop Mimic" with 1 "+1/+1", "Prop Blade""#;
const CARDS: &str = r#""Prop Ox", "Prop Study", "Prop Spark", "Prop Forest", "Prop Mimic""#;

/// The props whose abilities are worth activating.
const TOOLS: [&str; 3] = ["Prop Idol", "Prop Loom", "Prop Key"];

#[derive(Default)]
struct Uses {
    offered: BTreeSet<String>,
    taken: BTreeSet<String>,
}

impl Uses {
    fn is_complete(&self) -> bool {
        self.is_played() && self.offered.is_subset(&self.taken)
    }

    fn is_played(&self) -> bool {
        self.taken.iter().any(|it| it.starts_with("cast") || it.starts_with("play"))
    }
}

pub fn check(card: &Card, library: &Library, first_seed: u64, shows_log: bool) -> Option<Finding> {
    let mut uses = Uses::default();
    for round in 0..MOST_GAMES {
        let seed = first_seed + round;
        let setup = Setup::new().position(position(card, round)).seed(seed);
        // Offering every land's mana would drown the other options.
        let makes_mana = card.script.contains("add(") || card.faces[0].1.contains("Land");
        let played = catch_unwind(AssertUnwindSafe(|| {
            let setup = setup.offer_mana_abilities(makes_mana);
            let mut game = Game::new(library, &setup).map_err(|error| error.to_string())?;
            play(&mut game, card, seed, &mut uses).map_err(|error| match shows_log {
                true => format!("{error}\n{}{}", game.log(None), game.position(None)),
                false => error.to_string(),
            })
        }));
        if let Err(error) = played.unwrap_or_else(|_| Err("a panic".to_owned())) {
            let detail = format!("{error} (seed {seed})");
            return Some(Finding { kind: "game fails", detail, is_failure: true });
        }
        if uses.is_complete() {
            return None;
        }
    }
    let (kind, detail) = match uses.offered.difference(&uses.taken).next() {
        Some(unused) if uses.is_played() => ("option never taken", unused.clone()),
        _ => ("never cast", format!("no chance came in {MOST_GAMES} games")),
    };
    Some(Finding { kind, detail, is_failure: false })
}

/// Later rounds have more on the table, and start in other ways.
fn position(card: &Card, round: u64) -> String {
    let name = format!("\"{}\"", card.name().replace('\\', "\\\\").replace('"', "\\\""));
    let mut lines = Vec::new();
    let colors =
        [('W', "Plains"), ('U', "Island"), ('B', "Swamp"), ('R', "Mountain"), ('G', "Forest")];
    for (letter, land) in colors {
        let symbols = card.script.matches(&format!("{letter}}}")).count().min(8);
        lines.push(format!("A battlefield {} \"Prop {land}\"", 1 + symbols));
    }
    lines.push(format!("A battlefield {} \"Prop Mine\", {PERMANENTS}", 2 + round.min(4)));
    lines.push(format!(
        "B battlefield \"Prop Mine\", \"Prop Forest\", \"Prop Ox\" as ox, {PERMANENTS}"
    ));
    lines.push(format!("A hand 2 {name}, \"Prop Spark\", \"Prop Forest\", \"Prop Ox\""));
    lines.push(format!("A graveyard {name}, {CARDS}"));
    lines.push("B hand \"Prop Spark\", \"Prop Study\", \"Prop Wall\", \"Prop Mimic\"".to_owned());
    lines.push(format!("B graveyard {CARDS}"));
    let is_permanent =
        !["Instant", "Sorcery", "Aura"].iter().any(|it| card.faces[0].1.contains(it));
    if is_permanent && round.is_multiple_of(2) {
        lines.push(format!("A battlefield {name}"));
    }
    for player in ["A", "B"] {
        let life = if round % 16 == 15 { 6 } else { 40 };
        lines.push(format!("{player} library {CARDS}, {CARDS}, {CARDS}\n{player} life {life}"));
        if round > 0 {
            let props = r#""Prop Wall" tapped, "Prop Shrine", "Prop Sage", "Prop Charm" on ox"#;
            lines.push(format!("{player} battlefield {props}, 2 \"Prop Ox\""));
            lines.push(format!("{player} graveyard {CARDS}, \"Prop Blade\", \"Prop Shrine\""));
        }
    }
    if round > 3 {
        let props = r#""Prop Shade", "Prop Idol", 2 "Prop Shifter""#;
        lines.push(format!("A battlefield {props}\nB battlefield {props}, 4 \"Prop Mine\""));
        lines.push("A hand \"Prop Wall\"\nB hand 2 \"Prop Shade\", \"Prop Whim\"".to_owned());
        lines.push("A exile \"Prop Whim\"\nB exile \"Prop Ox\"".to_owned());
        if card.script.contains("suspend(") {
            lines.push(format!("A exile {name} with 1 \"time\""));
        }
    }
    if round > 15 {
        lines.push(r#"A battlefield "Prop Loom", "Prop Key", 3 "Prop Monk""#.to_owned());
        lines.push(format!("A hand 3 {name}"));
    }
    if round > 2 {
        lines.push("A hand \"Prop Mimic\", \"Prop Study\"\nB battlefield \"Prop Mine\"".to_owned());
        lines.push(format!("start {}", if round.is_multiple_of(2) { "upkeep" } else { "combat" }));
    }
    lines.join("\n")
}

fn play(
    game: &mut Game,
    card: &Card,
    seed: u64,
    uses: &mut Uses,
) -> Result<(), cardscript::PlayError> {
    let mut agent = RandomAgent::new(seed);
    for _ in 0..MOST_DECISIONS {
        let Some(decision) = game.decision() else { break };
        let is_quiet = decision.question == Question::Priority && game.stack().next().is_none();
        if is_quiet && game.turn() >= LAST_TURN + 2 * u32::from(!uses.is_complete()) {
            break;
        }
        // Another ability may cast it, as suspend does.
        if game.stack().any(|it| !it.is_ability() && it.name() == Some(&card.faces[0].0)) {
            uses.taken.insert("cast".to_owned());
        }
        let labels: Vec<_> = decision.options.iter().map(|it| label(game, card, it)).collect();
        uses.offered.extend(labels.iter().flatten().cloned());
        let is_new = |it: &Option<String>| it.as_ref().is_some_and(|it| !uses.taken.contains(it));
        let option = labels.iter().position(is_new).unwrap_or_else(|| {
            let random = agent.choose(game);
            let is_activation = matches!(decision.options[random], Choice::Activate { source, .. }
                if game.object(source).is_none_or(|it| it.name().is_none_or(|it| !TOOLS.contains(&it))));
            // Mana that is made for nothing is missing when the card needs it, and so is a card
            // that was cycled.
            let saves_card = seed % 2 == 1 && !uses.is_played();
            let is_waste = is_activation && (labels[random].is_none() || saves_card);
            if is_waste && decision.question == Question::Priority {
                decision.default
            } else {
                random
            }
        });
        uses.taken.extend(labels[option].clone());
        game.answer(option)?;
    }
    Ok(())
}

/// A name for an option that is a use of the card.
fn label(game: &Game, card: &Card, option: &Choice) -> Option<String> {
    let decision = game.decision()?;
    let (id, word) = match (option, decision.question) {
        (Choice::Cast(card), _) => (*card, "cast".to_owned()),
        (Choice::Play { card, face, .. }, _) => (*card, format!("play face {face}")),
        (Choice::Activate { source, index, .. }, _) => (*source, format!("ability {index}")),
        (Choice::Number(mode), Question::Modes) => (decision.source?, format!("mode {mode}")),
        (Choice::Way(_), _) => (decision.source?, format!("way {}", game.describe(option))),
        _ => return None,
    };
    let object = game.object(id)?;
    let name = object.name()?;
    let is_card = name.split(" // ").all(|name| card.faces.iter().any(|face| face.0 == name));
    is_card.then(|| format!("{word} of {name} in {}", object.zone()))
}
