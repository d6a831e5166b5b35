"""Collects mistakes, so that one run finds as many as it can."""

from collections.abc import Iterator
from contextlib import contextmanager

import attrs

from rulespec.diagnostics import Diagnostic, Span, listed
from rulespec.errors import RulesError
from rulespec.lowering.values import Value
from rulespec.variants import Spec


@attrs.define(eq=False, repr=False)
class Caller:
    """Where a definition that is being checked was called."""

    span: Span
    name: str
    arguments: list[Value]

    def note(self) -> tuple[Span, str]:
        given = ", with " + listed(str(argument.type) for argument in self.arguments) if self.arguments else ""
        return self.span, f"`{self.name}` is used here{given}"


class Reporter:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.found = {(error.span, error.message): error for error in spec.errors}
        self.warnings: dict[tuple[Span, str], Diagnostic] = {}
        self.callers: list[Caller] = []
        # The newest declaration that the code now being checked has read.
        self.newest_read: Span | None = None

    def reads(self, declaration: Span | None) -> None:
        layer_of = self.spec.layer_of
        if declaration and (not self.newest_read or layer_of(declaration) >= layer_of(self.newest_read)):
            self.newest_read = declaration

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Records and swallows the mistakes of one statement or declaration."""
        outer, self.newest_read = self.newest_read, None
        try:
            yield
        except RulesError as error:
            for diagnostic in error.diagnostics:
                self.add(diagnostic)
        finally:
            inner, self.newest_read = self.newest_read, outer
            self.reads(inner)

    def add(self, diagnostic: Diagnostic) -> None:
        call = [caller.note() for caller in self.callers[-1:] if caller.arguments]
        diagnostic = attrs.evolve(diagnostic, notes=tuple(dict.fromkeys([*diagnostic.notes, *call])))
        notes = (*diagnostic.notes, *self._blame(diagnostic))
        self.found.setdefault((diagnostic.span, diagnostic.message), attrs.evolve(diagnostic, notes=notes))

    def warn(self, span: Span, message: str, hint: str = "") -> None:
        """Records a warning, unless it is about what a variant merely inherits."""
        if self.spec.layer_of(span) == self.spec.layer_of(self.spec.header):
            self.warnings.setdefault((span, message), Diagnostic(message, span, hint, severity="warning"))

    def _blame(self, diagnostic: Diagnostic) -> list[tuple[Span, str]]:
        """Finds the variant's line that brought about an error in an inherited rule."""
        if diagnostic.span is None:
            return []
        layer_of = self.spec.layer_of
        layer = layer_of(diagnostic.span)
        if any(layer_of(span) > layer for span, _ in diagnostic.notes):
            return []
        if self.newest_read and layer_of(self.newest_read) > layer:
            return [(self.newest_read, "the line above is inherited, and depends on this change")]
        for caller in reversed(self.callers):
            if layer_of(caller.span) > layer:
                return [(caller.span, "the line above is inherited, and is reached from here")]
        return [(self.spec.header, "it is inherited here")] if layer < layer_of(self.spec.header) else []

    def of(self, severity: str) -> list[Diagnostic]:
        """Lists the errors or the warnings, in the order of the files."""
        files = {source: index for index, source in enumerate(self.spec.layers)}
        chosen = (self.found if severity == "error" else self.warnings).values()
        return sorted(chosen, key=lambda d: (files.get(d.span.source, 0), d.span.start) if d.span else (-1, 0))
