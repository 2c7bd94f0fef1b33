use super::*;
use crate::engine::{Kind, State};
use crate::host::record::{Entry, Origin};
use crate::ir::EventKind;
use crate::{Event, ObjectId, Observation, Question, Viewer, Zone};
use std::collections::BTreeSet;

fn all_seen(game: &Game, viewer: PlayerId) -> (Observation, Vec<Event>, String) {
    (game.observe(viewer), game.events(viewer, 0), game.log(Some(viewer)))
}

fn hidden_cards(game: &Game) -> Vec<Option<String>> {
    let players = game.observe(Viewer::All).players.into_iter();
    players.flat_map(|it| it.hand.into_iter().chain(it.library)).map(|card| card.name).collect()
}

fn ids(state: &State) -> impl Iterator<Item = ObjectId> + use<> {
    state.object_ids()
}

/// The same deal, except that the cards which `viewer` never saw have changed places.
fn twin(moments: &[Game], viewer: PlayerId, random: &mut Random) -> Game {
    let mut seen = BTreeSet::new();
    for state in moments.iter().map(Game::state) {
        let known = ids(state).filter(|id| state.knows(viewer, *id));
        seen.extend(known.map(|id| state.object(id).identity));
    }
    let last = moments.last().unwrap().state();
    let revealed = last.since(0).filter(|event| event.kind == EventKind::REVEALS);
    seen.extend(revealed.filter_map(|event| event.what()).map(|id| last.object(id).identity));
    let Origin { position, asks, .. } = &*moments[0].record().origin;
    let mut position = position.clone();
    for owner in last.seats_from(A) {
        let placements =
            position.ids().collect::<Vec<_>>().into_iter().zip(&mut position.placements);
        let unseen = placements
            .filter(|(id, it)| it.owner == owner && it.zone == Zone::Library && !seen.contains(id));
        let mut places: Vec<_> = unseen.map(|(_, placement)| &mut placement.card).collect();
        let mut cards: Vec<_> = places.iter().map(|card| **card).collect();
        random.shuffle(&mut cards);
        places.iter_mut().zip(cards).for_each(|(place, card)| **place = card);
    }
    Game::start(&LIBRARY, &position, *asks).unwrap()
}

/// Tournament decks of each format, with their sideboards.
fn real_setups() -> impl Iterator<Item = (u64, Setup)> {
    let paths = crate::find_files(std::path::Path::new("tests/real-decks"), "txt").unwrap();
    let read =
        |path: &std::path::PathBuf| Decklist::parse("deck", &std::fs::read(path).unwrap()).unwrap();
    let decks: Vec<_> = paths
        .iter()
        .map(read)
        .filter(|deck| deck.commanders().is_empty() && LIBRARY.check_deck(deck).is_ok())
        .collect();
    let pairs = (100..).zip(decks.chunks_exact(2).step_by(2));
    pairs
        .map(|(seed, pair)| {
            (seed, Setup::new().seed(seed).seat("A", pair[0].clone()).seat("B", pair[1].clone()))
        })
        .collect::<Vec<_>>()
        .into_iter()
}

#[test]
fn games_that_differ_only_in_hidden_cards_look_the_same_throughout() {
    let (mut compared, mut planned) = (0, 0);
    for (seed, setup) in setups().chain(real_setups()) {
        let (all, mut random) = (moments(&setup, seed), Random::new(seed));
        let moments = &all[..all.len().min(100 + random.below(400))];
        let viewer = PlayerId((seed % 2) as u8);
        let mut other = twin(moments, viewer, &mut random);
        assert_ne!(hidden_cards(&other), hidden_cards(&moments[0]));
        planned += moments.len();
        let (mut since, answers) = (0, all.last().unwrap().record().entries());
        for (game, answer) in moments.iter().zip(answers) {
            let (Some(asked), Some(also), Entry::Answer(answer)) =
                (game.decision(), other.decision(), answer)
            else {
                break;
            };
            // Who is asked never depends on secrets, though what they are asked may.
            assert_eq!(asked.player, also.player, "game {seed}");
            if asked.player != viewer && asked.question != also.question {
                break;
            }
            assert_eq!(game.observe(viewer), other.observe(viewer), "game {seed}");
            assert_eq!(game.events(viewer, since), other.events(viewer, since), "game {seed}");
            (since, compared) = (game.event_count(), compared + 1);
            let Some(same) = also.options.iter().position(|it| *it == asked.options[answer]) else {
                break;
            };
            other.answer(same).unwrap();
        }
    }
    assert!(compared * 10 > planned * 7, "only {compared} of {planned} decisions were compared");
}

