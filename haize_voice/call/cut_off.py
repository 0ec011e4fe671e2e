"""Finds the replies that the agent broke off, on a line where it cannot say so."""

from collections.abc import Sequence

import numpy as np

from haize_voice.call.log import SentTurn
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.language.sentences import is_unfinished
from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_samples

_YIELDS_WITHIN_SAMPLES = to_samples(1500)
_NOTICES_AFTER_SAMPLES = to_samples(100)
_WINDOW_SAMPLES = to_samples(5)
_LOOK_BACK_FRAMES = 50
_LOOK_AHEAD_FRAMES = 10
_FALL_WINDOWS = 3
_FALL_DB = 18.0
_STILL_SPEECH_DB = 25.0


def mark_cut_off(segments: Sequence[SpeechSegment], sent: Sequence[SentTurn], channel: Sequence[Audio]) -> None:
    """Speech that stops while the caller talks over it was cut off, unless it both dies away and ends a sentence."""
    spans = [
        (to_samples(one.delivery.start_ms), to_samples(one.delivery.start_ms + one.delivery.speech_ms))
        for one in sent
        if not (one.delivery.turn and (one.delivery.turn.wait or one.delivery.turn.hang_up))
    ]
    for segment in segments:
        if any(
            start + _NOTICES_AFTER_SAMPLES <= segment.end <= end + _YIELDS_WITHIN_SAMPLES and segment.start < end
            for start, end in spans
        ):
            last = segment.end // FRAME_SAMPLES
            ending = np.concatenate(channel[max(0, last - _LOOK_BACK_FRAMES) : last + _LOOK_AHEAD_FRAMES])
            trails_off = is_unfinished(segment.text) or segment.text.rstrip().endswith(("...", "-", "—", "…"))
            segment.cut_short |= trails_off or stops_abruptly(ending)


def stops_abruptly(ending: Audio) -> bool:
    """Whether the last of the speech falls away within 15 ms, as a voice does not."""
    windows = ending[: len(ending) // _WINDOW_SAMPLES * _WINDOW_SAMPLES].reshape(-1, _WINDOW_SAMPLES)
    levels_db = 10 * np.log10(np.mean(windows**2, axis=1) + 1e-8)
    if len(levels_db) <= _FALL_WINDOWS:
        return False
    loudest_after_db = np.maximum.accumulate(levels_db[::-1])[::-1][_FALL_WINDOWS:]
    before_db = levels_db[:-_FALL_WINDOWS]
    is_speech = before_db > np.percentile(levels_db, 95) - _STILL_SPEECH_DB
    return bool((is_speech & (before_db - loudest_after_db > _FALL_DB)).any())
