"""Records what a release does, as the frozen data that the tests in this folder hold every later release to.

To pin a release, check it out beside this project and run, from here:

    PYTHONPATH=CHECKOUT:CHECKOUT/interpreter python tests/promises/record.py CHECKOUT tests/promises/releases/COMMIT

Before that, copy the last release's `rules/` into the new folder: `COMMANDS` runs on some of those files. Add a file
for whatever the language has gained, and a line to `COMMANDS` for each new report. Never edit a release's folder once
it is committed. A release with a new format of weights also gets some files of them, as `test_weights.py` says.

This uses only what the manual lists, so that it runs on any release. The tests describe today's behaviour with the same
functions, so a key that one of them gives must keep its meaning.
"""

import contextlib
import csv
import functools
import inspect
import itertools
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import rulespec

OPTIONS = {
    "breakthrough": {"size": 5},
    "connect_four": {"width": 5, "height": 4},
    "crazy_eights": {"table": 3},
    "expansao": {"size": 4},
    "go": {"size": 3, "komi": 1},
    "gomoku": {"size": 5},
    "hex": {"size": 3},
    "kalah": {"seeds_each": 1},
    "party_expansao": {"colonies": 4, "size": 5},
    "pente": {"size": 5},
    "pig": {"goal": 20},
    "pocket_cats": {"mode": "beginner"},
}
# Between them: givens, a choice of an enum value, dice, private cards, a `play:` block and pieces with attributes.
WALKS = {"expansao": 3, "pig": 3, "kuhn_poker": 3, "pocket_cats": 4}
# Between them: games that end, games that are cut off, chance, secrets and a start from position text.
BATCHES = {"expansao": None, "pig": None, "kuhn_poker": None, "pocket_cats": None, "tic_tac_toe": "xx1/oo1/3 cross"}
ARRAYS = ["observations", "action_masks", "players", "rewards", "done", "truncated"]
# The others' constructors take private types.
CONSTRUCTED = ["Computer", "Piece", "Record"]
# The columns of a sheet that say how a value is written.
WORDING = ["as", "called"]
MODIFIERS = "added|forced|fallback|planned|neutral|clock|quiet|secret"
COMMANDS = [
    "list --json",
    "check tic_tac_toe loose.game --seed 1 --json",
    "check expansao --set size=30 --json",
    "perft no_such_game 1 --json",
    "perft stumbling.game 2 --engine core --json",
    "perft tic_tac_toe 2 --divide --position 'x2/3/3 nought' --engine core --jobs 1 --json",
    "perft tic_tac_toe 2 --engine native --jobs 1 --json",
    "simulate tic_tac_toe --games 4 --max-turns 20 --seed 1 --engine auto --jobs 1 --json",
    "simulate hex --set size=3 --games 2 --players ai,easy --alternate --effort 20 --engine core --jobs 1 --json",
    "solve hex --set size=2 --memory 1 --time 60 --engine core --json",
    "solve kuhn_poker --engine core --json",
    "balance hex --sweep size=2..3 --games 8 --effort 10 --engine core --jobs 1 --json",
    "balance forget_var.game --by forget --explore --games 20 --effort 10 --engine core --jobs 1 --json",
    "test loose.game faulty.game --games 3 --engine core --jobs 1 --json",
    "test endless.game --games 10 --engine core --jobs 1 --json",
    "test loose.game --suggest --games 20 --jobs 1 --json",
    "test counting.game --mutate --games 2 --jobs 1 --json",
    "prove tic_tac_toe --time 30 --json",
    "prove faulty.game --json",
    "diff tic_tac_toe smaller.game --games 10 --engine core --jobs 1 --json",
    "diff tic_tac_toe tic_tac_toe --games 2 --engine core --jobs 1 --json",
    "find tic_tac_toe 'count(mine) == 2' --games 10 --engine core --jobs 1 --json",
    "train hex --set size=2 --time 0.5 --jobs 1 --json",
    "show tic_tac_toe",
    "rules tic_tac_toe --html book.html",
    "new mine --from expansao",
    "fmt --check smaller.game",
    "completion bash",
    "perft tic_tac_toe",
    "--version",
]

