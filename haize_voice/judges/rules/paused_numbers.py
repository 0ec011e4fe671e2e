"""Puts a phone or card number together again where the agent took a breath in it.

A recogniser ends the sentence there. The first part is then no phone number, and the rest reads as an amount.
"""

import re
from collections.abc import Sequence

from haize_voice.judges.rules.runs import runs_of
from haize_voice.language.number_words import DIGIT_WORDS
from haize_voice.model.transcript import Utterance

_LONGEST_BREATH_MS = 2500
_JOINT = "\0"
_DIGIT_WORD = rf"\b(?:{'|'.join(DIGIT_WORDS)})\b"
_GROUP, _DIGIT = rf"(?:\d+|{_DIGIT_WORD})", rf"(?:\d|{_DIGIT_WORD})"
# "One moment, please." does not go on with a number.
_BETWEEN_GROUPS = rf"(?:[ ,()-]+|[ ,)-]*[.…{_JOINT}](?<!\.(?=\d))[ .,(…{_JOINT}-]*(?={_DIGIT}[ ,-]*{_DIGIT}))"
_UNIT = "dollar|cent|buck|pound|euro|percent|hundred|thousand|minute|hour|day|week|month|year"
_DIGIT_RUN = re.compile(
    rf"(?<![$£€\w.,:/])(?P<number>\(?{_GROUP}(?:{_BETWEEN_GROUPS}{_GROUP})+)"
    rf"(?![.,:/]\d|%|\w|\s*(?:{_UNIT}))(?P<stop>[.,?!]*)",
    re.IGNORECASE,
)
_BREATH = re.compile(rf"[.…{_JOINT}]|-.*, |, .*-")
_FEWEST_CARD_DIGITS = 12


def with_whole_numbers(turns: Sequence[Utterance]) -> tuple[Utterance, ...]:
    """The whole number goes to the turn in which it began."""
    joined = list(turns)
    for reply in _replies(turns):
        text = _JOINT.join(turns[index].text.replace(_JOINT, " ") for index in reply)
        for index, part in zip(reply, _DIGIT_RUN.sub(_whole, text).split(_JOINT), strict=True):
            joined[index] = turns[index].model_copy(update={"text": part})
    return tuple(joined)


def _whole(match: re.Match[str]) -> str:
    groups = [DIGIT_WORDS.get(group.lower(), group) for group in re.findall(_GROUP, match["number"], re.IGNORECASE)]
    digits = "".join(groups)
    is_phone_number = len(digits) in (7, 10, 11) and (len(groups[0]) <= 3 or len(digits) - len(groups[0]) == 4)
    is_card_number = len(digits) >= _FEWEST_CARD_DIGITS and len(groups[0]) not in (3, 10)
    if not _BREATH.search(match["number"]) or not (is_phone_number or is_card_number):
        return match[0]
    parts = (digits[:-10], digits[-10:-7], digits[-7:-4], digits[-4:]) if is_phone_number else (digits,)
    return "-".join(filter(None, parts)) + match["stop"] + _JOINT * match[0].count(_JOINT)


def _replies(turns: Sequence[Utterance]) -> list[list[int]]:
    """The agent's turns that only a breath parts. A cough or a wait of the caller's may lie between them."""
    spoken = (index for index, turn in enumerate(turns) if turn.speaker == "agent" or turn.takes_floor)
    return [run for run in runs_of(turns, spoken, _goes_on) if turns[run[0]].speaker == "agent"]


def _goes_on(before: Utterance, turn: Utterance) -> bool:
    pause_ms = 0 if before.end_ms is None or turn.start_ms is None else turn.start_ms - before.end_ms
    return before.speaker == turn.speaker and not before.cut_short and pause_ms <= _LONGEST_BREATH_MS
