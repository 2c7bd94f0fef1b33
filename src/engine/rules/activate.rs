//! Activating abilities (602, 605, 606), and special actions that scripts define (116).

use super::cost::TotalCost;
use super::targets::Pricing;
use crate::engine::*;
use crate::ir::{AbilityDef, AbilityKind, EventKind, Field, Manner, Program, Word, Zone};
use std::sync::Arc;

const LOYALTY_TIMING: &str = "a loyalty ability is activated only as a sorcery";
const LOYALTY_LIMIT: &str = "one of its loyalty abilities has been activated this turn";

impl State {
    /// An object's activated abilities and special actions, in the order that `Choice` counts them.
    pub(in crate::engine) fn activatable<'s>(
        &'s self,
        id: ObjectId,
        program: &'s Program,
    ) -> impl Iterator<Item = &'s Ability> {
        let object = self.object(id);
        let manner = |ability: &Ability| match program[ability.def?].kind {
            AbilityKind::Activated { manner, .. } => Some(manner),
            _ => None,
        };
        let hidden = object.face_down.iter().flat_map(move |down| {
            let printed = object.printed.abilities.iter();
            let turning_up = printed.filter(move |a| manner(a) == Some(Manner::FaceDown));
            turning_up.chain(down.actions.iter().filter(move |a| manner(a).is_some()))
        });
        let shown = self.characteristics(id).abilities.iter();
        shown.filter(move |a| manner(a).is_some_and(|m| m != Manner::FaceDown)).chain(hidden)
    }

    pub(crate) fn is_mana_ability(&self, id: ObjectId, index: u16, catalog: &Catalog) -> bool {
        let program = &catalog.program;
        let def = self.activatable(id, program).nth(index.into()).and_then(|ability| ability.def);
        def.is_some_and(|def| program[def].derived.mana_ability)
    }
}

