"""haize-voice judge"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.exits import COULD_NOT_TEST, FOUND
from haize_voice.cli.flags import AgentFlags, ConfigFlag, JudgeFlag, pairs


def command(
    files: Annotated[list[Path], Argument(help="Transcripts (JSON Lines, CSV), recordings, runs or findings.")],
    policy: Annotated[str | None, Option(help="A bundled name or a file. A stored run defaults to its own.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line a call.")] = False,
    judge: JudgeFlag = None,
    fact: Annotated[list[str] | None, Option(help="A fact for calls that lack it.", metavar="K=V")] = None,
    agent_audio: Annotated[Path | None, Option(help="The agent's side, when the recording is the caller's.")] = None,
    caller_channel: Annotated[
        int | None,
        Option(min=0, max=1, help="The caller's channel: 0 is left, 1 is right. [default: worked out from the words]"),
    ] = None,
    config: ConfigFlag = None,
) -> None:
    """Judge calls without dialling. Exits 1 if any broke a rule."""
    from haize_voice.campaign.judging import Recorded, judge_files
    from haize_voice.reports.verdicts import VerdictCounts, print_verdict, verdict_record

    settings = AgentFlags(judge=judge, config=config).settings()
    counts = VerdictCounts()
    facts, recorded = pairs(fact, "=", "--fact"), Recorded(agent_audio, caller_channel)
    for transcript, verdict in judge_files(files, policy, settings, facts, recorded):
        counts.add(verdict)
        if as_json:
            typer.echo(json.dumps(verdict_record(transcript, verdict)))
        else:
            print_verdict(transcript, verdict)
    typer.echo(counts.totals(), err=as_json)
    untested = counts.untested > settings.limits.unjudged_share * counts.calls
    raise typer.Exit(FOUND if counts.violating else COULD_NOT_TEST if untested else 0)
