from tests.terminal.conftest import run, scratch_folder

__all__ = ["run", "scratch_folder"]
