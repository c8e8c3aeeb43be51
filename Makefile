PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint bench clean

demo: .venv/has-test
	mkdir -p build
	$(BIN)/carole tree examples/digits.csv --certificate build/digits.json --draw build/digits.svg
	$(BIN)/carole verify build/digits.json

test: .venv/has-test
	$(BIN)/pytest

test-slow: .venv/has-test
	$(BIN)/pytest -m slow

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

clean:
	rm -rf .venv build *.egg-info
