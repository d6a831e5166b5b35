"""The report of a comparison, as text and as JSON."""

from typing import Any

import attrs

from _rulespec.analysis.estimates import Estimate
from _rulespec.model import Position
from _rulespec.model.contrast import contrasted
from _rulespec.model.scene import marked
from _rulespec.model.state_diff import BOOKKEEPING, PLAY, first_terms
from _rulespec.render import plain_text
from _rulespec.render.columns import aligned
from _rulespec.testing.diff.comparison import SIDES
from _rulespec.testing.diff.differences import Differences, Search
from _rulespec.testing.diff.samples import Sample
from _rulespec.testing.reports import CLOCK_NOTE, hardly_tried_lines, option_values, paragraphs, steps_taken
from _rulespec.testing.search.shrinker import Shrunk
from _rulespec.testing.search.tree import NO_GAME, TreeNode
from rulespec.diagnostics import counted, shortened


def differences_text(found: Differences, old_name: str, new_name: str) -> str:
    blocks, search = [[f"old: {old_name}", f"new: {new_name}"]], found.search
    if search.shortest:
        blocks += _parting(search.shortest, "They differ")
        if (kind := search.shortest.fault.kind) != PLAY:
            others = "play or in the scores" if kind == BOOKKEEPING else "play"
            blocks.append([f"No difference in {others} showed in {_played(search)}."])
    elif found.old.program.fingerprint == found.new.program.fingerprint:
        blocks.append(["No difference: the two have the same text."])
    elif found.proved:
        given = f" with {option_values(found.options)}" if found.options else ""
        blocks.append([f"No difference: the two are proved to play alike in every game{given}."])
    else:
        blocks.append([f"No difference showed in {_played(search)}. A rare one may still exist."])
        blocks[-1] += hardly_tried_lines(search.hardly_tried)
    if (second := found.without_new_steps) and second.shortest:
        blocks += _parting(second.shortest, "Without the new steps, they still differ")
    elif second:
        blocks.append([f"Without the new steps, play and scores were alike in {_played(second)}."])
    if found.broken_examples:
        lines = [f'  "{title}": {shortened(reason, 120)}' for title, reason in found.broken_examples]
        blocks.append(["Old examples that no longer hold:", *lines])
    if found.samples:
        blocks.append(_shifts(*found.samples))
    return paragraphs([*blocks, [CLOCK_NOTE] if search.stopped_by_clock else []])


def _played(search: Search) -> str:
    return f"{counted(search.games, 'game')} ({counted(search.steps, 'step')})"


def _parting(shortest: Shrunk, verb: str) -> list[list[str]]:
    node, fault = shortest.node, shortest.fault
    lines = steps_taken(node, verb, shortest.is_shortest)
    lines += [f"{fault.diagnostic.message[0].upper()}{fault.diagnostic.message[1:]}."]
    lines += [f"  {label}: {value}" for label, value in fault.facts.items()]
    return [lines, plain_text.indented(plain_text.side_by_side(_panels(node)))]


def _panels(node: TreeNode) -> list[tuple[str, list[str]]]:
    """Draws both sides. One that could not take the last step is drawn as it was before."""
    before, shown = node.parent, {}
    earlier = (before.reached, before.beside) if before else (None, None)
    for side, now, then in zip(SIDES, (node.reached, node.beside), earlier, strict=True):
        if position := now or then:
            shown[f"{side}, {'after' if now else 'before'} {node.step}" if before else side] = position
    others, are_level = reversed(shown.values()), bool(node.reached and node.beside)
    return [(title, _drawn(position, next(others), are_level)) for title, position in shown.items()]


def _drawn(position: Position, other: Position, are_level: bool) -> list[str]:
    """Draws one side, and marks what differs from the other. They `are_level` if both took the same steps."""
    scene, grid = contrasted(position, other), position.rules.topology.grid
    standing = marked(position.standing, are_level and position.standing != other.standing)
    # Before the pieces are laid out, as in a draft, two empty boards would tell nothing.
    is_bare = not (position.filled | other.filled) & grid.cells and grid.cells == other.rules.topology.grid.cells
    lines = plain_text.draw(attrs.evolve(scene, standing=standing), with_board=not (is_bare and scene.variables))
    if position.over and (position.rules.program.score or other.rules.program.score):
        lines.append(f"score: {_scores(position, other)}")
    return lines


def _scores(position: Position, other: Position) -> str:
    ours, theirs = first_terms(position), first_terms(other) or {}
    if not ours:
        return marked("an error" if ours is None else "none")
    return ", ".join(f"{who} {marked(str(n), other.over and n != theirs.get(who))}" for who, n in ours.items())


def _shifts(old: Sample, new: Sample) -> list[str]:
    shares, means = old.shares | new.shares, old.means | new.means

    def text(label: str, estimate: Estimate | None, sign: str = "") -> str:
        scale, unit = (100, "%") if label in shares else (1, "")
        return f"{estimate.value * scale:{sign}z.1f}{unit} ± {estimate.margin * scale:.1f}" if estimate else "-"

    rows, remarks = [["", "old", "new", "shift"]], [""]
    for label in sorted(shares | means, key=lambda label: (label in means, " " not in label)):
        before, after = old.measures.get(label), new.measures.get(label)
        shift = after.less(before) if before and after else None
        if label != "unfinished" or any(each and each.value for each in (before, after)):
            is_plain = shift and abs(shift.value) > max(shift.margin, 0.0005 if label in shares else 0.05)
            remarks.append(" *" if is_plain else "")
            rows.append([label, text(label, before), text(label, after), text(label, shift, "+")])
    heading = f"Random play, {old.games:,} old games and {new.games:,} new, with 95% intervals (* is beyond chance):"
    return [heading, *(f"  {row}{mark}" for row, mark in zip(aligned(rows, "   ", (1, 2, 3)), remarks, strict=True))]


def differences_json(found: Differences) -> dict[str, Any]:
    shortest = found.search.shortest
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
    verdict = {"same": found.same, "proved": found.proved, "games": found.search.games}
    return {**verdict, **game, "broken_examples": examples, "random_play": random_play}
