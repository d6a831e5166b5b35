"""The computer's thinking, in processes of lower priority, so that no step of a person waits for it."""

import asyncio
import functools
import multiprocessing
import os
import pickle
import random
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

import attrs

from _rulespec.engines.choice import all_cores
from _rulespec.model import Position, Rules
from _rulespec.players.seats import USUAL_SECONDS, Strength
from _rulespec.session.apart import give_way
from _rulespec.session.computers import Computers, chance_of
from _rulespec.session.session import Session
from rulespec.errors import RulespecError

T = TypeVar("T")
MOST_WORKERS = 4
LEAST_SECONDS = 0.05


class Thinkers:
    """Thinks for every table. While more tables wait than there are processes, each gets less time."""

    def __init__(self, strength: Strength, engine: str) -> None:
        self._strength, self._engine = strength, engine
        self._workers, self._waiting = min(MOST_WORKERS, all_cores()), 0
        self._pool: ProcessPoolExecutor | None = None

    async def step(self, session: Session) -> str:
        seat = str(session.seat_of(session.position.player))
        return await self._think(session.position, _step, seat, chance_of(session))

    async def advice(self, position: Position) -> list[tuple[str, str]]:
        """Gives the best few steps, each with its prospect in words."""
        return await self._think(position, _advice)

    async def _think(self, position: Position, job: Callable[..., T], *arguments: object) -> T:
        context = multiprocessing.get_context("spawn")
        pool = self._pool = self._pool or ProcessPoolExecutor(self._workers, context, _begin)
        strength = self._strength
        if self._waiting >= self._workers and not strength.effort:
            share = (strength.seconds or USUAL_SECONDS) * self._workers / (self._waiting + 1)
            strength = attrs.evolve(strength, seconds=max(LEAST_SECONDS, share))
        # A whole position would bring its rules along, to be compiled again each time.
        state = position.data, position.chapter, position.origin
        work = functools.partial(_run, _packed(position.rules), self._engine, strength, state, job, *arguments)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, work)
        except BrokenExecutor:
            self._pool = None if self._pool is pool else self._pool
            raise RulespecError("the process that thinks for the computer has stopped; reload to try again") from None
        finally:
            self._waiting -= 1

    def close(self) -> None:
        if self._pool:
            for process in multiprocessing.active_children():
                process.kill()
            self._pool.shutdown(cancel_futures=True)


_packed = functools.lru_cache(maxsize=64)(pickle.dumps)


def _begin() -> None:
    """Sets a worker up. It leaves Ctrl-C to the server, and ends with it, even if that is killed."""
    give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@functools.lru_cache(maxsize=8)
def _unpacked(packed: bytes, engine: str) -> tuple[Rules, Computers]:
    return pickle.loads(packed), Computers(engine=engine)


def _run(packed: bytes, engine: str, strength: Strength, state: Any, job: Callable[..., T], *arguments: object) -> T:
    rules, computers = _unpacked(packed, engine)
    computers.strength = strength
    return job(computers, Position(rules, *state), *arguments)


def _step(computers: Computers, position: Position, seat: str, chance: random.Random) -> str:
    return computers.thought_at(position, seat, chance)(lambda: False).text


def _advice(computers: Computers, position: Position) -> list[tuple[str, str]]:
    return [(each.step.text, each.prospect) for each in computers.advice_at(position)(lambda: False).steps]
