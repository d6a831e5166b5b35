"""`rulespec check`"""

from tests.strategies import LIBRARY

VARIANT = 'game "Mine" extends "hex"\n'


def test_the_library_has_no_errors_and_no_warnings(run):
    assert run("check", *LIBRARY) == (0, "".join(f"{name}: ok\n" for name in LIBRARY), "")


def test_every_game_is_checked_and_every_mistake_placed(run, write):
    status, out, err = run("check", write(VARIANT + "score = sise\nhint = emty"), "hex")
    assert (status, out) == (1, "mine.game: 2 errors\nhex: ok\n")
    assert "mine.game:2:9" in err
    assert "mine.game:3:8" in err


def test_json_has_each_mistakes_place_and_fix(run, write):
    result = run("check", write(VARIANT + "score = sise"), "--json")
    (error,) = result.json["games"][0]["errors"]
    assert (result.status, result.json["ok"]) == (1, False)
    assert (error["file"], error["line"], error["column"], error["hint"]) == ("mine.game", 2, 9, "did you mean `size`?")


def test_a_warning_does_not_fail(run, write):
    status, out, err = run("check", write(VARIANT + "let spare = 1"))
    assert (status, out) == (0, "mine.game: ok, 1 warning\n")
    assert err.startswith("warning: the let `spare` is never used")


def test_the_set_up_is_run(run, write):
    status, _, err = run("check", write('game "G"\nplayers red\nboard 2 by 2\nsetup: move a1 -> b1\nmove wait'))
    assert status == 1
    assert "mine.game:4:8" in err


def test_the_rules_are_checked_for_the_options_chosen(run, write):
    name = write(VARIANT + "end corner when e5 is stone")
    assert (run("check", name, "--set", "size=5").status, run("check", name, "--set", "size=4").status) == (0, 1)


def test_a_failing_example_does_not_fail_the_check(run, write):
    assert run("check", write(VARIANT + 'example "wrong": expect false')).status == 0


def test_a_file_here_with_a_library_games_name_is_pointed_out(run, write):
    write("broken", "hex.game")
    status, _, err = run("check", "hex")
    assert status == 0
    assert "`hex.game`" in err
