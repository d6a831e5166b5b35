"""A rule file tidies or refuses the positions that are read from text."""

import random

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples
from tests.games.library import NAMES, load

PARENT = """game "Row"
players red, blue
board 3 by 1
piece stone letters "xo"
var laid = 0
move put:
    choose to in empty
    place my stone at to
    set laid = laid + 1
end full when none(empty)
position:
    if count(mine) > 1: refuse "{me} has {mine}, which is too many"
    set laid = count(occupied)
"""


@pytest.fixture
def variant(tmp_path):
    (tmp_path / "row.game").write_text(PARENT)

    def loaded(lines=""):
        (tmp_path / "mine.game").write_text(f'game "Mine" extends "row"\n{lines}')
        return rulespec.load(tmp_path / "mine.game")

    return loaded


def test_a_refusal_is_in_the_words_of_the_file():
    with pytest.raises(
        rulespec.PositionError, match=r"`xx1 red` is no position of Row: red has {a1, b1}, which is too"
    ):
        rulespec.loads(PARENT).position("xx1 red")


def test_a_record_keeps_the_position_as_it_was_tidied():
    game = rulespec.loads(PARENT)
    assert game.position("x2 blue 7").text() == game.position("x2 blue 7").record().position == "x2 blue 1"
    assert game.position("x2 BLUE 1").record().position == "x2 BLUE 1"


def test_a_text_can_ask_to_be_taken_as_it_stands():
    game = rulespec.loads(PARENT)
    state = game.position("xx1 red 7 ~unchecked")
    assert state.text() == game.replay(state.record()).text() == "xx1 red 7"


@pytest.mark.parametrize(("text", "words"), [("3", 0), ("3 blue", 1), ("3 blue 5", 2)])
def test_the_block_can_count_the_words_of_the_text(text, words):
    game = rulespec.loads(PARENT.replace("position:", "position(words):") + "extend position: set laid = words")
    assert game.position(text).variables["laid"] == words


@pytest.mark.parametrize(
    ("lines", "inherits"),
    [
        ("", True),
        ("score = laid\nend early when laid == 2\nvar other = 0\ninvariant few: laid < 4", True),
        ("extend move put: next me", False),
        ("setup: place red stone at a1 | b1", False),
        ("move rest", False),
        ("replace end full when false", False),
        ("move rest\nextend position", True),
        ("drop position", False),
        ("replace position: set laid = 0", False),
    ],
)
def test_a_variant_that_changes_play_inherits_the_block_only_if_it_says_so(variant, lines, inherits):
    example = 'refused "xx1 red"' if inherits else 'position "xx1 red 7"\n    expect laid != 2'
    assert list(failed_examples(rules_of(variant(f'{lines}\nexample "it":\n    {example}')))) == []


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('example "older than the checks": position "xx1 red"', None),
        ('extend position\nexample "its own checks": position "xx1 red"', "which is too many"),
        ('example "sound": refused "x2 red"', "this position is accepted"),
        ('example "mistyped": refused "x9 red"', "cannot read"),
    ],
)
def test_examples(variant, lines, message):
    failures = [failure.diagnostic.message for failure in failed_examples(rules_of(variant(lines)))]
    assert [message in failure for failure in failures] == [True] * bool(message)


@pytest.mark.parametrize("slip", ['if laid == 2: refuse "never two"', "set laid = 0"])
def test_testing_finds_a_block_that_rejects_what_play_reaches(run, write, slip):
    result = run("test", write(f"{PARENT}    {slip}\n"), "--games", 20, "--engine", "core")
    assert result.status == 1 and "position text cannot be read back" in result.out + result.err


@pytest.mark.parametrize("name", [name for name in NAMES if not rules_of(load(name)).program.has_play])
def test_the_library_takes_all_the_positions_that_play_reaches(name):
    game, chance = load(name), random.Random(0)
    state = game.start()
    while not state.over and state.turns < 150:
        turns, state = state.turns, state.play(chance.choice(state.moves()))
        if state.turns > turns and (state.over or chance.random() < 0.2):
            assert game.position(state.text()).text() == state.text()


def test_an_error_in_the_block_names_the_position():
    game = rulespec.loads(PARENT + "    set laid = 1 / (laid - 2)\n")
    with pytest.raises(rulespec.RulesError, match='from the position "xo1 red"'):
        game.position("xo1  red")
