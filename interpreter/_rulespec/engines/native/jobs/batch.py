"""Steps many games for a learner, in arrays that Python owns.

A game's step has three stages: PLAY its action, START it again if that ended it, and SHOW it, which lists its actions
and paints its planes. A stage that fails changes no state, and is left for the plain engine.

    step(workspace)                  checks all the actions; if they are legal, runs every game from PLAY
    run(workspace, first, end)       runs those games, each from the stage that `stages` holds for it
    paint(workspace, game, seat, sees_all, address)

The first two give how many games were left unfinished. For an illegal action, `step` gives -1 less the game's index.
"""

import enum
from collections.abc import Callable

import attrs

from _rulespec.engines.batch import FINISHED, PLAY, SHOW, START, TO_ALL
from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import advance, censoring, masks, painting
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value, as_int
from _rulespec.engines.native.jobs.numbered_actions import ActionPlan
from _rulespec.engines.native.llvm.arrays import BYTE, FLOAT, HALF_WORD, WORD, Array
from _rulespec.engines.native.llvm.builder import POINTER, Function, Pointer
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    Register,
    bits_for,
    equal,
    is_index,
    less,
    negation,
    select,
    truth,
)
from _rulespec.engines.planes import PlaneRules
from rulespec.program import code, types
from rulespec.program.game import Program
from rulespec.program.slots import ASKED, DRAWN, GENERATOR, POSITIONS, WINNERS

# Each array has a row for each game. The workspace holds its address, and then the length of a row.
ARRAYS = {
    "observations": FLOAT,
    "action_masks": BYTE,
    "players": WORD,
    "rewards": FLOAT,
    "done": BYTE,
    "truncated": BYTE,
    "actions": WORD,
    "stages": BYTE,
    "seeds": WORD,
    "lengths": WORD,  # how many steps have been played
    "counts": WORD,  # how many are legal
    "witnesses": WORD,  # the only seat that was told the last step, or TO_ALL
    "states": WORD,  # a state, then the cells chosen in the last step; one more row holds the start
    "is_held": BYTE,  # Python holds the state, as when it does not fit its row
    "digests": WORD,  # of the earlier positions; one more row here too
    "trails": HALF_WORD,  # the actions so far
    "offers": HALF_WORD,  # each legal action, doubled, plus 1 if it is secret
    "steps": WORD,  # the step of each, or -1 if Python listed it
    "picks": WORD,  # where the action to play is among those
}
SIZE, MOST_STEPS, RESTARTS, OPENING, IS_OPENED, FIRST_ARRAY = range(workspace.SLOTS, workspace.SLOTS + 6)
CHOSEN = FIRST_ARRAY + 2 * len(ARRAYS)


class Opening(enum.IntEnum):
    """How a game starts."""

    COPIED = 0
    SET_UP = 1
    BY_PYTHON = 2


def chosen_words(program: Program) -> int:
    return bits_for((1 << program.components.cell_count) - 1) // WORD_BITS


def write(job: Job) -> None:
    job.is_exact = True
    job.buffer(CHOSEN + chosen_words(job.program) - workspace.BUFFERS)
    stages = _Stages(job)
    job.export("step", 0, stages.step)
    job.export("run", 2, stages.run)
    job.export("paint", 4, stages.paint_at)


class _Game:
    """One game's rows, as one function sees them."""

    def __init__(self, frame: Frame, index: Int) -> None:
        self._frame, self._index = frame, index

    def room(self, name: str) -> Register:
        return self._frame.space[FIRST_ARRAY + 2 * list(ARRAYS).index(name) + 1]

    def row(self, name: str) -> Array:
        return self._array(name) + self._index * self.room(name)

    def _array(self, name: str) -> Array:
        return Array.at(self._frame.space[FIRST_ARRAY + 2 * list(ARRAYS).index(name)], ARRAYS[name])

    def __getitem__(self, name: str) -> Int:
        return self._array(name)[self._index]

    def __setitem__(self, name: str, value: Int) -> None:
        self._array(name)[self._index] = value

    @property
    def chosen(self) -> Pointer:
        return self.row("states").start + self._frame.job.layout.words

    def stored(self) -> Frame:
        return self._frame.at(self.row("states").start)

    def loaded(self) -> Frame:
        """Gives a copy of its state, and puts its earlier positions in the workspace."""
        frame, stored = self._frame, self.stored()
        frame.arrays.copy_from(stored.arrays, frame.job.layout.array_words)
        with frame.function.when(stored[POSITIONS]):
            (frame.space + workspace.POSITIONS).copy_from(self.row("digests").start, stored[POSITIONS])
        return attrs.evolve(stored.with_own_scalars(), arrays=frame.arrays)

    def store(self, state: Frame) -> None:
        with state.function.when(state[POSITIONS]):
            state.function.stop_if(less(self.room("digests"), state[POSITIONS]))
            self.row("digests").start.copy_from(state.space + workspace.POSITIONS, state[POSITIONS])
        self.stored().become(state)
        self["counts"] = 0


