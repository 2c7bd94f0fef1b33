//! Copying spells, abilities and cards (707.10, 707.12).

use crate::engine::*;
use crate::ir::{EventKind, Field, Zone};
use std::sync::Arc;

impl Engine<'_> {
    pub(in crate::engine) fn copy_spell(
        &mut self,
        player: PlayerId,
        original: ObjectId,
        count: i64,
        form: &Value,
    ) -> Run<Value> {
        let source = self.state.object(original).clone();
        let Some(entry) = source.stack.as_deref() else { return Ok(Value::Nothing) };
        let printed = self
            .description(form)
            .form
            .map_or(self.state.copiable(original).as_copied(), |f| f.characteristics.clone());
        let (mut copies, mut events) = (Vec::new(), Vec::new());
        for _ in 0..count {
            self.spend_fuel(200)?;
            let kind = if source.kind == Kind::Ability { Kind::Ability } else { Kind::SpellCopy };
            let cast = source.cast.as_deref().map(|cast| {
                Arc::new(Cast {
                    from: None,
                    spent: Default::default(),
                    with_life: 0,
                    mana_sources: Vec::new(),
                    ..cast.clone()
                })
            });
            let copy = self.state.add_object(Object {
                cast,
                links: source.links.clone(),
                traits: source.traits,
                ..Object::new(kind, printed.clone(), player, Zone::Stack)
            });
            let mut entry = entry.clone();
            let context = &mut entry.frame.context;
            context.hand_to(player);
            if kind == Kind::SpellCopy {
                (context.this, context.home.object) = (copy, copy);
            }
            self.state.object_mut(copy).stack = Some(Arc::new(entry));
            self.state.place(copy, None);
            self.state.notes_mut().unannounced.push(copy);
            events.push(Event::by(EventKind::COPIES, player).with(Field::WHAT, copy));
            copies.push(copy);
        }
        self.notify(events)?;
        Ok(copies.into_iter().collect())
    }

    /// 707.12
    pub(in crate::engine) fn copy_card(
        &mut self,
        player: PlayerId,
        original: ObjectId,
    ) -> Option<ObjectId> {
        let Object { card, zone, .. } = *self.state.object(original);
        if matches!(zone, Zone::Battlefield | Zone::Stack) {
            return None;
        }
        let printed = self.state.copiable(original).clone();
        let copy = self.state.add_object(Object {
            card,
            known_to: u8::MAX,
            ..Object::new(Kind::SpellCopy, printed, player, zone)
        });
        self.state.place(copy, None);
        self.state.notes_mut().strays.push(copy); // 704.5e
        Some(copy)
    }

    /// A copy's targets become targets only once they can no longer be chosen anew (707.10c).
    pub(super) fn announce_copies(&mut self) -> Run<()> {
        if self.state.notes.unannounced.is_empty() {
            return Ok(());
        }
        let copies = std::mem::take(&mut self.state.notes_mut().unannounced);
        let present = copies.into_iter().filter(|copy| self.state.object(*copy).is_present());
        self.notify(present.flat_map(|copy| self.targeting_events(copy)).collect())
    }
}
