"""The verdicts on a game's invariants, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from _rulespec.model import Rules
from _rulespec.model.rules import settings
from _rulespec.render import plain_text
from _rulespec.render.columns import aligned
from _rulespec.testing.proof.verdicts import BROKEN, PROVED, UNKNOWN, Verdict
from _rulespec.testing.reports import drawn, explained, paragraphs, steps_taken
from rulespec.diagnostics import counted, listed


def proof_text(rules: Rules, verdicts: Sequence[Verdict]) -> str:
    game = f"{rules.title} with {listed(settings(rules.options))}" if rules.options else rules.title
    if not verdicts:
        return paragraphs([[f"{game} has no invariant to prove; `rulespec test --suggest` proposes some."]])
    rows = [[each.name, _outcome(each)] for each in verdicts]
    counts = {kind: sum(each.verdict == kind for each in verdicts) for kind in (PROVED, BROKEN, UNKNOWN)}
    summary = listed([f"{count} {kind}" for kind, count in counts.items() if count])
    details = [block for each in verdicts for block in _details(each)]
    return paragraphs([*details, aligned(rows), [f"{game}: {counted(len(verdicts), 'invariant')}, {summary}."]])


def _outcome(verdict: Verdict) -> str:
    if verdict.node:
        return f"broken after {counted(verdict.node.depth, 'step')}"
    return f"proved {verdict.reason}" if verdict.verdict == PROVED else f"unknown: {verdict.reason}"


def _details(verdict: Verdict) -> list[list[str]]:
    if verdict.fault and verdict.node:
        fault, node = verdict.fault, verdict.node
        table = plain_text.indented(drawn(node.position))
        return [explained(fault.diagnostic, fault.facts), steps_taken(node, "It fails"), table]
    if verdict.position:
        heading = f"The proof of `{verdict.name}` stops at this position, which play may never reach:"
        return [[heading], plain_text.indented([*drawn(verdict.position), verdict.position.text()])]
    return []


def proof_fields(rules: Rules, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    def fields(verdict: Verdict) -> dict[str, Any]:
        game = verdict.node.case().fields() | {"options": dict(rules.options)} if verdict.node else {}
        return {
            "name": verdict.name,
            "verdict": verdict.verdict,
            "reason": verdict.fault.diagnostic.message if verdict.fault else verdict.reason,
            "position": verdict.position.text() if verdict.position else None,
            **dict.fromkeys(("options", "seed", "steps")),
            **game,
        }

    return {"game": rules.name, "options": dict(rules.options), "invariants": list(map(fields, verdicts))}
