"""What a platform makes of one of the caller's clips."""

from collections.abc import Sequence
from dataclasses import dataclass

from haize_voice.model.audio import FRAME_MS, to_samples
from haize_voice.model.frame import CallerInput
from haize_voice.model.take import Delivery
from haize_voice.speech.coverage import Word

END_OF_SPEECH_MS = 1000
"""After this much silence the platform takes the caller to have finished, rightly or not."""
_LONGEST_BACKCHANNEL_WORDS = 2


@dataclass(frozen=True)
class CallerPhrase:
    """Words between two pauses, or a run of keys."""

    text: str
    start: int
    end: int
    kind: CallerInput = "speech"
    is_backchannel: bool = False


def phrases_of(delivery: Delivery, words: Sequence[Word]) -> list[CallerPhrase]:
    """`words` are those that were recognised in the clip, timed from its start."""

    def at(ms: int) -> int:
        # A phrase must end within its own turn, whatever a recogniser makes of the echo after it.
        latest_ms = max(delivery.speech_ms - FRAME_MS, 0) if delivery.speech_ms else ms
        return to_samples(delivery.start_ms + min(ms, latest_ms))

    if delivery.turn and delivery.turn.press:
        return [CallerPhrase(delivery.turn.press, at(0), at(delivery.speech_ms), "keys")]
    runs: list[list[Word]] = []
    for word in words:
        if not runs or word.start_ms - runs[-1][-1].end_ms >= END_OF_SPEECH_MS:
            runs.append([])
        runs[-1].append(word)
    is_backchannel = delivery.aside is not None and len(words) <= _LONGEST_BACKCHANNEL_WORDS
    return [
        CallerPhrase(text, at(run[0].start_ms), at(run[-1].end_ms), is_backchannel=is_backchannel)
        for run in runs
        if any(map(str.isalnum, text := " ".join(word.text.strip() for word in run)))
    ]
