PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/.installed
PEERS := .peers/venv/.installed .peers/pipelines/.installed

.PHONY: install demo test lint bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[dev,documents]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/python train.py out=runs/demo overwrite=true
	$(BIN)/relweave network examples/articles --out runs/network.html

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Parts and options go in BENCH, as in: make bench BENCH="news --reuse-peers"
bench: $(INSTALLED) $(PEERS)
	$(BIN)/python -m benchmarks.speed $(BENCH)

.peers/venv/.installed: benchmarks/speed/peers.txt
	$(PYTHON) -m venv --clear .peers/venv
	.peers/venv/bin/python -m pip install --quiet --requirement $<
	touch $@

.peers/pipelines/.installed: | .peers/venv/.installed
	sh benchmarks/speed/pipelines.sh .peers/venv/bin/python $(@D)
	touch $@
