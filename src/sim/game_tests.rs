//! Whole games with the nine decks. `CARDSCRIPT_GAMES` sets how many each pairing plays.

use crate::engine::{Engine, Flow, Kind, PlayerId, Random, Reply, State, Stop};
use crate::ir::Closed;
use crate::{
    Agent, Choice, Decklist, Game, GreedyAgent, Library, Question, RandomAgent, Setup, Simulation,
    Summary, Zone,
};
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex};

const DECKS: [&str; 9] =
    ["affinity", "burn", "caw-gates", "elves", "faeries", "rally", "spy", "terror", "wildfire"];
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

/// A digest of the position, if each of the game's `cards` is in exactly one zone.
fn inspect(state: &State, cards: usize) -> Result<u64, String> {
    let (mut places, mut digest) = (vec![0; cards], std::hash::DefaultHasher::new());
    for owner in state.seats_from(PlayerId(0)) {
        let player = state.player(owner);
        (player.life, player.pooled_mana()).hash(&mut digest);
        let is_shared = |zone: &Zone| matches!(zone, Zone::Battlefield | Zone::Stack);
        for zone in Zone::ALL.iter().filter(|zone| owner.seat() == 0 || !is_shared(zone)) {
            for id in state.zone(*zone, owner) {
                let object = state.object(*id);
                if object.zone != *zone || object.departure.is_some() {
                    return Err(format!("{:?} is listed in the wrong zone", object.printed.name));
                }
                if object.kind == Kind::Card {
                    places[object.identity.0 as usize] += 1;
                }
                id.hash(&mut digest);
                if is_shared(zone) {
                    let now = state.characteristics(*id);
                    (object.tapped, object.damage, object.host, object.controller)
                        .hash(&mut digest);
                    (now.power, now.toughness, object.attack.is_some()).hash(&mut digest);
                }
            }
        }
    }
    match places.iter().position(|count| *count != 1) {
        Some(card) => {
            Err(format!("{:?} is in {} places", state.objects[card].printed.name, places[card]))
        }
        None => Ok(digest.finish()),
    }
}

/// Takes an option on a fork, and finishes at random what it begins.
fn try_option(game: &Game, option: &Choice, random: &mut Random) -> Result<(), String> {
    let (checkpoint, replies, asks) = game.resumption();
    let (mut checkpoint, mut replies) = (checkpoint.clone(), replies.to_vec());
    replies.push(Reply::Choice(option.clone()));
    loop {
        let mut engine = Engine::new(LIBRARY.catalog(), checkpoint.clone(), asks, replies);
        let result = engine.step();
        if engine.state.notes.undone > 0 {
            return Err("it was undone".to_owned());
        }
        replies = std::mem::take(&mut engine.replies);
        match result {
            Ok(()) if matches!(engine.state.flow, Flow::Priority { .. }) => return Ok(()),
            Ok(()) => (checkpoint, replies) = (engine.state, Vec::new()),
            Err(Stop::GameOver) => return Ok(()),
            // Each later creature of a declaration has its own options tried in turn.
            Err(Stop::Ask(next))
                if matches!(next.question, Question::Attack(_) | Question::Block(_)) =>
            {
                return Ok(());
            }
            Err(Stop::Ask(next)) => {
                replies.push(Reply::Choice(next.options[random.below(next.options.len())].clone()))
            }
            Err(stop) => return Err(format!("{stop:?}")),
        }
    }
}

/// Leaves `game` at the decision where it fails.
fn play_checked(game: &mut Game, seed: u64) -> Result<(), String> {
    let (mut agent, mut random) = (RandomAgent::new(seed), Random::new(!seed));
    let cards = game.state().objects.iter().take_while(|object| object.kind == Kind::Card);
    let cards = cards.map(|object| object.identity.0 as usize + 1).max().unwrap_or(0);
    let mut seen = inspect(game.state(), cards)?;
    for _ in 0..MOST_DECISIONS {
        let Some(decision) = game.decision() else { return Ok(()) };
        for option in &decision.options {
            let blame = |why| format!("`{}` cannot be taken: {why}", game.describe(option));
            try_option(game, option, &mut random).map_err(blame)?;
        }
        let fork = game.clone();
        game.answer(agent.choose(game)).map_err(|error| error.to_string())?;
        if inspect(fork.state(), cards)? != seen {
            return Err("a fork was changed by its parent, or by another fork".to_owned());
        }
        if game.undone_actions() > 0 {
            return Err("an action was undone".to_owned());
        }
        seen = inspect(game.state(), cards)?;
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
                 cargo test --lib keep_the_invariants",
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