/// Every number that stands for an object in some JSON.
fn ids_in(json: &serde_json::Value, found: &mut Vec<u64>) {
    match json {
        serde_json::Value::Array(items) => items.iter().for_each(|item| ids_in(item, found)),
        serde_json::Value::Object(fields) => {
            let own = fields.get("id").filter(|_| fields.contains_key("owner"));
            let ids = [own, fields.get("object"), fields.get("source")];
            found.extend(ids.into_iter().flatten().filter_map(serde_json::Value::as_u64));
            fields.values().for_each(|field| ids_in(field, found));
        }
        _ => {}
    }
}

#[test]
fn resampling_changes_only_what_is_hidden_and_no_id_leads_there() {
    for (seed, setup) in setups() {
        let moments = moments(&setup, seed);
        let is_unusual =
            |game: &&Game| game.decision().is_some_and(|open| open.question != Question::Priority);
        let some = moments.iter().step_by(37).chain(moments.iter().filter(is_unusual).step_by(5));
        for game in some.filter(|game| game.turn() < 25) {
            let Some(viewer) = game.decision().map(|open| open.player) else { continue };
            let (seen, mut found) = (all_seen(game, viewer), Vec::new());
            ids_in(&serde_json::to_value(&seen).unwrap(), &mut found);
            for object in found.iter().filter_map(|id| game.object(ObjectId(*id as u32))) {
                let is_own = object.owner() == viewer && object.zone() != Zone::Library;
                let is_card = game.state().object(object.id()).kind == Kind::Card;
                assert!(is_own || !is_card || !object.zone().is_hidden(), "game {seed}");
            }
            let resampled = |game: &Game, seed| {
                let mut other = game.clone();
                other.resample(viewer, seed).unwrap();
                other
            };
            let (one, two) = (resampled(game, 1), resampled(game, 2));
            assert_eq!(all_seen(&one, viewer), seen, "game {seed}");
            let (mut before, mut after) = (hidden_cards(game), hidden_cards(&one));
            if game.players().any(|it| {
                it.zone(Zone::Library).filter(|card| !card.is_known_to(viewer)).count() > 15
            }) {
                assert_ne!(after, hidden_cards(&two), "game {seed}");
            }
            // Nothing of the true order is left.
            assert_eq!(after, hidden_cards(&resampled(&two, 1)), "game {seed}");
            before.sort();
            after.sort();
            assert_eq!(before, after, "game {seed}");
        }
    }
}

#[test]
fn a_resampled_game_can_be_played_out() {
    for (seed, setup) in setups() {
        let (mut game, mut random) = (Game::new(&LIBRARY, &setup).unwrap(), Random::new(seed));
        while let Some(player) = game.decision().map(|open| open.player) {
            if random.below(8) == 0 {
                game.resample(player, random.below(1000) as u64).unwrap();
            }
            game.answer(pick(&game, &mut random)).unwrap();
        }
        assert_eq!(game.undone_actions(), 0, "game {seed}");
    }
}

#[test]
fn events_follow_one_another() {
    let (seed, setup) = setups().next().unwrap();
    let (moments, mut kinds) = (moments(&setup, seed), Vec::new());
    for game in &moments {
        kinds.extend(game.events(A, kinds.len()).into_iter().map(|event| event.kind));
    }
    let last = moments.last().unwrap();
    assert_eq!(kinds, Vec::from_iter(last.events(Viewer::All, 0).into_iter().map(|it| it.kind)));
    assert!(kinds.contains(&"casts".to_owned()) && last.events(A, usize::MAX).is_empty());
}

