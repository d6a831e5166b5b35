"""The Python that the engine writes agrees with the evaluator that walks expressions."""

import contextlib
import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulespec
from _rulespec.api.game import position_of, rules_of
from rulespec.program import code
from rulespec.program.evaluator import Evaluator
from tests.fuzz.programs import HEAD, Expressions
from tests.games.library import SWEPT
from tests.strategies import library_game, plays, random_play, seeds


def functions_in(program):
    """Every `let`, score term and hint that the program's rules reach."""
    checks = [invariant.check for invariant in program.invariants]
    waiting, seen = [program.score, program.hint, program.moves, program.graph.nodes, checks], {}
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple | list):
            waiting += part
        elif attrs.has(type(part)) and id(part) not in seen and type(part).__module__.startswith("rulespec.program"):
            seen[id(part)] = part
            waiting += attrs.astuple(part, recurse=False)
    return [part for part in seen.values() if isinstance(part, code.Function)]


def outcome(evaluate, *arguments):
    try:
        return evaluate(*arguments)
    except rulespec.RulesError as error:
        return error.diagnostics[0].span


def compare(state, function):
    """Every parameter is 0: the first player, cell or enum value, or the empty set."""
    plain = outcome(Evaluator(position_of(state).data).value, function.body, dict.fromkeys(function.parameters, 0))
    assert (
        outcome(
            rules_of(state.game).engine.evaluate, function, position_of(state).data, *[0] * len(function.parameters)
        )
        == plain
    )


@pytest.mark.parametrize("name", SWEPT)
@settings(max_examples=3)
@given(data=st.data())
def test_the_definitions_of_a_library_game(name, data):
    functions, compared = functions_in(rules_of(library_game(name)).program), set()
    for state in data.draw(plays(name, 40))[::-15]:
        for function in functions:
            # The evaluator cannot try moves, and 0 is no list.
            with contextlib.suppress(NotImplementedError, TypeError):
                compare(state, function)
                compared.add(id(function))
    assert 2 * len(compared) >= len(functions)


@settings(max_examples=40)
@given(seeds)
def test_random_expressions(seed):
    writer = Expressions(random.Random(seed))
    terms = ", ".join(writer.of("number", {}, 4)[0] for _ in range(3))
    drop = "move drop:\n choose spot_now in board\n set spot = spot_now\n place my stone(value = turns) at spot"
    game = rulespec.loads(f"{HEAD}{drop}\nscore = {terms}")
    for state in random_play(game, seed, 6)[::3]:
        for term in rules_of(game).program.score:
            compare(state, term)
