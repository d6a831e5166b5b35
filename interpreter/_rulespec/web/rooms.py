"""Who is at each table just now."""

import asyncio
import json
from itertools import chain
from typing import Any

import attrs

from _rulespec.model import Position, Rules
from _rulespec.model.observation import REFEREE, WATCHER
from _rulespec.session.saves import SavedGame
from _rulespec.session.secrecy import CensoredError
from _rulespec.web import limits
from _rulespec.web.shelf import Edition
from _rulespec.web.table import RefusedError, Table
from rulespec.errors import RulesError, RulespecError, message_of

Json = dict[str, Any]
TO_SEE = "to read it, press See every hidden piece, under More"


@attrs.define(eq=False)
class Room:
    """A table that has been opened. `stored` and `game` are its fields and its game as the store has them.

    `advised` are the hints for the steps on offer, and `entries` are the log as each viewer has been told it. For
    the host, `failure` is an error in the rules that stops the game, and `news` tells of the last edit.
    """

    table: Table
    stored: Json = attrs.Factory(dict)
    game: SavedGame | None = None
    visitors: list["Visitor"] = attrs.Factory(list)
    edition: Edition | None = None
    failure: str = ""
    whole_failure: str = ""
    news: str = ""
    is_behind: bool = False
    thinking: asyncio.Task[None] | None = None
    advised: dict[tuple[int, str], asyncio.Task[list[tuple[str, str]]]] = attrs.Factory(dict)
    entries: dict[tuple[str, int], tuple[Position, Json]] = attrs.Factory(dict)

    def fail(self, error: RulespecError) -> None:
        """Words an error without the seed: as the players may be told it, and whole for a host who sees all."""

        def worded(it: RulespecError) -> str:
            return str(RulesError(it.diagnostics)) if isinstance(it, RulesError) else message_of(it)

        told = self.table.session.discreet(error)
        self.failure, self.whole_failure = worded(told), worded(error)
        if isinstance(told, CensoredError) and told.is_withheld:
            self.failure = self.failure.replace(told.diagnostics[0].hint, TO_SEE)


@attrs.define(eq=False)
class Visitor:
    """One open page: the host's, a player's if it has a `seat`, or else a watcher's.

    It is `looking` at an earlier step in a replay. `holder` is the player who has taken a shared screen. `drawn` and
    `logged` are what it has been sent, and need not be sent again. None in `outbox` closes it.
    """

    key: str
    is_host: bool
    seat: int | None = None
    room: Room | None = None
    looking: int | None = None
    is_referee: bool = False
    holder: str | None = None
    drawn: Rules | None = None
    logged: tuple[str, list[Position]] = (WATCHER, [])
    outbox: asyncio.Queue[str | None] = attrs.Factory(asyncio.Queue)

    def send(self, type: str, **fields: object) -> None:
        is_reading = self.outbox.qsize() < limits.UNREAD_MESSAGES
        self.outbox.put_nowait(json.dumps({"type": type, **fields}, separators=(",", ":")) if is_reading else None)

    def dismiss(self, reason: str) -> None:
        """Closes the page's connection for good."""
        self.send("dismissed", text=reason)
        self.outbox.put_nowait(None)
        self.leave()
        self.is_host, self.seat = False, None

    def leave(self) -> None:
        if self.room:
            self.room.visitors.remove(self)
        self.room = None

    @property
    def table(self) -> Table:
        if self.room is None:
            raise RefusedError("this page is not at a table")
        return self.room.table

    @property
    def players(self) -> list[str]:
        """The players that it plays for."""
        table = self.table
        if self.is_host:
            return table.hosted
        return [player for player in table.people if table.players.index(player) == self.seat]

    @property
    def player(self) -> str:
        """The one of its players who has a step to choose, or else chose last; WATCHER if it has none."""
        players, table = self.players, self.table
        asked = (position.player for position in reversed(table.session.line))
        latest = (player for player in chain(table.awaited, reversed(table.held), asked) if player in players)
        return next(latest, players[0]) or WATCHER if players else WATCHER

    @property
    def must_hand_over(self) -> bool:
        """Whether another person at the same screen may still be looking, and must not see what comes next."""
        table, position = self.table, self.table.session.position
        hidden = {position.hidden_from(position.rules.seat_of(player)) for player in self.players}
        has_secrets = len(hidden) > 1 or any(player in table.held for player in self.players if player != self.player)
        return has_secrets and self.holder != self.player and not (self.is_referee or table.is_over)

    @property
    def ready_players(self) -> list[str]:
        """The player that it may act for now: none until the screen has been handed over."""
        return [] if self.must_hand_over or not self.players else [self.player]

    @property
    def viewer(self) -> str:
        return REFEREE if self.is_referee else WATCHER if self.must_hand_over else self.player
