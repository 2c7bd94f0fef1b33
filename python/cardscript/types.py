"""The shapes of the dictionaries that games give. They are the JSON of `cardscript serve`."""

from typing import Any, Literal, TypedDict

#: A seat from 0, a spectator, or a referee who sees everything.
Viewer = int | Literal["public", "all"]


class Fix(TypedDict):
    """A change that would mend a problem."""

    title: str
    safe: bool


class Diagnostic(TypedDict):
    """A problem in a file. Lines and columns count from 1."""

    code: str
    severity: str
    message: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    help: str | None
    fix: Fix | None


class DeckEntry(TypedDict):
    """One line of a decklist."""

    count: int
    name: str
    line: int


class SettledDeck(TypedDict):
    """A decklist as a game reads it. Its diagnostics are warnings."""

    main: list[DeckEntry]
    sideboard: list[DeckEntry]
    commanders: list[DeckEntry]
    diagnostics: list[Diagnostic]


class Thing(TypedDict, total=False):
    """A player by seat, or an object by id."""

    player: int
    object: int


class _Option(TypedDict):
    kind: str
    text: str


class Option(_Option, total=False):
    """One legal answer. Its `kind` says which other keys it has."""

    object: int
    player: int
    face: int
    index: int
    value: int | str
    low: int
    high: int


class Pick(TypedDict):
    """How far a choice of several things has got."""

    picked: int
    least: int
    most: int


class Decision(TypedDict):
    """A question, as the player who answers it may know it."""

    player: int
    on_behalf_of: int
    question: str
    about: Thing | None
    text: str
    source: int | None
    options: list[Option]
    default: int
    pick: Pick | None


class Outcome(TypedDict):
    """How a game ended. A draw has no winner."""

    winner: int | None


class Object(TypedDict):
    """A card, a token, a spell or an ability, as a viewer may know it."""

    id: int
    name: str | None
    card: str | None
    owner: int
    controller: int
    position: int | None
    mana_cost: str | None
    colors: list[str]
    type_line: str
    power: int | None
    toughness: int | None
    keywords: list[str]
    token: bool
    ability: bool
    tapped: bool
    face_down: bool
    phased_out: bool
    summoning_sick: bool
    damage: int
    counters: dict[str, int]
    attached_to: Thing | None
    attacking: Thing | None
    blocking: list[int] | None
    targets: list[Thing]


class Player(TypedDict):
    """A player. `hand`, `library` and `outside` hold only the cards that the viewer knows."""

    id: int
    name: str
    life: int
    has_lost: bool
    pool: str
    counters: dict[str, int]
    designations: list[str]
    hand_size: int
    hand: list[Object]
    library_size: int
    library: list[Object]
    graveyard: list[Object]
    exile: list[Object]
    command: list[Object]
    outside: list[Object]


class Observation(TypedDict):
    """A game, as a viewer may know it."""

    turn: int
    step: str
    active_player: int
    players: list[Player]
    battlefield: list[Object]
    stack: list[Object]
    decision: Decision | None
    outcome: Outcome | None
    seed: int | None


class Event(TypedDict):
    """Something that happened, with the kind and the fields that scripts watch for."""

    kind: str
    fields: dict[str, Any]
    text: str | None


class Summary(TypedDict):
    """Totals over games. Those of separate ranges add up, and the digests do so modulo 2**64."""

    games: int
    wins: list[int]
    draws: int
    turns: int
    decisions: int
    digest: int
    failures: dict[int, str]
