import re

import pytest

from rulespec.sources import LIBRARY

pytestmark = pytest.mark.usefixtures("less_effort")


def stripped(name):
    return re.sub(r"(?m)^invariant .*\n(?:[ )].*\n)*", "", (LIBRARY / f"{name}.game").read_text(encoding="utf-8"))


def suggested(cli, file, *arguments):
    lines = cli("test", "--suggest", file, "--json", *arguments).json["games"][0]["suggestions"]
    return [line.split(maxsplit=2)[2].removeprefix("after ") for line in lines]


def test_expansao_conserves_on_a_jump_and_grows_on_a_clone(cli, write):
    found = suggested(cli, write("bare", stripped("expansao")), "--games", 20, "--set", "size=5")
    assert found[:2] == ["clone: change(count(occupied)) == 1", "jump: change(count(occupied)) == 0"]
    assert len(found) <= 6


def test_pocket_cats_conserves_cats_prey_and_dogs(cli, write):
    found = suggested(cli, write("bare", stripped("pocket_cats")), "--games", 15)
    assert {"count(cat) == 10", "count(prey) == 10", "count(dog) == 5"} <= set(found)
    assert len(found) <= 10


def test_the_output_can_be_appended_and_is_not_suggested_twice(cli, write, variant):
    rules = "var taken = 0\nvar purse per player = 2\nextend move take:\n    set taken = taken + n\n"
    rules += (
        "move pay:\n    require purse > 0\n    set purse = purse - 1\n    set purse(opponent) = purse(opponent) + 1\n"
    )
    file = variant(rules)
    expected = {"sum(purse(p) for p in players) == 4", "change(left + taken) == 0", "change(left) <= 0", "left >= 0"}
    assert expected <= set(suggested(cli, file, "--games", 100))
    variant(rules + cli("test", "--suggest", file, "--games", 100).out)
    assert suggested(cli, file, "--games", 100) == []
