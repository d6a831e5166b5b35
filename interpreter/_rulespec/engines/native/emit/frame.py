"""What emitted code has at hand: the job that it is part of, its function, a state, and the locals in reach."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import attrs

from _rulespec.engines.native import workspace
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.llvm.builder import POINTER, Function, Module, Pointer
from _rulespec.engines.native.llvm.integers import Int, Register, less
from rulespec import limits
from rulespec.program import code
from rulespec.program.graph import Node


class Job:
    """`hear` writes what the job does on an event. With `is_exact`, states come out just as the plain engine's do."""

    def __init__(self, layout: Layout, module: Module, can_move: Callable[[Frame, tuple[int, ...], Int], Int]) -> None:
        self.layout, self.module, self.can_move = layout, module, can_move
        self.is_exact = False
        self.program, self.shapes = layout.program, layout.shapes
        self.nodes: list[Node] = self.program.graph.nodes
        self.hear: Callable[[Frame, code.Emit, tuple[Any, ...]], None] | None = None
        self.turn_start: int | None = None
        self.workspace_words = workspace.BUFFERS
        self.sizes: dict[object, int] = {}
        self.tables: dict[Hashable, tuple[int, ...]] = {}

    def buffer(self, words: int) -> int:
        self.workspace_words += words
        return self.workspace_words - words

    def function(
        self, key: Hashable, signature: Sequence[int], write: Callable[..., object], inline: bool | None = None
    ) -> Function:
        """One that takes a frame, and then the rest."""

        def with_frame(function: Function, scalars: Pointer, arrays: Pointer, space: Pointer, *rest: Any) -> None:
            write(Frame(self, function, scalars, arrays, space), *rest)

        return self.module.function(key, [POINTER] * 3 + list(signature), with_frame, inline)

    def export(self, name: str, numbers: int, write: Callable[..., object]) -> None:
        """An entry point. It takes the workspace and then numbers; its frame is the first on the stack."""

        def with_frame(function: Function, space: Pointer, *rest: Any) -> None:
            space[workspace.DEPTH], space[workspace.RECORDS_USED] = 0, 0
            space[workspace.FRAMES_USED] = self.layout.words
            function.stop_if(self.layout.words > workspace.FRAME_WORDS)
            scalars = space + workspace.FRAMES
            write(Frame(self, function, scalars, scalars + self.layout.scalar_words, space), *rest)

        self.module.function(name, [POINTER] + [64] * numbers, with_frame, export=name)


@attrs.frozen
class Frame:
    """`mover` is set where the player to move is known in advance. A `trial` may drop what it writes to arrays."""

    job: Job
    function: Function
    scalars: Pointer
    arrays: Pointer
    space: Pointer
    locals: dict[code.Var, Any] = attrs.Factory(dict)
    mover: int | None = None
    trial: bool = False
    drops_arrays: bool = False

    def binding(self, more: dict[code.Var, Any] | None = None, **changes: Any) -> Frame:
        return attrs.evolve(self, locals={**self.locals, **(more or {})}, **changes)

    def call(self, callee: Function, *arguments: Pointer | Int, passing_on: bool = True) -> Register:
        return self.function.call(callee, self.scalars, self.arrays, self.space, *arguments, passing_on=passing_on)

    def _place(self, slot: int) -> Pointer:
        return self.scalars + self.job.layout.homes[slot].offset

    def __getitem__(self, slot: int) -> Register:
        """A slot that is one word."""
        return self._place(slot).load()

    def __setitem__(self, slot: int, value: Int) -> None:
        self._place(slot).store(value)

    def refuel(self) -> None:
        self.space[workspace.FUEL], self.space[workspace.TRIES] = limits.ROUNDS, limits.CANDIDATES

    def is_told_to_stop(self) -> Register:
        return self.function.compute(f"load volatile i64, ptr {(self.space + workspace.STOP).name}", 64)

    def spend(self, counter: int = workspace.FUEL, amount: Int = 1) -> None:
        left = self.space[counter] - amount
        self.space[counter] = left
        self.function.stop_if(less(left, 0))

    @contextmanager
    def borrowed(self, words: int) -> Iterator[Pointer]:
        """Room on the stack of frames. Whatever leaves the block early must be the end of the whole job."""
        used = self.space[workspace.FRAMES_USED] if words else 0
        if words:
            self.function.stop_if(less(workspace.FRAME_WORDS - words, used))
            self.space[workspace.FRAMES_USED] = used + words
        yield self.space + (used + workspace.FRAMES)
        if words:
            self.space[workspace.FRAMES_USED] = used

    @contextmanager
    def deeper(self) -> Iterator[None]:
        depth = self.space[workspace.DEPTH]
        self.function.stop_if(less(workspace.DEEPEST, depth))
        self.space[workspace.DEPTH] = depth + 1
        yield
        self.space[workspace.DEPTH] = depth

    def at(self, block: Pointer) -> Frame:
        """The frame of the state that lies there."""
        return attrs.evolve(self, scalars=block, arrays=block + self.job.layout.scalar_words)

    def with_own_scalars(self) -> Frame:
        """A copy that can live in registers. It shares the arrays."""
        scalars = self.function.reserve(self.job.layout.scalar_words)
        scalars.copy_from(self.scalars, self.job.layout.scalar_words)
        return attrs.evolve(self, scalars=scalars)

    def become(self, other: Frame) -> None:
        self.scalars.copy_from(other.scalars, self.job.layout.scalar_words)
        if self.arrays is not other.arrays:
            self.arrays.copy_from(other.arrays, self.job.layout.array_words)

    @contextmanager
    def copied(self) -> Iterator[Frame]:
        with self.borrowed(self.job.layout.array_words) as arrays:
            arrays.copy_from(self.arrays, self.job.layout.array_words)
            yield attrs.evolve(self.with_own_scalars(), arrays=arrays)
