# Needs only Python 3.11 or later. Choose one with `make PYTHON=python3.12`.
PYTHON ?= python3
CHECK_PYTHON = $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TOOLS := .tools/bin
LOWEST := build/lowest
BUILDER := build/venv/bin
# The install compiles the translations.
INSTALLED_FROM := pyproject.toml requirements.lock $(wildcard src/nubes/locale/*/LC_MESSAGES/*.po)
STUBS := src/nubes/plugin/wire_pb2.py src/nubes/plugin/wire_pb2.pyi

.PHONY: help demo test quick bench fuzz lint format docs translations eval-advice eval-ai lock lowest stubs dist sign dist-check

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

demo: .venv/.runtime ## Build, freeze and wake a stand on the emulator
	$(BIN)/nubes demo

test: .venv/.dev ## Run all tests, on all cores
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

quick: .venv/.dev ## Run the short tests, with plan and apply on a stand-in for Terraform
	$(BIN)/pytest -n auto --dist worksteal -m "not cli and not services and not slow" $(ARGS)

bench: .venv/.dev ## Measure requests, time and memory against the targets
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m bench $(ARGS)

fuzz: .venv/.dev ## Run 500 generated applies and the property tests, on new random inputs
	NUBES_FUZZ_SEED=$${NUBES_FUZZ_SEED:-$$(date +%s)} NUBES_FUZZ_APPLIES=$${NUBES_FUZZ_APPLIES:-500} \
		NUBES_FUZZ_RULE_SEEDS=$${NUBES_FUZZ_RULE_SEEDS:-600} \
		$(BIN)/pytest -n auto --dist worksteal --timeout 0 --hypothesis-profile fuzz \
		tests/e2e/generated tests/values/test_properties.py tests/faults/test_random_input.py \
		tests/advisor/rules/test_generated_services.py $(ARGS)

lint: .venv/.dev ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev ## Format the code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

docs: .venv/.runtime ## Generate the reference pages from the catalogue and the schemas
	$(BIN)/python -m scripts.docgen

translations: .venv/.dev ## Bring the translation files in line with the source
	$(BIN)/python -m scripts.translations

eval-advice: .venv/.dev ## Score the plan, `nubes advise` and `--fix` on broken and sound configurations
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m evals.advice $(ARGS)

eval-ai: .venv/.dev ## Score the model that NUBES_AI_* names on design faults that no rule finds
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m evals.ai $(ARGS)

# It leaves .venv alone, so that it can also run in a container.
dist: ## Build the wheel, the sdist and this platform's zip into dist/; GPG_FINGERPRINT=<key> signs them
	@$(CHECK_PYTHON)
	rm -rf build dist
	$(PYTHON) -m venv build/venv
	$(BUILDER)/pip install --quiet --disable-pip-version-check build pyinstaller==6.22.3
	$(BUILDER)/python -m build --outdir dist
	$(BUILDER)/pip install --quiet --disable-pip-version-check --constraint requirements.lock "$$(ls dist/*.whl)[s3]"
	$(BUILDER)/pyinstaller --log-level WARN --workpath build/work --distpath build release/provider.spec
	$(BUILDER)/python release/pack.py zip build/provider dist
	$(BUILDER)/python release/pack.py index dist

sign: ## Write the checksums of the zips in dist/ again, and sign them with GPG_FINGERPRINT=<key>
	@test -n "$(GPG_FINGERPRINT)" || { echo "Name the key: make sign GPG_FINGERPRINT=<key>" >&2; exit 1; }
	$(PYTHON) release/pack.py index dist

dist-check: .venv/.dev ## Install what `make dist` built, and the last commit, as users do, and run the stand on each
	$(BIN)/pytest release $(ARGS)

lock: $(TOOLS)/uv ## Bring requirements.lock in line with pyproject.toml; ARGS=--upgrade takes newer versions
	$(TOOLS)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.lock $(ARGS) pyproject.toml

lowest: $(TOOLS)/uv ## Run the short tests on the lowest version of each dependency that pyproject.toml admits
	rm -rf $(LOWEST)
	$(TOOLS)/uv venv --quiet --python $(TOOLS)/python $(LOWEST)
	$(TOOLS)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --all-extras --no-annotate \
		--output-file $(LOWEST)/requirements.txt pyproject.toml
	$(TOOLS)/uv pip install --quiet --python $(LOWEST) --requirement $(LOWEST)/requirements.txt --group dev --editable .
	$(LOWEST)/bin/pytest $(or $(ARGS),-n auto --dist worksteal -m "not cli and not services and not slow")

stubs: $(TOOLS)/uv ## Generate the protocol's Python code from wire.proto
	$(TOOLS)/python -m grpc_tools.protoc -Isrc --python_out=src --pyi_out=src src/nubes/plugin/wire.proto
	for stub in $(STUBS); do \
		printf '# ruff: noqa\n# fmt: off\n# mypy: ignore-errors\n' | cat - $$stub > $$stub.new && mv $$stub.new $$stub; \
	done

$(BIN)/python:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.runtime: $(INSTALLED_FROM) | $(BIN)/python
	$(PIP) --constraint requirements.lock --editable .
	@touch $@

.venv/.dev: $(INSTALLED_FROM) | $(BIN)/python
	$(PIP) --requirement requirements.lock --editable .
	@touch $@ .venv/.runtime

# Stubs run on any protobuf as new as their generator, so this version sets the floor in pyproject.toml.
$(TOOLS)/uv:
	$(PYTHON) -m venv .tools
	$(TOOLS)/python -m pip install --quiet --disable-pip-version-check uv grpcio-tools==1.73.1
