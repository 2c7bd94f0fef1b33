//! What each of a player's mana abilities would take and give, found by trying it on a fork.

use super::Feed;
use crate::engine::*;
use crate::ir::{AbilityDef, CardType, Color, EventKind, Field, Mana, Node, NodeId, Set, Zone};
use std::rc::Rc;
use std::sync::Arc;

/// Abilities that exclude each other, such as all those of one permanent with {T}.
#[derive(Clone)]
pub(in crate::engine) struct Source {
    pub object: ObjectId,
    pub outcomes: Vec<Outcome>,
    /// How many times it can be used.
    pub capacity: u32,
}

/// One way that an activation can go.
#[derive(Clone)]
pub(in crate::engine) struct Outcome {
    pub index: u16,
    pub answers: Vec<Choice>,
    /// If its mana is "in any combination", the answer for each type. One follows for each mana.
    pub any_of: Vec<(Color, Choice)>,
    pub input: Mana,
    pub output: Vec<Units>,
    pub claims: Vec<Claim>,
    /// How unwelcome its other costs and effects are.
    pub penalty: u32,
    /// Nothing else that a payment does can change it.
    pub certain: bool,
}

/// Mana that is all alike, or an object that stands in for one mana.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Units {
    pub types: Set<Color>,
    pub snow: bool,
    pub rider: Option<Arc<Rider>>,
    pub count: u32,
    pub stand_in: bool,
}

/// Something that can be done to an object only once in one payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Claim {
    Tap(ObjectId),
    Move(ObjectId),
}

impl Claim {
    pub fn object(self) -> ObjectId {
        let (Claim::Tap(id) | Claim::Move(id)) = self;
        id
    }
}

pub(in crate::engine) fn claims_of<'e>(events: impl IntoIterator<Item = &'e Event>) -> Vec<Claim> {
    let claim = |event: &Event| match event.kind {
        EventKind::TAPS | EventKind::UNTAPS => event.what().map(Claim::Tap),
        EventKind::MOVES => event.what().map(Claim::Move),
        _ => None,
    };
    events.into_iter().filter_map(claim).collect()
}

impl From<&PooledMana> for Units {
    fn from(lump: &PooledMana) -> Units {
        Units {
            types: Set::of(lump.color),
            snow: lump.snow,
            rider: lump.rider.clone(),
            count: lump.count,
            stand_in: false,
        }
    }
}

impl Units {
    /// Mana made on a fork of a game that has `known` objects. A restriction that may name a newer
    /// one cannot be tested outside the fork, so it is left to the trial of the plan.
    fn from_trial(lump: &PooledMana, known: usize) -> Units {
        let is_known = |id: ObjectId| (id.0 as usize) < known;
        let outlasts_fork = |value: &Value| match value {
            Value::Object(id) => is_known(*id),
            Value::Event(_) | Value::Closure(_) | Value::Abilities(_) => false,
            _ => true,
        };
        let can_test = |Bound { frame, .. }: &Bound| {
            is_known(frame.context.this)
                && frame.locals.iter().flat_map(Value::items).all(outlasts_fork)
        };
        let mut units = Units::from(lump);
        if let Some(rider) =
            units.rider.as_mut().filter(|it| it.source.is_some_and(|id| !is_known(id)))
        {
            Arc::make_mut(rider).source = None;
        }
        if let Some(rider) = &mut units.rider
            && !rider.only.iter().all(can_test)
        {
            Arc::make_mut(rider).only = None;
        }
        units
    }
}

impl Outcome {
    /// The answers with which it adds at least these types of mana.
    pub fn answers_making(&self, made: &[(Color, u32)]) -> Vec<Choice> {
        let Some((_, usual)) = self.any_of.first() else { return self.answers.clone() };
        let answer =
            |color: Color| self.any_of.iter().find(|it| it.0 == color).map_or(usual, |it| &it.1);
        let wanted = made
            .iter()
            .flat_map(|(color, count)| std::iter::repeat_n(answer(*color), *count as usize));
        let picks = wanted.chain(std::iter::repeat(usual)).take(self.amount() as usize);
        self.answers.iter().chain(picks).cloned().collect()
    }

    /// How many like answers about mana it ends with.
    fn picks(&self) -> usize {
        let last =
            self.answers.last().filter(|it| matches!(it, Choice::Color(_) | Choice::Mana(_)));
        self.answers.iter().rev().take_while(|it| Some(*it) == last).count()
    }

    pub fn amount(&self) -> i64 {
        self.output.iter().map(|units| i64::from(units.count)).sum()
    }

    /// Whether it pays at least as much generic mana, for no more.
    pub fn is_as_good_as(&self, other: &Outcome) -> bool {
        let is_unrestricted = self.output.iter().all(|units| units.rider.is_none());
        is_unrestricted
            && self.input.is_empty()
            && self.claims == other.claims
            && self.gain() >= other.gain()
    }

    pub fn gain(&self) -> i64 {
        self.amount() - self.input.value()
    }
}

