"""What must hold of the engine in every game of the library."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.candidates import without_givens
from _rulespec.model.events import breach_of, with_turn_ends
from tests.games.library import SWEPT
from tests.strategies import library_game, plays, seeds, states

pytestmark = pytest.mark.parametrize("name", SWEPT)
a_few = settings(max_examples=6)


def everything_about(state):
    pieces = [state.piece_at(cell) for cell in rules_of(state.game).topology.cells]
    return state.text(), pieces, state.player, state.moves(), state.variables, state.scores, state.results


@a_few
@given(data=st.data())
def test_each_turn_keeps_the_games_invariants(name, data):
    for before, after in pairwise(map(position_of, data.draw(plays(name)))):
        if not before.is_in_turn:
            began = before
        # A `play` may change the pieces again before it next asks, so the turn's end is overheard.
        again, ends = with_turn_ends(before, before.steps_by_text()[after.history[-1]])
        assert again.data == after.data
        for end in ends:
            for invariant in before.rules.program.invariants:
                assert end.move not in invariant.moves or breach_of(invariant, end.seat, end.position, began) is None


@a_few
@given(data=st.data())
def test_scores_can_be_asked_for_at_every_step(name, data):
    for state in data.draw(plays(name)):
        assert tuple(state.scores) == state.game.players


@a_few
@given(data=st.data())
def test_position_text_round_trips(name, data):
    game = library_game(name)
    state = next(state for state in reversed(data.draw(plays(name))) if not position_of(state).is_in_turn)
    if rules_of(game).program.has_play:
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
    before = everything_about(state), state.log, state.steps, pickle.dumps(position_of(state).data)
    first = [state.play(move) for move in state.moves()[:5]]
    assert [state.play(move) for move in state.moves()[:5]] == first
    assert (everything_about(state), state.log, state.steps, pickle.dumps(position_of(state).data)) == before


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
    engine, state = rules_of(library_game(name)).engine, data.draw(states(name))

    def steps(candidates):
        return [without_givens(engine.program, candidate)[1::2] for candidate in candidates]

    assert sorted(steps(engine.candidates(position_of(state).data))) == sorted(
        set(steps(engine.every_way(position_of(state).data)))
    )
