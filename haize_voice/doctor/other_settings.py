"""After a bad call, redials the same address with other settings to find some that work."""

import asyncio
from collections.abc import Callable, Sequence

from haize_voice.doctor.audio_format import COMMON_RATES_HZ
from haize_voice.doctor.call_checks import was_understood
from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.probe import Probe, place_probe
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.transports.registry import check_target

# An agent of another carrier answers Twilio's framing in its own, which names it.
_LIKELY_PROTOCOLS = ("twilio", "native", "pcm", "pipecat")
_NAMES_A_PROTOCOL = "try --protocol"


def may_be_another_protocol(probe: Probe) -> bool:
    fault, on_a_websocket = probe.call.fault, check_target(probe.settings).url.startswith(("ws:", "wss:"))
    if probe.agent_made_sound or probe.tap.data or not on_a_websocket:
        return False
    if fault is None:
        return True
    # A fault that names the address arose before any protocol was spoken.
    settled = _NAMES_A_PROTOCOL in fault.message or check_target(probe.settings).shown in fault.message
    return fault.kind in ("protocol", "timeout", "dropped") and not settled


async def find_protocol(probe: Probe, scenario: Scenario) -> DoctorCheck | None:
    configured = probe.settings.protocol
    others = [name for name in _LIKELY_PROTOCOLS if name != configured]
    variants = [probe.settings.model_copy(update={"protocol": name, "options": {}}) for name in others]
    found = await _first_that(_reveals_protocol, variants, scenario)
    if found is None:
        return None
    if found.call.fault and not found.agent_made_sound:
        return DoctorCheck("problem", "protocol", found.call.fault.message)
    name = found.settings.protocol
    return DoctorCheck("problem", "protocol", f"the agent speaks {name}, not {configured}", f"Use --protocol {name}.")


def _reveals_protocol(probe: Probe) -> bool:
    return probe.agent_made_sound or (probe.call.fault is not None and _NAMES_A_PROTOCOL in probe.call.fault.message)


def may_listen_at_another_rate(probe: Probe) -> bool:
    """In other protocols, the rate at which the agent was heard is the one at which it listens."""
    return probe.settings.protocol in ("pcm", "pipecat")


async def find_listening_rate(probe: Probe, scenario: Scenario) -> DoctorCheck | None:
    settings, options = probe.settings, check_target(probe.settings).options.model_dump()
    rate_hz = options["sample_rate"]
    kept = {"output_sample_rate": options["output_sample_rate"] or rate_hz} if "output_sample_rate" in options else {}
    changes = [{"sample_rate": other, **kept} for other in COMMON_RATES_HZ if other != rate_hz]
    variants = [settings.model_copy(update={"options": settings.options | change}) for change in changes]
    found = await _first_that(was_understood, variants, scenario)
    if found is None:
        return None
    working = found.settings.options
    text = f"the agent understands the caller at {working['sample_rate']} Hz, but not at {rate_hz} Hz"
    flags = " ".join(f"--option {name}={working[name]}" for name in ("sample_rate", *kept))
    return DoctorCheck("problem", "sample rate", text, f"Use {flags}.")


async def _first_that(works: Callable[[Probe], bool], variants: Sequence[Settings], scenario: Scenario) -> Probe | None:
    lines = asyncio.Semaphore(variants[0].limits.concurrency)

    async def place(settings: Settings) -> Probe:
        async with lines:
            return await place_probe(settings, scenario, turns=1)

    return next(filter(works, await asyncio.gather(*map(place, variants))), None)
