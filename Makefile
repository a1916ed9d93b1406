# Every target sets up what it needs, in .venv. Python 3.11 or later and make are the only prerequisites.
PYTHON ?= python3
VENV ?= .venv
ORACLE ?= .venv-oracle
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
EDITABLE := PATH="$(abspath $(BIN)):$$PATH" $(PIP) --no-warn-conflicts --no-build-isolation \
	--config-settings=build-dir=$(VENV)/build --editable
ORACLE_PIP := $(ORACLE)/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NATIVE := CMakeLists.txt $(shell find src -name '*.cpp' -o -name '*.h')

# Applications from PyPI that the tests run unedited, with the pure Python packages that they need.
APPLICATIONS := $(patsubst %,$(VENV)/applications/%/.installed,sockeye-1 sockeye-2 keras-mxnet cnocr mxboard mxfusion \
	d2l-0 d2l-1)
PACKAGES.sockeye-1 := sockeye==1.18.106 sacrebleu==1.3.6
PACKAGES.sockeye-2 := sockeye==2.3.24 sacrebleu==1.4.14
PACKAGES.keras-mxnet := keras-mxnet==2.2.4.3 keras-applications==1.0.8 keras-preprocessing==1.1.2 six==1.17.0
PACKAGES.cnocr := cnocr==1.2.3.1
PACKAGES.mxboard := mxboard==0.1.0 protobuf==3.20.3 six==1.17.0
PACKAGES.mxfusion := mxfusion==0.3.1 networkx==2.8.8
IPYTHON := ipython==9.19.1 matplotlib-inline==0.2.2 traitlets==5.16.1 prompt-toolkit==3.0.53 wcwidth==0.9.6 \
	pygments==2.21.1 ipython-pygments-lexers==1.2.0 stack-data==0.6.3 asttokens==3.0.2 executing==2.3.0 \
	pure-eval==0.2.4 pexpect==4.9.0 ptyprocess==0.7.0
PACKAGES.d2l-0 := d2l==0.17.6 $(IPYTHON)
PACKAGES.d2l-1 := d2l==1.0.3 $(IPYTHON)

.PHONY: test pytest test-clients lint format demo docs bench gpu-check oracle install dist clean FORCE
.DELETE_ON_ERROR:

# The linters use one core, so the tests run beside them.
test: install
	$(MAKE) --no-print-directory --jobs 2 lint pytest

# Two processes share the cores, so their idle threads must sleep.
pytest: install
	OMP_WAIT_POLICY=passive $(BIN)/python -m pytest --numprocesses 2 --dist worksteal $(ARGS)

# The slow tests, which `make test` leaves out: most of the libraries built on MXNet, the sweeps, and some launchers.
test-clients: install
	$(BIN)/python -m pytest --clients -m clients $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

demo: $(VENV)/.installed
	$(BIN)/python examples/batchnorm_tour.py
	$(BIN)/python examples/train_digits.py --plot out/digits.png
	$(BIN)/python examples/compare_devices.py --html out/compare.html
	$(BIN)/python examples/export_model.py --folder out

docs: $(VENV)/.sphinx
	$(BIN)/python tools/write_api_pages.py
	$(BIN)/python -m sphinx --quiet --fail-on-warning docs out/site

bench: install $(VENV)/.peers
	@if $(MAKE) --no-print-directory $(ORACLE)/.clients; then export REGLUON_ORACLE_PYTHON=$(abspath $(ORACLE))/bin/python; \
	else echo "MXNet 1.9.1 does not run here (it needs x86-64 and Python 3.11), so it is left out."; fi; \
	$(BIN)/python -m benchmarks $(ARGS)

# With GPU_PYTHON, an interpreter that has PyTorch, NumPy and pytest, nothing is installed and no network is needed.
gpu-check: $(if $(GPU_PYTHON),,$(VENV)/.dev)
	$(if $(GPU_PYTHON),PYTHONPATH=src$${PYTHONPATH:+:$$PYTHONPATH} $(GPU_PYTHON),$(BIN)/python) -m tests.gpu_check $(ARGS)

oracle: $(ORACLE)/.clients $(APPLICATIONS)
	REGLUON_APPLICATIONS=$(VENV)/applications $(ORACLE)/bin/python tests/oracle/record.py $(ARGS)

dist: install
	$(PIP) build
	$(BIN)/python -m build

install: $(VENV)/.dev $(VENV)/.gluonnlp $(APPLICATIONS)

clean:
	rm -rf $(VENV) $(ORACLE) build dist out docs/api

$(VENV)/.tools: constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) $(shell grep '^torch==' constraints.txt) scikit-build-core nanobind
	command -v cmake >/dev/null || $(PIP) cmake
	touch $@

# An editable install maps each module to its file, so it is redone when files come or go.
$(VENV)/.files: FORCE | $(VENV)/.tools
	@find src -name '*.py' -o -name '*.cpp' -o -name '*.h' | sort > $@.new; cmp -s $@.new $@ || cp $@.new $@; rm $@.new

$(VENV)/.installed: $(VENV)/.tools $(VENV)/.files pyproject.toml $(NATIVE)
	$(EDITABLE) '.[examples]'
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.dev: pyproject.toml $(VENV)/.tools | $(VENV)/.installed
	$(EDITABLE) '.[dev]'
	$(PIP) --no-deps gluoncv
	touch $@

# GluonNLP has no wheel for these Pythons. Where it does not compile, the other tests still run.
$(VENV)/.gluonnlp: $(VENV)/.tools | $(VENV)/.dev
	$(PIP) --no-deps --use-pep517 gluonnlp && touch $@ || \
		echo "GluonNLP did not build (it needs a C compiler and Python's headers), so its tests are skipped."

# Each has a folder of its own, since two versions of Sockeye cannot share one.
$(VENV)/applications/%/.installed: Makefile | $(VENV)/.tools
	rm -rf $(@D)
	$(PIP) --no-deps --use-pep517 --target $(@D) $(PACKAGES.$*)
	touch $@

$(VENV)/.sphinx: $(VENV)/.installed
	$(EDITABLE) '.[docs]'
	touch $@

# OpenVINO's dependency openvino-telemetry reports usage over the network, so it must stay out. OpenVINO runs without it.
$(VENV)/.peers: $(VENV)/.installed
	$(EDITABLE) '.[bench]'
	$(PIP) --no-deps openvino
	touch $@

# The real MXNet, for recording test fixtures and for benchmarks.
$(ORACLE)/.ready:
	$(firstword $(shell $(PYTHON) -c 'import sys; sys.version_info[:2] == (3, 11) and print(sys.executable)') python3.11) \
		-m venv $(ORACLE)
	$(ORACLE_PIP) mxnet==1.9.1 numpy==1.23.5
	$(ORACLE)/bin/python -c 'import mxnet'
	$(ORACLE_PIP) --use-pep517 gluonnlp || echo "GluonNLP did not build for MXNet 1.9.1, so its workloads will fail."
	touch $@

$(ORACLE)/.clients: $(ORACLE)/.ready
	$(ORACLE_PIP) numpy==1.23.5 gluonts opencv-python-headless matplotlib pillow portalocker pyyaml scipy yacs
	$(ORACLE_PIP) --no-deps gluoncv
	touch $@
