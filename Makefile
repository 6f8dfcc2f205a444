# Each target sets up what it needs. `make help` lists them.

CONFIG ?= configs/quick.yaml
STRATEGIES ?= configs/strategies.yaml
PYTHON ?= python3
export PYTHON
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.tools/bin:$(PATH)

BIN := .venv/bin
C_SOURCES = $(shell find harness games examples tests benchmarks \
	-name '*.c' -o -name '*.cc' -o -name '*.h')
BENCHMARKS = $(filter-out benchmarks/_%,$(sort $(wildcard benchmarks/*.py)))

.PHONY: help setup experiments docker-experiments report tables nightly strategies lint test benchmarks
.NOTPARALLEL:

help: ## This list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-19s %s\n", $$1, $$2 }' Makefile

setup: ## The locked environment in .venv, and clang unless a container will build
	@sh scripts/setup.sh build

experiments: setup ## Build, run and report CONFIG (default configs/quick.yaml)
	@sh scripts/experiments.sh "$(CONFIG)"

docker-experiments: ## The same, entirely inside the image, with Docker or Podman
	@sh scripts/docker-experiments.sh "$(CONFIG)"

report: ## Redraw report/published and the docs' tables from the committed rows; needs no compiler
	@sh scripts/setup.sh python
	@set -e; for results in results/published/*/; do \
		$(BIN)/gamefuzz report "$$results" --out "report/$${results#results/}"; \
	done
	$(BIN)/python scripts/trim_reports.py
	$(BIN)/python scripts/results_tables.py

tables: report ## Compile every LaTeX table of report/published in a two-column paper; needs pdflatex
	$(BIN)/python scripts/check_tables.py report/published/*/

nightly: setup ## A dated run of configs/nightly.yaml, the regression gate and the dashboard
	$(BIN)/gamefuzz nightly

strategies: ## Measure the taint-guided strategies of STRATEGIES (default configs/strategies.yaml)
	@sh scripts/setup.sh strategies "$(STRATEGIES)"
	$(BIN)/gamefuzz strategies "$(STRATEGIES)"

lint: ## Style, formatting, layers and types
	@sh scripts/setup.sh python
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@echo clang-format && $(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	$(BIN)/lint-imports --no-logo --no-cache
	$(BIN)/mypy

# Lint runs while the tools are installed. The tests start the command hundreds of times, so it is
# compiled first, for environments where Python writes no bytecode by itself.
test: ## Lint, then every test
	@sh scripts/setup.sh python
	@$(MAKE) --no-print-directory lint & sh scripts/setup.sh test; tools=$$?; wait $$! && exit $$tools
	@$(BIN)/python -m compileall -q harness
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

benchmarks: setup ## Print each measured figure beside its goal; use an idle machine
	@status=0; for script in $(BENCHMARKS); do \
		echo "== $$script"; $(BIN)/python $$script || status=1; \
	done; exit $$status
