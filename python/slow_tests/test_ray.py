"""Needs Ray, and the path of the command in `CARDSCRIPT`. `.ci/slow ray` sees to both."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DECKS = sorted(map(str, (ROOT / "tests/decks").glob("*.txt")))
GAMES = ["--games", "10", "--seed", "3", "--agent", "playout"]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stderr
    return done


@functools.cache
def sim(*decks):
    return json.loads(
        run(os.environ["CARDSCRIPT"], "sim", *decks, *GAMES, "--format", "json").stdout
    )


@pytest.mark.parametrize(("flags", "processes"), [([], 2), (["--kill-worker"], 3)])
def test_a_tournament_on_ray_gives_the_results_of_sim(flags, processes):
    example = ROOT / "examples/ray_tournament.py"
    done = run(sys.executable, example, *DECKS, *GAMES, "--shard", "4", *flags)
    pairs = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    assert len(pairs) == 36 and f"Processes that played: {processes}" in done.stderr
    for pair in pairs:
        assert pair.items() <= sim(*pair["decks"]).items()
