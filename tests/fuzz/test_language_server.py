"""Whatever an editor sends, each request gets one answer, and none is an error of the server's own."""

import io
import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from rulespec import RulespecError
from tests.bridges.editor import CODECS, Editor, framed, lines_of
from tests.fuzz.effort import examples
from tests.fuzz.mutations import ODD, mutated
from tests.strategies import seeds

PARENT = 'game "P" extends "tic_tac_toe"\ninclude "part"\n# Até 🐈.\nlet most = 3\n'
TEXTS = {
    "parent.game": PARENT,
    "part.game": 'rule greet(c):\n    say "{c} 🐈 {most}"\nend long when turns > most: draw\n',
    "variant.game": 'game "V" extends "parent"\nreplace let most = 4\nmove hi:\n choose c in empty\n do greet(c)\n',
}
REQUESTS = ["hover", "completion", "definition", "documentSymbol", "formatting"]
VALUES = [None, True, -1, 1.5, 2**31, "", "x", "file:", "file://[", "\ud800", [], [[]], {}, {"jsonrpc": "2.0"}]
INTERNAL_ERROR = -32603


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("C# 50%25")
    (folder / "parent.game").write_text(PARENT, encoding="utf-8")
    return folder


def damaged(value, chance):
    """Changes or drops one part of a message."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.15:
        return mutated(value, chance) if isinstance(value, str) and chance.random() < 0.7 else chance.choice(VALUES)
    value, key = value.copy(), chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = damaged(value[key], chance)
    if chance.random() < 0.1:
        del value[key]
    return value


def some_message(editor, chance, noise):
    name = chance.choice(list(TEXTS))
    text = (
        mutated(TEXTS[name], chance, [noise, "\ud800", "parent", "part", "/", ".."])
        if chance.random() < 0.7
        else TEXTS[name]
    )
    document = {"uri": chance.choice([editor.uri(name)] * 5 + [f"untitled:{name}"]), "version": 1}
    line = chance.randrange(len(lines_of(text)) + 1)
    if chance.random() < 0.6:
        place = {"line": line, "character": chance.randrange(30)}
        params = {"textDocument": document, "position": place, "options": {"tabSize": 4, "insertSpaces": True}}
        return {"jsonrpc": "2.0", "id": 1, "method": f"textDocument/{chance.choice(REQUESTS)}", "params": params}
    params = {"textDocument": document | {"languageId": "rulespec", "text": text}, "contentChanges": [{"text": text}]}
    method = chance.choice(["didOpen", "didOpen", "didOpen", "didChange", "didSave", "didClose"])
    return {"jsonrpc": "2.0", "method": f"textDocument/{method}", "params": params}


@examples(4)
@given(seed=seeds, noise=st.text(max_size=3))
def test_messages(folder, seed, noise):
    chance = random.Random(seed)
    editor = Editor(folder, chance.choice(list(CODECS)))
    for _ in range(80):
        message = some_message(editor, chance, noise)
        message = damaged(message, chance) if chance.random() < 0.3 else message
        note(repr(message))
        editor.server.protocol.receive(json.dumps(message).encode())
        heard = editor.heard()
        if isinstance(message, dict) and "id" in message:
            (answer,) = heard
            assert answer.get("error", {}).get("code") != INTERNAL_ERROR, answer
        if chance.random() < 0.2:
            editor.server.check()
            heard += editor.heard()
        assert not [each for each in heard if each.get("method") == "window/showMessage"]


@examples(3)
@given(seed=seeds)
def test_streams(folder, seed):
    chance = random.Random(seed)
    editor = Editor(folder)
    for _ in range(40):
        data = b"".join(framed(some_message(editor, chance, "")) for _ in range(2)).decode("latin-1")
        data = mutated(data[:30], chance, ODD) + data[30 : chance.choice([None, chance.randrange(len(data))])]
        note(repr(data))
        with suppress(RulespecError):
            stream = io.BufferedReader(io.BytesIO(data.encode("latin-1", "replace")))
            assert editor.server.protocol.serve(stream, editor.server.check) == 0
        assert all(each.get("error", {}).get("code") != INTERNAL_ERROR for each in editor.heard())
