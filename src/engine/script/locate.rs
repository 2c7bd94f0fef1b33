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
            let seen =
                departure.batch == context.batch && !self.state.object(next).zone.is_hidden();
            if !seen && (departure.moved_by == 0 || departure.moved_by != context.lineage) {
                return None;
            }
            id = next;
        }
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
        if !found.is_sorted_by(|a, b| a < b) {
            let mut seen = std::collections::BTreeSet::new();
            found.retain(|thing| seen.insert(*thing));
        }
        found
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