impl Source {
    /// Whether putting mana into it can ever beat not doing so.
    pub fn gains_by_filtering(&self) -> bool {
        let mut filters =
            self.outcomes.iter().filter(|outcome| !outcome.input.is_empty() && outcome.gain() > 0);
        filters.any(|filter| !self.outcomes.iter().any(|plain| plain.is_as_good_as(filter)))
    }

    /// The most that one use can add, net.
    pub fn best_gain(&self) -> i64 {
        self.outcomes.iter().map(Outcome::gain).max().unwrap_or(0).max(0)
    }
}

/// An ability is tried this many times in a row. Beyond that, what it uses up is counted.
const REPEATS_TRIED: u32 = 12;
/// An ability that can add more different lots of mana than this must be activated by hand for them.
const MOST_OUTCOMES: usize = 512;

/// Joins the outcomes that differ only in the type that each of their mana was given. It is `None`
/// if something makes one answer add other than one mana.
fn as_any_combination(plain: Vec<Outcome>) -> Option<Vec<Outcome>> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    for mut outcome in plain {
        let picks = outcome.picks();
        if picks > 1 {
            let [units] = &outcome.output[..] else { return None };
            let color = units.types.only().filter(|_| units.count as usize == picks)?;
            outcome.any_of.push((color, outcome.answers.pop()?));
            outcome.answers.truncate(outcome.answers.len() + 1 - picks);
            if let Some(last) = outcomes
                .last_mut()
                .filter(|it| !it.any_of.is_empty() && it.answers == outcome.answers)
            {
                last.output[0].types.insert(color);
                last.any_of.append(&mut outcome.any_of);
                continue;
            }
        }
        outcomes.push(outcome);
    }
    Some(outcomes)
}

