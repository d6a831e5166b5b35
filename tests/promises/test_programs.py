"""A program written against a release's Python API works with every later one."""

import functools
import pickle

import pytest

import rulespec
from tests.promises import record
from tests.promises.frozen import each_release, each_row, table


@pytest.fixture(scope="module")
def specimens():
    return record.specimens()


@each_release
def test_every_name_is_still_there(release, specimens):
    api = table(release, "api")
    assert [name for name in api["names"] if name not in rulespec.__all__ or not hasattr(rulespec, name)] == []
    for owner, names in api["members"].items():
        assert [name for name in names if not hasattr(specimens[owner], name)] == [], owner
        assert owner.endswith("()") or isinstance(specimens[owner], getattr(rulespec, owner))


@each_release
def test_an_error_is_caught_by_the_same_classes(release):
    for name, bases in table(release, "api")["bases"].items():
        assert {base.__name__ for base in getattr(rulespec, name).__mro__} >= set(bases), name


@each_release
def test_every_call_takes_the_same_arguments(release, specimens):
    for name, old in table(release, "api")["signatures"].items():
        owner, _, member = name.rpartition(".")
        new = record.parameters(getattr(specimens[owner] if owner else rulespec, member))
        in_order = [each for each in old if not each.startswith("*")]
        assert new[: len(in_order)] == in_order, name
        assert {each.lstrip("*") for each in new} >= {each.lstrip("*") for each in old}, name
        assert all("=" in each for each in new if each not in old), f"a new parameter of {name} needs a default"


@each_row("walks")
def test_states_views_and_moves_say_the_same(release, key, row):
    assert record.walk(key, row["steps"], row["cells"]) == row["seen"]


@each_row("walks")
def test_a_trained_model_sees_the_same_planes_and_actions(release, key, row):
    assert record.planes(key, row["steps"]) == row["planes"]


@each_row("batches")
def test_a_batch_fills_the_same_arrays(release, key, row):
    assert record.batch_arrays(key, row["position"]) == row["seen"]


@each_row("walks")
def test_values_are_equal_and_hash_alike_however_they_came_about(release, key, row):
    def values(game, steps):
        before = functools.reduce(lambda state, step: state.play(step), steps[:-1], game.start(seed=1))
        [move] = [move for move in before.moves() if str(move) == steps[-1]]
        state = before.play(move)
        return [game, state, state.view(game.players[0]), move]

    ours, again = values(record.load(key), row["steps"]), values(rulespec.load(key), row["steps"])
    for others in (again, pickle.loads(pickle.dumps(ours))):
        assert others == ours
        assert list(map(hash, others)) == list(map(hash, ours))
    game, state, view, _ = ours
    _, earlier, earlier_view, _ = values(game, row["steps"][:-1])
    assert state != earlier and view != earlier_view
    assert view.sample(seed=3) == again[2].sample(seed=3)
    assert view.sample(seed=3).view(view.viewer) == view


def test_a_view_offers_no_way_to_the_secrets(specimens):
    assert [name for name in ("play", "view", "record") if hasattr(specimens["View"], name)] == []


@pytest.mark.parametrize(
    ("error", "mistake"),
    [
        ("RulesError", lambda game: rulespec.load("no_such_game")),
        ("RulesError", lambda game: rulespec.load("expansao", {"size": 30})),
        ("UnreadableMoveError", lambda game: game.start().play("what")),
        ("IllegalMoveError", lambda game: game.start().play("a7a4")),
        ("PositionError", lambda game: game.position("what")),
        ("PositionError", lambda game: game.start().piece_at("z99")),
        ("PositionError", lambda game: game.start().view("nobody")),
        ("RecordError", lambda game: rulespec.Record.from_json("{")),
        ("RecordError", lambda game: game.replay(rulespec.load("pig").start().record())),
    ],
)
def test_a_mistake_raises_the_same_error(error, mistake, specimens):
    with pytest.raises(getattr(rulespec, error)):
        mistake(specimens["Game"])


def test_a_function_of_a_view_can_take_a_seat():
    def by_text(view):
        return str(view.moves()[0])

    game, computer = rulespec.load("tic_tac_toe"), rulespec.Computer(effort=20, engine="core")
    report = rulespec.simulate(game, [by_text, computer], games=2, engine="core")
    assert (report["games"], report["seats"][0]["seat"], report["forfeits"]) == (2, "by_text", [])
    [(move, points)] = computer.advice(game.start().view("cross"), count=1)
    assert move in game.start().moves() and 0 <= points <= 1
