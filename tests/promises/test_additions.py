"""What a library game gains after its release breaks no variant, no saved game and no file of the same name."""

import io
import re

import attrs
import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples
from rulespec.variants import SEPARATE
from tests.games.library import GAMES, NAMES, load
from tests.promises.frozen import each_release, table

PARENT = """game "Count"
players red, blue
var n = 0
added option stride = 2
added let bonus = 1
added rule bump: set n = n + stride + bonus
added end enough when n == 6: draw
move go: do bump
"""
KINGS = "10/10/9B/10/10/10/10/10/10/W9 white"
SHUFFLING = "a1g7 j8e3 g7c3 e3f4 c3f6 f4i1 f6e7 i1e5 e7d8 e5i1 d8a5"


def older(game, position, steps):
    return rulespec.Record(game, "0" * 16, {}, 0, position, tuple(steps.split()))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("let bonus = 50\nvar stride = 9", "n == 6 and bonus == 50 and stride == 9"),
        ("option stride = 5\nenum Prize = bonus", "n == 6 and stride == 5 and bonus in Prize"),
        ("replace players bonus, stride", "n == 6 and me == bonus"),
        ("rule bump: set n = 0\nend enough when false", "n == 6"),
        ("replace let bonus = 4\ndrop end enough\nend done when n == 12", "n == 12"),
    ],
)
def test_a_variant_may_declare_an_added_name_or_change_it(tmp_path, lines, expected):
    (tmp_path / "count.game").write_text(PARENT)
    example = f'example "it":\n    moves "go go"\n    expect over and {expected}'
    (tmp_path / "mine.game").write_text(f'game "Mine" extends "count"\n{lines}\n{example}')
    assert list(failed_examples(rules_of(rulespec.load(tmp_path / "mine.game")))) == []


def test_a_parent_may_leave_to_its_variant_a_name_that_is_now_built_in(tmp_path):
    (tmp_path / "count.game").write_text(PARENT.replace("do bump", "set n = index(2, {2, 3})"))
    (tmp_path / "mine.game").write_text('game "Mine" extends "count"\nlet index(k, some) = 5')
    assert rulespec.load(tmp_path / "mine.game").start().play("go").variables["n"] == 5
    assert rulespec.loads('game "Mine" extends "quoridor"\nlet distance = 5').start().moves()


@pytest.mark.parametrize(
    ("child", "grandchild", "checked"),
    [
        ("replace option stride = 3", "score = n", ["rises"]),
        ("move back: set n = n - 1", "score = n", []),
        ("score = n", "replace move go: set n = n - 1", []),
        ("move back: set n = n - 1", "drop invariant rises", []),
        ("move back: set n = n - 1", "replace invariant rises after go: change(n) > 0", ["rises"]),
        ("move back: set n = n - 1\ninvariant rises: true", "move wait", ["rises"]),
    ],
)
def test_an_added_invariant_gives_way_where_a_variant_changes_play(tmp_path, child, grandchild, checked):
    (tmp_path / "count.game").write_text(f"{PARENT}added invariant rises after go: change(n) > 0")
    (tmp_path / "child.game").write_text(f'game "Child" extends "count"\n{child}')
    (tmp_path / "mine.game").write_text(f'game "Mine" extends "child"\n{grandchild}')
    assert [each.name for each in rules_of(rulespec.load(tmp_path / "mine.game")).program.invariants] == checked


@each_release
def test_every_name_that_the_library_has_gained_is_marked(release):
    released = table(release, "variants")
    for name in NAMES:
        if name in released:
            # The recorded variant mentions every name that the game had then.
            known = set(re.findall(r"\w+", released[name]))
            spec = rules_of(load(name)).spec
            named = (pair for space in ("name", *SEPARATE) for pair in spec.namespaces[space].items())
            assert [text for text, each in named if text not in known and not spec.is_added(each)] == [], name
        else:
            assert re.search("(?m)^added game", (GAMES / f"{name}.game").read_text("utf-8")), name


def test_a_file_of_ones_own_comes_before_a_game_that_the_library_has_gained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("chess960", "hex"):
        (tmp_path / f"{name}.game").write_text('game "My own" extends "tic_tac_toe"')
    assert [rulespec.load(name).title for name in ("chess960", "hex")] == ["My own", "Hex"]


def test_a_variant_of_chess_without_a_king_reads_its_own_positions():
    game = rulespec.loads('game "Horde" extends "chess"\nextend setup:\n remove e1\n place white pawn at e1')
    assert game.position(game.start().text()) == game.start()


def test_a_variant_of_draughts_may_drop_the_count_of_quiet_turns():
    moves = "replace move step: choose c in mine\ndrop move capture\ndrop invariant captures_take"
    game = rulespec.loads(
        f'game "V" extends "international_draughts"\ndrop var quiet_turns\ndrop end no_progress\n{moves}'
    )
    assert len(game.start().moves()) == 20


@pytest.mark.parametrize(
    "record",
    [
        older("international_draughts", KINGS, SHUFFLING),
        older("chess", "4k3/8/8/8/8/8/8/1K5R w K - 0 1", "b1d1"),
        older("chess", "'8/8/8/8/8/8/P7/7r w'", "a2a4 h1h2"),
        older("ataxx", "x5o/7/7/3-3/7/7/o5x o -9 4", "a2"),
    ],
    ids=["past a new draw", "a right that is tidied away", "no kings", "a negative clock"],
)
def test_an_older_game_opens_whole_and_again_once_saved(record, run, tmp_path, monkeypatch):
    game = load(record.game)
    state = game.replay(record)
    assert state.steps == record.steps and not state.over
    assert game.replay(rulespec.Record.from_json(state.record().to_json())) == state
    with pytest.raises(rulespec.RecordError):
        game.replay(attrs.evolve(record, rules=state.record().rules))
    (tmp_path / "old.json").write_text(record.to_json())
    monkeypatch.setattr("sys.stdin", io.StringIO(f"save {tmp_path / 'new.json'}\n"))
    assert run("play", "--resume", tmp_path / "old.json", "--players", "human", "--plain").status == 0
    assert rulespec.Record.from_json((tmp_path / "new.json").read_text()) == state.record()
