import shutil
import subprocess

import attrs
import pytest

from _rulespec.cli.common import load_game
from _rulespec.model.state_diff import BOOKKEEPING, PLAY, StateDiff
from _rulespec.testing.diff.differences import compare
from _rulespec.testing.diff.reports import differences_text
from tests.testing.conftest import TAKE_AWAY

pytestmark = pytest.mark.usefixtures("less_effort")


def diff(cli, *arguments):
    run = cli("diff", *arguments, "--games", 60, "--json")
    assert run.status == 0
    return run.json


@pytest.mark.parametrize(
    ("change", "steps", "difference"),
    [
        ("extend move take: require n != 2", ["2"], "`2` is legal only under the old rules"),
        ("move wait: require left == 4", ["3", "wait"], "`wait` is legal only under the new rules"),
        ("extend move take:\n    if left == 1: set left = 2", ["3", "3", "2"], "`2` is legal only under the new"),
        ("replace end empty_heap when left == 0: me loses", ["1", "3", "3"], "bob wins, instead of ann wins"),
        ("extend move take:\n    if n == 3: next me", ["3"], "another order of play"),
        ("extend move take: set left = left * n / n + 0 / (n - 2)", ["2"], "only the new rules break down"),
        ("score = 1", ["1", "3", "3"], "another score"),
        ("replace players ann, cy", [], "other players"),
        ("board 2 by 2", [], "another board"),
    ],
)
def test_the_shortest_game_that_differs(cli, variant, change, steps, difference):
    found = diff(cli, variant(change), "--set", "heap=7")
    assert (found["same"], found["steps"]) == (False, steps)
    assert difference in found["difference"]
    assert "Random play" in cli("diff", "variant.game", "--games", 60).out


def test_rules_written_another_way_are_the_same(cli, variant):
    file = variant("var moves_made = 0\nextend move take: set moves_made = moves_made + 1")
    assert diff(cli, file) | {"same": True, "steps": [], "random_play": None} == diff(cli, file)
    assert "proved to play alike" in cli("diff", file, "--games", 60).out
    few = "--games", 2, "--set", "size=5"
    assert "No difference showed in 2 games" in cli("diff", variant("var unused = 0", "hex"), *few).out
    assert cli("diff", "hex", "hex", *few, "--json").json["proved"]


STONES = """\
game "Stones"
players ann, bob
board 3 by 1
zone bag holds 2
enum Tool = axe, saw
piece stone(age = 0) letters "ab" shown "o"
var tools = Tool
var laid per player = 0
move put:
    choose cell in empty & board
    place my stone at cell
    set laid = laid + 1
score = 0 - count(mine)
end full when none(empty & board): draw
"""


@pytest.mark.parametrize(
    ("change", "difference", "shown"),
    [
        ("", "another value of `tools`", "{axe, saw, <awl>}"),
        ("replace score = 0 - 2 * count(mine)", "another score", "score: ann <-4>, bob <-2>"),
        ("extend move put:\n    if laid == 2: remove b1", "another position, at b1", "<.>"),
    ],
)
def test_play_goes_before_scores_and_scores_before_bookkeeping(cli, write, variant, change, difference, shown):
    write("stones", STONES)
    file = variant(f"extend enum Tool = awl\n{change}", "stones")
    found = cli("diff", file, "--games", 8, "--json").json
    assert (found["same"], found["proved"], found["difference"]) == (False, False, f"the new rules give {difference}")
    assert found["games"] > 0
    assert shown in cli("diff", file, "--games", 8).out


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ("extend move put: set cell.age = 3", "a1.age: 3, instead of 0"),
        ("extend move put: set laid = 5", "laid: ann <5>, bob 0"),
        ("setup: place ann stone in bag", "bag: <.>"),
    ],
)
def test_what_differs_is_marked(cli, write, variant, change, shown):
    write("stones", STONES)
    assert shown in cli("diff", variant(change, "stones"), "--games", 2).out


@pytest.mark.parametrize("engine", ["core", "native"])
def test_mean_scores_may_be_negative(cli, write, variant, engine):
    write("stones", STONES)
    file = variant("replace score = count(mine & {a1})", "stones")
    play = cli("diff", file, "--games", 100, "--engine", engine, "--json").json["random_play"]
    assert play["old"]["ann score"] == {"mean": -2, "error": 0}
    assert 0 < abs(play["new"]["ann score"]["mean"] - 2 / 3) < 1.5 * play["new"]["ann score"]["error"] < 0.15


def test_it_tells_whether_added_steps_are_the_only_change(cli, variant):
    added = "move wait: require turns == 0\n"
    assert "Without the new steps, play and scores were alike" in cli("diff", variant(added), "--games", 8).out
    told = cli("diff", variant(added + "extend move take: require turns < 2 or n == 1"), "--games", 8).out
    assert "Without the new steps, they still differ after 3 steps" in told


