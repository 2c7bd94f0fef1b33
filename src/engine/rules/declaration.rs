//! Builds a legal declaration of attackers or blockers, one creature at a time.
//!
//! A creature is offered only options from which the rest can be completed so that no restriction
//! is broken and as many requirements as possible are obeyed (508.1c-d, 509.1b-c).

use super::cost::TotalCost;
use crate::engine::ask::Asking;
use crate::engine::events::InForce;
use crate::engine::*;
use crate::ir::{Does, EventKind, EventMask, Rule};
use std::collections::BTreeMap;

pub(super) struct Candidate {
    pub creature: ObjectId,
    pub targets: Vec<Thing>,
}

/// A rule, and the creature if the rule makes a requirement of each.
type Requirement = (usize, Option<ObjectId>);

/// One thing that one creature could do.
struct Move {
    target: Thing,
    /// The requirements that it obeys.
    obeys: Vec<Requirement>,
    costs: Vec<Bound>,
}

pub(super) struct Declaration<'a> {
    kind: EventKind,
    player: PlayerId,
    creatures: Vec<(ObjectId, Vec<Move>)>,
    /// The restrictions that look at the whole declaration.
    restrictions: Vec<InForce<'a>>,
    /// No move costs anything, or depends on any other.
    is_free: bool,
    /// Whether each move is allowed with so many on its target, and so many in all.
    allowed: BTreeMap<(usize, usize, usize, usize), bool>,
}

/// The move of each of the first creatures, or `None` where it stays out.
type Prefix = Vec<Option<usize>>;

impl<'a> Declaration<'a> {
    pub fn new(
        engine: &mut Engine<'a>,
        kind: EventKind,
        player: PlayerId,
        candidates: Vec<Candidate>,
    ) -> Run<Self> {
        let forbids = engine.rules(Rule::Forbid, kind)?;
        let (restrictions, mut simple): (Vec<_>, Vec<_>) =
            forbids.into_iter().partition(|rule| is_global_rule(engine, rule));
        let (mut requirements, mut taxes) =
            (engine.rules(Rule::Require, kind)?, engine.rules(Rule::CostMore, kind)?);
        let unruled = simple.is_empty() && requirements.is_empty() && taxes.is_empty();
        let rules = simple.len() + requirements.len() + taxes.len();
        let mut creatures = Vec::new();
        for Candidate { creature, targets } in candidates {
            engine.spend_fuel(targets.len().saturating_mul(16 + rules) / 64)?;
            let mut moves = Vec::new();
            for target in targets {
                let mut own = Move { target, obeys: Vec::new(), costs: Vec::new() };
                if !unruled {
                    let event = engine.combat_event(kind, creature, target, 1, 1);
                    if engine.any_rule_matches(&mut simple, event.clone())? {
                        continue;
                    }
                    for (at, rule) in requirements.chunks_mut(1).enumerate() {
                        if engine.any_rule_matches(rule, event.clone())? {
                            let of_each = engine.holds(rule[0].arguments[1], &mut rule[0].frame)?;
                            own.obeys.push((at, of_each.then_some(creature)));
                        }
                    }
                    for tax in taxes.chunks_mut(1) {
                        if engine.any_rule_matches(tax, event.clone())? {
                            own.costs.push(Bound {
                                node: tax[0].arguments[1],
                                frame: tax[0].frame.clone(),
                            });
                        }
                    }
                }
                moves.push(own);
            }
            if !moves.is_empty() {
                creatures.push((creature, moves));
            }
        }
        let is_free = restrictions.is_empty()
            && taxes.is_empty()
            && creatures.windows(2).all(|pair| pair[0].0 != pair[1].0)
            && engine.takes_shortcuts();
        Ok(Declaration { kind, player, creatures, restrictions, is_free, allowed: BTreeMap::new() })
    }

