"""Runs a command of the shell's on a game's rule file, in a process that can be stopped at any moment."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from _rulespec.model.rules import Options, Rules, written

NICENESS = 19


def give_way(process: int = 0) -> None:
    """Lowers the priority of that process or of this one, so that the players do not wait for it."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, NICENESS)


def run_apart(
    rules: Rules, options: Options, name: str, words: Sequence[str], stop: Callable[[], bool], as_json: bool = False
) -> str:
    """Gives what the command printed with those options set, or nothing if it was stopped."""
    flags = [f"--set={option}={written(value)}" for option, value in options.items()]
    flags += ["--json"] if as_json else []
    file = os.path.abspath(str(rules.spec.source.path))
    command = [sys.executable, "-P", "-m", "rulespec", name, *flags, "--", file, *words]
    errors = subprocess.DEVNULL if as_json else subprocess.STDOUT
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors) as process:
        give_way(process.pid)
        try:
            while not stop():
                with suppress(subprocess.TimeoutExpired):
                    return process.communicate(timeout=0.1)[0].decode(errors="replace").strip()
        finally:
            process.kill()
    return ""
