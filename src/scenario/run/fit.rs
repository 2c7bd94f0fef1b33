//! Tries a written answer on a fork of the game, to see whether it is legal.

use super::driver::{is_mid_run, offered, open_options};
use super::names::{self, Names, fold_word, spelling};
use crate::engine::{Choice, Decision, Question, Thing};
use crate::host::{Game, PlayError};
use crate::ir::{Closed, Mana};
use crate::scenario::ast::{self, Answer};

/// How many picks one answer may try, where its names could mean several objects.
const MOST_PICKS: usize = 20_000;

/// The game after the answer, if it is legal.
type Fitted = Result<Option<Game>, PlayError>;

pub(super) struct Fitter<'a> {
    names: &'a Names,
}

pub(super) fn after(game: &Game, option: usize) -> Result<Game, PlayError> {
    let mut fork = game.clone();
    fork.answer(option).map(|()| fork)
}

fn options(game: &Game) -> impl Iterator<Item = (usize, &Choice)> {
    open_options(game).iter().enumerate()
}

pub(super) fn number_option(game: &Game, number: i64) -> Option<usize> {
    options(game).find(|(_, option)| option.covers(number)).map(|(at, _)| at)
}

/// The options that are, or come from, what is written: oldest first.
pub(super) fn matching_things(game: &Game, names: &Names, written: &ast::Thing) -> Vec<usize> {
    let is_paying = game.decision().is_some_and(|open| open.question == Question::Payment);
    let things = options(game).filter_map(|(at, option)| match option {
        Choice::Thing(thing) => Some((*thing, at)),
        Choice::Ability { source, .. } => Some((Thing::Object(*source), at)),
        Choice::Activate { source, .. } if is_paying => Some((Thing::Object(*source), at)),
        _ => None,
    });
    let matcher = names.matcher(game);
    let mut found: Vec<_> = things.filter(|(thing, _)| matcher.means(written, *thing)).collect();
    found.sort();
    found.into_iter().map(|(_, at)| at).collect()
}

/// The options that one item of a `chooses` line can mean, best first.
pub(super) fn matching(game: &Game, names: &Names, item: &ast::Choice) -> Vec<usize> {
    let Some(decision) = game.decision() else { return Vec::new() };
    let all = |test: &dyn Fn(&Choice) -> bool| -> Vec<usize> {
        options(game).filter(|(_, option)| test(option)).map(|(at, _)| at).collect()
    };
    let is_cost = decision.question == Question::OptionalCost;
    match item {
        ast::Choice::Yes => all(&|o| *o == Choice::Yes || is_cost && matches!(o, Choice::Way(_))),
        ast::Choice::No => all(&|option| *option == Choice::No),
        ast::Choice::Nothing => all(&|option| *option == Choice::Done),
        ast::Choice::Number(number) => all(&|option| option.covers((*number).into())),
        ast::Choice::Mana(symbols) => {
            let mana = names::mana(symbols);
            let mut found = all(&|option| matches!(option, Choice::Mana(offer) if *offer == mana));
            if found.is_empty() {
                found = all(&|option| is_type_of(option, &mana));
            }
            found
        }
        ast::Choice::Thing(written) => {
            let mut found = matching_things(game, names, written);
            if let ast::Thing::Named { player: None, name, nth: None } = written {
                let wanted = fold_word(&name.text);
                found.extend(all(&|option| is_called(game, decision, option, &wanted)));
            }
            found
        }
    }
}

/// Whether the mana is all of one type, and the option is that type in any amount.
fn is_type_of(option: &Choice, mana: &Mana) -> bool {
    let [color] = mana.types().iter().collect::<Vec<_>>()[..] else { return false };
    match option {
        Choice::Color(offer) => *offer == color,
        Choice::Mana(offer) => mana.value() == 1 && offer.types() == mana.types(),
        Choice::Word(word) => **word == *color.word(),
        _ => false,
    }
}

fn is_called(game: &Game, decision: &Decision, option: &Choice, wanted: &str) -> bool {
    match option {
        Choice::Word(word) => fold_word(word) == wanted,
        Choice::Color(color) => color.word() == wanted,
        Choice::Way(way) => {
            let face = decision.source.filter(|_| {
                decision.question == Question::Way
                    && (!way.special
                        || options(game)
                            .all(|(_, it)| matches!(it, Choice::Way(other) if other.special)))
            });
            game.library().catalog().is_called(way.keywords, &spelling(wanted))
                || face.is_some_and(|card| {
                    names::face_named(game, card, wanted) == Some(way.face)
                        && options(game)
                            .any(|(_, o)| matches!(o, Choice::Way(w) if w.face != way.face))
                })
        }
        _ => false,
    }
}

/// Picks a number, through any ranges that lead to it.
fn pick_number(game: &Game, number: i64) -> Fitted {
    let mut game = game.clone();
    while let Some(option) = number_option(&game, number) {
        let is_exact = offered(&game, &Choice::Number(number)) == Some(option);
        game.answer(option)?;
        if is_exact {
            return Ok(Some(game));
        }
    }
    Ok(None)
}

/// Whether the rest of a list may go on to the next question: the targets of one ability, the
/// shares of one amount, or mana of several types.
fn carries_over(first: &Decision, game: &Game) -> bool {
    let is_mana = |open: &Decision| matches!(open.options[0], Choice::Color(_) | Choice::Mana(_));
    game.decision().is_some_and(|next| {
        (next.player, next.source) == (first.player, first.source)
            && match (first.question, next.question) {
                (Question::Targets, Question::Targets) => true,
                (Question::Divide(_), Question::Divide(_)) => true,
                (Question::Choose, Question::Choose) => is_mana(first) && is_mana(next),
                _ => false,
            }
    })
}

