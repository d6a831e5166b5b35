"""Tries rulespec on other platforms, from Linux on x86-64: `python -m tests.platforms [CHECK...]`.

  wheels    every dependency resolves to a wheel, on each of the machines in machines.py
  aarch64   smoke.py passes on Linux for ARM, under qemu-user
  windows   smoke.py passes on Windows for x86-64, under wine
  plain     smoke.py passes here with what FreeBSD would get: no llvmlite, an older Hypothesis
  oldest    smoke.py passes here with the llvmlite that an Intel Mac would get

It needs micromamba, and `apt-get install qemu-user libc6-arm64-cross wine wine64`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.platforms.machines import MACHINES, ROOT

SMOKE = Path(__file__).with_name("smoke.py")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*command, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    subprocess.run(command, env=inherited | variables, check=True)


def install(site, requirements, *flags):
    run(*PIP, "install", "--no-compile", "--no-warn-conflicts", "--upgrade", "--target", site, *flags, *requirements)
    run(*PIP, "install", "--no-compile", "--no-deps", "--upgrade", "--target", site, ROOT)


def python_for(folder, platform, machine):
    """Fetches another platform's Python, and installs rulespec beside it."""
    prefix = folder / platform
    if not prefix.exists():
        channel = "--override-channels", "--channel", "conda-forge"
        run("micromamba", "create", "-qy", "-p", prefix, "--platform", platform, *channel, f"python={machine.python}")
    install(folder / f"{platform}-site", machine.requirements(), *machine.pip_flags())
    return prefix, str(folder / f"{platform}-site")


def wheels(folder):
    for name, machine in MACHINES.items():
        run(*PIP, "download", "--dest", folder / "wheels", *machine.pip_flags(), *machine.requirements())
        print(f"{name}: {' '.join(each for each in machine.requirements() if each.startswith(('llvm', 'hypo')))}")


def aarch64(folder):
    prefix, site = python_for(folder, "linux-aarch64", MACHINES["linux-arm"])
    # Python starts its workers by its own name, which must therefore lead to the emulator.
    python = prefix / "bin" / "emulated"
    python.write_text(f'#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -0 "$0" "{prefix}/bin/python" "$@"\n')
    python.chmod(0o755)
    run(python, SMOKE, "core", "native", PYTHONPATH=site, LD_LIBRARY_PATH=str(prefix / "lib"))


def windows(folder):
    # From 3.12 on, Python asks Windows about itself in a way that wine 8 lacks.
    prefix, site = python_for(folder, "win-64", MACHINES["windows"])
    wine = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    try:
        run("wine", "winecfg", "-v", "win10", **wine)
        paths = {"PYTHONPATH": f"Z:{site}", "WINEPATH": f"Z:{prefix}/Library/bin", "LC_ALL": "C.UTF-8"}
        # Wine gives Python no streams unless they are pipes, and exits with 0 after a crash.
        piped = "bash", "-c", ': | "$@" 2>&1 | tee >(cat >&2) | grep "^all passed" >/dev/null', "bash"
        run(*piped, "wine", prefix / "python.exe", SMOKE, "core", "native", **wine, **paths)
    finally:
        subprocess.run(["wineserver", "-k"], env=os.environ | wine, check=False)


def here(site, machine, *engines):
    install(site, MACHINES[machine].requirements())
    run(sys.executable, "-m", "venv", "--without-pip", site / "venv")
    run(site / "venv" / "bin" / "python", SMOKE, *engines, PYTHONPATH=str(site))


CHECKS = {
    "wheels": wheels,
    "aarch64": aarch64,
    "windows": windows,
    "plain": lambda folder: here(folder / "plain", "freebsd", "core"),
    "oldest": lambda folder: here(folder / "oldest", "mac-intel", "core", "native"),
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("checks", metavar="CHECK", nargs="*", help="the default is all")
parser.add_argument("--keep", metavar="FOLDER", type=Path, help="keep what is fetched there, for the next run")
arguments = parser.parse_args()
if unknown := set(arguments.checks) - set(CHECKS):
    parser.error(f"there is no check called {min(unknown)}")
with tempfile.TemporaryDirectory() as temporary:
    for check in arguments.checks or CHECKS:
        print(f"== {check}", flush=True)
        CHECKS[check]((arguments.keep or Path(temporary)).resolve())
