//! Makes formatted scripts that pass `check`, many at a time.

use super::indent::indented;
use super::printed::PrintedCard;
use super::report::Stop;
use super::script;
use crate::fmt::{format_script, settled};
use crate::host::{Library, LibraryBuilder};
use crate::text::{Diagnostic, Diagnostics};
use rayon::prelude::*;

/// What the name of a script starts with while it is checked. Its place in the batch follows.
const PREFIX: &str = "<imported>/";

pub(super) struct Translator {
    definitions: LibraryBuilder,
    words: Library,
}

impl Translator {
    pub fn new(definitions: LibraryBuilder) -> Result<Translator, Diagnostics> {
        let definitions = definitions.samples(false).without_cards();
        Ok(Translator { words: definitions.clone().build()?, definitions })
    }

    pub fn scripts(&self, cards: &[PrintedCard]) -> Vec<Result<String, Stop>> {
        let mut scripts: Vec<_> = cards.par_iter().map(|card| self.formatted(card)).collect();
        let named = scripts.iter().enumerate().filter_map(|(at, script)| {
            Some((format!("{PREFIX}{at}"), script.as_ref().ok()?.clone()))
        });
        let problems = self.definitions.clone().preceded_by(named).check();
        for (problem, place) in problems.iter() {
            let at = place.file.strip_prefix(PREFIX).and_then(|at| at.parse::<usize>().ok());
            if let Some(script) = at.map(|at| &mut scripts[at]).filter(|it| it.is_ok()) {
                *script = Err(refusal(problem, &problems));
            }
        }
        scripts
    }

    fn formatted(&self, card: &PrintedCard) -> Result<String, Stop> {
        let script = script::write(card, &self.words)?;
        // The check that follows finds whatever else `format_script` would refuse.
        match indented(&script).or_else(|| settled(&script).ok()) {
            Some(script) => Ok(script),
            None => format_script("", &script).map_err(|it| refusal(&it.list[0], &it)),
        }
    }
}

fn refusal(problem: &Diagnostic, all: &Diagnostics) -> Stop {
    Stop::Check {
        code: problem.code,
        message: problem.message.clone(),
        excerpt: all.sources.text(problem.span).lines().next().unwrap_or_default().to_owned(),
    }
}
