"""Notices when a game's rule files are saved."""

import os
from collections.abc import Iterable
from pathlib import Path

from _rulespec.model import Rules
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulesError

SECONDS_BETWEEN_LOOKS = 0.05


class Watcher:
    def __init__(self, rules: Rules) -> None:
        self._stamps = _stamps(source.path for source in rules.spec.layers)

    def has_news(self) -> bool:
        return _stamps(self._stamps) != self._stamps

    def reload(self, rules: Rules) -> Rules:
        """Reads the rules again, with the chosen options they still have. Raises RulesError if they are broken."""
        # Stamped before they are read, so that a save in between is noticed next time.
        self._stamps = _stamps(self._stamps)
        path = rules.spec.source.path
        assert path
        try:
            spec = read_spec(sources.read(path))
            self._watch(source.path for source in spec.layers)
            known = {definition.declaration.name.text for definition in spec.declared("option")}
            return Rules(
                spec, {name: value for name, value in rules.chosen.items() if name in known}, rules.engine_type
            )
        except RulesError as error:
            broken = [each.span.source.path for each in error.diagnostics if each.span and each.span.source.path]
            # A folder changes when a file that was missing from it appears.
            self._watch([*broken, *(file.parent for file in broken)])
            raise

    def _watch(self, paths: Iterable[Path | None]) -> None:
        self._stamps = _stamps(paths) | self._stamps


def _stamps(paths: Iterable[Path | None]) -> dict[Path, tuple[int, ...]]:
    return {path: stamp(path) for path in paths if path}


def stamp(path: Path) -> tuple[int, ...]:
    """Gives something that changes whenever a file is saved."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
