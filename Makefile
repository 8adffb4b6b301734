PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: compare serve test test-slow test-all lint peers bench suites reference install

compare: install
	$(BIN)/puzzlebench compare

serve: install
	$(BIN)/puzzlebench serve --open

# Three processes for two cores, as many tests wait on a time limit.
PYTEST := $(BIN)/pytest --numprocesses=3 --dist=loadfile

test: lint
	$(PYTEST) -m "not slow"

test-slow: install
	$(PYTEST) -m slow

test-all: test test-slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYRIGHT_PYTHON_IGNORE_WARNINGS=1 $(BIN)/pyright --pythonpath $(BIN)/python

peers: install
	$(BIN)/python tests/benchmarks/peers.py $(LISTS) $${EXTERNAL:+--external "$$EXTERNAL"} \
		$${EXTERNAL_JSON:+--external-json "$$EXTERNAL_JSON"}

bench: peers
	$(BIN)/pytest tests/benchmarks --benchmark-only --benchmark-columns=median,iqr,rounds \
		--benchmark-sort=mean --benchmark-time-unit=ms

suites: install
	$(BIN)/puzzlebench suites --generate build/suites
	for suite in build/suites/*.txt; do cp $$suite $$(find models -name $${suite##*/}); done

reference: install
	rm -rf results/reference
	PUZZLEBENCH_HOST=reference $(BIN)/puzzlebench compare results/reference.toml
	$(BIN)/puzzlebench report results/reference --out results/reference/report.html
	$(BIN)/puzzlebench report results/reference --out results/reference/report.md \
		--plots results/plots
	mv results/plots/sudoku-cactus.svg results/reference/cactus.svg
	rm -r results/plots
	{ sed '/^<!-- winners -->/q' README.md && echo && \
		$(BIN)/puzzlebench report results/reference --format md --table winners && echo && \
		sed -n '/^<!-- end of winners -->/,$$p' README.md; } > results/README.md
	mv results/README.md README.md

# Where Python may not write bytecode itself, every worker would compile the source again.
install: $(READY)
	@$(BIN)/python -m compileall -q models solvers bench workshop web cli

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("puzzlebench needs Python 3.11 to 3.14: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,cluster,web]'
	touch $@
