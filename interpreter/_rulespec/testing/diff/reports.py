"""The report of a comparison, as text and as JSON."""

from typing import Any

from _rulespec.analysis.estimates import Estimate
from _rulespec.render import plain_text
from _rulespec.testing.diff.comparison import SCORES, SIDES, Comparison
from _rulespec.testing.diff.differences import LENGTH, Differences, Sample
from _rulespec.testing.reports import CLOCK_NOTE, paragraphs, steps_taken
from _rulespec.testing.search.shrinker import Shrunk
from rulespec.diagnostics import counted, shortened, width_of


def differences_text(found: Differences, old_name: str, new_name: str) -> str:
    blocks = [[f"old: {old_name}", f"new: {new_name}"]]
    if found.shortest:
        blocks += _parting(found.shortest)
    elif found.old._program.fingerprint == found.new._program.fingerprint:
        blocks.append(["No difference: the two have the same text."])
    else:
        played = f"{counted(found.games, 'game')} ({counted(found.steps, 'step')})"
        blocks.append([f"No difference showed in {played}. A rare one may still exist."])
    if found.broken_examples:
        lines = [f'  "{title}": {shortened(reason, 120)}' for title, reason in found.broken_examples]
        blocks.append(["Old examples that no longer hold:", *lines])
    if found.samples:
        blocks.append(_shifts(*found.samples))
    return paragraphs([*blocks, [CLOCK_NOTE] * found.stopped_by_clock])


def _parting(shortest: Shrunk) -> list[list[str]]:
    node, fault = shortest.node, shortest.fault
    lines = steps_taken(node, "They differ", " (no shorter game does)" * shortest.is_shortest)
    lines += [f"{fault.diagnostic.message[0].upper()}{fault.diagnostic.message[1:]}."]
    lines += [f"  {label}: {value}" for label, value in fault.facts.items()]
    assert isinstance(node.arena, Comparison)
    panels, before = [], node.parent
    sides = zip(SIDES, (node.arena.old, node.arena.new), (node.data, node.beside), strict=True)
    for side, editions, data in sides:
        earlier = before and (before.data if side == "old" else before.beside)
        if shown := data or earlier:
            game = editions.get(node.start.options)
            title = side if not before else f"{side}, {'after' if data else 'before'} {node.step}"
            scores = [plain_text.scores(game, data)] if fault.kind == SCORES else []
            panels.append((title, plain_text.draw(game, shown) + scores))
    return [lines, plain_text.indented(plain_text.side_by_side(panels))]


def _shifts(old: Sample, new: Sample) -> list[str]:
    def text(label: str, estimate: Estimate | None, sign: str = "") -> str:
        scale, unit = (1, "") if label == LENGTH else (100, "%")
        return f"{estimate.value * scale:{sign}.1f}{unit} ± {estimate.margin * scale:.1f}" if estimate else "-"

    rows = [["", "old", "new", "shift", ""]]
    for label in sorted(old.measures | new.measures, key=lambda label: not label.endswith(" wins")):
        before, after = old.measures.get(label), new.measures.get(label)
        shift = after.less(before) if before and after else None
        if label != "unfinished" or any(each and each.value for each in (before, after)):
            remark = "*" if shift and abs(shift.value) > shift.margin else ""
            rows.append([label, text(label, before), text(label, after), text(label, shift, "+"), remark])
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    lines = [f"Random play, {old.games:,} old games and {new.games:,} new, with 95% intervals (* is beyond chance):"]
    for label, *figures, remark in rows:
        columns = "".join(figure.rjust(width + 3) for figure, width in zip(figures, widths[1:], strict=False))
        lines.append(f"  {label}{' ' * (widths[0] - width_of(label))}{columns} {remark}".rstrip())
    return lines


def differences_json(found: Differences) -> dict[str, Any]:
    game: dict[str, Any] = {"difference": None, "options": {}, "seed": 0, "steps": []}
    if found.shortest:
        case, message = found.shortest.node.case(), found.shortest.fault.diagnostic.message
        game = {"difference": message, "options": dict(case.options), "seed": case.seed, "steps": list(case.steps)}
    random_play = found.samples and {
        side: {
            "games": sample.games,
            **{label: {"mean": each.value, "error": each.margin} for label, each in sample.measures.items()},
        }
        for side, sample in zip(SIDES, found.samples, strict=True)
    }
    examples = [{"name": title, "message": reason} for title, reason in found.broken_examples]
    return {"same": found.same, **game, "broken_examples": examples, "random_play": random_play}
