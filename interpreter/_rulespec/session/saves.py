"""Saved games: a record, with where its rules lie and who sat where. Unfinished ones are kept in the state folder."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from _rulespec.folders import state_folder, write_atomically
from _rulespec.model import Rules
from _rulespec.model.records import Record
from _rulespec.players.seats import COMPUTER_SEATS
from rulespec import sources
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import RecordError

HUMAN = "human"
SEATS = (HUMAN, *COMPUTER_SEATS)
LARGEST_FILE = 16_000_000
UNFINISHED_KEPT = 20


class SavedGame(NamedTuple):
    record: Record
    players: list[str] | None

    def write(self, path: Path) -> None:
        lines = f',\n  "players": {json.dumps(self.players)}'
        write_atomically(path, self.record.to_json().removesuffix("\n}\n") + lines + "\n}\n")

    def rules(self, saved_at: Path) -> Source:
        """Finds the rules: where they were, or else beside the saved game, as when both were sent to someone."""
        name = self.record.game + sources.SUFFIX
        usual = saved_at.parent / self.record.file if self.record.file else sources.LIBRARY / name
        for path in (usual, saved_at.parent / name, Path(name), sources.LIBRARY / name):
            if os.path.isfile(path):
                return sources.read(path)
        missing = f"{self.record.file} is gone" if self.record.file else "the library has no such game"
        advice = f"name the rule file too: rulespec play RULES --resume {saved_at}"
        raise RecordError(f"{saved_at} is a game of `{shortened(self.record.game)}`, and {missing}; {advice}")


def read_saved(path: Path) -> SavedGame:
    try:
        with path.open("rb") as file:
            text = sources.decode(file.read(LARGEST_FILE))
        record = Record.from_json(text)
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
    players = json.loads(text.lstrip("\ufeff")).get("players")
    if players is not None and not (isinstance(players, list) and all(seat in SEATS for seat in players)):
        raise RecordError(f"{path}: this record is damaged: its `players` must be a list of {', '.join(SEATS)}")
    return SavedGame(record, players)


def outside_file(rules: Rules) -> str | None:
    """Gives the path of the rule file, unless that is in the library."""
    path = rules.spec.source.path
    return None if path is None or path.resolve().parent == sources.LIBRARY.resolve() else os.path.abspath(path)


def unfinished_games(rules: Rules | None = None) -> list[Path]:
    """Lists the unfinished games of one set of rules or of all, the newest first."""
    with suppress(OSError):
        paths = [path for path in _folder().glob("*.json") if rules is None or path.name.startswith(_prefix(rules))]
        return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
    return []


def describe_unfinished(path: Path) -> str:
    """Describes a saved game in a few words. Raises RecordError if it is damaged."""
    record = read_saved(path).record
    when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
    return f"{record.game}, {counted(len(record.steps), 'step')}, {when}"


def _folder() -> Path:
    return state_folder() / "unfinished"


def _prefix(rules: Rules) -> str:
    place = hashlib.sha256(os.fsencode(outside_file(rules) or "")).hexdigest()[:6]
    return f"{rules.name[:40]}-{place}-"


class Autosave:
    """One game's file in the state folder. Each has its own, so that two terminals never overwrite each other."""

    def __init__(self, rules: Rules, replaces: Path | None = None) -> None:
        self.path = _folder() / f"{_prefix(rules)}{os.urandom(4).hex()}.json"
        self._rules = rules
        self._replaces = replaces if replaces and replaces.resolve().parent == _folder().resolve() else None

    def keep(self, saved: SavedGame) -> None:
        is_new = not self.path.exists()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        saved.write(self.path)
        if is_new:
            for old in filter(None, [self._replaces, *unfinished_games(self._rules)[UNFINISHED_KEPT:]]):
                old.unlink(missing_ok=True)

    def discard(self) -> None:
        for path in filter(None, [self.path, self._replaces]):
            path.unlink(missing_ok=True)
