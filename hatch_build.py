"""Narrows the dependencies to releases that have a wheel for this machine, so that installing compiles nothing.

pip would sooner build the newest release from source than take an older wheel. And a marker cannot tell musl from
glibc, an old system from a new one, or a 32-bit Python from the 64-bit system under it. Wheel tags can.
"""

import re
from collections.abc import Iterable
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement
from packaging.tags import Tag, sys_tags

# For each library with compiled code, newest first: a bound on its release, and that release's wheels as ABI-PLATFORM.
WHEELS = {
    "llvmlite": {
        "": r"cp31([1-5]|[45]t)-(macosx_12_0_arm64|manylinux_2_27_(x86_64|aarch64)|win_amd64)|cp31[2-4]-win_arm64",
        "<0.50": r"cp31([1-4]|4t)-manylinux_2_17_x86_64",
        "<0.48": r"cp31[12]-macosx_11_0_arm64",
        "<0.46": r"cp31[1-3]-macosx_10_15_x86_64",
    },
    "hypothesis": {
        "": r"(abi3|cp314t)-(macosx_(10_12_x86_|11_0_arm)64|(manylinux_2_17|musllinux_1_2)_(x86_|aarch)64|win_amd64)",
        "<6.156": r"none-any",
    },
}


def installable(dependencies: Iterable[str], tags: Iterable[Tag]) -> list[str]:
    """Bounds each dependency to the newest release with a wheel for those tags, or leaves it out if none has one."""
    supported, kept = {f"{tag.abi}-{tag.platform}" for tag in tags}, []
    for requirement in map(Requirement, dependencies):
        for bound, wheels in WHEELS.get(requirement.name, {"": "none-any"}).items():
            if any(re.fullmatch(wheels, tag) for tag in supported):
                requirement.specifier &= bound
                kept.append(str(requirement))
                break
    return kept


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = installable(self.config["dependencies"], sys_tags())
