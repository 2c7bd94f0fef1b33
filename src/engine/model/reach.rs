//! What the code of a static ability can read and do, so that the caches know when it matters.
//!
//! Whatever is not listed here is taken to read anything.

use super::{Ability, Catalog, Value};
use crate::ir::{
    Change, Compute, Does, Node, NodeId, Place, Primitive, Property, Query, Rule, Test, Word, Zone,
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Reach: u32 {
        /// Reads more than which permanents there are, their characteristics, controllers, hosts
        /// and counters. Any event may then change what it does.
        const VOLATILE = 1 << 0;
        const READS_ABILITIES = 1 << 1;
        /// Holds a trigger or a replacement.
        const LISTENS = 1 << 2;
        /// Changes something other than its own object.
        const CHANGES_OTHERS = 1 << 3;
        /// Holds a state trigger.
const WATCHES_STATE = 1 << 4;
// The sorts of rule that it holds come after these.
        const _ = !0;
    }
}

const FIRST_SORT: usize = 8;

impl Reach {
    pub fn of_rule(sort: Rule) -> Reach {
        Reach::from_bits_retain(1 << (FIRST_SORT + sort as usize))
    }

    /// The numbers of the sorts of rule.
    pub fn sorts(self) -> impl Iterator<Item = usize> {
        let bits = self.bits() >> FIRST_SORT;
        let end = (u32::BITS - bits.leading_zeros()) as usize;
        (0..end.min(super::RULE_SORTS)).filter(move |sort| bits >> sort & 1 == 1)
    }
}

impl Catalog {
    /// With the code that its keyword's arguments and its granter's variables hold.
    pub fn reach_of(&self, ability: &Ability) -> Reach {
        let own = ability.def.map_or(Reach::empty(), |def| self.reach(self.program[def].body));
        let captured = ability.captures.iter().flat_map(|captures| &captures.locals);
        captured.fold(own, |all, value| all | self.reach_of_value(value))
    }

    fn reach_of_value(&self, value: &Value) -> Reach {
        let together = |first, values: &[Value]| {
            values.iter().fold(first, |all, value| all | self.reach_of_value(value))
        };
        match value {
            Value::Code(node) => self.reach(*node),
            Value::Closure(closure) => together(self.reach(closure.node), &closure.locals),
            Value::List(items) => together(Reach::empty(), items),
            Value::Word(word) => of_word(*word),
            Value::Nothing | Value::Bool(_) | Value::Int(_) | Value::Size(..) => Reach::empty(),
            Value::Player(_) | Value::Mana(_) | Value::Name(_) => Reach::empty(),
            Value::Abilities(_) | Value::Form(_) | Value::Range(..) => Reach::empty(),
            _ => Reach::VOLATILE,
        }
    }

    fn reach(&self, node: NodeId) -> Reach {
        *self.reaches.get(node.0, || {
            let mut reach = self.find_reach(node);
            reach.set(Reach::CHANGES_OTHERS, !self.changes_only_this(node, &[]));
            reach
        })
    }

    /// `parameters` says of each variable whether it is `this`.
    fn changes_only_this(&self, node: NodeId, parameters: &[bool]) -> bool {
        let program = &self.program;
        let holds = |part: &NodeId| self.changes_only_this(*part, parameters);
        let is_this = |subject: &NodeId| match program[*subject] {
            Node::Get(Place::Local(local)) => parameters.get(usize::from(local.0)) == Some(&true),
            ref other => *other == Node::This,
        };
        match &program[node] {
            _ if !program.does(node, Does::CHANGE) => true,
            _ if program.does(node, Does::ASSIGN) => false,
            Node::Block(statements) => statements.iter().all(holds),
            Node::If { then, otherwise, .. } => holds(then) && holds(otherwise),
            Node::Call(function, arguments) => {
                let inner: Vec<_> = arguments.iter().map(is_this).collect();
                arguments.iter().all(|argument| !program.does(*argument, Does::CHANGE))
                    && self.changes_only_this(program[*function].body, &inner)
            }
            Node::Primitive(Primitive::Change(change), arguments) => {
                is_this(&arguments[usize::from(*change == Change::Control)])
            }
            _ => false,
        }
    }

    fn find_reach(&self, id: NodeId) -> Reach {
        let (program, mut reach) = (&self.program, Reach::empty());
        let node = &program[id];
        node.for_each_child(|child| {
            // A keyword that is given is not one that is asked about.
            if !matches!((node, &program[child]), (Node::Describe { .. }, Node::Word(_))) {
                reach |= self.reach(child);
            }
        });
        reach
            | match node {
                Node::Word(word) => of_word(*word),
                Node::Call(function, _) => self.reach(program[*function].body),
                Node::Listen(def)
                    if matches!(
                        program[*def].kind,
                        crate::ir::AbilityKind::StateTriggered { .. }
                    ) =>
                {
                    Reach::LISTENS | Reach::WATCHES_STATE
                }
                Node::Listen(_) => Reach::LISTENS,
                Node::Primitive(primitive, _) => of_primitive(*primitive),
                // A link may hold any value, code included.
                Node::Get(Place::Link(_) | Place::Paid(_) | Place::Mark(..)) => Reach::all(),
                Node::Nothing | Node::Bool(_) | Node::Int(_) | Node::Mana(_) | Node::Name(_) => {
                    Reach::empty()
                }
                Node::Printed(_) | Node::List(_) | Node::This | Node::You | Node::Actor => {
                    Reach::empty()
                }
                Node::Get(_) | Node::GetPattern(_) | Node::Force(_) | Node::Quote(_) => {
                    Reach::empty()
                }
                Node::Set(Place::Local(_), _) | Node::Binary(..) | Node::Not(_) => Reach::empty(),
                Node::Map { .. } | Node::Matches(..) | Node::Describe { .. } => Reach::empty(),
                Node::AllOf(_) | Node::AnyOf(_) | Node::NoneOf(_) | Node::Where { .. } => {
                    Reach::empty()
                }
                Node::Abilities(_) | Node::Pattern(..) | Node::Block(_) => Reach::empty(),
                Node::If { .. } | Node::For { .. } => Reach::empty(),
                _ => Reach::VOLATILE,
            }
    }
}

fn of_word(word: Word) -> Reach {
    match word {
        Word::Keyword(_) => Reach::READS_ABILITIES,
        Word::Trait(_) => Reach::READS_ABILITIES | Reach::VOLATILE,
        Word::Zone(zone) if zone != Zone::Battlefield => Reach::VOLATILE,
        _ => Reach::empty(),
    }
}

fn of_primitive(primitive: Primitive) -> Reach {
    use Property as P;
    match primitive {
        Primitive::Rule(sort) => Reach::of_rule(sort),
        Primitive::Query(Query::CouldProduce) | Primitive::Inspect(_) => {
            Reach::READS_ABILITIES | Reach::VOLATILE
        }
        Primitive::Compute(Compute::OwnedZone) | Primitive::Change(Change::BecomesCopy) => {
            Reach::VOLATILE
        }
        Primitive::Compute(_)
        | Primitive::Change(_)
        | Primitive::Query(Query::All | Query::Count)
        | Primitive::Property(P::Power | P::Toughness | P::ManaValue | P::ManaCost | P::Name)
        | Primitive::Property(P::Colors | P::CardTypes | P::Subtypes | P::Controller | P::Owner)
        | Primitive::Property(P::Host | P::Counters | P::CounterKinds)
        | Primitive::Test(Test::Player | Test::Permanent | Test::Token)
        | Primitive::Test(Test::ControlledBy | Test::OwnedBy) => Reach::empty(),
        _ => Reach::VOLATILE,
    }
}
