//! Where the matches of a [`CompiledFilter`] can be, worked out without running it.

use super::Surroundings;
use crate::engine::*;
use crate::ir::{Field, Set, Test, Word, Zone};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Range {
    /// It does not say, which alone means the battlefield (109.2).
    Open,
    /// It says only "card".
    Cards,
    Zones {
        zones: Set<Zone>,
        players: bool,
    },
}

impl Range {
    pub fn zone(zone: Zone) -> Range {
        Range::Zones { zones: Set::of(zone), players: false }
    }

    /// `None` if only a list can say.
    pub fn of_test(test: Test) -> Option<Range> {
        Some(match test {
            Test::Player => Range::Zones { zones: Set::default(), players: true },
            Test::Card | Test::CastableAs => Range::Cards,
            Test::Permanent => Range::zone(Zone::Battlefield),
            Test::Spell | Test::StackAbility | Test::TriggeredAbility => Range::zone(Zone::Stack),
            Test::DamageSource => return None,
            _ => Range::Open,
        })
    }

    pub fn and(self, other: Range) -> Range {
        match (self, other) {
            (Range::Zones { zones: a, players: p }, Range::Zones { zones: b, players: q }) => {
                Range::Zones { zones: a & b, players: p && q }
            }
            (zones @ Range::Zones { .. }, _) | (_, zones @ Range::Zones { .. }) => zones,
            (Range::Cards, _) | (_, Range::Cards) => Range::Cards,
            _ => Range::Open,
        }
    }

    pub fn or(self, other: Range) -> Range {
        let ((a, p), (b, q)) = (self.zones(), other.zones());
        if self == other { self } else { Range::Zones { zones: a | b, players: p || q } }
    }

    /// The zones, and whether players are in range too.
    pub fn zones(self) -> (Set<Zone>, bool) {
        match self {
            Range::Open => (Set::of(Zone::Battlefield), false),
            Range::Cards => {
                let zones =
                    [Zone::Hand, Zone::Library, Zone::Graveyard, Zone::Exile, Zone::Command];
                (zones.into_iter().collect(), false)
            }
            Range::Zones { zones, players } => (zones, players),
        }
    }
}

impl Engine<'_> {
    /// `None` if it takes a list of things, or the interpreter, to say.
    pub(in crate::engine) fn range(
        &self,
        compiled_filter: &CompiledFilter,
        around: Surroundings,
    ) -> Option<Range> {
        self.range_within(compiled_filter, around, true)
    }

    /// Where a compiled filter `narrows` the whole, one player's zone can be taken for everyone's.
    fn range_within(
        &self,
        compiled_filter: &CompiledFilter,
        around: Surroundings,
        narrows: bool,
    ) -> Option<Range> {
        let of_value = |value: &Value| match value {
            Value::Word(Word::Zone(zone)) => Some(Range::zone(*zone)),
            Value::Word(_) | Value::Name(_) => Some(Range::Open),
            Value::Code(node) => {
                let around = Surroundings { locals: &[], ..around };
                self.range_within(self.catalog.compiled_filter(*node), around, narrows)
            }
            _ => None,
        };
        match compiled_filter {
            CompiledFilter::All(parts) => parts.iter().try_fold(Range::Open, |whole, part| {
                Some(whole.and(self.range_within(part, around, narrows)?))
            }),
            CompiledFilter::Any(parts) => {
                let ranges = parts.iter().map(|part| self.range_within(part, around, false));
                ranges.reduce(|a, b| Some(a?.or(b?)))?
            }
            CompiledFilter::Test(test) => Range::of_test(*test),
            CompiledFilter::ListedIn(_, zone) => narrows.then(|| Range::zone(*zone)),
            CompiledFilter::Is(Operand::Constant(value)) => of_value(value),
            CompiledFilter::Is(Operand::Local(local)) => {
                of_value(around.locals.get(usize::from(local.0))?)
            }
            CompiledFilter::Is(Operand::Printed(_)) => Some(Range::Open),
            CompiledFilter::Is(_) | CompiledFilter::Unknown => None,
            _ => Some(Range::Open),
        }
    }

    /// Visits the objects of some zones in turn order, until `visit` gives `None`.
    pub(in crate::engine) fn each_in(
        &self,
        zones: Set<Zone>,
        mut visit: impl FnMut(ObjectId) -> Option<()>,
    ) -> Option<()> {
        let state = &self.state;
        for zone in zones.iter() {
            if matches!(zone, Zone::Battlefield | Zone::Stack) {
                for id in state.zone(zone, state.turn.active).scan() {
                    visit(*id)?;
                }
                continue;
            }
            for owner in state.playing() {
                for id in state.zone(zone, owner).scan() {
                    visit(*id)?;
                }
            }
        }
        Some(())
    }

    /// Whether this many things match, `except` aside.
    pub(in crate::engine) fn has_matches(
        &self,
        count: usize,
        compiled_filter: &CompiledFilter,
        around: Surroundings,
        except: Option<ObjectId>,
    ) -> Option<bool> {
        let (zones, players) = self.range(compiled_filter, around)?.zones();
        let (mut missing, mut is_known) = (count, true);
        let mut goes_on = |subject: Value| {
            let verdict = self.quick_match(compiled_filter, &subject, around);
            is_known &= verdict.is_some();
            missing = missing.saturating_sub((verdict == Some(true)).into());
            (missing > 0).then_some(())
        };
        if !players || self.state.playing().try_for_each(|player| goes_on(player.into())).is_some()
        {
            self.each_in(
                zones,
                |id| if Some(id) == except { Some(()) } else { goes_on(id.into()) },
            );
        }
        (missing == 0 || is_known).then_some(missing == 0)
    }

    /// Adds the only objects that a pattern allows in one field, and says whether it names them.
    pub(in crate::engine) fn named_in(
        &self,
        pattern: &CompiledFilter,
        field: Field,
        around: Surroundings,
        out: &mut impl Extend<ObjectId>,
    ) -> bool {
        match pattern {
            CompiledFilter::All(parts) => {
                parts.iter().any(|part| self.named_in(part, field, around, out))
            }
            CompiledFilter::Pattern(_, fields) => fields.iter().any(|(own, compiled_filter)| {
                *own == field && self.named(compiled_filter, around, out)
            }),
            _ => false,
        }
    }

    fn named(
        &self,
        compiled_filter: &CompiledFilter,
        around: Surroundings,
        out: &mut impl Extend<ObjectId>,
    ) -> bool {
        let value = match compiled_filter {
            CompiledFilter::All(parts) => {
                return parts.iter().any(|part| self.named(part, around, out));
            }
            CompiledFilter::Is(operand) => self.operand(operand, &Value::Nothing, around),
            _ => return false,
        };
        if let Value::Closure(closure) = &value {
            let context = &closure.binding.context(around.context);
            let inner = Surroundings { context, locals: &closure.locals };
            return self.take_fuel(1).is_some()
                && self.named(self.catalog.compiled_filter(closure.node), inner, out);
        }
        out.extend(value.objects().filter_map(|id| self.locate(id, around.context)));
        value.items().iter().all(|item| matches!(item, Value::Object(_)))
    }
}
