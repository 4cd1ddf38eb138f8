PYTHON ?= python3
PEER ?= /usr/games/fairy-stockfish
SUITE ?= $(wildcard ../shared/data/perft.epd)
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/engine
	@$(BIN)/hanxin warmup
	@$(BIN)/hanxin analyse --movetime 3

test: .venv/tools
	$(BIN)/hanxin warmup
	$(BIN)/pytest -n auto --dist loadfile $(PYTEST_FLAGS)

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/engine
	@$(BIN)/hanxin warmup
	@$(BIN)/python -m engine.benchmarks $(PEER) $(SUITE)

.venv/engine: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/tools: .venv/engine
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
