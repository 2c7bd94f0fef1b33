use crate::engine::{Asks, Placement, PlayerId, Position, Question, Seat};
use crate::ir::Zone::{self, Battlefield, Hand, Library as Deck};
use crate::{Agent, Decklist, Game, GreedyAgent, Library, RandomAgent, Setup, Step};
use std::sync::LazyLock;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let script = r#"
        card "Fountain" { cost {1}; type Artifact; activated {0} { gain_life(1) } }
        card "Spinner" { cost {1}; type Artifact; activated {0} { untap(this) } }
    "#;
    Library::builder().script("loops.card", script).build().unwrap()
});

/// A's first main phase. Each side is its life, and its cards by zone. Libraries end in Wastes.
fn game(sides: [(i64, &[(Zone, &str)]); 2], seed: u64) -> Game {
    let (mut seats, mut placements) = (Vec::new(), Vec::new());
    for (seat, (life, zones)) in (0..).zip(sides) {
        seats.push(Seat { name: char::from(b'A' + seat).to_string(), life });
        for (zone, names) in zones.iter().copied().chain([(Deck, "Wastes"); 20]) {
            for name in names.split(", ") {
                let card = LIBRARY.catalog().find_card(name).expect(name);
                placements.push(Placement::new(card, PlayerId(seat), zone));
            }
        }
    }
    let position = Position { seats, placements, start: Some(Step::FirstMain), first: None, seed };
    Game::start(&LIBRARY, &position, Asks::default()).unwrap()
}

/// The log of so many turns, with both sides greedy.
fn played(turns: u32, sides: [(i64, &[(Zone, &str)]); 2]) -> String {
    let (mut game, mut agents) = (game(sides, 0), [1, 2].map(GreedyAgent::new));
    while let Some(decision) = game.decision().filter(|_| game.turn() <= turns) {
        game.answer(agents[decision.player.seat()].choose(&game)).unwrap();
    }
    let log = game.log(None);
    log.split(&format!("Turn {}", turns + 1)).next().unwrap().to_owned()
}

#[track_caller]
fn check(log: &str, holds: &[&str], lacks: &[&str]) {
    holds.iter().for_each(|text| assert!(log.contains(text), "no `{text}` in\n{log}"));
    lacks.iter().for_each(|text| assert!(!log.contains(text), "`{text}` in\n{log}"));
}

#[test]
fn it_plays_the_land_that_casts_its_spell() {
    let log = played(1, [(20, &[(Hand, "Island, Forest, Llanowar Elves")]), (20, &[])]);
    check(&log, &["plays Forest", "casts Llanowar Elves"], &[]);
}

#[test]
fn it_keeps_removal_for_a_threat_or_the_win() {
    let mine: &[_] = &[(Battlefield, "Mountain"), (Hand, "Lightning Bolt")];
    check(&played(2, [(20, mine), (20, &[])]), &[], &["Bolt", "Mountain"]);
    check(&played(1, [(20, mine), (3, &[(Battlefield, "Hill Giant")])]), &["targeting B"], &[]);
    let log = played(2, [(20, mine), (20, &[(Battlefield, "Llanowar Elves, Hill Giant")])]);
    check(&log, &["Lightning Bolt targeting Hill Giant"], &[]);
}

#[test]
fn it_counters_a_threat() {
    let mine: &[_] = &[(Battlefield, "Forest, Forest"), (Hand, "Grizzly Bears")];
    let theirs: &[_] = &[(Battlefield, "Island, Island"), (Hand, "Counterspell")];
    check(&played(1, [(20, mine), (20, theirs)]), &["Counterspell targeting Grizzly Bears"], &[]);
}

#[test]
fn it_attacks_and_blocks_soundly() {
    let fight = |mine, life, theirs| {
        played(1, [(20, &[(Battlefield, mine)]), (life, &[(Battlefield, theirs)])])
    };
    check(&fight("Grizzly Bears", 20, "Hill Giant"), &[], &["attacks"]);
    check(&fight("Serra Angel", 20, "Craw Wurm"), &["attacks"], &["blocks"]);
    check(&fight("Hill Giant", 20, "Llanowar Elves"), &["attacks"], &["blocks"]);
    check(&fight("Hill Giant", 3, "Llanowar Elves"), &["blocks"], &[]);
    check(&fight("Grizzly Bears, Grizzly Bears", 2, "Hill Giant"), &["B loses the game"], &[]);
    let exposed = played(
        1,
        [
            (3, &[(Battlefield, "Serra Angel, Grizzly Bears")]),
            (20, &[(Battlefield, "Hill Giant, Hill Giant")]),
        ],
    );
    check(&exposed, &["Serra Angel"], &["Grizzly Bears"]);
}

