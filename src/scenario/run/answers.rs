//! Gives a question the answer that was written for it, or the one that needs no writing.

use super::driver::{Driver, Manner, describe_options, is_mid_run, offered, open_options};
use super::failure::{Failure, Kind, Tried};
use super::fit::{Fitter, after};
use super::loose::{Notes, Sense};
use super::session::Waiting;
use crate::engine::{Choice, Decision, Question};
use crate::host::{Game, PlayError};

impl Driver<'_> {
    /// Answers the open question in full: a run of picks counts as one.
    pub fn answer(&mut self, decision: &Decision) -> Tried {
        if self.manner == Manner::Prompt {
            return self.follow_guide();
        }
        if matches!(decision.question, Question::Attack(_) | Question::Block(_)) {
            return self.declare_nothing(decision);
        }
        if let Some((answer, game)) = self.first_fit(decision)?
            && (self.needs_answer(&self.game)? || !self.holds_back())
        {
            self.used.push((Some(answer), std::mem::replace(&mut self.game, game)));
            return Ok(());
        }
        if let Some(option) = self.cost_for_next_answer(decision)? {
            return self.take(option);
        }
        if self.manner == Manner::Loose {
            self.used.push((None, self.game.clone()));
        }
        if has_default(&self.game, decision) {
            return self.take_defaults(decision);
        }
        if self.manner != Manner::Strict {
            return self.take_first_options();
        }
        self.game = self.only_answer()?.ok_or_else(|| self.unanswered())?;
        Ok(())
    }

    pub fn unanswered(&self) -> Box<Failure> {
        let question = self.game.prompt().unwrap_or_default();
        let failure =
            self.fail(Kind::Unanswered, format!("no answer fits the question \"{question}\""));
        let unused = self.unused().next().map(|answer| self.answers[answer].span);
        let failure = failure.help(describe_options(&self.game));
        unused
            .into_iter()
            .fold(failure, |failure, at| failure.related(at, "this is not a legal answer"))
    }

    /// The unused answers of the player who is asked.
    pub fn unused(&self) -> impl Iterator<Item = usize> {
        let asked = self.game.decision().map(|open| open.player);
        (0..self.answers.len()).filter(move |answer| {
            !self.is_used(*answer) && self.names.find_player(&self.answers[*answer].player) == asked
        })
    }

    /// The first unused answer that is legal, and the game after it.
    pub fn first_fit(&self, decision: &Decision) -> Tried<Option<(usize, Game)>> {
        // No card's words ask this, so a loose answer is most likely meant for another question.
        let is_formality = self.manner == Manner::Loose
            && decision.options.len() == 1
            && matches!(
                decision.question,
                Question::Way | Question::Cost | Question::OptionalCost | Question::Replacement
            );
        for at in self.unused() {
            let waiting = &self.answers[at];
            let Some(game) = self.fit(waiting, decision).map_err(|error| self.refused(&error))?
            else {
                continue;
            };
            let is_taken = match waiting.sense {
                Sense::Plain => !is_formality,
                Sense::Kept => self.needs_answer(&self.game)?,
                Sense::Stretched => true,
            };
            return Ok(is_taken.then_some((at, game)));
        }
        Ok(None)
    }

    fn fit(&self, waiting: &Waiting, decision: &Decision) -> Result<Option<Game>, PlayError> {
        let fitter = Fitter::new(self.names);
        if let Some(game) = fitter.fit(&self.game, &waiting.answer)? {
            return Ok(Some(game));
        }
        match (waiting.stretched_option(decision), waiting.stretched_order()) {
            (Some(option), _) => after(&self.game, option).map(Some),
            (_, Some(order)) => fitter.fit(&self.game, &order),
            _ => Ok(None),
        }
    }

    /// Whether a strict scenario would have to answer the open question.
    fn needs_answer(&self, game: &Game) -> Tried<bool> {
        let has_default = game.decision().is_none_or(|open| has_default(game, open));
        Ok(!has_default && only_answer(game).map_err(|error| self.refused(&error))?.is_none())
    }

    pub fn note_unanswered(&self, notes: &mut Notes) -> Tried {
        for (_, game) in self.used.iter().filter(|(answer, _)| answer.is_none()) {
            notes.guesses += usize::from(self.needs_answer(game)?);
            notes.unanswered.push((self.span, game.clone()));
        }
        Ok(())
    }

    fn holds_back(&mut self) -> bool {
        if self.next_held == self.held_back.len() {
            self.held_back.push(false);
        }
        self.next_held += 1;
        self.held_back[self.next_held - 1]
    }

    /// Naming what pays a cost also says which of its alternatives is paid.
    fn cost_for_next_answer(&self, decision: &Decision) -> Tried<Option<usize>> {
        if decision.question != Question::Cost || decision.options.len() < 2 {
            return Ok(None);
        }
        let search = || {
            for answer in self.unused().map(|answer| &self.answers[answer].answer) {
                for option in 0..decision.options.len() {
                    let mut game = after(&self.game, option)?;
                    while game.decision().is_some_and(is_forced_announcement) {
                        game.answer(0)?;
                    }
                    let is_choosing = game.decision().is_some_and(|next| {
                        next.question == Question::Choose && next.player == decision.player
                    });
                    if is_choosing && Fitter::new(self.names).fit(&game, answer)?.is_some() {
                        return Ok(Some(option));
                    }
                }
            }
            Ok(None)
        };
        search().map_err(|error| self.refused(&error))
    }

    fn take_defaults(&mut self, first: &Decision) -> Tried {
        loop {
            let Some(decision) = self.question() else { return Ok(()) };
            let declining = [Choice::No, Choice::Done].iter().find_map(|c| offered(&self.game, c));
            self.take(match decision.question {
                Question::Way => 0,
                Question::OptionalCost | Question::Substitute(_) => declining.unwrap_or(0),
                _ => decision.default,
            })?;
            let is_same_creature = self.game.decision().is_some_and(|next| {
                let both = [first.question, next.question];
                next.source == first.source
                    && both.iter().all(|q| matches!(q, Question::AssignDamage(_)))
            });
            if !is_same_creature && !is_mid_run(&self.game) {
                return Ok(());
            }
        }
    }

    /// `yes`, or as many of the first options as are allowed.
    fn take_first_options(&mut self) -> Tried {
        loop {
            let first = open_options(&self.game).iter().position(|option| *option != Choice::Done);
            self.take(offered(&self.game, &Choice::Yes).or(first).unwrap_or(0))?;
            if !is_mid_run(&self.game) {
                return Ok(());
            }
        }
    }

    /// The game after the open question, if that has just one legal answer.
    pub fn only_answer(&self) -> Tried<Option<Game>> {
        only_answer(&self.game).map_err(|error| self.refused(&error))
    }
}

