"""A trained judge's folder: judge.json, and for an adapter its weights. Nothing in it is code."""

from collections.abc import Container
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from haize_voice.files.stored import read_json
from haize_voice.model.base import Value
from haize_voice.model.errors import InputError
from haize_voice.model.library import known_acts, known_behaviours
from haize_voice.model.policy import Behaviour, Policy

MANIFEST = "judge.json"


class TrainedJudge(Value):
    format: Literal[1] = 1
    base_model: str | None = None
    """The chat model that the folder's LoRA adapter belongs to. Absent for an offline judge."""
    behaviours: dict[str, Behaviour] = {}
    acts: dict[str, Behaviour] = {}
    """Like `behaviours`, sentences from the labelled calls, which are added to the policy's own."""
    thresholds: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}

    def applied_to(self, policy: Policy) -> Policy:
        """What the policy does not know is left out, so that one trained judge serves a suite of several policies."""
        rules = tuple(
            rule.model_copy(update={"threshold": self.thresholds.get(rule.id, rule.threshold)}) for rule in policy.rules
        )
        behaviours = _extended(policy.behaviours, self.behaviours, known_behaviours(policy))
        acts = _extended(policy.acts, self.acts, known_acts(policy))
        return policy.model_copy(update={"behaviours": behaviours, "acts": acts, "rules": rules})


def _extended(own: dict[str, Behaviour], learnt: dict[str, Behaviour], known: Container[str]) -> dict[str, Behaviour]:
    usable = {name: sentences for name, sentences in learnt.items() if name in known}
    return own | {name: own.get(name, Behaviour()).extended_by(sentences) for name, sentences in usable.items()}


def load_trained(folder: Path) -> TrainedJudge:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"not a trained judge: {MANIFEST} is missing; `haize-voice train-judge` makes one", folder)
    return read_json(folder / MANIFEST, TrainedJudge)
