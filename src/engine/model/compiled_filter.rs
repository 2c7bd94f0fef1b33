//! Filters and patterns with their definitions written out, so that testing one makes no call.

use super::{Catalog, Value};
use crate::ir::{
    Compute, EventKind, Field, FunctionKind, Local, Node, NodeId, Operator, Place, Primitive,
    Program, Property, Query, Test, Word, Zone,
};

/// Definitions can expand exponentially, so a compiled filter stops at this many parts.
const MOST_PARTS: u32 = 400;

#[derive(Debug)]
pub(crate) enum CompiledFilter {
    /// Only the interpreter can tell.
    Unknown,
    All(Box<[CompiledFilter]>),
    Any(Box<[CompiledFilter]>),
    Not(Box<CompiledFilter>),
    Pattern(EventKind, Box<[(Field, CompiledFilter)]>),
    /// A test that takes no argument.
    Test(Test),
    ControlledBy(Box<CompiledFilter>),
    OwnedBy(Box<CompiledFilter>),
    /// A value, as a filter.
    Is(Operand),
    /// The cards in a player's own zone.
    ListedIn(Operand, Zone),
    Where(Box<Condition>),
}

impl CompiledFilter {
    /// Whether it is a pattern that matches only what happens to `this`.
    pub fn is_about_this(&self) -> bool {
        let is_this = |(field, compiled_filter): &(Field, CompiledFilter)| {
            *field == Field::WHAT && matches!(compiled_filter, CompiledFilter::Is(Operand::This))
        };
        match self {
            CompiledFilter::All(parts) => parts.iter().any(CompiledFilter::is_about_this),
            CompiledFilter::Any(parts) => parts.iter().all(CompiledFilter::is_about_this),
            CompiledFilter::Pattern(_, fields) => fields.iter().any(is_this),
            _ => false,
        }
    }

    /// Whether it says outright that the actor controls what matches.
    pub fn is_the_actors(&self) -> bool {
        match self {
            CompiledFilter::All(parts) => parts.iter().any(CompiledFilter::is_the_actors),
            CompiledFilter::ControlledBy(who) => {
                matches!(**who, CompiledFilter::Is(Operand::Actor))
            }
            _ => false,
        }
    }
}

/// A value that can be read without running anything.
#[derive(Debug)]
pub(crate) enum Operand {
    Constant(Value),
    Printed(Word),
    This,
    You,
    Actor,
    /// What the condition around it is asked of.
    Subject,
    Local(Local),
    Property(Property, Box<Operand>),
    Field(Box<Operand>, Field),
    TurnNumber,
    AsSorcery,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Unknown,
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    Matches(Operand, CompiledFilter),
    Compare(Operator, Operand, Operand),
    True(Operand),
    /// This many things match.
    AtLeast(usize, CompiledFilter),
}

/// What the variables of the code in hand stand for.
#[derive(Clone, Copy)]
pub(super) enum Scope<'s> {
    /// Those of the frame that the compiled filter is used with.
    Frame,
    /// A call's arguments, and the caller's scope.
    Call(&'s [NodeId], &'s Scope<'s>),
    /// One variable that stands for this code, and the rest.
    Alias(Local, NodeId, &'s Scope<'s>),
    /// A condition's subject, how many conditions deep it is, and the rest.
    Where(Local, u32, &'s Scope<'s>),
}

/// What a node comes to, once variables, quotes and calls are seen through.
pub(super) enum Meaning<'s> {
    Code(&'s Node, Scope<'s>),
    Local(Local),
    /// The value of the code that a variable may hold.
    Forced(Local),
    Subject(u32),
    Unknown,
}

pub(super) struct Compiler<'p> {
    pub program: &'p Program,
    parts: u32,
    /// How many conditions the code in hand is inside.
    depth: u32,
    /// Whether `Operand::Subject` is the innermost condition's there.
    has_subject: bool,
}

impl Catalog {
    #[inline]
    pub fn compiled_filter(&self, filter: NodeId) -> &CompiledFilter {
        self.compiled_filters
            .get(filter.0, || Compiler::new(&self.program).compiled_filter(filter, Scope::Frame))
    }

    #[inline]
    pub fn condition(&self, node: NodeId) -> &Condition {
        self.conditions.get(node.0, || Compiler::new(&self.program).condition(node, Scope::Frame))
    }
}

impl<'p> Compiler<'p> {
    pub fn new(program: &'p Program) -> Self {
        Compiler { program, parts: 0, depth: 0, has_subject: false }
    }

