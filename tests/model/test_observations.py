"""An observation holds no secret, and so a scene made from it holds none."""

import copy
import operator
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulespec
from _rulespec.api.game import position_of
from _rulespec.model import Observation, Position, Rules
from _rulespec.model.history import Chapter, Origin
from _rulespec.model.scene import referee_scene, scene_of
from tests.strategies import library_game, plays

WITH_SECRETS = ["pocket_cats", "kuhn_poker", "crazy_eights"]


def contents(value):
    """Unfolds an object into plain values, stopping at the rules, which everybody knows."""
    if isinstance(value, Rules) or not isinstance(value, list | tuple | Observation | Position | Chapter):
        return value
    if isinstance(value, list | tuple):
        return [contents(item) for item in value]
    if isinstance(value, Chapter):
        return {name: contents(each) for name, each in vars(value).items()}
    slots = [slot for kind in type(value).__mro__ for slot in getattr(kind, "__slots__", ())]
    assert not hasattr(value, "__dict__")
    return {slot: contents(getattr(value, slot)) for slot in slots}


def with_other_secrets(position, seat):
    """Gives another game that looks the same to that player, with none of what was worked out for the first."""
    view = Observation(position, seat)
    samples = [view.sample(random.Random(seed)) for seed in range(4)]
    other = max(samples, key=lambda sample: sum(map(operator.ne, sample.data, position.data)))
    return Position(position.rules, other.data, copy.deepcopy(other.chapter), Origin(position.origin.seed + 1))


@pytest.mark.parametrize("name", WITH_SECRETS)
@settings(max_examples=5)
@given(data=st.data())
def test_positions_that_differ_in_secrets_give_the_same_observation_and_scene(name, data):
    position = position_of(next(state for state in reversed(data.draw(plays(name, 30))) if not state.over))
    for seat in range(len(position.rules.players)):
        seen = contents(Observation(position, seat))
        other = with_other_secrets(position, seat)
        assert other.data != position.data
        assert contents(Observation(other, seat)) == seen
        assert scene_of(Observation(other, seat)) == scene_of(Observation(position, seat))


def test_a_referee_sees_what_a_player_does_not():
    position = position_of(library_game("kuhn_poker").start(1))
    other = with_other_secrets(position, 0)
    assert referee_scene(other).figures != referee_scene(position).figures
    assert sorted(figure.label for figure in scene_of(Observation(position, 0)).figures.values()).count("[?]") == 2


def test_an_error_in_an_observation_does_not_tell_the_seed():
    game = rulespec.loads('game "Stuck"\nplayers a, b\nmove go:\n    require false\nend never when false: draw')
    with pytest.raises(rulespec.PlayError, match="seed 98765"):
        game.start(98765).moves()
    with pytest.raises(rulespec.PlayError, match="the game is stuck") as error:
        game.start(98765).view("a").moves()
    assert "98765" not in str(error.value)
