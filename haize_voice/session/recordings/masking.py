"""Covers private words in a clip with a tone."""

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.session.recordings.private_words import PrivateWords
from haize_voice.speech.level import active_rms
from haize_voice.speech.recognition import Listener

_TONE_HZ = 1000
_TONE_SHARE_OF_SPEECH_LEVEL = 0.5
_MARGIN_MS = 120
"""Whisper's word times are this rough."""
_MOST_HEARINGS = 3


def mask_clip(clip: Audio, private: PrivateWords, listener: Listener, must_cover: bool = False) -> Audio:
    """Listen, cover, and listen again, until nothing private is heard.

    `must_cover` says that an earlier hearing found something. If it cannot be placed, the whole clip is covered.
    """
    amplitude = _TONE_SHARE_OF_SPEECH_LEVEL * active_rms(clip)
    tone = (amplitude * np.sin(2 * np.pi * _TONE_HZ / SAMPLE_RATE_HZ * np.arange(len(clip)))).astype(np.float32)
    covered = np.zeros(len(clip), bool)
    for _ in range(_MOST_HEARINGS):
        more = covered | _private_samples(np.where(covered, tone, clip), private, listener)
        if (more == covered).all():
            break
        covered = more
    return tone if must_cover and not covered.any() else np.where(covered, tone, clip)


def _private_samples(clip: Audio, private: PrivateWords, listener: Listener) -> np.typing.NDArray[np.bool_]:
    words = listener.words(clip)
    found = np.zeros(len(clip), bool)
    for index, label in enumerate(private.label([word.text for word in words])):
        if label:
            # Reach out to the neighbouring words, since a digit that Whisper skipped would lie in between.
            start_ms = min(words[index - 1].end_ms, words[index].start_ms - _MARGIN_MS) if index else 0
            end = len(clip)
            if index + 1 < len(words):
                end = to_samples(max(words[index + 1].start_ms, words[index].end_ms + _MARGIN_MS))
            found[max(to_samples(start_ms), 0) : end] = True
    return found
