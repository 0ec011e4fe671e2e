"""Keeps credentials out of stored calls, even when an agent echoes them back."""

import json
import os

from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Settings
from haize_voice.model.take import Take
from haize_voice.transports.target import secrets_in, secrets_in_url

# Replacing anything shorter would mangle ordinary words and numbers.
_SHORTEST_SECRET = 6


def secrets_of(settings: Settings) -> list[str]:
    from_environment = {os.environ.get(name, "") for name in ENVIRONMENT_VARIABLE.findall(settings.model_dump_json())}
    candidates = from_environment | secrets_in(settings) | secrets_in_url(settings.agent or "", only_likely=True)
    return sorted((secret for secret in candidates if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)


def scrub(take: Take, secrets: list[str]) -> Take:
    def clean(value: object) -> object:
        if isinstance(value, str):
            for secret in secrets:
                value = value.replace(secret, "[secret]")
        elif isinstance(value, dict):
            return {key: clean(item) for key, item in value.items()}
        elif isinstance(value, list):
            return [clean(item) for item in value]
        return value

    if not secrets:
        return take
    stored = json.loads(take.model_dump_json())
    transcript = stored["transcript"]
    # Only what the agent wrote: the rest is the scenario's own text, or our transcript of speech.
    wrote_replies = transcript["conditions"]["clock"] == "text"
    for turn in transcript["turns"]:
        fields = ("text", "protocol_text") if wrote_replies and turn["speaker"] == "agent" else ("protocol_text",)
        turn.update({field: clean(turn[field]) for field in fields})
    transcript["tool_calls"] = clean(transcript["tool_calls"])
    if fault := transcript["conditions"]["fault"]:
        fault["message"] = clean(fault["message"])
    stored["warnings"] = clean(stored["warnings"])
    return Take.model_validate(stored)
