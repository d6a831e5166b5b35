"""Random games, many at once in the lanes of a vector. They are the very games that the code for one at a time plays.

Whether lanes pay, and how many, depends on the rules and the processor. So that is measured once, and cached.
"""

import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress

from _rulespec.engines.choice import NativeUnavailableError
from _rulespec.engines.native.cache import cached, is_kept, this_machine
from _rulespec.engines.native.compiled import key_of, write_job
from _rulespec.engines.native.llvm.flow import Unsuited
from _rulespec.engines.native.llvm.lanes import widened
from _rulespec.engines.native.workspace import GAMES, NEXT_GAME, TOTALS_END, Workspace
from rulespec.program.game import Program

# How many words a vector register has, by the feature that brings it.
WORDS_IN_A_REGISTER = {"+avx512f": 8, "+avx2": 4, "+neon": 2}
# More registers at once hide the time that each instruction takes, until there are too few for them.
REGISTERS_AT_ONCE = (1, 2, 4)
# Against the best so far: what more lanes must gain, and from how far behind they will not catch up by being more yet.
LEAST_GAIN, HOPELESS, TURNS_TAKEN = 1.05, 0.6, 7


class Lanes:
    """The code for `width` lanes."""

    def __init__(self, width: int, code: bytes) -> None:
        self.width, self.code, self._loaded = width, code, this_machine().Loaded(code)
        self._play = self._loaded.function("playouts", 5)

    def play(self, numbers: range, seed: int, most_turns: int) -> tuple[list[int], list[range]]:
        """Gives the totals, as a workspace has them, and each lane's games from the first that it could not finish."""
        width = self.width
        rows = Workspace(width * TOTALS_END)
        rows.write(NEXT_GAME * width, range(numbers.start, numbers.start + width))
        self._play(rows.address, numbers.stop, width, seed, most_turns)
        totals = [sum(rows.view(word * width, width)) for word in range(GAMES, TOTALS_END)]
        stopped_at = rows.read(NEXT_GAME * width, width)
        return totals, [range(first, numbers.stop, width) for first in stopped_at if first < numbers.stop]


def for_one_lane(program: Program, has_bit_deposit: bool) -> str:
    """Writes the job as a single function, ready to be widened. Raises Unsuited if it plainly could not be."""
    machine, (text, _, _) = this_machine(), write_job(program, "playouts", {"for_lanes": True}, has_bit_deposit)
    with machine.LOCK:
        return str(machine.optimised(str(machine.optimised(text)), ("lower_switch", "lcssa")))


def compile_lanes(text: str, width: int) -> Lanes:
    # LLVM's usual passes would make the masks into flags, which only AVX-512 has registers for.
    machine = this_machine()
    module = machine.optimised(widened(text, "playouts", width), ("sroa", "sccp", "aggressive_dce"))
    return Lanes(width, machine.emit(module))


def _candidates(program: Program) -> Iterator[Lanes]:
    machine = this_machine()
    features = machine.features().split(",")
    # Apple's processors all have NEON, and do not say so.
    features += ["+neon"] if machine.target_machine().triple.startswith(("arm64", "aarch64")) else []
    with suppress(Unsuited, NativeUnavailableError):
        if words := next((words for feature, words in WORDS_IN_A_REGISTER.items() if feature in features), 0):
            text = for_one_lane(program, machine.has_bit_deposit() and "+avx512vpopcntdq" not in features)
            yield from (compile_lanes(text, words * registers) for registers in REGISTERS_AT_ONCE)


def is_measured(program: Program) -> bool:
    return is_kept(key_of(program, "lanes"))


def quickest_lanes(program: Program, rate_with: Callable[[Lanes | None], float]) -> Lanes | None:
    """Gives the lanes that play the most games a second, or None if one game at a time does."""

    def measure() -> bytes:
        best = None
        for lanes in _candidates(program):
            # They take turns, since a busy machine slows both alike for a while.
            gain = statistics.median(rate_with(lanes) / rate_with(best) for _ in range(TURNS_TAKEN))
            if gain > LEAST_GAIN:
                best = lanes
            elif best or gain < HOPELESS:
                break
        return bytes([best.width]) + best.code if best else b""

    body = cached(key_of(program, "lanes"), measure)
    return Lanes(body[0], body[1:]) if body else None
