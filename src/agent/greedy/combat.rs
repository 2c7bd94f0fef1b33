//! Plans a whole attack or block, and answers its questions one creature at a time.

use super::fight::{Field, Fighter, damage, material};
use super::lookahead::first_best;
use super::worth::{self, AGGRESSION, Score};
use crate::engine::{Choice, Decision, Engine, ObjectId, PlayerId, Question, State, Thing};
use crate::host::Fork;
use crate::ir::{CardType, Program, Trait};

/// With more attackers than this, only a few sizes of attack are tried.
const MOST_TRIED_SINGLY: usize = 12;
/// How much the counterattack counts, which may never come.
const CAUTION: Score = 0.45;

pub(super) struct Declaration {
    /// The length of the history, and who declares.
    moment: (usize, PlayerId),
    orders: Vec<(ObjectId, Thing)>,
}

impl Declaration {
    pub fn plan(fork: &Fork, decision: &Decision) -> Declaration {
        let mut planner = Planner {
            state: fork.state(),
            rules: fork.rules(),
            program: &fork.catalog().program,
            me: decision.player,
        };
        let orders = match decision.question {
            // A player who is controlled does best for their controller by doing nothing.
            _ if decision.player != decision.on_behalf_of => Vec::new(),
            Question::Attack(_) => planner.attacks(),
            _ => planner.blocks(),
        };
        Declaration { moment: (fork.state().history.len(), decision.player), orders }
    }

    pub fn is_for(&self, state: &State, decision: &Decision) -> bool {
        self.moment == (state.history.len(), decision.player)
    }

    /// The plan for one creature, or the default where the rules do not allow that.
    pub fn answer(&self, creature: ObjectId, decision: &Decision) -> Option<Choice> {
        let order = self.orders.iter().find(|(id, _)| *id == creature);
        let planned = order.map_or(Choice::No, |(_, target)| Choice::Thing(*target));
        let offered = decision.options.iter().find(|option| **option == planned);
        offered.or(decision.options.get(decision.default)).cloned()
    }
}

struct Planner<'a> {
    state: &'a State,
    rules: Engine<'a>,
    program: &'a Program,
    me: PlayerId,
}

impl Planner<'_> {
    fn creatures(&mut self, test: impl Fn(&mut Engine, ObjectId) -> bool) -> Vec<Fighter> {
        let mut fighters = Vec::new();
        for id in self.state.battlefield.iter().copied() {
            if self.state.characteristics(id).is(CardType::Creature) && test(&mut self.rules, id) {
                fighters.push(Fighter::new(&mut self.rules, self.program, id));
            }
        }
        fighters
    }

    fn untapped(&mut self, player: PlayerId) -> Vec<Fighter> {
        let state = self.state;
        self.creatures(|_, id| state.controller(id) == player && !state.object(id).tapped)
    }

    fn blocks(&mut self) -> Vec<(ObjectId, Thing)> {
        let (state, me) = (self.state, self.me);
        let attackers =
            self.creatures(|_, id| state.object(id).attack.is_some_and(|a| a.defender == me));
        let blockers = self.untapped(me);
        let field = Field::new(&mut self.rules, attackers, blockers, state.player(me).life);
        let plan = field.defence(&all(&field.attackers), &all(&field.blockers));
        let mut orders = Vec::new();
        for (attacker, clash) in field.attackers.iter().zip(plan) {
            let blockers = clash.blockers.iter().map(|at| field.blockers[*at].id);
            orders.extend(blockers.map(|id| (id, Thing::Object(attacker.id))));
        }
        orders
    }

    fn attacks(&mut self) -> Vec<(ObjectId, Thing)> {
        let opponents = self.state.in_turn_order().into_iter().skip(1);
        let plans = opponents.map(|opponent| self.attack_on(opponent));
        first_best(plans).map(|(orders, _)| orders).unwrap_or_default()
    }

    /// The best attack on one player, and what it gains over staying home.
    fn attack_on(&mut self, foe: PlayerId) -> (Vec<(ObjectId, Thing)>, Score) {
        let (state, me) = (self.state, self.me);
        let (mine, blockers) = (self.untapped(me), self.untapped(foe));
        let mut ready = mine.clone();
        ready.retain(|one| {
            one.power > 0
                && !state.is_summoning_sick(one.id)
                && self.rules.could_attack(one.id, foe)
        });
        let theirs =
            self.creatures(|rules, id| state.controller(id) == foe && rules.could_attack(id, me));
        let battle = Battle {
            attack: Field::new(&mut self.rules, ready, blockers, state.player(foe).life),
            counterattack: Field::new(&mut self.rules, theirs, mine, state.player(me).life),
        };
        let (chosen, score) = battle.best_attack();
        (self.aim(&battle.attack, &chosen, foe), score - battle.score(&[]))
    }

    /// Short of a win, attackers go for planeswalkers first.
    fn aim(&self, field: &Field, chosen: &[usize], foe: PlayerId) -> Vec<(ObjectId, Thing)> {
        let state = self.state;
        let is_lethal = damage(&field.defence(chosen, &all(&field.blockers))) >= field.life;
        let is_target = |id: &&ObjectId| {
            let is_walker = state.characteristics(**id).is(CardType::Planeswalker);
            !is_lethal && is_walker && state.controller(**id) == foe
        };
        let loyalty = |id| worth::loyalty(state, id);
        let mut walkers: Vec<_> =
            state.battlefield.iter().filter(is_target).map(|id| (*id, loyalty(*id))).collect();
        let order = |at: &usize| {
            let attacker = &field.attackers[*at];
            let Some((walker, left)) = walkers.iter_mut().find(|(_, left)| *left > 0) else {
                return (attacker.id, Thing::Player(foe));
            };
            *left -= attacker.power;
            (attacker.id, Thing::Object(*walker))
        };
        chosen.iter().map(order).collect()
    }
}

