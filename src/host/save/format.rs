//! The JSON of a save, and the checks that make a sound position of it.

use super::SaveError;
use crate::engine::{Asks, ObjectId, Placement, PlayerId, Position, Seat, Thing};
use crate::host::record::Origin;
use crate::host::setup::player_name;
use crate::host::{Library, Value};
use crate::ir::{CardId, Closed, Step, Zone};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: &str = "cardscript-save";
pub(super) const VERSION: u64 = 1;
/// Goes up with each release in which a rule or a built-in card plays otherwise.
const RULES: u32 = 1;
/// The fingerprints of the cards that were built in when saves did not yet say which those were.
const FIRST_BUILT_IN: &str = include_str!("first_built_in.txt");
/// On one card of the first position.
const MOST_KINDS_OF_COUNTER: usize = 64;

/// What every version starts with.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    format: String,
    version: u64,
    /// The fingerprint of each card, by its full name.
    cards: BTreeMap<String, String>,
    /// Those of them that were built in. Like the rules, these may be corrected later.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    built_in: Vec<String>,
    /// The revision of the rules that it was played by.
    #[serde(default)]
    rules: u32,
    players: Vec<Player>,
    seed: u64,
    first: Option<u8>,
    /// Where the first turn begins. With none, the game is dealt.
    step: Option<String>,
    ask_forced: bool,
    ask_chance: bool,
    offer_mana_abilities: bool,
    placed: Vec<Placed>,
    pub moves: Vec<Move>,
    /// The name of each of the host's functions that was called, and what it gave.
    pub results: Vec<(String, Value)>,
    /// The digest of the position that the moves lead to.
    pub position: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    name: String,
    life: i64,
}

