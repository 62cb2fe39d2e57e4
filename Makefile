# Short names for the tasks in make.py.
PYTHON ?= python3

.PHONY: train test manual playthroughs

train:
	$(PYTHON) make.py train $(if $(OUT),--out "$(OUT)")

test manual playthroughs:
	$(PYTHON) make.py $@
