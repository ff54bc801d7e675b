# Needs only Python 3.11 or later, and for lint, format and vendor, Node.js 18.17 or later with npm.
# Everything else goes into .venv and node_modules.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
NODE_BIN := node_modules/.bin
PHOTOS ?= ../shared/training
VENDOR := web/static/vendor

.PHONY: help demo quick test models lint lint-pages format vendor

help:
	@echo "make demo    watch a simulated game being refereed, in a browser or on a phone"
	@echo "make quick   run the tests that are not slow"
	@echo "make test    run all the tests"
	@echo "make models  train the networks further, into training-run; it takes two hours, and resumes"
	@echo "make lint    check style, types and imports"
	@echo "make format  put the code in the house style"
	@echo "make vendor  copy the pages' libraries, at the versions in package.json, into $(VENDOR)"

demo: .venv/has-icewatch
	$(BIN)/icewatch demo $(ARGS)

quick: .venv/has-test
	$(PYTEST) --quiet -m "not slow" $(ARGS)

test: .venv/has-test
	$(PYTEST) $(ARGS)

models: .venv/has-train
	$(BIN)/python -m models.training training-run --start models --photos $(PHOTOS) $(ARGS)

lint: .venv/has-lint lint-pages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-pages: .venv/has-icewatch node_modules/has-tools
	$(NODE_BIN)/biome ci --error-on-warnings
	@if grep -rL '^// @ts-check' web/static/ui | grep .; then echo "Start those files with // @ts-check" >&2; exit 1; fi
	@mkdir -p build
	$(BIN)/flask --app 'web.app:create_app(None)' spec --quiet --output build/openapi.json
	$(NODE_BIN)/openapi-typescript build/openapi.json --root-types --root-types-no-schema-prefix -o build/api-answers.d.ts
	$(NODE_BIN)/tsc

format: .venv/has-lint node_modules/has-tools
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write

# The pages may hold no inline script, and so no import map: the hooks must name Preact by its path.
vendor: node_modules/has-tools
	sed '/^\/\/# sourceMappingURL/d' node_modules/preact/dist/preact.mjs > $(VENDOR)/preact.js
	sed '/^\/\/# sourceMappingURL/d; s|from"preact"|from"./preact.js"|' node_modules/preact/hooks/dist/hooks.mjs > $(VENDOR)/hooks.js
	cp node_modules/htm/dist/htm.mjs $(VENDOR)/htm.js
	cp node_modules/preact/LICENSE $(VENDOR)/LICENSE-preact.txt
	cp node_modules/htm/LICENSE $(VENDOR)/LICENSE-htm.txt

node_modules/has-tools: package.json package-lock.json
	@command -v npm >/dev/null || \
		{ echo "make $(MAKECMDGOALS) needs Node.js and npm. On Debian: sudo apt install nodejs npm" >&2; exit 1; }
	npm ci
	@touch $@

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

.venv/has-test .venv/has-lint .venv/has-train: .venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing Icewatch and its $* tools into .venv. The first time takes a minute or two."
	$(PIP) install --quiet --editable '.[$*]'
	@touch $@ .venv/has-icewatch
