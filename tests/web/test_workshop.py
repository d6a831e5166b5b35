"""Saving the rule file while a table plays by it."""

import pytest

from tests.web.serving import Client, steps_in

HEADER = 'game "Mine" extends "tic_tac_toe"\n'
NO_CENTRE = HEADER + "replace move drop:\n    choose c in empty - {b2}\n    place my mark at c\n"


@pytest.fixture
def file(server, request):
    path = server.folder / f"{request.node.name[-20:]}.game"
    path.write_text(HEADER)
    return path


def workshop(view):
    return view["host"]["workshop"]


def test_an_edit_replays_the_game_and_a_mistake_is_shown_with_its_line(server, file):
    with Client(server.new_table(str(file), ["here", "here"])) as host:
        host.play("a1")
        file.write_text(HEADER + "\nboard 3 bye 3\n")
        assert f"{file.name}:3" in workshop(host.until(lambda view: workshop(view)["error"]))["error"]
        assert "b2" in steps_in(host.view["offer"])
        file.write_text(NO_CENTRE)
        view = host.until(lambda view: "replayed 1 step" in workshop(view)["news"])
        assert not workshop(view)["error"] and "b2" not in steps_in(view["offer"])


def test_steps_that_an_edit_cuts_off_come_back_with_the_next(server, file):
    with Client(server.new_table(str(file), ["here", "here"])) as host:
        host.play("a1"), host.play("b2")
        file.write_text(NO_CENTRE)
        assert "Step 2, `b2`, cannot be played" in workshop(host.until(lambda view: view["steps"] == 1))["cut"]
        file.write_text(HEADER)
        host.until(lambda view: view["steps"] == 2)


def test_the_computer_waits_at_a_cut_until_the_host_plays_on(server, file):
    with Client(server.new_table(str(file), ["here", "here"])) as host:
        host.play("a1"), host.play("b2"), host.play("c3")
        file.write_text(NO_CENTRE)
        host.until(lambda view: view["steps"] == 1)
        view = host.ask("reseat", seat=1, kind="random")
        assert view["steps"] == 1 and workshop(view)["cut"]
        host.send("play_on", version=view["version"])
        assert not workshop(host.until(lambda view: view["steps"] == 2))["cut"]


def test_steps_that_were_cut_off_are_never_played_in_a_friends_seat(server, file):
    with Client(server.new_table(str(file), ["here", "here"])) as host:
        host.play("a1"), host.play("b2")
        file.write_text(NO_CENTRE)
        host.until(lambda view: view["steps"] == 1)
        with host.guest(1) as friend:
            file.write_text(HEADER)
            assert friend.until(lambda view: "b2" in steps_in(view["offer"]))["steps"] == 1


def test_an_option_that_one_save_lacks_has_its_value_again_with_the_next(server, file):
    file.write_text(text := HEADER + 'option luck = 1\npanel "Luck is {luck}"\n')
    with Client(server.new_table(str(file), luck=7)) as host:
        file.write_text(HEADER)
        host.until(lambda view: not view["scene"]["panels"][""])
        file.write_text(text)
        assert host.until(lambda view: view["scene"]["panels"][""])["scene"]["panels"][""] == ["Luck is 7"]


def test_a_shared_game_stays_on_its_old_rules_even_after_a_restart(serve, tmp_path):
    (file := tmp_path / "mine.game").write_text(HEADER)
    with serve("mine.game", "--players", "human") as server:
        with Client(server.url) as host, host.guest(1) as friend:
            host.play("b2")
            file.write_text(NO_CENTRE)
            assert "stays on its old rules" in workshop(host.until(lambda view: workshop(view)["isBehind"]))["news"]
            assert friend.play("a1")["steps"] == 2
        server.kill(), file.write_text(HEADER + "oops"), server.start()
        with Client(server.url) as host:
            assert host.view["steps"] == 2 and workshop(host.view)["error"]
            file.write_text(NO_CENTRE)
            host.until(lambda view: workshop(view)["isBehind"])
            assert "b2" not in steps_in(host.ask("again", version=host.view["version"])["offer"])


def test_a_picture_that_is_saved_is_shown_at_once(server, file):
    file.write_text(HEADER + 'look piece mark picture "saved.svg"\n')
    (picture := server.folder / "saved.svg").write_text("<svg/>")
    with Client(server.new_table(str(file))) as host:
        old = host.play("a1")["scene"]["figures"]
        assert "xmlns" in workshop(host.view)["warnings"][0]
        picture.write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
        assert host.until(lambda view: view["scene"]["figures"] != old)["scene"]["figures"][0]["picture"]


def test_a_shared_game_takes_an_edit_that_allows_its_steps(server, file):
    with Client(server.new_table(str(file))) as host, host.guest(1) as friend:
        host.play("a1")
        file.write_text(NO_CENTRE)
        assert friend.until(lambda view: view["offer"] and "b2" not in steps_in(view["offer"]))["steps"] == 1
