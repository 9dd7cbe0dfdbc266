PYTHON ?= python3
BIN := .venv/bin
CGAIN := $(BIN)/cgain
INSTALLED := .venv/.installed

# Paths reach the recipes through the environment, so spaces, commas and quotes in them are safe.
OUT ?= outputs/reproduction
LOGS ?= outputs
DOWNLOAD := outputs/physionet2019
export OUT LOGS SEPSIS UCSF DATA
SEPSIS_DATA = "data.path=$${SEPSIS:-$(DOWNLOAD)}"
UCSF_DATA = $(if $(UCSF),data=ucsf "data.path=$$UCSF")

.PHONY: install quickstart test lint check-wheel reproduce-tables tensorboard lock \
	benchmark-accuracy benchmark-speed benchmark-peers benchmark-breadth

# On Linux with no GPU, TORCH_INDEX=https://download.pytorch.org/whl/cpu skips torch's CUDA build.
install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(BIN)/pip install --quiet --no-deps --constraint requirements.lock \
		--index-url "$(TORCH_INDEX)" torch)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@

quickstart: install
	$(CGAIN) -m experiment=quickstart $(ARGS)
	$(CGAIN) report outputs/quickstart

test: install
	$(BIN)/pytest -q --numprocesses auto --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: install
	$(BIN)/python scripts/check_install.py wheel

# Table 6 goes first: a fault in the UCSF file then shows at once.
reproduce-tables: install
	$(CGAIN) -m experiment=table6 $(UCSF_DATA) "out=$$OUT" $(ARGS)
	$(if $(SEPSIS),,$(CGAIN) download sepsis $(DOWNLOAD))
	$(CGAIN) -m experiment=table4 $(SEPSIS_DATA) "out=$$OUT" $(ARGS)
	$(CGAIN) -m experiment=table7 $(UCSF_DATA) "out=$$OUT" $(ARGS)
	$(CGAIN) report "$$OUT"

tensorboard: install
	$(BIN)/tensorboard --logdir "$$LOGS" $(ARGS)

benchmark-accuracy: install
	$(BIN)/python scripts/benchmark_accuracy.py "$${DATA:?give DATA=folder}" $(ARGS)

benchmark-speed: install
	$(BIN)/python scripts/benchmark_speed.py "$${SEPSIS:-$(DOWNLOAD)}" $(ARGS)

benchmark-peers: install
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[benchmark]"
	$(BIN)/python scripts/benchmark_peers.py $(ARGS)

benchmark-breadth: install
	$(BIN)/python scripts/benchmark_breadth.py $(ARGS)

# A local label such as +cpu names one platform's build, so it is left out.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock
