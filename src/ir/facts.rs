//! What a piece of code may do, summed over everything below it and everything that it calls.

use super::{
    AbilityKind, Act, Change, EventMask, Field, Layer, Node, NodeId, Place, Primitive, Program,
    Property, Query, Set, Symbol, Word, Zone,
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Does: u32 {
        /// Changes the game.
        const ACT = 1 << 0;
        /// Asks a player, or the random generator.
        const CHOOSE = 1 << 1;
        /// Uses variables, so a closure over it must capture them.
        const USE_LOCALS = 1 << 2;
        const ADD_MANA = 1 << 3;
        const READ_X = 1 << 4;
        const READ_SIZE = 1 << 5;
        const READ_ABILITIES = 1 << 6;
        const READ_TARGETS = 1 << 7;
        /// Looks at a whole declaration of attackers or blockers.
        const READ_TOTALS = 1 << 8;
        const NAME_LIBRARY = 1 << 9;
        /// Moves a card to or from a library (605.1a).
        const MOVE_LIBRARY = 1 << 10;
        const EDIT_EVENT = 1 << 11;
        const EDIT_CONTROLLER = 1 << 12;
        const COPY_ON_ENTRY = 1 << 13;
        const REMOVE_ABILITIES = 1 << 14;
        /// Holds a continuous effect on the rules, a trigger or a replacement.
        const SET_RULES = 1 << 15;
        /// Holds a continuous effect on characteristics or control.
        const CHANGE = 1 << 16;
        const NAME_SPELLS = 1 << 17;
        /// Starts an effect that lasts "for as long as".
        const LAST_WHILE = 1 << 18;
        const ASSIGN = 1 << 19;
        /// Reads an event's `attacker`.
        const READ_ATTACKER = 1 << 20;
        /// Reads it, or has a pattern that tests it.
        const NAME_ATTACKER = 1 << 21;
        /// Has a filter that tests X, so that a greater X may be possible where a lesser is not.
        const FILTER_BY_X = 1 << 22;
        /// Has a filter that depends on what else is picked.
        const READ_PICKS = 1 << 23;
        const ONE_PER_PLAYER = 1 << 24;
        /// Keeps objects from having an ability, whatever gives it (113.11).
        const BAR_ABILITIES = 1 << 25;
        /// Asks where mana came from, even in an ability that it holds.
        const READ_MANA_SOURCES = 1 << 26;
        const NAME_EXILE = 1 << 27;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    pub does: Does,
    pub layers: Set<Layer>,
    pub events: EventMask,
}

impl Facts {
    pub(super) fn of(node: &Node, program: &Program) -> Facts {
        let mut facts = Facts::default();
        node.for_each_child(|child| facts.absorb(program.facts(child)));
        let own = match node {
            Node::X => Does::READ_X,
            Node::Mana(mana) if mana.count(Symbol::X) > 0 => Does::READ_X,
            Node::Word(Word::Zone(Zone::Library)) => Does::NAME_LIBRARY,
            Node::Word(Word::Zone(Zone::Exile)) => Does::NAME_EXILE,
            Node::Word(Word::Zone(Zone::Stack)) => Does::NAME_SPELLS,
            Node::Word(Word::Keyword(_)) => Does::READ_ABILITIES,
            Node::Get(Place::Local(_))
            | Node::NamedCost(..)
            | Node::Force(_)
            | Node::Abilities(_) => Does::USE_LOCALS,
            Node::Set(Place::Local(_), _) => Does::USE_LOCALS | Does::ASSIGN,
            Node::GetPattern(_) => {
                facts.events = EventMask::ALL;
                Does::USE_LOCALS
            }
            Node::Set(..) | Node::Announce(..) | Node::Extern(..) | Node::Modes => Does::ACT,
            Node::Reflexive { .. } => Does::ACT | Does::USE_LOCALS,
            Node::OneOf(_) | Node::May { .. } => Does::CHOOSE,
            Node::Lasting { duration, .. } => {
                if matches!(duration, super::Duration::AsLongAs(_)) {
                    facts.does |= Does::LAST_WHILE;
                }
                facts.layers = Set::default();
                facts.does.remove(Does::SET_RULES | Does::CHANGE);
                Does::ACT
            }
            Node::Describe { layers, .. } => {
                facts.layers |= *layers;
                Does::empty()
            }
            Node::Pattern(kind, fields) => {
                facts.events |= EventMask::of(*kind);
                fields.iter().fold(Does::empty(), |does, (field, _)| does | reading(*field))
            }
            Node::Field(_, Field::ATTACKER) => Does::READ_ATTACKER | Does::NAME_ATTACKER,
            Node::Field(_, field) => reading(*field),
            Node::EditEvent { field, .. } => {
                let controller =
                    if *field == Field::UNDER { Does::EDIT_CONTROLLER } else { Does::empty() };
                controller | Does::EDIT_EVENT | Does::ACT | Does::USE_LOCALS
            }
            Node::Listen(ability) => {
                facts.events |= program[*ability].derived.events;
                if let AbilityKind::StateTriggered { .. } = program[*ability].kind {
                    facts.events = EventMask::ALL;
                }
                Does::SET_RULES | Does::USE_LOCALS
            }
            Node::Call(function, _) => {
                let mut body = program.facts(program[*function].body);
                body.does.remove(Does::USE_LOCALS | Does::ASSIGN);
                facts.absorb(body);
                Does::empty()
            }
            Node::Primitive(primitive, _) => facts.of_primitive(*primitive),
            _ => Does::empty(),
        };
        facts.does |= own;
        let mut hold = |ability: &super::AbilityId| {
            for root in program[*ability].all_roots() {
                facts.does |= program.facts(root).does & Does::READ_MANA_SOURCES;
            }
        };
        match node {
            Node::Listen(ability) | Node::Reflexive { ability, .. } => hold(ability),
            Node::Abilities(lines) => lines.iter().for_each(|line| {
                if let super::AbilityUse::Ability(ability) = line {
                    hold(ability)
                }
            }),
            _ => {}
        }
        // What spending the mana does is no part of adding it (106.6, 605.1a).
        if let Node::Primitive(Primitive::Act(Act::Add), arguments) = node {
            let library = Does::NAME_LIBRARY | Does::MOVE_LIBRARY;
            facts.does.remove(library);
            arguments.iter().take(2).for_each(|it| facts.does |= program.facts(*it).does & library);
        }
        if matches!(node, Node::Where { .. }) && facts.does.contains(Does::READ_X) {
            facts.does |= Does::FILTER_BY_X;
        }
        let acts_on = matches!(node, Node::Call(..) | Node::Primitive(Primitive::Batch(_), _));
        if acts_on && facts.does.contains(Does::NAME_LIBRARY | Does::ACT) {
            facts.does |= Does::MOVE_LIBRARY;
        }
        facts
    }

    fn absorb(&mut self, other: Facts) {
        self.does |= other.does;
        self.layers |= other.layers;
        self.events |= other.events;
    }

    fn of_primitive(&mut self, primitive: Primitive) -> Does {
        match primitive {
            Primitive::Property(
                Property::Power
                | Property::Toughness
                | Property::BasePower
                | Property::BaseToughness,
            ) => Does::READ_SIZE,
            Primitive::Query(Query::PickedSoFar) => Does::READ_PICKS,
            Primitive::Test(super::Test::OnePerPlayer) => Does::READ_PICKS | Does::ONE_PER_PLAYER,
            Primitive::Property(Property::ManaSources) => Does::READ_MANA_SOURCES,
            Primitive::Inspect(_) => Does::READ_ABILITIES,
            // What it does comes about only in a cast.
            Primitive::Query(Query::AsUsual) => {
                *self = Facts { does: self.does & Does::USE_LOCALS, ..Facts::default() };
                Does::empty()
            }
            Primitive::Property(Property::Targets | Property::ChosenTargets) => Does::READ_TARGETS,
            Primitive::Query(Query::CouldProduce) => Does::READ_ABILITIES,
            Primitive::Query(Query::CopyOf) => {
                self.layers = Set::default();
                self.does.remove(Does::CHANGE);
                Does::empty()
            }
            Primitive::Test(super::Test::Spell) => Does::NAME_SPELLS,
            Primitive::Choose(_) => Does::CHOOSE,
            Primitive::Act(Act::Add) => Does::ACT | Does::ADD_MANA,
            Primitive::Act(Act::Draw) => Does::ACT | Does::MOVE_LIBRARY,
            Primitive::Act(Act::PreventDamage | Act::Cancel | Act::RedirectDamage) => {
                Does::ACT | Does::EDIT_EVENT
            }
            Primitive::Act(Act::EnterAsCopy) => Does::ACT | Does::COPY_ON_ENTRY | Does::EDIT_EVENT,
            // A check that a payment is possible changes nothing.
            Primitive::Act(Act::Needs) => Does::empty(),
            Primitive::Act(_) | Primitive::Batch(_) => Does::ACT,
            Primitive::Rule(_) => Does::SET_RULES,
            Primitive::Change(change) => self.of_change(change) | Does::CHANGE,
            _ => Does::empty(),
        }
    }

    fn of_change(&mut self, change: Change) -> Does {
        // The layers of a description come from its `Describe` node.
        let layer = match change {
            Change::Becomes | Change::AlsoBecomes => return Does::empty(),
            Change::Loses => return Does::REMOVE_ABILITIES,
            Change::CantHave => return Does::REMOVE_ABILITIES | Does::BAR_ABILITIES,
            Change::SetPower | Change::SetToughness => Layer::SetSize,
            Change::LoseAllAbilities | Change::KeepManaAbilities => {
                self.layers.insert(Layer::Ability);
                return Does::REMOVE_ABILITIES;
            }
            Change::BecomesCopy => Layer::Copy,
            Change::Control => Layer::Control,
            Change::Text
            | Change::SetManaCost
            | Change::KeepHalves
            | Change::SetStartingCounters
            | Change::ShowFlipped => Layer::Text,
            Change::Pump => Layer::ModifySize,
            Change::SwitchSize => Layer::SwitchSize,
        };
        self.layers.insert(layer);
        Does::empty()
    }
}

fn reading(field: Field) -> Does {
    match field {
        Field::TOTAL | Field::BLOCKERS => Does::READ_TOTALS,
        Field::ATTACKER => Does::NAME_ATTACKER,
        _ => Does::empty(),
    }
}

impl Program {
    pub fn does(&self, node: NodeId, what: Does) -> bool {
        self.facts(node).does.intersects(what)
    }

    /// Whether the code makes its choices and then proposes at most one batch, as its last act.
    /// Only such code can wait, to happen at the same time as other code (608.2e).
    pub fn is_one_batch(&self, node: NodeId) -> bool {
        let quiet = |nodes: &[NodeId]| nodes.iter().all(|node| !self.does(*node, Does::ACT));
        if quiet(&[node]) {
            return true;
        }
        match &self[node] {
            Node::Primitive(Primitive::Batch(_), arguments) => {
                arguments.iter().all(|argument| self.is_inert_argument(*argument))
            }
            Node::Call(function, arguments) => {
                arguments.iter().all(|argument| self.is_inert_argument(*argument))
                    && self.is_one_batch(self[*function].body)
            }
            Node::Block(statements) => statements
                .split_last()
                .is_some_and(|(last, earlier)| quiet(earlier) && self.is_one_batch(*last)),
            Node::If { condition, then, otherwise } => {
                quiet(&[*condition]) && self.is_one_batch(*then) && self.is_one_batch(*otherwise)
            }
            Node::For { list, body, together: true, .. } => {
                quiet(&[*list]) && self.is_one_batch(*body)
            }
            Node::Together(body) => self.statements(body).iter().all(|it| self.is_one_batch(*it)),
            _ => false,
        }
    }

    fn is_inert_argument(&self, node: NodeId) -> bool {
        matches!(self[node], Node::Quote(_)) || !self.does(node, Does::ACT)
    }
}
