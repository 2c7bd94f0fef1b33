//! Runs step after step, and keeps what the step that asks can be replayed from.

use super::*;
use std::borrow::Cow;

/// Where a game has stopped.
#[derive(Clone)]
pub(crate) struct Progress {
    /// The state when the open step began, unless that is `now`.
    pub checkpoint: Option<Box<State>>,
    /// The replies given since.
    pub replies: Vec<Reply>,
    pub now: State,
    pub decision: Option<Decision>,
}

impl Progress {
    pub fn at(now: State) -> Progress {
        Progress { checkpoint: None, replies: Vec::new(), now, decision: None }
    }

    pub fn checkpoint(&self) -> &State {
        self.checkpoint.as_deref().unwrap_or(&self.now)
    }

    /// The replies so far, and one more.
    pub fn replies_and(&self, reply: Reply) -> Vec<Reply> {
        let mut replies = Vec::with_capacity(self.replies.len() + 16);
        replies.extend_from_slice(&self.replies);
        replies.push(reply);
        replies
    }
}

/// What the caller of `Engine::run_from` does along the way.
pub(crate) trait Driver {
    type Error;

    /// After each step. With false, the run stops there.
    fn goes_on(&mut self, _engine: &mut Engine) -> bool {
        true
    }

    fn call(&mut self, call: &HostCall, state: &State) -> Result<Reply, Self::Error>;

    fn fail(&mut self, stop: Stop, state: &State) -> Self::Error;
}

impl<'a> Engine<'a> {
    /// Replays from a checkpoint, and goes on until the rules need an answer.
    ///
    /// A snapshot makes the next changes copy what they touch, so one is taken only before a step
    /// that is likely to ask. If another does ask, the run is repeated with one before every step.
    pub fn run_from<D: Driver>(
        catalog: &'a Catalog,
        asks: Asks,
        (start, replies): (&State, Vec<Reply>),
        driver: &mut D,
    ) -> Result<Progress, D::Error> {
        let mut engine = Engine::new(catalog, start.clone(), asks, replies);
        let mut checkpoint = Cow::Borrowed(start);
        let (mut is_current, mut is_careful) = (true, false);
        let decision = loop {
            let is_untouched = engine.is_live();
            let call = match engine.step() {
                Ok(()) => {
                    is_current = is_careful || engine.next_step_may_ask();

                    if is_current {
                        engine.begin_step();
                        checkpoint = Cow::Owned(engine.state.clone());
                    }
                    if driver.goes_on(&mut engine) { continue } else { break None }
                }
                Err(Stop::GameOver) => break None,
                // Offering priority changes nothing, so the state is its own checkpoint.
                Err(Stop::Ask(open)) if is_untouched && open.question == Question::Priority => {
                    return Ok(Progress { decision: Some(*open), ..Progress::at(engine.state) });
                }
                Err(Stop::Ask(open)) if is_current => break Some(*open),
                Err(Stop::Call(call)) if is_current => Some(driver.call(&call, &engine.state)?),
                Err(Stop::Ask(_) | Stop::Call(_)) => None,
                Err(stop) => return Err(driver.fail(stop, &engine.state)),
            };
            let mut replies = std::mem::take(&mut engine.replies);
            replies.extend(call);
            engine = Engine::new(catalog, State::clone(&checkpoint), asks, replies);
            (is_current, is_careful) = (true, true);
        };
        if decision.is_none() {
            return Ok(Progress::at(engine.state));
        }
        let checkpoint = Some(Box::new(checkpoint.into_owned()));
        Ok(Progress { checkpoint, replies: engine.replies, now: engine.state, decision })
    }

    /// Plays to the end with an answerer, and takes no snapshot.
    pub fn play_out(&mut self) -> Stop {
        loop {
            if let Err(stop) = self.step() {
                return stop;
            }
        }
    }

    /// Has the player with priority pass unasked, which spares listing what they could do.
    pub fn pass_unasked(&mut self) {
        if self.is_live() {
            self.replies.push(Reply::Forced(Choice::Pass));
        }
    }
}
