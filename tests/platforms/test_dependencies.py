"""What an installation asks pip for, on each machine. `python -m tests.platforms wheels` asks the index itself."""

import pytest
from packaging.requirements import Requirement

from tests.platforms.machines import MACHINES

NEWEST_LLVMLITE = {
    **dict.fromkeys(["linux", "linux-arm", "linux-3.15", "mac", "windows", "windows-arm"], "0.50.0"),
    "linux-old": "0.49.0",
    "mac-11": "0.47.0",
    "mac-intel": "0.45.1",
}


def newest(name, requirements, releases):
    asked = [each for each in map(Requirement, requirements) if each.name == name]
    return next(asked[0].specifier.filter(releases)) if asked else None


@pytest.mark.parametrize("machine", MACHINES)
def test_llvmlite_is_asked_for_just_where_it_has_a_wheel(machine):
    releases = ["0.50.0", "0.49.0", "0.48.0", "0.47.0", "0.46.0", "0.45.1"]
    assert newest("llvmlite", MACHINES[machine].requirements(), releases) == NEWEST_LLVMLITE.get(machine)


def test_markers_alone_miss_only_what_they_cannot_see():
    marked = {name for name, machine in MACHINES.items() if any("llvmlite" in each for each in machine.declared())}
    assert marked - set(NEWEST_LLVMLITE) == {"alpine", "alpine-arm", "windows-32", "linux-3.13t"}


@pytest.mark.parametrize(("machine", "release"), [("alpine", "6.179"), ("freebsd", "6.155"), ("linux-3.13t", "6.155")])
def test_hypothesis_is_held_to_pure_python_where_it_must_be(machine, release):
    assert newest("hypothesis", MACHINES[machine].requirements(), ["6.179", "6.155"]) == release
