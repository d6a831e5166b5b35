"""Builds a module of LLVM's text, one function and one line at a time.

    total = function.mutable()
    with function.counting(0, 10) as index:
        total.add(index)
    function.give(total.value)

writes a loop that returns 45. The Python runs once, while the code is written. A value that changes lives in a
`Mutable`, a place on the stack that LLVM turns into a register.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

import attrs

from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, Register, less, negation, operand, truth

T = TypeVar("T")
# Every function returns a number: one of these, or its own from 0 up.
FAILED, REFUSED, SETTLED = -1, -2, -3
# In a signature, in place of a width.
POINTER = 0
# Inlining is what lets a whole state live in registers, but compiling time grows with it.
LARGEST_INLINED = 1500
MOST_WORDS_INLINED_FREELY = 6
SMALL_MODULE = 30_000
MEETING = "@lanes.meet"
_WIDTH = re.compile(r"\bi([0-9]+)\b")


class Abandoned(Exception):
    """Takes back the lines of the innermost `attempt`."""


@attrs.frozen
class Pointer:
    """The address of some 64-bit words. Adding to it and indexing it count in words."""

    function: Function
    name: str

    def __add__(self, words: Int) -> Pointer:
        if words == 0:
            return self
        address = f"getelementptr i64, ptr {self.name}, i64 {operand(words, WORD_BITS)}"
        return Pointer(self.function, self.function.compute(address, WORD_BITS).name)

    def load(self, bits: int = WORD_BITS) -> Register:
        return self.function.compute(f"load i{bits}, ptr {self.name}, align 8", bits)

    def store(self, value: Int, bits: int = WORD_BITS) -> None:
        self.function.act(f"store i{bits} {operand(value, bits)}, ptr {self.name}, align 8")

    def __getitem__(self, word: Int) -> Register:
        return (self + word).load()

    def __setitem__(self, word: Int, value: Int) -> None:
        (self + word).store(value)

    def copy_from(self, source: Pointer, words: Int) -> None:
        if words != 0:
            self.function.module.declare("void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)")
            pointers = f"ptr align 8 {self.name}, ptr align 8 {source.name}"
            self.function.act(f"call void @llvm.memcpy.p0.p0.i64({pointers}, i64 {operand(words * 8, 64)}, i1 0)")

    def clear(self, words: int) -> None:
        if words:
            self.function.module.declare("void @llvm.memset.p0.i64(ptr, i8, i64, i1)")
            self.function.act(f"call void @llvm.memset.p0.i64(ptr align 8 {self.name}, i8 0, i64 {words * 8}, i1 0)")


@attrs.frozen
class Mutable:
    place: Pointer
    bits: int

    @property
    def value(self) -> Register:
        return self.place.load(self.bits)

    def set(self, value: Int) -> None:
        self.place.store(value, self.bits)

    def add(self, amount: Int) -> None:
        self.set(self.value + amount)


@attrs.frozen
class Loop:
    function: Function
    again: str
    done: str

    def leave_unless(self, condition: Int) -> None:
        self.function.jump_if(negation(condition), self.done)


class Function:
    def __init__(self, module: Module, name: str, signature: Sequence[int]) -> None:
        self.module, self.name, self.signature = module, name, signature
        self.lines: list[str] = []
        self.reservations: list[str] = []
        # Its size once all that it calls is inlined, and whether it may return less than 0.
        self.inlined_size = 0
        self.can_stop = False
        # None until it is whole, which a recursive call finds that it is not.
        self.is_inlined: bool | None = None
        # How many branches and loops the next line is in.
        self.depth = 0
        # Rounds of the rules' loops that it may run without counting them.
        self.uncounted = 0
        # If it is set, this word counts the rounds of all its loops.
        self.meter: Pointer | None = None
        self._names = 0
        self._straight_until: int | None = None

    def fresh(self) -> str:
        self._names += 1
        return f"n{self._names}"

    def compute(self, instruction: str, bits: int) -> Register:
        """Writes an instruction that is harmless even where its result is not wanted."""
        if self._straight_until is not None and len(self.lines) > self._straight_until:
            raise Abandoned
        self.module.use_room(bits // WORD_BITS or 1)
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return Register(self, name, bits)

    def act(self, instruction: str) -> None:
        """Writes a line that has an effect, or that changes the flow of control."""
        if self._straight_until is not None:
            raise Abandoned
        self.lines.append(instruction)

    def intrinsic(self, name: str, bits: int, *arguments: Int, flag: bool = False) -> Register:
        typed = [(f"i{bits}", operand(argument, bits)) for argument in arguments]
        if flag:
            typed.append(("i1", "0"))
        self.module.declare(f"i{bits} @llvm.{name}({', '.join(type for type, _ in typed)})")
        return self.compute(f"call i{bits} @llvm.{name}({', '.join(map(' '.join, typed))})", bits)

    def attempt(self, write: Callable[[], T], straight_for: int | None = None) -> T | None:
        """Calls `write`. If that raises Abandoned, takes back its lines and gives None.

        With `straight_for`, it is also abandoned if it acts, or computes more than that many instructions.
        """
        start, outer, before = len(self.lines), self._straight_until, (self.depth, self.uncounted)
        if straight_for is not None:
            self._straight_until = start + straight_for if outer is None else min(outer, start + straight_for)
        try:
            return write()
        except Abandoned:
            del self.lines[start:]
            self.depth, self.uncounted = before
            return None
        finally:
            self._straight_until = outer

    def meet(self) -> None:
        """Marks where lanes come together at each round of a loop. LLVM then does not split the loop into two."""
        self.module.declare(f"void {MEETING}() convergent noduplicate nounwind memory(inaccessiblemem: readwrite)")
        self.act(f"call void {MEETING}()")

    def reserve(self, words: int) -> Pointer:
        name = "%" + self.fresh()
        self.reservations.append(f"{name} = alloca [{max(1, words)} x i64], align 8")
        return Pointer(self, name)

    def mutable(self, value: Int = 0, bits: int = WORD_BITS) -> Mutable:
        mutable = Mutable(self.reserve(bits // WORD_BITS), bits)
        mutable.set(value)
        return mutable

    def begin(self, label: str) -> None:
        self.act(f"br label %{label}")
        self.act(f"{label}:")

    def _end_block(self, instruction: str) -> None:
        """Writes a block's last instruction. Whatever is written next is unreachable, until a label begins."""
        self.act(instruction)
        self.act(f"{self.fresh()}:")

    def jump(self, label: str) -> None:
        self._end_block(f"br label %{label}")

    def jump_if(self, condition: Int, label: str, rarely: bool = False) -> None:
        if condition != 0:
            onward, weights = self.fresh(), ", !prof !0" if rarely else ""
            self.act(f"br i1 {operand(truth(condition), 1)}, label %{label}, label %{onward}{weights}")
            self.act(f"{onward}:")

    def switch(self, value: Int, labels: Mapping[int | None, str]) -> None:
        """Jumps to the label for that value, or to the last label if there is none."""
        listed = " ".join(f"i64 {case}, label %{label}" for case, label in labels.items() if case is not None)
        self._end_block(f"switch i64 {operand(value, WORD_BITS)}, label %{[*labels.values()][-1]} [{listed}]")

    def give(self, result: Int) -> None:
        self.can_stop |= isinstance(result, int) and result < 0
        self._end_block(f"ret i64 {operand(result, WORD_BITS)}")

    def give_if(self, condition: Int, result: Int, rarely: bool = False) -> None:
        with self.when(condition, rarely):
            self.give(result)

    def stop_if(self, condition: Int, status: Int = FAILED) -> None:
        if condition != 0:
            self.give_if(condition, status, rarely=True)
            self.can_stop = True

    def stop_unless(self, condition: Int, status: Int = FAILED) -> None:
        self.stop_if(negation(condition), status)

    @contextmanager
    def when(self, condition: Int, rarely: bool = False) -> Iterator[None]:
        inside, after = self.fresh(), self.fresh()
        self.jump_if(condition, inside, rarely)
        self.jump(after)
        self.begin(inside)
        self.depth += 1
        yield
        self.depth -= 1
        self.begin(after)

    def either(self, condition: Int, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
        if isinstance(condition, int):
            (then if condition else otherwise)()
            return
        after = self.fresh()
        with self.when(condition):
            then()
            self.jump(after)
        otherwise()
        self.begin(after)

    def jumps_out(self, search: Callable[[str], object]) -> Register:
        """Tells whether the lines that `search` writes jump to the label that it is given."""
        has_jumped, out = self.mutable(True), self.fresh()
        search(out)
        has_jumped.set(False)
        self.begin(out)
        return has_jumped.value

    @contextmanager
    def loop(self) -> Iterator[Loop]:
        loop = Loop(self, self.fresh(), self.fresh())
        self.begin(loop.again)
        if self.meter:
            self.meter[0] = self.meter[0] + 1
        self.depth += 1
        yield loop
        self.depth -= 1
        self.jump(loop.again)
        self.begin(loop.done)

    @contextmanager
    def counting(self, start: Int, stop: Int) -> Iterator[Register]:
        following = self.mutable(start)
        with self.loop() as loop:
            index = following.value
            loop.leave_unless(less(index, stop))
            following.set(index + 1)
            yield index

    def call(self, callee: Function, *arguments: Pointer | Int, passing_on: bool = True) -> Register:
        """Writes a call. With `passing_on`, a result below 0 is returned from this function too."""
        passed = [
            f"ptr {argument.name}" if isinstance(argument, Pointer) else f"i{bits} {operand(argument, bits)}"
            for argument, bits in zip(arguments, callee.signature, strict=True)
        ]
        result = Register(self, "%" + self.fresh(), WORD_BITS)
        self.act(f"{result.name} = call i64 @{callee.name}({', '.join(passed)})")
        size = callee.inlined_size if callee.is_inlined else 1
        self.inlined_size += size
        self.module.use_room(size)
        if passing_on and (callee.can_stop or callee.is_inlined is None):
            self.stop_if(less(result, 0), result)
        return result


def _weight(function: Function) -> int:
    """Tells how much more than its lines a function takes to compile. LLVM splits a wide integer into words."""
    words = max(map(int, _WIDTH.findall("".join(function.lines))), default=0) // WORD_BITS
    return words * words // 4 if words > MOST_WORDS_INLINED_FREELY else 1


class TooLarge(Exception):
    pass


class Module:
    """The functions and tables that are compiled together.

    `room` is how many more instructions it may have. One on a wide mask counts once for each word. A module that
    `is_for_lanes` is to be widened, so it inlines everything, and looks less up.
    """

    def __init__(self, has_bit_deposit: bool, room: int) -> None:
        self.has_bit_deposit, self.room, self.is_for_lanes = has_bit_deposit, room, False
        self._whole_room = room
        self._parts: dict[str, None] = {'!0 = !{!"branch_weights", i32 1, i32 2000}': None}
        self._functions: dict[Hashable, Function] = {}
        self._tables: dict[tuple[int, ...], str] = {}

    @property
    def is_small(self) -> bool:
        """Whether it is still quick enough to compile that more code may be spent on speed."""
        return self._whole_room - self.room < SMALL_MODULE

    def use_room(self, amount: int) -> None:
        self.room -= amount
        if self.room < 0:
            raise TooLarge

    def declare(self, signature: str) -> None:
        self._parts[f"declare {signature}"] = None

    def table(self, user: Function, words: tuple[int, ...]) -> Pointer:
        if words not in self._tables:
            name = self._tables[words] = f"@table{len(self._tables)}"
            entries = [f"i64 {operand(word, WORD_BITS)}" for word in words or [0]]
            self._parts[f"{name} = private constant [{len(entries)} x i64] [{', '.join(entries)}]"] = None
        return Pointer(user, self._tables[words])

    def function(
        self,
        key: Hashable,
        signature: Sequence[int],
        write: Callable[..., object],
        inline: bool | None = None,
        export: str = "",
    ) -> Function:
        """Gives the function with that key, writing it if it is new.

        `write` gets the function and its parameters. Its pointers must not overlap. Falling off its end gives 0.
        """
        if key in self._functions:
            return self._functions[key]
        function = self._functions[key] = Function(self, export or f"function{len(self._functions)}", signature)
        parameters = [
            Register(function, f"%p{i}", bits) if bits else Pointer(function, f"%p{i}")
            for i, bits in enumerate(signature)
        ]
        write(function, *parameters)
        function.inlined_size += len(function.lines)
        function.is_inlined = function.inlined_size * _weight(function) <= LARGEST_INLINED if inline is None else inline
        function.is_inlined |= self.is_for_lanes
        listed = ", ".join(f"i{bits} %p{i}" if bits else f"ptr noalias %p{i}" for i, bits in enumerate(signature))
        traits = "" if export else "alwaysinline" if function.is_inlined else "" if inline is None else "noinline"
        # This keeps LLVM from making vectors of its own.
        traits += " noimplicitfloat" * self.is_for_lanes
        header = f"define {'' if export else 'internal '}i64 @{function.name}({listed}) nounwind {traits} {{"
        self._parts["\n".join([header, "entry:", *function.reservations, *function.lines, "ret i64 0", "}"])] = None
        return function

    def text(self) -> str:
        return "\n".join(self._parts)
