"""`rulespec solve`"""

import random

import pytest

import rulespec
from _rulespec.analysis.solver import solve
from _rulespec.api.game import position_of
from _rulespec.engines.choice import EngineChoice


@pytest.mark.parametrize(
    ("name", "options", "result", "steps"),
    [
        ("tic_tac_toe", {}, "draw", 9),
        ("hex", {"size": 4}, "win", 9),
        ("connect_four", {"width": 5, "height": 4}, "draw", 20),
    ],
)
def test_known_results_with_a_line_that_ends_so(run, name, options, result, steps):
    report = run("solve", name, *(f"--set={key}={value}" for key, value in options.items()), "--json").json
    state = rulespec.load(name, options).start()
    for step in report["line"]:
        state = state.play(step)
    assert (report["result"], len(report["line"])) == (result, steps)
    assert (state.results[report["player"]], state.winner) == (result, report["winner"])


def test_a_mate_in_two(run):
    status, out, _ = run("solve", "chess", "--position", "k7/8/2K5/8/8/8/8/7R w - - 0 1")
    assert (status, out.splitlines()[0]) == (0, "Chess: a win for white, in 3 steps.")


def maze(seed):
    """A token on a random graph, full of cycles. Some steps earn another turn."""
    chance, size = random.Random(seed), 14
    ways = [f"move m{i}:\n set at = {[chance.randint(1, size + 3) for _ in range(size)]}[at]" for i in range(2)]
    outcomes = ("me wins", "me loses", "draw")
    ends = [f"end e{i} when at == {size + i}: {outcome}" for i, outcome in enumerate(outcomes, 1)]
    return rulespec.loads(
        "\n".join(['game "Maze"\nplayers a, b\nvar at = 1', *ways, " if at % 3 == 0: next me", *ends])
    )


def by_working_backwards(start):
    """The winner and the steps to the end; None for a draw."""
    onward, pending = {}, [start]
    while pending:
        if (state := pending.pop()) not in onward:
            onward[state] = [state.play(move) for move in state.moves()]
            pending += onward[state]
    known = {state: (state.winner, 0) for state in onward if state.winner}
    for steps in range(1, len(onward) + 1):
        earlier = dict(known)
        for state in (state for state in onward if onward[state] and state not in known):
            winners = [earlier.get(later, [None])[0] for later in onward[state]]
            if state.player in winners or None not in winners:
                known[state] = state.player if state.player in winners else winners[0], steps
    return known.get(start)


@pytest.mark.slow
@pytest.mark.parametrize(("engine", "seeds"), [("core", range(150)), ("native", range(8))])
def test_it_is_right_about_cycles(engine, seeds):
    met = set()
    for seed in seeds:
        state = start = maze(seed).start()
        found, truth = solve(position_of(start), EngineChoice(engine), 1), by_working_backwards(start)
        for step in found.line:
            state = state.play(step)
        assert found.result == ("draw" if not truth else "win" if truth[0] == "a" else "loss"), seed
        assert ((state.winner, len(found.line)) if state.winner else None) == truth, seed
        assert state.over != found.endless
        met.add((found.result, found.endless))
    assert len(met) == 4 or engine == "native"


def test_it_says_unknown_when_the_memory_is_full(run):
    report = run("solve", "connect_four", "--memory", 1, "--json").json
    assert (report["result"], report["reason"], report["line"]) == ("unknown", "memory", [])
    assert report["positions"] * 16 <= 1 << 20
    assert report["safe_for"] >= 4


def test_it_tells_the_line_in_which_the_rules_fail(run, write):
    name = write('game "G"\nplayers a, b\nvar n = 2\nmove go: set n = n - 1 + 0 / n\nend never when n > 5')
    status, _, err = run("solve", name)
    assert (status, "division by zero" in err, "after the steps: go go go\n" in err) == (1, True, True)


@pytest.mark.parametrize(("name", "why"), [("pig", "has chance"), ("pocket_cats", "that fit in 1,024 MB")])
def test_open_games_of_chance_and_large_games_with_secrets_are_refused(run, name, why):
    status, _, err = run("solve", name)
    assert (status, why in err) == (1, True)