/// B cannot tell the games apart, although a referee can.
fn assert_alike_to_b(games: [Game; 2]) {
    assert_ne!(games[0].observe(Viewer::All), games[1].observe(Viewer::All));
    assert_eq!(all_seen(&games[0], B), all_seen(&games[1], B));
}

fn played(lines: &str, texts: &[&str]) -> Game {
    let mut game = at_position(&LIBRARY, lines);
    take(&mut game, texts);
    game
}

#[test]
fn a_search_does_not_show_the_order_of_the_library() {
    let searching = |library: &str| {
        let lines = format!("B battlefield \"Evolving Wilds\"\nB library {library}");
        let mut game = played(&lines, &["activate Evolving Wilds ability 1"]);
        while option(&game, "Forest").is_none() {
            game.answer(game.decision().unwrap().default).unwrap();
        }
        game
    };
    let games =
        [r#"2 "Forest", "Ponder", "Island""#, r#""Island", "Ponder", 2 "Forest""#].map(searching);
    let seen = games[0].observe(B);
    let cards = &seen.players[1].library;
    assert_eq!(Vec::from_iter(cards.iter().map(|it| it.position)), [None; 3]);
    assert_eq!(
        seen.decision.unwrap().options[2].choice,
        Choice::Thing(crate::Thing::Object(cards[2].id))
    );
    assert_alike_to_b(games);
}

#[test]
fn a_card_that_leaves_a_known_hand_unseen_is_not_followed() {
    let lines = "A hand \"Second Thoughts\", \"Forest\", \"Island\"\nB hand \"Peek Behind\"";
    let mut peeked = played(lines, &["cast Peek Behind"]);
    resolve(&mut peeked);
    assert_eq!(peeked.observe(B).players[0].hand.len(), 3);
    assert!(peeked.observe(Viewer::Public).players[0].hand.is_empty());
    assert_alike_to_b(["Forest", "Island"].map(|card| {
        let mut game = peeked.clone();
        take(&mut game, &["cast Second Thoughts", card]);
        resolve(&mut game);
        assert_eq!(game.observe(A).players[0].library[0].name.as_deref(), Some(card));
        game
    }));
}

#[test]
fn a_random_order_is_known_to_nobody() {
    for spell in ["Scatter Three", "Scatter Again"] {
        let lines = format!("A hand \"{spell}\"\nA library \"Forest\", \"Island\", \"Swamp\"");
        let mut game = played(&lines, &[&format!("cast {spell}")]);
        resolve(&mut game);
        assert!([A, B].iter().all(|it| game.observe(*it).players[0].library.is_empty()));
        assert!(game.log(Some(B)).contains("Swamp"));
    }
}

#[test]
fn the_options_in_a_revealed_hand_do_not_tell_its_order() {
    let games = [r#""Island", "Forest""#, r#""Forest", "Island""#].map(|hand| {
        let mut game =
            played(&format!("A hand {hand}\nB hand \"Pick Pocket\""), &["cast Pick Pocket"]);
        while option(&game, "Forest").is_none() {
            game.answer(game.decision().unwrap().default).unwrap();
        }
        game
    });
    assert_alike_to_b(games);
}

#[test]
fn a_face_down_creature_keeps_its_secret() {
    let morphs = ["Glacial Stalker", "Aerie Bowmasters"];
    assert_alike_to_b(morphs.map(|card| {
        let lines = format!("A hand \"{card}\"\nA battlefield 3 \"Wastes\"\nB hand \"Point At\"");
        let mut game = played(&lines, &[&format!("cast {card}")]);
        resolve(&mut game);
        assert_eq!(game.observe(A).battlefield[3].card.as_deref(), Some(card));
        take(&mut game, &["cast Point At"]);
        while option(&game, "A's a face-down card").is_none() {
            game.answer(game.decision().unwrap().default).unwrap();
        }
        assert_eq!(game.observe(B).battlefield[3].power, Some(2));
        game
    }));
}

