PYTHON ?= python3
HOST := 127.0.0.1
PORT := 8080
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=8
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test test-slow test-postgres test-all lint constraints

run: .venv/.run
	@exec $(BIN)/advisor serve --host $(HOST) --port $(PORT)

test: .venv/.dev
	$(PYTEST) --dist=worksteal

# The rest: real processes, Chromium, Ollama and the network. Ollama needs the cores to itself.
test-slow: .venv/.dev
	$(PYTEST) --dist=loadfile -m "(processes or browser or faults or fuzz or install) and not ollama and not postgres"
	$(BIN)/pytest -m ollama

# What depends on the database or the broker, again on PostgreSQL and Redis.
test-postgres: .venv/.dev
	TEST_STACK=postgres $(PYTEST) --dist=loadfile -m "(database or postgres or faults) and not ollama"

# Every test, one at a time, on the stack that TEST_STACK names.
test-all: .venv/.dev
	$(BIN)/pytest -m ""

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Pins what pyproject.toml asks for. Existing pins stay, unless UPGRADE=1.
constraints: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		$(if $(UPGRADE),--upgrade) --no-annotate \
		--custom-compile-command "make constraints" --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Advisor needs Python 3.11 or newer. Name one with PYTHON=.")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	@touch $@ .venv/.run
