"""What emitted code has at hand: the job that it is part of, its function, a state, and the locals in reach."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property

import attrs

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import Queue, Shape, words_of
from _rulespec.engines.native.emit import storage
from _rulespec.engines.native.emit.storage import Buffer, Value, Variable, as_int
from _rulespec.engines.native.hazards import Hazards
from _rulespec.engines.native.layout import Home, Layout
from _rulespec.engines.native.llvm.builder import FAILED, POINTER, Function, Module, Pointer
from _rulespec.engines.native.llvm.integers import Int, Register, equal, is_index, less, select
from _rulespec.engines.native.setwise_conditions import Conditions
from _rulespec.engines.step_text import may_read_alike
from rulespec import limits
from rulespec.program import code
from rulespec.program.graph import Node
from rulespec.program.walking import within

# Machine code counts rounds roughly, and so gives up at half the limit: the plain engine then counts them exactly.
FUEL = limits.ROUNDS // 2
# How many rounds may go uncounted in a loop, and in a function.
UNCOUNTED_IN_A_LOOP, UNCOUNTED_IN_ALL = FUEL // 500, FUEL // 2


class Job:
    """One module as it is being written, for one program.

    `hear` writes what the job does on an event. With `is_exact`, states come out just as the plain engine's do.
    """

    def __init__(self, layout: Layout, module: Module, can_move: Callable[[Frame, code.CanMove, Int], Int]) -> None:
        self.layout, self.module, self.can_move = layout, module, can_move
        self.is_exact = False
        self.program, self.shapes = layout.program, layout.shapes
        self.nodes: list[Node] = self.program.graph.nodes
        choices = [node.action for node in self.nodes if isinstance(node.action, code.Choose) and not node.shortcut]
        self.has_witnesses = any(choose.given for choose in choices)
        self.hazards = Hazards(self.program.graph, self.shapes)
        self.conditions = Conditions(self.shapes, self.hazards, self.program.header)
        self.without_its_loop = cache(self.conditions.without_its_loop)
        # The choices of chains that may have so many steps that they must be counted toward the limit.
        self.wide_choices: set[code.Choose] = set()
        self.hear: Callable[[Frame, code.Emit, tuple[Value, ...]], None] | None = None
        # What the job does when play gives one of these locals a value.
        self.watchers: dict[code.Var, Callable[[Frame, Value], None]] = {}
        self.turn_start: int | None = None
        # The words that count how often things happen, such as a branch going one way; and the rounds of loops.
        self.counters: dict[Hashable, int] = {}
        self.meter: int | None = None
        self.workspace_words = workspace.BUFFERS
        self.memos: dict[Hashable, int] = {}
        self.sizes: dict[object, int] = {}
        self.tables: dict[Hashable, tuple[tuple[int, ...], int]] = {}

    @cached_property
    def doubts(self) -> set[int]:
        """The nodes from which two steps may read alike: moves' first nodes, and those that ask within a turn."""
        in_a_step = {node.targets[0] for node in self.nodes if isinstance(node.action, code.Choose | code.Label)}
        asking = (index for index, node in enumerate(self.nodes) if isinstance(node.action, code.Choose | code.May))
        starts = [index for index in asking if index not in in_a_step or self.nodes[index].is_join]
        return {index for index in (*starts, *self.program.graph.move_entries) if may_read_alike(self.program, index)}

    @cached_property
    def foreseen(self) -> set[code.Choose]:
        """The first choices of the moves that a `can_move` asks about."""
        pieces = within((node.action for node in self.nodes), lambda _: True)
        moves = {move for piece in pieces if isinstance(piece, code.CanMove) for move in piece.moves}
        firsts = (self.nodes[self.program.graph.move_entries[move]] for move in moves)
        actions = (self.nodes[node.shortcut].action if node.shortcut else node.action for node in firsts)
        return {action for action in actions if isinstance(action, code.Choose)}

    def buffer(self, words: int) -> int:
        """Sets aside that many words of the workspace, and gives their place."""
        self.workspace_words += words
        return self.workspace_words - words

    def function(
        self, key: Hashable, signature: Sequence[int], write: Callable[..., object], inline: bool | None = None
    ) -> Function:
        """Gives the function with that key, which takes a frame and then the rest. It is written if it is new."""

        def framed(function: Function, scalars: Pointer, arrays: Pointer, space: Pointer, *rest: Pointer | Int) -> None:
            function.meter = space + self.meter if self.meter else None
            if inline is False and self.module.is_for_lanes:
                # Such a function works in memory, and a lane has none. Its game is left to the code for one game.
                function.give(FAILED)
            else:
                write(Frame(self, function, scalars, arrays, space), *rest)

        return self.module.function(key, [POINTER] * 3 + list(signature), framed, inline)

    def export(self, name: str, numbers: int, write: Callable[..., Int | None]) -> None:
        """Writes an entry point. It takes the workspace and then numbers, and returns what `write` gives, or 0.

        Its frame is the first on the stack.
        """

        def framed(function: Function, space: Pointer, *rest: Register) -> None:
            function.meter = space + self.meter if self.meter else None
            space[workspace.DEPTH], space[workspace.RECORDS_USED] = 0, 0
            space[workspace.FRAMES_USED] = self.layout.words
            function.stop_if(self.layout.words > workspace.FRAME_WORDS)
            scalars = space + workspace.FRAMES
            function.give(write(Frame(self, function, scalars, scalars + self.layout.scalar_words, space), *rest) or 0)

        self.module.function(name, [POINTER] + [64] * numbers, framed, export=name)

    def private_frame(self, function: Function) -> Frame:
        """Gives a lane its frame and workspace, of which LLVM must turn all that is used into registers."""
        scalars, space = function.reserve(self.layout.words), function.reserve(1 << 28)
        return Frame(self, function, scalars, scalars + self.layout.scalar_words, space)


