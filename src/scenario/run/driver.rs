//! Moves a game through one line, and searches where the line leaves something open.

use super::checks::Checker;
use super::failure::{Failure, Kind, Tried};
use super::names::Names;
use super::session::Waiting;
use crate::engine::{Choice, Decision, ObjectId, PlayerId, Question};
use crate::host::{Game, Move, PlayError};
use crate::text::Span;

/// How many decisions one line may take.
const MOST_DECISIONS: usize = 200_000;
/// How many dead ends one search may meet.
const MOST_DEAD_ENDS: usize = 5_000;

/// What happens to a question that nothing answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// The line fails.
    Strict,
    /// It takes `yes`, or its first options.
    Loose,
    /// Any answer will do, as in a `can` check.
    Open,
    /// The line stops there, for a prompt to ask.
    Prompt,
}

/// What has been decided outside a line that a prompt is giving again.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    /// The game as far as it has got, with its trail.
    pub game: &'a Game,
    /// The only player for whom the line may pass, if the others are agents.
    pub seat: Option<PlayerId>,
}

pub(super) struct Driver<'a> {
    pub game: Game,
    pub names: &'a Names,
    pub manner: Manner,
    pub answers: &'a [Waiting],
    /// The answers used so far, each with the game at the question that took it. A loose line also
    /// lists the questions that took none.
    pub used: Vec<(Option<usize>, Game)>,
    /// For each question that needs no answer and has one that fits: whether to leave it unused.
    pub held_back: Vec<bool>,
    /// How many of those questions the line has met.
    pub next_held: usize,
    pub span: Span,
    pub guide: Option<Guide<'a>>,
    /// Lands that this line is not to pay with.
    pub spared: &'a [ObjectId],
    /// Waiting for the stack has not helped a loose cast.
    pub takes_any_way: bool,
    /// Where the history stood when the line began.
    pub start: usize,
    decisions: usize,
}

/// Options of the open decision to try, best first, each with what would be left to do.
pub(super) type Branches<S> = Vec<(usize, S)>;

impl<'a> Driver<'a> {
    pub fn new(
        game: &Game,
        names: &'a Names,
        manner: Manner,
        answers: &'a [Waiting],
        span: Span,
    ) -> Self {
        let start = game.state().history.len();
        let (game, used, held_back) = (game.clone(), Vec::new(), Vec::new());
        Driver {
            game,
            names,
            manner,
            answers,
            used,
            held_back,
            next_held: 0,
            span,
            guide: None,
            spared: &[],
            takes_any_way: false,
            start,
            decisions: 0,
        }
    }

    /// The open decision, unless it is who acts next or the game is over.
    pub fn question(&self) -> Option<Decision> {
        self.game.decision().filter(|open| open.question != Question::Priority).cloned()
    }

    pub fn take(&mut self, option: usize) -> Tried {
        self.decisions += 1;
        if self.decisions > MOST_DECISIONS {
            let message = format!("this line has not ended after {MOST_DECISIONS} decisions");
            return Err(self.fail(Kind::Fault, message));
        }
        self.game.answer(option).map_err(|error| self.refused(&error))
    }

    pub fn refused(&self, error: &PlayError) -> Box<Failure> {
        let kind =
            if matches!(error, PlayError::Fault { .. }) { Kind::Fault } else { Kind::Illegal };
        self.fail(kind, error.to_string())
    }

    pub fn fail(&self, kind: Kind, message: impl Into<String>) -> Box<Failure> {
        Failure::new(kind, self.span, message).during(&self.game)
    }

    pub fn illegal<T>(&self, reason: impl Into<String>) -> Tried<T> {
        Err(self.fail(Kind::Illegal, reason))
    }

    /// The same, showing what could have been chosen.
    pub fn illegal_choice<T>(&self, reason: impl Into<String>) -> Tried<T> {
        Err(self.fail(Kind::Illegal, reason).help(describe_options(&self.game)))
    }

    /// Passes priority, or answers the open question.
    pub fn proceed(&mut self) -> Tried {
        let asked = self.game.decision().map(|open| open.player);
        let is_an_agents =
            self.guide.is_some_and(|guide| guide.seat.is_some() && guide.seat != asked);
        match self.question() {
            Some(decision) => self.answer(&decision),
            None if is_an_agents => self.follow_guide(),
            None => self.take(offered(&self.game, &Choice::Pass).unwrap_or(0)),
        }
    }

