"""The report of a comparison, as text and as JSON."""

from typing import Any

from _rulespec.analysis.estimates import Estimate
from _rulespec.model import Position
from _rulespec.render import plain_text
from _rulespec.render.columns import aligned
from _rulespec.testing.diff.comparison import SCORES, SIDES
from _rulespec.testing.diff.differences import LENGTH, Differences, Sample
from _rulespec.testing.reports import CLOCK_NOTE, drawn, paragraphs, steps_taken
from _rulespec.testing.search.shrinker import Shrunk
from _rulespec.testing.search.tree import NO_GAME
from rulespec.diagnostics import counted, shortened
from rulespec.errors import RulesError


def differences_text(found: Differences, old_name: str, new_name: str) -> str:
    blocks = [[f"old: {old_name}", f"new: {new_name}"]]
    if found.shortest:
        blocks += _parting(found.shortest)
    elif found.old.program.fingerprint == found.new.program.fingerprint:
        blocks.append(["No difference: the two have the same text."])
    else:
        played = f"{counted(found.games, 'game')} ({counted(found.steps, 'step')})"
        blocks.append([f"No difference showed in {played}. A rare one may still exist."])
    if found.broken_examples:
        lines = [f'  "{title}": {shortened(reason, 120)}' for title, reason in found.broken_examples]
        blocks.append(["Old examples that no longer hold:", *lines])
    if found.samples:
        blocks.append(_shifts(*found.samples))
    return paragraphs([*blocks, [CLOCK_NOTE] if found.stopped_by_clock else []])


def _parting(shortest: Shrunk) -> list[list[str]]:
    node, fault = shortest.node, shortest.fault
    lines = steps_taken(node, "They differ", shortest.is_shortest)
    lines += [f"{fault.diagnostic.message[0].upper()}{fault.diagnostic.message[1:]}."]
    lines += [f"  {label}: {value}" for label, value in fault.facts.items()]
    panels, before = [], node.parent
    earlier = (before.reached, before.beside) if before else (None, None)
    for side, now, then in zip(SIDES, (node.reached, node.beside), earlier, strict=True):
        if shown := now or then:
            title = side if not before else f"{side}, {'after' if now else 'before'} {node.step}"
            panels.append((title, [*drawn(shown), _scores(shown)] if fault.kind == SCORES else drawn(shown)))
    return [lines, plain_text.indented(plain_text.side_by_side(panels))]


def _scores(position: Position) -> str:
    try:
        scores = position.scores
    except RulesError:
        return "score: an error"
    return "score: " + ", ".join(f"{player} {terms[0] if terms else 'none'}" for player, terms in scores.items())


def _shifts(old: Sample, new: Sample) -> list[str]:
    def text(label: str, estimate: Estimate | None, sign: str = "") -> str:
        scale, unit = (1, "") if label == LENGTH else (100, "%")
        return f"{estimate.value * scale:{sign}.1f}{unit} ± {estimate.margin * scale:.1f}" if estimate else "-"

    rows, remarks = [["", "old", "new", "shift"]], [""]
    for label in sorted(old.measures | new.measures, key=lambda label: not label.endswith(" wins")):
        before, after = old.measures.get(label), new.measures.get(label)
        shift = after.less(before) if before and after else None
        if label != "unfinished" or any(each and each.value for each in (before, after)):
            remarks.append(" *" if shift and abs(shift.value) > shift.margin else "")
            rows.append([label, text(label, before), text(label, after), text(label, shift, "+")])
    heading = f"Random play, {old.games:,} old games and {new.games:,} new, with 95% intervals (* is beyond chance):"
    return [heading, *(f"  {row}{mark}" for row, mark in zip(aligned(rows, "   ", (1, 2, 3)), remarks, strict=True))]


def differences_json(found: Differences) -> dict[str, Any]:
    shortest = found.shortest
    difference, case = (shortest.fault.diagnostic.message, shortest.node.case()) if shortest else (None, NO_GAME)
    game = {"difference": difference, **case.fields()}
    random_play = found.samples and {
        side: {
            "games": sample.games,
            **{label: {"mean": each.value, "error": each.margin} for label, each in sample.measures.items()},
        }
        for side, sample in zip(SIDES, found.samples, strict=True)
    }
    examples = [{"name": title, "message": reason} for title, reason in found.broken_examples]
    return {"same": found.same, **game, "broken_examples": examples, "random_play": random_play}
