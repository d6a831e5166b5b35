"""Notices when a game's rule files are saved."""

import os
from collections.abc import Iterable
from pathlib import Path

from _rulespec.model import Rules
from _rulespec.model.rules import Options
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulesError

SECONDS_BETWEEN_LOOKS = 0.05


class Watcher:
    """Watches files for a change since it last looked."""

    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, ...]] = {}

    def watch(self, paths: Iterable[Path | None]) -> None:
        self._stamps = {path: _stamp(path) for path in paths if path} | self._stamps

    def has_news(self) -> bool:
        return any(_stamp(path) != old for path, old in self._stamps.items())

    def catch_up(self) -> None:
        """Takes the files as they are. Call it before reading them, so that a save in between is noticed next time."""
        self._stamps = {path: _stamp(path) for path in self._stamps}

    def reload(self, rules: Rules, chosen: Options) -> Rules:
        """Reads the rules again, with those of the options that they have. Raises RulesError if they are broken."""
        self.catch_up()
        path = rules.spec.source.path
        assert path
        try:
            spec = read_spec(sources.read(path))
            self.watch(spec.paths)
            known = {definition.declaration.name.text for definition in spec.declared("option")}
            chosen = {name: value for name, value in chosen.items() if name in known}
            return Rules(spec, chosen, rules.engine_type)
        except RulesError as error:
            broken = [each.span.source.path for each in error.diagnostics if each.span and each.span.source.path]
            # A folder changes when a file that was missing from it appears.
            self.watch([*broken, *(file.parent for file in broken)])
            raise


def _stamp(path: Path) -> tuple[int, ...]:
    """Gives something that changes whenever a file is saved."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
