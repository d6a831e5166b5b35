"""What must hold of the engine in every game of the library."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulespec
from _rulespec.testing.assertions import breach_of
from rulespec.program.components import CURRENT_MOVE
from tests.strategies import LIBRARY, library_game, plays, seeds, states

pytestmark = pytest.mark.parametrize("name", LIBRARY)
a_few = settings(max_examples=6)


def everything_about(state):
    pieces = [state.piece_at(cell) for cell in state.game._cells]
    return state.text(), pieces, state.player, state.moves(), state.variables, state.scores, state.results


@a_few
@given(data=st.data())
def test_each_turn_keeps_the_games_invariants(name, data):
    game, play = library_game(name), data.draw(plays(name))

    def check_the_turn(event, now, values):
        """A `play` may change the pieces again before it next asks, so the turn's end is overheard."""
        for invariant in game._program.invariants if event.keyword == "turn" else ():
            if values[0] in invariant.moves:
                assert breach_of(game, invariant, values[1], tuple(now), began._data) is None

    for before, state in pairwise(play):
        if before._data[CURRENT_MOVE] < 0:
            began = before
        (move,) = (move for move in before.moves() if str(move) == state.steps[-1])
        assert game._engine.play(before._data, move._spelling.candidate, check_the_turn) == state._data


@a_few
@given(data=st.data())
def test_position_text_round_trips(name, data):
    game = library_game(name)
    state = next(state for state in reversed(data.draw(plays(name))) if state._data[CURRENT_MOVE] < 0)
    if game._program.has_play:
        with pytest.raises(rulespec.PositionError, match="record"):
            game.position(state.text())
    elif state.over:
        assert game.position(state.text()).text() == state.text()
    else:
        assert everything_about(game.position(state.text())) == everything_about(state)


@a_few
@given(data=st.data())
def test_step_text_round_trips(name, data):
    state = data.draw(states(name))
    assert len({str(move) for move in state.moves()}) == len(state.moves())
    for move in state.moves()[:: len(state.moves()) // 3 + 1]:
        assert state.play(f" {move.name} {move} ") == state.play(str(move)) == state.play(move)


@a_few
@given(data=st.data())
def test_a_record_replays_to_an_equal_state(name, data):
    state = data.draw(states(name))
    replayed = library_game(name).replay(rulespec.Record.from_json(state.record().to_json()))
    assert (replayed, hash(replayed), replayed.log) == (state, hash(state), state.log)
    assert everything_about(replayed) == everything_about(state)


@a_few
@given(data=st.data())
def test_playing_never_changes_the_old_state(name, data):
    state = data.draw(states(name))
    before = everything_about(state), state.log, state.steps, pickle.dumps(state._data)
    first = [state.play(move) for move in state.moves()[:5]]
    assert [state.play(move) for move in state.moves()[:5]] == first
    assert (everything_about(state), state.log, state.steps, pickle.dumps(state._data)) == before


@a_few
@given(data=st.data(), seed=seeds)
def test_states_that_a_player_cannot_tell_apart_give_the_same_view_and_samples(name, data, seed):
    state = next(state for state in reversed(data.draw(plays(name, 30))) if not state.over)
    for player in state.game.players:
        view = state.view(player)
        other = view.sample(seed).view(player)
        assert (other, hash(other), other.text(), other.moves()) == (view, hash(view), view.text(), view.moves())
        assert other.sample(1) == view.sample(1)


@a_few
@given(data=st.data())
def test_the_shortcut_for_a_given_lists_what_trying_every_member_does(name, data):
    engine, state = library_game(name)._engine, data.draw(states(name))

    def steps(candidates):
        return [engine.without_givens(candidate)[1::2] for candidate in candidates]

    assert sorted(steps(engine.candidates(state._data))) == sorted(set(steps(engine.every_way(state._data))))
