"""Load Magic: The Gathering cards from scripts, and play them by the rules.

>>> library = Library()
>>> deck = Deck("20 Mountain\\n20 Lightning Bolt")
>>> game = Game(library, {"Ann": deck, "Bo": deck}, seed=7)
>>> while (decision := game.decision) is not None:
...     game.answer(decision["default"])
>>> game.outcome is not None
True
"""

from . import types
from ._errors import DeckWarning, Error, Fault, IllegalAnswer, LoadError, SaveError, SetupError
from ._native import AGENTS, Deck, Game, Library, __version__, check, simulate

__all__ = [
    "AGENTS",
    "Deck",
    "DeckWarning",
    "Error",
    "Fault",
    "Game",
    "IllegalAnswer",
    "Library",
    "LoadError",
    "SaveError",
    "SetupError",
    "__version__",
    "check",
    "simulate",
    "types",
]
