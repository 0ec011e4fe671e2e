"""Judges calls that have already happened: transcripts, recordings, stored runs and findings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.own_checks import check_stored_functions
from haize_voice.files.policies import load_policy
from haize_voice.files.transcripts import load_transcripts
from haize_voice.model.errors import InputError
from haize_voice.model.health import checks_speed
from haize_voice.model.policy import Policy
from haize_voice.model.take import Call
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.given_facts import checked_facts
from haize_voice.recordings.reading import read_call
from haize_voice.recordings.sides import seems_swapped
from haize_voice.runtime.cache_scope import stop_caching_results
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import unjudged_verdict, verdict_for
from haize_voice.triage.finding_folder import FINDING_FILE, finding_folders, read_finding

AUDIO_SUFFIXES = frozenset({".wav", ".flac", ".mp3", ".m4a", ".mp4", ".aac", ".ogg", ".oga", ".opus", ".webm", ".aiff"})
_ReadCall = tuple[Transcript, Policy | None, Call | None]
_SWAPPED = (
    "The speakers seem swapped: the one labelled as the caller talks like the agent. Correct the labels, or name "
    "the sides with --agent-speaker and --caller-speaker."
)


def _stop(error: InputError) -> None:
    raise error


def judge_files(
    paths: Sequence[Path],
    policy_name: str | Path | None,
    shared: SharedModels,
    facts: Mapping[str, str],
    layout: ChannelLayout,
    on_bad_input: Callable[[InputError], None] = _stop,
) -> Iterator[tuple[Transcript, Policy, Verdict]]:
    """If `on_bad_input` returns, the other files and calls are judged."""
    if layout.agent_audio and len(paths) > 1:
        raise InputError("--agent-audio goes with a single recording")
    known_facts = checked_facts(facts)
    chosen = None if policy_name is None else load_policy(policy_name)
    for path in paths:
        if chosen is None and path.is_file() and path.name != FINDING_FILE:
            raise InputError("say which policy to judge it by, as in --policy collections", path)
        for transcript, own_policy, placed in _until_error(_read(path, shared, layout), on_bad_input):
            policy = chosen or own_policy
            assert policy is not None
            if chosen is None:
                check_stored_functions(policy, path)
            transcript = transcript.model_copy(update={"facts": known_facts | transcript.facts})
            if problems := [problem for _, problem in policy.fact_problems(transcript.facts)]:
                on_bad_input(InputError(f"call {transcript.id}: {problems[0]}", path))
                continue
            if transcript.conditions is None and seems_swapped(transcript):
                yield transcript, policy, unjudged_verdict(shared.settings.judge, policy, _SWAPPED)
                continue
            # A judge must never see the labels.
            unlabelled = transcript.model_copy(update={"violations": None})
            case, standard = (placed.case, placed.task_standard) if placed else (None, None)
            yield transcript, policy, verdict_for(shared, policy, unlabelled, case, standard)


def _until_error(calls: Iterator[_ReadCall], on_bad_input: Callable[[InputError], None]) -> Iterator[_ReadCall]:
    try:
        yield from calls
    except InputError as error:
        on_bad_input(error)


def _read(path: Path, shared: SharedModels, layout: ChannelLayout) -> Iterator[_ReadCall]:
    folder = RunFolder(path)
    if folder.has_plan:
        plan = folder.read_plan()
        if any(scenario.is_private for scenario in plan.scenarios):
            stop_caching_results()
        policies = {scenario.name: plan.policies[scenario.policy] for scenario in plan.scenarios}
        for call in folder.calls():
            named = call.take.transcript.model_copy(update={"id": folder.call_folder(call.number).name})
            yield named, policies[call.case.scenario], call
    elif path.is_dir() or path.name == FINDING_FILE or not path.exists():
        findings = [read_finding(found) for found in finding_folders(path)]
        if not findings:
            raise InputError("holds neither a run nor findings; name the files to judge", path)
        if any(finding.scenario.is_private for finding in findings):
            stop_caching_results()
        for finding in findings:
            yield finding.call.take.transcript.model_copy(update={"id": finding.id}), finding.policy, finding.call
    elif path.suffix.lower() in AUDIO_SUFFIXES:
        # Nobody is waiting on the line, so the stronger listener does the work.
        listener = shared.listener(shared.settings.models.reference)
        yield read_call(path, layout, listener, checks_speed(shared.settings.health)), None, None
    else:
        yield from ((transcript, None, None) for transcript in load_transcripts(path, shared.settings.transcripts))
