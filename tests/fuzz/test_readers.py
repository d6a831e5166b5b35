"""Any text at all, offered as a position, a step or a record, is refused with a message or understood."""

import random

from hypothesis import given, note
from hypothesis import strategies as st

import rulespec
from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.fuzz.trial import allowing, play_a_little
from tests.strategies import LIBRARY, library_game, random_play, seeds


def some_state(chance):
    return chance.choice(random_play(library_game(chance.choice(LIBRARY)), chance.randrange(9), 8))


@examples(200)
@given(seeds, st.text(max_size=3))
def test_positions(seed, noise):
    chance = random.Random(seed)
    state = some_state(chance)
    text = mutated(state.text(), chance, [noise, "~down", "~retired={}", "~unchecked", "(", "{"])
    note(f"{state.game.name}: {text!r}")
    with allowing(rulespec.PositionError, "refused"), allowing(rulespec.PlayError, "no position of the game"):
        read = state.game.position(text)
        again = read.text() + " ~unchecked" * ("~unchecked" in text)
        assert state.game.position(again) == read == state.game.replay(read.record())
        play_a_little(read, 2)


@examples(200)
@given(seeds, st.text(max_size=5))
def test_steps(seed, noise):
    chance = random.Random(seed)
    state = some_state(chance)
    words = [word for move in state.moves()[:20] for word in (str(move), move.name)] + [noise]
    text = mutated(" ".join(chance.choices(words, k=chance.randint(1, 3))), chance, words)
    note(f"{state.game.name} after {state.steps}: {text!r}")
    with allowing((rulespec.IllegalMoveError, rulespec.UnreadableMoveError, rulespec.AmbiguousMoveError), "refused"):
        played = state.play(text)
        assert played.steps[len(state.steps)] in map(str, state.moves())
        assert played.turns <= state.turns + 1


@examples(150)
@given(seeds)
def test_records(seed):
    chance = random.Random(seed)
    state = some_state(chance)
    text = mutated(state.record().to_json(), chance, ["null", "true", "1e999", "NaN", "[]", '""', r"\ud800"])
    note(text)
    with allowing(rulespec.RecordError, "refused"):
        record = rulespec.Record.from_json(text)
        assert rulespec.Record.from_json(record.to_json()) == record
        assert len(state.game.replay(record).steps) >= len(record.steps)
