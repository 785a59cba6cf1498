PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: report install test lint bench tune train

report: .venv/has-main  ## answer every question; ARGS='--effort quick' passes options
	$(BIN)/cardcassonne ask --out runs/report $(ARGS)

install: .venv/has-main

test: .venv/has-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

tune: .venv/has-main  ## regenerate strategies/shipped/tuned.json
	$(BIN)/python -m tools.shipping

train: .venv/has-train  ## regenerate the networks in strategies/shipped/
	$(BIN)/python -m tools.networks

.venv/has-%: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter main,$*),,[$*])'
	touch $@
