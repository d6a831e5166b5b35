"""What users stored with a release, saved games and rule files, opens whole in every later one."""

import functools
import io
import json

import pytest

import rulespec
from _rulespec.api.game import rules_of
from tests.promises.frozen import each_case, each_release, each_row, table
from tests.promises.record import digest, load, outcome


def play(game, seed, steps):
    return functools.reduce(lambda state, step: state.play(step), steps, game.start(seed))


@each_case("saved_games", lambda release, key, row: [row["saved"] | {"rules": None}, row["outcome"]])
def test_a_saved_game_replays_to_the_same_end(release, key, rows):
    game = load(rows[0]["saved"]["game"])
    # The rows differ only in the hash of the rules, and all that counts of it is whether it is today's.
    today = rules_of(game).program.fingerprint
    for row in {row["saved"]["rules"] == today: row for row in rows}.values():
        state = game.replay(rulespec.Record.from_json(json.dumps(row["saved"])))
        assert outcome(state) == row["outcome"]
        again = json.loads(state.record().to_json())
        assert again.keys() >= row["saved"].keys()
        assert again["options"].items() >= row["saved"]["options"].items()
        assert all(again[name] == row["saved"][name] for name in ("game", "seed", "position", "steps"))


@pytest.fixture
def files(release, tmp_path, monkeypatch):
    """Puts back what `rulespec play` left on disk, and gives the saved game."""
    for name, text in table(release, "files").items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return json.loads((tmp_path / "game.json").read_text("utf-8"))


@each_release
@pytest.mark.parametrize(
    ("arguments", "typed"),
    [("--resume game.json", ""), ("expansao --players human", "resume\n")],
    ids=["saved by hand", "left unfinished"],
)
def test_play_goes_on_with_a_stored_game(files, arguments, typed, run, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}save again.json\n"))
    assert run("play", *arguments.split(), "--plain").status == 0
    again = json.loads((tmp_path / "again.json").read_text("utf-8"))
    assert all(again[name] == files[name] for name in ("game", "options", "seed", "position", "steps", "players"))


@each_release
def test_replay_shows_a_stored_game(files, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    shown = run("replay", "game.json", "--plain")
    assert shown.status == 0 and all(step in shown.out for step in files["steps"])


@each_row("rule_files")
def test_a_rule_file_plays_the_same(release, key, row):
    state = play(rulespec.load(release / "rules" / key), 1, row["steps"])
    assert outcome(state) == row["outcome"]
    assert digest(list(state.log)) == row["log"]


@each_row("variants")
def test_a_variant_can_use_every_name_of_a_library_game(release, key, row):
    finished = table(release, "saved_games")[f"{key} finished"]
    state = play(rulespec.loads(row), finished["saved"]["seed"], finished["saved"]["steps"])
    assert outcome(state) == finished["outcome"]
