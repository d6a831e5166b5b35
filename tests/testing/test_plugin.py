import subprocess
import sys


def test_the_plugin_is_off_until_asked_for(write, variant):
    def run_pytest(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout

    write("extra", "invariant never_two: left != 2")
    variant('include "extra"')
    assert "no tests ran" in run_pytest()
    output = run_pytest("--rulespec", "--rulespec-games", "20")
    assert "1 failed, 1 passed" in output
    assert "It fails after 1 step, with heap = 3" in output
