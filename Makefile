PYTHON ?= python3
GAME ?= expansao

PAGE = interpreter/_rulespec/web/page
PYTEST = .venv/bin/python -m pytest -n auto

.PHONY: play serve test test-slow lint bench

play: .venv/to-play
	@.venv/bin/rulespec play $(GAME)

serve: .venv/to-serve
	@.venv/bin/rulespec serve $(if $(filter file,$(origin GAME)),,$(GAME)) $(FLAGS)

test: .venv/to-develop
	$(PYTEST) -m 'not slow'

test-slow: .venv/to-develop
	$(PYTEST) -m slow

lint: .venv/to-develop .ci/page/node_modules
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/rulespec fmt --check games
	.venv/bin/mypy
	.venv/bin/lint-imports
	.ci/page/node_modules/.bin/biome ci --error-on-warnings --config-path .ci/page $(PAGE)
	.ci/page/node_modules/.bin/tsc --project .ci/page

bench: .venv/to-develop
	.venv/bin/pip install --quiet --editable '.[bench]'
	.venv/bin/python -m tests.benchmarks

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rulespec needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/to-play: pyproject.toml hatch_build.py | .venv/bin/pip
	.venv/bin/pip install --quiet --editable .
	@.venv/bin/python -m compileall -q rulespec interpreter
	@touch $@

.venv/to-serve: pyproject.toml hatch_build.py | .venv/bin/pip
	.venv/bin/pip install --quiet --editable '.[web]'
	@.venv/bin/python -m compileall -q rulespec interpreter
	@touch $@ .venv/to-play

.venv/to-develop: pyproject.toml hatch_build.py | .venv/bin/pip
	.venv/bin/pip install --quiet --editable '.[dev]'
	@.venv/bin/python -m compileall -q rulespec interpreter
	@touch $@ .venv/to-play .venv/to-serve

.ci/page/node_modules: .ci/page/package.json
	npm install --prefix .ci/page --no-package-lock --no-audit --no-fund --silent
	@touch $@
