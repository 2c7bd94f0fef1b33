//! Filters: whether one thing matches, and finding everything that does.

use super::range::Range;
use crate::engine::*;
use crate::ir::{Color, FunctionKind, Node, NodeId, Primitive, Set, Test, Word, Zone};

/// Where a filter's matches can be.
enum Domain {
    In(Range),
    Things(Vec<Value>),
    /// Colours, numbers and the like, to choose among or to describe objects by.
    Words(Vec<Value>),
}

impl Domain {
    const OPEN: Domain = Domain::In(Range::Open);

    fn and(self, other: Domain) -> Domain {
        match (self, other) {
            (Domain::Things(a), Domain::Things(b)) => {
                Domain::Things(if b.len() < a.len() { b } else { a })
            }
            (things @ Domain::Things(_), _) | (_, things @ Domain::Things(_)) => things,
            (first, Domain::Words(_) | Domain::In(Range::Open)) => first,
            (first, second) => Domain::In(first.range().and(second.range())),
        }
    }

    fn range(&self) -> Range {
        match self {
            Domain::In(range) => *range,
            Domain::Words(_) => Range::Open,
            Domain::Things(_) => Range::Zones { zones: Set::default(), players: false },
        }
    }
}

impl Engine<'_> {
    fn is_filter(&self, node: NodeId) -> bool {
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
        if let Some(verdict) = self.sift_node(filter, subject, frame.surroundings()) {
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
                    if !self.test(*filter, frame, event.get(*field))? {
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
        let sift = || self.sift_event(self.catalog.sieve(pattern), event, frame.surroundings());
        match self.takes_shortcuts().then(sift).flatten() {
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
        for item in self.eval(value, frame)?.items() {
            if self.test(filter, frame, item)? {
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
            (_, Value::Mana(mana)) => {
                filter.mana().is_some_and(|wanted| !(wanted.types() & mana.types()).is_empty())
            }
            (Value::Size(..), Value::Word(_)) => filter.counter() == subject.counter(),
            (Value::OwnedZone(..), _) => filter.zone() == subject.zone(),
            _ => filter == subject,
        }
    }

    fn describes(&self, filter: &Value, id: ObjectId, context: &Context) -> bool {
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
        let now = self.state.characteristics(id);
        match filter {
            Value::Name(name) => now.has_name(name),
            Value::OwnedZone(zone, owner) => lies_in(*zone, Some(*owner)),
            Value::Word(word) => match *word {
                Word::Zone(zone) => lies_in(zone, None),
                Word::Color(Color::Colorless) => now.colors.is_empty(),
                Word::Color(color) => now.colors.contains(color),
                Word::CardType(kind) => now.is(kind),
                Word::Supertype(kind) => now.supertypes.contains(kind),
                Word::Subtype(subtype) => now.has_subtype(subtype, self.program),
                Word::EveryCreatureType => now.every_creature_type,
                Word::Keyword(keyword) => now.has_keyword(keyword),
                Word::Trait(wanted) => self.state.has_trait(id, wanted),
                Word::Counter(kind) => self.state.object(id).counters.count(kind) > 0,
                Word::Definition(card) => self.state.object(id).card == Some(card),
                Word::Step(_) | Word::Cause(_) => false,
            },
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
            _ => return Ok(self.passes(test, id)),
        };
        self.test(arguments[0], frame, &who.into())
    }

    /// A test that takes no argument.
    pub(super) fn passes(&self, test: Test, id: ObjectId) -> bool {
        let object = self.state.object(id);
        match test {
            Test::Player | Test::OwnedBy | Test::ControlledBy => false,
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
        }
    }

    /// Everything that matches a filter.
    pub(in crate::engine) fn select(
        &mut self,
        filter: NodeId,
        frame: &mut Frame,
    ) -> Run<Vec<Value>> {
        self.select_among(filter, frame, false)
    }

    /// The same, with the permanents that are about to enter (614.12).
    pub(super) fn select_among(
        &mut self,
        filter: NodeId,
        frame: &mut Frame,
        entering: bool,
    ) -> Run<Vec<Value>> {
        if !self.is_filter(filter) {
            let value = self.eval(filter, frame)?;
            return self.select_by_value(&value, &frame.context, entering);
        }
        let range = || self.range(self.catalog.sieve(filter), frame.surroundings());
        let domain = match self.takes_shortcuts().then(range).flatten() {
            Some(range) => Domain::In(range),
            None => self.domain(filter, frame)?,
        };
        let mut members = self.members(domain, entering)?;
        let mut matches = 0;
        for at in 0..members.len() {
            if self.test(filter, frame, &members[at])? {
                members.swap(matches, at);
                matches += 1;
            }
        }
        members.truncate(matches);
        Ok(members)
    }

    pub(in crate::engine) fn select_by_value(
        &mut self,
        filter: &Value,
        context: &Context,
        entering: bool,
    ) -> Run<Vec<Value>> {
        if let Some(mut code) = filter.open(context) {
            return self.calling(|it| it.select_among(code.node, &mut code.frame, entering));
        }
        let domain = self.domain_of_value(filter, context)?;
        let describes = matches!(domain, Domain::In(Range::Open));
        let mut members = self.members(domain, entering)?;
        if describes {
            members.retain(|member| {
                member.object().is_some_and(|id| self.describes(filter, id, context))
            });
        }
        Ok(members)
    }

    fn members(&mut self, domain: Domain, entering: bool) -> Run<Vec<Value>> {
        if let Domain::Things(values) | Domain::Words(values) = domain {
            return Ok(values);
        }
        let (zones, with_players) = domain.range().zones();
        let mut members = Vec::with_capacity(self.state.battlefield.len().min(32) + 4);
        self.each_in(zones, |id| {
            members.push(Value::Object(id));
            Some(())
        });
        if entering && zones.contains(Zone::Battlefield) {
            members.extend(self.state.notes.entering.iter().map(|id| Value::Object(*id)));
        }
        if with_players {
            members.extend(self.state.playing().map(Value::Player));
        }
        self.spend_fuel(members.len() / 8)?;
        Ok(members)
    }

    fn domain(&mut self, filter: NodeId, frame: &mut Frame) -> Run<Domain> {
        let program = self.program;
        Ok(match &program[filter] {
            Node::AllOf(parts) => {
                let mut whole = None;
                for part in parts {
                    let domain = self.domain(*part, frame)?;
                    whole = Some(match whole {
                        Some(whole) => Domain::and(whole, domain),
                        None => domain,
                    });
                }
                whole.unwrap_or(Domain::OPEN)
            }
            Node::AnyOf(parts) => {
                let domains =
                    parts.iter().map(|part| self.domain(*part, frame)).collect::<Run<_>>()?;
                self.either(domains)?
            }
            Node::Primitive(Primitive::Test(test), _) => match Range::of_test(*test) {
                Some(range) => Domain::In(range),
                None => Domain::Things(self.damage_sources()),
            },
            Node::Call(function, arguments) if self.is_filter(filter) => {
                let mut inner = self.call_frame(arguments, frame)?;
                self.domain(program[*function].body, &mut inner)?
            }
            _ if self.is_filter(filter) => Domain::OPEN,
            _ => {
                let value = self.eval(filter, frame)?;
                self.domain_of_value(&value, &frame.context)?
            }
        })
    }

    fn domain_of_value(&mut self, value: &Value, context: &Context) -> Run<Domain> {
        if let Some(mut code) = value.open(context) {
            return self.calling(|it| it.domain(code.node, &mut code.frame));
        }
        Ok(match value {
            Value::Word(Word::Zone(zone)) => Domain::In(Range::zone(*zone)),
            Value::OwnedZone(zone, owner) => {
                let owned = |id: &&ObjectId| self.state.object(**id).owner == *owner;
                Domain::Things(
                    self.state
                        .zone(*zone, *owner)
                        .scan()
                        .filter(owned)
                        .map(|id| (*id).into())
                        .collect(),
                )
            }
            Value::Word(_) | Value::Name(_) => Domain::OPEN,
            _ if value.is_nothing() || value.thing().is_some() => {
                Domain::Things(value.items().to_vec())
            }
            _ => Domain::Words(value.items().to_vec()),
        })
    }

    fn either(&mut self, domains: Vec<Domain>) -> Run<Domain> {
        let wide = domains.iter().map(Domain::range).reduce(Range::or);
        let wide = wide.map_or(Domain::OPEN, Domain::In);
        if !domains.iter().any(|domain| matches!(domain, Domain::Things(_))) {
            return Ok(wide);
        }
        let mut things = self.members(wide, false)?;
        for domain in domains {
            if let Domain::Things(listed) = domain {
                let new: Vec<_> =
                    listed.into_iter().filter(|thing| !things.contains(thing)).collect();
                things.extend(new);
            }
        }
        Ok(Domain::Things(things))
    }

    /// Permanents, spells, and the sources of what is on the stack (609.7a).
    fn damage_sources(&self) -> Vec<Value> {
        let mut sources: Vec<Value> =
            self.state.battlefield.iter().map(|id| (*id).into()).collect();
        for source in self.state.stack.iter().map(|id| Value::Object(self.source_of(*id))) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources
    }

    /// Where an ability finds an object: where it was, or where this ability, or the event that
    /// triggered it, moved it to (400.7e, 400.7j).
    pub(in crate::engine) fn locate(
        &self,
        mut id: ObjectId,
        context: &Context,
    ) -> Option<ObjectId> {
        loop {
            let object = self.state.object(id);
            let Some(departure) = &object.departure else {
                return object.phased_out.is_none().then_some(id);
            };
            let next = departure.successor?;
            let seen =
                departure.batch == context.batch && !self.state.object(next).zone.is_hidden();
            if !seen && (departure.moved_by == 0 || departure.moved_by != context.lineage) {
                return None;
            }
            id = next;
        }
    }

    /// Those of the things that are still there to be acted on, each once.
    pub(in crate::engine) fn present(&self, things: &Value, context: &Context) -> Vec<Thing> {
        let mut found: Vec<Thing> = things
            .things()
            .filter_map(|thing| match thing {
                Thing::Player(player) => self.state.is_playing(player).then_some(thing),
                Thing::Object(object) => self.locate(object, context).map(Thing::Object),
            })
            .collect();
        if !found.is_sorted_by(|a, b| a < b) {
            let mut seen = std::collections::BTreeSet::new();
            found.retain(|thing| seen.insert(*thing));
        }
        found
    }

    /// The same for counters and continuous effects, which follow what the triggering event moved
    /// only once this ability has moved it on.
    pub(super) fn present_to_change(&self, things: &Value, context: &Context) -> Value {
        let own = Context { batch: 0, ..*context };
        let moved_on = |thing: Thing| {
            let Thing::Object(id) = thing else { return thing };
            let departure = self.state.object(id).departure.as_ref();
            let next = departure.filter(|it| it.batch == context.batch).and_then(|it| it.successor);
            let has_left = |it: &ObjectId| self.state.object(*it).departure.is_some();
            Thing::Object(next.filter(has_left).unwrap_or(id))
        };
        if things.things().all(|thing| moved_on(thing) == thing) {
            return self.present(things, &own).into_iter().collect();
        }
        self.present(&things.things().map(moved_on).collect(), &own).into_iter().collect()
    }

    pub(in crate::engine) fn present_objects(
        &self,
        objects: &Value,
        context: &Context,
    ) -> Vec<ObjectId> {
        let object = |thing| if let Thing::Object(id) = thing { Some(id) } else { None };
        self.present(objects, context).into_iter().filter_map(object).collect()
    }

    pub(in crate::engine) fn present_in(
        &self,
        zone: Zone,
        objects: &Value,
        context: &Context,
    ) -> Vec<ObjectId> {
        let mut found = self.present_objects(objects, context);
        found.retain(|id| self.state.object(*id).zone == zone);
        found
    }
}
