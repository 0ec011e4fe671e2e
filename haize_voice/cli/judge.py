"""haize-voice judge"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import CallLogFlags, with_flag_groups


@with_flag_groups
def command(
    files: Annotated[list[Path], Argument(help="Transcripts, call logs, recordings, runs or findings.")],
    calls: CallLogFlags,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line a call.")] = False,
) -> None:
    """Judge calls without dialling. Exits 1 if any broke a rule, and 2 if a hit is unproven or a rule unjudged."""
    from haize_voice.campaign.answered_runs import rules_of
    from haize_voice.campaign.budget import judging_notice
    from haize_voice.campaign.checks import errors_by_cause, exit_code
    from haize_voice.files.policies import load_policy
    from haize_voice.judges.registry import unjudgeable_rules
    from haize_voice.judges.reviewed.judge import unused_answers
    from haize_voice.model.library import doubts_about_acts
    from haize_voice.recordings.judged_calls import JudgedCalls
    from haize_voice.recordings.judging import judge_files
    from haize_voice.reports.console import say_aside
    from haize_voice.reports.verdicts import print_verdict, totals, verdict_record
    from haize_voice.reports.wording import printable
    from haize_voice.session.shared_models import SharedModels

    settings, policy = calls.settings(), calls.policy
    counts = JudgedCalls(settings.limits.unjudged_share)
    facts, shared = calls.facts(), SharedModels(settings)
    policies, acts = [load_policy(policy)] if policy else [], set[str]()
    if notice := judging_notice(settings, policies):
        say_aside(notice)
    for warning in unjudgeable_rules(policies, settings.judge):
        say_aside(f"warning: {warning}")
    for transcript, _, verdict in judge_files(files, policy, shared, facts, calls.layout(), counts.bad_inputs.append):
        counts.add(transcript, verdict)
        acts.update(act for turn in transcript.turns for act in turn.acts or ())
        if as_json:
            typer.echo(json.dumps(verdict_record(transcript, verdict)))
        else:
            print_verdict(transcript, verdict)
    for doubt in (doubt for chosen in policies for doubt in doubts_about_acts(sorted(acts), chosen)):
        say_aside(f"warning: {doubt}")
    for warning in unused_answers(shared.answers, rules_of(policies), settings.answers) if policies else ():
        say_aside(f"warning: {warning}")
    checks = counts.checks()
    for message, errors in errors_by_cause(checks).items():
        rules = ", ".join(check.name for check in errors if check.name)
        typer.echo(
            printable(f"error: {rules}: {message}" if rules else f"error: {message}"), err=as_json or not counts.calls
        )
    if counts.calls or not counts.bad_inputs:
        typer.echo(totals(counts), err=as_json)
    raise typer.Exit(exit_code(checks))
