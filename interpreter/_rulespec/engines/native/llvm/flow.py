"""Reads a function back from LLVM's text, and finds its loops and an order in which to run its blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from rulespec.stack import deep

# What only promises something about a value, or says how likely a branch is.
_PROMISES = r"nuw|nsw|nusw|exact|disjoint|samesign|nneg|inbounds|noundef|nonnull|tail|range\(.*?\)"
_REMARK = re.compile(rf"\b(?:{_PROMISES}) |, !.*|, align \d+| #\d+")
# Some processors compare only signed numbers in vectors.
_SAME_SIGN = re.compile(r"samesign u")
_LABEL = re.compile(r"label %([-\w.]+)")
_INCOMING = re.compile(r"\[ (\S+), %([-\w.]+) \]")


class Unsuited(Exception):
    """Says what in a function cannot run in lanes."""


@attrs.frozen
class Phi:
    """A value that depends on which block came before."""

    name: str
    type: str
    incoming: dict[str, str]


@attrs.define(eq=False, repr=False)
class Block:
    """Instructions in a straight line, as each one's result and the rest of its text.

    With a `condition`, the first of two `targets` is taken if it holds. Every way here leads through the `dominator`.
    `loops` are the first blocks of the loops that it is in, from the outermost.
    """

    label: str
    phis: list[Phi] = attrs.Factory(list)
    instructions: list[tuple[str, str]] = attrs.Factory(list)
    condition: str = ""
    targets: list[Block] = attrs.Factory(list)
    sources: list[Block] = attrs.Factory(list)
    dominator: Block | None = None
    dominated: list[Block] = attrs.Factory(list)
    loops: list[Block] = attrs.Factory(list)

    def dominators(self) -> Iterator[Block]:
        """Yields the blocks that every way here leads through, from this one back."""
        block: Block | None = self
        while block:
            yield block
            block = block.dominator


def read_blocks(text: str) -> list[Block]:
    """Gives the blocks of a function, each before all that it leads to, but for the way round a loop."""
    blocks, labels = dict[str, Block](), dict[str, list[str]]()
    for paragraph in text[text.index("{\n") + 2 : text.rindex("}")].split("\n\n"):
        first, *lines, last = (
            _REMARK.sub("", _SAME_SIGN.sub("s", line.strip())) for line in paragraph.strip().split("\n")
        )
        block = blocks[first.partition(":")[0]] = Block(first.partition(":")[0])
        for name, _, rest in (line.rpartition(" = ") for line in lines):
            if rest.startswith("phi "):
                block.phis.append(Phi(name, rest.split()[1], {at: value for value, at in _INCOMING.findall(rest)}))
            else:
                block.instructions.append((name, rest))
        labels[block.label] = [*dict.fromkeys(_LABEL.findall(last))]
        block.condition = last.split()[2].rstrip(",") if labels[block.label][1:] else ""
    for label, block in blocks.items():
        block.targets = [blocks[target] for target in labels[label]]
    order = list[Block]()
    _visit(next(iter(blocks.values())), set(), order)
    order.reverse()
    _find_dominators_and_loops(order)
    return order


@deep
def _visit(block: Block, seen: set[Block], finished: list[Block]) -> None:
    seen.add(block)
    for target in reversed(block.targets):
        target.sources.append(block)
        if target not in seen:
            _visit(target, seen, finished)
    finished.append(block)


def _find_dominators_and_loops(order: list[Block]) -> None:
    place = {block: index for index, block in enumerate(order)}
    for block in order[1:]:
        one, *others = (source for source in block.sources if place[source] < place[block])
        for other in others:
            above = set(other.dominators())
            one = next(each for each in one.dominators() if each in above)
        block.dominator = one
    for head in order:
        pending = [source for source in head.sources if place[source] >= place[head]]
        if not all(head in source.dominators() for source in pending):
            raise Unsuited("a loop has two ways in")
        inside = {head} if pending else set()
        while pending:
            if (block := pending.pop()) not in inside:
                inside.add(block)
                pending += block.sources
        for block in inside:
            block.loops.append(head)
