"""Where a user's files are kept on each platform."""

import sys
from types import SimpleNamespace

import platformdirs
import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from _rulespec import folders
from _rulespec.session.saves import unfinished_games

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="other platforms are imitated by way of $HOME")
RELEASED = {"linux": ".local/state", "darwin": ".local/state", "win32": "AppData/Local"}
USUAL = RELEASED | {"darwin": "Library/Application Support"}


@pytest.fixture(params=RELEASED)
def platform(request, tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "AppData/Local"))
    monkeypatch.setattr("platformdirs.windows.get_win_folder", lambda _: str(tmp_path / "AppData/Local"))
    imitated = {"linux": Unix, "darwin": MacOS, "win32": platformdirs.windows.Windows}[request.param]
    monkeypatch.setattr(platformdirs, "PlatformDirs", imitated)
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform=request.param))
    return request.param


def test_a_new_user_gets_the_platforms_folder(platform, tmp_path):
    assert folders.state_folder() == tmp_path / USUAL[platform] / "rulespec"


def test_a_game_saved_by_an_earlier_release_is_still_found(platform, tmp_path):
    saved = tmp_path / RELEASED[platform] / "rulespec" / "unfinished" / "hex-e3b0c4-00000000.json"
    saved.parent.mkdir(parents=True)
    saved.write_text("{}")
    (tmp_path / USUAL[platform] / "rulespec").mkdir(parents=True, exist_ok=True)
    assert unfinished_games() == [saved]


@pytest.mark.usefixtures("platform")
def test_the_variable_is_obeyed_everywhere(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "chosen"))
    assert folders.state_folder() == tmp_path / "chosen" / "rulespec"
