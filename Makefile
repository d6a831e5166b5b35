PYTHON ?= python3
GAME ?= expansao

.PHONY: play test lint bench

play: .venv/to-play
	@.venv/bin/rulespec play $(GAME)

test: .venv/to-develop
	.venv/bin/python -m pytest -n auto

lint: .venv/to-develop
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/rulespec fmt --check games
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/to-develop
	.venv/bin/python -m tests.benchmarks

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rulespec needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/to-play: pyproject.toml hatch_build.py | .venv/bin/pip
	.venv/bin/pip install --quiet --editable .
	@.venv/bin/python -m compileall -q rulespec interpreter
	@touch $@

.venv/to-develop: pyproject.toml hatch_build.py | .venv/bin/pip
	.venv/bin/pip install --quiet --editable '.[dev]'
	@.venv/bin/python -m compileall -q rulespec interpreter
	@touch $@ .venv/to-play
