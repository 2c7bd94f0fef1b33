//! The code of abilities and definitions: one tree of nodes, kept in a flat list.

use super::{
    AbilityId, AbilityUse, EventKind, ExternId, Field, FunctionId, Layer, LinkId, Mana, NodeId,
    Primitive, Set, Word,
};
use std::sync::Arc;

/// A variable. Parameters come first. Nested abilities and blocks share the numbering of the
/// definition or top-level ability around them, and capture its variables by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Local(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Local(Local),
    /// Shared by abilities printed together (607).
    Link(LinkId),
    /// What paid a named cost of a spell. Unlike a link, it keeps objects that have left.
    Paid(LinkId),
    /// A designation on any object or player, such as "monstrous".
    Mark(NodeId, LinkId),
}

/// An operator on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Operator {
    /// Numbers, sizes or mana; on lists, joins them.
    Add,
    /// `a - b`
    Subtract,
    /// A number, size or mana, times a number, in that order.
    Multiply,
    /// `a/b`: a power and a toughness.
    Size,
    /// `a == b`
    Equal,
    /// `a != b`
    NotEqual,
    /// `a < b`
    Less,
    /// `a <= b`
    LessOrEqual,
    /// `a > b`
    Greater,
    /// `a >= b`
    GreaterOrEqual,
    /// Both conditions hold.
    And,
    /// Either condition holds.
    Or,
}

/// A single value, a list and an absent value all serve as lists, and any value serves as a
/// filter for its like, so those conversions have no node. Filters, patterns and costs are lazy:
/// evaluating one gives a closure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Nothing,
    Bool(bool),
    Int(i64),
    Mana(Arc<Mana>),
    Name(Arc<str>),
    Word(Word),
    /// A colour or subtype written on a card, outside any definition: a text change reaches it.
    Printed(Word),
    List(Box<[NodeId]>),
    This,
    You,
    /// Who pays, or who "may"; otherwise `you`.
    Actor,
    X,
    Get(Place),
    /// Reads a variable whose type is a pattern, and so may watch any event.
    GetPattern(Local),
    /// Reads a parameter that was passed unevaluated, and whose type is not lazy.
    Force(Local),
    /// A closure: a block as an argument, or an argument passed unevaluated.
    Quote(NodeId),
    Set(Place, NodeId),
    /// Arguments are complete and in the order declared.
    Primitive(Primitive, Box<[NodeId]>),
    Call(FunctionId, Box<[NodeId]>),
    /// Calls a function that the host supplies.
    Extern(ExternId, Box<[NodeId]>),
    Binary(Operator, NodeId, NodeId),
    Not(NodeId),
    /// `{W} or {U}`: the actor chooses among the mana or the costs.
    OneOf(Box<[NodeId]>),
    /// The results of `body` for each item, as one flat list.
    Map {
        list: NodeId,
        item: Local,
        body: NodeId,
    },
    /// `value is filter`. True of a list if any member matches.
    Matches(NodeId, NodeId),
    /// Words that describe an object. `layers` are those that its words may touch.
    Describe {
        layers: Set<Layer>,
        words: Box<[NodeId]>,
    },
    /// `ability { ... }`, or a keyword with arguments, as a value.
    Abilities(Box<[AbilityUse]>),

    /// A filter that matches what all of these match. Empty, it matches anything.
    AllOf(Box<[NodeId]>),
    AnyOf(Box<[NodeId]>),
    NoneOf(NodeId),
    /// `[condition]`
    Where {
        subject: Local,
        condition: NodeId,
    },
    /// A filter on events, with a filter for each field that is given.
    Pattern(EventKind, Box<[(Field, NodeId)]>),
    Field(NodeId, Field),
    /// `event.field = value`, in a replacement. `event` is the variable that holds it.
    EditEvent {
        event: Local,
        field: Field,
        value: NodeId,
    },
    /// Makes a script's own event happen. Gives the event, or nothing if it was stopped.
    Announce(EventKind, Box<[(Field, NodeId)]>),

    /// A cost: the sum of costs, each of them mana, a cost node or a value that holds a cost.
    Costs(Box<[NodeId]>),
    /// A cost: an action, which must be possible in full.
    ActionCost(NodeId),
    /// A cost: {T}.
    TapSymbol,
    /// A cost: {Q}.
    UntapSymbol,
    /// A cost: the first, as many times as the second says.
    CostTimes(NodeId, NodeId),
    /// A cost: `cost as name`, which keeps the objects that paid it, as they were.
    NamedCost(NodeId, Place),

    /// Its value is that of its last statement.
    Block(Box<[NodeId]>),
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    /// Its value is the flat list of the body's values.
    For {
        item: Local,
        list: NodeId,
        body: NodeId,
        together: bool,
    },
    /// The choices of a block's statements, and then their events as one batch (608.2f).
    Together(NodeId),
    While {
        condition: NodeId,
        body: NodeId,
    },
    /// Gives whether `who` chose to.
    May {
        who: NodeId,
        body: NodeId,
    },
    /// `when_you_do action { ... }` (603.12). The ability is a `Reflexive` one.
    Reflexive {
        action: NodeId,
        ability: AbilityId,
    },
    /// Starts the continuous effects in `body` (611.2).
    Lasting {
        duration: Duration,
        body: NodeId,
    },
    /// A triggered ability or a replacement, as one of a block's continuous effects.
    Listen(AbilityId),
    /// Runs the chosen modes of the enclosing ability, which lists them.
    Modes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duration {
    Forever,
    /// A pattern.
    Until(NodeId),
    /// A condition.
    AsLongAs(NodeId),
}

impl Node {
    /// Visits the nodes directly below this one. Abilities are not below it.
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        match self {
            Node::Nothing
            | Node::Bool(_)
            | Node::Int(_)
            | Node::Mana(_)
            | Node::Name(_)
            | Node::Word(_)
            | Node::Printed(_)
            | Node::This
            | Node::You
            | Node::Actor
            | Node::X
            | Node::Get(Place::Local(_) | Place::Link(_) | Place::Paid(_))
            | Node::GetPattern(_)
            | Node::Force(_)
            | Node::Abilities(_)
            | Node::TapSymbol
            | Node::UntapSymbol
            | Node::Listen(_)
            | Node::Modes => {}
            Node::List(nodes)
            | Node::Primitive(_, nodes)
            | Node::Call(_, nodes)
            | Node::Extern(_, nodes)
            | Node::OneOf(nodes)
            | Node::Describe { words: nodes, .. }
            | Node::AllOf(nodes)
            | Node::AnyOf(nodes)
            | Node::Costs(nodes)
            | Node::Block(nodes) => nodes.iter().copied().for_each(visit),
            Node::Pattern(_, fields) | Node::Announce(_, fields) => {
                fields.iter().for_each(|(_, node)| visit(*node));
            }
            Node::Set(Place::Mark(a, _), b)
            | Node::Binary(_, a, b)
            | Node::Matches(a, b)
            | Node::CostTimes(a, b)
            | Node::Map { list: a, body: b, .. }
            | Node::For { list: a, body: b, .. }
            | Node::While { condition: a, body: b }
            | Node::May { who: a, body: b }
            | Node::Lasting { duration: Duration::Until(a) | Duration::AsLongAs(a), body: b } => {
                [*a, *b].into_iter().for_each(visit);
            }
            Node::Get(Place::Mark(node, _))
            | Node::Quote(node)
            | Node::Together(node)
            | Node::Set(_, node)
            | Node::Not(node)
            | Node::NoneOf(node)
            | Node::Where { condition: node, .. }
            | Node::Field(node, _)
            | Node::EditEvent { value: node, .. }
            | Node::ActionCost(node)
            | Node::NamedCost(node, _)
            | Node::Reflexive { action: node, .. }
            | Node::Lasting { duration: Duration::Forever, body: node } => visit(*node),
            Node::If { condition, then, otherwise } => {
                [*condition, *then, *otherwise].into_iter().for_each(visit);
            }
        }
    }
}
