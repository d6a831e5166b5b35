"""Which engine runs, on how many cores, and from which cache."""

import pickle
import shutil

import pytest

import _rulespec
import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines import cache
from _rulespec.engines.native.llvm import machine

TOTALS = ("games", "wins", "draws", "unfinished", "mean_turns")


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Gives the test an empty cache, and a list that grows with each job compiled."""
    done, compile_object = [], machine.compile_object
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(machine, "compile_object", lambda *asked: done.append(asked) or compile_object(*asked))
    return done


def totals(result):
    return {key: result.json[key] for key in TOTALS}


def test_a_seed_gives_the_same_totals_on_any_number_of_cores(run):
    one, three, other_seed = (
        totals(run("simulate", "pig", "--games", 20_000, "--json", *more))
        for more in (("--jobs", 1), ("--jobs", 3), ("--seed", 1))
    )
    assert one == three != other_seed
    assert one["games"] == sum(one["wins"].values()) == 20_000


def test_games_that_are_cut_off_are_unfinished(run):
    found = run("simulate", "hex", "--games", 50, "--max-turns", 7, "--engine", "native", "--json")
    assert totals(found) == {
        "games": 50,
        "wins": {"black": 0, "white": 0},
        "draws": 0,
        "unfinished": 50,
        "mean_turns": 7,
    }


def test_auto_compiles_only_for_a_long_job(run, compilations):
    assert run("simulate", "hex", "--games", 20, "--json").json["engine"] == "core"
    assert run("perft", "hex", 2).out == "14520\n"
    assert compilations == []
    assert run("simulate", "hex", "--games", 2000, "--json").json["engine"] == "native"
    assert run("perft", "hex", 4).out == f"{121 * 120 * 119 * 118}\n"
    assert len(compilations) == 2


def test_the_cache_is_by_rules_and_options(run, write, compilations):
    def compilations_after(text, *settings):
        assert run("simulate", write(text), "--games", 1, "--engine", "native", *settings).status == 0
        return len(compilations)

    variant = 'game "Mine" extends "hex"\n'
    assert compilations_after(variant) == compilations_after(variant) == 1
    assert compilations_after(variant, "--set", "size=5") == 2
    assert compilations_after(variant + "end early when turns == 3") == 3


@pytest.mark.parametrize(
    "source",
    [
        "rulespec/syntax/grammar.lark",
        "rulespec/program/chance.py",
        "rulespec/program/new.py",
        "_rulespec/engines/simulator.py",
        "_rulespec/engines/new/new.py",
        "_rulespec/players/kernels/prover.py",
    ],
)
def test_the_cache_notices_a_changed_or_new_source(source, compilations, monkeypatch, tmp_path):
    for package in (rulespec, _rulespec):
        copy = shutil.copytree(*package.__path__, tmp_path / package.__name__, ignore=shutil.ignore_patterns("*.pyc"))
        monkeypatch.setattr(package, "__path__", [str(copy)])
    monkeypatch.setattr(cache, "compiler_stamp", cache.compiler_stamp.__wrapped__)
    assert cache.cached("native", "key", lambda: b"old") == cache.cached("native", "key", lambda: b"again") == b"old"

    path = tmp_path / source
    path.parent.mkdir(exist_ok=True)
    assert path.exists() != ("new" in source)
    # The size stays the same, so only the content tells.
    path.write_bytes(path.read_bytes().swapcase() if path.exists() else b"")
    assert cache.cached("native", "key", lambda: b"new") == b"new"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"?"])
def test_a_damaged_cache_is_rebuilt(run, tmp_path, compilations, damage):
    arguments = "simulate", "tic_tac_toe", "--engine", "native", "--json"
    first = totals(run(*arguments))
    [entry] = (tmp_path / "native").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert totals(run(*arguments)) == totals(run(*arguments)) == first
    assert len(compilations) == 2


def test_a_cache_that_cannot_be_written_is_done_without(run, tmp_path, compilations):
    (tmp_path / "native").write_text("a file is in the way")
    assert run("perft", "tic_tac_toe", 9, "--engine", "native").out == "127872\n"


def test_where_machine_code_cannot_run(run, monkeypatch):
    def refuse():
        raise OSError("cannot allocate executable memory")

    monkeypatch.setattr(machine, "identity", refuse)
    automatic = run("simulate", "tic_tac_toe", "--games", 4000, "--json")
    assert (automatic.status, automatic.json["engine"], automatic.json["games"]) == (0, "core", 4000)
    assert automatic.err.startswith("note: machine code cannot run here: cannot allocate executable memory")
    insisted = run("simulate", "tic_tac_toe", "--engine", "native")
    assert (insisted.status, insisted.err[:35]) == (1, "error: machine code cannot run here")


def test_states_of_both_engines_are_equal_and_pickle():
    plain, native = (rulespec.load("tic_tac_toe", engine=name).start().play("b2") for name in ("core", "native"))
    assert plain == native == pickle.loads(pickle.dumps(native))
    assert rules_of(native.game).engine.handed_back == 0
    with pytest.raises(ValueError, match='"auto", "core" or "native"'):
        rulespec.load("tic_tac_toe", engine="quick")
