"""haize-voice report"""

from pathlib import Path
from typing import Annotated

from typer import Argument


def command(run: Annotated[Path, Argument(help="A run folder, finished or not.")]) -> None:
    """Print a stored run or sweep, and rebuild its summary and reports from its calls."""
    from haize_voice.campaign.run_folder import RunFolder
    from haize_voice.campaign.sweep.baseline import read_sweep
    from haize_voice.campaign.sweep.outcome import with_sweep_outcome
    from haize_voice.campaign.tally import summarise_stored
    from haize_voice.model.sweep import SWEEP_FILE
    from haize_voice.reports.files import write_reports
    from haize_voice.reports.sweep import print_sweep
    from haize_voice.reports.terminal import print_run

    folder = RunFolder(run)
    summary = summarise_stored(folder)
    if (run / SWEEP_FILE).is_file():
        sweep = read_sweep(run)
        summary = with_sweep_outcome(summary, sweep, folder, folder.read_plan().unjudged_share)
        print_sweep(folder, sweep, summary)
    else:
        print_run(folder, summary)
    folder.write_summary(summary)
    write_reports(folder, summary)
