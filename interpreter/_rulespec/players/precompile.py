"""Fills the cache of machine code from another process, so that a screen does not wait for the compiler."""

import pickle
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Rules
from _rulespec.players.searcher import Searcher


class Precompiler:
    """Starts the process, which ends when this is dropped. If it fails, whoever compiles next learns why."""

    def __init__(self, rules: Rules) -> None:
        self._child = None
        with suppress(OSError), tempfile.TemporaryFile() as file:
            pickle.dump(rules, file)
            file.seek(0)
            command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
            self._child = subprocess.Popen(command, stdin=file, stdout=nowhere, stderr=nowhere, start_new_session=True)
            weakref.finalize(self, _end, self._child)

    def is_done_within(self, seconds: float) -> bool:
        try:
            if self._child:
                self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True


def _end(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    child.wait()


if __name__ == "__main__":
    Searcher(pickle.load(sys.stdin.buffer), EngineChoice("native"))
