"""Saved games: a record, with where its rules lie and who sat where; and their places in the state folder."""

import hashlib
import os
import re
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
UNFINISHED, PAST = "unfinished", "past"
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


class Pin(NamedTuple):
    """A player's note on a step. Step 0 is the start."""

    step: int
    by: str
    text: str


class SavedGame(NamedTuple):
    """The last `undone` of the record's steps had been taken back."""

    record: Record
    players: list[str] | None = None
    undone: int = 0
    pins: tuple[Pin, ...] = ()
    resigned: tuple[str, ...] = ()

    def text(self) -> str:
        notes = [pin._asdict() for pin in self.pins]
        return json_of(self.record, players=self.players, undone=self.undone, notes=notes, resigned=self.resigned)

    def write(self, path: Path) -> None:
        """Writes the file. Raises RecordError if it would be too large to open again."""
        data = self.text().encode()
        if len(data) > LARGEST_FILE:
            raise RecordError(f"this game is too large to save: {TOO_LARGE}")
        write_atomically(path, data)

    def holds(self, other: "SavedGame") -> bool:
        """Tells whether it is the other game, or that game played on."""
        start = attrs.evolve(self.record, rules=other.record.rules, steps=self.record.steps[: len(other.record.steps)])
        return start == other.record

    def set_aside(self, name: str) -> Path:
        """Keeps a copy among the past games."""
        folder(PAST).mkdir(parents=True, exist_ok=True)
        self.write(path := unused_path(folder(PAST), f"{name[:60]}-step-{len(self.record.steps)}", ".json"))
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
        return saved_in(sources.decode(data))
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None


def saved_in(text: str) -> SavedGame:
    record = record_in(fields := stored_fields(text))
    players, undone = fields.get("players"), fields.get("undone")
    if players is not None and not (isinstance(players, list) and all(seat in SEATS for seat in players)):
        raise RecordError(f"this record is damaged: its `players` must be a list of {', '.join(SEATS)}")
    # Earlier releases ignored these two keys, so a file that uses them for something else must still open.
    lists = {key: value for key, value in fields.items() if isinstance(value, list)}
    pins = (Pin._make(map(note.get, Pin._fields)) for note in lists.get("notes", ()) if isinstance(note, dict))
    return SavedGame(
        record,
        players,
        undone if type(undone) is int and 0 < undone < len(record.steps) else 0,
        tuple(pin for pin in pins if tuple(map(type, pin)) == (int, str, str) and pin.step >= 0),
        tuple(name for name in lists.get("resigned", ()) if isinstance(name, str)),
    )


def outside_file(rules: Rules) -> str | None:
    """Gives the path of the rule file, unless that is in the library."""
    path = rules.spec.source.path
    return None if path is None or path.resolve().parent == sources.LIBRARY.resolve() else os.path.abspath(path)


def unfinished_games(rules: Rules | None = None) -> list[Path]:
    """Lists the unfinished games of one set of rules or of all, the newest first."""
    with suppress(OSError):
        prefix = prefix_of(rules) if rules else ""
        paths = [path for path in folder(UNFINISHED).glob("*.json") if path.name.startswith(prefix)]
        return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
    return []


def describe_unfinished(path: Path) -> str:
    """Describes a saved game in a few words. Raises RecordError if it is damaged."""
    record, _, undone, *_ = read_saved(path)
    when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
    return f"{record.game}, {counted(len(record.steps) - undone, 'step')}, {when}"


def folder(name: str) -> Path:
    return state_folder() / name


def file_stem(rules: Rules) -> str:
    """Gives the game's name as a file can have it. Rules that were loaded from text are named by their title."""
    return _NOT_IN_A_FILE_NAME.sub("_", rules.name)


def prefix_of(rules: Rules) -> str:
    """Gives how the names of the kept games of one rule file begin."""
    place = hashlib.sha256(os.fsencode(outside_file(rules) or "")).hexdigest()[:6]
    return f"{file_stem(rules)[:40]}-{place}-"
