//! Merged permanents (730).

use crate::engine::*;
use crate::ir::{EventKind, Field};
use std::sync::Arc;

impl Engine<'_> {
    /// Its controller says yes to put the spell on top, or no to put it under (702.140c).
    pub(super) fn merge(&mut self, spell: ObjectId, host: ObjectId) -> Run<()> {
        let on_top = self.ask_may(self.state.controller(spell), spell, true)?;
        let (added, permanent) = (self.state.object(spell), self.state.object(host));
        let held = permanent.merged.as_ref().map(|merged| &merged.characteristics);
        let held = held.or(permanent.copied.as_ref()).unwrap_or(&permanent.printed);
        let (top, under) = if on_top { (added.base(), held) } else { (held, added.base()) };
        let mut characteristics = Characteristics::clone(top);
        characteristics.edit_abilities(self.program, |all| {
            // What these define is not in the top card's characteristics.
            let unsettled = |ability: &Ability| match ability.origin {
                Origin::Settled => Ability { origin: Origin::Printed, ..ability.clone() },
                _ => ability.clone(),
            };
            all.extend(under.abilities.iter().map(unsettled));
        });
        let mut others =
            permanent.merged.as_ref().map(|merged| merged.others.clone()).unwrap_or_default();
        others.push(spell);
        let own_kind = permanent.merged.as_ref().map_or(permanent.kind, |merged| merged.own_kind);
        let kind = if added.kind == Kind::Card { Kind::Card } else { Kind::Token };
        let event = Event::of(EventKind::MUTATES, host).with(Field::TOTAL, others.len());
        let permanent = self.state.object_mut(host);
        permanent.merged =
            Some(Arc::new(Merged { characteristics: Arc::new(characteristics), others, own_kind }));
        if on_top {
            // 730.2e
            (permanent.kind, permanent.face_down) = (kind, None);
        }
        self.state.retire(spell, Some(host), 0, 0);
        self.state.stale = true;
        self.notify(vec![event])
    }
}
