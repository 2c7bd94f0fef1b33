"""Tries each limit of docs/limits.md, and each kind of job at ten times its usual size.

Run it on Linux, as `python3 benches/limits.py target/release/cardscript`. It prints two Markdown
tables, and exits with 1 if any run crashes, meets a cap or does not say what it should.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20
# RLIMIT_AS would count all that the allocator reserves. This still counts each thread's stack.
CAPS = {resource.RLIMIT_DATA: 2048 * MIB, resource.RLIMIT_CPU: 10, resource.RLIMIT_CORE: 0}
# Less than this above start-up is noise, and gives no ratio.
NOISE_MS, NOISE_MIB = 3, 2
OX = 'card "Ox" { cost {1}; type Creature - Ox; pt 1/1 }\n'


class Call(NamedTuple):
    arguments: list[str]
    stdin: str = os.devnull


class Run(NamedTuple):
    status: int
    ms: float
    mib: float
    output: str


def put(suffix: str, text: str, size: int = 0) -> str:
    """Writes a file in a new folder, and pads it to `size` with a hole that takes no disk."""
    path = Path(tempfile.mkdtemp(dir="."), "input" + suffix)
    os.truncate(path, max(size, path.write_bytes(text.encode())))
    return str(path)


def cap() -> None:
    for kind, most in CAPS.items():
        resource.setrlimit(kind, (most, most))
    # The number of threads, and so of stacks, must not depend on the machine.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def run(command: Path, call: Call) -> Run:
    """A child's peak memory starts from this process's size, so inputs stay on disk."""
    with open(call.stdin, "rb") as stdin, tempfile.TemporaryFile(dir=".") as out:
        line = [str(command), *call.arguments]
        # This process has no threads, so `preexec_fn` is safe.
        child = subprocess.Popen(line, stdin=stdin, stdout=out, stderr=out, preexec_fn=cap)  # noqa: PLW1509
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        size = out.tell()
        out.seek(0)
        output = out.read(MIB)
        out.seek(max(out.tell(), size - MIB))
        text = (output + out.read()).decode(errors="replace")
    return Run(
        child.returncode, 1000 * (used.ru_utime + used.ru_stime), used.ru_maxrss / 1024, text
    )


def each(count: int, pattern: str, between: str = "") -> str:
    """Copies of a pattern, with `$` for the copy's number and `^` for the next one's."""
    copies = (pattern.replace("$", str(at)).replace("^", str(at + 1)) for at in range(count))
    return between.join(copies)


def card(lines: str, name: str = "It") -> str:
    return f'card "{name}" {{\ncost {{0}}\n{lines}\n}}\n'


def check(script: str) -> Call:
    return Call(["check", "--no-samples", put(".card", script)])


def test(script: str, lines: str, copies: int = 1) -> Call:
    text = each(copies, 'scenario "$" {\n' + lines.replace("; ", "\n") + "\n}\n")
    files = [put(".card", OX + script), put(".scenario", text)]
    return Call(["test", "--no-samples", "--format=json", *files])


def cast(body: str, ability: str = "", copies: int = 1, then: str = "") -> Call:
    """Casts a spell, beside an Ox and some artifacts that have an ability."""
    script = card(f"type Sorcery; link f: Filter; spell {{ {body} }}")
    lines = f'A battlefield "Ox", {copies} "Idol"; A hand "It"; A casts "It"; resolve; {then}'
    return test(script + card(f"type Artifact\n{ability}", "Idol"), lines)


def sim(deck: str, script: str = "", *flags: str, games: int = 1) -> Call:
    cards = ["--no-samples", "--cards", put(".card", OX + script)]
    return Call(["sim", f"--games={games}", *cards, *flags, *[put(".txt", deck)] * 2])


def request(method: str, **params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n"


def serve(lines: str, size: int = 0) -> Call:
    return Call(["serve", "--no-samples", "--cards", put(".card", OX)], put(".json", lines, size))


def answers(count: int) -> str:
    """A game in which both players only draw, discard and pass."""
    position = 'A library 2000 "Ox"\nB library 2000 "Ox"'
    start = request("game.new", position=position, ask_forced=True)
    return start + request("game.answer", game=0, option=0) * count


def restore(command: Path, count: int, **changes: object) -> Call:
    reply = run(command, serve(answers(count) + request("game.save", game=0))).output
    save = json.loads(json.loads(reply.splitlines()[-1])["result"]["save"])
    return serve(request("game.restore", save=json.dumps(save | changes)))


def imports(suffix: str, text: str) -> Call:
    return Call(["import", "--no-samples", "-o", "scripts", put(suffix, text)])


def lsp(text: str) -> Call:
    document = {"uri": Path(put(".card", text)).resolve().as_uri()}
    opened, asked = document | {"version": 1, "text": text}, {"textDocument": document}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        {"id": 2, "method": "textDocument/documentSymbol", "params": asked},
        {"id": 3, "method": "textDocument/semanticTokens/full", "params": asked},
        {"id": 4, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = (json.dumps(message | {"jsonrpc": "2.0"}) for message in messages)
    frames = (f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    return Call(["lsp"], put(".lsp", "".join(frames)))


def refusals(command: Path) -> Iterator[tuple[str, Call, str]]:
    """Each input past a limit, and a pattern for what the command must say."""
    large, deep = r"larger than the limit of \d+ MiB", "nested or chained too deeply"
    yield "A script of 129 MiB", Call(["check", put(".card", "", 129 * MIB)]), large
    yield "A scenario file of 129 MiB", Call(["test", put(".scenario", "", 129 * MIB)]), large
    yield "A decklist of 129 MiB", Call(["sim", *[put(".txt", "", 129 * MIB)] * 2]), large
    yield "A bundle of 2 GiB", Call(["build", "-o-", put(".bundle", "", 2048 * MIB)]), large
    yield "100,000 brackets", check(f"value v = {'(' * 10**5}1{')' * 10**5}"), deep
    yield "100,000 operators", check("value v = 1" + " + 1" * 10**5), deep
    script = each(10_000, "value v$ = v^ + 1\n") + "value v10000 = 1"
    yield "A chain of 10,000 definitions", check(script), "more than 64 deep"
    script = each(60, "action a$() { a^(); a^() }\n") + "action a60() { draw(1) }"
    yield "An action that doubles 60 times", check(script), "too large, once all.*"
    script = each(60, "keyword k$ { k^; k^ }\n") + "keyword k60 { flying }"
    yield "A keyword that doubles 60 times", check(script), "too large, once all.*"
    yield "A definition that uses itself", check("value v = v + 1"), "uses itself"
    yield "17 parameters", check(f"value v({each(17, 'p$: Int', ',')}) = 1"), "at most 16.*"
    yield "A number of 1,000 digits", check("value v = " + "9" * 1000), "number is too large"
    yield "70,000 counters", check(f"counters {{ {each(70_000, 'c$', ',')} }}"), "too many.*"
    yield "70,000 events", check(each(70_000, "event e$(what: Object)\n")), "too many.*"
    yield "20,000 mistakes", check(each(20_000, "value v$ = flyng\n")), "and 19000 more"
    yield "9 players", sim("60 Ox", "", *[put(".txt", "60 Ox")] * 7), "two to eight players"
    yield "11,000 cards in a deck", sim("1000 Ox\n" * 11), "at most 10000 cards"
    yield "1,001 copies on a line", sim("1001 Ox"), "a whole number up to 1000"
    yield "A decklist of a million lines", sim("1 Ox\n" * 10**6), "at most 100000 lines"
    yield "1,025 threads", sim("60 Ox", "", "--threads=1025"), "1025 is not in.*"
    yield "10,001 cards in an item", test("", 'A hand 10001 "Ox"'), "the most allowed is 10000"
    yield "60,000 cards in a scenario", test("", 'A hand 10000 "Ox"; ' * 6), "at most 50000 cards"
    yield "A request of 17 MiB", serve("", 17 * MIB), r"longer than the limit of \d+ bytes"
    yield "JSON 100,000 deep", serve("[" * 10**5), "recursion limit exceeded"
    yield "A batch of 10,001", serve(json.dumps([{}] * 10_001)), "at most 10000 requests"
    placed = [{"count": 10**12, "card": "Ox", "owner": 0, "zone": "hand"}]
    yield "A save of a trillion cards", restore(command, 0, placed=placed), r"at most \d+ objects"
    moves = [{"resample": seat, "seed": 1} for seat in (0, 1)] * 10_000
    call = restore(command, 0, placed=[], moves=moves)
    yield "A save that only resamples", call, "more than 100 times"
    header = f"Content-Length: {129 * MIB}\r\n\r\n"
    yield "129 MiB to `lsp`", Call(["lsp"], put(".lsp", header, 130 * MIB)), large
    call = Call(["play", put(".scenario", 'scenario "a" {\n}')], put(".txt", "", 2 * MIB))
    yield "A line of 2 MiB to `play`", call, "longer than the limit of 1 MiB"
    yield "A JSON value of 9 MiB", imports(".json", f'[{{"a":"{"a" * 9 * MIB}"}}]'), "over 8 MiB"
    yield "35 MiB of plain card data", imports(".txt", "Ox {1}\n" * 5 * MIB), "ends at 32 MiB"
    call = imports(".txt", "Ox\nSorcery\n" + "Draw a card. " * 1600)
    yield "Rules text of 20,000 bytes", call, "over 16000 bytes"
    for name, body, says in [
        ("An endless loop", "while true { }", "more work"),
        ("Endless tokens", "while true { sacrifice(create(Treasure)) }", "more objects"),
        ("Copies of copies", "while true { for x in all(Ox) { create(copy_of(x)) } }", "more perm"),
        ("A filter that calls itself", "f = creature [it is f]; tap(all(f))", "called each other"),
        ("Filters inside filters", "var g: Filter = red; while true { g = !g }", "more blocks"),
    ]:
        yield name, cast(body), says + ".*? allows"
    call = cast("create(Treasure)", "replace creates(you) { event.amount *= 2 }", 100)
    yield "100 token doublers", call, "more permanents.*? allows"
    call = cast("gain_life(1)", "when immediately gains_life(you) { gain_life(1) }")
    yield "Events that cause themselves", call, "events caused events.*? allows"
    call = cast("gain_life(1)", "when gains_life(you) { gain_life(1) }", 1, "expect A playing")
    yield "An endless trigger, which is a draw", call, "A has lost"
    double = "for it in all(creature) { pump(it, it.power/0) until end_of_turn }; "
    yield "A power doubled 100 times", cast(double * 100, then='expect "Ox" is 1/1'), str(2**63 - 1)
    ends = r"not ended after \d+ decisions|more \w+ .*? allows"
    script = card("type Land; static { forbid(loses_game(you)) }; special {0} { untap(this) }")
    yield "A game that nobody can lose", sim("60 It", script, "--agent=random"), ends
    script = card("type Sorcery; spell { while true { may gain_life(1) } }")
    for agent in ("random", "greedy"):
        yield f"A loop that asks `{agent}` for ever", sim("60 It", script, "--agent", agent), ends


def jobs(command: Path) -> Iterator[tuple[str, int, Callable[[int], Call]]]:
    """Each kind of job, its usual size, and how to call for one of any size."""
    line = "when dies(other creature) { gain_life($) }\n"
    ox = card(f"type Creature - Ox; pt 1/1; flying\n{line}activated {{2}} {{ draw(1) }}", "Ox $")
    printed = "Ox $ {1}{G}\nCreature - Ox\nFlying\nWhen Ox $ dies, you gain $ life.\n2/3\n\n"
    plays = 'A battlefield "Wastes"; A hand "Ox"; A casts "Ox"; resolve; expect "Ox" is 1/1'
    sweep = card("type Sorcery; spell { deal(this, 1, all(creature)) }")
    swept = 'A battlefield {0} "Ox"; A hand "It"; A casts "It"; resolve; expect A graveyard {1}'

    def attack(n: int) -> Call:
        oxen = each(n, '"Ox"', ", ")
        return test("", f'A battlefield {n} "Ox"; A attacks B with {oxen}; go to end', 10)

    def decks(n: int) -> Call:
        start = request("game.new", players=[{"name": it, "deck": "1 Ox\n" * n} for it in "AB"])
        return serve("".join(start + request("game.drop", game=at) for at in range(200)))

    def bundle(n: int) -> Call:
        run(command, Call(["build", "-o", name := put(".bundle", ""), put(".card", each(n, ox))]))
        return Call(["text", "--no-samples", "--cards", name, "Ox 0"])

    yield "`check`: cards", 3000, lambda n: check(each(n, ox))
    yield "`check`: abilities of a card", 500, lambda n: check(card("type Land\n" + each(n, line)))
    yield "`build`: cards", 3000, lambda n: Call(["build", "-o-", put(".card", each(n, ox))])
    yield "Loading a bundle: cards", 3000, bundle
    yield "`test`: scenarios", 1000, lambda n: test("", plays, n)
    yield "50 boards swept: creatures", 100, lambda n: test(sweep, swept.format(n, n + 1), 50)
    yield "10 attacks: creatures", 30, attack
    yield "400 decklists: lines", 100, decks
    yield "100 games: rounds", 90, lambda n: sim(f"{n + 7} Ox", "", "--agent=playout", games=100)
    yield "Restoring a save: answers", 3000, lambda n: restore(command, n)
    yield "`serve`: requests", 5000, lambda n: serve(answers(n))
    yield "`import`: cards", 500, lambda n: imports(".txt", each(n, printed))
    yield "`lsp`: cards of a document", 300, lambda n: lsp(each(n, ox))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def failure(done: Run) -> str:
    print(done.output[:1000], file=sys.stderr)
    return f"**FAILED** with status {done.status}"


def try_refusal(command: Path, name: str, call: Call, pattern: str) -> bool:
    done = run(command, call)
    said = done.status in (0, 1, 2) and re.search(pattern, done.output)
    row(name, said[0] if said else failure(done), f"{done.ms:.0f}", f"{done.mib:.0f}")
    return bool(said)


def growth(start: float, usual: float, large: float, noise: float) -> list[str]:
    usual, large = max(usual - start, 0), max(large - start, 0)
    return [f"{usual:.0f}", f"{large:.0f}", f"{large / usual:.1f}" if usual >= noise else "n/a"]


def try_job(command: Path, name: str, usual: int, call_for: Callable[[int], Call]) -> bool:
    """A job of size 1 stands for start-up. The least of three runs is the least disturbed."""
    runs = [[run(command, it) for _ in range(3)] for it in map(call_for, (1, usual, 10 * usual))]
    if failed := [it for some in runs for it in some if it.status or '"error":' in it.output]:
        row(name, failure(failed[0]))
        return False
    t0, t1, t10 = (min(it.ms for it in some) for some in runs)
    m0, m1, m10 = (min(it.mib for it in some) for some in runs)
    row(name, f"{usual:,}", *growth(t0, t1, t10, NOISE_MS), *growth(m0, m1, m10, NOISE_MIB))
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the path of `cardscript`")
    command = parser.parse_args().command.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| Input | Says | ms | Peak MiB |\n|---|---|--:|--:|")
        passed = [try_refusal(command, *case) for case in refusals(command)]
        print("\n| Job | Size | ms | At 10× | Ratio | MiB | At 10× | Ratio |\n|---|" + "--:|" * 7)
        passed += [try_job(command, *job) for job in jobs(command)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
