"""The doctor's order of work. Each step runs only if those before it leave it a chance."""

from collections.abc import AsyncIterator
from pathlib import Path

from haize_voice.doctor import call_checks, other_settings
from haize_voice.doctor.audio_format import check_format
from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.clarity import check_clarity
from haize_voice.doctor.preparation import BUILT_IN_SCENARIO, check_llms, check_models, choose_suite, first_spoken
from haize_voice.doctor.probe import PROBE_POLICY, Probe, place_probe
from haize_voice.model.events import Emit, Stage, ignore
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.registry import check_target

_TURNS = 2


async def run_doctor(
    settings: Settings, suite_name: str | None = None, project: Path = Path(), emit: Emit = ignore
) -> AsyncIterator[DoctorCheck]:
    """Yield each check as it is made. Settings or scenarios that cannot be read raise InputError."""
    target = check_target(settings)
    suite = choose_suite(suite_name, project, settings)
    scenario, policies = first_spoken(suite), list(suite.policies.values())
    yield DoctorCheck("ok", "settings", f"{target.shown} over {settings.protocol}, with the scenario {scenario.name}")
    emit(Stage("Loading models"))
    shared = SharedModels(settings)
    models = await run_in_thread(check_models, shared, policies or [PROBE_POLICY], scenario.caller.voice)
    for check in [*models, *await run_in_thread(check_llms, shared)]:
        yield check
    if any(check.status == "problem" for check in models):
        return
    emit(Stage("Placing a call"))
    probe = await place_probe(settings, scenario, _TURNS)
    async for check in _check_call(probe, shared, policies, emit):
        yield check


async def _check_call(
    probe: Probe, shared: SharedModels, policies: list[Policy], emit: Emit
) -> AsyncIterator[DoctorCheck]:
    if probe.agent_made_sound:
        seconds = probe.conditions.duration_ms / 1000
        text = "in text" if probe.conditions.clock == "text" else f"{seconds:.0f} s, {probe.conditions.clock}"
        yield DoctorCheck("ok", "call", text, heard=call_checks.turns_and_ending(probe))
    for warning in probe.call.take.warnings:
        yield DoctorCheck("warning", "protocol", warning)
    if audio := await run_in_thread(_check_audio, probe, shared):
        yield audio
    if obstacle := await _find_obstacle(probe, emit, explained=audio is not None and audio.status == "problem"):
        yield obstacle
    if call_checks.was_understood(probe) and not probe.call.fault:
        for check in (
            *call_checks.check_opening(probe, probe.scenario is not BUILT_IN_SCENARIO),
            *call_checks.check_pauses(probe.transcript, probe.settings.limits.end_of_turn),
            *call_checks.check_latency(probe),
            *call_checks.check_patience(probe.transcript, probe.conditions.patience_ms),
            call_checks.check_tools(probe, policies),
        ):
            yield check
    for check in (*call_checks.check_health(probe), *call_checks.check_machine(probe)):
        yield check


def _check_audio(probe: Probe, shared: SharedModels) -> DoctorCheck | None:
    """Its format, and then its clarity."""
    reader, audio = probe.capture.reader, bytes(probe.capture.audio)
    wire = reader.wire if reader and not reader.saw_wav_header else None
    if wire and (check := check_format(audio, wire, probe.settings.protocol, shared.listener())):
        return check
    was_transcribed = probe.agent_spoke and not probe.transcript.has_exact_words
    return check_clarity(shared, probe.recording.agent) if probe.recording and was_transcribed else None


async def _find_obstacle(probe: Probe, emit: Emit, explained: bool) -> DoctorCheck | None:
    """The first thing that kept the two sides from talking. Wrongly read audio explains all but a fault."""
    if other_settings.may_be_another_protocol(probe):
        emit(Stage("Nothing was heard; trying other protocols"))
        if found := await other_settings.find_protocol(probe):
            return found
    if probe.call.fault:
        return call_checks.explain_fault(probe.call.fault, probe.settings.protocol)
    if explained:
        return None
    if not probe.agent_spoke:
        return call_checks.explain_silence(probe)
    if ending := call_checks.explain_ending(probe):
        return ending
    if call_checks.was_understood(probe):
        return None
    if other_settings.may_listen_at_another_rate(probe):
        emit(Stage("The caller was not understood; trying other sample rates"))
        if found := await other_settings.find_listening_rate(probe):
            return found
    return call_checks.explain_no_answer(probe)
