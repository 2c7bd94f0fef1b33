//! Reads a position for a host: the set-up lines of a scenario, with or without its heading.

use super::setup::lay_out;
use crate::engine::{Catalog, Position};
use crate::host::Setup;
use crate::scenario::ast::{self, Name, Scenario, Statement};
use crate::scenario::{parse_file, parse_line};
use crate::text::{Diagnostic, Diagnostics, FileId, Sources, Span};

impl Setup {
    /// Starts from a position instead of seats and decks: the set-up lines of a scenario, such as
    /// `A hand "Shock"` and `B life 3`. Its first player is the active one.
    pub fn position(self, lines: impl Into<String>) -> Setup {
        self.position_read_by(lines.into(), read_position)
    }
}

/// `seed` is for a position that has no `seed` line.
fn read_position(text: &str, catalog: &Catalog, seed: u64) -> Result<Position, Diagnostics> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut sources = Sources::default();
    let file = sources.add("position", text.as_str());
    let parsed = parse_file(file, &text);
    let mut scenarios = parsed.scenarios.into_iter();
    let (scenario, mut errors) = match scenarios.next() {
        Some(scenario) => (scenario, parsed.errors),
        None => (bare_lines(file, &text), Vec::new()),
    };
    errors.extend(scenario.errors.iter().cloned());
    let play = scenario.lines.iter().find(|line| !matches!(line.statement, Statement::Setup(_)));
    let extra = play.map(|line| line.span).or(scenarios.next().map(|second| second.span));
    errors.extend(extra.map(|span| {
        Diagnostic::error("scenario-invalid", span, "a position has only set-up lines")
    }));
    let mut statements = scenario.lines.iter().map(|line| &line.statement);
    let has_seed = statements.any(|it| matches!(it, Statement::Setup(ast::Setup::Seed(_))));
    if errors.is_empty() {
        match lay_out(&scenario, catalog) {
            Ok(table) if has_seed => return Ok(table.position),
            Ok(table) => return Ok(Position { seed, ..table.position }),
            Err(failure) => errors.push(failure.diagnostic),
        }
    }
    Err(Diagnostics::new(sources, errors))
}

fn bare_lines(file: FileId, text: &str) -> Scenario {
    let span = Span::new(file, 0, 0);
    let name = Name { text: String::new(), span };
    let mut scenario = Scenario { name, span, lines: Vec::new(), errors: Vec::new() };
    let mut offset = 0;
    for line in text.split('\n') {
        match parse_line(file, offset, line) {
            Ok(line) => scenario.lines.extend(line),
            Err(error) => scenario.errors.push(error),
        }
        offset += line.len() + 1;
    }
    scenario
}
