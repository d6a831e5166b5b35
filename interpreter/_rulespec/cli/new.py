import argparse
import os
import re
from pathlib import Path

from _rulespec import shell
from _rulespec.cli import common, templates
from _rulespec.folders import write_atomically
from _rulespec.session.saves import outside_file
from rulespec.diagnostics import printable
from rulespec.errors import RulespecError
from rulespec.sources import SUFFIX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=f"the file to write; `{SUFFIX}` is added")
    parser.add_argument("--from", metavar="GAME", dest="parent", help="write a variant of this game")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.name.removesuffix(SUFFIX) + SUFFIX)
    title = " ".join(re.findall(r"[^\W_]+", path.name.removesuffix(SUFFIX)))
    if not title:
        raise common.UsageError(f"`{arguments.name}` is no name for a game; try one like my_game")
    title = title[0].upper() + title[1:]
    text = _variant(title, arguments.parent, path) if arguments.parent else templates.BLANK.format(title=title)
    try:
        write_atomically(path, text, new=True)
    except FileExistsError:
        raise RulespecError(f"{path} is there already, and stays as it is; choose another name") from None
    except OSError as error:
        raise RulespecError(f"cannot write {path}: {error.strerror}") from None
    print(printable(f"Wrote {path}. Play it, and edit it while you do:"))
    print(printable(f"  rulespec play {shell.quoted(path)}"))
    print(printable(f"  rulespec test {shell.quoted(path)}"))
    return 0


def _variant(title: str, name: str, path: Path) -> str:
    parent = common.load_game(name, ())
    file, namesake = outside_file(parent), path.with_name(parent.name + SUFFIX)
    if file is None and namesake != path and namesake.exists() and not namesake.samefile(str(parent.spec.source.path)):
        raise RulespecError(f"beside {namesake}, a variant would extend that file; write `--from {namesake}` for it")
    reference = Path(os.path.relpath(file, path.parent)).as_posix().removesuffix(SUFFIX) if file else parent.name
    if not (reference + name).isprintable() or '"' in reference:
        raise RulespecError(f"a rule file cannot name `{reference}`; rename that file")
    return templates.variant(title, parent, name, reference)
