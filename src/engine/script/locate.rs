//! Finds the objects that a script names, where it may follow them to a new zone (400.7).

use crate::engine::*;
use crate::ir::Zone;

impl Engine<'_> {
    /// Where an ability finds an object: where it was, or where this ability, or the event that
    /// triggered it, moved it to (400.7e, 400.7j).
    pub(in crate::engine) fn locate(
        &self,
        mut id: ObjectId,
        context: &Context,
    ) -> Option<ObjectId> {
        loop {
            let object = self.state.object(id);
            let Some(departure) = &object.departure else {
                return object.phased_out.is_none().then_some(id);
            };
            let next = departure.successor?;
            let zone = self.state.object(next).zone;
            let seen = departure.is_followed
                || departure.batch == context.batch
                    && !zone.is_hidden()
                    && !(context.has_lost_this && id == context.this)
                || zone == Zone::Graveyard && self.fell_off_with(object, context.batch);
            if !seen && (departure.moved_by == 0 || departure.moved_by != context.lineage) {
                return None;
            }
            id = next;
        }
    }

    /// Whether the rules put an Aura away because this batch moved what it enchanted (400.7f).
    fn fell_off_with(&self, aura: &Object, batch: u32) -> bool {
        let host = aura.host.and_then(Thing::object).map(|host| self.state.object(host));
        batch != 0
            && aura.departure.as_ref().is_some_and(|it| it.moved_by == 0)
            && host.and_then(|it| it.departure.as_ref()).is_some_and(|it| it.batch == batch)
    }

    /// The permanent that this ability has made of a card, or else the object itself (400.7j).
    pub(super) fn as_it_entered(&self, id: ObjectId, context: &Context) -> ObjectId {
        let object = self.state.object(id);
        let was_card = !matches!(object.zone, Zone::Battlefield | Zone::Stack);
        let is_own_move =
            object.departure.as_ref().is_some_and(|it| it.moved_by == context.lineage);
        let found = (was_card && is_own_move).then(|| self.locate(id, context)).flatten();
        found.filter(|it| self.state.object(*it).is_permanent()).unwrap_or(id)
    }

    /// Those of the things that are still there to be acted on, each once.
    pub(in crate::engine) fn present(&self, things: &Value, context: &Context) -> Vec<Thing> {
        let mut found: Vec<Thing> = things
            .things()
            .filter_map(|thing| match thing {
                Thing::Player(player) => self.state.is_playing(player).then_some(thing),
                Thing::Object(object) => self.locate(object, context).map(Thing::Object),
            })
            .collect();
        for id in things.objects().filter(|id| self.state.object(*id).merged.is_some()) {
            found.extend(self.other_components(id, context).map(Thing::Object));
        }
        if !found.is_sorted_by(|a, b| a < b) {
            let mut seen = std::collections::BTreeSet::new();
            found.retain(|thing| seen.insert(*thing));
        }
        found
    }

    /// What finds the object that a merged permanent became finds all of them (730.3c).
    fn other_components(&self, id: ObjectId, context: &Context) -> impl Iterator<Item = ObjectId> {
        let object = self.state.object(id);
        let is_followed = object.departure.is_some() && self.locate(id, context).is_some();
        let parts = object.merged.iter().filter(move |_| is_followed).flat_map(|it| &it.others);
        let cards = parts.filter_map(|part| self.state.object(*part).departure.as_ref()?.successor);
        cards.filter_map(|card| self.locate(card, context))
    }

    /// The same for counters and continuous effects, which follow what the triggering event moved
    /// only once this ability has moved it on.
    pub(super) fn present_to_change(&self, things: &Value, context: &Context) -> Value {
        let own = Context { batch: 0, ..*context };
        let moved_on = |thing: Thing| {
            let Thing::Object(id) = thing else { return thing };
            let departure = self.state.object(id).departure.as_ref();
            let next = departure.filter(|it| it.batch == context.batch).and_then(|it| it.successor);
            let has_left = |it: &ObjectId| self.state.object(*it).departure.is_some();
            Thing::Object(next.filter(has_left).unwrap_or(id))
        };
        if things.things().all(|thing| moved_on(thing) == thing) {
            return self.present(things, &own).into_iter().collect();
        }
        self.present(&things.things().map(moved_on).collect(), &own).into_iter().collect()
    }

    pub(in crate::engine) fn present_objects(
        &self,
        objects: &Value,
        context: &Context,
    ) -> Vec<ObjectId> {
        self.present(objects, context).into_iter().filter_map(Thing::object).collect()
    }

    pub(in crate::engine) fn present_in(
        &self,
        zone: Zone,
        objects: &Value,
        context: &Context,
    ) -> Vec<ObjectId> {
        let mut found = self.present_objects(objects, context);
        found.retain(|id| self.state.object(*id).zone == zone);
        found
    }
}
