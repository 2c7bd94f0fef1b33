"""A tournament spread over Ray. Every pair of decks plays the games that `cardscript sim` would.

    python examples/ray_tournament.py tests/decks/*.txt --games 100

It writes a line of JSON for each pair, and then the standings to standard error.
"""

import argparse
import itertools
import json
import os
import site
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardscript import AGENTS, Deck, Library, simulate
from cardscript.types import Summary

Pair = tuple[str, str]


class Worker:
    """Holds the cards, so that a shard is only a pair of names and a range of numbers."""

    def __init__(self, library: Library, decks: dict[str, Deck], seed: int, agent: str) -> None:
        self.library, self.decks, self.seed, self.agent = library, decks, seed, agent

    def play(self, pair: Pair, first: int, games: int) -> tuple[Summary, int]:
        decks = [self.decks[name] for name in pair]
        summary = simulate(
            self.library, decks, games, seed=self.seed, agents=self.agent, first_game=first
        )
        return summary, os.getpid()


@contextmanager
def local_cluster(workers: int) -> Iterator[Any]:
    """Gives the `ray` module, with a cluster that listens on loopback and calls nobody.

    To use a cluster of your own instead, call `ray.init(address=...)`.
    """
    with tempfile.TemporaryDirectory() as home:
        # Even with usage reports off, Ray asks the clouds' metadata addresses where it is running,
        # unless this file in the home folder tells it.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        os.environ.update(
            HOME=home,
            USERPROFILE=home,
            PYTHONUSERBASE=site.getuserbase(),
            RAY_USAGE_STATS_ENABLED="0",
            # On any system, this keeps Ray from trading loopback for an outward address.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        )
        import ray  # It reads those variables as it is imported.

        ray.init(
            address="local",
            num_cpus=workers,
            num_gpus=0,
            resources={"TPU": 0},  # Looking into a TPU also asks a metadata address.
            include_dashboard=False,
            object_store_memory=200 << 20,
            _node_ip_address="127.0.0.1",
        )
        try:
            yield ray
        finally:
            ray.shutdown()


def play_shards(ray: Any, options: argparse.Namespace) -> dict[Pair, list[Summary]]:
    decks = {path: Deck.read(path) for path in options.decks}
    # Ray warns that a worker cannot restart once this is out of scope; it is held to the end.
    library = ray.put(Library(*options.cards))
    # A shard gives the same result wherever and however often it runs, so Ray may retry it.
    remote = ray.remote(num_cpus=1, max_restarts=3, max_task_retries=3)(Worker)
    workers = [
        remote.remote(library, decks, options.seed, options.agent) for _ in range(options.workers)
    ]
    pairs = list(itertools.combinations(decks, 2))
    shards = itertools.product(pairs, range(1, options.games + 1, options.shard))
    running = {
        worker.play.remote(pair, first, min(options.shard, options.games + 1 - first)): pair
        for worker, (pair, first) in zip(itertools.cycle(workers), shards)
    }
    if options.kill_worker:
        own = list(running)[:: options.workers]
        ray.wait(own, num_returns=max(1, len(own) // 3))
        ray.kill(workers[0], no_restart=False)
    played = ray.get(list(running))
    print(f"Processes that played: {len({process for _, process in played})}", file=sys.stderr)
    results: dict[Pair, list[Summary]] = {pair: [] for pair in pairs}
    for pair, (summary, _) in zip(running.values(), played, strict=True):
        results[pair].append(summary)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description="Play every pair of decks on a Ray cluster.")
    parser.add_argument("decks", nargs="+")
    parser.add_argument("--cards", action="append", default=[], help="also load these scripts")
    parser.add_argument("--games", type=int, default=100, help="for each pair")
    parser.add_argument("--shard", type=int, default=25, help="games in one task")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--agent", choices=AGENTS, default="playout")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--kill-worker", action="store_true", help="kill one midway, as a test")
    options = parser.parse_args()
    if min(options.games, options.shard, options.workers) < 1 or len(set(options.decks)) < 2:
        parser.error("a tournament needs two decks, and every number must be at least 1")
    with local_cluster(options.workers) as ray:
        results = play_shards(ray, options)
    standings: Counter[str] = Counter()
    for pair, shards in results.items():
        wins = [sum(shard["wins"][seat] for shard in shards) for seat in (0, 1)]
        standings.update(dict(zip(pair, wins, strict=True)))
        total = {
            "decks": pair,
            "wins": wins,
            "draws": sum(shard["draws"] for shard in shards),
            "errors": sum(len(shard["failures"]) for shard in shards),
            "turns": sum(shard["turns"] for shard in shards),
            "decisions": sum(shard["decisions"] for shard in shards),
            "digest": f"{sum(shard['digest'] for shard in shards) % 2**64:016x}",
        }
        print(json.dumps(total))
    for deck, won in standings.most_common():
        print(f"{won:6}  {deck}", file=sys.stderr)


if __name__ == "__main__":
    main()
