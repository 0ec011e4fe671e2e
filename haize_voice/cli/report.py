"""haize-voice report"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from haize_voice.cli.flags import ConfigFlag


def command(run: Annotated[Path, Argument(help="A run folder, finished or not.")], config: ConfigFlag = None) -> None:
    """Print a stored run or sweep, rebuild its summary and reports from its calls, and give its exit code."""
    from haize_voice.campaign.answered_runs import settings_for_stored
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.reports.files import write_reports
    from haize_voice.reports.stored_runs import summarise_stored
    from haize_voice.reports.terminal import print_run
    from haize_voice.session.shared_models import SharedModels

    folder = RunFolder(run)
    settings = settings_for_stored(folder, config)
    summary = summarise_stored(folder, SharedModels(settings))
    try:
        folder.write_summary(summary)
        write_reports(folder, summary, settings)
    finally:
        print_run(run, summary)
    raise Exit(summary.exit_code)
