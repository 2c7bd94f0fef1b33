//! Searches for a way to pay mana, symbol by symbol, with the pool and the sources at hand.
//!
//! Floating mana is tried before sources, and sources in their given order, so the first plan
//! found is also the most welcome. Counting bounds, and skipping sources that are alike, keep a
//! hopeless search short.

use super::sources::{Claim, Outcome, Source, Units};
use crate::engine::ObjectId;
use crate::engine::{Rider, Run};
use crate::ir::{Color, Mana, Set, Symbol};
use std::sync::Arc;

/// A way to pay.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub steps: Vec<Activation>,
    /// What pays the cost itself.
    pub spent: Vec<Units>,
    /// How many Phyrexian symbols are paid with life.
    pub with_life: u32,
}

#[derive(Clone)]
pub(super) struct Activation {
    pub source: usize,
    pub outcome: usize,
    /// The mana that pays for it, and the steps that make that mana.
    pub fed: Vec<Units>,
    pub after: Vec<usize>,
    /// What its mana of any combination has been spent as.
    pub made: Vec<(Color, u32)>,
}

pub(super) struct Problem<'p> {
    pub cost: &'p Mana,
    /// The pool, and stand-ins that have been chosen and so must all be used.
    pub at_hand: Vec<Units>,
    pub sources: Vec<&'p Source>,
    /// What the rest of the cost will do.
    pub claims: &'p [Claim],
    /// The restrictions that this cost does not meet.
    pub refused: Vec<Arc<Rider>>,
    /// The restrictions that the abilities of these sources meet (106.6).
    pub feeds: Vec<(Arc<Rider>, ObjectId)>,
    /// The restrictions that only the symbols other than generic mana meet.
    pub not_for_generic: Vec<Arc<Rider>>,
    pub any_color: bool,
    pub any_type: bool,
    pub most_with_life: u32,
}

#[derive(Clone, Copy)]
struct Need {
    symbol: Symbol,
    count: u32,
    /// The step whose own cost it is.
    of_step: Option<usize>,
    /// That step's source.
    of_source: Option<ObjectId>,
}

#[derive(Clone)]
struct Partial {
    /// The next one last. The first is always the cost's own generic mana.
    needs: Vec<Need>,
    /// Mana, with the step that made it.
    floating: Vec<(Units, Option<usize>)>,
    claims: Vec<Claim>,
    plan: Plan,
    /// Sources before this one have been passed over for generic mana.
    generic_from: usize,
    /// How many steps each source has.
    uses: Vec<u32>,
}

struct Search<'p, 'f> {
    problem: &'p Problem<'p>,
    /// Spends fuel, and with a plan says whether it works.
    judge: &'f mut dyn FnMut(Option<&Plan>) -> Run<bool>,
    with_life: u32,
    has_failed: bool,
    steps_left: u32,
    depth: u32,
}

/// A search that is longer or deeper than this gives up. The player can still make the mana by
/// hand, one ability at a time.
const MOST_STEPS: u32 = 2_000;
const DEEPEST: u32 = 200;

