"""The library's pictures are small and plain enough for any page."""

from xml.etree import ElementTree

from tests.games.library import GAMES

SHAPES = {"svg", "g", "path", "circle", "ellipse", "rect"}


def test_a_picture_holds_only_shapes():
    paths = sorted(GAMES.rglob("*.svg"))
    assert paths
    for path in paths:
        root = ElementTree.parse(path).getroot()
        assert root.get("viewBox") == "0 0 100 100" and path.stat().st_size < 2000, path
        assert {each.tag.partition("}")[2] for each in root.iter()} <= SHAPES, path
        assert not any(name.startswith(("style", "on")) for each in root.iter() for name in each.attrib), path
