"""Gets a job's machine code: from the cache if it is there and whole, else by compiling it."""

import struct
from collections.abc import Callable
from importlib import import_module

from _rulespec.engines.choice import NativeUnavailableError
from _rulespec.engines.digest import digest_of
from _rulespec.engines.native.cache import cached, is_kept, this_machine
from _rulespec.engines.native.workspace import Workspace
from rulespec.program.game import Program
from rulespec.stack import deep

# LLVM would take minutes over more instructions than this, counted in 64-bit words.
LARGEST_JOB = 600_000
HEADER = struct.Struct("<QQ")


@deep
def write_job(program: Program, job: str, flags: dict[str, object], has_bit_deposit: bool) -> tuple[str, int, int]:
    """Writes a job. Gives LLVM's text, how many words of workspace it needs, and its size."""
    from _rulespec.engines.native.emit.bulk_counting import can_move
    from _rulespec.engines.native.emit.frame import Job
    from _rulespec.engines.native.layout import Layout
    from _rulespec.engines.native.llvm.builder import Module, TooLarge

    try:
        writing = Job(Layout(program), Module(has_bit_deposit, LARGEST_JOB), can_move)
        import_module(f"_rulespec.engines.native.jobs.{job}").write(writing, **flags)
    except TooLarge:
        raise NativeUnavailableError("these rules are too large to compile to machine code") from None
    return writing.module.text(), writing.workspace_words, LARGEST_JOB - writing.module.room


def key_of(program: Program, job: str, is_hasty: bool = False, **flags: object) -> object:
    return digest_of(program), job, is_hasty, sorted(flags.items())


def is_cached(program: Program, job: str, is_hasty: bool = False, **flags: object) -> bool:
    """Tells whether `Compiled` would have nothing to compile."""
    return is_kept(key_of(program, job, is_hasty, **flags))


class Compiled:
    """One job of one program, ready to call.

    `job` names a module of `jobs`, and the flags go to its `write`. `size` is counted as LARGEST_JOB is.
    """

    def __init__(self, program: Program, job: str, is_hasty: bool = False, **flags: object) -> None:
        machine = this_machine()

        def make() -> bytes:
            text, words, size = write_job(program, job, flags, machine.has_bit_deposit())
            return HEADER.pack(words, size) + bytes(machine.compile_object(text, is_hasty))

        self._load(cached(key_of(program, job, is_hasty, **flags), make))

    def _load(self, body: bytes) -> None:
        self._workspace_words, self.size = HEADER.unpack_from(body)
        self._loaded = this_machine().Loaded(body[HEADER.size :])

    def function(self, name: str, numbers: int) -> Callable[..., int]:
        """Finds an entry point, which takes a workspace's address and that many numbers while this object lives."""
        found: Callable[..., int] = self._loaded.function(name, 1 + numbers)
        return found

    def workspace(self) -> Workspace:
        try:
            return Workspace(self._workspace_words)
        except (OSError, MemoryError, OverflowError):
            raise NativeUnavailableError("there is not enough memory for machine code to work in") from None
