"""A set of functions and tables that are compiled together."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from _rulespec.engines.native.llvm.function import Function, Pointer
from _rulespec.engines.native.llvm.integers import WORD_BITS, Register, operand

# In a signature, in place of a width.
POINTER = 0
# Inlining is what lets a whole state live in registers, but compiling time grows with it.
LARGEST_INLINED = 1500


class TooLarge(Exception):
    pass


class Module:
    """`room` is how many more instructions it may have. One on a wide mask counts once for each word."""

    def __init__(self, has_bit_deposit: bool, room: int) -> None:
        self.has_bit_deposit, self.room = has_bit_deposit, room
        self.signatures: dict[str, Sequence[int]] = {}
        self._parts: dict[str, None] = {'!0 = !{!"branch_weights", i32 1, i32 2000}': None}
        self._functions: dict[Hashable, Function] = {}
        self._inlined: dict[str, bool] = {}
        self._tables: dict[Hashable, str] = {}

    def use_room(self, amount: int) -> None:
        self.room -= amount
        if self.room < 0:
            raise TooLarge

    def declare(self, signature: str) -> None:
        self._parts[f"declare {signature}"] = None

    def table(self, user: Function, key: Hashable, words: Callable[[], Sequence[int]]) -> Pointer:
        if key not in self._tables:
            name = self._tables[key] = f"@table{len(self._tables)}"
            entries = [f"i64 {operand(word, WORD_BITS)}" for word in words() or [0]]
            self._parts[f"{name} = private constant [{len(entries)} x i64] [{', '.join(entries)}]"] = None
        return Pointer(user, self._tables[key])

    def function(
        self,
        key: Hashable,
        signature: Sequence[int],
        write: Callable[..., object],
        inline: bool | None = None,
        export: str = "",
    ) -> Function:
        """`write` gets the function and its parameters. Its pointers must not overlap. Falling off its end gives 0."""
        if key in self._functions:
            return self._functions[key]
        function = self._functions[key] = Function(self, export or f"function{len(self._functions)}")
        self.signatures[function.name] = signature
        parameters: list[Any] = [
            Register(function, f"%p{i}", bits) if bits else Pointer(function, f"%p{i}")
            for i, bits in enumerate(signature)
        ]
        write(function, *parameters)
        function.inlined_size += len(function.lines)
        inlined = self._inlined[function.name] = function.inlined_size <= LARGEST_INLINED if inline is None else inline
        listed = ", ".join(f"i{bits} %p{i}" if bits else f"ptr noalias %p{i}" for i, bits in enumerate(signature))
        traits = "" if export else "alwaysinline" if inlined else "" if inline is None else "noinline"
        header = f"define {'' if export else 'internal '}i64 @{function.name}({listed}) nounwind {traits} {{"
        self._parts["\n".join([header, *function.reservations, *function.lines, "ret i64 0", "}"])] = None
        return function

    def is_written(self, function: Function) -> bool:
        return function.name in self._inlined

    def size_when_called(self, function: Function) -> int:
        return function.inlined_size if self._inlined.get(function.name) else 1

    def text(self) -> str:
        return "\n".join(self._parts)
