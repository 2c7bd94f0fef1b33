//! Objects that stand in for mana in a payment, as with convoke (702.51).

use super::Charge;
use super::sources::{Outcome, Source, Units, claims_of};
use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{AbilityKind, Color, EventKind, Field, Mana, Set};

#[derive(Clone)]
pub(super) struct StandIn {
    way: Way,
    pub source: Source,
    pub events: Vec<Event>,
}

impl StandIn {
    fn new(way: Way, object: ObjectId, types: Set<Color>, events: Vec<Event>) -> StandIn {
        let outcome = Outcome {
            index: u16::MAX,
            answers: Vec::new(),
            any_of: Vec::new(),
            input: Mana::default(),
            output: vec![Units { types, snow: false, rider: None, count: 1, stand_in: true }],
            claims: claims_of(&events),
            penalty: 0,
            certain: true,
        };
        StandIn { way, source: Source { object, outcomes: vec![outcome], capacity: 1 }, events }
    }
}

impl Charge {
    pub(in crate::engine) fn chosen_stand_ins(&self) -> Vec<(Keywords, ObjectId)> {
        self.stand_ins.iter().map(|it| (it.way.keywords, it.source.object)).collect()
    }

    fn choose_stand_in(&mut self, at: usize) {
        let chosen = self.possible_stand_ins.remove(at);
        self.claims.extend(&chosen.source.outcomes[0].claims);
        for (way, left) in self.limits.iter_mut().filter(|(way, _)| *way == chosen.way) {
            *left -= 1;
            self.possible_stand_ins.retain(|stand_in| *left > 0 || stand_in.way != *way);
        }
        self.stand_ins.push(chosen);
    }

    /// The stand-ins that could still be chosen. Those under one limit are one source.
    pub(super) fn stand_in_sources(&self) -> Vec<Source> {
        let limit = |way: Way| {
            self.limits.iter().find(|(limited, _)| *limited == way).map(|(_, left)| *left)
        };
        let mut sources = Vec::new();
        for group in
            self.possible_stand_ins.chunk_by(|a, b| a.way == b.way && limit(a.way).is_some())
        {
            let outcomes =
                group.iter().flat_map(|stand_in| stand_in.source.outcomes.clone()).collect();
            let capacity = limit(group[0].way).unwrap_or(1).min(group.len() as u32);
            sources.push(Source { object: group[0].source.object, outcomes, capacity });
        }
        sources
    }
}

impl Engine<'_> {
    /// Finds the objects that could stand in for mana in the cost of a spell (702.51b).
    pub(in crate::engine) fn find_stand_ins(
        &mut self,
        spell: ObjectId,
        charge: &mut Charge,
    ) -> Run<()> {
        if !self.state.characteristics(spell).summary.casts_intricately {
            return Ok(());
        }
        for (index, ability) in
            self.state.characteristics(spell).abilities.clone().iter().enumerate()
        {
            let Some(def) = ability.def.map(|def| &self.program[def]) else { continue };
            let AbilityKind::Substitute { filter, item, pays_color } = def.kind else { continue };
            let way =
                Way { index: index as u16, face: 0, keywords: ability.keywords, special: true };
            let mut frame = self.frame_of(spell, ability);
            for object in self.select(filter, &mut frame)?.iter().filter_map(Value::object) {
                frame.set(item, object.into());
                let events = self.defer(|engine| engine.eval(def.body, &mut frame))?;
                let types = if pays_color {
                    self.state.characteristics(object).colors
                } else {
                    Set::default()
                };
                charge.possible_stand_ins.push(StandIn::new(way, object, types, events));
            }
        }
        Ok(())
    }

    /// Lets up to `most` of these permanents be tapped for {1} each (701.67a).
    pub(in crate::engine) fn add_tappable(
        &self,
        permanents: &[ObjectId],
        most: u32,
        charge: &mut Charge,
    ) {
        let index = u16::MAX - charge.limits.len() as u16;
        let way = Way { index, face: 0, keywords: Keywords::default(), special: false };
        charge.limits.push((way, most));
        for id in permanents.iter().copied().filter(|id| most > 0 && !self.state.object(*id).tapped)
        {
            let tapping = Event::of(EventKind::TAPS, id).with(Field::WHO, charge.player);
            charge.possible_stand_ins.push(StandIn::new(way, id, Set::default(), vec![tapping]));
        }
    }

    /// Has the player pick stand-ins, offering only picks with which the cost can still be paid.
    pub(in crate::engine) fn choose_stand_ins(&mut self, charge: &mut Charge) -> Run<()> {
        while let Some(way) = charge.possible_stand_ins.first().map(|stand_in| stand_in.way) {
            let most =
                charge.possible_stand_ins.iter().filter(|stand_in| stand_in.way == way).count();
            let limit = charge.limits.iter().find(|(limited, _)| *limited == way);
            let most = limit.map_or(most, |(_, limit)| most.min(*limit as usize));
            let mut asking = Asking::new(
                charge.player,
                Question::Substitute(way),
                charge.purpose.as_ref().and_then(Event::what),
            );
            for picked in 0..most {
                asking.pick = Some(Pick { picked, least: 0, most });
                let choice =
                    self.ask_lazily(asking, |engine| engine.stand_in_options(charge, way))?;
                let is_it = |s: &StandIn| {
                    s.way == way && choice == Choice::Thing(Thing::Object(s.source.object))
                };
                let Some(at) = charge.possible_stand_ins.iter().position(is_it) else { break };
                charge.choose_stand_in(at);
            }
            charge.possible_stand_ins.retain(|stand_in| stand_in.way != way);
        }
        Ok(())
    }

    fn stand_in_options(&mut self, charge: &Charge, way: Way) -> Run<Vec<Choice>> {
        let mut options = Vec::new();
        for (at, stand_in) in
            charge.possible_stand_ins.iter().enumerate().filter(|(_, stand_in)| stand_in.way == way)
        {
            let mut with = charge.clone();
            with.choose_stand_in(at);
            let is_free = !stand_in.source.outcomes[0]
                .claims
                .iter()
                .any(|claim| charge.claims.contains(claim));
            if is_free && self.plan(&with, true)?.is_some() {
                options.push(Choice::Thing(Thing::Object(stand_in.source.object)));
            }
        }
        let mut without = charge.clone();
        without.possible_stand_ins.retain(|stand_in| stand_in.way != way);
        options.extend(self.can_pay_mana(&without)?.then_some(Choice::Done));
        Ok(options)
    }
}
