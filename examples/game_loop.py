"""A game loop: a simple policy in Python plays Ann, and a built-in agent plays Bo."""

from cardscript import Deck, Game, Library
from cardscript.types import Decision

SCRIPT = """
card "Cinder Imp" {
  cost {R}
  type Creature - Imp
  pt 1/1

  haste
  when dies(this) { deal(this, 2, target(any)) }
}
"""


def choose(decision: Decision) -> int:
    """Plays whatever it can, and aims everything at the other player."""
    for index, option in enumerate(decision["options"]):
        if option["kind"] in ("play", "cast") or option.get("player") == 1:
            return index
    return decision["default"]


def main() -> None:
    library = Library(scripts={"imp.card": SCRIPT})
    deck = Deck("20 Mountain\n20 Cinder Imp")
    game = Game(library, {"Ann": deck, "Bo": deck}, seed=7, first=0)
    told = 0
    while (decision := game.decision) is not None:
        game.answer(choose(decision) if decision["player"] == 0 else game.suggest("playout", told))
        for event in game.events(0, since=told):
            if event["text"]:
                print(event["text"])
        told = game.event_count
    print("Life:", {player["name"]: player["life"] for player in game.observe(0)["players"]})


if __name__ == "__main__":
    main()