impl Problem<'_> {
    /// Gives the first plan that `judge` accepts, with as little life as will do.
    pub fn solve(&self, judge: &mut dyn FnMut(Option<&Plan>) -> Run<bool>) -> Run<Option<Plan>> {
        let mut needs = vec![Need {
            symbol: Symbol::Generic,
            count: self.cost.count(Symbol::Generic),
            of_step: None,
            of_source: None,
        }];
        let others = self
            .cost
            .symbols()
            .filter(|(symbol, _)| !matches!(symbol, Symbol::Generic | Symbol::X));
        needs.extend(others.map(|(symbol, count)| Need {
            symbol,
            count,
            of_step: None,
            of_source: None,
        }));
        let phyrexian: u32 = needs
            .iter()
            .filter(|need| matches!(need.symbol, Symbol::Phyrexian(..)))
            .map(|need| need.count)
            .fold(0, u32::saturating_add);
        let mut floating: Vec<_> = self.at_hand.iter().map(|units| (units.clone(), None)).collect();
        // What is least useful later goes first.
        floating.sort_by_key(|(units, _)| {
            (
                !units.stand_in,
                units.rider.is_none(),
                !units.types.contains(Color::Colorless),
                units.snow,
                u32::MAX - units.count,
            )
        });
        let start = Partial {
            needs,
            floating,
            claims: self.claims.to_vec(),
            plan: Plan::default(),
            generic_from: 0,
            uses: vec![0; self.sources.len()],
        };
        for with_life in 0..=phyrexian.min(self.most_with_life) {
            if with_life > 0 {
                judge(None)?; // Even a hopeless round takes fuel, as there may be billions.
            }
            let mut search = Search {
                problem: self,
                judge,
                with_life,
                has_failed: false,
                steps_left: MOST_STEPS,
                depth: 0,
            };
            if !search.is_hopeless(&start)
                && let Some(plan) = search.run(start.clone())?
            {
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    fn fits(&self, units: &Units, need: Need) -> bool {
        let is_refused = |rider: &Arc<Rider>| match need.of_source {
            Some(source) => {
                rider.only.is_some()
                    && !self.feeds.iter().any(|it| Arc::ptr_eq(&it.0, rider) && it.1 == source)
            }
            None => self.refused.iter().any(|refused| Arc::ptr_eq(refused, rider)),
        };
        if units.count == 0
            || units.rider.as_ref().is_some_and(is_refused)
            || units.stand_in && need.of_step.is_some()
        {
            return false;
        }
        match need.symbol {
            Symbol::Generic | Symbol::X => !units
                .rider
                .as_ref()
                .is_some_and(|rider| self.not_for_generic.iter().any(|it| Arc::ptr_eq(it, rider))),
            Symbol::Snow => units.snow,
            Symbol::Plain(Color::Colorless) => {
                self.any_type && !units.stand_in || units.types.contains(Color::Colorless)
            }
            symbol => {
                self.any_color && !units.stand_in || !(symbol.types() & units.types).is_empty()
            }
        }
    }
}

impl Partial {
    fn uses_of(&self, source: usize) -> u32 {
        self.uses[source]
    }

    /// Whether nothing that an outcome taps or moves has been claimed.
    fn leaves_free(&self, outcome: &Outcome) -> bool {
        !outcome.claims.iter().any(|claim| self.claims.contains(claim))
    }

    fn depends_on(&self, step: usize, other: usize) -> bool {
        step == other
            || self.plan.steps[step].after.iter().any(|earlier| self.depends_on(*earlier, other))
    }

    fn activate(&mut self, sources: &[&Source], index: usize, at: usize) {
        let (source, outcome) = (sources[index], &sources[index].outcomes[at]);
        self.uses[index] += 1;
        let step = Some(self.plan.steps.len());
        self.plan.steps.push(Activation {
            source: index,
            outcome: at,
            fed: Vec::new(),
            after: Vec::new(),
            made: Vec::new(),
        });
        self.claims.extend(&outcome.claims);
        self.floating.extend(outcome.output.iter().map(|units| (units.clone(), step)));
        self.needs.extend(outcome.input.symbols().map(|(symbol, count)| Need {
            symbol,
            count,
            of_step: step,
            of_source: Some(source.object),
        }));
    }

    /// Pays `count` of the need at `need` from the floating mana at `from`.
    fn spend(&mut self, need: usize, from: usize, count: u32) {
        let (units, maker) = &mut self.floating[from];
        units.count -= count;
        self.needs[need].count -= count;
        let mut paid = Units { count, ..units.clone() };
        if let Some(maker) = maker.filter(|_| !paid.stand_in && paid.types.only().is_none()) {
            let fitting =
                (paid.types & self.needs[need].symbol.types()).iter().chain(paid.types.iter());
            for color in fitting.take(1) {
                paid.types = Set::of(color);
                self.plan.steps[maker].made.push((color, count));
            }
        }
        match self.needs[need].of_step {
            None => self.plan.spent.push(paid),
            Some(step) => {
                self.plan.steps[step].fed.push(paid);
                self.plan.steps[step].after.extend(*maker);
            }
        }
    }
}

impl Search<'_, '_> {
    fn run(&mut self, mut partial: Partial) -> Run<Option<Plan>> {
        if self.steps_left == 0 || self.depth == DEEPEST {
            return Ok(None);
        }
        self.steps_left -= 1;
        (self.judge)(None)?;
        while partial.needs.len() > 1 && partial.needs.last().is_some_and(|need| need.count == 0) {
            partial.needs.pop();
        }
        if self.has_failed && self.is_hopeless(&partial) {
            return Ok(None);
        }
        self.depth += 1;
        let found = if partial.needs.len() == 1 {
            self.meet_generic(partial)?
        } else {
            self.meet_symbol(&partial)?
        };
        self.depth -= 1;
        self.has_failed |= found.is_none();
        Ok(found)
    }

    fn meet_symbol(&mut self, partial: &Partial) -> Run<Option<Plan>> {
        let (at, problem) = (partial.needs.len() - 1, self.problem);
        let need = partial.needs[at];
        let fits = |partial: &Partial, from: usize| {
            let (units, maker) = &partial.floating[from];
            let circular = need
                .of_step
                .zip(*maker)
                .is_some_and(|(step, maker)| partial.depends_on(maker, step));
            problem.fits(units, need) && !circular
        };
        let mut branches = Vec::new();
        for from in (0..partial.floating.len()).filter(|from| fits(partial, *from)) {
            let is_alike = |earlier: &usize| partial.floating[*earlier] == partial.floating[from];
            if !branches.iter().any(is_alike) {
                branches.push(from);
            }
        }
        for from in branches {
            let mut next = partial.clone();
            // Where nothing else could pay the symbol, a long run of it is paid at once.
            let all = next.floating[from].0.count.min(need.count);
            next.spend(
                at,
                from,
                if matches!(need.symbol, Symbol::Plain(_)) && all > 8 { all - 4 } else { 1 },
            );
            if let Some(plan) = self.run(next)? {
                return Ok(Some(plan));
            }
        }
        for (source, outcome) in self.usable(partial, 0, |outcome| {
            outcome.output.iter().any(|units| problem.fits(units, need))
                && !self.is_detour(partial, need, outcome)
        }) {
            let mut activated = partial.clone();
            activated.activate(&problem.sources, source, outcome);
            for from in (partial.floating.len()..activated.floating.len())
                .filter(|from| fits(&activated, *from))
            {
                let mut next = activated.clone();
                next.spend(at, from, 1);
                if let Some(plan) = self.run(next)? {
                    return Ok(Some(plan));
                }
            }
        }
        let mut next = partial.clone();
        next.needs[at].count -= 1;
        match need.symbol {
            Symbol::TwoOr(_) if need.of_step.is_none() => {
                next.needs[0].count = next.needs[0].count.saturating_add(2)
            }
            Symbol::TwoOr(_) => next.needs.push(Need { symbol: Symbol::Generic, count: 2, ..need }),
            Symbol::Phyrexian(..)
                if need.of_step.is_none() && partial.plan.with_life < self.with_life =>
            {
                next.plan.with_life += 1
            }
            _ => return Ok(None),
        }
        self.run(next)
    }

    /// Whether the mana that would feed an outcome could as well go straight to a step that waits
    /// for it. A filter that can be used again and again would otherwise feed itself without end.
    fn is_detour(&self, partial: &Partial, need: Need, outcome: &Outcome) -> bool {
        let Some(fed) = need.of_step.filter(|_| outcome.gain() <= 0) else { return false };
        let takes_the_same = |(at, step): (usize, &Activation)| {
            self.problem.sources[step.source].outcomes[step.outcome].input == outcome.input
                && partial.depends_on(at, fed)
        };
        need.symbol == Symbol::Generic && outcome.amount() == 1
            || partial.plan.steps.iter().enumerate().any(takes_the_same)
    }

    /// Any mana will do, so it is enough to activate sources until there is enough.
    fn meet_generic(&mut self, mut partial: Partial) -> Run<Option<Plan>> {
        let (need, problem) = (partial.needs[0], self.problem);
        let mut order: Vec<usize> = (0..partial.floating.len())
            .filter(|at| problem.fits(&partial.floating[*at].0, need))
            .collect();
        if order.iter().map(|at| u64::from(partial.floating[*at].0.count)).sum::<u64>()
            >= u64::from(need.count)
        {
            order.sort_by_key(|at| !partial.floating[*at].0.stand_in);
            for from in order {
                let count = partial.floating[from].0.count.min(partial.needs[0].count);
                if count > 0 {
                    partial.spend(0, from, count);
                }
            }
            let wasted =
                partial.floating.iter().any(|(units, _)| units.stand_in && units.count > 0);
            return Ok((!wasted && (self.judge)(Some(&partial.plan))?).then_some(partial.plan));
        }
        let helps = |outcome: &Outcome| {
            outcome.gain() > 0 && outcome.output.iter().any(|units| problem.fits(units, need))
        };
        let has_filters = problem.sources.iter().any(|source| source.gains_by_filtering());
        if !self.has_failed
            && (!has_filters || need.count > DEEPEST / 4)
            && let Some(enough) = self.take_in_order(&partial, helps)
        {
            match self.meet_generic(enough)? {
                None => self.has_failed = true,
                found => return Ok(found),
            }
        }
        let mut choices = self.usable(&partial, partial.generic_from, helps);
        if !has_filters {
            // Then types of mana no longer matter, and an outcome is worth trying only if it adds more.
            let of = |(source, outcome): (usize, usize)| &problem.sources[source].outcomes[outcome];
            let all = choices.clone();
            choices.retain(|choice| {
                let is_as_good = |other: &(usize, usize)| {
                    other.0 == choice.0
                        && other.1 < choice.1
                        && of(*other).is_as_good_as(of(*choice))
                };
                of(*choice).input.is_empty() && !all.iter().any(is_as_good)
            });
        }
        for (source, outcome) in choices {
            let mut next = partial.clone();
            next.generic_from = source;
            next.activate(&problem.sources, source, outcome);
            if let Some(plan) = self.run(next)? {
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    /// The search's first try at generic mana, in one pass however much that is.
    fn take_in_order(
        &self,
        partial: &Partial,
        helps: impl Fn(&Outcome) -> bool,
    ) -> Option<Partial> {
        let (problem, need, mut next) = (self.problem, partial.needs[0], partial.clone());
        let worth =
            |units: &Units| if problem.fits(units, need) { i64::from(units.count) } else { 0 };
        let mut missing =
            i64::from(need.count) - next.floating.iter().map(|it| worth(&it.0)).sum::<i64>();
        for (index, source) in problem.sources.iter().enumerate().skip(partial.generic_from) {
            while missing > 0 && next.uses_of(index) < source.capacity {
                let fits = |it: &Outcome| it.input.is_empty() && helps(it) && next.leaves_free(it);
                let Some(at) = source.outcomes.iter().position(fits) else { break };
                missing -= source.outcomes[at].output.iter().map(worth).sum::<i64>();
                next.activate(&problem.sources, index, at);
            }
        }
        (missing <= 0).then_some(next)
    }

    /// The outcomes that are still possible and `helps`, leaving out sources just like an earlier one.
    fn usable(
        &self,
        partial: &Partial,
        from: usize,
        helps: impl Fn(&Outcome) -> bool,
    ) -> Vec<(usize, usize)> {
        let sources = &self.problem.sources;
        let mut found: Vec<(usize, usize)> = Vec::new();
        let claims = |source: &&Source| {
            let others = |claim: &&Claim| claim.object() != source.object;
            source
                .outcomes
                .iter()
                .flat_map(|outcome| &outcome.claims)
                .filter(others)
                .copied()
                .collect::<Vec<_>>()
        };
        let wanted_elsewhere: Vec<Claim> = sources.iter().flat_map(claims).collect();
        let is_plain = |source: &Source| {
            ![Claim::Tap(source.object), Claim::Move(source.object)]
                .iter()
                .any(|claim| wanted_elsewhere.contains(claim))
        };
        for (index, source) in sources.iter().enumerate().skip(from) {
            // A source that adds mana and was passed over has had its turn, in an earlier branch.
            let is_passed_over = index < partial.generic_from
                && source.best_gain() > 0
                && source
                    .outcomes
                    .iter()
                    .flat_map(|it| &it.output)
                    .all(|it| self.problem.fits(it, partial.needs[0]));
            let repeats = |(other, _): &(usize, usize)| {
                are_alike(sources[*other], source) && is_plain(sources[*other]) && is_plain(source)
            };
            if is_passed_over
                || found.iter().any(repeats)
                || partial.uses_of(index) >= source.capacity
            {
                continue;
            }

            let outcomes = source
                .outcomes
                .iter()
                .enumerate()
                .filter(|(_, outcome)| partial.leaves_free(outcome) && helps(outcome));
            found.extend(outcomes.map(|(at, _)| (index, at)));
        }
        found
    }

    /// Whether there is too little mana in all, or too little of some set of types.
    fn is_hopeless(&self, partial: &Partial) -> bool {
        let problem = self.problem;
        let left = |index: usize, source: &Source| {
            i64::from(source.capacity.saturating_sub(partial.uses_of(index)))
        };
        let supply = |counts: &dyn Fn(&Units) -> bool, from: usize, net: bool| {
            let of = |units: &Units| if counts(units) { i64::from(units.count) } else { 0 };
            let best = |source: &Source| {
                let free = source.outcomes.iter().filter(|outcome| partial.leaves_free(outcome));
                let gives = |o: &Outcome| {
                    o.output.iter().map(of).sum::<i64>() - if net { o.input.value() } else { 0 }
                };
                free.map(gives).max().unwrap_or(0).max(0)
            };
            let sources = problem.sources.iter().enumerate().skip(from);
            partial.floating.iter().map(|(units, _)| of(units)).sum::<i64>()
                + sources.map(|(index, source)| best(source) * left(index, source)).sum::<i64>()
        };
        let needed: i64 = partial.needs.iter().map(|need| i64::from(need.count)).sum();
        let generic = Need { count: 0, ..partial.needs[0] };
        let from = if problem.feeds.is_empty() { partial.generic_from } else { 0 };
        let feeds = |rider: &Arc<Rider>| {
            problem
                .feeds
                .iter()
                .map(|it| &it.0)
                .chain(&problem.not_for_generic)
                .any(|it| Arc::ptr_eq(it, rider))
        };
        if needed - i64::from(self.with_life - partial.plan.with_life)
            > supply(
                &|units| problem.fits(units, generic) || units.rider.as_ref().is_some_and(feeds),
                from,
                true,
            )
        {
            return true;
        }
        let strict = || {
            partial
                .needs
                .iter()
                .filter(|need| matches!(need.symbol, Symbol::Plain(_) | Symbol::Hybrid(..)))
        };
        let wanted = strict().fold(Set::default(), |all, need| all | need.symbol.types());
        !problem.any_color
            && wanted.subsets().any(|types| {
                let demand =
                    strict().filter(|need| need.symbol.types() & types == need.symbol.types());
                demand.map(|need| i64::from(need.count)).sum::<i64>()
                    > supply(&|units| !(units.types & types).is_empty(), 0, false)
            })
    }
}

/// Whether two sources could swap places in any plan.
fn are_alike(a: &Source, b: &Source) -> bool {
    let shape = |source: &Source, outcome: &Outcome| match outcome.claims[..] {
        [Claim::Tap(id)] if id == source.object => Some(true),
        [Claim::Move(id)] if id == source.object => Some(false),
        _ => None,
    };
    let same = |(x, y): (&Outcome, &Outcome)| {
        x.output == y.output
            && x.input == y.input
            && shape(a, x).is_some()
            && shape(a, x) == shape(b, y)
    };
    a.capacity == b.capacity
        && a.outcomes.len() == b.outcomes.len()
        && a.outcomes.iter().zip(&b.outcomes).all(same)
}
