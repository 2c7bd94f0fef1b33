//! `cardscript play`

mod board;
mod complete;
mod input;
mod prompt;
mod save;

use super::Finished;
use super::cards::Cards;
use super::output::{Stream, printable, show, shown};
use cardscript::{
    AGENT_NAMES, Decklist, Diagnostics, Library, Playthrough, ScenarioFile, SetupError, TextFile,
    agent_by_name, read_file,
};
use clap::Args;
use clap::builder::PossibleValuesParser;
use save::Origin;
use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

/// Play at a prompt: on a scenario's position, or with a deck against agents
///
/// With one scenario file you play every seat. With two to eight decklists you play the first, and
/// see only what that player may know. Type `help` at the prompt for what it takes.
///
/// Exits with 0 when you leave, and 2 for a wrong call or a game that cannot start.
#[derive(Args)]
pub struct Play {
    /// A scenario file, or your decklist and then your opponents'
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cards: Cards,
    /// Take the first scenario whose name holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Play the scenario's own lines first, as far as they pass
    #[arg(long)]
    resume: bool,
    /// Who plays the other decks
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(AGENT_NAMES.iter().copied()))]
    agent: Option<String>,
    /// Shuffle with this seed, and not a random one
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Pay costs by activating mana abilities one at a time
    #[arg(long)]
    manual_payment: bool,
}

/// A game that is ready, and what to call it.
type Started = Result<(Playthrough, String), Box<dyn Error>>;

impl Play {
    pub fn run(self) -> Finished {
        let library = self.cards.library()?;
        let origin = match &self.files[..] {
            [path] => Some(Origin { path: path.clone(), file: TextFile::read(path)? }),
            _ => None,
        };
        let (mut play, title) = match &origin {
            Some(origin) => self.on_scenario(origin, &library)?,
            None => self.with_decks(&library)?,
        };
        if self.manual_payment && play.game().decision().is_some() {
            play.enter("payment manual").map_err(|problems| cannot_start(&problems))?;
        }
        prompt::Prompt::new(play, title, origin).run()?;
        Ok(true)
    }

    fn on_scenario(&self, Origin { path, file }: &Origin, library: &Library) -> Started {
        let file = ScenarioFile::parse(&path.display().to_string(), file.text().as_bytes());
        if file.scenarios().next().is_none() {
            let path = shown(path);
            return Err(format!(
                "{path} holds no scenario; to play a deck, name its opponent's too"
            )
            .into());
        }
        if self.agent.is_some() || self.seed.is_some() {
            let reason = "in a scenario you play every seat, and it has its own `seed` line";
            return Err(format!("`--agent` and `--seed` are for decks: {reason}").into());
        }
        show(&file.errors())?;
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let found: Vec<_> =
            file.scenarios().filter(|s| s.name().to_lowercase().contains(&filter)).collect();
        let exact = found.iter().find(|scenario| scenario.name().to_lowercase() == filter);
        let Some(scenario) = exact.or(found.first()).copied() else {
            let names: String = file.scenarios().map(|s| format!("\n  {}", s.name())).collect();
            return Err(
                format!("no scenario has `{filter}` in its name; the file holds:{names}").into()
            );
        };
        if exact.is_none() && found.len() > 1 {
            let note = format!(
                "This is the first of {} scenarios; `--filter` picks another.\n",
                found.len()
            );
            Stream::Out.write(&note)?;
        }
        let started = match self.resume {
            true => Playthrough::after(scenario, library),
            false => Playthrough::at(scenario, library).map(|play| (play, Diagnostics::default())),
        };
        let (play, stopped) = started.map_err(|problems| cannot_start(&problems))?;
        show(&stopped)?;
        Ok((play, scenario.name().to_owned()))
    }

    fn with_decks(&self, library: &Library) -> Started {
        if self.files.iter().any(|file| super::paths::is_scenario(file)) {
            return Err("give one scenario file alone, and its scripts with `--cards`".into());
        }
        if self.filter.is_some() || self.resume {
            return Err("`--filter` and `--resume` are for a scenario, not for decks".into());
        }
        let mut decks = Vec::new();
        for path in &self.files {
            let deck = Decklist::parse(&path.display().to_string(), &read_file(path)?);
            let deck = deck.and_then(|deck| library.settle_deck(&deck));
            let deck = deck.map_err(|problems| cannot_start(&problems))?;
            show(&deck.warnings())?;
            decks.push(deck);
        }
        // Short enough to type again.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
        let name = self.agent.as_deref().unwrap_or(AGENT_NAMES[0]);
        let agent =
            agent_by_name(name, seed).ok_or_else(|| format!("no agent is named `{name}`"))?;
        let play =
            Playthrough::against(agent, &decks, seed, library).map_err(|error| match error {
                SetupError::UnknownCards(problems) => cannot_start(&problems),
                error => error.into(),
            })?;
        let stems: Vec<_> = self
            .files
            .iter()
            .map(|path| shown(Path::new(path.file_stem().unwrap_or_default())))
            .collect();
        Ok((play, format!("{} against {} ({name}, seed {seed})", stems[0], stems[1..].join(", "))))
    }
}

fn cannot_start(problems: &Diagnostics) -> Box<dyn Error> {
    show(problems).map_or_else(Into::into, |()| "the game cannot start".into())
}

/// Users' text in an ANSI style, where the terminal takes one.
fn styled(code: &str, text: &str) -> String {
    let text = printable(text);
    if Stream::Out.has_color() { format!("\x1b[{code}m{text}\x1b[0m") } else { text }
}
