"""haize-voice report"""

from pathlib import Path
from typing import Annotated

from typer import Argument


def command(run: Annotated[Path, Argument(help="A run folder, finished or not.")]) -> None:
    """Print a stored run, and rebuild its summary and reports from its calls."""
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.campaign.tally import summarise_stored
    from haize_voice.reports.files import write_reports
    from haize_voice.reports.terminal import print_run

    folder = RunFolder(run)
    summary = summarise_stored(folder)
    print_run(folder, summary)
    folder.write_summary(summary)
    write_reports(folder, summary)
