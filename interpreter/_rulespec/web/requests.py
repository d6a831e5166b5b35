"""What a page can ask for. A message's `type` names one of these, and its other keys are the arguments."""

import asyncio
import inspect
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_origin

import segno

from _rulespec.model import manual
from _rulespec.model.why_illegal import explain
from _rulespec.session import saves, secrecy
from _rulespec.web import lobby
from _rulespec.web.hall import Hall
from _rulespec.web.rooms import Json, Room, Visitor
from _rulespec.web.scenes import label_of
from _rulespec.web.shelf import find_file
from _rulespec.web.table import RefusedError
from rulespec.errors import RulesError, RulespecError

Handler = Callable[..., Awaitable[None] | None]
H = TypeVar("H", bound=Handler)
ANYBODY, PLAYER, HOST = "anybody", "a player", "the host"


class Request(NamedTuple):
    """`cost` is how many messages it counts as, toward a page's rate."""

    handler: Handler
    arguments: dict[str, type]
    who: str
    cost: int


REQUESTS: dict[str, Request] = {}


def request(who: str, cost: int = 1) -> Callable[[H], H]:
    def register(handler: H) -> H:
        _, _, *own = inspect.signature(handler).parameters.values()
        arguments = {each.name: get_origin(each.annotation) or each.annotation for each in own}
        REQUESTS[handler.__name__.lstrip("_")] = Request(handler, arguments, who, cost)
        return handler

    return register


def _request_in(message: Any) -> Request | None:
    name = message.get("type") if isinstance(message, dict) else None
    return REQUESTS.get(name) if isinstance(name, str) else None


def cost_of(message: Any) -> int:
    return asked.cost if (asked := _request_in(message)) else 1


async def answer(hall: Hall, visitor: Visitor, message: Any) -> None:
    if not (asked := _request_in(message)):
        raise RefusedError("that message is no request")
    if (asked.who == HOST and not visitor.is_host) or (asked.who == PLAYER and not visitor.players):
        raise RefusedError(f"only {asked.who} can do that")
    for name, kind in asked.arguments.items():
        if type(message.get(name)) is not kind:
            raise RefusedError(f"`{message['type']}` needs `{name}`, of the type {kind.__name__}")
    if work := asked.handler(hall, visitor, **{name: message[name] for name in asked.arguments}):
        await work


def _room(visitor: Visitor, version: int | None = None) -> Room:
    """Gives the page's room. With a version, the page must have seen the game as it stands."""
    if version not in (None, visitor.table.version):
        raise RefusedError("the game had moved on, so that was not played")
    assert visitor.room
    return visitor.room


@request(ANYBODY)
def _ping(hall: Hall, visitor: Visitor) -> None:
    visitor.send("pong")


@request(ANYBODY, cost=2)
def _look(hall: Hall, visitor: Visitor, step: int) -> None:
    """Shows the game as it stood after that step, or for one below 0, as it goes on."""
    visitor.looking = None if step < 0 else step
    hall.show(visitor, _room(visitor))


@request(PLAYER)
def _play(hall: Hall, visitor: Visitor, version: int, step: str) -> None:
    # Another player's choice in a turn taken together changes nothing for this one.
    is_on_offer = visitor.table.since <= version <= visitor.table.version
    with hall.changing(_room(visitor, None if is_on_offer else version)) as table:
        table.play(visitor.ready_players, step)


@request(PLAYER)
def _take_screen(hall: Hall, visitor: Visitor, player: str) -> None:
    visitor.holder = player
    hall.show(visitor, _room(visitor))


@request(PLAYER, cost=10)
def _why(hall: Hall, visitor: Visitor, step: str) -> None:
    position = visitor.table.position_for(visitor.ready_players)
    with secrecy.only_imagined():
        text, _, detail = explain(position, step).partition("\n")
    # A player is better served by what the nearest moves are for than by the line that forbids this one.
    for move in position.rules.program.moves:
        if f"\n{move.name}: " in f"\n{detail}" and (purpose := manual.move_documentation(position.rules, move.name)):
            text += f"\n{label_of(position.rules, move.name)}: {purpose}"
    for source in position.rules.spec.files:
        # Where the host keeps their files is nobody else's business.
        detail = detail.replace(source.name, os.path.basename(source.name))
    visitor.send("notice", text=text, detail=detail)


@request(PLAYER, cost=10)
def _hint(hall: Hall, visitor: Visitor) -> None:
    room, position = _room(visitor), visitor.table.position_for(visitor.ready_players)
    since, player = room.table.since, visitor.player
    room.advised = {key: advice for key, advice in room.advised.items() if key[0] == since}
    if (since, player) not in room.advised:
        room.advised[since, player] = hall.spawn(hall.thinkers.advice(position))
    advice = room.advised[since, player]

    async def answer_when_known() -> None:
        try:
            steps = await advice
            # A shared screen may have changed hands meanwhile.
            if visitor.room and visitor.ready_players == [player]:
                visitor.send("hint", since=since, steps=steps)
        except RulespecError:
            visitor.send("notice", text="No hint could be worked out.", detail="")

    hall.spawn(answer_when_known())


@request(PLAYER, cost=10)
def _undo(hall: Hall, visitor: Visitor, version: int) -> None:
    with hall.changing(_room(visitor, version)) as table:
        # Nobody has seen a choice that is only held, so nobody need agree.
        if own := [player for player in table.held if player in visitor.players]:
            del table.held[own[-1]]
        else:
            table.ask_to_undo(visitor.players)


