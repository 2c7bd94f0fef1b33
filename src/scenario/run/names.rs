//! Matches a scenario's names to players, objects and words.

use super::failure::{Failure, Kind, Tried};
use crate::engine::{self, Catalog, ObjectId, PlayerId, Thing};
use crate::host::Game;
use crate::ir::{Color, Counter, Zone};
use crate::scenario::ast::{self, Name};
use crate::text::{fold_name, suggest};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// The names that the set-up gave.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub players: Vec<String>,
    /// Each card's first incarnation.
    pub labels: BTreeMap<String, ObjectId>,
}

impl Names {
    pub fn find_player(&self, name: &Name) -> Option<PlayerId> {
        self.players.iter().position(|player| *player == name.text).map(|seat| PlayerId(seat as u8))
    }

    pub fn player(&self, name: &Name) -> Tried<PlayerId> {
        self.find_player(name).ok_or_else(|| {
            Failure::invalid(name.span, format!("no player is named `{name}`"))
                .help(format!("the players are {}", self.players.join(", ")))
        })
    }

    pub fn label(&self, name: &Name) -> Tried<ObjectId> {
        self.labels.get(&name.text).copied().ok_or_else(|| {
            let failure = Failure::invalid(name.span, format!("no card is labelled `{name}`"));
            failure
                .help(format!("write `as {name}` in the set-up, or put a card's name in quotes"))
                .suggesting(suggest(&name.text, self.labels.keys().map(String::as_str)))
        })
    }

    /// Fails on a player or a label that the set-up did not give.
    pub fn vet(&self, thing: &ast::Thing) -> Tried {
        match thing {
            ast::Thing::Bare(name) if self.find_player(name).is_none() => {
                self.label(name).map(drop)
            }
            ast::Thing::Named { player: Some(player), .. } => self.player(player).map(drop),
            _ => Ok(()),
        }
    }

    /// For matching many names or many things at once.
    pub fn matcher<'a>(&'a self, game: &'a Game) -> Matcher<'a> {
        Matcher { names: self, game, namesakes: RefCell::default() }
    }

    /// Whether what is written can mean this player or object.
    pub fn means(&self, game: &Game, written: &ast::Thing, thing: Thing) -> bool {
        self.matcher(game).means(written, thing)
    }

    /// Every object in the game that is written this way, oldest first. There is at least one.
    pub fn objects(&self, game: &Game, written: &ast::Thing) -> Tried<Vec<ObjectId>> {
        let state = game.state();
        let in_game = |id: &ObjectId| {
            state.object(*id).departure.is_none() && state.object(*id).zone != Zone::Outside
        };
        let found: Vec<_> = match written {
            ast::Thing::Bare(name) => {
                Vec::from_iter(Some(state.latest(self.label(name)?)).filter(in_game))
            }
            ast::Thing::Named { .. } => {
                self.vet(written)?;
                let matcher = self.matcher(game);
                every_object(game)
                    .filter(in_game)
                    .filter(|id| matcher.means_card(written, *id))
                    .collect()
            }
        };
        if found.is_empty() {
            return Err(not_found(game, written, "object in the game"));
        }
        Ok(found)
    }

    /// Fails unless it is a player, or some object in the game.
    pub fn require(&self, game: &Game, written: &ast::Thing) -> Tried {
        match written {
            ast::Thing::Bare(name) if self.find_player(name).is_some() => Ok(()),
            _ => self.objects(game, written).map(drop),
        }
    }

    /// The object of a check: a labelled card anywhere, or the oldest permanent of a name.
    pub fn subject(&self, game: &Game, written: &ast::Thing) -> Tried<ObjectId> {
        if let ast::Thing::Bare(name) = written {
            return Ok(game.state().latest(self.label(name)?));
        }
        self.vet(written)?;
        let permanents = game.state().battlefield.iter().copied();
        let matcher = self.matcher(game);
        let named = permanents.filter(|id| matcher.means(written, Thing::Object(*id)));
        named
            .min_by_key(|id| (game.view(*id).is_face_down(), *id))
            .ok_or_else(|| not_found(game, written, "permanent"))
    }

    pub fn subject_or_player(&self, game: &Game, written: &ast::Thing) -> Tried<Thing> {
        if let ast::Thing::Bare(name) = written
            && let Some(player) = self.find_player(name)
        {
            return Ok(Thing::Player(player));
        }
        self.subject(game, written).map(Thing::Object)
    }
}

/// Matches names at one moment of a game.
pub(super) struct Matcher<'a> {
    names: &'a Names,
    game: &'a Game,
    /// Kept, or an `@N` would search a zone once for each object in it.
    namesakes: RefCell<BTreeMap<Kin<'a>, Vec<ObjectId>>>,
}

