PYTHON ?= python3
NEWEST_PYTHON ?= python3.15
BIN := .venv/bin
SHORT_TEST := tests/docs/test_manual.py tests/cli/test_commands.py tests/core/test_declarations.py \
	tests/reading/test_table_formats.py tests/drawing/test_keys.py
# With this set, every command that a test starts would compile our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-versions test-lowest test-newest lint docs bench gallery results clean

demo: .venv/has-test
	mkdir -p build
	$(BIN)/carole tree examples/digits.csv --certificate build/digits.json --draw build/digits.svg
	$(BIN)/carole verify build/digits.json

test: .venv/has-test
	$(BIN)/carole compile
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

test-slow: .venv/has-test
	$(BIN)/carole compile
	$(BIN)/pytest -m "slow or hypothesis" --hypothesis-profile full -n 2 --dist loadfile

# A short test, once with the lowest versions that pyproject.toml allows and once with the newest.
test-versions: test-lowest test-newest
test-lowest: INTERPRETER = $(PYTHON)
test-lowest: RESOLUTION = lowest-direct
test-newest: INTERPRETER = $(NEWEST_PYTHON)
test-newest: RESOLUTION = highest
test-lowest test-newest: .venv/has-lint
	$(BIN)/uv venv --quiet --clear --python $(INTERPRETER) build/$@
	$(BIN)/uv pip install --quiet --python build/$@ --resolution $(RESOLUTION) --editable ".[test]"
	build/$@/bin/pytest -q -p no:cacheprovider $(SHORT_TEST)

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
