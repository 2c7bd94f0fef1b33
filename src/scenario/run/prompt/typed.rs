//! Takes the format's lines from a prompt.
//!
//! A line that meets a question stops there. Once that is answered, the line is given again from
//! its start, and follows the game's trail through whatever has been decided since.

use super::super::checks::Checker;
use super::super::driver::{Driver, Guide, Manner, has_priority, options_of};
use super::super::failure::{Failure, Kind, Tried};
use super::super::fit::Fitter;
use super::super::goal::Goal;
use super::super::{declare_together, names};
use super::{Playthrough, Refusal, located};
use crate::engine::{PlayerId, Question};
use crate::host::Game;
use crate::scenario::ast::{Action, Answer, Check, Line, Name, Play, Statement, Zone};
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

/// One play line, or the several of one declaration.
#[derive(Clone)]
pub(super) struct Pending {
    start: Game,
    lines: Vec<Line>,
    sources: Sources,
}

impl Playthrough {
    /// Takes a play line, an answer or a check, or several with `;` between them. The name of the
    /// player may be left out.
    ///
    /// # Errors
    ///
    /// A line cannot be read or done, or a check does not hold.
    pub fn enter(&mut self, text: &str) -> Result<(), Diagnostics> {
        let mut next = self.clone();
        // The lines of a declaration that is being added to keep their places.
        let mut sources = next.declared.as_ref().map(|d| d.sources.clone()).unwrap_or_default();
        let mut declaration: Vec<Line> = Vec::new();
        for part in parts(text) {
            let line = next.read(part, &mut sources)?;
            let Some(line) = line else { continue };
            if declaration.last().is_some_and(|last| !declare_together(&[last, &line])) {
                next.take(std::mem::take(&mut declaration), &sources)?;
            }
            if declare_together(&[&line, &line]) {
                declaration.push(line);
            } else {
                next.take(vec![line], &sources)?;
            }
        }
        next.take(declaration, &sources)?;
        *self = next;
        Ok(())
    }

