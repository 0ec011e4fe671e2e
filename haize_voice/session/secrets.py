"""Keeps credentials out of stored calls, even when an agent echoes them back."""

import json

from haize_voice.model.secrets import mask
from haize_voice.model.take import Take


def scrub(take: Take, secrets: list[str]) -> Take:
    def clean(value: object) -> object:
        if isinstance(value, str):
            return mask(value, secrets, "[secret]")
        if isinstance(value, dict):
            return {clean(key): clean(item) for key, item in value.items()}
        if isinstance(value, list):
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
