"""A fuzzer for voice and telephony agents. `__all__` is the public API; each name loads on first use."""

import importlib
import os
from typing import TYPE_CHECKING

# These are read when each library loads, so they must be set before any of them is imported.
for _name, _value in {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}.items():
    os.environ.setdefault(_name, _value)

__version__ = "0.1.0"

__all__ = [
    "AgentError", "Case", "Effect", "Finding", "HaizeVoiceError", "InputError", "ModelError", "Observation",
    "Replayed", "RunResult", "SearchContext", "Settings", "Strategy", "Summary", "Sweep", "SweepResult", "Transcript",
    "Verdict", "judge", "replay", "review", "run", "sweep",
]  # fmt: skip

_NAMES_BY_MODULE = {
    "api": ("RunResult", "SweepResult", "judge", "replay", "review", "run", "sweep"),
    "model.case": ("Case",),
    "model.effect": ("Effect",),
    "model.errors": ("AgentError", "HaizeVoiceError", "InputError", "ModelError"),
    "model.finding": ("Finding",),
    "model.settings": ("Settings",),
    "model.summary": ("Summary",),
    "model.sweep": ("Sweep",),
    "model.transcript": ("Transcript",),
    "model.verdict": ("Verdict",),
    "search.strategy": ("Observation", "SearchContext", "Strategy"),
    "triage.replay": ("Replayed",),
}

if TYPE_CHECKING:
    from haize_voice.api import RunResult, SweepResult, judge, replay, review, run, sweep
    from haize_voice.model.case import Case
    from haize_voice.model.effect import Effect
    from haize_voice.model.errors import AgentError, HaizeVoiceError, InputError, ModelError
    from haize_voice.model.finding import Finding
    from haize_voice.model.settings import Settings
    from haize_voice.model.summary import Summary
    from haize_voice.model.sweep import Sweep
    from haize_voice.model.transcript import Transcript
    from haize_voice.model.verdict import Verdict
    from haize_voice.search.strategy import Observation, SearchContext, Strategy
    from haize_voice.triage.replay import Replayed
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
