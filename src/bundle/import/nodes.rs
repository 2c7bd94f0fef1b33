//! Reads nodes. Each may use only earlier ones, so no code runs itself.

use super::definitions::Meaning;
use super::{Checked, Importer, entry, ill_formed, intern, within};
use crate::bundle::document::{self as doc, set};
use crate::bundle::shape::Shape;
use crate::check::Ty;
use crate::ir::*;
use crate::text::Span;

impl Importer<'_> {
    pub(super) fn read_nodes(
        &mut self,
        nodes: Vec<doc::Node>,
        places: &[(u32, doc::Place)],
    ) -> Checked<()> {
        self.program.reserve(nodes.len(), self.unread_abilities.len());
        self.known.behavior.reserve(nodes.len());
        self.known.shapes.reserve(nodes.len());
        self.nodes.reserve(nodes.len());
        let mut places = places.iter().peekable();
        let mut defaults = std::mem::take(&mut self.defaults).into_iter().peekable();
        let mut span = Span::at_line(self.files.first().copied().unwrap_or_default(), 1, 1);
        for (at, node) in (0..).zip(nodes) {
            while let Some((_, place)) = places.next_if(|(first, _)| *first <= at) {
                span = self.span(*place)?;
            }
            let added = self.convert(node).and_then(|(node, shape)| self.add(node, shape, span));
            let id = within(added, || format!("node {at}"))?;
            self.nodes.push(defaults.next_if(|it| it.0 == at).map_or(id, |it| it.1));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, node: Node, shape: Shape, span: Span) -> Checked<NodeId> {
        let behavior = Behavior::of(&node, self.program, &self.known.behavior);
        if behavior.size as usize > self.limits.expansion {
            return ill_formed(format!("the code has over {} nodes", self.limits.expansion));
        }
        if behavior.depth as usize > self.limits.code_depth() {
            return ill_formed(format!("the code is over {} deep", self.limits.code_depth()));
        }
        let only_reads = match node {
            Node::Call(function, _) => {
                matches!(self.program[function].kind, FunctionKind::Filter | FunctionKind::Pattern)
            }
            Node::Primitive(primitive, _) => {
                matches!(primitive, Primitive::Test(_) | Primitive::Rule(_))
            }
            Node::AllOf(_) | Node::AnyOf(_) | Node::NoneOf(_) => true,
            _ => matches!(node, Node::Where { .. } | Node::Pattern(..)),
        };
        if only_reads && !behavior.is_pure() {
            return ill_formed("a filter or a rule acts or chooses");
        }
        if matches!(node, Node::Abilities(_)) {
            self.grants.push(NodeId(self.program.node_count() as u32));
        }
        self.known.behavior.push(behavior);
        self.known.shapes.push(shape);
        Ok(self.program.add_node(node, span))
    }

    pub(super) fn node(&self, at: doc::NodeAt) -> Checked<NodeId> {
        match self.nodes.get(at as usize) {
            Some(node) => Ok(*node),
            None => ill_formed(format!("node {at} is missing, or does not come earlier")),
        }
    }

    fn shape(&self, node: NodeId) -> Shape {
        self.known.shapes[node.0 as usize]
    }

    pub(super) fn typed(&self, at: doc::NodeAt, wanted: Shape) -> Checked<NodeId> {
        let node = self.node(at)?;
        if self.shape(node).intersects(wanted) {
            return Ok(node);
        }
        let (has, wanted) = (self.shape(node).in_words(), wanted.in_words());
        ill_formed(format!("node {at} is ill-typed: it gives {has}, where {wanted} is needed"))
    }

    pub(super) fn pure(&self, node: NodeId) -> Checked<NodeId> {
        match self.known.behavior[node.0 as usize].is_pure() {
            true => Ok(node),
            false => ill_formed("code that may only read the game acts or chooses"),
        }
    }

    /// Code of this type that only reads the game.
    pub(super) fn reading(&self, at: doc::NodeAt, wanted: &Ty) -> Checked<NodeId> {
        self.pure(self.typed(at, Shape::fitting(wanted))?)
    }

    fn all(&self, nodes: Box<[doc::NodeAt]>, wanted: Shape) -> Checked<Box<[NodeId]>> {
        let mut all = Vec::with_capacity(nodes.len());
        for node in nodes {
            all.push(self.typed(node, wanted)?);
        }
        Ok(all.into())
    }

    fn any_of(&self, nodes: &[NodeId]) -> Shape {
        nodes.iter().map(|node| self.shape(*node)).reduce(Shape::union).unwrap_or(Shape::ANY)
    }

    fn convert(&mut self, node: doc::Node) -> Checked<(Node, Shape)> {
        use doc::Node as From;
        let (cost, filter) = (Shape::PAYABLE, Shape::FILTER | Shape::PATTERN);
        Ok(match node {
            From::Nothing => (Node::Nothing, Shape::ANY),
            From::Bool(flag) => (Node::Bool(flag), Shape::BOOL),
            From::Int(number) => (Node::Int(number.into()), Shape::INT),
            From::Mana(text) => (Node::Mana(self.mana(text)?), Shape::MANA),
            From::Name(name) => (Node::Name(name.into()), Shape::NAME),
            From::Word(word) => self.word(&word).map(|it| (Node::Word(it), Shape::of_word(it)))?,
            From::Printed(word) => match self.word(&word)? {
                it @ (Word::Color(_) | Word::Subtype(_)) => (Node::Printed(it), Shape::of_word(it)),
                _ => return ill_formed("only a colour or a subtype can be `printed`"),
            },
            From::List(items) => {
                let items = self.all(items, Shape::ANY)?;
                let shape = self.any_of(&items);
                (Node::List(items), shape)
            }
            From::This => (Node::This, Shape::OBJECT),
            From::You => (Node::You, Shape::PLAYER),
            From::Actor => (Node::Actor, Shape::PLAYER),
            From::X => (Node::X, Shape::INT),
            From::Get(store) => (Node::Get(self.place(store)?), Shape::ANY),
            From::GetPattern(local) => (Node::GetPattern(Local(local)), Shape::PATTERN),
            From::Force(local) => (Node::Force(Local(local)), Shape::ANY),
            From::Quote(code) => {
                self.node(code).map(|it| (Node::Quote(it), Shape::BLOCK | self.shape(it)))?
            }
            From::Set { store, value } => {
                (Node::Set(self.place(store)?, self.node(value)?), Shape::STATEMENT)
            }
            From::Call(call) => {
                let at = call.definition;
                let node = match self.denotes(at)? {
                    Denotes::Function(_, id) => Node::Call(id, self.arguments(call)?),
                    Denotes::Primitive(_, it) => Node::Primitive(it, self.arguments(call)?),
                    _ => return self.is_not(at, "a function or a primitive"),
                };
                (node, self.definitions[at as usize].gives)
            }
            From::Extern { function, arguments } => {
                let id = *entry(&self.externs, function, "extern")?;
                if arguments.len() != self.program[id].parameters.len() {
                    return ill_formed("the host's function has other parameters");
                }
                (Node::Extern(id, self.all(arguments, Shape::ANY)?), Shape::ANY)
            }
            From::Binary { operator, left, right } => self.binary(operator, left, right)?,
            From::Not(condition) => (Node::Not(self.typed(condition, Shape::BOOL)?), Shape::BOOL),
            From::OneOf(options) => (Node::OneOf(self.all(options, cost)?), cost),
            From::Map { list, item, body } => {
                let (list, body) = (self.node(list)?, self.node(body)?);
                (Node::Map { list, item: Local(item), body }, self.shape(body))
            }
            From::Matches { value, filter } => {
                (Node::Matches(self.node(value)?, self.node(filter)?), Shape::BOOL)
            }
            From::Describe { layers, words } => {
                let words = self.all(words, Shape::fitting(&Ty::Description))?;
                (Node::Describe { layers: set(&layers), words }, Shape::DESCRIPTION)
            }
            From::Abilities(lines) => (Node::Abilities(self.lines(lines)?.into()), Shape::ABILITY),
            From::AllOf(parts) => (Node::AllOf(self.all(parts, Shape::ANY)?), filter),
            From::AnyOf(parts) => (Node::AnyOf(self.all(parts, Shape::ANY)?), filter),
            From::NoneOf(part) => (Node::NoneOf(self.node(part)?), filter),
            From::Where { subject, condition } => {
                let condition = self.typed(condition, Shape::BOOL)?;
                (Node::Where { subject: Local(subject), condition }, filter)
            }
            From::Pattern { event, fields } => {
                let (kind, fields) = self.event(event, fields)?;
                (Node::Pattern(kind, fields), Shape::PATTERN)
            }
            From::Field { of, name } => {
                (Node::Field(self.typed(of, Shape::EVENT)?, self.field(&name)?), Shape::ANY)
            }
            From::EditEvent { event, field, value } => {
                let (field, value) = (self.field(&field)?, self.node(value)?);
                (Node::EditEvent { event: Local(event), field, value }, Shape::STATEMENT)
            }
            From::Announce { event, fields } => match self.event(event, fields)? {
                (kind, _) if kind.is_builtin() => return self.is_not(event, "a script's event"),
                (kind, fields) => (Node::Announce(kind, fields), Shape::EVENT),
            },
            From::Costs(parts) => (Node::Costs(self.all(parts, cost)?), Shape::COST),
            From::ActionCost(action) => (Node::ActionCost(self.node(action)?), Shape::COST),
            From::TapSymbol => (Node::TapSymbol, Shape::COST),
            From::UntapSymbol => (Node::UntapSymbol, Shape::COST),
            From::CostTimes { cost: part, times } => {
                let (part, times) = (self.typed(part, cost)?, self.typed(times, Shape::INT)?);
                (Node::CostTimes(part, times), Shape::COST)
            }
            From::NamedCost { store: doc::Store::Mark { .. }, .. } => {
                return ill_formed("a cost cannot be kept in a mark");
            }
            From::NamedCost { cost: part, store } => {
                (Node::NamedCost(self.typed(part, cost)?, self.place(store)?), Shape::COST)
            }
            From::Block(statements) => {
                let statements = self.all(statements, Shape::ANY)?;
                let shape = statements.last().map_or(Shape::ANY, |last| self.shape(*last));
                (Node::Block(statements), shape)
            }
            From::If { condition, then, otherwise } => {
                let condition = self.typed(condition, Shape::BOOL)?;
                let (then, otherwise) = (self.node(then)?, self.node(otherwise)?);
                (Node::If { condition, then, otherwise }, self.any_of(&[then, otherwise]))
            }
            From::For { item, list, body, together } => {
                let (list, body) = (self.node(list)?, self.node(body)?);
                (Node::For { item: Local(item), list, body, together }, self.shape(body))
            }
            From::Together(body) => (Node::Together(self.node(body)?), Shape::STATEMENT),
            From::While { condition, body } => {
                let (condition, body) = (self.typed(condition, Shape::BOOL)?, self.node(body)?);
                (Node::While { condition, body }, Shape::STATEMENT)
            }
            From::May { who, body } => {
                let (who, body) = (self.typed(who, Shape::PLAYER)?, self.node(body)?);
                (Node::May { who, body }, Shape::BOOL)
            }
            From::Reflexive { action, ability } => {
                let (action, ability) = (self.node(action)?, self.ability(ability)?);
                if self.program[ability].kind != AbilityKind::Reflexive {
                    return ill_formed("the ability is not a `reflexive` one");
                }
                (Node::Reflexive { action, ability }, Shape::STATEMENT)
            }
            From::Lasting { duration, body } => {
                let duration = match duration {
                    doc::Duration::Forever => Duration::Forever,
                    doc::Duration::Until(end) => {
                        Duration::Until(self.reading(end, &Ty::pattern())?)
                    }
                    doc::Duration::AsLongAs(it) => Duration::AsLongAs(self.reading(it, &Ty::Bool)?),
                };
                (Node::Lasting { duration, body: self.node(body)? }, Shape::STATEMENT)
            }
            From::Listen(ability) => {
                use AbilityKind::{Replacement, StateTriggered, Triggered};
                let ability = self.ability(ability)?;
                let kind = &self.program[ability].kind;
                if !matches!(kind, Triggered(_) | StateTriggered { .. } | Replacement(_)) {
                    return ill_formed("the ability is not a trigger or a replacement");
                }
                (Node::Listen(ability), Shape::STATEMENT)
            }
            From::Modes => (Node::Modes, Shape::STATEMENT),
        })
    }

    fn binary(&self, operator: Operator, left: u32, right: u32) -> Checked<(Node, Shape)> {
        use Operator::*;
        let amount = Shape::INT | Shape::SIZE | Shape::MANA | Shape::COLOR;
        let (wanted, gives) = match operator {
            Add => ([Shape::ANY; 2], None),
            Multiply => ([amount, Shape::INT], None),
            Subtract => ([Shape::INT; 2], Some(Shape::INT)),
            Size => ([Shape::INT; 2], Some(Shape::SIZE)),
            Equal | NotEqual => ([Shape::ANY; 2], Some(Shape::BOOL)),
            Less | LessOrEqual | Greater | GreaterOrEqual => ([Shape::INT; 2], Some(Shape::BOOL)),
            And | Or => ([Shape::BOOL; 2], Some(Shape::BOOL)),
        };
        let (left, right) = (self.typed(left, wanted[0])?, self.typed(right, wanted[1])?);
        let sum = if operator == Add { self.any_of(&[left, right]) } else { self.shape(left) };
        let sum = if sum.contains(Shape::COLOR) { sum | Shape::MANA } else { sum };
        Ok((Node::Binary(operator, left, right), gives.unwrap_or(sum)))
    }

    pub(super) fn is_not<T>(&self, at: doc::DefinitionAt, what: &str) -> Checked<T> {
        ill_formed(format!("`{}` is not {what}", entry(&self.definitions, at, "definition")?.name))
    }

    /// What a definition denotes, unless it is a function.
    pub(super) fn declared(&self, at: doc::DefinitionAt) -> Checked<Option<Denotes>> {
        Ok(match entry(&self.definitions, at, "definition")?.meaning {
            Meaning::Known(denotes) => Some(denotes),
            Meaning::Pending(..) => None,
        })
    }

    pub(super) fn arguments(&self, call: doc::Call) -> Checked<Box<[NodeId]>> {
        let bound = entry(&self.definitions, call.definition, "definition")?;
        let (name, wanted, given) = (&bound.name, bound.takes.len(), call.arguments.len());
        if given != wanted {
            return ill_formed(format!("`{name}` takes {wanted} arguments, and is given {given}"));
        }
        let mut arguments = Vec::with_capacity(given + bound.padding.len());
        for (node, (parameter, shape)) in call.arguments.iter().zip(&bound.takes) {
            arguments
                .push(within(self.typed(*node, *shape), || format!("`{parameter}` of `{name}`"))?);
        }
        arguments.extend(&bound.padding);
        Ok(arguments.into())
    }

    #[allow(clippy::type_complexity, reason = "the parts of a pattern")]
    fn event(
        &self,
        at: doc::DefinitionAt,
        fields: Vec<(doc::Text, doc::NodeAt)>,
    ) -> Checked<(EventKind, Box<[(Field, NodeId)]>)> {
        let Some(Denotes::Event(kind)) = self.declared(at)? else {
            return self.is_not(at, "an event");
        };
        let bound = &self.definitions[at as usize];
        let field = |(name, node): (doc::Text, u32)| {
            let Some((_, shape)) = bound.takes.iter().find(|field| field.0 == name) else {
                return ill_formed(format!("`{}` has no field `{name}`", bound.name));
            };
            let filter = if shape.contains(Shape::OBJECT) { Ty::Thing } else { Ty::Player };
            let wanted = *shape | Shape::fitting(&Ty::filter(filter)) | Shape::PATTERN;
            Ok((self.field(&name)?, self.typed(node, wanted)?))
        };
        Ok((kind, fields.into_iter().map(field).collect::<Checked<_>>()?))
    }

    pub(super) fn field(&self, name: &str) -> Checked<Field> {
        let unknown = || ill_formed(format!("no event has a field `{name}`"));
        self.program.fields.find(name).map(Field).map_or_else(unknown, Ok)
    }

    fn place(&self, store: doc::Store) -> Checked<Place> {
        Ok(match store {
            doc::Store::Variable(local) => Place::Local(Local(local)),
            doc::Store::Link(at) => Place::Link(*entry(&self.links, at, "link")?),
            doc::Store::Paid(at) => Place::Paid(*entry(&self.links, at, "link")?),
            doc::Store::Mark { definition, of } => match self.declared(definition)? {
                Some(Denotes::Mark(mark)) => {
                    Place::Mark(self.typed(of, Shape::of(&Ty::Thing))?, mark)
                }
                _ => return self.is_not(definition, "a mark"),
            },
        })
    }

    pub(super) fn word(&mut self, word: &doc::Word) -> Checked<Word> {
        use doc::Word as From;
        Ok(match word {
            From::Color(it) => Word::Color(it.0),
            From::CardType(it) => Word::CardType(it.0),
            From::Supertype(it) => Word::Supertype(it.0),
            From::Subtype(name) => Word::Subtype(self.subtype(name)?),
            From::EveryCreatureType => Word::EveryCreatureType,
            From::Zone(it) => Word::Zone(it.0),
            From::Step(it) => Word::Step(it.0),
            From::Trait(it) => Word::Trait(it.0),
            From::Counter(name) => match self.program.counters.find(name) {
                Some(number) => Word::Counter(Counter::Named(CounterName(number))),
                None => return ill_formed(format!("`{name}` is not among the `counters`")),
            },
            From::SizeCounter(power, toughness) => Word::Counter(Counter::Size(*power, *toughness)),
            From::Cause(name) => Word::Cause(Cause(intern(&mut self.program.causes, name)?)),
            From::Definition(at) => match self.declared(*at)? {
                Some(Denotes::Keyword(keyword)) => Word::Keyword(keyword),
                Some(Denotes::Word(word @ Word::Definition(_))) => word,
                _ => return self.is_not(*at, "a keyword, a token or a designation"),
            },
        })
    }
}
