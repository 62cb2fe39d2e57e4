# Short names for the tasks in make.py.
PYTHON ?= python3

.PHONY: train test playthroughs

train:
	$(PYTHON) make.py train $(if $(OUT),--out "$(OUT)")

test playthroughs:
	$(PYTHON) make.py $@
