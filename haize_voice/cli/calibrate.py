"""`haize-voice calibrate`: judges measured against labels."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.flags import ConfigFlag


def command(
    file: Annotated[Path, typer.Argument(help="Calls with `violations` labels, as JSON Lines, JSON or CSV.")],
    policy: Annotated[str, typer.Option(help="A bundled policy's name, or a file.")],
    judge: Annotated[list[str] | None, typer.Option(help="A judge's name or folder. Repeat it to compare.")] = None,
    stability: Annotated[bool, typer.Option(help="Judge each call again, reordered and reworded.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with every disagreement.")] = False,
    config: ConfigFlag = None,
) -> None:
    """Measure judges against labelled calls."""
    import json

    from haize_voice.campaign.answered_runs import rules_of
    from haize_voice.campaign.budget import judge_endpoints, judge_requests, requests_notice
    from haize_voice.files.answers import load_answers
    from haize_voice.files.policies import load_policy
    from haize_voice.files.settings import load_settings
    from haize_voice.judges.calibration.labelled import load_labelled
    from haize_voice.judges.calibration.measure import calibrate
    from haize_voice.judges.calibration.tables import calibration_text
    from haize_voice.judges.registry import build_judge
    from haize_voice.judges.reviewed.judge import reviewed, unused_answers
    from haize_voice.judges.reviewed.teaching import taught_policy
    from haize_voice.llm.meter import meter_for
    from haize_voice.model.errors import ModelError
    from haize_voice.reports.console import say_aside

    settings, rules = load_settings(config), load_policy(policy)
    calls = load_labelled(file, rules, settings.transcripts)
    meter = meter_for(settings.llm)
    names = list(dict.fromkeys(judge or [settings.judge]))
    answers = load_answers(settings.answers)
    for warning in unused_answers(answers, rules_of([rules]), settings.answers):
        say_aside(f"warning: {warning}")
    taught = taught_policy(rules, answers)
    # Without the cache, so that cost and latency are real, and no judge profits from another's requests.
    judges = [build_judge(taught, settings.model_copy(update={"judge": name}), meter, cached=False) for name in names]
    judges = [reviewed(one, rules, answers) for one in judges]
    requests = sum(judge_requests(name, [rules]) for name in names) * len(calls) * (3 if stability else 1)
    if notice := requests_notice(settings, judge_endpoints(settings), requests):
        say_aside(notice)
    calibration = calibrate(judges, calls, rules, stability=stability, concurrency=settings.limits.concurrency)
    typer.echo(json.dumps(calibration.model_dump(mode="json")) if as_json else calibration_text(calibration))
    if meter.refusal:
        raise ModelError(f"these figures count requests that were never sent as abstentions: {meter.refusal}")
    if problem := calibration.why_unmeasured():
        raise ModelError(problem)
