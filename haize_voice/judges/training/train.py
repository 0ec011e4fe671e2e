"""Trains a judge into a folder, and measures it on calls that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from haize_voice.files.stored import write_json
from haize_voice.judges.base import Judge
from haize_voice.judges.calibration.agreement import Agreement, measure_agreement
from haize_voice.judges.calibration.labelled import judge_blind, pairs_of, split
from haize_voice.judges.llm.judge import LlmJudge
from haize_voice.judges.llm.principled import principled
from haize_voice.judges.registry import build_judge
from haize_voice.judges.training.grpo import GrpoOptions, TrainingStep, train_adapter
from haize_voice.judges.training.refit import refit
from haize_voice.judges.training.trained import MANIFEST, TrainedJudge
from haize_voice.llm.chat import load_chat
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Endpoint, Settings
from haize_voice.model.transcript import Transcript

_HOLD_BACK_ONE_IN = 4


@dataclass(frozen=True)
class Training:
    trained: TrainedJudge
    training_calls: int
    held_back_calls: int
    before: Agreement
    after: Agreement
    steps: Sequence[TrainingStep] = ()


def train_judge(
    policy: Policy,
    calls: Sequence[Transcript],
    folder: Path,
    settings: Settings,
    model: str | None = None,
    options: GrpoOptions | None = None,
) -> Training:
    """Refits the offline judge or, given a chat `model`, trains an adapter. What is saved is what was measured."""
    if folder.exists() and (not folder.is_dir() or any(entry.name != ".gitignore" for entry in folder.iterdir())):
        raise InputError("it already holds something; give --out a new folder", folder)
    training, held_back = split(calls, _HOLD_BACK_ONE_IN)
    if not held_back:
        raise InputError(f"training needs at least {_HOLD_BACK_ONE_IN} different calls, so that one can be held back")
    # It will hold sentences of real calls.
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    untrained: Judge
    steps: list[TrainingStep] = []
    if model is None:
        untrained = build_judge(policy, settings.model_copy(update={"judge": "offline"}))
        trained = refit(policy, training, settings.models.embedding, settings.models.entailment)
    else:
        model = str(Path(model).resolve()) if Path(model).is_dir() else model
        steps = train_adapter(model, policy, training, folder, options or GrpoOptions())
        untrained = LlmJudge(model, policy, principled(load_chat(Endpoint(model=model))))
        trained = TrainedJudge(base_model=model)
    write_json(folder / MANIFEST, trained)
    reloaded = build_judge(policy, settings.model_copy(update={"judge": str(folder.resolve())}))
    before, after = (
        measure_agreement(pairs_of(held_back, (judge_blind(judge, call) for call in held_back)))
        for judge in (untrained, reloaded)
    )
    return Training(trained, len(training), len(held_back), before, after, steps)