load = functools.cache(rulespec.load)


def plain(value):
    """Gives the value as it is read back from JSON."""
    return json.loads(json.dumps(value))


def digest(value):
    return f"{zlib.crc32(json.dumps(value, sort_keys=True).encode()):08x}"


def outcome(state):
    """Describes where a game stands. What is long is kept as a checksum."""
    return plain(
        {
            "text": state.text(),
            "stands": [state.turns, state.player or state.ending, *state.results.values(), *state.scores.values()],
            "moves": digest(sorted(map(str, state.moves()))),
        }
    )


def describe(seen, cells):
    """Describes a state or a view, with the first of its moves and the pieces on those cells."""
    pieces = {cell: seen.piece_at(cell) for cell in cells}
    fields = ["kind", "owner", "attributes", "face_up", "shown"]
    return {
        **{name: repr(getattr(seen, name)) for name in ("player", "over", "winner", "scores", "variables", "steps")},
        "text": seen.text(),
        "log": digest(list(seen.log)),
        "moves": digest([str(move) for move in seen.moves()]),
        "first moves": [repr((str(move), move.name, move.choices, move.given)) for move in seen.moves()[:2]],
        "pieces": {cell: repr(piece and [getattr(piece, name) for name in fields]) for cell, piece in pieces.items()},
    }


def walk(game, steps, cells):
    """Describes the state after those steps, and every player's view of it."""
    state = load(game).start(seed=1)
    for step in steps:
        state = state.play(step)
    views = {player: describe(state.view(player), cells) for player in state.game.players}
    return {"state": describe(state, cells), "views": views}


def planes(game, steps):
    """Describes the learning environment after those steps: all that a trained model depends on."""
    env = rulespec.env(load(game))
    env.reset(seed=1)
    actions = []
    for step in steps:
        [action] = [action for action, move in env.legal_moves().items() if str(move) == step]
        actions.append(int(action))
        env.step(action)
    seen = env.observe(env.agent_selection)
    return {
        "names": list(env.plane_names),
        "actions": actions,
        "action space": int(env.action_space(env.agents[0]).n),
        "arrays": {key: f"{array.dtype} {array.shape} {digest(array.tolist())}" for key, array in seen.items()},
    }


def batch_arrays(game, position):
    """Describes every array of a batch through random steps, new starts and a reset."""
    batch = rulespec.batch(rulespec.load(game, engine="core"), 3, 1, position=position, max_steps=4)
    chance, seen = random.Random(1), {name: [] for name in ARRAYS}
    for number in range(12):
        for name in ARRAYS:
            seen[name].append(getattr(batch, name).tolist())
        if number == 9:
            batch.reset()
        else:
            batch.step([chance.choice(mask.nonzero()[0].tolist()) for mask in batch.action_masks])
    arrays = {name: f"{(array := getattr(batch, name)).dtype} {array.shape} {digest(seen[name])}" for name in ARRAYS}
    return {"names": list(batch.plane_names), "arrays": arrays}


def specimens():
    """Gives an object of each public class, since attributes need not show on the class."""
    game = rulespec.load("expansao")
    state = game.start()
    found = {
        "Game": game,
        "State": state,
        "View": state.view("red"),
        "Move": state.moves()[0],
        "Piece": state.piece_at("a1"),
        "Record": state.record(),
        "Computer": rulespec.Computer(),
        "env()": rulespec.env(game),
    }
    found["env()"].reset()
    if hasattr(rulespec, "batch"):
        found["batch()"] = rulespec.batch(rulespec.load("tic_tac_toe", engine="core"), 1)
    if hasattr(rulespec, "GameMachine"):
        found["GameMachine"] = type("Mine", (rulespec.GameMachine,), {"game": game, "state": state})()
    for name, text in [("RulesError", "board"), ("PlayError", "end odd when turns == 1 and only(empty) == a1")]:
        try:
            rulespec.loads(f'game "Wrong" extends "tic_tac_toe"\n{text}').start().play("a1")
        except rulespec.RulesError as error:
            found[name], found["Diagnostic"] = error, error.diagnostics[0]
    return found


