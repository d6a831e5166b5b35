"""All that a player can pick, as a tree, so that the page needs to ask only to play a step."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from _rulespec.model import wording
from _rulespec.model.picks import Pick, Target
from _rulespec.model.step import Step
from _rulespec.session.picking import Picker, Route
from _rulespec.web.rooms import Json
from _rulespec.web.scenes import label_of
from rulespec.program.notation import NONE


class CellSet(str):
    """Several cells as one target. It is text, which a picker takes whole."""

    @property
    def cells(self) -> list[int]:
        return [*map(int, self.split())]


def _gathered(picks: tuple[Pick, ...]) -> Iterator[Pick]:
    for subject, run in groupby(picks, lambda pick: pick.is_one_of_several and pick.subject):
        first, *others = alike = list(run)
        if not subject:
            yield from alike
        else:
            target = CellSet(" ".join(str(pick.target) for pick in alike)) if others else first.target
            yield first._replace(target=target, is_one_of_several=False)


class SetPicker(Picker):
    """Takes each set of cells as one pick. The page lets them come in any order, which no tree has room for."""

    def _routes_of(self, step: Step) -> Iterator[Route]:
        for route in super()._routes_of(step):
            if not any(pick.is_one_of_several for pick in route.picks):
                yield route
            elif not route.is_shortcut:
                yield route._replace(picks=tuple(_gathered(route.picks)))

    def every_cell(self) -> set[int]:
        targets = {pick.target for route in self._routes for pick in route.picks}
        return super().every_cell().union(*(target.cells for target in targets if isinstance(target, CellSet)))

    def question(self) -> str:
        depth, options = len(self.picked), self.options()
        sets = [target for target in options if isinstance(target, CellSet)]
        if not sets or all(options[target][0].picks[depth].prompt for target in sets):
            return super().question()
        sizes = {len(target.cells) for target in sets} | {1 for target in options if isinstance(target, int)}
        return f"Pick {min(sizes)}{f' to {max(sizes)}' if len(sizes) > 1 else ''}, in any order."


def offer_json(picker: SetPicker) -> Json:
    """Gives all that can be picked from here on."""
    usual, options = picker.options(), picker.options(with_shortcuts=not picker.picked)
    menu, picks, sets = picker.menu(), [], []
    open_moves = Counter(routes[0].step.name for routes in usual.values())
    for target, routes in (options | usual).items():
        pick: Json = {"move": picker.names.index(routes[0].step.name)} | _sequel(picker, target)
        if isinstance(target, CellSet):
            sets.append(pick | {"cells": target.cells})
            continue
        if isinstance(target, str):
            pick |= {"label": _label(picker, target, routes, open_moves), "about": menu.get(target, "")}
        if target not in usual:
            pick["isShortcut"] = True
        picks.append(pick | {"target": target})
    return {"question": picker.question(), "picks": picks} | ({"sets": sets} if sets else {})


def _label(picker: Picker, word: str, routes: list[Route], open_moves: Counter[str]) -> str:
    """Names a word of the menu. Where several moves are still open, it says which one it would be."""
    rules, step, depth = picker.position.rules, routes[0].step, len(picker.picked)
    move = label_of(rules, step.name)
    if word == NONE and not depth and not routes[0].picks[0].subject:
        return f"{move}: {word}"
    if word == step.text and (depth >= len(routes[0].picks) or not step.parts):
        return move if open_moves[step.name] == 1 else f"{move}: {word}"
    is_mixed = depth and len(open_moves) > 1 and len({route.step.name for route in routes}) == 1
    return f"{move}: {wording.called(rules, word)}" if is_mixed else label_of(rules, word)


def _sequel(picker: SetPicker, target: Target) -> Json:
    if step := picker.completed_by(target):
        return {"step": step.text}
    picker.picked.append(target)
    try:
        return {"next": offer_json(picker)}
    finally:
        picker.picked.pop()
