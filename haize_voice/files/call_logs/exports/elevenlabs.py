"""ElevenLabs' agent conversations, their webhooks, and its speech-to-text results."""

from haize_voice.files.call_logs.exports.times import number, timed, turns_from_words
from haize_voice.files.call_logs.keys import (
    Record,
    from_platform,
    fullest_turns,
    records_in,
    with_plain_keys,
    with_turns,
)


def call_in_webhook(record: Record) -> Record | None:
    call = with_plain_keys(record.get("data"))
    if not str(record.get("type")).startswith(("post_call_", "call_initiation_")) or "conversation_id" not in call:
        return None
    return with_turns(call, fullest_turns(call))


def read(call: Record) -> Record | None:
    if channels := speech_to_text_channels(call):
        return with_turns(call, turns_from_words([word for one in channels for word in _words(one)], ("text",)))
    items = records_in(written := fullest_turns(call))
    if any("time_in_call_secs" in item for item in items):
        call = call | {"unfinished": call.get("status") in ("initiated", "in-progress", "processing")}
        return from_platform(call, [_turn(item) for item in items], _runs_the_llm(items))
    is_summary = written is None and call.keys() >= {"conversation_id", "agent_id", "call_duration_secs"}
    return with_turns(call, []) if is_summary else None


def _runs_the_llm(items: list[Record]) -> bool | None:
    """A custom LLM's server can run tools that ElevenLabs never learns of."""
    usages = (with_plain_keys(with_plain_keys(item.get("llm_usage")).get("model_usage")) for item in items)
    models = [name for usage in usages for name in usage]
    models += [str(item["producing_llm"]) for item in items if item.get("producing_llm")]
    return not any("custom" in name for name in models) if models else None


def speech_to_text_channels(call: Record) -> list[Record]:
    channels = call.get("transcripts")
    results = [with_plain_keys(one) for one in channels] if isinstance(channels, list) else [call]
    is_one_call = len(results) == 1 or len({str(one.get("channel_index")) for one in results}) == len(results)
    return results if is_one_call and all(one.keys() >= {"language_probability", "words"} for one in results) else []


def _words(result: Record) -> list[Record]:
    words = [word for word in records_in(result["words"]) if word.get("type") not in ("spacing", "audio_event")]
    for word in words:
        labels = (word.get("channel_index"), result.get("channel_index"), word.get("speaker_id"))
        word["speaker"] = next((label for label in labels if label is not None), None)
        if word["speaker"] is None:
            raise ValueError("its words have no speakers; transcribe it with `diarize` or `use_multi_channel`")
    return words


def _turn(item: Record) -> Record:
    # A workflow's own tool calls stand only in its result.
    steps = [
        step
        for result in records_in(item.get("tool_results"))
        for step in records_in(with_plain_keys(result.get("result")).get("steps"))
    ]
    nested = [request for step in steps for request in records_in(step.get("requests"))]
    turn = item | {"cut_short": bool(item.get("interrupted")) and item.get("role") == "agent"}
    if nested:
        turn["tool_calls"] = records_in(item.get("tool_calls")) + nested
    if item.get("source_medium") == "dtmf":
        turn["kind"] = "keys"
    if "text" not in item and "content" not in item:
        voices = records_in(with_plain_keys(item.get("multivoice_message")).get("parts"))
        turn["text"] = [] if item.get("contextual_update_info") else item.get("message") or voices
    return timed(turn, number(item.get("time_in_call_secs")))
