"""The completion script, in a real bash."""

import functools
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from argcomplete.finders import CompletionFinder

from _rulespec.cli import completion

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
SCRIPT = """eval "$(rulespec completion bash)"
COMP_LINE="$1" COMP_POINT=${#1} COMP_TYPE=9
function=$(complete -p rulespec | sed 's/.*-F \\([^ ]*\\).*/\\1/')
$function rulespec 2>/dev/null
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("rulespec s", {"show", "simulate", "solve"}),
        ("rulespec play po", {"pocket_cats", "polo.game"}),
        ("rulespec diff chess ot", {"othello"}),
        ("rulespec balance hex --sw", {"--sweep"}),
        ("rulespec play expansao --level e", {"easy"}),
        ("rulespec solve connect_four --set w", {"width="}),
    ],
)
def test_commands_games_flags_and_options_complete(tmp_path, line, offers):
    (tmp_path / "polo.game").touch()
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(["bash", "-c", SCRIPT, "bash", line], env=variables, cwd=tmp_path, text=True)
    assert set(printed.split()) >= offers
    assert all(word.startswith(line.split()[-1]) for word in printed.split())


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("play mine.game --set ", "few= many= odd= fast= mode="),
        ("diff mine.game --set m", "many= mode="),
        ("play mine.game --set few=", "few=1 few=2 few=3"),
        ("play mine.game --set many=", "many=7"),
        ("play mine.game --set odd=", "odd=1 odd=5"),
        ("play mine.game --set fast=", "fast=false fast=true"),
        ("balance mine.game --sweep mode=calm,w", "mode=calm,wild"),
        ("balance mine.game --by ", "purse"),
        ("play mine.game --players ai,h", "ai,human ai,hard"),
        ("simulate mine.game --players h", "hard"),
        ("play nowhere --set ", ""),
    ],
)
def test_values_complete(write, monkeypatch, line, offers):
    write(
        'game "Mine" extends "tic_tac_toe"\nenum Mode = calm, wild\noption few = 1 in 1..3\n'
        "option many = 7 in 0..9999\n"
        "option odd = 1 in {1, 5}\noption fast = false\noption mode = calm\nvar purse per player = 0\nvar pot = 0"
    )
    line = f"rulespec {line}"
    for name, value in {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}.items():
        monkeypatch.setenv(name, value)
    answer = io.StringIO()
    # Left to itself, it would take over a file descriptor and end the process.
    monkeypatch.setattr(CompletionFinder, "_init_debug_stream", lambda _: None)
    call = functools.partialmethod(CompletionFinder.__call__, exit_method=sys.exit, output_stream=answer)
    monkeypatch.setattr(CompletionFinder, "__call__", call)
    with pytest.raises(SystemExit):
        completion.answer_the_shell()
    assert sorted(answer.getvalue().split()) == sorted(offers.split())
