import json
import random
import re
from pathlib import Path

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.session.example_writer import write_example
from _rulespec.testing.examples import failed_examples
from rulespec.sources import LIBRARY
from tests.terminal.driver import session_of

VARIANT = 'game "Mine" extends "expansao"\n'


def saving(name, text):
    return lambda: Path(name).write_text(text, encoding="utf-8")


@pytest.mark.slow
def test_a_new_game_passes_its_tests_from_the_repl(run, less_effort):
    run("new my_game")
    printed = run("play my_game.game", "test")
    assert printed.startswith("My game\n") and "error" not in printed and "1 example" in printed


@pytest.mark.parametrize("name", ["expansao", "ataxx", "pocket_cats", "chess", "crazy_eights", "peg_solitaire"])
def test_a_new_variant_is_sound_and_so_are_its_ideas(run, name):
    run(f"new mine --from {name}")
    text = Path("mine.game").read_text(encoding="utf-8")
    game = rulespec.loads(text.replace("# replace ", "replace "))
    assert not game.warnings and not list(failed_examples(rules_of(game)))


def test_new_never_overwrites_and_finds_a_parent_in_another_folder(run):
    Path("sub").mkdir()
    run("new base")
    before = Path("base.game").read_text()
    assert "is there already" in run("new base --from hex", status=1)
    assert Path("base.game").read_text() == before
    run("new sub/child --from base.game")
    assert rulespec.load("sub/child.game").options == {"size": 4}
    run("new other --from nosuch", status=1)
    assert not Path("other.game").exists()


@pytest.mark.parametrize("name", ["expansao", "pocket_cats/crooks"])
def test_show_prints_the_source(run, name):
    assert run(f"show {name}") == (LIBRARY / f"{name}.game").read_text(encoding="utf-8")


def test_steps_that_a_change_forbids_come_back_when_it_is_undone(run):
    saving("mine.game", VARIANT)()
    forbid, allow = saving("mine.game", VARIANT + "replace pattern far = ring(3)\n"), saving("mine.game", VARIANT)
    printed = run("play mine.game --players human", "b6", "a1c3", "c6", forbid, "save a", allow, "save b")
    assert "Replayed 1 of 3 steps. Step 2, `a1c3`, cannot be played" in printed
    assert [json.loads(Path(file).read_text())["steps"] for file in "ab"] == [["b6"], ["b6", "a1c3", "c6"]]


def test_a_parent_and_an_include_are_watched_even_one_that_is_missing(run):
    saving("parent.game", VARIANT)()
    saving("child.game", 'game "Child" extends "parent"\n')()
    printed = run(
        "play child.game --players human",
        saving("parent.game", VARIANT + 'include "extra"\n'),
        "b6",
        saving("extra.game", "replace option size = 8\n"),
        "eval count(board)",
        saving("extra.game", "replace option size = 10\n"),
        "eval count(board)",
    )
    assert "no rule file called `extra`" in printed and "The old rules stay" in printed and "red plays b6" in printed
    assert re.findall(r"^\d+$", printed, re.M) == ["64", "100"]


def test_set_changes_an_option_and_refuses_a_wrong_one(run):
    printed = run("play expansao --players human", "set size=9", "set size=99", "set sise=5", "eval count(board)")
    assert "\n81\n" in printed and "did you mean `size`?" in printed and printed.count("error:") == 2


def test_a_missing_editor_is_reported(run, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    assert "there is no editor called `no-such-editor`" in run("play expansao", "edit")


@pytest.mark.parametrize(
    ("name", "steps", "options"),
    [("expansao", 6, {"size": 5}), ("pocket_cats", 99, {}), ("crazy_eights", 9, {}), ("pig", 9, {}), ("chess", 9, {})],
)
def test_the_example_of_a_game_passes(name, steps, options):
    session, chance = session_of(name, seed=11, **options), random.Random(0)
    while session.index < steps and not session.position.over:
        session.play(chance.choice(session.position.legal_steps()))
    block = write_example(session, 'a "quoted" {title}')
    game = rulespec.loads(f'game "Copy" extends "{name}"\n{block}\n')
    assert len(rules_of(game).program.examples) == 1 and not list(failed_examples(rules_of(game)))
