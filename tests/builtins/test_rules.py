"""Runs the files in rules/, whose examples say what the language means."""

import re
from functools import cache
from pathlib import Path

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples

FOLDER = Path(__file__).parent / "rules"
EXAMPLES = [
    (path.stem, title)
    for path in sorted(FOLDER.glob("*.game"))
    for title in re.findall(r'^example "(.*?)"', path.read_text(encoding="utf-8"), re.MULTILINE)
]


@cache
def failures(name):
    failed = failed_examples(rules_of(rulespec.load(FOLDER / f"{name}.game")))
    return {failure.example.title: f"{failure.diagnostic}\n{failure.parts}" for failure in failed}


@pytest.mark.parametrize(("name", "title"), EXAMPLES)
def test_example(name, title):
    assert title not in failures(name), failures(name)[title]


@pytest.mark.parametrize(
    "block", ["expect count(empty) == 1", 'legal "a1a4"', 'illegal "b1"', 'moves "d4"', "expect only(mine) == a1"]
)
def test_a_wrong_example_loads_and_fails(block):
    game = rulespec.loads(
        f'game "G" extends "expansao"\nexample "wrong":\n    position "x6/7/7/7/7/7/x5o x"\n    {block}'
    )
    assert [failure.example.title for failure in failed_examples(rules_of(game))] == ["wrong"]
