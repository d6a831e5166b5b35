"""The report of a test, as text and as JSON."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from _rulespec import shell
from _rulespec.model import Position
from _rulespec.model.rules import settings, written
from _rulespec.model.scene import referee_scene
from _rulespec.model.tracing import trace_lines
from _rulespec.render import plain_text
from _rulespec.render.columns import aligned
from _rulespec.testing.coverage import SORTS, Undecided
from _rulespec.testing.examples import FailedExample
from _rulespec.testing.laws.endings import first_visit
from _rulespec.testing.runner import Failure, Report
from _rulespec.testing.search.tree import NO_GAME, Case, TreeNode
from rulespec.diagnostics import Diagnostic, Span, counted, listed, printable, shortened
from rulespec.program.game import OptionValue

STEPS_IN_A_LINE = 12
MOST_SITES = 25
Fields = dict[str, Any]
CLOCK_NOTE = "note: these rules are slow, so the clock cut the search short; the same seed may go otherwise"


def report_text(report: Report) -> str:
    blocks = [block for example in report.failed_examples for block in _failed_example(example)]
    for _, alike in itertools.groupby(report.failures, lambda failure: id(failure.node)):
        failures = list(alike)
        blocks += [explained(failure.fault.diagnostic, failure.fault.facts) for failure in failures]
        blocks += _counterexample(failures[0])
    for warning in report.warnings:
        from _rulespec.testing.unplayed import unplayed_text

        blocks += unplayed_text(warning)
    # A search stops at a failure, so what it had not come to says nothing.
    blocks += [_notes(report), [*_coverage(report), *_doubts(report)] if report.ok else [], [_summary(report)]]
    return paragraphs(blocks)


def paragraphs(blocks: list[list[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def explained(diagnostic: Diagnostic, facts: Mapping[str, str]) -> list[str]:
    return [*str(diagnostic).split("\n"), *(f"   {label}: {value}" for label, value in facts.items())]


def place(span: Span) -> str:
    return f"{os.path.basename(span.source.name)}:{span.line}"


def conditions(node: TreeNode) -> str:
    """Says what must be set for this game to go as it did."""
    words = settings(node.start.options)
    if node.arena.has_chance(node.path()[0]):
        words.append(f"seed {node.start.seed}")
    return f", with {listed(words)}" if words else ""


def drawn(position: Position) -> list[str]:
    return plain_text.draw(referee_scene(position))


def steps_taken(node: TreeNode, verb: str, is_shortest: bool = False) -> list[str]:
    if not node.depth:
        return [f"{verb} at the start{conditions(node)}."]
    remark = " (no shorter game does)" if is_shortest else ""
    heading = f"{verb} after {counted(node.depth, 'step')}{conditions(node)}{remark}:"
    return plain_text.wrapped(heading, " ".join(node.case().steps))


def _failed_example(failed: FailedExample) -> list[list[str]]:
    lines = explained(failed.diagnostic, failed.parts)
    lines[0] = f'error: the example "{failed.example.title}" fails: {failed.diagnostic.message}'
    if not failed.position:
        return [lines]
    return [lines, plain_text.indented(drawn(failed.position))]


def _counterexample(failure: Failure) -> list[list[str]]:
    node = failure.node
    if node is None:
        return []
    verb = "It still fails" if failure.is_remembered else "It fails"
    blocks = [steps_taken(node, verb, failure.is_shortest)]
    blocks.append(plain_text.indented(plain_text.side_by_side(_panels(node, failure.fault.kind == "invariant"))))
    if node.parent and failure.fault.kind in ("invariant", "error") and not failure.fault.in_steps:
        blocks.append(trace_lines(node.parent.position, node.parent.steps()[node.step]))
    blocks.append(["To keep it as an example, paste this into the rule file:"])
    blocks.append(_example_block(failure, node.case()))
    if failure.record:
        blocks.append([f"To open it: rulespec play --resume {shell.quoted_path(failure.record)}"])
    return blocks


def _panels(node: TreeNode, whole_turn: bool) -> list[tuple[str, list[str]]]:
    before = node.parent
    while whole_turn and before and before.parent and before.position.is_in_turn:
        before = before.parent
    steps = " ".join(node.case().steps[before.depth :]) if before else ""
    panels = [(f"before {shortened(steps)}", drawn(before.position))] if before else []
    if node.reached:
        panels.append(("after" if before else "the start", drawn(node.reached)))
    return panels


def _example_block(failure: Failure, case: Case) -> list[str]:
    titles = {"invariant": f"{failure.fault.name} holds", "stuck": "play goes on", "leak": "no secret is given away"}
    title = titles.get(failure.fault.kind, "nothing goes wrong")
    options = f" with {', '.join(settings(case.options))}" if case.options else ""
    # In an example a space ends a step, and a comma may stand for one.
    steps = [",".join(step.split()) for step in case.steps]
    lines = [f"seed {case.seed}"] if case.seed or not steps else []
    lines += [f'moves "{" ".join(steps[at : at + STEPS_IN_A_LINE])}"' for at in range(0, len(steps), STEPS_IN_A_LINE)]
    return [f'example "{title}"{options}:', *(f"    {line}" for line in lines)]


def _cycle(last: TreeNode) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Gives the steps that lead to a position, and those that come back to it."""
    steps, first = last.case().steps, first_visit(last)
    assert first
    return steps[: first.depth], steps[first.depth :]


def _notes(report: Report) -> list[str]:
    lines = []
    if report.repetition:
        lead, cycle = (" ".join(steps) for steps in _cycle(report.repetition))
        how = f"{f'after {lead}' if lead else 'from the start'}, play {cycle}"
        lines += plain_text.wrapped("note:", f"a state can repeat{conditions(report.repetition)}: {how}")
    if report.ok and report.unfinished == report.games:
        lines.append("note: no game was played to its end; they are too long, or end only with skill")
    if report.stopped_by_clock:
        lines.append(CLOCK_NOTE)
    return lines


