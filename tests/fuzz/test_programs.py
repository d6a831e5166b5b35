"""Random well-typed games play as the naive model plays them."""

import random

import pytest
from hypothesis import event, given, note
from hypothesis import strategies as st

import rulespec
from tests.fuzz.effort import examples
from tests.fuzz.model import BOARD, PLAYERS, SLOTS
from tests.fuzz.programs import Program

FAIR_REFUSALS = ("depends on the path", "no step can answer", "cannot open another `may`")
MOST_STEPS, MOST_LISTED = 8, 300


def seen(state):
    pieces = {cell: piece for cell in BOARD + SLOTS if (piece := state.piece_at(cell))}
    variables = state.variables
    variables |= {("purse", player): purse for player, purse in variables.pop("purse").items()}
    return (
        state.player,
        {cell: (p.kind, p.owner, p.attributes.get("value"), p.face_up) for cell, p in pieces.items()},
        variables | {"marks": set(variables["marks"])},
        list(state.log),
        state.scores,
        {player for player in PLAYERS if state.results[player] == "win"} if state.over else None,
    )


def play_both(program, chance):
    """Returns how the comparison ended."""
    try:
        state = rulespec.loads(program.text).start()
    except rulespec.RulesError as error:
        assert all(any(words in d.message for words in FAIR_REFUSALS) for d in error.diagnostics), str(error)
        return "refused"
    answers = []
    for _ in range(MOST_STEPS):
        answers, stop = program.model.rest(answers)
        world = stop.run.world
        expected = stop.player, world.pieces, world.variables, world.log, stop.run.scores(), world.winners
        assert seen(state) == expected, state.steps
        if state.over:
            return "over"
        try:
            moves = state.moves()
        except rulespec.PlayError as error:
            texts = [text for text, _ in program.model.steps(answers, stop)]
            assert len(set(texts)) < len(texts) if "both read" in str(error) else not texts, str(error)
            return "stuck or ambiguous"
        if len(moves) > MOST_LISTED:
            return "too wide"
        steps = program.model.steps(answers, stop)
        assert [str(move) for move in moves] == [text for text, _ in steps], state.steps
        text, answers = chance.choice(steps)
        if program.model.rest(answers)[1].why == "refused":
            with pytest.raises(rulespec.PlayError, match="no step can answer"):
                state.play(text)
            return "a require after chance"
        state = state.play(text)
    return "played"


@examples(150)
@given(st.integers(1, 2), st.integers(0, 2**32))
def test_the_engine_agrees_with_the_model(depth, seed):
    chance = random.Random(seed)
    program = Program(chance, depth)
    note(program.text)
    event(play_both(program, chance))


def test_most_random_games_are_played():
    outcomes = [play_both(Program(chance, 1), chance) for chance in map(random.Random, range(20))]
    assert outcomes.count("played") + outcomes.count("over") > 10
