//! Plays random games with every sample card, and holds the engine's caches and shortcuts to the
//! plain way of working things out. `CARDSCRIPT_GAMES` sets how many.

use super::{Game, Library, Setup};
use crate::engine::{Asks, Choice, Placement, PlayerId, Position, Question, Random, Seat};
use crate::ir::Zone;
use crate::{Agent, Decklist, PlayoutAgent};

const MOST_TURNS: u32 = 24;

/// Random cards in every zone, with lands enough to cast them.
fn position(library: &Library, seed: u64) -> Position {
    let (catalog, mut random) = (library.catalog(), Random::new(seed));
    let names: Vec<_> = catalog.card_names().collect();
    let card = |random: &mut Random| catalog.find_face(names[random.below(names.len())]).unwrap();
    let seats = 2 + u8::from(seed % 4 == 3);
    let mut placements = Vec::new();
    for owner in (0..seats).map(PlayerId) {
        for land in ["Plains", "Island", "Swamp", "Mountain", "Forest"].repeat(2) {
            placements.push(Placement::new(
                catalog.find_card(land).unwrap(),
                owner,
                Zone::Battlefield,
            ));
        }
        for (zone, count) in [(Zone::Hand, 7), (Zone::Graveyard, 4), (Zone::Library, 30)] {
            placements.extend((0..count).map(|_| Placement::new(card(&mut random), owner, zone)));
        }
    }
    let seats = (0..seats).map(|seat| Seat { name: format!("P{seat}"), life: 40 }).collect();
    Position { seats, placements, start: Some(crate::ir::Step::Upkeep), first: None, seed }
}

fn derived_state_is_fresh(game: &Game) -> Result<(), String> {
    let rebuilt = game.consult(|engine| engine.rebuilt()).map_err(|error| error.to_string())?;
    let kept = &game.state().derived;
    let is_same = (&kept.changed, &kept.watchers) == (&rebuilt.changed, &rebuilt.watchers);
    if is_same { Ok(()) } else { Err("the derived state is out of date".to_owned()) }
}

/// The list of actions takes shortcuts; a trial of each one takes none.
fn actions_are_exact(game: &Game, player: PlayerId, offered: &[Choice]) -> Result<(), String> {
    let state = game.state();
    for zone in [Zone::Battlefield, Zone::Hand, Zone::Graveyard, Zone::Exile] {
        for id in state.zone(zone, player).iter().copied() {
            let count = game.consult(|engine| Ok(engine.activatable(id).len())).unwrap() as u16;
            let mut actions: Vec<_> =
                (0..count).map(|index| Choice::Activate { source: id, index }).collect();
            if zone != Zone::Battlefield {
                actions.extend([Choice::Cast(id), Choice::Play { card: id, face: 0 }]);
            }
            for action in actions {
                let objection = game.why_not(player, &action);
                if objection.is_none() != offered.contains(&action) {
                    return Err(format!("{}: a trial says {objection:?}", game.describe(&action)));
                }
            }
        }
    }
    Ok(())
}

fn play(library: &Library, seed: u64) -> Result<usize, String> {
    let asks = Asks { payment: seed % 5 == 4, ..Asks::default() };
    let mut game =
        Game::start(library, &position(library, seed), asks).map_err(|error| error.to_string())?;
    let (mut random, mut decisions) = (Random::new(!seed), 0);
    let mut begun = None;
    while let Some(decision) = game
        .decision()
        .cloned()
        .filter(|_| game.state().turn.number <= MOST_TURNS && decisions < 3000)
    {
        let mut options: Vec<usize> = (0..decision.options.len()).collect();
        if decision.question == Question::Priority {
            if let Some((action, _)) =
                begun.take().filter(|(_, clock)| *clock == game.state().clock)
            {
                return Err(format!("{action} was offered, and then undone"));
            }
            derived_state_is_fresh(&game)?;
            if decisions % 8 == 0 {
                actions_are_exact(&game, decision.on_behalf_of, &decision.options)?;
            }
            // Tapping basic lands for nothing would keep most cards in hand.
            let is_basic = |id| {
                game.state().characteristics(id).supertypes.contains(crate::ir::Supertype::Basic)
            };
            options.retain(|at| !matches!(decision.options[*at], Choice::Activate { source, .. } if is_basic(source)));
        }
        let option = options[random.below(options.len())];
        let label = game.describe(&decision.options[option]);
        if decision.question == Question::Priority && option > 0 {
            begun = Some((label.clone(), game.state().clock));
        }
        game.answer(option).map_err(|error| format!("after {label}: {error}"))?;
        decisions += 1;
    }
    Ok(decisions)
}

