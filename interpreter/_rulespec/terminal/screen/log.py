"""The game so far, in sentences."""

import re
from collections.abc import Iterator

from _rulespec.model.wording import said
from _rulespec.render import palette
from _rulespec.render.styled.lines import Line
from _rulespec.session.session import Session
from _rulespec.terminal import status


class Log:
    """A session's steps as its present viewer saw them. Each is worded when it first comes into sight."""

    def __init__(self, session: Session) -> None:
        self._session, self._viewer = session, session.viewer
        self._sentences: dict[int, Line] = {}

    def backward(self, index: int) -> Iterator[Line]:
        """Yields the entries from that position back to the start."""
        session, digits = self._session, len(str(index))
        margin = "", " " * (digits + 1)
        for number in range(index, -1, -1):
            yield from ([margin, (palette.NOTE, note)] for note in reversed(status.notes_on(session, number)))
            yield from ([margin, ("italic", line)] for line in reversed(said(session.positions[number])) if line)
            if number:
                yield [(palette.FAINT, f"{number:>{digits}} "), *self._sentence(number - 1)]

    def _sentence(self, index: int) -> Line:
        if index not in self._sentences:
            sentence = status.step_sentence(self._session, index, self._viewer)
            self._sentences[index] = _with_text(sentence, str(self._session.steps[index]))
        return self._sentences[index]


def _with_text(sentence: str, text: str) -> Line:
    """Shows what to type for a step: in bold where the sentence has it, or else after it."""
    if found := re.search(rf"(?<!\w){re.escape(text)}(?!\w)", sentence):
        return [("", sentence[: found.start()]), (palette.STRONG, text), ("", sentence[found.end() :])]
    return [("", f"{sentence} "), (f"{palette.FAINT} bold", text)]
