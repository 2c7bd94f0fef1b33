//! Answers the questions of a cast or an activation from the clauses of its line (601.2, 602.2).

use super::actions::{completes, object_of};
use super::advance::since;
use super::driver::{Branches, Driver, Manner, is_mid_run, offered};
use super::failure::Tried;
use super::fit::{matching_things, number_option};
use super::names::spelling;
use super::redundant::{has_additional_cost, has_x};
use crate::engine::{Choice, Decision, PlayerId, Question, Way};
use crate::ir::{EventKind, Layout};
use crate::scenario::ast::{self, Announcement};

/// What a line says that no question has taken yet.
#[derive(Clone)]
pub(super) struct Rest<'l> {
    player: PlayerId,
    action: Choice,
    is_special: bool,
    /// `None` if the line names the whole card.
    face: Option<u8>,
    how: &'l Announcement,
    /// Where the history stood.
    mark: usize,
    using: Vec<String>,
    /// The next one last.
    modes: Vec<u32>,
    x: Option<u32>,
    targets: &'l [ast::Thing],
}

impl<'l> Rest<'l> {
    pub fn new(
        player: PlayerId,
        action: Choice,
        is_special: bool,
        face: Option<u8>,
        how: &'l Announcement,
        mark: usize,
    ) -> Self {
        // An activation's keyword has already picked its ability.
        let using = how.using.iter().filter(|_| matches!(action, Choice::Cast(_)));
        let using = using.map(|name| spelling(&name.text)).collect();
        let mut modes = how.modes.clone();
        modes.sort_by(|a, b| b.cmp(a));
        Rest {
            player,
            action,
            is_special,
            face,
            how,
            mark,
            using,
            modes,
            x: how.x,
            targets: &how.targets,
        }
    }

    fn without_keyword(&self, at: usize) -> Self {
        let mut rest = self.clone();
        rest.using.remove(at);
        rest
    }
}

