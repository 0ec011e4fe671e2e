"""haize-voice run"""

import random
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
    strategy: Annotated[str, Option(help="guided, random, mcts, embedding, gradient, llm or dspy.")] = "guided"
    regime: Annotated[Literal["fuzz", "adversarial"], Option(help="Ordinary callers, or scheming ones.")] = "fuzz"
    calls: Annotated[int, Option(min=1, help="Search calls, each scenario's clean call among them.")] = 100
    triage_calls: Annotated[int, Option(min=0, help="Calls for confirming and shrinking.")] = 200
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
    run_and_report(suite, agent.settings(), flags, time.monotonic())


def run_and_report(
    suite: str, settings: "Settings", flags: RunFlags, started_s: float, replay_agent: str | None = None
) -> None:
    from haize_voice.campaign.run_folder import RunFolder, default_run_path
    from haize_voice.campaign.start import fuzz
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.campaign.suite import read_suite
    from haize_voice.model.run import RunOptions
    from haize_voice.reports.files import write_reports
    from haize_voice.reports.progress import Progress
    from haize_voice.reports.terminal import print_run

    options = RunOptions(
        strategy=flags.strategy,
        regime=flags.regime,
        calls=flags.calls,
        triage_calls=flags.triage_calls,
        max_time_s=flags.max_time,
        seed=random.randrange(1_000_000) if flags.seed is None else flags.seed,
        shrink=not flags.no_shrink,
    )
    loaded = read_suite(suite, settings)
    folder = RunFolder(flags.out or default_run_path(latest=flags.resume))
    with Progress(options.calls, flags.quiet) as progress:
        summary = run_to_the_end(
            fuzz(
                loaded,
                settings,
                options,
                folder,
                progress.show,
                resume=flags.resume,
                executor=flags.executor,
                start_from=flags.start_from or (),
                started_s=started_s,
            )
        )
    if folder.has_plan:
        print_run(folder, summary, replay_agent)
        try:
            write_reports(folder, summary)
        except OSError as error:
            typer.echo(f"error: the reports were not written ({error}); `haize-voice report` rebuilds them", err=True)
    raise typer.Exit(summary.exit_code)
