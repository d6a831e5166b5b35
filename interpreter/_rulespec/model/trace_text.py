"""Writes what a step ran as an outline of the rule file's lines.

A line stands under the block or the call that ran it. The rounds of a loop are laid over each other, so each line
appears once, with counts:

    12 | for c in mine            # 5 rounds
    13 |   if c.value > 2         # yes 2 times, no 3 times
    14 |     remove c             # 2 times
"""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import attrs

from _rulespec.engines.plain.tracer import BREAKS_DOWN, CUT, DOES_NOT_HOLD, END, ERROR, HOLDS, Reading
from _rulespec.model.rules import Rules
from rulespec.diagnostics import Span, counted, listed, printable, shortened
from rulespec.program.probes import Probe

PAGE_WIDTH, LEAST_ROOM, DEEPEST_INDENT = 100, 40, 12
LONGEST_VALUES, ENDS_NAMED = 40, 6


@attrs.define(eq=False)
class _Row:
    """A line of the rules, with all that happened there. The `else` of a line has that line's span."""

    span: Span
    parent: _Row | None = None
    is_else: bool = False
    depth: int = -1
    children: list[_Row] = attrs.Factory(list)
    latest_child: _Row | None = None
    counts: Counter[str] = attrs.Factory(Counter)
    texts: dict[str, None] = attrs.Factory(dict)
    went_no: bool = False
    # A vital row is the last to be left out. An unfinished one was still running where the trace stops.
    is_vital: bool = False
    is_unfinished: bool = False

    def child(self, span: Span, is_else: bool = False) -> _Row:
        """Finds the row for a line that ran inside this one. A new row goes behind the one that ran before it."""
        found = next((row for row in self.children if (row.span, row.is_else) == (span, is_else)), None)
        if found is None:
            found = _Row(span, self, is_else, self.depth + 1)
            self.children.insert(self.children.index(self.latest_child) + 1 if self.latest_child else 0, found)
        self.latest_child = found
        return found

    def outward(self) -> Iterator[_Row]:
        """Yields it, and the rows that it stands under."""
        row: _Row | None = self
        while row:
            yield row
            row = row.parent


def _from_the_margin(declaration: Span) -> Span:
    """Widens a declaration's span to take in its `extend` or `replace`."""
    return attrs.evolve(declaration, start=declaration.start - declaration.column + 1)


class _Outline:
    """Builds the rows. Within a rule, a line is inside the blocks that are still open and begin further left."""

    def __init__(self, header: Span) -> None:
        self.root = self.latest = _Row(header)
        self._headings: set[Span] = set()
        self.ends = defaultdict[str, list[_Row]](list)
        # For each rule that is running: the row that it stands under, and its open blocks.
        self._frames: list[tuple[_Row, list[_Row]]] = [(self.root, [])]

    def read(self, reading: Reading) -> None:
        what, span, text = reading
        if what is Probe.ENTER:
            base, blocks = self._frames[-1]
            self._headings.add(span)
            self._frames.append((blocks[-1] if blocks else base, []))
        elif what is Probe.LEAVE:
            # A step may begin inside a rule, and so leave one that it never entered.
            self._frames = self._frames[:-1] or [(self.root, [])]
        else:
            self.latest = row = self._row(_from_the_margin(span) if span in self._headings else span)
            row.counts[what] += 1
            row.went_no = what is Probe.NO
            if text:
                row.texts[text] = None

    def _row(self, span: Span) -> _Row:
        base, blocks = self._frames[-1]
        while blocks and blocks[-1].span.column >= span.column:
            blocks.pop()
        parent = blocks[-1] if blocks else base
        if parent.went_no and parent.parent:
            parent = parent.parent.child(parent.span, is_else=True)
        blocks.append(parent.child(span))
        return blocks[-1]

    def read_end(self, span: Span, verdict: str) -> None:
        """Adds an end that play came to, or a later one that holds too."""
        if not self.ends[BREAKS_DOWN] and (verdict == HOLDS or not self.ends[HOLDS]):
            self._frames, self.latest = [(self.root, [])], self.root.child(_from_the_margin(span))
            remark = verdict if verdict != HOLDS else "also holds" if self.ends[HOLDS] else "fires"
            self.latest.texts[remark], self.latest.is_vital = None, verdict != DOES_NOT_HOLD
            self.ends[verdict].append(self.latest)

    def stop(self) -> None:
        for row in self.latest.outward():
            row.is_vital = row.is_unfinished = True

    def rows(self) -> Iterator[_Row]:
        pending = self.root.children[::-1]
        while pending:
            yield (row := pending.pop())
            pending += row.children[::-1]


