"""Recognises a home-made log's turns by their shape, where no key that we know names them."""

import re
from collections.abc import Iterator
from typing import Any

from haize_voice.files.call_logs.keys import (
    CALL_KEYS,
    TURN_KEYS,
    Record,
    first_given,
    holds_records,
    plain_key,
    records_in,
    with_plain_keys,
    with_turns,
)
from haize_voice.files.call_logs.text.dialogue import is_dialogue
from haize_voice.language.labels import SPEAKERS

_OTHER_SPEAKER_KEYS = re.compile(r"(?:speaker|sender|author|participant)(?:_\w+)?|source|from|party|actor|side")
_OTHER_TEXT_KEYS = ("utterance", "value", "body", "msg", "sentence")


def as_turns(written: Any) -> Any:
    """Lines such as `Agent: Hi` as one text, and pairs or oddly keyed turns with our keys. Anything else as it is."""
    if not isinstance(written, list) or not written:
        return written
    if all(isinstance(item, str) for item in written):
        return "\n".join(written) if is_dialogue(written[0]) else written
    if all(map(_is_pair, written)):
        return [{"speaker": speaker, "text": text} for speaker, text, *_ in written]
    if not holds_records(written):
        return written
    turns = records_in(written)
    keys = {key for turn in turns for key in turn}
    renamed = {}
    if keys.isdisjoint(TURN_KEYS["text"]) and len(texts := keys.intersection(_OTHER_TEXT_KEYS)) == 1:
        renamed[texts.pop()] = "text"
    if keys.isdisjoint(TURN_KEYS["speaker"]):
        named = [key for key in filter(_OTHER_SPEAKER_KEYS.fullmatch, keys) if _has_both_sides(turns, (key,))]
        if len(named) != 1 or any(turns_in(turn) or "turns" in turn for turn in turns):
            return written
        renamed[named[0]] = "speaker"
    return [{renamed.get(key, key): value for key, value in turn.items()} for turn in turns] if renamed else written


def with_turns_found(call: Record) -> Record:
    """`call` has plain keys. Raises ValueError if several places could hold its turns."""
    if any(call.get(key) and isinstance(call[key], list | str) for key in CALL_KEYS["turns"]):
        return call
    found = turns_in(call)
    if len(found) > 1:
        raise ValueError(
            f"its turns could be under {' or '.join(map(repr, list(found)[:6]))}; "
            "give the right one as `turns` under `transcripts.fields` in haize-voice.yaml"
        )
    return with_turns(call, *found.values()) if found else call


def turns_in(call: Any) -> dict[str, Any]:
    """Each conversation within two levels of an object, by its path."""
    return {path: turns for path, value in _values(call) if _is_conversation(turns := as_turns(value))}


def calls_in(record: Record) -> list[Any]:
    """The calls of a file that keeps them under a name of its own, or each under its id."""
    if len(record) > 1 and turns_in(record).keys() == set(map(plain_key, record)):
        return [{"id": key, "turns": turns} for key, turns in record.items()]
    if len(record) > 1 and all(isinstance(one, dict) and turns_in(one) for one in record.values()):
        return [{"id": key} | call for key, call in record.items()]
    lists = [value for value in record.values() if holds_records(value) and any(map(turns_in, value))]
    return [] if turns_in(record) else [call for calls in lists for call in calls]


def _is_pair(item: Any) -> bool:
    return isinstance(item, list) and [*map(type, item[:2])] == [str, str] and not is_dialogue(item[0])


def _values(call: Any) -> Iterator[tuple[str, Any]]:
    for key, value in with_plain_keys(call).items():
        yield key, value
        yield from ((f"{key}.{inner}", item) for inner, item in with_plain_keys(value).items())


def _is_conversation(turns: Any) -> bool:
    if isinstance(turns, str):
        return is_dialogue(turns)
    return holds_records(turns) and _has_both_sides(records_in(turns), TURN_KEYS["speaker"])


def _has_both_sides(turns: list[Record], keys: tuple[str, ...]) -> bool:
    sides = {SPEAKERS.get(plain_key(str(first_given(turn, keys))[:60])) for turn in turns}
    return sides >= {"agent", "caller"}