impl<'a> Fitter<'a> {
    pub fn new(names: &'a Names) -> Self {
        Fitter { names }
    }

    pub fn fit(&self, game: &Game, answer: &Answer) -> Fitted {
        let Some(decision) = game.decision() else { return Ok(None) };
        match (decision.question, answer) {
            (Question::OrderTriggers | Question::OrderCards, Answer::Order(sources)) => {
                self.order(game, sources)
            }
            (Question::AssignDamage(_), Answer::Assign(shares)) => self.assign(game, shares),
            (Question::Coin, Answer::Flip { heads }) => {
                let side = if *heads { Choice::Yes } else { Choice::No };
                offered(game, &side).map(|option| after(game, option)).transpose()
            }
            (Question::Die, Answer::Roll(result)) => pick_number(game, (*result).into()),
            (
                Question::OrderTriggers
                | Question::OrderCards
                | Question::AssignDamage(_)
                | Question::Coin
                | Question::Die
                | Question::Mulligan,
                _,
            ) => Ok(None),
            (_, Answer::Choose(items)) => {
                for items in readings(decision, items) {
                    if let Some(game) = self.choose(game, decision, &items)? {
                        return Ok(Some(game));
                    }
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// Searches depth first, since a name can mean several objects.
    fn choose(&self, game: &Game, first: &Decision, items: &[ast::Choice]) -> Fitted {
        let candidates = |game: &Game, placed: usize| {
            let found = matching(game, self.names, &items[placed]).into_iter();
            let mut found: Vec<_> =
                found.map(|option| (game.clone(), option, placed + 1)).collect();
            // The next target may belong to a later instance of the word.
            let done = offered(game, &Choice::Done).filter(|_| placed > 0);
            found.extend(done.map(|done| (game.clone(), done, placed)));
            found.into_iter().rev()
        };
        let mut open: Vec<_> =
            if items.is_empty() { Vec::new() } else { candidates(game, 0).collect() };
        for _ in 0..MOST_PICKS {
            let Some((game, option, placed)) = open.pop() else { break };
            let is_range = matches!(open_options(&game)[option], Choice::Numbers(..));
            let next = match items[placed - 1] {
                ast::Choice::Number(number) if is_range => pick_number(&game, number.into())?,
                _ => Some(after(&game, option)?),
            };
            let Some(game) = next else { continue };
            if placed < items.len() {
                if is_mid_run(&game) || carries_over(first, &game) {
                    open.extend(candidates(&game, placed));
                }
            } else if !is_mid_run(&game) {
                return Ok(Some(game));
            } else if let Some(done) = offered(&game, &Choice::Done) {
                return after(&game, done).map(Some);
            }
        }
        Ok(None)
    }

    /// What the list leaves out follows it, in the usual order.
    fn order(&self, game: &Game, sources: &[(ast::Thing, Option<u32>)]) -> Fitted {
        let mut wanted = Vec::new();
        for (source, nth) in sources {
            let found = matching_things(game, self.names, source);
            let option = match nth {
                Some(nth) => found.get(*nth as usize - 1),
                None => found.iter().find(|option| !wanted.contains(*option)),
            };
            match option.filter(|option| !wanted.contains(*option)) {
                Some(option) => wanted.push(*option),
                None => return Ok(None),
            }
        }
        let mut left: Vec<_> = options(game).map(|(at, _)| at).collect();
        let (mut game, mut wanted) = (game.clone(), wanted.into_iter());
        while let Some(decision) = game.decision() {
            let next = wanted.next().and_then(|next| left.iter().position(|at| *at == next));
            let option = next.unwrap_or(decision.default);
            game.answer(option)?;
            if !is_mid_run(&game) || option >= left.len() {
                break;
            }
            left.remove(option);
        }
        Ok(Some(game))
    }

    /// A recipient that the line leaves out gets none.
    fn assign(&self, game: &Game, shares: &[(u32, ast::Thing)]) -> Fitted {
        let creature = game.decision().and_then(|open| open.source);
        let (mut game, mut left) = (game.clone(), shares.iter().collect::<Vec<_>>());
        while let Some(decision) = game.decision().filter(|open| open.source == creature)
            && let Question::AssignDamage(recipient) = decision.question
        {
            let named = left
                .iter()
                .enumerate()
                .filter(|(_, (_, to))| self.names.means(&game, to, recipient));
            let share = named
                .min_by_key(|(_, (_, to))| !matches!(to, ast::Thing::Bare(_)))
                .map(|(at, _)| at);
            let amount = share.map_or(0, |at| left.remove(at).0);
            match pick_number(&game, amount.into())? {
                Some(next) => game = next,
                None => return Ok(None),
            }
        }
        Ok(left.is_empty().then_some(game))
    }
}

/// The lists of picks that a `chooses` line can stand for, best first.
fn readings(decision: &Decision, items: &[ast::Choice]) -> Vec<Vec<ast::Choice>> {
    let mut items = items.to_vec();
    if decision.question == Question::Modes {
        items.sort_by_key(|item| if let ast::Choice::Number(mode) = item { *mode } else { 0 });
    }
    match &items[..] {
        [ast::Choice::Mana(symbols)] if symbols.len() > 1 => {
            let each: Vec<_> = symbols.iter().map(|it| ast::Choice::Mana(vec![*it])).collect();
            // "Three mana of any one color" asks for one colour.
            let one = symbols.iter().all(|it| *it == symbols[0]).then(|| each[..1].to_vec());
            [each, items].into_iter().chain(one).collect()
        }
        _ => vec![items],
    }
}
