"""haize-voice sweep"""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, QuietFlag, with_flag_groups


@dataclass(frozen=True)
class SweepFlags:
    effect: Annotated[list[str] | None, Option(help="An effect to turn up; repeatable.", metavar="NAME")] = None
    profile: Annotated[list[str] | None, Option(help="A line profile or its file; repeatable.", metavar="NAME")] = None
    voice: Annotated[list[str] | None, Option(help="A caller's voice; repeatable.", metavar="NAME")] = None
    levels: Annotated[int | None, Option(min=1, max=50, help="Strengths of each effect, each way. [default: 3]")] = None
    trials: Annotated[int | None, Option(min=1, max=1000, help="Calls a scenario at each point. [default: 1]")] = None
    baseline: Annotated[Path | None, Option(help="An earlier sweep.json, or its folder.", metavar="FILE|DIR")] = None
    max_time: Annotated[float | None, Option(min=1, help="A limit on everything.", metavar="SECONDS")] = None
    seed: Annotated[int | None, Option(help="[default: the baseline's, else a random one]")] = None
    out: Annotated[Path | None, Option(help="The run folder. [default: haize-voice-runs/TIME]", metavar="DIR")] = None
    resume: Annotated[bool, Option("--resume", help="Go on with the sweep in --out, or the latest.")] = False
    quiet: QuietFlag = False


@with_flag_groups
def command(
    suite: Annotated[str, Argument(help="A scenario file, a folder of them or a bundled name, such as acoustic.")],
    agent: AgentFlags,
    flags: SweepFlags,
) -> None:
    """Find how bad a line the agent can take. With --baseline, exits 1 on a regression.

    Naming any effect, profile or voice narrows the grid to those named. Otherwise it is the baseline's grid, or the
    standard one of 20 calls a scenario.
    """
    started_s = time.monotonic()
    from haize_voice.api import sweep_and_report
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.reports.sweep import print_sweep
    from haize_voice.sweeps.grid import SweepOptions

    options = SweepOptions(
        effects=flags.effect or (),
        profiles=flags.profile or (),
        voices=flags.voice or (),
        levels=flags.levels,
        trials=flags.trials,
        seed=flags.seed,
        max_time_s=flags.max_time,
    )
    result = sweep_and_report(
        suite,
        agent.settings(),
        options,
        baseline=flags.baseline,
        out=flags.out,
        resume=flags.resume,
        progress=not flags.quiet,
        started_s=started_s,
        config=agent.config,
    )
    print_sweep(RunFolder(result.folder), result.sweep, result.summary)
    raise typer.Exit(result.exit_code)
