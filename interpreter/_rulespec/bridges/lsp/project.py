"""The game that an open file belongs to, with every open file as the editor has it."""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from _rulespec.bridges.lsp.symbols import Symbol, outline, sheet_of
from _rulespec.model import Position, Rules
from rulespec import limits, sources
from rulespec.compiler import read_spec
from rulespec.diagnostics import Diagnostic, Source
from rulespec.errors import RulesError
from rulespec.syntax.indenter import Word
from rulespec.syntax.parser import parse_file

FOLDERS_UP, MOST_NEIGHBOURS = 3, 200


@functools.lru_cache(maxsize=64)
def source_of(text: str, name: str, path: Path | None) -> Source:
    """Makes a source, the same one for the same text, so that its outline is made once."""
    return Source(name, sources.from_text(text, name).text, path)


class Project:
    """The files of one game. `edits` holds the text of the open files, by their resolved paths."""

    def __init__(self, source: Source, edits: Mapping[Path, str]) -> None:
        self.source, self._edits = source, edits
        self.root = source if _has_header(source) else next(self._includers(), None)

    def named(self, name: Word) -> Source | None:
        """Finds the file that a quoted name means."""
        with suppress(RulesError):
            found = sources.find_named(name.text[1:-1], name.span, self._edits)
            return source_of(found.text, found.name, found.path)
        return None

    def symbols(self) -> list[Symbol]:
        """Lists the symbols of all the game's files, a parent's before its variant's."""
        found = [symbol for file in self._files(self.root or self.source) for symbol in outline(file).symbols]
        from_sheets = (sheet_of(each) for each in found if each.keyword == "enum" and outline(each.span.source).sheets)
        return [*found, *(member for symbol in found for member in symbol.members), *chain.from_iterable(from_sheets)]

    def paths(self) -> Iterator[Path]:
        """Lists where a change on disk could change the mistakes. Some of these may not be there yet."""
        for file in self._files(self.root or self.source):
            if file.path:
                names = (word.text[1:-1].replace("\\", "/") for word in outline(file).files)
                stems = [name.removesuffix(sources.SUFFIX) for name in names]
                yield from (file.path.parent / (stem + suffix) for stem in stems for suffix in sources.SUFFIXES)
                yield from (file.path.parent / word.text[1:-1].replace("\\", "/") for word in outline(file).sheets)
                yield file.path
        if self.root is None:
            yield from (*self._folders(), *self._neighbours())

    def mistakes(self) -> list[Diagnostic]:
        """Checks the game and runs its set-up. A file that no game includes can only be parsed."""
        try:
            if self.root is None and outline(self.source).symbols:
                return parse_file(self.source)[1]
            rules = Rules(read_spec(self.root or self.source, self._edits), {})
            Position.start(rules)
        except RulesError as error:
            return list(error.diagnostics)
        return list(rules.program.warnings)

    def _files(self, source: Source, way: tuple[Source, ...] = (), seen: set[object] | None = None) -> list[Source]:
        seen = set() if seen is None else seen
        if (place := source.path and source.path.resolve()) in seen or len(way) > limits.FILE_CHAIN:
            return []
        seen.add(place)
        parents, parts = list[Source](), list[Source]()
        for name in outline(source).files:
            if other := self.named(name):
                (parents if _has_header(other) else parts).extend(self._files(other, (*way, source), seen))
        return [*parents, source, *parts]

    def _folders(self) -> Sequence[Path]:
        return self.source.path.resolve().parents[:FOLDERS_UP] if self.source.path else ()

    def _neighbours(self) -> Iterator[Path]:
        """Lists the rule files, saved or only open, that could include this one."""
        for folder in self._folders():
            paths = {path for path in self._edits if path.parent == folder}
            with suppress(OSError):
                paths |= {path for path in folder.iterdir() if path.name.endswith(sources.SUFFIXES)}
            yield from sorted(path for path in paths if path in self._edits or os.path.isfile(path))[:MOST_NEIGHBOURS]

    def _includers(self) -> Iterator[Source]:
        path = self.source.path and self.source.path.resolve()
        for other in self._neighbours():
            with suppress(RulesError):
                text = self._edits.get(other.resolve())
                game = source_of(sources.read(other).text if text is None else text, str(other), other)
                is_likely = "include" in game.text and _has_header(game)
                if is_likely and any(file.path and file.path.resolve() == path for file in self._files(game)):
                    yield game


def _has_header(source: Source) -> bool:
    return any(
        [word.text for word in lines[0][:2] if word.text != "added"][:1] == ["game"]
        for lines in outline(source).declarations
    )
