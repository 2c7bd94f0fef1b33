//! Pays the mana part of a cost (601.2g, 601.2h).

use super::solver::{Plan, Problem};
use super::sources::{Claim, Outcome, Source, Units, claims_of};
use super::stand_ins::StandIn;
use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{EventKind, Field, Mana, Set, Symbol};
use std::rc::Rc;
use std::sync::Arc;

/// Of one lot of mana, the source is listed for no more than this much.
const MOST_TRACKED: u32 = 10_000;

/// How the mana in a mana ability's own cost is met, when a payment activates it.
#[derive(Clone)]
pub(in crate::engine) enum Feed {
    /// It is only noted, in a trial.
    Waived(Mana),
    From(Vec<Units>),
}

/// Mana to be paid.
#[derive(Clone)]
pub(in crate::engine) struct Charge {
    pub player: PlayerId,
    pub mana: Mana,
    /// The cast or activation that it pays for, which restrictions on mana look at.
    pub purpose: Option<Event>,
    /// What the rest of the cost will tap or move, and the life that it will take.
    pub claims: Vec<Claim>,
    pub life: i64,
    /// The counters that it will remove.
    pub removals: Vec<Event>,
    /// Objects that have been chosen to stand in for mana, and those that still could be.
    pub(super) stand_ins: Vec<StandIn>,
    pub(super) possible_stand_ins: Vec<StandIn>,
    /// How many more may be chosen in each way that has a limit.
    pub(super) limits: Vec<(Way, u32)>,
}

impl Charge {
    pub fn new(player: PlayerId, mana: Mana, purpose: Option<Event>) -> Charge {
        Charge {
            player,
            mana,
            purpose,
            claims: Vec::new(),
            life: 0,
            removals: Vec::new(),
            stand_ins: Vec::new(),
            possible_stand_ins: Vec::new(),
            limits: Vec::new(),
        }
    }
}

