//! What an object's abilities add up to, so that most code need not look at them.

use super::{Ability, Origin};
use crate::ir::{
    AbilityDef, AbilityKind, Act, Color, CostRole, Does, EventKind, EventMask, Node, NodeId,
    Primitive, Program, Rule, Set, Symbol, Trait, Zone,
};
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    pub traits: Set<Trait>,
    /// Where it has an ability that watches the game.
    pub watches_from: Set<Zone>,
    /// Where it has a static ability that changes characteristics or control.
    pub changes_from: Set<Zone>,
    /// Where it has an ability to activate.
    pub activates_from: Set<Zone>,
    /// The same, mana abilities aside.
    pub acts_from: Set<Zone>,
    /// Any player may activate one of them.
    pub open_to_anyone: bool,
    /// The types of which it can be tapped for one mana, and in how many ways.
    pub plain_mana: Set<Color>,
    pub plain_ways: u8,
    /// Where it has any other mana ability, and whether one of those needs no {T}.
    pub odd_mana_from: Set<Zone>,
    pub makes_mana_tapped: bool,
    /// Where its own abilities let it be cast from.
    pub casts_from: Set<Zone>,
    /// It has an ability that can change how it is cast, or what that costs.
    pub casts_oddly: bool,
    /// One of those does more than to name a cost.
    pub casts_intricately: bool,
    /// What its abilities about itself watch, wherever it is.
    pub own_triggers: EventMask,
    pub own_replacements: EventMask,
    /// The events at which it may ask something while it is hidden.
    pub hidden_questions: EventMask,
    pub final_chapter: u32,
    pub reads_mana_sources: bool,
}

impl Summary {
    pub(super) fn of(abilities: &[Ability], program: &Program) -> Summary {
        let mut summary = Summary::default();
        let at_work = abilities.iter().filter(|ability| ability.origin != Origin::Settled);
        for (ability, def) in at_work.filter_map(|it| Some((it, &program[it.def?]))) {
            summary.reads_mana_sources |= reads_mana_sources(ability, program);
            summary.hidden_questions |= hidden_questions(def, program);
            match &def.kind {
                AbilityKind::Traits(traits) => summary.traits |= *traits,
                AbilityKind::Activated { .. } => {
                    summary.add_activated(def, ability.is_dormant, program)
                }
                AbilityKind::CastOption { role, .. } => {
                    summary.casts_oddly = true;
                    summary.casts_intricately |= !leaves_casting_alone(def.body, program);
                    if matches!(role, CostRole::Alternative | CostRole::Castable) {
                        summary.casts_from |= def.zones;
                    }
                }
                AbilityKind::Substitute { .. } => {
                    (summary.casts_oddly, summary.casts_intricately) = (true, true)
                }
                AbilityKind::Spell if def.only.is_some() => summary.casts_intricately = true,
                AbilityKind::Spell | AbilityKind::Reflexive | AbilityKind::AttachesTo => {}
                AbilityKind::Replacement(_) if def.derived.watches_itself => {
                    summary.own_replacements |= def.derived.events
                }
                _ if def.derived.watches_itself => summary.own_triggers |= def.derived.events,
                _ => summary.add_watching(def, program),
            }
        }
        summary
    }

    fn add_activated(&mut self, def: &AbilityDef, is_dormant: bool, program: &Program) {
        self.activates_from |= def.zones;
        self.open_to_anyone |= def.for_anyone;
        if !def.derived.mana_ability {
            self.acts_from |= def.zones;
        } else if let Some(colors) = plain_mana(def, program).filter(|_| !is_dormant) {
            self.plain_mana |= colors.iter().copied().collect();
            self.plain_ways = self.plain_ways.saturating_add(colors.len() as u8);
        } else {
            self.odd_mana_from |= def.zones;
            self.makes_mana_tapped |= !def.derived.taps;
        }
    }

    fn add_watching(&mut self, def: &AbilityDef, program: &Program) {
        self.watches_from |= def.zones;
        if def.zones.contains(Zone::Stack) {
            self.casts_oddly |= !def.derived.events.is_empty();
            self.casts_intricately = true;
        }
        match &def.kind {
            AbilityKind::Static if program.does(def.body, Does::CHANGE) => {
                self.changes_from |= def.zones
            }
            AbilityKind::Chapter(numbers) => {
                self.final_chapter = numbers.iter().copied().fold(self.final_chapter, u32::max)
            }
            _ => {}
        }
    }
}

