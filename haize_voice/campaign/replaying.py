"""Replays stored findings against an agent."""

import asyncio
from pathlib import Path

from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.events import Emit, Stage
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.session.session import Session
from haize_voice.session.workbench import Workbench, in_background
from haize_voice.transports.registry import check_target, is_text_protocol
from haize_voice.triage.finding_folder import finding_folders, read_failing_call, read_finding
from haize_voice.triage.reference import Reference
from haize_voice.triage.replay import Replayed, calls_to_be_sure, replay_finding


async def replay_findings(path: Path, settings: Settings, times: int | None, emit: Emit) -> list[Replayed]:
    """From a folder of findings, only the confirmed ones; a finding named alone is replayed whatever its status."""
    findings = {folder: read_finding(folder) for folder in finding_folders(path)}
    if list(findings) not in ([path], [path.parent]):
        findings = {folder: finding for folder, finding in findings.items() if finding.status == "confirmed"}
    if not findings:
        raise InputError("holds no confirmed finding to replay", path)
    check_target(settings)
    stored = {folder: read_failing_call(folder, finding) for folder, finding in findings.items()}
    emit(Stage("Loading models"))
    bench = Workbench(settings)
    for finding in findings.values():
        await in_background(bench.judge, finding.policy)
    if not is_text_protocol(settings.protocol):
        await in_background(bench.listener)
    emit(Stage("Calling"))
    dialler, reference = Dialler(Session(bench), settings, emit), Reference(bench)
    return await asyncio.gather(
        *(
            replay_finding(finding, stored[folder], dialler.dial, reference, times or calls_to_be_sure(finding))
            for folder, finding in findings.items()
        )
    )
