"""`rulespec rules`, and pictures for notebooks."""

from xml.etree import ElementTree

import pytest

import rulespec
from _rulespec.api.game import rules_of
from tests.analysis.test_balance import Page
from tests.games.library import NAMES, SWEPT, load


def texts_in(drawn):
    return [element.text for element in ElementTree.fromstring(drawn._repr_svg_()).iter() if element.text]


@pytest.mark.parametrize("name", SWEPT)
def test_every_pattern_and_example_has_a_diagram(run, tmp_path, name):
    assert run("rules", name, "--html", tmp_path / "rules.html").status == 0
    page, spec = Page(tmp_path / "rules.html"), rules_of(load(name)).spec
    assert page.tags.count("svg") >= 1 + len(spec.examples) + len(spec.declared("pattern"))
    assert page.words.count(f", for {load(name).players[0]}") == len(spec.declared("pattern"))
    assert (page.links, "does not hold" in page.words) == ([], False)


def test_a_pattern_is_drawn_from_the_middle(run):
    out = run("rules", "knight_expansao").out
    assert "6 . . # . # . .\n  5 . # . . . # .\n  4 . . . x . . ." in out.partition("`far of d4`")[2]


def test_a_variant_says_what_differs(run, write):
    rules = 'game "V" extends "expansao"\n# Shorter.\nreplace pattern near = orthogonal\ndrop move jump\n'
    out = run("rules", write(rules + "drop invariant jump_conserves\nvar n = 0\nextend move clone: set n = 1")).out
    differences = " ".join(out.partition("What differs")[2].partition("The set-up")[0].split())
    assert "Replaced: pattern near Shorter. replace pattern near = orthogonal" in differences
    assert "In its parent it was: pattern near = adjacent" in differences
    assert all(words in differences for words in ("Dropped: jump", "New: var n", "Extended: move clone"))
    assert "board_full" not in differences


def test_a_power_that_a_variant_builds_on_is_not_called_replaced(run):
    differences = run("rules", "pocket_cats_strays").out.partition("The set-up")[0]
    kept = differences.partition("Changed: let swaps")[2].partition("It builds on its parent's")[2]
    assert "    let swaps(tile)" in kept and "royal_claws" in kept and "Replaced" not in differences


def test_a_rule_that_is_replaced_only_sometimes_is_still_shown(run):
    out = run("rules", "pocket_cats").out
    assert out.index("pattern cat_swap = line(orthogonal, 1..2)") < out.index("replace pattern cat_swap")
    assert "The start, with seed 0, after royal_claws gourmets" in out


HOSTILE = """# <script>alert(1)</script> \x1b[2J
game "<img src=x> & co"
players a
board 2 by 1
piece p shown "</text><script>"
setup: place my p at a1
move go: say "<b>"
end e when turns > 0
example "<i>": moves "go"
"""


def test_text_from_a_rule_file_stays_text(run, write):
    run("rules", write(HOSTILE), "--html", "rules.html")
    page = Page("rules.html")
    assert not {"script", "img", "b", "i"} & set(page.tags)
    assert "<img src=x> & co" in page.words
    assert "\x1b" not in page.words + run("rules", "mine.game").out
    assert "</text><script>" in texts_in(rulespec.loads(HOSTILE).start())


@pytest.mark.parametrize("name", NAMES)
def test_every_game_draws_itself(name):
    state = load(name).start()
    assert texts_in(state)[-1] == texts_in(state.view(state.player))[-1] == f"{state.player} to play"


def test_a_view_draws_only_what_it_has_seen():
    state = load("pocket_cats", mode="beginner").start()
    view = state.view("first")
    assert (texts_in(view).count("?"), texts_in(state).count("?")) == (24, 0)
    assert view.sample(1).view("first")._repr_svg_() == view._repr_svg_()
