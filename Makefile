PYTHON ?= python3
VENV ?= .venv
# On Linux, PyPI's torch brings gigabytes of CUDA. For the CPU build alone:
#   make test-all TORCH_INDEX=https://download.pytorch.org/whl/cpu
TORCH_INDEX ?=
TORCH := torch==2.13.0
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard fuzz/targets/[a-z]*.py)))
FUZZ_SECONDS ?= 600

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-all test-dist fuzz

demo: $(VENV)/.installed
	$(BIN)/timeloom timeline samples/ferry.txt --date 2024-03-06

test: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --exclude src/timeloom/train/ --exclude src/timeloom/integrations/
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -m "not extras" --ignore tests/train

# This needs Java 17 or later, Chromium and npm too, which .ci/run installs.
test-all: test $(VENV)/.installed-train $(VENV)/.installed-integrations $(VENV)/.installed-gltf
	$(BIN)/mypy
	$(BIN)/pytest -m extras

# Installs the wheel and the sdist, each by itself, and runs the main job outside the checkout.
test-dist: $(VENV)/.installed
	$(INSTALL) 'build>=1.2,<2'
	rm -rf dist && $(BIN)/python -m build > /dev/null
	for file in "$(CURDIR)"/dist/*; do ( \
	  folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && cp samples/ferry.txt "$$folder" && \
	  $(PYTHON) -m venv "$$folder" && cd "$$folder" && bin/pip install --quiet "$$file" && \
	  bin/timeloom timeline ferry.txt --date 2024-03-06 | grep '^2024-02-15 .*towed' \
	) || exit; done

fuzz: $(VENV)/.installed
	$(INSTALL) -e '.[fuzz]'
	for name in $(FUZZ_TARGETS); do $(BIN)/python -m fuzz $$name -max_total_time=$(FUZZ_SECONDS) || exit; done

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Timeloom needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) -e '.[dev]'
	@touch $@

$(VENV)/.installed-integrations: $(VENV)/.installed-dev
	$(INSTALL) --no-compile -e '.[mcp,methods,ocr,pandas,scene,serve,spacy,spark,dev-extras]'
	@touch $@

$(VENV)/.installed-train: $(VENV)/.installed-dev
	$(INSTALL) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	$(INSTALL) -e '.[train]'
	@touch $@

# Khronos's validator, for the scenes' GLB files.
$(VENV)/.installed-gltf: $(VENV)/.installed
	npm install --silent --no-save --ignore-scripts --prefix $(VENV) gltf-validator@2.0.0-dev.3.10
	@touch $@