@attrs.frozen
class Frame:
    """A state and some locals, as one function sees them. A subscript reads or writes a scalar slot.

    `mover` is set where the player to move is known in advance. A `trial` may drop what it writes to arrays.
    """

    job: Job
    function: Function
    scalars: Pointer
    arrays: Pointer
    space: Pointer
    locals: dict[code.Var, Value | Variable] = attrs.Factory(dict)
    mover: int | None = None
    trial: bool = False
    drops_arrays: bool = False

    def binding(self, more: Mapping[code.Var, Value] | None = None) -> Frame:
        return attrs.evolve(self, locals={**self.locals, **(more or {})})

    def call(self, callee: Function, *arguments: Pointer | Int, passing_on: bool = True) -> Register:
        self.owe(callee.uncounted)
        return self.function.call(callee, self.scalars, self.arrays, self.space, *arguments, passing_on=passing_on)

    def place_of(self, home: Home) -> Pointer:
        return (self.arrays if home.in_arrays else self.scalars) + home.offset

    def home_of(self, var: code.Var) -> Home:
        return self.job.layout.homes[self.job.program.graph.slots[var]]

    def __getitem__(self, slot: int) -> Register:
        return self.place_of(self.job.layout.homes[slot]).load()

    def __setitem__(self, slot: int, value: Int) -> None:
        self.place_of(self.job.layout.homes[slot]).store(value)

    def _array_entry(self, base: int, index: Int) -> tuple[Pointer, Shape]:
        home, size = self.job.layout.homes[base], self.job.layout.family_size(base)
        return self.place_of(home) + select(is_index(index, size), index, 0) * words_of(home.shape), home.shape

    def read(self, base: int, index: Int = 0) -> Int:
        layout = self.job.layout
        if base >= layout.program.components.size:
            return 0
        if layout.homes[base].in_arrays:
            return as_int(storage.load(*self._array_entry(base, index)))
        if isinstance(index, int):
            home = layout.homes[base + index if 0 <= index < layout.family_size(base) else base]
            return as_int(storage.load(self.place_of(home), home.shape))
        found = self.read(base)
        for other in range(1, layout.family_size(base)):
            found = select(equal(index, other), self.read(base, other), found)
        return found

    def write(self, base: int, index: Int, value: Int) -> None:
        layout = self.job.layout
        if layout.homes[base].in_arrays:
            if not self.drops_arrays:
                storage.store(*self._array_entry(base, index), value)
            return
        for other in range(1 if index == 0 else layout.family_size(base)):
            is_meant, home = equal(index, other), layout.homes[base + other]
            if is_meant != 0:
                new = value if isinstance(is_meant, int) else select(is_meant, value, self.read(base, other))
                storage.store(self.place_of(home), home.shape, new)

    def forget(self, variables: Iterable[code.Var]) -> None:
        for home in map(self.home_of, variables if self.job.is_exact else ()):
            place = self.place_of(home)
            if home.is_flagged:
                (place + -1).clear(1)
            else:
                place.clear(words_of(home.shape))

    def local(self, var: code.Var) -> Value:
        if (held := self.locals.get(var)) is not None:
            return held.get() if isinstance(held, Variable) else held
        home = self.home_of(var)
        place = self.place_of(home)
        if isinstance(home.shape, Queue):
            return Buffer(place + 2, place[0], place[1], home.shape.element, home)
        return storage.load(place, home.shape)

    def is_node(self, index: Int, kind: type) -> Int:
        return storage.lookup(self.function, tuple(int(isinstance(n.action, kind)) for n in self.job.nodes), index)

    def record_at(self, word: Int) -> Pointer:
        return self.space + (word + workspace.RECORDS)

    def count(self, what: Hashable, times: Int = 1) -> None:
        """Counts it, if the job has a counter for it."""
        if not self.trial and (word := self.job.counters.get(what)) is not None:
            self.space[word] = self.space[word] + times

    def refuel(self) -> None:
        self.space[workspace.FUEL], self.space[workspace.TRIES] = FUEL, limits.CANDIDATES

    @contextmanager
    def with_own_fuel(self) -> Iterator[None]:
        """Goes around playing a step in the middle of listing others, which then goes on with the fuel that it had."""
        fuel, tries, uncounted = self.space[workspace.FUEL], self.space[workspace.TRIES], self.function.uncounted
        self.refuel()
        yield
        self.space[workspace.FUEL], self.space[workspace.TRIES], self.function.uncounted = fuel, tries, uncounted

    def is_told_to_stop(self) -> Register:
        return self.function.compute(f"load volatile i64, ptr {(self.space + workspace.STOP).name}", 64)

    def spend(self, counter: int = workspace.FUEL, amount: Int = 1) -> None:
        left = self.space[counter] - amount
        self.space[counter] = left
        self.function.stop_if(less(left, 0))

    def owe(self, rounds: int) -> None:
        """Notes rounds that are not worth counting as they run, such as those of a loop that was written out."""
        if self.function.uncounted + rounds > UNCOUNTED_IN_ALL:
            self.spend(amount=rounds)
        else:
            self.function.uncounted += rounds

    @contextmanager
    def repeated(self, most_times: int = FUEL) -> Iterator[None]:
        """Goes around the body of a loop, and spends what each round owes if that could add up to much."""
        before = self.function.uncounted
        yield
        if (owed := self.function.uncounted - before) * most_times > UNCOUNTED_IN_A_LOOP:
            self.spend(amount=owed)
        else:
            self.function.uncounted += owed * max(0, most_times - 1)

    @contextmanager
    def borrowed(self, words: int) -> Iterator[Pointer]:
        """Lends room on the stack of frames. Whatever leaves the block early must be the end of the whole job."""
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
        """Gives the frame of the state that lies there."""
        return attrs.evolve(self, scalars=block, arrays=block + self.job.layout.scalar_words)

    def with_own_scalars(self) -> Frame:
        """Makes a copy that can live in registers. It shares the arrays."""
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
