"""haize-voice run"""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, QuietFlag, with_flag_groups

if TYPE_CHECKING:
    from haize_voice.model.settings import Settings


@dataclass(frozen=True)
class RunFlags:
    strategy: Annotated[
        str | None,
        Option(help="guided, random, mcts, embedding, gradient, llm, dspy or file.py:Class. [default: guided]"),
    ] = None
    regime: Annotated[
        Literal["fuzz", "adversarial"] | None, Option(help="Ordinary callers, or scheming ones. [default: fuzz]")
    ] = None
    calls: Annotated[
        int | None, Option(min=1, help="Search calls, each scenario's clean call among them. [default: 100]")
    ] = None
    triage_calls: Annotated[int | None, Option(min=0, help="Calls for confirming and shrinking. [default: 200]")] = None
    max_time: Annotated[float | None, Option(min=1, help="A limit on everything.", metavar="SECONDS")] = None
    seed: Annotated[int | None, Option(help="[default: a random one, which is printed]")] = None
    out: Annotated[Path | None, Option(help="The run folder. [default: haize-voice-runs/TIME]", metavar="DIR")] = None
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out, or the latest.")] = False
    no_shrink: Annotated[bool, Option("--no-shrink", help="Confirm findings, but do not reduce them.")] = False
    start_from: Annotated[list[Path] | None, Option(help="An earlier run or findings to try.", metavar="DIR")] = None
    executor: Annotated[Literal["local", "ray"], Option(help="Where calls are placed.")] = "local"
    quiet: QuietFlag = False


@with_flag_groups
def command(
    suite: Annotated[str, Argument(help="A scenario file, a folder of them or a bundled name.")],
    agent: AgentFlags,
    flags: RunFlags,
) -> None:
    """Fuzz an agent."""
    run_and_report(suite, agent.settings(), flags, time.monotonic(), config=agent.config)


def run_and_report(
    suite: str,
    settings: "Settings",
    flags: RunFlags,
    started_s: float,
    replay_url: str | None = None,
    config: Path | None = None,
) -> None:
    from haize_voice.api import fuzz_and_report, run_options
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.model.errors import InputError
    from haize_voice.reports.terminal import print_run

    options = run_options(
        strategy=flags.strategy,
        regime=flags.regime,
        calls=flags.calls,
        triage_calls=flags.triage_calls,
        max_time_s=flags.max_time,
        seed=flags.seed,
        shrink=False if flags.no_shrink else None,
    )
    result = fuzz_and_report(
        suite,
        settings,
        options,
        out=flags.out,
        resume=flags.resume,
        start_from=flags.start_from or (),
        executor=flags.executor,
        progress=not flags.quiet,
        started_s=started_s,
        replay_url=replay_url,
        config=config,
    )
    if (folder := RunFolder(result.folder)).has_plan:
        print_run(folder, result.summary)
    elif result.summary.stopped == "time":
        raise InputError("--max-time ran out before any call had ended")
    else:
        typer.echo("It stopped before any call had ended, so nothing was stored.", err=True)
    raise typer.Exit(result.exit_code)
