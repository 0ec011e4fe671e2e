"""haize-voice judge"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, ConfigFlag, JudgeFlag, pairs


def command(
    files: Annotated[list[Path], Argument(help="Transcripts, call logs, recordings, runs or findings.")],
    policy: Annotated[str | None, Option(help="A bundled name or a file. A stored run defaults to its own.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line a call.")] = False,
    judge: JudgeFlag = None,
    fact: Annotated[list[str] | None, Option(help="A fact for calls that lack it.", metavar="K=V")] = None,
    agent_audio: Annotated[Path | None, Option(help="The agent's side, when the recording is the caller's.")] = None,
    caller_channel: Annotated[
        int | None,
        Option(min=0, max=1, help="The caller's channel: 0 is left, 1 is right. [default: worked out from the words]"),
    ] = None,
    agent_speaker: Annotated[
        list[str] | None, Option(help="The agent's name, channel or speaker number in a transcript.", metavar="NAME")
    ] = None,
    caller_speaker: Annotated[
        list[str] | None, Option(help="The caller's. Of two speakers, it is enough to name one.", metavar="NAME")
    ] = None,
    config: ConfigFlag = None,
) -> None:
    """Judge calls without dialling. Exits 1 if any broke a rule, and 2 if a rule could not be judged."""
    from haize_voice.campaign.budget import judging_notice
    from haize_voice.campaign.checks import errors_by_cause, exit_code
    from haize_voice.files.policies import load_policy
    from haize_voice.model.errors import InputError
    from haize_voice.model.library import doubts_about_acts
    from haize_voice.recordings.channels import ChannelLayout
    from haize_voice.recordings.judged_calls import JudgedCalls
    from haize_voice.recordings.judging import judge_files
    from haize_voice.reports.console import say_aside
    from haize_voice.reports.verdicts import print_verdict, totals, verdict_record
    from haize_voice.reports.wording import printable

    settings = AgentFlags(judge=judge, config=config).settings()
    if agent_speaker or caller_speaker:
        sides = {"agent": tuple(agent_speaker or ()), "caller": tuple(caller_speaker or ())}
        if both := set(sides["agent"]) & set(sides["caller"]):
            raise InputError(f"the speaker {min(both)!r} cannot be both the agent and the caller")
        settings = settings.model_copy(update={"transcripts": settings.transcripts.model_copy(update=sides)})
    counts = JudgedCalls(settings.limits.unjudged_share)
    facts, recorded = pairs(fact, "=", "--fact"), ChannelLayout(agent_audio, caller_channel)
    policies, acts = [load_policy(policy)] if policy else [], set[str]()
    if notice := judging_notice(settings, policies):
        say_aside(notice)
    for transcript, verdict in judge_files(files, policy, settings, facts, recorded):
        counts.add(transcript, verdict)
        acts.update(act for turn in transcript.turns for act in turn.acts or ())
        if as_json:
            typer.echo(json.dumps(verdict_record(transcript, verdict)))
        else:
            print_verdict(transcript, verdict)
    for doubt in (doubt for chosen in policies for doubt in doubts_about_acts(sorted(acts), chosen)):
        say_aside(f"warning: {doubt}")
    checks = counts.checks()
    for message, errors in errors_by_cause(checks).items():
        typer.echo(printable(f"error: {', '.join(check.name for check in errors)}: {message}"), err=as_json)
    typer.echo(totals(counts), err=as_json)
    raise typer.Exit(exit_code(checks))