/// Opening-hand actions (103.6), splice (702.47a), and choices as a card is drawn (702.94a).
fn hidden_questions(def: &AbilityDef, program: &Program) -> EventMask {
    let (events, from_hand) = (def.derived.events, def.zones.contains(Zone::Hand));
    let lends_text = || {
        let is_it =
            |node| matches!(program[node], Node::Primitive(Primitive::Rule(Rule::Splice), _));
        program.nodes_under(vec![def.body]).into_iter().any(is_it)
    };
    let asks = match &def.kind {
        _ if !from_hand => false,
        AbilityKind::Replacement(_) => events == EventMask::of(EventKind::OPENING_HAND),
        AbilityKind::Triggered(trigger) => {
            trigger.immediate && !def.derived.watches_itself && program.does(def.body, Does::CHOOSE)
        }
        AbilityKind::Static => events == EventMask::of(EventKind::CASTS) && lends_text(),
        _ => false,
    };
    if asks { events } else { EventMask::default() }
}

/// What "{T}: add this or that" can add, as nodes of mana.
pub(crate) fn tapped_for<'p>(def: &AbilityDef, program: &'p Program) -> Option<&'p [NodeId]> {
    let alone = |mut node: NodeId| loop {
        match &program[node] {
            Node::Costs(parts) | Node::Block(parts) if parts.len() == 1 => node = parts[0],
            other => break other,
        }
    };
    let AbilityKind::Activated { cost, .. } = def.kind else { return None };
    let Node::Primitive(Primitive::Act(Act::Add), arguments) = alone(def.body) else {
        return None;
    };
    let is_plain = matches!((&program[arguments[0]], alone(cost)), (Node::Actor, Node::TapSymbol))
        && arguments[2..].iter().all(|it| matches!(program[*it], Node::Nothing))
        && def.only.is_none();
    is_plain.then(|| match &program[arguments[1]] {
        Node::OneOf(options) => &options[..],
        _ => &arguments[1..2],
    })
}

/// The same, if each is one mana and the ability is a permanent's, for its controller.
pub(crate) fn plain_mana(def: &AbilityDef, program: &Program) -> Option<SmallVec<[Color; 8]>> {
    let color = |option: &NodeId| {
        let Node::Mana(mana) = &program[*option] else { return None };
        let mut symbols = mana.symbols();
        match (symbols.next(), symbols.next()) {
            (Some((Symbol::Plain(color), 1)), None) => Some(color),
            _ => None,
        }
    };
    let is_usual = def.zones == Set::of(Zone::Battlefield) && !def.for_anyone;
    tapped_for(def, program).filter(|_| is_usual)?.iter().map(color).collect()
}

/// Whether code only sets up triggers and replacements for where the spell goes next.
fn leaves_casting_alone(node: NodeId, program: &Program) -> bool {
    let is_harmless = |part: &NodeId| leaves_casting_alone(*part, program);
    match &program[node] {
        Node::Nothing => true,
        Node::Block(parts) => parts.iter().all(is_harmless),
        Node::Call(function, arguments) => {
            arguments.is_empty() && is_harmless(&program[*function].body)
        }
        Node::Lasting { body, .. } => is_harmless(body),
        Node::Listen(def) => {
            let events = program[*def].derived.events;
            [EventKind::MOVES, EventKind::ARRIVES].map(EventMask::of).contains(&events)
        }
        _ => false,
    }
}

/// A keyword's ability also reads what its arguments do.
fn reads_mana_sources(ability: &Ability, program: &Program) -> bool {
    let reads = |node| program.does(node, crate::ir::Does::READ_MANA_SOURCES);
    ability.def.is_some_and(|def| program[def].derived.reads_mana_sources)
        || ability.locals().iter().any(|argument| match argument {
            super::Value::Code(node) => reads(*node),
            super::Value::Closure(code) => reads(code.node),
            _ => false,
        })
}