    pub fn ask(&mut self, engine: &mut Engine<'a>) -> Run<Vec<(ObjectId, Thing)>> {
        let mut prefix = Prefix::new();
        let mut most_obeyed = None;
        for at in 0..self.creatures.len() {
            let creature = self.creatures[at].0;
            let question = if self.kind == EventKind::ATTACKS {
                Question::Attack(creature)
            } else {
                Question::Block(creature)
            };
            let choice = engine.ask_lazily(
                Asking::new(self.player, question, Some(creature)),
                |engine| {
                    let need = match most_obeyed {
                        Some(need) => need,
                        None => *most_obeyed.insert(self.most_obeyed(engine)?),
                    };
                    let moves = &self.creatures[at].1;
                    if need == 0 && self.is_free {
                        let targets = moves.iter().map(|own| Choice::Thing(own.target));
                        return Ok([Choice::No].into_iter().chain(targets).collect());
                    }
                    let mut options = Vec::new();
                    for pick in [None].into_iter().chain((0..self.creatures[at].1.len()).map(Some))
                    {
                        prefix.push(pick);
                        if self.can_complete(engine, &mut prefix, need, true)? {
                            options.push(pick.map_or(Choice::No, |pick| {
                                Choice::Thing(self.creatures[at].1[pick].target)
                            }));
                        }
                        prefix.pop();
                    }
                    Ok(options)
                },
            )?;
            prefix.push(
                self.creatures[at].1.iter().position(|own| Choice::Thing(own.target) == choice),
            );
        }
        Ok(self.moves(&prefix).map(|(at, own)| (self.creatures[at].0, own.target)).collect())
    }

    pub fn events_and_costs(
        &self,
        engine: &Engine,
        declared: &[(ObjectId, Thing)],
    ) -> (Vec<Event>, Vec<Bound>) {
        let mut total: Vec<ObjectId> = declared.iter().map(|(creature, _)| *creature).collect();
        total.dedup();
        let (mut events, mut made) = (Vec::new(), Vec::new());
        let mut together = BTreeMap::<Thing, usize>::new();
        declared.iter().for_each(|(_, target)| *together.entry(*target).or_default() += 1);
        for (creature, target) in declared {
            events.push(engine.combat_event(
                self.kind,
                *creature,
                *target,
                together[target],
                total.len(),
            ));
            if self.is_free {
                continue;
            }
            let moves = self
                .creatures
                .iter()
                .find(|(id, _)| id == creature)
                .into_iter()
                .flat_map(|(_, moves)| moves);
            made.extend(moves.filter(|own| own.target == *target).map(|own| (*creature, own)));
        }
        (events, costs_of(made))
    }

