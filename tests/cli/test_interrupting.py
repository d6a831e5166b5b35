"""Ctrl-C on a long run prints the results so far."""

import json

import pytest

from _rulespec.cli import common
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.testing.search.campaign import Campaign


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("command", [("simulate", "--players", "easy"), ("simulate",), ("balance",)], ids=" ".join)
def test_the_games_that_had_finished_are_reported(run, monkeypatch, command, jobs):
    finished = []

    def interrupted(pieces, *_, **__):
        finished.extend([next(pieces), next(pieces)])
        raise KeyboardInterrupt

    monkeypatch.setattr(common, "with_progress", interrupted)
    status, out, err = run(*command, "tic_tac_toe", "--games", 10**12, "--jobs", jobs, "--json")
    report = json.loads(out)
    assert (status, "interrupted" in err) == (130, True)
    assert report.get("runs", [report])[0]["games"] == sum(finished) > 0


def test_a_property_test_reports_the_games_that_it_had_played(run, monkeypatch, less_effort):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Campaign, "play_out", interrupted)
    result = run("test", "tic_tac_toe", "--games", 10**12, "--json")
    assert (result.status, result.json["games"][0]["played"] > 0) == (130, True)


def test_solve_says_how_far_it_came(run, monkeypatch):
    looks = iter(range(300))

    def interrupted(self):
        if next(looks, None) is None:
            raise KeyboardInterrupt
        return False

    monkeypatch.setattr(PlainSimulator, "is_stopped", interrupted)
    status, out, _ = run("solve", "connect_four")
    assert status == 130
    assert "unknown, since it was interrupted. Nobody can force a win within" in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "result"),
    [
        (("perft", "tic_tac_toe", 2), "a1 8\nb1 8\n"),
        (("test", "--mutate", "tic_tac_toe", "hex"), "Tic-tac-toe: the tests"),
    ],
)
def test_counts_and_mutants_so_far_are_reported(run, monkeypatch, command, result):
    def interrupted(items, *_):
        yield from (next(items), next(items))
        raise KeyboardInterrupt

    monkeypatch.setattr(common, "with_progress", interrupted)
    status, out, _ = run(*command)
    assert (status, result in out, "Hex" in out) == (130, True, False)
