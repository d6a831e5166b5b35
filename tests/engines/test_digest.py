"""What is in a cache's key, and what is not."""

import subprocess
import sys

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.digest import digest_of
from _rulespec.engines.native.compiled import write_job

RULES = """game "Mine"
players red, blue
board 3 by 3
option goal = 3 in 1..5
piece stone(value = 0)
var n = 0
move go:
    choose to in empty
    place my stone at to
    if to.row == 1: set n = n + 1
    require n < 5
end done when n >= goal: me wins
hint = n
invariant small: n < 9
"""


def program_of(text):
    return rules_of(rulespec.loads(text)).program


@pytest.mark.parametrize(
    "text",
    [
        "# A comment.\n" + RULES,
        RULES.replace("    ", "  ").replace(" + ", "  +  ").replace("move go", "\n# Another.\nmove go"),
        RULES.replace('"Mine"', '"Yours"'),
        RULES + 'example "one":\n    set n = 1\n    expect n == 1\n',
        RULES + 'shade {a1}\npanel "{n} so far"\n',
    ],
)
def test_comments_layout_examples_and_looks_do_not_count(text):
    assert text != RULES
    assert digest_of(program_of(text)) == digest_of(program_of(RULES))


def test_rules_with_other_code_have_another_digest():
    edits = [
        *(("3 by 3", "3 by 4"), ("goal = 3", "goal = 4"), ("n + 1", "n + 2"), ("n + 1", "n - 1"), ("n < 5", "n <= 5")),
        *(("to.row", "to.column"), ("n < 5", "5 < n"), ("in empty", "in empty - a1"), ("red, blue", "red, blue, tan")),
        *(("me wins", "draw"), ("hint = n", "hint = 0 - n"), ("n < 9", "n < 8"), ("value = 0", "value = 1")),
        ("n = n + 1", "n = to.row + 1"),
    ]
    programs = [program_of(RULES), *(program_of(RULES.replace(*edit)) for edit in edits)]
    texts = {write_job(program, "probe", {"compared": None}, False)[0] for program in programs}
    assert len({digest_of(program) for program in programs}) == len(programs) >= len(texts) > 10


def test_another_process_gives_the_same_digest():
    script = "from _rulespec.engines.digest import *; from _rulespec.model.rules import load_rules\n"
    script += "print(digest_of(load_rules('hearts').program))"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == digest_of(rules_of(rulespec.load("hearts")).program)
