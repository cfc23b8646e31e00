PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-full test-lowest lint docs bench

demo: .venv/installed
	$(BIN)/kosgraph demo

test: .venv/installed-dev
	$(BIN)/python -m pytest

test-full: .venv/installed-full
	$(BIN)/python -m pytest -m ""

# The oldest release of each dependency that pyproject.toml allows, with the newest test tools.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --only-binary :all: \
		--python .venv-lowest --output-file .venv-lowest/lowest.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python .venv-lowest --constraints .venv-lowest/lowest.txt \
		--editable ".[dev]"
	.venv-lowest/bin/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python docs/write_commands.py

bench: .venv/installed-full
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,mcp]"
	touch $@ .venv/installed

.venv/installed-full: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,mcp,models,dask,recipes]"
	touch $@ .venv/installed .venv/installed-dev
