PYTHON ?= python3
OUT ?= runs/$(shell date +%Y%m%d-%H%M%S)
BIN = .venv/bin

.PHONY: train test playthroughs reference

train: .venv/installed
	$(BIN)/dreadfield train --minutes 5 --out $(OUT)

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q -n 2 tests/engine/rules

playthroughs: .venv/installed
	$(BIN)/python tests/test_playthroughs.py

reference: .venv/installed
	$(BIN)/python -m dreadfield.engine.text.reference > docs/rules/reference.md

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
