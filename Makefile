# Each target makes the virtual environment that it needs.
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
ARGS ?= --all --all-repos
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: report test lint clients docs

report: .venv/.run
	@$(BIN)/rules report $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

docs: .venv/.run
	$(BIN)/python -m docs.generate

# The real Claude Code and Codex, at the versions in its package.json. Without them, their tests are skipped.
clients:
	npm install --prefix tests/clients --no-package-lock --ignore-scripts --no-audit --no-fund

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or later is needed. Name yours: make PYTHON=/path/to/python" >&2; exit 1; }
	@$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. In this checkout, the command is $(BIN)/rules." >&2
	@$(INSTALL) .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@
