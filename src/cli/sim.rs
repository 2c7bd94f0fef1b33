//! `cardscript sim`

use super::cards::Cards;
use super::output::{Format, Stream, as_argument, counted, printable, shell_word, show, shown};
use super::{Finished, STACK_BYTES};
use cardscript::{AGENT_NAMES, Decklist, GameRecord, Library, Simulation, Summary};
use cardscript::{SetupError, agent_by_name};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use std::error::Error;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

const HISTOGRAM_ROWS: u32 = 16;
const HISTOGRAM_WIDTH: u64 = 40;

/// Play decks against each other, and count who wins
///
/// Exits with 0 if every game ends, 1 if any fails, and 2 for a wrong call or a deck that cannot
/// be played.
#[derive(Args)]
pub struct Sim {
    /// Two to eight decklists, in turn order
    #[arg(required = true, value_name = "DECK")]
    decks: Vec<PathBuf>,
    #[command(flatten)]
    cards: Cards,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// One agent for all seats, or one for each
    #[arg(long = "agent", value_name = "NAME[,NAME]...", value_delimiter = ',')]
    #[arg(default_value = AGENT_NAMES[0], value_parser = AGENT_NAMES.to_vec())]
    agents: Vec<String>,
    /// Play only the game with this number, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Show that game's log and its last position
    #[arg(long, requires = "game")]
    trace: bool,
    /// Write for people, or one JSON object
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

struct Played {
    summary: Summary,
    seconds: f64,
    /// With `--trace`: the log and the last position.
    trace: Option<(String, String)>,
}

impl Sim {
    pub fn run(self) -> Finished {
        let (seats, agents) = (self.decks.len(), self.agents.len());
        if !(2..=8).contains(&seats) {
            return Err(format!("{}: give a deck for each", SetupError::PlayerCount(seats)).into());
        }
        if agents != 1 && agents != seats {
            let hint = "name one for all seats, or one for each";
            return Err(format!("--agent names {agents} agents for {seats} decks: {hint}").into());
        }
        let library = self.cards.library()?;
        let mut simulation = Simulation::new(&library, self.seed);
        for (seat, deck) in self.read_decks(&library)?.into_iter().enumerate() {
            let name = self.agent(seat).to_owned();
            let agent = move |seed| agent_by_name(&name, seed).expect("the parser knows the names");
            simulation = simulation.seat(seat_name(seat), deck, agent);
        }
        let played = self.play(&simulation)?;
        for (number, reason) in played.summary.failures() {
            let replay = self.replay_command(*number);
            Stream::Err.write(&printable(&format!(
                "game {number} failed: {reason}\n  replay: {replay}\n"
            )))?;
        }
        Stream::Out.write(&match self.format {
            Format::Human => printable(&self.for_people(&played)),
            Format::Json => self.as_json(&played),
        })?;
        Ok(played.summary.failures().is_empty())
    }

    fn agent(&self, seat: usize) -> &str {
        &self.agents[seat % self.agents.len()]
    }

    /// Shows the problems of all the decks before it gives up.
    fn read_decks(&self, library: &Library) -> Result<Vec<Decklist>, Box<dyn Error>> {
        let (mut decks, mut unplayable) = (Vec::new(), Vec::new());
        for path in &self.decks {
            let name = shown(path);
            // A pipe can be read only once.
            if let Some((_, deck)) = decks.iter().find(|(other, _)| *other == path) {
                decks.push((path, Decklist::clone(deck)));
                continue;
            } else if unplayable.contains(&name) {
                continue;
            }
            let bytes = cardscript::read_file(path)?;
            match Decklist::parse(&name, &bytes).and_then(|deck| library.settle_deck(&deck)) {
                Ok(deck) => {
                    show(&deck.warnings())?;
                    decks.push((path, deck));
                }
                Err(problems) => {
                    show(&problems)?;
                    unplayable.push(name);
                }
            }
        }
        if unplayable.is_empty() {
            Ok(decks.into_iter().map(|(_, deck)| deck).collect())
        } else {
            Err(format!("cannot play {}", unplayable.join(", ")).into())
        }
    }

    fn play(&self, simulation: &Simulation) -> Result<Played, Box<dyn Error>> {
        let games = if self.game.is_some() { 1 } else { self.games };
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (self.threads.map_or_else(cores, usize::from) as u64).min(games);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|cause| format!("cannot start {threads} threads: {cause}"))?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
        let bar = ProgressBar::new(games).with_style(style);
        bar.tick();
        let start = Instant::now();
        let (summary, trace) = pool.install(|| match self.game {
            Some(number) => {
                let record = simulation.play(number);
                let game = record.game.as_ref().filter(|_| self.trace);
                let trace = game.map(|game| (game.log(None), game.position(None)));
                (Summary::from_iter([record]), trace)
            }
            None => {
                let count = |mut summary: Summary, record: GameRecord| {
                    summary.add(&record);
                    bar.inc(1);
                    summary
                };
                // A shared queue keeps every thread busy, however the games' lengths differ.
                let records = (1..=games).par_bridge().map(|number| simulation.play(number));
                (
                    records.fold(Summary::default, count).reduce(Summary::default, Summary::merge),
                    None,
                )
            }
        });
        let seconds = start.elapsed().as_secs_f64();
        bar.finish_and_clear();
        Ok(Played { summary, seconds, trace })
    }

