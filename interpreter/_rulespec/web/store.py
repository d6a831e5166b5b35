"""Keeps the tables in SQLite, each with the text of its rules, so that a restart finds them all as they were."""

import hashlib
import itertools
import json
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from _rulespec.folders import state_folder
from _rulespec.web.table import new_key
from rulespec.diagnostics import Source
from rulespec.errors import RulespecError

FORMAT = 1
Fields = dict[str, Any]
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE IF NOT EXISTS server (host_key TEXT, port INTEGER);
    CREATE TABLE IF NOT EXISTS rules (id TEXT PRIMARY KEY, files TEXT);
    CREATE TABLE IF NOT EXISTS tables (id TEXT PRIMARY KEY, rules TEXT, changed REAL, summary TEXT, fields TEXT);
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class StoreError(RulespecError):
    """The tables cannot be read or written."""


class _InUseError(Exception):
    pass


class Store:
    """One server's file. It stays locked for as long as the server lives, so that no two serve the same table."""

    def __init__(self, path: Path) -> None:
        self.path, self._database = path, sqlite3.connect(path, timeout=0)
        try:
            self.host_key, self.port = self._prepare()
        except sqlite3.Error as error:
            self.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise _InUseError from None
            raise StoreError(f"cannot open the tables in {path}: {error}; move that file away to start anew") from None

    def _prepare(self) -> tuple[str, int]:
        database = self._database
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            self.close()
            raise StoreError(f"{self.path} has format {found}, which needs a newer rulespec; upgrade to open it")
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(_SCHEMA)
        with database:
            database.execute("DELETE FROM rules WHERE id NOT IN (SELECT rules FROM tables)")
            database.execute("INSERT INTO server SELECT ?, 0 WHERE NOT EXISTS (SELECT * FROM server)", [new_key()])
        host_key, port = database.execute("SELECT host_key, port FROM server").fetchone()
        return host_key, port

    @classmethod
    def free(cls, port: int | None) -> "Store":
        """Opens the store that was last served on that port, or else the first that no other server has."""
        folder = state_folder() / "tables"
        # The links and the seeds are in there.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stores: list[Store] = []
        for number in itertools.count(1):
            path = folder / f"{number}.sqlite"
            if stores and (not port or not path.exists()):
                break
            with suppress(_InUseError):
                stores.append(cls(path))
        best = min(stores, key=lambda store: store.port != port)
        for store in stores:
            if store is not best:
                store.close()
        return best

    def close(self) -> None:
        self._database.close()

    def _write(self, *statements: tuple[str, list[Any]]) -> None:
        try:
            with self._database:
                for statement in statements:
                    self._database.execute(*statement)
        except sqlite3.Error as error:
            raise StoreError(f"that could not be stored, so it has not happened: {error}") from None

    def remember_port(self, port: int) -> None:
        self._write(("UPDATE server SET port = ?", [port]))

    def put(self, table: str, files: list[Source], summary: Fields, fields: Fields) -> None:
        """Returns once the table is on the disk."""
        texts = json.dumps([[file.name, file.text, str(file.path)] for file in files])
        rules = hashlib.sha256(texts.encode()).hexdigest()
        row = [table, rules, time.time(), json.dumps(summary), json.dumps(fields)]
        self._write(
            ("INSERT OR IGNORE INTO rules VALUES (?, ?)", [rules, texts]),
            ("INSERT OR REPLACE INTO tables VALUES (?, ?, ?, ?, ?)", row),
        )

    def get(self, table: str) -> tuple[tuple[tuple[str, str, str], ...], Fields]:
        """Gives a table's rule files, each as its name, text and path; and its fields."""
        query = "SELECT files, fields FROM tables JOIN rules ON rules.id = tables.rules WHERE tables.id = ?"
        files, fields = map(json.loads, self._database.execute(query, [table]).fetchone())
        return tuple(map(tuple, files)), fields

    def remove(self, table: str) -> None:
        self._write(("DELETE FROM tables WHERE id = ?", [table]))

    def summaries(self) -> dict[str, Fields]:
        """Gives each table's summary, the one that changed last at the end."""
        rows = self._database.execute("SELECT id, summary FROM tables ORDER BY changed")
        return {table: json.loads(summary) for table, summary in rows}
