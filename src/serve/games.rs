//! The `game.` methods.

use super::failure::{Code, Failure};
use super::{Reply, Server};
use crate::{AGENT_NAMES, Decklist, Game, PlayError, PlayerId, Setup, Viewer, agent_by_name};
use serde_json::{Value as Json, json};

params! {
    Start {
        #[serde(default)] library: u64,
        #[serde(default)] players: Vec<Seat>,
        position: Option<String>,
        seed: Option<u64>,
        first: Option<usize>,
        ask_forced: Option<bool>,
        offer_mana_abilities: Option<bool>
    }
    Seat { name: String, deck: String }
    Which { game: u64 }
    Answer { game: u64, option: usize, player: Option<usize> }
    Concede { game: u64, player: usize }
    Observe { game: u64, viewer: Json }
    Events { game: u64, viewer: Json, #[serde(default)] since: usize }
    Suggest { game: u64, agent: Option<String>, #[serde(default)] seed: u64 }
    Resample { game: u64, player: usize, seed: u64 }
    Restore { #[serde(default)] library: u64, save: String }
}

fn player(game: &Game, seat: usize) -> Result<PlayerId, Failure> {
    let player = game.players().nth(seat).map(|player| player.id());
    player.ok_or_else(|| Failure::new(Code::NotFound, format!("nobody has seat {seat}")))
}

fn viewer(game: &Game, viewer: &Json) -> Result<Viewer, Failure> {
    match (viewer.as_u64(), viewer.as_str()) {
        (Some(seat), _) => Ok(player(game, seat.try_into().unwrap_or(usize::MAX))?.into()),
        (_, Some("public")) => Ok(Viewer::Public),
        (_, Some("all")) => Ok(Viewer::All),
        _ => Err(Failure::new(Code::Params, r#"viewer: expected a seat, "public" or "all""#)),
    }
}

fn status(number: u64, game: &Game) -> Json {
    json!({
        "game": number,
        "decision": game.seen_decision(),
        "outcome": game.outcome(),
        "event_count": game.event_count(),
    })
}

impl Server {
    fn hold(&mut self, game: Game) -> Reply {
        Ok(status(self.games.add(game.clone()), &game))
    }

    /// Works on a fork, so that not even a panic can harm the game.
    fn change(&mut self, number: u64, act: impl FnOnce(&mut Game) -> Result<(), Failure>) -> Reply {
        let mut game = self.games.get(number)?.clone();
        act(&mut game)?;
        let status = status(number, &game);
        self.games.held.insert(number, game);
        Ok(status)
    }

    pub(super) fn start(&mut self, start: Start) -> Reply {
        let mut setup = Setup::new()
            .ask_forced(start.ask_forced.unwrap_or(true))
            .offer_mana_abilities(start.offer_mana_abilities.unwrap_or(true));
        let library = self.libraries.get(start.library)?;
        let limits = library.limits();
        let mut warnings: Vec<Json> = Vec::new();
        for Seat { name, deck } in start.players {
            let deck = Decklist::parse_within(&format!("{name}'s deck"), deck.as_bytes(), limits);
            let deck = deck.and_then(|deck| library.settle_deck(&deck));
            let deck = deck.map_err(|it| Failure::of(Code::Setup, &it))?;
            if let Json::Array(found) = json!(deck.warnings()) {
                warnings.extend(found);
            }
            setup = setup.seat(name, deck);
        }
        setup = start.position.into_iter().fold(setup, Setup::position);
        setup = start.seed.into_iter().fold(setup, Setup::seed);
        setup = start.first.into_iter().fold(setup, Setup::first);
        let mut status = self.hold(Game::new(library, &setup)?)?;
        status["diagnostics"] = Json::Array(warnings);
        Ok(status)
    }

    pub(super) fn status_of(&self, Which { game }: Which) -> Reply {
        Ok(status(game, self.games.get(game)?))
    }

    pub(super) fn answer(&mut self, Answer { game, option, player }: Answer) -> Reply {
        self.change(game, |game| {
            let asked = game.decision().ok_or(PlayError::GameOver)?.player.seat();
            if let Some(other) = player.filter(|player| *player != asked) {
                return Err(Failure::new(
                    Code::Illegal,
                    format!("seat {other} is not being asked"),
                ));
            }
            Ok(game.answer(option)?)
        })
    }

    pub(super) fn concede(&mut self, Concede { game, player: seat }: Concede) -> Reply {
        self.change(game, |game| Ok(game.concede(player(game, seat)?)?))
    }

    pub(super) fn resample(&mut self, Resample { game, player: seat, seed }: Resample) -> Reply {
        self.change(game, |game| Ok(game.resample(player(game, seat)?, seed)?))
    }

    pub(super) fn observe(&self, params: Observe) -> Reply {
        let game = self.games.get(params.game)?;
        Ok(json!(game.observe(viewer(game, &params.viewer)?)))
    }

    pub(super) fn events(&self, params: Events) -> Reply {
        let game = self.games.get(params.game)?;
        let events = game.events(viewer(game, &params.viewer)?, params.since);
        Ok(json!({ "events": events, "event_count": game.event_count() }))
    }

    pub(super) fn suggest(&self, Suggest { game, agent, seed }: Suggest) -> Reply {
        let game = self.games.get(game)?;
        game.decision().ok_or(PlayError::GameOver)?;
        let name = agent.as_deref().unwrap_or(AGENT_NAMES[0]);
        let mut agent = agent_by_name(name, seed).ok_or_else(|| {
            let known = AGENT_NAMES.join(", ");
            Failure::new(Code::NotFound, format!("there is no agent {name:?}; there are {known}"))
        })?;
        Ok(json!({ "option": agent.choose(game) }))
    }

    pub(super) fn fork(&mut self, Which { game }: Which) -> Reply {
        self.hold(self.games.get(game)?.clone())
    }

    pub(super) fn save(&self, Which { game }: Which) -> Reply {
        Ok(json!({ "save": self.games.get(game)?.save()? }))
    }

    pub(super) fn restore(&mut self, Restore { library, save }: Restore) -> Reply {
        let game = Game::restore(self.libraries.get(library)?, save)?;
        let notice = json!(game.restore_notice());
        let mut result = self.hold(game)?;
        result["notice"] = notice;
        Ok(result)
    }

    pub(super) fn drop_game(&mut self, Which { game }: Which) -> Reply {
        self.games.remove(game)
    }
}