def test_a_proof_is_told(write, variant):
    found = compare(load_game("take_away.game", []), load_game(variant("let spare = left"), []), games=1)
    assert "proved to play alike" in differences_text(attrs.evolve(found, proved=True), "a", "b")


def test_slots_that_are_not_encoded_alike_are_left_out(write):
    old = load_game(write("stones", STONES), [])
    new = load_game(write("other", STONES.replace("axe, saw", "saw, axe").replace("var", "var n = 0\nvar", 1)), [])
    compared = StateDiff(old, new)
    for rules, slots in zip((old, new), compared.alike_slots(), strict=True):
        assert slots.bookkeeping[-2:] == tuple(rules.components.slots_of(rules.components.variables["laid"]))
        assert rules.components.variables["tools"].slot not in slots.play + slots.bookkeeping
    assert (compared.told_by_slots, StateDiff(old, old).told_by_slots) == ({PLAY}, {PLAY, BOOKKEEPING})


def test_a_difference_under_a_new_option_names_it(cli, variant):
    found = diff(cli, variant("option strict = false\nextend move take: require not strict or n < 3"))
    assert (found["options"], found["steps"]) == ({"strict": True}, ["3"])


@pytest.mark.slow
def test_pieces_are_compared_by_name(cli, variant):
    found = diff(cli, variant("replace rule capture(landing): convert theirs & orthogonal of landing", "expansao"))
    assert (found["options"], len(found["steps"])) == ({"size": 4}, 1)
    assert "another position" in found["difference"]


def test_old_examples_are_run_under_the_new_rules(cli, write, variant):
    examples = 'example "three": legal "3"\nexample "one": legal "1"\nexample "was broken": legal "9"\n'
    write("take_away", TAKE_AWAY + 'let spare = left\nexample "named": expect spare == 7\n' + examples)
    found = diff(cli, variant("drop let spare\nextend move take: require n < 3"))
    assert [each["name"] for each in found["broken_examples"]] == ["named", "three"]


def test_the_estimates_lie_within_three_deviations_of_the_truth(cli, variant):
    """From a heap of 3, the first player takes the last with chance 1/3 + 1/3 * 1/2, in 11/6 turns on average."""
    file = variant("replace end empty_heap when left == 0: draw")
    play = cli("diff", file, "--set", "heap=3", "--games", 1000, "--json").json["random_play"]
    assert abs(play["old"]["ann wins"]["mean"] - 1 / 2) < 1.5 * play["old"]["ann wins"]["error"]
    assert play["old"]["ann wins"]["error"] == pytest.approx(1.96 * (0.25 / 1000) ** 0.5, 0.01)
    assert abs(play["old"]["turns"]["mean"] - 11 / 6) < 1.5 * play["old"]["turns"]["error"]
    assert play["old"]["turns"]["error"] == pytest.approx(1.96 * (17 / 36 / 1000) ** 0.5, 0.05)
    assert play["new"]["draws"]["mean"] == 1


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_against_a_revision_takes_the_parent_back_too(cli, write, variant):
    file = variant("")
    for arguments in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "a"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    assert diff(cli, file, "--against", "HEAD")["same"]
    write("take_away", TAKE_AWAY.replace("min(3", "min(4"))
    assert diff(cli, file, "--against", "HEAD")["steps"] == ["4"]
    assert "git knows no revision `nope`" in cli("diff", file, "--against", "nope").err
    assert "git has no later.game at `HEAD`" in cli("diff", write("later", TAKE_AWAY), "--against", "HEAD").err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["take_away.game"], 2, "extends no other game"),
        (["take_away.game", "take_away.game", "--against", "HEAD"], 2, "name only one"),
        (["take_away.game", "take_away.game", "--set", "haep=4"], 1, "`heap`"),
    ],
)
def test_wrong_usage(cli, write, arguments, status, message):
    run = cli("diff", *arguments)
    assert run.status == status
    assert message in run.err


@pytest.mark.parametrize("rules", ["move go: set n = 1 / n", "setup: set n = 1 / n\nmove go"], ids=["step", "setup"])
def test_it_ends_when_both_versions_fail_in_every_game(cli, write, rules):
    write("g", 'game "G"\nplayers a, b\nvar n = 0\nend done when turns == 2\n' + rules)
    assert cli("diff", "g.game", "g.game", "--games", 3, "--engine", "core").status == 0


def test_a_proof_names_the_values_that_it_covers(cli, variant):
    file = variant("option bonus = 0\nreplace option heap = 7 in 3..20\nextend move take: set left = left + bonus")
    assert "alike in every game with heap = 3..12; bonus = 0." in cli("diff", file, "--games", 60).out


def test_no_difference_says_which_values_were_hardly_tried(cli, variant):
    assert (
        "Hardly tried: heap = 3..12; k = 0..300." in cli("diff", variant("option k = 0 in 0..300"), "--games", 20).out
    )
