"""A player's legal steps are the same in every state that fits their view."""

import random
from collections.abc import Iterable, Mapping

from _rulespec.engines.plain.engine import Engine
from _rulespec.engines.plain.runtime import Candidate, Data
from _rulespec.model.observation import rearranged, unseen_by
from _rulespec.model.step import Move
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec.diagnostics import Diagnostic, Span, listed
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.components import GENERATOR

SHUFFLES = 6
STEPS_NAMED = 8
HINT = "this depends on a piece that the player has not seen"


def leak_at(node: TreeNode, steps: Mapping[str, Move], shuffles: Iterable[int]) -> Fault | None:
    game, components = node.game, node.game._program.components
    unseen = unseen_by(components, node.data, node.asked).bit_count()
    for shuffle in shuffles if unseen > 1 else ():
        node.arena.meter.spent += 20 + unseen * (8 + len(components.kinds) + len(components.attributes))
        imagined = rearranged(components, node.data, node.asked, random.Random(shuffle).shuffle, node.data[GENERATOR])
        player = game.players[node.asked]
        message = f"the legal steps give away a secret to {player}"
        try:
            others = game._namer.moves(imagined)
        except RulesError as error:
            facts = {f"in a state that looks the same to {player}": error.diagnostics[0].message}
            return Fault("leak", Diagnostic(message, error.diagnostics[0].span, HINT), facts=facts, in_steps=True)
        if others.keys() != steps.keys():
            sides = {
                "legal here, but not in a state that looks the same": [step for step in steps if step not in others],
                "legal in a state that looks the same, but not here": [step for step in others if step not in steps],
            }
            facts = {label: listed(texts, most=STEPS_NAMED) for label, texts in sides.items() if texts}
            span = _culprit(game._engine, node.data, imagined)
            return Fault("leak", Diagnostic(message, span, HINT), facts=facts, in_steps=True)
    return None


def _culprit(engine: Engine, one: Data, other: Data) -> Span:
    """The `require` that refuses a step in one of the two states, or else the choice at which they part."""
    ways = engine.every_way(one), engine.every_way(other)
    suspects = []
    for own, theirs, their_state in ((ways[0], ways[1], other), (ways[1], ways[0], one)):
        shared = {way[:length] for way in theirs for length in range(2, len(way) + 1, 2)}
        for way in own:
            parting = next((at for at in range(0, len(way), 2) if way[: at + 2] not in shared), None)
            if parting is not None:
                suspects.append(((_is_forced(engine, way), parting), way, their_state))
    if not suspects:
        return engine.program.header
    (_, parting), way, their_state = max(suspects, key=lambda suspect: suspect[0])
    try:
        engine.play(their_state, way)
    except RulesError as error:
        span = error.diagnostics[0].span
        if span and span.text.startswith("require"):
            return span
    askers = [(node, engine.nodes[node].action) for node in way[parting::2]]
    choices = [node for node, action in askers if isinstance(action, code.Choose)]
    if not choices and isinstance(engine.nodes[way[0]].action, code.Turn):
        return engine.program.moves[way[1]].span
    return engine.program.span_of((choices or [way[parting]])[0])


def _is_forced(engine: Engine, way: Candidate) -> bool:
    """Such a step hides all others, which are then not to blame for going missing."""
    return isinstance(engine.nodes[way[0]].action, code.Turn) and engine.program.moves[way[1]].priority == "forced"
