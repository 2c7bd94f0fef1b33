//! Shows the game, reads a line, and does what it says.

use super::complete::COMMANDS;
use super::input::Input;
use super::save::{self, Origin};
use super::{board, styled};
use crate::cli::output::{Stream, counted, printable};
use cardscript::{
    Choice, Diagnostics, Game, Offer, Outcome, PlayError, Playthrough, Question, Thing,
};
use std::io;
use std::path::PathBuf;

/// A longer list of options is cut short until it is asked for.
const MOST_LISTED: usize = 40;

pub struct Prompt {
    play: Playthrough,
    title: String,
    origin: Option<Origin>,
    /// The game before each move, for `undo`.
    earlier: Vec<Playthrough>,
    stops_everywhere: Option<bool>,
    /// The board as it was last drawn.
    drawn: String,
}

/// What to print, or why a line was refused.
type Reply = Result<String, String>;

impl Prompt {
    pub fn new(play: Playthrough, title: String, origin: Option<Origin>) -> Prompt {
        Prompt {
            play,
            title,
            origin,
            earlier: Vec::new(),
            stops_everywhere: None,
            drawn: String::new(),
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        let mut input = Input::open()?;
        let greeting = format!("{}\nType a number, a scenario line or `help`.\n", self.title);
        Stream::Out.write(&(printable(&greeting) + &self.news(None)))?;
        while let Some(text) = input.line(&self.play)? {
            // A paste can hold several lines.
            for line in text.split(['\n', '\r']).map(str::trim) {
                if matches!(line, "quit" | "exit") {
                    return Ok(());
                }
                match self.obey(line) {
                    Ok(text) => Stream::Out.write(&text)?,
                    Err(text) => Stream::Err.write(&text)?,
                }
            }
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Reply {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim();
        let unquoted = rest.trim_matches(['"', '“', '”']);
        match (word, rest) {
            ("", _) => self.moving(pick_default),
            _ if word.starts_with("//") => Ok(String::new()),
            ("help" | "?", _) => Ok(include_str!("help.txt").to_owned()),
            ("board", "") => Ok(board::draw(&self.play, true) + &self.question(false)),
            ("options", "") => Ok(self.question(false)),
            ("all", "") => Ok(self.question(true)),
            ("log", "") => Ok(printable(&self.play.game().log(self.play.seat()))),
            ("card", "") => Err(refused("name the card: `card NAME`")),
            ("card", _) => self.card(unquoted),
            ("next", "") => self.moving(|play| play.pass_turn().map_err(refused)),
            ("attack" | "attacks", "all") => self.moving(attack_with_all),
            ("undo", _) => self.undo(rest),
            ("save" | "save!", _) => self.save(unquoted, word == "save!"),
            ("stops", "all" | "key") => {
                self.stops_everywhere = Some(rest == "all");
                Ok(format!(
                    "The game will stop {}.\n",
                    if rest == "all" { "wherever you could act" } else { "at the key moments" }
                ))
            }
            ("stops", _) => Err(refused("write `stops all` or `stops key`")),
            _ if word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
                self.moving(|play| pick_numbered(play, line))
            }
            ("expect" | "meanwhile", _) => {
                let text = self.moving(|play| play.enter(line).map_err(rendered))?;
                Ok(if line.contains(';') { text } else { format!("That holds.\n{text}") })
            }
            _ => self.moving(|play| {
                play.enter(line).map_err(|problems| match command_like(line) {
                    Some(meant) => {
                        refused(format!("`{line}` is not a command; did you mean `{meant}`?"))
                    }
                    None => rendered(problems),
                })
            }),
        }
    }

    /// Does all of a move or none of it, and tells what came of it.
    fn moving(&mut self, make: impl FnOnce(&mut Playthrough) -> Result<(), String>) -> Reply {
        let mut next = self.play.clone();
        if let Some(everywhere) = self.stops_everywhere {
            next.stop_everywhere(everywhere);
        }
        make(&mut next)?;
        let before = std::mem::replace(&mut self.play, next);
        if before.moves() == self.play.moves()
            && before.game().decision() == self.play.game().decision()
            && self.drawn == board::draw(&self.play, false)
        {
            return Ok(String::new());
        }
        let news = self.news(Some(before.game()));
        self.earlier.push(before);
        Ok(news)
    }

    /// Its rules text, unless that has a gap, and its script.
    fn card(&self, name: &str) -> Reply {
        let unknown = || refused(format!("unknown card `{name}`"));
        let script = self.play.script_of(name).ok_or_else(unknown)?;
        let script = script.replace('\t', "  ").replace('\r', "");
        let text = self.play.game().library().rules_text(name);
        let text = text.filter(|it| it.gaps().next().is_none()).map(|it| it.to_string());
        Ok(printable(format!("{}\n\n{script}\n", text.unwrap_or_default()).trim_start()))
    }

    fn undo(&mut self, count: &str) -> Reply {
        let count =
            if count.is_empty() { Some(1) } else { count.parse().ok().filter(|count| *count > 0) };
        let count: usize =
            count.ok_or_else(|| refused("write `undo`, or `undo` and a number of moves"))?;
        let Some(kept) = self.earlier.len().checked_sub(count) else {
            return Err(refused(match self.earlier.len() {
                0 => "there is nothing to undo".to_owned(),
                made => format!("you have made only {}", counted(made, "move")),
            }));
        };
        self.play = self.earlier.split_off(kept).swap_remove(0);
        self.drawn.clear();
        Ok(self.news(Some(&self.play.game().clone())))
    }

    fn save(&mut self, file: &str, replaces: bool) -> Reply {
        if file.is_empty() {
            return Err(refused("name the file: `save FILE`"));
        }
        let mut path = PathBuf::from(file);
        if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), std::env::home_dir()) {
            path = home.join(rest);
        }
        if path.is_dir() {
            return Err(refused(format!("{file} is a folder")));
        }
        if path.extension().is_none() {
            path.set_extension("scenario");
        }
        let written = match replaces && path.is_file() {
            true => save::replace(&self.play, &self.title, &path, self.origin.as_mut()),
            false => save::create(&self.play, &self.title, &path),
        };
        match written {
            Ok(()) => Ok(printable(&format!("Saved to {}.\n", path.display()))),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(refused(format!("{} exists; `save! {file}` replaces it", path.display())))
            }
            Err(error) => {
                // The system's own message would name the temporary file.
                let is_own = error.kind() == io::ErrorKind::Other;
                let cause = if is_own { error.to_string() } else { error.kind().to_string() };
                Err(refused(format!("cannot write {}: {cause}", path.display())))
            }
        }
    }

    /// The log since an earlier game, the board if it has changed, and the question.
    fn news(&mut self, earlier: Option<&Game>) -> String {
        let (game, seat) = (self.play.game(), self.play.seat());
        let log = earlier.map_or_else(|| game.log(seat), |earlier| game.log_since(earlier, seat));
        let mut text = if log.is_empty() { log } else { styled("2", log.trim_end()) + "\n" };
        let board = board::draw(&self.play, false);
        if board != self.drawn {
            text += &format!("\n{board}");
            self.drawn = board;
        }
        text + &self.question(false)
    }

    fn question(&self, lists_all: bool) -> String {
        let game = self.play.game();
        let (Some(decision), Some(question)) = (game.decision(), self.play.question()) else {
            let result = match game.outcome() {
                Some(Outcome::Won(winner)) if Some(winner) == self.play.seat() => {
                    "You win.".to_owned()
                }
                Some(Outcome::Won(winner)) => {
                    format!("{} wins.", self.play.name_of(Thing::Player(winner)))
                }
                _ => "The game is a draw.".to_owned(),
            };
            return styled("1;32", &result) + " You can still `save`, `undo` or `quit`.\n";
        };
        let offers = self.play.offers();
        let is_listed = |(at, offer): &(usize, &Offer)| {
            lists_all
                || offer.option == decision.default
                || !offer.is_plain_mana && *at < MOST_LISTED
        };
        let (listed, left_out): (Vec<_>, Vec<_>) = offers.iter().enumerate().partition(is_listed);
        let mut text = styled("1", &question) + "\n";
        for (_, Offer { number, option, text: words, .. }) in listed {
            let mark = if *option == decision.default { '*' } else { ' ' };
            let words = if *words == number.to_string() { "" } else { words };
            text += printable(&format!(" {mark}{number:>3}  {words}")).trim_end();
            text += "\n";
        }
        if let Some((_, first)) = left_out.first() {
            let what = if first.is_plain_mana {
                "the mana abilities".to_owned()
            } else {
                format!("{} more", left_out.len())
            };
            text += &(styled("2", &format!("       `all` lists {what}")) + "\n");
        }
        text
    }
}

