"""A table: a session, the people at it, and what they have agreed. It reads and writes nothing."""

import secrets
from collections.abc import Collection
from pathlib import Path
from typing import Any

import attrs

from _rulespec.engines.censoring import NO_SEAT
from _rulespec.model import Position, Rules, Step
from _rulespec.model.notation import step_reader
from _rulespec.model.rules import Options
from _rulespec.players.seats import COMPUTER_SEATS
from _rulespec.session import accounts, secrecy
from _rulespec.session.saves import HUMAN, Pin, SavedGame, saved_in
from _rulespec.session.session import Session, new_seed
from _rulespec.web import limits
from rulespec import limits as language_limits
from rulespec.diagnostics import counted, listed, printable, shortened
from rulespec.errors import RulespecError

# The two kinds of human seat: played at the host's screen, or by whoever has its link.
HERE, FRIEND = "here", "friend"
SEAT_KINDS = (HERE, FRIEND, *COMPUTER_SEATS)

# Too many to find a seed by trying them all against one's own hand.
SEED_BYTES = 8


class RefusedError(RulespecError):
    """What a page asked for cannot be done, or not by that page."""


def new_key() -> str:
    return secrets.token_urlsafe(16)


@attrs.define
class Seat:
    key: str = attrs.Factory(new_key)
    name: str = ""
    is_hosted: bool = False


