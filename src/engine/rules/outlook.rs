//! What hosts and agents ask of the rules between steps. Where an answer is not a `Run`, a fault
//! reads as "no".

use crate::engine::*;
use crate::ir::{CardType, Color, EventKind, Set, Subtype, Word};

impl Engine<'_> {
    /// Brings the layers up to date after a host has edited the state.
    pub(crate) fn catch_up(&mut self) -> Run<()> {
        let state = &self.state;
        let zones = state
            .seats_from(PlayerId(0))
            .flat_map(|owner| AFAR.map(|zone| state.zone(zone, owner)));
        let is_afar = |id: &ObjectId| state.object(*id).is_usable_afar();
        self.state.notes_mut().afar = zones.flatten().copied().filter(is_afar).collect();
        self.state.stale = true;
        self.refresh()
    }

    /// Whether no restriction keeps it from attacking in company (508.1c).
    pub(crate) fn could_attack(&mut self, creature: ObjectId, defender: PlayerId) -> bool {
        self.permits(EventKind::ATTACKS, |engine| {
            engine.combat_event(EventKind::ATTACKS, creature, Thing::Player(defender), 2, 2)
        })
    }

    /// Whether no restriction keeps it from being one of so many blockers (509.1b).
    pub(crate) fn could_block(&mut self, blocker: ObjectId, attacker: ObjectId, of: usize) -> bool {
        self.permits(EventKind::BLOCKS, |engine| {
            engine.combat_event(EventKind::BLOCKS, blocker, Thing::Object(attacker), of, of)
        })
    }

    pub(crate) fn could_be_destroyed(&mut self, permanent: ObjectId) -> bool {
        self.permits(EventKind::DESTROYED, |_| Event::of(EventKind::DESTROYED, permanent))
    }

    /// Whether something lets a player play a card from where it is, timing and costs aside.
    pub(crate) fn could_play(&mut self, player: PlayerId, card: ObjectId) -> bool {
        if self.state.characteristics(card).is(CardType::Land) {
            let event = self.play_event(EventKind::PLAYS, player, card);
            return self.is_allowed(&event).unwrap_or(false);
        }
        self.offers(player, card, None).is_ok_and(|offers| !offers.is_empty())
    }

    /// The types of mana that any of these could produce (106.7).
    pub(crate) fn mana_types_of(&mut self, sources: &[ObjectId]) -> Set<Color> {
        self.could_produce_among(sources).unwrap_or_default()
    }

    /// Whether an object has a keyword whose name ends so, and whose first argument now reads as
    /// this subtype.
    pub(crate) fn has_variant(
        &mut self,
        id: ObjectId,
        subtype: Subtype,
        ending: &str,
    ) -> Run<bool> {
        for ability in self.state.characteristics(id).abilities.clone().iter() {
            let frame = self.frame_of(id, ability);
            let name = ability.keywords.inner.map(|keyword| self.catalog.keyword_name(keyword));
            if name.is_some_and(|name| name.ends_with(ending))
                && let Some(mut argument) =
                    frame.locals.first().and_then(|first| first.open(&frame.context))
                && self.eval(argument.node, &mut argument.frame)?.word()
                    == Some(Word::Subtype(subtype))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn permits(&mut self, kind: EventKind, event: impl FnOnce(&Self) -> Event) -> bool {
        !self.state.derived.rules.may_hold(kind)
            || self.is_forbidden(&event(self)).is_ok_and(|forbidden| !forbidden)
    }
}
