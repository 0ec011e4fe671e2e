"""Writes a run's report files."""

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.summary import Summary


def write_reports(folder: RunFolder, summary: Summary) -> None:
    pass
