"""Finds out whether two steps of one move might read alike, by a digest of each one's text.

    choose a in 1..11
    choose b in 1..11        # in a move that is written "{a}{b}"

The digest takes in one character at a time, so 1 and 11 give the same as 11 and 1. It leaves out colons and spaces,
unless they part two digits; the braces and commas of a set; and any list. So equal texts have equal digests, and where
two digests are equal, the plain engine decides.
"""

from collections.abc import Iterable
from itertools import pairwise

from _rulespec.engines.native import bit_widths
from _rulespec.engines.native.emit import arithmetic, masks, sequences, storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Value, as_int
from _rulespec.engines.native.llvm.builder import POINTER, Function, Pointer
from _rulespec.engines.native.llvm.integers import Int, Register, equal, is_index, less, select
from _rulespec.engines.native.workspace import MOST_TEXTS, TEXTS, TEXTS_TABLE
from rulespec import limits
from rulespec.program import chance, code, offsets
from rulespec.program.notation import names_of, write_value
from rulespec.program.operations import Op
from rulespec.program.slots import ASKED
from rulespec.program.types import CELL, NOTHING, NUMBER, SINGLES, Type

# The low bits of a digest say how the text so far ends.
OTHERWISE, IN_A_DIGIT, IN_A_GAP, ENDING = range(4)
GAP = ord(":")
FEW = 8


def _with_character(digest: Int, character: Int) -> Int:
    ending, is_digit = digest & ENDING, is_index(character - ord("0"), 10)
    taken = select(is_digit & equal(ending, IN_A_GAP), character + (1 << 32), character)
    longer = ((digest >> 2) + taken) * chance.INCREMENT << 2 & limits.LARGEST_NUMBER | is_digit
    return select(equal(character, GAP), select(ending, digest - ending + IN_A_GAP, digest), longer)


def _with_text(frame: Frame, digest: Int, texts: list[str], index: Int) -> Int:
    """Takes in one of the texts."""
    function, starts, characters = frame.function, [0], list[int]()
    for text in texts:
        characters += [GAP if character.isspace() else ord(character) for character in text]
        starts.append(len(characters))
    so_far, table = function.mutable(digest), function.module.table(function, tuple(characters))
    start, stop = storage.lookup_row(function, tuple(pairwise(starts)), index)
    with function.counting(start, stop) as place:
        so_far.set(_with_character(so_far.value, table[place]))
    return so_far.value


def _with_number(frame: Frame, digest: Register, number: Register) -> None:
    function = frame.function
    function.stop_if(equal(number, limits.SMALLEST_NUMBER))
    so_far = function.mutable(select(less(number, 0), _with_character(digest, ord("-")), digest))
    size, unit = select(less(number, 0), 0 - number, number), function.mutable(1)
    with function.loop() as loop:
        loop.leave_unless(less(unit.value - 1, _divided(function, size, 10)))
        unit.set(unit.value * 10)
    with function.loop() as loop:
        loop.leave_unless(unit.value)
        leading = _divided(function, size, unit.value)
        so_far.set(_with_character(so_far.value, leading - _divided(function, leading, 10) * 10 + ord("0")))
        unit.set(_divided(function, unit.value, 10))
    function.give(so_far.value)


def _divided(function: Function, number: Int, by: Int) -> Int:
    return arithmetic.calculate(function, Op.DIVIDE, number, by, checked=False)


def _with_value(frame: Frame, digest: Int, type: Type, value: Value) -> Int:
    parts = frame.job.program.components
    if type == NUMBER:
        return frame.call(frame.job.function("number as text", [64, 64], _with_number), digest, as_int(value))
    if type.kind in ("set", "run") and type.member and type.member != NOTHING:
        so_far, member = frame.function.mutable(digest), type.member

        def take(item: Value) -> None:
            so_far.set(_with_value(frame, so_far.value, member, item))

        if isinstance(value, tuple):
            items = storage.as_buffer(frame.function, value, bit_widths.NUMBER)
            with frame.function.counting(0, as_int(value[0])) as taken:
                take(sequences.item(frame, items, as_int(value[0]) - taken, bit_widths.NUMBER))
        else:
            masks.each(frame.function, as_int(value), take)
        return so_far.value
    if type.kind in SINGLES:
        members = range(-1, parts.cell_count if type == CELL else len(names_of(parts, type)))
    elif type.kind in ("truth", "offset"):
        members = range(2 if type.kind == "truth" else (2 * offsets.REACH + 1) ** 2)
    else:
        return digest
    # A name may depend on who is asked.
    seats = range(len(parts.players) if type == CELL and (parts.zones or parts.cell_names) else 1)
    texts = [write_value(parts, type, member, me, spelled=True) for me in seats for member in members]
    index = as_int(value) - members.start + (frame[ASKED] * len(members) if len(seats) > 1 else 0)
    return _with_text(frame, digest, texts, index)


def with_wording(frame: Frame, digest: Int, wording: code.Wording, values: Iterable[Value]) -> Int:
    """Gives the digest of a text that goes on with a colon, and then with that wording."""
    remaining = iter(values)
    for part in (":", *wording):
        if isinstance(part, str):
            for character in part:
                digest = _with_character(digest, GAP if character.isspace() else ord(character))
        else:
            digest = _with_value(frame, digest, part, next(remaining))
    return digest


def of_values(values: Iterable[Value]) -> Int:
    """Gives a digest that is much quicker to make, for texts that are equal only if these single values are."""
    digest: Int = 0
    for value in values:
        digest = (digest + as_int(value)) * chance.INCREMENT & chance.WORD
    return digest


class Texts:
    """The digests of one move's steps."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._count = frame, frame.function.mutable()

    def add(self, digest: Int) -> None:
        self._frame.function.stop_unless(less(self._count.value, MOST_TEXTS))
        self._frame.space[self._count.value + TEXTS] = digest >> 2
        self._count.add(1)

    def stop_unless_all_differ(self) -> None:
        function = self._frame.function
        with function.when(less(1, self._count.value)):
            compare = self._frame.job.module.function("compare texts", [POINTER, 64], _compare, inline=False)
            function.call(compare, self._frame.space, self._count.value)


def _compare(function: Function, space: Pointer, count: Register) -> None:
    """Compares a few in pairs, and more by putting them in a table that stays half empty."""
    texts, table, size = space + TEXTS, space + TEXTS_TABLE, count * 2
    with function.when(less(count, FEW)):
        with function.counting(1, count) as one, function.counting(0, one) as other:
            function.stop_if(equal(texts[one], texts[other]))
        function.give(0)
    with function.counting(0, size) as index:
        table[index] = -1
    with function.counting(0, count) as index:
        place = function.mutable(arithmetic.below(arithmetic.mixed(texts[index]), size))
        with function.loop() as loop:
            loop.leave_unless(table[place.value] + 1)
            function.stop_if(equal(table[place.value], texts[index]))
            place.set(select(equal(place.value + 1, size), 0, place.value + 1))
        table[place.value] = texts[index]
