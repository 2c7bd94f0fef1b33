"""The exceptions. Their details are attributes, which a pickle keeps."""

from collections.abc import Sequence

from .types import Diagnostic


class Error(Exception):
    """The base of this package's exceptions."""


class LoadError(Error):
    """A script, a bundle or a decklist has errors."""

    diagnostics: Sequence[Diagnostic] = ()


class SetupError(Error):
    """A game cannot start as asked."""

    diagnostics: Sequence[Diagnostic] = ()


class DeckWarning(UserWarning):
    """A decklist can be read in two ways, or an unknown card is left out of its sideboard."""

    diagnostics: Sequence[Diagnostic] = ()


class IllegalAnswer(Error):
    """The answer is not offered, or the game is over. The game is unchanged."""


class Fault(Error):
    """A budget ran out, or a host's function failed. The game is unchanged."""

    card: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class SaveError(Error):
    """A save cannot be restored. `cards` names those that are missing or have changed."""

    cards: Sequence[str] = ()