/// What decides an object's namesakes: its zone, owner, controller and name.
type Kin<'a> = (Zone, PlayerId, PlayerId, Option<&'a str>);

impl Matcher<'_> {
    /// Whether what is written can mean this player or object.
    pub fn means(&self, written: &ast::Thing, thing: Thing) -> bool {
        let (names, game, state) = (self.names, self.game, self.game.state());
        match (written, thing) {
            (ast::Thing::Bare(name), Thing::Player(id)) => names.find_player(name) == Some(id),
            (ast::Thing::Bare(name), Thing::Object(id)) => {
                let source = state.object(id).stack.as_ref().map(|entry| entry.frame.context.this);
                let id = source.filter(|_| game.view(id).is_ability()).unwrap_or(id);
                names.labels.get(&name.text) == Some(&state.object(id).identity)
            }
            (ast::Thing::Named { player, name, nth }, Thing::Object(id)) => {
                (is_named(game, id, &name.text)
                    || game.view(id).is_face_down() && face_named(game, id, &name.text).is_some())
                    && self.holds(player.as_ref(), *nth, id)
            }
            (ast::Thing::Named { .. }, Thing::Player(_)) => false,
        }
    }

    /// The same for a card to cast or play, which any of its faces can name.
    pub fn means_card(&self, written: &ast::Thing, id: ObjectId) -> bool {
        let names_a_face = || match written {
            ast::Thing::Named { player, name, nth } => {
                face_named(self.game, id, &name.text).is_some()
                    && self.holds(player.as_ref(), *nth, id)
            }
            ast::Thing::Bare(_) => false,
        };
        self.means(written, Thing::Object(id)) || names_a_face()
    }

    fn holds(&self, player: Option<&Name>, nth: Option<u32>, id: ObjectId) -> bool {
        player.is_none_or(|name| {
            self.names.find_player(name) == Some(self.game.state().controller(id))
        }) && nth.is_none_or(|nth| self.rank(id) == nth as usize)
    }

    fn rank(&self, id: ObjectId) -> usize {
        let (object, mut known) = (self.game.view(id), self.namesakes.borrow_mut());
        let kin = (object.zone(), object.owner(), object.controller(), object.name());
        known.entry(kin).or_insert_with(|| object.namesakes()).partition_point(|other| *other <= id)
    }
}

fn every_object(game: &Game) -> impl Iterator<Item = ObjectId> + use<> {
    game.state().object_ids()
}

fn not_found(game: &Game, written: &ast::Thing, sought: &str) -> Box<Failure> {
    if let ast::Thing::Named { name, .. } = written
        && let Err(unknown) = known_name(game, name)
    {
        return unknown;
    }
    Failure::invalid(written.span(), format!("{written} matches no {sought}"))
}

/// Whether an object has this name now. A card also goes by the names of all its faces together.
pub(super) fn is_named(game: &Game, id: ObjectId, wanted: &str) -> bool {
    let (object, wanted) = (game.state().object(id), fold_name(wanted));
    let card = object.card.map(|card| &game.library().catalog().program[card]);
    // Turning a card face down hides its name, but outside these zones nothing else names it.
    let printed = object.printed.name.as_deref();
    let in_play = matches!(object.zone, Zone::Battlefield | Zone::Stack);
    let Some(name) = game.view(id).name().or(printed.filter(|_| !in_play)) else {
        return wanted.is_empty();
    };
    fold_name(name) == wanted
        || name.contains('/') && name.split(" // ").any(|half| fold_name(half) == wanted)
        || card.is_some_and(|card| {
            card.faces.len() > 1
                && card.faces.iter().any(|face| *face.name == *name)
                && fold_name(&card.full_name()) == wanted
        })
}

/// Which face of an object's card has this name.
pub(super) fn face_named(game: &Game, id: ObjectId, wanted: &str) -> Option<u8> {
    let object = game.state().object(id);
    let card = object.card.filter(|_| object.kind != engine::Kind::Ability)?;
    let (faces, wanted) = (&game.library().catalog().program[card].faces, fold_name(wanted));
    faces.iter().position(|face| fold_name(&face.name) == wanted).map(|face| face as u8)
}

/// Whether a folded name may be that of a face-down object, a token or an emblem.
pub(super) fn is_made_in_play(name: &str) -> bool {
    name.is_empty() || name.ends_with("token") || name.ends_with("emblem")
}

