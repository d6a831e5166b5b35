"""Widens a function, so that one call runs it in many lanes of a vector, with masks in place of branches.

    if x < 0:                 there = active & (x < 0)
        y = 0 - x      ->     y = select(there, 0 - x, x)
    else: y = x

Every block runs once, in order, with the mask of the lanes that came to it. A loop goes round while any lane is in it,
and a long stretch is skipped when none is. A lane that returns waits for the others.

The function takes a pointer and then numbers. The numbers are the same in all lanes. The pointer leads to each lane's
own words, which lie in rows: word 3 of all lanes, and then word 4. It can reach no other memory but constant tables.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from _rulespec.engines.native.llvm.builder import MEETING
from _rulespec.engines.native.llvm.flow import Block, Phi, Unsuited, read_blocks
from _rulespec.engines.native.llvm.integers import WORD_BITS
from _rulespec.engines.native.llvm.vectors import ALL, VectorWriter, Word, Words
from rulespec.stack import deep

# Fewer instructions than this are quicker to run than to skip.
SHORTEST_SKIPPED = 12
_STEP = re.compile(r"getelementptr (i64|i8|\[8 x i8\]), ptr (\S+), i64 (\S+)")
_ACCESS = re.compile(r"(?:load|store) (?:volatile )?i(\d+)(?: (\S+))?, ptr (\S+)")


def widened(text: str, name: str, lanes: int) -> str:
    """Gives a module with the function of that name in lanes. Raises Unsuited if it cannot be.

    All that it calls must be inlined, its switches lowered, and what a loop leaves behind must go through a phi.
    """
    [(header, body)] = re.findall(rf"(?ms)^(define [^\n]*@{name}\(.*?)( {{\n.*?^}})", text)
    own, *numbers = re.findall(r"%\w+", header)
    writer = _Widener(read_blocks(body), lanes, own, numbers)
    parameters = ", ".join([f"ptr noalias {own}", *(f"i64 {number}" for number in numbers)])
    # A vector that is kept on the stack across two cache lines takes twice as long to reach.
    traits = f'nounwind alignstack(64) "min-legal-vector-width"="{lanes * WORD_BITS}"'
    lines = [
        f"define i64 @{name}({parameters}) {traits} {{",
        *writer.out.reserved.values(),
        *writer.out.lines,
        "ret i64 0",
        "}",
    ]
    return "\n".join([*re.findall(r"(?m)^@.*", text), *sorted(writer.out.declarations), *lines])


class _Widener:
    def __init__(self, blocks: list[Block], lanes: int, own: str, numbers: list[str]) -> None:
        self.out, self._own = VectorWriter(lanes), own
        self.out.values |= {number: [self.out.broadcast(number)] for number in numbers}
        # Each pointer's base, and how many bytes it lies past that.
        self._pointers: dict[str, tuple[str, Word]] = {}
        self._homes = {name: block for block in blocks for name, _ in block.instructions}
        self._homes |= {phi.name: block for block in blocks for phi in block.phis}
        # The lanes that are on their way to each block; and for each phi its words, and what they hold to begin with.
        self._masks = {block: self.out.reserve() for block in blocks}
        self._phis = {phi.name: [self.out.reserve() for _ in self._read(phi, "0")] for it in blocks for phi in it.phis}
        self._defaults: dict[str, str] = {}
        self._unset: set[str] = set()
        for block in blocks[1:]:
            # What follows a loop waits for the whole of it.
            above = next(it for it in block.dominators() if it is not block and set(it.loops) <= set(block.loops))
            above.dominated.append(block)
        self._store(self._masks[blocks[0]], ALL)
        self._region(blocks[0])

    def _load(self, place: str) -> Word:
        return self.out.compute(f"load {self.out.type}, ptr {place}, align 8")

    def _store(self, place: str, word: Word, mask: Word = ALL) -> None:
        new = word if mask == ALL else self.out.select(mask, word, self._load(place))
        # LLVM would make it a masked store, which some processors take very long over.
        manner = "" if place in self.out.reserved else "volatile "
        self.out.lines.append(f"store {manner}{self.out.typed(new)}, ptr {place}, align 8")

    def _read(self, phi: Phi, value: str) -> Words:
        if not re.fullmatch(r"i\d+", phi.type):
            raise Unsuited(f"a phi of {phi.type}")
        return self.out.read(value, int(phi.type[1:]))

    @contextmanager
    def _skipped_without(self, mask: Word) -> Iterator[None]:
        out, start = self.out, len(self.out.lines)
        yield
        inside = out.lines[start:]
        if mask != ALL and sum(not re.search("load |store ", line) for line in inside) >= SHORTEST_SKIPPED:
            del out.lines[start:]
            first, after = out.fresh(), out.fresh()
            out.lines += [f"br i1 {out.in_any_lane(mask)}, label %{first}, label %{after}", f"{first}:"]
            out.lines += [*inside, f"br label %{after}", f"{after}:"]

    @deep
    def _region(self, block: Block) -> None:
        """Writes a block, and all that only it leads to."""
        out, place = self.out, self._masks[block]
        mask, (source, *others) = self._load(place), block.sources or [block]
        # Lanes seldom return, so what they do otherwise is seldom skipped.
        is_usual = not others and any(not target.targets for target in source.targets)
        with self._skipped_without(ALL if is_usual else mask):
            if block not in block.loops:
                self._block(block, mask)
                return
            again, done = out.fresh(), out.fresh()
            out.lines += [f"br label %{again}", f"{again}:"]
            self._block(block, self._load(place))
            out.lines += [f"br i1 {out.in_any_lane(self._load(place))}, label %{again}, label %{done}", f"{done}:"]

    def _block(self, block: Block, mask: Word) -> None:
        out = self.out
        for phi in block.phis:
            out.values[phi.name] = [*map(self._load, self._phis[phi.name])]
        if block in block.loops:
            self._store(self._masks[block], 0)
            self._defaults |= {phi.name: phi.name for phi in block.phis}
            self._unset |= {phi.name for phi in block.phis if phi.name not in phi.incoming.values()}
        for name, instruction in block.instructions:
            self._instruction(name, instruction, mask)
        for later in block.dominated:
            self._await(later, block)
        taken = out.binary("and", mask, out.read(block.condition, 1)[0]) if block.condition else mask
        for target in block.targets:
            self._lead(block, target, taken if target is block.targets[0] else out.binary("xor", mask, taken))
        for later in block.dominated:
            self._region(later)

    def _await(self, block: Block, here: Block) -> None:
        """Readies a later block. Each phi starts as the most common of its values that are known here."""
        self._store(self._masks[block], 0)
        known = {None, *here.dominators()}
        for phi in block.phis:
            values = Counter(value for value in phi.incoming.values() if self._homes.get(value) in known)
            if values:
                self._defaults[phi.name] = values.most_common(1)[0][0]
            else:
                self._unset.add(phi.name)
            for place, word in zip(
                self._phis[phi.name], self._read(phi, self._defaults.get(phi.name, "0")), strict=True
            ):
                self._store(place, word)

    def _lead(self, source: Block, target: Block, mask: Word) -> None:
        """Sends those lanes on to a block."""
        self._store(self._masks[target], self.out.binary("or", self._load(self._masks[target]), mask))
        leaves_a_loop = not set(source.loops) <= set(target.loops)
        for phi in target.phis:
            if (value := phi.incoming[source.label]) != self._defaults.get(phi.name):
                is_first = phi.name in self._unset and not leaves_a_loop
                self._unset.discard(phi.name)
                for place, word in zip(self._phis[phi.name], self._read(phi, value), strict=True):
                    self._store(place, word, ALL if is_first else mask)

    def _instruction(self, name: str, instruction: str, mask: Word) -> None:
        out = self.out
        if step := _STEP.fullmatch(instruction):
            (base, offset), [index] = self._pointer(step[2]), out.read(step[3], WORD_BITS)
            self._pointers[name] = base, self._sum(offset, index, 1 if step[1] == "i8" else 8)
        elif access := _ACCESS.fullmatch(instruction):
            self._access(name, int(access[1]), access[2], *self._pointer(access[3]), mask)
        elif "ptr" in instruction:
            raise Unsuited(instruction)
        elif not any(remark in instruction for remark in (MEETING, "@llvm.assume", "noalias.scope")):
            out.values[name] = out.write(instruction, mask)

    def _pointer(self, name: str) -> tuple[str, Word]:
        return self._pointers.get(name, (name, 0))

    def _sum(self, offset: Word, index: Word, size: int) -> Word:
        if isinstance(offset, int) and isinstance(index, int):
            return offset + index * size & ALL
        return self.out.binary("add", offset, self.out.binary("mul", index, size))

    def _access(self, name: str, bits: int, stored: str | None, base: str, offset: Word, mask: Word) -> None:
        out, shifts = self.out, range(0, bits // 8, 8)
        if bits % WORD_BITS == 0 and base.startswith("@"):
            out.values[name] = [self._gathered(base, self._sum(offset, shift, 1), mask) for shift in shifts]
        elif bits % WORD_BITS == 0 and base == self._own and isinstance(offset, int):
            places = [out.compute(f"getelementptr i8, ptr {base}, i64 {(offset + it) * out.lanes}") for it in shifts]
            out.values[name] = out.read(stored, bits) if stored else [*map(self._load, places)]
            for place, word in zip(places, out.values[name], strict=True) if stored else ():
                self._store(place, word, mask)
        else:
            raise Unsuited("memory is reached at a place that is not fixed")

    def _gathered(self, table: str, offset: Word, mask: Word) -> Word:
        """Loads from a table, lane by lane. An idle lane's index may be nonsense, so it takes the first entry."""
        out = self.out
        places = [
            out.compute(f"getelementptr i8, ptr {table}, i64 {it}") for it in out.apart(out.binary("and", offset, mask))
        ]
        return out.together([out.compute(f"load i64, ptr {place}") for place in places])
