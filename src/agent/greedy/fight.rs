//! A rough model of combat damage, quick enough to try many attacks and blocks in.

use super::worth::{self, Score};
use crate::engine::{Engine, ObjectId};
use crate::ir::{Program, Set, Trait};
use smallvec::SmallVec;

/// How many of the blockers that could join a double block are tried.
const PARTNERS_TRIED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Fighter {
    pub id: ObjectId,
    pub power: i64,
    /// The damage that would destroy it.
    health: i64,
    indestructible: bool,
    traits: Set<Trait>,
    worth: Score,
}

impl Fighter {
    pub fn new(rules: &mut Engine, program: &Program, id: ObjectId) -> Fighter {
        let indestructible = !rules.could_be_destroyed(id);
        let (object, now) = (rules.state.object(id), rules.state.characteristics(id));
        Fighter {
            id,
            power: now.power.clamp(0, 10_000),
            health: now.toughness.saturating_sub(object.damage).clamp(1, 10_000),
            indestructible,
            traits: object.traits | now.summary.traits,
            worth: worth::permanent(&rules.state, program, id, true),
        }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(wanted)
    }

    /// Its damage in the first or the second combat damage step (510.4).
    fn blow(&self, early: bool) -> i64 {
        let strikes = self.has(Trait::StrikesTwice) || self.has(Trait::StrikesEarly) == early;
        if strikes { self.power } else { 0 }
    }
}

/// How one attacker's fight goes.
#[derive(Clone, Default)]
pub(super) struct Clash {
    pub blockers: SmallVec<[usize; 2]>,
    /// The blockers that die.
    pub fallen: SmallVec<[usize; 2]>,
    pub attacker_dies: bool,
    /// The damage to the defending player.
    pub through: i64,
    /// What the defender loses in creatures, less what the attacker does.
    pub material: Score,
}

/// The creatures of a possible combat.
pub(super) struct Field {
    pub attackers: Vec<Fighter>,
    pub blockers: Vec<Fighter>,
    /// By attacker and blocker: the fewest blockers with which it can block, if it can.
    fewest: Vec<Vec<Option<usize>>>,
    /// The defender's.
    pub life: i64,
}

impl Field {
    pub fn new(
        rules: &mut Engine,
        mut attackers: Vec<Fighter>,
        mut blockers: Vec<Fighter>,
        life: i64,
    ) -> Field {
        attackers.sort_by_key(|attacker| -attacker.power);
        blockers.sort_by_key(|blocker| -blocker.power);
        let mut fewest = Vec::new();
        for attacker in &attackers {
            let row = |blocker: &Fighter| {
                (1..=2).find(|count| rules.could_block(blocker.id, attacker.id, *count))
            };
            fewest.push(blockers.iter().map(row).collect());
        }
        // A player who cannot lose may be so far down that taking damage off would overflow.
        Field { attackers, blockers, fewest, life: life.max(worth::LOWEST_LIFE) }
    }

    /// How the defender would block these attackers, which are in order, with these blockers.
    pub fn defence(&self, attackers: &[usize], blockers: &[usize]) -> Vec<Clash> {
        let unblocked = || attackers.iter().map(|at| self.clash(*at, &[])).collect::<Vec<_>>();
        // First the blocks that pay by themselves, and then those that the life total calls for.
        let (mut plan, mut free) = (unblocked(), blockers.to_vec());
        self.add_blocks(attackers, &mut plan, &mut free, false);
        self.add_blocks(attackers, &mut plan, &mut free, true);
        if damage(&plan) >= self.life && free.len() < blockers.len() {
            let mut desperate = unblocked();
            self.add_blocks(attackers, &mut desperate, &mut blockers.to_vec(), true);
            if damage(&desperate) < damage(&plan) {
                return desperate;
            }
        }
        plan
    }

    /// Blocks each unblocked attacker as pays best: by itself, or in view of the `whole` attack.
    fn add_blocks(
        &self,
        attackers: &[usize],
        plan: &mut [Clash],
        free: &mut Vec<usize>,
        whole: bool,
    ) {
        for (place, at) in attackers.iter().copied().enumerate() {
            if free.is_empty() || !plan[place].blockers.is_empty() {
                continue;
            }
            let others = if whole { damage(plan) - plan[place].through } else { 0 };
            let safety =
                |clash: &Clash| worth::life(self.life - others - clash.through) - clash.material;
            let mut best = (safety(&plan[place]), None);
            let mut consider = |blockers: &[usize]| {
                let clash = self.clash(at, blockers);
                // A second blocker is kept for other work unless it makes a difference.
                let score = safety(&clash) - 0.3 * (blockers.len() - 1) as Score;
                if score > best.0 {
                    best = (score, Some(clash));
                }
            };
            let able = free.iter().copied().filter(|blocker| self.fewest[at][*blocker].is_some());
            let partners: SmallVec<[usize; PARTNERS_TRIED]> =
                able.clone().take(PARTNERS_TRIED).collect();
            able.filter(|one| self.fewest[at][*one] == Some(1)).for_each(|one| consider(&[one]));
            for (index, first) in partners.iter().enumerate() {
                partners[index + 1..].iter().for_each(|second| consider(&[*first, *second]));
            }
            if let Some(clash) = best.1 {
                free.retain(|blocker| !clash.blockers.contains(blocker));
                plan[place] = clash;
            }
        }
    }

    fn clash(&self, at: usize, blockers: &[usize]) -> Clash {
        let attacker = &self.attackers[at];
        let mut clash = Clash { blockers: SmallVec::from_slice(blockers), ..Clash::default() };
        let (mut health, mut wounds) = (attacker.health, [0; 2]);
        for early in [true, false] {
            let mut blow = if clash.attacker_dies { 0 } else { attacker.blow(early) };
            if attacker.has(Trait::DamageGainsLife) {
                clash.material += 0.3 * blow as Score;
            }
            for (index, wound) in blockers.iter().zip(&mut wounds) {
                if clash.fallen.contains(index) {
                    continue;
                }
                let blocker = &self.blockers[*index];
                let is_deadly = blocker.blow(early) > 0 && blocker.has(Trait::DamageIsLethal);
                health -= if is_deadly { attacker.health } else { blocker.blow(early) };
                let lethal = match attacker.has(Trait::DamageIsLethal) {
                    true => 1,
                    false => blocker.health - *wound,
                };
                if blow >= lethal && !blocker.indestructible {
                    clash.fallen.push(*index);
                    clash.material += blocker.worth;
                }
                *wound += blow.min(lethal);
                blow -= blow.min(lethal);
            }
            if blockers.is_empty() || attacker.has(Trait::AssignsExcessDamage) {
                clash.through += blow;
            }
            clash.attacker_dies = health <= 0 && !attacker.indestructible;
        }
        if clash.attacker_dies {
            clash.material -= attacker.worth;
        }
        clash
    }
}

pub(super) fn damage(plan: &[Clash]) -> i64 {
    plan.iter().map(|clash| clash.through).sum()
}

pub(super) fn material(plan: &[Clash]) -> Score {
    plan.iter().map(|clash| clash.material).sum()
}
