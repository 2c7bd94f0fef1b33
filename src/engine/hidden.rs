//! Who knows which card: forgetting where a secret choice was made, and dealing the unknown afresh.

use super::*;
use super::{Choice, Object, Question};
use crate::ir::{CardId, EventKind, Zone};

impl State {
    /// Whether a player may know which card an object is, or was when it left its zone.
    pub fn knows(&self, player: PlayerId, id: ObjectId) -> bool {
        let object = self.object(id);
        let knows = |player: PlayerId| {
            object.known_to.checked_shr(player.0.into()).is_some_and(|bits| bits & 1 != 0)
                || matches!(object.zone, Zone::Hand | Zone::Outside) && object.owner == player
                // 708.5
                || object.face_down.is_some()
                    && matches!(object.zone, Zone::Battlefield | Zone::Stack)
                    && self.controller(id) == player
        };
        // 723.4
        self.is_public(id)
            || knows(player)
            || self.turn.master == Some(player) && knows(self.turn.active)
    }

    /// Whether anyone who watches the game can see which card it is.
    pub fn is_public(&self, id: ObjectId) -> bool {
        let object = self.object(id);
        object.kind != Kind::Card && object.face_down.is_none()
            || !object.zone.is_hidden() && object.face_down.is_none() && !object.concealed
    }

    /// Several cards are about to be arranged in secret, so that only `arranger` can still tell
    /// which is which (401.4).
    pub(super) fn lose_track_of(&mut self, cards: &[ObjectId], arranger: Option<PlayerId>) {
        let kept = arranger.map_or(0, |player| 1 << player.0);
        for card in cards.iter().filter(|_| cards.len() > 1) {
            if self.object(*card).known_to & !kept != 0 {
                self.object_mut(*card).known_to &= kept;
            }
        }
    }

    /// These cards are about to be seen. Whoever knows a like card in the same hand cannot tell the
    /// two apart, and so takes this one for it.
    pub(super) fn mistake_for_known(&mut self, shown: &[ObjectId], viewers: u8) {
        for card in shown {
            let Object { owner, card: printed, zone: Zone::Hand, .. } = *self.object(*card) else {
                continue;
            };
            let is_rival = |other: &ObjectId| {
                let object = self.object(*other);
                object.card == printed && object.known_to != 1 << owner.0 && !shown.contains(other)
            };
            let rivals: Vec<_> = self.player(owner).hand.scan().copied().filter(is_rival).collect();
            for other in rivals {
                let misled = self.object(other).known_to & !self.object(*card).known_to & viewers;
                self.object_mut(other).known_to &= !misled;
                self.object_mut(*card).known_to |= misled;
            }
        }
    }

    /// A card leaves a hand unseen. To go on knowing some of the hand would tell which it was.
    pub(super) fn lose_track_of_hand(&mut self, owner: PlayerId, leaving: ObjectId) {
        let mut cards: Vec<_> = self.player(owner).hand.scan().copied().collect();
        if !cards.contains(&leaving) {
            cards.push(leaving);
        }
        self.lose_track_of(&cards, Some(owner));
    }
}

