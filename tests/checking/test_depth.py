"""Long chains load with no help from the host: its recursion limit and its stacks stay as they are."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulespec
from rulespec import limits, stack
from tests.tiny import TABLE, one_move

# Enough to overflow the stack in any walk that takes two frames for a link.
LINKS = 550


def lines(line, count=LINKS):
    return "".join(line.format(this=number + 1, last=number) + "\n" for number in range(count))


# The first step of each sets `n` to 1.
CHAINS = {
    "claim": "move go: set n = 1\ninvariant long: n == 1" + " and true" * LINKS,
    "sum": one_move("set n = 1" + " + n" * LINKS),
    "signs": one_move("set n = 1 + " + "- " * LINKS + "n"),
    "conditional": one_move("set n = " + "0 if n > 0 else " * LINKS + "1"),
    "elif": one_move("if n > 0: set n = 0\n" + lines("elif n > 0: set n = 0") + "else: set n = 1"),
    "elif that asks": one_move("if n > 0: set n = 0\n" + lines("elif n > 0: do ask") + "else: set n = 1")
    + "rule ask:\n set n = 0\n choose k in 1..2",
    "lets": "let f_0 = n + 1\n" + lines("let f_{this} = f_{last}") + f"move go: set n = f_{LINKS}",
    "constant": "let f_0(k) = k\n"
    + lines("let f_{this}(k) = f_{last}(k)")
    + f"move go: set n = sum(f_{LINKS}(k) for k in 1..1)",
    "rules": "rule f_0: set n = 1\n" + lines("rule f_{this}: do f_{last}") + f"move go: do f_{LINKS}",
    "rules that ask": "rule f_0:\n choose k in 1..1\n set n = k\n"
    + lines("rule f_{this}: do f_{last}")
    + f"move go: do f_{LINKS}",
    "given": one_move("given c in empty\nchoose d in " + "north of c" + " | c" * LINKS + "\nset n = 1"),
}


def game_text(chain):
    return TABLE.format(players="red") + CHAINS[chain]


def beneath(frames, work):
    return beneath(frames - 1, work) if frames else work()


@pytest.fixture(autouse=True)
def _a_host_that_gives_no_help(monkeypatch):
    # Python's own importing needs more frames than these tests leave it.
    rulespec.load("tic_tac_toe")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    with monkeypatch.context() as patch:
        patch.delattr(sys, "setrecursionlimit")
        patch.delattr(threading, "stack_size")
        yield
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_loads_on_a_deep_stack(chain):
    assert beneath(850, lambda: rulespec.loads(game_text(chain))).players == ("red",)


def test_a_long_chain_is_pickled():
    game = rulespec.loads(game_text("sum"))
    assert pickle.loads(pickle.dumps(game)) == game


def test_threads_load_side_by_side():
    with ThreadPoolExecutor(3) as pool:
        games = list(pool.map(rulespec.loads, [game_text("sum"), TABLE.format(players="ann") + "move go"] * 2))
    assert [game.players for game in games] == [("red",), ("ann",)] * 2


def test_a_thread_with_a_small_stack_loads_and_frees_a_long_chain():
    program = """
import concurrent.futures, sys, threading, rulespec
threading.stack_size(512 * 1024)
print(concurrent.futures.ThreadPoolExecutor().submit(lambda: rulespec.loads(sys.stdin.read()).title).result())
"""
    run = subprocess.run(
        [sys.executable, "-c", program],
        input=game_text("sum") + "score = n" + " + n" * limits.CHAIN,
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout == "Tiny\n"


def test_a_walk_raises_through_its_threads():
    @stack.deep
    def walk(depth):
        return walk(depth - 1) if depth else 1 // depth

    with pytest.raises(ZeroDivisionError):
        walk(5000)


def test_the_leaves_of_a_deep_tree_do_not_each_get_a_thread():
    threads = set()

    @stack.deep
    def leaves(stem, height):
        threads.add(threading.current_thread())
        if stem:
            return leaves(stem - 1, height)
        return leaves(0, height - 1) + leaves(0, height - 1) if height else 1

    for stem in range(stack.FRAMES // 2 - 12, stack.FRAMES // 2):
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(leaves, stem, 10).result() == 1024
    assert len(threads) < 500
