PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# An editable install has no bytecode. Where Python may not write any, each process would spend two seconds compiling.
COMPILE := $(BIN)/python -m compileall -q haize_voice agents

.PHONY: demo test test-fast lint

# The demo exits 1 when it finds a violation, which is what it is for.
demo: .venv/.installed
	$(COMPILE)
	$(BIN)/haize-voice demo || test $$? -eq 1

test: .venv/.installed-dev .venv/livekit-agents/.installed .venv/audiomentations/.installed
	$(COMPILE)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

test-fast: .venv/.installed-dev
	$(COMPILE)
	HF_HUB_OFFLINE=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m "not models"

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing haize-voice into .venv"
	$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing haize-voice, its extras (PyTorch among them) and the test tools into .venv"
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.installed

# livekit-agents holds two of our packages back, so it gets an environment of its own on top of ours.
.venv/livekit-agents/.installed: .venv/.installed-dev
	$(BIN)/python -m venv --clear --without-pip $(@D)
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$(echo $(@D)/lib/*/site-packages)/haize-voice.pth"
	grep -vE '^(json_repair|opentelemetry-api)==' constraints.txt > $(@D)/constraints.txt
	$(@D)/bin/python -m pip install --quiet --no-warn-conflicts --constraint $(@D)/constraints.txt livekit-agents
	@touch $@

# audiomentations asks for an older soxr than Pipecat does, and works with either. Its tests add this folder to the path.
.venv/audiomentations/.installed: .venv/.installed-dev
	rm -rf $(@D)
	$(INSTALL) --no-deps --target $(@D) audiomentations audioread fast-mp3-augment lazy-loader librosa numpy-minmax \
		numpy-rms pooch python-stretch
	@touch $@
