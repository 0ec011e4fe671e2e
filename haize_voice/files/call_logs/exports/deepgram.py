"""Deepgram's Voice Agent events, and its transcriptions of recordings."""

from haize_voice.files.call_logs.exports.times import turns_from_words
from haize_voice.files.call_logs.keys import (
    Record,
    from_platform,
    fullest_turns,
    records_in,
    with_plain_keys,
    with_turns,
)

_MARKS = ("Welcome", "ConversationText", "History", "FunctionCallRequest")
# An injected message comes back as ConversationText once it is spoken.
_UNSPOKEN = (
    "Settings", "AgentThinking", "InjectAgentMessage", "InjectUserMessage", "InjectionRefused", "UpdatePrompt",
    "UpdateThink", "Warning", "Error",
)  # fmt: skip


def call_begun_by(event: Record) -> str | None:
    """The id of the call, if this is the event that opens one."""
    return str(event["request_id"]) if event.get("type") == "Welcome" and "request_id" in event else None


def read(call: Record) -> Record | None:
    results = with_plain_keys(call.get("results"))
    if "channels" in results:
        request_id = with_plain_keys(call.get("metadata")).get("request_id")
        return with_turns({"id": request_id} | call, _recorded_turns(results))
    events = records_in(fullest_turns(call))
    if not any(event.get("type") in _MARKS for event in events):
        return None
    # Without its opening event, the log may have been cut down to the words.
    is_whole = any(event.get("type") == "Welcome" for event in events)
    runs_llm = _runs_the_llm(events)
    return from_platform(call, _agent_turns(events), None if runs_llm and not is_whole else runs_llm)


def _runs_the_llm(events: list[Record]) -> bool | None:
    """An LLM at an endpoint of the user's own can run tools that Deepgram never learns of."""
    settings = (with_plain_keys(event.get("agent")) for event in events if event.get("type") == "Settings")
    thinks = [think for one in (*settings, *events) if (think := one.get("think"))]
    llms = [with_plain_keys(one) for think in thinks for one in (think if isinstance(think, list) else [think])]
    return not any(llm.get("endpoint") for llm in llms) if llms else None


def _agent_turns(events: list[Record]) -> list[Record]:
    """History events repeat what the live events said, where the log has both."""
    said = {_words(event) for event in events if event.get("type") == "ConversationText"}
    called = [tool.get("id") for event in events for tool in records_in(event.get("functions"))]
    turns = []
    for event in events:
        if event.get("type") == "History" and "function_calls" in event:
            tools = [tool for tool in records_in(event["function_calls"]) if tool.get("id", "") not in called]
            turns += [{"tool_calls": tools}] if tools else []
        elif event.get("type") not in _UNSPOKEN and not (event.get("type") == "History" and _words(event) in said):
            turns.append(event)
    return turns


def _words(event: Record) -> tuple[str, str]:
    return str(event.get("role")), str(event.get("content"))


def _recorded_turns(results: Record) -> list[Record]:
    channels = records_in(results["channels"])
    pieces = records_in(results.get("utterances")) or [
        word | {"channel": index}
        for index, channel in enumerate(channels)
        for best in records_in(channel.get("alternatives"))[:1]
        for word in records_in(best.get("words"))
    ]
    for piece in pieces:
        piece["speaker"] = piece.get("channel" if len(channels) > 1 else "speaker")
        if piece["speaker"] is None:
            raise ValueError("its words have no speakers; transcribe it with `diarize` or `multichannel`")
    return turns_from_words(pieces, ("transcript", "punctuated_word", "word"))
