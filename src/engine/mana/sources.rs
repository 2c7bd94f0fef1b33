//! What each of a player's mana abilities would take and give, found by trying it on a fork.

use super::Feed;
use crate::engine::*;
use crate::ir::{AbilityDef, CardType, Color, EventKind, Mana, Node, NodeId, Set, Zone};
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

impl From<&Lump> for Units {
    fn from(lump: &Lump) -> Units {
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
    fn from_trial(lump: &Lump, known: usize) -> Units {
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
        if let Some(rider) = &mut units.rider
            && !rider.only.iter().all(can_test)
        {
            Arc::make_mut(rider).only = None;
        }
        units
    }
}

impl Outcome {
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

/// An ability that can be used this often is taken to be usable as often as a payment needs.
const REPEATS_TRIED: u32 = 12;
/// An ability that can add more different lots of mana than this must be activated by hand for them.
const MOST_OUTCOMES: usize = 256;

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
                if self.cheap_objection(player, object, def).is_some() {
                    continue;
                }
                let outcomes = match self.plain_outcomes(object, index as u16, def) {
                    Some(outcomes) => outcomes,
                    None => self.tried_outcomes(player, object, index as u16)?,
                };
                if def.derived.taps {
                    tapping.extend(outcomes);
                } else if !outcomes.is_empty() {
                    sources.push(Source {
                        object,
                        outcomes,
                        capacity: self.repeats(player, object, index as u16)?,
                    });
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
                crate::ir::Symbol::Plain(color) => {
                    Some((&Lump { color, snow: self.is_snow(object), rider: None, count }).into())
                }
                _ => None,
            };
            Some(Outcome {
                index,
                answers: asks.then(|| Choice::Mana((**mana).clone())).into_iter().collect(),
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
            let units = |lump: &Lump| {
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
        let _ = self.explore(Vec::new(), false, &activate, note)?;
        Ok(outcomes)
    }

    /// How often an ability without {T} can be activated in a row.
    fn repeats(&mut self, player: PlayerId, object: ObjectId, index: u16) -> Run<u32> {
        self.on_a_fork(|engine| {
            for count in 0..REPEATS_TRIED {
                match engine.activate_unfed(player, object, index) {
                    Ok(_) => {}
                    Err(Stop::Illegal(_) | Stop::GameOver) => return Ok(count.max(1)),
                    Err(stop) => return Err(stop),
                }
            }
            Ok(1000)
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
