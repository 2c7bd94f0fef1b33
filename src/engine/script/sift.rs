//! Tests one thing against a [`Sieve`]. `None` says that only the interpreter can tell.

use super::eval::compare;
use super::select::minds_zone;
use crate::engine::*;
use crate::ir::{Field, NodeId, Property, Test, Word, Zone};

/// The variables that a sieve reads.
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
    pub(in crate::engine) fn sift_node(
        &self,
        filter: NodeId,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        self.takes_shortcuts().then(|| self.sift(self.catalog.sieve(filter), subject, around))?
    }

    pub(in crate::engine) fn sift(
        &self,
        sieve: &Sieve,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        match (sieve, subject) {
            (Sieve::Is(Operand::This), Value::Object(id)) if *id == around.context.this => {
                Some(true)
            }
            (Sieve::Is(Operand::Constant(Value::Word(wanted))), Value::Word(word)) => {
                Some(wanted == word)
            }
            (Sieve::All(_) | Sieve::Any(_), Value::Object(id)) => {
                self.sift_object(sieve, *id, &self.state.look_at(*id), around)
            }
            (Sieve::Unknown, _) => None,
            (Sieve::All(parts), _) => {
                settle(false, parts.iter().map(|part| self.sift(part, subject, around)))
            }
            (Sieve::Any(parts), _) => {
                settle(true, parts.iter().map(|part| self.sift(part, subject, around)))
            }
            (Sieve::Not(part), _) => self.sift(part, subject, around).map(|matches| !matches),
            (Sieve::Pattern(..), Value::Event(event)) => self.sift_event(sieve, event, around),
            (Sieve::Test(test), Value::Object(id)) => Some(self.passes(*test, *id)),
            (Sieve::Test(test), Value::Player(_)) => Some(*test == Test::Player),
            (Sieve::ControlledBy(who), Value::Object(id)) => {
                self.sift(who, &self.state.controller(*id).into(), around)
            }
            (Sieve::OwnedBy(who), Value::Object(id)) => {
                self.sift(who, &self.state.object(*id).owner.into(), around)
            }
            (
                Sieve::Is(Operand::Constant(Value::Word(Word::CardType(kind)))),
                Value::Object(id),
            ) => Some(self.state.characteristics(*id).is(*kind)),
            (Sieve::Is(Operand::You), Value::Player(player)) => Some(*player == around.context.you),
            (Sieve::Is(Operand::Local(local)), Value::Player(player))
                if let Some(Value::Player(wanted)) = around.locals.get(usize::from(local.0)) =>
            {
                Some(player == wanted)
            }
            (Sieve::Is(Operand::Constant(value)), _) => self.sift_value(value, subject, around),
            (Sieve::Is(Operand::Local(local)), _) => {
                let value = around.locals.get(usize::from(local.0)).unwrap_or(&Value::Nothing);
                self.sift_value(value, subject, around)
            }
            (Sieve::Is(operand), _) => {
                self.sift_value(&self.operand(operand, subject, around), subject, around)
            }
            (Sieve::ListedIn(who, zone), Value::Object(id)) => {
                let (object, owner) = (self.state.object(*id), self.operand(who, subject, around));
                let is_there = object.zone == *zone && Some(object.owner) == owner.player();
                Some(is_there && object.departure.is_none())
            }
            (Sieve::Where(condition), _) => self.sift_condition(condition, subject, around),
            _ => Some(false),
        }
    }

    /// The same with the object at hand, for the commonest tests.
    pub(super) fn sift_object(
        &self,
        sieve: &Sieve,
        id: ObjectId,
        seen: &Seen,
        around: Surroundings,
    ) -> Option<bool> {
        let own = |part: &Sieve| match part {
            Sieve::Is(Operand::Constant(Value::Word(Word::CardType(kind)))) => {
                Some(seen.now.is(*kind))
            }
            Sieve::Is(Operand::Printed(word))
                if let Word::Subtype(subtype) =
                    self.as_it_now_reads(*word, around.context.home.object) =>
            {
                Some(seen.now.has_subtype(subtype, self.program))
            }
            Sieve::ControlledBy(who) if matches!(**who, Sieve::Is(Operand::Actor)) => {
                Some(seen.controller == around.context.actor)
            }
            Sieve::Where(condition)
                if let Condition::Matches(Operand::Subject, inner) = &**condition =>
            {
                self.sift_object(inner, id, seen, around)
            }
            Sieve::Test(Test::Permanent) => Some(seen.object.zone == Zone::Battlefield),
            Sieve::Test(Test::Player) => Some(false),
            Sieve::ControlledBy(who) if matches!(**who, Sieve::Is(Operand::You)) => {
                Some(seen.controller == around.context.you)
            }
            Sieve::All(_) | Sieve::Any(_) => self.sift_object(part, id, seen, around),
            _ => self.sift(part, &id.into(), around),
        };
        let (parts, decisive) = match sieve {
            Sieve::All(parts) => (&parts[..], false),
            Sieve::Any(parts) => (&parts[..], true),
            single => (std::slice::from_ref(single), false),
        };
        settle(decisive, parts.iter().map(own))
    }

    pub(in crate::engine) fn sift_event(
        &self,
        sieve: &Sieve,
        event: &Event,
        around: Surroundings,
    ) -> Option<bool> {
        let field = |(field, sieve): &(Field, Sieve)| {
            let subject = event.get(*field);
            let is_sure = || !(minds_zone(event.kind, *field) && self.is_off_battlefield(subject));
            self.sift(sieve, subject, around).filter(|matches| !matches || is_sure())
        };
        match sieve {
            Sieve::Pattern(kind, _) if *kind != event.kind => Some(false),
            Sieve::Pattern(_, fields) => settle(false, fields.iter().map(field)),
            Sieve::Any(parts) => {
                settle(true, parts.iter().map(|part| self.sift_event(part, event, around)))
            }
            _ => self.sift(sieve, &Value::Event(event.clone()), around),
        }
    }

    /// Whether a pattern might match some event in which one field has this value.
    pub(in crate::engine) fn may_concern(
        &self,
        sieve: &Sieve,
        (field, value): (Field, &Value),
        around: Surroundings,
    ) -> bool {
        let concerns = |part| self.may_concern(part, (field, value), around);
        match sieve {
            Sieve::All(parts) => parts.iter().all(concerns),
            Sieve::Any(parts) => parts.iter().any(concerns),
            Sieve::Pattern(_, fields) => fields.iter().all(|(own, sieve)| {
                *own != field || self.sift(sieve, value, around) != Some(false)
            }),
            _ => true,
        }
    }

    fn sift_value(&self, filter: &Value, subject: &Value, around: Surroundings) -> Option<bool> {
        match filter {
            Value::Code(node) => self.sift(
                self.catalog.sieve(*node),
                subject,
                Surroundings { locals: &[], ..around },
            ),
            Value::Closure(closure) => {
                // Closures that each use the last one twice would take exponential time.
                self.take_fuel(1)?;

                let context = &closure.binding.context(around.context);
                let inner = Surroundings { context, locals: &closure.locals };
                self.sift(self.catalog.sieve(closure.node), subject, inner)
            }
            Value::List(items) => {
                self.take_fuel(items.len() / 32)?;
                settle(true, items.iter().map(|item| self.sift_value(item, subject, around)))
            }
            plain => Some(self.is_like(plain, subject, around.context)),
        }
    }

    pub(super) fn sift_condition(
        &self,
        condition: &Condition,
        subject: &Value,
        around: Surroundings,
    ) -> Option<bool> {
        let holds = |part| self.sift_condition(part, subject, around);
        let value = |operand| self.operand(operand, subject, around);
        match condition {
            Condition::Unknown => None,
            Condition::AtLeast(..) | Condition::Compare(..) if self.measures_headway() => None,
            Condition::True(operand) => Some(value(operand).is_true()),
            Condition::AtLeast(count, sieve) => self.has_matches(*count, sieve, around, None),
            Condition::Not(inner) => holds(inner).map(|holds| !holds),
            Condition::And(parts) => settle(false, parts.iter().map(holds)),
            Condition::Or(parts) => settle(true, parts.iter().map(holds)),
            Condition::Matches(Operand::Subject, sieve) if subject.items().len() == 1 => {
                self.sift(sieve, &subject.items()[0], around)
            }
            Condition::Matches(targets @ Operand::Property(Property::Targets, _), _)
                if value(targets).items().iter().any(|it| self.is_off_battlefield(it)) =>
            {
                None
            }
            Condition::Matches(items, sieve) => {
                settle(true, value(items).items().iter().map(|item| self.sift(sieve, item, around)))
            }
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
