"""What every input must come to: a message fit for a user, or a game that plays."""

import contextlib
import random
import re

from hypothesis import event

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples

INTERNALS = re.compile(
    r"_NEWLINE|_INDENT|_DEDENT|__ANON|\$END|\b[LR](PAR|SQB|BRACE)\b|Token\(|Tree\(|<class |object at 0x"
)


def check_message(error):
    text = str(error)
    assert text.replace("\n", "").isprintable() or not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)
    assert text.strip()
    assert not INTERNALS.search(text)
    for diagnostic in getattr(error, "diagnostics", ()):
        assert diagnostic.span is None or 0 <= diagnostic.span.start <= len(diagnostic.span.source.text)


@contextlib.contextmanager
def allowing(kind, outcome):
    try:
        yield
    except kind as error:
        check_message(error)
        event(outcome)


def play_a_little(state, steps=6):
    chance = random.Random(0)
    for _ in range(steps):
        assert state.view(state.game.players[0]).sample().text()
        assert state.scores.keys() == set(state.game.players)
        assert all(line.isprintable() or "\x1b" not in line for line in state.log)
        for cell in list(rules_of(state.game).topology.cells)[:64]:
            state.piece_at(cell)
        if state.over:
            break
        move = chance.choice(state.moves())
        assert move.choices.keys().isdisjoint({""}) and all(move.given.values())
        state = state.play(str(move))
    return state


def try_rules(text):
    with allowing(rulespec.RulesError, "a diagnostic"):
        game = rulespec.loads(text)
        event("loaded")
        for warning in game.warnings:
            check_message(warning)
        for failure in failed_examples(rules_of(game)):
            check_message(failure.diagnostic)
        state = play_a_little(game.start())
        assert game.replay(state.record()) == state
        program = rules_of(game).program
        if program.position and not program.has_play:
            # A damaged block may refuse or change even the positions of its own game.
            with allowing(rulespec.PositionError, "a refused position"):
                assert game.position(state.text()).text()
        elif not program.has_play:
            assert game.position(state.text()).text() == state.text()