#[test]
fn caches_and_shortcuts_agree_with_the_plain_path() {
    let library = Library::builder().build().unwrap();
    let games = std::env::var("CARDSCRIPT_GAMES").map_or(12, |games| games.parse().unwrap());
    let (mut failures, mut decisions) = (Vec::new(), 0);
    for seed in 0..games {
        match play(&library, seed) {
            Ok(count) => decisions += count,
            Err(failure) => failures.push(format!("seed {seed}: {failure}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(decisions as u64 > games * 50, "the games were too short to show anything");
}

/// Plays one game both ways, with the same answers.
fn play_both_ways(library: &Library, position: &Position, seed: u64) -> Result<usize, String> {
    let asks =
        Asks { no_floating: !seed.is_multiple_of(3), forced: seed % 7 == 6, ..Asks::default() };
    let start = |asks| Game::start(library, position, asks).map_err(|error| error.to_string());
    let (mut quick, mut plain) = (start(asks)?, start(Asks { plain: true, ..asks })?);
    let (mut agent, mut compared) = (PlayoutAgent::new(seed), 0);
    for decisions in 0.. {
        let (ours, theirs) = (quick.state(), plain.state());
        let differs = ours.since(compared).zip(theirs.since(compared)).find(|(a, b)| a != b);
        if let Some((ours, theirs)) = differs {
            return Err(format!("{ours:?}\nshould be {theirs:?}"));
        }
        compared = ours.history.len();
        if quick.decision() != plain.decision() || compared != theirs.history.len() {
            let [ours, theirs] = [&quick, &plain].map(|game| {
                let options = game.decision().into_iter().flat_map(|open| &open.options);
                (game.prompt(), options.map(|option| game.describe(option)).collect::<Vec<_>>())
            });
            return Err(format!("{ours:?}\nshould be {theirs:?}\n{}", plain.position(None)));
        }
        if ours.derived.changed != theirs.derived.changed || ours.players != theirs.players {
            return Err(format!("the layers or the players differ\n{}", plain.position(None)));
        }
        if quick.decision().is_none() || ours.turn.number > 2 * MOST_TURNS || decisions > 1000 {
            let is_same = ours.objects == theirs.objects;
            return if is_same { Ok(decisions) } else { Err("the objects differ".to_owned()) };
        }
        let option = agent.choose(&quick);
        // The plain way takes more work, and may run out of its budget.
        if plain.answer(option).is_err() {
            return Ok(decisions);
        }
        quick.answer(option).map_err(|error| error.to_string())?;
    }
    Ok(0)
}

#[test]
fn games_go_alike_with_and_without_the_shortcuts() {
    let library = Library::builder().build().unwrap();
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/decks")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let deck = |at: u64| {
        let bytes = std::fs::read(&paths[at as usize % paths.len()]).unwrap();
        Decklist::parse("deck.txt", &bytes).unwrap()
    };
    let games = std::env::var("CARDSCRIPT_GAMES").map_or(4, |games| games.parse().unwrap());
    let (mut failures, mut decisions) = (Vec::new(), 0);
    for seed in 0..games {
        let decks = Setup::new().seat("A", deck(seed)).seat("B", deck(seed / 9 + seed + 1));
        let dealt = Position { seed, ..decks.first_position(&library).unwrap() };
        for (kind, position) in [("decks", dealt), ("samples", position(&library, seed))] {
            match play_both_ways(&library, &position, seed) {
                Ok(count) => decisions += count,
                Err(failure) => failures.push(format!("seed {seed}, {kind}: {failure}")),
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    assert!(decisions as u64 > games * 100, "the games were too short to show anything");
}
