"""What every command shares: the version, the list of games, exit codes and output streams."""

import os
import subprocess
import sys

import pytest

import rulespec
from _rulespec.cli import COMMANDS
from tests.strategies import LIBRARY


def test_version(run):
    assert run("--version") == (0, f"rulespec {rulespec.__version__}\n", "")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(run, command):
    status, out, _ = run(command, "--help")
    assert (status, out.split()[:3]) == (0, ["usage:", "rulespec", command])
    assert f"  {command} " in run("--help").out


def test_list_names_every_game(run):
    assert sorted(line.split()[0] for line in run("list").out.splitlines()) == LIBRARY
    assert {game["name"]: game["title"] for game in run("list", "--json").json}["expansao"] == "Expansão"


def test_list_keeps_each_group_together(run):
    groups = {game["name"]: game["group"] for game in run("list", "--json").json}
    listed = [groups[line.split()[0]] for line in run("list").out.splitlines()]
    assert listed == sorted(listed) and all(listed)
    assert groups["torus_go"] == groups["go"] != groups["chess"]


@pytest.mark.parametrize(
    ("words", "names"), [("tak", ["tak"]), ("EXPANSÃO hexagon", ["hex_expansao"]), ("marches", ["quoridor"])]
)
def test_list_searches_names_descriptions_and_credits(run, words, names):
    assert [game["name"] for game in run("list", *words.split(), "--json").json] == names


def test_list_says_when_it_finds_nothing(run):
    status, _, error = run("list", "quorridor")
    assert status == 1 and "did you mean `quoridor`" in error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "usage"),
        ("chek hex", "did you mean `check`"),
        ("--bogus", "--bogus"),
        ("list --hex", "--hex"),
        ("check", "GAME"),
        ("check hex --set size", "NAME=VALUE"),
        ("perft hex", "DEPTH"),
        ("perft hex two", "whole number"),
        ("perft hex -1", "whole number"),
        ("perft hex ²", "whole number"),
        ("perft hex +-1", "whole number"),
        ("perft hex 10001", "10,000"),
        ("simulate hex --games 0", "from 1 up"),
        ("simulate hex --seed x", "whole number"),
        ("simulate hex --players human,ai", "`human`"),
        ("simulate hex --players ai,ai,ai", "3 seats"),
        ("simulate hex --players ,", "0 seats"),
    ],
)
def test_wrong_usage_exits_with_2(run, arguments, words):
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize("command", ["check {}", "perft {} 1", "simulate {}"])
@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("expanso", "did you mean `expansao`"),
        ("hex --set size=99", "2..19"),
        ("hex --set sise=3", "did you mean `size`"),
    ],
)
def test_a_game_that_cannot_be_loaded_exits_with_1(run, command, game, words):
    arguments = command.format(game).split()
    assert run(*arguments).status == 1
    assert words in run(*arguments).err
    assert run(*arguments, "--json").json["ok"] is False


@pytest.mark.parametrize("arguments", ["check {}", "perft {} 1 --divide", "perft {} 3", "simulate {} --games 1"])
def test_a_rule_files_control_characters_never_reach_the_terminal(run, write, arguments):
    steer = "\x1b[2J\x07\x9b\u202e"
    name = write(f'game "{steer}"\nplayers red as "{steer}"\nmove go written "{steer}": require turns < 2 # {steer}')
    _, out, err = run(*arguments.format(name).split())
    assert (out + err).strip()
    assert (out + err).replace("\n", "").isprintable()


def test_a_terminal_that_knows_only_ascii_gets_no_traceback():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "rulespec", "simulate", "expansao", "--games", "1"]
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    assert (done.returncode, done.stderr, done.stdout[:6]) == (0, b"", b"Expans")


def test_a_closed_pipe_is_left_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "rulespec", "perft", "hex", "1", "--divide"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("text", "message"), [('{\n  "format": 1}', "is a saved game"), ("<!DOCTYPE html>\n<p>", "is a web page")]
)
def test_another_kind_of_file_is_named(run, write, text, message):
    status, _, err = run("check", write(text))
    assert (status, message in err, err.count("error:")) == (1, True, 1)


def test_a_mistyped_flag_gets_a_suggestion(run):
    assert "did you mean `--games`?" in run("simulate", "hex", "--gmaes", 3).err


@pytest.mark.parametrize("arguments", ["perft hex", "perft hex 10001", "check hex --bogus", "chek hex"])
def test_wrong_usage_is_reported_as_json_too(run, arguments):
    result = run(*arguments.split(), "--json")
    [error] = result.json["errors"]
    assert (result.status, result.json["ok"]) == (2, False)
    assert result.err.endswith(f"error: {error['message']}\n")


def test_a_fraction_is_told_that_numbers_are_whole(run):
    assert "a whole number, not `6.5`" in run("check", "go", "--set", "komi=6.5").err