    fn replay_command(&self, number: u64) -> String {
        let program = std::env::args_os().next().unwrap_or_else(|| "cardscript".into());
        let mut words = vec![shell_word(&program.to_string_lossy()), "sim".to_owned()];
        words.extend(self.decks.iter().map(|deck| as_argument(deck)));
        words.extend(self.cards.arguments().iter().map(|word| shell_word(word)));
        let (agents, seed) = (self.agents.join(","), self.seed);
        format!("{} --agent {agents} --seed {seed} --game {number} --trace", words.join(" "))
    }

    fn for_people(&self, Played { summary, seconds, trace }: &Played) -> String {
        let mut text = trace.as_ref().map_or(String::new(), |(log, end)| format!("{log}\n{end}\n"));
        let names: Vec<_> = self.decks.iter().map(|path| shown(path)).collect();
        let width = names.iter().map(|name| name.chars().count()).fold(4, usize::max);
        text += &format!("Seat  {:width$}  Agent      Wins    Rate  95% interval\n", "Deck");
        for (seat, deck) in names.iter().enumerate() {
            let (name, agent, wins) = (seat_name(seat), self.agent(seat), summary.wins(seat));
            let (low, high) = summary.interval(seat);
            let [rate, low, high] = [summary.win_rate(seat), low, high].map(|share| 100.0 * share);
            text += &format!(
                "{name:4}  {deck:width$}  {agent:7} {wins:7}  {rate:5.1}%  {low:.1}% to {high:.1}%\n"
            );
        }
        text += &histogram(summary);
        let errors = summary.failures().len();
        text + &format!(
            "\n{}, {}, {}; {} in {seconds:.2} s\nSeed {}, digest {:016x}\n",
            counted(summary.finished() as usize + errors, "game"),
            counted(summary.draws() as usize, "draw"),
            counted(errors, "error"),
            counted(summary.decisions() as usize, "decision"),
            self.seed,
            summary.digest(),
        )
    }

    fn as_json(&self, Played { summary, seconds, trace }: &Played) -> String {
        let seats = || 0..self.decks.len();
        let failures = summary.failures().iter().map(|(number, reason)| {
            json!({ "game": number, "message": reason, "replay": self.replay_command(*number) })
        });
        let lengths = summary.lengths().iter().map(|(at, n)| json!({ "turns": at, "games": n }));
        let mut object = json!({
            "games": summary.finished() + summary.failures().len() as u64,
            "wins": Vec::from_iter(seats().map(|seat| summary.wins(seat))),
            "draws": summary.draws(),
            "errors": summary.failures().len(),
            "turns": summary.turns(),
            "decisions": summary.decisions(),
            "seconds": seconds,
            "digest": format!("{:016x}", summary.digest()),
            "seed": self.seed,
            "decks": Vec::from_iter(self.decks.iter().map(|path| path.display().to_string())),
            "agents": Vec::from_iter(seats().map(|seat| self.agent(seat))),
            "win_rates": Vec::from_iter(seats().map(|seat| summary.win_rate(seat))),
            "intervals": Vec::from_iter(seats().map(|seat| summary.interval(seat))),
            "lengths": Vec::from_iter(lengths),
            "failures": Vec::from_iter(failures),
        });
        if let Some((log, position)) = trace {
            object["log"] = log.as_str().into();
            object["position"] = position.as_str().into();
        }
        format!("{object}\n")
    }
}

fn seat_name(seat: usize) -> String {
    char::from(b'A' + seat as u8).to_string()
}

fn histogram(summary: &Summary) -> String {
    let lengths = summary.lengths();
    let (Some(shortest), Some(longest)) = (lengths.keys().next(), lengths.keys().next_back())
    else {
        return String::new();
    };
    let step = (longest - shortest) / HISTOGRAM_ROWS + 1;
    let row = |from: u32| (from, lengths.range(from..from + step).map(|(_, n)| n).sum::<u64>());
    let rows: Vec<_> = (*shortest..=*longest).step_by(step as usize).map(row).collect();
    let most = rows.iter().map(|(_, games)| *games).fold(1, u64::max);
    let mean = summary.turns() as f64 / summary.finished() as f64;
    let mut text = format!("\n  Turns   Games  (mean {mean:.1} turns, counting every player's)\n");
    for (from, games) in rows {
        let turns =
            if step == 1 { from.to_string() } else { format!("{from}-{}", from + step - 1) };
        let bar = "#".repeat((games * HISTOGRAM_WIDTH).div_ceil(most) as usize);
        text += format!("{turns:>7} {games:7}  {bar}").trim_end();
        text.push('\n');
    }
    text
}
