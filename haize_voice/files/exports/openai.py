"""OpenAI's requests, responses and diarised transcriptions. Pipecat keeps its context as such messages too."""

from haize_voice.files.transcript_keys import Record, fullest_turns, records_in, with_plain_keys, with_turns


def read(call: Record) -> Record | None:
    written = fullest_turns(call)
    if isinstance(call.get("segments"), list) and not isinstance(written, list):
        return with_turns(call, call["segments"])
    if written is None and isinstance(call.get("input"), list):
        written = call["input"]
    if not isinstance(written, list):
        return None
    if call.get("object") == "list" and not any("created_at" in item for item in records_in(written)):
        raise ValueError("this list may be newest first; fetch all of it with order=asc, and save only its `data`")
    # A logged request holds all but the agent's last reply.
    response = with_plain_keys(call.get("response")) or call
    replies = [choice.get("message") for choice in records_in(response.get("choices"))[:1]]
    messages = [*records_in(written), *records_in(replies), *records_in(response.get("output"))]
    # Pipecat keeps a model's private notes, such as its thoughts, as {"llm": ..., "message": {...}}.
    turns = [_turn(one) for one in messages if not ("llm" in one and isinstance(one.get("message"), dict))]
    return with_turns(call, turns, shows_tools=bool(call.get("tools") or call.get("functions")))


def _turn(message: Record) -> Record:
    spoken = with_plain_keys(message.get("audio")).get("transcript") or message.get("refusal")
    return message | {"content": spoken} if spoken and not message.get("content") else message
