"""Times as platforms give them."""

from decimal import Decimal
from typing import Any

from haize_voice.files.call_logs.keys import Record, first_given

_PAUSE_S = Decimal("0.8")


def number(written: Any) -> Decimal | None:
    if written is None:
        return None
    try:
        if abs(value := Decimal(str(written))) < 10**15:
            return value
    except ArithmeticError:
        pass
    raise ValueError(f"{str(written)[:60]!r} is not a time")


def timed(item: Record, start_s: Decimal | None, end_s: Decimal | None = None) -> Record:
    """A platform's clock may begin a moment after the first word."""
    edges = {"start_ms": start_s, "end_ms": end_s}
    return item | {key: max(0, round(1000 * seconds)) for key, seconds in edges.items() if seconds is not None}


def turns_from_words(words: list[Record], text_keys: tuple[str, ...]) -> list[Record]:
    """Each word has `speaker`, `start` and `end`. A sentence stays whole when the other side talks over it."""
    turns: list[Record] = []
    latest: dict[str, Record] = {}
    for word in sorted(words, key=lambda word: number(word.get("start")) or 0):
        speaker, text = str(word["speaker"]), str(first_given(word, text_keys) or "").strip()
        start, end = number(word.get("start")), number(word.get("end"))
        turn = latest.get(speaker)
        has_times = turn is not None and start is not None and turn["end"] is not None
        has_paused = turn is not None and has_times and start - turn["end"] > _PAUSE_S
        if turn and not has_paused and (turn is turns[-1] or (has_times and not turn["text"].endswith(tuple(".?!")))):
            turn.update(text=f"{turn['text']} {text}", end=end)
        else:
            latest[speaker] = {"speaker": speaker, "text": text, "start": start, "end": end}
            turns.append(latest[speaker])
    return turns
