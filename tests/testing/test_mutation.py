import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.mutate.mutants import Workbench
from tests.testing.conftest import TAKE_AWAY

pytestmark = pytest.mark.usefixtures("less_effort")
THOROUGH = """
example "the whole game":
    expect left == 7
    illegal "0"
    illegal "4"
    moves "1 3 2"
    illegal "2"
    moves "1"
    expect winner == bob
"""


def mutate(cli, file):
    run = cli("test", "--mutate", file, "--games", 30, "--json")
    assert run.status == 0
    return run.json["games"][0]


def test_what_no_test_notices_is_listed_with_a_game(cli, write):
    missed = {each["new"]: each for each in mutate(cli, "take_away.game")["missed"]}
    assert missed["choose n in 1..min(2, left)"]["line"] == 8
    assert missed["end empty_heap when left == 0: me loses"]["steps"]


def test_a_thorough_example_catches_everything(cli, write):
    result = mutate(cli, write("tested", TAKE_AWAY + THOROUGH))
    assert (result["missed"], result["caught"]) == ([], 15)


def test_a_change_that_alters_no_game_does_not_count_even_if_an_example_fails(cli, write):
    unused = 'let twice = heap * 2\nexample "twice": expect twice == 14\n'
    plain, padded = (mutate(cli, write("tested", TAKE_AWAY + THOROUGH + extra)) for extra in ("", unused))
    assert (padded["caught"], padded["not_counted"]) == (plain["caught"], plain["not_counted"] + 3)


@pytest.mark.slow
def test_an_invariant_catches_too(cli, write):
    wider = "choose n in 1..min(4, left)"
    assert wider in [each["new"] for each in mutate(cli, "take_away.game")["missed"]]
    file = write("tested", TAKE_AWAY + "invariant few: change(left) >= -3")
    assert wider not in [each["new"] for each in mutate(cli, file)["missed"]]


def test_includes_are_changed_and_parents_are_not(cli, write, variant):
    write("extra", "extend move take:\n    if left == 5: next me\n")
    missed = mutate(cli, variant('include "extra"'))["missed"]
    assert {each["file"] for each in missed} == {"extra.game"}
    assert ("if left == 5: next me", "if left == 5:") in [(each["old"], each["new"]) for each in missed]


def test_failing_rules_are_reported_instead(cli, variant):
    run = cli("test", "--mutate", variant("invariant no: false"), "--games", 5)
    assert run.status == 1
    assert "`no` does not hold" in run.out


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("let x = (left - 1) * 2", {"(left + 1) * 2", "(left) * 2", "(left - 1) + 2", "(left - 0) * 2"}),
        ("let x = left not  in {1}", {"left in {1}", "left not in {2}"}),
        ("let x = not (left > 1 or over)", {"(left > 1 or over)", "not (over)", "not (left >= 1 or over)"}),
        ("let x = adjacent", {"orthogonal", "diagonal"}),
    ],
)
def test_the_changes_to_an_expression(line, changed):
    spec = rules_of(rulespec.loads(TAKE_AWAY + line.replace("x", "x(over)"))).spec
    assert changed <= {mutant.lines()[1].partition(" = ")[2] for mutant in Workbench(spec).mutants}
