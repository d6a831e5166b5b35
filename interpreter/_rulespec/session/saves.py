"""Saved games: a record, with where its rules lie and who sat where; and keeping them in the state folder."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from _rulespec import shell
from _rulespec.folders import state_folder, unused_path, write_atomically
from _rulespec.model import Rules
from _rulespec.model.records import Record, json_of, record_in, stored_fields
from _rulespec.players.seats import COMPUTER_SEATS
from rulespec import sources
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import RecordError

HUMAN = "human"
SEATS = (HUMAN, *COMPUTER_SEATS)
LARGEST_FILE = 16_000_000
TOO_LARGE = f"a saved game may have {LARGEST_FILE // 1_000_000} MB"
UNFINISHED_KEPT = 20
UNFINISHED, PAST = "unfinished", "past"


class SavedGame(NamedTuple):
    """The last `undone` of the record's steps had been taken back."""

    record: Record
    players: list[str] | None = None
    undone: int = 0

    def write(self, path: Path) -> None:
        """Writes the file. Raises RecordError if it would be too large to open again."""
        data = json_of(self.record, players=self.players, undone=self.undone).encode()
        if len(data) > LARGEST_FILE:
            raise RecordError(f"this game is too large to save: {TOO_LARGE}")
        write_atomically(path, data)

    def holds(self, other: "SavedGame") -> bool:
        """Tells whether it is the other game, or that game played on."""
        start = attrs.evolve(self.record, rules=other.record.rules, steps=self.record.steps[: len(other.record.steps)])
        return start == other.record

    def set_aside(self, name: str) -> Path:
        """Keeps a copy among the past games."""
        _folder(PAST).mkdir(parents=True, exist_ok=True)
        self.write(path := unused_path(_folder(PAST), f"{name[:60]}-step-{len(self.record.steps)}", ".json"))
        return path

    def rules(self, saved_at: Path) -> Source:
        """Finds the rules: where they were, or else beside the saved game, as when both were sent to someone."""
        name = self.record.game + sources.SUFFIX
        usual = saved_at.parent / self.record.file if self.record.file else sources.LIBRARY / name
        for path in (usual, saved_at.parent / name, Path(name), sources.LIBRARY / name):
            if os.path.isfile(path):
                return sources.read(path)
        missing = f"{self.record.file} is gone" if self.record.file else "the library has no such game"
        advice = f"name the rule file too: rulespec play RULES --resume {shell.quoted(saved_at)}"
        raise RecordError(f"{saved_at} is a game of `{shortened(self.record.game)}`, and {missing}; {advice}")


def read_saved(path: Path) -> SavedGame:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise RecordError(f"this file is too large: {TOO_LARGE}")
        record = record_in(fields := stored_fields(sources.decode(data)))
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
    players, undone = fields.get("players"), fields.get("undone")
    if players is not None and not (isinstance(players, list) and all(seat in SEATS for seat in players)):
        raise RecordError(f"{path}: this record is damaged: its `players` must be a list of {', '.join(SEATS)}")
    return SavedGame(record, players, undone if type(undone) is int and 0 < undone < len(record.steps) else 0)


def outside_file(rules: Rules) -> str | None:
    """Gives the path of the rule file, unless that is in the library."""
    path = rules.spec.source.path
    return None if path is None or path.resolve().parent == sources.LIBRARY.resolve() else os.path.abspath(path)


def unfinished_games(rules: Rules | None = None) -> list[Path]:
    """Lists the unfinished games of one set of rules or of all, the newest first."""
    with suppress(OSError):
        prefix = _prefix(rules) if rules else ""
        paths = [path for path in _folder(UNFINISHED).glob("*.json") if path.name.startswith(prefix)]
        return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
    return []


def describe_unfinished(path: Path) -> str:
    """Describes a saved game in a few words. Raises RecordError if it is damaged."""
    record, _, undone = read_saved(path)
    when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
    return f"{record.game}, {counted(len(record.steps) - undone, 'step')}, {when}"


def _folder(name: str) -> Path:
    return state_folder() / name


def _prefix(rules: Rules) -> str:
    place = hashlib.sha256(os.fsencode(outside_file(rules) or "")).hexdigest()[:6]
    return f"{rules.name[:40]}-{place}-"


class Autosave:
    """One game's file in the state folder. Each has its own, so that two terminals never overwrite each other.

    `kept` is what `path` holds. To begin with, that may be the unfinished game that this one was opened from.
    """

    def __init__(self, rules: Rules, opened: tuple[Path, SavedGame] | None = None) -> None:
        self._rules, self._name = rules, f"{_prefix(rules)}{os.urandom(4).hex()}"
        self.path = _folder(UNFINISHED) / f"{self._name}.json"
        self.kept: SavedGame | None = None
        if opened and opened[0].resolve().parent == _folder(UNFINISHED).resolve():
            self.path, self.kept = opened

    @property
    def unfinished(self) -> Path | None:
        """The file to go on from, if there is one."""
        return self.path if self.path.parent.name != PAST and os.path.exists(self.path) else None

    def keep(self, saved: SavedGame, is_finished: bool) -> Path | None:
        """Writes the game. If the file held steps that it lacks, gives where they are now."""
        path = _folder(PAST if is_finished else UNFINISHED) / f"{self._name}.json"
        aside = self.kept.set_aside(self._name) if self.kept and not saved.holds(self.kept) else None
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not path.exists()
        saved.write(path)
        if path != self.path:
            self.discard()
        self.path, self.kept = path, saved
        for old in unfinished_games(self._rules)[UNFINISHED_KEPT:] if is_new else ():
            with suppress(OSError):
                _folder(PAST).mkdir(exist_ok=True)
                old.rename(unused_path(_folder(PAST), f"{old.stem}-old", ".json"))
        return aside

    def discard(self) -> None:
        """Removes the file, unless another terminal has played on in it."""
        with suppress(RecordError, OSError):
            if self.kept and self.kept.holds(read_saved(self.path)):
                self.path.unlink()