@attrs.define(eq=False)
class Table:
    """`version` goes up whenever the game changes, and a step counts only if it was picked `since` it was on offer.

    In a turn taken together, a step that is picked before the game has come to its player is `held` until then.
    `undo` holds the player who asks to take a step back, then those who have agreed. `opened_as` says how the table
    came about, so that the same command finds it again. `file` names the finished game among the past ones.
    `options` are those that were asked for, which one save of the rules may lack and the next have again.
    """

    session: Session
    id: str = attrs.Factory(lambda: secrets.token_hex(4))
    # There is one for as many players as any game has, since an edit may add a player.
    seats: list[Seat] = attrs.Factory(lambda: [Seat() for _ in range(language_limits.PLAYERS)])
    watch_key: str = attrs.Factory(new_key)
    options: Options = attrs.Factory(lambda table: table.session.rules.chosen, takes_self=True)
    version: int = 0
    since: int = attrs.Factory(lambda table: table.version, takes_self=True)
    held: dict[str, str] = attrs.Factory(dict)
    games: int = 1
    was_laid_open: bool = False
    undo: list[str] = attrs.Factory(list)
    has_had_guests: bool = False
    caption: str = ""
    is_counterexample: bool = False
    opened_as: str = ""
    file: str = ""

    @classmethod
    def of(cls, session: Session, kinds: list[str]) -> "Table":
        if len(kinds) != len(session.rules.players):
            raise RefusedError(f"{session.rules.title} has {counted(len(session.rules.players), 'seat')}")
        table = cls(session)
        for seat, kind in enumerate(kinds):
            table._seat(seat, kind)
        return table

    def fields(self, game: SavedGame) -> dict[str, Any]:
        """Gives all that must be stored beside its game, but for the rule files."""
        own = attrs.asdict(self, filter=attrs.filters.exclude("session"))
        return {**own, "game": game.text(), "chosen": self.session.rules.chosen}

    @classmethod
    def from_fields(cls, fields: dict[str, Any], rules: Rules) -> "Table":
        saved = saved_in(fields["game"])
        session = Session(rules, [], saved.record.seed, saved.record.position, is_start_secret=True, autosaves=False)
        session.restored(saved, Path(rules.name)).notes.clear()
        table = cls(session, **{name: fields[name] for name in attrs.fields_dict(cls) if name in fields})
        table.seats = [Seat(**seat) for seat in fields["seats"]]
        return table

    @property
    def players(self) -> tuple[str, ...]:
        return self.session.rules.players

    def kind_of(self, seat: int) -> str:
        kind = self.session.seats[seat]
        return kind if kind != HUMAN else HERE if self.seats[seat].is_hosted else FRIEND

    def _players_of(self, *kinds: str) -> list[str]:
        return [player for seat, player in enumerate(self.players) if self.kind_of(seat) in kinds]

    @property
    def hosted(self) -> list[str]:
        return self._players_of(HERE)

    @property
    def people(self) -> list[str]:
        return self._players_of(HERE, FRIEND)

    @property
    def is_shared(self) -> bool:
        return self.has_had_guests or bool(self._players_of(FRIEND))

    @property
    def still_playing(self) -> list[str]:
        out = [*self.session.resigned, *self.session.position.retired]
        return [player for player in self.players if player not in out]

    @property
    def is_given_up(self) -> bool:
        """Whether resigning has ended the game: nobody is left to beat, or no person is left."""
        return bool(self.session.resigned) and (len(self.still_playing) < 2 or not self._people_still_playing())

    def _people_still_playing(self) -> list[str]:
        return [player for player in self.people if player in self.still_playing]

    @property
    def is_over(self) -> bool:
        return self.session.position.over or self.is_given_up

    @property
    def goes_on_alone(self) -> bool:
        """A game that an edit has cut short waits: the next save may bring its steps back."""
        return not (self.is_over or self.undo or self.session.cut) and self.session.goes_on_alone

    @property
    def awaited(self) -> list[str]:
        """The players who have a step to choose now."""
        return [] if self.is_over else [player for player in self.session.position.awaited if player not in self.held]

    def choice_of(self, player: str) -> str:
        """Gives the step that a player has chosen in a turn taken together, while others have yet to."""
        session = self.session
        sealed = range(session.index - len(session.position.have_chosen), session.index)
        own = (session.steps[at].text for at in sealed if session.positions[at].player == player)
        return next(own, self.held.get(player, ""))

    def _changed(self, keeps_offers: bool = False) -> None:
        self.version += 1
        self.since = self.since if keeps_offers else self.version
        self.undo = []
        self._settle()

    def _settle(self) -> None:
        if self.was_laid_open and self.session.has_secrets and not (self.is_over or self.is_counterexample):
            self.session.peek()
        if self.is_shared and self.session.cut:
            # Steps that came back would be played in the others' seats.
            self.session.accept_cut()

    def lay_open(self) -> None:
        """Notes that the host knows every secret. After the end that is no peek, unless the game is reopened."""
        self.was_laid_open = True
        self._settle()

    def play_on(self) -> None:
        self.session.accept_cut()
        self._changed()

    def position_for(self, players: Collection[str]) -> Position:
        """Gives the position in which the first of those players chooses. Refuses unless one has a step to choose."""
        position = self.session.position
        if self.is_over:
            raise RefusedError("the game is over")
        for player in self.awaited:
            if player in players:
                return position.as_put_to(player)
        if position.is_together:
            raise RefusedError(f"the game is waiting for {listed(self.awaited)}")
        raise RefusedError(f"it is {position.player}'s turn")

    def play(self, players: Collection[str], text: str) -> None:
        """Plays a step of one of those players, or several that were typed together."""
        session, position = self.session, self.position_for(players)
        player, picked = str(position.player), position.steps_by_text().get(text)
        if position.is_together:
            self.held[player] = (picked or _only_step(position, text)).text
            self._play_held()
            return
        for step in [picked] if picked else session.typed_steps(text):
            if session.position.player == player:
                self.advance(step, by_hand=True)

    def advance(self, step: Step, by_hand: bool = False) -> None:
        self.session.play(step, by_hand)
        self._changed(keeps_offers=bool(self.session.position.have_chosen))
        self._play_held()

    def _play_held(self) -> None:
        position = self.session.position
        if position.player in self.held:
            self.advance(position.steps_by_text()[self.held.pop(position.player)], by_hand=True)

    def can_undo(self, players: Collection[str]) -> bool:
        earlier = self.session.positions[: self.session.index]
        has_played = not self.session.resigned and any(position.player in players for position in earlier)
        return has_played or any(player in self.held for player in players)

    def ask_to_undo(self, players: Collection[str]) -> None:
        index = self.session.last_decision(players)
        if index is None or self.session.resigned:
            raise RefusedError("there is nothing to undo")
        self.undo = [str(self.session.positions[index].player)]
        self.agree_to_undo(players)

    @property
    def undo_waits_for(self) -> list[str]:
        return [player for player in self.people if player not in self.undo] if self.undo else []

    def agree_to_undo(self, players: Collection[str]) -> None:
        if not self.undo:
            raise RefusedError("nobody is asking to undo")
        self.undo += [player for player in players if player not in self.undo]
        if not self.undo_waits_for:
            self.session.take_back(self._for_all_who_chose(self.session.last_decision(self.undo[:1]) or 0))
            self.held = {}
            self._changed()

    def _for_all_who_chose(self, index: int) -> int:
        """Goes further back in a turn taken together that has been opened, so that no choice stands which was seen."""
        line = self.session.line
        opened = accounts.settled_at(line, index + 1)
        earlier = range(accounts.told_with(line, opened).start - 1, index) if opened else ()
        return next(
            (at for at in earlier if line[at].player in self.people and not self.session.forced_pass(at)), index
        )

    def resign(self, player: str) -> None:
        """Gives up. If others play on, the computer takes the seat."""
        if self.is_over or player not in self.still_playing:
            raise RefusedError("there is nothing left to resign")
        self.session.resigned.append(player)
        self.held.pop(player, None)
        if not self.is_given_up:
            self.session.seats[self.players.index(player)] = "ai"
        self._changed()

    def pin(self, player: str, step: int, text: str) -> None:
        text = _users_text(text, "a note", limits.NOTE_LENGTH)
        if not text or not 0 <= step <= self.session.index:
            raise RefusedError("a note needs some text, and a step that has been played")
        if sum(pin.by == player for pin in self.session.pins) >= limits.NOTES_OF_A_PLAYER:
            raise RefusedError(f"a player may pin {limits.NOTES_OF_A_PLAYER} notes to a game")
        self.session.pins.append(Pin(step, player, text))

    def rename(self, player: str, name: str) -> None:
        self.seats[self.players.index(player)].name = _users_text(name, "a name", limits.NAME_LENGTH)

    def reseat(self, seat: int, kind: str) -> None:
        """Gives a seat to somebody else. If that takes it from a person, its link stops working."""
        if not 0 <= seat < len(self.players):
            raise RefusedError("there is no such seat")
        was, position = self.kind_of(seat), self.session.position
        hosts = [self.players.index(player) for player in self.hosted] or [NO_SEAT]
        self._seat(seat, kind)
        if kind != was:
            self.held.pop(self.players[seat], None)
        if was in (HERE, FRIEND) and kind not in (was, FRIEND):
            self.seats[seat] = Seat(is_hosted=kind == HERE)
        if kind == HERE and was != HERE and secrecy.sees_more(position, seat, hosts):
            self.session.peek()
        self._changed()

    def _seat(self, seat: int, kind: str) -> None:
        if kind not in SEAT_KINDS:
            raise RefusedError(f"`{shortened(str(kind))}` is not a kind of seat; write {listed(SEAT_KINDS, 'or')}")
        self.session.seats[seat], self.seats[seat].is_hosted = HUMAN if kind in (HERE, FRIEND) else kind, kind == HERE

    def welcome(self, seat: int | None) -> None:
        """Lets in somebody who came by a link. They take its seat from the computer, or from a host who has another."""
        self.has_had_guests = True
        self._settle()
        if seat is not None and self.players[seat] in self.still_playing and not self.is_over:
            is_hosts_own = self.hosted == [self.players[seat]]
            if self.kind_of(seat) != FRIEND and not is_hosts_own:
                self.reseat(seat, FRIEND)

    def start_again(self, rules: Rules) -> None:
        """Begins another game, with the same seats and links."""
        old = self.session
        seats = [HUMAN if player in old.resigned else str(old.seat_of(player)) for player in self.players]
        seats = (seats + ["ai"] * len(rules.players))[: len(rules.players)]
        self.session = Session(
            rules, seats, new_seed(SEED_BYTES), old.start_text, is_start_secret=True, autosaves=False
        )
        self.caption, self.is_counterexample, self.was_laid_open, self.games = "", False, False, self.games + 1
        self.held = {}
        self._changed()

    def change_rules(self, rules: Rules) -> None:
        """Replays the game under other rules. A shared game changes only if it can go on just where it stands."""
        session = self.session
        if self.is_shared:
            trial = Session(
                rules, session.seats, session.seed, session.start_text, is_start_secret=True, autosaves=False
            )
            problem = trial.problem_with(session.saved()) if rules.players == self.players else "The players differ."
            if not problem and trial.position.results != session.position.results:
                problem = "The game would have another result."
            if problem:
                stays = "This table is shared, so it stays on its old rules until the next game."
                raise RefusedError(f"{stays} {problem}")
        session.change_rules(rules)
        self.held = {}
        session.seats = [
            HUMAN if seat.is_hosted and player not in session.resigned else kind
            for player, seat, kind in zip(self.players, self.seats, session.seats, strict=False)
        ]
        self.caption = "This was a counterexample, and the rules have changed since." if self.is_counterexample else ""
        self._changed()


def _only_step(position: Position, text: str) -> Step:
    """Reads a typed step. To read on would carry it out, and a refusal could then tell what the others chose."""
    firsts = step_reader.first_steps(position, text)
    if firsts and all(rest for _, rest in firsts):
        raise RefusedError(f"all choose at once here, so type one step, such as `{firsts[0][0]}`")
    return step_reader.read_steps(position, text)[0]


def _users_text(text: str, what: str, most: int) -> str:
    text = " ".join(text.split())
    if len(text) > most:
        raise RefusedError(f"{what} may have {most} characters, and this has {len(text):,}")
    return printable(text)