/// Some copies of a card, side by side in the first position.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    count: usize,
    card: String,
    owner: u8,
    zone: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tapped: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    new: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Host>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    counters: Vec<(String, i64)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Host {
    Player(u8),
    /// Its place among all the cards placed, from 0.
    Card(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a move: an answer, a concession or a resampling")]
pub(super) enum Move {
    Answer(String),
    Concede { concede: u8 },
    Resample { resample: u8, seed: u64 },
}

fn fingerprint(card: CardId, library: &Library) -> String {
    format!("{:016x}", library.fingerprint_of(card))
}

fn damaged(reason: impl ToString) -> SaveError {
    SaveError::Damaged(reason.to_string())
}

impl Save {
    /// With no moves yet.
    pub fn of(position: &Position, asks: Asks, library: &Library) -> Save {
        let program = &library.catalog().program;
        let cards: BTreeSet<_> = position.placements.iter().map(|it| it.card).collect();
        let mut placed: Vec<Placed> = Vec::new();
        for one in &position.placements {
            let counters = one.counters.iter().map(|(kind, n)| (program.counter_name(*kind), *n));
            let next = Placed {
                count: placed.last().map_or(0, |last| last.count),
                card: program[one.card].full_name(),
                owner: one.owner.0,
                zone: one.zone.to_string(),
                tapped: one.tapped,
                new: one.new,
                on: one.host.map(|host| match host {
                    Thing::Player(player) => Host::Player(player.0),
                    Thing::Object(object) => {
                        Host::Card(position.ids().take_while(|id| *id != object).count() as u32)
                    }
                }),
                counters: counters.collect(),
            };
            match placed.last_mut().filter(|last| **last == next) {
                Some(last) => last.count += 1,
                None => placed.push(Placed { count: 1, ..next }),
            }
        }
        let player = |seat: &Seat| Player { name: seat.name.clone(), life: seat.life };
        let card = |card: CardId| (program[card].full_name(), fingerprint(card, library));
        let is_built_in =
            |card: &&CardId| library.sources().is_built_in(program[**card].faces[0].span);
        let built_in: BTreeSet<_> =
            cards.iter().filter(is_built_in).map(|it| program[*it].full_name()).collect();
        Save {
            built_in: built_in.into_iter().collect(),
            rules: RULES,
            format: FORMAT.to_owned(),
            version: VERSION,
            cards: cards.into_iter().map(card).collect(),
            players: position.seats.iter().map(player).collect(),
            seed: position.seed,
            first: position.first.map(|first| first.0),
            step: position.start.map(|step| step.to_string()),
            ask_forced: asks.forced,
            ask_chance: asks.chance,
            offer_mana_abilities: !asks.no_floating,
            placed,
            moves: Vec::new(),
            results: Vec::new(),
            position: String::new(),
        }
    }

    /// Whether a corrected rule or card could make its game another.
    pub fn is_by_older_rules(&self) -> bool {
        self.rules < RULES
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("a save has only strings for keys") + "\n"
    }

    pub fn read(text: &str) -> Result<Save, SaveError> {
        let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
        match version {
            _ if format != FORMAT => Err(damaged(format!("its format is not `{FORMAT}`"))),
            0 => Err(damaged("no save has version 0")),
            VERSION => serde_json::from_str(text).map_err(damaged),
            _ => Err(SaveError::NewerVersion(version)),
        }
    }

    pub fn origin(&self, library: &Library) -> Result<Origin, SaveError> {
        let (seats, limits) = (self.players.len(), library.limits());
        if let Err(error) = library.check_seats(seats) {
            return Err(damaged(error));
        }
        let total = self.placed.iter().fold(0, |sum: usize, it| sum.saturating_add(it.count));
        if total > limits.objects {
            return Err(damaged(format!("a game holds at most {} objects", limits.objects)));
        }
        let (cards, mut placements) = (self.find_cards(library)?, Vec::new());
        for placed in &self.placed {
            let placement = self.placement(placed, &cards, total, library)?;
            placements.resize(placements.len() + placed.count, placement);
        }
        let seat = |player: &Player| Seat { name: player_name(&player.name), life: player.life };
        let mut position = Position {
            seats: self.players.iter().map(seat).collect(),
            placements,
            start: self.step.as_deref().map(word::<Step>).transpose()?,
            first: self.first.map(|first| self.player(first)).transpose()?,
            seed: self.seed,
        };
        let ids: Vec<_> = position.ids().collect();
        for placement in &mut position.placements {
            if let Some(Thing::Object(host)) = &mut placement.host {
                *host = ids[host.0 as usize];
            }
        }
        let asks = Asks {
            forced: self.ask_forced,
            chance: self.ask_chance,
            no_floating: !self.offer_mana_abilities,
            ..Asks::default()
        };
        Ok(Origin { results: Some(self.results.clone()), ..Origin::new(position, asks) })
    }

    fn find_cards(&self, library: &Library) -> Result<BTreeMap<&str, CardId>, SaveError> {
        let (mut found, mut changed) = (BTreeMap::new(), Vec::new());
        for (name, saved) in &self.cards {
            let is_built_in = |card: CardId| {
                library.sources().is_built_in(library.catalog().program[card].faces[0].span)
                    && (self.built_in.contains(name)
                        || FIRST_BUILT_IN.lines().any(|it| it == saved))
            };
            match library.catalog().find_card(name) {
                Some(card) if is_built_in(card) || fingerprint(card, library) == *saved => {
                    found.insert(name.as_str(), card);
                }
                _ => changed.push(name.clone()),
            }
        }
        if changed.is_empty() { Ok(found) } else { Err(SaveError::ChangedCards(changed)) }
    }

    fn placement(
        &self,
        placed: &Placed,
        cards: &BTreeMap<&str, CardId>,
        total: usize,
        library: &Library,
    ) -> Result<Placement, SaveError> {
        let Placed { card: name, tapped, new, .. } = placed;
        let card = cards.get(name.as_str());
        let card = card.ok_or_else(|| damaged(format!("{name:?} has no fingerprint")))?;
        let zone = word(&placed.zone)?;
        let is_in_play = *tapped || *new || placed.on.is_some();
        if zone == Zone::Stack || zone != Zone::Battlefield && is_in_play {
            return Err(damaged(format!("{name:?} cannot begin like that in the zone `{zone}`")));
        }
        let mut placement = Placement::new(*card, self.player(placed.owner)?, zone);
        (placement.tapped, placement.new) = (*tapped, *new);
        placement.host = match placed.on {
            None => None,
            Some(Host::Player(seat)) => Some(Thing::Player(self.player(seat)?)),
            Some(Host::Card(at)) if (at as usize) < total => Some(Thing::Object(ObjectId(at))),
            Some(Host::Card(at)) => return Err(damaged(format!("it has no card {at}"))),
        };
        if placed.counters.len() > MOST_KINDS_OF_COUNTER {
            return Err(damaged(format!("{name:?} has too many kinds of counter")));
        }
        for (kind, count) in &placed.counters {
            let found = library.catalog().program.find_counter(kind);
            let kind = found.ok_or_else(|| damaged(format!("{kind:?} is not a counter")))?;
            placement.counters.push((kind, *count));
        }
        Ok(placement)
    }

    fn player(&self, seat: u8) -> Result<PlayerId, SaveError> {
        let player = Some(PlayerId(seat)).filter(|player| player.seat() < self.players.len());
        player.ok_or_else(|| damaged(format!("nobody has seat {seat}")))
    }
}

fn word<W: Closed>(text: &str) -> Result<W, SaveError> {
    W::from_word(text).ok_or_else(|| damaged(format!("{text:?} is not a zone or a step")))
}
