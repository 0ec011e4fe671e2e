"""haize-voice sweep"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, CampaignFlags, VoicesFlag, voice_names, with_flag_groups
from haize_voice.model.run_defaults import SWEEP_LEVELS, SWEEP_TRIALS


@with_flag_groups
def command(
    suite: Annotated[str, Argument(help="A scenario file, a folder of them or a bundled name, such as acoustic.")],
    agent: AgentFlags,
    flags: CampaignFlags,
    effect: Annotated[list[str] | None, Option(help="An effect to turn up; repeatable.", metavar="NAME")] = None,
    profile: Annotated[list[str] | None, Option(help="A line profile or its file; repeatable.", metavar="NAME")] = None,
    voices: VoicesFlag = None,
    levels: Annotated[
        int | None, Option(min=1, max=50, help=f"Strengths of each effect, each way. [default: {SWEEP_LEVELS}]")
    ] = None,
    trials: Annotated[
        int | None, Option(min=1, max=1000, help=f"Calls a scenario at each point. [default: {SWEEP_TRIALS}]")
    ] = None,
    baseline: Annotated[Path | None, Option(help="An earlier sweep.json, or its folder.", metavar="FILE|DIR")] = None,
) -> None:
    """Find how bad a line the agent can take. With --baseline, exits 1 on a regression.

    Naming any effect, profile or voice narrows the grid to those named. Otherwise it is the baseline's grid, or the
    standard one of 20 calls a scenario.
    """
    request = flags.request(suite=suite, settings=agent.settings(), config=agent.config)
    from haize_voice.api import sweep_and_report
    from haize_voice.reports.terminal import print_run
    from haize_voice.sweeps.grid import SweepOptions

    grid = SweepOptions(effect or (), profile or (), voice_names(voices) or (), levels, trials, baseline)
    result = sweep_and_report(request, grid)
    print_run(result.folder, result.summary)
    raise typer.Exit(result.exit_code)
