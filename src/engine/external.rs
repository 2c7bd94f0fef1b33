//! Calls of the host's functions. Like a question, a call stops the game unless its reply is known.

use super::*;
use crate::ir::{ExternId, ExternItem, ExternType};

#[derive(Debug)]
pub(crate) struct HostCall {
    pub function: ExternId,
    pub arguments: Vec<Value>,
    /// The object whose script calls it.
    pub caller: ObjectId,
}

/// Each call replays its step, so their number is bounded apart from the step's other work.
const MOST_CALLS: usize = 1000;

impl Engine<'_> {
    pub(super) fn call_host(&mut self, call: HostCall) -> Run<Value> {
        if self.scratch.supposing {
            return Ok(match self.program[call.function].result {
                Some(ExternType { item: ExternItem::Int, list: false }) => Value::Int(0),
                _ => Value::Nothing,
            });
        }
        if let Some(Reply::Host(result)) = self.replies.get(self.replayed) {
            self.replayed += 1;
            return Ok(result.clone());
        }
        if self.replies.iter().filter(|reply| matches!(reply, Reply::Host(_))).count() >= MOST_CALLS
        {
            return self.fault("one step of the game called its host more than 1,000 times");
        }
        Err(Stop::Call(Box::new(call)))
    }
}
