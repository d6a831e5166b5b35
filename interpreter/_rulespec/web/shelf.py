"""The rules that tables play by. Each set is compiled once, off the server's own thread, and shared."""

import asyncio
import functools
import os
from pathlib import Path

import attrs

from _rulespec.model import Rules
from _rulespec.model.rules import Options
from _rulespec.session.watching import Watcher
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.diagnostics import Source
from rulespec.errors import RulesError
from rulespec.program.game import OptionValue
from rulespec.variants import Spec

Chosen = tuple[tuple[str, OptionValue], ...]


@attrs.frozen(eq=False)
class Edition:
    """A rule file as it was last saved. If that is broken, `rules` are the last that were not."""

    rules: Rules
    error: RulesError | None = None


def find_file(game: str) -> Path:
    """Finds a game's rule file, by a path that holds wherever the server is next started."""
    return Path(os.path.abspath(str(sources.find_game(game).path)))


@functools.lru_cache(maxsize=64)
def stored_rules(files: tuple[tuple[str, str, str], ...], chosen: Chosen) -> Rules:
    own, *named = (Source(name, text, Path(path)) for name, text, path in files)
    return Rules(Spec(own, {}, named), dict(chosen))


class Shelf:
    def __init__(self) -> None:
        self._editions: dict[tuple[Path | None, Chosen], tuple[Edition, Watcher]] = {}
        # By the options as they were asked for, which may be text.
        self._opened: dict[tuple[Path, Chosen], Rules] = {}
        self._reading = asyncio.Lock()

    async def open(self, path: Path, options: Options) -> Rules:
        """Gives a rule file's rules as they are now. Raises RulesError if they are broken."""
        if known := self._opened.get((path, tuple(options.items()))):
            edition = await self.latest(known, known.chosen)
            if edition.error:
                raise edition.error
            return edition.rules
        rules = await asyncio.to_thread(lambda: Rules(read_spec(sources.read(path)), options))
        self.add(rules)
        self._opened[path, tuple(options.items())] = rules
        return rules

    def add(self, rules: Rules) -> None:
        """Takes in rules that have just been read."""
        watcher = Watcher()
        watcher.watch(rules.spec.paths)
        self._editions.setdefault(_key(rules, rules.chosen), (Edition(rules), watcher))

    async def latest(self, rules: Rules, options: Options) -> Edition:
        """Gives those rules as their files now have them: the same object, until one of the files is saved."""
        key = _key(rules, options)
        if (known := self._editions.get(key)) and not known[1].has_news() and not self._reading.locked():
            return known[0]
        async with self._reading:
            known = self._editions.get(key)
            if not known or known[1].has_news():
                good, watcher = (known[0].rules, known[1]) if known else (rules, Watcher())
                watcher.watch(good.spec.paths)
                try:
                    edition = Edition(await asyncio.to_thread(watcher.reload, good, options))
                except RulesError as error:
                    edition = Edition(good, error)
                self._editions[key] = edition, watcher
            return self._editions[key][0]


def _key(rules: Rules, options: Options) -> tuple[Path | None, Chosen]:
    return rules.spec.source.path, tuple(options.items())
