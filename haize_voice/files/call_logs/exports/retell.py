"""Retell's calls, chats and webhooks."""

from haize_voice.files.call_logs.exports.times import number, timed
from haize_voice.files.call_logs.keys import (
    Record,
    from_platform,
    fullest_turns,
    records_in,
    with_plain_keys,
    with_turns,
)

_WITH_TOOLS = ("transcript_with_tool_calls", "scrubbed_transcript_with_tool_calls", "message_with_tool_calls")
_MARKS = {*_WITH_TOOLS, "transcript_object", "chat_status"}
_UNSPOKEN_ROLES = ("node_transition", "state_transition", "injected")


def call_in_webhook(record: Record) -> Record | None:
    call = with_plain_keys(record.get("call") or record.get("chat"))
    return call if "event" in record and call.keys() & {"call_id", "chat_id"} else None


def read(call: Record) -> Record | None:
    if not call.keys() & _MARKS and not call.keys() >= {"call_status", "call_type"}:
        return None
    call = ({"id": call["chat_id"]} if "chat_id" in call else {}) | call
    call["unfinished"] = call.get("call_status", call.get("chat_status")) in ("registered", "ongoing")
    key = next((key for key in (*_WITH_TOOLS, "transcript_object") if call.get(key)), None)
    if key is None:
        return with_turns(call, fullest_turns(call))
    if not isinstance(call[key], list):
        return with_turns(call, call[key])
    scrubbed, form = ("scrubbed_", key.removeprefix("scrubbed_")) if key.startswith("scrubbed_") else ("", key)
    before, after = (records_in(call.get(f"{scrubbed}{when}_session_{form}")) for when in ("pre", "post"))
    items = [*before, *records_in(call[key]), *after]
    # A summary of the tool calls may stand beside the transcript, which has their arguments too.
    woven = [item["tool_call_id"] for item in items if "tool_call_id" in item]
    listed = records_in(call.get("tool_calls"))
    if listed:
        call["tool_calls"] = [tool for tool in listed if tool.get("tool_call_id") not in woven]
    runs_llm = _runs_the_llm(call)
    if runs_llm and key not in _WITH_TOOLS:
        return with_turns(call, _turns(items))
    has_own_list = bool(listed) and all("tool_call_id" in tool for tool in listed)
    return from_platform(call, _turns(items), runs_llm, has_own_list=has_own_list)


def _runs_the_llm(call: Record) -> bool | None:
    """Only a custom LLM, whose tools Retell need not learn of, has a WebSocket round trip among its latencies."""
    stages = with_plain_keys(call.get("latency")) | {key.removesuffix("_latency"): call[key] for key in call}
    return False if stages.get("llm_websocket_network_rtt") else any(map(stages.get, ("llm", "s2s"))) or None


def _turns(items: list[Record]) -> list[Record]:
    turns: list[Record] = []
    place = 0
    for item in items:
        role, words = item.get("role"), records_in(item.get("words")) or [{}]
        if role == "dtmf":
            earlier = turns.pop()["text"] if turns and turns[-1].get("kind") == "keys" else ""
            item = {"role": "user", "kind": "keys", "text": f"{earlier}{item.get('digit', '')}"}
        elif role == "sms":
            item = item | {"role": "user"}
        elif role == "tool_call_invocation" and (seconds := number(item.get("time_sec"))):
            item = item | {"at_ms": round(1000 * seconds)}
        turn = timed(item, number(words[0].get("start")), number(words[-1].get("end")))
        # Keys, texts and tool calls have no words to time them, so they stay behind the turn before.
        place = turn.get("start_ms", place)
        if role not in _UNSPOKEN_ROLES:
            turns.append(turn | {"offset_ms": place})
    return turns
