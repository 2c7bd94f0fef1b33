//! Putting questions to players.

use super::*;
use crate::ir::{Closed, Word};

/// A question, before its options are known.
#[derive(Clone, Copy)]
pub(super) struct Asking {
    pub player: PlayerId,
    pub question: Question,
    pub source: Option<ObjectId>,
    pub pick: Option<Pick>,
    /// The default among numbers. Otherwise the default is "no", "done" or the first option.
    pub usual: Option<i64>,
    /// The answer may decide whether a cost can be paid, or a later choice made.
    pub matters: bool,
    /// No later option costs less than an earlier one.
    pub is_rising: bool,
}

impl Asking {
    pub fn new(player: PlayerId, question: Question, source: Option<ObjectId>) -> Asking {
        Asking {
            player,
            question,
            source,
            pick: None,
            usual: None,
            matters: true,
            is_rising: false,
        }
    }
}

/// More numbers than this are offered as ranges.
pub(super) const MOST_NUMBERS: i64 = 256;

pub(super) fn number_options(low: i64, high: i64) -> Vec<Choice> {
    let span = high.saturating_sub(low);
    if span < MOST_NUMBERS {
        return (low..=high).map(Choice::Number).collect();
    }
    let width = span / 16 + 1;
    let starts = (0..16).map(|at| low.saturating_add(at * width)).filter(|start| *start <= high);
    starts.map(|start| Choice::Numbers(start, start.saturating_add(width - 1).min(high))).collect()
}

pub(super) type Fit<'f, 'a> = &'f dyn Fn(&mut Engine<'a>, &Value) -> Run<bool>;

impl<'a> Engine<'a> {
    pub(super) fn ask(
        &mut self,
        player: PlayerId,
        question: Question,
        source: Option<ObjectId>,
        options: Vec<Choice>,
    ) -> Run<Choice> {
        self.ask_pruned(Asking::new(player, question, source), options)
    }

    /// Offers only those options with which the action in progress can be completed.
    pub(super) fn ask_pruned(&mut self, asking: Asking, options: Vec<Choice>) -> Run<Choice> {
        self.ask_lazily(asking, |engine| {
            if !asking.matters || options.len() < 2 || !engine.can_prune() {
                return Ok(options);
            }
            let mut feasible = Vec::new();
            engine.keeps_sources = true;
            let tried = options.into_iter().try_for_each(|option| {
                feasible.extend(engine.try_next(&option)?.is_ok().then_some(option));
                Ok(())
            });
            (engine.keeps_sources, engine.known_sources) = (false, None);
            tried.map(|()| feasible)
        })
    }

    /// The one road to an answer. A replay does not work out the options again.
    pub(super) fn ask_lazily(
        &mut self,
        asking: Asking,
        options: impl FnOnce(&mut Self) -> Run<Vec<Choice>>,
    ) -> Run<Choice> {
        if self.probe.is_some() {
            return self.answer_in_trial(asking, options);
        }
        let choice = match self.replay(asking.question)? {
            Some(choice) => choice,
            None => {
                let options = options(self)?;
                self.ask_host(asking, options)?
            }
        };
        if let Some(attempt) = &mut self.attempt {
            attempt.answers.push(choice.clone());
        }
        Ok(choice)
    }

    fn replay(&mut self, question: Question) -> Run<Option<Choice>> {
        while let Some(reply) = self.replies.get(self.replayed).cloned() {
            self.replayed += 1;
            match reply {
                Reply::Forced(choice) => return Ok(Some(choice)),
                Reply::Choice(choice) => {
                    // Passing and ordering do not make a loop optional (104.4b).
                    let idle = choice == Choice::Pass || matches!(choice, Choice::Ability { .. });
                    self.note_choice(idle);
                    self.decided += 1;
                    self.fuel.set(self.program.limits.work_per_decision);
                    return Ok(Some(choice));
                }
                Reply::Resample(viewer, seed) => self.resample(viewer, seed)?,
                Reply::Host(_) => return self.fault("a replay went another way than its game"),
                Reply::Concede(player) => {
                    self.concede(player)?;
                    if question == Question::Priority {
                        return Ok(Some(Choice::Pass));
                    }
                }
            }
        }
        Ok(None)
    }

