"""The sentences of a Twilio Conversational Intelligence transcript."""

from haize_voice.files.call_logs.exports.times import number, timed
from haize_voice.files.call_logs.keys import (
    TURN_KEYS,
    Record,
    first_given,
    fullest_turns,
    holds_records,
    records_in,
    with_plain_keys,
    with_turns,
)


def is_sentence(record: Record) -> bool:
    return record.keys() >= {"media_channel", "transcript"}


def read(call: Record) -> Record | None:
    has_list = holds_records(call.get("sentences")) or call.get("sentences") == []
    sentences = records_in(call["sentences"] if has_list else fullest_turns(call))
    if not any(map(is_sentence, sentences)):
        return with_turns(call, fullest_turns(call) or sentences) if has_list else None
    page = with_plain_keys(call.get("meta"))
    if page.get("next_page_url") or page.get("previous_page_url"):
        raise ValueError("this is one page of a longer call; save the sentences of all its pages as one list")
    return with_turns(call, [_turn(sentence) for sentence in sentences])


def _turn(sentence: Record) -> Record:
    speaker = first_given(sentence, (*TURN_KEYS["speaker"], "media_channel"))
    return timed(sentence | {"speaker": speaker}, number(sentence.get("start_time")), number(sentence.get("end_time")))