#[test]
fn a_creature_that_was_cast_face_down_is_resampled_as_one_that_could_be() {
    let lines = "A hand \"Glacial Stalker\"\nA battlefield 3 \"Wastes\"\nA library 9 \"Forest\"";
    let mut game = played(lines, &["cast Glacial Stalker"]);
    resolve(&mut game);
    for seed in 0..8 {
        game.resample(B, seed).unwrap();
        assert_eq!(game.observe(A).battlefield[3].card.as_deref(), Some("Glacial Stalker"));
    }
}

#[test]
fn resampling_waits_while_a_rival_chooses() {
    let mut game =
        played("A hand \"Brainstorm\"\nA battlefield \"Island\"", &["cast Brainstorm", "Wastes"]);
    assert!(game.resample(B, 1).unwrap_err().to_string().contains("middle of a choice"));
    assert!(game.observe(B).decision.is_none() && game.observe(A).decision.is_some());
}

/// Who is asked and what B sees at each stop, if everyone takes the default until this turn.
fn stops_seen_by_b(mut game: Game, turn: u32) -> Vec<(PlayerId, Observation, String)> {
    let mut stops = Vec::new();
    while let Some(open) = game.decision().filter(|_| game.turn() < turn).cloned() {
        stops.push((open.player, game.observe(B), game.log(Some(B))));
        game.answer(open.default).unwrap();
    }
    stops
}

#[test]
fn the_stops_do_not_tell_of_an_instant_or_a_miracle() {
    let secrets = [
        r#""Lightning Bolt", "Forest", "Thunderous Wrath""#,
        r#""Forest", "Thunderous Wrath", "Lightning Bolt""#,
        r#""Thunderous Wrath", "Lightning Bolt", "Forest""#,
    ];
    let [one, two, three] = secrets.map(|library| {
        let lines =
            format!("A battlefield \"Mountain\"\nA library {library}\nB library 3 \"Forest\"");
        stops_seen_by_b(Game::new(&LIBRARY, &Setup::new().position(lines)).unwrap(), 4)
    });
    assert!(one == two && two == three);
}

#[test]
fn the_stops_do_not_tell_of_a_leyline() {
    let deck = |text: &str| Decklist::parse("deck", text.as_bytes()).unwrap();
    let (mut held, mut stops) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..12 {
        let setup = Setup::new()
            .seed(seed)
            .first(0)
            .seat("A", deck("4 Leyline of the Void\n36 Swamp"))
            .seat("B", deck("40 Forest"));
        let game = Game::new(&LIBRARY, &setup).unwrap();
        held.insert(hidden_cards(&game)[..7].iter().flatten().any(|name| name != "Swamp"));
        stops.insert(format!(
            "{:?}",
            stops_seen_by_b(game, 1).iter().map(|it| (it.0, &it.2)).collect::<Vec<_>>()
        ));
    }
    assert_eq!((held.len(), stops.len()), (2, 1));
}

#[test]
fn no_id_tells_the_size_of_a_sideboard() {
    let [one, two] = ["1 Swamp", "15 Swamp"].map(|side| {
        let deck = |text: String| Decklist::parse("deck", text.as_bytes()).unwrap();
        let setup = Setup::new()
            .seed(1)
            .first(0)
            .seat("A", deck(format!("40 Swamp\nSideboard\n{side}")))
            .seat("B", deck("40 Forest".into()));
        stops_seen_by_b(Game::new(&LIBRARY, &setup).unwrap(), 3)
    });
    assert!(one == two);
}

#[test]
fn a_hand_that_is_discarded_whole_does_not_tell_its_order() {
    let [one, two] = [r#""Island", "Forest""#, r#""Forest", "Island""#].map(|hand| {
        let mut game = played(
            &format!("A hand \"One with Nothing\", {hand}\nA battlefield \"Swamp\""),
            &["cast One with Nothing"],
        );
        resolve(&mut game);
        all_seen(&game, B)
    });
    assert_eq!(one, two);
}