    fn ask_host(&mut self, asking: Asking, mut options: Vec<Choice>) -> Run<Choice> {
        if !self.conceded.is_empty() {
            self.drop_the_departed(&mut options);
        }
        if options.is_empty() {
            return illegal("there is nothing legal to choose");
        }
        let is_default = |option: &Choice| match (asking.usual, asking.question) {
            (Some(won), Question::Coin) => (*option == Choice::Yes) == (won != 0),
            (Some(number), _) => option.covers(number),
            (None, _) => matches!(option, Choice::No | Choice::Done),
        };
        let default = options.iter().position(is_default).unwrap_or(0);
        // 800.4g, 800.4h
        let present = self.state.is_playing(asking.player);
        let concerned = if present { asking.player } else { self.state.after(asking.player) };
        let master = self.state.turn.master.filter(|_| concerned == self.state.turn.active);
        let player = master.filter(|master| self.state.is_playing(*master)).unwrap_or(concerned);
        if options.len() == 1 && !self.asks.forced || self.conceded.contains(&asking.player) {
            let choice = options.swap_remove(default);
            self.force(choice.clone());
            return Ok(choice);
        }
        let Asking { question, source, pick, .. } = asking;
        let decision =
            Decision { player, on_behalf_of: concerned, question, source, options, default, pick };
        let Some(answerer) = &mut self.answerer else { return Err(Stop::Ask(Box::new(decision))) };
        let reply = answerer(&mut self.state, &mut self.replies, decision);
        self.replies.extend(reply);
        self.replay(question)?.ok_or(Stop::Unanswered)
    }

    /// Takes out what has left the game since the question was put. An action that is still to be
    /// completed fails if nothing is left.
    fn drop_the_departed(&self, options: &mut Vec<Choice>) {
        options.retain(|option| match option {
            Choice::Thing(Thing::Player(player)) => !self.conceded.contains(player),
            Choice::Thing(Thing::Object(id)) => {
                !self.conceded.contains(&self.state.object(*id).owner)
            }
            _ => true,
        });
        options.extend((options.is_empty() && self.attempt.is_none()).then_some(Choice::Done));
    }

    /// Whether the next question is the host's to answer, or the engine's if it is forced.
    pub(super) fn is_live(&self) -> bool {
        self.probe.is_none() && self.replayed == self.replies.len()
    }

    /// Records the only legal answer to a question that is not asked.
    pub(super) fn force(&mut self, choice: Choice) {
        self.replies.push(Reply::Forced(choice));
        self.replayed += 1;
    }

    /// Asks yes or no; only no, if the thing is not `possible`.
    pub(super) fn ask_may(
        &mut self,
        player: PlayerId,
        source: ObjectId,
        possible: bool,
    ) -> Run<bool> {
        let options = if possible { vec![Choice::Yes, Choice::No] } else { vec![Choice::No] };
        Ok(self.ask(player, Question::May, Some(source), options)? == Choice::Yes)
    }

    pub(super) fn ask_number(&mut self, asking: Asking, mut low: i64, mut high: i64) -> Run<i64> {
        loop {
            match self.ask_pruned(asking, number_options(low, high.max(low)))? {
                Choice::Numbers(from, to) => (low, high) = (from, to),
                Choice::Number(number) => return Ok(number),
                _ => return illegal("that is not a number"),
            }
        }
    }

    pub(super) fn choose(
        &mut self,
        player: PlayerId,
        question: Question,
        source: Option<ObjectId>,
        candidates: Vec<Value>,
        bounds: (usize, usize),
    ) -> Run<Vec<Value>> {
        self.pick_several(Asking::new(player, question, source), candidates, bounds)
    }

    pub(super) fn choose_one(
        &mut self,
        player: PlayerId,
        source: Option<ObjectId>,
        candidates: Vec<Value>,
    ) -> Run<Value> {
        let picked = self.choose(player, Question::Choose, source, candidates, (1, 1))?;
        Ok(picked.into_iter().next().unwrap_or_default())
    }

    /// Has a player pick between `least` and `most` different candidates, or all that there are.
    pub(super) fn pick_several(
        &mut self,
        asking: Asking,
        candidates: Vec<Value>,
        bounds: (usize, usize),
    ) -> Run<Vec<Value>> {
        self.pick_fitting(asking, candidates, bounds, None)
    }

