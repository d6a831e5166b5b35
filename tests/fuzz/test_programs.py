"""Random well-typed games play as the naive model plays them."""

import random

import pytest
from hypothesis import event, given, note
from hypothesis import strategies as st

import rulespec
from _rulespec.api.game import rules_of
from tests.fuzz.effort import examples
from tests.fuzz.model import BOARD, PLAYERS, SLOTS, TooWide
from tests.fuzz.programs import Program

FAIR_REFUSALS = ("depends on the path", "no step can answer", "cannot open another `may`")
MOST_STEPS = 8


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
        game = rulespec.loads(program.text)
    except rulespec.RulesError as error:
        assert all(any(words in d.message for words in FAIR_REFUSALS) for d in error.diagnostics), str(error)
        return "refused"
    try:
        return follow(game, program.model, chance)
    except TooWide:
        return "too wide"


def follow(game, model, chance):
    """The model goes first each time, so that it can call off a game that is too wide."""
    answers, text, state = [], None, None
    for _ in range(MOST_STEPS):
        answers, stop = model.rest(answers)
        steps = [] if stop.why in ("over", "refused") else model.steps(answers, stop)
        texts, world = [text for text, _ in steps], stop.run.world
        if stop.why == "refused":
            with pytest.raises(rulespec.PlayError, match="no step can answer"):
                state.play(text) if state else game.start()
            return "a require after chance"
        state = state.play(text) if state else game.start()
        expected = stop.player, world.pieces, world.variables, world.log, stop.run.scores(), world.winners
        assert seen(state) == expected, state.steps
        if state.over:
            return "over"
        if not texts or len(set(texts)) < len(texts):
            with pytest.raises(rulespec.PlayError, match="both read" if texts else "stuck"):
                state.moves()
            return "stuck or ambiguous"
        assert [str(move) for move in state.moves()] == texts, state.steps
        assert all(members for move in state.moves() for members in move.given.values())
        if stop.why == "turn" and not rules_of(game).program.has_play:
            assert game.position(state.text()).text() == state.text()
        text, answers = chance.choice(steps)
    return "played"


@pytest.mark.slow
@examples(100)
@given(st.integers(1, 2), st.integers(0, 2**32))
def test_the_engine_agrees_with_the_model(depth, seed):
    chance = random.Random(seed)
    program = Program(chance, depth)
    note(program.text)
    event(play_both(program, chance))


def test_most_random_games_are_played():
    outcomes = [play_both(Program(chance, 1), chance) for chance in map(random.Random, range(20))]
    assert outcomes.count("played") + outcomes.count("over") > 10
