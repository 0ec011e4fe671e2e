"""Finds the replies that the agent broke off, on a line where it cannot say so."""

from collections.abc import Sequence

import numpy as np

from haize_voice.call.log import SentTurn
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.language.sentences import is_unfinished
from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_samples
from haize_voice.speech.distortion import ABRUPT_DB, last_level_db
from haize_voice.speech.level import active_rms

_YIELDS_WITHIN_SAMPLES = to_samples(1500)
_NOTICES_AFTER_SAMPLES = to_samples(100)
_LOOK_BACK_FRAMES = 50
_LOOK_AHEAD_FRAMES = 10


def mark_cut_off(segments: Sequence[SpeechSegment], sent: Sequence[SentTurn], channel: Sequence[Audio]) -> None:
    """Speech that stops while the caller talks over it was cut off if its sound or its sentence breaks off.

    Otherwise it still may have been: a cut can fall between two words, and a recogniser closes any sentence.
    """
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
            last_db = last_level_db(ending, active_rms(ending))
            segment.cut_short |= trails_off or (last_db is not None and last_db > ABRUPT_DB)
            segment.may_be_cut = not segment.cut_short
