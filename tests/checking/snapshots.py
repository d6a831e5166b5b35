"""Reads, runs and rewrites the cases in messages/.

A file starts with the game that its cases share. Each case then has:

    === its title
    lines added to that game; or a whole game, if one of them starts with `game`
    --- other.game      a second file begins
    $ size=9            an option to load with
    > a1 b2             steps to play
    !  ^^ error: ...    a message, beneath the line that it points at; `//` comes before its hint

Warnings count only in warnings.txt. To accept new messages: `python -m tests.checking.snapshots`, then read the diff.
"""

import contextlib
import re
import shutil
import tempfile
from pathlib import Path

import rulespec

FOLDER = Path(__file__).parent / "messages"
MAIN = "main.game"


def read(path):
    """The shared game, and each case's title and text."""
    shared, *parts = re.split(r"^=== (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return shared, [(title, text.strip("\n")) for title, text in zip(parts[::2], parts[1::2], strict=True)]


def annotated(shared, case, with_warnings):
    """The case with the messages that it gives now."""
    lines = [line for line in case.split("\n") if not line.startswith("!")]
    is_whole = re.search(r"^(game|language)\b", case.partition("\n--- ")[0], re.MULTILINE)
    files, current = {MAIN: [] if is_whole else shared.split("\n")}, MAIN
    places, options, steps = {}, {}, []
    for index, line in enumerate(lines):
        if line.startswith("--- "):
            files[current := line[4:]] = []
        elif line.startswith("$ "):
            options.update([line[2:].split("=")])
        elif line.startswith("> "):
            steps += line[2:].split()
        else:
            files[current].append(line)
            places[current, len(files[current])] = index
    beneath = [[] for _ in lines]
    for span, text in _messages(files, options, steps, with_warnings):
        if span and (span.source.name, span.line) in places:
            width = max(1, len(span.text.partition("\n")[0]))
            marker = ("!" + (" " * (span.column - 1) + "^" * width)[1:]).ljust(2, " ")
            beneath[places[span.source.name, span.line]].append(f"{marker.rstrip()} {text}")
        else:
            beneath[-1].append(f"! at `{span.whole_line.strip()}`: {text}" if span else f"! {text}")
    return "\n".join(line for source, messages in zip(lines, beneath, strict=True) for line in (source, *messages))


def _messages(files, options, steps, with_warnings):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copy(FOLDER / "base.game", folder)
        for name, lines in files.items():
            Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        try:
            game = rulespec.load(MAIN, options)
            found = game.warnings if with_warnings else ()
            state = game.start()
            for step in steps:
                state = state.play(step)
            state.moves()
            when = ""
        except rulespec.RulesError as error:
            found = error.diagnostics
            when = f" after [{' '.join(error.steps)}]" if isinstance(error, rulespec.PlayError) else ""
    for diagnostic in found:
        hint = f" // {diagnostic.hint}" if diagnostic.hint else ""
        yield diagnostic.span, f"{diagnostic.severity}{when}: {diagnostic.message}{hint}"
        yield from ((span, f"note: {note}") for span, note in diagnostic.notes)


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.txt")):
        shared, cases = read(path)
        texts = (f"=== {title}\n{annotated(shared, case, path.stem == 'warnings')}\n" for title, case in cases)
        path.write_text(shared + "\n".join(texts), encoding="utf-8")
