//! Plays a game to its end in one run, asking a function at each decision.

use super::game::error_of;
use super::record::Entry;
use super::{Game, PlayError};
use crate::engine::{Decision, Engine, Progress, Reply, State, Stop};

/// About as many as a game has, forced ones included.
const USUAL_REPLIES: usize = 1024;
/// Agents can go round an optional loop for ever, and the rules call that no draw (104.4b).
const MOST_DECISIONS: usize = 200_000;

/// Gives an option of the open decision, or `None` to stop there.
type Choose<'a> = &'a mut dyn FnMut(&Game) -> Option<usize>;

impl Game {
    /// Gives the same game as calling `answer` with each choice would, until `choose` gives `None`.
    /// No step is replayed and no snapshot taken, so the game that `choose` sees is slow to answer.
    pub(crate) fn play_through(&mut self, choose: Choose) -> Result<(), PlayError> {
        self.within_budget(choose, Game::run_through)
    }

    pub(crate) fn play_by_answers(&mut self, choose: Choose) -> Result<(), PlayError> {
        self.within_budget(choose, Game::answer_each)
    }

    fn within_budget(
        &mut self,
        choose: Choose,
        play: fn(&mut Game, Choose) -> Result<(), PlayError>,
    ) -> Result<(), PlayError> {
        let mut made = 0;
        play(self, &mut |game| {
            let option = choose(game)?;
            made += usize::from(game.decision()?.options.len() > 1);
            (made <= MOST_DECISIONS).then_some(option)
        })?;
        if made > MOST_DECISIONS {
            let message = format!("the game had not ended after {MOST_DECISIONS} decisions");
            return Err(PlayError::Fault { message, place: None });
        }
        Ok(())
    }

    fn run_through(&mut self, choose: Choose) -> Result<(), PlayError> {
        let library = self.library().clone();
        // A call of the host's functions replays its step, and a trail keeps every position.
        if self.trail().is_some() || !library.catalog().program.externs.is_empty() {
            return self.answer_each(choose);
        }
        if self.decision().is_none() {
            return Ok(());
        }
        let (start, replies, asks) = self.resumption();
        let (start, mut replies) = (start.clone(), replies.to_vec());
        replies.reserve(USUAL_REPLIES);
        let mut shown = self.clone();
        shown.progress_mut().checkpoint = Some(Box::new(start.clone()));
        // The last answer, and how many replies came before it. It is recorded once it has worked.
        let mut pending: Option<(Option<usize>, usize)> = None;
        let mut answer = |state: &mut State, replies: &mut Vec<Reply>, decision: Decision| {
            if let Some((Some(option), _)) = pending.take() {
                shown.record_mut().push(Entry::Answer(option));
            }
            // The engine's state is lent to `shown` and taken back, as a copy would be slow.
            let mut swap = |game: &mut Game, decision| {
                let progress = game.progress_mut();
                std::mem::swap(&mut progress.now, state);
                std::mem::swap(&mut progress.replies, replies);
                std::mem::replace(&mut progress.decision, decision)
            };
            swap(&mut shown, Some(decision));
            let option = choose(&shown);
            let decision = swap(&mut shown, None)?;
            pending = Some((option, replies.len()));
            Reply::to(&decision, option?)
        };
        let mut engine = Engine::new(library.catalog(), start.clone(), asks, replies);
        engine.answerer = Some(&mut answer);
        let stop = engine.play_out();
        let (state, mut replies) = engine.into_parts();
        let Some((option, before)) = pending else { return Err(error_of(stop, &state, &library)) };
        *self = shown;
        if let (Stop::GameOver, Some(option)) = (&stop, option) {
            self.record_mut().push(Entry::Answer(option));
            *self.progress_mut() = Progress::at(state);
            return Ok(());
        }
        // Back to the last decision, from where `answer` fails with its own error.
        replies.truncate(before);
        self.run(&start, replies)?;
        option.map_or(Ok(()), |option| self.answer(option))
    }

    fn answer_each(&mut self, choose: Choose) -> Result<(), PlayError> {
        while let Some(option) = self.decision().and_then(|_| choose(self)) {
            self.answer(option)?;
        }
        Ok(())
    }
}
