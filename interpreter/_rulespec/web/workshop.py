"""A designer's side of a table: edits to its rule file, and the tests that run on them."""

import asyncio
import json
import threading
from pathlib import Path

import attrs

from _rulespec.model import Rules
from _rulespec.model.observation import REFEREE, observed_by
from _rulespec.model.records import Record
from _rulespec.model.scene import figures_in
from _rulespec.session.apart import run_apart
from _rulespec.session.saves import HUMAN, SavedGame, outside_file
from _rulespec.session.session import Session
from _rulespec.web.rooms import Json, Room
from _rulespec.web.shelf import Edition
from _rulespec.web.table import HERE, RefusedError, Table
from rulespec.diagnostics import counted
from rulespec.errors import RulesError, RulespecError, message_of

FAILURE_KEYS = ("kind", "name", "message", "file", "line", "values", "steps")


@attrs.define
class TestRun:
    """`report` is that of `rulespec test --json`, once it has ended."""

    rules: Rules
    stopped: threading.Event = attrs.Factory(threading.Event)
    report: Json | None = None


class Workshop:
    """Keeps the newest run of the tests for each rule file."""

    def __init__(self) -> None:
        self._runs: dict[Path | None, TestRun] = {}
        self._one_at_a_time = asyncio.Lock()

    def take_up(self, room: Room, edition: Edition) -> None:
        """Brings a table up to its rule file's last save, as far as it can."""
        table, is_edit = room.table, room.edition is not None
        room.edition, room.is_behind = edition, False
        if edition.error or edition.rules == table.session.rules:
            room.news = "The rules are as they were." if is_edit and not edition.error else ""
            return
        try:
            table.change_rules(edition.rules)
        except RulespecError as error:
            told = str(error) if isinstance(error, RefusedError) else message_of(table.session.discreet(error))
            room.news, room.is_behind = told, True
            return
        table.session.notes.clear()
        room.news = f"Reloaded the rules, and replayed {counted(table.session.index, 'step')}."

    def run_of(self, room: Room) -> TestRun | None:
        run = self._runs.get(room.table.session.rules.spec.source.path)
        is_current = run and room.edition and run.rules.program.fingerprint == room.edition.rules.program.fingerprint
        return run if is_current else None

    def is_test_due(self, room: Room) -> bool:
        """The library's games are known to pass until they are edited."""
        edition, is_watched = room.edition, any(visitor.is_host for visitor in room.visitors)
        if not (edition and is_watched) or edition.error or self.run_of(room):
            return False
        return bool(room.news or outside_file(edition.rules))

    def begin(self, rules: Rules) -> TestRun:
        if old := self._runs.get(rules.spec.source.path):
            old.stopped.set()
        run = self._runs[rules.spec.source.path] = TestRun(rules)
        return run

    async def finish(self, run: TestRun) -> None:
        async with self._one_at_a_time:
            printed = await asyncio.to_thread(run_apart, run.rules, {}, "test", (), run.stopped.is_set, as_json=True)
        try:
            run.report = json.loads(printed)
        except ValueError:
            run.report = {"ok": False, "failures": []}

    def stop(self) -> None:
        for run in self._runs.values():
            run.stopped.set()

    def json_for(self, room: Room, viewer: str) -> Json:
        edition, run, rules = room.edition, self.run_of(room), room.table.session.rules
        report = run and run.report
        failures = report.get("failures", []) if report else []
        return {
            "file": str(rules.spec.source.path),
            "error": str(edition.error) if edition and edition.error else "",
            "failure": (room.failure and viewer == REFEREE and room.whole_failure)
            or room.failure
            or _trouble_drawing(room.table.session, viewer),
            "cut": room.table.session.cut,
            "news": room.news,
            "isBehind": room.is_behind,
            "warnings": [str(warning) for warning in rules.program.warnings],
            "tests": "idle" if not run else "running" if not report else "passed" if report["ok"] else "failed",
            "failures": [{key: each[key] for key in FAILURE_KEYS} | {"opens": _opens(each)} for each in failures],
        }

    def counterexample(self, room: Room, number: int) -> Table:
        """Lays out a failure of the tests as a table of its own."""
        run = self.run_of(room)
        failures = run.report["failures"] if run and run.report else []
        if not (run and 0 <= number < len(failures) and _opens(failure := failures[number])):
            raise RefusedError("that counterexample is gone: the tests have run again")
        rules = run.rules.with_options({})
        steps = tuple(failure["steps"])
        record = Record(rules.name, rules.program.fingerprint, failure["options"], failure["seed"], None, steps)
        session = Session.opened(rules, SavedGame(record), Path(rules.name), referee=True, autosaves=False)
        session.seats = [HUMAN] * len(session.rules.players)
        table = Table.of(session, [HERE] * len(session.seats))
        values = (f"{name}: {value}" for name, value in failure["values"].items())
        place = f" ({Path(failure['file']).name}, line {failure['line']})" if failure["file"] else ""
        summary = f"A counterexample of {counted(len(steps), 'step')}: {failure['message']}{place}"
        table.caption = "\n".join([summary, *values])
        table.opened_as, table.is_counterexample = f"counterexample {rules.spec.source.path}", True
        session.notes.clear()
        return table


def _trouble_drawing(session: Session, viewer: str) -> str:
    """Gives the error of a `shown` that goes wrong. The table is drawn all the same."""
    try:
        figures_in(observed_by(session.position, viewer))
    except RulesError as error:
        return str(error)
    return ""


def _opens(failure: Json) -> bool:
    """An example may set pieces out by hand, so its steps alone are no game."""
    return failure["kind"] != "example" and bool(failure["steps"] or failure["record"])
