"""Finds the line of the rules that forbids a move, by following its typed choices through the graph."""

import functools
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from _rulespec.engines.plain.runtime import Refused, Settled
from _rulespec.model.notation import step_reader
from _rulespec.model.observation import observed_by
from _rulespec.model.position import Position
from rulespec.diagnostics import Span, listed, quote, shortened
from rulespec.errors import RulesError
from rulespec.lowering.flow import closes_step
from rulespec.lowering.statements import procedure
from rulespec.program import code, types
from rulespec.program.graph import Branch, Enter, Leave
from rulespec.program.masks import members
from rulespec.program.notation import NONE, write_value, write_wording
from rulespec.program.schema import Draft
from rulespec.program.slots import CURRENT_MOVE, FILLED, RESTING_AT

MOST_NODES = 50_000
MOST_REASONS = 3
MOST_OPTIONS = 12
_SEPARATORS = re.compile(r"(?:[\s,:>→]|-(?![0-9])|x(?=[a-z]?[0-9]))*")


class Objection(NamedTuple):
    """What stands in a move's way. `progress` ranks them: the furthest is likely what the player meant."""

    progress: tuple[int, float]
    move: str
    reason: str
    span: Span


class Walk(NamedTuple):
    """One way through the graph.

    `rest` is the text that no choice has taken yet. `doubt` is an objection that counts if the step is written so.
    """

    node: int
    data: Draft
    rest: str
    passed: float = 0
    has_acted: bool = False
    has_guessed: bool = False
    doubt: Objection | None = None


def explain(position: Position, typed: str, referee: bool = False) -> str:
    """Says why a text is not legal. Unless for a referee, it uses only what the asked player knows."""
    rules, quoted = position.rules, f"`{shortened(typed)}`"
    if position.player is None:
        end = rules.program.ends.get(position.ending or "")
        return "\n".join([f"{quoted} cannot be played: the game is over.", *(quote(end) if end else ())])
    observation = observed_by(position, position.player)
    beginnings = step_reader.first_steps(position, typed)
    if any(not rest for _, rest in beginnings):
        return f"{quoted} is legal."
    known = position if referee else observation.sample(random.Random(0))
    for step, rest in beginnings:
        after = step_reader.played(known, step.text)
        if after.is_in_turn and after.player == position.player:
            if not referee and (not observation.is_whole or position.is_together or rules.program.chance_in_play):
                return f"`{step}` is legal. What may follow it is known only once it is played."
            return f"After `{step}`: {explain(after, rest, referee)}"
    grid = rules.program.components.grid
    cells = re.findall(r"[a-z][0-9]+", typed.lower()) if re.fullmatch(r"(\W*[a-z][0-9]+)+", typed.lower()) else []
    if grid.size and (
        outside := next((cell for cell in cells if cell not in rules.topology.known(position.asked)), None)
    ):
        return f"{quoted} is not legal.\n{outside} is off the board: {grid.extent}"
    objections = _Tracer(known, step_reader.tidied(typed)[: step_reader.LONGEST_TEXT]).objections()
    lines = [f"{quoted} is not legal."]
    for objection in objections[:MOST_REASONS]:
        lines += [f"{objection.move}: {objection.reason}", *quote(objection.span)[:3:2]]
    return "\n".join(lines)


