//! Applies continuous effects in layers (613).

use super::script::{Clause, Want, modify};
use super::*;
use crate::ir::{AbilityKind, Closed, Counter, Does, Layer, Set, Word, Zone};
use std::borrow::Cow;

/// One continuous effect, during one pass through the layers.
#[derive(Clone)]
struct Running {
    stamp: u32,
    layers: Set<Layer>,
    /// It is a characteristic-defining ability (604.3).
    defining: bool,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Fixed(Vec<Change>),
    /// Its clauses are unfolded when it first applies, and keep their objects after that (613.6).
    Static {
        object: ObjectId,
        ability: Ability,
        clauses: Option<Vec<Clause>>,
    },
}

/// Defining a size is setting it, in a sublayer of its own (613.4a).
fn part_applied_in(layer: Layer) -> Layer {
    if layer == Layer::DefineSize { Layer::SetSize } else { layer }
}

fn subject_count(changes: &[Change]) -> usize {
    changes.iter().map(|change| change.subjects.len()).sum()
}

impl Engine<'_> {
    pub(super) fn apply_layers(&mut self, watchers: &[ObjectId]) -> Run<()> {
        make_mut(&mut self.state.derived).changed.clear();
        let mut effects = self.fixed_effects(watchers);
        self.add_static_effects(watchers, false, &mut effects);
        let mut in_use = effects.iter().fold(Set::default(), |all, effect| all | effect.layers);
        for layer in Layer::ALL.iter().copied() {
            if !in_use.contains(layer) {
                continue;
            }
            let waiting = |effect: &Running| effect.layers.contains(layer);
            let mut pending: smallvec::SmallVec<[usize; 8]> =
                (0..effects.len()).filter(|at| waiting(&effects[*at])).collect();
            let goes_last = |effect| layer == Layer::Ability && self.bars_abilities(effect);
            pending.sort_by_key(|at| {
                (!effects[*at].defining, goes_last(&effects[*at]), effects[*at].stamp)
            });
            while !pending.is_empty() {
                let next = pending.remove(self.next_to_apply(&effects, &pending, layer)?);
                let changes = self.changes_of(&mut effects[next], layer)?;
                self.spend_fuel(1 + subject_count(&changes) / 4)?;
                self.apply_changes(&changes, layer, effects[next].stamp);
                if matches!(layer, Layer::Copy | Layer::Text | Layer::Type | Layer::Ability) {
                    let known = effects.len();
                    for change in &changes {
                        self.add_static_effects(&change.subjects, true, &mut effects);
                    }
                    effects[known..].iter().for_each(|effect| in_use |= effect.layers);
                    pending.extend((known..effects.len()).filter(|at| waiting(&effects[*at])));
                }
            }
        }
        self.note_reach(&effects);
        Ok(())
    }

    /// Notes which changes to the game can change what the static abilities do.
    fn note_reach(&mut self, effects: &[Running]) {
        let (mut any, mut volatile, mut spells, mut entering) = (false, false, false, false);
        for effect in effects {
            let Source::Static { object, ability, .. } = &effect.source else { continue };
            let reach = self.catalog.reach_of(ability);
            let host = self.state.object(*object).host.and_then(Thing::object);
            any = true;
            volatile |= reach.contains(Reach::VOLATILE)
                || host.is_some_and(|host| self.state.object(host).zone != Zone::Battlefield);
            spells |= ability
                .def
                .is_some_and(|def| self.program.does(self.program[def].body, Does::NAME_SPELLS));
            entering |= reach.contains(Reach::CHANGES_OTHERS)
                && effect.layers.iter().any(|layer| layer <= Layer::Ability);
        }
        let derived = make_mut(&mut self.state.derived);
        (derived.has_statics, derived.volatile) = (any, volatile);
        (derived.reaches_spells, derived.reaches_entering) = (spells, entering);
    }

    /// The effects of resolved spells and abilities, and of counters (613.4c, 122.1b).
    fn fixed_effects(&mut self, watchers: &[ObjectId]) -> Vec<Running> {
        let fixed = |stamp, changes: Vec<Change>| Running {
            stamp,
            layers: changes
                .iter()
                .fold(Set::default(), |all, change| all | change.modification.layers()),
            defining: false,
            source: Source::Fixed(changes),
        };
        let mut running = Vec::new();
        let mut spent = Vec::new();
        for effect in self.state.effects.scan() {
            let mut changes = effect.changes.clone();
            let exists = |id: &ObjectId| self.state.object(*id).departure.is_none();
            if effect.rules.iter().all(Option::is_none)
                && !changes.iter().any(|c| c.subjects.iter().any(exists))
            {
                spent.push(effect.stamp);
            } else if !changes.is_empty() {
                changes
                    .iter_mut()
                    .for_each(|c| c.subjects.retain(|id| self.state.object(*id).is_present()));
                running.push(fixed(effect.stamp, changes));
            }
        }
        spent.into_iter().for_each(|stamp| self.end_effect(stamp));
        for id in watchers.iter().filter(|id| self.state.object(**id).is_permanent()) {
            for (counter, count, stamp) in self.state.object(*id).counters.iter() {
                let modification = match counter {
                    Counter::Size(p, t) => Modification::Pump(
                        count.saturating_mul(p.into()),
                        count.saturating_mul(t.into()),
                    ),
                    Counter::Named(_) => match self.counter_abilities(counter, true) {
                        abilities if abilities.is_empty() => continue,
                        abilities => Modification::Add(Box::new(Description {
                            abilities: self.one_for_each_counter(abilities, count),
                            ..Description::default()
                        })),
                    },
                };
                running.push(fixed(stamp, vec![Change { subjects: vec![*id], modification }]));
            }
        }
        running
    }

    /// Each counter gives its own instance of a keyword, which shows only in triggers (113.2c).
    fn one_for_each_counter(&self, mut abilities: Vec<Ability>, count: i64) -> Vec<Ability> {
        let is_trigger = |ability: &&Ability| {
            ability
                .def
                .is_some_and(|def| matches!(self.program[def].kind, AbilityKind::Triggered(_)))
        };
        let triggers: Vec<_> = abilities.iter().filter(is_trigger).cloned().collect();
        // More could not all go on the stack.
        let more = as_count(count - 1).min(self.program.limits.objects) * triggers.len();
        abilities.extend(triggers.into_iter().cycle().take(more));
        abilities
    }

    /// What a kind of counter brings: keywords, which can be lost, or else rules, which cannot.
    pub(super) fn counter_abilities(&self, counter: Counter, keywords: bool) -> Vec<Ability> {
        let mut abilities = Vec::new();
        for intrinsic in
            self.program.intrinsics.iter().filter(|entry| entry.of == Word::Counter(counter))
        {
            expand(&intrinsic.abilities, None, Keywords::default(), self.program, &mut abilities);
        }
        abilities.retain(|ability| ability.keywords.outer.is_some() == keywords);
        abilities
    }

    /// An object's abilities, and the rules that its counters bring.
    pub(super) fn abilities_and_counter_rules(&self, id: ObjectId) -> Cow<'_, [Ability]> {
        let abilities = &self.state.characteristics(id).abilities;
        let counters = self
            .state
            .object(id)
            .counters
            .iter()
            .filter(|(kind, ..)| matches!(kind, Counter::Named(_)));
        let rules: Vec<Ability> =
            counters.flat_map(|(kind, ..)| self.counter_abilities(kind, false)).collect();
        if rules.is_empty() {
            Cow::Borrowed(abilities)
        } else {
            abilities.iter().cloned().chain(rules).collect()
        }
    }

    fn add_static_effects(&self, objects: &[ObjectId], only_new: bool, effects: &mut Vec<Running>) {
        for id in objects.iter().copied() {
            let CurrentObject { object, now, .. } = self.state.look_at(id);
            if !object.is_present()
                || !object.is_rules()
                    && !now.summary.changes_from.contains(object.zone)
                    && object.counters.is_empty()
            {
                continue;
            }
            for ability in self.abilities_and_counter_rules(id).iter() {
                let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
                let facts = self.program.facts(def.body);
                if !matches!(def.kind, AbilityKind::Static)
                    || ability.origin == Origin::Settled
                    || !facts.does.contains(Does::CHANGE)
                    || !object.can_use(ability, def)
                {
                    continue;
                }
                let is_known = |effect: &Running| match &effect.source {
                    Source::Static { object, ability: known, .. } => {
                        *object == id && known == ability
                    }
                    Source::Fixed(_) => false,
                };
                if only_new && effects.iter().any(is_known) {
                    continue;
                }
                let defining = def.derived.defining && ability.origin == Origin::Printed;
                let mut layers = facts.layers;
                if defining && layers.contains(Layer::SetSize) {
                    layers.remove(Layer::SetSize);
                    layers.insert(Layer::DefineSize);
                }
                let source = Source::Static { object: id, ability: ability.clone(), clauses: None };
                // 613.7a
                effects.push(Running {
                    stamp: object.timestamp.max(ability.scope),
                    layers,
                    defining,
                    source,
                });
            }
        }
    }

    /// What an effect would do in this layer, were it applied now.
    fn changes_of(&mut self, effect: &mut Running, layer: Layer) -> Run<Vec<Change>> {
        let part = part_applied_in(layer);
        let (object, ability, clauses) = match &mut effect.source {
            Source::Fixed(changes) => {
                return Ok(changes
                    .iter()
                    .filter(|c| c.modification.layers().contains(part))
                    .cloned()
                    .collect());
            }
            Source::Static { object, ability, clauses } => (*object, &*ability, clauses),
        };
        if clauses.is_none() {
            let Some(def) =
                ability.def.filter(|_| self.abilities_and_counter_rules(object).contains(ability))
            else {
                return Ok(Vec::new());
            };
            let mut unfolded = Vec::new();
            self.unfold(
                self.program[def].body,
                &mut self.frame_of(object, ability),
                Want::Changes,
                &mut unfolded,
            )?;
            *clauses = Some(unfolded);
        }
        let mut changes = Vec::new();
        for clause in clauses.iter_mut().flatten() {
            let Clause::Change { code, subjects } = clause else { continue };
            // A permanent that has not entered yet affects only itself (614.12).
            if self.state.object(object).entering {
                subjects.retain(|subject| *subject == object);
            }
            let may_apply =
                self.program.facts(code.node).layers.contains(part) || !self.takes_shortcuts();
            if may_apply
                && !subjects.is_empty()
                && let Some(modification) = self.modification(code)?
                && modification.layers().contains(part)
            {
                changes.push(Change { subjects: subjects.clone(), modification });
            }
        }
        Ok(changes)
    }

    fn apply_changes(&mut self, changes: &[Change], layer: Layer, stamp: u32) {
        let part = part_applied_in(layer);
        for change in changes {
            for id in change.subjects.iter().copied() {
                let object = self.state.object(id);
                let has_controller = matches!(object.zone, Zone::Battlefield | Zone::Stack);
                if let Modification::Control(player) = change.modification
                    && !(has_controller && self.state.is_playing(player))
                {
                    continue; // 800.4b
                }
                let (base, controller) = (object.base().clone(), object.default_controller);
                let face_down = object.face_down.is_some();
                let changed = &mut make_mut(&mut self.state.derived).changed;
                let at = changed.binary_search_by_key(&id, |entry| entry.id).unwrap_or_else(|at| {
                    changed
                        .insert(at, Changed { id, now: base.clone(), copiable: base, controller });
                    at
                });
                let entry = &mut changed[at];
                match &change.modification {
                    Modification::Control(player) => entry.controller = *player,
                    Modification::Copy(_) | Modification::Flip if face_down => {} // 613.2b
                    Modification::Flip => {
                        self.catalog.flip(std::sync::Arc::make_mut(&mut entry.now))
                    }
                    other => modify(
                        other,
                        part,
                        stamp,
                        std::sync::Arc::make_mut(&mut entry.now),
                        self.program,
                    ),
                }
                if layer == Layer::Copy {
                    entry.copiable = entry.now.clone();
                }
            }
        }
    }

    /// The place in `pending` of the oldest effect that waits for no other (613.8b).
    fn next_to_apply(
        &mut self,
        effects: &[Running],
        pending: &[usize],
        layer: Layer,
    ) -> Run<usize> {
        if pending.len() == 1 {
            return Ok(0);
        }
        let mut waits_for: Vec<Vec<usize>> = Vec::new();
        for at in 0..pending.len() {
            let others = self.dependencies(effects, pending, at, layer)?;
            if at == 0 && others.is_empty() {
                return Ok(0);
            }
            waits_for.push(others);
        }
        let reach = |from: usize| {
            let mut reached = waits_for[from].clone();
            let mut next = 0;
            while let Some(at) = reached.get(next).copied() {
                let new: Vec<_> =
                    waits_for[at].iter().filter(|o| !reached.contains(o)).copied().collect();
                reached.extend(new);
                next += 1;
            }
            reached
        };
        // Dependencies within a loop are ignored.
        let is_ready = |at: &usize| reach(*at).into_iter().all(|other| reach(other).contains(at));
        Ok((0..pending.len()).find(is_ready).unwrap_or(0))
    }

    /// Which pending effects would change what this one does, each tried on a fork (613.8a).
    fn dependencies(
        &mut self,
        effects: &[Running],
        pending: &[usize],
        at: usize,
        layer: Layer,
    ) -> Run<Vec<usize>> {
        let effect = &effects[pending[at]];
        let Source::Static { ability, .. } = &effect.source else { return Ok(Vec::new()) };
        let does = ability
            .def
            .map_or(Does::empty(), |def| self.program.facts(self.program[def].body).does);
        let reads_layer = match layer {
            Layer::Ability if self.takes_shortcuts() => {
                self.catalog.reach_of(ability).contains(Reach::READS_ABILITIES)
            }
            Layer::Ability => true,
            _ if layer >= Layer::DefineSize => does.contains(Does::READ_SIZE),
            _ => true,
        };
        let mut found = Vec::new();
        let mut alone = None;
        for (other_at, other) in pending.iter().map(|index| &effects[*index]).enumerate() {
            let could_matter =
                reads_layer || layer == Layer::Ability && self.removes_abilities(other);
            if other_at == at || other.defining != effect.defining || !could_matter {
                continue;
            }
            if alone.is_none() {
                alone = Some(self.changes_of(&mut effect.clone(), layer)?);
            }
            let before = self.state.derived.clone();
            let changes = self.changes_of(&mut other.clone(), layer)?;
            self.apply_changes(&changes, layer, other.stamp);
            let after = self.changes_of(&mut effect.clone(), layer)?;
            self.state.derived = before;
            self.spend_fuel(4 + subject_count(&changes) + subject_count(&after))?;
            if alone != Some(after) {
                found.push(other_at);
            }
        }
        Ok(found)
    }

    /// 113.11
    fn bars_abilities(&self, effect: &Running) -> bool {
        match &effect.source {
            Source::Fixed(changes) => changes.iter().any(
                |it| matches!(&it.modification, Modification::Remove(words) if words.is_barred),
            ),
            Source::Static { ability, .. } => ability
                .def
                .is_some_and(|def| self.program.does(self.program[def].body, Does::BAR_ABILITIES)),
        }
    }

    fn removes_abilities(&self, effect: &Running) -> bool {
        match &effect.source {
            Source::Fixed(changes) => changes.iter().any(|change| {
                matches!(
                    change.modification,
                    Modification::Remove(_)
                        | Modification::RemoveAllAbilities
                        | Modification::KeepManaAbilities
                )
            }),
            Source::Static { ability, .. } => ability.def.is_some_and(|def| {
                self.program.does(self.program[def].body, Does::REMOVE_ABILITIES)
            }),
        }
    }
}
