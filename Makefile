PYTHON ?= python3
PEER ?= /usr/games/fairy-stockfish
SUITE ?= $(wildcard ../shared/data/perft.epd)
SPRT ?= 0 10
MATCH ?= --tc 2+0.02
BIN := .venv/bin
CONDA := micromamba create --quiet --yes --override-channels --channel conda-forge
WINDOWS := .venv/windows
# Between them, they use each dependency.
OLDEST_TESTS ?= tests/movegen/jit/test_both_ways.py tests/movegen/jit/test_refusals.py \
	tests/search/control/test_searcher.py::test_bench_signature tests/engine/terminal/test_board.py \
	tests/engine/test_language.py tests/engine/commands/test_overview.py \
	tests/engine/records/test_encodings.py tests/engine/library/test_library.py \
	tests/engine/system/test_executors.py

.PHONY: run test lint bench sprt tune oldest

run: .venv/engine
	@$(BIN)/hanxin warmup
	@$(BIN)/hanxin analyse --depth 20

.PHONY: warm
warm: .venv/tools
	$(BIN)/hanxin warmup
	$(BIN)/hanxin warmup --variant janggi

test: warm
	$(BIN)/pytest -n auto --dist loadfile $(PYTEST_FLAGS)

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.PHONY: lint-workflow
lint-workflow: .venv/actionlint/bin/actionlint
	PATH=$(abspath $(<D)):$$PATH actionlint

# Tries the lower bound of every dependency in pyproject.toml. `make test` tries the newest.
oldest: .venv/oldest/installed
	.venv/oldest/bin/pytest $(OLDEST_TESTS) $(PYTEST_FLAGS)

# Other platforms: docs/platforms.md.
.PHONY: portable wine test-portable test-wine arm

# The Windows download. It needs micromamba and binutils, and no Windows.
portable: .venv/tools $(WINDOWS)/python/python.exe
	$(BIN)/python .ci/portable/build.py

wine:
	.ci/wine --start

# The download, under Wine. `.ci/wine --stop` ends Wine afterwards.
test-portable: portable wine
	$(BIN)/pytest .ci/portable $(PYTEST_FLAGS)

# The protocol and file tests, on a Windows Python that installs with pip and compiles for itself.
test-wine: .venv/tools $(WINDOWS)/python/python.exe wine
	.ci/test-wine $(PYTEST_FLAGS)

# The bench signature on ARM Linux, under qemu.
arm: .venv/engine
	.ci/arm

bench: .venv/engine
	@$(BIN)/hanxin warmup
	@$(BIN)/hanxin warmup --variant janggi
	@$(BIN)/python -m engine.devtools.benchmarks "$(PEER)" $(SUITE) $(BENCH_FLAGS)

# Tests the working tree against the commit BASE, which is installed once under .sprt/.
sprt: .venv/engine
	$(if $(BASE),,$(error name the commit to test against: make sprt BASE=main))
	@set -e; commit=$$(git rev-parse --short=12 --verify '$(BASE)^{commit}'); base=.sprt/$$commit; \
	if [ ! -e $$base/installed ]; then \
		echo "Installing $$commit in $$base"; \
		mkdir -p $$base/source; git archive $$commit | tar -x -C $$base/source; \
		$(BIN)/python -m venv $$base; \
		$$base/bin/python -m pip install --quiet --disable-pip-version-check $$base/source; \
		touch $$base/installed; \
	fi; \
	$(BIN)/hanxin match "hanxin name=working-tree" "$$base/bin/hanxin name=$$commit" \
		--sprt $(SPRT) --pgn $$base/$$(date +%Y%m%d-%H%M%S).pgn $(MATCH)

# Tunes search/tree/margins.py. TUNE takes the flags of `python -m engine.training.tuner --help`.
tune: .venv/engine
	@$(BIN)/hanxin warmup
	@$(BIN)/python -m engine.training.tuner .tune.json $(TUNE)

.venv/engine: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/tools: .venv/engine
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

.venv/oldest/installed: pyproject.toml
	$(PYTHON) -m venv .venv/oldest
	grep -o '"[a-z][^"]*>=[0-9.]*' pyproject.toml | sed 's/"//; s/>=/==/' > $(@D)/bounds.txt
	.venv/oldest/bin/python -m pip install --quiet --disable-pip-version-check --editable . \
		--requirement $(@D)/bounds.txt hypothesis polib
	@touch $@

$(WINDOWS)/python/python.exe:
	$(CONDA) --prefix $(abspath $(@D)) --platform win-64 python=3.11 > /dev/null
	@# These are laid out for Linux, and Windows would confuse lib with Lib.
	rm -rf $(@D)/lib $(@D)/bin

.venv/actionlint/bin/actionlint:
	$(CONDA) --prefix $(abspath .venv/actionlint) actionlint shellcheck > /dev/null