impl Engine<'_> {
    /// A player's mana sources, those that are cheapest to give up first.
    pub(in crate::engine) fn mana_sources(&mut self, player: PlayerId) -> Run<Rc<Vec<Source>>> {
        if let Some(known) = &self.known_sources {
            return Ok(known.clone());
        }
        let outer = self.settled_producible.replace(Default::default());
        let sources = self.find_sources(player);
        self.settled_producible = outer;
        let sources = Rc::new(sources?);
        if self.keeps_sources {
            self.known_sources = Some(sources.clone());
        }
        Ok(sources)
    }

    fn find_sources(&mut self, player: PlayerId) -> Run<Vec<Source>> {
        let mut sources = Vec::new();
        for object in self.objects_to_activate(player) {
            let mut tapping = Vec::new();
            for (index, ability) in self.activatable(object).iter().enumerate() {
                let Some(def) = ability
                    .def
                    .map(|def| &self.program[def])
                    .filter(|def| def.derived.mana_ability)
                else {
                    continue;
                };
                if self.cheap_objection(player, object, (ability, def)).is_some() {
                    continue;
                }
                let outcomes = match self.plain_outcomes(object, index as u16, def) {
                    Some(outcomes) => outcomes,
                    None => self.tried_outcomes(player, object, index as u16)?,
                };
                if def.derived.taps {
                    tapping.extend(outcomes);
                } else if !outcomes.is_empty() {
                    let capacity = self.repeats(player, object, &outcomes)?;
                    sources.push(Source { object, outcomes, capacity });
                }
            }
            if !tapping.is_empty() {
                sources.push(Source { object, outcomes: tapping, capacity: 1 });
            }
        }
        sources
            .iter_mut()
            .for_each(|source| source.outcomes.sort_by_key(|outcome| outcome.penalty));
        sources.sort_by_cached_key(|source| {
            let now = self.state.characteristics(source.object);
            (
                source.outcomes[0].penalty,
                now.is(CardType::Creature),
                source.outcomes.len(),
                now.abilities.len(),
            )
        });
        Ok(sources)
    }

    /// The outcomes of "{T}: add this or that", when nothing in play could alter them.
    pub(in crate::engine) fn plain_outcomes(
        &self,
        object: ObjectId,
        index: u16,
        def: &AbilityDef,
    ) -> Option<Vec<Outcome>> {
        let program = self.program;
        let options = tapped_for(def, program).filter(|_| self.state.derived.leaves_mana_alone)?;
        let asks = options.len() > 1;
        let outcome = |option: &NodeId| {
            let Node::Mana(mana) = &program[*option] else { return None };
            let units = |(symbol, count)| match symbol {
                crate::ir::Symbol::Plain(color) => Some(
                    (&PooledMana { color, snow: self.is_snow(object), rider: None, count }).into(),
                ),
                _ => None,
            };
            Some(Outcome {
                index,
                answers: asks.then(|| Choice::Mana((**mana).clone())).into_iter().collect(),
                any_of: Vec::new(),
                input: Mana::default(),
                output: mana.symbols().map(units).collect::<Option<_>>()?,
                claims: vec![Claim::Tap(object)],
                penalty: 0,
                certain: true,
            })
        };
        options.iter().map(outcome).collect()
    }

    fn activate_unfed(&mut self, player: PlayerId, object: ObjectId, index: u16) -> Run<Value> {
        self.scratch.feed = Some(Feed::Waived(Mana::default()));
        self.activate(player, object, index)
    }

    fn tried_outcomes(
        &mut self,
        player: PlayerId,
        object: ObjectId,
        index: u16,
    ) -> Run<Vec<Outcome>> {
        match as_any_combination(self.try_activating(player, object, index, true)?) {
            Some(outcomes) => Ok(outcomes),
            None => self.try_activating(player, object, index, false),
        }
    }

    /// With `is_plain`, mana "in any combination" is only tried all of one type.
    fn try_activating(
        &mut self,
        player: PlayerId,
        object: ObjectId,
        index: u16,
        is_plain: bool,
    ) -> Run<Vec<Outcome>> {
        let (since, known) = (self.state.history.len(), self.state.objects.len());
        let mut outcomes: Vec<Outcome> = Vec::new();
        let activate = |engine: &mut Self| {
            engine.state.player_mut(player).pool.clear();
            engine.activate_unfed(player, object, index)
        };
        let note = |engine: &mut Self, answers: &[Choice]| {
            let events = || engine.state.since(since);
            let pool = &engine.state.player(player).pool;
            let has_grown = engine.state.objects.len() > known;
            let units = |lump: &PooledMana| {
                if has_grown { Units::from_trial(lump, known) } else { Units::from(lump) }
            };
            let input = if let Some(Feed::Waived(input)) = &engine.scratch.feed {
                input.clone()
            } else {
                Mana::default()
            };
            let penalty = |event: &Event| match event.kind {
                EventKind::MOVES
                    if event
                        .what()
                        .is_some_and(|id| engine.state.object(id).zone != Zone::Stack) =>
                {
                    100
                }
                EventKind::LOSES_LIFE | EventKind::GETS_COUNTERS | EventKind::LOSES_COUNTERS => 10,
                EventKind::TAPS if event.what() != Some(object) => 5,
                _ => 0,
            };
            let outcome = Outcome {
                index,
                answers: answers.to_vec(),
                any_of: Vec::new(),
                penalty: events().map(penalty).sum::<u32>() + 2 * u32::from(!input.is_empty()),
                input,
                output: pool.iter().map(units).collect(),
                claims: claims_of(events()),
                certain: false,
            };
            let repeats = |other: &Outcome| {
                (&other.output, &other.claims, &other.input)
                    == (&outcome.output, &outcome.claims, &outcome.input)
            };
            if !outcome.output.is_empty() && !outcomes.iter().any(repeats) {
                outcomes.push(outcome);
            }
            outcomes.len() >= MOST_OUTCOMES
        };
        // An ability that cannot be activated simply has no outcomes.
        let _ = match is_plain {
            true => self.explore_plainly(&activate, note)?,
            false => self.explore(Vec::new(), false, &activate, note)?,
        };
        Ok(outcomes)
    }

    /// How often an ability without {T} can be activated in a row.
    fn repeats(&mut self, player: PlayerId, object: ObjectId, outcomes: &[Outcome]) -> Run<u32> {
        // One with an X does in one use all that it could in several.
        if outcomes.iter().flat_map(|it| &it.answers).any(|it| matches!(it, Choice::Number(2..))) {
            return Ok(1);
        }
        let (Outcome { index, answers, .. }, since) = (&outcomes[0], self.state.history.len());
        let numbers: Vec<_> =
            answers.iter().take_while(|it| matches!(it, Choice::Number(_))).cloned().collect();
        self.on_a_fork(|engine| {
            for count in 0..REPEATS_TRIED {
                match engine
                    .with_answers(numbers.clone(), |it| it.activate_unfed(player, object, *index))
                {
                    Ok(_) => {}
                    Err(Stop::Illegal(_) | Stop::GameOver) => return Ok(count.max(1)),
                    Err(stop) => return Err(stop),
                }
            }
            let state = &engine.state;
            let more = |event: &Event| match event.kind {
                EventKind::LOSES_COUNTERS => {
                    Some(event.get(Field::TOTAL).int() / event.amount().max(1))
                }
                EventKind::LOSES_LIFE => {
                    Some(state.player(event.who()?).life / event.amount().max(1))
                }
                EventKind::MOVES | EventKind::TAPS => {
                    Some(outcomes.len() as i64 - i64::from(REPEATS_TRIED))
                }
                _ => None,
            };
            let more = state.since(since).filter_map(more).fold(1000, i64::min);
            Ok(REPEATS_TRIED + more.max(0) as u32)
        })
    }

    /// No payment can come to more than this.
    pub(in crate::engine) fn mana_ceiling(&mut self, player: PlayerId) -> Run<i64> {
        let pooled: i64 =
            self.state.player(player).pool.iter().map(|lump| i64::from(lump.count)).sum();
        let sources = self.mana_sources(player)?;
        Ok(pooled
            + sources
                .iter()
                .map(|source| source.best_gain() * i64::from(source.capacity))
                .sum::<i64>())
    }
}
