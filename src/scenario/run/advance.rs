//! The play lines that move the game on.

use super::driver::{Driver, has_priority, offered};
use super::failure::Tried;
use super::goal::Goal;
use super::names;
use crate::engine::{Choice, Event, PlayerId, Question};
use crate::host::Game;
use crate::ir::{EventKind, Field, Step};
use crate::scenario::ast::{Action, Line, Play, Statement};

/// The events from a point in the history on.
pub(super) fn since(game: &Game, mark: usize) -> impl Iterator<Item = &Event> {
    let history = &game.state().history;
    (mark..history.len()).map(move |at| &history[at])
}

pub(super) fn begins(event: &Event, step: Step) -> bool {
    event.kind == EventKind::BEGINS && *event.get(Field::STEP) == step.into()
}

impl Driver<'_> {
    pub fn mark(&self) -> usize {
        self.game.state().history.len()
    }

    pub fn play(&mut self, lines: &[&Line]) -> Tried {
        let mut declaration = Vec::new();
        for line in lines {
            match &line.statement {
                Statement::Play(Play::Act {
                    player,
                    action: action @ (Action::Attack { .. } | Action::Block { .. }),
                }) => declaration.push((self.names.player(player)?, action)),
                Statement::Play(play) => self.play_one(play)?,
                _ => {}
            }
        }
        if declaration.is_empty() { Ok(()) } else { self.declare(&declaration) }
    }

    fn play_one(&mut self, play: &Play) -> Tried {
        match play {
            Play::Act { player, action } => self.act(self.names.player(player)?, action),
            Play::Mana { player, mana } => {
                let player = self.names.player(player)?;
                self.settle()?;
                self.require_playing(player)?;
                self.game.add_mana(player, &names::mana(mana)).map_err(|error| self.refused(&error))
            }
            Play::Concede(player) => {
                let player = self.names.player(player)?;
                self.game.concede(player).map_err(|error| self.refused(&error))?;
                self.settle()
            }
            Play::Mulligan(player) => self.decide_on_hand(self.names.player(player)?, &Choice::Yes),
            Play::Keep(player) => self.decide_on_hand(self.names.player(player)?, &Choice::No),
            Play::Pass(player) => {
                self.pass_to(self.names.player(player)?)?;
                self.proceed()?;
                self.settle()
            }
            Play::Resolve(count) => self.resolve(count.map(|count| count as usize)),
            Play::GoTo { turn, step } => {
                self.reach(Goal::step(&self.game, *turn, names::step(*step)))
            }
            Play::Pick { player, option } => {
                self.pick(self.names.player(player)?, *option as usize)
            }
            Play::Payment { manual } => {
                self.run_until(Game::can_switch_payment)?;
                self.game.switch_payment(*manual).map_err(|error| self.refused(&error))
            }
        }
    }

    pub fn require_playing(&self, player: PlayerId) -> Tried {
        if self.game.decision().is_none() {
            return self.illegal("the game is over");
        }
        if !self.game.state().is_playing(player) {
            return self
                .illegal(format!("{} has left the game", self.names.players[player.seat()]));
        }
        Ok(())
    }

    /// The others pass until this player has priority.
    pub fn pass_to(&mut self, player: PlayerId) -> Tried {
        self.run_until(|game| {
            let is_theirs = game.decision().is_some_and(|open| open.on_behalf_of == player);
            has_priority(game) && is_theirs || !game.state().is_playing(player)
        })?;
        self.require_playing(player)
    }

    pub fn resolve(&mut self, count: Option<usize>) -> Tried {
        self.reach(Goal::resolved(&self.game, count))
    }

    fn reach(&mut self, mut goal: Goal) -> Tried {
        self.run_until(|game| goal.is_reached(game))
    }

    fn pick(&mut self, player: PlayerId, option: usize) -> Tried {
        self.require_playing(player)?;
        match self.game.decision().filter(|open| open.player == player) {
            Some(open) if option <= open.options.len() => self.take(option - 1),
            Some(_) => self.illegal_choice(format!("there is no option {option}")),
            None => {
                let question = self.game.prompt().unwrap_or_default();
                self.illegal(format!("the open question is another player's: \"{question}\""))
            }
        }
    }

    /// Players who are asked first, and have no line, keep their hands.
    fn decide_on_hand(&mut self, player: PlayerId, choice: &Choice) -> Tried {
        let is_asked = |game: &Game, anyone: bool| {
            game.decision().is_some_and(|open| {
                open.question == Question::Mulligan && (anyone || open.player == player)
            })
        };
        self.run_until(|game| has_priority(game) || is_asked(game, false))?;
        match offered(&self.game, choice) {
            Some(option) => self.take(option)?,
            None => return self.illegal("this player is not deciding on an opening hand"),
        }
        self.run_until(|game| has_priority(game) || is_asked(game, true))
    }
}
