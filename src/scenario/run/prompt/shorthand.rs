//! Reads what a person types: lines with `;` between them, which may leave out the player.

use super::super::failure::Failure;
use super::{Playthrough, located};
use crate::engine::{PlayerId, Question};
use crate::scenario::ast::Line;
use crate::scenario::parse::QUOTES;
use crate::scenario::parse_line;
use crate::text::{Diagnostics, Sources, Span, suggest};

/// The words that follow a player's name, without their last `s`.
const VERBS: [&str; 16] = [
    "play", "cast", "activate", "turn", "attack", "block", "concede", "mulligan", "keep", "passe",
    "pick", "choose", "order", "assign", "flip", "roll",
];
/// The words that follow a player's name in a check.
const PLAYER_CHECKS: [&str; 15] = [
    "life",
    "battlefield",
    "hand",
    "graveyard",
    "exile",
    "library",
    "command",
    "sideboard",
    "pool",
    "counters",
    "won",
    "lost",
    "playing",
    "can",
    "cannot",
];
const PLAYERLESS: [&str; 5] = ["resolve", "go", "payment", "expect", "meanwhile"];

impl Playthrough {
    pub(super) fn read(
        &self,
        typed: &str,
        sources: &mut Sources,
    ) -> Result<Option<Line>, Diagnostics> {
        let text = self.with_player(typed.trim());
        let file = sources.add("input", text.as_str());
        parse_line(file, 0, &text).map_err(|error| {
            let first = text.split_whitespace().next().unwrap_or_default();
            if self.is_player(first) || PLAYERLESS.contains(&first) {
                return Diagnostics::new(sources.clone(), vec![error]);
            }
            let verbs = VERBS.map(|verb| format!("{verb}s"));
            let known = verbs.iter().map(String::as_str).chain(PLAYERLESS);
            let message = format!("no line starts with `{first}`");
            let failure = Failure::invalid(Span::new(file, 0, first.len()), message);
            located(*failure.suggesting(suggest(first, known)), sources)
        })
    }

    fn is_player(&self, word: &str) -> bool {
        self.names.players.iter().any(|player| player == word)
    }

    /// Puts in the player's name, and the `s` of the verb.
    fn with_player(&self, text: &str) -> String {
        let (first, rest) = first_word(text);
        let deciding = self.game.decision().map_or(PlayerId(0), |open| open.player);
        let name = |usual: PlayerId| &self.names.players[self.seat().unwrap_or(usual).seat()];
        let stem = if first == "pass" { "passe" } else { first.strip_suffix('s').unwrap_or(first) };
        let is_asked_to_block =
            self.game.decision().is_some_and(|open| matches!(open.question, Question::Block(_)));
        let second = first_word(rest.trim_start()).0;
        match stem {
            _ if self.is_player(first) => text.to_owned(),
            "mana" => format!("{} mana{rest}", name(deciding)),
            "attack" => format!("{} attacks{rest}", name(self.game.active_player())),
            "block" if !is_asked_to_block => {
                let state = self.game.state();
                let attack = state.attackers().first().and_then(|id| state.object(*id).attack);
                let defender = attack.map_or(state.after(state.turn.active), |a| a.defender);
                format!("{} blocks{rest}", name(defender))
            }
            _ if VERBS.contains(&stem) => format!("{} {stem}s{rest}", name(deciding)),
            "expect" | "meanwhile"
                if PLAYER_CHECKS.contains(&second)
                    && !self.is_player(second)
                    && !self.names.labels.contains_key(second) =>
            {
                format!("{first} {}{rest}", name(deciding))
            }
            _ => text.to_owned(),
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .unwrap_or(text.len()),
    )
}

/// Splits at each `;` that is outside quotes and comments.
pub(super) fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut is_quoted, mut is_escaped) = (Vec::new(), 0, false, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = is_quoted,
            _ if QUOTES.contains(&letter) => is_quoted = !is_quoted,
            '/' if !is_quoted && text[at..].starts_with("//") => break,
            ';' if !is_quoted => parts.push(&text[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