/// Fails on a name that no card or token could have, which is most likely a slip.
pub(super) fn known_name(game: &Game, name: &Name) -> Tried {
    let (catalog, wanted) = (game.library().catalog(), fold_name(&name.text));
    let is_known = catalog.find_face(&name.text).is_some()
        || is_made_in_play(&wanted)
        || catalog.program.names().any(|known| fold_name(known) == wanted)
        || every_object(game).any(|id| is_named(game, id, &name.text));
    if is_known { Ok(()) } else { Err(unknown_card(catalog, name)) }
}

pub(super) fn unknown_card(catalog: &Catalog, name: &Name) -> Box<Failure> {
    let names = catalog.card_names();
    let failure = Failure::new(Kind::UnknownCard, name.span, format!("unknown card `{name}`"));
    match suggest(&name.text, names.map(|name| &**name)) {
        Some(face) if catalog.find_face(face).is_none() => {
            failure.help("its built-in script does not compile with this standard library")
        }
        Some(face) if fold_name(face) == fold_name(&name.text) => {
            failure.help("a card with several faces is set up by its front face or its full name")
        }
        nearest => failure.suggesting(nearest),
    }
}

/// The key of a type or another word, whose spaces a script writes as `_`.
pub(super) fn fold_word(word: &str) -> String {
    fold_name(&word.replace('_', " "))
}

/// A keyword's name as scripts spell it.
pub(super) fn spelling(keyword: &str) -> String {
    keyword.to_lowercase().replace([' ', '-'], "_")
}

/// Reads a name such as `swampwalk` as a subtype and the ending of a keyword (702.14a).
pub(super) fn variant(catalog: &Catalog, name: &Name) -> Option<(crate::ir::Subtype, String)> {
    let wanted = spelling(&name.text);
    let takes_one = |ending: &str| {
        let mut keywords = catalog.program.keywords.iter().map(|keyword| &keyword.about);
        ending.len() > 3
            && keywords.any(|about| {
                about.name != wanted && about.name.ends_with(ending) && !about.parameters.is_empty()
            })
    };
    (0..).zip(catalog.program.subtypes.words()).find_map(|(number, subtype)| {
        let ending = wanted.strip_prefix(&spelling(subtype)).filter(|ending| takes_one(ending))?;
        Some((crate::ir::Subtype(number), ending.to_owned()))
    })
}

pub(super) fn keyword(catalog: &Catalog, name: &Name) -> Tried<String> {
    let wanted = spelling(&name.text);
    let known = || catalog.program.keywords.iter().map(|keyword| keyword.about.name.as_str());
    if known().any(|keyword| keyword == wanted) {
        return Ok(wanted);
    }
    let failure = Failure::invalid(name.span, format!("unknown keyword `{name}`"));
    Err(failure.suggesting(suggest(&wanted, known())))
}

pub(super) fn counter(catalog: &Catalog, name: &Name) -> Tried<Counter> {
    catalog.program.find_counter(&name.text.to_lowercase().replace('−', "-")).ok_or_else(|| {
        Failure::invalid(name.span, format!("unknown kind of counter `{name}`"))
            .suggesting(suggest(&name.text, catalog.program.counters.words()))
    })
}

pub(super) fn color(mana: ast::Mana) -> Color {
    match mana {
        ast::Mana::White => Color::White,
        ast::Mana::Blue => Color::Blue,
        ast::Mana::Black => Color::Black,
        ast::Mana::Red => Color::Red,
        ast::Mana::Green => Color::Green,
        ast::Mana::Colorless => Color::Colorless,
    }
}

pub(super) fn mana(symbols: &[ast::Mana]) -> crate::ir::Mana {
    symbols.iter().copied().map(color).collect()
}

pub(super) fn zone(zone: ast::Zone) -> Zone {
    match zone {
        ast::Zone::Battlefield => Zone::Battlefield,
        ast::Zone::Hand => Zone::Hand,
        ast::Zone::Graveyard => Zone::Graveyard,
        ast::Zone::Exile => Zone::Exile,
        ast::Zone::Library => Zone::Library,
        ast::Zone::Command => Zone::Command,
        ast::Zone::Sideboard => Zone::Outside,
        ast::Zone::Stack => Zone::Stack,
    }
}

pub(super) fn step(step: ast::Step) -> crate::ir::Step {
    use crate::ir::Step;
    match step {
        ast::Step::Upkeep => Step::Upkeep,
        ast::Step::Draw => Step::Draw,
        ast::Step::Main => Step::FirstMain,
        ast::Step::Combat => Step::BeginCombat,
        ast::Step::Attackers => Step::Attackers,
        ast::Step::Blockers => Step::Blockers,
        ast::Step::Damage => Step::Damage,
        ast::Step::EndCombat => Step::EndCombat,
        ast::Step::Main2 => Step::LaterMain,
        ast::Step::End => Step::End,
    }
}
