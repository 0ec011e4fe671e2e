"""haize-voice replay"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.exits import COULD_NOT_TEST, FOUND
from haize_voice.cli.flags import AgentFlags, QuietFlag, with_flag_groups


@with_flag_groups
def command(
    path: Annotated[Path, Argument(help="A finding's folder, a run folder or any folder of findings.")],
    agent: AgentFlags,
    times: Annotated[int | None, Option(min=1, help="Calls for each finding. [default: 3; more if flaky]")] = None,
    quiet: QuietFlag = False,
) -> None:
    """Redial findings with their stored audio. Exits 1 while a bug is still there."""
    from haize_voice.campaign.replaying import replay_findings
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.reports.progress import Progress
    from haize_voice.reports.terminal import print_replays

    settings = agent.settings()
    with Progress(None, quiet) as progress:
        replays = run_to_the_end(replay_findings(path, settings, times, progress.show))
    print_replays(replays, settings.accepted)
    outcomes = {replay.outcome for replay in replays if replay.finding.id not in settings.accepted}
    raise typer.Exit(FOUND if "reproduced" in outcomes else COULD_NOT_TEST if "untested" in outcomes else 0)
