//! Writes a game's trail as a scenario.
//!
//! The trail is cut wherever a play line can end. Each stretch is spelt in the plainest way that
//! the runner plays to exactly the same state; where there is none, `picks` lines give its options
//! by number.

use super::super::advance::since;
use super::super::session::Session;
use super::super::{names, run_lines};
use super::Playthrough;
use super::spell::{Speller, Taken, name, symbols};
use crate::engine::{Choice, Question, Status};
use crate::host::{Game, Move, PlayError};
use crate::ir::{EventKind, Step};
use crate::scenario::ast::{self, Check, Line, Play, Standing, Statement, Zone};
use crate::scenario::print::quoted;
use crate::text::Span;
use std::ops::Range;

impl Playthrough {
    /// What has been played, as a scenario that replays to the same position. It has the checks
    /// that held on the way, and ends with checks on life totals, zones and who has won. A game
    /// that was resumed keeps its scenario's own name, lines and comments.
    ///
    /// # Errors
    ///
    /// Some move cannot be written in the format.
    pub fn to_scenario(&self, title: &str) -> Result<String, PlayError> {
        if let Some(source) = self.source.as_ref().filter(|source| source.is_resumed) {
            return self.continued_alone(source);
        }
        let mut lines: Vec<_> = self.setup.iter().cloned().map(Statement::Setup).collect();
        lines.extend(self.transcript(&Start::default())?);
        Ok(format!("scenario {} {{\n{}}}\n", quoted(&name(title)), paragraphs(&lines)))
    }

    pub(super) fn transcript(&self, start: &Start) -> Result<Vec<Statement>, PlayError> {
        Transcript { play: self, end: self.game.moves_made() }.write(start)
    }
}

/// The lines that a transcript follows.
#[derive(Default)]
pub(super) struct Start<'a> {
    /// The number of moves that they make.
    pub at: usize,
    pub last: Option<&'a Statement>,
    /// Their checks, each with the number of moves before it.
    pub checked: &'a [(usize, Check)],
}

/// A blank line comes after the set-up, and before each new turn.
pub(super) fn paragraphs(lines: &[Statement]) -> String {
    let (mut text, mut paragraph) = (String::new(), None);
    for line in lines {
        let turn = match line {
            Statement::Play(Play::GoTo { turn: Some(turn), .. }) => Some(*turn),
            Statement::Setup(_) => None,
            _ => paragraph.or(Some(1)),
        };
        text += if std::mem::replace(&mut paragraph, turn) == turn { "" } else { "\n" };
        text += &format!("  {line}\n");
    }
    text
}

/// Places in the trail are given as the number of moves made.
struct Transcript<'a> {
    play: &'a Playthrough,
    end: usize,
}

