//! Ranks a decision's options by rules of thumb, without looking ahead.

use super::mulligan;
use super::worth::{self, Score};
use crate::engine::{Choice, Decision, ObjectId, PlayerId, Question, State, Thing};
use crate::host::Fork;
use crate::ir::{CardType, Program, Zone};

/// Whether a question's options are compared one by one.
pub(super) fn is_worth_weighing(question: Question) -> bool {
    use Question::*;
    matches!(
        question,
        Way | OptionalCost | Modes | X | Targets | Divide(_) | Cost | May | Choose | OrderCards
    )
}

/// The options, likeliest first, and only one of those that are alike.
pub(super) fn ranked(fork: &Fork, decision: &Decision) -> Vec<Choice> {
    let (state, program) = (fork.state(), &fork.catalog().program);
    let me = decision.player;
    if decision.question == Question::Mulligan && mulligan::is_wanted(state, program, me) {
        return vec![Choice::Yes];
    }
    if !is_worth_weighing(decision.question) {
        return vec![decision.options[decision.default].clone()];
    }
    let instinct = Instinct { state, program, me, lands: worth::lands_of(state, me) };
    let mut scored: Vec<(&Choice, Score)> = Vec::new();
    for option in &decision.options {
        // There may be a word for every card name.
        if matches!(option, Choice::Word(_))
            || !scored.iter().any(|(other, _)| are_alike(state, option, other))
        {
            scored.push((option, instinct.appeal(decision.question, option)));
        }
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    if decision.question == Question::Targets {
        // Nothing says whether the effect helps or harms, so each side's best comes early.
        let is_mine = |option: &Choice| match option {
            Choice::Thing(Thing::Object(id)) => state.controller(*id) == me,
            _ => *option == Choice::Thing(Thing::Player(me)),
        };
        if let Some(at) = scored.iter().position(|(option, _)| is_mine(option)).filter(|at| *at > 2)
        {
            scored[2..=at].rotate_right(1);
        }
    }
    scored.into_iter().map(|(option, _)| option.clone()).collect()
}

/// Whether two options would do the same, as far as is worth telling.
pub(super) fn are_alike(state: &State, a: &Choice, b: &Choice) -> bool {
    let (a, b) = match (a, b) {
        (Choice::Thing(Thing::Object(a)), Choice::Thing(Thing::Object(b)))
        | (Choice::Cast(a), Choice::Cast(b)) => (*a, *b),
        (Choice::Play { card: a, face }, Choice::Play { card: b, face: other })
            if face == other =>
        {
            (*a, *b)
        }
        (Choice::Activate { source: a, index }, Choice::Activate { source: b, index: other })
            if index == other =>
        {
            (*a, *b)
        }
        _ => return false,
    };
    let looks = |id: ObjectId| {
        let (object, now) = (state.object(id), state.characteristics(id));
        let place = (object.zone, state.controller(id), object.host, object.attack);
        (&now.name, now.types, now.power, now.toughness, place, object.tapped, object.damage)
    };
    let is_involved = |id: ObjectId| {
        let object = state.object(id);
        let is_target = |on: &ObjectId| {
            let targets = state.object(*on).stack.iter().flat_map(|entry| &entry.targets);
            targets.into_iter().any(|target| target.thing == Thing::Object(id))
        };
        object.zone == Zone::Stack
            || object.blocking.is_some()
            || object.attack.is_some_and(|attack| attack.blocked == Some(true))
            || state.stack.iter().any(is_target)
    };
    looks(a) == looks(b)
        && state.is_summoning_sick(a) == state.is_summoning_sick(b)
        && !is_involved(a)
        && !is_involved(b)
}

struct Instinct<'a> {
    state: &'a State,
    program: &'a Program,
    me: PlayerId,
    lands: usize,
}

impl Instinct<'_> {
    fn appeal(&self, question: Question, option: &Choice) -> Score {
        match option {
            Choice::Yes | Choice::Way(_) => 1.0,
            Choice::Done => -2.0,
            Choice::Number(_) if matches!(question, Question::Modes | Question::Cost) => 0.0,
            Choice::Number(number) | Choice::Numbers(_, number) => *number as Score,
            Choice::Word(word) => self.mentions(word),
            Choice::Color(color) => {
                let objects = self.state.battlefield.iter().chain(&self.state.player(self.me).hand);
                objects
                    .filter(|id| self.state.characteristics(**id).colors.contains(*color))
                    .count() as Score
            }
            // 103.1: it plays first.
            Choice::Thing(Thing::Player(player)) if self.state.turn.number == 0 => {
                Score::from(*player == self.me)
            }
            Choice::Thing(Thing::Player(player)) if *player == self.me => 1.0,
            Choice::Thing(Thing::Player(player)) => {
                104.0 - 0.01 * self.state.player(*player).life.min(99) as Score
            }
            Choice::Thing(Thing::Object(id)) => self.appeal_of_object(question, *id),
            _ => 0.0,
        }
    }

    /// One's own permanents and cards in hand are mostly chosen in order to be given up.
    fn appeal_of_object(&self, question: Question, id: ObjectId) -> Score {
        let (zone, worth) = (self.state.object(id).zone, self.worth(id));
        let in_combat =
            self.state.object(id).attack.is_some() || self.state.object(id).blocking.is_some();
        match (question, zone) {
            _ if self.state.controller(id) != self.me => 100.0 + worth,
            (Question::Targets, _) => worth + if in_combat { 5.0 } else { 0.0 },
            (Question::Choose, Zone::Battlefield) if self.state.object(id).tapped => 0.1 - worth,
            (Question::Choose, Zone::Battlefield | Zone::Hand) => -worth,
            _ => worth,
        }
    }

    fn worth(&self, id: ObjectId) -> Score {
        let card = self.state.characteristics(id);
        let is_land = card.is(CardType::Land);
        match self.state.object(id).zone {
            Zone::Battlefield if is_land && self.state.controller(id) != self.me => 1.0,
            Zone::Battlefield if is_land => 1.0 + worth::land(self.lands),
            Zone::Battlefield => worth::permanent(self.state, self.program, id, true),
            Zone::Hand if is_land => worth::land(self.lands),
            Zone::Hand => worth::spell(card, self.program, self.lands) - worth::in_graveyard(card),
            Zone::Stack => 20.0,
            Zone::Graveyard if card.is(CardType::Creature) => worth::body(card, self.program, true),
            _ => worth::if_drawn(card, self.program, self.lands),
        }
    }

    /// How many permanents and cards in hand have this name or subtype.
    fn mentions(&self, word: &str) -> Score {
        let objects = self.state.battlefield.iter().chain(&self.state.player(self.me).hand);
        let has_it = |id: &&ObjectId| {
            let card = self.state.characteristics(**id);
            card.name.as_deref() == Some(word)
                || card.subtypes.iter().any(|subtype| self.program.subtypes.word(subtype.0) == word)
        };
        objects.filter(has_it).count() as Score
    }
}