    /// Decides as was decided when the line last stopped here, or else stops.
    pub fn follow_guide(&mut self) -> Tried {
        let open = self.game.decision();
        if open.is_some_and(|open| open.options.len() == 1) {
            return self.take(0);
        }
        let moment = self.guide.and_then(|guide| guide.game.moment(self.game.moves_made()));
        match moment.filter(|moment| moment.before.decision() == open).map(|moment| &moment.made) {
            Some(Move::Answer(option)) => self.take(*option),
            _ => Err(self.unanswered()),
        }
    }

    /// Proceeds until the test holds or the game is over.
    pub fn run_until(&mut self, mut is_there: impl FnMut(&Game) -> bool) -> Tried {
        while self.game.decision().is_some() && !is_there(&self.game) {
            self.proceed()?;
        }
        Ok(())
    }

    /// Answers questions until a player has priority.
    pub fn settle(&mut self) -> Tried {
        self.run_until(has_priority)
    }

    /// Searches depth first. `step` runs to the next branching, gives `None` at the end, and fails
    /// as illegal at a dead end. If every path does, the first one's reason is given.
    pub fn explore<S>(
        &mut self,
        first: Branches<S>,
        mut step: impl FnMut(&mut Self, S) -> Tried<Option<Branches<S>>>,
    ) -> Tried {
        let mut open = vec![(self.game.clone(), self.used.len(), first.into_iter())];
        let (mut reason, mut dead_ends) = (None, 0);
        while let Some((game, used, branches)) = open.last_mut() {
            let Some((option, rest)) = branches.next() else {
                open.pop();
                continue;
            };
            self.game = game.clone();
            self.used.truncate(*used);
            match self.take(option).and_then(|()| step(self, rest)) {
                Ok(None) => return Ok(()),
                Ok(Some(next)) => open.push((self.game.clone(), self.used.len(), next.into_iter())),
                Err(failure) if failure.kind == Kind::Illegal => {
                    reason.get_or_insert(failure);
                    dead_ends += 1;
                }
                Err(failure) => return Err(failure),
            }
            if dead_ends > MOST_DEAD_ENDS {
                let failure = self.fail(Kind::Fault, "this line leaves too many ways open to try");
                return Err(failure.help("give its targets, and name its objects by label"));
            }
        }
        Err(reason.unwrap_or_else(|| self.fail(Kind::Illegal, "there is no way to do this")))
    }

    pub fn is_used(&self, answer: usize) -> bool {
        self.used.iter().any(|(used, _)| *used == Some(answer))
    }

    pub fn require_all_used(&mut self) -> Tried {
        if self.manner == Manner::Strict {
            self.take_redundant_answers();
        }
        match (0..self.answers.len()).find(|answer| !self.is_used(*answer)) {
            Some(unused) if self.manner == Manner::Strict => Err(Failure::new(
                Kind::Unused,
                self.answers[unused].span,
                "no question took this answer",
            )
            .help("either nothing asked this player, or it is not a legal answer")),
            _ => Ok(()),
        }
    }

    /// Makes the `meanwhile` checks, now that each answer's question is certain. Gives the game,
    /// and which answers were used.
    pub fn conclude(self) -> Tried<(Game, Vec<bool>)> {
        for (answer, game) in &self.used {
            for (check, span) in answer.iter().flat_map(|it| &self.answers[*it].meanwhile) {
                Checker { game, names: self.names, span: *span }.verify(check)?;
            }
        }
        let used = (0..self.answers.len()).map(|answer| self.is_used(answer)).collect();
        Ok((self.game, used))
    }
}

pub(super) fn has_priority(game: &Game) -> bool {
    game.decision().is_some_and(|open| open.question == Question::Priority)
}

/// None, once the game is over.
pub(super) fn open_options(game: &Game) -> &[Choice] {
    game.decision().map_or(&[], |open| &open.options)
}

pub(super) fn offered(game: &Game, choice: &Choice) -> Option<usize> {
    open_options(game).iter().position(|option| option == choice)
}

/// Whether a run of picks has begun and not ended.
pub(super) fn is_mid_run(game: &Game) -> bool {
    game.decision().and_then(|open| open.pick).is_some_and(|pick| pick.picked > 0)
}

pub(super) fn describe_options(game: &Game) -> String {
    const MOST_SHOWN: usize = 24;
    let options = open_options(game);
    let mut shown: Vec<_> = options.iter().take(MOST_SHOWN).map(|o| game.describe(o)).collect();
    if options.len() > MOST_SHOWN {
        shown.push(format!("and {} more", options.len() - MOST_SHOWN));
    }
    format!("the options are: {}", shown.join("; "))
}
