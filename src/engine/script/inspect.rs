//! The primitives that ask about abilities, causes, and what could happen.

use crate::engine::*;
use crate::ir::{AbilityDef, AbilityKind, CardType, EventKind, Field, Inspect, Manner, Word};

impl Engine<'_> {
    pub(super) fn inspect(
        &mut self,
        inspect: Inspect,
        values: &[Value],
        context: &Context,
    ) -> Run<Value> {
        self.has_read_time = true;
        let first = values.first().unwrap_or(&Value::Nothing);
        let pair = || first.object().zip(values[1].thing());
        let own = || {
            self.state
                .characteristics(context.this)
                .abilities
                .iter()
                .find(|it| it.def == context.ability)
        };
        Ok(match inspect {
            Inspect::ThisHalf => own().map(|it| i64::from(it.half)).into(),
            Inspect::ThisAbility => {
                let bare = Ability::bare(context.ability, context.keywords);
                Value::Abilities([Ability { half: 0, ..own().cloned().unwrap_or(bare) }].into())
            }
            Inspect::All => self.abilities_that(first, |_, _| true)?,
            Inspect::Activated => self.abilities_that(first, |_, def| {
                matches!(manner(def), Some(Manner::Ordinary | Manner::Loyalty))
            })?,
            Inspect::Loyalty => {
                self.abilities_that(first, |_, def| manner(def) == Some(Manner::Loyalty))?
            }
            Inspect::Mana => {
                self.abilities_that(first, |_, def| def.is_some_and(|it| it.derived.mana_ability))?
            }
            Inspect::Triggered => {
                self.abilities_that(first, |_, def| def.is_some_and(is_triggered))?
            }
            Inspect::Keyword => self.abilities_that(first, |it, _| match values[1].word() {
                Some(Word::Keyword(kind)) => it.keywords.contains(kind),
                _ => false,
            })?,
            Inspect::Causer => match first {
                Value::Event(event) => self.causer(event).into(),
                _ => Value::Nothing,
            },
            Inspect::CouldTarget => match pair() {
                Some((spell, thing)) => {
                    self.calling(|it| it.aimed_at(spell, thing))?.is_some().into()
                }
                None => false.into(),
            },
            Inspect::CouldAttach => match pair() {
                Some((id, host)) => self.calling(|it| it.can_be_on(id, host))?.into(),
                None => false.into(),
            },
            Inspect::Counted if !self.may_be_replaced(EventKind::COUNTS_FOR, None) => {
                values[2].clone()
            }
            Inspect::Counted => {
                let question = Event::of(EventKind::COUNTS_FOR, values[1].clone())
                    .with(Field::BY, first.clone())
                    .with(Field::AMOUNT, values[2].int())
                    .with(Field::WHO, values[3].clone());
                self.calling(|it| it.on_a_fork(|it| it.rule_value(question)))?.into()
            }
            Inspect::CardNamesOf => self.card_names_of(first, &values[1], values[2].is_true()),
        })
    }

    fn card_names_of(&self, wanted: &Value, unwanted: &Value, may_be_basic: bool) -> Value {
        let has = |face: &FaceName, kinds: &Value| {
            face.types.iter().any(|it: CardType| kinds.items().contains(&Word::CardType(it).into()))
        };
        let fits = |face: &&FaceName| {
            (wanted.is_nothing() || has(face, wanted))
                && !has(face, unwanted)
                && (may_be_basic || !face.is_basic)
        };
        let faces = self.catalog.face_names().iter().filter(fits);
        faces.map(|face| Value::Name(face.name.clone())).collect()
    }

    /// Those abilities of some objects that are `wanted`; absent if there are none.
    fn abilities_that(
        &self,
        objects: &Value,
        wanted: impl Fn(&Ability, Option<&AbilityDef>) -> bool,
    ) -> Run<Value> {
        let all = objects
            .objects()
            .flat_map(|id| self.state.characteristics(id).abilities.iter().map(move |it| (id, it)));
        // The rules of a card type are written as its abilities, but only a land's are real (305.6).
        let is_real = |it: &Ability, def: Option<&AbilityDef>| {
            it.origin != Origin::Intrinsic || def.is_some_and(|def| def.derived.mana_ability)
        };
        let found: Vec<_> = all
            .filter(|(_, it)| {
                let def = it.def.map(|def| &self.program[def]);
                is_real(it, def) && wanted(it, def)
            })
            .map(|(id, it)| Ability { half: 0, instance: it.instance_from(id.0), ..it.clone() })
            .collect();
        self.spend_fuel(found.len())?;
        Ok(if found.is_empty() { Value::Nothing } else { Value::Abilities(found.into()) })
    }

    /// The spell or ability whose resolution brought an event about. Its costs come before that.
    fn causer(&self, event: &Event) -> Option<ObjectId> {
        let is_earlier = |it: &&Event| {
            it.kind == EventKind::RESOLVES && (event.batch == 0 || it.batch < event.batch)
        };
        let id = self.state.history.iter().rev().find(is_earlier)?.what()?;
        let entry = self.state.object(id).stack.as_ref()?;
        (event.lineage != 0 && entry.frame.context.lineage == event.lineage).then_some(id)
    }
}

fn manner(def: Option<&AbilityDef>) -> Option<Manner> {
    if let AbilityKind::Activated { manner, .. } = def?.kind { Some(manner) } else { None }
}

fn is_triggered(def: &AbilityDef) -> bool {
    match &def.kind {
        AbilityKind::Triggered(trigger) => !trigger.immediate,
        AbilityKind::StateTriggered { immediate, .. } => !immediate,
        kind => matches!(kind, AbilityKind::Chapter(_)),
    }
}
