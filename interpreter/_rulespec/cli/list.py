import argparse

from _rulespec.cli import common
from _rulespec.render.columns import aligned
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.diagnostics import did_you_mean, shortened
from rulespec.errors import RulespecError
from rulespec.variants import Spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORD", nargs="*", help="list only the games that mention all of these")
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    library = {name: read_spec(sources.find_game(name)) for name in sources.library_names()}
    words = [sources.letters_of(word) for given in arguments.words for word in given.split()]
    described = {name: _words_of(name, spec) for name, spec in library.items()}
    # Parts of words count only if no game has them whole, or `go` would find every game with a goal.
    found = [name for name, own in described.items() if {*words} <= own]
    found = found or [name for name, own in described.items() if all(word in " ".join(own) for word in words)]
    specs = {name: library[name] for name in found}
    if not specs:
        wanted = " ".join(arguments.words)
        hint = did_you_mean(wanted, library, "`rulespec list` shows them all")
        raise RulespecError(f"no game in the library mentions `{shortened(wanted)}`; {hint}")
    if arguments.json:
        entries = [{"name": name, "title": s.title, "about": s.about, "group": s.group} for name, s in specs.items()]
        common.print_json(entries)
        return 0
    # Each line begins with a name, for scripts to read.
    in_groups = sorted(specs.items(), key=lambda pair: pair[1].group)
    common.print_lines(aligned((name, s.group, ": ".join(filter(None, (s.title, s.about)))) for name, s in in_groups))
    return 0


def _words_of(name: str, spec: Spec) -> set[str]:
    """Gives all that a search looks in. The comment above the title has the designer's name."""
    texts = name, name.replace("_", " "), spec.title, spec.about, spec.group, spec.header.documentation
    return {sources.letters_of(word) for text in texts for word in text.split()}
