//! Playing a land (305).

use crate::engine::*;
use crate::ir::{CardType, Cause, EventKind, Field, Rule, Zone};

impl Engine<'_> {
    /// Why a player cannot play this face as a land, if they cannot. An effect that says to play
    /// it needs no permission and no main phase (305.2, 305.3).
    pub(super) fn objection_to_land(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        face: u8,
        told: bool,
    ) -> Run<Option<&'static str>> {
        let is_land = |engine: &Self| match engine
            .state
            .object(card)
            .card
            .filter(|_| engine.has_several_faces(card))
        {
            Some(def) => engine.catalog.face(def, face).is(CardType::Land),
            None => engine.state.characteristics(card).is(CardType::Land),
        };
        if face > 0 && !self.playable_faces(card).contains(&face)
            || !is_land(self)
            || self.state.object(card).zone == Zone::Battlefield
        {
            return Ok(Some("it is not a land card"));
        }
        if self.state.turn.active != player || !told && !self.has_sorcery_timing(player) {
            return Ok(Some("a land is played in its player's main phase, with the stack empty"));
        }
        let allowance = self.number_for(1, EventKind::LAND_PLAYS, Thing::Player(player))?;
        if self.state.player(player).lands_played >= allowance {
            return Ok(Some("no land play is left this turn"));
        }
        let is_ruled = [EventKind::PLAYS, EventKind::MOVES]
            .map(|kind| self.state.derived.has_rule(Rule::Forbid, kind));
        if is_ruled == [false; 2]
            && self.is_in_hand_of(card, player)
            && !self.has_several_faces(card)
        {
            return Ok(None);
        }
        self.as_face(card, face, |engine| {
            let event = engine.play_event(EventKind::PLAYS, player, card);
            Ok(if !told && !engine.is_in_hand_of(card, player) && !engine.is_allowed(&event)? {
                Some("nothing allows it to be played from there")
            } else {
                let entry = Event::moving(card, Zone::Battlefield, Cause::PLAYING);
                (engine.is_forbidden(&event)? || engine.is_forbidden(&entry)?)
                    .then_some("an effect forbids playing it")
            })
        })
    }

    pub(super) fn play_land(
        &mut self,
        player: PlayerId,
        card: ObjectId,
        face: u8,
        told: bool,
    ) -> Run<Value> {
        let played = self.play_event(EventKind::PLAYS, player, card);
        let needs_permission = !told && !self.is_in_hand_of(card, player);
        let terms = if needs_permission { self.choose_terms(player, &played)? } else { None };
        self.state.player_mut(player).lands_played += 1;
        let mut entry = Event::moving(card, Zone::Battlefield, Cause::PLAYING)
            .with(Field::UNDER, player)
            .with(Field::WHO, player);
        (entry.face, entry.part) = (face, Some(0));
        let land = self.submit(vec![entry])?;
        if let Some(terms) = terms {
            self.use_terms(&terms, land.object().unwrap_or(card))?;
        }
        self.notify_one(played.with(Field::WHAT, land.object().unwrap_or(card)))?;
        Ok(land)
    }

    pub(in crate::engine) fn play_for_effect(
        &mut self,
        player: PlayerId,
        card: ObjectId,
    ) -> Run<Value> {
        let mut faces = Vec::new();
        for face in self.playable_faces(card) {
            if self.objection_to_land(player, card, face, true)?.is_none() {
                faces.push(Choice::Play { card, face });
            }
        }
        if faces.is_empty() {
            return self.impossible("the land cannot be played now").map(|()| Value::Nothing);
        }
        match self.ask(player, Question::Way, Some(card), faces)? {
            Choice::Play { face, .. } => self.play_land(player, card, face, true),
            _ => Ok(Value::Nothing),
        }
    }
}
