"""Keeps a game's failures for the next run, and as records to open. Nothing here may stop a test."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from _rulespec.folders import state_folder, write_atomically
from _rulespec.model import Rules
from _rulespec.model.records import Record
from _rulespec.testing.search.tree import Case
from rulespec.errors import RecordError

FORMAT = 1


class FailureStore:
    """The failures of one rule file, which is known by its path, since its text is what changes."""

    def __init__(self, rules: Rules, folder: str = "failures") -> None:
        path = rules.spec.source.path
        self._rules, self._file = rules, str(path.resolve()) if path else None
        digest = hashlib.sha256((self._file or rules.title).encode(errors="replace")).hexdigest()[:8]
        stem = "".join(letter if letter.isalnum() else "_" for letter in rules.name[:40])
        self._folder = state_folder() / folder / f"{stem}-{digest}"

    def recall(self) -> list[Case]:
        try:
            stored = json.loads((self._folder / "remembered.json").read_text(encoding="utf-8"))
            records = [Record.from_json(json.dumps(case)) for case in stored["records"] if stored["format"] == FORMAT]
        except (OSError, ValueError, LookupError, TypeError, RecursionError, RecordError):
            return []
        return [Case(record.options, record.seed, record.steps) for record in records]

    def remember(self, cases: Sequence[Case]) -> None:
        """Keeps these cases in place of everything that was kept before, records too."""
        with contextlib.suppress(OSError):
            for old in self._folder.glob("*.json"):
                old.unlink()
            self._folder.rmdir()
        if cases:
            records = [json.loads(self._record(case)) for case in cases]
            self._write("remembered.json", json.dumps({"format": FORMAT, "records": records}))

    def keep_record(self, name: object, case: Case) -> Path | None:
        return self._write(f"{name}.json", self._record(case))

    def _record(self, case: Case) -> str:
        rules = self._rules.program.fingerprint
        return Record(self._rules.name, rules, dict(case.options), case.seed, None, case.steps, self._file).to_json()

    def _write(self, name: str, text: str) -> Path | None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._folder / name, text)
        except (OSError, UnicodeError):
            return None
        return self._folder / name