    fn moves<'s>(&'s self, prefix: &'s Prefix) -> impl Iterator<Item = (usize, &'s Move)> {
        prefix
            .iter()
            .enumerate()
            .filter_map(|(at, pick)| Some((at, &self.creatures[at].1[(*pick)?])))
    }

    /// Nobody has to pay a cost in order to obey a requirement.
    fn most_obeyed(&mut self, engine: &mut Engine<'a>) -> Run<usize> {
        if self.creatures.iter().flat_map(|(_, moves)| moves).all(|own| own.obeys.is_empty()) {
            return Ok(0);
        }
        for need in (1..=self.could_obey(&Prefix::new())).rev() {
            if self.can_complete(engine, &mut Prefix::new(), need, false)? {
                return Ok(need);
            }
        }
        Ok(0)
    }

    /// An upper bound on the requirements that a completion obeys; exact once it is complete.
    fn could_obey(&self, prefix: &Prefix) -> usize {
        let distinct = |mut requirements: Vec<Requirement>| {
            requirements.sort_unstable();
            requirements.dedup();
            requirements
        };
        let obeyed =
            distinct(self.moves(prefix).flat_map(|(_, own)| &own.obeys).copied().collect());
        let rest = &self.creatures[prefix.len()..];
        let reachable = rest.iter().flat_map(|(_, moves)| moves).flat_map(|own| &own.obeys);
        let fresh = |own: &Move| {
            own.obeys.iter().filter(|wanted| obeyed.binary_search(wanted).is_err()).count()
        };
        let one_each: usize =
            rest.iter().map(|(_, moves)| moves.iter().map(fresh).max().unwrap_or(0)).sum();
        distinct(obeyed.iter().chain(reachable).copied().collect())
            .len()
            .min(obeyed.len() + one_each)
    }

    /// Searches depth first, with the prefix for a stack: there may be thousands of creatures.
    fn can_complete(
        &mut self,
        engine: &mut Engine<'a>,
        prefix: &mut Prefix,
        need: usize,
        may_pay: bool,
    ) -> Run<bool> {
        let given = prefix.len();
        // With no restriction to meet, a creature that obeys no requirement may as well stay out.
        let tries_all = !self.restrictions.is_empty() || !engine.takes_shortcuts();
        let can_help = |moves: &[Move]| tries_all || moves.iter().any(|own| !own.obeys.is_empty());
        loop {
            match self.verdict(engine, prefix, need, may_pay)? {
                Some(true) => {
                    prefix.truncate(given);
                    return Ok(true);
                }
                Some(false) => {}
                None => {
                    let mut rest = prefix.len()..self.creatures.len();
                    if let Some(next) = rest.find(|at| can_help(&self.creatures[*at].1)) {
                        prefix.resize(next + 1, None);
                        continue;
                    }
                }
            }
            // Back to the newest creature that has another move.
            loop {
                if prefix.len() == given {
                    return Ok(false);
                }
                let pick = prefix.pop().flatten().map_or(0, |tried| tried + 1);
                let moves = &self.creatures[prefix.len()].1;
                if pick < moves.len() && (pick > 0 || can_help(moves)) {
                    prefix.push(Some(pick));
                    break;
                }
            }
        }
    }

    /// Whether a prefix can be completed; `None` if that depends on what the rest do.
    fn verdict(
        &mut self,
        engine: &mut Engine<'a>,
        prefix: &Prefix,
        need: usize,
        may_pay: bool,
    ) -> Run<Option<bool>> {
        engine.spend_fuel(1 + self.creatures.len() / 32)?;
        if need > 0 && self.could_obey(prefix) < need
            || !self.last_move_is_possible(engine, prefix, may_pay)?
        {
            return Ok(Some(false));
        }
        let Some(missing) = self.missing_partners(engine, prefix)? else { return Ok(Some(false)) };
        let obeys_enough = || {
            let mut finished = prefix.clone();
            finished.resize(self.creatures.len(), None);
            self.could_obey(&finished) >= need
        };
        Ok((missing == 0 && (need == 0 || obeys_enough())).then_some(true))
    }

    /// Whether the newest move repeats none of its creature's, and all can be paid for.
    fn last_move_is_possible(
        &self,
        engine: &mut Engine<'a>,
        prefix: &Prefix,
        may_pay: bool,
    ) -> Run<bool> {
        let Some((last, Some(pick))) = prefix.iter().copied().enumerate().next_back() else {
            return Ok(true);
        };
        let (creature, own) = (self.creatures[last].0, &self.creatures[last].1[pick]);
        if self.moves(prefix).any(|(at, other)| {
            at != last && self.creatures[at].0 == creature && other.target == own.target
        }) {
            return Ok(false);
        }
        if own.costs.is_empty() || !may_pay {
            return Ok(own.costs.is_empty());
        }
        let costs = costs_of(self.moves(prefix).map(|(at, own)| (self.creatures[at].0, own)));
        engine.can(&|engine| {
            // An attacker is tapped before it could be tapped for mana (508.1f).
            for (at, _) in self.moves(prefix).filter(|_| self.kind == EventKind::ATTACKS) {
                let id = self.creatures[at].0;
                engine.state.object_mut(id).tapped |=
                    !engine.state.has_trait(id, crate::ir::Trait::AttacksUntapped);
            }
            pay_all(engine, self.player, &costs)
        })
    }

    /// At least how many more creatures must join for the restrictions to allow these moves;
    /// `None` if those that are left cannot make it so.
    fn missing_partners(&mut self, engine: &mut Engine<'a>, prefix: &Prefix) -> Run<Option<usize>> {
        if self.restrictions.is_empty() {
            return Ok(Some(0));
        }
        let made: Vec<(usize, usize, Thing)> =
            self.moves(prefix).map(|(at, own)| (at, prefix[at].unwrap_or(0), own.target)).collect();
        let mut creatures: Vec<ObjectId> =
            made.iter().map(|(at, ..)| self.creatures[*at].0).collect();
        creatures.dedup();
        let left = self.creatures.len() - prefix.len();
        let (mut per_target, mut overall) = (BTreeMap::<Thing, usize>::new(), 0);
        for (at, pick, target) in made.iter().copied() {
            let together = made.iter().filter(|(.., other)| *other == target).count();
            let rest = self.creatures[prefix.len()..].iter();
            let able =
                rest.filter(|(_, moves)| moves.iter().any(|own| own.target == target)).count();
            let mut least = None;
            'search: for more in 0..=left {
                for joining in 0..=more.min(able) {
                    if self.is_allowed(
                        engine,
                        (at, pick, together + joining, creatures.len() + more),
                    )? {
                        least = Some((joining, more));
                        break 'search;
                    }
                }
            }
            let Some((joining, more)) = least else { return Ok(None) };
            let short = per_target.entry(target).or_default();
            (*short, overall) = ((*short).max(joining), overall.max(more));
        }
        let missing = overall.max(per_target.values().sum());
        Ok((missing <= left).then_some(missing))
    }

    fn is_allowed(
        &mut self,
        engine: &mut Engine<'a>,
        key: (usize, usize, usize, usize),
    ) -> Run<bool> {
        if let Some(known) = self.allowed.get(&key) {
            return Ok(*known);
        }
        let (at, pick, together, total) = key;
        let (creature, moves) = &self.creatures[at];
        engine.spend_fuel(1)?;
        let event = engine.combat_event(self.kind, *creature, moves[pick].target, together, total);
        let allowed = !engine.any_rule_matches(&mut self.restrictions, event)?;
        self.allowed.insert(key, allowed);
        Ok(allowed)
    }
}

