//! Finds everything that matches a filter.

use super::range::Range;
use crate::engine::*;
use crate::ir::{EventKind, Field, Node, NodeId, Primitive, Set, Word, Zone};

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

/// Whether a field can hold a card or a spell, where a filter such as `creature` means a permanent.
pub(super) fn minds_zone(kind: EventKind, field: Field) -> bool {
    use EventKind as Kind;
    field == Field::WHAT
        && matches!(
            kind,
            Kind::TARGETED
                | Kind::TRIGGERS
                | Kind::ACTIVATES
                | Kind::GETS_COUNTERS
                | Kind::LOSES_COUNTERS
        )
}

impl Engine<'_> {
    pub(super) fn is_off_battlefield(&self, subject: &Value) -> bool {
        subject.object().is_some_and(|id| self.state.object(id).zone != Zone::Battlefield)
    }

    /// Whether an object is a card or a spell, and the filter does not speak of those (109.2).
    pub(super) fn is_out_of_range(
        &mut self,
        filter: NodeId,
        frame: &mut Frame,
        subject: &Value,
    ) -> Run<bool> {
        let Some(id) = subject.object().filter(|_| self.is_off_battlefield(subject)) else {
            return Ok(false);
        };
        Ok(match self.domain(filter, frame)? {
            // A filter that even a player passes, such as `anything`, names no kind of object.
            Domain::In(Range::Open) => !self.test(filter, frame, &frame.context.you.into())?,
            Domain::In(range) => !range.zones().0.contains(self.state.object(id).zone),
            Domain::Things(_) | Domain::Words(_) => false,
        })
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
        let range = || self.range(self.catalog.compiled_filter(filter), frame.surroundings());
        let domain = match self.takes_shortcuts().then(range).flatten() {
            Some(range) => Domain::In(range),
            None => self.domain(filter, frame)?,
        };
        let mut members = self.members(domain, entering)?;
        let mut matches = 0;
        for at in 0..members.len() {
            if self.test(filter, frame, &members[at])?
                && self.matches_face_down(filter, frame, &members[at])?
            {
                members.swap(matches, at);
                matches += 1;
            }
        }
        members.truncate(matches);
        Ok(members)
    }

    /// To whatever looks through exile, a face-down card there has no characteristics (406.3a).
    #[inline]
    fn matches_face_down(&mut self, filter: NodeId, frame: &mut Frame, card: &Value) -> Run<bool> {
        let looks_there = self.program.does(filter, crate::ir::Does::NAME_EXILE);
        let Some(id) = card.object().filter(|id| looks_there && self.state.object(*id).concealed)
        else {
            return Ok(true);
        };
        self.on_a_fork(|engine| {
            engine.state.object_mut(id).printed = Default::default();
            engine.test(filter, frame, card)
        })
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
}
