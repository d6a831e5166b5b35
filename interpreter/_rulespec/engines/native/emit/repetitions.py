"""Keeps the digests of earlier positions: a stack in the workspace, of which a state says how many are its own."""

from collections.abc import Iterable

from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import arithmetic
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, bits_of, equal, less, resized, select
from rulespec.program import chance
from rulespec.program.slots import POSITIONS, REPETITIONS


def digest_of(values: Iterable[Int]) -> Int:
    digest: Int = 0
    for place, content in enumerate(values):
        for word in range(bits_of(content) // WORD_BITS):
            part = resized(content >> word * WORD_BITS, WORD_BITS)
            digest += select(part, arithmetic.mixed(part + chance.salt(place, word)), 0)
    return digest


def occurrences(frame: Frame, count: Int, digest: Int) -> Int:
    """Counts the digest among that many of the earlier ones."""
    times = frame.function.mutable()
    with frame.function.counting(0, count) as index:
        times.add(equal((frame.space + workspace.POSITIONS)[index], digest))
    return times.value


def remember(frame: Frame, slots: tuple[int, ...]) -> None:
    """Adds the position's digest to the earlier ones, and counts its repetitions."""
    count, digest = frame[POSITIONS], digest_of(map(frame.read, slots))
    frame.function.stop_unless(less(count, workspace.MOST_POSITIONS))
    times = occurrences(frame, count, digest)
    (frame.space + workspace.POSITIONS)[count] = digest
    frame[POSITIONS], frame[REPETITIONS] = count + 1, times + 1
