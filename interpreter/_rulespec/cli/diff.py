import argparse
import os
import subprocess
from pathlib import Path

from _rulespec.cli import common
from _rulespec.model import Rules
from _rulespec.testing.diff.differences import compare
from _rulespec.testing.diff.reports import differences_json, differences_text
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulespecError
from rulespec.variants import Spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the rules before; alone, a game to compare with its parent")
    parser.add_argument("new", metavar="NEW", nargs="?", help="the rules after")
    parser.add_argument("--against", metavar="REV", help="compare one game with its files at that git revision")
    common.add_games(parser)
    common.add_settings(parser)
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.new is not None and arguments.against is not None:
        raise common.UsageError("--against compares one game with its own past; name only one")
    new_name = arguments.old if arguments.new is None else arguments.new
    new = common.load_game(new_name, [])
    if arguments.new is not None:
        old_name, old = arguments.old, common.load_game(arguments.old, [])
    elif arguments.against is not None:
        old_name, old = f"{new_name} at {arguments.against}", Rules(_as_of(new.spec, arguments.against), {})
    elif parent := new.spec.parent:
        old = Rules(read_spec(parent), {})
        old_name = f"{old.name}, its parent"
    else:
        raise common.UsageError(f"`{new_name}` extends no other game; name two games, or add --against REV")
    settings = dict(arguments.set)
    # An option that neither declares goes to the new rules, which say so.
    old, new = (
        Rules(old.spec, {name: value for name, value in settings.items() if name in old.options}),
        Rules(new.spec, {n: value for n, value in settings.items() if n in new.options or n not in old.options}),
    )
    found = compare(old, new, arguments.games, arguments.seed, common.engine_choice(arguments))
    if arguments.json:
        common.print_json(differences_json(found))
    else:
        print(differences_text(found, old_name, new_name))
    return 0


def _as_of(spec: Spec, revision: str) -> Spec:
    """Reads the rules as they were. Parents and includes go back too where the same repository held them."""
    source = spec.source
    assert source.path
    path = source.path.resolve()
    top = _git(path.parent, "rev-parse", "--show-toplevel")
    if top is None:
        raise RulespecError(f"{source.name} is not in a git repository")
    root = Path(os.fsdecode(top).rstrip("\n")).resolve()
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        raise RulespecError(f"git knows no revision `{revision}`")
    edits: dict[Path, str] = {}
    asked: set[Path] = set()
    while files := {path.resolve() for path in spec.paths} - asked:
        asked |= files
        for file in (file for file in files if file.is_relative_to(root)):
            content = _git(root, "cat-file", "blob", f"{commit.decode().strip()}:{file.relative_to(root).as_posix()}")
            if content is not None:
                edits[file] = sources.decode(content)
        if path not in edits:
            raise RulespecError(f"git has no {source.name} at `{revision}`")
        spec = read_spec(source, edits)
    return spec


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    except FileNotFoundError:
        raise RulespecError("--against needs git, which is not installed") from None
    return done.stdout if done.returncode == 0 else None
