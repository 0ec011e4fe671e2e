"""After a bad call, redials the same address with other settings to find some that work."""

import asyncio
import re
from typing import Any

from haize_voice.doctor.audio_format import COMMON_RATES_HZ
from haize_voice.doctor.call_checks import was_understood
from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.probe import Probe, place_probe
from haize_voice.transports.codec import Codec
from haize_voice.transports.registry import bundled_codecs, check_target, load_protocol


def may_be_another_protocol(probe: Probe) -> bool:
    capture, fault = probe.capture, probe.call.fault
    if probe.agent_made_sound or capture.audio or capture.other_protocol:
        return False
    is_websocket = check_target(probe.settings).url.startswith(("ws:", "wss:"))
    if not capture.connected:  # Frameworks answer 403 to a websocket on a path that they do not serve.
        return is_websocket and fault is not None and bool(re.search(r"answered HTTP 40[34]", fault.message))
    return is_websocket and (fault is None or fault.kind in ("protocol", "timeout", "dropped"))


async def find_protocol(probe: Probe) -> DoctorCheck | None:
    """A few protocols are enough: an agent of another carrier answers Twilio's framing in its own, which names it."""
    configured = probe.settings.protocol
    others = [name for name, codec in bundled_codecs().items() if codec.is_common and name != configured]
    if not probe.capture.connected:
        others = [name for name in others if bundled_codecs()[name].adds_to_path]
    tried = await _redial(probe, [{"protocol": name, "options": {}} for name in others])
    found = next((other for other in tried if other.agent_made_sound or other.capture.other_protocol), None)
    if found is None:
        return None
    if found.call.fault and not found.agent_made_sound:
        return DoctorCheck("problem", "protocol", found.call.fault.message)
    name = found.settings.protocol
    return DoctorCheck("problem", "protocol", f"the agent speaks {name}, not {configured}", f"Use --protocol {name}.")


def may_listen_at_another_rate(probe: Probe) -> bool:
    codec = load_protocol(probe.settings.protocol)
    return issubclass(codec, Codec) and codec.has_separate_rates and "sample_rate" in codec.options_model.model_fields


async def find_listening_rate(probe: Probe) -> DoctorCheck | None:
    settings, options = probe.settings, check_target(probe.settings).options.model_dump()
    rate_hz = options["sample_rate"]
    kept = {"output_sample_rate": options["output_sample_rate"] or rate_hz} if "output_sample_rate" in options else {}
    changes = [{"sample_rate": other, **kept} for other in COMMON_RATES_HZ if other != rate_hz]
    tried = await _redial(probe, [{"options": settings.options | change} for change in changes])
    found = next(filter(was_understood, tried), None)
    if found is None:
        return None
    working = found.settings.options
    text = f"the agent understands the caller at {working['sample_rate']} Hz, but not at {rate_hz} Hz"
    flags = " ".join(f"--option {name}={working[name]}" for name in ("sample_rate", *kept))
    return DoctorCheck("problem", "sample rate", text, f"Use {flags}.")


async def _redial(probe: Probe, changed_settings: list[dict[str, Any]]) -> list[Probe]:
    slots = asyncio.Semaphore(probe.settings.limits.concurrency)

    async def place(changes: dict[str, Any]) -> Probe:
        async with slots:
            return await place_probe(probe.settings.model_copy(update=changes), probe.scenario, turns=1)

    return await asyncio.gather(*map(place, changed_settings))