impl Engine<'_> {
    pub(in crate::engine) fn can_pay_mana(&mut self, charge: &Charge) -> Run<bool> {
        Ok(self.scratch.feed.is_some()
            || charge.mana.is_empty()
            || self.first_fit(charge).is_some()
            || self.plan(charge, true)?.is_some())
    }

    pub(super) fn plan(
        &mut self,
        charge: &Charge,
        with_sources: bool,
    ) -> Run<Option<(Plan, Vec<Source>)>> {
        let Charge { player, mana, .. } = charge;
        let what = charge.purpose.as_ref().and_then(Event::what);
        let takes_mana = !self
            .is_forbidden(&Event::by(EventKind::SPENDS_MANA, *player).with(Field::WHAT, what))?;
        let known =
            if with_sources && takes_mana { self.mana_sources(*player)? } else { Rc::default() };
        let is_busy = |source: &&Source| {
            source
                .outcomes
                .iter()
                .any(|outcome| self.scratch.activating.contains(&(source.object, outcome.index)))
        };
        let mut sources: Vec<&Source> = known.iter().filter(|source| !is_busy(source)).collect();
        let real = sources.len();
        let stand_ins = charge.stand_in_sources();
        sources.extend(&stand_ins);
        let mut at_hand: Vec<Units> = self
            .state
            .player(*player)
            .pool
            .iter()
            .filter(|_| takes_mana)
            .map(Units::from)
            .collect();
        at_hand.extend(
            charge.stand_ins.iter().map(|stand_in| stand_in.source.outcomes[0].output[0].clone()),
        );
        let made =
            sources.iter().flat_map(|source| &source.outcomes).flat_map(|outcome| &outcome.output);
        let riders: Vec<Arc<Rider>> =
            at_hand.iter().chain(made).filter_map(|units| units.rider.clone()).collect();
        let mut not_for_generic = Vec::new();
        let mut refused = self.refused(riders.clone(), charge)?;
        for rider in std::mem::take(&mut refused) {
            let symbol = Event::by(EventKind::PAYS_SYMBOL, *player).with(Field::WHAT, what);
            let Some(only) = &rider.only else { continue };
            let is_about_symbols = self.program.facts(only.node).events
                == crate::ir::EventMask::of(EventKind::PAYS_SYMBOL);
            let pays_symbols =
                is_about_symbols && self.test_event(only.node, &mut only.frame.clone(), &symbol)?;
            if pays_symbols { &mut not_for_generic } else { &mut refused }.push(rider);
        }
        let feeds = self.feeds(&riders, &sources, *player)?;
        let activates = charge.purpose.as_ref().is_some_and(|it| it.kind == EventKind::ACTIVATES);
        let spending = |kind| {
            Event::by(kind, *player).with(Field::WHAT, what).with(Field::TO_ACTIVATE, activates)
        };
        let any_type = self.is_allowed(&spending(EventKind::SPENDS_AS_ANY_TYPE))?;
        let problem = Problem {
            any_type,
            feeds,
            cost: mana,
            at_hand,
            sources,
            claims: &charge.claims,
            refused,
            not_for_generic,
            any_color: any_type || self.is_allowed(&spending(EventKind::SPENDS_AS_ANY_COLOR))?,
            most_with_life: self.most_paid_with_life(charge)?,
        };
        let plan = problem.solve(&mut |plan| {
            self.spend_fuel(10)?;
            let Some(plan) = plan else { return Ok(true) };
            let outcome = |step: &super::solver::Activation| {
                &problem.sources[step.source].outcomes[step.outcome]
            };
            // A plan that leans on stand-ins not yet chosen is checked once they are.
            if plan.steps.iter().all(|step| outcome(step).certain)
                || plan.steps.iter().any(|step| step.source >= real)
            {
                return Ok(true);
            }
            let works = self.on_a_fork(|engine| {
                engine.activate_plan(*player, plan, &problem.sources)?;
                Ok(engine.is_intact(charge) && engine.plan(charge, false)?.is_some())
            });
            match works {
                Err(Stop::Illegal(_)) => Ok(false),
                Err(Stop::GameOver) => Ok(true),
                other => other,
            }
        })?;
        let used = |mut plan: Plan| {
            let sources =
                plan.steps.iter().map(|step| problem.sources[step.source].clone()).collect();
            plan.steps.iter_mut().enumerate().for_each(|(at, step)| step.source = at);
            (plan, sources)
        };
        Ok(plan.map(used))
    }

    /// Which restricted mana may pay for the mana abilities of which source.
    fn feeds(
        &mut self,
        riders: &[Arc<Rider>],
        sources: &[&Source],
        player: PlayerId,
    ) -> Run<Vec<(Arc<Rider>, ObjectId)>> {
        let mut feeds = Vec::new();
        for source in sources.iter().filter(|it| it.outcomes.iter().any(|it| !it.input.is_empty()))
        {
            for (rider, only) in riders.iter().filter_map(|it| Some((it, it.only.as_ref()?))) {
                let activation = Event::by(EventKind::ACTIVATES, player)
                    .with(Field::WHAT, source.object)
                    .with(Field::FOR_MANA, true);
                if self.test_event(only.node, &mut only.frame.clone(), &activation)? {
                    feeds.push((rider.clone(), source.object));
                }
            }
        }
        Ok(feeds)
    }

    fn refused(&mut self, riders: Vec<Arc<Rider>>, charge: &Charge) -> Run<Vec<Arc<Rider>>> {
        let mut refused = Vec::new();
        for rider in riders {
            let Some(only) = &rider.only else { continue };
            // Any other cost is neither a cast nor an activation, which is all that a pattern can tell.
            let purpose = charge
                .purpose
                .clone()
                .unwrap_or_else(|| Event::by(EventKind::LOSES_MANA, charge.player));
            if !self.test_event(only.node, &mut only.frame.clone(), &purpose)? {
                refused.push(rider);
            }
        }
        Ok(refused)
    }

    /// 107.4f, 119.4
    fn most_paid_with_life(&mut self, charge: &Charge) -> Run<u32> {
        let any = charge.mana.symbols().any(|(symbol, _)| matches!(symbol, Symbol::Phyrexian(..)));
        if !any || self.is_forbidden(&life_payment(charge.player, 1))? {
            return Ok(0);
        }
        let spare = self.state.player(charge.player).life.saturating_sub(charge.life).max(0);
        Ok(u32::try_from(spare / 2).unwrap_or(u32::MAX))
    }

    /// Whether the rest of the cost can still be paid.
    fn is_intact(&self, charge: &Charge) -> bool {
        charge.claims.iter().all(|claim| self.state.object(claim.object()).is_present())
            && (charge.life == 0 || self.state.player(charge.player).life >= charge.life)
    }

    /// Activates a plan's abilities, each after those that feed it, and sacrifices last.
    fn activate_plan(&mut self, player: PlayerId, plan: &Plan, sources: &[&Source]) -> Run<()> {
        let outcome = |at: usize| &sources[plan.steps[at].source].outcomes[plan.steps[at].outcome];
        let moves =
            |outcome: &Outcome| outcome.claims.iter().any(|claim| matches!(claim, Claim::Move(_)));
        let mut waiting: Vec<usize> = (0..plan.steps.len()).collect();
        waiting.sort_by_key(|at| moves(outcome(*at)));
        while let Some(next) =
            waiting.iter().position(|at| !plan.steps[*at].after.iter().any(|a| waiting.contains(a)))
        {
            let at = waiting.remove(next);
            let (step, outcome) = (&plan.steps[at], outcome(at));
            self.with(
                |s| &mut s.feed,
                Some(Feed::From(step.fed.clone())),
                |engine| {
                    engine.with_answers(outcome.answers_making(&step.made), |engine| {
                        engine.activate(player, sources[step.source].object, outcome.index)
                    })
                },
            )?;
        }
        Ok(())
    }

    /// Pays, and gives the mana that was spent.
    pub(in crate::engine) fn pay_mana(&mut self, charge: &Charge) -> Run<Mana> {
        let player = charge.player;
        match &mut self.scratch.feed {
            _ if charge.mana.is_empty() => return Ok(Mana::default()),
            Some(Feed::Waived(noted)) => {
                noted.add_all(&charge.mana);
                return Ok(Mana::default());
            }
            Some(Feed::From(units)) => {
                let units = units.clone();
                return self.spend(charge, &units);
            }
            None => {}
        }
        if self.asks.payment && self.probe.is_none() && !self.scratch.within_attempt {
            self.activate_by_hand(charge)?;
        }
        let found = if let Some(taps) = self.first_fit(charge) {
            for (source, color) in taps {
                self.tap_for(player, source, color)?;
            }
            if let Some(spent) = self.spend_all(charge) {
                return Ok(spent);
            }
            self.plan(charge, false)?
        } else {
            match self.plan(charge, true)? {
                Some((plan, sources)) if !plan.steps.is_empty() => {
                    self.activate_plan(player, &plan, &sources.iter().collect::<Vec<_>>())?;
                    self.plan(charge, false)?
                }
                found => found,
            }
        };
        let Some((plan, _)) = found else { return unaffordable("there is not enough mana") };
        let spent = self.spend(charge, &plan.spent)?;
        let mut events: Vec<Event> =
            charge.stand_ins.iter().flat_map(|stand_in| stand_in.events.clone()).collect();
        events.extend((plan.with_life > 0).then(|| life_payment(player, plan.with_life)));
        self.perform(events)?;
        self.scratch.paid_with_life = plan.with_life;
        Ok(spent)
    }

    fn spend(&mut self, charge: &Charge, units: &[Units]) -> Run<Mana> {
        let (mut spent, mut spent_from) = (Mana::default(), Vec::new());
        for units in units.iter().filter(|units| !units.stand_in) {
            let pool = &mut self.state.player_mut(charge.player).pool;
            let is_it = |lump: &PooledMana| {
                (Set::of(lump.color), lump.snow) == (units.types, units.snow)
                    && lump.count >= units.count
                    && (is_same_restriction(&lump.rider, &units.rider))
            };
            // Of the lumps that would do, the very one that was planned.
            let at = (0..pool.len())
                .filter(|at| is_it(&pool[*at]))
                .min_by_key(|at| pool[*at].rider != units.rider);
            let Some(lump) = at.map(|at| &mut pool[at]) else {
                return unaffordable("there is not enough mana");
            };
            lump.count -= units.count;
            spent.add(Symbol::Plain(lump.color), units.count);
            let source = lump.rider.as_ref().and_then(|rider| rider.source);
            spent_from.extend(
                source
                    .into_iter()
                    .flat_map(|id| std::iter::repeat_n(id, units.count.min(MOST_TRACKED) as usize)),
            );
            let then = lump.rider.as_ref().and_then(|rider| rider.then.clone());
            pool.retain(|lump| lump.count > 0);
            // 106.6a
            for mut code in
                then.into_iter().flat_map(|code| std::iter::repeat_n(code, units.count as usize))
            {
                self.spend_fuel(1)?;
                let paid_for = charge.purpose.as_ref().and_then(Event::what);
                self.with(
                    |s| &mut s.subject,
                    paid_for,
                    |engine| engine.eval(code.node, &mut code.frame),
                )?;
            }
        }
        self.scratch.spent_from = spent_from;
        Ok(spent)
    }

    /// Lets the player activate mana abilities one at a time, while the cost stays payable.
    fn activate_by_hand(&mut self, charge: &Charge) -> Run<()> {
        loop {
            let activation = |source: ObjectId, index: u16| {
                let charge = charge.clone();
                move |engine: &mut Self| {
                    let since = engine.state.history.len();
                    engine.with(
                        |s| &mut s.within_attempt,
                        true,
                        |e| e.activate(charge.player, source, index),
                    )?;
                    let taken = claims_of(engine.state.since(since));
                    let free = !taken.iter().any(|claim| charge.claims.contains(claim));
                    if free && engine.is_intact(&charge) && engine.can_pay_mana(&charge)? {
                        Ok(Value::Nothing)
                    } else {
                        illegal("the cost could no longer be paid")
                    }
                }
            };
            let asking = Asking::new(
                charge.player,
                Question::Payment,
                charge.purpose.as_ref().and_then(Event::what),
            );
            let choice = self.ask_lazily(asking, |engine| {
                let mut options = vec![Choice::Done];
                for source in engine.mana_sources(charge.player)?.iter() {
                    for index in source.outcomes.iter().map(|outcome| outcome.index) {
                        let option = Choice::Activate { source: source.object, index };
                        if !options.contains(&option)
                            && engine.can(&activation(source.object, index))?
                        {
                            options.push(option);
                        }
                    }
                }
                Ok(options)
            })?;
            let Choice::Activate { source, index } = choice else { return Ok(()) };
            self.attempt(Rc::new(activation(source, index)))?;
        }
    }
}

/// Mana that a trial made differs from the real mana in its timestamps alone.
fn is_same_restriction(one: &Option<Arc<Rider>>, other: &Option<Arc<Rider>>) -> bool {
    fn essence(rider: &Option<Arc<Rider>>) -> Option<(crate::ir::NodeId, ObjectId, &Locals)> {
        let Bound { node, frame } = rider.as_ref()?.only.as_ref()?;
        Some((*node, frame.context.this, &frame.locals))
    }
    essence(one) == essence(other)
}

fn life_payment(player: PlayerId, symbols: u32) -> Event {
    Event::by(EventKind::LOSES_LIFE, player).with(Field::AMOUNT, i64::from(symbols) * 2)
}