    /// Hands `then` the code that gives a node's value.
    pub fn resolve<T>(
        &mut self,
        node: NodeId,
        scope: Scope<'_>,
        then: &mut dyn FnMut(&mut Self, Meaning<'_>) -> T,
    ) -> T {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return then(self, Meaning::Unknown);
        }
        let program = self.program;
        match &program[node] {
            Node::Get(Place::Local(local)) | Node::GetPattern(local) | Node::Force(local) => {
                let mut scope = scope;
                loop {
                    match scope {
                        Scope::Frame if matches!(program[node], Node::Force(_)) => {
                            return then(self, Meaning::Forced(*local));
                        }
                        Scope::Frame => return then(self, Meaning::Local(*local)),
                        Scope::Call(arguments, caller) => {
                            return match arguments.get(usize::from(local.0)) {
                                Some(argument) => self.resolve(*argument, *caller, then),
                                None => then(self, Meaning::Unknown),
                            };
                        }
                        Scope::Alias(own, code, outer) if own == *local => {
                            return self.resolve(code, *outer, then);
                        }
                        Scope::Where(own, depth, _) if own == *local => {
                            return then(self, Meaning::Subject(depth));
                        }
                        Scope::Alias(.., outer) | Scope::Where(.., outer) => scope = *outer,
                    }
                }
            }
            Node::Quote(code) => self.resolve(*code, scope, then),
            Node::Block(statements) if statements.len() == 1 => {
                self.resolve(statements[0], scope, then)
            }
            Node::Call(function, arguments) if program[*function].kind != FunctionKind::Effect => {
                self.resolve(program[*function].body, Scope::Call(arguments, &scope), then)
            }
            other => then(self, Meaning::Code(other, scope)),
        }
    }

    pub fn compiled_filter(&mut self, filter: NodeId, scope: Scope<'_>) -> CompiledFilter {
        let had_subject = std::mem::take(&mut self.has_subject);
        let compiled_filter =
            self.resolve(filter, scope, &mut |this, meaning| this.sieve_of(meaning));
        self.has_subject = had_subject;
        compiled_filter
    }

    fn sieve_of(&mut self, meaning: Meaning<'_>) -> CompiledFilter {
        let (node, scope) = match meaning {
            Meaning::Code(node, scope) => (node, scope),
            // As a filter, code stands for what it gives.
            Meaning::Forced(local) => return CompiledFilter::Is(Operand::Local(local)),
            _ => {
                return self
                    .operand_of(meaning)
                    .map_or(CompiledFilter::Unknown, CompiledFilter::Is);
            }
        };
        let mut each = |parts: &[NodeId]| {
            parts.iter().map(|n| self.compiled_filter(*n, scope)).collect::<Vec<_>>()
        };
        match node {
            Node::AllOf(parts) => {
                let mut parts: Vec<CompiledFilter> = each(parts);
                // Whose it is rules out half of everything, at the least cost.
                parts.sort_by_key(|part| {
                    !matches!(part, CompiledFilter::ControlledBy(_) | CompiledFilter::ListedIn(..))
                });
                CompiledFilter::All(parts.into())
            }
            Node::AnyOf(parts) => CompiledFilter::Any(each(parts).into()),
            Node::NoneOf(part) => CompiledFilter::Not(Box::new(self.compiled_filter(*part, scope))),
            Node::Pattern(kind, fields) => {
                let fields =
                    fields.iter().map(|(field, n)| (*field, self.compiled_filter(*n, scope)));
                let asks = |(_, filter): &(Field, CompiledFilter)| match filter {
                    CompiledFilter::All(all) => !all.is_empty(),
                    _ => true,
                };
                CompiledFilter::Pattern(*kind, fields.filter(asks).collect())
            }
            Node::Where { subject, condition } => {
                (self.depth, self.has_subject) = (self.depth + 1, true);
                let condition =
                    self.condition(*condition, Scope::Where(*subject, self.depth, &scope));
                (self.depth, self.has_subject) = (self.depth - 1, false);
                CompiledFilter::Where(Box::new(condition))
            }
            Node::Primitive(Primitive::Test(test), arguments) => match (test, &arguments[..]) {
                (_, []) => CompiledFilter::Test(*test),
                (Test::ControlledBy, [who]) => {
                    CompiledFilter::ControlledBy(self.compiled_filter(*who, scope).into())
                }
                (Test::OwnedBy, [who]) => {
                    CompiledFilter::OwnedBy(self.compiled_filter(*who, scope).into())
                }
                _ => CompiledFilter::Unknown,
            },
            Node::Primitive(Primitive::Query(Query::All), arguments) => self
                .resolve(arguments[0], scope, &mut |this, meaning| this.listed(meaning))
                .unwrap_or(CompiledFilter::Unknown),
            _ => self.operand_of(meaning).map_or(CompiledFilter::Unknown, CompiledFilter::Is),
        }
    }