class _Tracer:
    def __init__(self, position: Position, text: str) -> None:
        self.position, self.text = position, text
        self.engine, self.program = position.rules.plain_engine, position.rules.program
        self.me = position.asked
        self.budget = MOST_NODES
        self.move, self.span = position.legal_steps()[0].name, position.asking_at
        self.by_label, self.names = False, step_reader.names_in(position)

    def objections(self) -> list[Objection]:
        """Finds what stops each of the moves that the text gets furthest in."""
        index = self.position.data[RESTING_AT]
        node = self.engine.nodes[index]
        if not isinstance(node.action, code.Turn):
            return [self._furthest(Walk(index, list(self.position.data), _after(self.move, self.text) or self.text))]
        found = []
        for number, rule in enumerate(self.program.moves):
            self.move, self.span = rule.name, rule.span
            rest = _after(rule.name, self.text)
            data = list(self.position.data)
            data[CURRENT_MOVE] = number
            if number in node.action.moves:
                start = node.targets[node.action.moves.index(number)]
                found.append(self._furthest(Walk(start, data, self.text if rest is None else rest)))
            elif rest is not None:
                found.append(self._objection(Walk(index, data, ""), "this turn does not offer it", node.action.span))
        best = max(objection.progress[0] for objection in found)
        nearest = [objection for objection in found if objection.progress[0] == best]
        # A move that fails before any choice, and that the text does not name, is not the one that was meant.
        return [objection for objection in nearest if best or objection.progress[1] >= 0] or nearest

    def _furthest(self, start: Walk) -> Objection:
        found = [self._objection(start._replace(passed=-1), "no step of it is written so", self.span)]
        has_labels = any(not label.of_choice for label in self.program.labels)
        for by_label in (False, True) if has_labels else (False,):
            self.by_label = by_label
            waiting = [start._replace(data=list(start.data))]
            while waiting and self.budget > 0:
                self.budget -= 1
                walk = waiting.pop()
                try:
                    onward = list(self._advance(walk))
                except RulesError:
                    # A choice that the rules never offer may well make them fail.
                    continue
                found += [each for each in onward if isinstance(each, Objection) and not self._is_a_guess(walk)]
                waiting += [each for each in reversed(onward) if isinstance(each, Walk)]
        return max(found, key=lambda objection: objection.progress)

    def _is_a_guess(self, walk: Walk) -> bool:
        """Tells whether a walk counts only if the text turns out to be its step."""
        return bool((self.by_label or walk.doubt) and walk.rest)

    def _objection(self, walk: Walk, reason: str, span: Span) -> Objection:
        return Objection((len(self.text) - len(walk.rest), walk.passed), self.move, reason, span)

    def _value(self, expression: code.Expr, walk: Walk) -> Any:
        return self.engine.evaluate(_function(expression, self.span), tuple(walk.data))

    def _advance(self, walk: Walk) -> Iterator[Walk | Objection]:
        node, slots = self.engine.nodes[walk.node], self.program.graph.slots
        action = node.action
        is_asking = isinstance(action, code.Choose | code.May)
        if walk.doubt and not walk.rest:
            yield walk.doubt._replace(progress=(len(self.text), walk.passed))
            return
        if action is None or isinstance(action, code.Turn) or (is_asking and walk.has_acted):
            yield self._whole(walk)
            return
        onward = walk._replace(node=node.targets[0])
        match action:
            case code.Choose(is_silent=True):
                yield from self._choose_a_set(action, onward)
            case code.Label(choice=code.Choose(type=types.Type(member=types.Type() as member))) if not self.by_label:
                group = tuple(self.names(member, each) for each in members(self._value(action.values[0], walk)))
                rest = step_reader.after_group(walk.rest, group or ((NONE,),))
                # If text is left and nothing more is asked, it is the set that is wrong.
                if rest is not None and (not rest or self.engine.nodes[onward.node].continues):
                    yield onward._replace(rest=rest, passed=walk.passed + 1)
            case code.Choose():
                yield from self._choose(action, onward)
            case code.May():
                rest = _after("yes", walk.rest)
                yield onward._replace(data=list(walk.data), rest=walk.rest if rest is None else rest)
            case code.Label():
                is_named = not action.of_choice and step_reader.tidied(self._written(action, walk)) == walk.rest
                yield onward._replace(rest="") if is_named else onward
            case Branch():
                yield walk._replace(node=node.targets[not self._value(action.condition, walk)])
            case Enter():
                for var, argument in action.arguments:
                    walk.data[slots[var]] = self._value(argument, walk)
                walk.data[slots[action.return_address]] = node.targets[1]
                yield onward
            case Leave():
                yield walk._replace(node=walk.data[slots[action.return_address]])
            case _:
                yield from self._perform(action, onward)

    def _perform(self, statement: code.Statement, walk: Walk) -> Iterator[Walk | Objection]:
        try:
            self.engine.try_out(_procedure(statement), walk.data)
        except Refused as refusal:
            yield (objection := self._objection(_further(walk), "this `require` fails", refusal.args[0]))
            if not walk.passed and walk.rest:
                yield walk._replace(doubt=walk.doubt or objection)
        except Settled:
            yield self._whole(walk)
        else:
            yield walk._replace(has_acted=walk.has_acted or (closes_step(statement) and walk.passed > 0))

    def _choose_a_set(self, part: code.Choose, walk: Walk) -> Iterator[Walk | Objection]:
        """Tries every number by which the engines pick a set. The label after them reads the text."""
        name = self.program.graph.nodes[walk.node]
        while not isinstance(name.action, code.Label):
            name = self.program.graph.nodes[name.targets[0]]
        assert name.action.choice
        reason = f"that is not one of the sets that `{name.action.choice.var.name}` can be"
        yield self._objection(walk._replace(passed=walk.passed + 0.5), reason, part.span)
        for value in self._value(part.sequence, walk)[: self.budget]:
            data = list(walk.data)
            data[self.program.graph.slots[part.var]] = value
            yield walk._replace(data=data)

    def _choose(self, choice: code.Choose, walk: Walk) -> Iterator[Walk | Objection]:
        allowed, name = list(self._value(choice.sequence, walk)), choice.var.name

        def taking(value: int, rest: str, doubt: Objection | None = walk.doubt) -> Walk:
            data = list(walk.data)
            data[self.program.graph.slots[choice.var]] = value
            return walk._replace(data=data, rest=rest, passed=walk.passed + 1, doubt=doubt)

        if self.by_label:
            yield from (taking(value, walk.rest) for value in allowed)
            others = members(walk.data[FILLED]) if choice.type == types.CELL else self._domain(choice, "")
            doubts = (value for value in others if value not in allowed and not walk.doubt)
            # Another piece may be written alike, so the refusal names no cell.
            doubt = self._objection(walk, f"that is not one of the choices for `{name}`", choice.span)
            yield from (taking(value, walk.rest, doubt) for value in doubts)
            return
        if not allowed:
            yield self._objection(walk, f"there is nothing to choose for `{name}`", choice.span)
        elif not choice.given:
            named = [self._spellings(choice, taking(value, ""))[0] for value in allowed[:MOST_OPTIONS]]
            options = listed(named + [""] * (len(allowed) - len(named)), "or", MOST_OPTIONS)
            reason = f"`{name}` is still to be chosen" if walk.has_guessed else f"`{name}` must be {options}"
            yield self._objection(walk, reason, choice.span)
        # A plain number reads only as itself, so of a long range there is no need to try the others.
        is_plain = choice.type == types.NUMBER and not choice.given and not self.program.labels
        refused = []
        for value in dict.fromkeys([*([] if is_plain else allowed), *self._domain(choice, walk.rest)]):
            aliases = self.names(choice.type, value) if choice.type.kind in types.SINGLES else ()
            for word in dict.fromkeys([*self._spellings(choice, taking(value, "")), *aliases]):
                rest = _after(word, walk.rest)
                if rest is not None and value in allowed:
                    yield taking(value, rest)
                elif rest is not None and (rest or not choice.given):
                    refused.append(word)
            if choice.given and value in allowed:
                yield taking(value, walk.rest)._replace(has_guessed=True)
        if refused:
            # The edge b3s begins as the cell b3 does.
            progress = len(self.text) - len(walk.rest), walk.passed + 0.5
            yield Objection(progress, self.move, f"`{name}` cannot be {max(refused, key=len)}", choice.span)

    def _spellings(self, choice: code.Choose, taken: Walk) -> list[str]:
        """Lists the words for the value that the walk has just taken, with the step's own first."""
        components, value = self.program.components, taken.data[self.program.graph.slots[choice.var]]
        words = [write_value(components, choice.type, value, self.me, spelled) for spelled in (True, False)]
        label = self.engine.nodes[taken.node].action
        with suppress(RulesError):
            if isinstance(label, code.Label) and label.of_choice:
                words.insert(0, self._written(label, taken))
        return list(dict.fromkeys(filter(None, words)))

    def _written(self, label: code.Label, walk: Walk) -> str:
        values = [self._value(value, walk) for value in label.values]
        return write_wording(self.program.components, label.wording, values, self.me, spelled=True).strip()

    def _domain(self, choice: code.Choose, text: str) -> list[int]:
        components = self.program.components
        if choice.type == types.NUMBER:
            return [int(number) for number in re.findall(r"^-?[0-9]{1,18}", text)]
        sizes = {"cell": components.cell_count, "player": len(components.players)}
        return list(range(sizes.get(choice.type.kind, len(components.enums.get(choice.type.name, ())))))

    def _whole(self, walk: Walk) -> Objection:
        """Explains a step that the move itself would allow."""
        walk = _further(walk)
        if walk.rest:
            return self._objection(walk, f"the step is whole before `{shortened(walk.rest)}`", self.span)
        offered = next((rule for rule in self.program.moves if rule.name == self.position.legal_steps()[0].name), None)
        if offered and offered.priority == "forced" and offered.name != self.move:
            return self._objection(walk, f"`{offered.name}` is forced, and can be played", offered.span)
        if any(rule.name == self.move and rule.priority == "fallback" for rule in self.program.moves):
            return self._objection(walk, "it is only for when no other move can be played", self.span)
        return self._objection(walk, "it is not on the way to the best whole turn", self.span)


def _further(walk: Walk) -> Walk:
    """Credits a walk with getting past its choices, unless there were none to read the text."""
    return walk._replace(passed=walk.passed + 1 if walk.passed or not walk.rest else -0.5)


def _after(word: str, text: str) -> str | None:
    """Gives what follows the word, if the text begins with it. No number is cut in two."""
    word = step_reader.tidied(word)
    rest = text.removeprefix(word)
    if not text.startswith(word) or (word[-1:].isdigit() and rest[:1].isdigit()):
        return None
    return _SEPARATORS.sub("", rest.removeprefix("-"), 1)


@functools.lru_cache(maxsize=1024)
def _function(expression: code.Expr, span: Span) -> code.Function:
    """Wraps an expression, in the same function each time, so that the engine compiles it once."""
    return code.Function((), expression, span)


@functools.lru_cache(maxsize=1024)
def _procedure(statement: code.Statement) -> code.Procedure:
    return procedure("trial", (), [statement])
