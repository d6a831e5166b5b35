"""The completion script, in a real bash."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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
