//! Spells a stretch of moves as play lines and answers. The result is a guess, to be tried.

use super::super::actions::{completes, object_of};
use super::super::advance::since;
use super::super::answers::has_default;
use super::super::fit::matching_things;
use super::super::names::{self, Names};
use crate::engine::{Choice, Decision, ObjectId, PlayerId, Question, Thing, Way};
use crate::host::{Game, is_ability};
use crate::ir::{Color, Manner, Symbol};
use crate::scenario::ast::{self, Action, Announcement, Answer, Name, Play, Statement};

/// A decision that was taken.
#[derive(Clone, Copy)]
pub(super) struct Taken<'a> {
    pub game: &'a Game,
    pub decision: &'a Decision,
    pub option: usize,
}

impl<'a> Taken<'a> {
    pub fn choice(&self) -> &'a Choice {
        &self.decision.options[self.option]
    }

    /// The creature that it declares as an attacker or a blocker, and against what.
    pub fn declared(&self) -> Option<(ObjectId, Thing)> {
        match (self.decision.question, self.choice()) {
            (Question::Attack(id) | Question::Block(id), Choice::Thing(foe)) => Some((id, *foe)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Speller<'a> {
    pub names: &'a Names,
    /// Say whose each object is, and which of its name, even where that seems needless.
    pub is_precise: bool,
    /// Write even the answers that the format does not need.
    pub is_complete: bool,
}

pub(super) fn name(text: &str) -> Name {
    Name { text: text.to_owned(), ..Name::default() }
}

pub(super) fn label<'a>(game: &Game, names: &'a Names, id: ObjectId) -> Option<&'a str> {
    let identity = game.state().object(id).identity;
    names.labels.iter().find(|(_, card)| **card == identity).map(|(label, _)| label.as_str())
}

fn word(text: &str) -> ast::Thing {
    ast::Thing::Named { player: None, name: name(text), nth: None }
}

fn symbol(color: Color) -> Option<ast::Mana> {
    use ast::Mana::*;
    [White, Blue, Black, Red, Green, Colorless]
        .into_iter()
        .find(|mana| names::color(*mana) == color)
}

pub(super) fn symbols(mana: &crate::ir::Mana) -> Vec<ast::Mana> {
    let plain = mana.symbols().filter_map(|(kind, count)| match kind {
        Symbol::Plain(color) => Some(std::iter::repeat_n(symbol(color)?, count as usize)),
        _ => None,
    });
    plain.flatten().collect()
}

fn keyword(game: &Game, way: Way) -> Option<&str> {
    way.keywords.outer.or(way.keywords.inner).map(|id| game.library().catalog().keyword_name(id))
}

