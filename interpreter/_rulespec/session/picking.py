"""Builds a step from picks: cells on the table, and words from a menu."""

from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.engines.plain.engine import pairs
from _rulespec.engines.plain.runtime import Candidate
from _rulespec.model import manual
from _rulespec.model.position import State
from _rulespec.model.step import Givens, Move
from _rulespec.render.styled.canvas import Target
from rulespec.program import code
from rulespec.program.components import ASKED, CURRENT_MOVE, FILLED
from rulespec.program.graph import SKIPPED
from rulespec.program.notation import write_value
from rulespec.program.types import CELL


class Pick(NamedTuple):
    """`choice` is the statement that asks for it. It is None for a word that stands for a move, or a whole step."""

    target: Target
    choice: code.Choose | code.May | None = None


class Route(NamedTuple):
    """One way to pick a step. A shortcut leaves out the `given` cells, and so is confirmed by picking again."""

    picks: tuple[Pick, ...]
    move: Move
    is_shortcut: bool = False


class Picker:
    def __init__(self, state: State, moves: list[Move]) -> None:
        self.state = state
        self.picked: list[Target] = []
        self.names = list(dict.fromkeys(move.name for move in moves))
        self._options: dict[tuple[bool | Target, ...], dict[Target, list[Route]]] = {}
        self._routes = [route for move in moves for route in self._routes_of(move)]

    def _routes_of(self, move: Move) -> Iterator[Route]:
        ways = move._givens.ways(move) if isinstance(move._givens, Givens) else [move._spelling.candidate]
        for picks in dict.fromkeys(tuple(self._picks(way)) for way in ways):
            if not picks:
                picks = (Pick(str(move)),)
            elif isinstance(picks[0].target, str) and len(self.names) > 1:
                picks = (Pick(move.name), *picks)
            yield Route(picks, move)
            chosen = tuple(pick for pick in picks if not (isinstance(pick.choice, code.Choose) and pick.choice.given))
            if chosen and chosen != picks:
                yield Route((*chosen, chosen[-1]), move, is_shortcut=True)

    def _picks(self, way: Candidate) -> Iterator[Pick]:
        engine, me = self.state.game._engine, self.state._data[ASKED]
        for index, answer in pairs(way):
            action = engine.nodes[index].action
            if isinstance(action, code.Choose) and action.type == CELL:
                yield Pick(answer, action)
            elif isinstance(action, code.Choose) and not action.given:
                yield Pick(write_value(engine.program.components, action.type, answer, me), action)
            elif isinstance(action, code.May) and answer == SKIPPED:
                yield Pick("skip", action)

    def options(self, with_shortcuts: bool = False) -> dict[Target, list[Route]]:
        """What can be picked next. A step that is whole, but is not the only one left, is offered by its text."""
        key = with_shortcuts, *self.picked
        if key not in self._options:
            self._options[key] = self._next_picks(with_shortcuts)
        return self._options[key]

    def _next_picks(self, with_shortcuts: bool) -> dict[Target, list[Route]]:
        depth, found = len(self.picked), dict[Target, list[Route]]()
        routes = self._following(self.picked)
        if not with_shortcuts and not all(route.is_shortcut for route in routes):
            routes = [route for route in routes if not route.is_shortcut]
        for route in routes:
            found.setdefault(route.picks[depth].target if depth < len(route.picks) else str(route.move), []).append(
                route
            )
        return found

    def _following(self, picked: list[Target]) -> list[Route]:
        return [route for route in self._routes if [pick.target for pick in route.picks[: len(picked)]] == picked]

    def completed_by(self, target: Target) -> Move | None:
        """The step that picking this would play."""
        routes = self.options().get(target, [])
        is_whole = all(len(route.picks) <= len(self.picked) + 1 for route in routes)
        return routes[0].move if is_whole and len({route.move for route in routes}) == 1 else None

    def pick(self, target: Target) -> bool:
        """Goes on with the step, or begins another. Returns whether the target could do either."""
        if target in self.options() or (not self.picked and target in self.options(with_shortcuts=True)):
            self.picked.append(target)
        elif target in self.picked:
            del self.picked[self.picked.index(target) :]
        elif self._following([target]):
            self.picked = [target]
        else:
            return False
        return True

    def every_cell(self) -> set[Target]:
        return {pick.target for route in self._routes for pick in route.picks if isinstance(pick.target, int)}

    def menu(self) -> dict[str, str]:
        """The words that can be picked next, each with its documentation."""
        return {
            word: self._documentation(routes[0]) for word, routes in self.options().items() if isinstance(word, str)
        }

    def question(self) -> str:
        """What the rules say of the next choice, or else what sort of thing it is."""
        depth, options = len(self.picked), self.options()
        routes = [route for routes in options.values() for route in routes]
        choices = {route.picks[depth].choice: None for route in routes if depth < len(route.picks)}
        asking = [choice for choice in choices if isinstance(choice, code.Choose)]
        comments = {choice.span.documentation for choice in asking}
        if len(comments) == 1 and all(comments):
            return comments.pop()
        cells = [cell for cell in options if isinstance(cell, int)]
        if any(route.is_shortcut for route in routes):
            return "Pick it again to play there."
        if cells and not self.picked and self.state._data[CURRENT_MOVE] >= 0:
            return f"Finish your {self.names[0].replace('_', ' ')}."
        if cells:
            are_pieces = all(self.state._data[FILLED] >> cell & 1 for cell in cells)
            return "Pick a piece." if are_pieces else "Pick where it goes." if self.picked else "Pick a cell."
        names = " or ".join(dict.fromkeys(choice.type.name or choice.var.name for choice in asking))
        return f"Choose: {names}" if names else "Choose." if options else ""

    def _documentation(self, route: Route) -> str:
        game, depth = self.state.game, len(self.picked)
        word, choice = route.picks[depth] if depth < len(route.picks) else Pick("")
        if isinstance(choice, code.Choose):
            return manual.value_documentation(game, choice.type.name, str(word)) if choice.type.kind == "enum" else ""
        if isinstance(choice, code.May):
            return "Leave this out."
        return manual.move_documentation(game, route.move.name)
