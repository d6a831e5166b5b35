"""Machine code for somebody who is waiting: it is compiled roughly at first, and well once it is in steady use.

Both are made from one text, so they give the same results, and either can take over the other's workspace.
"""

import functools
import struct
import time
import zlib

from _rulespec.engines.background import Background
from _rulespec.engines.native.cache import cached, is_kept, this_machine
from _rulespec.engines.native.compiled import HEADER, Compiled, is_cached, key_of, write_job
from rulespec.program.game import Program

# Rough code is in use for so long before it is worth a process to replace it.
SECONDS_OF_ROUGH_CODE = 0.5
_LENGTH = struct.Struct("<Q")


def is_ready(program: Program, job: str) -> bool:
    """Tells whether the job is in the cache, rough or not."""
    return is_cached(program, job) or is_kept(("rough", key_of(program, job)))


def _rough(program: Program, job: str) -> bytes:
    """Gives the header, the code after its length, and the text, which is kept to be compiled again."""
    machine = this_machine()
    text, words, size = write_job(program, job, {}, machine.has_bit_deposit())
    code = bytes(machine.compile_roughly(text))
    return HEADER.pack(words, size) + _LENGTH.pack(len(code)) + code + zlib.compress(text.encode(), 1)


def _good(key: object, header: bytes, text: bytes) -> bytes:
    return cached(key, lambda: header + bytes(this_machine().compile_object(zlib.decompress(text).decode())))


class Improving(Compiled):
    """A job whose good code is used if that is cached. Entry points that were found in the rough code stay valid."""

    def __init__(self, program: Program, job: str) -> None:
        self._seconds, self.is_rough = 0.0, not is_cached(program, job)
        self._compiler: Background | None = None
        if not self.is_rough:
            super().__init__(program, job)
            return
        key, start = key_of(program, job), HEADER.size + _LENGTH.size
        body = cached(("rough", key), lambda: _rough(program, job))
        header, end = body[: HEADER.size], start + _LENGTH.unpack_from(body, HEADER.size)[0]
        self._compile_well = functools.partial(_good, key, header, body[end:])
        self._load(header + body[start:end])
        self._rough_code, self._next_look = self._loaded, 0.0

    def improves_after(self, seconds: float) -> bool:
        """Notes that the code has run for so much longer. Tells whether there are now better entry points to find."""
        self._seconds += seconds
        if not self.is_rough or self._seconds < SECONDS_OF_ROUGH_CODE or time.monotonic() < self._next_look:
            return False
        self._compiler = self._compiler or Background(self._compile_well)
        self._next_look = time.monotonic() + SECONDS_OF_ROUGH_CODE / 10
        if self._compiler.is_done_within(0):
            self._load(self._compile_well())
            self._compiler, self.is_rough = None, False
        return not self.is_rough
