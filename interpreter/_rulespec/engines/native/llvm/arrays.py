"""Arrays whose items need not be words, such as NumPy's."""

from __future__ import annotations

import attrs

from _rulespec.engines.native.llvm.builder import Pointer
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, Register, operand, resized

BYTE, HALF_WORD, WORD, FLOAT = "i8", "i32", "i64", "float"


@attrs.frozen
class Array:
    """The address of some items of one type. Adding to it and indexing it count in items.

    An integer is read without its sign. A float can only be written, from an integer.
    """

    start: Pointer
    type: str

    @classmethod
    def at(cls, address: Register, type: str) -> Array:
        pointer = address.function.compute(f"inttoptr i64 {address.name} to ptr", WORD_BITS)
        return cls(Pointer(address.function, pointer.name), type)

    def __add__(self, items: Int) -> Array:
        function = self.start.function
        address = f"getelementptr {self.type}, ptr {self.start.name}, i64 {operand(items, WORD_BITS)}"
        return Array(Pointer(function, function.compute(address, WORD_BITS).name), self.type)

    def __getitem__(self, index: Int) -> Int:
        item = self.start.function.compute(f"load {self.type}, ptr {(self + index).start.name}", int(self.type[1:]))
        return resized(item, WORD_BITS)

    def __setitem__(self, index: Int, value: Int) -> None:
        function = self.start.function
        if self.type == FLOAT:
            item = function.compute(f"sitofp i64 {operand(value, WORD_BITS)} to float", 32).name
        else:
            item = operand(value, int(self.type[1:]))
        function.act(f"store {self.type} {item}, ptr {(self + index).start.name}")

    def clear(self, size: int) -> None:
        """Zeroes that many bytes."""
        self.start.function.module.declare("void @llvm.memset.p0.i64(ptr, i8, i64, i1)")
        self.start.function.act(f"call void @llvm.memset.p0.i64(ptr {self.start.name}, i8 0, i64 {size}, i1 0)")
