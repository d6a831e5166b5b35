"""Completion and history, for either prompt."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.lexers import Lexer

from _rulespec.folders import state_folder
from _rulespec.render.styled.lines import safe
from _rulespec.terminal.commands import offered
from _rulespec.terminal.repl import Repl
from rulespec.builtins.registry import BUILTINS

MOST_COMPLETIONS = 400


class Words(Completer):
    def __init__(self, repl: Repl) -> None:
        self.repl = repl

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        command, space, argument = document.text_before_cursor.lstrip().removeprefix("/").partition(" ")
        if space and command in ("save", "load"):
            yield from PathCompleter(expanduser=True).get_completions(Document(argument), complete_event)
            return
        typed = document.get_word_before_cursor(WORD=command != "eval") if space else command
        words, start = self._words(command if space else ""), typed.casefold()
        found = [word for word in words if word.casefold().startswith(start)]
        if len(found) > MOST_COMPLETIONS:
            # The commands come last. With the least and the greatest, Tab types no more than all the words share.
            found = [*found[: MOST_COMPLETIONS // 2], min(found), max(found), *found[-MOST_COMPLETIONS // 2 :]]
        for word in dict.fromkeys(found):
            yield Completion(safe(word), -len(typed), display_meta=safe(words[word]))

    def _words(self, command: str) -> dict[str, str]:
        rules = self.repl.session.rules
        steps = {step.text: step.name for step in self.repl.legal_steps()}
        match command:
            case "":
                return steps | {name: each.summary for name, each in offered(self.repl).items()}
            case "set":
                return {f"{name}=": f"now {value}" for name, value in rules.options.items()}
            case "eval":
                return dict.fromkeys([*rules.spec.namespaces["name"], *rules.players, *BUILTINS], "")
        return steps if command == "why" else {}


class Colours(Lexer):
    """Colours the expression after `eval`."""

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        def line(number: int) -> StyleAndTextTuples:
            command, space, expression = document.lines[number].partition(" ")
            if command.removeprefix("/") != "eval":
                return [("", document.lines[number])]
            from _rulespec.terminal.highlighting import coloured

            return [("", command + space), *coloured(expression, is_expression=True)]

        return line


class History(FileHistory):
    """The lines typed, kept in the state folder. Where that cannot be written, they last for this sitting.

    None is kept that the next person at the keyboard must not read.
    """

    def __init__(self, repl: Repl) -> None:
        self._repl, self._path = repl, state_folder() / "history"
        super().__init__(self._path)

    def append_string(self, string: str) -> None:
        if not self._repl.session.has_rivals_at_one_keyboard:
            super().append_string(string)

    def load_history_strings(self) -> Iterator[str]:
        with suppress(OSError):
            yield from super().load_history_strings()

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            state_folder().mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            super().store_string(string)