/// Whether a restriction may look at how many creatures are declared.
fn is_global_rule(engine: &Engine, rule: &InForce) -> bool {
    let facts = engine.program.facts(rule.arguments[0]);
    facts.does.contains(Does::READ_TOTALS) || facts.events == EventMask::ALL
}

/// A creature that blocks several attackers pays each cost once (509.1d).
fn costs_of<'m, C: Copy + PartialEq>(moves: impl IntoIterator<Item = (C, &'m Move)>) -> Vec<Bound> {
    let mut costs: Vec<(C, &Bound)> = Vec::new();
    for (creature, own) in moves {
        let earlier = costs.len();
        for cost in &own.costs {
            let is_same = |it: &(C, &Bound)| {
                (it.0, it.1.node, it.1.frame.context) == (creature, cost.node, cost.frame.context)
            };
            if !costs[..earlier].iter().any(is_same) {
                costs.push((creature, cost));
            }
        }
    }
    costs.into_iter().map(|(_, cost)| cost.clone()).collect()
}

pub(super) fn pay_all(engine: &mut Engine, player: PlayerId, costs: &[Bound]) -> Run<Value> {
    let mut bill = TotalCost::new(player);
    for cost in costs {
        engine.add_cost_node(&mut bill, cost.node, &mut cost.frame.clone())?;
    }
    engine.pay_bill(bill, None).map(|_| Value::Nothing)
}
