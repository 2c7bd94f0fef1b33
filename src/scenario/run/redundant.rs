//! Answers that say what happens anyway. The engine asks nothing there, but the card's words may
//! lead an author to expect a question.

use super::advance::since;
use super::driver::{Branches, Driver, Manner};
use super::fit::after;
use super::names;
use crate::engine::{Event, ObjectId, PlayerId};
use crate::host::Game;
use crate::ir::{AbilityKind, Act, CostRole, EventKind, Field, Node, Primitive};
use crate::scenario::ast::{Answer, Choice};

impl Driver<'_> {
    /// Where a line could mean several mana abilities, an answer of mana picks the one that adds it.
    pub fn narrow_by_mana<S>(&mut self, player: PlayerId, branches: &mut Branches<S>) {
        if branches.len() < 2 {
            return;
        }
        let mark = self.mark();
        let fitting = self.unused().find_map(|answer| {
            let Answer::Choose(items) = &self.answers[answer].answer else { return None };
            let [item @ Choice::Mana(_)] = &items[..] else { return None };
            let adds_it =
                |game: Game| since(&game, mark).any(|it| confirms(&game, it, player, item));
            let branch = branches.iter().position(|it| after(&self.game, it.0).is_ok_and(adds_it));
            Some((answer, branch?))
        });
        // A loose answer may be meant for an earlier ability that asks for it.
        let is_asked_for = |option: usize| {
            after(&self.game, option).is_ok_and(|game| !super::driver::has_priority(&game))
        };
        if let Some((answer, branch)) = fitting
            && !(self.manner == Manner::Loose
                && branches[..branch].iter().any(|it| is_asked_for(it.0)))
        {
            self.used.push((Some(answer), self.game.clone()));
            *branches = vec![branches.swap_remove(branch)];
        }
    }

    /// Each event of the line can stand for one answer.
    pub fn take_redundant_answers(&mut self) {
        let mut taken = Vec::new();
        for (answer, waiting) in self.answers.iter().enumerate() {
            let Answer::Choose(items) = &waiting.answer else { continue };
            let ([item], Some(player)) = (&items[..], self.names.find_player(&waiting.player))
            else {
                continue;
            };
            if self.is_used(answer) || !waiting.meanwhile.is_empty() {
                continue;
            }
            let is_it = |(at, event): &(usize, &Event)| {
                !taken.contains(at) && confirms(&self.game, event, player, item)
            };
            let found = since(&self.game, self.start).enumerate().find(is_it).map(|it| it.0);
            if let Some(at) = found {
                taken.push(at);
                self.used.push((Some(answer), self.game.clone()));
            }
        }
    }
}

fn confirms(game: &Game, event: &Event, player: PlayerId, item: &Choice) -> bool {
    let Some(what) = event.what() else { return false };
    match (event.kind, item) {
        (EventKind::PRODUCES, Choice::Mana(symbols)) if event.who() == Some(player) => {
            let wanted = names::mana(symbols);
            let is_one_type = wanted.value() == 1;
            let made = event.get(Field::MANA).mana();
            made.is_some_and(|it| it == wanted || is_one_type && it.types() == wanted.types())
        }
        // 107.3b
        (EventKind::CASTS, Choice::Number(0)) => event.who() == Some(player) && has_x(game, what),
        (EventKind::RESOLVES, Choice::Yes | Choice::No) => {
            let has_lost = !game.state().is_playing(player);
            game.state().controller(what) == player
                && demands_payment(game, what)
                && has_lost == matches!(item, Choice::No)
        }
        _ => false,
    }
}

/// Whether a spell or ability says "pay", with no "may" and no "unless".
fn demands_payment(game: &Game, id: ObjectId) -> bool {
    let program = &game.library().catalog().program;
    let ability = game.state().object(id).stack.as_ref().and_then(|entry| entry.ability);
    let code = program.nodes_under(ability.map(|it| program[it].body).into_iter().collect());
    let has = |test: fn(&Node) -> bool| code.iter().any(|node| test(&program[*node]));
    has(|it| matches!(it, Node::Primitive(Primitive::Act(Act::Pay), _)))
        && !has(|it| matches!(it, Node::May { .. } | Node::Listen(_)))
}

pub(super) fn has_x(game: &Game, spell: ObjectId) -> bool {
    game.view(spell).mana_cost().is_some_and(|cost| cost.to_string().contains("{X}"))
}

pub(super) fn has_additional_cost(game: &Game, spell: ObjectId) -> bool {
    let program = &game.library().catalog().program;
    let mut abilities =
        game.state().characteristics(spell).abilities.iter().filter_map(|it| it.def);
    abilities.any(|it| {
        matches!(program[it].kind, AbilityKind::CastOption { role: CostRole::Additional, .. })
    })
}
