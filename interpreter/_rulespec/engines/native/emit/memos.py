"""Keeps the last result of a long expression in the workspace, where the next turn is likely to want it again.

    end stuck when not can_move(opponent)

works out the very set that the next turn chooses from. So that set is kept, beside the slots that it was made from.

    flood(adjacent, mine) of home

only grows while `mine` does. So it goes on from where it stopped the last time, unless a cell has been taken away.

Each memo is checked before it is used, so it does not matter which game left it there. A job that meters its work keeps
none, since that must not depend on what went before.
"""

from collections.abc import Callable, Hashable

from _rulespec.engines.native.bit_widths import whole, words_of
from _rulespec.engines.native.code_analysis import size_of
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import is_known
from _rulespec.engines.native.hazards import HARMLESS
from _rulespec.engines.native.llvm.builder import Pointer
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, select, union, without
from rulespec.program import code
from rulespec.program.operations import Op
from rulespec.program.walking import within

# Counted in expressions, and in words.
SMALLEST_KEPT, MOST_COMPARED = 60, 8


def _place(frame: Frame, key: Hashable, words: int) -> Pointer:
    job = frame.job
    if key not in job.memos:
        job.memos[key] = job.buffer(words)
    return frame.space + job.memos[key]


def _reads_the_past(part: object) -> bool:
    return isinstance(part, code.Before) or (isinstance(part, code.Apply) and part.op is Op.OCCURRENCES)


def kept(frame: Frame, mask: code.Expr, work_out: Callable[[], Int]) -> Int:
    """Works out a set that depends on the state alone, unless that has not changed."""
    job, layout = frame.job, frame.job.layout
    known = {var: frame.locals.get(var) for var in mask.free - {code.STATE}}
    if size_of(job.sizes, mask) < SMALLEST_KEPT or not all(map(is_known, known.values())):
        return work_out()
    if job.meter or job.hazards.cost(mask) > HARMLESS:
        return work_out()
    parts = [*within([mask], lambda _: True)]
    loads = [part for part in parts if isinstance(part, code.Load)]
    slots = {load.base + at for load in loads for at in range(layout.family_size(load.base) if load.index else 1)}
    homes = [layout.homes[slot] for slot in sorted(slots) if slot < job.program.components.size]
    offsets = [home.offset + word for home in homes for word in range(words_of(home.shape))]
    if offsets[MOST_COMPARED:] or any(home.in_arrays for home in homes) or any(map(_reads_the_past, parts)):
        return work_out()
    # The 1 tells a memo from a workspace that is still blank.
    inputs: list[Int] = [1, *(frame.scalars[offset] for offset in offsets)]
    bits = whole(job.shapes[mask]).bits
    memo = _place(frame, (mask, frozenset(known.items())), len(inputs) + bits // WORD_BITS)
    with frame.function.when(union(memo[at] ^ word for at, word in enumerate(inputs))):
        (memo + len(inputs)).store(work_out(), bits)
        for at, word in enumerate(inputs):
            memo[at] = word
    return (memo + len(inputs)).load(bits)


def resumed(frame: Frame, pattern: int, start: int, through: Int, bits: int, flood: Callable[[Int], Int]) -> Int:
    """Floods from fixed cells, and from all that they reached the last time, if that is still open."""
    if frame.job.meter:
        return flood(start)
    memo = _place(frame, (pattern, start), bits // WORD_BITS)
    earlier = memo.load(bits)
    memo.store(reached := flood(start | select(without(earlier, through), 0, earlier)), bits)
    return reached