def _coverage(report: Report) -> list[str]:
    counts = []
    for sort in SORTS:
        if sites := [site for site in report.worth.sites if site.sort == sort]:
            noun = sort if len(sites) == 1 else "branches" if sort == "branch" else f"{sort}s"
            counts.append(f"{sum(site.ran for site in sites)} of {len(sites)} {noun}")
    missed = [site for site in report.worth.sites if not site.ran]
    lines = aligned(("", place(site.span), shortened(site.description, 80)) for site in missed)
    if len(lines) > MOST_SITES:
        lines[MOST_SITES:] = [f"  and {len(lines) - MOST_SITES} more, which --json lists"]
    return [f"Ran {listed(counts)}.{' Never ran:' if missed else ''}", *lines] if counts else []


def _doubts(report: Report) -> list[str]:
    """Says where a pass shows little."""
    worth, lines = report.worth, []
    if worth.undecided:
        rows = [("", place(each.case or each.invariant.span), _never_decided(each)) for each in worth.undecided]
        lines += ["Never put to the test:", *aligned(rows[:MOST_SITES])]
    return lines + hardly_tried_lines(worth.hardly_tried)


def hardly_tried_lines(scant: Mapping[str, Sequence[OptionValue]]) -> list[str]:
    return [f"Hardly tried: {option_values(scant)}. To test one, use --set."] if scant else []


def option_values(options: Mapping[str, Sequence[OptionValue]]) -> str:
    return shortened("; ".join(f"{name} = {_runs(values)}" for name, values in options.items()), 300)


def _never_decided(undecided: Undecided) -> str:
    name, case = undecided.invariant.name, undecided.case
    if not case:
        return f"`{name}` was never checked"
    return f"`{name}` never held only because `{shortened(' '.join(case.text.split()), 80)}`"


def _runs(values: Sequence[OptionValue]) -> str:
    """Writes values as a rule file would, with each run of numbers as a range."""
    if any(type(value) is not int for value in values):
        return ", ".join(map(written, values))
    runs = (list(run) for _, run in itertools.groupby(enumerate(values), lambda pair: int(pair[1]) - pair[0]))
    return ", ".join(f"{run[0][1]}..{run[-1][1]}" if run[1:] else str(run[0][1]) for run in runs)


def _summary(report: Report) -> str:
    program, failures = report.rules.program, len(report.failures) + len(report.failed_examples)
    choices = f", {report.option_choices} choices of options" if report.option_choices > 1 else ""
    unfinished = f", {report.unfinished:,} unfinished" if report.unfinished else ""
    games = f"{counted(report.games, 'game')} ({counted(report.steps, 'step')}{choices}{unfinished})"
    if report.worth.is_exhaustive:
        games += ", and every other game in machine code"
    elif report.native_games or report.guided_games:
        games += f", and in machine code {report.native_games:,} random games and {report.guided_games:,} guided tries"
    checked = f"{counted(len(program.examples), 'example')}, {counted(len(program.invariants), 'invariant')}"
    verdict = counted(failures, "failure") if failures else "ok so far" if report.interrupted else "ok"
    return f"{report.rules.title}: {verdict}. {checked}{f', {games}' if report.games else ''}."


def failure_fields(game: str, kind: str, diagnostic: Diagnostic, case: Case = NO_GAME, **known: object) -> Fields:
    """Gives a failure as JSON, in which every one has every key."""
    place = {"file": diagnostic.file, "line": diagnostic.line, "message": diagnostic.message}
    return {"game": game, "kind": kind, "name": None, **place, "values": {}, **case.fields(), "record": None, **known}


def failures_json(report: Report) -> Iterator[Fields]:
    rules = report.rules
    for failed in report.failed_examples:
        example, at = failed.example, failed.position
        case = Case(at.rules.options, example.seed, at.history) if at else Case(example.options, example.seed)
        diagnostic = Diagnostic(failed.diagnostic.message, example.span)
        yield failure_fields(rules.name, "example", diagnostic, case, name=example.title, values=failed.parts)
    for failure in report.failures:
        fault, node = failure.fault, failure.node
        case = node.case() if node else NO_GAME
        options = {**(node.rules if node else rules).options, **case.options}
        details = {"name": fault.name, "values": dict(fault.facts), "record": failure.record and str(failure.record)}
        yield failure_fields(rules.name, fault.kind, fault.diagnostic, case, options=options, **details)


def summary_json(report: Report) -> Fields:
    cycle = None
    if last := report.repetition:
        lead, steps = _cycle(last)
        cycle = {"options": last.rules.options, "seed": last.start.seed, "steps": list(lead), "cycle": list(steps)}
    never_ran = [
        {"kind": site.sort, "file": site.span.source.name, "line": site.span.line, "text": site.description}
        for site in report.worth.sites
        if not site.ran
    ]
    played = {"played": report.games, "played_natively": report.native_games, "unfinished": report.unfinished}
    played["guided"] = report.guided_games
    undecided = [
        {"name": each.invariant.name, "file": span.source.name, "line": span.line, "case": each.case and span.text}
        for each in report.worth.undecided
        for span in [each.case or each.invariant.span]
    ]
    worth = {"never_ran": never_ran, "undecided": undecided, "hardly_tried": report.worth.hardly_tried}
    return {"game": report.rules.name, "ok": report.ok, **played, "repetition": cycle, **worth}


def warnings_json(report: Report) -> Iterator[Fields]:
    for warning in report.warnings:
        from _rulespec.testing.unplayed import unplayed_json

        yield unplayed_json(warning)