#[test]
fn which_of_two_like_cards_is_played_stays_unknown() {
    // B sees one Forest, and A then draws another.
    let lines = "A hand \"Forest\", \"Reach Through Mists\"\nA library \"Forest\"\nA battlefield \"Island\"\nB hand \"Peek Behind\"";
    let mut game = played(lines, &["cast Peek Behind"]);
    resolve(&mut game);
    take(&mut game, &["cast Reach Through Mists"]);
    resolve(&mut game);
    let options = game.decision().unwrap().options.iter().enumerate();
    let lands: Vec<_> =
        options.filter(|it| matches!(it.1, Choice::Play { .. })).map(|it| it.0).collect();
    let [one, two] = [lands[0], lands[1]].map(|land| {
        let mut game = game.clone();
        game.answer(land).unwrap();
        all_seen(&game, B)
    });
    assert_eq!(one, two);
}

#[test]
fn an_event_names_a_morph_as_it_was_then() {
    let mut game =
        played("A hand \"Glacial Stalker\"\nA battlefield 8 \"Island\"", &["cast Glacial Stalker"]);
    let face_down = game
        .decision()
        .unwrap()
        .options
        .iter()
        .position(|it| matches!(it, Choice::Way(way) if way.special));
    game.answer(face_down.unwrap()).unwrap();
    resolve(&mut game);
    let before = game.log(Some(B));
    let is_unmasking =
        |it: &Choice| game.describe(it).contains("face") && matches!(it, Choice::Activate { .. });
    game.answer(game.decision().unwrap().options.iter().position(is_unmasking).unwrap()).unwrap();
    resolve(&mut game);
    let after = game.log(Some(B));
    assert!(
        after.starts_with(&before)
            && after.contains("Glacial Stalker")
            && !before.contains("Glacial Stalker"),
        "{after}"
    );
}

#[test]
fn a_game_without_a_seed_gets_its_own() {
    let seeds: BTreeSet<_> = (0..4)
        .map(|_| Game::new(&LIBRARY, &Setup::new().seat("A", deck(0)).seat("B", deck(1))).unwrap())
        .inspect(|game| {
            assert_eq!(
                (game.observe(A).seed, game.observe(Viewer::All).seed),
                (None, Some(game.seed()))
            );
        })
        .map(|game| game.seed())
        .collect();
    assert_eq!(seeds.len(), 4);
}

#[test]
fn a_standing_permission_shows_the_top_card_to_those_who_have_it() {
    for (permanent, b_sees) in [("Future Sight", true), ("Vizier of the Menagerie", false)] {
        let game = at_position(
            &LIBRARY,
            &format!("A battlefield \"{permanent}\"\nA library \"Forest\", \"Island\""),
        );
        let known = |viewer| game.observe(viewer).players[0].library.len();
        assert_eq!((known(A), known(B)), (1, usize::from(b_sees)), "{permanent}");
    }
}

#[test]
fn a_companion_is_revealed_only_if_the_deck_suits_it() {
    for (main, is_offered) in [("40 Plains", true), ("39 Plains\n1 Hill Giant", false)] {
        let deck = |text: String| Decklist::parse("deck", text.as_bytes()).unwrap();
        let setup = Setup::new()
            .seed(1)
            .first(0)
            .seat("A", deck(format!("{main}\nSideboard\n1 Lurrus of the Dream-Den")))
            .seat("B", deck("40 Forest".into()));
        let mut game = Game::new(&LIBRARY, &setup).unwrap();
        if game.decision().unwrap().question == Question::Replacement {
            game.answer(0).unwrap();
        }
        assert_eq!(game.decision().unwrap().question == Question::May, is_offered);
        if is_offered {
            game.answer(0).unwrap();
            assert!(game.log(Some(B)).contains("Lurrus"));
            let fetches = |game: &Game, it: &Choice| matches!(it, Choice::Activate { source, .. } if game.state().object(*source).is_rules());
            while !game.observe(A).players[0]
                .hand
                .iter()
                .any(|it| it.name.as_deref() != Some("Plains"))
            {
                let open = game.decision().filter(|_| game.turn() < 6).unwrap();
                let wanted = open
                    .options
                    .iter()
                    .position(|it| fetches(&game, it) || matches!(it, Choice::Play { .. }));
                game.answer(wanted.unwrap_or(open.default)).unwrap();
            }
        }
    }
}
