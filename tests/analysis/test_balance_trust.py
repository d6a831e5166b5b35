"""How far `rulespec balance` can be trusted: more effort, scores, and which rules and cards mattered."""

import csv
import io

import pytest

from _rulespec.analysis.balance import findings, reports
from _rulespec.analysis.balance.figures import Run
from _rulespec.analysis.balance.study import Counts, Study
from _rulespec.engines.choice import PLAIN
from _rulespec.model.rules import load_rules
from tests.analysis.test_balance import Page

# Whatever they choose, ann ends with 10 and bob with 3.
POWERS = """game "Powers"
players ann, bob
enum Card = sword, shield, curse, crown
var gold per player = 0
var idle = 0
let wage = 3
replace let wage = inherited + 6 when me == ann
let tax = 0
replace let tax = inherited * gold
rule use for sword: set gold = gold + 1
rule use for shield: set gold = 2 * gold
rule use for curse: set gold = 0
rule allow(k): require k != curse
rule permit(k): require k != crown
rule chat: say "Hello."
rule pay: set gold = gold + wage - tax
extend rule pay when gold > 99: set gold = 0
rule fine: set idle = idle + 1
replace rule fine when me == bob: say "Let off."
move act:
    choose card in {sword, curse} if me == ann else {shield}
    do allow(card)
    do permit(card)
    do chat
    do use(card)
    do pay
    do fine
end done when turns == 2
score = gold
"""
QUICKLY = "--jobs", 1, "--engine", "core", "--effort", 4


def values(figures):
    return {name: figure["value"] for name, figure in figures.items()}


def test_a_rule_counts_only_where_it_does_something(run, write):
    (found,) = run("balance", write(POWERS), "--games", 4, *QUICKLY, "--json").json["runs"]
    assert values(found["rules"]) == {
        "wage (mine.game:7)": 1,
        "tax (mine.game:9)": 0,
        "use for sword": 1,
        "use for shield": 0,
        "use for curse": 0,
        "allow": 1,
        "permit": 0,
        "pay": 1,
        "pay (mine.game:17)": 0,
        "fine": 1,
        "fine (mine.game:19)": 1,
    }
    of_ann = dict.fromkeys(["wage (mine.game:7)", "use for sword", "allow", "fine"], 1)
    assert values(found["points_with_rule"]) == of_ann | {"fine (mine.game:19)": 0}
    assert values(found["points_with_choice"]["card"]) == {"sword": 1, "shield": 0}
    assert "Of `Card`, no step ever offered curse or crown." in found["findings"]
    assert any("`permit` and `pay (mine.game:17)` never did anything" in each for each in found["findings"])
    assert values(found["scores"]) == {"ann": 10, "bob": 3}
    assert (found["margin"]["value"], found["close_games"]["value"]) == (7, 0)
    assert found["turns_at_more_effort"] == {"value": 2, "low": 2, "high": 2, "games": 2}


def test_cards_in_a_zone_go_by_their_faces_and_a_rule_may_span_steps(run, write):
    rules = """game "Cards"
players ann, bob
enum Face = ace, king
neutral piece card(face = ace)
zone pile holds 2
setup:
    for f in Face: place card(face = f) in pile
rule take:
    new step
    choose taken in pile
    remove taken
move go:
    choose sure in 1..1
    do take
end done when turns == 1: me wins
"""
    (found,) = run("balance", write(rules), "--games", 6, *QUICKLY, "--json").json["runs"]
    chosen = values(found["chosen"]["taken"])
    assert (set(chosen), sum(chosen.values())) == ({"ace", "king"}, pytest.approx(1))
    assert values(found["chosen_when_offered"]["taken"]) == chosen
    assert values(found["rules"]) == values(found["points_with_rule"]) == {"take": 1}
    assert "scores" not in found


