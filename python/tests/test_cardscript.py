import _thread
import copy
import doctest
import gc
import json
import pickle
import random
import signal
import threading
import typing
import weakref

import cardscript
import pytest
from cardscript import Deck, Game, Library, types

OX = 'card "Moss Ox" { cost {1}; type Creature - Ox; pt 2/3 }'
BROKEN = 'card "Broken" { cost {1}; type Creature - Ox; pt 1/1; flyng }'
CHARM = """
extern action luck(who: Player) -> Int
card "Charm" { cost {0}; type Instant; spell { gain_life(luck(you)) } }
"""
LUCK = "luck(Player) -> Int"
OXEN = Deck("10 Wastes\n10 Moss Ox")


def load(script=OX, **options):
    return Library(scripts={"set.card": script}, samples=False, **options)


@pytest.fixture(scope="module")
def library():
    return load()


def play(game, decisions, seed=0):
    choices = random.Random(seed)
    while game.player is not None and (decisions := decisions - 1) >= 0:
        game.answer(choices.randrange(game.option_count) if decisions % 9 else 0)
    return game


@pytest.fixture
def game(library):
    game = Game(library, {"Ann": OXEN, "Bo": OXEN}, seed=3, first=0, offer_mana_abilities=False)
    game.answer(0)
    game.answer(0)
    return play(game, 15)


def test_the_example_in_the_docstring():
    assert tuple(doctest.testmod(cardscript)) == (0, 5)


def test_diagnostics_become_an_exception_that_pickles():
    with pytest.raises(cardscript.LoadError, match="set.card:2:") as raised:
        load(f"{OX}\n{BROKEN}")
    [problem] = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (problem["code"], problem["line"]) == ("undefined-reference", 2)
    assert cardscript.check(scripts={"set.card": f"{OX}\n{BROKEN}"}, samples=False) == [problem]
    assert problem.keys() == types.Diagnostic.__annotations__.keys()


def test_a_lenient_load_keeps_the_sound_cards():
    library = load(f"{OX}\n{BROKEN}", lenient=True)
    assert "moss ox" in library and "Broken" not in library
    assert len(library.diagnostics) == 1


def test_files_are_read_as_people_save_them(tmp_path):
    (tmp_path / "my set.card").write_text(OX.replace("Moss", "Möss"), "utf-16")
    (tmp_path / "deck.txt").write_bytes("Deck\r\n20x Möss Ox\r\n".encode("cp1252"))
    game = Game(Library(tmp_path, samples=False), [Deck.read(tmp_path / "deck.txt")] * 2, first=0)
    assert game.observe(0)["players"][0]["hand"][0]["name"] == "Möss Ox"
    with pytest.raises(FileNotFoundError, match="absent"):
        Library(tmp_path / "absent")


def test_a_set_brings_in_the_sets_that_it_uses(tmp_path):
    for name, text in [("base/set.card", "value lots = 3"), ("mine/set.card", 'use "../base"')]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    (tmp_path / "mine/a.card").write_text(
        'card "A" { cost {1}; type Instant; spell { draw(lots) } }'
    )
    assert "A" in Library(tmp_path / "mine", samples=False)


def test_a_deck_takes_limits_and_keeps_them_in_a_pickle(tmp_path):
    (tmp_path / "deck.txt").write_text("2000 Wastes")
    with pytest.raises(cardscript.LoadError, match="up to 1000"):
        Deck.read(tmp_path / "deck.txt")
    deck = Deck.read(tmp_path / "deck.txt", limits={"deck_cards": 20_000})
    assert repr(pickle.loads(pickle.dumps(deck))) == repr(deck)
    with pytest.raises(cardscript.LoadError, match="at most 5 cards"):
        Deck("6 Wastes", limits={"deck_cards": 5})


def test_an_unknown_card_of_a_sideboard_is_left_out_with_a_warning(library):
    deck = Deck("20 Wastes\nSideboard\n2 Moss Ax\n1 Moss Ox")
    settled = deck.settle(library)
    assert settled["sideboard"] == [{"count": 1, "name": "Moss Ox", "line": 4}]
    with pytest.warns(cardscript.DeckWarning, match="Moss Ax") as caught:
        Game(library, [deck, OXEN])
    assert caught[0].message.diagnostics == settled["diagnostics"]
    with pytest.warns(cardscript.DeckWarning):
        cardscript.simulate(library, [deck, OXEN], games=1)


def test_checking_takes_limits():
    [problem] = cardscript.check(scripts={"set.card": OX}, samples=False, limits={"file_bytes": 8})
    assert problem["code"] == "too-large"


def test_a_game_that_cannot_start_says_why(library):
    with pytest.raises(cardscript.SetupError) as raised:
        Game(library, [OXEN, Deck("4 Moss Ax")])
    assert raised.value.diagnostics[0]["help"] == "did you mean `Moss Ox`?"
    with pytest.raises(cardscript.SetupError, match="not 1"):
        Game(library, [OXEN])
    with pytest.raises(TypeError, match="Deck"):
        Game(library, ["burn.txt", "elves.txt"])


