//! Makes formatted scripts that pass `check`, many at a time.

use super::indent::indented;
use super::printed::PrintedCard;
use super::reminders::Reminders;
use super::report::Stop;
use super::script;
use crate::fmt::{format_script, settled};
use crate::host::{Library, LibraryBuilder};
use crate::text::{Diagnostic, Diagnostics};
use rayon::prelude::*;

/// What the name of a script starts with while it is checked. Its place in the batch follows.
const PREFIX: &str = "<imported>/";

const SPELT_OUT: &str = "spelt-out-keyword";

pub(super) struct Translator {
    definitions: LibraryBuilder,
    words: Library,
    reminders: Reminders,
}

impl Translator {
    pub fn new(definitions: LibraryBuilder) -> Result<Translator, Diagnostics> {
        let definitions = definitions.samples(false).without_cards();
        let words = definitions.clone().build()?;
        Ok(Translator { reminders: Reminders::new(&words), words, definitions })
    }

    pub fn scripts(&self, cards: &[PrintedCard]) -> Vec<Result<String, Stop>> {
        let mut scripts: Vec<_> = cards.par_iter().map(|card| self.formatted(card)).collect();
        let named = scripts.iter().enumerate().filter_map(|(at, script)| {
            Some((format!("{PREFIX}{at}"), script.as_ref().ok()?.clone()))
        });
        let problems = self.definitions.clone().preceded_by(named).check();
        for (problem, place) in problems.iter() {
            let at = place.file.strip_prefix(PREFIX).and_then(|at| at.parse::<usize>().ok());
            match at.map(|at| &mut scripts[at]) {
                Some(Ok(script)) if problem.code == SPELT_OUT => allow_spelling_out(script),
                Some(script @ Ok(_)) => *script = Err(refusal(problem, &problems)),
                _ => {}
            }
        }
        scripts
    }

    fn formatted(&self, card: &PrintedCard) -> Result<String, Stop> {
        let script = script::write(card, &self.words)?;
        for face in &card.faces {
            self.reminders.check(face, &script, &self.words).map_err(Stop::Wording)?;
        }
        // The check that follows finds whatever else `format_script` would refuse.
        match indented(&script).or_else(|| settled(&script).ok()) {
            Some(script) => Ok(script),
            None => format_script("", &script).map_err(|it| refusal(&it.list[0], &it)),
        }
    }
}

/// The card says in full what a keyword would, and so does not have the keyword.
fn allow_spelling_out(script: &mut String) {
    let line = format!("  allow {SPELT_OUT}\n");
    if let Some(at) = script.find("\n\n").filter(|_| !script.contains(&line)) {
        script.insert_str(at + 2, &line);
    }
}

fn refusal(problem: &Diagnostic, all: &Diagnostics) -> Stop {
    Stop::Check {
        code: problem.code,
        message: problem.message.clone(),
        excerpt: all.sources.text(problem.span).lines().next().unwrap_or_default().to_owned(),
    }
}
