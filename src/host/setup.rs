//! Starts a whole game from decklists.

use super::record::Origin;
use super::{Game, Library, PlayError};
use crate::deck::{Decklist, Resolved};
use crate::engine::{Asks, Catalog, MOST_PLAYERS, Placement, PlayerId, Position, Seat};
use crate::ir::Zone;
use crate::text::{Diagnostics, printable_name};
use std::fmt;
use std::hash::{BuildHasher, RandomState};

/// In characters.
const LONGEST_NAME: usize = 100;

/// A player's name as a game keeps it: one short line that cannot steer a terminal.
pub(super) fn player_name(given: &str) -> String {
    let end = given.char_indices().nth(LONGEST_NAME).map_or(given.len(), |(at, _)| at);
    printable_name(&given[..end])
}

/// The standard library keys its hasher from the system's randomness. JSON keeps 53 bits whole.
fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

/// Who plays, and with what.
///
/// ```
/// use cardscript::{Decklist, Game, Library, Setup};
///
/// let library = Library::builder().samples(false).build()?;
/// let deck = Decklist::parse("deck.txt", b"40 Wastes")?;
/// let setup = Setup::new().seat("Ann", deck.clone()).seat("Bo", deck).seed(7);
/// let mut game = Game::new(&library, &setup)?;
/// while let Some(decision) = game.decision() {
///     game.answer(decision.default)?;
/// }
/// assert!(game.outcome().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    seats: Vec<(String, Decklist)>,
    position: Option<(String, PositionReader)>,
    seed: Option<u64>,
    first: Option<usize>,
    skips_forced: bool,
    no_floating: bool,
}

/// Positions are written in the language of scenarios, which are played on games.
type PositionReader = fn(&str, &Catalog, u64) -> Result<Position, Diagnostics>;

impl Setup {
    /// No players yet.
    pub fn new() -> Setup {
        Setup::default()
    }

    /// Adds the next player in turn order. The name is cut to 100 characters, and a line break or
    /// another control character in it becomes `?`.
    pub fn seat(mut self, name: impl Into<String>, deck: Decklist) -> Setup {
        self.seats.push((name.into(), deck));
        self
    }

    /// The same seed and the same answers give the same game. Without one, each game gets a fresh
    /// seed from the system, which only [`Game::seed`] and a referee's observation tell.
    pub fn seed(self, seed: u64) -> Setup {
        Setup { seed: Some(seed), ..self }
    }

    /// Who plays first, by seat from 0. Otherwise a random player chooses (103.1).
    pub fn first(self, seat: usize) -> Setup {
        Setup { first: Some(seat), ..self }
    }

    pub(crate) fn position_read_by(self, lines: String, read: PositionReader) -> Setup {
        Setup { position: Some((lines, read)), ..self }
    }

    /// Whether the game also stops at decisions that have only one option, as at first. Skipping
    /// them is quicker, but a stop then shows the others that a player could do something.
    pub fn ask_forced(self, ask_forced: bool) -> Setup {
        Setup { skips_forced: !ask_forced, ..self }
    }

    /// Whether a player with priority is offered mana abilities, as at first. Without them, mana
    /// is made only to pay.
    pub fn offer_mana_abilities(self, offered: bool) -> Setup {
        Setup { no_floating: !offered, ..self }
    }
}

