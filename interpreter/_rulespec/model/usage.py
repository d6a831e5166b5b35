"""Plays a game again, to find which rules did something in it and which cards or other values were chosen."""

import functools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from _rulespec.engines.candidates import Candidate, chosen
from _rulespec.engines.dealing import front_at
from _rulespec.engines.plain.noting import NotingEngine
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Namer
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.masks import members
from rulespec.program.notation import plain_value
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, FILLED
from rulespec.program.types import Type

# The name in a `choose`, and a value for it.
Pick = tuple[str, str]
NAMED = ("enum", "kind")


class Usage(NamedTuple):
    """What one game used. `rules` has the seats that each did something for, where -1 is nobody in particular.

    `offered` counts the steps at which a value could be chosen, and `picked` has the seat of each that chose it.
    """

    rules: dict[str, set[int]]
    offered: Counter[Pick]
    picked: dict[Pick, list[int]]


class Observer:
    """Finds the usage of games. `names` are those of the rules that it can tell of. It serves one thread."""

    def __init__(self, rules: Rules) -> None:
        self._engine = engine = NotingEngine(rules.spec, dict(rules.chosen))
        self._namer, self._components = Namer(engine), engine.program.components
        self._choices = functools.lru_cache(1 << 16)(self._choices_in)
        self.names = _names(rules, engine)
        self._may_pick = bool(self._components.zones) or any(
            isinstance(question, code.Choose) and (question.type.member or question.type).kind in NAMED
            for node in engine.nodes
            for question in [getattr(node.action, "choice", None) or node.action]
        )

    @property
    def has_anything_to_tell(self) -> bool:
        return bool(self.names) or self._may_pick

    def usage(self, last: Position) -> Usage:
        """Replays the history of a position."""
        assert last.origin
        usage, data = Usage({}, Counter(), {}), self._engine.start(last.origin.seed)
        for text in last.history:
            legal = self._namer.legal(data)
            step = next(step for step in legal if step.text == text)
            if self._may_pick:
                usage.offered.update(self._picks(data, (each.candidate for each in legal)))
                for pick in self._picks(data, [step.candidate]):
                    usage.picked.setdefault(pick, []).append(data[ASKED])
            data = self._engine.play(data, step.candidate)
        for span, seat in self._engine.done_by(data):
            if span in self.names:
                usage.rules.setdefault(self.names[span], set()).add(seat)
        return usage

    def _picks(self, data: Data, candidates: Iterable[Candidate]) -> set[Pick]:
        choices = {choice for candidate in candidates for choice in self._choices(candidate)}
        return {(name, word) for name, type, value in choices for word in self._words(data, type, value)}

    def _choices_in(self, candidate: Candidate) -> list[tuple[str, Type, int]]:
        """Lists the enum values, kinds and cells off the board that a step chooses, each member of a set alone."""
        return [
            (question.var.name, type, each)
            for _, question, value in chosen(self._engine.program, candidate)
            if isinstance(question, code.Choose) and not question.given
            if (type := question.type.member or question.type).kind in (*NAMED, "cell")
            for each in (members(value) if question.type.kind == "set" else [value])
            if each >= (self._components.first_slot if type.kind == "cell" else 0)
        ]

    def _words(self, data: Data, type: Type, value: int) -> Iterator[str]:
        """Names a value. A card in a zone goes by its attributes that are enum values, or else by its kind."""
        components = self._components
        if type.kind in NAMED:
            yield plain_value(components, type, value)
        elif data[FILLED] >> value & 1:
            kind = (front := front_at(components, data, value)).kind_in(components)
            fields = zip(kind.attributes.values(), front.attributes, strict=True)
            words = [
                plain_value(components, it.type, held) for it, held in fields if it.type.kind in NAMED and held >= 0
            ]
            yield from words or [kind.name] * (len(components.kinds) > 1)


def _names(rules: Rules, engine: NotingEngine) -> dict[Span, str]:
    """Names the layers, in the order of the files. One that adds to another has its place too."""
    files, alike = list(rules.spec.layers), Counter(each.name for each in engine.layers.values() if not each.is_added)
    names: dict[str, Span] = {}
    for span in sorted(engine.layers, key=lambda span: (files.index(span.source), span.start)):
        name, is_added, _ = engine.layers[span]
        if is_added or alike[name] > 1:
            name = f"{name} ({os.path.basename(span.source.name)}:{span.line})"
        # Files in two folders may have one name.
        while name in names:
            name += "'"
        names[name] = span
    return {span: name for name, span in names.items()}