fn pick_default(play: &mut Playthrough) -> Result<(), String> {
    let default = play.game().decision().ok_or(PlayError::GameOver).map_err(refused)?.default;
    play.pick(default).map_err(refused)
}

fn pick_numbered(play: &mut Playthrough, number: &str) -> Result<(), String> {
    play.game().decision().ok_or(PlayError::GameOver).map_err(refused)?;
    let offer = play.offers().into_iter().find(|offer| number.parse() == Ok(offer.number));
    let missing = || refused(format!("`{number}` is not the number of an option"));
    play.pick(offer.ok_or_else(missing)?.option).map_err(refused)
}

/// Passes to this turn's declaration. Each creature attacks the first thing that it can.
fn attack_with_all(play: &mut Playthrough) -> Result<(), String> {
    let (turn, mut has_attacked) = (play.game().turn(), false);
    while let Some(open) = play.game().decision().filter(|_| play.game().turn() == turn) {
        let is_quiet = play.game().stack().next().is_none();
        let option = match open.question {
            Question::Attack(_) => {
                has_attacked = true;
                open.options.iter().position(|option| *option != Choice::No).unwrap_or(0)
            }
            Question::Priority if is_quiet && !has_attacked => open.default,
            // Something has come up on the way, and the person should see it first.
            _ => return Ok(()),
        };
        play.pick(option).map_err(refused)?;
    }
    if has_attacked { Ok(()) } else { Err(refused("you have no attack to declare this turn")) }
}

/// The command that a lone word is a slip for.
fn command_like(word: &str) -> Option<&'static str> {
    COMMANDS.into_iter().find(|command| strsim::osa_distance(&word.to_lowercase(), command) <= 1)
}

fn refused(reason: impl ToString) -> String {
    format!("error: {}\n", printable(&reason.to_string()))
}

fn rendered(problems: Diagnostics) -> String {
    problems.render(Stream::Err.has_color())
}