class _Stages:
    def __init__(self, job: Job) -> None:
        self._job, self._plan, self._planes = job, ActionPlan(job), PlaneRules(job.program)
        self._chosen_words, self._seats = chosen_words(job.program), range(len(job.program.components.players))
        for action in (node.action for node in job.nodes):
            choice = action.choice if isinstance(action, code.Label) else action
            if isinstance(choice, code.Choose) and not (choice.given or choice.is_silent):
                if choice.type == types.CELL:
                    job.watchers[choice.var] = self._note_cell
                elif choice.type == types.CELLS:
                    job.watchers[choice.var] = self._note_cells
        job.hear = self._hear

    def _note_cell(self, frame: Frame, cell: Value) -> None:
        self._note_cells(frame, masks.bit(as_int(cell), self._chosen_words * WORD_BITS))

    def _note_cells(self, frame: Frame, cells: Value) -> None:
        noted, bits = frame.space + CHOSEN, self._chosen_words * WORD_BITS
        noted.store(noted.load(bits) | as_int(cells), bits)

    def _hear(self, frame: Frame, event: code.Emit, values: tuple[Value, ...]) -> None:
        if event.keyword == "opened":
            frame.space[IS_OPENED] = True

    def step(self, frame: Frame) -> Int:
        function, size = frame.function, frame.space[SIZE]
        with function.counting(0, size) as index:
            game, pick = _Game(frame, index), function.mutable()
            offers, action = game.row("offers"), game["actions"]
            with function.loop() as loop:
                function.give_if(negation(less(pick.value, game["counts"])), -1 - index, rarely=True)
                loop.leave_unless(negation(equal(offers[pick.value] >> 1, action)))
                pick.add(1)
            game["picks"] = pick.value
        with function.counting(0, size) as index:
            _Game(frame, index)["stages"] = PLAY
        return self.run(frame, 0, size)

    def run(self, frame: Frame, first: Int, end: Int) -> Int:
        return frame.call(self._job.function("run games", [64, 64], self._run, inline=False), first, end)

    def _run(self, frame: Frame, first: Register, end: Register) -> None:
        function, unfinished = frame.function, frame.function.mutable()
        with function.counting(first, end) as index:
            game = _Game(frame, index)
            stage = function.mutable(game["stages"])
            for number, write in ((PLAY, self._play), (START, self._start), (SHOW, self._show)):
                with function.when(equal(stage.value, number)):
                    following = frame.call(self._stage(write), index, passing_on=False)
                    stage.set(select(less(following, 0), number, following))
            game["stages"] = stage.value
            unfinished.add(less(stage.value, FINISHED))
        function.give(unfinished.value)

    def _stage(self, write: Callable[[Frame, _Game], Int]) -> Function:
        """Gives the function that does a stage of one game, and returns the stage that follows."""

        def afresh(frame: Frame, index: Register) -> None:
            # The game before may have failed anywhere.
            frame.space[workspace.DEPTH], frame.space[workspace.RECORDS_USED] = 0, 0
            frame.space[workspace.FRAMES_USED] = self._job.layout.words
            frame.function.give(write(frame, _Game(frame, index)))

        return self._job.function(write, [64], afresh, inline=False)

    def _play(self, frame: Frame, game: _Game) -> Int:
        function, space, together = frame.function, frame.space, self._job.program.components.together
        step, offer, length = game.row("steps")[game["picks"]], game.row("offers")[game["picks"]], game["lengths"]
        function.stop_if(game["is_held"] | less(step, 0) | negation(less(length, game.room("trails"))))
        state = game.loaded()
        asked, is_together = state[ASKED], together is not None and truth(state[together])
        (space + CHOSEN).clear(self._chosen_words)
        space[IS_OPENED] = False
        self._plan.play(state, step)
        is_over, payoffs = less(state[ASKED], 0), [function.mutable() for _ in self._seats]
        with function.when(is_over):
            for seat, payoff in enumerate(payoffs):
                payoff.set(self._payoff(state, seat))
        game.store(state)
        game.chosen.copy_from(space + CHOSEN, self._chosen_words)
        game["witnesses"] = select(offer & 1 | is_together & negation(space[IS_OPENED]), asked, TO_ALL)
        game.row("trails")[length], game["lengths"] = offer >> 1, length + 1
        for seat, payoff in enumerate(payoffs):
            game.row("rewards")[seat] = payoff.value
        is_done = is_over | negation(less(length + 1, space[MOST_STEPS]))
        game["done"], game["truncated"] = is_done, is_done & negation(is_over)
        return select(is_done, select(space[RESTARTS], START, FINISHED), SHOW)

    def _payoff(self, state: Frame, seat: int) -> Int:
        program = self._job.program
        if not program.has_payoff:
            return select(state[DRAWN] >> seat & 1, 0, select(state[WINNERS] >> seat & 1, 1, -1))
        terms = []
        # The later terms only break ties, but they too may fail.
        for term in program.score:
            state.refuel()
            terms.append(integer(state.binding({term.parameters[0]: seat}), term.body))
        return terms[0]

    def _start(self, frame: Frame, game: _Game) -> Int:
        function, seed, opening = frame.function, game["seeds"] + frame.space[SIZE], frame.space[OPENING]

        def copy() -> None:
            state = _Game(frame, frame.space[SIZE]).loaded()
            state[GENERATOR] = seed
            game.store(state)

        def set_up() -> None:
            advance.set_up(frame, seed)
            function.stop_if(less(frame[ASKED], 0))
            game.store(frame)

        function.stop_if(equal(opening, Opening.BY_PYTHON.value))
        function.either(equal(opening, Opening.COPIED.value), copy, set_up)
        game.chosen.clear(self._chosen_words)
        game["seeds"], game["lengths"], game["is_held"] = seed, 0, False
        return SHOW

    def _show(self, frame: Frame, game: _Game) -> Int:
        function, actions = frame.function, self._plan.actions
        function.stop_if(game["is_held"])
        state, mask, spare = game.loaded(), game.row("action_masks"), function.mutable(actions.first_spare)
        offers, steps, room = game.row("offers"), game.row("steps"), game.room("offers")

        def take(place: Int, step: Int, number: Int, is_secret: Int) -> None:
            action = function.mutable(number)
            with function.when(less(number, 0) | mask[select(less(number, 0), 0, number)], rarely=True):
                # Spares go by the order of the steps. Where a `given` repeats steps, only Python puts them in order.
                function.stop_if(self._job.has_witnesses or negation(is_index(spare.value, actions.count)))
                action.set(spare.value)
                spare.add(1)
            function.stop_unless(less(place, room))
            mask[action.value], offers[place], steps[place] = True, action.value << 1 | is_secret, step

        mask.clear(actions.count)
        count = self._plan.list_actions(state, take)
        function.stop_unless(count)
        game["counts"], game["players"] = count, game.stored()[ASKED]
        self._paint(frame, game, game.stored()[ASKED], False, game.row("observations").start)
        return FINISHED

    def paint_at(self, frame: Frame, index: Register, seat: Register, sees_all: Register, address: Register) -> None:
        game = _Game(frame, index)
        frame.function.stop_if(game["is_held"])
        self._paint(frame, game, seat, sees_all, Array.at(address, FLOAT).start)

    def _paint(self, frame: Frame, game: _Game, seat: Int, sees_all: Int, target: Pointer) -> None:
        is_told = equal(game["witnesses"], TO_ALL) | equal(game["witnesses"], seat) | sees_all
        chosen = select(is_told, game.chosen.load(self._chosen_words * WORD_BITS), 0)
        signature = [POINTER, 64, 64, self._chosen_words * WORD_BITS]
        painter = self._job.function("paint planes", signature, self._write_painter, inline=False)
        game.stored().call(painter, target, seat, sees_all, chosen)

    def _write_painter(self, state: Frame, target: Pointer, seat: Register, sees_all: Register, chosen: Int) -> None:
        if not self._job.program.has_secrets:
            painting.paint(state, self._planes, target, seat, sees_all, chosen)
            return
        with state.copied() as seen:
            with state.function.when(negation(sees_all)):
                censoring.censor(seen, seat)
            painting.paint(seen, self._planes, target, seat, sees_all, chosen)
