"""Keeps a game in the state folder as it is played. Steps that leave its file move to the past games."""

import os
from contextlib import suppress
from pathlib import Path

from _rulespec.folders import unused_path
from _rulespec.model import Rules
from _rulespec.session.saves import PAST, UNFINISHED, SavedGame, folder, prefix_of, read_saved, unfinished_games
from rulespec.errors import RecordError

UNFINISHED_KEPT = 20


class Autosave:
    """One game's file in the state folder. Each has its own, so that two terminals never overwrite each other.

    `kept` is what `path` holds. To begin with, that may be the unfinished game that this one was opened from.
    """

    def __init__(self, rules: Rules, opened: tuple[Path, SavedGame] | None = None) -> None:
        self._rules, self._name = rules, f"{prefix_of(rules)}{os.urandom(4).hex()}"
        self.path = folder(UNFINISHED) / f"{self._name}.json"
        self.kept: SavedGame | None = None
        self.is_behind = False
        if opened and opened[0].resolve().parent == folder(UNFINISHED).resolve():
            self.path, self.kept = opened

    @property
    def unfinished(self) -> Path | None:
        """The file to go on from, if there is one."""
        return self.path if self.path.parent.name != PAST and os.path.exists(self.path) else None

    def keep(self, saved: SavedGame, is_finished: bool) -> list[str]:
        """Writes the game, and gives what the players should be told of that. A run of failures is told once."""
        was_behind, self.is_behind = self.is_behind, True
        dropped = len(self.kept.record.steps) - len(saved.record.steps) if self.kept else 0
        try:
            aside = self._write(saved, is_finished)
        except (OSError, RecordError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            return [] if was_behind else [f"This game is not being kept in {self.path.parent}: {reason}."]
        self.is_behind = False
        # Taking back one round is too common to remark on.
        is_news = aside and dropped >= len(self._rules.players)
        return [f"The game with the steps that were undone is kept in {aside}."] if is_news else []

    def _write(self, saved: SavedGame, is_finished: bool) -> Path | None:
        """If the file held steps that the game lacks, gives where they are now."""
        path = folder(PAST if is_finished else UNFINISHED) / f"{self._name}.json"
        aside = self.kept.set_aside(self._name) if self.kept and not saved.holds(self.kept) else None
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not path.exists()
        saved.write(path)
        if path != self.path:
            self.discard()
        self.path, self.kept = path, saved
        for old in unfinished_games(self._rules)[UNFINISHED_KEPT:] if is_new else ():
            with suppress(OSError):
                folder(PAST).mkdir(exist_ok=True)
                old.rename(unused_path(folder(PAST), f"{old.stem}-old", ".json"))
        return aside

    def discard(self) -> None:
        """Removes the file, unless another terminal has played on in it."""
        with suppress(RecordError, OSError):
            if self.kept and self.kept.holds(read_saved(self.path)):
                self.path.unlink()
