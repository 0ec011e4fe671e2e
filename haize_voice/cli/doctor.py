"""haize-voice doctor"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from haize_voice.cli.exits import COULD_NOT_TEST
from haize_voice.cli.flags import AgentFlags, with_flag_groups

_SCENARIO_HELP = "A scenario, or a suite's first. [default: from ./scenarios, else small talk]"


@with_flag_groups
def command(agent: AgentFlags, scenario: Annotated[str | None, Argument(help=_SCENARIO_HELP)] = None) -> None:
    """Place one short call, and say what would spoil a run."""
    from haize_voice.campaign.stopping import run_to_the_end
    from haize_voice.doctor.run import run_doctor
    from haize_voice.reports.diagnosis import print_diagnosis
    from haize_voice.reports.progress import Progress

    project = agent.config.parent if agent.config else Path()
    with Progress() as progress:
        is_ready = run_to_the_end(print_diagnosis(run_doctor(agent.settings(), scenario, project, progress.show)))
    raise typer.Exit(0 if is_ready else COULD_NOT_TEST)