impl Engine<'_> {
    /// Shows each player the cards that an effect lets them see at any time (401.5, 401.6).
    pub(super) fn show_what_may_be_seen(&mut self) -> Run<()> {
        if !self.state.derived.has_rule(crate::ir::Rule::Allow, EventKind::SEES) {
            return Ok(());
        }
        let mut cards: Vec<_> =
            self.state.battlefield.scan().chain(&self.state.stack).copied().collect();
        for player in &self.state.players {
            cards.extend(
                player.library.front().into_iter().chain(&player.hand).chain(&player.exile),
            );
        }
        cards.retain(|card| !self.state.is_public(*card));
        for player in self.state.in_turn_order() {
            for card in cards.iter().copied() {
                let is_new = self.state.object(card).known_to & 1 << player.0 == 0;
                if is_new
                    && self.is_allowed(
                        &Event::by(EventKind::SEES, player).with(crate::ir::Field::WHAT, card),
                    )?
                {
                    self.state.object_mut(card).known_to |= 1 << player.0;
                }
            }
        }
        Ok(())
    }

    /// Whether a stop at such an event must not depend on what a player holds.
    pub(super) fn hides_questions(&self, player: PlayerId, kind: EventKind) -> bool {
        self.asks.forced
            && !self.scratch.quiet
            && self.state.player(player).hidden_questions.may_hold(kind)
    }

    /// Stops where another card of the player's deck would have asked them something, so that the
    /// others cannot tell whether they hold it.
    pub(super) fn feign_question(
        &mut self,
        player: PlayerId,
        kind: EventKind,
        card: Option<ObjectId>,
    ) -> Run<()> {
        if self.hides_questions(player, kind) {
            self.ask(player, Question::May, card, vec![Choice::No])?;
        }
        Ok(())
    }

    /// Deals each player's cards that `viewer` does not know anew among their places. The result
    /// depends on which cards those are, and not on where they were.
    pub(super) fn resample(&mut self, viewer: PlayerId, seed: u64) -> Run<()> {
        self.state.random = Random::new(seed);
        for owner in self.state.seats_from(PlayerId(0)) {
            let places = self.unknown_places(viewer, owner);
            let card_at = |id: &ObjectId| {
                let object = self.state.object(*id);
                Some((object.card?, object.identity, self.state.is_commander(*id)))
            };
            let mut cards: Vec<_> = places.iter().filter_map(card_at).collect();
            // By name, as the numbers of cards depend on what else a library holds.
            cards.sort_by_key(|(card, _, leads)| (&self.program[*card].faces[0].name, *leads));
            self.state.random.shuffle(&mut cards);
            for place in places {
                let at = cards.iter().rposition(|(card, ..)| self.could_be(place, *card));
                let (card, identity, _) = cards.remove(at.unwrap_or(cards.len() - 1));
                self.put_in_place(place, card, identity);
            }
        }
        self.catch_up()
    }

    /// Those that only some cards could fill come first. A sideboard stays as it is.
    fn unknown_places(&self, viewer: PlayerId, owner: PlayerId) -> Vec<ObjectId> {
        let state = &self.state;
        let mut places = state.notes.phased_out.clone();
        for zone in [Zone::Stack, Zone::Battlefield, Zone::Exile, Zone::Hand, Zone::Library] {
            places.extend(state.zone(zone, owner));
        }
        places.retain(|id| {
            let object = state.object(*id);
            (object.owner, object.kind) == (owner, Kind::Card)
                && object.card.is_some()
                && !state.knows(viewer, *id)
        });
        places.sort_by_key(|id| state.object(*id).cast.is_none());
        places
    }

    /// A card that was cast face down has the keyword that allowed it.
    fn could_be(&self, place: ObjectId, card: CardId) -> bool {
        let Some(cast) = &self.state.object(place).cast else { return true };
        let abilities = &self.catalog.face(card, 0).abilities;
        cast.paid
            .iter()
            .all(|paid| abilities.iter().any(|ability| ability.keywords.inner == paid.inner))
    }

    fn put_in_place(&mut self, place: ObjectId, card: CardId, identity: ObjectId) {
        let catalog = self.catalog;
        let object = self.state.object_mut(place);
        (object.card, object.identity, object.face) = (Some(card), identity, 0);
        object.printed = catalog.printed(card, 0, object.zone).clone();
        let zone = object.zone;
        let watches = object.base().summary.watches_from.contains(zone);
        if zone != Zone::Battlefield && (watches || self.state.notes.watchers.contains(&place)) {
            let watchers = &mut self.state.notes_mut().watchers;
            watchers.retain(|id| *id != place);
            watchers.extend(watches.then_some(place));
        }
    }
}
