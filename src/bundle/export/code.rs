//! Writes down nodes and abilities, each after all that it holds.

use super::{Exporter, narrow};
use crate::bundle::document::{self as doc, Named, names};
use crate::ir::*;

/// In a fingerprint, an argument that the standard library fills in.
const LEFT_OUT: u32 = u32::MAX;

impl Exporter<'_> {
    pub(super) fn node(&mut self, id: NodeId) -> u32 {
        if let Some(index) = self.nodes.get(&id) {
            return *index;
        }
        let node = self.convert(&self.program[id]);
        let index = self.document.nodes.len() as u32;
        self.document.nodes.push(node);
        self.nodes.insert(id, index);
        if self.extent != super::Extent::Meaning {
            // Only code that does something can be at fault, so only that needs its column.
            let place = self.place(self.program.span(id));
            let is_exact = self.program.does(id, Does::ACT | Does::CHOOSE);
            let serves = |(_, last): &(u32, doc::Place)| {
                (last.0, last.1) == (place.0, place.1) && (last.2 == place.2 || !is_exact)
            };
            if !self.document.places.last().is_some_and(serves) {
                self.document.places.push((index, place));
            }
        }
        index
    }

    fn all(&mut self, nodes: &[NodeId]) -> Box<[u32]> {
        nodes.iter().map(|node| self.node(*node)).collect()
    }

    fn optional(&mut self, node: Option<NodeId>) -> Option<u32> {
        node.map(|node| self.node(node))
    }

    fn convert(&mut self, node: &Node) -> doc::Node {
        use doc::Node as To;
        match node {
            Node::Nothing => To::Nothing,
            Node::Bool(flag) => To::Bool(*flag),
            Node::Int(number) => To::Int(narrow(*number)),
            Node::Mana(mana) => To::Mana(mana.spelt_out().into()),
            Node::Name(name) => To::Name((**name).into()),
            Node::Word(word) => To::Word(self.word(*word)),
            Node::Printed(word) => To::Printed(self.word(*word)),
            Node::List(items) => To::List(self.all(items)),
            Node::This => To::This,
            Node::You => To::You,
            Node::Actor => To::Actor,
            Node::X => To::X,
            Node::Get(place) => To::Get(self.store(*place)),
            Node::GetPattern(local) => To::GetPattern(local.0),
            Node::Force(local) => To::Force(local.0),
            Node::Quote(code) => To::Quote(self.node(*code)),
            Node::Set(place, value) => {
                To::Set { store: self.store(*place), value: self.node(*value) }
            }
            Node::Primitive(primitive, arguments) => {
                To::Call(self.call(self.primitive(*primitive), arguments))
            }
            Node::Call(function, arguments) => To::Call(self.function(*function, arguments)),
            Node::Extern(function, arguments) => {
                To::Extern { function: self.external(*function), arguments: self.all(arguments) }
            }
            Node::Binary(operator, left, right) => {
                To::Binary { operator: *operator, left: self.node(*left), right: self.node(*right) }
            }
            Node::Not(condition) => To::Not(self.node(*condition)),
            Node::OneOf(options) => To::OneOf(self.all(options)),
            Node::Map { list, item, body } => {
                To::Map { list: self.node(*list), item: item.0, body: self.node(*body) }
            }
            Node::Matches(value, filter) => {
                To::Matches { value: self.node(*value), filter: self.node(*filter) }
            }
            Node::Describe { layers, words } => {
                To::Describe { layers: names(*layers), words: self.all(words) }
            }
            Node::Abilities(lines) => To::Abilities(self.lines(lines)),
            Node::AllOf(parts) => To::AllOf(self.all(parts)),
            Node::AnyOf(parts) => To::AnyOf(self.all(parts)),
            Node::NoneOf(filter) => To::NoneOf(self.node(*filter)),
            Node::Where { subject, condition } => {
                To::Where { subject: subject.0, condition: self.node(*condition) }
            }
            Node::Pattern(kind, fields) => To::Pattern {
                event: self.definition(Denotes::Event(*kind)),
                fields: self.fields(fields),
            },
            Node::Field(of, field) => To::Field { of: self.node(*of), name: self.field(*field) },
            Node::EditEvent { event, field, value } => To::EditEvent {
                event: event.0,
                field: self.field(*field),
                value: self.node(*value),
            },
            Node::Announce(kind, fields) => To::Announce {
                event: self.definition(Denotes::Event(*kind)),
                fields: self.fields(fields),
            },
            Node::Costs(parts) => To::Costs(self.all(parts)),
            Node::ActionCost(action) => To::ActionCost(self.node(*action)),
            Node::TapSymbol => To::TapSymbol,
            Node::UntapSymbol => To::UntapSymbol,
            Node::CostTimes(cost, times) => {
                To::CostTimes { cost: self.node(*cost), times: self.node(*times) }
            }
            Node::NamedCost(cost, place) => {
                To::NamedCost { cost: self.node(*cost), store: self.store(*place) }
            }
            Node::Block(statements) => To::Block(self.all(statements)),
            Node::If { condition, then, otherwise } => To::If {
                condition: self.node(*condition),
                then: self.node(*then),
                otherwise: self.node(*otherwise),
            },
            Node::For { item, list, body, together } => To::For {
                item: item.0,
                list: self.node(*list),
                body: self.node(*body),
                together: *together,
            },
            Node::Together(body) => To::Together(self.node(*body)),
            Node::While { condition, body } => {
                To::While { condition: self.node(*condition), body: self.node(*body) }
            }
            Node::May { who, body } => To::May { who: self.node(*who), body: self.node(*body) },
            Node::Reflexive { action, ability } => {
                To::Reflexive { action: self.node(*action), ability: self.ability(*ability) }
            }
            Node::Lasting { duration, body } => {
                let duration = match duration {
                    Duration::Forever => doc::Duration::Forever,
                    Duration::Until(end) => doc::Duration::Until(self.node(*end)),
                    Duration::AsLongAs(condition) => doc::Duration::AsLongAs(self.node(*condition)),
                };
                To::Lasting { duration, body: self.node(*body) }
            }
            Node::Listen(ability) => To::Listen(self.ability(*ability)),
            Node::Modes => To::Modes,
        }
    }

    fn primitive(&self, primitive: Primitive) -> usize {
        use FunctionKind::*;
        let of_kind = |kind| self.signatures.get(&Denotes::Primitive(kind, primitive));
        let found = [Value, Action, Filter, Effect, Pattern].into_iter().find_map(of_kind);
        *found.expect("the standard library declares every primitive")
    }

    fn function(&mut self, id: FunctionId, arguments: &[NodeId]) -> doc::Call {
        let function = &self.program[id];
        if let Some(signature) = self.signatures.get(&Denotes::Function(function.kind, id)).copied()
        {
            if !self.is_mere_name(signature) {
                self.node(function.body);
            }
            return self.call(signature, arguments);
        }
        if !self.defaults.contains_key(&id) {
            let default = (self.node(function.body), self.place(function.about.span));
            let index = self.push_definition(&self.label(&function.about.name), Some(default));
            self.defaults.insert(id, index);
        }
        doc::Call { definition: self.defaults[&id], arguments: Box::default() }
    }

    fn call(&mut self, signature: usize, arguments: &[NodeId]) -> doc::Call {
        let (program, definition) = (self.program, self.reserve(signature));
        if !self.is_mere_name(signature) {
            return doc::Call { definition, arguments: self.all(arguments) };
        }
        // A later release may give the word another default, or another optional parameter.
        let given =
            arguments.iter().zip(&program.signatures[signature].inputs).map(|(id, input)| {
                let bare = if let Node::Quote(inner) = program[*id] { inner } else { *id };
                if [Some(*id), Some(bare)].contains(&input.default) {
                    LEFT_OUT
                } else {
                    self.node(*id)
                }
            });
        let mut arguments: Vec<_> = given.collect();
        while arguments.pop_if(|last| *last == LEFT_OUT).is_some() {}
        doc::Call { definition, arguments: arguments.into() }
    }

    fn external(&mut self, id: ExternId) -> u32 {
        if !self.externs.contains_key(&id) {
            let ExternDef { name, parameters, result, span } = &self.program[id];
            let stored = doc::Extern {
                name: name.as_str().into(),
                parameters: parameters.iter().map(|ty| ty.to_string().into()).collect(),
                result: result.map(|ty| ty.to_string().into()),
                place: self.place(*span),
            };
            self.externs.insert(id, self.document.externs.len() as u32);
            self.document.externs.push(stored);
        }
        self.externs[&id]
    }

    fn field(&self, field: Field) -> doc::Text {
        self.program.fields.word(field.0).into()
    }

    fn fields(&mut self, fields: &[(Field, NodeId)]) -> Vec<(doc::Text, u32)> {
        fields.iter().map(|(field, node)| (self.field(*field), self.node(*node))).collect()
    }

    fn store(&mut self, place: Place) -> doc::Store {
        match place {
            Place::Local(local) => doc::Store::Variable(local.0),
            Place::Link(link) => doc::Store::Link(self.link(link)),
            Place::Paid(link) => doc::Store::Paid(self.link(link)),
            Place::Mark(of, mark) => doc::Store::Mark {
                definition: self.definition(Denotes::Mark(mark)),
                of: self.node(of),
            },
        }
    }

    fn link(&mut self, link: LinkId) -> u32 {
        let name = self.label(&self.program.links[link.0 as usize]);
        *self.links.entry(link).or_insert_with(|| {
            self.document.links.push(name);
            self.document.links.len() as u32 - 1
        })
    }

    pub(super) fn word(&mut self, word: Word) -> doc::Word {
        use doc::Word as To;
        let program = self.program;
        self.mentioned.insert(word);
        match word {
            Word::Color(it) => To::Color(Named(it)),
            Word::CardType(it) => To::CardType(Named(it)),
            Word::Supertype(it) => To::Supertype(Named(it)),
            Word::Subtype(it) => To::Subtype(program.subtypes.word(it.0).into()),
            Word::EveryCreatureType => To::EveryCreatureType,
            Word::Zone(it) => To::Zone(Named(it)),
            Word::Step(it) => To::Step(Named(it)),
            Word::Trait(it) => To::Trait(Named(it)),
            Word::Counter(Counter::Named(it)) => To::Counter(program.counters.word(it.0).into()),
            Word::Counter(Counter::Size(power, toughness)) => To::SizeCounter(power, toughness),
            Word::Cause(it) => To::Cause(program.causes.word(it.0).into()),
            Word::Keyword(it) => To::Definition(self.definition(Denotes::Keyword(it))),
            Word::Definition(_) => To::Definition(self.definition(Denotes::Word(word))),
        }
    }

    pub(super) fn lines(&mut self, lines: &[AbilityUse]) -> Vec<doc::Line> {
        let line = |line: &AbilityUse| match line {
            AbilityUse::Ability(id) => doc::Line::Ability(self.ability(*id)),
            AbilityUse::Keyword(id, arguments) => {
                doc::Line::Keyword(self.call(self.signature_of(Denotes::Keyword(*id)), arguments))
            }
            AbilityUse::Parameter(local) => doc::Line::Parameter(local.0),
        };
        lines.iter().map(line).collect()
    }

    fn ability(&mut self, id: AbilityId) -> u32 {
        if let Some(index) = self.abilities.get(&id) {
            return *index;
        }
        let ability = &self.program[id];
        // What is derived may be derived better in a later release.
        let is_brief = self.extent == super::Extent::Meaning;
        let has_own_zones = !is_brief || !self.program.has_derived_zones(ability);
        let stored = doc::Ability {
            kind: self.kind(&ability.kind),
            targets: ability.slots.iter().map(|slot| self.target(slot)).collect(),
            modal: ability.modal.as_ref().map(|modal| Box::new(self.modal(modal))),
            only: self.optional(ability.only),
            body: self.node(ability.body),
            zones: if has_own_zones { names(ability.zones) } else { Vec::new() },
            for_anyone: ability.for_anyone,
            mana_ability: ability.derived.mana_ability && !is_brief,
            defining: ability.derived.defining && !is_brief,
            place: self.place(ability.span),
        };
        self.abilities.insert(id, self.document.abilities.len() as u32);
        self.document.abilities.push(stored);
        self.abilities[&id]
    }

    fn kind(&mut self, kind: &AbilityKind) -> doc::AbilityKind {
        use doc::AbilityKind as To;
        match *kind {
            AbilityKind::Spell => To::Spell,
            AbilityKind::Activated { cost, manner } => {
                To::Activated { cost: self.node(cost), manner }
            }
            AbilityKind::Triggered(Trigger {
                pattern,
                event,
                condition,
                batch,
                per,
                once,
                immediate,
            }) => {
                let (pattern, condition) = (self.node(pattern), self.optional(condition));
                let per = per.map(|field| self.field(field));
                To::Triggered { pattern, event: event.0, condition, batch, per, once, immediate }
            }
            AbilityKind::StateTriggered { condition, immediate } => {
                To::StateTriggered { condition: self.node(condition), immediate }
            }
            AbilityKind::Chapter(ref numbers) => To::Chapter(numbers.clone()),
            AbilityKind::Reflexive => To::Reflexive,
            AbilityKind::Static => To::Static,
            AbilityKind::Replacement(ref replacement) => {
                let Replacement { pattern, event, condition, optional, once, keeps_event } =
                    *replacement;
                let (pattern, condition) = (self.node(pattern), self.optional(condition));
                To::Replacement { pattern, event: event.0, condition, optional, once, keeps_event }
            }
            AbilityKind::CastOption { role, cost } => {
                To::CastOption { role, cost: self.node(cost) }
            }
            AbilityKind::Substitute { filter, item, pays_color } => {
                To::Substitute { filter: self.node(filter), item: item.0, pays_color }
            }
            AbilityKind::AttachesTo => To::AttachesTo,
            AbilityKind::Traits(traits) => To::Traits(names(traits)),
        }
    }

    fn target(&mut self, slot: &Slot) -> doc::Target {
        let Slot { local, count, filter, divide, guard, chooser, mode } = *slot;
        doc::Target {
            variable: local.0,
            count: self.optional(count),
            filter: self.node(filter),
            divide: self.optional(divide),
            guard: self.optional(guard),
            chooser: self.optional(chooser),
            mode,
        }
    }

    fn modal(&mut self, modal: &Modal) -> doc::Modal {
        let Modal { count, ref modes, repeatable, unchosen } = *modal;
        let count = self.node(count);
        let mode = |it: &Mode| doc::Mode { cost: self.optional(it.cost), body: self.node(it.body) };
        doc::Modal { count, modes: modes.iter().map(mode).collect(), repeatable, unchosen }
    }
}
