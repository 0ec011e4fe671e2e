"""Vapi's calls and server messages."""

from haize_voice.files.call_logs.exports.times import number, timed
from haize_voice.files.call_logs.keys import (
    Record,
    from_platform,
    fullest_turns,
    records_in,
    with_plain_keys,
    with_turns,
)

_UNFINISHED = ("scheduled", "queued", "ringing", "in-progress", "forwarding")


def call_in_webhook(record: Record) -> Record | None:
    message = record if record.get("type") == "end-of-call-report" else with_plain_keys(record.get("message"))
    if "type" not in message or not message.keys() & {"call", "artifact"}:
        return None
    call = with_plain_keys(message.get("call"))
    # The `transcript` of a message of that type is a few words, which the call's report repeats.
    own = {} if "transcript_type" in message else message
    turns = fullest_turns(with_plain_keys(message.get("artifact")), own, call)
    models = {key: message[key] for key in ("assistant", "costs") if key in message}
    # The call within a message keeps the status that it had when it began.
    has_ended = message["type"] == "end-of-call-report" or message.get("status") == "ended"
    return (
        with_turns(call, None)
        | models
        | {"status": "ended" if has_ended else "in-progress", "artifact": {"messages": turns or []}}
    )


def read(call: Record) -> Record | None:
    artifact = with_plain_keys(call.get("artifact"))
    written = fullest_turns(artifact, {"messages": artifact.get("messages_open_ai_formatted")}, call)
    messages = records_in(written)
    is_call = "org_id" in call and str(call.get("type")).endswith("Call")
    is_call = is_call or fullest_turns(artifact) is not None or (written is None and "artifact" in call)
    is_call = is_call or "messages_open_ai_formatted" in artifact
    if not is_call and not any(message.keys() >= {"seconds_from_start", "role"} for message in messages):
        return None
    call = call | {"unfinished": call.get("status") in _UNFINISHED}
    runs_llm = _runs_the_llm(call) if messages else None
    return from_platform(call, [_turn(message) for message in messages] or written, runs_llm)


def _runs_the_llm(call: Record) -> bool | None:
    """A custom LLM's server can run tools that Vapi never learns of, and a log that names no model may have one."""
    users = (with_plain_keys(call.get("assistant")), *records_in(call.get("costs")))
    providers = [name for user in users if (name := with_plain_keys(user.get("model")).get("provider"))]
    return "custom-llm" not in providers if providers else None


def _turn(message: Record) -> Record:
    start_s = number(message.get("seconds_from_start"))
    began, ended = number(message.get("time")), number(message.get("end_time"))
    if start_s is None or began is None or ended is None:
        return timed(message, start_s)
    # Vapi's types give no unit for these Unix times. In milliseconds, this range would lie in the 1970s.
    per_second = 1 if 10**9 < began < 10**11 else 1000
    return timed(message, start_s, start_s + (ended - began) / per_second)