@pytest.mark.parametrize(
    ("players", "score", "margin", "close"),
    [
        ("a, b", "-20 if me == a else -22", 2, 1),
        ("a, b", "5", None, 1),
        ("a, b, c\nteams {a, b}", "7 if me == c else 5", 3, 0),
    ],
)
def test_margins(run, write, players, score, margin, close):
    rules = f'game "G"\nplayers {players}\nmove go\nend done when turns == 1\nscore = {score}'
    (found,) = run("balance", write(rules), "--games", 2, *QUICKLY, "--json").json["runs"]
    assert (found.get("margin", {}).get("value"), found["close_games"]["value"]) == (margin, close)


def test_every_format_has_the_figures(run, write):
    command = "balance", write(POWERS), "--games", 20, *QUICKLY
    text = run(*command, "--html", "report.html").out
    for words in ("use for shield", "card: sword", "winning margin", "At 4 times the effort this holds"):
        assert words in " ".join(text.split())
        assert words in Page("report.html").words
    rows = {tuple(row[2:6]) for row in csv.reader(io.StringIO(run(*command, "--csv").out))}
    assert {("chosen", "card", "sword", "1.0"), ("points_at_more_effort", "ann", "", "1.0")} <= rows


def test_batches_add_up_to_the_same_counts(write):
    study = Study(load_rules(write(POWERS)), effort=4, choice=PLAIN)
    parts = Counts()
    for numbers in (range(3, 7), range(3)):
        parts.update(study.prepared()(numbers))
    assert Run(study, "", parts).figures() == Run(study, "", study.prepared()(range(7))).figures()


def made_up(rules, usual, deeper, setting=""):
    """Makes a run from the wins, draws and losses of ann, who always has the sword, at each effort."""
    counts = Counts()
    for prefix, (wins, draws, losses) in (((), usual), (("deeper",), deeper)):
        counts[*prefix, "games"] = counts[*prefix, "length", 2] = wins + draws + losses
        counts[*prefix, "draws"] = draws
        counts[*prefix, "pairs", "branching", "games"] = 1
        for seat, (card, results) in enumerate(
            {"sword": (wins, draws, losses), "shield": (losses, draws, wins)}.items()
        ):
            for result, count in zip(("win", "draw", "loss"), results, strict=True):
                counts[*prefix, "result", seat, result] = counts[*prefix, "group", card, result] = count
    counts["longer", "win"] = 1
    return Run(Study(rules, by="gold"), setting, counts)


@pytest.mark.parametrize(
    ("usual", "deeper", "lead", "draws"),
    [
        ((300, 0, 100), (75, 0, 25), "holds", "holds"),
        ((300, 0, 100), (25, 0, 75), "changes", "holds"),
        ((300, 0, 100), (0, 100, 0), "changes", "changes"),
        ((240, 0, 160), (7, 0, 5), "unknown", "unknown"),
        ((200, 0, 200), (50, 0, 50), "holds", "holds"),
        ((200, 0, 200), (15, 0, 85), "changes", "holds"),
        ((200, 0, 200), (6, 0, 6), "unknown", "unknown"),
        ((300, 0, 100), (9, 0, 0), "unknown", "unknown"),
    ],
)
def test_a_verdict_goes_by_the_intervals(write, usual, deeper, lead, draws):
    (found,) = reports.as_json([made_up(load_rules(write(POWERS)), usual, deeper)])["runs"]
    verdicts = found["at_more_effort"]
    assert (verdicts["fairness"], verdicts["groups"], verdicts["draws"]) == (lead, lead, draws)


@pytest.mark.parametrize(("deeper", "words"), [((90, 0, 10), "this holds"), ((10, 0, 90), "this changes")])
def test_a_sweep_is_checked_too(write, deeper, words):
    rules = load_rules(write(POWERS))
    runs = [made_up(rules, (200, 0, 200), (50, 0, 50), "n=1"), made_up(rules, (360, 0, 40), deeper, "n=2")]
    fairest, points, *_ = findings.compared(runs)
    assert fairest == "The seats came out most alike with n=1. At 4 times the effort this holds."
    assert words in points


def test_an_equilibrium_is_not_played_again(run):
    (found,) = run("balance", "kuhn_poker", "--games", 2, *QUICKLY, "--json").json["runs"]
    assert (found["at_more_effort"], "turns_at_more_effort" in found) == ({}, False)