    fn read(&self, typed: &str, sources: &mut Sources) -> Result<Option<Line>, Diagnostics> {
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

    fn take(&mut self, lines: Vec<Line>, sources: &Sources) -> Result<(), Diagnostics> {
        let Some(Line { statement, span }) = lines.first().cloned() else { return Ok(()) };
        let locate = |failure: Box<Failure>| located(*failure, sources);
        let refused = |refusal: Refusal| refusal.into_diagnostics(sources, span);
        lines.iter().try_for_each(|line| self.permit(line)).map_err(locate)?;
        let declared = self.declared.take();
        match &statement {
            Statement::Setup(_) => {
                return Err(locate(Failure::invalid(span, "the game is already set up")));
            }
            Statement::Answer { player, answer } => {
                self.answer(player, answer, span).map_err(locate)?;
            }
            Statement::Meanwhile(check) => self.check(check, span).map_err(locate)?,
            Statement::Expect(check) => {
                if self.rivals.is_none() {
                    self.take_defaults(span).map_err(refused)?;
                }
                self.check(check, span).map_err(locate)?;
                self.checks.push((self.game.moves_made(), check.clone()));
                return Ok(());
            }
            Statement::Play(Play::Pick { .. }) => {
                let mut driver = Driver::new(&self.game, &self.names, Manner::Prompt, &[], span);
                driver.play(&[&lines[0]]).map_err(locate)?;
                self.game = driver.game;
            }
            Statement::Play(play) => {
                let earlier =
                    declared.filter(|earlier| declare_together(&[&earlier.lines[0], &lines[0]]));
                let mut lines = lines;
                if let Some(earlier) = earlier {
                    (self.game, self.pending) = (earlier.start, None);
                    lines.splice(..0, earlier.lines);
                }
                if !matches!(play, Play::Concede(_)) {
                    self.take_defaults(span).map_err(refused)?;
                    self.require_no_question(play, span).map_err(locate)?;
                }
                self.begin(
                    play,
                    Pending { start: self.game.clone(), lines, sources: sources.clone() },
                );
            }
        }
        self.advance().map_err(refused)
    }

    fn begin(&mut self, play: &Play, line: Pending) {
        self.skips = self.rivals.is_some();
        (self.goal, self.pending) = (None, None);
        match play {
            Play::Resolve(count) => {
                self.goal = Some(Goal::resolved(&self.game, count.map(|count| count as usize)));
            }
            Play::GoTo { turn, step } => {
                self.goal = Some(Goal::step(&self.game, *turn, names::step(*step)));
                self.skips = false;
            }
            _ => {
                let may_grow = self.rivals.is_none() && declare_together(&[&line.lines[0]; 2]);
                self.declared = may_grow.then(|| line.clone());
                self.pending = Some(line);
            }
        }
    }

    /// Gives the pending line again, as far as the next question that is still open.
    pub(super) fn continue_line(&mut self) -> Result<(), Refusal> {
        let Some(Pending { start, lines, sources }) = &self.pending else { return Ok(()) };
        let mut driver = Driver::new(start, &self.names, Manner::Prompt, &[], lines[0].span);
        driver.guide = Some(Guide { game: &self.game, seat: self.seat() });
        match driver.play(&lines.iter().collect::<Vec<_>>()).map_err(|failure| *failure) {
            Ok(()) => (self.game, self.pending) = (driver.game, None),
            Err(Failure { kind: Kind::Unanswered, game: Some(game), .. }) => self.game = game,
            Err(mut failure) => {
                // The options that it lists would name face-down cards.
                if self.rivals.is_some() && failure.kind == Kind::Illegal {
                    failure.diagnostic.help = None;
                }
                return Err(Refusal::Line(located(failure, sources)));
            }
        }
        Ok(())
    }

    /// Answers the open questions that the format needs no answer for.
    fn take_defaults(&mut self, span: Span) -> Result<(), Refusal> {
        while let Some(decision) = self.game.decision().filter(|_| !is_between_lines(&self.game)) {
            let mut driver = Driver::new(&self.game, &self.names, Manner::Strict, &[], span);
            if driver.answer(decision).is_err() {
                break;
            }
            self.game = driver.game;
            self.advance()?;
        }
        Ok(())
    }

    fn require_no_question(&self, play: &Play, span: Span) -> Tried {
        let question = self.game.decision().map(|open| open.question);
        let fits = match play {
            Play::Payment { .. } => is_between_lines(&self.game) && self.game.can_switch_payment(),
            Play::Act { action: Action::Block { .. }, .. } if self.rivals.is_some() => {
                matches!(question, Some(Question::Block(_) | Question::Priority))
            }
            Play::Act { action: Action::Attack { .. }, .. } => is_between_lines(&self.game),
            // Such a line would give up a declaration or a mulligan unnoticed.
            Play::Act { .. } | Play::Pass(_) if self.rivals.is_some() => has_priority(&self.game),
            _ => is_between_lines(&self.game),
        };
        match self.game.prompt().filter(|_| !fits) {
            Some(open) => Err(Failure::new(
                Kind::Unanswered,
                span,
                format!("first answer the question \"{open}\""),
            )),
            None => Ok(()),
        }
    }

    fn answer(&mut self, player: &Name, answer: &Answer, span: Span) -> Tried {
        let unused = |message: String| Failure::new(Kind::Unused, span, message);
        let player = self.names.player(player)?;
        let (Some(decision), Some(question), false) =
            (self.game.decision(), self.game.prompt(), has_priority(&self.game))
        else {
            return Err(unused("no question is open".to_owned()));
        };
        let fitted = match decision.player == player {
            true => Fitter::new(&self.names).fit(&self.game, answer),
            false => Ok(None),
        };
        match fitted.map_err(|error| Failure::new(Kind::Fault, span, error.to_string()))? {
            Some(game) => self.game = game,
            None => {
                // As in a file, an answer may be for a later question than one that needs none.
                let mut driver = Driver::new(&self.game, &self.names, Manner::Strict, &[], span);
                if self.rivals.is_none()
                    && !is_between_lines(&self.game)
                    && driver.answer(decision).is_ok()
                {
                    let mut later = Playthrough { game: driver.game, ..self.clone() };
                    let name = super::spell::name(&self.names.players[player.seat()]);
                    if later.advance().is_ok() && later.answer(&name, answer, span).is_ok() {
                        *self = later;
                        return Ok(());
                    }
                }
                let failure = unused(format!("this does not answer the question \"{question}\""));
                return Err(if self.rivals.is_some() {
                    failure
                } else {
                    failure.help(options_of(&self.game))
                });
            }
        }
        Ok(())
    }

    fn check(&self, check: &Check, span: Span) -> Tried {
        Checker { game: &self.game, names: &self.names, span }.verify(check)
    }

    /// Against an agent, the person acts for one player and sees what that player sees.
    fn permit(&self, line: &Line) -> Tried {
        let Some(seat) = self.seat() else { return Ok(()) };
        let refuse = |message: &str| Err(Failure::new(Kind::Illegal, line.span, message));
        let is_own = |player: &Name| self.names.find_player(player).is_none_or(|id| id == seat);
        let master = self.game.state().turn.master;
        match &line.statement {
            Statement::Play(Play::Mana { .. }) => {
                refuse("mana cannot be added by hand in a game against an agent")
            }
            Statement::Play(Play::Act { .. } | Play::Pass(_)) if master == Some(seat) => Ok(()),
            Statement::Answer { player, .. }
            | Statement::Play(
                Play::Act { player, .. }
                | Play::Pick { player, .. }
                | Play::Concede(player)
                | Play::Mulligan(player)
                | Play::Keep(player)
                | Play::Pass(player),
            ) if !is_own(player) => refuse(&format!("an agent plays {player}")),
            Statement::Expect(check) | Statement::Meanwhile(check) => {
                let is_hidden = match check {
                    Check::Count { player, zone, card: Some(_), .. } => match zone {
                        Zone::Library => true,
                        Zone::Hand | Zone::Sideboard => !player.as_ref().is_some_and(is_own),
                        Zone::Exile => self
                            .game
                            .players()
                            .flat_map(|p| p.zone(crate::ir::Zone::Exile))
                            .any(|card| !card.is_known_to(seat)),
                        _ => false,
                    },
                    Check::Can { player, .. } | Check::CanChoose { player, .. } => !is_own(player),
                    _ => false,
                };
                if is_hidden { refuse("this check would show hidden cards") } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }
}

/// Whether a play line can start here.
fn is_between_lines(game: &Game) -> bool {
    game.decision().is_none_or(|open| {
        matches!(
            open.question,
            Question::Priority | Question::Mulligan | Question::Attack(_) | Question::Block(_)
        )
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .unwrap_or(text.len()),
    )
}

/// Splits at each `;` that is outside quotes and comments.
fn parts(text: &str) -> Vec<&str> {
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