def parameters(function):
    """Gives each parameter as `name`, `name=default`, or with `*` in front if it can only be passed by name."""
    return [
        "*" * (each.kind is each.KEYWORD_ONLY)
        + each.name
        + "/" * (each.kind is each.POSITIONAL_ONLY)
        + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]


def flags(help_text):
    """Gives each flag in a command's usage with its choices: `[]` if it takes any value, `None` if it takes none."""
    usage = " ".join(re.sub(r"\x1b\[[\d;]*m", "", help_text).split("\n\n")[0].split())
    found = re.findall(r"(--[\w-]+)(?: (\{[^}]*\}|[A-Z]))?", usage)
    return {flag: re.findall(r"[a-z]+", value) if value else None for flag, value in found}


def keys(value, path=""):
    """Gives the path of every key in a JSON value, with its type unless it is null."""
    kinds = {dict: "object", list: "list", str: "text", bool: "truth", int: "number", float: "number"}
    found = {path} if value is None else {path, f"{path}:{kinds[type(value)]}"}
    # A failure's `values` are keyed by the words of its message.
    if isinstance(value, dict) and not path.endswith(".values"):
        found.update(*(keys(member, f"{path}.{key}") for key, member in value.items()))
    if isinstance(value, list):
        found.update(*(keys(member, f"{path}[]") for member in value))
    return found


def command(line, folder, typed=""):
    environment = {**os.environ, "XDG_STATE_HOME": str(Path(folder, "state"))}
    arguments = [sys.executable, "-m", "rulespec", *shlex.split(line)]
    return subprocess.run(arguments, cwd=folder, env=environment, input=typed, capture_output=True, encoding="utf-8")


def playout(state, seed, limit=400):
    chance, states = random.Random(seed), [state]
    while not states[-1].over and len(states) <= limit:
        states.append(states[-1].play(chance.choice(states[-1].moves())))
    return states


def shortest_game(game):
    games = [playout(game.start(seed), seed) for seed in range(1, 21)]
    if not any(states[-1].over for states in games):
        games = [playout(game.start(seed), seed, 10_000) for seed in range(1, 4)]
    return min((states for states in games if states[-1].over and len(states) > 2), key=len)


def saved(state):
    return {"saved": json.loads(state.record().to_json()), "outcome": outcome(state)}


def blocks(name):
    return re.findall(
        r"(?m)^(\w+):", (Path(rulespec.__file__).parents[1] / "games" / f"{name}.game").read_text("utf-8")
    )


def record_saved_games(library):
    cases = {}
    for name in library:
        game = rulespec.load(name)
        states = shortest_game(game)
        cases[f"{name} finished"] = saved(states[-1])
        within = [state for before, state in itertools.pairwise(states[:-1]) if state.turns == before.turns]
        if within:
            cases[f"{name} in mid-move"] = saved(within[min(2, len(within) - 1)])
        else:
            # A release whose score fails in mid-game promises nothing there.
            with contextlib.suppress(rulespec.PlayError):
                cases[f"{name} unfinished"] = saved(states[min(4, len(states) - 2)])
        if name in OPTIONS:
            cases[f"{name} with options"] = saved(playout(rulespec.load(name, OPTIONS[name]).start(2**63), 0, 12)[-1])
        if not name.startswith("pocket_cats") and "play" not in blocks(name):
            text = next(state for state in states if state.turns == min(3, states[-1].turns - 1)).text()
            cases[f"{name} from a position"] = saved(playout(game.position(text, seed=5), 0, 3)[-1])
    return cases


