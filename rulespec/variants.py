"""Merges a file with its parents and includes into one spec."""

from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

import attrs

from rulespec import limits, sheets, sources
from rulespec.builtins import BUILTINS, REDUCERS
from rulespec.diagnostics import Diagnostic, Source, Span, counted, did_you_mean, listed
from rulespec.errors import RulesError, mistake
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_file

SHARED = ("option", "enum", "links", "zone", "piece", "var", "let", "pattern")
SEPARATE = ("move", "rule", "end", "invariant", "before")
SINGLE = ("players", "board", "setup", "play", "position", "score", "hint", "teams")
EXTENDABLE = ("move", "rule", "setup", "before", "position", "enum")
# These are no names, and change no play. The first four stand alone, and the rest are said of something.
SCENERY = ("shade", "fence", "panel", "names")
LOOKS = (*SCENERY, "called", "marked", "picture", "told", "sorted", "quiet", "lined")
# What leaves no trace in a position's text or in a step's, and so can be added to a released game.
ADDABLE = ("option", "let", "pattern", "rule", "end", "invariant", "position", "names")
# Changing any of the first, or declaring any of the second, lets play reach no position that it could not before.
FREE_TO_CHANGE = ("option", "score", "hint", "invariant")
FREE_TO_DECLARE = (
    *FREE_TO_CHANGE,
    "let",
    "pattern",
    "rule",
    "end",
    "var",
    "enum",
    "links",
    "about",
    "group",
    "example",
)


@attrs.frozen(eq=False, repr=False)
class Definition:
    """A declaration, and the one that it replaces or extends."""

    declaration: tree.Declaration
    previous: "Definition | None" = None
    extends: bool = False

    def history(self) -> Iterator["Definition"]:
        definition: Definition | None = self
        while definition:
            yield definition
            definition = definition.previous

    def parts(self) -> list["Definition"]:
        """Lists the last whole declaration, then its extensions."""
        versions = list(self.history())
        whole = next(index for index, version in enumerate(versions) if not version.extends)
        return versions[whole::-1]

    def renamed(self, text: str) -> "Definition":
        renamed = None
        for version in reversed([*self.history()]):
            name = tree.Name(version.declaration.name.span, text)
            renamed = Definition(tree.changed(version.declaration, name=name), renamed, version.extends)
        assert renamed
        return renamed


def members_of(declaration: tree.Declaration) -> tuple[tree.Name, ...]:
    """Lists the players, the places of a map or the values of an enum that it names."""
    if isinstance(declaration, tree.Board):
        return tuple(site.name for site in declaration.sites)
    if isinstance(declaration, tree.Players):
        return tuple(seat[0] for seat in declaration.seats)
    return declaration.values if isinstance(declaration, tree.Enum) else ()


def namespace_of(keyword: str) -> str:
    return "name" if keyword in SHARED else keyword


