"""`rulespec simulate`"""

import pytest

from _rulespec.analysis import batches

PICK = """game "Pick"
players ann, bob
var n = 0
move small: set n = 1
move large:
    choose k in 2..4
    set n = k
end tie when n == 1: draw
end won when n == 2: me wins
end lost when n > 2: me loses
"""


def figures(run, *arguments):
    report = run("simulate", *arguments, "--json").json
    assert report.pop("seconds") >= 0
    return report


def test_random_play_is_uniform_over_steps(run, write):
    report = figures(run, write(PICK), "--games", 4000)
    assert (report["games"], report["unfinished"], report["mean_turns"]) == (4000, 0, 1)
    assert [report["draws"], *report["wins"].values()] == pytest.approx([1000, 1000, 2000], abs=120)
    assert list(report["wins"]) == ["ann", "bob"]


def test_the_seed_fixes_the_games(run):
    one, again, other = (figures(run, "pig", "--games", 20, "--seed", seed)["mean_turns"] for seed in (1, 1, 2))
    assert one == again != other


def test_a_game_that_is_cut_off_is_unfinished_and_no_draw(run):
    report = figures(run, "hex", "--games", 3, "--max-turns", 4)
    assert (report["unfinished"], report["draws"], report["mean_turns"]) == (3, 0, 4)
    assert report["wins"] == {"black": 0, "white": 0}


@pytest.mark.parametrize("body", ["move wait", "move dither:\n while true: choose k in 1..2"])
def test_an_endless_game_is_cut_off_unasked(run, write, body):
    assert figures(run, write(f'game "G"\nplayers red\n{body}'), "--games", 1)["unfinished"] == 1


def test_seats_are_in_the_players_order(run, write):
    assert figures(run, write(PICK), "--games", 1, "--players", "ai,random")["wins"] == {"ann": 1, "bob": 0}


def test_the_table(run, write):
    status, out, err = run("simulate", write(PICK + "replace end tie when true: bob wins"), "--games", 5)
    assert (status, err) == (0, "")
    assert [" ".join(line.split()) for line in out.splitlines()[1:3]] == [
        "ann (random) wins 0 0.0% (0.0% to 48.9%)",
        "bob (random) wins 5 100.0% (51.1% to 100.0%)",
    ]


def test_a_stuck_game_exits_with_1(run, write):
    status, out, err = run("simulate", write('game "G"\nplayers red\nmove go: require turns < 2'))
    assert (status, out) == (1, "")
    assert "after the steps: go go" in err


def test_alternating_seats_share_the_first_move(run, write):
    report = figures(
        run, write(PICK), "--games", 40, "--players", "ai,random", "--alternate", "--effort", 50, "--jobs", 1
    )
    ai, other = report["seats"]
    assert (ai["seat"], ai["wins"], ai["losses"]) == ("ai", other["losses"], other["wins"])
    assert ai["wins"] == 20 + report["wins"]["bob"] > 20
    assert ai["interval"][0] < ai["points"] == (ai["wins"] + ai["draws"] / 2) / 40 < ai["interval"][1]


def test_a_match_of_fixed_effort_is_the_same_in_any_number_of_processes(run):
    match = "connect_four", "--games", 30, "--players", "ai,easy", "--effort", 300
    assert figures(run, *match, "--jobs", 1) == figures(run, *match, "--jobs", 2)


def test_long_random_play_in_python_is_shared_out_with_the_same_totals(run, monkeypatch):
    counts, processes = [], batches.processes
    monkeypatch.setattr(batches, "processes", lambda count: counts.append(count) or processes(count))
    games = "tic_tac_toe", "--engine", "core", "--games"
    assert figures(run, *games, 4000, "--jobs", 1) == figures(run, *games, 4000, "--jobs", 2)
    figures(run, *games, 10, "--jobs", 2)
    assert counts == [1, 2, 1]


def test_an_error_in_a_worker_is_reported_as_it_is_here(run, write):
    name = write('game "G"\nplayers red\nmove go: require turns < 2\nend never when false')
    here, there = (run("simulate", name, "--players", "easy", "--engine", "core", "--jobs", jobs) for jobs in (1, 2))
    assert here == there
    assert "after the steps: go go" in here.err
