//! Tests one thing against a [`CompiledFilter`]. `None` says that only the interpreter can tell.

use super::eval::compare;
use super::select::minds_zone;
use crate::engine::*;
use crate::ir::{Field, NodeId, Property, Test, Word, Zone};

/// The variables that a compiled filter reads.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Surroundings<'s> {
    pub context: &'s Context,
    pub locals: &'s [Value],
}

impl Frame {
    pub(in crate::engine) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { context: &self.context, locals: &self.locals }
    }
}

/// Gives `decisive` if any verdict is that, and otherwise its opposite if all are known.
#[inline(always)]
fn settle(decisive: bool, verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut is_known = true;
    for verdict in verdicts {
        match verdict {
            Some(verdict) if verdict == decisive => return Some(decisive),
            Some(_) => {}
            None => is_known = false,
        }
    }
    is_known.then_some(!decisive)
}

impl Engine<'_> {
    #[inline]
    pub(in crate::engine) fn quick_match_node(
        &self,
        filter: NodeId,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        self.takes_shortcuts()
            .then(|| self.quick_match(self.catalog.compiled_filter(filter), subject, around))?
    }

    pub(in crate::engine) fn quick_match(
        &self,
        compiled_filter: &CompiledFilter,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        match (compiled_filter, subject) {
            (CompiledFilter::Is(Operand::This), Value::Object(id))
                if *id == around.context.this =>
            {
                Some(true)
            }
            (CompiledFilter::Is(Operand::Constant(Value::Word(wanted))), Value::Word(word)) => {
                Some(wanted == word)
            }
            (CompiledFilter::All(_) | CompiledFilter::Any(_), Value::Object(id)) => {
                self.quick_match_object(compiled_filter, *id, &self.state.look_at(*id), around)
            }
            (CompiledFilter::Unknown, _) => None,
            (CompiledFilter::All(parts), _) => {
                settle(false, parts.iter().map(|part| self.quick_match(part, subject, around)))
            }
            (CompiledFilter::Any(parts), _) => {
                settle(true, parts.iter().map(|part| self.quick_match(part, subject, around)))
            }
            (CompiledFilter::Not(part), _) => {
                self.quick_match(part, subject, around).map(|matches| !matches)
            }
            (CompiledFilter::Pattern(..), Value::Event(event)) => {
                self.quick_match_event(compiled_filter, event, around)
            }
            (CompiledFilter::Test(test), Value::Object(id)) => Some(self.passes(*test, *id)),
            (CompiledFilter::Test(test), Value::Player(_)) => Some(*test == Test::Player),
            (CompiledFilter::ControlledBy(who), Value::Object(id)) => {
                self.quick_match(who, &self.state.controller(*id).into(), around)
            }
            (CompiledFilter::OwnedBy(who), Value::Object(id)) => {
                self.quick_match(who, &self.state.object(*id).owner.into(), around)
            }
            (
                CompiledFilter::Is(Operand::Constant(Value::Word(Word::CardType(kind)))),
                Value::Object(id),
            ) => Some(self.state.characteristics(*id).is(*kind)),
            (CompiledFilter::Is(Operand::You), Value::Player(player)) => {
                Some(*player == around.context.you)
            }
            (CompiledFilter::Is(Operand::Local(local)), Value::Player(player))
                if let Some(Value::Player(wanted)) = around.locals.get(usize::from(local.0)) =>
            {
                Some(player == wanted)
            }
            (CompiledFilter::Is(Operand::Constant(value)), _) => {
                self.quick_match_value(value, subject, around)
            }
            (CompiledFilter::Is(Operand::Local(local)), _) => {
                let value = around.locals.get(usize::from(local.0)).unwrap_or(&Value::Nothing);
                self.quick_match_value(value, subject, around)
            }
            (CompiledFilter::Is(operand), _) => {
                self.quick_match_value(&self.operand(operand, subject, around), subject, around)
            }
            (CompiledFilter::ListedIn(who, zone), Value::Object(id)) => {
                let (object, owner) = (self.state.object(*id), self.operand(who, subject, around));
                let is_there = object.zone == *zone && Some(object.owner) == owner.player();
                Some(is_there && object.departure.is_none())
            }
            (CompiledFilter::Where(condition), _) => {
                self.quick_match_condition(condition, subject, around)
            }
            _ => Some(false),
        }
    }

    /// The same with the object at hand, for the commonest tests.
    pub(super) fn quick_match_object(
        &self,
        compiled_filter: &CompiledFilter,
        id: ObjectId,
        seen: &CurrentObject,
        around: Surroundings,
    ) -> Option<bool> {
        let own = |part: &CompiledFilter| match part {
            CompiledFilter::Is(Operand::Constant(Value::Word(Word::CardType(kind)))) => {
                Some(seen.now.is(*kind))
            }
            CompiledFilter::Is(Operand::Printed(word))
                if let Word::Subtype(subtype) =
                    self.as_it_now_reads(*word, around.context.home.object) =>
            {
                Some(seen.now.has_subtype(subtype, self.program))
            }
            CompiledFilter::ControlledBy(who)
                if matches!(**who, CompiledFilter::Is(Operand::Actor)) =>
            {
                Some(seen.controller == around.context.actor)
            }
            CompiledFilter::Where(condition)
                if let Condition::Matches(Operand::Subject, inner) = &**condition =>
            {
                self.quick_match_object(inner, id, seen, around)
            }
            CompiledFilter::Test(Test::Permanent) => Some(seen.object.zone == Zone::Battlefield),
            CompiledFilter::Test(Test::Player) => Some(false),
            CompiledFilter::ControlledBy(who)
                if matches!(**who, CompiledFilter::Is(Operand::You)) =>
            {
                Some(seen.controller == around.context.you)
            }
            CompiledFilter::All(_) | CompiledFilter::Any(_) => {
                self.quick_match_object(part, id, seen, around)
            }
            _ => self.quick_match(part, &id.into(), around),
        };
        let (parts, decisive) = match compiled_filter {
            CompiledFilter::All(parts) => (&parts[..], false),
            CompiledFilter::Any(parts) => (&parts[..], true),
            single => (std::slice::from_ref(single), false),
        };
        settle(decisive, parts.iter().map(own))
    }

    pub(in crate::engine) fn quick_match_event(
        &self,
        compiled_filter: &CompiledFilter,
        event: &Event,
        around: Surroundings,
    ) -> Option<bool> {
        let field = |(field, compiled_filter): &(Field, CompiledFilter)| {
            let subject = event.get(*field);
            let is_sure = || !(minds_zone(event.kind, *field) && self.is_off_battlefield(subject));
            self.quick_match(compiled_filter, subject, around)
                .filter(|matches| !matches || is_sure())
        };
        match compiled_filter {
            CompiledFilter::Pattern(kind, _) if *kind != event.kind => Some(false),
            CompiledFilter::Pattern(_, fields) => settle(false, fields.iter().map(field)),
            CompiledFilter::Any(parts) => {
                settle(true, parts.iter().map(|part| self.quick_match_event(part, event, around)))
            }
            _ => self.quick_match(compiled_filter, &Value::Event(event.clone()), around),
        }
    }

    /// Whether a pattern might match some event in which one field has this value.
    pub(in crate::engine) fn may_concern(
        &self,
        compiled_filter: &CompiledFilter,
        (field, value): (Field, &Value),
        around: Surroundings,
    ) -> bool {
        let concerns = |part| self.may_concern(part, (field, value), around);
        match compiled_filter {
            CompiledFilter::All(parts) => parts.iter().all(concerns),
            CompiledFilter::Any(parts) => parts.iter().any(concerns),
            CompiledFilter::Pattern(_, fields) => fields.iter().all(|(own, compiled_filter)| {
                *own != field || self.quick_match(compiled_filter, value, around) != Some(false)
            }),
            _ => true,
        }
    }

    fn quick_match_value(
        &self,
        filter: &Value,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        match filter {
            Value::Code(node) => self.quick_match(
                self.catalog.compiled_filter(*node),
                subject,
                Surroundings { locals: &[], ..around },
            ),
            Value::Closure(closure) => {
                // Closures that each use the last one twice would take exponential time.
                self.take_fuel(1)?;

                let context = &closure.binding.context(around.context);
                let inner = Surroundings { context, locals: &closure.locals };
                self.quick_match(self.catalog.compiled_filter(closure.node), subject, inner)
            }
            Value::List(items) => {
                self.take_fuel(items.len() / 32)?;
                settle(true, items.iter().map(|item| self.quick_match_value(item, subject, around)))
            }
            plain => Some(self.is_like(plain, subject, around.context)),
        }
    }

    pub(super) fn quick_match_condition(
        &self,
        condition: &Condition,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        let holds = |part| self.quick_match_condition(part, subject, around);
        let value = |operand| self.operand(operand, subject, around);
        match condition {
            Condition::Unknown => None,
            Condition::AtLeast(..) | Condition::Compare(..) if self.measures_headway() => None,
            Condition::True(operand) => Some(value(operand).is_true()),
            Condition::AtLeast(count, compiled_filter) => {
                self.has_matches(*count, compiled_filter, around, None)
            }
            Condition::Not(inner) => holds(inner).map(|holds| !holds),
            Condition::And(parts) => settle(false, parts.iter().map(holds)),
            Condition::Or(parts) => settle(true, parts.iter().map(holds)),
            Condition::Matches(Operand::Subject, compiled_filter) if subject.items().len() == 1 => {
                self.quick_match(compiled_filter, &subject.items()[0], around)
            }
            Condition::Matches(targets @ Operand::Property(Property::Targets, _), _)
                if value(targets).items().iter().any(|it| self.is_off_battlefield(it)) =>
            {
                None
            }
            Condition::Matches(items, compiled_filter) => settle(
                true,
                value(items)
                    .items()
                    .iter()
                    .map(|item| self.quick_match(compiled_filter, item, around)),
            ),
            Condition::Compare(operator, a, b) => Some(compare(*operator, &value(a), &value(b))),
        }
    }

    pub(super) fn operand(
        &self,
        operand: &Operand,
        subject: &Value,
        around: Surroundings,
    ) -> Value {
        let context = around.context;
        match operand {
            Operand::Constant(value) => value.clone(),
            Operand::Printed(word) => self.as_it_now_reads(*word, context.home.object).into(),
            Operand::This => context.this.into(),
            Operand::You => context.you.into(),
            Operand::Actor => context.actor.into(),
            Operand::Subject => subject.clone(),
            Operand::TurnNumber => self.state.turn.number.into(),
            Operand::AsSorcery => self.has_sorcery_timing(context.you).into(),
            Operand::Local(local) => {
                around.locals.get(usize::from(local.0)).cloned().unwrap_or_default()
            }
            Operand::Property(property, of) => {
                self.property(*property, &[self.operand(of, subject, around)], context)
            }
            Operand::Field(event, field) => match self.operand(event, subject, around) {
                Value::Event(event) => event.get(*field).clone(),
                _ => Value::Nothing,
            },
        }
    }
}
