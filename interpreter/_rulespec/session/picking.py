"""Builds a step from picks: cells on the table, and words from a menu."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from _rulespec.model import Position, Step, manual
from _rulespec.model.observation import observed_by
from _rulespec.model.picks import Pick, Target, ways_to_pick
from _rulespec.model.wording import called
from rulespec.program.borders import CORNER, EDGE

MOST_STEPS = 5000
_SORTS = {EDGE: "an edge", CORNER: "a corner"}


class Route(NamedTuple):
    """One way to pick a step. A shortcut leaves out the `given` cells, and so is confirmed by picking again."""

    picks: tuple[Pick, ...]
    step: Step
    is_shortcut: bool = False

    def orders(self, depth: int) -> Iterator["Route"]:
        """Yields the route with each pick that could be made at that depth. Those of a set can come in any order."""
        yield self
        done, (first, *later) = self.picks[:depth], self.picks[depth:] or [Pick("")]
        for index, other in enumerate(later if first.is_one_of_several else ()):
            if other.is_one_of_several and other.subject == first.subject:
                yield self._replace(picks=(*done, other, first, *later[:index], *later[index + 1 :]))


def _in_rounds(steps: list[Step]) -> Iterator[Step]:
    """Yields the steps with each move taking its turn, so that one with many steps crowds out no other."""
    by_name = defaultdict[str, list[Step]](list)
    for step in steps:
        by_name[step.name].append(step)
    return filter(None, chain.from_iterable(zip_longest(*by_name.values())))


class Picker:
    """`left_out` counts the steps that can only be typed, where there are too many to offer."""

    def __init__(self, position: Position, steps: list[Step]) -> None:
        self.position = position
        self.picked: list[Target] = []
        self.names = list(dict.fromkeys(step.name for step in steps))
        self._options: dict[tuple[bool | Target, ...], dict[Target, list[Route]]] = {}
        self._branches: dict[tuple[Target, ...], dict[Target, list[Route]]] = {}
        self._menus: dict[tuple[Target, ...], dict[str, str]] = {}
        self.left_out = max(0, len(steps) - MOST_STEPS)
        offered = islice(_in_rounds(steps), MOST_STEPS) if self.left_out else steps
        self._routes = [route for step in offered for route in self._routes_of(step)]

    def _routes_of(self, step: Step) -> Iterator[Route]:
        for picks in ways_to_pick(self.position, step):
            if not picks:
                picks = (Pick(str(step)),)
            elif isinstance(picks[0].target, str) and len(self.names) > 1:
                picks = (Pick(step.name), *picks)
            yield Route(picks, step)
            chosen = tuple(pick for pick in picks if not pick.is_given)
            if chosen and chosen != picks:
                yield Route((*chosen, chosen[-1]), step, is_shortcut=True)

    def options(self, with_shortcuts: bool = False) -> dict[Target, list[Route]]:
        """Gives what can be picked next. A step that is whole, but not the only one left, is offered by its text."""
        key = with_shortcuts, *self.picked
        if key not in self._options:
            self._options[key] = self._next_picks(with_shortcuts)
        return self._options[key]

    def _next_picks(self, with_shortcuts: bool) -> dict[Target, list[Route]]:
        depth, found = len(self.picked), dict[Target, list[Route]]()
        routes = self._following(self.picked)
        if not with_shortcuts and not all(route.is_shortcut for route in routes):
            routes = [route for route in routes if not route.is_shortcut]
        for route in (way for each in routes for way in each.orders(depth)):
            target = route.picks[depth].target if depth < len(route.picks) else route.step.text
            found.setdefault(target, []).append(route)
        return found

    def _following(self, picked: list[Target]) -> list[Route]:
        if not picked:
            return self._routes
        *earlier, last = picked
        if (key := tuple(earlier)) not in self._branches:
            self._branches[key] = defaultdict(list)
            for route in (way for each in self._following(earlier) for way in each.orders(len(key))):
                for pick in route.picks[len(key) : len(key) + 1]:
                    self._branches[key][pick.target].append(route)
        return self._branches[key][last]

    def completed_by(self, target: Target) -> Step | None:
        """Gives the step that picking this would play. Picking a set's last member again ends the set."""
        routes = self.options().get(target, [])
        if not routes and self.picked[-1:] == [target]:
            return self.finished()
        is_whole = all(len(route.picks) <= len(self.picked) + 1 for route in routes)
        return routes[0].step if is_whole and len({route.step for route in routes}) == 1 else None

    def finished(self) -> Step | None:
        """Gives the one step whose set is what has been picked, though a larger set could be picked too."""
        whole = [route for route in self._following(self.picked) if len(route.picks) == len(self.picked)]
        is_a_set = len({route.step for route in whole}) == 1 and whole[0].picks[-1].is_one_of_several
        return whole[0].step if is_a_set else None

    def _is_of_the_open_set(self, target: Target) -> bool:
        """Tells whether that pick, and all those since, are members of one set."""
        since = self._following(self.picked)[0].picks[self.picked.index(target) : len(self.picked)]
        return all(pick.is_one_of_several and pick.subject == since[0].subject for pick in since)

    def pick(self, target: Target) -> bool:
        """Goes on with the step, or begins another. Returns whether the target could do either."""
        if target in self.options() or (not self.picked and target in self.options(with_shortcuts=True)):
            self.picked.append(target)
        elif target in self.picked and self._is_of_the_open_set(target):
            self.picked.remove(target)
        elif target in self.picked:
            del self.picked[self.picked.index(target) :]
        elif self._following([target]):
            self.picked = [target]
        else:
            return False
        return True

    def every_cell(self) -> set[int]:
        return {pick.target for route in self._routes for pick in route.picks if isinstance(pick.target, int)}

    def menu(self) -> dict[str, str]:
        """Gives the words that can be picked next, each with its documentation."""
        key, options = tuple(self.picked), self.options().items()
        if key not in self._menus:
            self._menus[key] = {word: self._documentation(ways[0]) for word, ways in options if isinstance(word, str)}
        return self._menus[key]

    def question(self) -> str:
        """Asks for the next pick: as the rules do, or else by what sort of thing it is."""
        depth, options = len(self.picked), self.options()
        routes = [route for routes in options.values() for route in routes]
        asking = [pick for route in routes for pick in route.picks[depth : depth + 1] if pick.subject]
        comments = {pick.prompt for pick in asking}
        if len(comments) == 1 and all(comments):
            return comments.pop()
        cells = [cell for cell in options if isinstance(cell, int)]
        if any(route.is_shortcut for route in routes):
            return "Pick it again to play there."
        filled = observed_by(self.position, str(self.position.player)).filled if cells else 0
        are_pieces = all(filled >> cell & 1 for cell in cells)
        if asking and all(pick.is_one_of_several for pick in asking):
            return f"Pick {'pieces' if are_pieces else 'cells'}, in any order."
        if cells and not self.picked and self.position.is_in_turn:
            return f"Finish your {self.names[0].replace('_', ' ')}."
        if cells:
            kinds = list(self.position.rules.components.kinds)
            if are_pieces and len(kinds) == 1 and min(cells) >= self.position.rules.components.first_slot:
                return f"Pick {'an' if kinds[0][0] in 'aeiou' else 'a'} {called(self.position.rules, kinds[0])}."
            borders = self.position.rules.topology.borders
            if not are_pieces and borders.keys() >= {*cells}:
                sorts = ("a link" if borders[cell].links else _SORTS[borders[cell].sort] for cell in cells)
                return f"Pick {' or '.join(dict.fromkeys(sorts))}."
            return "Pick a piece." if are_pieces else "Pick where it goes." if self.picked else "Pick a cell."
        names = " or ".join(dict.fromkeys(pick.subject for pick in asking))
        return f"Choose: {names}" if names else "Choose." if options else ""

    def _documentation(self, route: Route) -> str:
        rules, depth = self.position.rules, len(self.picked)
        pick = route.picks[depth] if depth < len(route.picks) else Pick("")
        if pick.subject:
            return manual.value_documentation(rules, pick.subject, str(pick.target)) if pick.is_enum else ""
        if pick.is_skip:
            return "Leave this out."
        return manual.move_documentation(rules, route.step.name)
