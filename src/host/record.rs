//! What a game is replayed from: its first position, and all that has reached it from outside.

use super::{Library, PlayError, Value};
use crate::engine::{Asks, HostCall, PlayerId, Position, Reply, State};
use std::sync::Arc;

/// Forks share the entries that they have in common.
#[derive(Clone)]
pub(super) struct Record {
    pub origin: Arc<Origin>,
    latest: Option<Arc<Link>>,
    /// The answers since then. Most wait here, so that an answer seldom allocates.
    recent: Answers,
    calls: usize,
}

#[derive(Clone, Copy, Default)]
struct Answers {
    options: [u8; 31],
    count: u8,
}

impl Answers {
    fn newest_first(&self) -> impl Iterator<Item = Entry> {
        self.options[..self.count.into()].iter().rev().map(|option| Entry::Answer((*option).into()))
    }
}

pub(super) struct Origin {
    pub position: Position,
    pub asks: Asks,
    /// While a game is being replayed, what the host's functions gave the first time.
    pub results: Option<Vec<(String, Value)>>,
    /// How it differs from the game whose save it was opened from.
    pub notice: Option<String>,
}

impl Origin {
    pub fn new(position: Position, asks: Asks) -> Origin {
        Origin { position, asks, results: None, notice: None }
    }
}

#[derive(Clone)]
pub(super) enum Entry {
    /// The index of an option.
    Answer(usize),
    Concede(PlayerId),
    Resample(PlayerId, u64),
    /// The name of a host's function, and what it gave.
    Called(Arc<(String, Value)>),
    /// A change that only a scenario can make, and that no save holds.
    Edit,
}

struct Link {
    /// The answers between the earlier link and this entry.
    answers: Answers,
    entry: Entry,
    earlier: Option<Arc<Link>>,
}

/// Dropping each link from within the next would overflow the stack in a long game.
impl Drop for Link {
    fn drop(&mut self) {
        while let Some(mut link) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = link.earlier.take();
        }
    }
}

impl Record {
    pub fn new(origin: Origin) -> Record {
        Record { origin: Arc::new(origin), latest: None, recent: Answers::default(), calls: 0 }
    }

    pub fn push(&mut self, entry: Entry) {
        if let Entry::Answer(option) = entry
            && let Ok(option) = u8::try_from(option)
            && let Some(slot) = self.recent.options.get_mut(usize::from(self.recent.count))
        {
            *slot = option;
            self.recent.count += 1;
            return;
        }
        let (answers, earlier) = (std::mem::take(&mut self.recent), self.latest.take());
        self.latest = Some(Arc::new(Link { answers, entry, earlier }));
    }

    /// Oldest first.
    pub fn entries(&self) -> Vec<Entry> {
        let links = std::iter::successors(self.latest.as_deref(), |link| link.earlier.as_deref());
        let mut entries: Vec<_> = self.recent.newest_first().collect();
        for link in links {
            entries.push(link.entry.clone());
            entries.extend(link.answers.newest_first());
        }
        entries.reverse();
        entries
    }

    /// Answers a script's call, and notes the result.
    pub fn call(
        &mut self,
        call: &HostCall,
        state: &State,
        library: &Library,
    ) -> Result<Reply, PlayError> {
        let name = &library.catalog().program[call.function].name;
        let result = match self.origin.results.as_ref().map(|all| all.get(self.calls)) {
            None => library.call(call),
            Some(Some((called, result))) if called == name => Ok(result.clone()),
            Some(_) => Err("the save holds no result of this call".to_owned()),
        };
        let (reply, result) = result
            .and_then(|result| Ok((library.accept(call, &result, state)?, result)))
            .map_err(|cause| library.failure_of(call, &cause, state))?;
        self.calls += 1;
        self.push(Entry::Called(Arc::new((name.clone(), result))));
        Ok(Reply::Host(reply))
    }

    /// From here on the host is called again. Says whether every recorded result was used.
    pub fn end_replay(&mut self, notice: Option<String>) -> bool {
        let Origin { position, asks, results, .. } = &*self.origin;
        let all_used = results.as_ref().is_none_or(|all| all.len() == self.calls);
        self.origin = Arc::new(Origin { notice, ..Origin::new(position.clone(), *asks) });
        all_used
    }
}
