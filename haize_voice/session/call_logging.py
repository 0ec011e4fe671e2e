"""What the log says of a finished call, and what it must never say."""

import logging
import os
from collections.abc import Iterator, Mapping

from haize_voice.model.secrets import holds_secret, is_secret_name, public_settings, secrets_of
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Settings
from haize_voice.model.take import Call
from haize_voice.runtime.logs import log


def possible_secrets(settings: Settings, sent_parameters: Mapping[str, str]) -> Iterator[str]:
    """More than transcripts mask: every variable, however short, and every header that is not a plain word."""
    yield from secrets_of(settings)
    yield from (os.environ.get(name, "") for name in ENVIRONMENT_VARIABLE.findall(str(settings.model_dump())))
    for name, public in public_settings(settings).headers.items():
        if (value := settings.headers[name]) != public:
            yield from (value, value.rpartition(" ")[2])
    for name, value in sent_parameters.items():
        if is_secret_name(name) or holds_secret(name, settings.parameters[name]):
            yield value


def log_call(call: Call) -> None:
    if not log.isEnabledFor(logging.INFO):
        return
    transcript, verdict = call.take.transcript, call.verdict
    for turn in transcript.turns:
        time = "" if turn.start_ms is None else f" at {turn.start_ms} ms"
        log.info("%s%s: %s%s", turn.speaker, time, turn.text, " (cut short)" if turn.cut_short else "")
    for tool in transcript.tool_calls or ():
        log.info("tool call: %s", tool.name)
    for warning in call.take.warnings:
        log.info("warning: %s", warning)
    if transcript.conditions:
        fault = f" ({call.fault.kind}: {call.fault.message})" if call.fault else ""
        log.info("ended after %g s: %s%s", call.seconds, transcript.conditions.ending, fault)
    outcomes = ", ".join(f"{result.rule} {result.outcome}" for result in verdict.results)
    log.info("verdict: %s%s", outcomes, f" ({verdict.gap.reason})" if verdict.gap else "")
