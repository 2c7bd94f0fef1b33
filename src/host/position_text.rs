//! Puts a position into words.

use super::{Game, ObjectView, PlayerView};
use crate::engine::{PlayerId, Thing};
use crate::ir::{Step, Zone};

/// How many different entries of a zone a position spells out.
const MOST_LISTED: usize = 30;

impl Game {
    /// The turn, the stack and each player's zones, as far as `viewer` may know them. With no
    /// viewer, nothing is hidden.
    #[doc(hidden)]
    pub fn position(&self, viewer: Option<PlayerId>) -> String {
        let active = self.name_of(Thing::Player(self.active_player()), None);
        let mut text = format!("Turn {} ({active}), {}\n", self.turn(), step_name(self.step()));
        if !self.state().stack.is_empty() {
            let top_first = self.state().stack.iter().rev().map(|id| self.view(*id));
            text += &format!("Stack, top first: {}\n", self.listing(top_first, viewer));
        }
        for player in self.players() {
            text += &standing(player);
            for zone in [
                Zone::Battlefield,
                Zone::Hand,
                Zone::Graveyard,
                Zone::Exile,
                Zone::Command,
                Zone::Library,
            ] {
                let listing = self.listing(player.zone(zone), viewer);
                if !listing.is_empty() {
                    text += &format!("  {zone}: {listing}\n");
                }
            }
        }
        text
    }

    /// The current step in words, such as `declare attackers`.
    #[doc(hidden)]
    pub fn step_name(&self) -> &'static str {
        step_name(self.step())
    }

    /// Neighbours that read alike are counted.
    fn listing<'a>(
        &self,
        objects: impl Iterator<Item = ObjectView<'a>>,
        viewer: Option<PlayerId>,
    ) -> String {
        let entries: Vec<_> = objects.map(|object| self.entry(object, viewer)).collect();
        let runs = entries.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].clone(),
            count if run[0] == "a card" => format!("{count} cards"),
            count => format!("{count} x {}", run[0]),
        });
        let mut runs: Vec<_> = runs.take(MOST_LISTED + 1).collect();
        if let Some(last) = runs.get_mut(MOST_LISTED) {
            *last = format!("... ({} in all)", entries.len());
        }
        runs.join(", ")
    }

    fn entry(&self, object: ObjectView, viewer: Option<PlayerId>) -> String {
        let mut notes = Vec::new();
        if let (Zone::Battlefield, Some((power, toughness))) = (object.zone(), object.size()) {
            notes.push(format!("{power}/{toughness}"));
        }
        notes.extend(object.is_tapped().then(|| "tapped".to_owned()));
        notes.extend(object.notes(&|thing| self.name_of(thing, viewer)));
        let name = self.name_of(Thing::Object(object.id()), viewer);
        if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
    }
}

impl ObjectView<'_> {
    /// Its damage, its counters and its ties to other things, as phrases. `name` names those things.
    #[doc(hidden)]
    pub fn notes(self, name: &dyn Fn(Thing) -> String) -> Vec<String> {
        let mut notes =
            Vec::from_iter((self.damage() > 0).then(|| format!("{} damage", self.damage())));
        notes.extend(self.counters().iter().map(|(kind, count)| format!("{count} {kind}")));
        let blocked = self.blocking().unwrap_or_default().iter().map(|id| Thing::Object(*id));
        for (relation, things) in [
            ("on", Vec::from_iter(self.attached_to())),
            ("attacking", Vec::from_iter(self.attacking())),
            ("blocking", blocked.collect()),
            ("targeting", self.targets()),
        ] {
            let names: Vec<_> = things.into_iter().map(name).collect();
            notes
                .extend((!names.is_empty()).then(|| format!("{relation} {}", names.join(" and "))));
        }
        notes
    }
}

fn standing(player: PlayerView) -> String {
    let mut notes = vec![format!("{} life", player.life())];
    notes.extend(player.counters().iter().map(|(kind, count)| format!("{count} {kind}")));
    notes.extend((!player.pool().is_empty()).then(|| format!("pool {}", player.pool())));
    notes.extend(player.has_lost().then(|| "lost".to_owned()));
    format!("{}: {}\n", player.name(), notes.join(", "))
}

pub(super) fn step_name(step: Step) -> &'static str {
    match step {
        Step::Untap => "untap step",
        Step::Upkeep => "upkeep",
        Step::Draw => "draw step",
        Step::FirstMain => "main phase",
        Step::BeginCombat => "beginning of combat",
        Step::Attackers => "declare attackers",
        Step::Blockers => "declare blockers",
        Step::Damage => "combat damage",
        Step::EndCombat => "end of combat",
        Step::LaterMain => "second main phase",
        Step::End => "end step",
        Step::Cleanup => "cleanup",
    }
}