impl Speller<'_> {
    pub fn player(&self, id: PlayerId) -> Name {
        name(&self.names.players[id.seat()])
    }

    /// The shortest name for a thing that means none of its rivals before it.
    fn thing(&self, game: &Game, thing: Thing, face: Option<u8>, rivals: &[Thing]) -> ast::Thing {
        let id = match thing {
            Thing::Player(player) => return ast::Thing::Bare(self.player(player)),
            Thing::Object(id) => id,
        };
        if let Some(label) =
            label(game, self.names, id).filter(|_| face.is_none() && !self.is_precise)
        {
            return ast::Thing::Bare(name(label));
        }
        let object = game.view(id);
        let printed = game.state().object(id).printed.name.as_deref();
        let text = face.map_or_else(
            || object.name().or(printed).unwrap_or_default().to_owned(),
            |face| game.face_name(id, face),
        );
        let written = |is_owned: bool, nth| ast::Thing::Named {
            player: is_owned.then(|| self.player(object.controller())),
            name: name(&text),
            nth,
        };
        let rank = Some(object.rank_among_namesakes().0 as u32).filter(|rank| *rank > 0);
        let matcher = self.names.matcher(game);
        let is_clear = |form: &ast::Thing| {
            let is_meant = |rival: &Thing| match rival {
                Thing::Object(other) => *other < id && matcher.means_card(form, *other),
                Thing::Player(_) => false,
            };
            !self.is_precise && !rivals.iter().any(is_meant)
        };
        let short = [written(false, None), written(true, None), written(false, rank)];
        short.into_iter().find(is_clear).unwrap_or_else(|| written(true, rank))
    }

    /// Names a thing among the options of a decision.
    fn option(&self, taken: Taken, thing: Thing, face: Option<u8>) -> ast::Thing {
        let rivals = taken.decision.options.iter().filter_map(|option| match option {
            Choice::Thing(thing) => Some(*thing),
            Choice::Ability { source, .. } => Some(Thing::Object(*source)),
            _ => object_of(option).map(Thing::Object),
        });
        self.thing(taken.game, thing, face, &rivals.collect::<Vec<_>>())
    }

    /// The line of an action, and the answers to what its clauses do not cover.
    pub fn action(&self, first: Taken, later: &[Taken]) -> Option<Vec<Statement>> {
        let (game, player) = (first.game, first.decision.on_behalf_of);
        let object = object_of(first.choice())?;
        let (mut how, mut face, mut is_special) = (Announcement::default(), None, false);
        let mut is_turned_up = false;
        match *first.choice() {
            Choice::Activate { index, .. } => {
                let manners = game.manners(object);
                let (manner, keywords) = *manners.get(usize::from(index))?;
                let keyword = keywords
                    .outer
                    .or(keywords.inner)
                    .map(|id| game.library().catalog().keyword_name(id));
                let is_alone = manners.iter().filter(|(_, other)| *other == keywords).count() == 1;
                is_special = !is_ability(manner);
                is_turned_up = manner == Manner::FaceDown || is_special && keyword.is_none();
                match keyword.filter(|_| is_special || is_alone) {
                    Some(keyword) => how.using.push(name(keyword)),
                    None if manners.len() == 1 => {}
                    None => {
                        let earlier = manners[..=usize::from(index)].iter();
                        how.ability = Some(earlier.filter(|(m, _)| is_ability(*m)).count() as u32);
                    }
                }
            }
            Choice::Play { face: played, .. } => {
                (face, is_special) = (Some(played).filter(|face| *face > 0), true);
            }
            _ => {}
        }
        let (mut mark, mut is_announcing) = (game.state().history.len(), !is_special);
        let mut unsaid = Vec::new();
        for taken in later {
            is_announcing &= !since(taken.game, mark).any(|event| completes(event, first.choice()));
            mark = taken.game.state().history.len().min(mark);
            let is_own = is_announcing && taken.decision.on_behalf_of == player;
            if !(is_own && self.clause(*taken, &mut how, &mut face)) {
                unsaid.push(*taken);
            }
        }
        let written = self.option(first, Thing::Object(object), face);
        let action = match first.choice() {
            Choice::Play { .. } => Action::PlayLand(written),
            Choice::Cast(_) => Action::Cast(written, how),
            _ if is_turned_up => Action::TurnUp(written),
            _ => Action::Activate(written, how),
        };
        let mut lines = vec![Statement::Play(Play::Act { player: self.player(player), action })];
        lines.extend(self.answers(&unsaid));
        Some(lines)
    }

    /// Adds a decision to the clauses of a cast or an activation. Says whether that covers it.
    fn clause(&self, taken: Taken, how: &mut Announcement, face: &mut Option<u8>) -> bool {
        let using = |way, plain| name(keyword(taken.game, way).unwrap_or(plain));
        let picked = taken.decision.pick.map_or(0, |pick| pick.picked);
        match (taken.decision.question, taken.choice()) {
            (Question::Way, Choice::Way(way)) => {
                *face = Some(way.face).filter(|face| *face > 0);
                how.using.extend(way.special.then(|| using(*way, "alternative")));
            }
            (Question::OptionalCost, Choice::Way(way)) => how.using.push(using(*way, "additional")),
            (Question::Substitute(_), Choice::Done) => return picked == 0,
            (Question::Substitute(way), _) => {
                how.using.extend((picked == 0).then(|| using(way, "additional")));
                return false;
            }
            (Question::Modes, Choice::Number(mode)) => how.modes.push(*mode as u32),
            (Question::X, Choice::Number(x)) => how.x = u32::try_from(*x).ok(),
            (Question::Targets, Choice::Thing(target)) => {
                how.targets.push(self.option(taken, *target, None));
            }
            (Question::OptionalCost | Question::Modes | Question::X | Question::Targets, _) => {}
            _ => return false,
        }
        true
    }

    /// The `attacks` or `blocks` lines among some moves, and the answers. `end` is the game after.
    pub fn declaration(&self, moves: &[Taken], end: &Game) -> Vec<Statement> {
        let mut declared: Vec<_> =
            moves.iter().filter_map(|taken| Some((*taken, taken.declared()?))).collect();
        // The order of `blocks` lines is the order in which damage is assigned.
        declared.sort_by_key(|(_, (id, _))| end.state().turn.blockers.iter().position(|b| b == id));
        let mut lines = Vec::new();
        let key =
            |(taken, (_, foe)): &(Taken, (ObjectId, Thing))| (taken.decision.on_behalf_of, *foe);
        for group in declared.chunk_by(|a, b| key(a) == key(b)) {
            let (first, (_, foe)) = group[0];
            // The creatures that were asked about and stayed out could be taken for these.
            let others = moves.iter().filter_map(|taken| match taken.decision.question {
                Question::Attack(id) | Question::Block(id)
                    if group.iter().all(|(_, (own, _))| *own != id) =>
                {
                    Some(Thing::Object(id))
                }
                _ => None,
            });
            let others: Vec<_> = others.collect();
            let creatures = group
                .iter()
                .map(|(taken, (id, _))| self.thing(taken.game, Thing::Object(*id), None, &others));
            let (foe, creatures) = (self.option(first, foe, None), creatures.collect());
            let action = match first.decision.question {
                Question::Attack(_) => Action::Attack { defender: foe, attackers: creatures },
                _ => Action::Block { attacker: foe, blockers: creatures },
            };
            lines.push(Statement::Play(Play::Act {
                player: self.player(first.decision.on_behalf_of),
                action,
            }));
        }
        lines.extend(self.answers(moves));
        lines
    }

    /// The answers to the questions among some moves.
    pub fn answers(&self, moves: &[Taken]) -> Vec<Statement> {
        let continues =
            |last: &Taken, next: &Taken| match (last.decision.question, next.decision.question) {
                (Question::AssignDamage(_), Question::AssignDamage(_)) => {
                    last.decision.source == next.decision.source
                }
                _ => {
                    matches!(last.choice(), Choice::Numbers(..))
                        || next.decision.pick.is_some_and(|pick| pick.picked > 0)
                }
            };
        let is_needed = |run: &&[Taken]| {
            let is_usual = |taken: &Taken| {
                taken.decision.options.len() == 1
                    || has_default(taken.game, taken.decision)
                        && taken.option == taken.decision.default
            };
            self.is_complete || !run.iter().all(is_usual)
        };
        let line = |run: &[Taken]| {
            Some(Statement::Answer {
                player: self.player(run[0].decision.player),
                answer: self.answer(run)?,
            })
        };
        moves.chunk_by(continues).filter(is_needed).filter_map(line).collect()
    }

    fn answer(&self, run: &[Taken]) -> Option<Answer> {
        let number = |taken: &Taken| match taken.choice() {
            Choice::Number(number) => u32::try_from(*number).ok(),
            _ => None,
        };
        Some(match run[0].decision.question {
            Question::Priority | Question::Attack(_) | Question::Block(_) | Question::Mulligan => {
                return None;
            }
            Question::Coin => Answer::Flip { heads: *run[0].choice() == Choice::Yes },
            Question::Die => Answer::Roll(number(run.last()?)?),
            Question::OrderTriggers | Question::OrderCards => Answer::Order(self.order(run)?),
            Question::AssignDamage(_) => {
                let recipient = |taken: &Taken| match taken.decision.question {
                    Question::AssignDamage(to) => Some(to),
                    _ => None,
                };
                let all: Vec<_> = run.iter().filter_map(recipient).collect();
                let share = |taken: &Taken| {
                    Some((number(taken)?, self.thing(taken.game, recipient(taken)?, None, &all)))
                };
                Answer::Assign(run.iter().filter_map(share).collect())
            }
            _ => {
                let mut picks = run
                    .iter()
                    .filter(|taken| !matches!(taken.choice(), Choice::Done | Choice::Numbers(..)))
                    .peekable();
                if picks.peek().is_none() {
                    return Some(Answer::Choose(vec![ast::Choice::Nothing]));
                }
                Answer::Choose(picks.map(|taken| self.item(*taken)).collect::<Option<_>>()?)
            }
        })
    }

    fn order(&self, run: &[Taken]) -> Option<Vec<(ast::Thing, Option<u32>)>> {
        let (game, mut placed, mut sources) = (run[0].game, Vec::new(), Vec::new());
        let by_name = Speller { is_precise: false, ..*self };
        for taken in run {
            let source = match taken.choice() {
                Choice::Thing(thing) => *thing,
                Choice::Ability { source, .. } => Thing::Object(*source),
                _ => return None,
            };
            let written = by_name.thing(game, source, None, &[]);
            let option = run[0].decision.options.iter().position(|o| o == taken.choice())?;
            let found = matching_things(game, self.names, &written);
            let is_next = found.iter().find(|other| !placed.contains(*other)) == Some(&option);
            let nth = found.iter().position(|other| *other == option)? as u32 + 1;
            placed.push(option);
            sources.push((written, (!is_next).then_some(nth)));
        }
        Some(sources)
    }

    fn item(&self, taken: Taken) -> Option<ast::Choice> {
        Some(match taken.choice() {
            Choice::Yes => ast::Choice::Yes,
            Choice::No => ast::Choice::No,
            Choice::Number(number) => ast::Choice::Number(i32::try_from(*number).ok()?),
            Choice::Color(color) => ast::Choice::Mana(vec![symbol(*color)?]),
            Choice::Mana(mana) => {
                ast::Choice::Mana(Some(symbols(mana)).filter(|all| !all.is_empty())?)
            }
            Choice::Word(text) => ast::Choice::Thing(word(text)),
            Choice::Thing(thing) => ast::Choice::Thing(self.option(taken, *thing, None)),
            Choice::Ability { source, .. } | Choice::Activate { source, .. } => {
                ast::Choice::Thing(self.option(taken, Thing::Object(*source), None))
            }
            Choice::Way(_) if taken.decision.question == Question::OptionalCost => ast::Choice::Yes,
            Choice::Way(way) => ast::Choice::Thing(match keyword(taken.game, *way) {
                Some(keyword) => word(keyword),
                None if taken.decision.options.len() == 1 => return None,
                None => word(&taken.game.face_name(taken.decision.source?, way.face)),
            }),
            _ => return None,
        })
    }
}