def test_an_illegal_answer_changes_nothing(game):
    before = game.save()
    for option in (-1, game.option_count):
        with pytest.raises(cardscript.IllegalAnswer):
            game.answer(option)
    assert game.save() == before


def test_a_view_hides_and_has_the_declared_shape(game):
    seen = game.observe(game.player)
    me, rival = seen["players"][game.player], seen["players"][1 - game.player]
    assert len(me["hand"]) == me["hand_size"] and rival["hand"] == [] and rival["hand_size"] > 0
    assert seen["decision"] == game.decision and game.observe("public")["decision"] is None
    for value, shape in [
        (seen, types.Observation),
        (me, types.Player),
        (me["hand"][0], types.Object),
        (game.decision, types.Decision),
        (game.events(0)[0], types.Event),
    ]:
        assert value.keys() == typing.get_type_hints(shape).keys()
    assert game.events("all", game.event_count - 2) == game.events("all")[-2:]
    for viewer in (2, -1, "Ann", None):
        with pytest.raises(ValueError):
            game.observe(viewer)


def test_forks_are_independent_and_resampling_keeps_the_view(game):
    before, me = game.observe("all"), game.player
    for fork in (game.fork(), copy.copy(game), copy.deepcopy(game)):
        fork.resample(me, 1)
        assert fork.observe(me) == game.observe(me) and fork.observe("all") != before
        assert fork.play_out(seed=1) == fork.outcome and fork.decision is None
    assert game.observe("all") == before and game.suggest("random") < game.option_count


def test_games_and_libraries_pickle(game):
    first, second, deck = pickle.loads(pickle.dumps([game, game.fork(), OXEN]))
    assert first.library is second.library and repr(deck) == repr(OXEN)
    assert play(first, 10_000).events("all") == play(game, 10_000).events("all")


def test_a_save_names_the_cards_that_changed(game):
    with pytest.raises(cardscript.SaveError) as raised:
        Game.restore(load(OX.replace("2/3", "3/3")), game.save())
    assert raised.value.cards == ["Moss Ox"]
    assert json.loads(game.save())["version"] == 1


def lucky(who):
    return 7 + who["player"]


def test_a_host_function_is_called_and_pickled():
    game = Game(load(CHARM, functions={LUCK: lucky}), position='A hand 2 "Charm"', ask_forced=False)
    game = pickle.loads(pickle.dumps(game))
    game.answer(1)
    game.answer(0)
    assert game.observe(0)["players"][0]["life"] == 27
    with pytest.raises(cardscript.LoadError, match="supplies no function"):
        load(CHARM)


def test_what_a_host_function_raises_is_the_cause_of_a_fault():
    game = Game(
        load(CHARM, functions={LUCK: lambda who: 1 // 0}),
        position='A hand "Charm"',
        ask_forced=False,
    )
    with pytest.raises(cardscript.Fault) as raised:
        game.answer(1)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    assert (raised.value.card, raised.value.line, game.option_count) == ("Charm", 2, 2)
    assert f":{raised.value.line}:{raised.value.column})" in str(raised.value)


class Host:
    """Holds a game, whose library holds one of its methods."""

    def __init__(self):
        self.bonus = 7
        self.game = Game(
            load(CHARM, functions={LUCK: self.luck}), position='A hand 2 "Charm"', ask_forced=False
        )

    def luck(self, who):
        return self.bonus


def test_a_cycle_through_a_host_function_is_collected_once_no_game_needs_it():
    host = Host()
    game, watched = host.game.fork(), weakref.ref(host)
    del host
    gc.collect()
    game.answer(1)
    game.answer(0)
    assert game.observe(0)["players"][0]["life"] == 27
    del game
    gc.collect()
    assert watched() is None
    assert not any(isinstance(it, Host) for it in gc.get_objects())


def test_ranges_of_games_add_up(library):
    def run(games, **options):
        return cardscript.simulate(library, [OXEN] * 2, games, agents="playout", **options)

    whole, parts = run(10, threads=2), [run(4), run(6, first_game=5)]
    assert sum(whole["wins"]) + whole["draws"] == 10
    assert whole["digest"] == sum(part["digest"] for part in parts) % 2**64
    assert whole.keys() == types.Summary.__annotations__.keys()
    with pytest.raises(ValueError, match="greedy"):
        cardscript.simulate(library, [OXEN] * 2, agents=["random", "clever"])


@pytest.fixture
def heeds_ctrl_c():
    # A shell's background job inherits an ignored SIGINT, and Python then leaves it so.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("heeds_ctrl_c")
def test_a_long_run_lets_other_threads_run_and_stops_at_ctrl_c(library):
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        cardscript.simulate(library, [OXEN] * 2, 10**12, agents="random")
