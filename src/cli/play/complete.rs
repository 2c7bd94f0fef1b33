//! Completes commands, the format's words and the names of cards.

use cardscript::{Playthrough, Zone, printable_name};
use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};
use std::collections::BTreeSet;

pub const COMMANDS: [&str; 11] =
    ["all", "board", "card", "help", "log", "next", "options", "quit", "save", "stops", "undo"];
const VERBS: &str = "activates assigns attacks blocks casts chooses concedes expect flips go keeps \
    mana meanwhile mulligans orders passes payment picks plays resolve rolls turns";
const LATER_WORDS: &str = "ability all attackers auto battlefield blockers can cannot combat command \
    counters damage draw empty end end_combat exile graveyard hand has heads is key lacks library \
    life lost main main2 manual modes no nothing playing pool stack tails tapped targeting to turn \
    up upkeep using with won yes";

/// What can be named in the present position.
#[derive(Default)]
pub struct Words {
    players: Vec<String>,
    labels: Vec<String>,
    /// The cards that the person can see.
    seen: BTreeSet<String>,
    /// Offered when none of those fits.
    all_cards: Vec<String>,
}

impl Words {
    pub fn of(play: &Playthrough) -> Words {
        let game = play.game();
        let zones = [
            Zone::Battlefield,
            Zone::Stack,
            Zone::Hand,
            Zone::Graveyard,
            Zone::Exile,
            Zone::Command,
        ];
        let objects = game
            .players()
            .flat_map(|player| zones.into_iter().flat_map(move |zone| player.zone(zone)));
        let seen = objects.filter(|object| play.seat().is_none_or(|seat| object.is_known_to(seat)));
        Words {
            players: game.player_names().to_vec(),
            labels: play.labels().map(str::to_owned).collect(),
            seen: seen.filter_map(|object| object.name()).map(str::to_owned).collect(),
            all_cards: game.library().card_names().into_iter().map(str::to_owned).collect(),
        }
    }

    /// Where the word being typed starts, and what could stand there.
    fn candidates(&self, typed: &str) -> (usize, Vec<String>) {
        if typed.matches('"').count() % 2 == 1 {
            let start = typed.rfind('"').unwrap_or(0);
            return (start, self.cards(&typed[start + 1..]));
        }
        let before = typed
            .trim_end_matches(|letter: char| !letter.is_whitespace() && !",;".contains(letter));
        let word = &typed[before.len()..];
        let earlier: Vec<_> =
            before.rsplit(';').next().unwrap_or_default().split_whitespace().collect();
        let players = self.players.iter().map(String::as_str);
        let mut found: Vec<&str> = match earlier[..] {
            [] => COMMANDS.into_iter().chain(VERBS.split(' ')).chain(players).collect(),
            [first] if self.players.iter().any(|player| player == first) => {
                VERBS.split(' ').collect()
            }
            ["save" | "save!", ..] => return (before.len(), Vec::new()),
            [
                ..,
                "casts" | "cast" | "plays" | "play" | "activates" | "activate" | "card" | "with"
                | "targeting",
            ] => {
                let names = players
                    .filter(|_| earlier.last() == Some(&"targeting"))
                    .chain(self.labels.iter().map(String::as_str));
                let names =
                    names.filter(|name| name.starts_with(word)).map(|name| format!("{name} "));
                return (before.len(), names.chain(self.cards(word)).collect());
            }
            _ => LATER_WORDS
                .split(' ')
                .chain(players)
                .chain(self.labels.iter().map(String::as_str))
                .collect(),
        };
        found.retain(|known| known.starts_with(word));
        match found.is_empty() && !earlier.is_empty() {
            true => (before.len(), self.cards(word)),
            false => (before.len(), found.iter().map(|known| format!("{known} ")).collect()),
        }
    }

    /// The names that start this way, in quotes.
    fn cards(&self, start: &str) -> Vec<String> {
        let start = start.to_lowercase();
        let fits = |name: &&String| name.to_lowercase().starts_with(&start);
        let mut names: Vec<_> = self.seen.iter().filter(fits).collect();
        if names.is_empty() {
            names.extend(self.all_cards.iter().filter(fits));
        }
        names
            .into_iter()
            // The editor writes these straight to the terminal.
            .filter(|name| printable_name(name) == **name)
            .map(|name| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")))
            .collect()
    }
}

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.candidates(&line[..at]))
    }
}

impl Hinter for Words {
    type Hint = String;
}

impl Highlighter for Words {}
impl Validator for Words {}
impl Helper for Words {}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn completes_by_place_in_the_line() {
        let words = Words {
            players: vec!["A".into(), "B".into()],
            labels: vec!["ox".into()],
            seen: ["Moss Ox".into()].into(),
            all_cards: vec!["Moss Ox".into(), "Moss Troll".into(), "Éclair".into()],
        };
        let completed = |typed: &str| {
            let (start, found) = words.candidates(typed);
            found.iter().map(|word| format!("{}{word}", &typed[..start])).collect::<Vec<_>>()
        };
        assert_eq!(completed("un"), ["undo "]);
        assert_eq!(completed("B ca"), ["B casts "]);
        assert_eq!(completed("casts mo"), ["casts \"Moss Ox\""]);
        assert_eq!(completed("casts \"moss t"), ["casts \"Moss Troll\""]);
        assert_eq!(completed("chooses éc"), ["chooses \"Éclair\""]);
        assert_eq!(completed("casts \"Moss Ox\" tar"), ["casts \"Moss Ox\" targeting "]);
        assert_eq!(completed("resolve; attacks B with o"), ["resolve; attacks B with ox "]);
    }
}
