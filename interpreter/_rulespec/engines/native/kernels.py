"""Running a kernel as machine code.

A kernel is an object whose methods keep to the part of Python that `translation` knows. Its attributes are numbers,
arrays of numbers, and `game`, a simulator. Machine code finds them all in one block of words.
"""

import ctypes
import functools
import struct
from collections.abc import Callable, Mapping
from typing import Any

from _rulespec.engines.native.cache import cached, this_machine
from _rulespec.engines.simulator import Simulator

# With how many numbers each takes.
PRIMITIVES = {
    name: getattr(Simulator, name).__code__.co_argcount - 1
    for name in (
        *("copy", "asked", "list_steps", "play", "play_out", "outcome", "hint", "score"),
        *("key", "history", "imagine", "below", "is_stopped"),
    )
}
# The block starts with these, and the address of each primitive. Then come the attributes.
OUT_OF_BOUNDS, WORKSPACE, FIRST_PRIMITIVE = range(3)
# An attribute's name, and its letters in `struct`. An array is its address and its length, and its own letter follows.
Fields = tuple[tuple[str, str], ...]


@functools.cache
def _compiled(kind: type, fields: Fields) -> Any:
    def make() -> bytes:
        from _rulespec.engines.native.kernel_compiler import write_kernel

        return bytes(this_machine().compile_object(write_kernel(kind, fields)))

    return this_machine().Loaded(cached((kind.__module__, kind.__name__, fields), make))


class Linked:
    """The kernel's arrays must stay the same ones. Its numbers are copied in before a call, and out after it."""

    def __init__(self, kernel: Any, workspace: int, primitives: Mapping[str, Any]) -> None:
        held = {**vars(kernel), "game.steps": kernel.game.steps}
        numbers = {name: "d" if isinstance(n, float) else "q" for name, n in held.items() if isinstance(n, int | float)}
        arrays = {name: array for name, array in held.items() if isinstance(array, memoryview)}
        fields = (*((name, "qq" + array.format) for name, array in arrays.items()), *numbers.items())
        kind: type = type(kernel)
        self._kernel, self._loaded = kernel, _compiled(kind, fields)
        self._names, self._numbers = list(numbers), struct.Struct("".join(numbers.values()))
        words = [0, workspace, *(ctypes.cast(primitives[name], ctypes.c_void_p).value or 0 for name in PRIMITIVES)]
        for array in arrays.values():
            words += [ctypes.addressof(ctypes.c_char.from_buffer(array)), len(array)]
        self._block, self._start = (ctypes.c_int64 * (len(words) + len(numbers)))(*words), 8 * len(words)
        self._entries: dict[str, Callable[..., int]] = {}

    def call(self, method: str, *arguments: int) -> int:
        if method not in self._entries:
            self._entries[method] = self._loaded.function(f"kernel_{method}", 1 + len(arguments))
        attributes = vars(self._kernel)
        self._block[OUT_OF_BOUNDS] = 0
        self._numbers.pack_into(self._block, self._start, *map(attributes.__getitem__, self._names))
        result = self._entries[method](ctypes.addressof(self._block), *arguments)
        attributes.update(zip(self._names, self._numbers.unpack_from(self._block, self._start), strict=True))
        if self._block[OUT_OF_BOUNDS]:
            raise IndexError(
                f"line {self._block[OUT_OF_BOUNDS]} of {type(self._kernel).__name__} indexes out of bounds"
            )
        return result
