//! Plays a scenario on the same decisions that any host gets.
//!
//! A [`Session`] takes one play line at a time, with its answers, and does all of it or none. A
//! `Driver` moves the game through that line. A question that is left open comes back as a failure
//! that holds the game at that question, so `prompt` can ask a person and give the line again.

mod actions;
mod advance;
mod announce;
mod answers;
mod checks;
mod combat;
mod driver;
mod failure;
mod fit;
mod goal;
mod loose;
mod names;
mod position;
mod prompt;
mod redundant;
mod session;
mod setup;
mod vet;

pub(crate) use failure::Kind;
pub use prompt::{Offer, Playthrough};
pub(crate) use vet::vet;

use super::ast::{Line, Scenario, Statement};
use crate::host::{Game, Library};
use failure::{Failure, Tried};
use loose::Sense;
use session::{Session, Waiting};

/// Gives the game as the scenario left it.
pub(crate) fn run(scenario: &Scenario, library: &Library) -> Tried<Game> {
    let mut session = Session::start(scenario, library)?;
    if session.is_loose() {
        return loose::run(scenario, library);
    }
    run_lines(&mut session, &scenario.lines)?;
    session.finish()
}

fn answers_of(scenario: &Scenario) -> Tried<Vec<Waiting>> {
    gather(&scenario.lines.iter().filter(|line| is_answer(line)).collect::<Vec<_>>())
}

/// Does all but the set-up lines. A failure leaves the session before the line that failed.
fn run_lines(session: &mut Session, lines: &[Line]) -> Tried {
    let mut lines: Vec<_> =
        lines.iter().filter(|line| !matches!(line.statement, Statement::Setup(_))).collect();
    if session.is_loose() {
        let answers;
        (answers, lines) = lines.into_iter().partition(|line| is_answer(line));
        session.supply(session.reading.reword(gather(&answers)?))?;
    }
    let mut rest = &lines[..];
    // Answers before the first play line are for the questions of the first step.
    let opening = take_while(&mut rest, is_answer);
    if let Some(first) = opening.first() {
        session.supply(gather(opening)?)?;
        session.settle(first.span)?;
    }
    while let Some(line) = rest.first() {
        session.reach(line.span.start);
        match &line.statement {
            Statement::Expect(check) => {
                session.expect(check, line.span)?;
                session.reached.checks.push((session.game.moves_made(), check.clone()));
                rest = &rest[1..];
            }
            Statement::Play(_) => {
                let pairs = rest.windows(2);
                let count = 1 + pairs
                    .take_while(|it| it[0].statement.declares_with(&it[1].statement))
                    .count();
                let plays;
                (plays, rest) = rest.split_at(count);
                session.supply(gather(take_while(&mut rest, is_answer))?)?;
                session.play(plays)?;
            }
            _ => {
                let failure = Failure::invalid(line.span, "this line does not follow a play line");
                return Err(failure.help("put answers directly after the line that asks for them"));
            }
        }
    }
    session.reach(u32::MAX);
    Ok(())
}

fn take_while<'a, 'b>(rest: &mut &'a [&'b Line], test: fn(&Line) -> bool) -> &'a [&'b Line] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|line| test(line)).count());
    taken
}

fn is_answer(line: &Line) -> bool {
    matches!(line.statement, Statement::Answer { .. } | Statement::Meanwhile(_))
}

/// Joins each answer with the `meanwhile` lines before it.
fn gather(lines: &[&Line]) -> Tried<Vec<Waiting>> {
    let (mut answers, mut meanwhile) = (Vec::new(), Vec::new());
    for Line { statement, span } in lines.iter().copied().cloned() {
        match statement {
            Statement::Meanwhile(check) => meanwhile.push((check, span)),
            Statement::Answer { player, answer } => {
                let meanwhile = std::mem::take(&mut meanwhile);
                answers.push(Waiting { player, answer, span, meanwhile, sense: Sense::Plain });
            }
            _ => {}
        }
    }
    match meanwhile.first() {
        Some((_, span)) => Err(Failure::invalid(*span, "no answer follows this `meanwhile`")
            .help("it is checked at the question that takes the next answer, so give that answer")),
        None => Ok(answers),
    }
}
