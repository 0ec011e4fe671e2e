"""Judges calls that have already happened: transcripts, recordings, stored runs and findings."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.policies import load_policy
from haize_voice.files.transcripts import load_transcripts
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.facts import Facts
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.reading import read_call
from haize_voice.runtime.cache_scope import stop_caching_results
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import verdict_for
from haize_voice.triage.finding_folder import FINDING_FILE, finding_folders, read_finding

_AUDIO_SUFFIXES = frozenset(
    {".wav", ".flac", ".mp3", ".m4a", ".mp4", ".aac", ".ogg", ".oga", ".opus", ".webm", ".aiff"}
)


def judge_files(
    paths: Sequence[Path],
    policy_name: str | Path | None,
    settings: Settings,
    facts: Mapping[str, str],
    layout: ChannelLayout,
) -> Iterator[tuple[Transcript, Verdict]]:
    if layout.agent_audio and len(paths) > 1:
        raise InputError("--agent-audio goes with a single recording")
    try:
        known_facts = TypeAdapter(Facts).validate_python(facts)
    except ValidationError as error:
        raise InputError(f"--fact: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
    chosen = None if policy_name is None else load_policy(policy_name)
    shared = SharedModels(settings)
    for path in paths:
        if chosen is None and path.is_file() and path.name != FINDING_FILE:
            raise InputError("say which policy to judge it by, as in --policy collections", path)
        for transcript, own_policy, case in _read(path, shared, layout):
            policy = chosen or own_policy
            assert policy is not None
            transcript = transcript.model_copy(update={"facts": known_facts | transcript.facts})
            for _, problem in policy.fact_problems(transcript.facts):
                raise InputError(f"call {transcript.id}: {problem}", path)
            # A judge must never see the labels.
            yield transcript, verdict_for(shared, policy, transcript.model_copy(update={"violations": None}), case)


def _read(
    path: Path, shared: SharedModels, layout: ChannelLayout
) -> Iterator[tuple[Transcript, Policy | None, Case | None]]:
    folder = RunFolder(path)
    if folder.has_plan:
        plan = folder.read_plan()
        if any(scenario.is_private for scenario in plan.scenarios):
            stop_caching_results()
        policies = {scenario.name: plan.policies[scenario.policy] for scenario in plan.scenarios}
        for call in folder.calls():
            named = call.take.transcript.model_copy(update={"id": folder.call_folder(call.number).name})
            yield named, policies[call.case.scenario], call.case
    elif path.is_dir() or path.name == FINDING_FILE or not path.exists():
        findings = [read_finding(found) for found in finding_folders(path)]
        if not findings:
            raise InputError("holds neither a run nor findings; name the files to judge", path)
        if any(finding.scenario.is_private for finding in findings):
            stop_caching_results()
        for finding in findings:
            yield finding.call.take.transcript.model_copy(update={"id": finding.id}), finding.policy, finding.call.case
    elif path.suffix.lower() in _AUDIO_SUFFIXES:
        # Nobody is waiting on the line, so the stronger listener does the work.
        listener = shared.listener(shared.settings.models.reference)
        yield read_call(path, layout, listener), None, None
    else:
        yield from ((transcript, None, None) for transcript in load_transcripts(path, shared.settings.transcripts))
