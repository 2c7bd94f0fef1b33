use crate::convert::{Any, items, text_or_bytes, to_python};
use crate::deck::Deck;
use crate::errors;
use crate::library::Library;
use crate::simulate::agent_named;
use cardscript::{PlayError, PlayerId, Setup, Viewer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;
use pyo3::{PyTraverseError, PyVisit};

/// How many decisions `play_out` makes between two looks for Ctrl-C.
const DECISIONS_AT_ONCE: usize = 500;
/// Where `play_out` gives up, as `cardscript::Game::play` does.
const MOST_DECISIONS: usize = 200_000;

/// A game that stops at each decision. Players are seats, from 0.
///
/// It starts from `decks` in turn order, which may be a mapping from the players' names, or from a
/// `position`: the set-up lines of a scenario. The same seed and answers give the same game.
#[pyclass(module = "cardscript")]
pub struct Game {
    game: cardscript::Game,
    /// The cards that it is played with.
    #[pyo3(get)]
    library: Py<Library>,
}

impl Game {
    fn seat(&self, seat: usize) -> PyResult<PlayerId> {
        let player = self.game.players().nth(seat).map(|player| player.id());
        player.ok_or_else(|| PyValueError::new_err(format!("nobody has seat {seat}")))
    }

    fn viewer(&self, viewer: &Any<'_>) -> PyResult<Viewer> {
        match (viewer.extract::<usize>(), viewer.extract::<&str>()) {
            (Ok(seat), _) => Ok(self.seat(seat)?.into()),
            (_, Ok("public")) => Ok(Viewer::Public),
            (_, Ok("all")) => Ok(Viewer::All),
            _ => Err(PyValueError::new_err(r#"a viewer is a seat, "public" or "all""#)),
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (
        library, decks = None, *, position = None, seed = None, first = None, ask_forced = true,
        offer_mana_abilities = true
    ))]
    fn new(
        library: Py<Library>,
        decks: Option<&Any<'_>>,
        position: Option<String>,
        seed: Option<u64>,
        first: Option<usize>,
        ask_forced: bool,
        offer_mana_abilities: bool,
    ) -> PyResult<Game> {
        let mut setup =
            Setup::new().ask_forced(ask_forced).offer_mana_abilities(offer_mana_abilities);
        let seats = match decks {
            Some(decks) if decks.cast::<PyMapping>().is_err() => {
                ('A'..).map(String::from).zip(decks.extract::<Vec<Any>>()?).collect()
            }
            _ => items(decks.and_then(|decks| decks.cast().ok()))?,
        };
        for (name, deck) in seats {
            let list = deck.cast::<Deck>()?.get().for_game(deck.py(), &library.get().cards)?;
            setup = setup.seat(name, list);
        }
        setup = position.into_iter().fold(setup, Setup::position);
        setup = seed.into_iter().fold(setup, Setup::seed);
        setup = first.into_iter().fold(setup, Setup::first);
        let game = cardscript::Game::new(&library.get().cards, &setup).map_err(errors::setup)?;
        Ok(Game { game, library })
    }

    /// The game that `save` wrote. The library needs that game's cards as they were.
    #[staticmethod]
    fn restore(py: Python<'_>, library: Py<Library>, save: &Any<'_>) -> PyResult<Game> {
        let (cards, save) = (&library.get().cards, text_or_bytes(save)?);
        let game = py.detach(|| cardscript::Game::restore(cards, save)).map_err(errors::save)?;
        if let Some(notice) = game.restore_notice() {
            py.import("warnings")?.call_method1("warn", (notice,))?;
        }
        Ok(Game { game, library })
    }

    /// The seed that it began with. It tells every shuffle, so keep it from the players.
    #[getter]
    fn seed(&self) -> u64 {
        self.game.seed()
    }

    /// The game as JSON text, which shows every hidden card.
    fn save(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.game.save()).map_err(errors::save)
    }

    /// The seat that must decide, or `None` if the game is over.
    #[getter]
    fn player(&self) -> Option<usize> {
        self.game.decision().map(|open| open.player.seat())
    }

    /// How many options the open decision has. It is much quicker than `decision`.
    #[getter]
    fn option_count(&self) -> usize {
        self.game.decision().map_or(0, |open| open.options.len())
    }

    /// The open decision as its player may know it, or `None` if the game is over.
    #[getter]
    fn decision<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_python(py, &self.game.seen_decision())
    }

    /// How the game ended, or `None` if it goes on.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_python(py, &self.game.outcome())
    }

    /// How many events there have been.
    #[getter]
    fn event_count(&self) -> usize {
        self.game.event_count()
    }

    /// Takes an option by its index, and runs to the next decision.
    fn answer(&mut self, option: i64) -> PyResult<()> {
        let negative = |_| PlayError::Illegal(format!("option {option} is not offered"));
        let option = usize::try_from(option).map_err(negative);
        option.and_then(|option| self.game.answer(option)).map_err(errors::play)
    }

    /// A player concedes.
    fn concede(&mut self, player: usize) -> PyResult<()> {
        self.game.concede(self.seat(player)?).map_err(errors::play)
    }

    /// The position as a viewer may know it: a seat, `"public"` or `"all"`.
    fn observe<'py>(&self, viewer: &Any<'py>) -> PyResult<Any<'py>> {
        to_python(viewer.py(), &self.game.observe(self.viewer(viewer)?))
    }

    /// The events after the first `since`, as a viewer may know them.
    #[pyo3(signature = (viewer, since = 0))]
    fn events<'py>(&self, viewer: &Any<'py>, since: usize) -> PyResult<Any<'py>> {
        to_python(viewer.py(), &self.game.events(self.viewer(viewer)?, since))
    }

    /// The option that one of `AGENTS` would take.
    #[pyo3(signature = (agent = "greedy", seed = 0))]
    fn suggest(&self, py: Python<'_>, agent: &str, seed: u64) -> PyResult<usize> {
        self.game.decision().ok_or_else(|| errors::play(PlayError::GameOver))?;
        let mut agent = agent_named(agent, seed)?;
        Ok(py.detach(|| agent.choose(&self.game)))
    }

    /// Has one of `AGENTS` play every seat to the end, and gives the outcome.
    #[pyo3(signature = (agent = "playout", seed = 0))]
    fn play_out<'py>(&mut self, py: Python<'py>, agent: &str, seed: u64) -> PyResult<Any<'py>> {
        let (mut agent, game) = (agent_named(agent, seed)?, &mut self.game);
        let mut made = 0;
        while game.decision().is_some() {
            if made >= MOST_DECISIONS {
                return Err(errors::endless(made));
            }
            made += DECISIONS_AT_ONCE;
            let play = |_| match game.decision() {
                Some(_) => game.answer(agent.choose(game)),
                None => Ok(()),
            };
            py.detach(|| (0..DECISIONS_AT_ONCE).try_for_each(play)).map_err(errors::play)?;
            py.check_signals()?;
        }
        self.outcome(py)
    }

    /// Deals afresh the cards that a player does not know. Do it to a fork, for search.
    fn resample(&mut self, player: usize, seed: u64) -> PyResult<()> {
        self.game.resample(self.seat(player)?, seed).map_err(errors::play)
    }

    /// An independent copy, which costs the same at any size.
    fn fork(&self, py: Python<'_>) -> Game {
        Game { game: self.game.clone(), library: self.library.clone_ref(py) }
    }

    fn __copy__(&self, py: Python<'_>) -> Game {
        self.fork(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__(&self, memo: &Any<'_>) -> Game {
        self.fork(memo.py())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (Py<Library>, String))> {
        let restore = py.get_type::<Game>().getattr("restore")?;
        Ok((restore, (self.library.clone_ref(py), self.save(py)?)))
    }

    // It needs no `__clear__`: any cycle through a game also goes through its library.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.library)
    }

    fn __repr__(&self) -> String {
        let prompt = self.game.prompt().unwrap_or_else(|| "over".to_owned());
        format!("<Game in turn {}: {prompt}>", self.game.turn())
    }
}
