//! Plays random games with every sample card, and holds the engine's caches and shortcuts to the
//! plain way of working things out. `CARDSCRIPT_GAMES` sets how many.

use super::{Game, Library};
use crate::engine::{Asks, Choice, Placement, PlayerId, Position, Question, Random, Seat};
use crate::ir::{CardId, CardRole, Zone};

const MOST_TURNS: u32 = 24;

/// Random cards in every zone, with lands enough to cast them.
fn position(library: &Library, seed: u64) -> Position {
    let (catalog, mut random) = (library.catalog(), Random::new(seed));
    let cards = (0..).zip(&catalog.program.cards).filter(|(_, card)| card.role == CardRole::Card);
    let cards: Vec<CardId> = cards.map(|(index, _)| CardId(index)).collect();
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
            placements.extend(
                (0..count).map(|_| Placement::new(cards[random.below(cards.len())], owner, zone)),
            );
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
