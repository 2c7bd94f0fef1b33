//! Whether one thing matches a filter.

use super::select::minds_zone;
use crate::engine::*;
use crate::ir::{Color, FunctionKind, Layout, Node, NodeId, Primitive, Property, Test, Word, Zone};

impl Engine<'_> {
    pub(super) fn is_filter(&self, node: NodeId) -> bool {
        match &self.program[node] {
            Node::Call(function, _) => {
                matches!(self.program[*function].kind, FunctionKind::Filter | FunctionKind::Pattern)
            }
            other => matches!(
                other,
                Node::AllOf(_)
                    | Node::AnyOf(_)
                    | Node::NoneOf(_)
                    | Node::Where { .. }
                    | Node::Pattern(..)
                    | Node::Primitive(Primitive::Test(_), _)
            ),
        }
    }

    pub(in crate::engine) fn test(
        &mut self,
        filter: NodeId,
        frame: &mut Frame,
        subject: &Value,
    ) -> Run<bool> {
        if let Some(verdict) = self.quick_match_node(filter, subject, frame.surroundings()) {
            return Ok(verdict);
        }
        let program = self.program;
        match &program[filter] {
            Node::AllOf(parts) => {
                for part in parts {
                    if !self.test(*part, frame, subject)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Node::AnyOf(parts) => {
                for part in parts {
                    if self.test(*part, frame, subject)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Node::NoneOf(part) => Ok(!self.test(*part, frame, subject)?),
            Node::Where { subject: local, condition } => {
                frame.set(*local, subject.clone());
                self.holds(*condition, frame)
            }
            Node::Pattern(kind, fields) => {
                let Value::Event(event) = subject else { return Ok(false) };
                if event.kind != *kind {
                    return Ok(false);
                }
                for (field, filter) in fields {
                    let subject = event.get(*field);
                    if !self.test(*filter, frame, subject)?
                        || minds_zone(*kind, *field)
                            && self.is_out_of_range(*filter, frame, subject)?
                    {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Node::Primitive(Primitive::Test(test), arguments) => {
                self.primitive_test(*test, arguments, frame, subject)
            }
            Node::Call(function, arguments) if self.is_filter(filter) => {
                let body = program[*function].body;
                if let Value::Event(event) = subject
                    && program[*function].kind == FunctionKind::Pattern
                    && matches!(program[body], Node::Pattern(kind, _) if kind != event.kind)
                {
                    return Ok(false);
                }
                let mut inner = self.call_frame(arguments, frame)?;
                self.test(body, &mut inner, subject)
            }
            _ => {
                let value = self.eval(filter, frame)?;
                self.value_matches(&value, subject, &frame.context)
            }
        }
    }

    pub(in crate::engine) fn test_event(
        &mut self,
        pattern: NodeId,
        frame: &mut Frame,
        event: &Event,
    ) -> Run<bool> {
        let quick_match = || {
            self.quick_match_event(
                self.catalog.compiled_filter(pattern),
                event,
                frame.surroundings(),
            )
        };
        match self.takes_shortcuts().then(quick_match).flatten() {
            Some(verdict) => Ok(verdict),
            None => self.test(pattern, frame, &Value::Event(event.clone())),
        }
    }

    pub(super) fn any_matches(
        &mut self,
        value: NodeId,
        filter: NodeId,
        frame: &mut Frame,
    ) -> Run<bool> {
        let of_targets = matches!(
            self.program[value],
            Node::Primitive(Primitive::Property(Property::Targets), _)
        );
        for item in self.eval(value, frame)?.items() {
            if self.test(filter, frame, item)?
                && !(of_targets && self.is_out_of_range(filter, frame, item)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Any value is a filter: for itself, or for the objects that it describes.
    pub(in crate::engine) fn value_matches(
        &mut self,
        filter: &Value,
        subject: &Value,
        context: &Context,
    ) -> Run<bool> {
        if let Some(mut code) = filter.open(context) {
            return self.calling(|it| it.test(code.node, &mut code.frame, subject));
        }
        let Value::List(items) = filter else { return Ok(self.is_like(filter, subject, context)) };
        self.spend_fuel(items.len() / 32)?;
        for item in items.iter() {
            if self.value_matches(item, subject, context)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same for a value that is neither code nor a list.
    pub(super) fn is_like(&self, filter: &Value, subject: &Value, context: &Context) -> bool {
        match (filter, subject) {
            (Value::Nothing, _) => false,
            (Value::Bool(flag), _) => subject.is_true() == *flag,
            (_, Value::Object(object)) => self.describes(filter, *object, context),
            (Value::Word(Word::Definition(card)), Value::Form(form)) => {
                form.card.is_some_and(|(own, _)| own == *card)
            }
            (_, Value::Form(form)) => self.has_characteristic(&form.characteristics, filter),
            (_, Value::Mana(mana)) => {
                filter.mana().is_some_and(|wanted| !(wanted.types() & mana.types()).is_empty())
            }
            (Value::Size(..), Value::Word(_)) | (Value::Word(_), Value::Size(..)) => {
                filter.counter() == subject.counter()
            }
            (Value::OwnedZone(..), _) => filter.zone() == subject.zone(),
            _ => filter == subject,
        }
    }

    pub(super) fn describes(&self, filter: &Value, id: ObjectId, context: &Context) -> bool {
        // While the rules ask whether it may be cast, a spell still answers for the card it was.
        let card = self.scratch.proposal.filter(|(spell, _)| *spell == id).map(|(_, card)| card);
        let lies_in = |zone, owner: Option<PlayerId>| {
            let mut places =
                self.locate(id, context).into_iter().chain(card).map(|id| self.state.object(id));
            places.any(|object| {
                object.zone == zone && owner.is_none_or(|owner| owner == object.owner)
            })
        };
        if let Value::Object(other) = *filter {
            return other == id || Some(other) == card || self.locate(other, context) == Some(id);
        }
        match *filter {
            Value::OwnedZone(zone, owner) => lies_in(zone, Some(owner)),
            Value::Word(Word::Zone(zone)) => lies_in(zone, None),
            Value::Word(Word::Trait(wanted)) => self.state.has_trait(id, wanted),
            Value::Word(Word::Counter(kind)) => self.state.object(id).counters.count(kind) > 0,
            Value::Word(Word::Definition(card)) => self.state.object(id).card == Some(card),
            _ => self.has_characteristic(self.state.characteristics(id), filter),
        }
    }

    #[inline]
    fn has_characteristic(&self, now: &Characteristics, filter: &Value) -> bool {
        match *filter {
            Value::Name(ref name) => now.has_name(name),
            Value::Word(Word::Color(Color::Colorless)) => now.colors.is_empty(),
            Value::Word(Word::Color(color)) => now.colors.contains(color),
            Value::Word(Word::CardType(kind)) => now.is(kind),
            Value::Word(Word::Supertype(kind)) => now.supertypes.contains(kind),
            Value::Word(Word::Subtype(subtype)) => now.has_subtype(subtype, self.program),
            Value::Word(Word::EveryCreatureType) => now.every_creature_type,
            Value::Word(Word::Keyword(keyword)) => now.has_keyword(keyword),
            _ => false,
        }
    }

    fn primitive_test(
        &mut self,
        test: Test,
        arguments: &[NodeId],
        frame: &mut Frame,
        subject: &Value,
    ) -> Run<bool> {
        let Value::Object(id) = *subject else {
            return Ok(test == Test::Player && matches!(subject, Value::Player(_)));
        };
        let who = match test {
            Test::OwnedBy => self.state.object(id).owner,
            Test::ControlledBy => self.state.controller(id),
            Test::CastableAs => return self.is_castable_as(id, arguments[0], frame),
            _ => return Ok(self.passes(test, id)),
        };
        self.test(arguments[0], frame, &who.into())
    }

    /// A test that takes no argument.
    pub(super) fn passes(&self, test: Test, id: ObjectId) -> bool {
        let object = self.state.object(id);
        match test {
            Test::Player | Test::OwnedBy | Test::ControlledBy | Test::CastableAs => false,
            Test::Card => object.kind == Kind::Card,
            // A card that is being offered for casting counts as the spell that it would be.
            Test::Spell => {
                object.zone == Zone::Stack && object.kind != Kind::Ability
                    || self.scratch.proposal == Some((id, id))
            }
            Test::Permanent => object.zone == Zone::Battlefield,
            Test::StackAbility => object.kind == Kind::Ability,
            Test::TriggeredAbility => {
                let ability = object.stack.as_ref().and_then(|entry| entry.ability);
                let activated = |def: crate::ir::AbilityId| {
                    matches!(self.program[def].kind, crate::ir::AbilityKind::Activated { .. })
                };
                object.kind == Kind::Ability && !ability.is_some_and(activated)
            }
            Test::DamageSource => object.kind != Kind::Ability,
            Test::Token => object.kind == Kind::Token,
            Test::Tapped => object.tapped,
            Test::Attacking => object.attack.is_some(),
            Test::Blocking => object.blocking.is_some(),
            Test::Blocked => object.attack.is_some_and(|attack| attack.blocked == Some(true)),
            Test::Unblocked => object.attack.is_some_and(|attack| attack.blocked == Some(false)),
            Test::FaceDown => object.face_down.is_some() || object.concealed,
            Test::Transformed => object.face == 1 && self.is_double_faced(id),
            Test::DoubleFaced => self.is_double_faced(id),
            Test::Commander => self.state.is_commander(id),
            Test::OnePerPlayer => {
                self.has_read_picks.set(true);
                let own = self.player_of(&id.into());
                self.scratch.picked.iter().all(|other| self.player_of(other) != own)
            }
            Test::WithAdventure => self.frame_with(Layout::Inset, id).is_some_and(|card| {
                self.program[card].faces[1]
                    .subtypes
                    .iter()
                    .any(|it| self.program.subtypes.word(it.0) == "Adventure")
            }),
            Test::WithPrepareSpell => self.frame_with(Layout::Prepare, id).is_some(),
        }
    }
}