    /// The same, where each pick must still `fit` once the earlier ones are `picked_so_far`.
    pub(super) fn pick_fitting(
        &mut self,
        mut asking: Asking,
        candidates: Vec<Value>,
        (least, most): (usize, usize),
        fit: Option<Fit<'_, 'a>>,
    ) -> Run<Vec<Value>> {
        let allowed = most;
        let (mut least, mut most) = (least.min(candidates.len()), most.min(candidates.len()));
        let is_hidden = |id| self.state.object(id).zone.is_hidden();
        let are_hidden = candidates.first().and_then(Value::object).is_some_and(is_hidden);
        let label = |(index, value)| (self.choice_for(&value, index), value);
        let mut left: Vec<(Choice, Value)> =
            candidates.into_iter().enumerate().map(label).collect();
        let (mut picked, mut is_done) = (Vec::new(), false);
        while picked.len() < most && !is_done {
            self.spend_fuel(1 + left.len() / 16)?;
            asking.pick = Some(Pick { picked: picked.len(), least, most });
            let takes_all = left.len() + picked.len() == least
                && fit.is_none()
                && asking.question != Question::OrderCards;
            let offered = if takes_all && !self.asks.forced { 1 } else { left.len() };
            let mut options: Vec<_> =
                left.iter().take(offered).map(|(choice, _)| choice.clone()).collect();
            let searching = self.is_searching();
            if picked.len() >= least {
                let prefers_few =
                    searching && self.is_dry() && (asking.is_rising || !asking.matters);
                options.insert(if prefers_few { 0 } else { options.len() }, Choice::Done);
            }
            let choice = self.ask_pruned(asking, options)?;
            let Some(at) = left.iter().position(|(option, _)| *option == choice) else {
                is_done = true;
                continue;
            };
            picked.push(left.remove(at).1);
            if searching {
                // A search need not try one set in every order.
                left.drain(..at);
            }
            if let Some(fit) = fit {
                for one in std::mem::take(&mut left) {
                    if self.with(|s| &mut s.picked, picked.clone(), |it| fit(it, &one.1))? {
                        left.push(one);
                    }
                }
                most = most.min(picked.len() + left.len());
                // An effect does as much as it can (609.3).
                if asking.question != Question::Targets && !self.scratch.strict {
                    least = least.min(most);
                }
            }
        }
        // To stop asking would tell the others that a hidden zone had nothing more to pick.
        if self.asks.forced && !is_done && (most == 0 || picked.len() < allowed && are_hidden) {
            asking.pick = Some(Pick { picked: picked.len(), least, most });
            self.ask_pruned(asking, vec![Choice::Done])?;
        }
        let was_cut_short =
            !self.conceded.is_empty() && self.attempt.is_none() && self.probe.is_none();
        if picked.len() < least && !was_cut_short {
            illegal("too few were chosen")
        } else {
            Ok(picked)
        }
    }

    pub(super) fn choice_for(&self, value: &Value, index: usize) -> Choice {
        let program = self.program;
        let word = |text: &str| Choice::Word(text.into());
        match value {
            Value::Player(player) => Choice::Thing(Thing::Player(*player)),
            Value::Object(object) => Choice::Thing(Thing::Object(*object)),
            Value::Int(number) => Choice::Number(*number),
            Value::Mana(mana) => Choice::Mana((**mana).clone()),
            Value::Name(name) => Choice::Word(name.clone()),
            Value::Size(power, toughness) => word(&format!("{power:+}/{toughness:+}")),
            Value::Word(Word::Color(color)) => Choice::Color(*color),
            Value::Word(Word::CardType(kind)) => word(kind.word()),
            Value::Word(Word::Supertype(kind)) => word(kind.word()),
            Value::Word(Word::Zone(zone)) => word(zone.word()),
            Value::Word(Word::Step(step)) => word(step.word()),
            Value::Word(Word::Subtype(subtype)) => word(program.subtypes.word(subtype.0)),
            Value::Word(Word::Counter(counter)) => word(&program.counter_name(*counter)),
            Value::Word(Word::Keyword(keyword)) => word(self.catalog.keyword_name(*keyword)),
            Value::Word(Word::Definition(card)) => word(&program[*card].faces[0].name),
            _ => Choice::Number(index as i64 + 1),
        }
    }
}