class Spec:
    """A game's declarations. A file's layer is how many `extends` lie between its game and the oldest ancestor."""

    def __init__(self, source: Source, edits: Mapping[Path, str], named: Iterable[Source] | None = None) -> None:
        """`named` gives the file for each `extends`, `include` and sheet in turn, if they have been read before."""
        self._edits, self._read_before, self._named = edits, iter(named or ()), list[Source]()
        # Rules that were accepted once must not fail for what has become of their pictures since.
        self.looks_at_disk = named is None
        self.source = source = self._edited(source)
        self.title = self.about = self.group = ""
        self.header = Span(source, 0, 0)
        self.parent: Source | None = None
        self.namespaces: dict[str, dict[str, Definition]] = {space: {} for space in ("name", *SEPARATE, *SINGLE)}
        self.examples: list[tree.Example] = []
        self.looks: list[tree.Look] = []
        self.dropped: dict[tuple[str, str], Span] = {}
        self.layers: dict[Source, int] = {}
        # Each sheet that an enum is read from, and the layer of the file that names it.
        self.sheets: dict[Source, int] = {}
        self.errors: list[Diagnostic] = []
        self._added: set[Span] = set()
        # For each `added` name that a variant took for itself: the variant's layer, and the name that it has now.
        self._hidden: dict[tuple[str, str], list[tuple[int, str]]] = {}
        self._changes_play, self._layer_of_play = False, 0
        try:
            self._add_game(source, [])
        except RulesError as error:
            raise RulesError([*self.errors, *error.diagnostics]) from None
        invariants = self.namespaces["invariant"]
        for name, each in list(invariants.items()):
            # A variant that changes play may be older than an `added` invariant, and cannot have promised to keep it.
            if self.is_added(each) and self.layer_of(each.declaration.span) < self._layer_of_play:
                del invariants[name]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the texts, since their trees may be deeper than pickle can recurse."""
        return Spec, (self.source, {}, self._named)

    @property
    def files(self) -> list[Source]:
        """Its own file, and then those that `named` takes: all that is needed to make it again."""
        return [self.source, *self._named]

    @property
    def paths(self) -> list[Path]:
        """Where its rule files and sheets lie."""
        return [source.path for source in (*self.layers, *self.sheets) if source.path]

    def with_examples(self, examples: Iterable[tree.Example]) -> "Spec":
        """Gives a spec with those examples in place of its own. They may come from another file."""
        other = object.__new__(Spec)
        vars(other).update(vars(self), examples=list(examples))
        return other

    def without_invariants(self, names: Container[str]) -> "Spec":
        return self.with_invariants({key: it for key, it in self.namespaces["invariant"].items() if key not in names})

    def with_invariants(self, invariants: dict[str, Definition]) -> "Spec":
        other = self.with_examples(self.examples)
        other.namespaces = self.namespaces | {"invariant": invariants}
        return other

    def single(self, keyword: str) -> Definition | None:
        return self.namespaces[keyword].get(keyword)

    def declared(self, keyword: str) -> list[Definition]:
        return [each for each in self.namespaces[namespace_of(keyword)].values() if each.declaration.keyword == keyword]

    def effects(self) -> set[str]:
        """Gives the keyword of each effect that is used anywhere, even in what has been replaced."""
        return {each.keyword for each in self.statements() if isinstance(each, tree.Effect)}

    def statements(self) -> Iterator[tree.Statement]:
        definitions = [each for space in (*SEPARATE, *SINGLE) for each in self.namespaces[space].values()]
        declarations = [version.declaration for definition in definitions for version in definition.history()]
        bodies = [d.body for d in (*declarations, *self.examples) if isinstance(d, tree.Routine | tree.Example)]
        return (each for body in bodies for each in tree.walk(body))

    def layer_of(self, span: Span) -> int:
        if span.source in self.sheets:
            return self.sheets[span.source]
        return self.layers[span.source if span.source in self.layers else self.source]

    def was_added(self, look: tree.Look) -> bool:
        return look.name.span in self._added

    def is_added(self, definition: Definition) -> bool:
        *_, oldest = definition.history()
        return oldest.declaration.name.span in self._added

    def meant_by(self, space: str, name: tree.Name) -> str:
        """Gives the key of what a name means where it stands: a variant's own name does not reach its parent."""
        hidden = self._hidden.get((space, name.text), ())
        return next((key for layer, key in hidden if self.layer_of(name.span) < layer), name.text)

    def _add_game(self, source: Source, chain: list[Source]) -> None:
        declarations = self._parse(source)
        header = declarations[0] if declarations else None
        if not (isinstance(header, tree.Heading) and header.keyword == "game"):
            for late in (declaration for declaration in declarations if declaration.keyword == "game"):
                raise mistake(late.span, "`game` must come first in its file", "move this line to the top")
            hint = 'add `game "Title"` as the first line; a file without one can only be included'
            raise mistake(header.span if header else Span(source, 0, 0), "a game file starts with its title", hint)
        parent = self._find(header.texts[1], [*chain, source]) if len(header.texts) > 1 else None
        if parent:
            self._add_game(parent, [*chain, source])
        self.title, self.about, self.examples = header.texts[0].value, "", []
        self.header, self.parent = header.span, parent
        self.layers[source] = self.layers[parent] + 1 if parent else 0
        self._changes_play = False
        self._apply(declarations[1:], [*chain, source])
        if self._changes_play:
            self._layer_of_play = self.layers[source]
        checks = self.single("position")
        if checks and self._changes_play and self.layer_of(checks.declaration.span) < self.layers[source]:
            # What is impossible in the parent may be an ordinary position here.
            self.namespaces["position"].clear()

    def _parse(self, source: Source) -> list[tree.Declaration]:
        declarations, errors = parse_file(source)
        self.errors += errors
        return declarations[1:] if declarations and declarations[0].keyword == "language" else declarations

    def _find(self, name: tree.Text, chain: list[Source]) -> Source:
        found = next(self._read_before, None) or sources.find_named(name.value, name.span, self._edits)
        if any(_same_file(found, earlier) for earlier in chain):
            circle = " -> ".join(source.name for source in [*chain, found])
            raise mistake(name.span, f"these files name each other in a cycle: {circle}")
        if len(chain) >= limits.FILE_CHAIN:
            raise mistake(name.span, f"a chain of `extends` and `include` may have {limits.FILE_CHAIN} files at most")
        self._named.append(self._edited(found))
        return self._named[-1]

    def _edited(self, source: Source) -> Source:
        text = self._edits.get(source.path.resolve()) if source.path and self._edits else None
        return source if text is None else attrs.evolve(source, text=sources.from_text(text, source.name).text)

    def _apply(self, declarations: list[tree.Declaration], chain: list[Source]) -> None:
        def stage(declaration: tree.Declaration) -> int:
            is_late = getattr(declaration, "before", None) or getattr(declaration, "cases", None)
            return {"drop": 0, "replace": 3, "extend": 3, "include": 4}.get(declaration.keyword, 2 if is_late else 1)

        for declaration in sorted(map(self._with_sheet, map(self._without_added, declarations)), key=stage):
            if isinstance(declaration, tree.Heading) and declaration.keyword == "include":
                self._include(declaration.texts[0], chain)
                continue
            try:
                subject = declaration.subject if isinstance(declaration, tree.Change) else declaration
                if subject.keyword in (*LOOKS, "look"):
                    if isinstance(declaration, tree.Change):
                        self._drop_looks(declaration)
                elif isinstance(subject, tree.Routine) and subject.cases:
                    self._changes_play = True
                    self._add_cases(subject, declaration.keyword)
                elif isinstance(declaration, tree.Change):
                    self._changes_play |= declaration.subject.keyword not in FREE_TO_CHANGE
                    self._change(declaration)
                else:
                    self._changes_play |= declaration.keyword not in FREE_TO_DECLARE
                    self._declare(declaration)
                self.looks += subject.looks
            except RulesError as error:
                self.errors += error.diagnostics
                if len(self.errors) >= limits.ERRORS:
                    raise RulesError([]) from None

    def _with_sheet(self, declaration: tree.Declaration) -> tree.Declaration:
        """Fills in an enum from the sheet that it names."""
        enum = declaration.subject if isinstance(declaration, tree.Change) else declaration
        if not (isinstance(enum, tree.Enum) and enum.sheet):
            return declaration
        sheet = self._edited(next(self._read_before, None) or sheets.find_sheet(enum.sheet))
        self._named.append(sheet)
        self.sheets[sheet] = self.layer_of(enum.span)
        filled = sheets.filled_in(enum, sheet)
        return tree.changed(declaration, subject=filled) if isinstance(declaration, tree.Change) else filled

    def _add_cases(self, rule: tree.Routine, change: str) -> None:
        """Reads `rule effect for smithy` as a `replace` of the rule, `when` its first argument is one of those."""
        rules, name = self.namespaces["rule"], rule.name
        if name.text not in rules:
            parameters = rule.parameters or (tree.Name(name.span, "_"),)
            self._declare(tree.Routine(rule.span, "rule", name, parameters, (), None, "", None, False))
        versions = [each.declaration for each in rules[name.text].history()]
        base = rules[name.text].parts()[0].declaration
        parameters = rule.parameters or (base.parameters if isinstance(base, tree.Routine) else ())
        if not parameters:
            hint = f"declare it as `rule {name.text}(value)`"
            raise mistake(name.span, f"`{name.text}` takes no value, so it cannot be `for` one", hint)
        own = (each for each in versions if isinstance(each, tree.Routine) and each.span.source is rule.span.source)
        earlier = {case.text: case for each in own for case in each.cases} if change != "extend" else {}
        for case in (case for case in rule.cases if case.text in earlier):
            note = earlier[case.text].span, "it is here"
            raise mistake(case.span, f"`{name.text}` has a rule for `{case.text}` already", "join the two", [note])
        cases = rule.cases[0].span.to(rule.cases[-1].span)
        test = tree.Operation(
            cases, "in", (tree.Name(name.span, parameters[0].text), tree.Operation(cases, "set", rule.cases))
        )
        keyword = "extend" if change == "extend" else "replace"
        self._change(tree.Change(rule.span, keyword, name, tree.changed(rule, parameters=parameters, condition=test)))

    def _drop_looks(self, change: tree.Change) -> None:
        """Removes inherited looks: those with that keyword, about that name, or both. There need not be any."""
        keyword, name, layer = change.subject.keyword, change.name.text, self.layer_of(change.span)
        is_named = change.keyword == "drop" and len(change.span.text.split()) > 2
        if is_named == (keyword in (*SCENERY, "lined")):
            form = f"drop {keyword}" + " NAME" * (not is_named)
            raise mistake(change.span, f"`drop {keyword}` takes {'no' if is_named else 'a'} name", f"write `{form}`")
        self.looks = [
            look
            for look in self.looks
            if self.layer_of(look.span) == layer
            or keyword not in (look.keyword, "look")
            or (is_named and look.name.text != name)
        ]

    def _without_added(self, declaration: tree.Declaration) -> tree.Declaration:
        if not (isinstance(declaration, tree.Change) and declaration.keyword == "added"):
            return declaration
        if declaration.subject.keyword not in ADDABLE:
            message = f"`added` can stand before {listed([f'`{keyword}`' for keyword in ADDABLE], 'or')} only"
            hint = "anything else would change the steps or positions that users have stored; put it in a variant"
            self.errors += mistake(declaration.span, message, hint).diagnostics
        self._added.add(declaration.name.span)
        return declaration.subject

    def _make_room(self, declaration: tree.Declaration, *own: tree.Name) -> None:
        """Renames whatever a parent has `added` under a name that this declares, keeping its place in the order."""
        for name in (*own, *members_of(declaration)):
            space = namespace_of(declaration.keyword) if name in own else "name"
            old, layer = self.namespaces[space].get(name.text), self.layer_of(name.span)
            if old and self.is_added(old) and self.layer_of(old.declaration.span) < layer:
                key = f"{sources.stem_of(Path(old.declaration.span.source.name))}.{name.text}"
                self._hidden.setdefault((space, name.text), []).append((layer, key))
                pairs = self.namespaces[space].items()
                self.namespaces[space] = dict((key, old.renamed(key)) if pair[1] is old else pair for pair in pairs)

    def _include(self, name: tree.Text, chain: list[Source]) -> None:
        source = self._find(name, chain)
        if any(_same_file(source, merged) for merged in self.layers):
            return
        declarations = self._parse(source)
        if declarations and declarations[0].keyword == "game":
            hint = f'to build on it, write `game "..." extends "{name.value}"`'
            raise mistake(name.span, f"`{name.value}` is a whole game, and an included file has no header", hint)
        self.layers[source] = self.layers[chain[-1]]
        self._apply(declarations, [*chain, source])

    def _declare(self, declaration: tree.Declaration) -> None:
        keyword, name = declaration.keyword, declaration.name
        if isinstance(declaration, tree.Heading):
            if keyword == "group":
                self.group = declaration.texts[0].value
                return
            if keyword != "about":
                where = "on the first line" if keyword == "language" else "once, at the top of the file"
                raise mistake(declaration.span, f"`{keyword}` can only stand {where}")
            if self.about:
                raise mistake(declaration.span, "this game already has an `about`", "join the two")
            self.about = declaration.texts[0].value
            return
        if keyword == "example":
            self.examples += [declaration] if isinstance(declaration, tree.Example) else []
            return
        self._make_room(declaration, declaration.name)
        namespace = self.namespaces[namespace_of(keyword)]
        if name.text in namespace:
            old = namespace[name.text].declaration
            hint = "give one of them another name"
            if old.span.source is not name.span.source or keyword in SINGLE:
                extend = f", or `extend {keyword}` to add to it" if keyword in EXTENDABLE else ""
                hint = f"write `replace {old.keyword}` to change it{extend}"
                hint += "" if keyword in SINGLE else "; if yours is another thing, rename it"
            raise mistake(name.span, f"`{name.text}` is already declared", hint, [(old.span, "it is declared here")])
        namespace[name.text] = Definition(declaration)
        self._put_in_order(declaration)
        if isinstance(declaration, tree.Formula | tree.Routine) and declaration.condition:
            hint = "only a `replace` or an `extend` can have a `when`; use `if`"
            raise mistake(declaration.condition.span, f"`{name.text}` has no older definition to fall back on", hint)

    def _change(self, change: tree.Change) -> None:
        new = change.subject
        if new.keyword not in (*SHARED, *SEPARATE, *SINGLE):
            hint = did_you_mean(new.keyword, (*SHARED, *SEPARATE, *SINGLE), "write what it is too: `drop move jump`")
            raise mistake(change.span, f"`{new.keyword}` is not a kind of declaration that can be dropped", hint)
        old = self._target(change)
        self._make_room(new)
        namespace = self.namespaces[namespace_of(new.keyword)]
        if change.keyword == "drop":
            del namespace[new.name.text]
            self.looks = [it for it in self.looks if (it.sort, it.name.text) != (new.keyword, new.name.text)]
            self.dropped[namespace_of(new.keyword), new.name.text] = change.span
            return
        if change.keyword == "extend" and new.keyword not in EXTENDABLE:
            hint = f"write `replace {new.keyword}`" + (", and use `inherited`" if isinstance(new, tree.Formula) else "")
            raise mistake(
                change.span, "only a move, a rule, an enum, `setup`, `before turn` or `position` can be extended", hint
            )
        _check_parameters(change, old)
        namespace[new.name.text] = Definition(new, old, extends=change.keyword == "extend")
        self._put_in_order(new)

    def _target(self, change: tree.Change) -> Definition:
        keyword, name = change.subject.keyword, change.name
        namespace = self.namespaces[namespace_of(keyword)]
        old = namespace.get(name.text)
        if old and (old.declaration.keyword == keyword or {old.declaration.keyword, keyword} == {"let", "pattern"}):
            return old
        namesakes = [other[name.text].declaration.keyword for other in self.namespaces.values() if name.text in other]
        if namesakes:
            hint = f"write `{change.keyword} {namesakes[0]} {name.text}`"
        elif keyword in SHARED and (name.text in BUILTINS or name.text in REDUCERS):
            hint = f"`{name.text}` is built in, and cannot be changed for the rules that use it; replace those rules"
        elif owner := self._declaration_listing(name.text):
            what = "players" if owner.keyword == "players" else f"enum {owner.name.text} ="
            hint = f"that is one of a list; write the list anew, as `replace {what} ...`"
        elif keyword in SINGLE:
            hint = "" if change.keyword == "drop" else f"remove `{change.keyword}`"
        else:
            # Merely declaring it would load, and change nothing.
            alike = [text for text, each in namespace.items() if each.declaration.keyword == keyword]
            hint = did_you_mean(name.text, alike, f"it has {listed(alike, most=10)}" if alike else "")
        what = f"`{keyword}`" if keyword in SINGLE else f"{keyword} called `{name.text}`"
        raise mistake(name.span, f"there is no {what} to {change.keyword}", hint)

    def _declaration_listing(self, text: str) -> tree.Declaration | None:
        parts = (
            part for space in ("players", "name") for each in self.namespaces[space].values() for part in each.parts()
        )
        return next((p.declaration for p in parts if any(m.text == text for m in members_of(p.declaration))), None)

    def _put_in_order(self, end: tree.Declaration) -> None:
        if not (isinstance(end, tree.End) and end.before):
            return
        ends = self.namespaces["end"]
        others = [name for name in ends if name != end.name.text]
        if end.before.text not in others:
            hint = did_you_mean(end.before.text, others)
            raise mistake(end.before.span, f"there is no other end called `{end.before.text}`", hint)
        others.insert(others.index(end.before.text), end.name.text)
        self.namespaces["end"] = {name: ends[name] for name in others}


def _same_file(one: Source, other: Source) -> bool:
    return bool(one.path and other.path and one.path.resolve() == other.path.resolve())


def _check_parameters(change: tree.Change, old: Definition) -> None:
    """Checks that old and new take the same arguments, where they run in each other's place."""
    new, base = change.subject, old.parts()[0].declaration
    if not (isinstance(new, tree.Formula | tree.Routine) and isinstance(base, tree.Formula | tree.Routine)):
        return
    must_match = bool(new.parameters) if change.keyword == "extend" else new.condition is not None
    if must_match and len(new.parameters) != len(base.parameters):
        message = f"`{new.name.text}` has {counted(len(base.parameters), 'parameter')}, not {len(new.parameters)}"
        raise mistake(new.name.span, message, notes=[(base.span, "it is declared here")])