def record_files():
    """Gives the files that `rulespec play` leaves behind, byte for byte."""
    with tempfile.TemporaryDirectory() as folder:
        command("play expansao --players human --set size=5 --seed 7 --plain", folder, "b4\nb2\nsave game.json\n")
        paths = sorted(Path(folder).rglob("*.json"))
        return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def declarations(library, name, found):
    """Adds what a library file declares, inherits and includes to `found`, as text by keyword and name."""
    text = re.sub(r"(?m)^ *#.*\n", "", (library / f"{name}.game").read_text("utf-8"))
    for part in sorted(re.split(r"\n(?=[a-z])", text), key=lambda part: part.startswith("include")):
        if other := re.match(r'(?:(?:added )?game ".*" extends|include) "(.*)"', part):
            declarations(library, other[1], found)
        elif head := re.match(rf"(?:(replace|extend|drop) )?(?:(?:{MODIFIERS}) )*(\w+) (\w+)", part):
            change, keyword, declared = head.groups()
            key = keyword, "" if keyword == "players" else declared
            if change == "drop":
                # What is dropped may be a look, which is not kept here.
                found.pop(key, None)
            elif change != "extend":
                found[key] = part[head.start(3) :]
            elif keyword == "enum":
                found[key] += part[head.end() :]
    return found


def enum_names(library, text):
    """Gives the name of an enum and of each of its values, and a use of each of its columns."""
    if sheet := re.match(r'(\w+) from "(.*)"', text):
        lines = (library / sheet[2]).read_text("utf-8").lower().replace(" ", "_").splitlines()
        columns, *rows = csv.reader(lines)
        names, columns = [sheet[1], *(row[0] for row in rows)], [each for each in columns[1:] if each not in WORDING]
    else:
        text = re.sub(r'(?:as |or |called )?".*?"|#.*', "", text)
        head = re.match(r"\w+\((.*?)\)", text)
        columns = re.findall(r"(?:^|, )(\w+)", head[1]) if head else []
        while (shorter := re.sub(r"(?<=\w)\((?:[^()]|(?<!\w)\([^()]*\))*\)", "", text)) != text:
            text = shorter
        names = re.findall(r"\w+", text)
    return [*names, *(f"{names[1]}.{column} == {names[1]}.{column}" for column in columns)]


def one_of(keys):
    """Gives a key of a var that has a value for each cell, each number from this one up, or each value of this enum."""
    return "a1" if keys == "cell" else keys if keys.isdigit() else f"first({keys})"


def variant(library, name):
    """Writes a variant that overrides or uses every name of a library game, and plays just as that game does."""
    lines, used = [f'game "Mine" extends "{name}"'], []
    for (keyword, declared), text in declarations(library, name, {}).items():
        head = re.match(r"\w+(?:\((.*?)\))?", text)
        if keyword in ("let", "pattern"):
            lines.append(f"replace {keyword} {head[0]} = inherited")
        elif keyword in ("move", "rule", "before"):
            seen = re.findall(r"\w+", head[1] or "") + re.findall(r"(?m)^    choose (\w+)", text)
            body = " and ".join(f"{each} == {each}" for each in seen) or "true"
            lines.append(f"extend {keyword} {declared}: let kept = {body}")
        elif keyword == "end":
            lines.append(f"end not_{declared} before {declared} when false: draw")
        elif keyword == "invariant":
            lines.append(f"drop invariant {declared}")
        elif keyword == "enum":
            used += enum_names(library, text)
        elif keyword == "piece":
            used += [declared, *(f"last({declared}).{each}" for each in re.findall(r"(\w+) =", head[1] or ""))]
        elif keyword == "links":
            used.append(f"({declared} of a1)")
        elif keyword == "players":
            used += re.findall(r"(?:^|, )(\w+)", text)
        elif keyword == "var" and (keys := re.findall(r" per (?!player)(?:\w+ in )?(\w+)", text.split("=")[0])):
            used.append(f"{declared}({', '.join(map(one_of, keys))})")
        elif keyword in ("option", "var", "zone"):
            used.append(declared)
    lines.append('example "names": say "' + "".join(f"{{{each}}}" for each in used) + '"')
    return "\n".join(lines) + "\n"


def record_rule_files(folder):
    cases = {}
    for path in sorted(folder.glob("*.game")):
        if path.stem != "stumbling":
            # The manual's games are sketches, and some get stuck in a long game.
            state = playout(rulespec.load(path).start(1), 1, 6 if path.stem.startswith("language_") else 12)[-1]
            cases[path.name] = {"steps": state.steps, "outcome": outcome(state), "log": digest(list(state.log))}
    return cases


