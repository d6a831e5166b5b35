"""Where each slot of a state lies in memory, and how Python's states get there and back.

A state is two blocks of words. The scalars are only ever reached at fixed places, so LLVM can keep them in registers.
The arrays are the rest.
"""

import struct
from array import array
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any

import attrs

from _rulespec.engines.native import bit_widths, workspace
from _rulespec.engines.native.bit_widths import NUMBER, TRUTH, Shape, Shapes, Whole, mask_shape, whole, words_of
from _rulespec.engines.native.llvm.integers import WORD_BITS
from rulespec import limits
from rulespec.lowering.expressions import load
from rulespec.program import code, offsets
from rulespec.program.chance import WORD
from rulespec.program.components import Components
from rulespec.program.game import Program
from rulespec.program.masks import mask_of, members
from rulespec.program.notation import names_of
from rulespec.program.schema import Data, Draft, Schema
from rulespec.program.slots import FACE_DOWN, GENERATOR, KINDS, MOVER, POSITIONS
from rulespec.program.types import NOWHERE, Type


@attrs.frozen
class Home:
    """Where a slot lies. A local that is no plain integer has a word before it, which is 0 once it is forgotten."""

    shape: Shape
    in_arrays: bool
    offset: int

    @property
    def is_flagged(self) -> bool:
        return not isinstance(self.shape, Whole)


def _shape_of_type(parts: Components, type: Type) -> Whole:
    if type.kind in ("number", "truth", "steps"):
        return {"number": NUMBER, "truth": TRUTH, "steps": Whole(offsets.ALL_DIRECTIONS)}[type.kind]
    member = type.member or type
    sizes = {"number": limits.NUMBERS_IN_A_SET, "cell": parts.cell_count}
    size = sizes[member.kind] if member.kind in sizes else len(names_of(parts, member))
    return mask_shape(size) if type.member else Whole(max(0, size - 1), NOWHERE)


def _slot_shapes(parts: Components, schema: Schema) -> list[Shape]:
    shapes: list[Shape] = [NUMBER] * parts.size
    for field in schema.fields:
        shapes[field.run] = [_shape_of_type(parts, field.type)] * len(field.slots)
    # These have other bounds than their types.
    shapes[MOVER], shapes[GENERATOR] = Whole(len(parts.players) - 1), Whole(WORD)
    shapes[FACE_DOWN] = mask_shape(parts.cell_count)
    if parts.pools is not None:
        shapes[parts.pools : parts.pools + parts.cell_count] = [Whole(parts.cell_count)] * parts.cell_count
    return shapes


class Layout:
    def __init__(self, program: Program) -> None:
        self.program, parts, schema = program, program.components, program.schema()
        slots = _slot_shapes(parts, schema)
        a_player = (load(MOVER),)
        entries = [code.Do(invariant.check, a_player) for invariant in program.invariants]
        formulas = [*program.score, *filter(None, [program.hint])]
        appraisals = [code.Assign(code.Var("worth"), code.Call(f, a_player, f.body.free)) for f in formulas]
        moves = [code.Assign(move.procedure.parameters[0], *a_player) for move in program.moves]
        actions = [*moves, *(node.action for node in reversed(program.graph.nodes)), *entries, *appraisals]
        self.shapes = Shapes([*slots, NUMBER], actions)
        slots += [self.shapes[var] or Whole(0) for var in program.graph.slots]
        array_slots = {first + cell for first in schema.piece_arrays for cell in range(parts.cell_count)}
        self._tables = {field.slots.start: len(field.slots) for field in schema.variables if field.keys}
        array_slots |= {first + index for first, size in self._tables.items() for index in range(size)}
        self.homes: list[Home] = []
        sizes = [0, 0]
        for slot, shape in enumerate(slots):
            in_arrays = slot in array_slots or isinstance(shape, bit_widths.Queue)
            sizes[in_arrays] += not isinstance(shape, Whole)
            self.homes.append(Home(shape, in_arrays, sizes[in_arrays]))
            sizes[in_arrays] += words_of(shape)
        self.scalar_words, self.array_words = sizes
        self.words = sum(sizes)

    def family_size(self, base: int) -> int:
        """Counts how many slots an index can choose among, from that one on."""
        parts = self.program.components
        if self.homes[base].in_arrays:
            return self._tables.get(base, parts.cell_count)
        return len(parts.kinds) if base == KINDS and parts.kinds else len(parts.players)

    @cached_property
    def packing(self) -> "Packing":
        return Packing(self)


