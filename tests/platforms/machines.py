"""Machines that rulespec must install on, and what pip would be asked for on each."""

import runpy
import tomllib
from pathlib import Path
from typing import NamedTuple

from packaging import tags
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]


class Machine(NamedTuple):
    system: str
    processor: str
    platforms: list[str]
    python: str = "3.12"
    abi: str = ""

    @property
    def implementation(self):
        return "pp" if self.abi.startswith("pypy") else "cp"

    def declared(self):
        """Lists the dependencies whose markers hold here, as they would in a wheel built elsewhere."""
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
        here = {"sys_platform": self.system, "platform_machine": self.processor, "python_version": self.python}
        here["implementation_name"] = {"cp": "cpython", "pp": "pypy"}[self.implementation]
        found = map(Requirement, project["tool"]["hatch"]["metadata"]["hooks"]["custom"]["dependencies"])
        return [f"{each.name}{each.specifier}" for each in found if not each.marker or each.marker.evaluate(here)]

    def requirements(self):
        """Lists the dependencies of an installation from the project's folder."""
        version, digits = tuple(map(int, self.python.split("."))), self.python.replace(".", "")
        if self.implementation == "pp":
            own = tags.generic_tags(f"pp{digits}", [self.abi], self.platforms)
        else:
            own = tags.cpython_tags(version, [self.abi or f"cp{digits}"], self.platforms)
        supported = [*own, *tags.compatible_tags(version, platforms=self.platforms)]
        return runpy.run_path(str(ROOT / "hatch_build.py"))["installable"](self.declared(), supported)

    def pip_flags(self):
        flags = ["--only-binary=:all:", f"--python-version={self.python}", f"--implementation={self.implementation}"]
        return flags + [f"--abi={self.abi}"] * bool(self.abi) + [f"--platform={each}" for each in self.platforms]


def glibc(processor, minor=36, **python):
    platforms = [f"manylinux_2_{each}_{processor}" for each in range(minor, 4, -1)]
    return Machine("linux", processor, [*platforms, f"manylinux2014_{processor}"], **python)


def mac(processor, release, **python):
    return Machine("darwin", processor, list(tags.mac_platforms(release, processor)), **python)


MACHINES = {
    "linux": glibc("x86_64", python="3.11"),
    "linux-arm": glibc("aarch64"),
    "linux-old": glibc("x86_64", 17),
    "linux-armv7": glibc("armv7l"),
    "linux-i686": glibc("i686"),
    "linux-riscv": glibc("riscv64"),
    "linux-pypy": glibc("x86_64", python="3.11", abi="pypy311_pp73"),
    "linux-3.13t": glibc("x86_64", python="3.13", abi="cp313t"),
    "linux-3.15": glibc("x86_64", python="3.15"),
    "linux-3.16": glibc("x86_64", python="3.16"),
    "alpine": Machine("linux", "x86_64", ["musllinux_1_2_x86_64"]),
    "alpine-arm": Machine("linux", "aarch64", ["musllinux_1_2_aarch64"]),
    "freebsd": Machine("freebsd14", "amd64", ["freebsd_14_0_release_amd64"]),
    "mac": mac("arm64", (14, 0), python="3.13"),
    "mac-11": mac("arm64", (11, 0)),
    "mac-intel": mac("x86_64", (13, 0), python="3.13"),
    "mac-intel-3.14": mac("x86_64", (13, 0), python="3.14"),
    "windows": Machine("win32", "AMD64", ["win_amd64"], python="3.11"),
    "windows-32": Machine("win32", "AMD64", ["win32"]),
    "windows-arm": Machine("win32", "ARM64", ["win_arm64"]),
    "windows-arm-3.11": Machine("win32", "ARM64", ["win_arm64"], python="3.11"),
}
