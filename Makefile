# Needs only Python 3.11 or later. Everything else goes into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check

.PHONY: help demo test lint format

help:
	@echo "make demo    watch a simulated game being refereed, in a browser or on a phone"
	@echo "make test    run the tests"
	@echo "make lint    check style, types and imports"
	@echo "make format  put the code in the house style"

demo: .venv/has-icewatch
	$(BIN)/icewatch demo $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/has-lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# A .venv without pip is what a failed attempt leaves behind, so pip is what shows that it is ready.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Icewatch needs Python 3.11 or later. Name one: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) -m venv .venv || \
		{ echo "Python cannot make a virtual environment. On Debian: sudo apt install python3-venv" >&2; exit 1; }

.venv/has-icewatch: pyproject.toml | $(BIN)/pip
	@echo "Installing Icewatch into .venv. The first time takes a minute or two."
	$(PIP) install --quiet --editable .
	@touch $@

.venv/has-test .venv/has-lint: .venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing Icewatch and its $* tools into .venv. The first time takes a minute or two."
	$(PIP) install --quiet --editable '.[$*]'
	@touch $@ .venv/has-icewatch
