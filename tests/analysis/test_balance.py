"""`rulespec balance`"""

import csv
import io
from html.parser import HTMLParser
from pathlib import Path

import pytest

NIM = """game "Nim"
players ann, bob
option heap = 7 in 1..20
var left = heap
var taken per player = 0
move take:
    choose k in 1..2
    require k <= left
    set left = left - k
    set taken = taken + k
move never: require left > 99
end last when left == 0: me wins
end impossible when left < 0: draw
score = taken
"""
HANDS = """game "=1+1;@<script>$x_$"
players ann, bob
enum Hand = rock, paper, scissors
var hand per player = nothing in Hand
let beats(a, b) = (a == rock and b == scissors) or (a == paper and b == rock) or (a == scissors and b == paper)
play:
    for p in players:
        as p:
            choose picked in Hand
            set hand = picked
    turn
move show
score = 1 if beats(hand, hand(opponent)) else 0
"""
QUICKLY = "--jobs", 1, "--engine", "core", "--effort", 200


def test_a_sweep_finds_which_heaps_the_first_player_wins(run, write):
    report = run(
        "balance", write(NIM.replace("score = taken", "")), "--sweep", "heap=4..6", "--games", 20, *QUICKLY, "--json"
    ).json
    assert [(each["options"]["heap"], each["wins"]["ann"]["value"]) for each in report["runs"]] == [
        (4, 1),
        (5, 1),
        (6, 0),
    ]
    assert "ann, has a large advantage" in report["runs"][0]["findings"][0]
    assert "bob, who does not play first, has a large advantage" in report["runs"][2]["findings"][0]


def test_the_figures_of_a_game_that_is_known_by_heart(run, write):
    (found,) = run("balance", write(NIM), "--set", "heap=3", "--games", 20, *QUICKLY, "--json").json["runs"]
    assert found["turns"] == {"value": 2, "low": 2, "high": 2, "games": 20}
    assert (found["endings"]["last"]["value"], found["endings"]["impossible"]["value"]) == (1, 0)
    assert (found["moves"]["take"]["value"], found["games_with"]["never"]["value"]) == (1, 0)
    # After 1, bob has two choices and takes the lead; after 2, he has one and does not.
    assert found["branching"]["value"] == pytest.approx(1.5 + found["lead_changes"]["value"] / 2)
    assert {"Nobody ever played `never`.", "No game ended by `impossible`."} <= set(found["findings"])


def test_a_lead_that_changes_on_the_last_step_counts(run, write):
    rules = 'game "G"\nplayers a, b\nvar n per player = 0\nmove go: set n = 1 + turns\nend e when turns == 2\nscore = n'
    (found,) = run("balance", write(rules), "--games", 5, *QUICKLY, "--json").json["runs"]
    assert (found["lead_changes"]["value"], found["halfway_leader"]["value"]) == (1, 0)


def test_exploring_fills_the_table_until_each_cell_is_within_five_points(run, write):
    (found,) = run("balance", write(HANDS), "--by", "hand", "--explore", *QUICKLY, "--json").json["runs"]
    assert {rival: cell["value"] for rival, cell in found["table"]["rock"].items()} == {"paper": 0, "scissors": 1}
    assert all(group["high"] - group["low"] <= 0.1 for group in found["groups"].values())
    assert found["draws"]["low"] < 1 / 3 < found["draws"]["high"]


def test_without_exploring_the_computer_picks(run, write):
    assert run("balance", write(HANDS), "--games", 10, *QUICKLY, "--json").json["runs"][0]["wins"]["bob"]["value"] == 1


def test_thinking_longer_wins_more_where_there_is_skill(run):
    out = run("balance", "connect_four", "--games", 200, "--effort", 500, "--jobs", 1).out
    assert out.index("Thinking longer wins more") < out.index("red wins")


def test_the_report_is_the_same_in_any_number_of_processes(run):
    one, two = (run("balance", "kuhn_poker", "--effort", 50, "--json", "--jobs", jobs).json for jobs in (1, 2))
    assert one == two


def test_a_title_is_never_a_formula(run, write):
    rows = list(csv.DictReader(io.StringIO(run("balance", write(HANDS), "--games", 5, *QUICKLY, "--csv").out)))
    assert {row["game"] for row in rows} == {"'=1+1;'@<script>$x_$"}
    assert all(float(row["low"]) <= float(row["value"]) <= float(row["high"]) for row in rows)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.words = [], [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src")) and value[0] != "#"]

    def handle_data(self, data):
        self.words += data


def test_the_page_stands_alone_and_keeps_text_as_text(run, write):
    run("balance", write(HANDS), "--games", 40, "--by", "hand", "--explore", *QUICKLY, "--html", "report.html")
    page = Page("report.html")
    assert (page.links, "script" in page.tags) == ([], False)
    assert "=1+1;@<script>$x_$: balance" in page.words
    assert page.tags.count("svg") == 4


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--by", "takn"), 1, "did you mean `taken`?"),
        (("--sweep", "heap=9..5"), 2, "smaller number first"),
        (("--sweep", "heap=1..99999999999"), 2, "50 settings at most"),
        (("--sweep", "heap=19..21"), 1, "outside 1..20"),
        (("--sweep", "heap=1,2", "--set", "heap=3"), 2, "given twice"),
        (("--html", "mine.game"), 1, "is not a web page, so it stays"),
        (("--html", "nowhere/page.html"), 1, "there is no folder"),
    ],
)
def test_mistakes_are_refused_before_any_game(run, write, arguments, status, message):
    result = run("balance", write(NIM), *arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_an_error_in_the_rules_names_its_steps(run, write):
    status, _, err = run("balance", write(NIM + "extend move take: set left = left + 0 / left"), "--jobs", 1)
    assert status == 1
    assert "after the steps:" in err


@pytest.mark.parametrize(
    ("rules", "warns"),
    [
        ("move go: choose n in 1..2\nend done when turns == 1: draw", False),
        ("move go:\n choose n in 1..20\n set last = n\nend done when last == 1: me wins", True),
        ("setup:\n roll n in 1..2\n set last = n\nmove go\nend done when turns == 1", False),
    ],
    ids=["a small game", "a habit", "chance"],
)
def test_it_warns_of_like_games_only_where_the_computer_is_the_cause(run, write, rules, warns):
    name = write('game "G"\nplayers a, b\nvar last = 0\n' + rules)
    report = run("balance", name, "--games", 10, "--effort", 60, "--jobs", 1, "--engine", "core", "--json").json
    assert any("were different" in finding for finding in report["runs"][0]["findings"]) == warns
