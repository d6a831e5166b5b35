"""Runs a kernel as machine code.

A kernel is an object whose methods keep to the part of Python that `kernel_compiler` knows. Its attributes are numbers,
arrays of numbers, and compiled games. Machine code finds them all in one block of words. A game's primitives are
addresses in that block, so a kernel is compiled once for all games.
"""

import ctypes
import functools
import inspect
import struct
from collections.abc import Callable, Iterable

from _rulespec.engines.native.cache import cached, this_machine
from _rulespec.engines.native.compiled import Compiled

# An attribute's name, and its letters in `struct`. An array is its address and its length, and its own letter follows.
Fields = tuple[tuple[str, str], ...]


class CompiledGame:
    """A job with a workspace of its own. Kernels may call its `primitives`, and read its arrays."""

    def __init__(self, compiled: Compiled, methods: Iterable[Callable[..., int]]) -> None:
        """Each of the methods gives the name of a primitive, and how many numbers it takes."""
        self.compiled, self.space = compiled, compiled.workspace()
        self._numbers_taken = {method.__name__: method.__code__.co_argcount - 1 for method in methods}
        self.find_primitives()

    def find_primitives(self) -> None:
        self.primitives = {name: self.compiled.function(name, count) for name, count in self._numbers_taken.items()}

    def call(self, primitive: str, *numbers: int) -> int:
        return self.primitives[primitive](self.space.address, *numbers)


@functools.cache
def _compiled(kind: type, fields: Fields) -> tuple[object, dict[str, Callable[..., int]]]:
    """Gives the code, which must be kept while it is in use, and each method's entry point."""

    def make() -> bytes:
        # Imported late, so that a missing llvmlite is reported by `this_machine`.
        from _rulespec.engines.native.kernel_compiler import write_kernel

        return bytes(this_machine().compile_object(write_kernel(kind, fields)))

    loaded = this_machine().Loaded(cached((kind.__module__, kind.__name__, fields), make))
    methods = {name: method for name, method in inspect.getmembers(kind, inspect.isfunction) if name != "__init__"}
    entries = {name: loaded.function(f"kernel_{name}", method.__code__.co_argcount) for name, method in methods.items()}
    return loaded, entries


def _links(kernel: object) -> dict[str, int]:
    """Gives the first words of a kernel's block: the addresses of each game's workspace and primitives."""
    links = {"out_of_bounds": 0}
    for name, game in vars(kernel).items():
        if isinstance(game, CompiledGame):
            links[name] = game.space.address
            for own, primitive in game.primitives.items():
                links[f"{name}.{own}"] = ctypes.cast(primitive, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
    return links


class Linked:
    """A kernel joined to its games' primitives.

    Its arrays must stay the same ones. Its numbers are copied in before a call, and out after it.
    """

    def __init__(self, kernel: object) -> None:
        held, links = dict(vars(kernel)), _links(kernel)
        for name, game in vars(kernel).items():
            if isinstance(game, CompiledGame):
                held |= {f"{name}.{own}": array for own, array in vars(game).items() if isinstance(array, memoryview)}
        numbers = {name: "d" if isinstance(n, float) else "q" for name, n in held.items() if isinstance(n, int | float)}
        arrays = {name: array for name, array in held.items() if isinstance(array, memoryview)}
        letters = dict.fromkeys(links, "q") | {name: "qq" + array.format for name, array in arrays.items()} | numbers
        kind: type = type(kernel)
        self._kernel, (self._code, self._entries) = kernel, _compiled(kind, tuple(letters.items()))
        self._names, self._numbers = list(numbers), struct.Struct("".join(numbers.values()))
        words = list(links.values())
        for array in arrays.values():
            words += [ctypes.addressof(ctypes.c_char.from_buffer(array)), len(array)]
        self._block, self._start = (ctypes.c_int64 * (len(words) + len(numbers)))(*words), 8 * len(words)

    def link_again(self) -> None:
        """Takes up its games' primitives as they are now. It may be running, so each word is written whole."""
        words = memoryview(self._block).cast("B").cast("q")
        for index, address in [*enumerate(_links(self._kernel).values())][1:]:
            words[index] = address

    def call(self, method: str, *arguments: int) -> int:
        attributes = vars(self._kernel)
        self._block[0] = 0
        self._numbers.pack_into(self._block, self._start, *map(attributes.__getitem__, self._names))
        result = self._entries[method](ctypes.addressof(self._block), *arguments)
        attributes.update(zip(self._names, self._numbers.unpack_from(self._block, self._start), strict=True))
        if line := self._block[0]:
            raise IndexError(f"line {line} of {type(self._kernel).__name__} indexes out of bounds")
        return result
