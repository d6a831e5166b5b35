"""Ways to pick a step. Uniform play seldom reaches a game's rare states, so most of these lean some way."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from _rulespec.testing.search.features import Novelty, distance, slots_of
from _rulespec.testing.search.tree import Spot
from rulespec.errors import RulesError

Style = Callable[[Spot], Spot]
STEPS_WEIGHED = 6


class Styles:
    """Makes a style for one game. What is rare is learnt over all the games."""

    def __init__(self) -> None:
        self.novelty = Novelty()
        self._played: Counter[Hashable] = Counter()

    def uniform(self, chance: random.Random) -> Style:
        return lambda spot: spot.after(chance.choice(list(spot.steps())))

    def rare_moves(self, chance: random.Random) -> Style:
        def pick(spot: Spot) -> Spot:
            sorts = _sorted_steps(spot)
            sort = chance.choices(list(sorts), [1 / (1 + self._played[sort]) for sort in sorts])[0]
            self._played[sort] += 1
            return spot.after(chance.choice(sorts[sort]))

        return pick

    def favourite_moves(self, chance: random.Random) -> Style:
        """Plays some moves whenever it can, and others hardly ever."""
        liking: dict[Hashable, float] = defaultdict(lambda: 1000 ** chance.random())

        def pick(spot: Spot) -> Spot:
            sorts = _sorted_steps(spot)
            return spot.after(chance.choice(sorts[chance.choices(list(sorts), [liking[s] for s in sorts])[0]]))

        return pick

    def favourite_choices(self, chance: random.Random) -> Style:
        """Keeps coming back to the same cells and values."""
        liking: dict[str, float] = defaultdict(chance.random)

        def pick(spot: Spot) -> Spot:
            steps = spot.steps()

            def appeal(step: str) -> float:
                parts = steps[step]._spelling.parts or (step,)
                return sum(liking[part] for part in parts) / len(parts) + chance.random() / 5

            spot.arena.meter.spent += 30
            return spot.after(max(_some(spot, chance, 3 * STEPS_WEIGHED), key=appeal))

        return pick

    def huddled(self, chance: random.Random) -> Style:
        """Stays near one end of the list of steps, which is one side of the board or the extreme of a number."""
        side = chance.choice((1, -1))

        def pick(spot: Spot) -> Spot:
            steps = list(spot.steps())[::side]
            return spot.after(steps[int(len(steps) * chance.random() ** 5)])

        return pick

    def big_changes(self, chance: random.Random) -> Style:
        return _greedy(chance, lambda old, new: distance(old.game._program.components, old.data, new.data))

    def long_game(self, chance: random.Random) -> Style:
        return _greedy(chance, lambda old, new: not new.over)

    def new_states(self, chance: random.Random) -> Style:
        return _greedy(chance, lambda old, new: self.novelty.visit(new))

    def extreme(self, chance: random.Random) -> Style:
        """Drives one var, or the number of some sort of piece, as high or as low as it will go."""
        which, sign = chance.getrandbits(16), chance.choice((1, -1))

        def height(old: Spot, new: Spot) -> float:
            masks, numbers, _ = slots_of(new.game._program.components)
            measures = [*(new.data[slot].bit_count() for slot in masks), *(new.data[slot] for slot in numbers)]
            return sign * int(measures[which % len(measures)]) if measures else 0

        return _greedy(chance, height)

    def retracing(self, chance: random.Random) -> Style:
        """Takes back its last step, for the rules about repeating a position."""

        def nearness(old: Spot, new: Spot) -> float:
            seats, earlier = len(new.game.players), new
            for _ in range(2 * seats):
                earlier = earlier.parent or earlier
            return -distance(new.game._program.components, earlier.data, new.data)

        forth, back = self.favourite_moves(chance), _greedy(chance, nearness, 5 * STEPS_WEIGHED)
        return lambda spot: (back if spot.depth // len(spot.game.players) % 2 else forth)(spot)

    def eager(self, chance: random.Random) -> Style:
        """Ends the game if it can, and otherwise follows the file's hint."""

        def promise(old: Spot, new: Spot) -> float:
            hint = new.game._program.hint
            try:
                return float("inf") if new.over else new.game._engine.evaluate(hint, new.data, old.asked) if hint else 0
            except RulesError:
                return 0

        return _greedy(chance, promise)


Maker = Callable[[Styles, random.Random], Style]
MAKERS: tuple[Maker, ...] = (
    Styles.uniform,
    Styles.rare_moves,
    Styles.favourite_moves,
    Styles.extreme,
    Styles.favourite_choices,
    Styles.big_changes,
    Styles.new_states,
    Styles.huddled,
    Styles.long_game,
    Styles.eager,
    Styles.retracing,
)


def _sorted_steps(spot: Spot) -> dict[Hashable, list[str]]:
    """By their move and the last thing that they ask, so that `skip` is a sort of its own."""
    sorts = defaultdict[Hashable, list[str]](list)
    for text, move in spot.steps().items():
        sorts[move._spelling.name, move._spelling.candidate[-2]].append(text)
    spot.arena.meter.spent += 10 + len(spot.steps()) // 2
    return sorts


def _some(spot: Spot, chance: random.Random, most: int) -> list[str]:
    steps = list(spot.steps())
    return chance.sample(steps, min(most, len(steps)))


def _greedy(chance: random.Random, worth: Callable[[Spot, Spot], float], weighed: int = STEPS_WEIGHED) -> Style:
    def pick(spot: Spot) -> Spot:
        # Now and then it weighs one step only, which gets it out of a rut.
        onward = [spot.after(step) for step in _some(spot, chance, weighed if chance.random() < 0.9 else 1)]
        spot.arena.meter.spent += 8 * len(onward)
        return max(onward, key=lambda new: float("inf") if new.faults or not new.data else worth(spot, new))

    return pick
