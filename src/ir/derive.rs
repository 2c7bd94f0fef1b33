//! The bookkeeping that authors are spared: mana abilities, zones, defining abilities.

use super::{
    AbilityDef, AbilityKind, Batch, Cause, Change, Choose, CostRole, Does, EventKind, EventMask,
    Field, Local, Manner, Node, NodeId, Place, Primitive, Program, Set, Word, Zone,
};
use smallvec::SmallVec;

pub(super) fn derive(ability: &mut AbilityDef, program: &Program) {
    let body = ability.body;
    let modes = ability.modal.iter().flat_map(|modal| &modal.modes).map(|mode| mode.body);
    let does = modes.chain([body]).fold(Does::empty(), |all, node| all | program.facts(node).does);
    let could_be_mana = does.contains(Does::ADD_MANA) && ability.slots.is_empty();
    let reads_mana_sources =
        ability.all_roots().into_iter().any(|it| program.does(it, Does::READ_MANA_SOURCES));
    let derived = &mut ability.derived;
    derived.reads_mana_sources = reads_mana_sources;
    derived.adds_mana = does.contains(Does::ADD_MANA);
    let mut zones = Set::of(Zone::Battlefield);
    match &ability.kind {
        AbilityKind::Activated { cost, manner } => {
            let library = (does | program.facts(*cost).does).contains(Does::MOVE_LIBRARY);
            derived.mana_ability = could_be_mana && *manner == Manner::Ordinary && !library;
            derived.taps = has_tap_symbol(*cost, program);
            if discards_this(*cost, &[], program) {
                zones = Set::of(Zone::Hand);
            }
        }
        AbilityKind::Triggered(trigger) => {
            derived.events = program.facts(trigger.pattern).events;
            derived.mana_ability =
                could_be_mana && derived.events == EventMask::of(EventKind::PRODUCES);
            derived.watches_itself = watches_itself(trigger.pattern, &[], program);
        }
        AbilityKind::Replacement(replacement) => {
            derived.events = program.facts(replacement.pattern).events;
            derived.watches_itself = watches_itself(replacement.pattern, &[], program);
        }
        AbilityKind::Chapter(_) => derived.events = EventMask::of(EventKind::GETS_COUNTERS),
        AbilityKind::Static => {
            if does.contains(Does::SET_RULES) {
                derived.events = program.facts(body).events;
            }
            derived.defining = ability.zones.is_empty() && defines_this(body, program);
            if derived.defining {
                zones = Set::all();
            } else if governs_own_spell(body, &[], program) {
                zones = Set::of(Zone::Stack);
            }
        }
        // With no zone of its own, an alternative cost lifts no restriction on zones.
        AbilityKind::CastOption { role: CostRole::Alternative, .. } => zones = Set::default(),
        _ => {}
    }
    if ability.zones.is_empty() {
        ability.zones = if derived.watches_itself { Set::all() } else { zones };
    }
}

fn has_tap_symbol(cost: NodeId, program: &Program) -> bool {
    match &program[cost] {
        Node::TapSymbol => true,
        Node::Costs(parts) => parts.iter().any(|part| has_tap_symbol(*part, program)),
        _ => false,
    }
}

/// Whether a cost discards the card itself, so that the ability works from the hand (113.6m).
fn discards_this(node: NodeId, parameters: &[bool], program: &Program) -> bool {
    let discards = |part: &NodeId| discards_this(*part, parameters, program);
    match &program[node] {
        _ if !program.does(node, Does::ACT) => false,
        Node::Costs(parts) | Node::Block(parts) => parts.iter().any(discards),
        Node::ActionCost(part)
        | Node::NamedCost(part, _)
        | Node::Set(_, part)
        | Node::Together(part)
        | Node::For { body: part, .. } => discards(part),
        Node::Call(function, arguments) => {
            let inner = which_are_this(arguments, parameters, program);
            discards_this(program[*function].body, &inner, program)
        }
        Node::Primitive(Primitive::Batch(Batch::Put), arguments) => {
            let discarding = Node::Word(Word::Cause(Cause::DISCARDING));
            is_this(arguments[0], parameters, program)
                && arguments.iter().any(|argument| program[*argument] == discarding)
        }
        _ => false,
    }
}

