"""The doctor's order of work. Each step runs only if those before it leave it a chance."""

from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path

from haize_voice.doctor import call_checks, other_settings
from haize_voice.doctor.audio_format import find_misreading
from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.clarity import check_clarity
from haize_voice.doctor.preparation import (
    BUILT_IN_SCENARIO,
    check_llms,
    check_models,
    choose_suite,
    first_spoken,
)
from haize_voice.doctor.probe import PROBE_POLICY, Probe, place_probe
from haize_voice.model.events import Emit, Stage, ignore
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.registry import check_target

_TURNS = 2


async def examine(
    settings: Settings, suite_name: str | None = None, project: Path = Path(), emit: Emit = ignore
) -> AsyncIterator[DoctorCheck]:
    """Yield each check as it is made. Settings or scenarios that cannot be read raise InputError."""
    target = check_target(settings)
    suite = choose_suite(suite_name, project, settings)
    scenario, policies = first_spoken(suite), list(suite.policies.values())
    yield DoctorCheck("ok", "settings", f"{target.shown} over {settings.protocol}, with the scenario {scenario.name}")
    emit(Stage("Loading models"))
    shared = SharedModels(settings)
    models = await _collect(lambda: check_models(shared, policies or [PROBE_POLICY], scenario.caller.voice))
    for check in [*models, *await _collect(lambda: check_llms(shared))]:
        yield check
    if any(check.status == "problem" for check in models):
        return
    emit(Stage("Placing a call"))
    probe = await place_probe(settings, scenario, _TURNS)
    async for check in _DoctorRun(shared, scenario, policies, emit).of(probe):
        yield check


async def _collect(checks: Callable[[], Iterable[DoctorCheck]]) -> list[DoctorCheck]:
    return await run_in_thread(lambda: list(checks()))


class _DoctorRun:
    def __init__(self, shared: SharedModels, scenario: Scenario, policies: list[Policy], emit: Emit) -> None:
        self._shared, self._scenario, self._policies, self._emit = shared, scenario, policies, emit

    async def of(self, probe: Probe) -> AsyncIterator[DoctorCheck]:
        if probe.agent_made_sound:
            seconds = probe.conditions.duration_ms / 1000
            text = "in text" if probe.conditions.clock == "text" else f"{seconds:.0f} s, {probe.conditions.clock}"
            yield DoctorCheck("ok", "call", text, heard=probe.transcript.turns)
        for warning in probe.call.take.warnings:
            yield DoctorCheck("warning", "protocol", warning)
        misread = await self._check_format(probe)
        if misread:
            yield misread
        elif unclear := await self._check_clarity(probe):
            yield unclear
        if obstacle := await self._find_obstacle(probe, explained=misread is not None and misread.status == "problem"):
            yield obstacle
        if call_checks.was_understood(probe) and not probe.call.fault:
            for check in (
                *call_checks.check_opening(probe, self._scenario is not BUILT_IN_SCENARIO),
                *call_checks.check_pauses(probe.transcript, probe.settings.limits.end_of_turn),
                *call_checks.check_latency(probe),
                *call_checks.check_patience(probe.transcript, probe.conditions.patience_ms),
                call_checks.check_tools(probe, self._policies),
            ):
                yield check
        for check in call_checks.check_machine(probe):
            yield check

    async def _check_format(self, probe: Probe) -> DoctorCheck | None:
        reader = probe.tap.reader
        if reader is None or reader.saw_wav_header or not probe.tap.data:
            return None
        wire, listener = reader.wire, self._shared.listener()
        found = await run_in_thread(find_misreading, bytes(probe.tap.data), wire.encoding, wire.rate_hz, listener)
        return call_checks.explain_misreading(found, probe.settings.protocol) if found else None

    async def _check_clarity(self, probe: Probe) -> DoctorCheck | None:
        if probe.recording is None or not probe.agent_spoke:
            return None
        return await run_in_thread(check_clarity, self._shared, probe.recording.agent)

    async def _find_obstacle(self, probe: Probe, explained: bool) -> DoctorCheck | None:
        """The first thing that kept the two sides from talking. Wrongly read audio explains all but a fault."""
        if other_settings.may_be_another_protocol(probe):
            self._emit(Stage("Nothing was heard; trying other protocols"))
            if found := await other_settings.find_protocol(probe, self._scenario):
                return found
        if probe.call.fault:
            return call_checks.explain_fault(probe.call.fault)
        if explained:
            return None
        if not probe.agent_spoke:
            return call_checks.explain_silence(probe)
        if ending := call_checks.explain_ending(probe):
            return ending
        if call_checks.was_understood(probe):
            return None
        if other_settings.may_listen_at_another_rate(probe):
            self._emit(Stage("The caller was not understood; trying other sample rates"))
            if found := await other_settings.find_listening_rate(probe, self._scenario):
                return found
        return call_checks.explain_deafness(probe)
