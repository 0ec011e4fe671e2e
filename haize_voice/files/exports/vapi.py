"""Vapi's calls and server messages."""

from decimal import Decimal

from haize_voice.files.exports.times import number, timed
from haize_voice.files.transcript_keys import Record, fullest_turns, records_in, with_plain_keys, with_turns


def call_in_webhook(record: Record) -> Record | None:
    message = record if record.get("type") == "end-of-call-report" else with_plain_keys(record.get("message"))
    if "type" not in message or not message.keys() & {"call", "artifact"}:
        return None
    call = with_plain_keys(message.get("call"))
    # The `transcript` of a message of that type is a few words, which the call's report repeats.
    own = {} if "transcript_type" in message else message
    return with_turns(call, fullest_turns(with_plain_keys(message.get("artifact")), own, call)) | {"artifact": {}}


def read(call: Record) -> Record | None:
    artifact = with_plain_keys(call.get("artifact"))
    written = fullest_turns(artifact, {"messages": artifact.get("messages_open_ai_formatted")}, call)
    messages = records_in(written)
    is_call = isinstance(call.get("artifact"), dict) or (str(call.get("type")).endswith("Call") and "org_id" in call)
    if not is_call and not any(message.keys() >= {"seconds_from_start", "role"} for message in messages):
        return None
    return with_turns(call, [_turn(message) for message in messages] or written, shows_tools=bool(messages))


def _turn(message: Record) -> Record:
    start_s = number(message.get("seconds_from_start"))
    if start_s is None or message.get("end_time") is None or message.get("time") is None:
        return timed(message, start_s)
    # `time` and `endTime` are Unix times in milliseconds.
    length_ms = (number(message["end_time"]) or 0) - (number(message["time"]) or 0)
    return timed(message, start_s, start_s + length_ms * Decimal("0.001"))
