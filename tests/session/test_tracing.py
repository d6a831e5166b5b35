import random

import pytest

from _rulespec.engines.plain.tracer import Tracer
from _rulespec.model import Position
from _rulespec.model.notation.step_reader import played
from _rulespec.model.rules import load_rules
from _rulespec.model.tracing import trace_lines
from _rulespec.session.evaluation import SecretError
from _rulespec.session.tracing import trace

COUNTING = """\
game "Counting"
players ann, bob
var total = 0
rule add(n):
    if n == 1: set total = total + 1
    elif n == 2:
        set total = total + 2
    else:
        set total = total + 6 / (5 - n)
move count:
    choose most in 1..6
    for n in 1..most:
        do add(n)
move spin:
    while total >= 0: set total = 1
end never when total < 0: draw
end big when total > 5: me loses
end risky when 1 / (total - 12) == 9: draw
end bigger when total > 9: me wins
"""
CARDS = """\
game "Cards"
players ann, bob
zone deck holds 4
neutral piece card(value = 0)
var total = 0
setup:
    for v in 1..4: place card(value = v) in deck
    hide deck
    shuffle deck
move peek:
    let worth = deck1.value
    set total = 0
    choose bid in 1..2
    if worth > 2: set total = 0
move show_card:
    reveal deck1
    if deck1.value > 2: set total = 1
end done when turns == 9
"""


@pytest.fixture
def rules_of(tmp_path):
    def load(text):
        (tmp_path / "g.game").write_text(text, encoding="utf-8")
        return load_rules(tmp_path / "g.game")

    return load


def traced(position, text):
    return trace_lines(position, position.steps_by_text()[text])


def test_loops_are_folded_and_the_ends_are_told(rules_of):
    assert traced(Position.start(rules_of(COUNTING)), "4") == [
        "`4` runs these lines:",
        "  g.game:10 | move count",
        "         11 |   choose most in 1..6  # 4",
        "         12 |   for n in 1..most  # 4 rounds",
        "         13 |     do add(n)  # 4 times",
        "          5 |       if n == 1  # yes once, no 3 times",
        "          5 |         set total = total + 1",
        "          6 |       elif n == 2  # yes once, no 2 times",
        "          7 |         set total = total + 2",
        "            |       else",
        "          9 |         set total = total + 6 / (5 - n)  # 2 times",
        "         16 | end never when total < 0: draw  # no",
        "         17 | end big when total > 5: me loses  # fires",
        "         19 | end bigger when total > 9: me wins  # also holds",
        "`big` fired ahead of `bigger`, which also holds.",
    ]


def test_a_step_that_breaks_down_is_traced_as_far_as_the_error(rules_of):
    lines = traced(Position.start(rules_of(COUNTING)), "6")
    assert lines[3].endswith("# 5 rounds so far")
    assert lines[-1].startswith("The rules break down at g.game:9: ")


def test_an_endless_loop_is_cut_short(rules_of, monkeypatch):
    monkeypatch.setattr("_rulespec.engines.plain.tracer.MOST_READINGS", 50)
    monkeypatch.setattr("rulespec.limits.ROUNDS", 100)
    *_, cut, error = traced(Position.start(rules_of(COUNTING)), "spin")
    assert "too long to follow" in cut
    assert "break down at g.game:15" in error


@pytest.mark.parametrize("game", ["expansao", "draughts", "pig", "pocket_cats", "crazy_eights"])
def test_the_twin_plays_as_the_program_does_and_a_report_stays_short(game):
    rules, chance = load_rules(game), random.Random(0)
    tracer, position = Tracer(rules.spec, {}, rules.program), Position.start(rules)
    while not position.over and len(position.history) < 50:
        step = chance.choice(position.legal_steps())
        before, position = position, position.after(step)
        assert tracer.play(before.data, step.candidate)[1] == tracer.translated(position.data)
        assert len(trace_lines(before, step)) <= 15


def told(line, text, referee=False):
    try:
        return trace(line[-1], line[-1].steps_by_text()[text], "ann", referee)
    except SecretError as error:
        return str(error)


@pytest.mark.parametrize("steps", [["show_card"], ["peek", "1"]], ids=" ".join)
def test_a_trace_is_the_same_whatever_is_hidden(rules_of, steps):
    rules, traces, true_traces = rules_of(CARDS), set(), set()
    for seed in range(4):
        line = [Position.start(rules, seed)]
        line += [played(line[0], text) for text in steps[:-1]]
        traces.add(told(line, steps[-1]))
        true_traces.add(told(line, steps[-1], referee=True))
    assert (len(traces), len(true_traces)) == (1, 2)
    assert "--referee" in traces.pop()


def test_what_a_step_has_uncovered_is_told(rules_of):
    start = Position.start(rules_of(CARDS))
    step = start.steps_by_text()["show_card"]
    assert trace(start, step, "ann", False, start.after(step)) == told([start], "show_card", referee=True)


def test_the_command(run):
    out = run(
        "play pocket_cats --players human --set mode=beginner --seed 1", "trace", "trace a1 a2", "trace a1", "moves a1"
    )
    assert "no step has been played" in out
    assert "`trace` takes one step, such as `a1`" in out
    assert "The rest depends on chance, or on what first has not seen" in out
    assert "peeked" not in out
    assert "peeked" in run("play kuhn_poker --players human --referee", "trace bet", "bet", "call")
