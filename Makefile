PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench

play: .venv/game
	$(BIN)/fangkuai

test: .venv/tools
	$(BIN)/pytest $(ARGS)

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each script says which targets it met, so a miss does not stop the rest.
bench: .venv/tools
	$(BIN)/python -m compileall -q src
	-for name in library lab window storage backups commands terminal browser server bot strength perft; do \
		echo "== $$name"; $(BIN)/python benchmarks/$$name.py; done

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Fangkuai needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv

.venv/game: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/game
