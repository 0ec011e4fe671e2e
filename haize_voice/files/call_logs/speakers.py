"""Which side each speaker of a call is on. Problems are raised as ValueError."""

import re
from collections.abc import Iterable
from typing import Any

from haize_voice.files.call_logs.keys import plain_key
from haize_voice.language.labels import SPEAKERS
from haize_voice.model.settings import TranscriptFormat

IGNORED = "ignored"

_OTHER_SIDE = {"agent": "caller", "caller": "agent"}


class SpeakerSides:
    def __init__(self, speakers: Iterable[Any], form: TranscriptFormat) -> None:
        """`speakers` are all who say something in one call, as the file names them."""
        lists = {"agent": form.agent, "caller": form.caller, IGNORED: form.ignore}
        named = {_label(name): side for side, names in lists.items() for name in names}
        self._sides = SPEAKERS | named
        self._written = {_label(one): str(one)[:60] for one in speakers if self.side(one) != IGNORED}
        unknown = [label for label in self._written if label not in self._sides]
        known = [label for label in self._written if label in self._sides]
        # Only when the named speaker is in the call: a mistyped name must not make everyone the caller.
        if len(unknown) == len(known) == 1 and known[0] in named:
            self._sides[unknown[0]] = _OTHER_SIDE[named[known[0]]]

    def side(self, speaker: Any) -> str | None:
        return self._sides.get(_label(speaker))

    def required_side(self, speaker: Any) -> str:
        if side := self.side(speaker):
            return side
        everyone = ", ".join(map(repr, list(self._written.values())[:6]))
        raise ValueError(
            f"unknown speaker {str(speaker)[:60]!r} (this call has {everyone}); say which side is the agent with "
            "--agent-speaker and --caller-speaker, or under `transcripts` in haize-voice.yaml, "
            "where `ignore` leaves a speaker out"
        )


def _label(speaker: Any) -> str:
    """`Speaker 1`, `SPEAKER_01`, `channel 1` and 1 are one label."""
    plain = plain_key(str(speaker)[:200])
    number = re.fullmatch(r"(?:speaker|spk|channel|ch)?_?(\d+)(?:_0)?", plain)
    return str(int(number[1])) if number else plain