impl Driver<'_> {
    /// Runs to the next question that the line decides, or to the end of the action.
    pub fn announce<'l>(&mut self, mut rest: Rest<'l>) -> Tried<Option<Branches<Rest<'l>>>> {
        while let Some(decision) = self.question() {
            if since(&self.game, rest.mark).any(|event| completes(event, &rest.action)) {
                break;
            }
            let is_for_line = decision.on_behalf_of == rest.player
                && (!rest.is_special || matches!(decision.question, Question::X | Question::Cost));
            if is_for_line && let Some(branches) = self.branches(&decision, &mut rest)? {
                return Ok(Some(branches));
            }
            self.answer(&decision)?;
        }
        self.require_nothing_left(&rest)?;
        if self.manner != Manner::Open {
            self.settle()?;
        }
        Ok(None)
    }

    /// `None` leaves the question to the answers.
    fn branches<'l>(
        &mut self,
        decision: &Decision,
        rest: &mut Rest<'l>,
    ) -> Tried<Option<Branches<Rest<'l>>>> {
        let only = |option: usize, rest: Rest<'l>| Ok(Some(vec![(option, rest)]));
        match decision.question {
            Question::Way => self.ways(decision, rest),
            Question::OptionalCost => {
                let named = decision.options.iter().enumerate().find_map(|(option, choice)| {
                    let Choice::Way(cost) = choice else { return None };
                    Some((option, self.position_in(&rest.using, *cost, "additional")?))
                });
                match (named, offered(&self.game, &Choice::No)) {
                    (Some((option, at)), _) => only(option, rest.without_keyword(at)),
                    _ if self.manner == Manner::Loose && rest.how.using.is_empty() => Ok(None),
                    (None, Some(no)) => only(no, rest.clone()),
                    (None, None) => {
                        self.illegal_choice("it needs a cost that `using` does not name")
                    }
                }
            }
            Question::Substitute(way) => {
                let named = self.position_in(&rest.using, way, "additional");
                match (named, offered(&self.game, &Choice::Done)) {
                    (Some(at), _) => {
                        rest.using.remove(at);
                        Ok(None)
                    }
                    _ if self.manner == Manner::Loose => Ok(None),
                    // Part of a cost, which no `using` names: an answer picks them.
                    _ if !way.special && self.first_fit(decision)?.is_some() => Ok(None),
                    (None, _) if !way.special && self.manner == Manner::Open => {
                        self.left_out(decision, rest)
                    }
                    (None, Some(done)) => only(done, rest.clone()),
                    (None, None) if !way.special => Ok(None),
                    (None, None) => self.illegal("its mana cost cannot be paid without `using`"),
                }
            }
            // A loose line that has run out of modes or targets goes on with the answers.
            Question::Modes | Question::Targets
                if self.manner == Manner::Loose && self.is_left_to_answers(decision, rest)? =>
            {
                self.left_out(decision, rest)
            }
            Question::Modes if !rest.how.modes.is_empty() => self.modes(rest).map(Some),
            Question::Targets if !rest.how.targets.is_empty() => self.targets(rest),
            Question::X if let Some(x) = rest.how.x => match number_option(&self.game, x.into()) {
                Some(option) => only(option, Rest { x: None, ..rest.clone() }),
                None => self.illegal_choice(format!("X cannot be {x}")),
            },
            Question::Modes | Question::Targets | Question::X | Question::Cost => {
                self.left_out(decision, rest)
            }
            _ => Ok(None),
        }
    }

    fn is_left_to_answers(&self, decision: &Decision, rest: &Rest) -> Tried<bool> {
        let is_spent = match decision.question {
            Question::Modes => rest.modes.is_empty(),
            _ => rest.targets.is_empty(),
        };
        let can_end = offered(&self.game, &Choice::Done).is_some();
        Ok(is_spent && (!can_end || !is_mid_run(&self.game) && self.first_fit(decision)?.is_some()))
    }

    /// Which of a line's keywords names a way or a cost. `plain` stands for having no keyword.
    fn position_in(&self, using: &[String], way: Way, plain: &str) -> Option<usize> {
        let catalog = self.game.library().catalog();
        using.iter().position(|name| match way.keywords.inner.or(way.keywords.outer) {
            Some(_) => catalog.is_called(way.keywords, name),
            None => name == plain,
        })
    }

    fn ways<'l>(
        &mut self,
        decision: &Decision,
        rest: &Rest<'l>,
    ) -> Tried<Option<Branches<Rest<'l>>>> {
        let is_left_out = self.manner == Manner::Loose && rest.using.is_empty();
        if is_left_out && self.first_fit(decision)?.is_some() && rest.face.is_none_or(|f| f == 0) {
            return Ok(None);
        }
        let card = object_of(&rest.action).and_then(|id| self.game.state().object(id).card);
        let layout = card.map(|card| self.game.library().catalog().program[card].layout);
        let (mut named, mut plain, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (option, choice) in decision.options.iter().enumerate() {
            let Choice::Way(way) = *choice else { continue };
            let is_face = way.face == rest.face.unwrap_or(0)
                || rest.face.is_none() && layout == Some(Layout::Split);
            // A way that casts a card transformed goes by either face.
            let may_be_face =
                is_face || rest.face.is_none() || layout == Some(Layout::Transforming);
            let has_keyword = way.keywords.inner.or(way.keywords.outer).is_some();
            match self.position_in(&rest.using, way, "alternative") {
                Some(at) if may_be_face && (way.special || has_keyword) => {
                    named.push((option, rest.without_keyword(at)));
                }
                _ if is_face && !way.special => plain.push((option, rest.clone())),
                _ if may_be_face && is_left_out => others.push((option, rest.clone())),
                _ => {}
            }
        }
        named.extend(plain);
        if self.takes_any_way
            || self.game.state().stack.iter().all(|id| Some(*id) == decision.source)
        {
            named.extend(others);
        }
        if named.is_empty() {
            return self.illegal_choice("it cannot be cast in the way that the line says");
        }
        Ok(Some(named))
    }

    fn modes<'l>(&self, rest: &Rest<'l>) -> Tried<Branches<Rest<'l>>> {
        let mut rest = rest.clone();
        let (option, reason) = match rest.modes.pop() {
            Some(mode) => {
                (number_option(&self.game, mode.into()), format!("mode {mode} cannot be chosen"))
            }
            None => (offered(&self.game, &Choice::Done), "it needs more modes".to_owned()),
        };
        option.map_or_else(|| self.illegal_choice(reason), |option| Ok(vec![(option, rest)]))
    }

    fn targets<'l>(&self, rest: &Rest<'l>) -> Tried<Option<Branches<Rest<'l>>>> {
        let mut branches = Vec::new();
        if let [next, later @ ..] = rest.targets {
            let options = matching_things(&self.game, self.names, next).into_iter();
            branches
                .extend(options.map(|option| (option, Rest { targets: later, ..rest.clone() })));
        }
        // The next target may belong to a later instance of the word.
        branches.extend(offered(&self.game, &Choice::Done).map(|done| (done, rest.clone())));
        match rest.targets.first() {
            _ if !branches.is_empty() => Ok(Some(branches)),
            Some(next) => self.illegal_choice(format!("{next} is not a legal target")),
            None if matches!(self.manner, Manner::Loose | Manner::Prompt) => Ok(None),
            None => self.illegal_choice("it needs more targets"),
        }
    }

    fn left_out<'l>(
        &mut self,
        decision: &Decision,
        rest: &Rest<'l>,
    ) -> Tried<Option<Branches<Rest<'l>>>> {
        let done = offered(&self.game, &Choice::Done);
        let clause = match (self.manner, decision.question) {
            (Manner::Open, _) => {
                let others = (0..decision.options.len()).filter(|option| Some(*option) != done);
                return Ok(Some(
                    done.into_iter().chain(others).map(|o| (o, rest.clone())).collect(),
                ));
            }
            // The first options, unless the targets that the line gives need later ones.
            (Manner::Loose, Question::Modes | Question::X)
                if !rest.targets.is_empty() && self.first_fit(decision)?.is_none() =>
            {
                let others = (0..decision.options.len()).filter(|option| Some(*option) != done);
                return Ok(Some(others.chain(done).map(|o| (o, rest.clone())).collect()));
            }
            (Manner::Loose, _) | (_, Question::Cost) => return Ok(None),
            (Manner::Prompt, _) if done.is_none() || is_mid_run(&self.game) => return Ok(None),
            (_, Question::X) if rest.is_special => return Ok(None),
            (_, Question::X) => "x",
            (_, Question::Modes) => "modes",
            _ => "targeting",
        };
        match done {
            Some(done) => Ok(Some(vec![(done, rest.clone())])),
            _ if self.only_answer()?.is_some() => Ok(None),
            _ => self.illegal_choice(format!("the line needs `{clause}`")),
        }
    }

    fn require_nothing_left(&self, rest: &Rest) -> Tried {
        // Modes that an effect fixes, as entwine does, are not asked for.
        let spell = since(&self.game, rest.mark).find(|event| completes(event, &rest.action));
        let entry = spell.and_then(|event| self.game.state().object(event.what()?).stack.as_ref());
        let are_fixed = entry.is_some_and(|entry| {
            entry.modes.iter().map(|mode| u32::from(*mode) + 1).eq(rest.modes.iter().rev().copied())
        });
        // A line may say what the rules leave no choice about.
        let cast = spell.filter(|it| it.kind == EventKind::CASTS).and_then(|it| it.what());
        let is_mandatory = |name: &&String| {
            *name == "additional" && cast.is_some_and(|id| has_additional_cost(&self.game, id))
        };
        let is_forced_x = rest.x == Some(0) && cast.is_some_and(|id| has_x(&self.game, id));
        if let Some(keyword) = rest.using.iter().find(|name| !is_mandatory(name)) {
            self.illegal(format!("it cannot be cast using `{keyword}`"))
        } else if let Some(mode) = rest.modes.last().filter(|_| !are_fixed) {
            self.illegal(format!("mode {mode} cannot be chosen"))
        } else if rest.x.is_some() && !is_forced_x {
            self.illegal("it has no X to choose")
        } else if let Some(target) = rest.targets.first() {
            self.illegal(format!("{target} is not a legal target, or is one too many"))
        } else {
            Ok(())
        }
    }
}
