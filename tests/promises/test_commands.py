"""A script written against a release's commands, flags and JSON works with every later one."""

import shlex
import shutil

from tests.promises import record
from tests.promises.frozen import each_case, each_row, files_named


@each_row("flags")
def test_a_command_takes_the_same_flags(release, key, row, run):
    shown = run(key, "--help")
    assert shown.status == 0
    flags = record.flags(shown.out)
    assert flags.keys() >= row.keys()
    for flag, choices in row.items():
        assert (flags[flag] is None) == (choices is None), flag
        if flags[flag]:
            assert choices and set(flags[flag]) >= set(choices), flag


@each_case("commands", lambda release, key, row: files_named(release, key))
def test_a_command_gives_the_same_status_and_json_keys(release, key, rows, run, tmp_path, monkeypatch):
    shutil.copytree(release / "rules", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    done = run(*shlex.split(key))
    for row in rows:
        assert done.status == row["status"], done.err
        if row["keys"]:
            assert set(row["keys"]) - record.keys(done.json) == set()


def test_the_plain_engine_is_still_called_core(run):
    assert run("simulate", "tic_tac_toe", "--games", 1, "--engine", "core", "--json").json["engine"] == "core"


def test_the_last_line_of_perft_is_the_count_alone(run):
    assert run("perft", "othello", 2, "--divide").out.splitlines() == ["d3 3", "c4 3", "f5 3", "e6 3", "12"]
