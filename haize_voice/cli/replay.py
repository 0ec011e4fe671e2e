"""haize-voice replay"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import AgentFlags, QuietFlag, SelectFlag, with_flag_groups


@with_flag_groups
def command(
    path: Annotated[Path, Argument(help="A finding's folder or id, a run folder or any folder of findings.")],
    agent: AgentFlags,
    times: Annotated[int | None, Option(min=1, help="Calls for each finding. [default: 3; more if flaky]")] = None,
    select: SelectFlag = None,
    quiet: QuietFlag = False,
) -> None:
    """Redial findings with their stored audio. Exits 1 while a bug is still there, and 2 if it could not test."""
    from haize_voice.campaign.checks import exit_code, replay_check
    from haize_voice.campaign.replaying import all_accepted, replay_findings
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.model.events import Event, Warned
    from haize_voice.reports.console import say
    from haize_voice.reports.progress import Progress
    from haize_voice.reports.terminal import print_replays
    from haize_voice.triage.replay import Replayed

    settings = agent.settings()
    warnings: list[str] = []
    finished: list[Replayed] = []
    progress = Progress(quiet)

    def watch(event: Event) -> None:
        """Warnings belong with the results, where -q does not hide them."""
        if isinstance(event, Warned):
            warnings.append(event.text)
        else:
            progress.show(event)

    with progress:
        try:
            replays = run_to_the_end(replay_findings(path, settings, times, watch, finished.append, select or ""))
        except KeyboardInterrupt:
            print_replays(finished, all_accepted(settings, finished))
            say("Interrupted. A finding that is not listed was not replayed to the end.")
            raise
    print_replays(replays, accepted := all_accepted(settings, replays))
    for warning in warnings:
        say(("warning: ", "yellow"), warning)
    raise typer.Exit(exit_code(replay_check(replay, accepted) for replay in replays))
