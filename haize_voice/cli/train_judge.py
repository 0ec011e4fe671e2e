"""`haize-voice train-judge`: a judge fitted to a user's labels."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.flags import ConfigFlag


def command(
    file: Annotated[Path, typer.Argument(help="Calls with `violations` labels, as JSON Lines, JSON or CSV.")],
    policy: Annotated[str, typer.Option(help="A bundled policy's name, or a file.")],
    out: Annotated[Path, typer.Option(help="A new folder for the judge.")] = Path("trained-judge"),
    model: Annotated[
        str | None, typer.Option(help="Train a LoRA adapter on this chat model (hub id or folder) instead.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="GRPO steps, with --model; 200 unless given.")] = None,
    config: ConfigFlag = None,
) -> None:
    """Refit the offline judge, or train a chat model, on labelled calls."""
    from haize_voice.files.policies import load_policy
    from haize_voice.files.settings import load_settings
    from haize_voice.judges.calibration.labelled import load_labelled
    from haize_voice.judges.training.grpo import GrpoOptions
    from haize_voice.judges.training.summary import training_text
    from haize_voice.judges.training.train import train_judge
    from haize_voice.model.errors import InputError

    if steps and model is None:
        raise InputError("--steps is for training a chat model; name one with --model")
    settings, rules = load_settings(config), load_policy(policy)
    recipe = GrpoOptions(steps=steps) if steps else None
    calls = load_labelled(file, rules, settings.transcripts)
    typer.echo(training_text(train_judge(rules, calls, out, settings, model, recipe), out))