def trace_text(rules: Rules, step: str, readings: Sequence[Reading], most_lines: int) -> list[str]:
    """Writes a heading, the rows and what came of the ends. Of too many rows, it leaves out the innermost."""
    outline, remarks = _Outline(rules.program.header), []
    for what, span, text in readings:
        if what == ERROR:
            outline.stop()
            remarks.append(f"The rules break down at {_file(span)}:{span.line}: {text}")
        elif what == CUT:
            outline.stop()
            remarks.append(text)
        elif what == END:
            outline.read_end(span, text)
        else:
            outline.read(Reading(what, span, text))
    names = {_from_the_margin(span): f"`{name}`" for name, span in rules.program.ends.items()}
    rows, holding = list(outline.rows()), [names[row.span] for row in outline.ends[HOLDS]]
    if holding[1:]:
        verb = "hold" if holding[2:] else "holds"
        remarks.insert(0, f"{holding[0]} fired ahead of {listed(holding[1:])}, which also {verb}.")
    if len(rows) + len(remarks) >= most_lines and (idle := outline.ends[DOES_NOT_HOLD])[1:]:
        rows = [row for row in rows if row not in idle]
        remarks.insert(0, f"{listed([names[row.span] for row in idle], most=ENDS_NAMED)} did not hold.")
    ranked = sorted(rows, key=lambda row: (not row.is_vital, -row.depth if row.is_vital else row.depth))
    kept = set(ranked[: most_lines - 1 - len(remarks)])
    fewer = f", leaving out {len(rows) - len(kept):,}" if len(kept) < len(rows) else ""
    heading = f"`{shortened(step)}` runs " + (f"these lines{fewer}:" if rows else "no line.")
    return [printable(line) for line in (heading, *_written([row for row in rows if row in kept]), *remarks)]


def _file(span: Span) -> str:
    return os.path.basename(span.source.name)


def _written(rows: list[_Row]) -> Iterator[str]:
    """Writes the rows. One that is in the same file as the row above has only its line's number."""
    places, source = [], None
    for row in rows:
        file = "" if row.span.source is source else f"{_file(row.span)}:"
        places.append("" if row.is_else else f"{file}{row.span.line}")
        source = source if row.is_else else row.span.source
    for row, place in zip(rows, places, strict=True):
        margin = f"{place:>{max(map(len, places)) + 2}} | {'  ' * min(row.depth, DEEPEST_INDENT)}"
        remark = f"  # {told}" if (told := _remark(row)) else ""
        room = max(LEAST_ROOM, PAGE_WIDTH - len(margin + remark + "..."))
        yield margin + ("else" if row.is_else else shortened(_quoted(row.span), room)) + remark


def _quoted(span: Span) -> str:
    """Gives a statement on one line. An end's span stops at the colon, so its outcome is added."""
    text = span.text
    if text.endswith(":"):
        text += span.source.text[span.end :].partition("\n")[0].partition("#")[0]
    return " ".join(text.split())


def _remark(row: _Row) -> str:
    counts = row.counts
    if counts[Probe.LOOP] or counts[Probe.ROUND]:
        rounds = counted(counts[Probe.ROUND], "round")
        if not counts[Probe.LOOP]:
            return "another round"
        return rounds + (" so far" if row.is_unfinished else " in all" if counts[Probe.LOOP] > 1 else "")
    if ways := {way: counts[way] for way in (Probe.YES, Probe.NO) if counts[way]}:
        return ", ".join(way if sum(ways.values()) == 1 else f"{way} {_times(count)}" for way, count in ways.items())
    values = shortened(", ".join(row.texts), LONGEST_VALUES)
    return ": ".join(filter(None, [_times(counts[Probe.LINE]) if counts[Probe.LINE] > 1 else "", values]))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
