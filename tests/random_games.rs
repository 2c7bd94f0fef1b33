//! Whole games with the nine decks. `CARDSCRIPT_GAMES` sets how many each pairing plays.

use cardscript::{
    Agent, Decklist, Game, GreedyAgent, Library, ObjectId, Question, RandomAgent, Setup,
    Simulation, Summary, Zone,
};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex};

const DECKS: [&str; 9] =
    ["affinity", "burn", "caw-gates", "elves", "faeries", "rally", "spy", "terror", "wildfire"];
const ZONES: [Zone; 8] = [
    Zone::Library,
    Zone::Hand,
    Zone::Battlefield,
    Zone::Stack,
    Zone::Graveyard,
    Zone::Exile,
    Zone::Command,
    Zone::Outside,
];
const MOST_DECISIONS: usize = 200_000;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::builder().build().unwrap());

fn deck(name: &str) -> Decklist {
    let path = format!("{}/tests/decks/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    Decklist::parse(&path, &std::fs::read(&path).unwrap()).unwrap()
}

fn games_or(default: u64) -> u64 {
    let set = std::env::var("CARDSCRIPT_GAMES");
    set.map_or(default, |games| games.parse().expect("CARDSCRIPT_GAMES is a number"))
}

/// Runs every job on all cores, and fails with all that went wrong.
fn run_all<T: Send>(jobs: Vec<T>, run: impl Fn(T) -> Result<(), String> + Sync) {
    let (jobs, failures) = (Mutex::new(jobs.into_iter()), Mutex::new(Vec::new()));
    let next = || jobs.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let work = || {
                for failure in std::iter::from_fn(next).filter_map(|job| run(job).err()) {
                    failures.lock().unwrap().push(failure);
                }
            };
            std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work).unwrap();
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

/// Every card in a zone, which must hold it once and be the only one to.
fn cards(game: &Game) -> Result<BTreeSet<ObjectId>, String> {
    let mut cards = BTreeSet::new();
    for (player, zone) in game.players().flat_map(|player| ZONES.map(|zone| (player, zone))) {
        for object in player.zone(zone) {
            if object.zone() != zone || object.card().is_some_and(|card| !cards.insert(card)) {
                return Err(format!("{:?} in the {zone} is in two places", object.name()));
            }
        }
    }
    Ok(cards)
}

/// All that a host can see of a game, in a form that is quick to compare.
fn snapshot(game: &Game) -> impl PartialEq + use<> {
    let players = game.players().map(|player| (player.life(), player.pool(), player.counters()));
    let objects = game.players().flat_map(|player| ZONES.map(|zone| player.zone(zone))).flatten();
    let permanents = game.battlefield().map(|it| {
        let combat = (it.attacking(), it.blocking().map(<[_]>::to_vec));
        let marks = (it.is_tapped(), it.damage(), it.counters(), it.attached_to());
        (it.controller(), it.size(), marks, combat)
    });
    (
        (game.turn(), game.step(), game.decision().cloned(), game.outcome()),
        Vec::from_iter(players),
        Vec::from_iter(objects.map(|object| object.id())),
        Vec::from_iter(permanents),
    )
}

/// Takes an option on a fork. An action that it begins is finished at random.
fn try_option(game: &Game, option: usize, agent: &mut RandomAgent) -> Result<Game, String> {
    let mut fork = game.clone();
    fork.answer(option).map_err(|error| error.to_string())?;
    let mut finished = fork.clone();
    let is_under_way = |game: &Game| {
        let asks_more = |question| {
            !matches!(question, Question::Priority | Question::Attack(_) | Question::Block(_))
        };
        game.turn() > 0 && game.decision().is_some_and(|open| asks_more(open.question))
    };
    while is_under_way(&finished) && finished.turn() == game.turn() {
        finished.answer(agent.choose(&finished)).map_err(|error| error.to_string())?;
    }
    if finished.undone_actions() > 0 { Err("it was undone".to_owned()) } else { Ok(fork) }
}

/// Leaves `game` at the decision where it fails.
fn play_checked(game: &mut Game, seed: u64) -> Result<(), String> {
    let (mut agent, mut tester) = (RandomAgent::new(seed), RandomAgent::new(!seed));
    let (all_cards, mut seen) = (cards(game)?, snapshot(game));
    for _ in 0..MOST_DECISIONS {
        let Some(decision) = game.decision() else { return Ok(()) };
        let mut forks = Vec::new();
        for (index, option) in decision.options.iter().enumerate() {
            let blame = |why| format!("`{}` cannot be taken: {why}", game.describe(option));
            forks.push(try_option(game, index, &mut tester).map_err(blame)?);
        }
        let (before, option) = (game.clone(), agent.choose(game));
        game.answer(option).map_err(|error| error.to_string())?;
        if snapshot(&before) != seen {
            return Err("a fork was changed by its parent, or by another fork".to_owned());
        }
        seen = snapshot(game);
        if snapshot(&forks[option]) != seen {
            return Err("one answer led a game and its fork to different positions".to_owned());
        }
        if let Some(card) = cards(game)?.symmetric_difference(&all_cards).next() {
            let name = game.object(*card).and_then(|card| card.name());
            return Err(format!("{name:?} was lost, or came from nowhere"));
        }
    }
    Err("the game did not end".to_owned())
}

/// `CARDSCRIPT_REPLAY="burn elves 7"` plays only that game, and shows its log if it fails.
#[test]
fn random_games_keep_the_invariants() {
    let replay = std::env::var("CARDSCRIPT_REPLAY").ok();
    let mut jobs = Vec::new();
    if let Some([first, second, number]) =
        replay.as_ref().map(|words| Vec::from_iter(words.split(' '))).as_deref()
    {
        jobs.push((*first, *second, number.parse().expect("a game's number")));
    } else {
        for (at, first) in DECKS.into_iter().enumerate() {
            for second in &DECKS[at..] {
                jobs.extend((1..=games_or(1)).map(|number| (first, *second, number)));
            }
        }
    }
    run_all(jobs, |(first, second, number)| {
        let place = |name| DECKS.iter().position(|deck| *deck == name).unwrap() as u64;
        let seed = 100 * number + 10 * place(first) + place(second);
        let setup = Setup::new().seat("A", deck(first)).seat("B", deck(second)).seed(seed);
        let mut game = Game::new(&LIBRARY, &setup).map_err(|error| error.to_string())?;
        let played = catch_unwind(AssertUnwindSafe(|| play_checked(&mut game, !seed)));
        played.unwrap_or_else(|_| Err("a panic".to_owned())).map_err(|why| {
            let story = replay.as_ref().map(|_| game.log(None) + &game.position(None));
            format!(
                "{}{why}, at `{}`\n  CARDSCRIPT_REPLAY='{first} {second} {number}' \
                 cargo test --test random_games invariants",
                story.unwrap_or_default(),
                game.prompt().unwrap_or_default(),
            )
        })
    });
}

#[test]
fn greedy_beats_random_nine_games_in_ten() {
    let games = games_or(5);
    run_all(DECKS.to_vec(), |name| {
        let simulation = Simulation::new(&LIBRARY, 0)
            .seat("A", deck(name), |seed| Box::new(GreedyAgent::new(seed)))
            .seat("B", deck(name), |seed| Box::new(RandomAgent::new(seed)));
        let summary: Summary = (1..=games).map(|number| simulation.play(number)).collect();
        let (wins, failures) = (summary.wins(0), summary.failures());
        match failures.is_empty() && 10 * (games - wins) <= games.next_multiple_of(10) {
            true => Ok(()),
            false => Err(format!("{name}: won {wins} of {games}; failures: {failures:?}")),
        }
    });
}

#[test]
fn a_failing_game_is_recorded_and_the_rest_go_on() {
    struct Faulty(u64);
    impl Agent for Faulty {
        fn choose(&mut self, game: &Game) -> usize {
            match self.0 % 3 {
                0 => panic!("on purpose"),
                1 => usize::MAX,
                _ => game.decision().unwrap().default,
            }
        }
    }
    let deck = Decklist::parse("deck.txt", b"9 Wastes").unwrap();
    let simulation = Simulation::new(&LIBRARY, 0)
        .seat("A", deck.clone(), |seed| Box::new(Faulty(seed)))
        .seat("B", deck, |_| Box::new(Faulty(2)));
    let summary: Summary = (1..=20).map(|number| simulation.play(number)).collect();
    let failed = |with| summary.failures().values().filter(|why| why.contains(with)).count() as u64;
    let (panics, errors) = (failed("a panic: on purpose"), failed("is not one of the 2 offered"));
    assert!(panics > 0 && errors > 0 && summary.finished() > 0, "{summary:?}");
    assert_eq!(panics + errors + summary.finished(), 20);
    assert_eq!((1..=20).rev().map(|number| simulation.play(number)).collect::<Summary>(), summary);
}