@request(PLAYER)
def _answer_undo(hall: Hall, visitor: Visitor, version: int, agrees: bool) -> None:
    room = _room(visitor, version)
    with hall.changing(room) as table:
        if agrees:
            table.agree_to_undo(visitor.players)
        elif table.undo:
            asker, table.undo = table.undo[0], []
            for other in room.visitors:
                if other is not visitor and asker in other.players:
                    other.send("notice", text="The step stands: not everybody agreed to undo it.", detail="")


@request(PLAYER)
def _resign(hall: Hall, visitor: Visitor, game: int, player: str) -> None:
    if game != visitor.table.games:
        raise RefusedError("another game has begun since")
    if player not in visitor.players:
        raise RefusedError("you can resign only for yourself")
    with hall.changing(_room(visitor)) as table:
        table.resign(player)


@request(PLAYER, cost=5)
def _pin(hall: Hall, visitor: Visitor, step: int, text: str) -> None:
    with hall.changing(_room(visitor)) as table:
        table.pin(visitor.player, step, text)


@request(PLAYER, cost=5)
def _rename(hall: Hall, visitor: Visitor, name: str) -> None:
    with hall.changing(_room(visitor)) as table:
        table.rename(visitor.player, name)


@request(HOST)
def _reseat(hall: Hall, visitor: Visitor, seat: int, kind: str) -> None:
    with hall.changing(_room(visitor)) as table:
        table.reseat(seat, kind)


@request(HOST)
def _referee(hall: Hall, visitor: Visitor, sees_all: bool) -> None:
    with hall.changing(_room(visitor)) as table:
        visitor.is_referee = sees_all
        if sees_all and table.session.rules.program.has_secrets:
            table.lay_open()


@request(HOST)
def _again(hall: Hall, visitor: Visitor, version: int) -> None:
    room = _room(visitor, version)
    with hall.changing(room) as table:
        table.start_again(room.edition.rules if room.edition else table.session.rules)
        room.news, room.is_behind = "", False
        for other in room.visitors:
            other.looking, other.is_referee, other.holder = None, False, None
            if other.seat is not None and other.seat < len(table.players):
                table.welcome(other.seat)


@request(HOST)
def _play_on(hall: Hall, visitor: Visitor, version: int) -> None:
    with hall.changing(_room(visitor, version)) as table:
        table.play_on()


@request(HOST)
def _save(hall: Hall, visitor: Visitor) -> None:
    """Sends the saved game. It holds the seed, so before the end that is a peek."""
    with hall.changing(_room(visitor)) as table:
        table.lay_open()
    visitor.send("file", name=f"{saves.file_stem(table.session.rules)}.json", text=table.session.saved().text())


@request(HOST)
def _qr_code(hall: Hall, visitor: Visitor, link: str) -> None:
    rows = segno.make_qr(link[:500].encode(errors="replace")).matrix
    visitor.send("qr_code", link=link, rows=["".join(map(str, row)) for row in rows])


@request(HOST)
def _test(hall: Hall, visitor: Visitor) -> None:
    hall.test(_room(visitor))
    hall.show(visitor, _room(visitor))


@request(HOST)
def _counterexample(hall: Hall, visitor: Visitor, number: int) -> None:
    table = hall.workshop.counterexample(_room(visitor), number)
    earlier = [other for other in hall.opened_as(table.opened_as) if other != visitor.table.id]
    hall.add(table)
    for other in earlier:
        hall.remove(other)
    visitor.send("go", table=table.id, replays=True)


@request(HOST)
async def _lobby(hall: Hall, visitor: Visitor) -> None:
    visitor.send("lobby", **await asyncio.to_thread(lobby.games_json), tables=lobby.tables_json(hall))


@request(HOST)
async def _describe(hall: Hall, visitor: Visitor, game: str, options: dict[str, Any]) -> None:
    """Sends the form for a new table. A saved game needs none, and is opened at once."""
    # Windows copies a path with quotes around it.
    game = game.strip('"')
    if game.lower().endswith(".json") and "\0" not in game:
        table = lobby.resumed_table(await asyncio.to_thread(lobby.resumed_session, Path(os.path.expanduser(game))))
        hall.add(table)
        visitor.send("go", table=table.id, replays=table.is_over)
    else:
        rules = await hall.shelf.open(find_file(game), lobby.checked_options(options))
        visitor.send("form", game=game, **lobby.form_json(rules, hall.pictures))


@request(HOST)
async def _create(hall: Hall, visitor: Visitor, game: str, options: dict[str, Any], seats: list[str]) -> None:
    table = lobby.new_table(await hall.shelf.open(find_file(game), lobby.checked_options(options)), seats)
    hall.add(table)
    visitor.send("go", table=table.id, replays=False)


@request(HOST)
async def _remove(hall: Hall, visitor: Visitor, table: str) -> None:
    hall.remove(table)
    await _lobby(hall, visitor)


def notice_of(error: RulespecError, visitor: Visitor) -> Json:
    """Words an error for a page. One in the rules may name files and secrets, so at a table it is kept for the host."""
    if isinstance(error, RulesError):
        if visitor.room:
            return {"text": "The rules went wrong, so that has not happened.", "detail": ""}
        return {"text": "That cannot be opened.", "detail": str(error)}
    text = str(error)
    return {"text": f"{text[:1].upper()}{text[1:]}{'' if text.endswith('.') else '.'}", "detail": ""}