fn is_forced_announcement(decision: &Decision) -> bool {
    decision.options.len() == 1
        && !matches!(decision.question, Question::Choose | Question::Priority)
}

/// Whether the question needs no answer, however many options it has.
pub(super) fn has_default(game: &Game, decision: &Decision) -> bool {
    match decision.question {
        Question::Way
        | Question::OptionalCost
        | Question::Payment
        | Question::OrderTriggers
        | Question::OrderCards
        | Question::Replacement
        | Question::AssignDamage(_)
        | Question::Mulligan
        | Question::Coin
        | Question::Die => true,
        Question::Substitute(_) => offered(game, &Choice::Done).is_some(),
        _ => false,
    }
}

fn only_answer(game: &Game) -> Result<Option<Game>, PlayError> {
    let Some(decision) = game.decision() else { return Ok(None) };
    let Some(pick) = decision.pick else {
        let is_single =
            matches!(&decision.options[..], [only] if !matches!(only, Choice::Numbers(..)));
        return is_single.then(|| after(game, 0)).transpose();
    };
    // A run has one answer if no option can be left out. Only modes can be picked twice.
    let takes_all = pick.least == decision.options.len() && decision.question != Question::Modes;
    let doubtful = if takes_all { &[][..] } else { &decision.options };
    for option in doubtful.iter().filter(|option| **option != Choice::Done) {
        if pick_through(game, Some(option))?.is_none() {
            return Ok(None);
        }
    }
    pick_through(game, None)
}

/// Ends a run, putting off one option for as long as it can. Gives `None` if the run could have
/// ended sooner, or ends without that option.
fn pick_through(game: &Game, mut put_off: Option<&Choice>) -> Result<Option<Game>, PlayError> {
    let mut game = game.clone();
    while let Some(Decision { options, .. }) = game.decision() {
        if options.len() > 1 && options.contains(&Choice::Done) {
            return Ok(None);
        }
        let other = options.iter().position(|option| Some(option) != put_off);
        put_off = put_off.filter(|_| other.is_some());
        game.answer(other.unwrap_or(0))?;
        if !is_mid_run(&game) {
            break;
        }
    }
    Ok(put_off.is_none().then_some(game))
}
