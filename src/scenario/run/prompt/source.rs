//! Writes a game back into the text of the scenario that it started from.

use super::super::session::Reached;
use super::Playthrough;
use super::transcript::{Start, paragraphs};
use crate::host::PlayError;
use crate::scenario::ast::{Line, Scenario, Setup, Statement};
use crate::scenario::file::closing_brace;
use crate::scenario::{ScenarioFile, Verdict};
use crate::text::{Sources, line_ending};

/// What goes before a line that no longer applies.
const SET_ASIDE: &str = "// was: ";

pub(super) struct Source {
    pub sources: Sources,
    pub scenario: Scenario,
    pub is_resumed: bool,
    pub reached: Reached,
}

impl Playthrough {
    /// The whole file that the game started from, with what has been played written into its
    /// scenario. A game of decks has none.
    ///
    /// # Errors
    ///
    /// As for [`Playthrough::to_scenario`].
    pub fn to_source_file(&self) -> Result<Option<String>, PlayError> {
        let Some(source) = &self.source else { return Ok(None) };
        let (before, after) = source.surroundings();
        Ok(Some(format!("{before}{}{after}", self.continued(source)?)))
    }

    /// The scenario without the others of its file, and with the comments that may be about it.
    pub(super) fn continued_alone(&self, source: &Source) -> Result<String, PlayError> {
        let is_remark = |line: &&str| line.trim().is_empty() || line.trim().starts_with("//");
        let (before, after) = source.surroundings();
        let remarks: usize =
            before.split_inclusive('\n').rev().take_while(is_remark).map(str::len).sum();
        let above = before[before.len() - remarks..].trim_start_matches(['\r', '\n']);
        let mut later = after.split_inclusive('\n');
        let closing = later.next().unwrap_or_default();
        let below = if later.all(|line| is_remark(&line)) { after } else { closing };
        Ok(format!("{above}{}{below}", self.continued(source)?))
    }

    /// From the scenario's first line up to its closing brace. The lines that were played stay as
    /// they are, unless the new moves would change how they are read, as in a loose scenario.
    fn continued(&self, source: &Source) -> Result<String, PlayError> {
        let Reached { offset, moves, checks } = &source.reached;
        let is_setup = |line: &Line| matches!(line.statement, Statement::Setup(_));
        let was_played = |line: &Line| !is_setup(line) && line.span.start < *offset;
        let last = source.scenario.lines.iter().rfind(|line| was_played(line));
        let start = Start { at: *moves, last: last.map(|line| &line.statement), checked: checks };
        let added = self.transcript(&start).ok();
        let text = added.map(|added| source.with(&added, |it| is_setup(it) || was_played(it)));
        if let Some(text) = text.filter(|text| self.is_replayed_by(&format!("{text}}}"))) {
            return Ok(text);
        }
        let checks = checks.iter().chain(&self.checks).cloned().collect();
        let anew = Playthrough { checks, ..self.clone() }.transcript(&Start::default())?;
        let is_loose = |line: &Line| matches!(line.statement, Statement::Setup(Setup::Loose));
        Ok(source.with(&anew, |line| is_setup(line) && !is_loose(line)))
    }

    fn is_replayed_by(&self, text: &str) -> bool {
        let file = ScenarioFile::parse("", text.as_bytes());
        let report = file.scenarios().next().map(|it| it.run(self.game.library()));
        report.is_some_and(|report| {
            report.verdict() == Verdict::Passed
                && report.game().is_some_and(|game| game.is_same_as(&self.game))
        })
    }
}

impl Source {
    fn text(&self) -> &str {
        &self.sources.file(self.scenario.span.file).text
    }

    /// The text before the scenario's first line, and that from its closing brace on.
    fn surroundings(&self) -> (&str, &str) {
        let (text, header) = (self.text(), self.scenario.span.start as usize);
        let start = text[..header].rfind('\n').map_or(0, |at| at + 1);
        (&text[..start], &text[closing_brace(text, header).unwrap_or(text.len())..])
    }

    /// What lies between those, with more lines at its end. A line that is not kept is a comment.
    fn with(&self, added: &[Statement], is_kept: impl Fn(&Line) -> bool) -> String {
        let (whole, (before, after)) = (self.text(), self.surroundings());
        let (mut text, mut from) = (String::new(), before.len());
        for line in self.scenario.lines.iter().filter(|line| !is_kept(line)) {
            let start = line.span.start as usize;
            text.extend([&whole[from..start], SET_ASIDE]);
            from = start;
        }
        let rest = &whole[from..whole.len() - after.len()];
        let unindented = rest.trim_end_matches([' ', '\t']);
        let ending = line_ending(whole);
        text += unindented;
        if !text.ends_with('\n') {
            text += ending;
        }
        text + &paragraphs(added).replace('\n', ending)
    }
}
