"""A game as the search for faults sees it: a simulator that checks every step, and reads its gauges."""

from collections.abc import Hashable

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.native import workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.gauges import ME, gauges_of, sorts_of_piece
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.simulator import NumberedGame
from _rulespec.engines.plain.metered import branches_of
from _rulespec.engines.simulator import Simulator
from rulespec.program.chance import WORD, mixed
from rulespec.program.game import Program
from rulespec.program.schema import Data

# The readings: the rounds of all loops so far, a bit for each invariant that broke, a digest of the scores at the end,
# a digest for each group of the slots that are compared, and then the gauges and the counts of events.
ROUNDS, BROKEN, SCORES, DIGESTS, GAUGES = 0, 1, 2, 3, 5
# The invariants from this one on share a bit.
LAST_BIT = 55
MOST_EVENTS = 400
# The slots by which a game is compared with another: those of play, and those of bookkeeping.
Compared = tuple[tuple[int, ...], tuple[int, ...]]


class Instruments:
    """What a probe reads. An event is named as `Footprints` has it."""

    def __init__(self, layout: Layout, with_invariants: bool) -> None:
        program = layout.program
        self.invariants = program.invariants if with_invariants else ()
        self.gauges = gauges_of(program, layout.shapes, with_invariants)
        self.pieces = [*sorts_of_piece(program)]
        layout.shapes.cover([*self.pieces, *(case.body for each in self.invariants for case in each.cases)])
        cases = [(index, number) for index, each in enumerate(self.invariants) for number in range(len(each.cases))]
        events = [*(move.name for move in program.moves), *range(len(program.ends)), *cases, *branches_of(program)]
        self.events: list[Hashable] = [*dict.fromkeys(events)][:MOST_EVENTS]

    def is_of_mover(self, gauge: int) -> bool:
        return ME in self.gauges[gauge].reading.free


class ProbedRules:
    """Rules compiled for probing. With slots to be `compared`, their invariants are left out."""

    def __init__(self, program: Program, compared: Compared | None = None) -> None:
        # A search compiles many choices of options, and spends most of each step outside this code.
        self.compiled, self.layout = Compiled(program, "probe", is_hasty=True, compared=compared), Layout(program)
        self.tries_steps = any(node.refusable for node in program.graph.nodes)
        self.instruments = Instruments(self.layout, compared is None)


class Probe(NumberedGame):
    """Serves one thread. Slots in use at once must hold one line of play."""

    def __init__(self, rules: ProbedRules, seed: int) -> None:
        shared = Simulator.copy, Simulator.list_steps, Simulator.play, Simulator.below, Simulator.is_stopped
        super().__init__(rules.layout, rules.compiled, (*shared, Probe.start, Probe.key, Probe.lacks))
        self.instruments = instruments = rules.instruments
        self.readings = self.space.view(workspace.READINGS, GAUGES + len(instruments.gauges) + len(instruments.events))
        self.space.words[workspace.CHANCE] = mixed(seed & WORD)

    def put(self, slot: int, data: Data) -> None:
        """Puts a state in a slot, to be measured against and not to be played from."""
        self._layout.packing.write(self.space.unsigned, self._place(slot), data)

    def holds(self, slot: int, data: Data) -> bool:
        size = self.program.components.size
        return self.data(slot)[:size] == data[:size]

    def place_among(self, slot: int, count: int, candidate: Candidate) -> int | None:
        """Finds a step among that many which were listed from the slot."""
        meant = self._choices(candidate)
        return next((at for at in range(count) if self._choices(self.candidate(slot, self.steps[at])) == meant), None)

    def stop(self) -> None:
        self.space.words[workspace.STOP] = 1

    def start(self, slot: int, seed: int) -> int:
        """Sets a game up, and gives who is asked."""
        return self.call("start", slot, seed)

    def key(self, slot: int, with_past: int) -> int:
        """Gives 63 bits that stand for the state; `with_past`, also for all that rules or invariants could recall."""
        return self.call("key", slot, with_past)

    def lacks(self, slot: int, other: int, sorts: int) -> int:
        """Adds up, for each piece of the other state, how many cells away the nearest one like it is in this state.

        `sorts` has a bit for each sort of piece that counts.
        """
        return self.call("lacks", slot, other, sorts)
