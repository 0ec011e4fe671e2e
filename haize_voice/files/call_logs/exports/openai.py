"""OpenAI's requests, responses and diarised transcriptions. Pipecat keeps its context as such messages too."""

from haize_voice.files.call_logs.exports.content_parts import with_typed_parts
from haize_voice.files.call_logs.keys import (
    Record,
    fullest_turns,
    holds_records,
    records_in,
    with_plain_keys,
    with_turns,
)


def read(call: Record) -> Record | None:
    written = fullest_turns(call)
    if written is None and isinstance(call.get("segments"), list):
        return with_turns(call, call["segments"])
    if written is None:
        written = next(filter(holds_records, map(call.get, ("input", "contents"))), None)
    if not isinstance(written, list):
        return None
    if call.get("object") == "list" and not any("created_at" in item for item in records_in(written)):
        raise ValueError("this list may be newest first; fetch all of it with order=asc, and save only its `data`")
    # A logged request holds all but the agent's last reply.
    response = with_plain_keys(call.get("response")) or call
    choices, output = (
        records_in(one) if holds_records(one) else [] for one in map(response.get, ("choices", "output"))
    )
    replies = [with_plain_keys(choice.get("message")) for choice in choices[:1]] + output
    messages = [*records_in(written), *(reply for reply in replies if reply.keys() & {"role", "type"})]
    # Pipecat keeps a model's private notes, such as its thoughts, as {"llm": ..., "message": {...}}.
    turns = [_turn(one) for one in messages if not ("llm" in one and isinstance(one.get("message"), dict))]
    return with_turns(call, turns, shows_tools=_offers_tools(call))


def _offers_tools(request: Record) -> bool:
    """Definitions, and not the names of tools that were used."""
    tools = request.get("tools") or request.get("functions") or []
    return holds_records(tools) and all(tool.keys() & {"function", "description", "input_schema"} for tool in tools)


def _turn(message: Record) -> Record:
    spoken = with_plain_keys(message.get("audio")).get("transcript") or message.get("refusal")
    return message | {"content": spoken} if spoken and not message.get("content") else with_typed_parts(message)