/// Why a game could not start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SetupError {
    /// There are this many players, and a game takes two to eight.
    PlayerCount(usize),
    /// There are more players than this [limit](crate::Limits::players).
    PlayerLimit(usize),
    /// Nobody has the seat that is to play first.
    NoSuchSeat(usize),
    /// A decklist names cards that the library lacks, or more than its limits allow.
    UnknownCards(Diagnostics),
    /// The lines of a position have these problems.
    Position(Diagnostics),
    /// A position says who plays and who is first, and so do seats or a first player.
    PositionAndSeats,
    /// The game failed before its first decision.
    Play(PlayError),
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SetupError::PlayerCount(n) => write!(f, "a game takes two to eight players, not {n}"),
            SetupError::PlayerLimit(most) => {
                write!(f, "there are more players than the limit of {most}")
            }
            SetupError::NoSuchSeat(seat) => {
                write!(f, "seat {seat} cannot play first: nobody has it (seats count from 0)")
            }
            SetupError::UnknownCards(problems) | SetupError::Position(problems) => problems.fmt(f),
            SetupError::PositionAndSeats => {
                f.write_str("give either a position, or seats and a first player")
            }
            SetupError::Play(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SetupError {}

impl Library {
    /// Whether a deck can be played with these cards.
    ///
    /// # Errors
    ///
    /// Every name that the library lacks, each with the nearest that it has, if one of them is
    /// outside the sideboard.
    pub fn check_deck(&self, deck: &Decklist) -> Result<(), Diagnostics> {
        self.resolve_deck(deck).map(drop)
    }

    /// The deck as a game with these cards reads it, with its [warnings](Decklist::warnings).
    ///
    /// ```
    /// let library = cardscript::Library::builder().samples(false).build()?;
    /// let deck = cardscript::Decklist::parse("deck.txt", b"40 Wastes\nSideboard\n1 Moss Ox")?;
    /// let deck = library.settle_deck(&deck)?;
    /// assert!(deck.sideboard().is_empty() && deck.warnings().len() == 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Library::check_deck`].
    pub fn settle_deck(&self, deck: &Decklist) -> Result<Decklist, Diagnostics> {
        match self.resolve_deck(deck)? {
            found if found.lacks_cards => Ok(self.resolve_among(deck, &self.card_names())?.list),
            found => Ok(found.list),
        }
    }

    pub(super) fn check_seats(&self, seats: usize) -> Result<(), SetupError> {
        match seats {
            _ if !(2..=MOST_PLAYERS).contains(&seats) => Err(SetupError::PlayerCount(seats)),
            _ if seats > self.limits().players => {
                Err(SetupError::PlayerLimit(self.limits().players))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn resolve_deck(&self, deck: &Decklist) -> Result<Resolved, Diagnostics> {
        // Listing every name is slow, and only suggestions need it.
        self.resolve_among(deck, &[]).or_else(|_| self.resolve_among(deck, &self.card_names()))
    }

    fn resolve_among(&self, deck: &Decklist, names: &[&str]) -> Result<Resolved, Diagnostics> {
        let catalog = self.catalog();
        deck.resolve(&catalog.program, |name| catalog.find_card(name), names)
    }
}

impl Game {
    /// Shuffles and deals, or lays out a position, and runs to the first decision. If any deck has a
    /// commander, everyone starts at 40 life (903.7).
    ///
    /// # Errors
    ///
    /// See [`SetupError`].
    pub fn new(library: &Library, setup: &Setup) -> Result<Game, SetupError> {
        Game::from_position(library, setup, setup.first_position(library)?)
    }

    /// The seed that it began with. It tells every shuffle, so keep it from the players.
    pub fn seed(&self) -> u64 {
        self.record().origin.position.seed
    }

    /// The same, with the cards already looked up.
    pub(crate) fn from_position(
        library: &Library,
        setup: &Setup,
        mut position: Position,
    ) -> Result<Game, SetupError> {
        library.check_seats(position.seats.len())?;
        position.seats.iter_mut().for_each(|seat| seat.name = player_name(&seat.name));
        position.seed = setup.seed.unwrap_or(position.seed);
        let asks =
            Asks { forced: !setup.skips_forced, no_floating: setup.no_floating, ..Asks::default() };
        Game::start_from(library, Origin::new(position, asks)).map_err(SetupError::Play)
    }
}

impl Setup {
    pub(crate) fn first_position(&self, library: &Library) -> Result<Position, SetupError> {
        match &self.position {
            None => self.deal(library),
            Some(_) if !self.seats.is_empty() || self.first.is_some() => {
                Err(SetupError::PositionAndSeats)
            }
            Some((lines, read)) => {
                read(lines, library.catalog(), fresh_seed()).map_err(SetupError::Position)
            }
        }
    }

    fn deal(&self, library: &Library) -> Result<Position, SetupError> {
        let Setup { seats, first, .. } = self;
        library.check_seats(seats.len())?;
        if let Some(seat) = first.filter(|seat| *seat >= seats.len()) {
            return Err(SetupError::NoSuchSeat(seat));
        }
        let mut placements = Vec::new();
        for (owner, (_, deck)) in (0..).map(PlayerId).zip(seats) {
            let deck = library.resolve_deck(deck).map_err(SetupError::UnknownCards)?;
            for (zone, cards) in [
                (Zone::Library, deck.main),
                (Zone::Outside, deck.sideboard),
                (Zone::Command, deck.commanders),
            ] {
                placements.extend(cards.into_iter().map(|card| Placement::new(card, owner, zone)));
            }
        }
        let life = if placements.iter().any(|card| card.zone == Zone::Command) { 40 } else { 20 };
        Ok(Position {
            seats: seats.iter().map(|(name, _)| Seat { name: name.clone(), life }).collect(),
            placements,
            start: None,
            first: first.map(|seat| PlayerId(seat as u8)),
            seed: fresh_seed(),
        })
    }
}
