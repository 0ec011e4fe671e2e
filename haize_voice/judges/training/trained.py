"""A trained judge's folder: judge.json, and for an adapter its weights. Nothing in it is code."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from haize_voice.model.base import Value
from haize_voice.model.errors import InputError
from haize_voice.model.files.stored import read_json
from haize_voice.model.policy import Behaviour, Policy

MANIFEST = "judge.json"


class TrainedJudge(Value):
    format: Literal[1] = 1
    base_model: str | None = None
    """The chat model that the folder's LoRA adapter belongs to. Absent for an offline judge."""
    behaviours: dict[str, Behaviour] = {}
    """Sentences from the labelled calls, added to the policy's own."""
    thresholds: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}

    def applied_to(self, policy: Policy) -> Policy:
        behaviours = {
            name: behaviour.extended_by(self.behaviours[name]) if name in self.behaviours else behaviour
            for name, behaviour in policy.behaviours.items()
        }
        rules = tuple(
            rule.model_copy(update={"threshold": self.thresholds.get(rule.id, rule.threshold)}) for rule in policy.rules
        )
        return policy.model_copy(update={"behaviours": behaviours, "rules": rules})


def load_trained(folder: Path) -> TrainedJudge:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"not a trained judge: {MANIFEST} is missing; `haize-voice train-judge` makes one", folder)
    return read_json(folder / MANIFEST, TrainedJudge)
