PYTHON ?= python3
BIN := .venv/bin
# With this set, every command that a test starts would compile our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-versions lint docs bench gallery results clean

demo: .venv/has-test
	mkdir -p build
	$(BIN)/carole tree examples/digits.csv --certificate build/digits.json --draw build/digits.svg
	$(BIN)/carole verify build/digits.json

test: .venv/has-test
	$(BIN)/python -m tests.support.warm
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

test-slow: .venv/has-test
	$(BIN)/python -m tests.support.warm
	$(BIN)/pytest -m "slow or hypothesis" --hypothesis-profile full -n 2 --dist loadfile

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/has-docs
	rm -rf build/pages
	mkdir -p build/pages
	cp -R README.md docs examples build/pages
	$(BIN)/mkdocs build

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

gallery: .venv/has-test
	$(BIN)/python docs/guide/gallery/make.py

results: .venv/has-test
	$(BIN)/python docs/subjects/results.py

# The tests run Mermaid's own parser in Chromium, and its one bundled file is all that they need.
build/mermaid.min.js:
	mkdir -p build
	cd build && archive=$$(npm pack --silent mermaid@11) && \
		tar -xzf "$$archive" --strip-components=2 package/dist/mermaid.min.js && rm "$$archive"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

clean:
	rm -rf .venv build *.egg-info
