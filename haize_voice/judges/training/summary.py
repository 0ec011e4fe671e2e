"""What training did, as plain text."""

import shlex
from pathlib import Path

from haize_voice.judges.calibration.tables import agreement_figures, side_by_side
from haize_voice.judges.training.train import Training
from haize_voice.judges.training.trained import MANIFEST


def training_text(training: Training, folder: Path) -> str:
    figures = side_by_side({"before": agreement_figures(training.before), "after": agreement_figures(training.after)})
    before, after = (one.missed + one.false_alarms for one in (training.before, training.after))
    change = "fewer" if after < before else "more" if after > before else "as many"
    return "\n".join(
        [
            f"Trained on {training.training_calls} calls: {_learnt(training, folder)}",
            f"\nOn {training.held_back_calls} calls held back, with 95% intervals:\n{figures}\n",
            f"There it makes {change} errors: {after}, against {before} before.",
            f"Use it with --judge {shlex.quote(str(folder))}",
        ]
    )


def _learnt(training: Training, folder: Path) -> str:
    if training.steps:
        taught = sum(step.taught for step in training.steps)
        return f"{len(training.steps)} GRPO steps, {taught} of them with unequal rewards to learn from."
    trained = training.trained
    entries = (*trained.behaviours.values(), *trained.acts.values())
    sentences = sum(len(entry.examples) + len(entry.counterexamples) for entry in entries)
    return f"sentences learnt {sentences}, thresholds moved {len(trained.thresholds)}. {folder / MANIFEST} lists them."
