//! Turns a scenario's set-up lines into a position.

use super::failure::{Failure, Tried};
use super::names::{self, Names};
use crate::engine::{Catalog, ObjectId, Placement, PlayerId, Position, Seat, Thing};
use crate::ir::{Step, Zone};
use crate::scenario::ast::{self, Item, Name, Scenario, Setup, Statement};
use crate::text::Span;
use std::collections::BTreeMap;

pub(super) const DEFAULT_PLAYERS: [&str; 2] = ["A", "B"];
const DEFAULT_LIBRARY: u32 = 40;
const MOST_CARDS: usize = 50_000;

pub(super) struct Table {
    pub position: Position,
    pub names: Names,
    pub loose: bool,
}

pub(super) fn lay_out(scenario: &Scenario, catalog: &Catalog) -> Tried<Table> {
    let lines = || {
        scenario.lines.iter().filter_map(|line| match &line.statement {
            Statement::Setup(setup) => Some((setup, line.span)),
            _ => None,
        })
    };
    let mut table = read_settings(lines())?;
    let mut hosts = Vec::new();
    let mut has_library = vec![false; table.names.players.len()];
    for (setup, _) in lines() {
        match setup {
            Setup::Life { player, life } => {
                table.position.seats[table.names.player(player)?.seat()].life = (*life).into();
            }
            Setup::Zone { player, zone, items } => {
                let (owner, zone) = (table.names.player(player)?, names::zone(*zone));
                has_library[owner.seat()] |= zone == Zone::Library;
                for item in items {
                    let placed = table.place(item, owner, zone, catalog)?;
                    hosts.extend(item.on.as_ref().map(|host| (placed, host)));
                }
            }
            _ => {}
        }
    }
    for (placed, host) in hosts.into_iter().filter(|(placed, _)| !placed.is_empty()) {
        let candidates = table.hosts_named(host, catalog)?;
        for index in placed {
            let other = candidates
                .iter()
                .find(|it| **it != Thing::Object(table.card_at(index)))
                .ok_or_else(|| {
                    Failure::invalid(
                        host.span(),
                        format!("{host} matches no other card of the set-up"),
                    )
                })?;
            table.position.placements[index].host = Some(*other);
        }
    }
    for (owner, _) in (0..).map(PlayerId).zip(has_library).filter(|(_, has)| !has) {
        let card = Name { text: "Wastes".to_owned(), span: scenario.span };
        let item = Item { count: DEFAULT_LIBRARY, card, ..Item::default() };
        table.place(&item, owner, Zone::Library, catalog)?;
    }
    Ok(table)
}

/// The lines that may stand only once.
fn read_settings<'a>(lines: impl Iterator<Item = (&'a Setup, Span)>) -> Tried<Table> {
    let mut players = Vec::from(DEFAULT_PLAYERS.map(String::from));
    let (mut start, mut seed, mut loose) = (Some(Step::FirstMain), 0, false);
    let mut seen = BTreeMap::new();
    for (setup, span) in lines {
        let setting = match setup {
            Setup::Players(names) => {
                players = names.iter().map(|name| name.text.clone()).collect();
                "who plays"
            }
            Setup::Start(_) | Setup::Deal => {
                start =
                    if let Setup::Start(step) = setup { Some(names::step(*step)) } else { None };
                "where the game starts"
            }
            Setup::Seed(given) => {
                seed = *given;
                "the seed"
            }
            Setup::Loose => {
                loose = true;
                continue;
            }
            Setup::Life { player, .. } => &format!("the life total of {player}"),
            Setup::Zone { .. } => continue,
        };
        if let Some(earlier) = seen.insert(setting.to_owned(), span) {
            let failure = Failure::invalid(span, format!("two lines give {setting}"));
            return Err(failure.related(earlier, "the first is here"));
        }
    }
    let seats = players.iter().map(|name| Seat { name: name.clone(), life: 20 }).collect();
    let position =
        Position { seats, placements: Vec::new(), start, first: Some(PlayerId(0)), seed };
    Ok(Table { position, names: Names { players, labels: BTreeMap::new() }, loose })
}

impl Table {
    /// Gives the indices of the item's placements.
    fn place(
        &mut self,
        item: &Item,
        owner: PlayerId,
        zone: Zone,
        catalog: &Catalog,
    ) -> Tried<std::ops::Range<usize>> {
        let Item { count, card: name, tapped, new, .. } = item;
        let card =
            catalog.find_card(&name.text).ok_or_else(|| names::unknown_card(catalog, name))?;
        if zone != Zone::Battlefield && (*tapped || *new || item.on.is_some()) {
            let message = "only a permanent can be `tapped`, `new` or `on` something";
            return Err(Failure::invalid(name.span, message));
        }
        let first = self.position.placements.len();
        let end = first + *count as usize;
        if end > MOST_CARDS {
            let message = format!("a scenario holds at most {MOST_CARDS} cards");
            return Err(Failure::invalid(name.span, message));
        }
        let mut placement =
            Placement { tapped: *tapped, new: *new, ..Placement::new(card, owner, zone) };
        for (count, kind) in &item.counters {
            placement.counters.push((names::counter(catalog, kind)?, (*count).into()));
        }
        self.position.placements.resize(end, placement);
        if let Some(label) = &item.label {
            let problem = if *count != 1 {
                Some(format!("a label names one card, and this item has {count}"))
            } else if self.names.find_player(label).is_some() {
                Some(format!("`{label}` is already a player's name"))
            } else {
                let earlier = self.names.labels.insert(label.text.clone(), self.card_at(first));
                earlier.map(|_| format!("two cards are labelled `{label}`"))
            };
            if let Some(problem) = problem {
                return Err(Failure::invalid(label.span, problem));
            }
        }
        Ok(first..end)
    }

    /// What the name after an `on` can mean, best first.
    fn hosts_named(&self, host: &ast::Thing, catalog: &Catalog) -> Tried<Vec<Thing>> {
        let (player, name, nth) = match host {
            ast::Thing::Named { player, name, nth } => (player, name, nth),
            ast::Thing::Bare(name) => {
                return Ok(vec![match self.names.find_player(name) {
                    Some(player) => Thing::Player(player),
                    None => Thing::Object(self.names.label(name)?),
                }]);
            }
        };
        let card =
            catalog.find_card(&name.text).ok_or_else(|| names::unknown_card(catalog, name))?;
        let owner = player.as_ref().map(|player| self.names.player(player)).transpose()?;
        let (mut found, mut ranks) = (Vec::new(), BTreeMap::new());
        for (id, other) in self.position.ids().zip(&self.position.placements) {
            if other.card != card || owner.is_some_and(|owner| other.owner != owner) {
                continue;
            }
            let rank = ranks.entry((other.owner, other.zone)).or_insert(0);
            *rank += 1;
            if nth.is_none_or(|nth| nth == *rank) {
                found.push((other.zone != Zone::Battlefield, id));
            }
        }
        found.sort_unstable();
        Ok(found.into_iter().map(|(_, id)| Thing::Object(id)).collect())
    }

    /// The object that a placement becomes.
    fn card_at(&self, index: usize) -> ObjectId {
        self.position.ids().nth(index).expect("the card has been placed")
    }
}
