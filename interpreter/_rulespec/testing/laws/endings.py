"""The game can end."""

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.rules import Game
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec import limits
from rulespec.diagnostics import Diagnostic, Span, counted
from rulespec.errors import RulesError

NAME = "can_end"
PROOF_EFFORT = SECOND // 10
REPETITION = Fault("note", Diagnostic("a state can repeat", severity="note"))


def never_ends(game: Game) -> Fault:
    message = f"no game came to an end, even in {limits.TURNS:,} steps"
    hint = "if only skilled play ends it, show that with an example"
    return Fault("law", Diagnostic(message, _first_end(game), hint), NAME)


def _first_end(game: Game) -> Span:
    return next(iter(game._program.ends.values()), game._program.header)


class Traps:
    """A trap is a state from which every state that can follow has been seen, and none is an end."""

    def __init__(self) -> None:
        self._escaped: set[tuple[Game, Data]] = set()

    def trap_at(self, node: TreeNode) -> Fault | None:
        game, allowance = node.game, Allowance(node.arena.meter, PROOF_EFFORT)
        if game._program.chance_in_play or game._program.reads_turns:
            return None
        seen, pending = {node.key()}, [node]
        while pending and allowance:
            here = pending.pop()
            if here.over or (game, here.key()) in self._escaped:
                break
            try:
                onward = [game._engine.play(here.data, way) for way in game._engine.candidates(here.data)]
            except RulesError:
                break
            if not onward:
                break
            for data in onward:
                following = TreeNode(node.arena, game, node.start, here)
                following.data = data
                if following.key() not in seen:
                    seen.add(following.key())
                    pending.append(following)
            if not pending:
                facts = {"it goes round among": counted(len(seen), "state")}
                hint = "no `end` holds in any state that can follow"
                return Fault("law", Diagnostic("from here the game can never end", _first_end(game), hint), NAME, facts)
        self._escaped.add((game, node.key()))
        return None


def first_visit(node: TreeNode) -> TreeNode | None:
    """Where the game was in this same state before."""
    key = node.key()
    node.arena.meter.spent += 3 * node.depth
    return next((earlier for earlier in node.path()[:-1] if earlier.key() == key), None)
