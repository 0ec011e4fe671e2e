"""LiveKit Agents' `session.history.to_dict()`, and its session reports."""

from decimal import Decimal

from haize_voice.files.call_logs.exports.times import number, timed
from haize_voice.files.call_logs.keys import (
    Record,
    first_given,
    from_platform,
    fullest_turns,
    records_in,
    with_plain_keys,
)


def is_silent_history(record: Record) -> bool:
    """A history in which nobody spoke. A page of calls has `items` too."""
    items = record.get("items")
    if not isinstance(items, list) or "has_more" in record:
        return False
    return all(with_plain_keys(item).get("type") in ("agent_handoff", "agent_config_update") for item in items)


def read(call: Record) -> Record | None:
    history = with_plain_keys(call.get("chat_history"))
    items = records_in(history["items"] if "items" in history else fullest_turns(call))
    if "items" not in history and not any(item.get("type") == "message" and "interrupted" in item for item in items):
        return None
    if "job_id" in call and "id" not in call:
        call = call | {"id": call["job_id"]}
    spans = [_span(item) for item in items]
    zero_s = number(call.get("audio_recording_started_at")) or min((start for start, _ in spans if start), default=0)
    turns = []
    place = 0
    for item, span in zip(items, spans, strict=True):
        turn = timed(item, *(None if edge is None else edge - zero_s for edge in span))
        place = turn.get("start_ms", place)
        is_cut_short = item.get("role") == "assistant" and bool(item.get("interrupted"))
        turns.append(turn | {"offset_ms": place, "cut_short": is_cut_short})
    # An agent that gave the session no tools may run its own, within an LLM node.
    return from_platform(call, turns, any(item.get("tools_added") for item in items) or None)


def _span(item: Record) -> tuple[Decimal | None, Decimal | None]:
    """Unix times in seconds. An item is created when its text is ready, which is not when it was spoken."""
    times = item | with_plain_keys(item.get("metrics"))
    return number(first_given(times, ("started_speaking_at", "created_at"))), number(times.get("stopped_speaking_at"))
