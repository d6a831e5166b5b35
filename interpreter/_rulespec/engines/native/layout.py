"""Where each slot of a state lies in memory, and how Python's states get there and back.

A state is two blocks of words. The scalars are only ever reached at fixed places, so LLVM can keep them in registers.
The arrays are the rest.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from _rulespec.engines.native import bit_widths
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
        self._is_one_word = [not home.is_flagged and words_of(home.shape) == 1 for home in self.homes]

    def family_size(self, base: int) -> int:
        """Counts how many slots an index can choose among, from that one on."""
        parts = self.program.components
        if self.homes[base].in_arrays:
            return self._tables.get(base, parts.cell_count)
        return len(parts.kinds) if base == KINDS and parts.kinds else len(parts.players)

    def pack(self, data: Data | Draft) -> list[int]:
        """Writes the scalars, then the arrays. Of the earlier positions it holds only how many there are."""
        blocks: tuple[list[int], list[int]] = [], []
        for slot, (home, value) in enumerate(zip(self.homes, data, strict=True)):
            value = len(value or ()) if slot == POSITIONS else value
            if self._is_one_word[slot]:
                blocks[home.in_arrays].append(value & WORD)
                continue
            flag = [int(value != 0)] if home.is_flagged else []
            blocks[home.in_arrays].extend(flag + to_words(value, home.shape))
        return blocks[0] + blocks[1]

    def unpack(self, words: Sequence[int]) -> Draft:
        data = []
        for home in self.homes:
            start = home.offset + (self.scalar_words if home.in_arrays else 0)
            own = iter(words[start : start + words_of(home.shape)])
            data.append(0 if home.is_flagged and not words[start - 1] else from_words(own, home.shape))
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
