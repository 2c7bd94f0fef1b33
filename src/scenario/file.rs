//! Groups a file's lines into scenarios, so that a fault in one leaves the others whole.

use super::ast::{Line, Name, Scenario, ScenarioFile, Statement};
use super::explain::syntax_error;
use super::parse::{Grammar, Origin, Parts, QUOTES, Rule, parse_line};
use crate::text::{FileId, Span, suggest};
use pest::Parser;

/// Reads every scenario in a file. Each carries the faults found within it.
pub(crate) fn parse_file(file: FileId, text: &str) -> ScenarioFile {
    let mut reader = Reader::default();
    let mut offset = 0;
    for line in text.split(['\n', '\r']) {
        if Grammar::parse(Rule::blank, line).is_err() {
            reader.read(Origin { file, offset }, line);
        }
        offset += line.len() + 1;
    }
    reader.abandon_open();
    reader.done
}

/// Where the `}` is of the faultless scenario that starts at an offset.
pub(super) fn closing_brace(text: &str, mut offset: usize) -> Option<usize> {
    for line in text.get(offset..)?.split_inclusive('\n') {
        let rules = [Rule::header, Rule::opening, Rule::closing].into_iter();
        let mut parts = rules.filter_map(|rule| Grammar::parse(rule, line).ok()).flatten();
        if let Some(brace) = parts.find(|part| part.as_rule() == Rule::close_brace) {
            return Some(offset + brace.as_span().start());
        }
        offset += line.len();
    }
    None
}

#[derive(Default)]
struct Reader {
    done: ScenarioFile,
    open: Option<Open>,
    /// A run of stray lines is reported once.
    straying: bool,
}

struct Open {
    scenario: Scenario,
    awaits_brace: bool,
    /// The line that ended the set-up.
    first_play: Option<Span>,
}

impl Reader {
    fn read(&mut self, origin: Origin, text: &str) {
        let content = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = text.find(content).unwrap_or(0);
        let span = origin.span(start, start + content.len());
        if is_header(content) {
            return self.begin(origin, text, span);
        }
        let Some(open) = &mut self.open else {
            if !std::mem::replace(&mut self.straying, true) {
                let error = syntax_error(span, "this line is outside any scenario")
                    .with_help("a scenario starts with `scenario \"name\" {`, a comment with `//`");
                self.done.errors.push(error);
            }
            return;
        };
        if std::mem::take(&mut open.awaits_brace) {
            if let Ok(mut parts) = Parts::parse(Rule::opening, origin, text) {
                parts.eat(Rule::open_brace);
                if parts.eat(Rule::close_brace) {
                    self.close();
                }
                return;
            }
            let error = syntax_error(open.scenario.span, "expected `{` after the scenario's name");
            open.scenario.errors.push(error);
        }
        if content.starts_with('}') {
            open.scenario.errors.extend(Parts::parse(Rule::closing, origin, text).err());
            return self.close();
        }
        match parse_line(origin.file, origin.offset, text) {
            Ok(Some(line)) => open.add(line),
            Ok(None) => {}
            Err(error) => open.scenario.errors.push(error),
        }
    }

    fn begin(&mut self, origin: Origin, text: &str, span: Span) {
        self.abandon_open();
        self.straying = false;
        let mut errors = Vec::new();
        let (name, awaits_brace, closed) = match Parts::parse(Rule::header, origin, text) {
            Ok(mut parts) => {
                parts.eat(Rule::kw_scenario);
                (parts.name(), !parts.eat(Rule::open_brace), parts.eat(Rule::close_brace))
            }
            Err(error) => {
                errors.push(error);
                let guess = text.split(QUOTES).nth(1).unwrap_or(text).trim();
                (Name { text: guess.to_owned(), span }, false, text.trim_end().ends_with('}'))
            }
        };
        let scenario = Scenario { name, span, lines: Vec::new(), errors };
        self.open = Some(Open { scenario, awaits_brace, first_play: None });
        if closed {
            self.close();
        }
    }

    fn close(&mut self) {
        self.done.scenarios.extend(self.open.take().map(|open| open.scenario));
    }

    fn abandon_open(&mut self) {
        if let Some(Open { scenario, .. }) = &mut self.open {
            let error = syntax_error(scenario.span, "this scenario has no closing `}`")
                .with_help("end it with `}` on a line of its own");
            scenario.errors.push(error);
        }
        self.close();
    }
}

/// A misspelt or malformed header still starts a scenario, which then fails in its own name.
fn is_header(content: &str) -> bool {
    let (first, rest) =
        content.split_at(content.find(|c: char| !c.is_alphanumeric()).unwrap_or(content.len()));
    first == "scenario"
        || rest.trim_start().starts_with(QUOTES) && suggest(first, ["scenario"]).is_some()
}

impl Open {
    fn add(&mut self, line: Line) {
        match (&line.statement, self.first_play) {
            (Statement::Setup(_), Some(first_play)) => {
                let error = syntax_error(line.span, "set-up lines come before play and checks")
                    .with_related(first_play, "the set-up ended here");
                return self.scenario.errors.push(error);
            }
            // Answers do not end the set-up: in a loose scenario they may stand anywhere.
            (Statement::Play(_) | Statement::Expect(_), None) => self.first_play = Some(line.span),
            _ => {}
        }
        self.scenario.lines.push(line);
    }
}
