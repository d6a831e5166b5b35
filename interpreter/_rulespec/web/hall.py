"""All the tables of one server: storing each change, telling the pages, and letting the computer play."""

import asyncio
import os
import secrets
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from _rulespec.session import saves
from _rulespec.session.watching import SECONDS_BETWEEN_LOOKS
from _rulespec.web import limits, views
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Json, Room, Visitor
from _rulespec.web.scenes import label_of
from _rulespec.web.shelf import Shelf, stored_rules
from _rulespec.web.store import Store, StoreError
from _rulespec.web.table import RefusedError, Table
from _rulespec.web.thinkers import Thinkers
from _rulespec.web.workshop import TestRun, Workshop
from rulespec.diagnostics import listed
from rulespec.errors import PlayError, RulesError, RulespecError, message_of

T = TypeVar("T")
# So that a game among computers can be followed.
SECONDS_FOR_AN_UNATTENDED_STEP = 0.4
NO_SUCH_LINK = "This link opens no table here. Ask the host for a new one."


class Hall:
    """Everything here runs on one thread. `address` is where other people's links point."""

    def __init__(self, store: Store, thinkers: Thinkers, address: str, is_shared: bool) -> None:
        self.store, self.thinkers, self.address, self.is_shared = store, thinkers, address, is_shared
        self.shelf, self.workshop, self.pictures = Shelf(), Workshop(), Pictures()
        self.summaries = store.summaries()
        self._links = {key: table for table, summary in self.summaries.items() for key in summary["keys"]}
        self._rooms: dict[str, Room] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.workshop.stop()
        self.thinkers.close()

    def add(self, table: Table) -> None:
        if len(self.summaries) >= limits.TABLES:
            raise RefusedError(f"a server may have {limits.TABLES:,} tables; remove some on the start page")
        room = Room(table)
        self._store(room)
        self._rooms[table.id] = room

    def remove(self, table: str) -> None:
        """Takes a table away. Its game goes among the past ones."""
        if table not in self.summaries:
            return
        fields = self.store.get(table)[1]
        if not _is_filed(fields["file"]):
            _set_aside(saves.saved_in(fields["game"]), table)
        self.store.remove(table)
        for key in self.summaries.pop(table)["keys"]:
            del self._links[key]
        for visitor in list(self._rooms.pop(table).visitors) if table in self._rooms else ():
            visitor.dismiss("The host has removed this table.")

    def opened_as(self, how: str) -> list[str]:
        return [table for table, summary in self.summaries.items() if summary["openedAs"] == how]

    def _load(self, table: str) -> Table:
        files, fields = self.store.get(table)
        return Table.from_fields(fields, stored_rules(files, tuple(fields["chosen"].items())))

    def _room(self, table: str) -> Room:
        if table not in self._rooms:
            loaded = self._load(table)
            game = loaded.session.whole()
            self._rooms[table] = Room(loaded, loaded.fields(game), game)
        return self._rooms[table]

    def is_hosts(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(errors="replace"), self.store.host_key.encode())

    def _link(self, key: str) -> str:
        return f"{self.address}#key={key}"

    def invitations(self, table: str) -> dict[str, str]:
        """Gives the links that are for other people, each by what it lets them do."""
        its = self._room(table).table
        seats = (pair for pair in zip(its.players, its.seats, strict=False) if pair[0] not in its.hosted)
        links = {f"to play {player}": self._link(seat.key) for player, seat in seats}
        return links | {"to watch": self._link(its.watch_key)}

    def table_for(self, key: str, wanted: str) -> str:
        """Finds the table that a key opens. Only the host's opens the one that is wanted, or none: the start page."""
        if not self.is_hosts(key):
            if key not in self._links:
                raise RefusedError(NO_SUCH_LINK)
            return self._links[key]
        if wanted and wanted not in self.summaries:
            raise RefusedError("That table has been removed.")
        return wanted

    async def admit(self, key: str, table: str) -> Visitor:
        visitor = Visitor(key, self.is_hosts(key))
        visitor.send("joined")
        if not table:
            return visitor
        room = self._room(table)
        edition = await self.shelf.latest(room.table.session.rules, room.table.options)
        # The link may have been withdrawn meanwhile.
        self.table_for(key, table)
        if sum(other.key == key for other in room.visitors) >= limits.PAGES_FOR_A_LINK:
            raise RefusedError(f"This link is open in {limits.PAGES_FOR_A_LINK} pages, which is the most.")
        keys = [seat.key for seat in room.table.seats]
        visitor.seat = keys.index(key) if key in keys else None
        visitor.is_referee = visitor.is_host and room.table.is_counterexample
        # A full disk must not keep anybody from looking.
        with suppress(StoreError), self.changing(room):
            if not visitor.is_host:
                room.table.welcome(visitor.seat)
            if edition is not room.edition:
                self.workshop.take_up(room, edition)
        if room.table.session.seat_of(room.table.session.position.player) != saves.HUMAN:
            # Whatever stopped the computer may have passed.
            room.failure = ""
        room.visitors.append(visitor)
        visitor.room = room
        self.tell(room)
        return visitor

    def part(self, visitor: Visitor) -> None:
        room = visitor.room
        visitor.leave()
        if room and visitor.seat is not None:
            self.tell(room)

    @contextmanager
    def changing(self, room: Room) -> Iterator[Table]:
        """Stores whatever the block has changed, even if it fails, and only then tells the pages."""
        version, is_news = room.table.version, False
        try:
            yield room.table
            is_news = True
        except PlayError as error:
            room.fail(error)
            version, is_news = room.table.version, True
            raise
        finally:
            try:
                is_news |= self._store(room)
                room.failure = room.failure if room.table.version == version else ""
            except StoreError:
                room.table, room.edition, is_news = self._load(room.table.id), None, False
                raise
            finally:
                if is_news:
                    self.tell(room)

    def _store(self, room: Room) -> bool:
        """Stores a table, and tells whether it had changed."""
        table, saved = room.table, room.table.session.whole()
        if (fields := table.fields(saved)) == room.stored:
            return False
        if room.game and not saved.holds(room.game) and not _is_filed(table.file):
            _set_aside(room.game, table.id)
        if not (table.is_over and saved.record.steps):
            table.file = ""
        elif not table.file:
            table.file = f"{saves.prefix_of(table.session.rules)}{table.id}-{table.version}.json"
        fields["file"] = table.file
        summary = _summary(table)
        self.store.put(table.id, table.session.rules.spec.files, summary, fields)
        room.stored, room.game = fields, saved
        for key in self.summaries.pop(table.id, {"keys": ()})["keys"]:
            del self._links[key]
        self.summaries[table.id] = summary
        self._links |= dict.fromkeys(summary["keys"], table.id)
        if table.file:
            # The store has the game too, and the host can save it from there.
            with suppress(OSError, RulespecError):
                saves.folder(saves.PAST).mkdir(exist_ok=True)
                saved.write(saves.folder(saves.PAST) / table.file)
        return True

    def tell(self, room: Room) -> None:
        """Sends each page its view, and starts whatever is due."""
        for visitor in list(room.visitors):
            if not visitor.is_host and visitor.key not in self._links:
                visitor.dismiss("The host has given this seat to somebody else.")
        session = room.table.session
        try:
            is_due = bool(room.visitors) and not room.failure and room.table.goes_on_alone
            session.position.legal_steps()
        except PlayError as error:
            is_due = False
            if not room.failure:
                room.fail(error)
        if is_due and not room.thinking:
            room.thinking = self.spawn(self._go_on(room))
        if room.edition and self.workshop.is_test_due(room):
            self.test(room)
        for visitor in room.visitors:
            self.show(visitor, room)

    def show(self, visitor: Visitor, room: Room) -> None:
        table = room.table
        # Whoever had the screen has let go of it, and must ask again even if an undo makes it their turn.
        visitor.holder = None if visitor.must_hand_over else visitor.player
        try:
            if visitor.drawn is not table.session.rules:
                visitor.send("setting", **views.setting_json(visitor))
                visitor.drawn = table.session.rules
            view = views.view_json(visitor, room, self.pictures)
        except RulesError as error:
            text = message_of(table.session.discreet(error)) if visitor.is_host else "The host has been told why."
            visitor.send("notice", text="The rules have gone wrong, and the table cannot be drawn.", detail=text)
            return
        visitor.send("view", **view, host=self._hosts_part(visitor, room) if visitor.is_host else None)

    def _hosts_part(self, visitor: Visitor, room: Room) -> Json:
        *seats, watch = map(self._link, self.summaries[room.table.id]["keys"])
        links = {"seats": seats, "watch": watch, "isShared": self.is_shared}
        return {
            "links": links,
            "isReferee": visitor.is_referee,
            "workshop": self.workshop.json_for(room, visitor.viewer),
        }

    async def _go_on(self, room: Room) -> None:
        """Plays the step of a computer, or a forced pass."""
        table, version = room.table, room.table.version
        session, failure = table.session, None
        step = session.forced_pass(session.index)
        try:
            await asyncio.sleep(0 if table.people else SECONDS_FOR_AN_UNATTENDED_STEP)
            text = step.text if step else await self.thinkers.step(session)
        except RulespecError as error:
            failure = error
        finally:
            room.thinking = None
        if table.id not in self._rooms:
            return
        try:
            with suppress(PlayError), self.changing(room):
                if room.table is table and table.version == version and not table.undo:
                    if failure:
                        room.fail(failure)
                    else:
                        table.advance(session.position.steps_by_text()[text])
        except StoreError as error:
            room.fail(error)
            self.tell(room)

    def test(self, room: Room) -> None:
        async def finish(run: TestRun) -> None:
            await self.workshop.finish(run)
            for other in list(self._rooms.values()):
                if self.workshop.run_of(other) is run:
                    self.tell(other)

        self.spawn(finish(self.workshop.begin(room.edition.rules if room.edition else room.table.session.rules)))

    async def follow_edits(self) -> None:
        """Looks at the rule files of the tables that anybody is at, for as long as the server runs."""
        while True:
            await asyncio.sleep(3 * SECONDS_BETWEEN_LOOKS)
            editions, has_new_pictures = {}, self.pictures.have_changed()
            for room in [room for room in self._rooms.values() if room.visitors]:
                rules, options = room.table.session.rules, room.table.options
                if (key := (id(rules), *options.items())) not in editions:
                    editions[key] = await self.shelf.latest(rules, options)
                if room.visitors and room.table.session.rules is rules and editions[key] is not room.edition:
                    with suppress(StoreError), self.changing(room):
                        self.workshop.take_up(room, editions[key])
                    await asyncio.sleep(0)
                elif has_new_pictures:
                    self.tell(room)


def _summary(table: Table) -> Json:
    session, outcome = table.session, views.outcome_of(table)
    awaited = listed(label_of(session.rules, player) for player in table.awaited)
    return {
        "title": session.rules.title,
        "steps": session.index,
        "standing": outcome["text"] if outcome else f"{awaited} to play",
        "isOver": table.is_over,
        "openedAs": table.opened_as,
        "keys": [*(seat.key for seat in table.seats[: len(table.players)]), table.watch_key],
    }


def _is_filed(name: str) -> bool:
    return bool(name) and os.path.isfile(saves.folder(saves.PAST) / name)


def _set_aside(saved: saves.SavedGame, table: str) -> None:
    """Keeps steps that are about to leave a table."""
    try:
        if saved.record.steps or saved.pins:
            saved.set_aside(f"{Path(saved.record.game).name}-{table}")
    except OSError as error:
        raise StoreError(f"the game so far could not be kept, so nothing has changed: {error.strerror}") from None
