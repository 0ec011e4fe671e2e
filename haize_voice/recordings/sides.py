"""Tells the agent's side of a call from the caller's, by what only a business or only a customer would say."""

import re
from collections.abc import Sequence
from itertools import pairwise

from haize_voice.language.said_words import AskedDetail
from haize_voice.language.speaker_signs import speaker_signs
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.utterances import CallSide, RecordedUtterance

CLEAR_MARGIN = 3
"""A smaller margin could be one stray remark."""
_LEAST_SHARE_OF_SIGNS = 0.7
_KEYS_WEIGHT = 2
_YOU = re.compile(r"(?<!thank )\byour?\b", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"(?:\d[ ,-]*){3}")


def agent_margin(speeches: Sequence[RecordedUtterance]) -> int:
    """Above zero where the sides seem rightly named, and below it where they seem swapped. Mixed signs give zero."""
    agent_as_agent, agent_as_caller = _signs(speeches, "agent")
    caller_as_agent, caller_as_caller = _signs(speeches, "caller")
    right, swapped = agent_as_agent + caller_as_caller, agent_as_caller + caller_as_agent
    if bool(right) != bool(swapped):
        return right - swapped + _margin_in_manner(speeches, "agent") - _margin_in_manner(speeches, "caller")
    return right - swapped if max(right, swapped) >= _LEAST_SHARE_OF_SIGNS * (right + swapped) else 0


def seems_swapped(transcript: Transcript) -> bool:
    """A file's own labels are doubted only on more than a clear margin."""
    speeches = [RecordedUtterance(turn.speaker, (), turn.text) for turn in transcript.turns]
    return agent_margin(speeches) < -CLEAR_MARGIN


def _margin_in_manner(speeches: Sequence[RecordedUtterance], side: CallSide) -> int:
    """An agent asks the questions and says "you". So may an angry caller, so this alone never decides."""
    questions = mentions = 0
    for speech, reply in pairwise(speeches):
        if speech.speaker != reply.speaker and "?" in speech.text and "?" not in reply.text:
            questions += 1 if speech.speaker == side else -1
    for speech in speeches:
        mentions += len(_YOU.findall(speech.text)) * (1 if speech.speaker == side else -1)
    return (questions > 1) + (mentions > 0)


def _signs(speeches: Sequence[RecordedUtterance], side: CallSide) -> tuple[int, int]:
    own = [speech for speech in speeches if speech.speaker == side]
    as_agent, as_caller = speaker_signs("\n".join(speech.text for speech in own))
    gives_number = any(
        reply.speaker == side != asked.speaker and AskedDetail().after(asked.text).wants_detail
        for asked, reply in pairwise(speeches)
        if _LONG_NUMBER.search(reply.text)
    )
    return as_agent, as_caller + gives_number + _KEYS_WEIGHT * any(speech.is_keys for speech in own)