impl Engine<'_> {
    pub(crate) fn activatable(&self, id: ObjectId) -> Vec<Ability> {
        self.state.activatable(id, self.program).cloned().collect()
    }

    /// Why an ability cannot be activated, where that shows without trying it.
    pub(in crate::engine) fn cheap_objection(
        &self,
        player: PlayerId,
        id: ObjectId,
        (ability, def): (&Ability, &AbilityDef),
    ) -> Option<&'static str> {
        let object = self.state.object(id);
        if !object.is_present() || !object.can_use(ability, def) {
            return Some("the ability does not work now, where its card is");
        }
        if self.state.controller(id) != player && !def.for_anyone {
            return Some("that player does not control it");
        }
        if let AbilityKind::Activated { manner: Manner::Loyalty, .. } = def.kind
            && !self.may_bend_loyalty()
        {
            if !self.has_sorcery_timing(player) {
                return Some(LOYALTY_TIMING);
            }
            if self.loyalty_uses(id) > 0 {
                return Some(LOYALTY_LIMIT);
            }
        }
        def.derived.taps.then(|| self.objection_to_symbol(id, true)).flatten()
    }

    pub(super) fn may_bend_loyalty(&self) -> bool {
        self.state.derived.has_rule(crate::ir::Rule::Allow, EventKind::LOYALTY_AS_INSTANT)
            || self.may_be_replaced(EventKind::LOYALTY_LIMIT, None)
    }

    fn loyalty_uses(&self, id: ObjectId) -> i64 {
        let counts = |used: &&Use| {
            used.turn == self.state.turn.number
                && matches!(
                    self.program[used.ability].kind,
                    AbilityKind::Activated { manner: Manner::Loyalty, .. }
                )
        };
        self.state.object(id).uses.iter().filter(counts).map(|used| i64::from(used.in_turn)).sum()
    }

    /// 606.3, as effects have changed it.
    fn hold_to_loyalty_rules(&mut self, player: PlayerId, id: ObjectId) -> Run<()> {
        let timing = Event::by(EventKind::LOYALTY_AS_INSTANT, player).with(Field::WHAT, id);
        if !self.has_sorcery_timing(player) && !self.is_allowed(&timing)? {
            return illegal(LOYALTY_TIMING);
        }
        let limit = self.number_for(1, EventKind::LOYALTY_LIMIT, Thing::Object(id))?;
        if self.loyalty_uses(id) < limit { Ok(()) } else { illegal(LOYALTY_LIMIT) }
    }

    pub(in crate::engine) fn activate(
        &mut self,
        player: PlayerId,
        source: ObjectId,
        index: u16,
    ) -> Run<Value> {
        let ability = self.state.activatable(source, self.program).nth(index.into()).cloned();
        let Some(ability @ Ability { def: Some(id), .. }) = &ability else {
            return illegal("it has no such ability");
        };
        let (id, def) = (*id, &self.program[*id]);
        let AbilityKind::Activated { cost, manner } = def.kind else {
            return illegal("it has no such ability");
        };
        if let Some(reason) = self.cheap_objection(player, source, (ability, def)) {
            return illegal(reason);
        }
        if manner == Manner::Loyalty {
            self.hold_to_loyalty_rules(player, source)?;
        }
        if manner == Manner::FaceDown
            && self.is_forbidden(&Event::of(EventKind::TURNS_FACE_UP, source))?
        {
            return illegal("an effect forbids turning it face up");
        }
        if manner == Manner::FaceDown && !self.would_have_face_up(source, ability)? {
            return illegal("face up, it would not have that ability");
        }
        let mut frame = self.frame_of(source, ability);
        frame.context.hand_to(player); // 602.2a
        if !self.holds_if_any(def.only, &mut frame)?
            || self.scratch.activating.contains(&(source, index))
        {
            return illegal("its own restriction does not allow it now");
        }
        self.begin_ability(&mut frame.context, id);
        let is_special = matches!(manner, Manner::Special | Manner::FaceDown);
        let stacked = (!is_special && !def.derived.mana_ability)
            .then(|| self.put_ability_on_stack(&frame.context));
        let used = self.state.object(source).use_of(id, ability.instance);
        let this_turn = used.filter(|used| used.turn == self.state.turn.number);
        let mut event = (!is_special).then(|| {
            Event::by(EventKind::ACTIVATES, player)
                .with(Field::WHAT, source)
                .with(Field::FOR_MANA, def.derived.mana_ability)
                .with(Field::ABILITY, stacked)
                .with(Field::OF_LOYALTY, manner == Manner::Loyalty)
                .with(Field::NTH, used.map_or(0, |used| used.ever) + 1)
                .with(Field::NTH_IN_TURN, this_turn.map_or(0, |used| used.in_turn) + 1)
                .with(Field::KIND, ability.keywords.inner.map(Word::Keyword))
        });
        if let Some(event) = &event
            && self.is_forbidden(event)?
        {
            return illegal("an effect forbids activating it");
        }
        let mut entry = StackEntry::new(Some(id), frame);
        let mut costs = vec![Bound { node: cost, frame: entry.frame.clone() }];
        costs.extend(self.choose_modes(stacked.unwrap_or(source), &mut entry)?);
        let mut bill = TotalCost::new(player);
        match self.announce_x(stacked.unwrap_or(source), &entry, costs, &mut bill)? {
            0 => {}
            x => entry.frame.context.home.x = x,
        }
        if let Some(event) = event.as_mut().filter(|_| bill.costs_x) {
            event.set(Field::COSTS_X, true);
        }
        if let Some(stacked) = stacked {
            let pricing =
                event.as_ref().map(|purpose| Pricing { bill: &bill, purpose, card: None });
            self.choose_targets(stacked, entry.clone(), pricing)?;
            entry = self.state.object(stacked).stack.as_deref().cloned().unwrap_or(entry);
        }
        let mut purpose = event.clone().unwrap_or_else(|| {
            Event::of(EventKind::TAKES_ACTION, source)
                .with(Field::WHO, player)
                .with(Field::KIND, ability.keywords.inner.map(Word::Keyword))
        });
        self.modify_cost(&mut bill, &purpose)?;
        if manner == Manner::FaceDown {
            purpose.kind = EventKind::TURNS_FACE_UP;
        }
        if def.derived.mana_ability {
            self.scratch.activating.push((source, index));
        }
        let mut receipt = self.pay_bill(bill, Some(purpose))?;
        if let Some(stacked) =
            stacked.filter(|_| !receipt.named.is_empty() || self.state.notes.tracks_mana_sources)
        {
            receipt.stand_ins = receipt
                .named
                .iter()
                .flat_map(|(_, value)| value.objects())
                .map(|id| (ability.keywords, id))
                .collect();
            receipt.record_in(Arc::make_mut(
                self.state.object_mut(stacked).cast.get_or_insert_default(),
            ));
        }
        for (place, value) in receipt.named {
            self.write_place(place, value, &mut entry.frame)?;
        }
        self.count_use(source, id, ability.instance);
        if manner == Manner::FaceDown {
            // 702.37f
            let cast = self.state.object_mut(source).cast.get_or_insert_default();
            Arc::make_mut(cast).x = entry.frame.context.home.x;
        }
        if let Some(stacked) = stacked {
            self.state.object_mut(stacked).stack = Some(Arc::new(entry));
            let events = event.into_iter().chain(self.targeting_events(stacked)).collect();
            return self.notify(events).map(|()| stacked.into());
        }
        self.notify(event.into_iter().collect())?;
        // 605.3b
        self.with(
            |s| &mut s.paying,
            false,
            |engine| {
                engine.resolve_for_mana(source, def, |engine| {
                    engine.follow_instructions(source, entry)
                })
            },
        )?;
        self.scratch.activating.retain(|running| *running != (source, index));
        Ok(Value::Nothing)
    }

    /// Whether a way to turn it up is not its own, or no effect would take that away (702.37e).
    fn would_have_face_up(&mut self, id: ObjectId, ability: &Ability) -> Run<bool> {
        let derived = &self.state.derived;
        let is_unchanged = !derived.has_statics && derived.find(id).is_none();
        if is_unchanged || !self.state.object(id).printed.abilities.contains(ability) {
            return Ok(true);
        }
        self.on_a_fork(|engine| {
            engine.state.object_mut(id).face_down = None;
            engine.state.stale = true;
            engine.refresh()?;
            Ok(engine.state.characteristics(id).abilities.iter().any(|it| it.def == ability.def))
        })
    }

    /// An ability on the stack has no characteristics, but goes by its source's name (405.4).
    pub(super) fn put_ability_on_stack(&mut self, context: &Context) -> ObjectId {
        let name = self.state.characteristics(context.this).name.clone();
        let printed = Arc::new(Characteristics { name, ..Characteristics::default() });
        let entry =
            StackEntry::new(context.ability, Frame { context: *context, locals: Locals::new() });
        let object = Object {
            stack: Some(Arc::new(entry)),
            ..Object::new(Kind::Ability, printed, context.you, Zone::Stack)
        };
        let id = self.state.add_object(object);
        self.state.place(id, None);
        id
    }
}