/// Whether a filter can match only `this`. `parameters` says that of each parameter in scope.
fn is_this(filter: NodeId, parameters: &[bool], program: &Program) -> bool {
    match &program[filter] {
        Node::This => true,
        Node::Get(Place::Local(Local(at))) | Node::GetPattern(Local(at)) => {
            parameters.get(usize::from(*at)) == Some(&true)
        }
        Node::AllOf(parts) => parts.iter().any(|part| is_this(*part, parameters, program)),
        Node::Primitive(Primitive::Choose(Choose::Among), arguments) => {
            is_this(arguments[2], parameters, program)
        }
        _ => false,
    }
}

/// Whether every event that a pattern matches is one of these kinds, happening to `this`.
fn happens_to_this(
    pattern: NodeId,
    kinds: &[EventKind],
    parameters: &[bool],
    program: &Program,
) -> bool {
    let holds = |part: &NodeId| happens_to_this(*part, kinds, parameters, program);
    match &program[pattern] {
        Node::Pattern(kind, fields) => {
            let on_this = |(field, filter): &(Field, NodeId)| {
                *field == Field::WHAT && is_this(*filter, parameters, program)
            };
            kinds.contains(kind) && fields.iter().any(on_this)
        }
        Node::AllOf(parts) => parts.iter().any(holds),
        Node::AnyOf(parts) => parts.iter().all(holds),
        Node::Block(parts) => parts.last().is_some_and(holds),
        Node::Call(function, arguments) => {
            let inner = which_are_this(arguments, parameters, program);
            happens_to_this(program[*function].body, kinds, &inner, program)
        }
        _ => false,
    }
}

fn which_are_this(
    arguments: &[NodeId],
    parameters: &[bool],
    program: &Program,
) -> SmallVec<[bool; 16]> {
    arguments.iter().map(|argument| is_this(*argument, parameters, program)).collect()
}

/// 113.6h, 113.6k, 603.6
fn watches_itself(pattern: NodeId, parameters: &[bool], program: &Program) -> bool {
    use EventKind as Kind;
    let kinds = [Kind::MOVES, Kind::ARRIVES, Kind::CASTS, Kind::OPENING_HAND, Kind::BEFORE_GAME];
    happens_to_this(pattern, &kinds, parameters, program)
}

/// Whether a static ability is only about casting or countering its own spell (113.6d-g).
fn governs_own_spell(node: NodeId, parameters: &[bool], program: &Program) -> bool {
    let holds = |part: &NodeId| governs_own_spell(*part, parameters, program);
    let has_rules = |part: &&NodeId| program.does(**part, Does::SET_RULES);
    if !program.does(node, Does::SET_RULES) || !program.facts(node).layers.is_empty() {
        return false;
    }
    match &program[node] {
        Node::Block(parts) => parts.iter().filter(has_rules).all(holds),
        Node::If { then, otherwise, .. } => {
            [then, otherwise].into_iter().filter(has_rules).all(holds)
        }
        Node::For { body, .. } => holds(body),
        Node::Call(function, arguments) => {
            let inner = which_are_this(arguments, parameters, program);
            governs_own_spell(program[*function].body, &inner, program)
        }
        Node::Primitive(Primitive::Rule(_), arguments) => {
            let kinds = [
                EventKind::CASTS,
                EventKind::COUNTERED,
                EventKind::CASTS_AS_INSTANT,
                EventKind::SPENDS_MANA,
            ];
            happens_to_this(arguments[0], &kinds, parameters, program)
        }
        _ => false,
    }
}

/// Whether code does nothing but set the colours, subtypes or size of `this`, always (604.3a).
fn defines_this(node: NodeId, program: &Program) -> bool {
    match &program[node] {
        Node::Block(statements) => {
            let mut effects = statements.iter().filter(|s| !matches!(program[**s], Node::Set(..)));
            effects.clone().next().is_some() && effects.all(|s| defines_this(*s, program))
        }
        Node::Primitive(Primitive::Change(Change::Becomes | Change::AlsoBecomes), arguments) => {
            let adds_card_type = |word: &NodeId| {
                matches!(program[*word], Node::Word(Word::CardType(_) | Word::Supertype(_)))
            };
            program[arguments[0]] == Node::This
                && matches!(&program[arguments[1]], Node::Describe { layers, words }
                    if !layers.contains(super::Layer::Ability) && !words.iter().any(adds_card_type))
        }
        _ => false,
    }
}
