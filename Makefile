PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint

demo: .venv/.product
	$(BIN)/tourmodel solve 6x6
	$(BIN)/tourmodel solve 4x20 || test $$? = 1
	$(BIN)/tourmodel solve 1000x1000

test: .venv/.test
	$(BIN)/pytest -q -n 2

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q tourmodel
	touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(BIN)/python -m compileall -q tourmodel
	touch $@