impl Transcript<'_> {
    fn game(&self, at: usize) -> &Game {
        self.play.game.moment(at).map_or(&self.play.game, |moment| &moment.before)
    }

    fn made(&self, at: usize) -> Option<&Move> {
        self.play.game.moment(at).map(|moment| &moment.made)
    }

    fn taken(&self, at: usize) -> Option<Taken<'_>> {
        let (game, Move::Answer(option)) = (self.game(at), self.made(at)?) else { return None };
        Some(Taken { game, decision: game.decision()?, option: *option })
    }

    fn all_taken(&self, moves: Range<usize>) -> Vec<Taken<'_>> {
        moves.filter_map(|at| self.taken(at)).collect()
    }

    /// Whether the game waits for a play line here, so that a check changes nothing.
    fn is_at_rest(&self, at: usize) -> bool {
        let open = self.game(at).decision();
        open.is_none_or(|open| matches!(open.question, Question::Priority | Question::Mulligan))
            && !matches!(self.made(at), Some(Move::Edit))
    }

    fn next_cut(&self, from: usize) -> usize {
        let has_own_line = |at| matches!(self.made(at), Some(Move::Concede(_) | Move::Payment(_)));
        let is_cut = |at: &usize| {
            self.is_at_rest(*at)
                || has_own_line(*at)
                || matches!(self.made(*at - 1), Some(Move::Payment(_)))
        };
        (from + 1..self.end).find(is_cut).unwrap_or(self.end)
    }

    fn write(&self, start: &Start) -> Result<Vec<Statement>, PlayError> {
        let last_rest = (0..=self.end).rev().find(|at| self.is_at_rest(*at));
        let mut checks: Vec<_> =
            self.play.checks.iter().filter(|(at, _)| self.is_at_rest(*at)).cloned().collect();
        if let Some(at) = last_rest {
            let is_new = |check: &Check| {
                checks
                    .iter()
                    .chain(start.checked)
                    .all(|(place, made)| *place != at || made.to_string() != check.to_string())
            };
            let closing: Vec<_> =
                closing_checks(self.game(at)).into_iter().filter(is_new).collect();
            checks.extend(closing.into_iter().map(|check| (at, check)));
        }
        let (mut lines, mut at) = (Vec::new(), start.at);
        loop {
            let here = checks.iter().filter(|(place, _)| *place == at);
            lines.extend(here.map(|(_, check)| Statement::Expect(check.clone())));
            if at == self.end {
                return Ok(lines);
            }
            let limit = checks.iter().map(|(place, _)| *place).filter(|place| *place > at).min();
            let (more, next) = self
                .stretch(at, limit.unwrap_or(self.end), lines.last().or(start.last))
                .ok_or_else(|| {
                    let turn = self.game(at).turn();
                    PlayError::Illegal(format!("a move of turn {turn} cannot be written as a line"))
                })?;
            lines.extend(more);
            at = next;
        }
    }

    /// The next lines, and where they end.
    fn stretch(
        &self,
        from: usize,
        limit: usize,
        last: Option<&Statement>,
    ) -> Option<(Vec<Statement>, usize)> {
        let attempt = |to: usize, spell: &dyn Fn(Speller) -> Option<Vec<Statement>>| {
            let styles = [(false, false), (true, false), (false, true), (true, true)];
            styles.into_iter().find_map(|(is_precise, is_complete)| {
                let lines = spell(Speller { names: &self.play.names, is_precise, is_complete })?;
                (stands_apart(last, lines.first()?) && self.replays(&lines, from..to))
                    .then_some((lines, to))
            })
        };
        let with_answers = |to: usize, play: &dyn Fn(Speller) -> Play| {
            attempt(to, &|speller| {
                let answers = speller.answers(&self.all_taken(from..to));
                Some([Statement::Play(play(speller))].into_iter().chain(answers).collect())
            })
        };
        let next = self.next_cut(from);
        let rests = self.passes_from(from, limit);
        let after_passes = rests.last().copied().unwrap_or(from);
        let found = match self.made(from)? {
            Move::Concede(player) => with_answers(next, &|s| Play::Concede(s.player(*player))),
            Move::Mana(player, mana) => with_answers(next, &|s| Play::Mana {
                player: s.player(*player),
                mana: symbols(mana),
            }),
            Move::Payment(manual) => with_answers(next, &|_| Play::Payment { manual: *manual }),
            Move::Edit => None,
            Move::Answer(_) => {
                let first = self.taken(from)?;
                let player = first.decision.on_behalf_of;
                let deed_ends = self.next_cut(after_passes);
                let deed = || {
                    (after_passes < limit).then(|| {
                        attempt(deed_ends, &|s| self.deed(s, from, after_passes..deed_ends))
                    })?
                };
                match (first.decision.question, first.choice()) {
                    (Question::Mulligan, Choice::Yes) => {
                        with_answers(next, &|s| Play::Mulligan(s.player(player)))
                    }
                    (Question::Mulligan, _) => {
                        with_answers(next, &|s| Play::Keep(s.player(player)))
                    }
                    (Question::Priority, Choice::Pass) => deed()
                        .or_else(|| {
                            self.journeys(from, &rests)
                                .into_iter()
                                .find_map(|(to, play)| with_answers(to, &|_| play.clone()))
                        })
                        .or_else(|| with_answers(next, &|s| Play::Pass(s.player(player)))),
                    _ => deed().or_else(|| {
                        attempt(next, &|s| Some(s.answers(&self.all_taken(from..next))))
                    }),
                }
            }
        };
        found.or_else(|| attempt(next, &|speller| Some(self.picks(speller, from..next))))
    }

    /// The places at which players rest, for as long as they only pass and declare nothing.
    fn passes_from(&self, mut at: usize, limit: usize) -> Vec<usize> {
        let mut rests = Vec::new();
        while at < limit && self.taken(at).is_some_and(|taken| *taken.choice() == Choice::Pass) {
            let next = self.next_cut(at);
            if !self.is_at_rest(next)
                || self.all_taken(at..next).iter().any(|t| t.declared().is_some())
            {
                break;
            }
            rests.push(next);
            at = next;
        }
        rests
    }

    /// The action or the declaration in `moves`, if its line also stands for the passes since `from`.
    fn deed(&self, speller: Speller, from: usize, moves: Range<usize>) -> Option<Vec<Statement>> {
        let (before, then) = (self.game(from), self.game(moves.start));
        let taken = self.all_taken(moves.clone());
        if taken.iter().any(|taken| taken.declared().is_some()) {
            let is_near = before.turn() == then.turn() && before.state().stack.is_empty();
            return is_near.then(|| {
                speller.declaration(&self.all_taken(from..moves.end), self.game(moves.end))
            });
        }
        let first = self
            .taken(moves.start)
            .filter(|first| first.decision.question == Question::Priority)?;
        let is_uneventful = before.state().history.len() == then.state().history.len();
        speller.action(first, &taken[1..]).filter(|_| is_uneventful)
    }

    /// The `resolve` and `go to` lines that may stand for some passes, with their ends, best first.
    fn journeys(&self, from: usize, rests: &[usize]) -> Vec<(usize, Play)> {
        let (start, mut journeys) = (self.game(from), Vec::new());
        let Some(last) = rests.last().map(|last| self.game(*last)) else { return journeys };
        let first_where =
            |test: &dyn Fn(&Game) -> bool| rests.iter().copied().find(|at| test(self.game(*at)));
        if !start.state().stack.is_empty() {
            let resolved = |game: &Game| {
                since(game, start.state().history.len())
                    .filter(|e| e.kind == EventKind::RESOLVES)
                    .count()
            };
            journeys.extend(
                first_where(&|game| game.state().stack.is_empty())
                    .map(|to| (to, Play::Resolve(None))),
            );
            for count in [resolved(last), 1].into_iter().filter(|count| *count > 0) {
                let to = first_where(&|game| resolved(game) == count);
                journeys.extend(to.map(|to| (to, Play::Resolve(Some(count as u32)))));
            }
            return journeys;
        }
        let place = |game: &Game| (game.turn(), game.step());
        // A declaration's own line goes on from the start of its turn's main phase.
        let is_combat = (Step::BeginCombat..=Step::Attackers).contains(&last.step());
        let main =
            (is_combat && last.turn() > start.turn()).then_some((last.turn(), Step::FirstMain));
        let places = main
            .into_iter()
            .chain([place(last)])
            .chain(first_where(&|game| place(game) != place(start)).map(|at| place(self.game(at))));
        for (turn, step) in places.filter(|aim| *aim != place(start)) {
            let to = first_where(&|game| place(game) == (turn, step));
            let turn = (turn != start.turn()).then_some(turn);
            journeys.extend(
                to.zip(written_step(step)).map(|(to, step)| (to, Play::GoTo { turn, step })),
            );
        }
        journeys
    }

    fn picks(&self, speller: Speller, moves: Range<usize>) -> Vec<Statement> {
        let line = |taken: Taken| {
            Statement::Play(Play::Pick {
                player: speller.player(taken.decision.player),
                option: taken.option as u32 + 1,
            })
        };
        self.all_taken(moves).into_iter().map(line).collect()
    }

    fn replays(&self, statements: &[Statement], moves: Range<usize>) -> bool {
        let line =
            |statement: &Statement| Line { statement: statement.clone(), span: Span::default() };
        let mut session = Session::at(self.game(moves.start), &self.play.names);
        let wanted = self.game(moves.end);
        run_lines(&mut session, &statements.iter().map(line).collect::<Vec<_>>()).is_ok()
            && session.game.is_same_as(wanted)
    }
}

/// Whether a line would be read as the start of something new, and not as more of the last.
fn stands_apart(last: Option<&Statement>, next: &Statement) -> bool {
    last.is_none_or(|last| matches!(next, Statement::Play(_)) && !last.declares_with(next))
}

fn written_step(step: Step) -> Option<ast::Step> {
    use ast::Step::*;
    [Upkeep, Draw, Main, Combat, Attackers, Blockers, Damage, EndCombat, Main2, End]
        .into_iter()
        .find(|written| names::step(*written) == step)
}

fn closing_checks(game: &Game) -> Vec<Check> {
    let mut checks = Vec::new();
    for view in game.players() {
        let player = || name(view.name());
        checks
            .extend(i32::try_from(view.life()).map(|life| Check::Life { player: player(), life }));
        for zone in [Zone::Battlefield, Zone::Hand, Zone::Graveyard] {
            let count = view.zone(names::zone(zone)).count() as u32;
            checks.push(Check::Count { player: Some(player()), zone, count, card: None });
        }
        let standing = match game.state().player(view.id()).status {
            Status::Playing => continue,
            Status::Won => Standing::Won,
            Status::Lost => Standing::Lost,
        };
        checks.push(Check::Standing { player: player(), standing });
    }
    checks
}
