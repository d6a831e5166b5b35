"""What every shipped game owes its readers and players."""

import pytest

from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples
from tests.games.library import GAMES, NAMES, load

every_game = pytest.mark.parametrize("name", NAMES)


def test_the_library_holds_only_rule_files_and_pictures():
    assert {path.suffix for path in GAMES.rglob("*") if path.is_file()} == {".game", ".svg", ".csv"}


@every_game
def test_it_loads_without_warnings(name):
    assert load(name).warnings == ()


@every_game
def test_its_examples_hold(name):
    assert rules_of(load(name)).program.examples
    assert [failure.example.title for failure in failed_examples(rules_of(load(name)))] == []


@every_game
def test_it_explains_itself_to_players(name):
    game = load(name)
    program = rules_of(game).program
    spans = {move.name: move.span for move in program.moves} | program.ends
    spans |= {option: field.span for option, field in program.options.items()}
    assert game.about
    assert [name for name, span in spans.items() if not span.documentation] == []
