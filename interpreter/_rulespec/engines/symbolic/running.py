"""Runs a whole game on every way at once, and notes where claims have to hold.

A loop that cannot be unrolled is *cut*. Its first round is run as it comes. Then all that the loop may change is
replaced by fresh inputs, and one more round is run from there, which stands for every later round:

    setup -> first turn -> [entry]  ...  [head] -> any turn -> [back]

At the head nothing is known but the cut's `assumed` literal. That may be defined as any claims that are shown to hold
at the entry and at the back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import attrs

from _rulespec.engines.symbolic.circuit import FALSE, TRUE, Sum, TooHard
from _rulespec.engines.symbolic.course import course_of
from _rulespec.engines.symbolic.expressions import Encoding, Expressions
from _rulespec.engines.symbolic.reading import parts_of, reads_turns
from _rulespec.engines.symbolic.statements import Statements
from _rulespec.engines.symbolic.states import ANY_NUMBER, Domain, Path
from _rulespec.engines.symbolic.values import Bits, Cases, Unsupported, Value
from rulespec.program import code, slots
from rulespec.program.code import Var
from rulespec.program.types import NOWHERE

# The most rounds that are unrolled: of a loop of turns or of chance, and of a `while` whose test is settled.
FEW_ROUNDS, MOST_SETTLED_ROUNDS = 4, 1000
# These are the same whenever a turn is about to begin.
BETWEEN_TURNS = (slots.NEXT_MOVER, slots.CURRENT_MOVE, slots.PREFERENCE, slots.ENDING, slots.WINNERS, slots.DRAWN)


@attrs.frozen(eq=False)
class Cut:
    """A loop that was cut, with the `slots` and `locals` that were replaced. `arrivals` are its entry and its back."""

    assumed: int
    entry: Path
    head: Path
    arrivals: Sequence[Path]
    slots: Sequence[int]
    locals: Sequence[Var]


class Run(Statements):
    """`turn_ends` has each path that ends a turn, with its player and move, and `game_ends` each that ends the game.

    Nothing may be concluded unless all of the `doubts` are shown never to hold: each says that a value comes to the
    head of a loop that the fresh inputs there do not stand for.
    """

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        if self.program.components.together is not None:
            raise TooHard("turns that are taken together have no encoding")
        self.course = course_of(self.program.graph)
        is_read = self.program.reads_turns or any(map(reads_turns, self.program.invariants))
        self.counts_steps = is_read and any(isinstance(p, code.Choose | code.May) for p in parts_of(self.course.play))
        self.cuts: list[Cut] = []
        self.doubts: list[tuple[Path, int]] = []
        self.turn_ends: list[tuple[Path, int, int]] = []
        self.game_ends: list[Path] = []

    def whole_game(self) -> None:
        path = Path(TRUE, [0] * self.program.components.size)
        for slot in (slots.NEXT_MOVER, slots.CURRENT_MOVE, slots.ENDING):
            path.state[slot] = NOWHERE
        self.block(path, (*self.course.setup, self.course.judged))
        path.began = tuple(path.state)
        self.stop_if_over(path)
        self.block(path, self.course.play)
        self.stop_if_over(path)

    def stop_if_over(self, path: Path) -> None:
        goes_on = self.values.less(path.state[slots.ENDING], 0)
        if (is_over := self.circuit.both(path.taken, -goes_on)) != FALSE:
            self.game_ends.append(path.fork(is_over))
        self.restrict(path, goes_on)
        # Only an end gives a result, and saying so spares the solver all that the ends ask.
        path.state[slots.ENDING], path.state[slots.WINNERS], path.state[slots.DRAWN] = NOWHERE, 0, 0
        path.began = None

    def statement(self, path: Path, statement: code.Statement) -> None:
        self.count_steps(path)
        super().statement(path, statement)
        self.count_steps(path)

    def count_steps(self, path: Path) -> None:
        """A step outside any turn adds to `turns`, at a moment that is not followed here. So it may be anything."""
        if self.counts_steps and path.began is None:
            turns = self.layout.domains[slots.TURNS].any_value(self.values)
            for each in (path, *path.ways):
                each.state[slots.TURNS] = turns

    def turn(self, path: Path, turn: code.Turn) -> None:
        """Plays each move for each player. A move is open only if none of a higher priority has a step."""
        circuit, values, ways = self.circuit, self.values, []
        move_made, _ = values.any_member(turn.moves)
        for seat, is_mover in values.cases(path.state[slots.MOVER], self.layout.seats).items():
            began, earlier = path.fork(circuit.both(path.taken, is_mover)), list[int]()
            began.state[slots.MOVER], began.ways = seat, ()
            began.began = tuple(began.state)
            for group in self.program.by_priority(turn):
                is_open = -Expressions(self.encoding, began.state).can_move(seat, earlier)
                earlier += group
                for move in group:
                    way = began.fork(circuit.all([began.taken, is_open, values.equal(move_made, move)]))
                    self.play(way, seat, move)
                    ways += [way] if way.taken != FALSE else []
        path.taken = FALSE
        for way in ways:
            self.merge(path, way.taken, way, path.fork())
        path.ways = ways

    def play(self, path: Path, seat: int, move: int) -> None:
        path.state[slots.CURRENT_MOVE] = move
        self.call(path, self.program.moves[move].procedure, [seat])
        self.block(path, (self.course.finish_turn,))
        if path.taken != FALSE:
            self.turn_ends.append((path.fork(), seat, move))
            self.stop_if_over(path)

    def loop(self, path: Path, loop: code.Loop) -> None:
        if loop.var is None:
            self.repeat(path, loop)
            return
        var, sequence = loop.var, self.value(path, loop.subject)
        try:
            members = None if sequence is None else self.values.sequence(sequence)
        except Unsupported:
            members = None
        is_heavy = any(isinstance(part, code.Turn | code.Draw) for part in parts_of(loop.body))
        if members is not None and (len(members) <= FEW_ROUNDS or not is_heavy):
            self.unroll(path, loop, members)
        else:
            self.cut(path, loop, lambda _: self.circuit.free(), lambda inner: self.pick(inner, var, sequence))

    def repeat(self, path: Path, loop: code.Loop) -> None:
        for _ in range(0 if loop.traits & code.Traits.ASKS else MOST_SETTLED_ROUNDS):
            goes_on = self.test(path, loop.subject)
            if goes_on == FALSE or path.taken == FALSE:
                return
            if goes_on != TRUE:
                break
            self.block(path, loop.body)
        self.cut(path, loop, lambda inner: self.test(inner, loop.subject), lambda _: None)

    def cut(self, path: Path, loop: code.Loop, test: Callable[[Path], int], begin: Callable[[Path], None]) -> None:
        def one_round(inner: Path) -> None:
            begin(inner)
            self.block(inner, loop.body)

        def all_rounds(inner: Path) -> None:
            before = inner.fork()
            one_round(inner)
            if inner.taken == FALSE:
                return
            entry = inner.fork()
            changed = sorted(set(self.changed_by(loop)))
            domains = dict(self.domains_of_locals(loop, before, entry))
            assigned = {p.var for p in parts_of(loop.body) if isinstance(p, code.Assign | code.Choose | code.Draw)}
            inner.bound = {var: value for var, value in before.bound.items() if var not in assigned}
            inner.bound |= {var: domain.any_value(self.values) for var, domain in domains.items()}
            for slot in changed:
                inner.state[slot] = self.layout.domains[slot].any_value(self.values)
            inner.anchor, assumed = tuple(inner.state), self.circuit.blank()
            # How the first round went is of no more use, and would only weigh on the solver.
            inner.taken = before.taken
            self.restrict(inner, assumed)
            head, goes_on = inner.fork(), test(inner)
            back = inner.fork(self.circuit.both(inner.taken, goes_on))
            self.restrict(inner, -goes_on)
            one_round(back)
            ways = (attrs.evolve(way, bound=each.bound) for each in (entry, back) for way in each.ways or [each])
            arrivals = [way for way in ways if way.taken != FALSE]
            self.doubts += ((way, self.doubt(way, head, changed, domains)) for way in arrivals)
            self.cuts.append(Cut(assumed, entry, head, arrivals, changed, list(domains)))

        self.branch(path, test(path), all_rounds)

    def doubt(self, arrival: Path, head: Path, changed: Sequence[int], domains: dict[Var, Domain]) -> int:
        values, fits = self.values, []
        try:
            for slot, value in enumerate(arrival.state):
                domain = self.layout.domains[slot] if slot in changed else None
                fits.append(domain.holds(values, value) if domain else values.equal(value, head.state[slot]))
            fits += (domain.holds(values, arrival.bound[var]) for var, domain in domains.items())
        except (Unsupported, KeyError):
            return TRUE
        return -self.circuit.all(fits)

    def changed_by(self, loop: code.Loop) -> Iterator[int]:
        parts = list(parts_of(loop.body))
        moves = {move for part in parts if isinstance(part, code.Turn) for move in part.moves}
        if moves:
            parts += parts_of(self.course.finish_turn, *(self.program.moves[move].procedure for move in moves))
        for part in parts:
            if isinstance(part, code.Store) and not (moves and part.target.base in BETWEEN_TURNS):
                yield from self.layout.reach(part.target)
            elif isinstance(part, code.Remember):
                yield from (slots.POSITIONS, slots.REPETITIONS)
        if self.counts_steps:
            yield slots.TURNS

    def domains_of_locals(self, loop: code.Loop, before: Path, entry: Path) -> Iterator[tuple[Var, Domain]]:
        """Guesses from its first two values what each local that the loop sets may hold. The others stay unbound."""
        assignments = [part for part in parts_of(loop.body) if isinstance(part, code.Assign)]
        for var in dict.fromkeys(each.var for each in assignments if each.var in before.bound):
            seen: list[Value] = [before.bound[var], entry.bound.get(var, ())]
            parts = parts_of(*(each.value for each in assignments if each.var is var))
            is_worked_out = any(isinstance(part, code.Apply) and part.span for part in parts)
            if any(isinstance(value, Bits) for value in seen):
                yield var, Domain(range(self.values.width), is_mask=True)
            elif all(isinstance(value, int | Cases | Sum) for value in seen):
                is_number = is_worked_out or any(isinstance(value, Sum) for value in seen)
                yield var, Domain(ANY_NUMBER if is_number else list(range(NOWHERE, self.values.width)))