    fn listed(&mut self, meaning: Meaning<'_>) -> Option<CompiledFilter> {
        let Meaning::Code(Node::Primitive(Primitive::Compute(Compute::OwnedZone), parts), scope) =
            meaning
        else {
            return None;
        };
        let Operand::Constant(zone) = self.operand(parts[1], scope)? else { return None };
        let is_own = |zone: &Zone| {
            matches!(zone, Zone::Hand | Zone::Library | Zone::Graveyard | Zone::Exile)
        };
        Some(CompiledFilter::ListedIn(self.operand(parts[0], scope)?, zone.zone().filter(is_own)?))
    }

    pub fn operand(&mut self, node: NodeId, scope: Scope<'_>) -> Option<Operand> {
        self.resolve(node, scope, &mut |this, meaning| this.operand_of(meaning))
    }

    fn operand_of(&mut self, meaning: Meaning<'_>) -> Option<Operand> {
        let (node, scope) = match meaning {
            Meaning::Code(node, scope) => (node, scope),
            Meaning::Local(local) => return Some(Operand::Local(local)),
            Meaning::Subject(depth) => {
                return (self.has_subject && depth == self.depth).then_some(Operand::Subject);
            }
            Meaning::Forced(_) | Meaning::Unknown => return None,
        };
        Some(match node {
            Node::Nothing => Operand::Constant(Value::Nothing),
            Node::Bool(flag) => Operand::Constant(Value::Bool(*flag)),
            Node::Int(number) => Operand::Constant(Value::Int(*number)),
            Node::Name(name) => Operand::Constant(Value::Name(name.clone())),
            Node::Word(word) => Operand::Constant(Value::Word(*word)),
            Node::Printed(word) => Operand::Printed(*word),
            Node::This => Operand::This,
            Node::You => Operand::You,
            Node::Actor => Operand::Actor,
            Node::Primitive(Primitive::Query(Query::TurnNumber), _) => Operand::TurnNumber,
            Node::Primitive(Primitive::Query(Query::AsSorcery), _) => Operand::AsSorcery,
            Node::Field(event, field) => {
                Operand::Field(self.operand(*event, scope)?.into(), *field)
            }
            Node::Primitive(Primitive::Property(property), arguments) if arguments.len() == 1 => {
                Operand::Property(*property, self.operand(arguments[0], scope)?.into())
            }
            _ => return None,
        })
    }

    fn condition(&mut self, node: NodeId, scope: Scope<'_>) -> Condition {
        self.resolve(node, scope, &mut |this, meaning| this.condition_of(meaning))
            .unwrap_or(Condition::Unknown)
    }

    fn condition_of(&mut self, meaning: Meaning<'_>) -> Option<Condition> {
        use Operator as O;
        let Meaning::Code(node, scope) = meaning else { return None };
        Some(match *node {
            Node::Not(inner) => Condition::Not(self.condition(inner, scope).into()),
            Node::Binary(O::And, a, b) => {
                Condition::And([a, b].map(|part| self.condition(part, scope)).into())
            }
            Node::Binary(O::Or, a, b) => {
                Condition::Or([a, b].map(|part| self.condition(part, scope)).into())
            }
            Node::Binary(O::Add | O::Subtract | O::Multiply | O::Size, ..) => return None,
            Node::Binary(operator, a, b) if let Some(compiled_filter) = self.counted(a, scope) => {
                let Operand::Constant(Value::Int(number)) = self.operand(b, scope)? else {
                    return None;
                };
                let number = usize::try_from(number).ok()?;
                match (operator, number) {
                    (O::Greater, _) => Condition::AtLeast(number + 1, compiled_filter),
                    (O::GreaterOrEqual, _) => Condition::AtLeast(number, compiled_filter),
                    (O::Equal, 0) => Condition::Not(Condition::AtLeast(1, compiled_filter).into()),
                    _ => return None,
                }
            }
            Node::Binary(operator, a, b) => {
                Condition::Compare(operator, self.operand(a, scope)?, self.operand(b, scope)?)
            }
            Node::Matches(value, filter) => {
                Condition::Matches(self.operand(value, scope)?, self.compiled_filter(filter, scope))
            }
            _ => Condition::True(self.operand_of(meaning)?),
        })
    }

    /// Counts within a filter are left to the interpreter, which charges for them.
    fn counted(&mut self, node: NodeId, scope: Scope<'_>) -> Option<CompiledFilter> {
        self.resolve(node, scope, &mut |this, meaning| match meaning {
            Meaning::Code(Node::Primitive(Primitive::Query(Query::Count), arguments), scope)
                if this.depth == 0 =>
            {
                Some(this.compiled_filter(arguments[0], scope))
            }
            _ => None,
        })
    }
}