def copy_the_manuals_games(checkout, folder):
    """Writes out the whole games that the manual teaches the language with."""
    text = (checkout / "docs" / "language.md").read_text("utf-8")
    for block, title in re.findall(r'(?s)```game\n((?:#[^\n]*\n)*game "(.*?)".*?)```', text):
        name = re.sub(r"\W+", "_", title.lower())
        (folder / f"language_{name}.game").write_text(block, "utf-8")


def record_api(checkout):
    manual = "".join(path.read_text("utf-8") for path in (checkout / "docs").glob("*.md"))
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`.*?`", manual))))
    public = {name: getattr(rulespec, name) for name in rulespec.__all__}
    api = {"names": list(public)}
    errors = {name: each for name, each in public.items() if name.endswith("Error")}
    api["bases"] = {name: [base.__name__ for base in each.__mro__[1:-2]] for name, each in errors.items()}
    calls = {name: each for name, each in public.items() if inspect.isfunction(each) or name in CONSTRUCTED}
    api["members"] = {}
    for owner, specimen in specimens().items():
        names = [name for name in dir(specimen) if name in listed and (name[0] != "_" or name == "_repr_svg_")]
        if owner == "GameMachine":
            # What it inherits is Hypothesis's to promise.
            names = [name for name in names if name in vars(rulespec.GameMachine) or name in vars(type(specimen))]
        api["members"][owner] = names
        calls |= {f"{owner}.{name}": each for name in names if inspect.ismethod(each := getattr(specimen, name))}
    api["signatures"] = {name: parameters(each) for name, each in calls.items()}
    return api


def record_walks():
    cases = {}
    for name, length in WALKS.items():
        steps = playout(rulespec.load(name).start(1), 2, length)[-1].steps
        cells = {"pig": [], "kuhn_poker": ["dealer.hand1", "deck1"]}.get(name, ["a1", "c3"])
        cases[name] = {"steps": steps, "cells": cells, "seen": walk(name, steps, cells), "planes": planes(name, steps)}
    return cases


def record_commands(rules):
    with tempfile.TemporaryDirectory() as folder:
        for path in rules.iterdir():
            Path(folder, path.name).write_bytes(path.read_bytes())
        names = re.findall(r"(?m)^  (\w+)  ", command("--help", folder).stdout)
        usage = {name: flags(command(f"{name} --help", folder).stdout) for name in names}
        runs = {}
        for line in COMMANDS:
            done = command(line, folder)
            found = keys(json.loads(done.stdout)) if "--json" in line else set()
            # A path that is there with its type, or that leads to another, need not be listed by itself.
            last = [
                key for key in found if not any(re.match(re.escape(key.split(":")[0]) + r"[.\[]", k) for k in found)
            ]
            last = [key for key in last if not any(other.startswith(f"{key}:") for other in found)]
            runs[line] = {"status": done.returncode, "keys": sorted(last)}
    return usage, runs


def main(checkout, folder):
    assert Path(rulespec.__file__).is_relative_to(checkout), "put the release's checkout on PYTHONPATH"
    library = sorted(path.stem for path in (checkout / "games").glob("*.game"))
    copy_the_manuals_games(checkout, folder / "rules")
    tables = {
        "api": record_api(checkout),
        "files": record_files(),
        "rule_files": record_rule_files(folder / "rules"),
        "saved_games": record_saved_games(library),
        "variants": {name: variant(checkout / "games", name) for name in library},
        "walks": record_walks(),
    }
    if hasattr(rulespec, "batch"):
        tables["batches"] = {name: {"position": at, "seen": batch_arrays(name, at)} for name, at in BATCHES.items()}
    tables["flags"], tables["commands"] = record_commands(folder / "rules")
    for name, table in tables.items():
        rows = (f"{json.dumps(key)}: {json.dumps(row, separators=(',', ':'))}" for key, row in table.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
