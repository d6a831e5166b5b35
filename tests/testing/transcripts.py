"""The transcripts in docs/testing.md. `python -m tests.testing.transcripts` writes them afresh."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "testing.md"
_FILE = re.compile(r"`(\w+\.game)`:\n\n```game\n(.*?)```", re.DOTALL)
TRANSCRIPT = re.compile(r"```console\n\$ rulespec ([^\n]*)\n(.*?)```", re.DOTALL)


def save_games(folder):
    for name, text in _FILE.findall(PAGE.read_text(encoding="utf-8")):
        (folder / name).write_text(text, encoding="utf-8")


def output_of(arguments, folder):
    environment = {key: value for key, value in os.environ.items() if key != "XDG_STATE_HOME"}
    environment |= {"HOME": str(folder), "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "rulespec", *shlex.split(arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)
    return done.stderr + done.stdout


def steady(output):
    """Without what depends on the folder's path, or on which games a release fits into its budget."""
    output = re.sub(r"-[0-9a-f]{8}/", "/", output)
    output = re.sub(r"(?m)^(It gives another result):.*", r"\1", output)
    sampled = re.compile(r" games|±|^ +old +new +shift")
    lines = (
        " ".join(re.sub(r"[-+]?[0-9][0-9,.]*|\*$", "", x).split()) if sampled.search(x) else x
        for x in output.split("\n")
    )
    return "\n".join(lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        save_games(Path(name))
        text = TRANSCRIPT.sub(
            lambda found: f"```console\n$ rulespec {found[1]}\n{output_of(found[1], Path(name))}```",
            PAGE.read_text(encoding="utf-8"),
        )
    PAGE.write_text(text, encoding="utf-8")