/// This turn's combat, and the next one, in which whatever attacked is still tapped.
struct Battle {
    attack: Field,
    counterattack: Field,
}

impl Battle {
    fn best_attack(&self) -> (Vec<usize>, Score) {
        let (mut safest_first, blockers) =
            (all(&self.attack.attackers), all(&self.attack.blockers));
        let alone: Vec<_> = safest_first
            .iter()
            .map(|at| material(&self.attack.defence(&[*at], &blockers)))
            .collect();
        safest_first.sort_by(|a, b| alone[*b].total_cmp(&alone[*a]));
        let count = safest_first.len();
        let scored = |mut attackers: Vec<usize>| {
            attackers.sort_unstable();
            let score = self.score(&attackers);
            (attackers, score)
        };
        let sizes = (0..count).step_by(count.div_ceil(MOST_TRIED_SINGLY).max(1)).chain([count]);
        let mut best =
            first_best(sizes.map(|size| scored(safest_first[..size].to_vec()))).unwrap_or_default();
        for at in safest_first.into_iter().filter(|_| (2..=MOST_TRIED_SINGLY).contains(&count)) {
            let mut changed: Vec<_> = best.0.iter().copied().filter(|other| *other != at).collect();
            changed.extend((changed.len() == best.0.len()).then_some(at));
            let changed = scored(changed);
            if changed.1 > best.1 {
                best = changed;
            }
        }
        best
    }

    fn score(&self, attackers: &[usize]) -> Score {
        let Battle { attack, counterattack } = self;
        let plan = attack.defence(attackers, &all(&attack.blockers));
        let hurt = worth::life(attack.life) - worth::life(attack.life - damage(&plan));
        let gain = material(&plan) + AGGRESSION * hurt;
        if damage(&plan) >= attack.life {
            return gain + 1_000.0;
        }
        let mut absent = Vec::new();
        for (at, clash) in attackers.iter().zip(&plan) {
            let attacker = &attack.attackers[*at];
            let is_away = clash.attacker_dies || !attacker.has(Trait::AttacksUntapped);
            absent.extend(is_away.then_some(attacker.id));
            absent.extend(clash.fallen.iter().map(|at| attack.blockers[*at].id));
        }
        let left = |fighters: &[Fighter]| -> Vec<usize> {
            (0..fighters.len()).filter(|at| !absent.contains(&fighters[*at].id)).collect()
        };
        let reply =
            counterattack.defence(&left(&counterattack.attackers), &left(&counterattack.blockers));
        let life = counterattack.life;
        // How far below 0 does not matter, so a player who is lost either way attacks.
        let risk =
            worth::life(life) - worth::life((life - damage(&reply)).max(0)) + material(&reply);
        gain - CAUTION * risk.max(0.0)
    }
}

fn all(fighters: &[Fighter]) -> Vec<usize> {
    (0..fighters.len()).collect()
}
