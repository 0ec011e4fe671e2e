"""audiomentations cannot share an environment with Pipecat, so `make test` puts it in a folder of its own."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

_OWN_FOLDER = Path(sys.prefix, "audiomentations")


def add_audiomentations(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(_OWN_FOLDER)])
    if find_spec("audiomentations") is None:
        pytest.skip("`make test` installs audiomentations")


def forget_custom_effects(monkeypatch):
    """As in a new process that lacks the library."""
    monkeypatch.setitem(sys.modules, "audiomentations", None)
    monkeypatch.setattr("haize_voice.perturb.custom.running._LOADED", {})
