//! Starts a whole game from a set-up that a scenario can repeat.

use super::super::session::Session;
use super::spell::name;
use super::{Playthrough, Rivals};
use crate::agent::Agent;
use crate::deck::Decklist;
use crate::engine::{PlayerId, Random};
use crate::host::{Library, PlayError, SetupError};
use crate::ir::CardId;
use crate::scenario::ast::{Item, Line, Scenario, Setup, Statement, Zone};
use crate::text::Span;
use std::sync::{Arc, Mutex};

const PLAYERS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

impl Playthrough {
    /// Deals a game in which the person is player A, with the first deck, and the agent plays the
    /// other decks as B, C and so on. The seed shuffles, and picks who plays first.
    ///
    /// # Errors
    ///
    /// See [`SetupError`].
    pub fn against(
        agent: Box<dyn Agent>,
        decks: &[Decklist],
        seed: u64,
        library: &Library,
    ) -> Result<Playthrough, SetupError> {
        if !(2..=PLAYERS.len()).contains(&decks.len()) {
            return Err(SetupError::PlayerCount(decks.len()));
        }
        let first = Random::new(!seed).below(decks.len());
        let mut players: Vec<_> =
            PLAYERS[..decks.len()].iter().map(|player| name(player)).collect();
        players.rotate_left(first);
        let mut setup = vec![Setup::Players(players), Setup::Deal, Setup::Seed(seed)];
        let decks: Result<Vec<_>, _> =
            decks.iter().map(|deck| library.resolve_deck(deck)).collect();
        let decks = decks.map_err(SetupError::UnknownCards)?;
        let seats = decks.len();
        let has_commander = decks.iter().any(|deck| !deck.commanders.is_empty());
        for (player, deck) in PLAYERS.iter().zip(decks) {
            setup.extend(has_commander.then(|| Setup::Life { player: name(player), life: 40 })); // 903.7
            let line = |zone, items| Setup::Zone { player: name(player), zone, items };
            setup.extend(deck.main.is_empty().then(|| line(Zone::Library, Vec::new())));
            for (zone, cards) in [
                (Zone::Command, deck.commanders),
                (Zone::Library, deck.main),
                (Zone::Sideboard, deck.sideboard),
            ] {
                setup.extend(items(&cards, library).chunks(3).map(|few| line(zone, few.to_vec())));
            }
        }
        let span = Span::default();
        let lines =
            setup.into_iter().map(|setup| Line { statement: Statement::Setup(setup), span });
        let scenario =
            Scenario { name: name(""), span, lines: lines.collect(), errors: Vec::new() };
        let mut session = Session::start(&scenario, library)
            .map_err(|failure| SetupError::Play(PlayError::Illegal(failure.diagnostic.message)))?;
        session.game.keep_trail();
        let seat = PlayerId(((seats - first) % seats) as u8);
        let rivals = Rivals { seat, agent: Arc::new(Mutex::new(agent)) };
        let mut play = Playthrough::new(session, &scenario, Some(rivals));
        play.advance().map_err(|refusal| SetupError::Play(refusal.into()))?;
        Ok(play)
    }
}

fn items(cards: &[CardId], library: &Library) -> Vec<Item> {
    let item = |copies: &[CardId]| Item {
        count: copies.len() as u32,
        card: name(&library.catalog().program[copies[0]].full_name()),
        ..Item::default()
    };
    cards.chunk_by(|a, b| a == b).map(item).collect()
}
