//! Takes the format's lines from a prompt.
//!
//! A line that meets a question stops there. Once that is answered, the line is given again from
//! its start, and follows the game's trail through whatever has been decided since.

use super::super::checks::Checker;
use super::super::driver::{Driver, Guide, Manner, describe_options, has_priority};
use super::super::failure::{Failure, Kind, Tried};
use super::super::fit::Fitter;
use super::super::goal::Goal;
use super::super::names;
use super::shorthand::parts;
use super::{Playthrough, Refusal, located};
use crate::engine::Question;
use crate::host::Game;
use crate::scenario::ast::{Action, Answer, Check, Line, Name, Play, Statement};
use crate::text::{Diagnostics, Sources, Span};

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
            let Some(line) = next.read(part, &mut sources)? else { continue };
            if declaration.last().is_some_and(|last| !last.statement.declares_with(&line.statement))
            {
                next.take(std::mem::take(&mut declaration), &sources)?;
            }
            if line.statement.is_declaration() {
                declaration.push(line);
            } else {
                next.take(vec![line], &sources)?;
            }
        }
        next.take(declaration, &sources)?;
        *self = next;
        Ok(())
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
                    declared.filter(|earlier| earlier.lines[0].statement.declares_with(&statement));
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
                let may_grow = self.rivals.is_none() && line.lines[0].statement.is_declaration();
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
                    failure.help(describe_options(&self.game))
                });
            }
        }
        Ok(())
    }

    fn check(&self, check: &Check, span: Span) -> Tried {
        Checker { game: &self.game, names: &self.names, span }.verify(check)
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