class Packing:
    """Writes and reads whole states, with one call of `struct`. A home that is flagged is one word to that: its flag.

    Values go by the order of their homes. Of the earlier positions, a state in memory holds only how many there are.
    """

    def __init__(self, layout: Layout) -> None:
        starts = [home.offset + home.in_arrays * layout.scalar_words - home.is_flagged for home in layout.homes]
        slots = sorted(range(len(starts)), key=starts.__getitem__)
        self._by_home, self._by_slot = itemgetter(*slots), itemgetter(*sorted(range(len(slots)), key=slots.__getitem__))
        self._positions, letters = slots.index(POSITIONS), []
        self._wide: list[tuple[int, int]] = []
        self._flagged: list[tuple[int, int, Shape]] = []
        for index, slot in enumerate(slots):
            shape = layout.homes[slot].shape
            size = 8 * words_of(shape)
            if not isinstance(shape, Whole):
                self._flagged.append((index, starts[slot] + 1, shape))
                letters.append(f"Q{size}x")
            elif size != 8:
                self._wide.append((index, size))
                letters.append(f"{size}s")
            else:
                letters.append("Q" if shape.top > limits.LARGEST_NUMBER else "q")
        self._struct = struct.Struct("".join(letters))
        self._unsigned = struct.Struct("".join(letters).replace("q", "Q"))

    def write(self, words: memoryview, place: int, data: Data | Draft) -> None:
        values, locals_ = list(self._by_home(data)), []
        values[self._positions] = len(data[POSITIONS] or ())
        for index, size in self._wide:
            values[index] = (values[index] & (1 << 8 * size) - 1).to_bytes(size, "little")
        for index, start, shape in self._flagged:
            if values[index] != 0:
                locals_.append((place + start, array("Q", to_words(values[index], shape))))
                values[index] = 1
        try:
            self._struct.pack_into(words, 8 * place, *values)
        except struct.error:
            self._unsigned.pack_into(words, 8 * place, *[it & WORD if isinstance(it, int) else it for it in values])
        for start, own in locals_:
            words[start : start + len(own)] = own

    def read(self, words: memoryview, place: int, earlier: tuple[int, ...] = ()) -> Data:
        """Reads a state. `earlier` are those of its positions that are known already, in order."""
        values = list(self._struct.unpack_from(words, 8 * place))
        for index, _ in self._wide:
            values[index] = int.from_bytes(values[index], "little")
        for index, start, shape in self._flagged:
            if values[index]:
                values[index] = from_words(iter(words[place + start :]), shape)
        if count := values[self._positions]:
            if count == len(earlier) + 1:
                latest = words[workspace.POSITIONS + count - 1]
                at = bisect(earlier, latest)
                earlier = earlier[:at] + (latest,) + earlier[at:]  # noqa: RUF005
            elif count != len(earlier):
                earlier = tuple(sorted([*earlier, *words[workspace.POSITIONS :][len(earlier) : count]]))
            values[self._positions] = earlier
        data: Data = self._by_slot(values)
        return data


def to_words(value: Any, shape: Shape) -> list[int]:
    if isinstance(value, int):
        count = words_of(shape)
        return [value & WORD] if count == 1 else [value >> WORD_BITS * i & WORD for i in range(count)]
    match shape:
        case tuple():
            return [word for item, part in zip(value, shape, strict=True) for word in to_words(item, part)]
        case bit_widths.Members():
            return to_words(mask_of(value), shape.mask)
        case bit_widths.Queue():
            items = [word for item in value for word in to_words(item, shape.element)]
            return [0, len(value), *items, *[0] * (words_of(shape) - 2 - len(items))]
    return [value.start & WORD, value.stop - 1 & WORD] if value else [1, 0]


def from_words(words: Iterator[int], shape: Shape) -> Any:
    match shape:
        case tuple():
            return tuple([from_words(words, part) for part in shape])
        case bit_widths.Members():
            return members(from_words(words, shape.mask))
        case bit_widths.Counting():
            return range(from_words(words, NUMBER), from_words(words, NUMBER) + 1)
        case bit_widths.Queue():
            start, end = next(words), next(words)
            return tuple([from_words(words, shape.element) for _ in range(end)][start:])
    value = sum(next(words) << WORD_BITS * i for i in range(words_of(shape)))
    return value - (1 << WORD_BITS) if value > limits.LARGEST_NUMBER >= whole(shape).top else value
