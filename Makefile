PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: compare test lint bench suites reference install

compare: $(READY)
	$(BIN)/puzzlebench compare

test: lint
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYRIGHT_PYTHON_IGNORE_WARNINGS=1 $(BIN)/pyright --pythonpath $(BIN)/python

bench: $(READY)
	$(BIN)/pytest tests/benchmarks --benchmark-only --benchmark-columns=median,iqr,rounds \
		--benchmark-sort=mean --benchmark-time-unit=ms

suites: $(READY)
	$(BIN)/puzzlebench suites --generate models/suites

reference: $(READY)
	rm -rf results/reference
	mkdir -p results
	$(BIN)/puzzlebench compare --task unique --out results/reference > results/report.txt
	mv results/report.txt results/reference/

install: $(READY)

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("puzzlebench needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,cluster]'
	touch $@
