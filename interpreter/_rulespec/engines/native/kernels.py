"""Runs a kernel as machine code.

A kernel is an object whose methods keep to the part of Python that `kernel_compiler` knows. Its attributes are numbers,
arrays of numbers, and `game`, a simulator. Machine code finds them all in one block of words. The simulator's
primitives are addresses in that block, so a kernel is compiled once for all games.
"""

import ctypes
import functools
import struct
from collections.abc import Callable, Mapping
from typing import Any

from _rulespec.engines.native.cache import cached, this_machine
from _rulespec.engines.simulator import Simulator

# The methods of a simulator that a kernel may call, and how many numbers each takes.
PRIMITIVES = {
    name: getattr(Simulator, name).__code__.co_argcount - 1
    for name in (
        *("copy", "asked", "list_steps", "play", "play_out", "outcome", "hint", "score"),
        *("key", "history", "imagine", "below", "is_stopped"),
    )
}
# An attribute's name, and its letters in `struct`. An array is its address and its length, and its own letter follows.
Fields = tuple[tuple[str, str], ...]


@functools.cache
def _compiled(kind: type, fields: Fields) -> Callable[[str, int], Callable[..., int]]:
    def make() -> bytes:
        # Imported late, so that a missing llvmlite is reported by `this_machine`.
        from _rulespec.engines.native.kernel_compiler import write_kernel

        return bytes(this_machine().compile_object(write_kernel(kind, fields)))

    loaded = this_machine().Loaded(cached((kind.__module__, kind.__name__, fields), make))
    return functools.cache(lambda method, numbers: loaded.function(f"kernel_{method}", 1 + numbers))


class Linked:
    """A kernel joined to one game's primitives.

    Its arrays must stay the same ones. Its numbers are copied in before a call, and out after it.
    """

    def __init__(self, kernel: object, workspace: int, primitives: Mapping[str, Any]) -> None:
        held = {**vars(kernel), "game.steps": vars(kernel)["game"].steps}
        numbers = {name: "d" if isinstance(n, float) else "q" for name, n in held.items() if isinstance(n, int | float)}
        arrays = {name: array for name, array in held.items() if isinstance(array, memoryview)}
        links = [(name, "q") for name in ("out_of_bounds", "game", *(f"game.{name}" for name in PRIMITIVES))]
        fields = (*links, *((name, "qq" + array.format) for name, array in arrays.items()), *numbers.items())
        kind: type = type(kernel)
        self._kernel, self._entry = kernel, _compiled(kind, fields)
        self._names, self._numbers = list(numbers), struct.Struct("".join(numbers.values()))
        words = [0, workspace, *(ctypes.cast(primitives[name], ctypes.c_void_p).value or 0 for name in PRIMITIVES)]
        for array in arrays.values():
            words += [ctypes.addressof(ctypes.c_char.from_buffer(array)), len(array)]
        self._block, self._start = (ctypes.c_int64 * (len(words) + len(numbers)))(*words), 8 * len(words)

    def call(self, method: str, *arguments: int) -> int:
        attributes = vars(self._kernel)
        self._block[0] = 0
        self._numbers.pack_into(self._block, self._start, *map(attributes.__getitem__, self._names))
        result = self._entry(method, len(arguments))(ctypes.addressof(self._block), *arguments)
        attributes.update(zip(self._names, self._numbers.unpack_from(self._block, self._start), strict=True))
        if line := self._block[0]:
            raise IndexError(f"line {line} of {type(self._kernel).__name__} indexes out of bounds")
        return result