#[test]
fn it_plays_on_against_the_lowest_life_total() {
    let theirs: &[_] = &[(Battlefield, "Platinum Angel")];
    let log = played(1, [(20, &[(Battlefield, "Hill Giant")]), (i64::MIN, theirs)]);
    check(&log, &[], &["loses the game"]);
}

#[test]
fn it_leaves_free_loops() {
    let log = played(1, [(20, &[(Battlefield, "Fountain, Spinner")]), (20, &[])]);
    check(&log, &["Fountain"], &["Spinner"]);
}

#[test]
fn it_keeps_only_hands_that_it_can_play() {
    let deck = Decklist::parse("deck.txt", b"24 Forest\n36 Grizzly Bears").unwrap();
    let mut mulligans = 0;
    for seed in 0..40 {
        let setup =
            Setup::new().seat("A", deck.clone()).seat("B", deck.clone()).seed(seed).first(0);
        let game = Game::new(&LIBRARY, &setup).unwrap();
        let hand = game.players().next().unwrap().zone(Hand);
        let lands = hand.filter(|card| card.name() == Some("Forest")).count();
        let answer = &game.decision().unwrap().options[GreedyAgent::new(0).choose(&game)];
        assert_eq!(game.describe(answer) == "no", (2..=5).contains(&lands), "{lands} lands");
        mulligans += usize::from(game.describe(answer) == "yes");
    }
    assert!(mulligans > 0);
}

#[test]
fn a_free_search_counts_as_a_land() {
    let keeps = |hand| {
        let game = game([(20, &[(Hand, hand)]), (20, &[])], 0);
        !super::mulligan::is_wanted(game.state(), &LIBRARY.catalog().program, PlayerId(0))
    };
    assert!(keeps("Land Grant, Generous Ent, Hill Giant, Hill Giant"));
    assert!(keeps("Forest, Llanowar Elves, Hill Giant, Hill Giant"));
    assert!(!keeps("Llanowar Elves, Generous Ent, Hill Giant, Hill Giant"));
}

#[test]
fn hidden_cards_and_the_seed_do_not_change_its_choice() {
    let variant = |my_library, their_hand, their_library, seed| {
        let mine: &[_] = &[
            (Battlefield, "Island, Island, Forest, Forest, Hill Giant"),
            (Hand, "Preordain, Winding Way, Thought Scour, Grizzly Bears"),
            (Deck, my_library),
        ];
        let theirs: &[_] =
            &[(Battlefield, "Forest, Grizzly Bears"), (Hand, their_hand), (Deck, their_library)];
        game([(20, mine), (20, theirs)], seed)
    };
    let creatures = "Craw Wurm, Serra Angel, Hill Giant, Hill Giant";
    let (first, last) = (
        format!("{creatures}, Island, Island, Island, Island"),
        format!("Island, Island, Island, Island, {creatures}"),
    );
    let games =
        [variant(&first, "Giant Growth", "Forest", 1), variant(&last, "Island", "Shock", 2)];
    let choices = |game: &Game| Vec::from_iter((0..20).map(|s| GreedyAgent::new(s).choose(game)));
    let imagined = |game: &Game| game.imagined_by(PlayerId(0), 5).unwrap().state().clone();
    assert_eq!(choices(&games[0]), choices(&games[1]));
    assert!(imagined(&games[0]) == imagined(&games[1]));

    // The same holds in the middle of casting a spell.
    let casting = games.map(|mut game| {
        let options = &game.decision().unwrap().options;
        let scour = options.iter().position(|o| game.describe(o) == "cast Thought Scour");
        game.answer(scour.unwrap()).unwrap();
        assert_eq!(game.decision().unwrap().question, Question::Targets);
        game
    });
    assert_eq!(choices(&casting[0]), choices(&casting[1]));
    assert!(imagined(&casting[0]) == imagined(&casting[1]));
}

#[test]
fn random_takes_every_option() {
    let game = game([(20, &[(Hand, "Island, Forest"), (Battlefield, "Swamp")]), (20, &[])], 0);
    let mut agent = RandomAgent::new(0);
    let taken = std::collections::BTreeSet::from_iter((0..100).map(|_| agent.choose(&game)));
    assert_eq!(Vec::from_iter(taken), [0, 1, 2, 3]);
}
