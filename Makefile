PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/has-app
	$(BIN)/python launch.py $(ARGS)

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm install --silent
	npx biome check

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/has-app: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Boundary Lab needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	@touch $@

.venv/has-%: .venv/has-app pyproject.toml
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
