"""Notices when a game's rule files are saved."""

import os
from collections.abc import Iterable
from pathlib import Path

from _rulespec.model.rules import Game
from _rulespec.session.session import with_known_options
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulesError

SECONDS_BETWEEN_LOOKS = 0.05


class Watcher:
    def __init__(self, game: Game) -> None:
        self._stamps = _stamps(source.path for source in game._spec.layers)

    def has_news(self) -> bool:
        return _stamps(self._stamps) != self._stamps

    def reload(self, game: Game) -> Game:
        """The game as its files are now. Raises RulesError if they are broken."""
        # Stamped before they are read, so that a save in between is noticed next time.
        self._stamps = _stamps(self._stamps)
        path = game._spec.source.path
        assert path
        try:
            spec = read_spec(sources.read(path))
            self._watch(source.path for source in spec.layers)
            return with_known_options(spec, game._chosen, game._engine_type)
        except RulesError as error:
            broken = [each.span.source.path for each in error.diagnostics if each.span and each.span.source.path]
            # A folder changes when a file that was missing from it appears.
            self._watch([*broken, *(file.parent for file in broken)])
            raise

    def _watch(self, paths: Iterable[Path | None]) -> None:
        self._stamps = _stamps(paths) | self._stamps


def _stamps(paths: Iterable[Path | None]) -> dict[Path, tuple[int, ...]]:
    return {path: _stamp(path) for path in paths if path}


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
